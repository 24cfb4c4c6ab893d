"""turboparse beside its peers, on the test splits, as Markdown tables.

speed    accuracy, words a CPU second from CoNLL-U in to CoNLL-U out, training time and model size
convert  `convert` beside the conllu package
scale    the time for one sentence, memory on ten times the input, and parsing on two threads
threads  training on two threads
"""

import shutil
import statistics
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from harness import (
    AD3,
    BASIC,
    ENGLISH,
    GIVEN,
    Lab,
    Recipe,
    interleaved,
    main,
    net_cpu,
    note,
    peer_cpu,
    print_table,
    rate,
    run,
    same_bytes,
    turboparse,
)

# The name, the recipe, and whether the input has tags.
ROWS = [
    ("default", Recipe(ENGLISH, GIVEN), True),
    ("basic", Recipe(ENGLISH, BASIC), True),
    ("ad3 full", Recipe(ENGLISH, AD3), True),
    ("default", Recipe(ENGLISH), False),
    ("default", Recipe("hu_szeged.conllu", GIVEN), True),
    ("ad3 full", Recipe("hu_szeged.conllu", AD3), True),
    ("default", Recipe("hu_szeged.conllu"), False),
    ("default", Recipe("en_gum.mrg", GIVEN), True),
    ("default", Recipe("nl_alpino.export", GIVEN), True),
]
UDPIPE = {True: ("UDPipe", ENGLISH, True), False: ("UDPipe", ENGLISH, False)}


def speed(lab: Lab, arguments: Namespace) -> None:
    if not arguments.udpipe:
        sys.exit("speed is measured against UDPipe; name its model of en_ewt with --udpipe")
    rows = {(f"turboparse {name}", r.treebank, tags): r for name, r, tags in ROWS if lab.has(r.treebank)}
    if Recipe(ENGLISH) in rows.values():
        lab.model(Recipe(ENGLISH))  # alone, since `threads` needs its wall time
    lab.train_all(rows.values())
    peers = {
        UDPIPE[True]: ("udpipe-parse", arguments.udpipe),
        UDPIPE[False]: ("udpipe-tag-parse", arguments.udpipe),
    }
    if arguments.spacy:
        peers["spaCy", ENGLISH, False] = ("spacy", arguments.spacy)
    outputs = {key: lab.scratch / f"output{number}" for number, key in enumerate([*peers, *rows])}
    jobs = {
        key: partial(peer_cpu, *job, lab.test_input(*key[1:]), outputs[key]) for key, job in peers.items()
    }
    jobs |= {key: partial(lab.parse_time, recipe, outputs[key], key[2]) for key, recipe in rows.items()}
    times = interleaved(jobs, lab.rounds)
    rates = {key: rate(lab.words(key[1]), seconds) for key, seconds in times.items()}

    def ratio(key: tuple, tags: bool) -> float | None:
        return rates[key] and rates[key] / rates[UDPIPE[tags]]

    table, points = [], []
    for key in jobs:
        name, treebank, tags = key
        scores, model = lab.score(treebank, outputs[key]), lab.model(rows[key]) if key in rows else None
        table.append(
            [
                *(treebank, name, "tags" if tags else "words"),
                None if tags or name == "spaCy" else scores["UPOS"],
                *map(scores.get, ("UAS", "LAS", "F1")),
                *(rates[key], ratio(key, True), None if tags else ratio(key, False)),
                *((model.cost.cpu / 60, model.megabytes) if model else (None, None)),
            ]
        )
        if treebank == ENGLISH and rates[key]:
            points.append((name, tags, scores["LAS"], ratio(key, True)))
    header = ["Treebank", "System", "From", "UPOS", "UAS", "LAS", "F1", "Words/s", "× UDPipe's parser"]
    print_table(
        [*header, "× its tagger and parser", "Training, CPU min", "Model, MB"], table, "Accuracy and speed"
    )
    print("Ratios are to UDPipe on en_ewt. Trees go through `parse | decode-ctree`, both processes counted.")
    print(
        "The trees of en_gum are another parser's output.",
        *lab.describe_rules(key[1] for key in rows),
        end="\n\n",
    )
    if arguments.plot:
        from plots import accuracy_against_speed

        quoted = [
            (name, start == "tags", float(las), float(x)) for name, start, las, x in arguments.point or ()
        ]
        accuracy_against_speed(points + quoted, arguments.plot)


