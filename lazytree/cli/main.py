"""The `lazytree` command, which turns every failure into one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import NoReturn

import click

from lazytree.blame import describe
from lazytree.cli.analyse import analyse
from lazytree.cli.book import book
from lazytree.cli.check import check
from lazytree.cli.compare import compare
from lazytree.cli.depths import depths
from lazytree.cli.engine import engine
from lazytree.cli.explain import explain
from lazytree.cli.games import games
from lazytree.cli.match import match, tournament
from lazytree.cli.matrix import matrix
from lazytree.cli.perft import perft
from lazytree.cli.play import play
from lazytree.cli.records import records
from lazytree.cli.search import search, solve
from lazytree.cli.table import table
from lazytree.cli.trace import trace
from lazytree.cli.train import train
from lazytree.errors import LazytreeError


@click.group(
    commands=[
        *(games, perft, compare, search, solve, matrix, explain, table, trace, check),
        *(play, match, tournament, book, depths, analyse, records, train, engine),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="lazytree")
def lazytree() -> None:
    """Search game trees lazily, and see what laziness saves.

    GAME is a name from `lazytree games`, openspiel:NAME, or a class of your own as file.py:Class.
    Start with: lazytree compare othello
    """


def main(args: Sequence[str] | None = None) -> None:
    # Our matrices are small: numpy's own threads would only spin, and crowd out the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper) and not _can_write("α∞▲", sys.stdout.encoding):
        sys.stdout.reconfigure(encoding="utf-8")  # as a pipe on Windows cannot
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
        _exit(describe(error), 1)


def _can_write(text: str, encoding: str) -> bool:
    return b"?" not in text.encode(encoding, errors="replace")


def _exit(message: str, code: int) -> NoReturn:
    click.echo(f"lazytree: {' '.join(message.split())}", err=True)
    sys.exit(code)
