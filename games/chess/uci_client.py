"""An outside engine that speaks UCI, as a player."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from more_itertools import takewhile_inclusive

from games.chess.board import Board
from games.chess.moves import Move
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import Program, conversation, located
from lazytree.errors import SetupError, require_amount, require_count
from lazytree.records import on_one_line

USUAL_SECONDS, PATIENCE = 0.1, 60
OPTION = re.compile(r"option name (.+?) type \w+(?:.*? min (-?[0-9]+) max (-?[0-9]+))?")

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
    offered = [*filter(None, map(OPTION.match, _reply(engine, "uci", "uciok", timeout)))]
    for name, value in options.items():
        engine.send(_setting(offered, name, value))
    engine.send("ucinewgame")
    _reply(engine, "isready", "readyok", timeout)
    return engine


def _reply(engine: Program, command: str, last_word: str, seconds: float) -> list[str]:
    """Up to the line that starts with `last_word`, less any running commentary."""
    lines = (line for line in engine.replies(command, seconds) if not line.startswith("info"))
    return list(takewhile_inclusive(lambda line: line.split()[:1] != [last_word], lines))


def _setting(offered: list[re.Match[str]], name: str, value: object) -> str:
    """An engine ignores what it does not understand, and would play on at full strength."""
    options = {re.sub(r"\W+", "_", each[1].lower()): each.groups() for each in offered}
    if name.lower() not in options:
        raise SetupError(
            f'the engine has no option "{name}"; it has {", ".join(options) or "none"}'
        )
    title, least, most = options[name.lower()]
    if least and not (isinstance(value, int) and int(least) <= value <= int(most)):
        raise SetupError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    text = str(value).lower() if isinstance(value, bool) else on_one_line(str(value))
    return f"setoption name {title} value {text}"


def _position(board: Board, moves: Sequence[Any]) -> str:
    """With the moves that led to it, so that the engine can see a repetition coming."""
    played = [*takewhile(lambda move: isinstance(move, Move), reversed(moves))][::-1]
    if not played:
        return f"position fen {board.fen()}"
    return f"position fen {played[0].before.fen()} moves {' '.join(map(Move.uci, played))}"
