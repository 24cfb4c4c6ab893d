"""AD3, a solver for the best assignment of a factor graph, and the parsers' graphs for it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turboparse.ad3.factor import Factor
    from turboparse.ad3.graph import FactorGraph
    from turboparse.ad3.variables import MultiVariable, Result, Status, Variable

__all__ = ["Factor", "FactorGraph", "MultiVariable", "Result", "Status", "Variable"]


def __getattr__(name: str) -> Any:
    """Import the general solver, and numpy with it, only for those who ask."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("turboparse.ad3.graph"), name)
