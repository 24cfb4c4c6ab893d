"""Grew's rules, packages and strategies."""

from turboparse.query.grew import compile_request
from turboparse.query.grew_commands import Commands
from turboparse.query.grew_syntax import RULES, parse
from turboparse.query.pattern import Viewer
from turboparse.query.rules import Plan, Rule
from turboparse.query.syntax import Syntax, Text

EMPTY = Plan("Seq", ())
ARITIES = {"Pick": 1, "Iter": 1, "Onf": 1, "Try": 1, "If": 3, "Alt": None, "Seq": None}
MAX_DEPTH, MAX_PLANS = 100, 100_000  # of a strategy, with those that it names written out
Path = tuple[str, ...]


def compile_rules(text: Text, viewer: Viewer) -> tuple[list[Rule], Plan | Rule]:
    """The rules, and the strategy `main` or the only one; or without any, each rule until none applies."""
    system = _System(text, viewer)
    system.declare(parse(text, RULES).children, ())
    tops = [path for path in system.strategies if len(path) == 1]
    main: Path = tops[0] if len(tops) == 1 else ("main",)
    if main in tops:
        return system.rules, system.plan(system.strategies[main], (), (main,))
    if tops:
        raise text.error(system.strategies[tops[0]].children[0], "name one of the strategies main")
    return system.rules, Plan("Onf", system.rules if len(system.rules) == 1 else [Plan("Alt", system.rules)])


class _System:
    def __init__(self, text: Text, viewer: Viewer) -> None:
        self.text, self.viewer, self.plan_count = text, viewer, 0
        self.rules: list[Rule] = []
        self.known: dict[Path, Plan | Rule] = {}
        self.strategies: dict[Path, Syntax] = {}

    def declare(self, declarations: list[Syntax], package: Path) -> list[Rule]:
        """Returns the package's own rules."""
        own = []
        for declaration in declarations:
            is_bare = declaration.data == "bare_rule"
            name, *parts = [str(len(self.rules) + 1)] * is_bare + declaration.children
            if (path := (*package, str(name))) in self.known or path in self.strategies:
                raise self.text.error(0 if is_bare else name, f"the name {name} is taken")
            if declaration.data == "package":
                self.known[path] = Plan("Alt", self.declare(parts, path))
            elif declaration.data == "strategy":
                self.strategies[path] = parts[0]
            else:
                pattern = compile_request(self.text, parts[:-1], self.viewer)
                commands = list(map(Commands(self.text, pattern, self.viewer).compile, parts[-1].children))
                own.append(rule := Rule(f"rule {'.'.join(path)}", pattern, commands))
                self.rules.append(rule)
                self.known[path] = rule
        return own

    def plan(self, syntax: Syntax, package: Path, callers: tuple[Path, ...]) -> Plan | Rule:
        name = syntax.children[0]
        self.plan_count += 1
        if len(callers) > MAX_DEPTH or self.plan_count > MAX_PLANS:
            raise self.text.error(name, f"a strategy may have {MAX_PLANS:,} parts and {MAX_DEPTH} levels")
        if syntax.data == "call":
            parts = [self.plan(part, package, (*callers, ())) for part in syntax.children[1:]]
            if name not in ARITIES:
                raise self.text.error(name, f"there is no strategy {name}(…); there are {', '.join(ARITIES)}")
            if (arity := ARITIES[name]) not in (None, len(parts)):
                raise self.text.error(name, f"{name} takes {arity} of them, not {len(parts)}")
            if name in ("Pick", "Try"):
                return Plan("Alt", parts + [EMPTY] * (name == "Try"))
            return Plan("Onf" if name == "Iter" else str(name), parts)
        for depth in range(len(package), -1, -1):
            if (path := (*package[:depth], *map(str, syntax.children))) in self.known:
                return self.known[path]
            if path in callers:
                raise self.text.unsupported(name, "strategies that call themselves are", "use Onf")
            if path in self.strategies:
                return self.plan(self.strategies[path], path[:-1], (*callers, path))
        if syntax.children == ["Empty"]:
            return EMPTY
        raise self.text.error(name, f"there is no rule, package or strategy {'.'.join(syntax.children)}")
