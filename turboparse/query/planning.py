"""The order in which to try a request's clauses, which Grew leaves open."""

from collections.abc import Sequence
from typing import NamedTuple

from turboparse.query.constraints import Constraint, all_of, anywhere, some


class Way(NamedTuple):
    """One way to meet a clause."""

    constraint: Constraint
    needs: frozenset[int]  # slots that must be full
    fills: frozenset[int] = frozenset()
    cost: int = 0  # a rank of how many candidates it tries


Clause = Sequence[Way]
EDGE_IN, EDGE_OUT, PATH, ANYWHERE = 1, 2, 3, 4


def check(constraint: Constraint, *slots: int) -> Clause:
    return [Way(constraint, frozenset(slots))]


def plan(clauses: Sequence[Clause], nodes: Sequence[int], full: frozenset[int]) -> Constraint:
    """Check all that can be checked, then take the cheapest step to the node that the most tests await."""
    left, steps, starts = list(clauses), [], 0
    tests = {
        node: [c[0].constraint for c in left if c[0].needs == {node} and not c[0].fills] for node in nodes
    }
    scans = [Way(anywhere(node), frozenset(), frozenset({node}), ANYWHERE) for node in nodes]

    def rank(way: Way) -> tuple[int, int]:
        new = way.fills - full
        return way.cost if new.intersection(nodes) else 0, -sum(len(tests.get(node, ())) for node in new)

    while left or not full.issuperset(nodes):
        ready = [(way, clause) for clause in left for way in clause if way.needs <= full]
        steps += [way.constraint for way, _ in ready if not way.fills]
        left = [clause for clause in left if clause[0].fills or not clause[0].needs <= full]
        choices = [(way, clause) for way, clause in ready if way.fills]
        choices += [(way, ()) for way in scans if not way.fills <= full]
        assert ready or choices, "a clause needs a slot that nothing fills"
        if choices:
            way, clause = min(choices, key=lambda choice: (rank(choice[0]), choice[0].cost))
            left, full = [other for other in left if other is not clause], full | way.fills
            starts += way.cost >= PATH
            steps.append(way.constraint)
    # Before loops within loops, see that each node has a candidate at all.
    guards = [some(anywhere(node), *tests[node]) for node in nodes if tests[node] and starts > 2]
    return all_of(*guards, *steps)
