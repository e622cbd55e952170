"""Samuel's learning by generalisation: Alpha learns while it plays Beta, which holds still."""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import isclose
from random import Random
from typing import NamedTuple

from attrs import evolve, frozen
from more_itertools import iterate

from lazytree.arena.openings import extended
from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import MAX, MIN, Horizon, State, Turn, game_tree
from lazytree.learn.alpha import Alpha, Term, corrected, renewed, reset
from lazytree.learn.named_terms import IsQuiet, always, fixed_part, terms_of
from lazytree.piping import pipe
from lazytree.records.record import Opening
from lazytree.search.alphabeta import alphabeta
from lazytree.search.result import Result
from lazytree.search.scoring import sign
from lazytree.stages import prune
from lazytree.states.outcomes import draw_value

DEPTH, PLIES, MAX_PLIES = 2, 4, 60
ACTIVE, GAIN, PATIENCE, WINS_TO_TAKE_OVER = 16, 10, 3, 2


class Rivals(NamedTuple):
    """The two after so many `games`. The `streak` is Alpha's wins in a row, or minus its losses."""

    alpha: Alpha
    beta: Linear
    games: int = 0
    streak: int = 0
    takeovers: int = 0
    resets: int = 0


def generalisation(
    start: State,
    features: Features,
    *,
    fixed: Mapping[str, float] | None = None,
    is_quiet: IsQuiet = always,
    depth: int = DEPTH,
    horizon: Horizon = prune,
    plies: int = PLIES,
    max_plies: int = MAX_PLIES,
    active: int = ACTIVE,
    gain: float = GAIN,
    patience: int | None = PATIENCE,
    seed: int = 0,
) -> Iterator[Rivals]:
    """The rivals after each game, without end. Beta is the evaluator to keep.

    A game has `plies` random moves, and up to `max_plies` more by a search to `horizon(depth)`.
    Then the `fixed` terms, whose weights are never learned, say who has won. Alpha has so many
    `active` terms, weights of `gain` times their correlations, and a reset after `patience` lost
    games, unless that is None.

    >>> from games.checkers import FIXED, Board, samuel_terms
    >>> rivals = next(generalisation(Board(), samuel_terms, fixed=FIXED))
    >>> len(rivals.alpha.active), len(rivals.alpha.reserve), rivals.beta.weights
    (16, 22, {'material': 8})
    """
    base = fixed_part(features, start, fixed)
    duel = Duel(
        base, start, horizon, depth, is_quiet, plies, max_plies, active, gain, patience, seed
    )
    return islice(iterate(duel.after_a_game, duel.novices()), 1, None)


@frozen
class Duel:
    """The rules of `generalisation`, a game at a time. `base` has the fixed terms alone."""

    base: Linear
    start: State
    horizon: Horizon = prune
    depth: int = DEPTH
    is_quiet: IsQuiet = always
    plies: int = PLIES
    max_plies: int = MAX_PLIES
    active: int = ACTIVE
    gain: float = GAIN
    patience: int | None = PATIENCE
    seed: int = 0

    def novices(self) -> Rivals:
        """Every weight is 0, and the seed says which terms begin in the reserve."""
        names = terms_of(self.base, self.start)
        if not (terms := [Term(name) for name in names if name not in self.base.weights]):
            raise LazytreeError(
                "there is nothing to learn: the start has no term that is not fixed"
            )
        Random(self.seed).shuffle(terms)
        return Rivals(Alpha(tuple(terms[: self.active]), tuple(terms[self.active :])), self.base)

    def after_a_game(self, rivals: Rivals) -> Rivals:
        side, state = (MAX, MIN)[rivals.games % 2], self.opening(rivals.games)
        alpha, end = self._game(rivals.alpha, rivals.beta, side, state)
        rivals = rivals._replace(alpha=alpha, games=rivals.games + 1)
        return self.judged(rivals, self.result(end, side))

    def judged(self, rivals: Rivals, result: int) -> Rivals:
        """A run of wins gives Beta Alpha's weights, and one of losses resets Alpha."""
        streak = rivals.streak + result if rivals.streak * result >= 0 else result
        if streak == WINS_TO_TAKE_OVER:
            beta = self.evaluator(rivals.alpha)
            return rivals._replace(beta=beta, streak=0, takeovers=rivals.takeovers + 1)
        if -streak == self.patience:
            return rivals._replace(alpha=reset(rivals.alpha), streak=0, resets=rivals.resets + 1)
        return rivals._replace(streak=streak)

    def _game(self, alpha: Alpha, beta: Linear, side: Turn, state: State) -> tuple[Alpha, State]:
        earlier = None
        for _ in range(self.max_plies):
            if state.outcome() is not None:
                break
            best = self.search(self.evaluator(alpha) if state.turn is side else beta, state)
            if state.turn is side:
                alpha = alpha if earlier is None else self._taught(alpha, earlier, best)
                earlier = state if self.is_quiet(state) else None
            state = state.play(best.move)
        return alpha, state

    def _taught(self, alpha: Alpha, earlier: State, later: Result) -> Alpha:
        """Compare the static score of a position with the score backed up one turn later."""
        static = self.evaluator(alpha)(earlier)
        is_won = later.decided and later.value != self.base.offset
        error = later.value - (self.base.offset if is_won else static)
        if isclose(error, 0, abs_tol=1e-9):
            return alpha
        return renewed(corrected(alpha, terms_of(self.base, earlier), error, self.gain))

    def evaluator(self, alpha: Alpha) -> Linear:
        return evolve(self.base, weights=self.base.weights | alpha.weights)

    def search(self, evaluate: Linear, state: State) -> Result:
        return pipe(state, game_tree, self.horizon(self.depth), alphabeta(evaluate))

    def opening(self, number: object) -> State:
        opening = extended(self.start, Opening(), self.plies, f"{self.seed} {number}")
        return opening.reached(self.start)

    def result(self, end: State, side: Turn) -> int:
        """1 if `side` has won or is ahead, −1 if the other, or else 0."""
        outcome = end.outcome()
        value = self.base(end) if outcome is None else outcome
        return sign(value - self.base.offset) * side.sign

    def __attrs_post_init__(self) -> None:
        require_count("depth", self.depth, least=1)
        require_count("plies", self.plies)
        require_count("max_plies", self.max_plies, least=1)
        require_count("active", self.active, least=1)
        require_count("patience", 1 if self.patience is None else self.patience, least=1)
        require_amount("gain", self.gain)
        if draw_value(self.start) is None:
            raise LazytreeError("generalisation learns by who wins, and this draw_value is None")
