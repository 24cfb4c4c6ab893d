"""Fast dependency parsing, and reductions that make it parse constituent trees and graphs."""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turboparse.models.model import Model

__version__ = "0.1.0"


def load(path: str | os.PathLike[str] | None = None) -> "Model":
    """The model that `turboparse train` wrote there, or the built-in English one."""
    from turboparse.models import model

    return model.load(path)


def __getattr__(name: str) -> ModuleType:
    """Subpackages load on first use, so that importing this one costs nothing."""
    if name not in ("ad3", "decode", "formats"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
