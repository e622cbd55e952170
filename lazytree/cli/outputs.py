"""The one rule for what a command may write over, which `--force` overrides.

It may replace a picture or a page of the same kind, or its own output for the same game. It never
replaces an input, a file of another kind or game, or games and training that would be lost.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import click

from lazytree.catalogue.loading import users_files
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.states.naming import require_game
from lazytree.storage.files import only_writer, unless_forced
from lazytree.storage.versioned import Format, Stored

PICTURES = {
    "svg": ("an SVG picture", rb"\s*(<[?!][^>]*>\s*)*<svg\b"),
    "png": ("a PNG picture", rb"\x89PNG"),
    # matplotlib's own header: its name is also in a lecture that only includes a chart.
    "pdf": ("a chart in PDF", rb"%PDF-[\d.]+\n%\xac\xdc \xab\xba"),
    "tikz": ("a TikZ picture from lazytree", rb"% Drawn by lazytree"),
    "html": ("an HTML page", rb"\s*(<!doctype html|<html)\b"),
    "dot": ("a DOT picture", rb"\s*digraph\b"),
}
"""What a file of each form is called, and how it begins."""

force_option = click.option(
    "--force", is_flag=True, help="Replace an output file, whatever would be lost."
)

T = TypeVar("T")


def claim(
    path: Path | None, force: bool, test: Callable[[Path], T], inputs: Iterable[Path] = ()
) -> T | None:
    """Before any work: hold `path` until the command ends, if what is there may be replaced.

    `test` raises if it may not be, and else gives whatever the caller wants to know of it.
    """
    if path is None:
        return None
    context = click.get_current_context()
    if path.resolve() in (claimed := context.meta.setdefault("outputs", set())):
        raise click.UsageError(f"{path} is named twice: the outputs each need a file of their own")
    claimed.add(path.resolve())
    context.with_resource(only_writer(path))
    if force or not (path.exists() and path.stat().st_size):
        return None
    with unless_forced(force=False):
        code = (Path(each.__file__ or "") for each in users_files())
        if any(each.exists() and path.samefile(each) for each in (*inputs, *code)):
            raise LazytreeError(f"{path} is being read, so name another file")
        return test(path)


def same_picture(form: str) -> Callable[[Path], None]:
    kind, beginning = PICTURES[form]

    def test(path: Path) -> None:
        with path.open("rb") as file:
            content = file.read(2000)
        if not re.match(beginning, content, re.IGNORECASE | re.DOTALL):
            raise LazytreeError(f"{path} exists, and is not {kind}, so name another file")

    return test


def own_output(path: Path, kind: Format, start: State) -> Stored:
    """What the file holds, if it is of this format and this game."""
    stored = kind.load(path)
    if game := stored.get("game"):
        require_game(path, str(game), start)
    return stored
