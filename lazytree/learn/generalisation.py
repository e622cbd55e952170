"""Samuel's learning by generalisation: Alpha learns while it plays Beta, which does not learn."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from math import isclose
from random import Random
from statistics import fmean
from typing import Generic, NamedTuple

from attrs import asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import iterate, last

from lazytree.arena.playing import play, with_random_moves
from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import MAX, MIN, Horizon, S, State, Turn, game_tree
from lazytree.learn.book_learning import IsQuiet, always, fixed_part, terms_of
from lazytree.learn.runs import Notes, TrainingRun
from lazytree.parts import described
from lazytree.piping import pipe
from lazytree.records.record import Opening
from lazytree.search.alphabeta import alphabeta
from lazytree.search.result import Result
from lazytree.search.scoring import sign
from lazytree.stages import prune
from lazytree.states.notation import replay
from lazytree.states.outcomes import draw_value

DEPTH, PLIES, MAX_PLIES = 2, 4, 60
ACTIVE, GAIN, PATIENCE, WINS_TO_TAKE_OVER = 16, 10, 3, 2
MAX_TALLY = 300

PRIOR_USES = 200
"""A new term's correlation starts as if this many errors had been unrelated to the term."""

STEP_SIZE = 0.02
"""The share of the way to its goal that a weight moves at each correction."""


class Term(NamedTuple):
    """One term of Alpha's polynomial.

    `correlation` is that of its sign with the error's, over `uses` corrections. `tally` counts how
    often it had the weakest correlation of all the terms.
    """

    name: str
    weight: float = 0
    correlation: float = 0
    uses: int = 0
    tally: int = 0


class Alpha(NamedTuple):
    """The learning player: the terms that it uses, and a queue of those in reserve."""

    active: tuple[Term, ...]
    reserve: tuple[Term, ...] = ()

    @property
    def weights(self) -> dict[str, float]:
        return {term.name: term.weight for term in self.active}


class Rivals(NamedTuple):
    """Both players after some `games`. `streak` is Alpha's run of wins, or minus its losses."""

    alpha: Alpha
    beta: Linear
    games: int = 0
    streak: int = 0
    takeovers: int = 0
    resets: int = 0


