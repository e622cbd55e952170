"""Samuel's book learning: a term weighs as much as it agrees with the moves of masters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve
from toolz import compose

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import S, State, game_tree
from lazytree.horizons import prune_unless
from lazytree.learn.datasets import Agreement, Choice, agreement, choices
from lazytree.learn.datasets import hold_out as split_games
from lazytree.learn.runs import Notes, TrainingRun, fingerprint
from lazytree.parts import as_written, described
from lazytree.piping import pipe
from lazytree.records.record import GameRecord
from lazytree.search.alphabeta import alphabeta
from lazytree.search.scoring import zero
from lazytree.states.naming import game_name
from lazytree.states.notation import Moves, after

LONGEST_EXCHANGE = 20

IsQuiet = Callable[[S], bool]
"""Whether a position may be judged as it stands: in checkers, whether no jump is pending."""


def always(state: object) -> bool:
    return True


def book_learning(
    start: S,
    games: Iterable[GameRecord | Moves],
    features: Features,
    *,
    fixed: Mapping[str, float] | None = None,
    is_quiet: IsQuiet[S] = always,
) -> Linear:
    """Give each term the weight (L − H) / (L + H), except those whose weights are `fixed`.

    L counts the other moves that the term rates lower than the master's, and H those that it rates
    higher. A move is rated once the position `is_quiet` again, and only if the fixed terms rate it
    the same as the master's.

    >>> from games.tictactoe import Board
    >>> def middle(board):
    ...     return {"middle": (board.cells[4] == "X") - (board.cells[4] == "O")}
    >>> book_learning(Board(), ["4", "4", "4", "0"], middle).weights  # L = 24, H = 1
    {'middle': 0.92}
    """
    base = fixed_part(features, start, fixed)
    return _weighted(base, _count_votes(start, base, is_quiet, games))


def fixed_part(features: Features, start: State, fixed: Mapping[str, float] | None) -> Linear:
    """The evaluator that has only the weights that are never learned, such as material's."""
    if not isinstance(features(start), Mapping):
        raise LazytreeError(
            f"Samuel's learners need terms by name, and {as_written(features)} gives no dict"
        )
    return Linear(features, dict(fixed or {}), game=game_name(start), offset=zero(start))


def terms_of(evaluate: Linear, state: State) -> dict[str, float]:
    return dict(evaluate.features(state))  # type: ignore[arg-type]


class _Votes(NamedTuple):
    """For each term, how many moves it rated `lower` than the master's, and how many `higher`."""

    lower: Counter[str]
    higher: Counter[str]


def _weighted(base: Linear, votes: _Votes) -> Linear:
    lower, higher = votes
    names = sorted((lower + higher).keys() - base.weights.keys())
    learned = {name: (lower[name] - higher[name]) / (lower[name] + higher[name]) for name in names}
    return evolve(base, weights=base.weights | learned)


def _count_votes(
    start: S, base: Linear, is_quiet: IsQuiet[S], games: Iterable[GameRecord | Moves]
) -> _Votes:
    lower, higher = votes = _Votes(Counter(), Counter())
    for choice in choices(start, games):
        for masters, others in _comparisons(base, is_quiet, choice):
            for name in masters.keys() | others.keys():
                if gain := choice.sign * (masters.get(name, 0) - others.get(name, 0)):
                    (lower if gain > 0 else higher)[name] += 1
    return votes


def _comparisons(
    base: Linear, is_quiet: IsQuiet[S], choice: Choice[S]
) -> Iterator[tuple[dict[str, float], dict[str, float]]]:
    """Pair the terms after the master's move with those after each move that `base` rates alike.

    A move that loses a piece needs no other term to condemn it, and would only mislead them.
    """
    ends = [_quiet_position(base, is_quiet, option) for option in choice.options]
    masters = ends.pop(choice.taken)
    if masters.outcome() is None:
        terms, value = terms_of(base, masters), base(masters)
        equals = (end for end in ends if end.outcome() is None and base(end) == value)
        yield from ((terms, terms_of(base, end)) for end in equals)


def _quiet_position(evaluate: Linear, is_quiet: IsQuiet[S], state: S) -> S:
    """The first quiet position on the best line from `state`."""
    if is_quiet(state):
        return state
    until_quiet = prune_unless(lambda node: not is_quiet(node.state), max_plies=LONGEST_EXCHANGE)
    return after(state, pipe(state, game_tree, until_quiet, alphabeta(evaluate)).line)


# The training run

CURVE_POINTS = 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000
GAMES_PER_PIECE, CURVE_TEST_GAMES, MAX_CACHED = 250, 100, 100_000


def train_on_book(
    run: TrainingRun,
    base: Linear,
    games: Sequence[GameRecord],
    *,
    is_quiet: IsQuiet[State] = always,
    hold_out: float = 0.1,
    seed: int = 0,
) -> Linear:
    """Learn from the games, and note how agreement with held-out games grows as they add up."""
    notes: Notes = {"method": "book", "game": base.game, "files": fingerprint(games)}
    notes |= {"hold_out": hold_out, "seed": seed}
    run.begin(notes | {"features": described(base)}, features=base.features, is_quiet=is_quiet)
    learning, testing = split_games(games, hold_out, seed=seed)
    if not learning:
        raise LazytreeError("there is nothing to learn from: every game is held out")
    learned = _learn_in_pieces(run, base, is_quiet, learning)
    if (trained := learned[len(learning)]) == base:
        raise LazytreeError("there is nothing to learn from: no term tells two moves apart")
    # Every test meets the same positions, and playing out their exchanges is most of its work.
    quiet = lru_cache(MAX_CACHED)(partial(_quiet_position, base, is_quiet))

    def test(evaluate: Linear, games: Sequence[GameRecord]) -> Agreement:
        return agreement(run.start, games, compose(evaluate, quiet))

    def point(count: int) -> Notes:
        found = test(learned[count], testing[:CURVE_TEST_GAMES])
        return {"games": count, "agreement": found.share, "chance": found.chance}

    notes |= {"games": len(learning), "held_out": len(testing)}
    if testing:
        counts = [count for count in learned if count in (0, *CURVE_POINTS, len(learning))]
        notes["curve"] = list(map(point, run.progress("points of the curve", counts)))
        notes["agreement"] = test(trained, testing)._asdict()
        notes["fixed_agreement"] = test(base, testing).share
    return evolve(trained, notes=notes)


def _learn_in_pieces(
    run: TrainingRun, base: Linear, is_quiet: IsQuiet[State], games: Sequence[GameRecord]
) -> dict[int, Linear]:
    """The evaluator after each piece of the games, by the number of games so far."""
    cuts = {*range(0, len(games), GAMES_PER_PIECE), *CURVE_POINTS, len(games)}
    spans = list(pairwise(sorted(cut for cut in cuts if cut <= len(games))))
    pieces = {f"votes {end}": games[first:end] for first, end in spans}
    run.in_pieces("games", partial(_count_votes, run.start, base, is_quiet), pieces)
    learned, votes = {0: base}, _Votes(Counter(), Counter())
    for _, end in spans:
        lower, higher = run.checkpoints.load(f"votes {end}")
        votes.lower.update(lower)
        votes.higher.update(higher)
        learned[end] = _weighted(base, votes)
    return learned
