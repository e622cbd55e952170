"""Book learning in pieces, and how the weights agree with held-out games as the pieces add up."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise

from attrs import evolve, frozen
from more_itertools import consume, flatten
from toolz import compose

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Linear
from lazytree.game import State
from lazytree.learn.book_learning import Votes, votes, weighted
from lazytree.learn.choices import Agreement, agreement, choices
from lazytree.learn.courses.job import Job, fingerprint
from lazytree.learn.lessons import hold_out
from lazytree.learn.named_terms import IsQuiet, settled
from lazytree.parts import described
from lazytree.records.record import GameRecord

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
