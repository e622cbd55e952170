"""The three numerical learners as long jobs: in pieces that workers share and checkpoints keep."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import Factory, asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import chunked, consume, flatten

from lazytree.arena.identity import described
from lazytree.arena.records import GameRecord
from lazytree.learn.choices import agreement
from lazytree.learn.job import Job, fingerprint
from lazytree.learn.lessons import Example, Lesson, hold_out, lesson_of
from lazytree.learn.likelihood import move_choice
from lazytree.learn.regression import least_squares, prediction_errors
from lazytree.learn.self_play import Sparring
from lazytree.learn.temporal import GAMES_A_STEP, corrected
from lazytree.linear import Features, Linear
from lazytree.naming import game_name

T = TypeVar("T")

GAMES_A_PIECE, TD_GAMES, FEWEST_TEST_GAMES = 500, 2000, 20


@frozen
class Plan:
    """Which learner to use, "results", "moves" or "td", and its settings."""

    method: str
    self_play: int = Factory(lambda plan: TD_GAMES * (plan.method == "td"), takes_self=True)
    hold_out: float = 0.1
    seed: int = 0
    shrink: float | None = None
    unit: float | None = None
    rate: float | None = None


@frozen
class Training:
    features: Features
    plan: Plan
    sparring: Sparring
    job: Job

    def run(self, games: Sequence[GameRecord]) -> Linear:
        """The evaluator, with notes on how it was made and how it fares on held-out games."""
        method, settings = self.plan.method, self._settings(games)
        self.job.checkpoints.begin(settings | {"features": described(self.features)})
        share = 1 if method == "td" else self.plan.hold_out
        learning, testing = hold_out(games, share, seed=self.plan.seed)
        if method == "moves":
            trained = self._kept("weights", partial(self._from_moves, learning))
            report = self._agreement(trained, testing)
        else:
            trained = self._from_itself() if method == "td" else self._from_results(learning)
            report = self._errors(trained, testing if games else None)
        return evolve(trained, notes=settings | {"games": len(learning)} | report)

    def _from_results(self, games: Sequence[GameRecord]) -> Linear:
        """Fit the games. Then let those weights play any games of their own, and fit them all."""
        pieces, fitted = self._labelled("games", games), Linear(self.features, {})
        if games or not self.plan.self_play:
            fitted = self._kept("first weights", partial(self._fit, pieces))
        if self.plan.self_play:
            play, numbers = partial(self.sparring.lesson, fitted), range(1, self.plan.self_play + 1)
            pieces += self._lessons("games of self-play", play, numbers)
            fitted = self._kept("last weights", partial(self._fit, pieces))
        return fitted

    def _fit(self, pieces: list[str]) -> Linear:
        return least_squares(self.features, self._examples(pieces), **self._fitting("stages"))

    def _from_moves(self, games: Sequence[GameRecord]) -> Linear:
        shown = self.job.counted("games", games)
        return move_choice(self.features, self.sparring.start, shown, **self._fitting("steps"))

    def _from_itself(self) -> Linear:
        done, *fields = (
            self.job.checkpoints.load("latest") if "latest" in self.job.checkpoints else (0, {})
        )
        linear, left = Linear(self.features, *fields), range(done + 1, self.plan.self_play + 1)
        for numbers in chunked(self.job.counted("games of self-play", left), GAMES_A_STEP):
            linear = corrected(linear, self.sparring.examples(linear, numbers), self.plan.rate)
            if numbers[-1] % GAMES_A_PIECE == 0:
                self.job.checkpoints.save("latest", [numbers[-1], *_fields(linear)])
        return linear

    def _agreement(self, trained: Linear, games: Sequence[GameRecord]) -> dict[str, object]:
        shown = self.job.counted("held-out games", games)
        found = agreement(trained, self.sparring.start, shown)._asdict() if games else None
        return {"held_out": len(games), "agreement": found}

    def _errors(self, trained: Linear, games: Sequence[GameRecord] | None) -> dict[str, object]:
        """Without any files, it is tested on new games of its own, by how they end."""
        if games is None and self.plan.hold_out:
            count = max(round(self.plan.self_play * self.plan.hold_out), FEWEST_TEST_GAMES)
            play = partial(evolve(self.sparring, explore=0, trace=1).lesson, trained)
            pieces = self._lessons("held-out games of self-play", play, range(-count, 0))
        else:
            count, pieces = len(games or ()), self._labelled("held-out games", games or ())
        by_stage = prediction_errors(trained, self._examples(pieces)).items()
        return {"held_out": count, "errors": [{"stage": n, **e._asdict()} for n, e in by_stage]}

    def _labelled(self, name: str, games: Sequence[GameRecord]) -> list[str]:
        label = partial(lesson_of, self.sparring.start, exact=self.sparring.exact)
        return self._lessons(f"{name} labelled", label, games)

    def _lessons(self, name: str, make: Callable[[T], Lesson], items: Sequence[T]) -> list[str]:
        """Make a lesson of each item, and give the names of the pieces that hold them."""
        pieces = {f"{name} {n}": each for n, each in enumerate(chunked(items, GAMES_A_PIECE), 1)}
        finished = self.job.checkpoints.work_through(
            partial(_each, make), pieces, self.job.executor
        )
        consume(self.job.counted(name, flatten(map(pieces.__getitem__, finished)), len(items)))
        return list(pieces)

    def _examples(self, pieces: list[str]) -> Iterator[Example]:
        stored = flatten(map(self.job.checkpoints.load, self.job.counted("batches read", pieces)))
        return flatten(Lesson(*each).examples(self.sparring.start) for each in stored)

    def _kept(self, name: str, fit: Callable[[], Linear]) -> Linear:
        if name not in self.job.checkpoints:
            self.job.checkpoints.save(name, _fields(fit()))
        return Linear(self.features, *self.job.checkpoints.load(name))

    def _fitting(self, steps: str) -> dict[str, Any]:
        progress = partial(self.job.counted, f"{steps} of the fit")
        return {"shrink": self.plan.shrink, "unit": self.plan.unit, "progress": progress}

    def _settings(self, games: Sequence[GameRecord]) -> dict[str, object]:
        start, exact = self.sparring.start, self.sparring.exact
        return {
            "game": game_name(start),
            "files": fingerprint(games),
            **asdict(self.plan),
            **asdict(self.sparring, filter=exclude("start", "exact")),
            "exact": exact and described(exact),
        }


def _each(make: Callable[[T], Lesson], items: list[T]) -> list[Lesson]:
    return [make(item) for item in items]


def _fields(linear: Linear) -> list[object]:
    return [linear.weights, linear.unit, linear.game]
