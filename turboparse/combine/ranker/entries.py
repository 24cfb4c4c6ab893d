"""The files that `rerank` reads side by side, as one entry for each sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from turboparse.formats import Item, Reader, as_sentence
from turboparse.formats.lists import (
    RANK,
    SCORE,
    name_of,
    parses,
    rank_of,
    shortfalls,
    side_by_side,
    without_rank,
    words_of,
)
from turboparse.models.model import KINDS
from turboparse.models.pipeline.words import check_length
from turboparse.models.spelling.component import Spelling
from turboparse.reduce.misc import with_items
from turboparse.reduce.schemes import encoding_of
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import ANALYSIS_PREFIX, HEAD, Sentence
from turboparse.treebank.tree import Tree

Parse = Sentence | Tree
OTHER_KIND = {"sentence": "tree", "tree": "sentence"}


@dataclass
class Entry:
    first: Parse  # gives the words, tags and comments
    lists: list[list[tuple[Parse, float]]]  # by system: each tree, and how far it scores below the best
    guide: Parse | None
    gold: Parse | None

    def words(self, spelling: Spelling | None) -> Sentence:
        check_length(sentence := as_sentence(self.first))
        return spelling.read([sentence])[0] if spelling else sentence


def kind_of(parse: Parse) -> str:
    return "tree" if isinstance(parse, Tree) else "sentence"


def as_candidate(item: Item, kind: str | None = None) -> Parse:
    """A dependency tree or a constituent tree, decoded if it was encoded."""
    parse: Parse
    if isinstance(item, Tree):
        parse = strip_traces(item)
    elif not isinstance(item, Sentence):
        raise item.error("rerank needs dependency trees or constituent trees")
    elif not item.has(HEAD):
        raise item.error(f"{item.name()} has no heads; rerank needs parsed sentences")
    elif isinstance(encoding := encoding_of(item), TreeEncoding):
        parse = encoding.decode(item)
        parse.path, parse.line = item.path, item.line
    elif encoding:
        raise item.error(f"{item.name()} encodes a graph, and rerank needs trees; `blend` takes graphs")
    else:
        parse = item
    if kind and kind_of(parse) != kind:
        raise item.error(f"this file has {KINDS[kind_of(parse)]}, where the ranker needs {KINDS[kind]}")
    return parse


def _plain(parse: Parse) -> Parse:
    """Without what was true of one candidate only."""
    if isinstance(parse, Sentence):
        return without_rank(with_items(parse, None) if ANALYSIS_PREFIX.encode() in parse.block else parse)
    if rank_of(parse) is None:
        return parse
    kept = [comment for comment in parse.comments if comment.partition("=")[0].strip() not in (RANK, SCORE)]
    return replace(parse, comments=kept)


def entries(
    kind: str,
    lists: Sequence[Reader],
    guide: Reader | None = None,
    gold: tuple[str, Sequence[Parse]] | None = None,
) -> Iterator[Entry]:
    """`gold` is a file's name and trees. Any system or the guide may have failed on a sentence."""
    files: list[tuple[str, Iterator[Item]]] = [(gold[0], filter(words_of, gold[1]))] if gold else []
    files += [(name_of(reader), parses(reader)) for reader in (*lists, *([guide] if guide else []))]
    for found in side_by_side(files):
        answers = found.pop(0) if gold else []
        hints = found.pop() if guide else []
        own = [[as_candidate(item, kind) for item in items] for items in found]
        if len(answers) > 1:
            raise answers[-1].error("gold has this sentence twice, so the lists do not line up with it")
        if not any(own):
            if gold:
                continue
            raise hints[0].error("no list has a parse of this sentence")
        yield Entry(
            _plain(next(filter(None, own))[0]),
            [
                list(zip(trees, shortfalls(items), strict=True))
                for trees, items in zip(own, found, strict=True)
            ],
            as_candidate(hints[0], OTHER_KIND[kind]) if hints else None,
            as_candidate(answers[0]) if answers else None,
        )
