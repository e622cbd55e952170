"""Rote learning as a drill: the same match again and again, against the player with no memory."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from attrs import evolve, frozen
from toolz import valmap

from lazytree.arena import GameRecord, Seat, player, standings, tournament
from lazytree.arena.identity import described
from lazytree.errors import LazytreeError
from lazytree.game import State, Watch
from lazytree.learn.job import Job, fingerprint
from lazytree.learn.memory import Entry, Memory
from lazytree.learn.rote import by_rote, effective_depth, studied
from lazytree.naming import game_name
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator

SIDES = "with", "without"


@frozen
class DrillCourse:
    """Each of the `passes` plays the `openings` with both colours, and then studies those games."""

    evaluate: Evaluator
    start: State
    horizon: Watch
    openings: int = 10
    passes: int = 5
    plies: int | None = None
    seed: int = 0

    def run(self, memory: Memory, games: Sequence[GameRecord], job: Job) -> Memory:
        """Study any `games` first. The last match only tests."""
        settings = self._settings(games)
        job.checkpoints.begin(settings | {"size": memory.size, "lifespan": memory.lifespan})
        memory, curve = self._resumed(memory, job)
        for done in range(len(curve), self.passes + 1):
            if not done:
                memory = self._studied(memory, job.counted("games studied", games))
            played = list(
                job.counted(f"games of match {done + 1}", self._match(memory), 2 * self.openings)
            )
            curve.append(self._point(done, memory, played))
            if done < self.passes:
                memory = self._studied(memory, job.counted("games studied", played))
                job.checkpoints.save("latest", [memory.entries, memory.moves, curve])
        return evolve(memory, game=game_name(self.start), notes=settings | {"curve": curve})

    def _match(self, memory: Memory) -> Iterable[GameRecord]:
        players = (_telling_depth(self, each) for each in (memory, Memory()))
        named = dict(zip(SIDES, players, strict=True))
        return tournament(
            self.start, named, games=2 * self.openings, seed=self.seed, plies=self.plies
        )

    def _studied(self, memory: Memory, games: Iterable[GameRecord]) -> Memory:
        for game in games:
            steps = game.replayed(self.start)[len(game.opening.moves) :]
            memory = studied(memory, [each for each, _, _ in steps], self.evaluate, self.horizon)
        return memory

    def _point(self, passes: int, memory: Memory, games: list[GameRecord]) -> dict[str, Any]:
        depths: dict[str, list[int]] = {side: [] for side in SIDES}
        for game in games:
            if game.forfeiter:
                raise LazytreeError(f"the player {game.reason}")
            steps = game.replayed(self.start)[len(game.opening.moves) :]
            for (state, _, _), seen in zip(steps, game.seen, strict=True):
                depths[game.player(state.turn)] += [seen.depth] if seen else []
        return {
            "games": 2 * self.openings * passes,
            "positions": len(memory),
            "score": standings(games)["with"].score,
            **{f"depth {side} memory": fmean(each or [0]) for side, each in depths.items()},
        }

    def _resumed(self, memory: Memory, job: Job) -> tuple[Memory, list[dict[str, Any]]]:
        if "latest" not in job.checkpoints:
            return memory, []
        entries, moves, curve = job.checkpoints.load("latest")
        return evolve(memory, entries=valmap(Entry._make, entries), moves=moves), curve

    def _settings(self, games: Sequence[GameRecord]) -> dict[str, object]:
        return {
            "method": "rote",
            "game": game_name(self.start),
            "files": fingerprint(games),
            "evaluator": described(self.evaluate),
            "horizon": described(self.horizon),
            **{name: getattr(self, name) for name in ("openings", "passes", "plies", "seed")},
        }


@player
def _telling_depth(state: State, seat: Seat, drill: DrillCourse, memory: Memory) -> Result:
    best: Result = seat.ask(by_rote(drill.evaluate, drill.horizon, memory), state)
    return evolve(best, depth=effective_depth(memory, state, best))
