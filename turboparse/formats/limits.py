"""Sizes past which input is refused. Each is far above any real sentence."""

from turboparse.errors import InputError

MAX_BYTES = 16 << 20  # of one line or one sentence; raw text has no such limit
MAX_WORDS = 50_000  # in one sentence
MAX_LINES = 300_000  # in one sentence, comments included
MAX_PHRASES = 200_000  # in one tree
MAX_DEPTH = 50_000  # of brackets or XML elements within each other
MAX_WHITE_SPACE = 1_000_000  # characters in a row, in raw text
MAX_ELEMENTS = 500_000  # of XML in one sentence


def too_large(path: str, line: int, unit: str, remedy: str) -> InputError:
    return InputError(path, line, f"{unit} is over the limit of {MAX_BYTES >> 20} MiB; {remedy}")


def check_words(count: int, path: str, line: int, most: int | None = None) -> None:
    if count > (most := most or MAX_WORDS):
        raise InputError(path, line, f"the sentence is over the limit of {most:,} words; split it")


def check_tree(words: int, phrases: int, depth: int, path: str, line: int) -> None:
    check_words(words, path, line)
    if phrases > MAX_PHRASES:
        raise InputError(path, line, f"the tree is over the limit of {MAX_PHRASES:,} phrases; split it")
    if depth > MAX_DEPTH:
        raise InputError(path, line, f"the tree is over the limit of {MAX_DEPTH:,} levels; flatten it")
