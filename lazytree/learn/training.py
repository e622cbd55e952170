"""The training runs of the numerical learners."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any, ClassVar, TypeVar

from attrs import Factory, asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import chunked, consume, flatten, iterate
from toolz import identity

from lazytree.arena.players import Locker, Player, Seat
from lazytree.arena.playing import advance
from lazytree.arena.tournaments import match
from lazytree.copying import Copy
from lazytree.evaluators.linear import Features, Linear
from lazytree.evaluators.network import Network
from lazytree.game import CHANCE, State
from lazytree.learn.datasets import Example, Lesson, Marks, agreement, hold_out, lesson_of, marks_of
from lazytree.learn.regression import least_squares, move_choice, prediction_errors
from lazytree.learn.runs import Job, fingerprint
from lazytree.learn.self_play import Sparring
from lazytree.learn.temporal import fields_of, new_pupil, restored
from lazytree.parts import described
from lazytree.records.record import GameRecord
from lazytree.search.scoring import Evaluator, zero
from lazytree.states.naming import game_name
from lazytree.storage.formats import checksum

# --- The numerical learners as long jobs: in pieces that workers share and checkpoints keep.

T = TypeVar("T")

Trained = Linear | Network

GAMES_A_PIECE, TD_GAMES, FEWEST_TEST_GAMES, TRIAL_GAMES = 500, 2000, 20, 400


@frozen
class Plan:
    """Which learner to use, "results", "moves", "scores" or "td", and its settings."""

    method: str
    self_play: int = Factory(lambda plan: TD_GAMES * (plan.method == "td"), takes_self=True)
    hold_out: float = 0.1
    seed: int = 0
    shrink: float | None = None
    unit: float | None = None
    rate: float | None = None
    hidden: list[int] | None = None
    passes: int | None = None


@frozen
class Training:
    job: Job
    features: Features
    plan: Plan
    sparring: Sparring
    rival: Player | None = None
    piece: ClassVar[Any] = Lesson

    def run(self, games: Sequence[GameRecord]) -> Trained:
        """The evaluator, with notes on how it was made and how it fares on held-out games."""
        method, settings = self.plan.method, self._settings(games)
        self._begin(settings, exact=self.sparring.exact, rival=self.rival and self._rivals_move)
        share = 1 if method == "td" else self.plan.hold_out
        learning, testing = hold_out(games, share, seed=self.plan.seed)
        trained: Trained
        if method == "moves":
            trained = self._kept("weights", partial(self._from_moves, learning))
            report = self._agreement(trained, testing)
        elif method == "td":
            trained, curve = self._from_itself()
            report = self._errors(trained, testing if games else None)
            report |= {"curve": curve} if curve else {}
        else:
            trained = self._from_results(learning)
            report = self._errors(trained, testing if games else None)
        return evolve(trained, notes=settings | {"games": len(learning)} | report)

    def _begin(self, settings: dict[str, object], **code: Any) -> None:
        named, start = settings | {"features": described(self.features)}, self.sparring.start
        self.job.checkpoints.begin(named, start, features=self.features, **code)

    def _rivals_move(self, state: State) -> object:
        assert self.rival is not None
        if state.turn is CHANCE:
            return None
        with Locker() as locker:
            seat = Seat(Random(0), locker=locker, rehearsal=True)
            return str(advance(state, Copy(self.rival), seat).move)

    def _from_results(self, games: Sequence[GameRecord]) -> Trained:
        """Fit the games. Then let those weights play any games of their own, and fit them all."""
        pieces = self._labelled("games", games)
        fitted: Trained = Linear(self.features, {}, offset=zero(self.sparring.start))
        if games or not self.plan.self_play:
            fitted = self._kept("first weights", partial(self._fit, pieces))
        if self.plan.self_play:
            play, numbers = (
                partial(self.sparring.lessons, fitted),
                range(1, self.plan.self_play + 1),
            )
            pieces += self._lessons("games of self-play", play, numbers)
            fitted = self._kept("last weights", partial(self._fit, pieces))
        return fitted

    def _fit(self, pieces: list[str]) -> Trained:
        plan, settings = self.plan, self._fitting("passes" if self.plan.hidden else "stages")
        settings |= {"hidden": plan.hidden or (), "passes": plan.passes, "seed": plan.seed}
        return _rounded(least_squares(self._examples(pieces), self.features, **settings))

    def _from_moves(self, games: Sequence[GameRecord]) -> Linear:
        shown = self.job.counted("games", games)
        return move_choice(self.sparring.start, shown, self.features, **self._fitting("steps"))

    def _from_itself(self) -> tuple[Trained, list[Any]]:
        """The evaluator, and its score against any rival each time that the games have doubled."""
        pupil = new_pupil(self.features, self.sparring, self.plan.hidden or (), self.plan.rate)
        done, total, checkpoints = 0, self.plan.self_play, self.job.checkpoints
        if "latest" in checkpoints:
            done, *fields = checkpoints.load("latest")
            pupil = pupil.resumed(fields)
        doublings = takewhile(total.__gt__, iterate(lambda n: 2 * n, GAMES_A_PIECE))
        trials = [*doublings, total] if self.rival else []
        left = self.job.counted("games of self-play", range(done + 1, total + 1))
        for numbers in chunked(left, pupil.games_a_step):
            pupil = pupil.after(self.sparring, numbers, self.job.executor)
            if (done := numbers[-1]) in trials:
                checkpoints.save(f"trial {done}", self._trial(pupil.evaluate, done))
            if done % GAMES_A_PIECE == 0:
                checkpoints.save("latest", [done, *pupil.fields()])
        return _rounded(pupil.evaluate), [checkpoints.load(f"trial {games}") for games in trials]

    def _trial(self, evaluate: Trained, games: int) -> dict[str, float]:
        assert self.rival is not None
        start, player = self.sparring.start, self.sparring.player(evaluate)
        settings = {"games": TRIAL_GAMES, "seed": self.plan.seed, "executor": self.job.executor}
        return {"games": games, "score": match(start, player, self.rival, **settings).score}

    def _agreement(self, trained: Trained, games: Sequence[GameRecord]) -> dict[str, object]:
        shown = self.job.counted("held-out games", games)
        found = agreement(self.sparring.start, shown, trained)._asdict() if games else None
        return {"held_out": len(games), "agreement": found}

    def _errors(self, trained: Trained, games: Sequence[GameRecord] | None) -> dict[str, object]:
        """Without any files, it is tested on new games of its own, by how they end."""
        if games is None and self.plan.hold_out:
            count = max(round(self.plan.self_play * self.plan.hold_out), FEWEST_TEST_GAMES)
            play = partial(evolve(self.sparring, explore=0, trace=1).lessons, trained)
            pieces = self._lessons("held-out games of self-play", play, range(-count, 0))
        else:
            count, pieces = len(games or ()), self._labelled("held-out games", games or ())
        return self._tested(trained, count, pieces)

    def _tested(self, trained: Trained, count: int, pieces: list[str]) -> dict[str, object]:
        by_stage = prediction_errors(self._examples(pieces), trained).items()
        return {"held_out": count, "errors": [{"stage": n, **e._asdict()} for n, e in by_stage]}

    def _labelled(self, name: str, games: Sequence[GameRecord]) -> list[str]:
        label = partial(lesson_of, self.sparring.start, exact=self.sparring.exact)
        return self._lessons(f"{name} labelled", partial(_each, label), games)

    def _lessons(self, name: str, make: Callable[[list[T]], Any], items: Sequence[T]) -> list[str]:
        """Make the lessons a piece at a time, and give the names of the pieces."""
        pieces = {f"{name} {n}": each for n, each in enumerate(chunked(items, GAMES_A_PIECE), 1)}
        finished = self.job.checkpoints.work_through(make, pieces, self.job.executor)
        consume(self.job.counted(name, flatten(map(pieces.__getitem__, finished)), len(items)))
        return list(pieces)

    def _examples(self, pieces: list[str]) -> Iterator[Example]:
        stored = flatten(map(self.job.checkpoints.load, self.job.counted("batches read", pieces)))
        return flatten(self.piece(*each).examples(self.sparring.start) for each in stored)

    def _kept(self, name: str, fit: Callable[[], Trained]) -> Any:
        if name not in self.job.checkpoints:
            self.job.checkpoints.save(name, fields_of(fit()))
        return restored(self.features, self.job.checkpoints.load(name), zero(self.sparring.start))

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
            "rival": self.rival and described(self.rival),
        }


def _each(make: Callable[[T], Any], items: list[T]) -> list[Any]:
    return [make(item) for item in items]


def _rounded(trained: Trained) -> Trained:
    """A network's further digits would only double its file."""
    return (
        evolve(trained, weights=trained.weights.round(5))
        if isinstance(trained, Network)
        else trained
    )


