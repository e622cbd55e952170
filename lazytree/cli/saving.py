"""Saving files and charts, under one rule for what a command may overwrite.

A command may replace a picture or a page of the same kind, or its own output for the same game.
Without `--force`, it never replaces an input, a file of another kind or game, or games and
training that would be lost.
"""

import re
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from lazytree.catalogue.loading import users_files
from lazytree.errors import LazytreeError, require_extra
from lazytree.game import State
from lazytree.states.naming import require_game
from lazytree.storage.files import require_writable, unless_forced, write_atomically, write_lock
from lazytree.storage.formats import Format, Stored

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")

PICTURES = {
    "svg": ("an SVG picture", rb"\s*(<[?!][^>]*>\s*)*<svg\b"),
    "png": ("a PNG picture", rb"\x89PNG"),
    # We match matplotlib's header and not its name, which is also in any PDF that includes a chart.
    "pdf": ("a chart in PDF", rb"%PDF-[\d.]+\n%\xac\xdc \xab\xba"),
    "tikz": ("a TikZ picture from lazytree", rb"% Drawn by lazytree"),
    "html": ("an HTML page", rb"\s*(<!doctype html|<html)\b"),
    "dot": ("a DOT picture", rb"\s*digraph\b"),
}
"""For each format, its name in a message and a pattern for the start of its files."""

force_option = click.option(
    "--force", is_flag=True, help="Replace an output file, whatever would be lost."
)
plot_option = click.option(
    "--plot",
    "plot_path",
    type=Path,
    metavar="FILE",
    help="Also draw a chart, as .png, .svg or .pdf. Needs the plot extra.",
)


def claim(
    path: Path | None, force: bool, test: Callable[[Path], T], inputs: Iterable[Path] = ()
) -> T | None:
    """Lock `path` until the command ends, and check before any work that it may be overwritten.

    If the file exists, `test` raises unless it may be replaced. Its result is returned.
    """
    if path is None:
        return None
    context = click.get_current_context()
    if path.resolve() in (claimed := context.meta.setdefault("outputs", set())):
        raise click.UsageError(f"{path} is named twice: the outputs each need a file of their own")
    claimed.add(path.resolve())
    context.with_resource(write_lock(path))
    if force or not (path.exists() and path.stat().st_size):
        return None
    with unless_forced(force=False):
        code = (Path(each.__file__ or "") for each in users_files())
        if any(each.exists() and path.samefile(each) for each in (*inputs, *code)):
            raise LazytreeError(f"{path} is being read, so name another file")
        return test(path)


def picture_check(form: str) -> Callable[[Path], None]:
    """Make the test for `claim` that a file is a picture in this format."""
    kind, beginning = PICTURES[form]

    def test(path: Path) -> None:
        with path.open("rb") as file:
            content = file.read(2000)
        if not re.match(beginning, content, re.IGNORECASE | re.DOTALL):
            raise LazytreeError(f"{path} exists, and is not {kind}, so name another file")

    return test


def load_own_output(path: Path, kind: Format, start: State) -> Stored:
    """Load a file, and check that it has this format and is for this game."""
    stored = kind.load(path)
    if game := stored.get("game"):
        require_game(path, str(game), start)
    return stored


def plotter(
    path: Path | None, plot: Callable[..., "Figure"], force: bool, inputs: Iterable[Path] = ()
) -> Callable[..., None]:
    """Check before the long work that a chart can be saved, and return a function that saves it.

    That function passes its arguments to `plot`, which draws the chart.
    """
    if path is None:
        return lambda *subject: None
    image_format = path.suffix.lower().removeprefix(".")
    require_writable(path)
    if image_format not in ("png", "svg", "pdf"):
        raise LazytreeError(f"cannot draw {path}: its name must end in .png, .svg or .pdf")
    require_extra("--plot", "plot", "matplotlib")
    claim(path, force, picture_check(image_format), inputs)

    def save(*subject: object) -> None:
        from matplotlib import rc_context

        image = BytesIO()
        with rc_context({"pdf.fonttype": 42}):  # publishers refuse the default, Type 3
            plot(*subject).savefig(image, format=image_format, dpi=150)
        write_atomically(path, image.getvalue())

    return save
