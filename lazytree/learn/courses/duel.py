"""Generalisation, saved as it goes, with Beta tried now and then against the fixed terms alone."""

from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

from attrs import asdict, evolve, frozen
from attrs.filters import exclude
from more_itertools import last

from lazytree.arena.playing import play
from lazytree.evaluators.linear import Linear
from lazytree.game import MAX, MIN, Turn
from lazytree.learn.alpha import Alpha, Term
from lazytree.learn.courses.job import Job
from lazytree.learn.generalisation import Duel, Rivals
from lazytree.parts import described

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