# --- Learning from scored moves as a long job: those of a table, or a teacher's in some games.


@frozen(kw_only=True)
class Tutoring(Training):
    """With a `teacher`, it is given games. With none, it is given the `Marks` of a table."""

    teacher: Evaluator | None
    piece: ClassVar[Any] = Marks

    def run(self, games: Sequence[Any]) -> Any:
        source = (
            {"teacher": described(self.teacher)} if self.teacher else {"table": checksum(games)}
        )
        settings = self._settings(games if self.teacher else ()) | source
        self._begin(settings, teacher=self.teacher)
        mark = partial(_marked, self.sparring, self.teacher) if self.teacher else identity
        given = [*games, *range(1, self.plan.self_play + 1)]
        learning, testing = hold_out(given, self.plan.hold_out, seed=self.plan.seed)
        pieces = self._lessons("games scored", mark, learning)
        trained = self._kept("weights", partial(self._fit, pieces))
        held_out = self._lessons("held-out games scored", mark, testing)
        report = self._tested(trained, len(testing), held_out)
        own = sum(isinstance(each, int) for each in learning)
        counts = {"games": len(learning) - own, "self_play": own}
        return evolve(trained, notes=settings | counts | report)


def _marked(sparring: Sparring, teacher: Evaluator, games: list[GameRecord | int]) -> list[Marks]:
    """A number stands for that game of the teacher against itself."""
    own = sparring.lessons(teacher, [each for each in games if isinstance(each, int)])
    played: list[Any] = [each for each in games if isinstance(each, GameRecord)]
    played += [each.moves for each in own]
    return [marks_of(sparring.start, teacher, game) for game in played]
