"""OBF: a position on each line, and after it the exact scores of its moves, the best first."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from games.othello.board import Board
from games.othello.notation import read_transcript, split_position
from games.othello.records.replaying import Games, replayed
from lazytree import MAX, LazytreeError
from lazytree.records import GameRecord, RejectedGame, is_title, read_each, read_lines

# A position has many cells and a white disc, which tells it from a line of dashes or stars.
SIGN = re.compile(r'(?i)^[\s"]*(?=[-X*._ /]{,72}O[-XO*._ /])([-XO*._][ /]?){56}')
BETWEEN_ROWS = re.compile(r"(?i)(?<=[-XO*._]{8})[ /](?=[-XO*._]{8})")
POSITION = re.compile(r"([-XO*._]*)[\s,;]*(\S?)(.*)", re.IGNORECASE | re.DOTALL)
SCORE = re.compile(r"(\w\w|pass|--) *: *([-+]?[0-9]{1,2})", re.IGNORECASE)


class Problem(NamedTuple):
    """A position, and Black's outcome after each listed move. The file has the mover's."""

    board: Board
    scores: dict[str, int]

    @property
    def value(self) -> int | None:
        return (max if self.board.turn is MAX else min)(self.scores.values(), default=None)


def read_problems(path: str | PathLike[str]) -> Iterator[Problem | RejectedGame]:
    """Each line of an OBF file, as a `Problem` or a `RejectedGame`."""
    return read_each(Path(path), _lines(Path(path)), lambda text, number: _problem(text))


def read(path: Path) -> Games:
    """Read each problem as a game of one move, which is the best one."""

    def game(text: str, number: int) -> GameRecord:
        diagram, moves = split_position(text)
        if diagram and moves:  # as Edax saves a game
            return replayed(Board.parse(diagram), read_transcript(moves), number)
        problem = _problem(text)
        best = [move for move, score in problem.scores.items() if score == problem.value]
        sign = problem.board.turn.sign
        scores = "; ".join(f"{move}:{sign * score:+}" for move, score in problem.scores.items())
        return replayed(problem.board, best[:1], number, {"Scores": scores} if scores else {})

    return read_each(path, _lines(path), game)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = ((at, BETWEEN_ROWS.sub("", line)) for at, line in read_lines(path))
    texts = ((at, re.split("[%#]", line)[0].strip(' \t\n,;"')) for at, line in lines)
    below_the_title = dropwhile(lambda each: is_title(each[1]), texts)
    return (each for each in below_the_title if each[1])


def _problem(text: str) -> Problem:
    cells, side, listed = POSITION.match(text.replace("−", "-").replace('"', "")).groups()  # type: ignore[union-attr]
    board = Board.parse(f"{cells} {side}")
    if stray := SCORE.sub("", listed).strip(" \t,;"):
        raise LazytreeError(f'"{stray[:20]}" is not a move and its score, as in A2:+38')
    sign = board.turn.sign
    scores = {next(read_transcript(move)): sign * int(n) for move, n in SCORE.findall(listed)}
    for move in scores:
        board.play(move)
    return Problem(board, scores)
