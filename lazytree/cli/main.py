"""The `lazytree` command, which turns every failure into one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from sysconfig import get_path
from traceback import extract_tb
from typing import NoReturn

import click
from more_itertools import last

from lazytree.cli.compare import compare
from lazytree.cli.games import games
from lazytree.cli.perft import perft
from lazytree.cli.search import search, solve
from lazytree.cli.table import table
from lazytree.errors import LazytreeError


@click.group(
    commands=[compare, games, perft, search, solve, table],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="lazytree")
def lazytree() -> None:
    """Search game trees lazily, and see what laziness saves.

    GAME is a name from `lazytree games`, or a class of your own as file.py:Class.
    Start with: lazytree compare othello
    """


def main(args: Sequence[str] | None = None) -> None:
    try:
        lazytree.main(args, prog_name="lazytree", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.Abort:
        _exit("interrupted", 130)
    except click.ClickException as error:
        _exit(error.format_message(), error.exit_code)
    except LazytreeError as error:
        _exit(str(error), 1)
    except Exception as error:  # most likely a fault in a user's game or evaluator
        _exit(f"{type(error).__name__}: {error}{_where(error)}", 1)


def _where(error: Exception) -> str:
    """The last line that ran in the user's own files, or else the last line of all."""
    if isinstance(error, SyntaxError):  # its message has the place already
        return ""
    libraries = (
        "<",
        get_path("stdlib"),
        get_path("purelib"),
        f"{Path(__file__).parents[1]}{os.sep}",
    )
    frames = extract_tb(error.__traceback__)
    frame = last((each for each in frames if not each.filename.startswith(libraries)), frames[-1])
    return f" ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})"


def _exit(message: str, code: int) -> NoReturn:
    click.echo(f"lazytree: {' '.join(message.split())}", err=True)
    sys.exit(code)
