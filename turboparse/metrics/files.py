"""Choose the scorer that suits a gold file."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from turboparse.errors import InputError, TurboparseError
from turboparse.formats import FORMATS, Reader
from turboparse.formats.deps import NO_EDGES
from turboparse.formats.kinds import has_predicate_columns
from turboparse.formats.lists import name_of
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.counts import Item, Scorer
from turboparse.metrics.dependency import DependencyScorer, has_universal_labels
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.graphs import GraphScorer, representation_of
from turboparse.metrics.parameters import Parameters
from turboparse.metrics.predicted_columns import TWINS, answers_in_twins, from_twins
from turboparse.metrics.punctuation import Rule
from turboparse.treebank.sentence import DEPS, Sentence

log = logging.getLogger("turboparse")

SAMPLE = 1000  # gold sentences from which the annotation scheme is recognised
NOUNS = {
    "sentence": "dependency trees or tags",
    "tree": "constituent trees",
    "graph": "graphs",
    "passage": "raw text",
}
REMEDIES = {
    ("tree", "sentence"): "pass it through `turboparse decode-ctree` first",
    ("graph", "sentence"): "pass it through `turboparse decode-graph` first",
    ("sentence", "graph"): "add --graphs to score both as graphs",
}


@dataclass(frozen=True)
class Settings:
    punct: Rule | None = None  # None for the convention of each kind of analysis
    keep_functions: bool = False
    parameters: Parameters | None = None
    graphs: bool = False  # whether to take the graphs of CoNLL files rather than their trees


def prepare(readers: Sequence[Reader], settings: Settings) -> tuple[Scorer[Any], list[Iterable[Any]]]:
    """A scorer, and the items of each file as it takes them. The first file is the gold one."""
    gold, *systems = readers
    kind = common_kind(gold, systems, settings.graphs)
    if kind != "tree" and (settings.parameters or settings.keep_functions):
        raise TurboparseError(f"--prm and --keep-functions are for constituent trees, not {NOUNS[kind]}")
    if settings.parameters and (settings.punct or settings.keep_functions):
        raise TurboparseError("the parameter file sets the rules; leave out --punct and --keep-functions")
    if kind == "tree":
        default = ConstituentScorer(settings.punct or "tag", settings.keep_functions)
        return ParameterScorer(settings.parameters) if settings.parameters else default, [
            r.trees() for r in readers
        ]
    if kind == "graph":
        if settings.punct not in (None, "none"):
            raise TurboparseError("graphs are scored with their punctuation; leave out --punct")
        some, graphs = _sampled(gold.graphs())
        return GraphScorer(representation_of(some)), [graphs, *(system.graphs() for system in systems)]
    sample, sentences = _sampled(gold.sentences())
    scorer = DependencyScorer(has_universal_labels(sample), settings.punct or "form")
    return scorer, [sentences, *(_answers(system, sample) for system in systems)]


def _answers(system: Reader, gold_sample: list[Sentence]) -> Iterator[Sentence]:
    if system.format != "conll09":
        return system.sentences()
    sample, sentences = _sampled(system.sentences())
    if columns := answers_in_twins(gold_sample, sample):
        names = ", ".join(TWINS[column] for column in columns)
        log.info(f"{name_of(system)}: scoring {names}, since the columns beside them are copies of gold")
    return from_twins(sentences, columns)


def common_kind(gold: Reader, systems: Sequence[Reader], as_graphs: bool) -> str:
    """The kind of analysis by which these files can be compared."""
    if gold.format is None:
        raise InputError(name_of(gold), 0, "the gold file has no sentences")
    kind = FORMATS[gold.format].kind
    if as_graphs and kind == "tree":
        raise TurboparseError("--graphs is for CoNLL files, but gold has constituent trees")
    kind = "graph" if as_graphs else kind
    for system in systems:
        if system.format is None or (found := FORMATS[system.format].kind) == kind:
            continue
        first = system.peek()
        if kind == "graph" and isinstance(first, Sentence) and (as_graphs or _holds_graph(first)):
            continue
        remedy = REMEDIES.get((kind, found), "score it against gold of its own kind")
        cause = f"the file has {NOUNS[found]} but gold has {NOUNS[kind]}; {remedy}"
        raise InputError(name_of(system), 0, cause)
    return kind


def _holds_graph(sentence: Sentence) -> bool:
    return sentence.has(DEPS) or has_predicate_columns(sentence) or NO_EDGES.encode() in sentence.block


def _sampled(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    sample = list(islice(items, SAMPLE))
    return sample, chain(sample, items)
