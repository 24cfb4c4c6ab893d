"""What `grep` does: keep, count, tabulate or list the matches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from turboparse.errors import TurboparseError
from turboparse.formats import Item, Reader, as_sentence, marks
from turboparse.formats.base import Batch, LeftOut
from turboparse.formats.pipes.work import Work
from turboparse.query.keys import UNDEFINED, Found, compile_key, sub_request
from turboparse.query.matcher import Nodes, Refusal, worth_passing_on
from turboparse.query.pattern import ALL, Match, Viewer, refused
from turboparse.query.streams import results
from turboparse.query.syntax import Text
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import FORM, Sentence
from turboparse.treebank.tree import Tree

MARKED_FORMATS = ("conllu", "conllup", "sdp", "brackets", "psd", "discbracket", "export", "jsonl")
MANY_LINES = 100  # of one sentence


class Line(NamedTuple):
    """Of a concordance."""

    sentence: str
    left: str
    match: str
    right: str


class Search:
    """A pattern with its options. Call `prepare` with the input first."""

    def __init__(
        self,
        text: Text,
        by: Sequence[str] = (),
        invert: bool = False,
        graphs: bool = False,
        marks: bool = True,
    ) -> None:
        self.viewer, self.invert, self.marks = Viewer(text.is_grew(), graphs), invert, marks and not invert
        self._arguments = text, by, invert, graphs
        keys = [Text(key, f"--by {key}") for key in by]
        if self.viewer.is_grew:
            from turboparse.query.grew import compile_request
            from turboparse.query.grew_syntax import REQUEST, parse

            whether = [(at, key, found) for at, key in enumerate(keys) if (found := sub_request(key))]
            self.pattern = compile_request(text, parse(text, REQUEST).children, self.viewer, whether)
        else:
            from turboparse.query.tregex import compile_tregex

            self.pattern = compile_tregex(text, self.viewer)
        unnamed = [place for name, place in self.pattern.extras.items() if name.startswith(" edge")]
        self._edge_places = [*self.pattern.edges.values(), *unnamed]
        self.getters = [compile_key(key, self.pattern, self.viewer, at) for at, key in enumerate(keys)]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker compiles the pattern again."""
        return Search, self._arguments, {"viewer": self.viewer, "marks": self.marks}

    def work(self, transform: Callable[[list[Item]], Sequence[Any]] | None = None) -> Work:
        """By default, that of keeping sentences."""
        return Work(transform or self, documents=self.viewer.documents)

    def prepare(self, reader: Reader, heads: str | None = None, format: str | None = None) -> None:
        """`format` is the output's."""
        self.viewer.choose_heads(reader, heads)
        self.marks &= (format or reader.format) in MARKED_FORMATS

    def _counts(self, items: list[Item], most: int) -> tuple[list[Any], list[int]]:
        sources = self.viewer.sources(items)
        counts = self.viewer.counts(self.pattern, items, sources, 1 if self.invert else most)
        return sources, [1 - count for count in counts] if self.invert else counts

    def _matches(self, item: Item, source: Any, document: bytes) -> tuple[Nodes, list[Match]]:
        nodes = Nodes(source, self.viewer.layers, document)
        try:
            return nodes, self.pattern.matcher.matches(nodes)
        except Refusal as refusal:
            raise refused(item, refusal) from None

    def __call__(self, items: list[Item]) -> Batch:
        """Those to keep."""
        sources, counts = self._counts(items, 1)
        batch: Batch = []
        for at in worth_passing_on(items, counts):
            item = items[at]
            if not counts[at]:
                batch.append(LeftOut.of(item))
            elif self.marks:
                batch.append(
                    self._marked(item, *self._matches(item, sources[at], self.viewer.document(item)))
                )
            else:
                batch.append(item)
        return batch

    def _marked(self, item: Item, nodes: Nodes, matches: list[Match]) -> Item:
        places = self.pattern.nodes.values()
        found = {match[place] for match in matches for place in places}
        if isinstance(item, Tree):
            size = len(item.labels)  # A word is marked as its tag is.
            listed = " ".join(map(str, [*sorted({node % size + 1 for node in found - {-1}}), "/", size]))
            others = [comment for comment in item.comments if not marks.COMMENT.fullmatch(comment)]
            return replace(item, comments=[*others, marks.PREFIX + listed])
        sentence = as_sentence(item)
        size, edges = len(sentence), self._edge_places
        ends = sorted({nodes.edge(match[place])[:2] for match in matches for place in edges})
        parts = [str(node) for node in sorted(found) if 0 < node <= size]
        parts += [f"{source}>{target}" for source, target in ends if source <= size >= target]
        sentence = sentence.with_comment(marks.KEY, " ".join([*parts, "/", str(size)]))
        return replace(item, sentence=sentence) if isinstance(item, Graph) else sentence

    def count(self, reader: Reader, threads: int = 1, skip: bool = False) -> int:
        """The number of matches; or if inverted, of sentences without any."""
        return sum(results(self.work(self._total), reader, threads, skip))

    def _total(self, items: list[Item]) -> list[int]:
        return [sum(self._counts(items, ALL)[1])]

    def table(self, reader: Reader, threads: int = 1, skip: bool = False) -> dict[tuple[str, ...], int]:
        """How many matches have each combination of the keys' values, the commonest first."""
        total: Counter[tuple[str, ...]] = Counter()
        for part in results(self.work(self._tally), reader, threads, skip):
            total.update(part)
        return dict(sorted(total.items(), key=lambda row: (-row[1], row[0])))

    def _tally(self, items: list[Item]) -> list[Counter[tuple[str, ...]]]:
        values = ([get(found) for get in self.getters] for found in self._found(items))
        return [Counter(tuple(UNDEFINED if one is None else str(one) for one in row) for row in values)]

    def _found(self, items: list[Item]) -> Iterator[Found]:
        for item, source, count in zip(items, *self._counts(items, 1), strict=True):
            if count:
                nodes, matches = self._matches(item, source, document := self.viewer.document(item))
                subject = self.viewer.subject(item)
                yield from (Found(subject, nodes, match, document) for match in matches)

    def concordance(
        self, reader: Reader, context: int, threads: int = 1, skip: bool = False
    ) -> Iterator[Line]:
        for result in results(self.work(partial(self._listed, context)), reader, threads, skip):
            if isinstance(result, list):
                yield from map(Line._make, result)
            else:
                yield from self._lines(context, *result)

    def _listed(self, context: int, items: list[Item]) -> list[Any]:
        """For each sentence its lines; or, if they are many, what to make them from as they are asked for."""
        listed: list[Any] = []
        for item, count in zip(items, self._counts(items, ALL)[1], strict=True):
            if count:
                later = item, self.viewer.document(item)
                listed.append(later if count > MANY_LINES else list(map(tuple, self._lines(context, *later))))
        return listed

    def _lines(self, context: int, item: Item, document: bytes) -> Iterator[Line]:
        nodes, matches = self._matches(item, self.viewer.source(item), document)
        return map(
            self._liner(item if isinstance(item, Tree) else as_sentence(item), nodes, context), matches
        )

    def _liner(self, item: Sentence | Tree, nodes: Nodes, context: int) -> Callable[[Match], Line]:
        """In the middle is the root's phrase or the first node's word. Other nodes are in brackets."""
        name = (item.id if isinstance(item, Tree) else item.comment("sent_id")) or f"{item.path}:{item.line}"
        forms = item.words if isinstance(item, Tree) else [nodes.column(n, FORM) for n in nodes.order()[1:]]

        def line(match: Match) -> Line:
            if isinstance(item, Tree):
                middle, others = nodes.words_below(match[0]), []
            else:
                others = [nodes.position(node) - 1 for node in match[: len(self.pattern.nodes)] if node]
                middle = others[:1] or list(range(len(forms)))
            first, last, inside = middle[0], middle[-1], set(middle)

            def text(start: int, end: int) -> str:
                words = range(max(start, 0), min(end, len(forms)))
                return " ".join(f"[{forms[word]}]" if word in others else forms[word] for word in words)

            shown = [
                forms[at] if at in inside else "…" for at in range(first, last + 1) if inside & {at, at - 1}
            ]
            return Line(
                name, text(first - context, first), " ".join(shown), text(last + 1, last + 1 + context)
            )

        return line


def check_modes(count: bool, by: Sequence[str], concordance: bool, invert: bool) -> None:
    if concordance and (count or by):
        raise TurboparseError("--concordance excludes --count and --by")
    if invert and (by or concordance):
        raise TurboparseError(
            "-v keeps sentences without a match, so --by and --concordance have nothing to show"
        )
