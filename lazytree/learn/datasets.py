"""The data to learn from: positions with values, the moves that masters chose, and scored moves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from math import isfinite
from operator import itemgetter
from os import PathLike
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, Generic, NamedTuple, TypeVar

from more_itertools import before_and_after, first, flatten, partition

from lazytree.errors import LazytreeError, require_count, require_share
from lazytree.game import CHANCE, MAX, MIN, S, State
from lazytree.node import S_co
from lazytree.records.record import GameRecord, record_of
from lazytree.search.expectimax import values_of
from lazytree.search.scoring import Evaluator, estimated, require_evaluator
from lazytree.states.notation import Moves, read_position, require_distinct_names, walk
from lazytree.storage.text import cells_of, join_quoted_lines, number_normaliser, read_lines
from lazytree.titles import is_title
from lazytree.wording import one_line, plain_number, plural

T = TypeVar("T")

Exact = Callable[[S], float | None]
"""Gives a position's outcome under best play, or None if a solver cannot find it in good time."""


class Example(NamedTuple, Generic[S_co]):
    """A position, and the value that an evaluator should give it."""

    state: S_co
    value: float


def examples(
    start: S, games: Iterable[GameRecord | Moves], *, exact: Exact[S] | None = None
) -> Iterator[Example[S]]:
    """Each position of the games with the game's outcome, or with the next value that is `exact`.

    A value that a record marks as `solved` is exact too. Exact values keep a late blunder from
    spoiling the values of the earlier positions.

    >>> from games.nim import Board
    >>> [example.value for example in examples(Board((1, 2)), ["2:1 1:1 2:1"])]
    [1, 1, 1]
    """
    for game in games:
        yield from LabelledGame.of(start, game, exact).examples(start)


class LabelledGame(NamedTuple):
    """A game's examples as plain data: a value, or None, for the position before each move."""

    position: str | None
    moves: list[str]
    values: list[float | None]

    @classmethod
    def of(cls, start: S, game: GameRecord | Moves, exact: Exact[S] | None) -> "LabelledGame":
        record = record_of(start, game)
        steps = record.replayed(start)
        value, values = record.outcome, []
        for ply, (state, _, _) in reversed(list(enumerate(steps))):
            known = exact(state) if exact else None
            value = record.solved.get(ply, value) if known is None else known
            values.append(value)
        return cls(record.opening.position, [str(move) for _, move, _ in steps], values[::-1])

    def examples(self, start: S) -> Iterator[Example[S]]:
        steps = walk(_root(start, self.position), self.moves)
        for (state, _, _), value in zip(steps, self.values, strict=True):
            if value is not None:
                yield Example(state, value)


def _root(start: S, position: str | None) -> S:
    return start if position is None else read_position(start, position)


def hold_out(games: Iterable[T], share: float = 0.1, *, seed: int = 0) -> tuple[list[T], list[T]]:
    """Split the games into those to learn from, and about `share` of them to test on.

    The positions of one game are too alike to be split, so copies of a game stay together too.

    >>> learning, testing = hold_out([f"game {n}" for n in range(1000)], 0.2)
    >>> len(learning), len(testing)
    (798, 202)
    """
    require_share("share", share)

    def is_held_out(game: object) -> bool:
        if isinstance(game, GameRecord):
            game = game.opening.position, *game.opening.moves, *game.moves
        return Random(f"{seed} {game}").random() < share

    learning, testing = partition(is_held_out, games)
    return list(learning), list(testing)


# The moves that masters chose


class Choice(NamedTuple, Generic[S_co]):
    """The positions that a player could move to, the index of the one `taken`, and its `sign`."""

    options: Sequence[S_co]
    taken: int
    sign: int


class Agreement(NamedTuple):
    """The `share` of the chosen moves that an evaluator rates best, and the share by `chance`."""

    choices: int
    share: float
    chance: float


def agreement(start: S, games: Iterable[GameRecord | Moves], evaluate: Evaluator[S]) -> Agreement:
    """How often a search of one ply would play the games' moves. A tie counts in part.

    >>> from games.tictactoe import Board, open_lines
    >>> agreement(Board(), ["4", "0"], open_lines).share
    0.5
    """
    hits, lucky_hits = [], []
    for options, taken, sign in choices(start, games):
        values = [sign * evaluate(option) for option in options]
        hits.append((values[taken] == max(values)) / values.count(max(values)))
        lucky_hits.append(1 / len(options))
    if not hits:
        raise LazytreeError("the games hold no choice between moves")
    return Agreement(len(hits), fmean(hits), fmean(lucky_hits))


def choices(start: S, games: Iterable[GameRecord | Moves]) -> Iterator[Choice[S]]:
    """The choices after each game's given opening, except where some move ends the game."""
    for game in games:
        record = record_of(start, game)
        for state, move, _ in record.replayed(start)[len(record.opening.moves) :]:
            if state.turn in (MAX, MIN) and len(moves := list(state.moves())) > 1:
                options = [state.play(each) for each in moves]
                if all(option.outcome() is None for option in options):
                    yield Choice(options, moves.index(move), state.turn.sign)


# Moves that a teacher or a table has scored, the bad ones as well as the good

MAX_MOVES = 12
COLUMNS = ["position", "move", "score"]
SEPARATORS = "\t;,"


