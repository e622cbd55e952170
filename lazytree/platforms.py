"""What differs between installations: threads, the quoting of commands, and optional extras."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from sys import platform

from lazytree.errors import require_extra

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


def on_demand(package: str, homes: Mapping[str, str], purpose: str) -> Callable[[str], object]:
    """Make a package's `__getattr__`, which imports a name that needs numpy on its first use.

    `homes` gives the module of each such name.
    """

    def imported(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        require_extra(purpose, "learn", "numpy", "scipy")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return imported
