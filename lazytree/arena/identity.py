"""Telling whether a player is the one that began a stored run, in another run of Python."""

import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dis import get_instructions
from functools import partial
from inspect import getmembers_static
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from toolz.functoolz import Compose

from lazytree.blame import LIBRARIES
from lazytree.pipeline.parts import Part, as_written
from lazytree.pipeline.validation import fields_of
from lazytree.storage.versioned import checksum
from lazytree.wording import without_addresses

SHIPPED = (*LIBRARIES, str(Path(__file__).parents[2] / "games"))


def described(thing: object) -> str:
    """It as it was written, with a checksum if that does not tell all, as `<lambda>` does not.

    >>> from lazytree import tuned
    >>> described(tuned(depth=2))
    'tuned(depth=2)'
    """
    written, reached = without_addresses(as_written(thing)), list(_reached(thing, {}))
    if not any(map(_is_users, reached)):
        return written
    return f"{written}, checksum {checksum(*map(_text, reached))[:12]}"


def _reached(thing: object, seen: dict[int, object]) -> Iterator[object]:
    """The thing, and all of the user's code and values that it leads to."""
    yield thing
    if id(thing) not in seen and (parts := _parts(thing)):
        seen[id(thing)] = thing  # kept, or its id might be used again
        for part in parts:
            yield from _reached(part, seen)


def _parts(thing: Any) -> list[object]:
    match thing:
        case Part():
            return [thing.function, *thing.args, *thing.kwargs]
        case Compose():
            return [thing.first, *thing.funcs]
        case partial():
            return [thing.func, *thing.args, thing.keywords]
        case MethodType():
            return [thing.__self__, thing.__func__]
        case property():
            return [thing.fget]
        case list() | tuple():
            return list(thing)
        case Mapping():
            return list(thing.items())
        case Set():
            return sorted(thing, key=repr)
        case CodeType():
            return [thing.co_code, *thing.co_names, *thing.co_consts]
        case _ if not _is_users(thing):
            return []
        case _ if hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        case FunctionType():
            closure = map(_contents, thing.__closure__ or ())
            named = [thing.__globals__.get(name) for name in _global_names(thing.__code__)]
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *closure, *named]
        case type() | ModuleType():
            members = getmembers_static(thing)
            return [each for each in members if each[0][:2] != "__" or each[0] == "__call__"]
    return [type(thing), fields_of(thing)]


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)


def _contents(cell: CellType) -> object:
    with suppress(ValueError):  # its variable is not bound yet
        return cell.cell_contents
    return None


def _text(thing: object) -> str:
    """What its parts do not say of it."""
    if isinstance(thing, list | tuple | Mapping | Set | CodeType | ModuleType):
        return type(thing).__name__
    if _is_users(thing):
        return str(getattr(thing, "__name__", ""))
    return without_addresses(as_written(thing))


def _is_users(thing: object) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    if name is None or name in sys.builtin_module_names:
        return False
    if name == "__main__":  # its file is the launcher's under `python -m cProfile` and the like
        return True
    return not (getattr(sys.modules.get(name), "__file__", None) or "").startswith(SHIPPED)
