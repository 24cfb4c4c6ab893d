"""Sentences whose columns are named, by `# global.columns` as in CoNLL-U Plus or by `--columns`.

A sentence shows the columns that CoNLL-U has, and keeps the others in `native`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from turboparse.errors import InputError
from turboparse.formats import base
from turboparse.formats.limits import check_words
from turboparse.formats.lines import counted, split_blocks
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import COLUMN_NAMES, DEPREL, FEATS, FORM, HEAD, ID, LEMMA, XPOS, Sentence

FORMAT = "conllup"
# Compiled on use, which plain CoNLL-U is spared. \xc2\xa0 is a no-break space.
DECLARATION = rb"(?m)^#[ \t\xc2\xa0]*global\.columns[ \t\xc2\xa0]*=(.*)\n"
SYNONYMS = {
    "POS": "XPOS", "POSTAG": "XPOS", "XPOSTAG": "XPOS", "CPOSTAG": "UPOS", "UPOSTAG": "UPOS", "FEAT": "FEATS"
}  # fmt: skip
UNNAMED = "_"
# CoNLL-2009 has these beside the gold ones.
PREDICTED_COLUMNS = {LEMMA: "PLEMMA", XPOS: "PPOS", FEATS: "PFEAT", HEAD: "PHEAD", DEPREL: "PDEPREL"}
# Where the first column is not ID, a word may start with # too.
COMMENT = r"#[^\t]* "

Names = tuple[str, ...]


class Native(NamedTuple):
    """The parts of `Sentence.native`."""

    format: str
    names: Names
    rows: dict[str, list[str]]  # as they were read, by ID
    declaration: bytes  # the line, if it stood above this sentence
    is_declared: bool  # whether the names come from the file


@lru_cache(maxsize=64)
def conllu_columns(names: Names) -> list[int | None]:
    """For each name, the column of CoNLL-U that it means, if any."""
    meant = [SYNONYMS.get(name.upper(), name.upper()) for name in names]
    return [COLUMN_NAMES.index(name) if name in COLUMN_NAMES else None for name in meant]


def fault_of(names: Names) -> str | None:
    columns = conllu_columns(names)
    meant = Counter(n if at is None else COLUMN_NAMES[at] for n, at in zip(names, columns, strict=True))
    if any(name.split() != [name] for name in names):
        return "a name is empty or holds a space; write _ for a column without a name"
    if twice := [name for name, count in meant.items() if count > 1 and name != UNNAMED]:
        return f"two columns are {twice[0][:40]}; rename one"
    return None if FORM in columns else "no column is FORM; give that name to the column of the words"


def declared(text: bytes) -> Names | None:
    found = b"global.columns" in text and re.search(DECLARATION, text)
    return names_in(found[1].decode()) if found else None


def declares_other_columns(text: bytes) -> bool:
    names = declared(text)
    return names is not None and conllu_columns(names) != conllu_columns(COLUMN_NAMES)


def read(source: Source, blocks: Iterable[tuple[bytes, int]]) -> Iterator[base.Batch]:
    parser = _Parser(source)
    for chunk, line in blocks:
        yield base.parse_records(parser.without_declarations(chunk, line), parser.sentence)


class _Parser:
    """A declaration holds until the next one, so files may be joined."""

    def __init__(self, source: Source) -> None:
        self.path, self.names = source.path, source.columns or COLUMN_NAMES
        self.declaration, self.is_declared = b"", False

    def without_declarations(self, chunk: bytes, first: int) -> Iterator[tuple[bytes, int]]:
        for text, line in split_blocks(chunk, first):
            if found := re.search(DECLARATION, text):
                self.names, self.declaration, self.is_declared = declared(found[0]) or (), found[0], True
                if fault := fault_of(self.names):
                    raise InputError(self.path, line, f"in global.columns, {fault}")
                text, line = text[: found.start()] + text[found.end() :], line + 1
            if text:
                yield text, line

    def sentence(self, text: bytes, line: int) -> Sentence:
        names, columns = self.names, conllu_columns(self.names)
        lines: list[str] = []
        rows: dict[str, list[str]] = {}
        for number, row in enumerate(text.decode().split("\n")[:-1], line):
            if row[0] == "#" and (
                columns[0] == ID or re.match(COMMENT, row) or (names[1:] and "\t" not in row)
            ):
                lines.append(row)
                continue
            fields = row.rstrip(" \t").split("\t")
            if len(fields) != len(names):
                expected = f"expected {len(names)} ({' '.join(names)[:200]})"
                remedy = "columns are separated by tabs, and named by global.columns or --columns"
                cause = f"the line has {counted(len(fields))}, {expected}; {remedy}"
                raise InputError(self.path, number, cause)
            if "" in fields:
                raise InputError(
                    self.path, number, f"{names[fields.index('')]} is empty; write _ for no value"
                )
            shown = [str(len(rows) + 1), *"_" * (len(COLUMN_NAMES) - 1)]
            for column, value in zip(columns, fields, strict=True):
                if column is not None:
                    shown[column] = value
            rows[shown[ID]] = fields
            lines.append("\t".join(shown))
        native = tuple(Native(FORMAT, names, rows, self.declaration, self.is_declared))
        sentence = Sentence("\n".join([*lines, ""]).encode(), self.path, line, native)
        check_words(len(sentence), self.path, line)
        self.declaration = b""
        return sentence


def native_of(sentence: Sentence) -> Native | None:
    return Native(*sentence.native) if sentence.native and sentence.native[0] == FORMAT else None


def has_other_columns(sentence: Sentence) -> bool:
    native = native_of(sentence)
    return native is not None and None in conllu_columns(native.names)


def names_in(columns: str | Sequence[str]) -> Names:
    return tuple(columns.replace(",", " ").split() if isinstance(columns, str) else columns)
