"""Teach and test: Write a site that runs lazytree in a browser."""

from pathlib import Path

import click

from lazytree.cli.output import waiting
from lazytree.cli.saving import force_option
from lazytree.platforms import join_command
from lazytree.playground.site import MANIFEST, require_own, save, site
from lazytree.storage.files import make_folder, unless_forced, write_lock


@click.command()
@click.argument("folder", type=Path)
@click.option(
    "--offline",
    is_flag=True,
    help="Download Pyodide and the editor into FOLDER, so that the site needs no other host.",
)
@force_option
def playground(folder: Path, offline: bool, force: bool) -> None:
    """Write a static site that runs lazytree in a browser, with nothing to install.

    A student can edit and run a pipeline there, have the course's exercises marked, and play
    Othello. Any web server can host FOLDER.
    """
    with waiting("gathering the files"):
        files = site(offline=offline)
    make_folder(folder)
    with write_lock(folder / MANIFEST):
        with unless_forced(force):
            require_own(folder, files)
        save(folder, files)
    needs = "needs no other host" if offline else "loads Pyodide and its editor from the internet"
    click.echo(f"saved {folder}, which {needs}")
    click.echo(f"To try it, run: python -m http.server --directory {join_command([str(folder)])}")
    click.echo("Then open http://localhost:8000/")
