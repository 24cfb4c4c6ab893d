"""Tregex patterns, as constraints."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from lark import Token

from turboparse.query.constraints import (
    Constraint,
    all_of,
    among,
    any_of,
    anywhere,
    ask,
    compare,
    differ,
    measure,
    none,
    reach,
    some,
    walk,
)
from turboparse.query.matcher import Comparison, Key, Move, Nodes, Phrases, Quantity
from turboparse.query.pattern import Pattern, Viewer
from turboparse.query.spellings import in_either_spelling, plain
from turboparse.query.syntax import MAX_NODES, Syntax, Text, asker

LITERAL = r"""(?:PRP|WP)\$|[^\s()\/|@!#%&=?\[\]><~.,$:{};"]+"""
ALTERNATIVE = rf"""\/(?:\\.|[^\/\\\n])*\/|"(?:\\.|[^"\\])*"|{LITERAL}"""
RELATION_AHEAD = r"(?=[\s!?\[(]*(?:[<>$.,]|==))"
GRAMMAR = rf"""
start: either (":" either)*
either: node ("|" node)*
node: (description | "(" either ")") [relations]
description: [NOT] [AT] LABELS GROUP* [NAME] | [NOT] NAME -> reference | [NOT] LINK [NAME] -> link
relations: conjunction (_OR conjunction)*
conjunction: _term ("&"? _term)*
_term: relation | modified | "[" relations "]" | _OPEN relations ")"
modified: (NOT | MAYBE) _term
relation: RELATION child | CHAIN either ")" child -> chain | ALL_CHILDREN node (";" node)* "}}" -> children
child: description | "(" either ")"
NOT: "!"
AT: "@"
MAYBE: "?"
_OR.2: /\|{RELATION_AHEAD}/
_OPEN.2: /\({RELATION_AHEAD}/
LABELS: /(?:{ALTERNATIVE})(?:\|(?:{ALTERNATIVE}))*/
GROUP: /#\d{{1,9}}%\w+/
NAME: /=\s*\w+/
LINK: /~\s*\w+/
CHAIN.3: /[<>.,]\+\s*\(/
ALL_CHILDREN.3: /<\.\.\.\s*\{{/
RELATION.2: /<<<(-?\d{{1,9}})?|[<>]-?\d{{1,9}}|==|<=|(<<?|>>?)[-,:#`]?|\$(\+\+?|--?|\.\.?|,,?)?|\.\.?|,,?/
%ignore /\s+|(?<!\S)%.*/
"""
NAMES = dict.fromkeys(["RELATION", "CHAIN", "ALL_CHILDREN"], "a relation") | {"LABELS": "a node's label"}
NAMES |= dict.fromkeys(["NOT", "AT", "MAYBE", "_OR", "_OPEN", "GROUP", "NAME", "LINK", "AMPERSAND"], "")
NAMES |= dict.fromkeys(["COLON", "VBAR", "LSQB"], "")

WALKS = {
    "==": (Move.STAY, Move.STOP),
    "<": (Move.FIRST_CHILD, Move.RIGHT_SISTER),
    "<<": (Move.FIRST_CHILD, Move.NEXT_BELOW),
    ">": (Move.PARENT, Move.STOP),
    ">>": (Move.PARENT, Move.PARENT),
    "$+": (Move.RIGHT_SISTER, Move.STOP),
    "$++": (Move.RIGHT_SISTER, Move.RIGHT_SISTER),
    "$-": (Move.LEFT_SISTER, Move.STOP),
    "$--": (Move.LEFT_SISTER, Move.LEFT_SISTER),
    ".": (Move.WORD_AFTER, Move.UP_IF_STARTS),
    ",": (Move.WORD_BEFORE, Move.UP_IF_ENDS),
}
for _sign, _down, _up in (
    (",", Move.FIRST_CHILD, Move.UP_IF_FIRST),
    ("-", Move.LAST_CHILD, Move.UP_IF_LAST),
    ("`", Move.LAST_CHILD, Move.UP_IF_LAST),
    (":", Move.ONLY_CHILD, Move.UP_IF_ONLY),
    ("#", Move.HEAD_CHILD, Move.UP_IF_HEAD),
):
    WALKS |= {f"<{_sign}": (_down, Move.STOP), f"<<{_sign}": (_down, _down)}
    WALKS |= {f">{_sign}": (_up, Move.STOP), f">>{_sign}": (_up, _up)}
LABEL, CATEGORY, WITH_FUNCTION = (Key.LABEL, b""), (Key.CATEGORY, b""), (Key.WITH_FUNCTION, b"")


def compile_tregex(text: Text, viewer: Viewer, start: int = 0, end: int | None = None) -> Pattern:
    if arrow := re.compile(r"\s-\[.*\]->").search(text.content, start, end or len(text.content)):
        raise text.error(arrow.start() + 1, "this looks like Grew, whose clauses go within `pattern { … }`")
    compiler = _Compiler(text, viewer)
    root = next(compiler.slots)
    parts: list[Constraint] = []
    for segment in text.parse(GRAMMAR, NAMES, start, end).children:
        slot = next(compiler.slots) if parts else root
        found = all_of(anywhere(slot), compiler.either(segment, slot))
        parts.append(found if slot == root or _binds(segment) else some(found))
    nodes = {" root": root} | compiler.names
    return Pattern(text, all_of(*parts), next(compiler.slots), nodes, texts=compiler.variables)


def _tokens(syntax: Syntax, *types: str) -> Iterator[Token]:
    return syntax.scan_values(lambda token: token is not None and token.type in types)  # type: ignore[no-any-return]


def _binds(syntax: Syntax) -> bool:
    """Whether it names a node or captures a text, rather than only referring to one."""
    return any(
        part.data != "reference" and isinstance(token, Token) and token.type in ("NAME", "GROUP")
        for part in syntax.iter_subtrees()
        for token in part.children
    )


class _Compiler:
    def __init__(self, text: Text, viewer: Viewer) -> None:
        self.text, self.viewer, self.slots = text, viewer, count()
        self.names: dict[str, int] = {}
        self.variables: dict[str, int] = {}
        self.descriptions = 0

    def either(self, syntax: Syntax, slot: int) -> Constraint:
        return any_of(*(self.node(node, slot) for node in syntax.children))

    def node(self, syntax: Syntax, slot: int) -> Constraint:
        parts = [part for part in syntax.children if part is not None]
        return all_of(*(getattr(self, part.data)(part, slot) for part in parts))

    def below(self, syntax: Syntax, slot: int) -> Constraint:
        """What only tests the node is tried once for each, which keeps long chains of `<<` quick."""
        body = self.node(syntax, slot)
        if next(_tokens(syntax, "NAME", "GROUP", "LINK"), None) is None:
            return some(body, given=slot) if syntax.children[0].data != "description" else body
        return body

    def description(self, syntax: Syntax, slot: int) -> Constraint:
        negated, basic, labels, *groups, name = syntax.children
        if (total := self.descriptions + 1) > MAX_NODES:
            raise self.text.error(labels, f"a pattern may have {MAX_NODES} nodes")
        self.descriptions = total
        test = self.labels(labels, slot, basic is not None, groups)
        if groups and negated:
            raise self.text.error(groups[0], "a negated description captures nothing")
        return all_of(none(test) if negated else test, self.naming(name, slot))

    def labels(self, token: Token, slot: int, basic: bool, groups: list[Token]) -> Constraint:
        literals: list[str] = []
        tests = []
        alternatives = list(re.finditer(ALTERNATIVE, token))
        if groups and (len(alternatives) > 1 or token[0] != "/"):
            raise self.text.error(groups[0], "a variable group needs one regular expression before it")
        readings = [CATEGORY if basic else LABEL]
        if "-" in token and not basic:
            self.viewer.needs_functions = True
            readings.append(WITH_FUNCTION)
        for found in alternatives:
            if (label := found[0]) == "__":
                return all_of()
            if label == "_ROOT_":
                tests.append(walk(-1, slot, Move.TOP))
            elif label[0] == "/":
                search = self.searcher((token.start_pos or 0) + found.start(), label[1:-1], groups, slot)
                tests += map(search, readings)
            else:
                label = re.sub(r"\\(.)", r"\1", label[1:-1]) if label[0] == '"' else label
                literals += {_category(label) if basic else label, plain(label)}
        return any_of(*(among(slot, reading, literals) for reading in readings if literals), *tests)

    def searcher(
        self, at: int, expression: str, groups: list[Token], slot: int
    ) -> Callable[[tuple[int, bytes]], Constraint]:
        compiled, captures = self.text.regex(at, expression), []
        search = in_either_spelling(expression, compiled.search)
        for group in groups:
            number, variable = group[1:].split("%")
            if int(number) > compiled.groups:
                raise self.text.error(group, f"the regular expression has no group {number}")
            capture = self.variables.setdefault(variable, next(self.slots))
            captures.append((asker(search, int(number)), capture))
        captures = captures or [(asker(search), -1)]
        return lambda reading: all_of(*(ask(slot, reading, *capture) for capture in captures))

    def naming(self, name: Token | None, slot: int) -> Constraint:
        if name is None:
            return all_of()
        return walk(slot, self.names.setdefault(name[1:].strip(), next(self.slots)), Move.STAY)

    def known(self, token: Token) -> int:
        if (name := token[1:].strip()) not in self.names:
            raise self.text.error(token, f"no node is named {name} before this, outside a negation")
        return self.names[name]

    def reference(self, syntax: Syntax, slot: int) -> Constraint:
        negated, name = syntax.children
        return differ(slot, self.known(name)) if negated else walk(self.known(name), slot, Move.STAY)

    def link(self, syntax: Syntax, slot: int) -> Constraint:
        negated, link, name = syntax.children
        comparison = Comparison.UNEQUAL if negated else Comparison.EQUAL
        return all_of(compare(slot, LABEL, comparison, self.known(link), LABEL), self.naming(name, slot))

    def relations(self, syntax: Syntax, slot: int) -> Constraint:
        return self.pruned(syntax, any_of(*(self.conjunction(part, slot) for part in syntax.children)))

    def conjunction(self, syntax: Syntax, slot: int) -> Constraint:
        return all_of(*(self.pruned(part, getattr(self, part.data)(part, slot)) for part in syntax.children))

    def pruned(self, syntax: Syntax, constraint: Constraint) -> Constraint:
        """Without a name in it, one way to meet it is as good as all."""
        is_single = syntax.data in ("relations", "modified") and len(syntax.children) == 1
        return constraint if is_single or _binds(syntax) else some(constraint)

    def local(self, syntax: Syntax, slot: int) -> Constraint:
        """Its names mean nothing outside it."""
        outer = self.names.copy(), self.variables.copy()
        constraint: Constraint = getattr(self, syntax.data)(syntax, slot)
        self.names, self.variables = outer
        return constraint

    def modified(self, syntax: Syntax, slot: int) -> Constraint:
        sign, term = syntax.children
        if sign == "!":
            return none(self.local(term, slot))
        body = getattr(self, term.data)(term, slot)
        return any_of(body, none(body))

    def relation(self, syntax: Syntax, slot: int) -> Constraint:
        sign, child = syntax.children
        other = next(self.slots)
        if re.fullmatch(r"[<>]+-?0+", sign):
            raise self.text.error(sign, "children and leaves count from 1, or from -1 at the end")
        self.viewer.needs_heads |= "#" in sign
        return all_of(self.related(sign, slot, other), self.below(child, other))

    def related(self, sign: str, one: int, other: int) -> Constraint:
        if sign in WALKS:
            return walk(one, other, *WALKS[sign])
        if sign in ("$", "<="):
            either = ("$--", "$++") if sign == "$" else ("==", "<")
            return any_of(*(self.related(part, one, other) for part in either))
        if sign.strip("$")[0] in ".,":
            early, late = (one, other) if "." in sign else (other, one)
            gap = (1, 1) if len(sign) == 2 and sign[0] == "$" else (1,)
            way = (
                self.related("$++" if "." in sign else "$--", one, other) if "$" in sign else anywhere(other)
            )
            return all_of(way, measure((early, Quantity.LAST_WORD), (late, Quantity.FIRST_WORD), *gap))
        if sign.startswith("<<<"):
            return self.leaf(one, other, int(sign[3:] or 0))
        number, child = int(sign[1:]), other if sign[0] == "<" else one
        if number > 0:
            place = measure((child, Quantity.ZERO), (child, Quantity.RANK), number - 1, number - 1)
            return all_of(self.related(sign[0], one, other), place)
        last = next(self.slots)
        place = measure((child, Quantity.RANK), (last, Quantity.RANK), -number - 1, -number - 1)
        parent = one if sign[0] == "<" else other
        return all_of(self.related(sign[0], one, other), self.related("<-", parent, last), place)

    def leaf(self, one: int, other: int, number: int) -> Constraint:
        parts = [self.related("<<", one, other), none(self.related("<", other, next(self.slots)))]
        if number:
            ends = [
                (one, Quantity.FIRST_WORD if number > 0 else Quantity.LAST_WORD),
                (other, Quantity.FIRST_WORD),
            ]
            offset = number - 1 if number > 0 else number + 1
            parts.append(measure(ends[0], ends[1], offset, offset))
        return all_of(*parts)

    def chain(self, syntax: Syntax, slot: int) -> Constraint:
        sign, through, child = syntax.children
        other, start, end = next(self.slots), next(self.slots), next(self.slots)
        may_pass = some(any_of(walk(slot, start, Move.STAY), self.local(through, start)))
        way = reach(slot, other, start, end, may_pass, self.related(sign[0], start, end))
        return all_of(way, self.below(child, other))

    def children(self, syntax: Syntax, slot: int) -> Constraint:
        parts, sign = [], "<,"
        for node in syntax.children[1:]:
            other = next(self.slots)
            parts += [self.related(sign, slot, other), self.node(node, other)]
            slot, sign = other, "$+"
        return all_of(*parts, none(self.related("$+", slot, next(self.slots))))


def _category(label: str) -> str:
    return Nodes(Phrases([], [label], [-1])).value(0, Key.CATEGORY) or ""
