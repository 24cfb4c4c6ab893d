"""SDP 2014 and 2015: ID FORM LEMMA POS TOP PRED, FRAME in 2015 only, then a column for each predicate."""

import re
from collections.abc import Iterator

from turboparse.formats import base, marks
from turboparse.formats.kinds import as_graph, tag_column
from turboparse.formats.lines import Table, counted, sdp_rows, split_blocks
from turboparse.formats.pipes.source import Source
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import FORM, LEMMA, XPOS

HEADER = re.compile(rb"#SDP (201[45])[ \t]*\n")
IDENTIFIER = re.compile(r"#\S+")
TOP, PRED, FRAME = 4, 5, 6


def read(source: Source) -> Iterator[base.Batch]:
    parser = _Parser(source.path)
    for chunk, first in source.blocks():
        yield base.parse_records(parser.without_headers(split_blocks(chunk, first)), parser.parse)


class _Parser:
    def __init__(self, path: str) -> None:
        self.path = path
        self.has_frames: bool | None = None  # Without a header, the first graph's columns tell.

    def without_headers(self, blocks: list[tuple[bytes, int]]) -> Iterator[tuple[bytes, int]]:
        for text, line in blocks:
            if header := HEADER.match(text):
                self.has_frames, text, line = header[1] == b"2015", text[header.end() :], line + 1
            if text:
                yield text, line

    def parse(self, text: bytes, line: int) -> Graph:
        table = Table(self.path, text, line)
        table.require(TOP)
        comments = table.comments
        if comments and IDENTIFIER.fullmatch(comments[0].rstrip()):
            found = [f"# {comment}" for comment in marks.from_blanks(comments[0])]
            comments = [f"# sent_id = {comments[0][1:].rstrip()}", *comments[1:], *found]
        sentence = table.sentence({FORM: 1, LEMMA: 2, XPOS: 3}, comments)
        if table.width == TOP:  # The shared tasks' input, before parsing.
            return Graph(sentence, frames=["_"] * len(sentence) if self.has_frames else None)
        table.require(FRAME)
        tops, predicates = table.marked(TOP, "TOP"), table.marked(PRED, "PRED")
        has_frames = (
            table.width == FRAME + 1 + len(predicates) if self.has_frames is None else self.has_frames
        )
        if table.width != (expected := FRAME + has_frames + len(predicates)):
            reason = f"SDP {2014 + has_frames} has {FRAME + has_frames}, and one for each + under PRED"
            raise table.error(f"the line has {counted(table.width)}, expected {expected}: {reason}")
        self.has_frames = has_frames
        edges, idle = table.edges(predicates)
        return Graph(sentence, edges, tops, table.column(FRAME) if has_frames else None, idle)


class Writer(base.Writer):
    """Writes 2015 from the first graph that has frames, and 2014 until then."""

    def __init__(self) -> None:
        self.count, self.has_frames = 0, False

    def render(self, item: base.Item) -> bytes:
        graph = as_graph(item)
        sentence, frames = graph.sentence, graph.frames
        if not frames and (self.has_frames or frames is not None):
            frames = ["_"] * len(sentence)
        rows = sdp_rows(graph, tag_column(sentence), None if frames is None else list(frames))
        comments = ["#SDP 2015"] if graph.frames is not None and not self.has_frames else []
        self.has_frames |= graph.frames is not None
        self.count += 1
        comments.append("#" + "_".join((sentence.comment("sent_id") or str(self.count)).split()))
        if listed := sentence.comment(marks.KEY):
            comments[-1] += marks.as_blanks([marks.PREFIX + listed])
        return b"%b\n%b\n" % ("\n".join(comments).encode(), rows)
