"""The ids of raw text's documents and sentences, which must differ across files and shards."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from turboparse.formats.base import Batch, LeftOut
from turboparse.formats.escapes import escape
from turboparse.formats.pipes.destination import bare_name
from turboparse.formats.pipes.output import is_device
from turboparse.treebank.passage import Document, Passage
from turboparse.treebank.sentence import FORM, MISC, Sentence

NEW_PARAGRAPH = b"# newpar\n"
# UD reserves the slash, and a colon precedes the line of a JSONL record.
NOT_IN_ID = re.compile(r"[\s/:\x00-\x1f\ud800-\udfff]")


def as_id(name: str) -> str:
    return unicodedata.normalize("NFC", NOT_IN_ID.sub("_", name))


def _is_pipe(path: str) -> bool:
    return path == "-" or is_device(path)


def file_names(paths: Sequence[str]) -> list[str]:
    """Each file's stem. Namesakes also get the folders that tell them apart, or else a number.

    A pipe on its own has no name.
    """
    if len(paths) == 1 and _is_pipe(paths[0]):
        return [""]
    namesakes: dict[str, list[int]] = {}
    for place, path in enumerate(paths):
        namesakes.setdefault(as_id("stdin" if _is_pipe(path) else bare_name(path)), []).append(place)
    names, taken = [""] * len(paths), Counter[str]()
    for stem, places in sorted(namesakes.items(), key=lambda entry: len(entry[1])):
        folders = [os.path.dirname(os.path.abspath(paths[place])) for place in places]
        common = len(os.path.commonpath(folders))
        for place, folder in zip(places, folders, strict=True):
            name = wanted = as_id(f"{folder[common:]}/{stem}".lstrip("/"))
            while taken[name]:
                taken[wanted] += 1
                name = f"{wanted}~{taken[wanted]}"
            names[place], taken[name] = name, 1
    return names


def _opening(document: Document) -> bytes:
    return f"# newdoc id = {document.id}\n{document.comments}".encode() if document.id else b""


def _without_odd_spaces(sentence: Sentence) -> Sentence:
    """UD allows only single spaces, within a form. MISC keeps the spelling of a token that has others."""
    forms, misc = sentence.column(FORM), sentence.column(MISC)
    for word, form in enumerate(forms):
        if (plain := re.sub(r"\s\s+", " ", form.strip()) or escape(form)) != form:
            spelt = re.sub(r"[\s|\\]", lambda found: f"\\u{ord(found[0]):04X}", form)
            forms[word], misc[word] = plain, f"SpacesInToken={spelt}"
    return sentence.replace({FORM: forms, MISC: misc})


def identified(batches: Iterable[Batch], document: Document) -> Iterator[Batch]:
    """One file's bare words with the comments that UD demands. A sentence's number is its line."""
    opening, prefix = _opening(document), document.prefix.encode()
    for batch in batches:
        for place, entry in enumerate(batch):
            if isinstance(entry, Sentence):
                text = " ".join(forms := entry.column(FORM))
                if text.split() != forms:
                    entry = _without_odd_spaces(entry)
                    text = " ".join(entry.column(FORM))
                comments = b"%b# sent_id = %b%d\n# text = %b\n" % (opening, prefix, entry.line, text.encode())
                batch[place], opening = Sentence(comments + entry.block, entry.path, entry.line), b""
        yield batch


class Tokenised(NamedTuple):
    passage: Passage
    sentences: list[Sentence]


class Numbering:
    """Gives `# newdoc` and `# sent_id` to the sentences of raw text, which must come in order."""

    def __init__(self) -> None:
        self.document: Document | None = None
        self.count = 0
        self.runs_on = False

    def __call__(self, entries: Iterable[object]) -> Batch:
        """Whatever is not `Tokenised` passes by."""
        batch: Batch = []
        for entry in entries:
            if not isinstance(entry, Tokenised):
                batch.append(entry)  # type: ignore[arg-type]
            elif entry.passage.is_line and not entry.sentences:
                batch.append(LeftOut.of(replace(entry.passage, text="\n")))
            else:
                batch += (self._numbered(sentence, entry.passage) for sentence in entry.sentences)
        return batch

    def _numbered(self, sentence: Sentence, passage: Passage) -> Sentence:
        block, document, opening = sentence.block, passage.document, b""
        if document is not self.document:
            self.document, self.count, opening = document, 0, _opening(document)
        self.count = passage.line if passage.is_line else self.count + 1
        rest = block.removeprefix(NEW_PARAGRAPH)
        # CoNLL-U allows no new paragraph after SpaceAfter=No.
        opening += NEW_PARAGRAPH if len(rest) < len(block) and not self.runs_on else b""
        self.runs_on = _ends_without_space(block)
        block = b"%b# sent_id = %b%d\n%b" % (opening, document.prefix.encode(), self.count, rest)
        return Sentence(block, sentence.path, sentence.line)


def _ends_without_space(block: bytes) -> bool:
    """The last token's line is the last line, or the range that ends with that word."""
    start = block.rfind(b"\n", 0, -1) + 1
    ranged = block.rfind(b"-%b\t" % block[start : block.index(b"\t", start)], 0, start)
    if ranged >= 0 and block[block.rfind(b"\n", 0, ranged) + 1 : ranged].isdigit():
        start = ranged
    return b"SpaceAfter=No" in block[start : block.index(b"\n", start)].rpartition(b"\t")[2].split(b"|")
