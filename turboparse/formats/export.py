"""NEGRA export, versions 3 and 4. A line of version 4 has a lemma, and so an even number of fields."""

import re
from collections.abc import Iterator
from functools import partial

from turboparse.errors import InputError
from turboparse.formats import base
from turboparse.formats.kinds import as_tree, require_words
from turboparse.formats.lines import ExportRows, count_lines, export_rows
from turboparse.formats.nodes import VIRTUAL_ROOT, checked
from turboparse.formats.pipes.source import Source
from turboparse.treebank.normalise import set_root
from turboparse.treebank.tree import Tree

KEYWORD = re.compile(rb"\n *#(BOS|EOS|BOT|EOT)\b[^\n]*")
BETWEEN_SENTENCES = re.compile(rb"(?:\s+|(?:%%|#FORMAT)[^\n]*)*+")
NODE_REFERENCE = re.compile(r"\d:[5-9]\d\d\b")  # as in TüBa-D/Z: the sentence, then the phrase
# Export's ids are numbers; any other rides in a comment.
ID_COMMENT = "sent_id = "
VERSION_4_HEADER = "%% word\tlemma\ttag\tmorph\tedge\tparent\tsecedge\n"


def read(source: Source) -> Iterator[base.Batch]:
    for chunk, line in source.records(_after_last_end, "#EOS must end each sentence"):
        yield base.parse_records(_records(chunk, line, source), partial(_parse, source), separator=b"")


def _after_last_end(chunk: bytes) -> int:
    start = chunk.rfind(b"#EOS")
    return chunk.index(b"\n", start) + 1 if start == 0 or (start > 0 and chunk[start - 1] == 10) else 0


def _records(chunk: bytes, line: int, source: Source) -> Iterator[tuple[bytes, int]]:
    """Each sentence, and each stretch of other lines that ought to have been one."""
    cuts = [0]
    for found in KEYWORD.finditer(b"\n" + chunk):
        cuts.append(found.start() if found[1].startswith(b"B") else found.end())
    for start, end in zip(cuts, [*cuts[1:], len(chunk)], strict=True):
        text = chunk[start:end]
        if text.lstrip().startswith(b"#BOT") and b"#EOT" in text:
            source.note_once("the header's tables are not kept")
        elif (skipped := BETWEEN_SENTENCES.match(text)) and skipped.end() < len(text):
            yield text[skipped.end() :], line + text.count(b"\n", 0, skipped.end())
        line += count_lines(text)


def _parse(source: Source, text: bytes, line: int) -> Tree:
    first, _, rest = text.decode().rstrip().partition("\n")
    path, end = source.path, rest.rfind("\n") + 1
    opening, *comments = map(str.strip, first.split("%%"))
    keyword, identifier, *details = *opening.split(), "", ""
    if keyword != "#BOS" or not identifier:
        raise InputError(path, line, f"expected #BOS and a number, found {first[:40]!r}")
    if rest[end:].split("%%")[0].split()[:2] != ["#EOS", identifier]:
        raise InputError(path, line, f"#BOS {identifier[:40]} has no matching #EOS")
    if len(details) > 2:
        source.note_once("the editor, date and origin after #BOS are not kept")
    if comments and comments[0].startswith(ID_COMMENT):
        identifier = comments.pop(0).removeprefix(ID_COMMENT)
    tree = Tree([], [], [], id=identifier, comments=comments, path=path, line=line)
    names = ExportRows(rest[:end].encode(), tree).fill()
    tree.labels.append(VIRTUAL_ROOT)
    tree.edges = [*(tree.edges or ()), ""]
    if tree.node_comments and NODE_REFERENCE.search(" ".join(tree.node_comments.values())):
        source.note_once("comments name phrases by number, but export is written with new numbers")
    return checked(tree, [*names, "#0"])


class Writer(base.Writer):
    def __init__(self) -> None:
        self.count, self.has_lemmas = 0, False

    def render(self, item: base.Item) -> bytes:
        tree = require_words(as_tree(item))
        tree = tree if tree.has_wrapper() else set_root(tree, VIRTUAL_ROOT)  # The top has no row.
        header = VERSION_4_HEADER if tree.lemmas is not None and not self.has_lemmas else ""
        self.has_lemmas |= tree.lemmas is not None
        self.count += 1
        number, comments = tree.id or str(self.count), tree.comments
        if not (number.isascii() and number.isdigit()):
            number, comments = str(self.count), [ID_COMMENT + number, *comments]
        opening = " %% ".join([f"{header}#BOS {number}", *comments])
        return b"%b\n%b#EOS %b\n" % (opening.encode(), export_rows(tree, self.has_lemmas), number.encode())
