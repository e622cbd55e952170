"""Games in PGN and test suites in EPD, as lazy streams. A file's content tells which it is."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, dropwhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve
from more_itertools import take

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.notation import (
    RESULTS,
    UNCLOCKED,
    UNFINISHED,
    VERDICT,
    is_fen,
    read_game,
    read_operations,
    read_transcript,
    split_fen,
    split_position,
)
from lazytree import LazytreeError
from lazytree.records import (
    GameRecord,
    Opening,
    RejectedGame,
    ScoreSheets,
    TaggedGame,
    has_a_tag,
    is_title,
    on_one_line,
    read_each,
    read_lines,
    record_of,
    write_each,
)

__all__ = ["Problem", "read_games", "read_problems", "write_games"]


STANDARD = "", "standard", "chess", "normal", "from position"
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
MOVE = re.compile(r"\b(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]|O-O)\b", re.IGNORECASE)
PLACEMENT = re.compile(r"\s*(?:\w{1,8}/){7}")
PGN = ScoreSheets(
    read_game=read_game,
    outcomes=RESULTS,
    move=MOVE,
    remark=";",
    signs=VERDICT.pattern,
    split_position=lambda line: split_position(line) if PLACEMENT.match(line) else None,
)


RANKS = re.compile(r"(?:/\w+){3}")  # a date or "Kasparov/Karpov" has fewer
MISSING_BREAK = re.compile(r"(?<=;)(?=(?:\w{1,8}/){7})")  # where two files were joined
NUMBERED = re.compile(r"[0-9]{1,3}\s?\.[\s.]*(?:[KQRBN]?[a-h1-8x]{,3}[a-h][1-8]\b|O-O)")
FIRST_MOVE = re.compile(r"\W*(?:1\s?\.\s*)?N?(?:[a-h][12])?[a-h][34]\b")


def read_games(
    path: str | PathLike[str], start: Board | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game of a file as a `GameRecord`, or as a `RejectedGame` if it does not replay.

    A game with no tags begins at `start`. A line of EPD is a game of its best move, if any.
    """
    path = Path(path)
    if not PGN.rows(path) and _is_epd(path):
        return read_each(path, _epd_lines(path), _epd_record)
    return PGN.read(path, partial(_pgn_record, start or Board()))


def write_games(
    path: str | PathLike[str], games: Iterable[GameRecord], start: Board | None = None
) -> None:
    """Write a file of PGN atomically. A game that names no position begins at `start`."""
    write_each(Path(path), games, {".pgn": partial(_pgn_text, start or Board())})


class Problem(NamedTuple):
    """A position with its `best` moves and those to `avoid`. `operations` has them all, as text."""

    board: Board
    best: tuple[Move, ...]
    avoid: tuple[Move, ...]
    operations: Mapping[str, str]

    def is_solved_by(self, move: Move) -> bool:
        return move not in self.avoid and (move in self.best or not self.best)


def read_problems(path: str | PathLike[str]) -> Iterator[Problem | RejectedGame]:
    """Each line of a test suite or of a list of FENs, as a `Problem` or a `RejectedGame`."""
    return read_each(Path(path), _epd_lines(Path(path)), lambda text, number: _problem(text))


# PGN. Tags are optional, so a plain list of moves can be read too.


def _pgn_record(start: Board, game: TaggedGame, number: int) -> GameRecord:
    def name(root: Board) -> str | None:
        return None if root == start == Board() else root.fen() + ("" if root.past else UNCLOCKED)

    game.require_whole_tags()
    tags = {tag: text for tag, text in game.tags.items() if tag != "SetUp"}
    if (variant := tags.get("Variant", "")).lower() not in STANDARD:
        raise LazytreeError(f"its Variant is {on_one_line(variant[:20])}, and not standard chess")
    root = Board.parse(tags.pop("FEN", "")) if game.tags else start
    players = tags.pop("White", "?"), tags.pop("Black", "?")
    return PGN.replayed(game, root, name, number=number, players=players, tags=tags)


def _pgn_text(start: Board, game: GameRecord) -> str:
    root, (white, black) = game.opening.root(start), game.players
    assert isinstance(root, Board)
    tags = ROSTER | {"White": white, "Black": black, "Result": UNFINISHED} | dict(game.tags)
    tags |= {} if root.fen() == Board().fen() else {"SetUp": "1", "FEN": root.fen()}
    return PGN.written(game, root, tags, first=root.thawed().fullmove_number)


# EPD. Each line has a position, and then operations such as `bm Qd1+; id "BK.01";`.


def _is_epd(path: Path) -> bool:
    """Whether a position comes before any tag or first move, with no numbered moves below it."""
    texts = (text for _, text in _epd_lines(path))
    decisive = (text for text in texts if _has_a_position(text) or _opens_a_game(text))
    top, following = take(2, chain(decisive, ["", ""]))
    return _has_a_position(top) and not NUMBERED.match(following)


def _epd_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of the file, without blank lines, `#` comments and a title."""
    texts = (
        (line, text.strip(" \t\r\n\0\x1a,"))
        for line, whole in read_lines(path)
        for text in MISSING_BREAK.split(whole)
    )
    filled = (each for each in texts if each[1].strip(";") and not each[1].startswith("#"))
    return dropwhile(lambda each: _is_a_title(each[1]), filled)


def _has_a_position(text: str) -> bool:
    return is_fen(text) and RANKS.search(text) is not None


def _is_a_title(text: str) -> bool:
    return is_title(text) and not _opens_a_game(text)


def _opens_a_game(text: str) -> bool:
    return has_a_tag(text) or bool(FIRST_MOVE.match(text) or NUMBERED.match(text))


def _problem(text: str) -> Problem:
    operations, board = read_operations(split_fen(split_position(text)[0])[1]), Board.parse(text)
    best, avoid = (
        tuple(map(board.unclocked().parse_move, read_transcript(operations.get(opcode, ""))))
        for opcode in ("bm", "am")
    )
    return Problem(board, best, avoid, operations)


def _epd_record(text: str, number: int) -> GameRecord:
    position, moves = split_position(text)
    board, best, _, operations = _problem(position)
    others = (f"{code} {operand};" for code, operand in operations.items() if code != "id")
    tags = {"Event": operations.get("id"), "Operations": " ".join(others)}
    return evolve(
        record_of(board, moves or best[:1]),
        number=number,
        players=("?", "?"),
        opening=Opening(board.fen()),
        tags={name: text for name, text in tags.items() if text},
    )
