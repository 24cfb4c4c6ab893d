"""Scores on the test splits, by treebank, decoder and encoding."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (
    AD3,
    BASIC,
    ENGLISH,
    GIVEN,
    GUM,
    HUNGARIAN,
    PCC,
    Lab,
    Recipe,
    interleaved,
    net_cpu,
    peer,
    peer_cpu,
    print_table,
    rate,
    run,
    see,
    turboparse,
)

# `eisner` is the preset `basic`, which `speed` has.
DECODERS = ("mst", "sibling", "carreras", "model0", "model1", "model2")
CROSSING = (HUNGARIAN, "eu_bdt.conllu", "la_udante.conllu")


def timed(lab: Lab, recipes: dict[str, Recipe]) -> Iterator[tuple[str, dict, int | None, float]]:
    """Each recipe's name, scores, words a CPU second and CPU seconds of training."""
    lab.train_all(recipes.values())
    jobs = {name: partial(lab.parse_time, recipe, lab.scratch / name) for name, recipe in recipes.items()}
    for name, seconds in interleaved(jobs, lab.rounds).items():
        treebank, training = recipes[name].treebank, lab.model(recipes[name]).cost.cpu
        yield (
            name,
            lab.score(treebank, lab.scratch / name),
            rate(lab.words(treebank), seconds),
            round(training),
        )


def decoders(lab: Lab, arguments: Namespace) -> None:
    recipes = {name: Recipe(ENGLISH, f"{GIVEN} --decoder {name}") for name in DECODERS}
    rows = [[f"`{name}`", found["UAS"], found["LAS"], *costs] for name, found, *costs in timed(lab, recipes)]
    print_table(["Decoder", "UAS", "LAS", "Words/s", "Training, CPU s"], rows)


def crossing(lab: Lab, arguments: Namespace) -> None:
    options = {"`model1`": f"{GIVEN} --decoder model1 --preset full", "`ad3`": AD3}
    recipes = [(name, Recipe(one, options[name])) for one in filter(lab.has, CROSSING) for name in options]
    lab.train_all(recipe for _, recipe in recipes)
    keys = ("UAS", "LAS", "crossing_recall", "crossing_precision")
    rows = [[recipe.name, name, *map(lab.accuracy(recipe).get, keys)] for name, recipe in recipes]
    header = ["Treebank", "Decoder", "UAS", "LAS", "Recall of crossing arcs", "Precision"]
    print_table(header, rows)


def raw_text(lab: Lab, treebank: str) -> Path | None:
    """The sentences are run together, so that the splitter has its work to do; paragraphs stay apart."""
    prefix, pieces = "# text = ", []
    with lab.file(treebank, "test").open(encoding="utf-8") as lines:
        for line in lines:
            if line.startswith(("# newdoc", "# newpar")):
                pieces.append("\n\n")
            elif line.startswith(prefix):
                pieces.append(f"{line.removeprefix(prefix).rstrip()} ")
    if not (text := "".join(pieces).strip()):
        return None
    (path := lab.scratch / "raw.txt").write_text(f"{text}\n", encoding="utf-8")
    return path


def from_text(lab: Lab, recipe: Recipe) -> dict:
    path = raw_text(lab, recipe.treebank)
    return lab.accuracy(recipe, path, "--from", "text") if path else {}


def treebanks(lab: Lab, arguments: Namespace) -> None:
    def row(recipe: Recipe) -> list[object]:
        given, text = lab.accuracy(recipe), from_text(lab, recipe)
        words = lab.accuracy(recipe, lab.test_input(recipe.treebank, tags=False))
        return [
            recipe.name,
            *map(given.get, ("UAS", "LAS")),
            *map(words.get, ("UPOS", "UFeats", "Lemmas", "UAS", "LAS")),
            *map(text.get, ("Words", "Sentences", "LAS")),
            round(lab.model(recipe).cost.cpu),
        ]

    lab.train_all(recipes := list(map(Recipe, lab.all_of("conllu"))))
    header = ["Treebank", "Given tags: UAS", "LAS", "From words: UPOS", "UFeats", "Lemmas", "UAS", "LAS"]
    header += ["From text: Words", "Sentences", "LAS", "Training, CPU s"]
    print_table(header, map(row, recipes))


