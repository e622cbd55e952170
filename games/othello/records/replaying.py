"""What the formats share: from the moves as written to a record, and back."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from more_itertools import locate, take

from games.othello.board import Board, Board4, Board6
from games.othello.notation import PASS, write_diagram
from lazytree import IllegalMoveError, LazytreeError
from lazytree.records import GameRecord, Opening, RejectedGame

Games = Iterator[GameRecord | RejectedGame]

BOARDS = {kind.grid.size: kind for kind in (Board, Board6, Board4)}
UNKNOWN = "?"
DISCS = re.compile(r"([0-9]{1,2}) *[-–:] *([0-9]{1,2})")


def replayed(
    start: Board, moves: Iterable[str], number: int, tags: Mapping[str, str] | None = None
) -> GameRecord:
    """The record of a game whose passes may be left out. The tags Black and White name it."""
    board, played, tags = start, [], dict(tags or {})
    for count, move in enumerate(moves, start=1):
        # Trying the move is three times as fast as asking first whether the player must pass.
        try:
            board = board.play(move)
        except IllegalMoveError:
            played += [PASS]
            board = _after_a_pass(board, move, count)
        played += [move]
    return GameRecord.ending_in(
        board,
        played,
        number=number,
        players=(tags.pop("Black", UNKNOWN), tags.pop("White", UNKNOWN)),
        opening=Opening(position_of(start)),
        tags=tags,
        solved=_solved(start, played, tags),
    )


def start_of(game: GameRecord) -> Board:
    """Where a game's opening starts, on a board of the size that its position has."""
    return Board() if game.opening.position is None else parse_any_size(game.opening.position)


def parse_any_size(position: str) -> Board:
    for kind in BOARDS.values():
        with suppress(LazytreeError):
            return kind.parse(position)
    return Board.parse(position)  # for its error


def position_of(start: Board) -> str | None:
    return None if start == Board() else diagram_of(start)


def diagram_of(board: Board) -> str:
    return write_diagram(board.diagram().rows, board.turn)


def moves_of(game: GameRecord) -> list[str]:
    return [*game.opening.moves, *game.moves]


def squares_of(game: GameRecord) -> list[str]:
    return [move for move in moves_of(game) if move != PASS]


def discs_of(game: GameRecord) -> tuple[int, int] | None:
    """Black's and White's final discs: by the board, or else as recorded."""
    if game.outcome is not None:
        squares = start_of(game).grid.size ** 2
        return (squares + int(game.outcome)) // 2, (squares - int(game.outcome)) // 2
    recorded = DISCS.fullmatch(game.tags.get("Result", ""))
    return recorded and (int(recorded[1]), int(recorded[2]))


def _solved(start: Board, moves: list[str], tags: Mapping[str, str]) -> dict[int, float]:
    """WTHOR's theoretical score, at the first position with so many empty squares."""
    discs = DISCS.fullmatch(tags.get("Theoretical", ""))
    empties = tags.get("TheoreticalEmpties", "")
    if not (discs and re.fullmatch("[0-9]{1,2}", empties)):
        return {}
    left = accumulate((-(move != PASS) for move in moves), initial=start.empties)
    plies = locate(left, lambda count: count == int(empties))
    return dict.fromkeys(take(1, plies), int(discs[1]) - int(discs[2]))


def _after_a_pass(board: Board, move: str, count: int) -> Board:
    try:
        return (board.play(PASS) if board.moves() == (PASS,) else board).play(move)
    except IllegalMoveError as error:
        raise LazytreeError(f"move {count}: {error}") from None
