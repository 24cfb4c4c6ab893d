"""The routes to graphs, with given lemmas and tags."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (
    DM,
    ENGLISH,
    GIVEN,
    Lab,
    Recipe,
    interleaved,
    net_cpu,
    peer_cpu,
    print_table,
    rate,
    run,
    turboparse,
)
from turboparse import formats, load

SCHEMES = {
    "`dfs`, conservative": "--scheme dfs --trim conservative",
    "`dfs`, radical": "--scheme dfs --trim radical",
    "`dfs`": "--scheme dfs",
    "`local`": "--scheme local",
    "`official`": "--scheme official",
}
SPEED = ["Words/s", "× UDPipe's parser", "Training, CPU s"]


def timed(lab: Lab, recipes: dict[str, Recipe], udpipe: Path | None) -> Iterator[tuple[str, Path, list]]:
    """Each recipe's name, output and cells under SPEED. UDPipe parses the same sentences."""
    (treebank,) = {recipe.treebank for recipe in recipes.values()}
    text, format = lab.test_input(treebank), treebank.rsplit(".", 1)[1]

    def seconds(name: str) -> float:
        def pipe(path: Path) -> list:
            parse = turboparse("parse", "-m", lab.model(recipes[name]).path, path)
            return [parse, turboparse("decode-graph", "--to", format)]

        return net_cpu(pipe, text, lab.first_sentence(text), lab.scratch / name)

    lab.train_all(recipes.values())
    jobs = {name: partial(seconds, name) for name in recipes}
    if udpipe:
        jobs["UDPipe"] = partial(peer_cpu, "udpipe-parse", udpipe, text, lab.scratch / "udpipe")
    times = interleaved(jobs, lab.rounds)
    for name, recipe in recipes.items():
        speed = rate(lab.words(treebank), times[name])
        ratio = f"{times['UDPipe'] / times[name]:.1f}" if udpipe and speed else None
        yield name, lab.scratch / name, [speed, ratio, round(lab.model(recipe).cost.cpu)]


def ceiling(lab: Lab, recipe: Recipe) -> list[object]:
    """The number of labels, and the scores of a round trip of the test split by the model's rules."""
    model = load(lab.model(recipe).path)
    if "graph_parser" in model.components:
        return [model.describe()["labels"], None, None, None]
    encoded, decoded = lab.scratch / "encoded.conllu", lab.scratch / "decoded"
    formats.write(map(model.encoding.encode, formats.read(lab.file(recipe.treebank, "test"))), encoded)
    run(turboparse("decode-graph", encoded), output=decoded)
    found = lab.score(recipe.treebank, decoded)
    return [model.describe()["labels"], found["LR"], found["LP"], found["LF"]]


def graphs(lab: Lab, arguments: Namespace) -> None:
    recipes = {"direct": Recipe(DM, f"{GIVEN} --route direct")}
    recipes |= {name: Recipe(DM, GIVEN, encode) for name, encode in SCHEMES.items()}
    rows = [
        [
            name,
            *ceiling(lab, recipes[name]),
            *map(lab.score(DM, output).get, ("LF", "LM", "FF")),
            *speed,
        ]
        for name, output, speed in timed(lab, recipes, arguments.udpipe)
    ]
    header = ["Route", "Labels", "Round trip: LR", "LP", "LF", "Parsed: LF", "LM", "FF", *SPEED]
    print_table(header, rows)


def enhanced(lab: Lab, arguments: Namespace) -> None:
    recipes = {
        f"`--route {route}`": Recipe(ENGLISH, f"{GIVEN} --route {route}") for route in ("tree", "direct")
    }
    rows = []
    for name, output, speed in timed(lab, recipes, arguments.udpipe):
        rows.append([name, *map(lab.score(ENGLISH, output).get, ("ELAS", "EULAS")), *speed])
    run(turboparse("convert", "--collapse", output), output=(collapsed := lab.scratch / "collapsed"))
    found = lab.score(ENGLISH, collapsed)
    rows.append(
        [
            "`convert --collapse` on that route's trees",
            found["ELAS"],
            found["EULAS"],
            *[None] * len(SPEED),
        ]
    )
    print_table(["Route", "ELAS", "EULAS", *SPEED], rows)
