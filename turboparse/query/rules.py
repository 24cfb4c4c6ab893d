"""Rules of either language, and the strategies that apply them to one sentence."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

from turboparse.formats import Item
from turboparse.query.matcher import Nodes, Refusal
from turboparse.query.pattern import Match, Pattern

# A sentence of n words may take SPARE + PER_NODE × n applications, and WORK ÷ n if that is fewer.
SPARE, PER_NODE, WORK = 200, 20, 20_000_000
MAX_VALUE = 10_000  # characters in what a rule writes


class Rule(NamedTuple):
    name: str
    pattern: Pattern
    commands: Sequence[Callable[[Any, dict[str, Any]], object]]  # each takes a draft and the match's names


class Draft(Protocol):
    """A sentence or tree while rules change it."""

    nodes: Nodes

    def apply(self, rule: Rule, match: Match) -> bool:
        """Whether anything changed."""

    def fault(self) -> str | None:
        """Why it is not well formed."""

    def result(self) -> Item | None:
        """None if nothing is left of it."""


class Failure(Exception):
    """A command cannot be carried out."""


class Plan(NamedTuple):
    operator: str  # Alt, Seq, Onf or If
    parts: Sequence["Plan | Rule"]


def checked(value: str) -> str:
    if len(value) > MAX_VALUE:
        raise Failure(f"makes a value of over {MAX_VALUE:,} characters, the limit; it may never end")
    if not value or "\t" in value or "\n" in value or "\r" in value or "\0" in value:
        raise Failure(f"writes {value[:40]!r}, but a value cannot be empty or hold a tab or line break")
    return value


@cache
def _limit(nodes: int) -> int:
    return min(SPARE + PER_NODE * max(nodes, 1), WORK // max(nodes, 1))


class Run:
    """One sentence's way through a strategy. To go back, it starts again and replays what is to stay."""

    def __init__(self, open_draft: Callable[[], Draft]) -> None:
        self.open_draft, self.draft = open_draft, open_draft()
        self.applied: list[tuple[Rule, Match]] = []
        self.limit = self.left = _limit(len(self.draft.nodes))

    def follow(self, plan: Plan | Rule) -> bool:
        """Whether it is productive. If not, the draft is as it was."""
        if isinstance(plan, Rule):
            return self.apply(plan)
        if plan.operator == "Alt":
            return any(map(self.follow, plan.parts))
        before = len(self.applied)
        if plan.operator == "Onf":
            part = plan.parts[0]
            while (self.apply(part) if isinstance(part, Rule) else self.follow(part)) and len(
                self.applied
            ) > before:
                before = len(self.applied)
            return True
        productive = all(map(self.follow, plan.parts[: 1 if plan.operator == "If" else None]))
        if len(self.applied) > before and (plan.operator == "If" or not productive):
            self.rewind(before)
        return self.follow(plan.parts[1 if productive else 2]) if plan.operator == "If" else productive

    def apply(self, rule: Rule) -> bool:
        """At the first match where it changes something."""
        matcher = rule.pattern.matcher
        try:
            first = matcher.matches(self.draft.nodes, 1)
            if not first:
                return False
            if not self.draft.apply(rule, match := first[0]):
                for match in matcher.matches(self.draft.nodes):
                    self.draft.nodes.steps += 500  # Trying in vain counts as searching.
                    if self.draft.apply(rule, match):
                        break
                else:
                    return False
        except Failure as failure:
            raise Refusal(f"cannot be rewritten: {rule.name} {failure}", 0) from None
        except Refusal as refusal:
            raise Refusal(f"cannot be rewritten by {rule.name}: it {refusal.args[0]}", 0) from None
        self.applied.append((rule, match))
        self.left -= 1
        if self.left < 0:
            names = dict.fromkeys(rule.name for rule, _ in self.applied[-max(self.limit // 2, 1) :])
            raise Refusal(
                f"is still changing after {self.limit:,} applications, its limit: {' with '.join(names)} "
                "seems never to end; make the pattern fail on the rule's own result",
                0,
            )
        return True

    def rewind(self, count: int) -> None:
        self.left -= count // 20
        steps, self.draft = self.draft.nodes.steps, self.open_draft()
        del self.applied[count:]
        for rule, match in self.applied:
            self.draft.apply(rule, match)
        self.draft.nodes.steps = steps

    def result(self) -> Item | None:
        """Only the end must be well formed. The blame is the rule's after which it never was again."""
        if not (fault := self.draft.fault()):
            return self.draft.result()
        draft, culprit, sound = self.open_draft(), self.applied[0][0], True
        for rule, match in self.applied:
            culprit = rule if sound else culprit
            draft.apply(rule, match)
            sound = not draft.fault()
        raise Refusal(f"is not well formed after {culprit.name}: {fault}", 0)
