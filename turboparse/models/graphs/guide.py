"""The dependency parser whose trees guide the graph parser."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from turboparse.learn.loop import Trainer, folds
from turboparse.models.parser.stages import Parser
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.reduce.graphs.encoding import GraphEncoding
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence

log = logging.getLogger("turboparse")

FOLDS = 3


def guide_trees(graphs: Sequence[Graph], syntactic: bool) -> list[Sentence]:
    """The graphs' own syntactic trees, or else their depth-first approximations."""
    if syntactic:
        return [graph.sentence for graph in graphs]
    return list(map(GraphEncoding(scheme="dfs", format="sdp").approximate, graphs))


@contextmanager
def _silence() -> Iterator[None]:
    """A fold would only repeat what training on all the data has said."""

    def refuse(record: logging.LogRecord) -> bool:
        return False

    log.addFilter(refuse)
    try:
        yield
    finally:
        log.removeFilter(refuse)


def _renamed(trainer: Trainer, prefix: str) -> Trainer:
    return replace(trainer, progress=lambda name, *counts: trainer.progress(f"{prefix}: {name}", *counts))


def train_guide(
    trees: Sequence[Sentence], dev: Sequence[Sentence], options: ParserOptions, trainer: Trainer
) -> tuple[Parser, list[Sentence]]:
    """The guide, and the training sentences as parsed by guides that have not seen them."""
    guide = train_parser(trees, dev, options, _renamed(trainer, "guide"))
    parsed: list[Sentence] = []
    for fold, (seen, held_out) in enumerate(folds(len(trees), FOLDS), 1):
        others, parser = [trees[number] for number in seen], guide
        if max(map(len, others)) > 1:  # else there is no arc to learn from
            with _silence():
                parser = train_parser(others, [], options, _renamed(trainer, f"guide, fold {fold}"))
        parsed += parser.worker().parse(trees[held_out.start : held_out.stop], probabilities=True)[0]
    return guide, parsed
