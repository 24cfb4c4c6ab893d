"""Brackets whose leaves give their positions, one tree a line.

Leaves are `0=word`, and a tab may start a comment; or they are bare numbers, and the words follow a tab.
"""

import re
from collections.abc import Iterator
from functools import partial

from turboparse.errors import InputError
from turboparse.formats import base
from turboparse.formats.bracket_syntax import Parser, render
from turboparse.formats.escapes import unescape_all
from turboparse.formats.kinds import as_tree
from turboparse.formats.leaves import as_spelt, unpack
from turboparse.formats.pipes.source import Source
from turboparse.treebank.tree import Tree

LEAF = re.compile(r"([0-9]{1,9})(?:=(.+))?", re.DOTALL)
ESCAPED_TAG, DISCODOP_TAG = b"($#LRB#", b"($["  # STTS has the tag $(, which disco-dop spells $[


def read(source: Source) -> Iterator[base.Batch]:
    for chunk, first in source.lines():
        yield base.parse_lines(chunk, first, partial(_parse, source.path))


def _parse(path: str, text: bytes, line: int) -> Tree:
    brackets, _, after_tab = text.strip().partition(b"\t")
    brackets = brackets.replace(DISCODOP_TAG, ESCAPED_TAG)
    parser = Parser(brackets, path, line)
    trees = parser.trees()
    if len(trees) != 1:
        raise InputError(path, line, f"the line has {len(trees)} trees, expected 1")
    tree, positions, words = trees[0], [], []
    for leaf in tree.words:
        if not (found := LEAF.fullmatch(leaf)):
            raise tree.error(f"the leaf {leaf[:40]!r} has no position, as in 0=word; or use --from brackets")
        positions.append(int(found[1]))
        words.append(found[2])
    order = sorted(range(len(words)), key=positions.__getitem__)
    start = min(min(positions, default=0), 1)
    if sorted(positions) != list(range(start, start + len(words))):
        raise tree.error(f"the leaves must have each position from {start} to {start + len(words) - 1} once")
    if numbered := None in words:
        sentence = unescape_all([word.decode() for word in after_tab.split()])
        if any(words) or len(sentence) != len(words):
            raise tree.error(f"the tree has {len(words)} leaves, but {len(sentence)} words follow its tab")
        words = [
            sentence[position - start].replace("-LRB-", "(").replace("-RRB-", ")") for position in positions
        ]
    elif after_tab:
        tree.comments = [comment.strip() for comment in after_tab.decode().split("\t")]
    tree.words = words
    if b"RB#" in brackets or b"RB#" in after_tab:
        tree.words, tree.labels = _brackets_restored(words), _brackets_restored(tree.labels)
    if parser.has_spellings or numbered:
        unpack(tree)
    return tree.rearranged(tree.parents, order)


def _brackets_restored(tokens: list[str]) -> list[str]:
    return [token.replace("#LRB#", "(").replace("#RRB#", ")") for token in tokens]


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        tree = as_tree(item)
        comments = "".join(f"\t{comment}" for comment in tree.comments)
        text = render(as_spelt(tree), True) or b""
        return b"%b%b\n" % (text.replace(ESCAPED_TAG, DISCODOP_TAG), comments.encode())
