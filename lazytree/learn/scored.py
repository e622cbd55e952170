"""Examples from moves that a teacher has scored, the bad ones as well as the good."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

from lazytree.errors import require_count
from lazytree.game import CHANCE, State
from lazytree.learn.lessons import Example
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.search.batching import values_of
from lazytree.search.scoring import Evaluator, estimated, require_evaluator
from lazytree.states.notation import Moves, require_distinct_names, walk
from lazytree.wording import plain_number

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