def convert(lab: Lab, arguments: Namespace) -> None:
    text, output = lab.file(ENGLISH, "train"), lab.scratch / "converted"
    ours = partial(
        net_cpu, lambda path: [turboparse("convert", path)], text, lab.first_sentence(text), output
    )
    times = interleaved({"ours": ours, "peer": partial(peer_cpu, "conllu", text, output)}, lab.rounds)
    row = [
        "en_ewt train",
        times["ours"],
        times["peer"],
        times["peer"] / times["ours"] if times["ours"] > 0 else None,
    ]
    print_table(["File", "`convert`, CPU s", "conllu, CPU s", "Ratio"], [row], "Reading and writing CoNLL-U")


def scale_row(lab: Lab, recipe: Recipe, tags: bool) -> list[object]:
    once, tenfold = lab.test_input(ENGLISH, tags), lab.scratch / "tenfold.conllu"
    with tenfold.open("wb") as file:
        for _ in range(10):
            with once.open("rb") as source:
                shutil.copyfileobj(source, file)
    runs = {
        "start": (lab.first_sentence(once), 1),
        "once": (once, 1),
        "one": (tenfold, 1),
        "two": (tenfold, 2),
    }
    costs = {name: [] for name in runs}
    for _ in range(lab.rounds):
        for name, (text, threads) in runs.items():
            costs[name].append(run(*lab.pipe(recipe, text, "-j", str(threads)), output=lab.scratch / name))
    wall = {name: statistics.median(cost.wall for cost in costs[name]) for name in runs}
    peak = {name: statistics.median(cost.megabytes for cost in costs[name]) for name in runs}
    one, two = (rate(10 * lab.words(ENGLISH), wall[name] - wall["start"]) for name in ("one", "two"))
    memory = round(peak["once"]), round(peak["one"]), f"{peak['one'] / peak['once'] - 1:+.1%}"
    same = same_bytes(lab.scratch / "one", lab.scratch / "two")
    return ["tags" if tags else "words", wall["start"], *memory, one, two, one and two and two / one, same]


def scale(lab: Lab, arguments: Namespace) -> None:
    rows = [scale_row(lab, Recipe(ENGLISH, GIVEN), True), scale_row(lab, Recipe(ENGLISH), False)]
    header = [
        "From",
        "One sentence, s",
        "Peak MB",
        "On ten times",
        "Change",
        "Words/s, -j 1",
        "-j 2",
        "Ratio",
    ]
    print_table([*header, "Same bytes"], rows, "Start-up, memory and threads")
    print("Default models of en_ewt; ten copies of the test split, by the wall clock, net of start-up.\n")


def threads(lab: Lab, arguments: Namespace) -> None:
    one, two = lab.model(Recipe(ENGLISH)), lab.model(Recipe(ENGLISH, "-j 2"))
    row = ["en_ewt, default", one.cost.wall, two.cost.wall, one.cost.wall / two.cost.wall]
    header = ["Model", "-j 1, s", "-j 2, s", "Ratio", "Same bytes"]
    print_table(
        header, [[*row, same_bytes(one.path, two.path)]], "Training on two threads, by the wall clock"
    )
    if not one.alone:
        note(f"warning: {one.path} was trained beside another model, which flatters this ratio; delete it")


if __name__ == "__main__":
    main(
        {"speed": speed, "convert": convert, "scale": scale, "threads": threads},
        __doc__,
        udpipe={"type": Path, "metavar": "MODEL", "help": "a UDPipe 1 model of en_ewt"},
        spacy={
            "type": Path,
            "metavar": "FOLDER",
            "help": "a spaCy model of en_ewt, as `make spacy` trains it",
        },
        plot={"type": Path, "metavar": "SVG", "help": "draw accuracy against speed on en_ewt"},
        point={
            "nargs": 4,
            "action": "append",
            "metavar": ("NAME", "tags|words", "LAS", "RATIO"),
            "help": "add to the plot a peer measured elsewhere; repeatable",
        },
    )
