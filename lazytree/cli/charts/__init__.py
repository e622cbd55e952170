"""The `--plot` option. The modules here draw for their commands, and need matplotlib."""

from collections.abc import Callable, Iterable
from importlib import import_module
from io import BytesIO
from pathlib import Path

import click

from lazytree.cli.outputs import claim, same_picture
from lazytree.errors import LazytreeError, require_extra
from lazytree.storage.files import require_writable, write_atomically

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
    plot = import_module(f"{__name__}.{module}").plot

    def save(*subject: object) -> None:
        from matplotlib import rc_context

        image = BytesIO()
        with rc_context({"pdf.fonttype": 42}):  # publishers refuse the default, Type 3
            plot(*subject).savefig(image, format=image_format, dpi=150)
        write_atomically(path, image.getvalue())

    return save
