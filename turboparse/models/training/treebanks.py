"""Training and dev data of any kind, checked, and encoded by the same rules."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from turboparse.errors import TurboparseError
from turboparse.formats import Item, Reader, as_graph, as_sentence
from turboparse.formats.base import items_of
from turboparse.formats.kinds import has_predicate_columns
from turboparse.formats.lists import FirstCandidates, name_of, words_of
from turboparse.metrics.counts import amount
from turboparse.models.pipeline.words import check_length
from turboparse.reduce import schemes
from turboparse.reduce.encoding import Encoding
from turboparse.reduce.graphs.in_deps import DepsEncoding
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPS, HEAD, Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

ROUTES = ("direct", "tree")
# Honest splits share stock sentences such as "Thanks ." and some boilerplate, up to 1% of dev's words.
STOCK_LENGTH, HONEST_OVERLAP = 4, 0.02


@dataclass
class Treebank:
    sentences: list[Sentence]  # dependency trees, perhaps encoded; or the words beneath `graphs`
    dev: list[Sentence]
    encoding: Encoding | None
    graphs: list[Graph] = field(default_factory=list)  # for the direct graph parser only
    dev_graphs: list[Graph] = field(default_factory=list)


def gather(reader: Reader, dev: Reader | None, route: str | None, usual_route: str = "direct") -> Treebank:
    """With a `route`, CoNLL files give their graphs instead of their trees."""
    if dev and dev.format is None:
        raise TurboparseError(f"{name_of(dev)}: there are no dev sentences")
    gold = _gathered(
        _sentences_once(reader), _sentences_once(dev) if dev else (), reader.format or "", route, usual_route
    )
    sizes = [
        f"{amount(len(own), 'sentence')} with {amount(sum(map(len, own)), 'word')}"
        for own in (gold.sentences, gold.dev)
    ]
    log.info("read %s%s", sizes[0], f", and for dev {sizes[1]}" * bool(dev))
    _note_overlap(gold)
    return gold


def _note_overlap(gold: Treebank) -> None:
    dev = [tuple(words_of(sentence)) for sentence in gold.dev]
    shared = set(dev).intersection(tuple(words_of(sentence)) for sentence in gold.sentences if dev)
    lengths = [len(words) for words in dev if words in shared]
    long = [length for length in lengths if length > STOCK_LENGTH]
    found = f"{len(lengths):,} of {amount(len(dev), 'dev sentence')} also occur in the training data"
    found += f", {len(long):,} of them longer than {STOCK_LENGTH} words"
    if sum(long) > HONEST_OVERLAP * sum(map(len, dev)) or 2 * len(lengths) > len(dev):
        log.warning("%s, so dev scores will be too high; `convert --exclude DEV` removes them", found)
    elif long:
        log.info("%s", found)


def _sentences_once(reader: Reader) -> Iterator[Item]:
    for item in items_of(map(FirstCandidates(), reader.batches())):
        yield item.replace({}) if isinstance(item, Sentence) else item  # A copy has no room to spare.


def _gathered(
    items: Iterable[Item], dev_items: Iterable[Item], format: str, route: str | None, usual: str
) -> Treebank:
    train, dev = list(items), list(dev_items)
    if not train:
        raise TurboparseError("there are no sentences to train on")
    first = train[0]
    is_encoded = schemes.encoding_of(first) if isinstance(first, Sentence) else None
    if isinstance(is_encoded, DepsEncoding):
        return _gathered(map(_graph, train), dev, is_encoded.format, route, usual)
    if route and isinstance(first, Tree):
        raise first.error("--route is for graphs, but this is a constituent tree")
    if is_encoded and route and (route != "tree" or is_encoded.kind != "graph"):
        raise first.error(f"--route {route} needs graphs, but this is encoded as `{is_encoded.comment}`")
    if isinstance(first, Graph) or (route and not is_encoded):
        train = list(map(_graph, train))
        if (route or usual) == "direct":
            return _of_graphs(list(map(as_graph, train)), list(map(_graph, dev)), format)
        train = list(schemes.choose(train, format, trim="conservative").encode_all(train))
    elif isinstance(first, Tree):
        train = list(schemes.choose(train, format).encode_all(train))
    sentences = _dependency_trees(train)
    if not sentences:
        raise TurboparseError("the training trees have no words")
    encoding = schemes.common_encoding(sentences)
    if encoding and dev and not (isinstance(dev[0], Sentence) and schemes.encoding_of(dev[0])):
        dev = list(encoding.encode_all(map(_graph, dev) if encoding.kind == "graph" else dev))
    held_out = _dependency_trees(dev)
    schemes.common_encoding([sentences[0], *held_out])
    return Treebank(sentences, held_out, encoding)


def _graph(item: Item) -> Graph:
    if isinstance(item, Tree):
        raise item.error("this is a constituent tree, but the model is to learn graphs")
    if isinstance(item, Sentence):
        if isinstance(encoding := schemes.encoding_of(item), DepsEncoding):
            return encoding.decode(item)
        if encoding:
            raise item.error(f"{item.name()} is encoded as `{encoding.comment}`, but the others are not")
        if not item.has(DEPS) and not has_predicate_columns(item):
            raise item.error(f"{item.name()} has no graph: neither DEPS nor predicates")
    return as_graph(item)


def _of_graphs(graphs: list[Graph], dev: list[Graph], format: str) -> Treebank:
    for graph in graphs + dev:
        check_length(graph.sentence)
    encoding = DepsEncoding(format=format)
    return Treebank([g.sentence for g in graphs], [g.sentence for g in dev], encoding, graphs, dev)


def _dependency_trees(items: Sequence[Item]) -> list[Sentence]:
    """Whatever the parser would refuse is refused here, before the tagger is trained."""
    for item in items:
        if isinstance(item, Tree | Graph):
            kind = "constituent tree" if isinstance(item, Tree) else "graph"
            raise item.error(f"this is a {kind}, but the training data begins with dependency trees")
        sentence = as_sentence(item)
        if not sentence.has(HEAD):
            raise item.error(f"{sentence.name()} has no heads; training needs annotated sentences")
        check_length(sentence)
        sentence.tree_heads()
    return list(map(as_sentence, items))
