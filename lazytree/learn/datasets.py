"""What a learner is shown: positions with their values, masters' choices, and scored moves."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from math import isfinite
from operator import itemgetter
from os import PathLike
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from more_itertools import before_and_after, first, flatten, partition

from lazytree.errors import LazytreeError, require_count, require_share
from lazytree.game import CHANCE, MAX, MIN, State
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.search.expectimax import values_of
from lazytree.search.scoring import Evaluator, estimated, require_evaluator
from lazytree.states.notation import Moves, read_position, require_distinct_names, walk
from lazytree.storage.text import cells_of, read_lines, whole_rows, with_points
from lazytree.titles import is_title
from lazytree.wording import one_line, plain_number, plural

# --- What a learner is shown: positions, each with the value that it should have.

Game = TypeVar("Game", bound=GameRecord | Moves)

Exact = Callable[[Any], float | None]
"""The outcome under best play, where a solver can find it in good time."""


class Example(NamedTuple):
    state: Any
    value: float


class Lesson(NamedTuple):
    """One game's examples as plain data: a value, or None, for the position before each move."""

    position: str | None
    moves: list[str]
    values: list[float | None]

    def examples(self, start: State) -> Iterator[Example]:
        steps = walk(Opening(self.position).root(start), self.moves)
        for (state, _, _), value in zip(steps, self.values, strict=True):
            if value is not None:
                yield Example(state, value)


def examples(
    start: State, games: Iterable[GameRecord | Moves], *, exact: Exact | None = None
) -> Iterator[Example]:
    """Each position of the games with the game's outcome, or with the next value that is `exact`.

    A value that a record has as `solved` is exact too. So a late blunder blames no earlier move.

    >>> from games.nim import Board
    >>> [example.value for example in examples(Board((1, 2)), ["2:1 1:1 2:1"])]
    [1, 1, 1]
    """
    for game in games:
        yield from lesson_of(start, game, exact).examples(start)


def lesson_of(start: State, game: GameRecord | Moves, exact: Exact | None) -> Lesson:
    record = record_of(start, game)
    steps = record.replayed(start)
    value, values = record.outcome, []
    for ply, (state, _, _) in reversed(list(enumerate(steps))):
        known = exact(state) if exact else None
        value = record.solved.get(ply, value) if known is None else known
        values.append(value)
    return Lesson(record.opening.position, [str(move) for _, move, _ in steps], values[::-1])


def hold_out(
    games: Iterable[Game], share: float = 0.1, *, seed: int = 0
) -> tuple[list[Game], list[Game]]:
    """The games to learn from, and about `share` of them to test on.

    The positions of one game are too alike to be split, and so are two copies of a game.

    >>> learning, testing = hold_out([f"game {n}" for n in range(1000)], 0.2)
    >>> len(learning), len(testing)
    (798, 202)
    """
    require_share("share", share)

    def is_held_out(game: Game) -> bool:
        played = game
        if isinstance(game, GameRecord):
            played = game.opening.position, *game.opening.moves, *game.moves  # type: ignore[assignment]
        return Random(f"{seed} {played}").random() < share

    learning, testing = partition(is_held_out, games)
    return list(learning), list(testing)


# --- The choices that players made in their games, and how often an evaluator makes the same.


class Choice(NamedTuple):
    """The positions that a player could move to, which it took, and +1 if it is MAX, or −1."""

    options: list[Any]
    taken: int
    sign: int


class Agreement(NamedTuple):
    """The `share` of the choices that an evaluator rates best, and that which `chance` would."""

    choices: int
    share: float
    chance: float


def agreement(start: State, games: Iterable[GameRecord | Moves], evaluate: Evaluator) -> Agreement:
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


def choices(start: State, games: Iterable[GameRecord | Moves]) -> Iterator[Choice]:
    """Nobody chose a given opening. Where a move ends the game, a search asks no evaluator."""
    for game in games:
        record = record_of(start, game)
        for state, move, _ in record.replayed(start)[len(record.opening.moves) :]:
            if state.turn in (MAX, MIN) and len(moves := list(state.moves())) > 1:
                options = [state.play(each) for each in moves]
                if all(option.outcome() is None for option in options):
                    yield Choice(options, moves.index(move), state.turn.sign)


