"""Rote learning as a drill: the same match again and again, against the player with no memory."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from attrs import evolve, frozen
from toolz import valmap

from lazytree.arena import Seat, player, standings, tournament
from lazytree.errors import LazytreeError
from lazytree.game import Horizon, State
from lazytree.learn.courses.job import Job, fingerprint
from lazytree.learn.memory import Entry, Memory
from lazytree.learn.rote import DEPTH, by_rote, effective_depth, studied
from lazytree.parts import described
from lazytree.records import GameRecord
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.states.naming import game_name
from lazytree.states.samples import Sample

SIDES = "with", "without"


@frozen
class DrillCourse:
    """Each of the `passes` plays the same `rounds`, and then studies those games."""

    job: Job
    evaluate: Evaluator
    start: State
    horizon: Horizon
    memory: Memory
    depth: int = DEPTH
    rounds: int = 10
    passes: int = 5
    plies: int | None = None
    seed: int = 0

    def run(self, games: Sequence[GameRecord]) -> Memory:
        """Study any `games` first. The last match only tests."""
        settings, memory = self._settings(games), self.memory
        search = by_rote(self.evaluate, Memory(), depth=self.depth, horizon=self.horizon)
        self.job.checkpoints.begin(
            settings | {"size": memory.size, "lifespan": memory.lifespan},
            self.start,
            evaluator=self.evaluate,
            search=lambda state: search(state).value,
        )
        memory, curve = self._resumed(memory)
        for done in range(len(curve), self.passes + 1):
            if not done:
                memory = self._studied(memory, self.job.counted("games studied", games))
            played = list(
                self.job.counted(f"games of match {done + 1}", self._match(memory), 2 * self.rounds)
            )
            curve.append(self._point(done, memory, played))
            if done < self.passes:
                memory = self._studied(memory, self.job.counted("games studied", played))
                self.job.checkpoints.save(
                    "latest", [memory.entries, memory.moves, curve, memory.classes]
                )
        sample, notes = Sample.of(self.start, evaluator=self.evaluate), settings | {"curve": curve}
        return evolve(memory, game=game_name(self.start), notes=notes, sample=sample)

    def _match(self, memory: Memory) -> Iterable[GameRecord]:
        players = (_telling_depth(self, each) for each in (memory, Memory()))
        named = dict(zip(SIDES, players, strict=True))
        return tournament(
            self.start, named, games=2 * self.rounds, seed=self.seed, plies=self.plies
        )

    def _studied(self, memory: Memory, games: Iterable[GameRecord]) -> Memory:
        for game in games:
            steps = game.replayed(self.start)[len(game.opening.moves) :]
            positions = [each for each, _, _ in steps]
            memory = studied(
                positions, self.evaluate, memory, depth=self.depth, horizon=self.horizon
            )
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
            "games": 2 * self.rounds * passes,
            "positions": len(memory),
            "score": standings(games)["with"].score,
            **{f"depth {side} memory": fmean(each or [0]) for side, each in depths.items()},
        }

    def _resumed(self, memory: Memory) -> tuple[Memory, list[dict[str, Any]]]:
        if "latest" not in self.job.checkpoints:
            return memory, []
        entries, moves, curve, *classes = self.job.checkpoints.load("latest")
        entries = valmap(Entry._make, entries)  # version 1 says nothing of `classes`, and had none
        return evolve(memory, entries=entries, moves=moves, classes=any(classes)), curve

    def _settings(self, games: Sequence[GameRecord]) -> dict[str, object]:
        return {
            "method": "rote",
            "game": game_name(self.start),
            "files": fingerprint(games),
            "evaluator": described(self.evaluate),
            "horizon": described(self.horizon(self.depth)),
            **{name: getattr(self, name) for name in ("rounds", "passes", "plies", "seed")},
        }


@player
def _telling_depth(state: State, seat: Seat, drill: DrillCourse, memory: Memory) -> Result:
    search = by_rote(drill.evaluate, memory, depth=drill.depth, horizon=drill.horizon)
    best: Result = seat.ask(search, state)
    return evolve(best, depth=effective_depth(state, best, memory))
