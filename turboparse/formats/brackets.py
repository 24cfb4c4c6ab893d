"""Penn brackets, read in any layout and written one tree a line."""

from collections.abc import Iterator

from turboparse.errors import InputError
from turboparse.formats import base, limits, marks
from turboparse.formats.bracket_syntax import Parser, render, split_trees
from turboparse.formats.kinds import as_tree
from turboparse.formats.leaves import as_spelt, unpack
from turboparse.formats.pipes.source import Source
from turboparse.treebank.tree import Tree, Verbatim

WINDOW = 100  # leaves, within which those with several words must not be the majority
MAX_CREDIT = 25  # earlier leaves that count too; a long clean start must not excuse the rest


def read(source: Source) -> Iterator[base.Batch]:
    trees = _Trees(source)
    rest, line, next_try = b"", 1, 0
    for chunk, first in source.lines():
        rest, line = rest + chunk, line if rest else first  # Workers may have read the lines between.
        if len(rest) < min(next_try, limits.MAX_BYTES):
            continue
        runs, rest, line = split_trees(rest, line, at_end=False)
        yield from trees.parse(runs)
        source.is_at_rest = not rest and not trees.waiting and trees.accepted >= MAX_CREDIT
        # A huge tree is not scanned again for every chunk.
        next_try = 2 * len(rest) if len(rest) > 1 << 19 else 0
        if len(rest) > limits.MAX_BYTES:
            raise limits.too_large(source.path, line, "the tree", "look for a missing closing bracket")
    yield from trees.parse(split_trees(rest, line, at_end=True)[0])
    yield trees.released()


class _Trees:
    """A rare leaf of several words is one token. Trees with many wait until more leaves show which it is."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.waiting: base.Batch = []
        self.leaves = self.spaced = 0  # of the trees that wait
        self.accepted = 0  # leaves of those before

    def parse(self, runs: list[tuple[bytes, int]]) -> Iterator[base.Batch]:
        batch: base.Batch = []
        for text, line in runs:
            parser = Parser(text, self.source.path, line)
            try:
                trees = parser.trees()
            except InputError as error:
                (self.waiting or batch).append(base.Fault(error, text))
                continue
            if len(trees) == 1:
                trees[0].as_read = text
                if text.endswith(b"\t\n"):
                    trees[0].comments += marks.from_blanks(text[:-1].decode(errors="replace"))
            if parser.dropped_details:
                self.source.note_once("exp_seg and exp_abbrev nodes are not kept")
            if parser.has_spellings:
                for tree in trees:
                    unpack(tree)
            if not (parser.spaced_leaves or self.waiting):
                batch += trees
                self.accepted += parser.leaf_count
                continue
            self.waiting += trees
            self.leaves, self.spaced = self.leaves + parser.leaf_count, self.spaced + parser.spaced_leaves
            if 2 * self.spaced <= self.leaves:
                batch += self.released()
            elif self.leaves >= WINDOW:
                yield batch  # What precedes an error is still written.
                batch = self.released()
        yield batch

    def released(self) -> base.Batch:
        waiting, self.waiting = self.waiting, []
        if 2 * self.spaced > self.leaves + min(self.accepted, MAX_CREDIT):
            tree = waiting[0]
            assert isinstance(tree, Tree)
            example = next(word for word in tree.words if " " in word)
            raise tree.error(
                f"most leaves hold several words, such as {example[:40]!r}: the words lack tags, or have "
                "their lemmas beside them; write each as (TAG word), with -SPACE- for a space within a word"
            )
        self.accepted, self.leaves, self.spaced = self.accepted + self.leaves, 0, 0
        return waiting


def continuous(tree: Tree, details: list[bytes] | None = None) -> bytes:
    text = render(as_spelt(tree), False, details)
    if text is None:
        remedy = "write it --to discbracket, export or tiger, or use `convert --raise-crossing`"
        raise tree.error(f"{tree.name()} has crossing branches, which brackets cannot express; {remedy}")
    return text


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        if type(item) is Verbatim and item.as_read.lstrip().startswith(b"("):
            return item.as_read
        tree = as_tree(item)
        return continuous(tree) + (marks.as_blanks(tree.comments).encode() if tree.comments else b"") + b"\n"