# --- Examples from moves that a teacher has scored, the bad ones as well as the good.

MAX_MOVES = 12


class Marks(NamedTuple):
    """A game as plain data: for each position in turn, MAX's value of some moves by their names."""

    position: str | None
    moves: list[str]
    scores: list[dict[str, float]]

    def examples(self, start: State) -> Iterator[Example]:
        root = Opening(self.position).root(start)
        states = [root, *(after for _, _, after in walk(root, self.moves))]
        for state, scores in zip(states, self.scores, strict=False):
            named = {str(move): move for move in state.moves()} if scores else {}
            yield from (Example(state.play(named[name]), value) for name, value in scores.items())


def scored_moves(
    start: State,
    games: Iterable[GameRecord | Moves],
    teacher: Evaluator,
    *,
    max_moves: int = MAX_MOVES,
) -> Iterator[Example]:
    """At each choice in the games, up to `max_moves` moves: what each leads to, and its score.

    The move that was played is among them, and the others are drawn at random.

    >>> from games.tictactoe import Board, open_lines
    >>> [example.value for example in scored_moves(Board(), ["4"], open_lines)]
    [4, 3, 2, 3, 2, 2, 3, 2, 3]
    """
    require_evaluator(teacher)
    require_count("max_moves", max_moves, least=1)
    for game in games:
        yield from marks_of(start, teacher, game, max_moves).examples(start)


def marks_of(
    start: State, teacher: Evaluator, game: GameRecord | Moves, max_moves: int = MAX_MOVES
) -> Marks:
    record = record_of(start, game)
    steps = record.replayed(start)
    names = [str(move) for _, move, _ in steps]
    random = Random(" ".join(names))

    def scores(state: Any, played: Any) -> dict[str, Any]:
        require_distinct_names(state, state.moves())
        others = [move for move in state.moves() if move != played]
        drawn = sorted(random.sample(range(len(others)), min(max_moves - 1, len(others))))
        after = {str(move): state.play(move) for move in [played, *(others[at] for at in drawn)]}
        going = {name: each for name, each in after.items() if each.outcome() is None}
        values = values_of(list(going.values()), teacher)
        return {name: plain_number(estimated(v)[1]) for name, v in zip(going, values, strict=True)}

    marked = [{} if state.turn is CHANCE else scores(state, move) for state, move, _ in steps]
    return Marks(record.opening.position, names, marked)


# --- A table of scored moves, as a spreadsheet saves it: a position, a move and a score a row.

COLUMNS = ["position", "move", "score"]
SEPARATORS = "\t;,"


def read_scored_moves(path: str | PathLike[str], start: State) -> Iterator[Example]:
    """The position that each move leads to, with its score. In the file, that is the mover's."""
    return flatten(marks.examples(start) for marks in read_marks(Path(path), start))


def read_marks(path: Path, start: State) -> Iterator[Marks]:
    """The rows of each position together. A move that ends the game teaches nothing."""
    separator, table = _table(path)
    plain = with_points((score for *_, score in table), separator)
    for position, rows in groupby(table, itemgetter(1)):
        scores: dict[str, float] = {}
        for line, _, name, text in rows:
            try:
                state = read_position(start, position) if position else start
                scores |= _scored(state, name, plain(text))
            except LazytreeError as error:
                raise LazytreeError(f"{path}, line {line}: {error}") from None
        yield Marks(position or None, [], [scores])


def _table(path: Path) -> tuple[str, list[tuple[int, str, str, str]]]:
    """The separator, and each row's line, position, move and score."""
    lines = (each for each in read_lines(path) if not each[1].lstrip().startswith(("#", "```")))
    above, below = before_and_after(lambda each: not _layout(each[1]), whole_rows(lines))
    stray = first([line for line, text in above if not is_title(text)], None)
    if not (layout := _layout(next(below, (0, ""))[1])):
        raise LazytreeError(f"{path} has no line that names the columns {', '.join(COLUMNS)}")
    if stray:
        raise LazytreeError(f"{path}, line {stray}: it is above the heading, but it is no title")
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
    """The separator, where our columns are, and how many there are in all."""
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
