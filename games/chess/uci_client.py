"""An outside engine that speaks UCI, as a player."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.uci_options import option_commands
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import TIMEOUT, Command, Program, conversation, require_engine
from lazytree.errors import require_amount, require_count

DEFAULT_SECONDS = 0.1


def _check(
    command: Command,
    *,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    timeout: float = TIMEOUT,
    **options: object,
) -> None:
    require_engine(command, timeout)
    require_amount("seconds", seconds or 0)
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
    timeout: float = TIMEOUT,
    **options: object,
) -> Move | str:
    """Play the moves of the UCI engine that `command` starts: `uci("stockfish", skill_level=0)`.

    It runs for one game, and has 0.1 s for a move if no limit is given. It forfeits if it dies,
    moves illegally, or is `timeout` seconds late with a reply.
    """
    if (seconds, depth, nodes) == (None, None, None):
        seconds = DEFAULT_SECONDS
    movetime = None if seconds is None else max(round(1000 * seconds), 1)
    limits = {"movetime": movetime, "depth": depth, "nodes": nodes}
    go = " ".join(["go", *(f"{name} {limit}" for name, limit in limits.items() if limit)])
    with conversation(board, seat, command, partial(_greet, options, timeout)) as engine:
        engine.send(_position(board, seat.moves))
        word = engine.ask(go, r"bestmove(?!\S)\s*(\S*)", (seconds or 0) + timeout)[1]
    return next((move for move in board.moves() if move.uci() == word.lower()), word)


def _greet(options: Mapping[str, object], timeout: float, engine: Program) -> Program:
    replies = engine.replies("uci", timeout)
    greeting = takewhile(lambda line: line.split()[:1] != ["uciok"], replies)
    for line in [*option_commands(greeting, options), "ucinewgame"]:
        engine.send(line)
    engine.ask("isready", r"readyok(?!\S)", timeout)
    return engine


def _position(board: Board, moves: Sequence[object]) -> str:
    """The `position` command, with the moves so far, so that the engine can see repetitions."""
    played: list[Move] = []
    for move in moves:  # an opening's moves are only names, so start after the last of those
        if isinstance(move, Move):
            played.append(move)
        else:
            played.clear()
    if not played:
        return f"position fen {board.fen()}"
    return f"position fen {played[0].before.fen()} moves {' '.join(map(Move.uci, played))}"
