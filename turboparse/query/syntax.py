"""What the languages share: their text with its errors, their parsers, and regular expressions."""

import os
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache, partial
from importlib.util import cache_from_source
from typing import Any, NamedTuple

import regex
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from turboparse.errors import InputError, TurboparseError
from turboparse.query.constraints import Asker
from turboparse.query.matcher import Refusal

MAX_TEXT, MAX_NESTING, MAX_NODES = 1 << 20, 25, 100  # bytes; brackets within brackets; nodes of a pattern
MAX_REPEATS = 100_000  # the product of a regular expression's counts, which are written out in memory
REGEX_SECONDS = 1
GREW_START = re.compile(
    r"(?:\s|%.*\n)*+(?:(?:pattern|with|without|global|commands|features|labels)\s*\{"
    r'|(?:rule|strat|package)\s+[\w-]+\s*[{(]|(?:import|include)\s+")'
)
Syntax = Any  # lark's Tree or Token


class PatternError(TurboparseError):
    """A fault in a pattern, a rule or a key, with its column."""


class Text(NamedTuple):
    content: str
    name: str  # a path, or what to call it

    @classmethod
    def of_file(cls, path: str | os.PathLike[str]) -> "Text":
        from turboparse.formats.pipes.source import open_source

        content = b""
        with open_source(name := os.fspath(path), None) as source:
            for chunk, _ in source.lines():
                if len(content := content + chunk) > MAX_TEXT:
                    raise InputError(
                        name, 0, "a file of patterns or rules may have 1 MiB; is it the right one?"
                    )
        return cls(content.decode(), name)

    def is_grew(self) -> bool:
        return GREW_START.match(self.content) is not None

    def line(self, at: int) -> int:
        return self.content.count("\n", 0, at) + 1

    def error(self, at: int | Token, cause: str) -> PatternError:
        at = at if isinstance(at, int) else at.start_pos or 0
        column = at - self.content.rfind("\n", 0, at)
        return PatternError(f"{self.name}:{self.line(at)}: column {column}: {cause}")

    def unsupported(self, at: int | Token, what: str, remedy: str = "") -> PatternError:
        return self.error(at, f"{what} not supported" + f"; {remedy}" * bool(remedy))

    def parse(self, grammar: str, names: dict[str, str], start: int = 0, end: int | None = None) -> Syntax:
        """`names` says what to call the terminals that are not plain text."""
        if broken := re.search("[\ud800-\udfff]", self.content):
            raise self.error(broken.start(), "this is not UTF-8")
        part = self.content[start:end].rstrip()
        try:
            tree = _parser(grammar).parse(part)
        except UnexpectedToken as error:
            ended = error.token.type == "$END"
            at = len(part) if ended else error.token.start_pos or 0
            raise self._unexpected(
                grammar, names, start + at, part[at:], error.accepts or error.expected
            ) from None
        except UnexpectedCharacters as error:
            at = error.pos_in_stream or 0
            raise self._unexpected(grammar, names, start + at, part[at:], error.allowed) from None
        level: list[Syntax] = [tree]
        depth = 0
        while level := [child for node in level if isinstance(node, Tree) for child in node.children]:
            for token in level:
                if isinstance(token, Token):
                    token.start_pos = (token.start_pos or 0) + start
            if (depth := depth + 1) > 6 * MAX_NESTING + 10:  # A bracket takes up to six levels.
                raise self.error(start, f"over {MAX_NESTING} brackets within each other are too many")
        return tree

    def _unexpected(
        self, grammar: str, names: dict[str, str], at: int, rest: str, wanted: Any
    ) -> PatternError:
        plain = {one.name: f"'{one.pattern.value}'" for one in _parser(grammar).terminals}
        said = ((plain | names | {"$END": "the end"}).get(name, "") for name in wanted)
        choices = sorted({choice for one in said for choice in re.split("(?<='), (?=')", one)} - {""})
        expected = " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))
        found = repr(rest.split()[0][:20]) if rest.strip() else "the end"
        return self.error(at, f"expected {expected}, but found {found}")

    def regex(self, at: int | Token, expression: str) -> "regex.Pattern[str]":
        repeats = 1
        for count in re.findall(r"\{(\d{1,20})[,}]", expression):
            if (repeats := repeats * max(1, int(count))) > MAX_REPEATS:
                raise self.error(at, f"the counts of a regular expression may multiply to {MAX_REPEATS:,}")
        try:
            return regex.compile(expression, regex.V1 if "&&" in expression else 0)  # Java's [a-z&&[^x]]
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise self.error(at, f"bad regular expression: {getattr(error, 'msg', error)}") from None


@cache
def _parser(grammar: str) -> Lark:
    """Building one takes longer than many a search, so it is kept with this module's bytecode, like that."""
    path = f"{cache_from_source(__file__).removesuffix('pyc')}{zlib.crc32(grammar.encode()):08x}.lark"
    is_kept = os.path.exists(path) or not sys.dont_write_bytecode
    return Lark(grammar, parser="lalr", cache=is_kept and path)


def in_time(method: Callable[..., Any], *arguments: Any) -> Any:
    """Call a method of a regular expression, which may backtrack for ever."""
    try:
        return method(*arguments, timeout=REGEX_SECONDS)
    except TimeoutError:
        cause = f"keeps a regular expression busy for over {REGEX_SECONDS} s, which is the limit"
        raise Refusal(f"{cause}; avoid repetition within repetition", 0) from None


def asker(method: Callable[..., Any], group: int | None = None) -> Asker:
    return partial(_ask, method, group)


def _ask(method: Callable[..., Any], group: int | None, value: str) -> str | None:
    found = in_time(method, value)
    return None if found is None else "" if group is None else found[group] or ""
