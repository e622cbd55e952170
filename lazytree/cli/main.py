"""The `lazytree` command, which turns every failure into one line and an exit code."""

import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

import click

from lazytree.errors import LazytreeError, UsageError, describe
from lazytree.namesakes import put_ours_first

COMMANDS = Path(__file__).parents[1] / "commands"


def main(args: Sequence[str] | None = None) -> None:
    """Run the command that `args` names. By default they are the program's arguments."""
    # Our matrices are small, so numpy's own threads would only take time from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    put_ours_first()
    _allow_unicode()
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


def _allow_unicode() -> None:
    """Switch to UTF-8 if the output cannot encode our symbols, as a pipe on Windows cannot."""
    stdout = sys.stdout
    if isinstance(stdout, TextIOWrapper) and b"?" in "α∞▲".encode(stdout.encoding, "replace"):
        stdout.reconfigure(encoding="utf-8")


def _exit(message: str, code: int) -> NoReturn:
    click.echo(f"lazytree: {' '.join(message.split())}", err=True)
    sys.exit(code)


class _CommandsInFolder(click.Group):
    """A group that imports a command from the folder `COMMANDS` only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := command_names()):
            ctx.fail(f'there is no command "{cmd_name}"; use {", ".join(names)}')
        found: click.Command = getattr(import_module(f"lazytree.commands.{cmd_name}"), cmd_name)
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {
            "Search": [],
            "Teach and test": [],
            "Play": [],
        }
        for name in command_names():
            section, summary = _help_entry(name)
            sections.setdefault(section, []).append((name.ljust(10), summary))
        for section, entries in sections.items():
            with formatter.section(section):
                formatter.write_dl(entries)


@click.group(
    cls=_CommandsInFolder,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="lazytree")
def lazytree() -> None:
    """Search game trees lazily, and see what laziness saves.

    GAME is a name from `lazytree games`, openspiel:NAME, or a class of your own as file.py:Class.
    A uniform tree with random leaves is random_tree:branching=3,depth=5.
    Start with: lazytree compare othello
    """


def command_names() -> list[str]:
    return sorted(path.stem for path in COMMANDS.glob("*.py") if "_" not in path.stem)


def _help_entry(name: str) -> tuple[str, str]:
    """Read a command's section and summary as text, since importing it would be slow."""
    first_line = (COMMANDS / f"{name}.py").read_text(encoding="utf-8").partition("\n")[0]
    section, _, summary = first_line.strip('"').partition(": ")
    return (section, summary) if summary else ("Other", section)


_ARGUMENT = re.compile(
    r"`(adapter|after|allow_eager|allow_library|bounds|by_ply|chance|delays|depth|evaluators?|"
    r"exercise|extra_turns|ladder|like|limit|openings|pipelines|plies|positions?|pruning|records|"
    r"seed|signature|stage|theory|timeout|trials)`"
)
_IRREGULAR_OPTIONS = {
    "evaluators": "evaluator",
    "pipelines": "pipeline",
    "positions": "position",
    "pruning": "no-pruning",
}


def with_options(message: str) -> str:
    """Replace each Python argument that a message names in backquotes by its option.

    >>> with_options("give a larger `timeout`")
    'give a larger --timeout'
    """
    return _ARGUMENT.sub(
        lambda name: f"--{_IRREGULAR_OPTIONS.get(name[1], name[1])}".replace("_", "-"), message
    )
