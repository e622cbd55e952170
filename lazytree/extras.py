"""Names that import numpy only once they are asked for."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from lazytree.errors import require_extra


def on_demand(package: str, homes: Mapping[str, str], purpose: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, for the names whose modules in `homes` need the learn extra."""

    def imported(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        require_extra(purpose, "learn", "numpy", "scipy")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return imported
