"""Grew requests, as constraints."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, pairwise

from lark import Token

from turboparse.query import constraints as c
from turboparse.query.constraints import FAR, Constraint, Reading
from turboparse.query.grew_syntax import edge_reading, expression, names_enhanced, node_reading, plain
from turboparse.query.matcher import Comparison, Key, Layer, Move, Quantity
from turboparse.query.pattern import TOO_LONG, Pattern, Viewer
from turboparse.query.planning import EDGE_IN, EDGE_OUT, PATH, Clause, Way, check, plan
from turboparse.query.syntax import MAX_NODES, Syntax, Text, asker

PLACE, START, END = Quantity.FIRST_WORD, Quantity.EDGE_START, Quantity.EDGE_END
NUMERIC = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS = {
    "=": Comparison.EQUAL,
    "<>": Comparison.UNEQUAL,
    "<": Comparison.LESS,
    "<=": Comparison.AT_MOST,
}
MIRRORED = {">": "<", ">=": "<=", ">>": "<<"}
SHAPE = re.compile(r"is_(not_)?(cyclic|forest|tree|projective)")


def compile_request(
    text: Text, items: Sequence[Syntax], viewer: Viewer, whether: Sequence[tuple[int, Text, Syntax]] = ()
) -> Pattern:
    """For each of `whether`, a match has an extra " whether N", which is -1 unless its clauses can be met."""
    main = Scope(text, viewer, count())
    kinds = [(item.children[0], item.children[1:]) for item in items]
    clauses = main.clauses([clause for kind, listed in kinds if kind == "pattern" for clause in listed])
    anchor = next(main.slots)
    parts = [c.walk(-1, anchor, Move.TOP)]
    parts += [main.about_all(test, anchor) for kind, tests in kinds if kind == "global" for test in tests]
    for kind, listed in kinds:
        if kind in ("with", "without"):
            body, needs = main.filter(text, listed)
            clauses.append(check(c.some(body) if kind == "with" else c.none(body), *needs))
    parts.append(plan(clauses, list(main.nodes.values()), frozenset()))
    extras = {f" edge {slot}": slot for slot in main.unnamed_edges}
    for number, key, item in whether:
        body, flag = main.filter(key, item.children)[0], next(main.slots)
        parts.append(c.any_of(c.all_of(c.some(body), c.walk(-1, flag, Move.TOP)), c.none(body)))
        extras[f" whether {number}"] = flag
    return Pattern(text, c.all_of(*parts), next(main.slots), main.nodes, main.edges, extras)


class Scope:
    """The names of the pattern, or those of one filter along with them."""

    def __init__(self, text: Text, viewer: Viewer, slots: Iterator[int]) -> None:
        self.text, self.viewer, self.slots = text, viewer, slots
        self.nodes: dict[str, int] = {}
        self.edges: dict[str, int] = {}
        self.ends: dict[str, tuple[int, int]] = {}  # of the named edges
        self.unnamed_edges: list[int] = []

    def filter(self, text: Text, listed: Sequence[Syntax]) -> tuple[Constraint, frozenset[int]]:
        """Its constraint, and the pattern's slots that it needs."""
        inner = Scope(text, self.viewer, self.slots)
        inner.nodes, inner.edges, inner.ends = self.nodes.copy(), self.edges.copy(), self.ends.copy()
        clauses, outer = inner.clauses(listed), frozenset([*self.nodes.values(), *self.edges.values()])
        used = frozenset().union(*(way.needs | way.fills for clause in clauses for way in clause))
        return plan(
            clauses, [slot for slot in inner.nodes.values() if slot not in outer], outer
        ), used & outer

    def clauses(self, listed: Sequence[Syntax]) -> list[Clause]:
        if len(listed) > c.MAX_INSTRUCTIONS:
            raise self.text.error(0, TOO_LONG)
        known = len(self.nodes)
        for clause in listed:
            if clause.data == "edge" and (name := clause.children[0]):
                if name in self.edges or name in self.nodes:
                    raise self.text.error(name, f"the name {name} is taken")
                self.edges[name] = next(self.slots)
        for clause in listed:
            declares = clause.data in ("node", "edge", "order")
            for name in clause.children[clause.data == "edge" :] if declares else ():
                is_edge = clause.data == "order" and name in self.edges
                if isinstance(name, Token) and name.type == "NAME" and not is_edge:
                    self.declare(name)
        for clause in listed:
            if clause.data == "edge" and (name := clause.children[0]):
                self.ends[name] = self.slot(clause.children[1]), self.slot(clause.children[3])
        clauses = [found for clause in listed for found in getattr(self, clause.data)(*clause.children)]
        distinct = [(at, slot) for at, (name, slot) in enumerate(self.nodes.items()) if name[-1] != "$"]
        pairs = [
            (one, other) for at, one in distinct if at >= known for early, other in distinct if early < at
        ]
        return clauses + [check(c.differ(*pair), *pair) for pair in pairs]

    def declare(self, name: Token) -> None:
        if name in self.edges:
            raise self.text.error(name, f"{name} is an edge, but a node is needed here")
        self.nodes.setdefault(name, next(self.slots))
        if len(self.nodes) > MAX_NODES // 2:
            raise self.text.error(name, f"a request may have {MAX_NODES // 2} nodes")

    def slot(self, name: Token) -> int:
        if name not in self.nodes:
            hint = "; lexicons are not supported" if name.startswith("lex") else f"; declare it as {name} []"
            cause = (
                "a named edge needs a node at each end" if name == "*" else f"there is no node {name}{hint}"
            )
            raise self.text.error(name, cause)
        return self.nodes[name]

    def node(self, name: Token, *structures: Syntax) -> list[Clause]:
        slot = self.nodes[name]
        tests = [[self.test(test, slot) for test in structure.children] for structure in structures]
        if len(tests) == 1:
            return [check(test, slot) for test in tests[0]]
        return [check(c.some(c.any_of(*(c.all_of(*each) for each in tests))), slot)]

    def test(self, syntax: Syntax, slot: int, reading: Reading | None = None) -> Constraint:
        negated, name, sign, choices = syntax.children
        reading = reading or node_reading(self.text, name, name)
        if sign is None:
            return c.none(c.defined(slot, reading)) if negated else c.defined(slot, reading)
        if negated:
            raise self.text.error(negated, f"! says that {name} is absent; for another value write <>")
        return self.valued(slot, reading, sign, choices.children)

    def valued(self, slot: int, reading: Reading, sign: Token | str, values: list[Token]) -> Constraint:
        if sign in NUMERIC:
            return c.ask(slot, reading, partial(_is_number, NUMERIC[sign], self.number(values, float)))
        if sign not in ("=", "<>"):
            raise self.text.error(values[0], f"a value cannot follow {sign}; use =, <>, <, <=, > or >=")
        if any(value == "*" for value in values):
            if sign == "<>":
                raise self.text.error(
                    values[0], "<> * can never hold; write ! before a feature that is absent"
                )
            return c.defined(slot, reading)
        literals = [plain(value) for value in values if value.type != "REGEX"]
        if len(literals) == len(values):
            return c.among(slot, reading, literals, negated=sign == "<>")
        expressions = [expression(self.text, value) for value in values if value.type == "REGEX"]
        tests = [c.ask(slot, reading, asker(one.fullmatch)) for one in expressions]
        either = c.any_of(*tests, *[c.among(slot, reading, literals)] * bool(literals))
        return c.some(either) if sign == "=" else c.all_of(c.defined(slot, reading), c.none(either))

    def number(self, values: list[Token], kind: type[float] = int) -> float:
        with suppress(ValueError):
            if len(values) == 1:
                return kind(plain(values[0]))
        raise self.text.error(values[0], f"one {'whole ' * (kind is int)}number is needed here")

    def label(self, syntax: Syntax | None, edge: int) -> tuple[Constraint, int]:
        """The test of an edge, and the layers that it is for: enhanced edges only if it names them."""
        if syntax is None:
            return c.all_of(), Layer.MAIN
        negated, *parts = syntax.children
        tests, layers = [], int(Layer.MAIN)
        for absent, left, sign, right in (part.children for part in parts):
            names = left.children
            if not absent and sign is None:
                if len(parts) > 1:
                    raise self.text.error(names[0], f"write labels as a|b, and a feature as {names[0]}=*")
                tests.append(self.valued(edge, (Key.EDGE_LABEL, b""), "<>" if negated else "=", names))
                enhanced = names_enhanced(names)
            elif negated or len(names) > 1 or (absent and sign):
                raise self.text.error(names[0], "an edge's feature is written as 1=a|b, 2<>a or !deep")
            else:
                reading = edge_reading(self.text, names[0], names[0])
                enhanced = names[0] == "enhanced" and not absent
                test = (
                    c.defined(edge, reading) if absent else self.valued(edge, reading, sign, right.children)
                )
                tests.append(c.none(test) if absent else test)
            if enhanced:
                layers |= use_enhanced(self.text, names[0], self.viewer)
        return c.all_of(*tests), layers

    def edge(self, name: Token | None, source: Token, arrow: Syntax, target: Token) -> list[Clause]:
        edge = self.edges[name] if name else next(self.slots)
        test, layers = self.label(arrow.children[0] if arrow.children else None, edge)
        if "*" in (source, target):
            if source == target:
                raise self.text.error(source, "an edge needs a node at one end at least")
            node = self.slot(target if source == "*" else source)
            return [check(c.some(c.follow(node, next(self.slots), edge, target == "*", layers), test), node)]
        self.unnamed_edges += [edge] * (name is None)
        head, dependent = self.slot(source), self.slot(target)
        ways = (dependent, head, False, EDGE_IN), (head, dependent, True, EDGE_OUT)
        return [
            [
                Way(
                    c.all_of(c.follow(a, b, edge, out, layers), test),
                    frozenset({a}),
                    frozenset({b, edge}),
                    cost,
                )
                for a, b, out, cost in ways
            ]
        ]

    def path(self, origin: int, target: int, outgoing: bool) -> Constraint:
        start, end, edge = next(self.slots), next(self.slots), next(self.slots)
        return c.reach(origin, target, start, end, c.follow(start, end, edge, outgoing, Layer.MAIN))

    def order(self, left: Token, sign: Token, right: Token) -> list[Clause]:
        if sign in (">", ">>"):
            left, right = right, left
        relation = MIRRORED.get(sign, str(sign))
        if left in self.edges or right in self.edges:
            return [self.edge_order(left, relation, right)]
        one, other = self.slot(left), self.slot(right)
        if relation == "->>":
            back, forth, cost = self.path(other, one, False), self.path(one, other, True), PATH
        elif relation == "<":
            back, forth, cost = c.walk(other, one, Move.PREVIOUS), c.walk(one, other, Move.NEXT), EDGE_IN
        elif relation == "<<":
            return [check(_ascending((one, PLACE), (other, PLACE)), one, other)]
        else:
            raise self.text.error(sign, f"{sign} does not relate two nodes; use <, <<, >, >>, -> or ->>")
        ways = (back, other, one), (forth, one, other)
        return [[Way(way, frozenset({a}), frozenset({b}), cost) for way, a, b in ways]]

    def edge_order(self, left: Token, sign: str, right: Token) -> Clause:
        one, other = (self.edges[name] if name in self.edges else self.slot(name) for name in (left, right))
        if right not in self.edges or sign not in (("<<", "><", "<>") if left in self.edges else ("<<",)):
            raise self.text.error(left, "edges are related as e1 >< e2, e1 << e2, e1 <> e2 or X << e")
        if left not in self.edges:
            test = _ascending((other, START), (one, PLACE), (other, END))
        elif sign == "<<":
            test = c.all_of(
                c.measure((other, START), (one, START), 0), c.measure((one, END), (other, END), 0)
            )
        elif sign == "><":
            test = c.some(c.any_of(_crossing(one, other), _crossing(other, one)))
        else:
            test = c.some(
                c.any_of(c.measure((one, END), (other, START), 0), c.measure((other, END), (one, START), 0))
            )
        return check(test, one, other)

    def operand(self, syntax: Syntax) -> tuple[int, Reading]:
        name, feature = syntax.children
        if name in self.edges:
            return self.edges[name], edge_reading(self.text, feature, feature)
        if name in ("meta", "global") and name not in self.nodes:
            return -1, self.metadata(feature)
        return self.slot(name), node_reading(self.text, feature, feature)

    def values(self, left: Syntax, sign: Token, right: Syntax) -> list[Clause]:
        name, feature = left.children
        if name in self.edges and feature in ("length", "delta") and right.data == "choices":
            return [self.apart(feature, *self.ends[name], sign, int(self.number(right.children)))]
        operands = [self.operand(side) for side in (left, right) if side.data == "feature"]
        needs, anchor = [slot for slot, _ in operands if slot >= 0], next(self.slots)
        operands = [(slot if slot >= 0 else anchor, reading) for slot, reading in operands]
        if right.data == "choices":
            test = self.valued(*operands[0], sign, right.children)
        elif feature == right.children[1] == "__id__" and len(needs) == 2:
            return [self.apart("delta", operands[1][0], operands[0][0], sign, 0)]
        elif (comparison := COMPARISONS.get(MIRRORED.get(sign, sign))) is None:
            raise self.text.error(sign, f"{sign} does not compare values; use =, <>, <, <=, > or >=")
        else:
            one, other = operands[::-1] if sign in MIRRORED else operands
            test = c.compare(*one, comparison, *other)
        return [
            check(c.some(c.walk(-1, anchor, Move.TOP), test) if len(needs) < len(operands) else test, *needs)
        ]

    def distance(self, kind: Token, one: Token, other: Token, sign: Token, amount: Token) -> list[Clause]:
        return [self.apart(kind, self.slot(one), self.slot(other), sign, int(self.number([amount])))]

    def apart(self, kind: str, one: int, other: int, sign: Token, amount: int) -> Clause:
        spans = {"=": (amount, amount), "<": (-FAR, amount - 1), "<=": (-FAR, amount), "<>": (amount, amount)}
        if sign not in (spans := spans | {">": (amount + 1, FAR), ">=": (amount, FAR)}):
            raise self.text.error(sign, f"{sign} does not compare numbers; use =, <>, <, <=, > or >=")
        (low, high), ends = spans[sign], [(one, PLACE), (other, PLACE)]
        test = c.measure(ends[0], ends[1], low, high)
        if kind.startswith("length"):
            test = c.any_of(*(c.measure(a, b, max(low, 0), high) for a, b in (ends, ends[::-1])))
        return check(c.none(test) if sign == "<>" else c.some(test), one, other)

    def about_all(self, test: Syntax, anchor: int) -> Constraint:
        negated, name, sign, _ = test.children
        if name.startswith("is_") and sign is None:
            if negated or not (found := SHAPE.fullmatch(name)):
                raise self.text.error(
                    name, "a shape is is_ or is_not_ with cyclic, forest, tree or projective"
                )
            shape = self.shape(found[2])
            return c.none(shape) if found[1] else shape
        return self.test(test, anchor, self.metadata(name))

    def metadata(self, name: Token) -> Reading:
        self.viewer.follow_documents()
        return Key.METADATA, name.encode()

    def shape(self, name: str) -> Constraint:
        one, other, edge, second, end, second_end = (next(self.slots) for _ in range(6))

        def into(node: int, edge: int, source: int) -> Constraint:
            return c.follow(node, source, edge, False, Layer.MAIN)

        if name == "cyclic":
            return c.some(c.anywhere(one), self.path(one, one, False))
        first = c.all_of(c.anywhere(one), into(one, edge, end))
        if name == "projective":
            return c.none(first, c.anywhere(other), into(other, second, second_end), _crossing(edge, second))
        forest = c.none(
            c.any_of(
                c.all_of(first, into(one, second, second_end), c.differ(edge, second)), self.shape("cyclic")
            )
        )
        roots = [c.all_of(c.anywhere(node), c.none(into(node, edge, end))) for node in (one, other)]
        return forest if name == "forest" else c.all_of(forest, c.none(*roots, c.differ(one, other)))


def use_enhanced(text: Text, at: Token, viewer: Viewer) -> int:
    if viewer.graphs:
        raise text.error(
            at, "with --graphs the edges of DEPS have their plain labels; leave out one or the other"
        )
    viewer.layers |= int(Layer.ENHANCED)
    return Layer.ENHANCED


def _ascending(*places: tuple[int, Quantity]) -> Constraint:
    return c.all_of(*(c.measure(one, other, 1) for one, other in pairwise(places)))


def _crossing(one: int, other: int) -> Constraint:
    return _ascending((one, START), (other, START), (one, END), (other, END))


def _is_number(holds: Callable[[float, float], bool], bound: float, value: str) -> str | None:
    with suppress(ValueError):
        return "" if holds(float(value), bound) else None
    return None
