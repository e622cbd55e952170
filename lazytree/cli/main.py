"""The `lazytree` command, which turns every failure into one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

import click
from toolz import concat

from lazytree.blame import describe
from lazytree.cli.spelling import with_options
from lazytree.errors import LazytreeError, UsageError
from lazytree.namesakes import put_ours_first

# Importing a command takes longer than printing this, so each waits until it is run.
SECTIONS = {
    "Search": {
        "compare": "Search eagerly and lazily, and see what laziness saves.",
        "search": "Find the best move, within a limit.",
        "solve": "Find the exact outcome, or an equilibrium.",
        "table": "Solve every position of a small game.",
        "matrix": "Solve a zero-sum matrix game.",
    },
    "Teach and test": {
        "games": "List the installed games.",
        "trace": "Watch a search step by step, and draw it.",
        "papers": "Make exam papers that are equally hard.",
        "explain": "Show an estimate term by term.",
        "exercises": "Write out the exercises of the course.",
        "check": "Test a game or a search, or mark a class's.",
        "playground": "Write a site that runs lazytree in a browser.",
        "perft": "Count the lines of one length.",
    },
    "Play": {
        "play": "Play a game in the terminal.",
        "match": "Rate one player against another.",
        "tournament": "Rank several players.",
        "depths": "Play depth against depth.",
        "analyse": "Find where a game was lost.",
        "engine": "Let a GUI use a player as its engine.",
    },
    "Learn": {
        "records": "Replay and convert files of games.",
        "book": "Make an opening book.",
        "train": "Learn an evaluator.",
    },
}


class Commands(click.Group):
    """Each is the function of its name, in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(concat(SECTIONS.values()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := self.list_commands(ctx)):
            ctx.fail(f'there is no command "{cmd_name}"; use {", ".join(names)}')
        found: click.Command = getattr(import_module(f"lazytree.cli.commands.{cmd_name}"), cmd_name)
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), text) for name, text in summaries.items()])


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="lazytree")
def lazytree() -> None:
    """Search game trees lazily, and see what laziness saves.

    GAME is a name from `lazytree games`, openspiel:NAME, or a class of your own as file.py:Class.
    A uniform tree with random leaves is random_tree:branching=3,depth=5.
    Start with: lazytree compare othello
    """


def main(args: Sequence[str] | None = None) -> None:
    # Our matrices are small: numpy's own threads would only spin, and crowd out the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    put_ours_first()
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
        _exit(with_options(str(error)), 2 if isinstance(error, UsageError) else 1)
    except Exception as error:  # most likely a fault in a user's game or evaluator
        if os.environ.get("LAZYTREE_TRACEBACK"):
            raise
        _exit(describe(error), 1)


def _can_write(text: str, encoding: str) -> bool:
    return b"?" not in text.encode(encoding, errors="replace")


def _exit(message: str, code: int) -> NoReturn:
    click.echo(f"lazytree: {' '.join(message.split())}", err=True)
    sys.exit(code)
