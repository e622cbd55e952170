"""An outside engine that speaks UCI, as a player."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from more_itertools import takewhile_inclusive

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.uci_options import settings
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import Program, conversation, located
from lazytree.errors import require_amount, require_count

USUAL_SECONDS, PATIENCE = 0.1, 60

Command = str | Sequence[str]


def _check(
    command: Command,
    *,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    timeout: float = PATIENCE,
    **options: object,
) -> None:
    located(command)
    require_amount("seconds", seconds or 0)
    require_amount("timeout", timeout)
    for name, limit in ("depth", depth), ("nodes", nodes):
        require_count(name, 1 if limit is None else limit, least=1)


@checked_by(_check)
@player
def uci(
    board: Board,
    seat: Seat,
    /,
    command: Command,
    *,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    timeout: float = PATIENCE,
    **options: object,
) -> Any:
    """Play as the program does that `command` starts, as in `uci("stockfish", skill_level=0)`.

    It runs for one game, and with no limit it has 0.1 s for a move. It forfeits if it dies, moves
    illegally, or is `timeout` seconds late with a reply.
    """
    if (seconds, depth, nodes) == (None, None, None):
        seconds = USUAL_SECONDS
    movetime = None if seconds is None else max(round(1000 * seconds), 1)
    limits = {"movetime": movetime, "depth": depth, "nodes": nodes}
    go = " ".join(["go", *(f"{name} {limit}" for name, limit in limits.items() if limit)])
    with conversation(board, seat, command, partial(_greeted, options, timeout)) as engine:
        engine.send(_position(board, seat.moves))
        answer = _reply(engine, go, "bestmove", (seconds or 0) + timeout)[-1]
    word = [*answer.split(), ""][1]
    return next((move for move in board.moves() if move.uci() == word.lower()), word)


def _greeted(options: Mapping[str, object], timeout: float, engine: Program) -> Program:
    for line in settings(_reply(engine, "uci", "uciok", timeout), options):
        engine.send(line)
    engine.send("ucinewgame")
    _reply(engine, "isready", "readyok", timeout)
    return engine


def _reply(engine: Program, command: str, last_word: str, seconds: float) -> list[str]:
    """Up to the line that starts with `last_word`, less any running commentary."""
    lines = (line for line in engine.replies(command, seconds) if not line.startswith("info"))
    return list(takewhile_inclusive(lambda line: line.split()[:1] != [last_word], lines))


def _position(board: Board, moves: Sequence[Any]) -> str:
    """With the moves that led to it, so that the engine can see a repetition coming."""
    played = [*takewhile(lambda move: isinstance(move, Move), reversed(moves))][::-1]
    if not played:
        return f"position fen {board.fen()}"
    return f"position fen {played[0].before.fen()} moves {' '.join(map(Move.uci, played))}"
