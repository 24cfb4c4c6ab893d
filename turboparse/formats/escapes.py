"""Names for characters that would end a token in formats without quoting: `12-SPACE-000`, `-U2009-`."""

import re

NAMES = {" ": "-SPACE-", "\xa0": "-NBSP-"}
CHARACTERS = {name: character for character, name in NAMES.items()}
WHITE_SPACE = re.compile(r"\s")
# Only what `escape` can write: white space, and the `#` and `%` that start export's own lines.
ESCAPE = re.compile(
    r"-(?:SPACE|NBSP|U(?:000[9A-D]|001[C-F]|002[35]|0085|1680|200[0-9A]|202[89F]|205F|3000))-"
)


def name_of(character: str) -> str:
    return NAMES.get(character) or f"-U{ord(character):04X}-"


def escape(token: str) -> str:
    return WHITE_SPACE.sub(lambda found: name_of(found[0]), token)


def unescape(token: str) -> str:
    return ESCAPE.sub(lambda found: CHARACTERS.get(found[0]) or chr(int(found[0][2:6], 16)), token)


def escape_all(tokens: list[str]) -> list[str]:
    return list(map(escape, tokens)) if WHITE_SPACE.search("".join(tokens)) else tokens


def unescape_all(tokens: list[str]) -> list[str]:
    return list(map(unescape, tokens)) if ESCAPE.search("".join(tokens)) else tokens
