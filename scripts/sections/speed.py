"""Whole commands by the clock, beside the peers. It must import nothing heavy: see harness.py."""

import statistics
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from harness import (
    AD3,
    ALPINO,
    BASIC,
    ENGLISH,
    GIVEN,
    GUM,
    HUNGARIAN,
    Command,
    Lab,
    Recipe,
    interleaved,
    net_cpu,
    note,
    peer_cpu,
    print_table,
    rate,
    repeat,
    run,
    same_bytes,
    see,
    turboparse,
)


class Row(NamedTuple):
    system: str
    recipe: Recipe
    tags: bool = True  # whether the input has them
    scored_in: str = ""  # the section that has its scores, if this one does not


ROWS = [
    Row("turboparse default", Recipe(ENGLISH, GIVEN)),
    Row("turboparse basic", Recipe(ENGLISH, BASIC)),
    Row("turboparse ad3 full", Recipe(ENGLISH, AD3)),
    Row("turboparse default", Recipe(ENGLISH), False, "treebanks"),
    Row("turboparse default", Recipe(HUNGARIAN, GIVEN)),
    Row("turboparse ad3 full", Recipe(HUNGARIAN, AD3), True, "crossing"),
    Row("turboparse default", Recipe(HUNGARIAN), False, "treebanks"),
    Row("turboparse default", Recipe(GUM, GIVEN), True, "trees"),
    Row("turboparse default", Recipe(ALPINO, GIVEN), True, "trees"),
]
UDPIPE = {tags: Row("UDPipe", Recipe(ENGLISH), tags) for tags in (True, False)}
SPACY = Row("spaCy", Recipe(ENGLISH), False)


def network_jobs(lab: Lab, arguments: Namespace) -> dict[Path, Callable[[], float]]:
    def pipe(model: Path, text: Path) -> list[Command]:
        return [turboparse("parse", "-m", model, text)]

    words = lab.test_input(ENGLISH, tags=False)
    return {
        path: partial(net_cpu, partial(pipe, path), words, lab.first_sentence(words), lab.scratch / path.stem)
        for path in sorted(arguments.networks.glob("en_ewt.*.model"))
    }


def speed(lab: Lab, arguments: Namespace) -> None:
    ours, peers = [row for row in ROWS if lab.has(row.recipe.treebank)], {}
    if lab.has(ENGLISH):
        lab.model(Recipe(ENGLISH))  # alone, since `threads` needs its wall time
    lab.train_all(row.recipe for row in ours)
    if arguments.udpipe:
        peers[UDPIPE[True]] = "udpipe-parse", arguments.udpipe
        peers[UDPIPE[False]] = "udpipe-tag-parse", arguments.udpipe
    if arguments.spacy:
        peers[SPACY] = "spacy", arguments.spacy
    outputs = {row: lab.scratch / f"output{number}" for number, row in enumerate([*peers, *ours])}
    jobs = {
        row: partial(peer_cpu, *job, lab.test_input(ENGLISH, row.tags), outputs[row])
        for row, job in peers.items()
    }
    jobs |= {row: partial(lab.parse_time, row.recipe, outputs[row], row.tags) for row in ours}
    networks = network_jobs(lab, arguments) if arguments.plots and arguments.udpipe else {}
    times = interleaved(jobs | networks, lab.rounds)
    rates = {row: rate(lab.words(row.recipe.treebank), times[row]) for row in jobs}

    def ratio(row: Row, tags: bool) -> float | None:
        return rates[row] / rates[UDPIPE[tags]] if rates[row] and rates.get(UDPIPE[tags]) else None

    table, points = [], []
    for row in jobs:
        scores = lab.score(row.recipe.treebank, outputs[row])
        shown = [None if row.tags or row == SPACY else scores["UPOS"], *map(scores.get, ("UAS", "LAS"))]
        costs = [None, None]
        if row in ours:
            model = lab.model(row.recipe)
            costs = [None if row.scored_in == "treebanks" else model.cost.cpu / 60, model.megabytes]
        table.append(
            [
                *(row.recipe.name, row.system, "tags" if row.tags else "words"),
                *((None, None, see(row.scored_in)) if row.scored_in else shown),
                *(rates[row], ratio(row, True), None if row.tags else ratio(row, False), *costs),
            ]
        )
        if row.recipe.treebank == ENGLISH and ratio(row, True):
            points.append((row.system, row.tags, scores["LAS"], ratio(row, True)))
    header = ["Treebank", "System", "From", "UPOS", "UAS", "LAS", "Words/s", "× UDPipe's parser"]
    print_table([*header, "× its tagger and parser", "Training, CPU min", "Model, MB"], table)
    if arguments.plots and points:
        from plots import accuracy_against_speed

        for path in networks:  # Their figures are in the section `networks`.
            name, las = path.stem.partition(".")[2], lab.score(ENGLISH, lab.scratch / path.stem)["LAS"]
            points.append((f"turboparse {name}", False, las, times[UDPIPE[True]] / times[path]))
        quoted = [
            (name, start == "tags", float(las), float(x)) for name, start, las, x in arguments.point or ()
        ]
        accuracy_against_speed(points + quoted, arguments.plots / "peers.svg")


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
    print_table(["File", "`convert`, CPU s", "conllu, CPU s", "Ratio"], [row])


def scale_row(lab: Lab, recipe: Recipe, tags: bool) -> list[object]:
    once = lab.test_input(ENGLISH, tags)
    tenfold = repeat(once, 10, lab.scratch / "tenfold.conllu")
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
    one, two = (wall[name] - wall["start"] for name in ("one", "two"))
    memory = round(peak["once"]), round(peak["one"]), f"{peak['one'] / peak['once'] - 1:+.1%}"
    same = same_bytes(lab.scratch / "one", lab.scratch / "two")
    return [
        "tags" if tags else "words",
        wall["start"],
        *memory,
        one / two if min(one, two) > 0 else None,
        same,
    ]


def scale(lab: Lab, arguments: Namespace) -> None:
    rows = [scale_row(lab, Recipe(ENGLISH, GIVEN), True), scale_row(lab, Recipe(ENGLISH), False)]
    header = [
        "From",
        "One sentence, s",
        "Peak MB",
        "On ten times",
        "Change",
        "Speed-up with -j 2",
        "Same bytes",
    ]
    print_table(header, rows)


def threads(lab: Lab, arguments: Namespace) -> None:
    one, two = lab.model(Recipe(ENGLISH)), lab.model(Recipe(ENGLISH, "-j 2"))
    row = ["en_ewt, default", one.cost.wall, two.cost.wall, one.cost.wall / two.cost.wall]
    header = ["Model", "-j 1, s", "-j 2, s", "Ratio", "Same bytes"]
    print_table(header, [[*row, same_bytes(one.path, two.path)]])
    if not one.alone:
        note(f"warning: {one.path} was trained beside another model, which flatters this ratio; delete it")
