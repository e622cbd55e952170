"""Samuel's learning by generalisation: Alpha learns while it plays Beta, which holds still."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from math import isclose
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from attrs import asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import iterate, last

from lazytree.arena.playing import extended, play
from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import MAX, MIN, Horizon, State, Turn, game_tree
from lazytree.learn.named_terms import IsQuiet, always, fixed_part, terms_of
from lazytree.learn.runs import Job
from lazytree.parts import described
from lazytree.piping import pipe
from lazytree.records.record import Opening
from lazytree.search.alphabeta import alphabeta
from lazytree.search.result import Result
from lazytree.search.scoring import sign
from lazytree.stages import prune
from lazytree.states.outcomes import draw_value

# --- Alpha's polynomial in Samuel's generalisation: how it is corrected, renewed and reset.

CAUTION = 200
"""A new term's correlation starts as if so many errors had had nothing to do with it."""

PACE = 0.02
"""The share of the way to its goal that a weight goes at each correction."""

MOST_TALLIES = 300


class Term(NamedTuple):
    """Its `correlation` is over its `uses`, and its `tally` is how often that was the least."""

    name: str
    weight: float = 0
    correlation: float = 0
    uses: int = 0
    tally: int = 0


class Alpha(NamedTuple):
    """The terms in use, and the queue of those that wait."""

    active: tuple[Term, ...]
    reserve: tuple[Term, ...] = ()

    @property
    def weights(self) -> dict[str, float]:
        return {term.name: term.weight for term in self.active}


def corrected(alpha: Alpha, values: Mapping[str, float], error: float, gain: float) -> Alpha:
    """The backed-up score was higher by `error` than the static one of the terms' `values`.

    Each term's running correlation takes in whether its sign was the error's, and its weight
    moves toward `gain` times that correlation.

    >>> alpha = corrected(Alpha((Term("up"), Term("down"))), {"up": 3, "down": -1}, 0.5, gain=10)
    >>> alpha.weights["up"] > 0 > alpha.weights["down"]
    True
    """

    def learned(term: Term) -> Term:
        if not (agreement := sign(values.get(term.name, 0) * error)):
            return term
        uses = term.uses + 1
        correlation = term.correlation + (agreement - term.correlation) / (uses + CAUTION)
        weight = term.weight + PACE * (gain * correlation - term.weight)
        return Term(term.name, weight, correlation, uses, term.tally)

    return Alpha(tuple(map(learned, alpha.active)), alpha.reserve)


def renewed(alpha: Alpha) -> Alpha:
    """Tally the term that correlates least. Past a limit, it gives way to the first that waits."""
    if not alpha.reserve:
        return alpha
    least = min(alpha.active, key=lambda term: abs(term.correlation))
    if least.tally + 1 < MOST_TALLIES:
        return _with(alpha, least, least._replace(tally=least.tally + 1))
    first, *others = alpha.reserve
    return Alpha(_with(alpha, least, first).active, (*others, least._replace(weight=0, tally=0)))


def reset(alpha: Alpha) -> Alpha:
    """Set the largest weight to 0. It grows again only for as long as its correlation holds."""
    largest = max(alpha.active, key=lambda term: abs(term.weight))
    return _with(alpha, largest, largest._replace(weight=0))


def _with(alpha: Alpha, old: Term, new: Term) -> Alpha:
    return Alpha(tuple(new if term is old else term for term in alpha.active), alpha.reserve)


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


# --- Generalisation, saved as it goes, with Beta tried now and then against the fixed terms alone.

POINTS, TRIAL_OPENINGS, GAMES_A_SAVE = 10, 20, 10


@frozen
class DuelCourse:
    job: Job
    duel: Duel
    self_play: int = 1200

    def run(self) -> Linear:
        duel = self.duel
        self.job.checkpoints.begin(
            self._settings() | {"features": described(duel.base)},
            duel.start,
            features=duel.base.features,
            is_quiet=duel.is_quiet,
            search=lambda state: duel.search(duel.base, state).value,
        )
        rivals, curve = self._resumed()
        for number in self.job.counted(
            "games of self-play", range(rivals.games + 1, self.self_play + 1)
        ):
            rivals = self.duel.after_a_game(rivals)
            if (self.self_play - number) % max(self.self_play // POINTS, GAMES_A_SAVE) == 0:
                curve.append(self._point(rivals))
            if number % GAMES_A_SAVE == 0:
                self.job.checkpoints.save(
                    "latest", [rivals._replace(beta=rivals.beta.weights), curve]
                )
        events = {"takeovers": rivals.takeovers, "resets": rivals.resets}
        return evolve(rivals.beta, notes=self._settings() | events | {"curve": curve})

    def _resumed(self) -> tuple[Rivals, list[dict[str, Any]]]:
        if "latest" not in self.job.checkpoints:
            return self.duel.novices(), [{"games": 0, "score": 0.5, "weights": {}}]
        (terms, weights, *counts), curve = self.job.checkpoints.load("latest")
        alpha = Alpha(*(tuple(map(Term._make, each)) for each in terms))
        return Rivals(alpha, evolve(self.duel.base, weights=weights), *counts), curve

    def _point(self, rivals: Rivals) -> dict[str, Any]:
        """Every point is from the same openings, so that the curve shows the learning, not luck."""
        count = min(TRIAL_OPENINGS, self.self_play)
        results = (self._trial(rivals.beta, n, side) for n in range(count) for side in (MAX, MIN))
        score = (1 + fmean(results)) / 2
        return {"games": rivals.games, "score": score, "weights": rivals.alpha.weights}

    def _trial(self, beta: Linear, number: int, side: Turn) -> int:
        duel = self.duel
        players = (partial(duel.search, beta if turn is side else duel.base) for turn in (MAX, MIN))
        game = islice(play(duel.opening(f"trial {number}"), *players), duel.max_plies + 1)
        return duel.result(last(game).state, side)

    def _settings(self) -> dict[str, object]:
        return {
            "method": "generalisation",
            "game": self.duel.base.game,
            "self_play": self.self_play,
            "horizon": described(self.duel.horizon(self.duel.depth)),
            **asdict(self.duel, filter=exclude("base", "start", "horizon", "depth", "is_quiet")),
        }
