"""An outside engine that speaks the NBoard protocol, as a player."""

from functools import partial
from math import ceil
from os import PathLike

from games.othello.board import Board
from games.othello.notation import PASS
from games.othello.records import ggf
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import TIMEOUT, Command, Program, conversation, require_engine
from lazytree.errors import require_count

DEPTH, LONGEST_CLOCK = 8, 24 * 60 * 60
ANSWER = r"===\s*([^\s/=]+)(?:/.*|(?:\s+[-+.0-9]+)*)$"  # Edax writes spaces in place of slashes

Folder = str | PathLike[str] | None


def _check(
    command: Command, *, depth: int = DEPTH, timeout: float = TIMEOUT, folder: Folder = None
) -> None:
    require_engine(command, timeout, folder)
    require_count("depth", depth, least=1)


@checked_by(_check)
@player
def nboard(
    board: Board,
    seat: Seat,
    command: Command,
    *,
    depth: int = DEPTH,
    timeout: float = TIMEOUT,
    folder: Folder = None,
) -> str:
    """Play the moves of the NBoard engine that `command` starts in `folder`.

    It runs for one game. It forfeits if it dies, moves illegally, or takes `timeout` seconds over
    a reply.
    """
    if board.moves() == (PASS,):
        return PASS
    with conversation(board, seat, command, partial(_greet, depth, timeout), folder) as engine:
        engine.send(f"set game {_game(board, timeout)}")
        answer = engine.ask("go", ANSWER, timeout)
    return ggf.read_move(board.turn, answer[1]).name


def _greet(depth: int, timeout: float, engine: Program) -> Program:
    engine.send("nboard 2")
    engine.send(f"set depth {depth}")
    engine.ask("ping 1", r"pong\b", timeout)  # so that no banner is taken for a move
    return engine


def _game(board: Board, timeout: float) -> str:
    """The position as a game with no moves, since engines differ on how to write passes.

    An engine with no time left would hurry, so the clock allows nearly `timeout` for this move.
    """
    minutes, seconds = divmod(min(ceil(timeout * max(board.empties // 4, 1)), LONGEST_CLOCK), 60)
    clock = f"TI[{minutes}:{seconds:02}]"
    return f"(;GM[Othello]{clock}TY[{board.grid.size}]BO[{ggf.board_field(board)}];)"
