"""Saving files and charts, and the one rule for what a command may write over."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import click

from lazytree.catalogue.loading import users_files
from lazytree.errors import LazytreeError, require_extra
from lazytree.game import State
from lazytree.states.naming import require_game
from lazytree.storage.files import only_writer, require_writable, unless_forced, write_atomically
from lazytree.storage.formats import Format, Stored

# --- The one rule for what a command may write over, which `--force` overrides.
#
# It may replace a picture or a page of the same kind, or its own output for the same game. It never
# replaces an input, a file of another kind or game, or games and training that would be lost.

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


# --- The `--plot` option. The modules here draw for their commands, and need matplotlib.

IMAGE_FORMATS = ("png", "svg", "pdf")

plot_option = click.option(
    "--plot",
    "plot_path",
    type=Path,
    metavar="FILE",
    help="Also draw a chart, as .png, .svg or .pdf. Needs the plot extra.",
)


def plotter(
    path: Path | None, module: str, force: bool, inputs: Iterable[Path] = ()
) -> Callable[..., None]:
    """Check all that could stop the chart, before the long work, and return what saves it.

    The `plot` function of `module` draws it.
    """
    if path is None:
        return lambda *subject: None
    image_format = path.suffix.lower().removeprefix(".")
    require_writable(path)
    if image_format not in IMAGE_FORMATS:
        raise LazytreeError(f"cannot draw {path}: its name must end in .png, .svg or .pdf")
    require_extra("--plot", "plot", "matplotlib")
    claim(path, force, same_picture(image_format), inputs)
    plot = import_module(f"lazytree.commands.{module}_charts").plot

    def save(*subject: object) -> None:
        from matplotlib import rc_context

        image = BytesIO()
        with rc_context({"pdf.fonttype": 42}):  # publishers refuse the default, Type 3
            plot(*subject).savefig(image, format=image_format, dpi=150)
        write_atomically(path, image.getvalue())

    return save
