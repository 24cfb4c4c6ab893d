"""Choose the scorer that suits a gold file."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from turboparse.errors import InputError, TurboparseError
from turboparse.formats import FORMATS, Reader, as_sentence
from turboparse.formats.deps import NO_EDGES
from turboparse.formats.kinds import has_predicate_columns
from turboparse.formats.lists import name_of
from turboparse.formats.named_columns import PREDICTED_COLUMNS
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.counts import Item, Scorer
from turboparse.metrics.dependency import DependencyScorer, has_universal_labels
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.graphs import GraphScorer, representation_of
from turboparse.metrics.parameters import Parameters
from turboparse.metrics.predicted_columns import answers_in_twins, from_twins
from turboparse.metrics.punctuation import Rule
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import DEPS, HEAD, UPOS, XPOS, Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

SAMPLE = 1000  # gold sentences from which the annotation scheme is recognised
NOUNS = {
    "sentence": "dependency trees or tags",
    "tree": "constituent trees",
    "graph": "graphs",
    "passage": "raw text",
}
REMEDIES = {
    ("tree", "sentence"): "parse with `--to brackets`, or use `turboparse decode-ctree` if it is encoded",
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
    for system in systems:
        if _is_encoded(system) and not _is_encoded(gold):
            remedy = "pass it through decode-ctree or decode-graph, or encode gold too"
            log.warning(f"{name_of(system)}: these trees are encoded and gold's are not; {remedy}")
    if kind != "tree" and (settings.parameters or settings.keep_functions):
        raise TurboparseError(f"--prm and --keep-functions are for constituent trees, not {NOUNS[kind]}")
    if settings.parameters and (settings.punct or settings.keep_functions):
        raise TurboparseError("the parameter file sets the rules; leave out --punct and --keep-functions")
    if kind == "tree":
        default = ConstituentScorer(settings.punct or "tag", settings.keep_functions)
        trees: list[Iterable[Any]] = [reader.trees() for reader in readers]
        return ParameterScorer(settings.parameters) if settings.parameters else default, trees
    if kind == "graph":
        if settings.punct not in (None, "none"):
            raise TurboparseError("graphs are scored with their punctuation; leave out --punct")
        some, graphs = _sampled(gold.graphs())
        return GraphScorer(representation_of(some)), [graphs, *(system.graphs() for system in systems)]
    sample, sentences = _sampled(_words(gold))
    scorer = DependencyScorer(has_universal_labels(sample), settings.punct or "form")
    return scorer, [sentences, *(_answers(system, sample) for system in systems)]


def _kind(reader: Reader) -> str:
    """JSON Lines may also hold trees."""
    return "tree" if isinstance(reader.peek(), Tree) else FORMATS[reader.format or "conllu"].kind


def _is_encoded(reader: Reader) -> bool:
    first = reader.peek()
    return isinstance(first, Sentence) and first.has(HEAD) and " format=" in (first.comment("encoding") or "")


def _words(gold: Reader) -> Iterator[Sentence]:
    """Constituent trees are the gold for a tagger, which has seen no traces."""
    if _kind(gold) != "tree":
        return gold.sentences()
    return (as_sentence(tree) for tree in map(strip_traces, gold.trees()) if tree.words)


def _in_golds_column(system: Reader, gold_sample: list[Sentence]) -> Iterator[Sentence]:
    """`tagged` has one tag a word, and does not say whether that is UPOS or XPOS."""
    sample, sentences = _sampled(system.sentences())
    tags = [tag for sentence in sample for tag in sentence.column(XPOS)]
    upos, xpos = ({tag for one in gold_sample for tag in one.column(column)} for column in (UPOS, XPOS))
    if sum(tag in upos for tag in tags) <= sum(tag in xpos for tag in tags):
        return sentences
    return (one.replace({UPOS: one.column(XPOS), XPOS: ["_"] * len(one)}) for one in sentences)


def _answers(system: Reader, gold_sample: list[Sentence]) -> Iterator[Sentence]:
    if system.format == "tagged":
        return _in_golds_column(system, gold_sample)
    if system.format != "conll09" or system.columns:
        return system.sentences()
    sample, sentences = _sampled(system.sentences())
    if columns := answers_in_twins(gold_sample, sample):
        names = ", ".join(PREDICTED_COLUMNS[column] for column in columns)
        log.info(f"{name_of(system)}: scoring {names}, since the columns beside them are copies of gold")
    return from_twins(sentences, columns)


def common_kind(gold: Reader, systems: Sequence[Reader], as_graphs: bool) -> str:
    """The kind of analysis by which these files can be compared."""
    if gold.format is None:
        raise InputError(name_of(gold), 0, "the gold file has no sentences")
    kind = _kind(gold)
    if as_graphs and kind == "tree":
        raise TurboparseError("--graphs is for CoNLL files, but gold has constituent trees")
    if kind != "passage" and not as_graphs and all(_has_only_tags(system.peek()) for system in systems):
        return "sentence"
    kind = "graph" if as_graphs else kind
    for system in systems:
        if system.format is None or (found := _kind(system)) == kind:
            continue
        first = system.peek()
        if kind == "graph" and isinstance(first, Sentence) and (as_graphs or _holds_graph(first)):
            continue
        remedy = REMEDIES.get((kind, found), "score it against gold of its own kind")
        cause = f"the file has {NOUNS[found]} but gold has {NOUNS[kind]}; {remedy}"
        raise InputError(name_of(system), 0, cause)
    return kind


def _has_only_tags(item: object) -> bool:
    return isinstance(item, Sentence) and not item.has(HEAD) and not _holds_graph(item)


def _holds_graph(sentence: Sentence) -> bool:
    return sentence.has(DEPS) or has_predicate_columns(sentence) or NO_EDGES.encode() in sentence.block


def _sampled(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    sample = list(islice(items, SAMPLE))
    return sample, chain(sample, items)
