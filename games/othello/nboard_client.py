"""An outside engine that speaks the NBoard protocol, as a player."""

import re
from collections.abc import Sequence
from functools import partial
from math import ceil
from os import PathLike

from games.othello.board import Board
from games.othello.notation import PASS
from games.othello.records import ggf
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import Program, conversation, located
from lazytree.errors import require_amount, require_count

DEPTH, PATIENCE, LONGEST_CLOCK = 8, 60, 24 * 60 * 60
PONG = re.compile(r"pong\b")
ANSWER = re.compile(r"===\s*([^\s/=]+)(?:/.*|(?:\s+[-+.0-9]+)*)$")  # Edax has spaces for slashes

Command = str | Sequence[str]
Folder = str | PathLike[str] | None


def _check(
    command: Command, *, depth: int = DEPTH, timeout: float = PATIENCE, folder: Folder = None
) -> None:
    located(command, folder)
    require_count("depth", depth, least=1)
    require_amount("timeout", timeout)


@checked_by(_check)
@player
def nboard(
    board: Board,
    seat: Seat,
    command: Command,
    *,
    depth: int = DEPTH,
    timeout: float = PATIENCE,
    folder: Folder = None,
) -> str:
    """Play as the program does that `command` starts in `folder`. It runs for one game.

    It forfeits if it dies, moves illegally, or takes `timeout` seconds over a reply.
    """
    if board.moves() == (PASS,):
        return PASS
    with conversation(board, seat, command, partial(_greeted, depth, timeout), folder) as engine:
        engine.send(f"set game {_game(board, timeout)}")
        answer = _reply(engine, "go", ANSWER, timeout)
    return ggf.read_move(board.turn, answer[1]).name


def _greeted(depth: int, timeout: float, engine: Program) -> Program:
    engine.send("nboard 2")
    engine.send(f"set depth {depth}")
    _reply(engine, "ping 1", PONG, timeout)  # so that no banner is taken for a move
    return engine


def _reply(engine: Program, command: str, form: re.Pattern[str], seconds: float) -> re.Match[str]:
    """The first line of this form. Any other is chatter."""
    return next(filter(None, map(form.match, engine.replies(command, seconds))))


def _game(board: Board, timeout: float) -> str:
    """A game with no moves, since engines differ over passes and Othello needs no history.

    An engine with no time left would hurry, so its clock allows nearly `timeout` for this move.
    """
    minutes, seconds = divmod(min(ceil(timeout * max(board.empties // 4, 1)), LONGEST_CLOCK), 60)
    clock = f"TI[{minutes}:{seconds:02}]"
    return f"(;GM[Othello]{clock}TY[{board.grid.size}]BO[{ggf.board_field(board)}];)"
