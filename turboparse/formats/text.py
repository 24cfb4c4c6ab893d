"""Raw text: read as passages for a tokeniser, and rebuilt from a sentence's spacing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from turboparse.errors import InputError
from turboparse.formats import base, limits
from turboparse.formats.kinds import as_sentence
from turboparse.formats.lines import surface
from turboparse.formats.pipes.source import Source
from turboparse.treebank.passage import Document, Passage

MAX_PASSAGE = 1 << 15  # characters, after any leading white space
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
NOT_SPACE = re.compile(r"\S")
# Where to cut a long paragraph, best first. Each finds its last place.
CUTS = [
    re.compile(f"(?s).*{place}")
    for place in (
        r"[.!?。！？][\"'”’»)]?[^\S\n]?\n",
        r"\w{4}[.!?] (?=[^\Wa-z\d])",
        "[。！？]",
        r"\n",
        r"[.!?] ",
        r"\s",
    )
]
PARAGRAPH = re.compile(r"# ?new(par|doc)\b")


def read(source: Source) -> Iterator[base.Batch]:
    for ready in passages(map(bytes.decode, source.typed_text()), source.path, source.document()):
        yield [*ready]


def passages(chunks: Iterable[str], path: str, document: Document, line: int = 1) -> Iterator[list[Passage]]:
    """Those that each chunk of one document's text completes."""
    text, offset, starts_paragraph = "", 0, True
    batch: list[Passage] = []
    for chunk in chunks:
        text, start = text + chunk, 0
        while (word := NOT_SPACE.search(text, start)) and (cut := _end_of_passage(text, word.start())):
            end, ends_paragraph = cut
            starts_paragraph |= BLANK_LINE.search(text, start, word.start()) is not None
            batch.append(Passage(text[start:end], starts_paragraph, path, line, document, offset + start))
            start, line, starts_paragraph = end, line + text.count("\n", start, end), ends_paragraph
        text, offset = text[start:], offset + start
        if len(text) - MAX_PASSAGE > limits.MAX_WHITE_SPACE:
            cause = f"the white space is over the limit of {limits.MAX_WHITE_SPACE:,} characters; remove it"
            raise InputError(path, line, cause)
        # White space that may prove to end the file needs the last passage to hold it.
        ready = len(batch) - text.isspace()
        yield batch[:ready]
        del batch[:ready]
    if text.strip():
        last = bool(document.id)
        batch.append(Passage(text, starts_paragraph, path, line, document, offset, ends_document=last))
    elif batch:
        batch[-1].text += text
    yield batch


def _end_of_passage(text: str, start: int) -> tuple[int, bool] | None:
    """Where it ends, and whether at a blank line. It depends on the text alone, not on how that arrived."""
    end = start + MAX_PASSAGE
    if blank := BLANK_LINE.search(text, start, end):
        return blank.end(), True
    if len(text) <= end:
        return None
    for cut in CUTS:
        if found := cut.match(text, start + MAX_PASSAGE // 2, end):
            return found.end(), False
    within = (at for at in range(end, end - 64, -1) if not _joins(text[at]) and text[at - 1] != "\u200d")
    return next(within, end), False


def _joins(character: str) -> bool:
    """Marks, joiners and skin tones stay with the character before them."""
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf", "Sk")


class Writer(base.Writer):
    """Where a sentence does not say what follows it, the next decides, since it may start a paragraph."""

    def __init__(self) -> None:
        self.started = False
        self.after: str | None = ""
        self.usual_gap = " "
        self.open_end = False  # whether a document's last word would run into the next one's first

    def render(self, item: base.Item) -> bytes:
        if isinstance(item, Passage):
            gap, self.open_end = "\n\n" * self.open_end, item.ends_document and not item.text[-1].isspace()
            return (gap + item.text).encode()
        sentence = as_sentence(item)
        text, after = surface(sentence)
        gap = self.usual_gap if self.after is None else ""
        starts_paragraph = any(map(PARAGRAPH.match, sentence.comments()))
        if self.started and starts_paragraph and not self.after and not text[0].isspace():
            gap = "\n\n"
        self.started, self.after = True, after
        # Without `# text` the words have no known spacing, and a line each is more use.
        self.usual_gap = "\n" if sentence.comment("text") is None else " "
        return (gap + text + (after or "")).encode()

    def finish(self) -> bytes:
        return b"\n" if self.after is None else b""
