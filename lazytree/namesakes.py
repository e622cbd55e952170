"""A user's own module `games`, which has the name of our package. Python can import only one."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

from lazytree.errors import LazytreeError

NAME = "games"
OURS = Path(__file__).resolve().parents[1] / NAME


def put_ours_first() -> None:
    """For the command line, where `games` is ours until a user's file asks for its own."""
    sys.path.sort(key=lambda folder: _theirs_in(folder) is not None)


def settle_for_file(path: Path) -> None:
    """Let `import games` mean what this file, and the neighbours that it imports, mean by it."""
    if theirs := _theirs_in(path.parent):
        imported = [NAME] if path == theirs else _imports(path, {path})
        meant = {_is_theirs(name, theirs) for name in imported if name.partition(".")[0] == NAME}
        _settle(theirs, path, wants_ours=False in meant, wants_theirs=True in meant)


def settle_for_module(name: str) -> None:
    """The same for `import name`, where a game that we have too is ours."""
    package, _, rest = name.partition(".")
    if package != NAME:
        found = find_spec(package) if package and package not in sys.modules else None
        if found and found.origin and found.origin.endswith(".py"):
            settle_for_file(Path(found.origin).resolve())
    elif theirs := next(filter(None, map(_theirs_in, sys.path)), None):
        is_ours = rest.partition(".")[0] in modules_in(OURS)
        _settle(theirs, name, wants_ours=is_ours, wants_theirs=not is_ours)


def _settle(theirs: Path, importer: object, *, wants_ours: bool, wants_theirs: bool) -> None:
    if wants_theirs and not wants_ours and NAME not in sys.modules:
        sys.path.insert(0, str(theirs.parent))  # as if Python ran their file; workers inherit it
    origin = Path(getattr(find_spec(NAME), "origin", None) or "").resolve()
    if wants_ours if origin.is_relative_to(theirs) else wants_theirs:
        raise LazytreeError(
            f"cannot import {importer}: {theirs} has the name of lazytree's package {NAME}, "
            "and one run cannot use both; rename yours, and change the lines that import it"
        )


def _theirs_in(folder: str | Path) -> Path | None:
    """A `games.py` or a package there, unless the folder is a copy of lazytree."""
    place = Path(folder).resolve()
    found = PathFinder.find_spec(NAME, [str(place)])
    if found is None or (place / "lazytree" / "__init__.py").exists():
        return None
    if found.submodule_search_locations is None:
        return Path(found.origin or "")
    return place / NAME if any((place / NAME).glob("*.py")) else None  # and not one of PGN files


def _is_theirs(name: str, theirs: Path) -> bool:
    """`games.nim` is ours, unless they have something of that name too."""
    part = [*name.split("."), ""][1]
    if part not in modules_in(OURS):
        return True
    if theirs.is_dir():
        return part in modules_in(theirs)
    return bool(re.search(rb"(?m)^(?:def |class )?%b\b" % part.encode(), theirs.read_bytes()))


def modules_in(folder: Path) -> set[str]:
    return {each.name for each in iter_modules([str(folder)])}


def _imports(path: Path, seen: set[Path]) -> Iterator[str]:
    """Dotted names, with `games.X` for `from games import X`."""
    with suppress(SyntaxError, ValueError, OSError):  # running the file will report it
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                source = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (f"{source}{each.name}" for each in node.names):
                    yield name
                    if (neighbour := path.with_name(f"{name.partition('.')[0]}.py")) not in seen:
                        seen.add(neighbour)
                        yield from _imports(neighbour, seen)
