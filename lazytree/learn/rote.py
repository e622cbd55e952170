"""Samuel's rote learning: a remembered position lends its depth to the search that meets it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from heapq import nsmallest
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen
from toolz import identity, valfilter, valmap

from lazytree.arena import Seat, player, standings, tournament
from lazytree.errors import LazytreeError, require_count
from lazytree.game import Horizon, State, Watch, game_tree
from lazytree.learn.runs import Job, fingerprint
from lazytree.node import Node
from lazytree.parts import described
from lazytree.piping import pipe
from lazytree.presets import preset
from lazytree.records import GameRecord
from lazytree.search.alphabeta import alphabeta
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found, Result
from lazytree.search.scoring import Evaluator, Score, zero
from lazytree.stages import prune
from lazytree.states.naming import Naming, game_name, require_game, require_one_position
from lazytree.states.notation import after
from lazytree.states.outcomes import draw_value, result_for_max
from lazytree.states.samples import Sample
from lazytree.storage.formats import MEMORY_FILE, checksum, is_finite
from lazytree.tree import Tree

# --- The positions that rote learning remembers, how they fade, and their file.

MOVES_AN_AGE = 20


class Entry(NamedTuple):
    """A backed-up `score`, and the `depth` of the line that it came from."""

    score: float
    depth: int
    age: int = 0


def _is_entry(entry: object) -> bool:
    match entry:
        case [int() | float() as score, int(), int()]:
            return is_finite(score)
    return False


@frozen(repr=False)
class Memory:
    """At most `size` positions by name, none older than `lifespan`, after so many `moves`."""

    size: int = 200_000
    lifespan: int = 2_000
    entries: Mapping[str, Entry] = field(factory=dict, hash=False)
    moves: int = 0
    game: str | None = None
    notes: Mapping[str, object] = field(factory=dict, eq=False)
    classes: bool = True
    sample: Sample = field(factory=Sample, eq=False)

    def name(self, state: State) -> str:
        """The name of its entry. A memory that was made with other rules is refused."""
        self.sample.require("the memory", state)
        return Naming(self.game or game_name(state), self.classes)(state)

    def get(self, state: State) -> Entry | None:
        return self.entries.get(self.name(state)) if self.entries else None

    def __len__(self) -> int:
        return len(self.entries)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all, compressed if the name ends in .gz."""
        bounds = {"size": self.size, "lifespan": self.lifespan, "moves": self.moves}
        heading = {"classes": self.classes, "notes": self.notes, "sample": self.sample.fields()}
        MEMORY_FILE.save_positions(Path(path), self.game or "", self.entries, **bounds, **heading)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        match stored := MEMORY_FILE.load_positions(Path(path), _is_entry):
            case {
                "size": int(size),
                "lifespan": int(span),
                "moves": int(moves),
                "notes": dict(notes),
            }:
                entries = valmap(Entry._make, stored["positions"])
                game, sample = stored["game"] or None, Sample.parse(path, stored.get("sample"))
                return cls(size, span, entries, moves, game, notes, stored["classes"], sample)
        raise MEMORY_FILE.damaged(Path(path), "damaged: its header is malformed")

    def __attrs_post_init__(self) -> None:
        require_count("size", self.size, least=1)
        require_count("lifespan", self.lifespan)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it is large, and never changes

    def __repr__(self) -> str:
        return f"<Memory of {len(self):,} positions, checksum {checksum(self.entries)[:12]}>"


def aged(memory: Memory, moves: int) -> Memory:
    """Every entry grows older by one for each 20 moves."""
    years = (memory.moves + moves) // MOVES_AN_AGE - memory.moves // MOVES_AN_AGE
    older = valmap(lambda old: Entry(old.score, old.depth, old.age + years), memory.entries)
    return evolve(memory, entries=older, moves=memory.moves + moves)


def refreshed(entry: Entry) -> Entry:
    """An entry that is used halves its age."""
    return entry._replace(age=entry.age // 2)


def forgetting(memory: Memory) -> Memory:
    """Drop the entries past their lifespan, and then the oldest, until the rest fit."""
    kept = valfilter(lambda entry: entry.age <= memory.lifespan, memory.entries)
    if len(kept) > memory.size:
        kept = dict(nsmallest(memory.size, kept.items(), key=lambda each: each[1].age))
    return evolve(memory, entries=kept)


DEPTH = 2
WON = 1e9
"""The score under which a won game is remembered: far above any estimate."""


@preset
def by_rote(
    evaluate: Evaluator,
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Sequence[Any]:
    """Search to `horizon(depth)`, and there take a remembered score for a static one.

    >>> from games.tictactoe import Board, open_lines
    >>> memory = studied([Board.parse("4")], open_lines, Memory(), depth=8)
    >>> [by_rote(open_lines, each, depth=1)(Board()).move for each in (Memory(), memory)]
    [4, 0]
    """
    recall = partial(_recalled, memory, evaluate)
    return game_tree, watch, horizon(depth), alphabeta(recall, direction())


def studied(
    positions: Sequence[State],
    evaluate: Evaluator,
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
) -> Memory:
    """The memory after a game: each position is searched and stored, from the last to the first.

    In that order, each search can already lean on what came of the game.

    >>> from games.tictactoe import Board, open_lines
    >>> game = [Board(), Board.parse("4"), Board.parse("4 0")]
    >>> memory = studied(game, open_lines, Memory(), depth=2)
    >>> [memory.get(position).depth for position in game]
    [4, 2, 2]
    """
    if not (positions := [each for each in positions if each.outcome() is None]):
        return memory
    require_game("the memory", game := memory.game or game_name(positions[0]), positions[0])
    entries, draw, met = dict(memory.entries), draw_value(positions[0]), dict[str, State]()
    sample = memory.sample if memory else Sample.of(positions[0], evaluator=evaluate)
    sample.require("the memory", positions[0], evaluator=evaluate)
    growing = evolve(memory, entries=entries, game=game, sample=sample)

    def name_of(state: State) -> str:
        require_one_position(state, met.setdefault(name := growing.name(state), state))
        return name

    def recall(state: State) -> float:
        if (name := name_of(state)) not in entries:
            return evaluate(state)
        entries[name] = refreshed(entries[name])
        return entries[name].score

    for state in reversed(positions):
        best = pipe(state, game_tree, horizon(depth), alphabeta(recall, direction()))
        won = result_for_max(best.value, draw) if best.decided else 0
        score = (draw or 0) + won * WON if won else best.value
        entries[name_of(state)] = Entry(score, effective_depth(state, best, growing))
    return forgetting(aged(growing, len(positions)))


def effective_depth(state: State, best: Result, memory: Memory) -> int:
    """The length of the best line from `state`, and the depth remembered for its end."""
    end = memory.get(after(state, best.line))
    return len(best.line) + (end.depth if end else 0)


@layer
def direction(step: Step, discount: float = 0.99) -> Step:
    """Shrink an estimate for each ply that it is backed up: seek a gain soon, and put off a loss.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(2), alphabeta(lambda board: 100, direction(0.5))).value
    25.0
    """

    def directed(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        (won, value, _), path = found = step(search, tree, alpha, beta)
        if won or len(path) > 1 or tree.value.state.outcome() is not None:
            return found
        level = zero(tree.value.state)
        return (0, level + (value - level) * discount**tree.value.ply, 0), path

    return directed


def _recalled(memory: Memory, evaluate: Evaluator, state: State) -> float:
    memory.sample.require("the memory", state, evaluator=evaluate)
    entry = memory.get(state)
    return entry.score if entry else evaluate(state)


# --- Rote learning as a drill: the same match again and again, against the player with no memory.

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
