"""Recognising a format from the first lines of a file."""

import logging
import os
import re

from turboparse.errors import InputError
from turboparse.formats import prose
from turboparse.formats.lines import OTHER_COLUMNS
from turboparse.formats.named_columns import declares_other_columns
from turboparse.formats.pipes.source import STDIN_NAME, Source
from turboparse.formats.table import FORMATS, split_name

UNKNOWN = "unknown"
EXPORT_START = r"#(?:BOS|BOT|FORMAT)[ \t]+\w+|%%"
EXPORT_COMMENT = r"(?m)^%%.*"
# The first line that is neither blank nor a comment, or that gives its format away.
TELLING_LINE = rf"(?m)^[ \t\ufeff]*(?:#SDP 201|{EXPORT_START}|(?!\*x\*)[^#\s\ufeff]).*"
COLUMNS_LINE = r"\d+([-.]\d+)?\t.*\t|1(-\d+)?( +\S+){5} +(\d+|_)( +\S+){3}$"
PSD_NODE = r"\A\s*\(\s*\(META\s+\(ID|\)\s*\(ID [^()]+\)\s*\)(?![ \t]*\))"
PSD_PREAMBLE = r"\(\s*\((CODE [^()]*|VERSION(\s*\([^()]*\))*\s*)\)\s*\)"
PSD_LOOK_AHEAD = 1 << 16
# The first thing within markup that tells Alpino, TIGER and the SGML around brackets apart.
IN_MARKUP = (
    r"(?m)<(?P<alpino>alpino_ds|alpino|treebank)[\s/>]|<(?P<tiger>graph|terminals|annotation)[\s/>]"
    r"|^[ \t]*(<[^<>]*>[ \t]*)*(?P<brackets>\([^\s()]*\s*\()"
)
LOOK_AHEAD = 1 << 20


def detect(source: Source, or_text: bool = False) -> str | None:
    """The name of the source's format, or None if it holds only white space. With `or_text`, prose is one."""
    text, name = "", None
    for text in source.look_ahead():
        if (name := _recognise(text, source.path, complete=False)) or len(text) > LOOK_AHEAD:
            break
    name = name or _recognise(text, source.path, complete=True)
    if or_text and _is_text(source, name, text):
        source.note_once("reading this as raw text; --from names another format", logging.INFO)
        return "text"
    if name and name != UNKNOWN:
        return name
    # A wrong encoding may be the cause, and decoding says so.
    next(source.text(), None)
    if not text.strip() and len(text) <= LOOK_AHEAD:
        return None
    if text.startswith("doc_id\tsent_id\t"):
        return "tsv"
    line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    cause = "the format is not recognised; name it with --from, as tagged, tokens, lines and text need"
    if re.match(r"\s*\[\s*\{", text):
        cause = "this is one JSON list; `jq -c '.[]'` gives its objects a line each, as jsonl needs"
    if "\t" in text.strip().partition("\n")[0]:
        cause += f"; {OTHER_COLUMNS}"
    raise InputError(source.path, line, cause)


def _is_text(source: Source, name: str | None, text: str) -> bool:
    """Prose may also open with a bracket, or have a # or %% before its lines."""
    first = re.search(TELLING_LINE, text)
    doubtful = name in ("brackets", "discbracket") and first and first[0].lstrip()[0] == "("
    if doubtful and first and prose.starts_as_tree(text[first.start() :]):
        return False
    doubtful = doubtful or bool(first and re.match(EXPORT_COMMENT, first[0]))
    if not text.strip() or not (doubtful or not first or name in (None, UNKNOWN)):
        return False
    # A pipe is judged by as much as a file is. Someone who types gets an answer at once.
    if not (source.path == STDIN_NAME and os.isatty(0)):
        longer = source.look_ahead()
        while len(_sample(text)) < prose.SAMPLE and len(text) <= LOOK_AHEAD and (more := next(longer, None)):
            text = more
    return prose.is_prose(_sample(text), source.path)


def _sample(text: str) -> str:
    return re.sub(EXPORT_COMMENT, "", text).lstrip()


def _recognise(text: str, path: str, complete: bool) -> str | None:
    """None means that the text does not tell yet."""
    found = re.search(TELLING_LINE, text)
    if not found:
        return "conllu" if complete and text.strip() else None
    line = found[0].strip(" \t\r\ufeff")
    if declares_other_columns(text[: found.start()].encode()):
        return "conllup"
    if re.match(r'\{\s*"', line):
        return "jsonl"
    if line.startswith("<"):
        if mark := re.search(IN_MARKUP, text):
            return mark.lastgroup
        return "tiger" if complete and re.search(r"<(corpus|subcorpus|body|s)[\s/>]", text) else None
    if found.end() == len(text) and not complete:
        return None
    if line.startswith("#SDP"):
        return "sdp"
    if re.match(EXPORT_START, line):
        return "export"
    if line.startswith("("):
        return "psd" if split_name(path)[1] == ".psd" else _tree_dialect(text[found.start() :], complete)
    if re.match(COLUMNS_LINE, line):
        return _column_dialect(line.split("\t"), text[: found.start()], path)
    return "jsonl" if split_name(path)[1] in FORMATS["jsonl"].suffixes else UNKNOWN


def _tree_dialect(text: str, complete: bool) -> str | None:
    """The ID that marks psd ends a tree, and the first trees of a file may have none."""
    if re.match(r"\s*\(\s*(\(|\Z)", text):
        start = text[:PSD_LOOK_AHEAD]
        if re.search(PSD_NODE, start):
            return "psd"
        trees = re.sub(PSD_PREAMBLE, "", start).strip()
        if not complete and start == text and (not trees or trees.count("(") > trees.count(")")):
            return None
    return _bracket_dialect(text, complete)


def _bracket_dialect(text: str, complete: bool) -> str | None:
    """The first line with leaves tells; a failed parse has none."""
    for line in text.split("\n")[: None if complete else -1]:
        tree, _, sentence = line.strip().partition("\t")
        if leaves := re.findall(r"[^\s()] +([^\s()]+) *\)", tree):
            indexed = all(re.match(r"\d+=.", leaf) for leaf in leaves)
            numbered = all(map(str.isdigit, leaves)) and sentence and not sentence.endswith("))")
            return (
                "discbracket" if indexed or (numbered and tree.count("(") == tree.count(")")) else "brackets"
            )
    return "brackets" if complete else None


def _column_dialect(fields: list[str], comments: str, path: str) -> str:
    count = len(fields)
    if count >= 6 and fields[4] in ("+", "-") and fields[5] in ("+", "-"):
        return "sdp"
    if count == 4 and re.fullmatch(r"#\d+", comments.strip()):
        return "sdp"
    if count >= 13 and re.fullmatch(r"\d+|_", fields[9]) and fields[12] in ("Y", "_"):
        return "conll09"
    if count == 12 and fields[9].isdigit():
        return "conll09"
    if count >= 11 and fields[8].isdigit():
        return "conll08"
    if count in (8, 11) and fields[5] == fields[1] != "_" and not comments.strip():  # without heads
        return "conll08"
    if count == 8 and fields[6].isdigit() and not comments.strip():
        return "conllx"
    # With both last columns empty, CoNLL-X is CoNLL-U.
    if count == 10 and (fields[8].isdigit() or split_name(path)[1] == ".conllx"):
        return "conllx"
    return "conllu"
