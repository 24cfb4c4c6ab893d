"""The variables of a factor graph, and what solving it says about them."""

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import overload

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Variable:
    """A binary variable. `~variable` is its negation, which any factor accepts in its place."""

    owner: object = field(repr=False)
    index: int
    negated: bool = False

    def __invert__(self) -> "Variable":
        return replace(self, negated=not self.negated)


class MultiVariable(tuple[Variable, ...]):
    """A binary variable for each state, exactly one of which is on."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Site:
    """A table, sequence, tree, automaton or user's factor, at its place in a graph."""

    owner: object = field(repr=False)
    index: int
    variables: tuple[Variable, ...]


class Status(Enum):
    OPTIMAL = 0
    """The values are zeros and ones, and their score meets the upper bound."""
    FRACTIONAL = 1
    """The relaxation is solved, but some values lie between zero and one."""
    INFEASIBLE = 2
    """No assignment satisfies all the factors."""
    OUT_OF_ITERATIONS = 3
    """Only the upper bound is certain."""


Mixture = list[tuple[float, tuple[int, ...]]]


@dataclass(frozen=True, eq=False)
class Result:
    status: Status
    score: float
    """Of the values, whole or fractional."""
    upper_bound: float
    """No assignment scores more."""
    iterations: int
    values: NDArray[np.float64] = field(repr=False)
    """Of all binary variables, in the order of their creation. NaN if the graph is infeasible."""
    _owner: object = field(repr=False)
    _mixtures: dict[int, Mixture] = field(repr=False)

    @overload
    def __getitem__(self, variable: Variable) -> float: ...
    @overload
    def __getitem__(self, variable: MultiVariable) -> NDArray[np.float64]: ...
    def __getitem__(self, variable: Variable | MultiVariable) -> float | NDArray[np.float64]:
        """A binary variable's value, or the values of a multi-valued one's states."""
        if not isinstance(variable, Variable):
            return np.array([self[state] for state in variable])
        if variable.owner is not self._owner or variable.index >= len(self.values):
            raise ValueError(f"{variable} was not in the graph that gave this result")
        value = float(self.values[variable.index])
        return 1 - value if variable.negated else value

    def state(self, variable: MultiVariable) -> int:
        """The state with the highest value."""
        self._require_values()
        return int(self[variable].argmax())

    def mixture(self, site: Site) -> Mixture:
        """The factor's configurations in the answer, as pairs (weight, its variables' values)."""
        self._require_values()
        whole = tuple(round(self[variable]) for variable in site.variables)
        return self._mixtures.get(site.index, [(1.0, whole)])

    def _require_values(self) -> None:
        if self.status is Status.INFEASIBLE:
            raise ValueError("the graph is infeasible, so its variables have no values")
