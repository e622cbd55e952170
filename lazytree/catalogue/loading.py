"""Reading what a user names: a number, or code as `file.py:name` or `module:name`."""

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
from lazytree.storage.files import at_home
from lazytree.wording import one_line

# --- Numbers as people type them, in a player's spec or in an option.

MAX_DEPTH = 200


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


# --- Running a user's code, which is named as `file.py:name` or `module:name`.


def is_code(name: str) -> bool:
    """Whether a name is meant for `load`, and not for a list of known ones."""
    return ":" in name or name.lower().endswith(".py")


def load(reference: str) -> Any:
    """Whatever `file.py:name` or `module:name` names."""
    return _load(reference)[1]


def load_function(reference: str) -> Callable[[Any], Any]:
    function: Callable[[Any], Any] = load_callable(reference)[1]
    return function


def users_files() -> list[ModuleType]:
    """The modules that were loaded as `file.py`."""
    modules = list(sys.modules.values())
    return [each for each in modules if isinstance(getattr(each, "__loader__", None), _UsersFile)]


class _UsersFile(SourceFileLoader):
    pass


def load_callable(reference: str) -> tuple[ModuleType, Any]:
    module, found = _load(reference)
    if not callable(found):
        source, _, name = reference.rpartition(":")
        raise LazytreeError(f'"{name}" in {source} is not a class or a function')
    return module, found


def _load(reference: str) -> tuple[ModuleType, Any]:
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
    def is_its_own(value: object) -> bool:
        is_a_pipeline = isinstance(value, list) and bool(value) and all(map(callable, value))
        return is_a_pipeline or getattr(value, "__module__", None) == module.__name__

    defined = (name for name, it in vars(module).items() if name[0] != "_" and is_its_own(it))
    return f"; it has {names}" if (names := one_line(", ".join(defined))) else ""


def load_whole(name: str) -> ModuleType:
    """All of `file.py`, or of a module."""
    return _import_file(at_home(name)) if name.lower().endswith(".py") else load_module(name)


def load_module(name: str) -> ModuleType:
    settle_for_module(name)
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise LazytreeError(f"cannot import {name}: {error}") from None


@contextmanager
def prints_diverted() -> Iterator[None]:
    """Send what users' code prints to standard error, or it would end up in the JSON."""
    sys.stdout.flush()
    ours = os.dup(1)
    try:
        os.dup2(2, 1)  # for the programs that it starts
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(ours, 1)
        os.close(ours)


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
        sys.modules.pop(name, None)  # so that it can be mended, and loaded again
        if isinstance(error, SystemExit):  # or its exit code would pass for ours
            raise LazytreeError(f"{path} exits as soon as it is imported") from None
        raise
    if not name.isidentifier():  # a worker could not import it
        cloudpickle.register_pickle_by_value(module)
    return module


def _require_own_neighbours(path: Path) -> None:
    """Python has one module of each name, so this file would get another folder's `helper`."""
    other_folders = {Path(each.__file__ or "").parent for each in users_files()} - {path.parent}
    for neighbour in set(path.parent.glob("*.py")) - {path}:
        taken = Path(getattr(sys.modules.get(neighbour.stem), "__file__", None) or "")
        if taken.parent in other_folders:
            raise LazytreeError(f"{neighbour} and {taken} cannot both be imported: rename one")


def _imports_as(name: str, path: Path) -> bool:
    """Whether `import name` means this file, and not, say, the standard library's `random`."""
    spec = find_spec(name) if name.isidentifier() and name != "__main__" else None
    return spec is not None and spec.origin == str(path)
