"""What differs between installations: threads, the quoting of commands, and optional extras."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from sys import platform
from typing import Any

from lazytree.errors import require_extra

# --- What differs between platforms: whether there are threads, and how a command is quoted.

WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|(?:"[^"]*"|[^\s"])+""")


def has_threads() -> bool:
    """Python that is compiled to WebAssembly, such as Pyodide in a browser, cannot start one."""
    return platform not in ("emscripten", "wasi")


def split_command(command: str) -> list[str]:
    """The words, without their quotes. On Windows, a backslash is part of a path."""
    if os.name != "nt":
        return shlex.split(command)
    if command.count('"') % 2:
        raise ValueError("No closing quotation")
    return [word[1] or word[0].replace('"', "") for word in WINDOWS_WORD.finditer(command)]


def join_command(words: Iterable[str]) -> str:
    """What to type for these words. Windows's `cmd` knows only double quotes."""
    return " ".join(map(_quoted_for_windows, words)) if os.name == "nt" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[-\w.:=/\\]+", word):
        return word
    inside = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{inside}"'


# --- Names that import numpy only once they are asked for.


def on_demand(package: str, homes: Mapping[str, str], purpose: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, for the names whose modules in `homes` need the learn extra."""

    def imported(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        require_extra(purpose, "learn", "numpy", "scipy")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return imported
