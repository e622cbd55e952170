"""Samuel's book learning: a term weighs as much as it agrees with the masters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from attrs import evolve, frozen
from more_itertools import consume, flatten
from toolz import compose

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import State
from lazytree.learn.datasets import Agreement, Choice, agreement, choices, hold_out
from lazytree.learn.named_terms import IsQuiet, always, fixed_part, settled, terms_of
from lazytree.learn.runs import Job, fingerprint
from lazytree.parts import described
from lazytree.records.record import GameRecord
from lazytree.states.notation import Moves


def book_learning(
    start: State,
    games: Iterable[GameRecord | Moves],
    features: Features,
    *,
    fixed: Mapping[str, float] | None = None,
    is_quiet: IsQuiet = always,
) -> Linear:
    """Give each term the weight (L − H) / (L + H), but for those whose weights are `fixed`.

    L counts the other moves that the term rates lower than the master's, and H those that it rates
    higher. A move is rated once play `is_quiet` again, and only if the fixed terms see it as equal.

    >>> from games.tictactoe import Board
    >>> def middle(board):
    ...     return {"middle": (board.cells[4] == "X") - (board.cells[4] == "O")}
    >>> book_learning(Board(), ["4", "4", "4", "0"], middle).weights  # L = 24, H = 1
    {'middle': 0.92}
    """
    base = fixed_part(features, start, fixed)
    return weighted(base, votes(base, choices(start, games), is_quiet))


class Votes(NamedTuple):
    """For each term, how many moves it rated `lower` than the master's, and how many `higher`."""

    lower: Counter[str]
    higher: Counter[str]


def weighted(base: Linear, votes: Votes) -> Linear:
    lower, higher = votes
    names = sorted((lower + higher).keys() - base.weights.keys())
    learned = {name: (lower[name] - higher[name]) / (lower[name] + higher[name]) for name in names}
    return evolve(base, weights=base.weights | learned)


def votes(base: Linear, made: Iterable[Choice], is_quiet: IsQuiet) -> Votes:
    lower, higher = counted = Votes(Counter(), Counter())
    for choice in made:
        for masters, others in _rivals(base, choice, is_quiet):
            for name in masters.keys() | others.keys():
                if gain := choice.sign * (masters.get(name, 0) - others.get(name, 0)):
                    (lower if gain > 0 else higher)[name] += 1
    return counted


def _rivals(base: Linear, choice: Choice, is_quiet: IsQuiet) -> Iterator[tuple[Any, Any]]:
    """The terms after the master's move, with those after each other move that is as good so far.

    A move that loses a piece needs no other term to condemn it, and would only mislead them.
    """
    ends = [settled(option, base, is_quiet) for option in choice.options]
    masters = ends.pop(choice.taken)
    if masters.outcome() is None:
        terms, worth = terms_of(base, masters), base(masters)
        level = (end for end in ends if end.outcome() is None and base(end) == worth)
        yield from ((terms, terms_of(base, end)) for end in level)


# --- Book learning in pieces, and how the weights agree with held-out games as the pieces add up.

MILESTONES = 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000
GAMES_A_PIECE, GAMES_FOR_THE_CURVE = 250, 100


@frozen
class BookCourse:
    job: Job
    base: Linear
    start: State
    is_quiet: IsQuiet
    hold_out: float = 0.1
    seed: int = 0

    def run(self, games: Sequence[GameRecord]) -> Linear:
        settings: dict[str, object] = {"method": "book", "game": self.base.game}
        settings |= {"files": fingerprint(games), "hold_out": self.hold_out, "seed": self.seed}
        code = {"features": self.base.features, "is_quiet": self.is_quiet}
        self.job.checkpoints.begin(
            settings | {"features": described(self.base)}, self.start, **code
        )
        learning, testing = hold_out(games, self.hold_out, seed=self.seed)
        if not learning:
            raise LazytreeError("there is nothing to learn from: every game is held out")
        so_far = {n: weighted(self.base, each) for n, each in self._votes(learning).items()}
        if (trained := so_far.get(len(learning), self.base)) == self.base:
            raise LazytreeError("there is nothing to learn from: no term tells two moves apart")
        report = self._report(so_far, testing) if testing else {}
        notes = settings | {"games": len(learning), "held_out": len(testing)} | report
        return evolve(trained, notes=notes)

    def _votes(self, games: Sequence[GameRecord]) -> dict[int, Votes]:
        """All the votes so far, by the number of games."""
        cuts = {*range(0, len(games), GAMES_A_PIECE), *MILESTONES, len(games)}
        spans = list(pairwise(sorted(cut for cut in cuts if cut <= len(games))))
        pieces = {f"votes {end}": games[first:end] for first, end in spans}
        finished = self.job.checkpoints.work_through(self._count, pieces, self.job.executor)
        consume(self.job.counted("games", flatten(map(pieces.__getitem__, finished)), len(games)))
        counts = (Votes(*map(Counter, self.job.checkpoints.load(name))) for name in pieces)
        return dict(zip((end for _, end in spans), accumulate(counts, _together), strict=True))

    def _count(self, games: Sequence[GameRecord]) -> Votes:
        return votes(self.base, choices(self.start, games), self.is_quiet)

    def _report(self, so_far: dict[int, Linear], games: Sequence[GameRecord]) -> dict[str, object]:
        def point(count: int) -> dict[str, float]:
            found = self._agreement(so_far.get(count, self.base), games[:GAMES_FOR_THE_CURVE])
            return {"games": count, "agreement": found.share, "chance": found.chance}

        counts = [0, *(count for count in so_far if count in MILESTONES or count == max(so_far))]
        return {
            "curve": list(map(point, self.job.counted("points of the curve", counts))),
            "agreement": self._agreement(so_far[max(so_far)], games)._asdict(),
            "fixed_agreement": self._agreement(self.base, games).share,
        }

    def _agreement(self, evaluate: Linear, games: Sequence[GameRecord]) -> Agreement:
        settle = partial(settled, evaluate=self.base, is_quiet=self.is_quiet)
        return agreement(self.start, games, compose(evaluate, settle))


def _together(some: Votes, more: Votes) -> Votes:
    return Votes(some.lower + more.lower, some.higher + more.higher)
