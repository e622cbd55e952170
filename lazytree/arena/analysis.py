"""A finished game, judged move by move by a search that sees further than its players did."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from attrs import frozen
from toolz import compose_left, identity

from lazytree.arena.players import Player, Seat
from lazytree.arena.records import GameRecord, Seen, record_of, winner
from lazytree.errors import LimitError, require_count
from lazytree.game import MAX, MIN, State, Turn, Watch
from lazytree.limits import budget
from lazytree.notation import Moves
from lazytree.presets import solution, tuned
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator

SOLVING_NODES = 200_000


class Note(NamedTuple):
    """One move: what its player had `seen`, and the judge's results for it and for the `best`."""

    number: int
    state: Any
    move: Any
    seen: Seen | None
    played: Result
    best: Result
    exact: bool

    @property
    def cost(self) -> float | None:
        """What the move gave away, unless that would compare an outcome with an estimate."""
        comparable = self.exact or self.played.decided == self.best.decided
        return abs(self.best.value - self.played.value) if comparable else None

    def is_lost(self, verdict: Result | Seen | None) -> bool:
        """Whether the verdict is that the mover loses by force."""
        if verdict is None or not verdict.decided:
            return False
        return winner(verdict.value) not in (None, self.state.turn)


@frozen
class Analysis:
    """The notes on a game, and the moves at which its `loser`, if it has one, lost it."""

    notes: tuple[Note, ...]
    depth: int
    loser: Turn | None

    @property
    def losing_move(self) -> Note | None:
        """The loser's last move into a forced loss, or failing one, its costliest by estimate."""
        open_ones = [note for note in self._losers_notes() if not note.is_lost(note.best)]
        fatal = [note for note in open_ones if note.is_lost(note.played)]
        costly = (note for note in open_ones if note.cost)
        return fatal[-1] if fatal else max(costly, key=lambda note: note.cost or 0, default=None)

    @property
    def first_proof(self) -> Note | None:
        """The move from which the judge proves the loss."""
        return self._from_which_on("played")

    @property
    def first_sight(self) -> Note | None:
        """The move from which the loser saw it."""
        return self._from_which_on("seen")

    def _from_which_on(self, verdict: str) -> Note | None:
        earliest = None
        for note in reversed(self._losers_notes()):
            if not note.is_lost(getattr(note, verdict)):
                break
            earliest = note
        return earliest

    def _losers_notes(self) -> list[Note]:
        return [note for note in self.notes if note.state.turn is self.loser]


def analyse(
    state: State,
    game: GameRecord | Moves,
    evaluate: Evaluator,
    *,
    depth: int | None = None,
    nodes: int = SOLVING_NODES,
    player: Player | None = None,
    watch: Watch = identity,
) -> Analysis:
    """Judge each move: exactly, back from the end while `nodes` boards solve it, then to `depth`.

    Where the record lacks what a player saw, `player` is asked what it would have.

    >>> from games.tictactoe import Board, open_lines
    >>> mistake = analyse(Board(), "4 1 0 8 3 5 6", open_lines).losing_move
    >>> mistake.number, mistake.move, mistake.played.value, mistake.best.value
    (2, 1, 1, 0)
    """
    record = record_of(state, game)
    depth = _beyond_the_players(record) if depth is None else depth
    require_count("depth", depth, least=1)
    given = len(record.opening.moves)
    steps = list(
        enumerate(zip(record.replayed(state)[given:], record.seen, strict=True), given + 1)
    )

    def solved(state: State, depth: int) -> Result:
        return solution(state, watch=compose_left(budget(nodes=nodes), watch))

    def estimated(state: State, depth: int) -> Result:
        return tuned(evaluate, depth=depth, watch=watch)(state)

    def notes() -> Iterator[Note]:
        for judge in solved, estimated:
            with suppress(*[LimitError] if judge is solved else []):
                while steps:
                    number, ((before, move, after), seen) = steps[-1]
                    best = judge(before, depth)
                    # One ply less, so that both lines end at the same horizon.
                    played = best if move == best.move else _after(move, judge(after, depth - 1))
                    seen = seen or _would_see(player, before)
                    steps.pop()
                    is_exact = judge is solved or bool(best.solved and played.solved)
                    yield Note(number, before, move, seen, played, best, is_exact)

    loser = {MAX: MIN, MIN: MAX}.get(winner(record.outcome or 0))  # type: ignore[arg-type]
    return Analysis(tuple(notes())[::-1], depth, loser)


def _beyond_the_players(record: GameRecord) -> int:
    """Two plies more than their usual depth, and from 6 to 8."""
    depths = [seen.depth for seen in record.seen if seen and not seen.decided]
    return min(8, max([4, *depths]) + 2)


def _after(move: Any, result: Result) -> Result:
    return Result(result.value, (move, *result.line), result.decided, solved=result.solved)


def _would_see(player: Player | None, state: State) -> Seen | None:
    choice = None if player is None else Seat(Random(0)).ask(deepcopy(player), state)
    return Seen.of(choice) if isinstance(choice, Result) else None
