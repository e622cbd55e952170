"""Files of games in PDN, as lazy streams. Tags are optional, so plain lists of moves read too."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path

from attrs import evolve
from more_itertools import chunked, constrained_batches, split_when

from games.checkers.board import Board
from games.checkers.notation import RESULTS, read_game
from lazytree import MIN, LazytreeError
from lazytree.arena import GameRecord
from lazytree.formats import (
    Opening,
    RejectedGame,
    TaggedGame,
    on_one_line,
    read_or_reject,
    read_tagged,
    write_atomically,
    write_tagged,
)

__all__ = ["read_games", "write_games"]

ENGLISH, UNKNOWN = "21", "?"
BY_POINTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1", None: "*"}
SQUARES = re.compile(r"(?<![-–/0-9])[1-9][0-9]?\s*[-–—−xX×]\s*[1-9][0-9]?(?![/0-9])")
FIRST_NUMBER = re.compile(r"\W*1\s?[.)](?!\s?[.…])")
NUMBER = re.compile(r"(?:^|\s)[0-9]+\s?[.)]+\s*\w{0,2}[0-9]")
DATE = re.compile(r"\b[0-9]{4}(?:[-./][0-9]{1,2}){2}\b|\b(?:[0-9]{1,2}[-./]){2}[0-9]{4}\b")
PROSE = re.compile(r"^\D*$|[^\W\d_]{3}")


def read_games(
    path: str | PathLike[str], start: Board | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game of a file as a `GameRecord`, or as a `RejectedGame` if it does not replay.

    A game with no tags begins at `start`.
    """
    path, read = Path(path), partial(_record, start or Board())
    games = (game for block in read_tagged(path) for game in _games_in(block))
    for number, game in enumerate(games, start=1):
        yield read_or_reject(read, game, path, number, game.line)


def write_games(
    path: str | PathLike[str], games: Iterable[GameRecord], start: Board | None = None
) -> None:
    """Write the whole file or none of it. A game that names no position begins at `start`."""
    if Path(path).suffix.lower() != ".pdn":
        raise LazytreeError(f"cannot write {path}: its name must end in .pdn")
    texts = (_written(game, start or Board()) for game in games)
    write_atomically(Path(path), (f"{text}\n".encode(errors="replace") for text in texts))


def _games_in(block: TaggedGame) -> Iterator[TaggedGame]:
    """A result ends a game, and move 1 starts one. With no tag, number or result, a line is one."""
    lines = block.main_line(remark="#")
    are_wrapped = block.tags or any(map(_has_punctuation, lines.values()))

    def is_a_border(before: int, after: int) -> bool:
        return (
            not are_wrapped or _has_result(lines[before]) or bool(FIRST_NUMBER.match(lines[after]))
        )

    moves = (at for at, line in lines.items() if _is_of_the_game(DATE.sub("", line)))
    games = [{at: lines[at] for at in each} for each in split_when(moves, is_a_border)]
    if block.tags:
        yield evolve(block, lines=games.pop(0) if games else {})
    yield from (TaggedGame(min(each), {}, each) for each in games)


def _is_of_the_game(line: str) -> bool:
    """Titles and rulers are not. A line of mistyped moves is, so that it rejects its game."""
    return bool(SQUARES.search(line)) or _has_punctuation(line) or not PROSE.search(line)


def _has_result(line: str) -> bool:
    return read_game(line)[1] is not None


def _has_punctuation(line: str) -> bool:
    return _has_result(line) or NUMBER.search(line) is not None


def _record(start: Board, game: TaggedGame, number: int) -> GameRecord:
    game.require_whole_tags()
    tags, (words, result) = dict(game.tags), read_game("\n".join(game.lines.values()))
    if (kind := tags.pop("GameType", ENGLISH)).partition(",")[0].strip() != ENGLISH:
        raise LazytreeError(f"its GameType is {on_one_line(kind[:20])}, and English draughts is 21")
    root = Board.parse(tags.pop("FEN", "")) if game.tags else start
    try:
        end, moves = _played(root, words)
        outlasts_the_draw = end.outcome() == 0 and RESULTS.get(result or "", 0) != 0
    except LazytreeError:
        outlasts_the_draw = True  # or else it fails again, at the same move
    if outlasts_the_draw:
        end, moves = _played(root := root.unclocked(), words)
    return GameRecord.ending_in(
        end,
        moves,
        number=number,
        players=(tags.pop("Black", None) or tags.pop("Red", UNKNOWN), tags.pop("White", UNKNOWN)),
        opening=Opening(None if root == start == Board() else root.fen()),
        tags=tags,
        **(_conceded(result, tags.get("Result")) if end.outcome() is None else {}),
    )


def _played(board: Board, words: list[str]) -> tuple[Board, list[str]]:
    moves = []
    for ply, word in enumerate(words, start=1):
        try:
            moves.append(board.parse_move(word))
        except LazytreeError as error:
            raise LazytreeError(f"move {ply}: {error}") from None
        board = board.play(moves[-1])
    return board, moves


def _conceded(result: str | None, tag: str | None) -> dict[str, object]:
    """The fields of a game that its players ended, by the result after its moves or in its tag."""
    tagged = read_game(tag or "")[1]
    outcomes = {RESULTS[each] for each in (result, tagged) if each in RESULTS}
    if len(outcomes) > 1:
        raise LazytreeError(f"its Result is {tagged}, but its moves end in {result}")
    if not outcomes:
        return {}
    outcome = outcomes.pop()
    reason = "resigned" if outcome else "agreed drawn"
    return {"outcome": outcome, "points": (1 + outcome) / 2, "reason": reason}


def _written(game: GameRecord, start: Board) -> str:
    root, (black, white), result = game.opening.root(start), game.players, BY_POINTS[game.points]
    assert isinstance(root, Board)
    root = evolve(root, clock=root.clock or 0)  # other programs know no "H-"
    tags = {"Event": UNKNOWN, "Black": black, "White": white, **game.tags, "Result": result}
    tags |= {"GameType": ENGLISH} | ({} if root == Board() else {"FEN": root.fen()})
    moves = [*["..."] * (root.turn is MIN), *game.opening.moves, *game.moves]
    pairs = (f"{n}. {' '.join(pair)}" for n, pair in enumerate(chunked(moves, 2), start=1))
    lines = constrained_batches([*pairs, result], 80, get_len=lambda pair: len(pair) + 1)
    return write_tagged(tags, (" ".join(line).replace(". ...", "...") for line in lines))