def scored_moves(
    start: S,
    games: Iterable[GameRecord | Moves],
    teacher: Evaluator[S],
    *,
    max_moves: int = MAX_MOVES,
) -> Iterator[Example[S]]:
    """The positions that up to `max_moves` moves lead to at each turn, with the teacher's scores.

    The move that was played is among them, and the others are drawn at random.

    >>> from games.tictactoe import Board, open_lines
    >>> [example.value for example in scored_moves(Board(), ["4"], open_lines)]
    [4, 3, 2, 3, 2, 2, 3, 2, 3]
    """
    require_evaluator(teacher)
    require_count("max_moves", max_moves, least=1)
    for game in games:
        yield from ScoredGame.of(start, game, teacher, max_moves).examples(start)


class ScoredGame(NamedTuple):
    """A game as plain data: for each position in turn, MAX's value of some moves by their names."""

    position: str | None
    moves: list[str]
    scores: list[dict[str, float]]

    @classmethod
    def of(
        cls, start: S, game: GameRecord | Moves, teacher: Evaluator[S], max_moves: int = MAX_MOVES
    ) -> "ScoredGame":
        record = record_of(start, game)
        steps = record.replayed(start)
        names = [str(move) for _, move, _ in steps]
        random = Random(" ".join(names))

        def scores(state: S, played: object) -> dict[str, Any]:
            require_distinct_names(state, state.moves())
            others = [move for move in state.moves() if move != played]
            drawn = sorted(random.sample(range(len(others)), min(max_moves - 1, len(others))))
            after = {str(move): state.play(move) for move in [played, *(others[n] for n in drawn)]}
            going = {name: each for name, each in after.items() if each.outcome() is None}
            values = (estimated(value)[1] for value in values_of(list(going.values()), teacher))
            return dict(zip(going, map(plain_number, values), strict=True))

        scored = [{} if state.turn is CHANCE else scores(state, move) for state, move, _ in steps]
        return cls(record.opening.position, names, scored)

    def examples(self, start: S) -> Iterator[Example[S]]:
        root = _root(start, self.position)
        states = [root, *(after for _, _, after in walk(root, self.moves))]
        for state, scores in zip(states, self.scores, strict=False):
            named = {str(move): move for move in state.moves()} if scores else {}
            yield from (Example(state.play(named[name]), value) for name, value in scores.items())

    def __str__(self) -> str:
        """`hold_out` seeds its choice with this text, so a change would break old checkpoints."""
        return f"Marks(position={self.position!r}, moves={self.moves}, scores={self.scores})"


def read_scored_moves(path: str | PathLike[str], start: S) -> Iterator[Example[S]]:
    """The examples in a table that has a position, a move and the mover's score in each row."""
    return flatten(each.examples(start) for each in read_scores(Path(path), start))


def read_scores(path: Path, start: State) -> Iterator[ScoredGame]:
    """Gather the rows of each position in a table, leaving out the moves that end the game."""
    separator, table = _table(path)
    plain = number_normaliser((score for *_, score in table), separator)
    for position, rows in groupby(table, itemgetter(1)):
        scores: dict[str, float] = {}
        for line, _, name, text in rows:
            try:
                scores |= _scored(_root(start, position or None), name, plain(text))
            except LazytreeError as error:
                raise LazytreeError(f"{path}, line {line}: {error}") from None
        yield ScoredGame(position or None, [], [scores])


def _table(path: Path) -> tuple[str, list[tuple[int, str, str, str]]]:
    """The table's separator, and each row's line number, position, move and score."""
    lines = (each for each in read_lines(path) if not each[1].lstrip().startswith(("#", "```")))
    above, below = before_and_after(lambda each: not _layout(each[1]), join_quoted_lines(lines))
    stray = first([line for line, text in above if not is_title(text)], None)
    if not (layout := _layout(next(below, (0, ""))[1])):
        raise LazytreeError(f"{path} has no line that names the columns {', '.join(COLUMNS)}")
    if stray:
        raise LazytreeError(f"{path}, line {stray}: it is above the heading, but it is not a title")
    separator, columns, width = layout
    rows = []
    for line, text in below:
        if not any(cells := cells_of(text, separator)):
            continue
        if len(cells) <= max(columns) or any(cells[width:]):
            raise LazytreeError(
                f"{path}, line {line}: it has {plural(len(cells), 'column')}, and the heading "
                f'{width}; put quotes round a cell that holds "{separator}"'
            )
        position, move, score = (cells[at] for at in columns)
        rows.append((line, position, move, score))
    if not rows:
        raise LazytreeError(f"{path} has no row under its heading")
    return separator, rows


def _layout(header: str) -> tuple[str, list[int], int] | None:
    """If this is the heading: its separator, the indices of `COLUMNS`, and its width."""
    for separator in SEPARATORS:
        if set(COLUMNS) <= set(names := cells_of(header.lower(), separator)):
            return separator, [names.index(column) for column in COLUMNS], len(names)
    return None


def _scored(state: State, name: str, text: str) -> dict[str, float]:
    if state.turn not in (MAX, MIN):
        raise LazytreeError("the dice are to move in this position: add their roll to it")
    ((_, move, after),) = walk(state, [name])
    try:
        score = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        score = float("nan")
    if not isfinite(score):
        raise LazytreeError(f'the score "{one_line(text, 40)}" is not a number')
    return {} if after.outcome() is not None else {str(move): score * state.turn.sign}
