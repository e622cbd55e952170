"""Samuel's rote learning: a search sees further by remembering the scores of earlier searches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from heapq import nsmallest
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

from attrs import evolve, field, frozen
from toolz import identity, valfilter, valmap

from lazytree.arena import Seat, player, standings, tournament
from lazytree.errors import LazytreeError, require_count
from lazytree.game import GameTree, Horizon, S, State, Watch, game_tree
from lazytree.learn.runs import Notes, TrainingRun, fingerprint
from lazytree.parts import described
from lazytree.piping import pipe
from lazytree.presets import Preset, preset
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

DEPTH, MOVES_PER_AGE = 2, 20
WON = 1e9
"""The score under which a won game is remembered, which is far above any estimate."""


class Entry(NamedTuple):
    """A backed-up `score`, the `depth` of the line that it came from, and the entry's `age`."""

    score: float
    depth: int
    age: int = 0


@frozen(repr=False)
class Memory:
    """The scores of at most `size` positions, none of them older than `lifespan`.

    `moves` counts the moves that have been studied, which is how the entries age.
    """

    size: int = 200_000
    lifespan: int = 2_000
    entries: Mapping[str, Entry] = field(factory=dict, hash=False)
    moves: int = 0
    game: str | None = None
    notes: Mapping[str, object] = field(factory=dict, eq=False)
    classes: bool = True
    sample: Sample = field(factory=Sample, eq=False)

    def name(self, state: State) -> str:
        """The key of a state's entry. It raises if the memory was made with other rules."""
        self.sample.require("the memory", state)
        return Naming(self.game or game_name(state), self.classes)(state)

    def get(self, state: State) -> Entry | None:
        return self.entries.get(self.name(state)) if self.entries else None

    def __len__(self) -> int:
        return len(self.entries)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the memory atomically, compressed if the name ends in .gz."""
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


def _is_entry(entry: object) -> bool:
    match entry:
        case [int() | float() as score, int(), int()]:
            return is_finite(score)
    return False


@preset
def by_rote(
    evaluate: Evaluator[S],
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Sequence[object]:
    """Search to `horizon(depth)`, where a remembered score takes the place of the static one.

    >>> from games.tictactoe import Board, open_lines
    >>> memory = studied([Board.parse("4")], open_lines, Memory(), depth=8)
    >>> [by_rote(open_lines, each, depth=1)(Board()).move for each in (Memory(), memory)]
    [4, 0]
    """
    recall = partial(_recalled, memory, evaluate)
    return game_tree, watch, horizon(depth), alphabeta(recall, direction())


def _recalled(memory: Memory, evaluate: Evaluator[S], state: S) -> float:
    memory.sample.require("the memory", state, evaluator=evaluate)
    entry = memory.get(state)
    return entry.score if entry else evaluate(state)


def studied(
    positions: Sequence[S],
    evaluate: Evaluator[S],
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
) -> Memory:
    """The memory after a game: each position is searched and stored, from the last to the first.

    In that order, each search can use the scores of the later positions.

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

    def recall(state: S) -> float:
        if (name := name_of(state)) not in entries:
            return evaluate(state)
        entries[name] = entries[name]._replace(age=entries[name].age // 2)  # use refreshes it
        return entries[name].score

    for state in reversed(positions):
        best = pipe(state, game_tree, horizon(depth), alphabeta(recall, direction()))
        won = result_for_max(best.value, draw) if best.decided else 0
        score = (draw or 0) + won * WON if won else best.value
        entries[name_of(state)] = Entry(score, effective_depth(state, best, growing))
    return forgetting(aged(growing, len(positions)))


def effective_depth(state: State, best: Result[object], memory: Memory) -> int:
    """The length of the best line from `state`, plus the depth remembered for its end."""
    end = memory.get(after(state, best.line))
    return len(best.line) + (end.depth if end else 0)


@layer
def direction(step: Step, discount: float = 0.99) -> Step:
    """Discount an estimate for each ply, so that a search seeks gains soon and puts off losses.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(2), alphabeta(lambda board: 100, direction(0.5))).value
    25.0
    """

    def directed(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        (won, value, _), path = found = step(search, tree, alpha, beta)
        if won or len(path) > 1 or tree.value.state.outcome() is not None:
            return found
        level = zero(tree.value.state)
        return (0, level + (value - level) * discount**tree.value.ply, 0), path

    return directed


def aged(memory: Memory, moves: int) -> Memory:
    """The memory after more `moves`: every entry ages by one for each 20 of them."""
    ageing = (memory.moves + moves) // MOVES_PER_AGE - memory.moves // MOVES_PER_AGE
    older = valmap(lambda old: Entry(old.score, old.depth, old.age + ageing), memory.entries)
    return evolve(memory, entries=older, moves=memory.moves + moves)


def forgetting(memory: Memory) -> Memory:
    """Drop the entries past their lifespan, and then the oldest, until the rest fit."""
    kept = valfilter(lambda entry: entry.age <= memory.lifespan, memory.entries)
    if len(kept) > memory.size:
        kept = dict(nsmallest(memory.size, kept.items(), key=lambda each: each[1].age))
    return evolve(memory, entries=kept)


# The training run


def train_by_rote(
    run: TrainingRun,
    evaluate: Evaluator[State],
    memory: Memory,
    games: Sequence[GameRecord],
    *,
    horizon: Horizon,
    depth: int = DEPTH,
    rounds: int = 10,
    passes: int = 5,
    plies: int | None = None,
    seed: int = 0,
) -> Memory:
    """Study the `games`. Then play one match again and again, and study it after each pass.

    The opponent is the same player without a memory. The last match is only a test.
    """
    start, search = run.start, partial(by_rote, evaluate, depth=depth, horizon=horizon)
    notes: Notes = {"method": "rote", "game": game_name(start), "files": fingerprint(games)}
    notes |= {"evaluator": described(evaluate), "horizon": described(horizon(depth))}
    notes |= {"rounds": rounds, "passes": passes, "plies": plies, "seed": seed}
    forgetful = search(Memory())
    run.begin(
        notes | {"size": memory.size, "lifespan": memory.lifespan},
        evaluator=evaluate,
        search=lambda state: forgetful(state).value,
    )

    def study(memory: Memory, games: Iterable[GameRecord]) -> Memory:
        for game in run.progress("games studied", games):
            positions = _positions(start, game)
            memory = studied(positions, evaluate, memory, depth=depth, horizon=horizon)
        return memory

    if "latest" in run.checkpoints:
        entries, moves, curve, *classes = run.checkpoints.load("latest")
        entries = valmap(Entry._make, entries)  # version 1 had no `classes`, and did not store it
        memory = evolve(memory, entries=entries, moves=moves, classes=any(classes))
    else:
        memory, curve = study(memory, games), []
    for done in range(len(curve), passes + 1):
        players = {"with": _reporting(search, memory), "without": _reporting(search, Memory())}
        match = tournament(start, players, games=2 * rounds, seed=seed, plies=plies)
        played = list(run.progress(f"games of match {done + 1}", match, 2 * rounds))
        report = _report(start, played)
        curve.append({"games": 2 * rounds * done, "positions": len(memory), **report})
        if done < passes:
            memory = study(memory, played)
            run.checkpoints.save("latest", [memory.entries, memory.moves, curve, memory.classes])
    sample = Sample.of(start, evaluator=evaluate)
    return evolve(memory, game=game_name(start), notes=notes | {"curve": curve}, sample=sample)


@player
def _reporting(
    state: State, seat: Seat, search: Callable[[Memory], Preset], memory: Memory
) -> Result[object]:
    """A player whose results have their effective depth."""
    best: Result[object] = seat.ask(search(memory), state)
    return evolve(best, depth=effective_depth(state, best, memory))


def _report(start: State, games: list[GameRecord]) -> dict[str, float]:
    """The score of the player with a memory, and each player's mean effective depth."""
    depths: dict[str, list[int]] = {"with": [], "without": []}
    for game in games:
        if game.forfeiter:
            raise LazytreeError(f"the player {game.reason}")
        for state, seen in zip(_positions(start, game), game.seen, strict=True):
            depths[game.player(state.turn)] += [seen.depth] if seen else []
    means = {f"depth {side} memory": fmean(each or [0]) for side, each in depths.items()}
    return {"score": standings(games)["with"].score} | means


def _positions(start: State, game: GameRecord) -> list[State]:
    """The position before each move that came after the opening."""
    return [state for state, _, _ in game.replayed(start)[len(game.opening.moves) :]]
