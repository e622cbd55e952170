"""Analysing a game move by move, with a search that looks further than its players did."""

from collections.abc import Callable
from itertools import takewhile
from random import Random
from typing import NamedTuple

from attrs import evolve, frozen
from more_itertools import last
from toolz import identity

from lazytree.arena.players import Locker, Player, Seat
from lazytree.copying import Copy
from lazytree.endgames.solution import solution
from lazytree.errors import LimitError, require_count
from lazytree.game import CHANCE, Horizon, State, Turn, Watch
from lazytree.presets import Preset, preset_for
from lazytree.protocols import has_chance
from lazytree.records.record import GameRecord, Seen, record_of
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.notation import Moves
from lazytree.states.outcomes import draw_value, winner

SOLVING_NODES = 200_000
SOLVING_NODES_WITH_DICE = 20_000  # with dice, each extra ply costs far more


class Note(NamedTuple):
    """One analysed move: what its player had `seen`, and the results of it and of the best move.

    `depth` is the depth of the analysis, or None if the results are exact.
    """

    number: int
    state: State
    move: object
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
        """How much worse the move is than the best, or None if only one value is an estimate."""
        if self.exact or self.draw_value is None or self.played.decided == self.best.decided:
            return abs(self.best.value - self.played.value)
        return None

    def is_lost(self, verdict: Result | Seen | None) -> bool:
        """Whether the verdict says that the player of this move loses by force."""
        if verdict is None or not verdict.decided:
            return False
        return winner(verdict.value, self.draw_value) not in (None, self.state.turn)


@frozen
class Analysis:
    """A note on each move of a game, and the moves at which the `loser`, if any, lost it."""

    notes: tuple[Note, ...]
    loser: Turn | None

    @property
    def losing_move(self) -> Note | None:
        """The loser's last move into a forced loss, or else the one that cost it the most."""
        not_yet_lost = [note for note in self._losers_notes() if not note.is_lost(note.best)]
        fatal = [note for note in not_yet_lost if note.is_lost(note.played)]
        costly = (note for note in not_yet_lost if note.cost)
        return fatal[-1] if fatal else max(costly, key=lambda note: note.cost or 0, default=None)

    @property
    def first_proof(self) -> Note | None:
        """The loser's move from which the analysis proves that the game is lost."""
        return self._lost_since(lambda note: note.played)

    @property
    def first_sight(self) -> Note | None:
        """The move from which the loser's own search saw that the game was lost."""
        return self._lost_since(lambda note: note.seen)

    def _lost_since(self, verdict: Callable[[Note], Result | Seen | None]) -> Note | None:
        backwards = reversed(self._losers_notes())
        return last(takewhile(lambda note: note.is_lost(verdict(note)), backwards), None)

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
    solver: Callable[..., Preset] | None = None,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Analysis:
    """Compare each move with the best one, working backwards from the end of the game.

    Positions are solved exactly for as long as `nodes` boards are enough, by the game's own
    `solver` if one is first. Earlier ones are searched to `depth`, where `horizon` cuts the tree.
    The default is one ply more than the player searched, and at least `min_depth`. If the
    record does not say what a player saw, `player` is asked.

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
    first, steps = len(record.opening.moves), record.replayed(start)
    moves, can_solve = tuple(move for _, move, _ in steps), True

    def solved(state: State, depth: int) -> Result:
        return solution(state, solver=solver, nodes=nodes, watch=watch)

    def estimated(state: State, depth: int) -> Result:
        return preset_for(state)(evaluate, depth=depth, horizon=horizon, watch=watch)(state)

    def note(index: int) -> Note:
        nonlocal can_solve
        before, move, _ = steps[index]
        seen = record.seen[index - first] or _would_see(player, before, moves[:index])
        if can_solve:
            try:
                played, best = _played_and_best(solved, before, move, 0)
                return Note(index + 1, before, move, seen, played, best, None, draw)
            except LimitError:
                can_solve = False  # an earlier position would be harder still
        reach = depth or max(min_depth, seen.depth + 1 if seen else 0)
        played, best = _played_and_best(estimated, before, move, reach)
        is_exact = played.solved and best.solved
        return Note(index + 1, before, move, seen, played, best, None if is_exact else reach, draw)

    choices = [index for index in range(first, len(steps)) if steps[index][0].turn is not CHANCE]
    backwards = [note(index) for index in reversed(choices)]
    won = None if record.outcome is None else winner(record.outcome, draw)
    return Analysis(tuple(reversed(backwards)), loser=won and won.rival)


def _played_and_best(
    search: Callable[[State, int], Result], state: State, move: object, depth: int
) -> tuple[Result, Result]:
    """The results of `move` and of the best move, both searched to the same horizon."""
    if (best := search(state, depth)).move == move:
        return best, best
    rest = search(state.play(move), depth - 1)
    return evolve(rest, line=(move, *rest.line)), best


def _would_see(player: Player | None, state: State, moves: tuple[object, ...]) -> Seen | None:
    if player is None:
        return None
    with Locker() as locker:
        choice = Seat(Random(0), moves=moves, locker=locker).ask(Copy(player), state)
    return Seen.of(choice) if isinstance(choice, Result) else None
