"""A finished game, judged move by move by a search that sees further than its players did."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from attrs import evolve, frozen
from toolz import identity

from lazytree.arena.players import Locker, Player, Seat
from lazytree.copying import Copy
from lazytree.endgames.solution import solution
from lazytree.errors import LimitError, require_count
from lazytree.game import CHANCE, Horizon, State, Turn, Watch
from lazytree.presets import preset_for
from lazytree.protocols import has_chance
from lazytree.records.record import GameRecord, Seen, record_of
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.notation import Moves
from lazytree.states.outcomes import draw_value, winner

SOLVING_NODES = 200_000
SOLVING_NODES_WITH_DICE = 20_000  # each ply further back multiplies the work so much more


class Note(NamedTuple):
    """One move: what its player had `seen`, and the judge's results for it and for the `best`."""

    number: int
    state: Any
    move: Any
    seen: Seen | None
    played: Result
    best: Result
    depth: int | None
    draw_value: float | None = 0

    @property
    def exact(self) -> bool:
        return self.depth is None

    @property
    def cost(self) -> float | None:
        """What the move gave away, unless that would compare an outcome with an estimate."""
        is_alike = self.draw_value is None or self.played.decided == self.best.decided
        comparable = self.exact or is_alike
        return abs(self.best.value - self.played.value) if comparable else None

    def is_lost(self, verdict: Result | Seen | None) -> bool:
        """Whether the verdict is that the mover loses by force."""
        if verdict is None or not verdict.decided:
            return False
        return winner(verdict.value, self.draw_value) not in (None, self.state.turn)


@frozen
class Analysis:
    """The notes on a game, and the moves at which its `loser`, if it has one, lost it."""

    notes: tuple[Note, ...]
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
    start: State,
    game: GameRecord | Moves,
    evaluate: Evaluator,
    *,
    depth: int | None = None,
    min_depth: int = 6,
    nodes: int | None = None,
    player: Player | None = None,
    solver: Callable[..., Any] | None = None,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Analysis:
    """Judge each move: exactly, back from the end while `nodes` boards solve it, then to `depth`.

    The default depth is one more than the player's, and at least `min_depth`. Where the record
    lacks what a player saw, `player` is asked what it would have. `solver` is a preset of the
    game's own for endings, and `horizon` makes the stage that cuts the tree at a depth.

    >>> from games.tictactoe import Board, open_lines
    >>> mistake = analyse(Board(), "4 1 0 8 3 5 6", open_lines).losing_move
    >>> mistake.number, mistake.move, mistake.played.value, mistake.best.value
    (2, 1, 1, 0)
    """
    if depth is not None:
        require_count("depth", depth, least=1)
    if nodes is None:
        nodes = SOLVING_NODES_WITH_DICE if has_chance(start) else SOLVING_NODES
    record, draw = record_of(start, game), draw_value(start)
    given, steps = len(record.opening.moves), record.replayed(start)
    moves, can_solve = tuple(move for _, move, _ in steps), True

    def solved(state: State, depth: int) -> Result:
        return solution(state, solver=solver, nodes=nodes, watch=watch)

    def estimated(state: State, depth: int) -> Result:
        return preset_for(state)(evaluate, depth=depth, horizon=horizon, watch=watch)(state)

    def note(index: int) -> Note:
        nonlocal can_solve
        before, move, _ = steps[index]
        seen = record.seen[index - given] or _would_see(player, before, moves[:index])
        if can_solve:
            try:
                played, best = _judged(solved, before, move, 0)
                return Note(index + 1, before, move, seen, played, best, None, draw)
            except LimitError:
                can_solve = False  # an earlier position would be harder still
        reach = depth or max(min_depth, seen.depth + 1 if seen else 0)
        played, best = _judged(estimated, before, move, reach)
        is_exact = played.solved and best.solved
        return Note(index + 1, before, move, seen, played, best, None if is_exact else reach, draw)

    choices = [index for index in range(given, len(steps)) if steps[index][0].turn is not CHANCE]
    backwards = [note(index) for index in reversed(choices)]
    won = None if record.outcome is None else winner(record.outcome, draw)
    return Analysis(tuple(reversed(backwards)), loser=won and won.rival)


def _judged(
    judge: Callable[[State, int], Result], state: State, move: Any, depth: int
) -> tuple[Result, Result]:
    """The result of `move`, and the best one. Both lines end at the same horizon."""
    if (best := judge(state, depth)).move == move:
        return best, best
    rest = judge(state.play(move), depth - 1)
    return evolve(rest, line=(move, *rest.line)), best


def _would_see(player: Player | None, state: State, moves: tuple[Any, ...]) -> Seen | None:
    if player is None:
        return None
    with Locker() as locker:
        choice = Seat(Random(0), moves=moves, locker=locker).ask(Copy(player), state)
    return Seen.of(choice) if isinstance(choice, Result) else None