def generalisation(
    start: S,
    features: Features,
    *,
    fixed: Mapping[str, float] | None = None,
    is_quiet: IsQuiet[S] = always,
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
    Then the `fixed` terms, whose weights are never learned, say who has won. Alpha uses `active`
    terms at a time, whose weights move toward `gain` times their correlations. It is reset after
    `patience` lost games, unless that is None.

    >>> from games.checkers import FIXED, Board, samuel_terms
    >>> rivals = next(generalisation(Board(), samuel_terms, fixed=FIXED))
    >>> len(rivals.alpha.active), len(rivals.alpha.reserve), rivals.beta.weights
    (16, 22, {'material': 8})
    """
    base = fixed_part(features, start, fixed)
    learner = Learner(
        base, start, horizon, depth, is_quiet, plies, max_plies, active, gain, patience, seed
    )
    return islice(iterate(learner.after_a_game, learner.untrained()), 1, None)


@frozen
class Learner(Generic[S]):
    """The settings and the steps of `generalisation`. `base` has only the fixed terms."""

    base: Linear
    start: S
    horizon: Horizon = prune
    depth: int = DEPTH
    is_quiet: IsQuiet[S] = always
    plies: int = PLIES
    max_plies: int = MAX_PLIES
    active: int = ACTIVE
    gain: float = GAIN
    patience: int | None = PATIENCE
    seed: int = 0

    def untrained(self) -> Rivals:
        """The first rivals: every weight is 0, and the seed says which terms are in reserve."""
        names = terms_of(self.base, self.start)
        if not (terms := [Term(name) for name in names if name not in self.base.weights]):
            raise LazytreeError(
                "there is nothing to learn: the start has no term that is not fixed"
            )
        Random(self.seed).shuffle(terms)
        return Rivals(Alpha(tuple(terms[: self.active]), tuple(terms[self.active :])), self.base)

    def after_a_game(self, rivals: Rivals) -> Rivals:
        side, state = (MAX, MIN)[rivals.games % 2], self.opening(rivals.games)
        alpha, end = self._play(rivals.alpha, rivals.beta, side, state)
        rivals = rivals._replace(alpha=alpha, games=rivals.games + 1)
        return self.judged(rivals, self.result(end, side))

    def judged(self, rivals: Rivals, result: int) -> Rivals:
        """A run of wins copies Alpha's weights to Beta, and a run of losses resets Alpha."""
        streak = rivals.streak + result if rivals.streak * result >= 0 else result
        if streak == WINS_TO_TAKE_OVER:
            beta = self.evaluator(rivals.alpha)
            return rivals._replace(beta=beta, streak=0, takeovers=rivals.takeovers + 1)
        if -streak == self.patience:
            return rivals._replace(alpha=reset(rivals.alpha), streak=0, resets=rivals.resets + 1)
        return rivals._replace(streak=streak)

    def _play(self, alpha: Alpha, beta: Linear, side: Turn, state: S) -> tuple[Alpha, S]:
        earlier = None
        for _ in range(self.max_plies):
            if state.outcome() is not None:
                break
            best = self.search(self.evaluator(alpha) if state.turn is side else beta, state)
            if state.turn is side:
                alpha = alpha if earlier is None else self._learn(alpha, earlier, best)
                earlier = state if self.is_quiet(state) else None
            state = state.play(best.move)
        return alpha, state

    def _learn(self, alpha: Alpha, earlier: State, later: Result[object]) -> Alpha:
        """Compare the static score of a position with the score backed up one turn later."""
        static = self.evaluator(alpha)(earlier)
        is_won = later.decided and later.value != self.base.offset
        error = later.value - (self.base.offset if is_won else static)
        if isclose(error, 0, abs_tol=1e-9):
            return alpha
        return renewed(corrected(alpha, terms_of(self.base, earlier), error, self.gain))

    def evaluator(self, alpha: Alpha) -> Linear:
        return evolve(self.base, weights=self.base.weights | alpha.weights)

    def search(self, evaluate: Linear, state: State) -> Result[object]:
        return pipe(state, game_tree, self.horizon(self.depth), alphabeta(evaluate))

    def opening(self, number: object) -> S:
        opening = with_random_moves(self.start, Opening(), self.plies, f"{self.seed} {number}")
        return replay(self.start, opening.moves)

    def result(self, end: State, side: Turn) -> int:
        """1 if `side` has won or is ahead, −1 if it has lost or is behind, and otherwise 0."""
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


# How Alpha's weights change


def corrected(alpha: Alpha, values: Mapping[str, float], error: float, gain: float) -> Alpha:
    """Learn from a position with these term `values`, whose static score was `error` too low.

    Each term's running correlation records whether its sign was the error's, and its weight
    moves toward `gain` times that correlation.

    >>> alpha = corrected(Alpha((Term("up"), Term("down"))), {"up": 3, "down": -1}, 0.5, gain=10)
    >>> alpha.weights["up"] > 0 > alpha.weights["down"]
    True
    """

    def learned(term: Term) -> Term:
        if not (agreement := sign(values.get(term.name, 0) * error)):
            return term
        uses = term.uses + 1
        correlation = term.correlation + (agreement - term.correlation) / (uses + PRIOR_USES)
        weight = term.weight + STEP_SIZE * (gain * correlation - term.weight)
        return Term(term.name, weight, correlation, uses, term.tally)

    return Alpha(tuple(map(learned, alpha.active)), alpha.reserve)


def renewed(alpha: Alpha) -> Alpha:
    """Tally the term that correlates least. At the limit, swap it with the first in reserve."""
    if not alpha.reserve:
        return alpha
    least = min(alpha.active, key=lambda term: abs(term.correlation))
    if least.tally + 1 < MAX_TALLY:
        return _replace_term(alpha, least, least._replace(tally=least.tally + 1))
    first, *others = alpha.reserve
    reserve = (*others, least._replace(weight=0, tally=0))
    return Alpha(_replace_term(alpha, least, first).active, reserve)


def reset(alpha: Alpha) -> Alpha:
    """Set the largest weight to 0. It grows again only if its term still correlates."""
    largest = max(alpha.active, key=lambda term: abs(term.weight))
    return _replace_term(alpha, largest, largest._replace(weight=0))


def _replace_term(alpha: Alpha, old: Term, new: Term) -> Alpha:
    return Alpha(tuple(new if term is old else term for term in alpha.active), alpha.reserve)


# The training run

CURVE_POINTS, TRIAL_OPENINGS, GAMES_PER_SAVE = 10, 20, 10


def train_by_generalisation(
    run: TrainingRun, learner: Learner[State], self_play: int = 1200
) -> Linear:
    """Beta after `self_play` games. From time to time it is tried against the fixed terms alone."""
    base = learner.base
    notes: Notes = {
        "method": "generalisation",
        "game": base.game,
        "self_play": self_play,
        "horizon": described(learner.horizon(learner.depth)),
        **asdict(learner, filter=exclude("base", "start", "horizon", "depth", "is_quiet")),
    }
    run.begin(
        notes | {"features": described(base)},
        features=base.features,
        is_quiet=learner.is_quiet,
        search=lambda state: learner.search(base, state).value,
    )
    rivals, curve = learner.untrained(), [{"games": 0, "score": 0.5, "weights": {}}]
    if "latest" in run.checkpoints:
        (terms, weights, *counts), curve = run.checkpoints.load("latest")
        alpha = Alpha(*(tuple(map(Term._make, each)) for each in terms))
        rivals = Rivals(alpha, evolve(base, weights=weights), *counts)
    for number in run.progress("games of self-play", range(rivals.games + 1, self_play + 1)):
        rivals = learner.after_a_game(rivals)
        if (self_play - number) % max(self_play // CURVE_POINTS, GAMES_PER_SAVE) == 0:
            score = _trial_score(learner, rivals.beta, min(TRIAL_OPENINGS, self_play))
            curve.append({"games": number, "score": score, "weights": rivals.alpha.weights})
        if number % GAMES_PER_SAVE == 0:
            run.checkpoints.save("latest", [rivals._replace(beta=rivals.beta.weights), curve])
    notes |= {"takeovers": rivals.takeovers, "resets": rivals.resets, "curve": curve}
    return evolve(rivals.beta, notes=notes)


def _trial_score(learner: Learner[State], beta: Linear, openings: int) -> float:
    """Every trial has the same openings, so that the curve shows learning and not luck."""

    def result(number: int, side: Turn) -> int:
        evaluators = (beta if turn is side else learner.base for turn in (MAX, MIN))
        players = (partial(learner.search, each) for each in evaluators)
        game = islice(play(learner.opening(f"trial {number}"), *players), learner.max_plies + 1)
        return learner.result(last(game).state, side)

    return (1 + fmean(result(n, side) for n in range(openings) for side in (MAX, MIN))) / 2