def trees(lab: Lab, arguments: Namespace) -> None:
    def row(treebank: str) -> list[object]:
        given = lab.accuracy(Recipe(treebank, GIVEN))
        words = lab.accuracy(Recipe(treebank), lab.test_input(treebank, tags=False))
        return [
            Recipe(treebank).name,
            *map(given.get, ("F1", "exact", "discontinuous_F1")),
            words["tags"],
            words["F1"],
        ]

    names = lab.all_of("mrg", "export")
    lab.train_all(Recipe(name, options) for name in names for options in (GIVEN, ""))
    header = ["Treebank", "Given tags: F1", "Exact", "F1 with gaps", "From words: tags", "F1"]
    print_table(header, map(row, names))
    lab.note_rules(names)


def encoded_scores(lab: Lab, recipe: Recipe) -> tuple[int, float]:
    """The number of labels in the encoded training data, and LAS on the encoded test data."""
    heads, train, test = (lab.scratch / name for name in ("heads", "train.conllu", "test.conllu"))
    encode = turboparse("encode", *recipe.encode.split())
    run([*encode, lab.file(recipe.treebank, "train"), "--save-heads", heads], output=train)
    run([*encode, lab.file(recipe.treebank, "test"), "--heads", heads], output=test)
    with train.open(encoding="utf-8") as lines:
        labels = {line.split("\t")[7] for line in lines if line[0].isdigit()}
    parse = lab.pipe(recipe, lab.test_input(recipe.treebank))[0]
    return len(labels), lab.json(parse, turboparse("eval", test, "-", "--json"))["LAS"]


def encodings(lab: Lab, arguments: Namespace) -> None:
    options = {
        "`delta`": "",  # the default for brackets, whose model the other tables share
        "`direct`": "--scheme direct",
        "`hall-nivre`": "--scheme hall-nivre",
        "`delta`, learned heads": "--heads learn",
    }
    recipes = {name: Recipe(GUM, GIVEN, encode) for name, encode in options.items()}
    lab.train_all(recipes.values())
    rows = (
        [name, *encoded_scores(lab, recipe), lab.accuracy(recipe)["F1"] if recipe.encode else see("trees")]
        for name, recipe in recipes.items()
    )
    print_table(["Encoding", "Labels", "LAS", "F1"], rows)


def udpipe_in_the_middle(lab: Lab, recipe: Recipe) -> tuple[dict, int | None, float]:
    """UDPipe learns the encoded trees, and our model supplies the unary chains."""
    treebank, heads = recipe.treebank, lab.scratch / "heads"
    train, dev, parsed, output = (
        lab.scratch / f"udpipe.{name}" for name in ("train", "dev", "conllu", "out")
    )

    def training(path: Path) -> list:
        run(turboparse("encode", lab.file(treebank, "train"), "--save-heads", heads), output=train)
        run(turboparse("encode", lab.file(treebank, "dev"), "--heads", heads), output=dev)
        return [peer("udpipe-train", train, dev, path)]

    def decode(path: Path) -> list:
        return [turboparse("decode-ctree", "-m", lab.model(recipe).path, path)]

    def seconds() -> float:
        parsing = peer_cpu("udpipe-parse", model.path, lab.test_input(treebank), parsed)
        return parsing + net_cpu(decode, parsed, lab.first_sentence(parsed), output)

    model = lab.cached(treebank, "udpipe", training, alone=True)
    speed = rate(lab.words(treebank), interleaved({"udpipe": seconds}, lab.rounds)["udpipe"])
    return lab.score(treebank, output), speed, round(model.cost.cpu)


def parsers(lab: Lab, arguments: Namespace) -> None:
    options = {"basic": BASIC, "standard": GIVEN, "full": f"{GIVEN} --preset full"}
    recipes = {name: Recipe(PCC, train) for name, train in options.items()}
    results = list(timed(lab, recipes))
    if arguments.udpipe:
        results.append(("UDPipe", *udpipe_in_the_middle(lab, recipes["standard"])))
    keys = ("F1", "exact", "discontinuous_F1")
    rows = [
        [name, *((see("trees"), None, None) if name == "standard" else map(scores.get, keys)), *costs]
        for name, scores, *costs in results
    ]
    print_table(["Parser", "F1", "Exact", "F1 with gaps", "Words/s", "Training, CPU s"], rows)
    lab.note_rules([PCC])
