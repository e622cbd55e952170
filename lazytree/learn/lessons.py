"""What a learner is shown: positions, each with the value that it should have."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeVar

from more_itertools import partition

from lazytree.errors import require_share
from lazytree.game import State
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.states.notation import Moves, walk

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
