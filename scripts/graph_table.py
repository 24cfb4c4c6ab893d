"""The table of routes to semantic graphs in docs/graphs.md.

    python scripts/graph_table.py FOLDER [ROUTE…]

FOLDER holds train.sdp, dev.sdp and test.sdp, which may be compressed. Every route is trained on train, picks
its epoch on dev and is scored on test, tops counted. Speed is in words a CPU second, from sentences to graphs,
without loading, reading or writing.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from turboparse import formats
from turboparse.learn.loop import Trainer
from turboparse.metrics.counts import add_up
from turboparse.metrics.graphs import GraphScorer
from turboparse.models.graphs.tag_training import train_graph_tags
from turboparse.models.graphs.training import train_graph_parser
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.reduce import schemes
from turboparse.reduce.graphs.encoding import GraphEncoding
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, Sentence

ROUTES = ("official", "local", "dfs", "dfs-radical", "dfs-conservative", "direct")
BATCH = 100


class Route(NamedTuple):
    parse: Callable[[Sequence[Sentence]], list[Graph]]
    labels: int
    ceiling: Callable[[Graph], Graph] | None = None  # a round trip


def read_split(folder: Path, split: str) -> list[Graph]:
    paths = sorted(folder.glob(f"{split}.sdp*"))
    if not paths:
        raise SystemExit(f"{folder} has no {split}.sdp")
    return list(map(formats.as_graph, formats.read(paths[0])))


def approximation(name: str, train: list[Graph], dev: list[Graph], trainer: Trainer) -> Route:
    scheme, _, trim = name.partition("-")
    trees = list(schemes.choose(train, "sdp", scheme=scheme, trim=trim or None).encode_all(train))
    encoding = schemes.common_encoding(trees)
    assert isinstance(encoding, GraphEncoding)
    dev_trees = list(map(encoding.encode, dev))
    parser = train_parser(trees, dev_trees, ParserOptions(), trainer)
    tags = train_graph_tags(trees, dev_trees, encoding, trainer, parser.lexicon)

    def parse(sentences: Sequence[Sentence]) -> list[Graph]:
        return list(map(encoding.decode, tags.worker().restore(parser.worker().parse(sentences)[0])))

    labels = {label for tree in trees for label in tree.column(DEPREL)}
    return Route(parse, len(labels), lambda graph: encoding.decode(encoding.encode(graph)))


def direct(train: list[Graph], dev: list[Graph], trainer: Trainer) -> Route:
    parser = train_graph_parser(train, dev, ParserOptions(), trainer)
    return Route(parser.worker().parse, len({label for graph in train for _, _, label in graph.edges}))


def scores(gold: list[Graph], system: list[Graph]) -> list[float]:
    """LF, LM and FF."""
    totals = add_up(GraphScorer().count(gold, system))

    def f1(stem: str) -> float:
        return 200 * totals[f"{stem}_correct"] / max(totals[f"{stem}_gold"] + totals[f"{stem}_system"], 1)

    return [f1("labelled"), 100 * totals["labelled_exact"] / totals["sentences"], f1("frames")]


def row(name: str, route: Route, test: list[Graph]) -> str:
    sentences = [graph.sentence for graph in test]
    times = []
    for _ in range(3):
        start = time.process_time()
        batches = [route.parse(sentences[at : at + BATCH]) for at in range(0, len(test), BATCH)]
        times.append(time.process_time() - start)
    ceiling = f"{scores(test, list(map(route.ceiling, test)))[0]:.2f}" if route.ceiling else "none"
    found = [f"{score:.2f}" for score in scores(test, [graph for batch in batches for graph in batch])]
    speed = round(sum(map(len, test)) / min(times), -3)
    return f"| {name} | {ceiling} | {route.labels} | {' | '.join(found)} | {speed:,.0f} |"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("folder", type=Path)
    options.add_argument("routes", nargs="*", metavar="route", help=f"of {', '.join(ROUTES)}; default: all")
    options.add_argument("-j", type=int, default=1, help="threads for training")
    chosen = options.parse_args()
    if unknown := set(chosen.routes).difference(ROUTES):
        options.error(f"there is no route {min(unknown)}")
    train, dev, test = (read_split(chosen.folder, split) for split in ("train", "dev", "test"))
    trainer = Trainer(threads=chosen.j)
    print("| Route | Ceiling (LF) | Labels | LF | LM | FF | Words/s |\n|---|---|---|---|---|---|---|")
    for name in chosen.routes or ROUTES:
        route = direct(train, dev, trainer) if name == "direct" else approximation(name, train, dev, trainer)
        print(row(name, route, test), flush=True)


if __name__ == "__main__":
    main()
