"""What Othello's file formats share: turning the moves as written into a record, and back."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from more_itertools import locate, take

from games.othello.board import Board, Board4, Board6
from games.othello.notation import PASS, write_diagram
from lazytree import IllegalMoveError, LazytreeError
from lazytree.records import GameRecord, Opening, RejectedGame, fields_of, is_ended

Games = Iterator[GameRecord | RejectedGame]
Annotations = Mapping[int, tuple[str, ...]]

BOARDS = {kind.grid.size: kind for kind in (Board, Board6, Board4)}
UNKNOWN = "?"
DISCS = re.compile(r"([0-9]{1,2}) *[-–:] *([0-9]{1,2})")


def replayed(
    start: Board,
    moves: Iterable[str],
    number: int,
    tags: Mapping[str, str] | None = None,
    annotations: Annotations | None = None,
) -> GameRecord:
    """The record of a game whose passes may be left out. Its tags name the players.

    The `annotations` are keyed by the number of these `moves` before them.
    """
    board, played, tags = start, [], dict(tags or {})
    after_a_pass: list[int] = []
    for count, move in enumerate(moves, start=1):
        # Trying the move is three times as fast as asking first whether the player must pass.
        try:
            board = board.play(move)
        except IllegalMoveError:
            played += [PASS]
            after_a_pass += [count]
            board = _after_a_pass(board, move, count)
        played += [move]
    is_conceded = is_ended(tags) and board.outcome() is None
    return GameRecord.ending_in(
        board,
        played,
        number=number,
        players=(tags.pop("Black", UNKNOWN), tags.pop("White", UNKNOWN)),
        opening=Opening(position_of(start)),
        tags=tags,
        solved=_solved(start, played, tags),
        annotations={
            at + bisect(after_a_pass, at): each for at, each in (annotations or {}).items()
        },
        **fields_of(tags, _points(tags.get("Result", "")) if is_conceded else None),
    )


def start_of(game: GameRecord) -> Board:
    """Where a game's opening starts, on a board of the size that its position has."""
    return Board() if game.opening.position is None else parse_any_size(game.opening.position)


def parse_any_size(position: str) -> Board:
    for kind in BOARDS.values():
        with suppress(LazytreeError):
            return kind.parse(position)
    return Board.parse(position)  # this raises the standard board's error


def position_of(start: Board) -> str | None:
    return None if start == Board() else diagram_of(start)


def diagram_of(board: Board) -> str:
    return write_diagram(board.diagram().rows, board.turn)


def moves_of(game: GameRecord) -> list[str]:
    return [*game.opening.moves, *game.moves]


def squares_of(game: GameRecord, annotations: Annotations) -> tuple[list[str], Annotations]:
    """The moves without the passes that the next move implies, and the annotations renumbered.

    A pass that ends the game or has an annotation stays, as `--`, which Edax skips.
    """
    moves = dict(enumerate(moves_of(game), start=1))
    kept = [at for at in moves if moves[at] != PASS or at == len(moves) or at in annotations]
    squares = [moves[at].replace(PASS, "--") for at in kept]
    return squares, {bisect(kept, at): each for at, each in annotations.items()}


def discs_of(game: GameRecord) -> tuple[int, int] | None:
    """Black's and White's final discs: as recorded, or else by the board. A forfeit loses all."""
    recorded, squares = game.tags.get("Result", ""), start_of(game).grid.size ** 2
    if game.outcome is not None:
        is_a_count = sum(_discs(recorded) or ()) > 2  # and not chess's 1-0
        return _discs(recorded) if is_a_count else disc_counts(squares, int(game.outcome))
    if game.points in (None, _points(recorded)):
        return _discs(recorded)
    return disc_counts(squares, round(squares * (2 * game.points - 1)))


def disc_counts(squares: int, margin: int) -> tuple[int, int]:
    """Black's and White's discs on a full board with this margin."""
    return (squares + margin) // 2, (squares - margin) // 2


def _discs(result: str) -> tuple[int, int] | None:
    found = DISCS.fullmatch(result)
    return found and (int(found[1]), int(found[2]))


def _points(result: str) -> float | None:
    if discs := _discs(result.replace("1/2", "1")):
        return 1 if discs[0] > discs[1] else 0 if discs[0] < discs[1] else 0.5
    return None


def _solved(start: Board, moves: list[str], tags: Mapping[str, str]) -> dict[int, float]:
    """WTHOR's theoretical score, keyed by the ply of the position for which it was computed."""
    discs = _discs(tags.get("Theoretical", ""))
    empties = tags.get("TheoreticalEmpties", "")
    if not (discs and re.fullmatch("[0-9]{1,2}", empties)):
        return {}
    left = accumulate((-(move != PASS) for move in moves), initial=start.empties)
    plies = locate(left, lambda count: count == int(empties))
    return dict.fromkeys(take(1, plies), discs[0] - discs[1])


def _after_a_pass(board: Board, move: str, count: int) -> Board:
    try:
        return (board.play(PASS) if board.moves() == (PASS,) else board).play(move)
    except IllegalMoveError as error:
        raise LazytreeError(f"move {count}: {error}") from None
