"""Reading what a user names in text: code, as `file.py:name` or `module:name`, or a number."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from lazytree.errors import LazytreeError
from lazytree.namesakes import settle_for_file, settle_for_module
from lazytree.storage.files import expand_user
from lazytree.wording import one_line

MAX_DEPTH = 200


def load(reference: str) -> Any:
    """Import the object that `file.py:name` or `module:name` names."""
    return _load(reference)[1]


def load_function(reference: str) -> Callable[..., Any]:
    return load_callable(reference)[1]


def load_callable(reference: str) -> tuple[ModuleType, Callable[..., Any]]:
    """Load a class or a function, together with the module that the reference names."""
    module, found = _load(reference)
    if not callable(found):
        source, _, name = reference.rpartition(":")
        raise LazytreeError(f'"{name}" in {source} is not a class or a function')
    return module, found


def load_whole(name: str) -> ModuleType:
    """Import a whole `file.py`, or a module."""
    return _import_file(expand_user(name)) if name.lower().endswith(".py") else load_module(name)


def load_module(name: str) -> ModuleType:
    settle_for_module(name)
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise LazytreeError(f"cannot import {name}: {error}") from None


def is_code(name: str) -> bool:
    """Whether a name refers to code, and not to something in the catalogue."""
    return ":" in name or name.lower().endswith(".py")


def users_files() -> list[ModuleType]:
    """List the modules that were loaded as `file.py`."""
    modules = list(sys.modules.values())
    return [each for each in modules if isinstance(getattr(each, "__loader__", None), _UsersFile)]


@contextmanager
def prints_diverted() -> Iterator[None]:
    """Send what a user's code prints to standard error, so that it stays out of JSON and CSV."""
    sys.stdout.flush()
    ours = os.dup(1)
    try:
        os.dup2(2, 1)  # this covers any programs that the code starts
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(ours, 1)
        os.close(ours)


def _load(reference: str) -> tuple[ModuleType, object]:
    if reference.lower().endswith(".py"):
        choices = _choices(load_whole(reference))
        raise LazytreeError(f"name what you mean in the file, as in {reference}:name{choices}")
    source, _, name = reference.rpartition(":")
    is_file = source.lower().endswith(".py")
    if not (is_file or all(part.isidentifier() for part in source.split("."))):
        raise LazytreeError(f'"{reference}" is neither file.py:name nor module:name')
    module = load_whole(source)
    try:
        found = attrgetter(name)(module)
    except AttributeError:
        raise LazytreeError(f'{source} defines no "{name}"{_choices(module)}') from None
    return module, found


def _choices(module: ModuleType) -> str:
    """List what a module defines, for the end of an error message."""

    def is_its_own(value: object) -> bool:
        is_a_pipeline = isinstance(value, list) and bool(value) and all(map(callable, value))
        return is_a_pipeline or getattr(value, "__module__", None) == module.__name__

    defined = (name for name, it in vars(module).items() if name[0] != "_" and is_its_own(it))
    return f"; it has {names}" if (names := one_line(", ".join(defined))) else ""


class _UsersFile(SourceFileLoader):
    """The loader by which `users_files` recognises its modules."""


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise LazytreeError(f"there is no file {path}")
    path = path.resolve()
    _require_own_neighbours(path)
    settle_for_file(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import its neighbours
    name = path.stem if _imports_as(path.stem, path) else str(path)
    # A file that holds both the game and the evaluator must run once, or its classes would differ.
    if name in sys.modules:
        return sys.modules[name]
    loader = _UsersFile(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    try:
        with prints_diverted():
            loader.exec_module(module)
    except BaseException as error:
        sys.modules.pop(name, None)  # so that it can be corrected and loaded again
        if isinstance(error, SystemExit):  # its exit code would be mistaken for ours
            raise LazytreeError(f"{path} exits as soon as it is imported") from None
        raise
    if not name.isidentifier():  # a worker cannot import it by name
        cloudpickle.register_pickle_by_value(module)
    return module


def _require_own_neighbours(path: Path) -> None:
    """Refuse two folders that both have, say, `helper.py`, since Python can import only one."""
    other_folders = {Path(each.__file__ or "").parent for each in users_files()} - {path.parent}
    for neighbour in set(path.parent.glob("*.py")) - {path}:
        taken = Path(getattr(sys.modules.get(neighbour.stem), "__file__", None) or "")
        if taken.parent in other_folders:
            raise LazytreeError(f"{neighbour} and {taken} cannot both be imported: rename one")


def _imports_as(name: str, path: Path) -> bool:
    """Whether `import name` means this file, and not, say, the standard library's `random`."""
    spec = find_spec(name) if name.isidentifier() and name != "__main__" else None
    return spec is not None and spec.origin == str(path)


# Numbers, as people type them in a player's spec or in an option


def read_depth(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", digits := text.strip()):
        raise LazytreeError(f'a depth is a whole number, 0 or more, not "{text}"')
    if int(digits) > MAX_DEPTH:
        raise LazytreeError(f"{text} is past the limit of {MAX_DEPTH} plies")
    return int(digits)


def read_limit(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,15}([,_ ][0-9]{3}){0,5}", text):
        raise LazytreeError(f'it must be a whole number, 1 or more, not "{text}"')
    return int(re.sub("[,_ ]", "", text))


def read_seconds(text: str) -> float:
    number = text.strip().removesuffix("s").rstrip()
    if not re.fullmatch(r"([0-9]{1,9}\.?[0-9]*|\.[0-9]+)([eE]-?[0-9])?", number):
        raise LazytreeError(f'a time is a number of seconds, such as 0.5, not "{text}"')
    return float(number)


def read_number(name: str, text: str, most: int = 10**9) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= most:
            return int(number) if text.strip().isdigit() else number
    raise LazytreeError(f'{name} must be a number from 0 to {most:,}, not "{text}"')
