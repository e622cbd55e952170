"""Experiments, in which several pipelines search many positions of a game at several depths."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cached_property
from itertools import islice, repeat
from operator import or_
from os import PathLike
from pathlib import Path
from random import Random
from statistics import median_low
from typing import Any
from warnings import warn

import cloudpickle
from attrs import evolve, field, frozen
from more_itertools import always_iterable, ilen

from lazytree.arena import playing
from lazytree.arena.playing import MAX_OPENING_PLIES, default_opening_plies
from lazytree.catalogue.game_files import playable_games, read_openings
from lazytree.catalogue.games import Game, as_game, game_from, require_deep_enough
from lazytree.catalogue.loading import MAX_DEPTH
from lazytree.catalogue.pipelines import chosen, lineup_for, users_pipeline
from lazytree.errors import LazytreeError, LimitError, UsageError, require_count
from lazytree.game import GameTree, State
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import DELAYS, Activity, Comparison, Pipeline, no_progress
from lazytree.observe.size import census, longest_line, root_state
from lazytree.observe.summary import Row, summarise
from lazytree.parallel.workers import Processes, completed
from lazytree.protocols import Bounds, has_chance
from lazytree.records import GameRecord, RejectedGame
from lazytree.records.journal import InOrder
from lazytree.records.record import Opening
from lazytree.search.scoring import Evaluator
from lazytree.states.notation import Moves
from lazytree.states.uniform import Uniform
from lazytree.validation import require_perfect_information, require_state
from lazytree.wording import listed, one_line, plural

USUAL_TRIALS, _MAX_TRIALS = 20, 100_000

_BOARDS_IF_TIMED, _BOARDS_IF_UNTIMED = 25_000, 100_000
"""The default depth keeps the whole trees of the first 20 trials to about this many boards."""

_ESTIMATE_PLIES = 24_000
"""Estimating the sizes of large trees takes this many random moves, over all the trials."""

_EXCLUSIVE_SETTINGS = (
    ("positions", "openings", "records"),
    ("pipelines", "ladder", "delays"),
    ("theory", "by_ply"),
)

_Records = str | PathLike[str] | Iterable[GameRecord | RejectedGame]


@frozen
class _Trial:
    """A position to search, and how it was reached. A random tree's trials differ in `seed`."""

    state: State
    opening: Opening
    seed: int | None = None
    random_plies: int = 0  # this is fewer than were asked for if the game would have ended

    def fields(self) -> dict[str, object]:
        position, moves = self.opening
        return {"position": position, "opening": listed(moves) or None, "seed": self.seed}


def _as_game(game: Game | str | State | GameTree) -> Game:
    return as_game(game) if isinstance(game, Game | str) else game_from(root_state(game))


def _as_positions(positions: Any) -> list[str | State] | None:
    if positions is None:
        return None
    if isinstance(positions, str) or hasattr(positions, "play"):
        return [positions]
    if not (several := list(positions)):
        raise LazytreeError("`positions` is empty")
    return several


@frozen(slots=False, kw_only=True)
class Experiment:
    """What `lazytree compare` does with one game. Its settings are that command's options.

    The game is a name, a `Game`, a state of your own or a `random_tree`. The `pipelines` are names,
    or a dict of your own. Time and memory are measured only if it is `timed`, or `memory` is set.

    >>> trees = Experiment("random_tree:branching=3,depth=5", pipelines="lazy", trials=100)
    >>> (row,) = trees.summary()
    >>> [round(row[f"evaluated_{each}"], 1) for each in ("low", "mean", "high")]  # about 110.5
    [105.7, 109.8, 113.9]
    """

    game: Game = field(converter=_as_game, kw_only=False)
    depth: int | Iterable[int] | None = None
    pipelines: str | Sequence[str] | Mapping[str, object] = ()
    ladder: bool = False
    delays: bool = False
    evaluator: Evaluator | str | None = None
    bounds: Bounds | None = None
    limit: int = NODE_LIMIT
    positions: Sequence[str | State] | None = field(default=None, converter=_as_positions)
    openings: str | PathLike[str] | Iterable[Moves] | None = None
    records: _Records | None = None
    after: int | None = None
    plies: int | None = None
    trials: int | None = None
    seed: int | None = None
    theory: bool = False
    by_ply: bool = False
    timed: bool = False
    memory: bool = False

    def __attrs_post_init__(self) -> None:
        require_perfect_information(
            start := self.game.position(), "compare", "Use play, or solve if it is small"
        )
        for group in _EXCLUSIVE_SETTINGS:
            if len(given := [name for name in group if getattr(self, name)]) > 1:
                raise UsageError(f"`{given[0]}` does not go with `{given[1]}`; choose one")
        for name in ("ladder", "theory"):
            if getattr(self, name) and has_chance(start):
                raise UsageError(f"`{name}` does not go with a game with chance")
        if self.after is not None and self.records is None:
            raise UsageError("`after` goes with `records`")
        for name, least in ("trials", 1), ("limit", 1), ("plies", 0), ("after", 0):
            if getattr(self, name) is not None:
                require_count(name, getattr(self, name), least)
        if (self.trials or 0) > _MAX_TRIALS:
            raise LimitError(f"`trials` is past the limit of {_MAX_TRIALS:,}")
        require_deep_enough(self.cases[0].state, max(self.comparison.depths))

    def rows(self, executor: Executor | None = None) -> list[Row]:
        """A row for each trial, depth and pipeline, ready for `pandas.DataFrame`."""
        return list(self.stream(executor))

    def summary(self, executor: Executor | None = None) -> list[Row]:
        """A row for each depth and pipeline, with the means over the trials, by default 20."""
        return summarise(self.for_a_summary().stream(executor))

    def stream(
        self, executor: Executor | None = None, activity: Activity = no_progress
    ) -> Iterator[Row]:
        """The same rows as `rows`, each as soon as it and those before it are done."""
        for rows in self.by_trial(executor, activity):
            yield from rows

    def by_trial(
        self, executor: Executor | None = None, activity: Activity = no_progress
    ) -> Iterator[Iterator[Row]]:
        """The rows of each trial in turn. An executor takes a trial at a time."""
        seeds = [f"{self.seed or 0} size {number}" for number in range(len(self.cases))]
        tasks = zip((each.state for each in self.cases), seeds, strict=True)
        measured: Iterable[Iterable[Row]] = (
            _in_workers(self.comparison, tasks, executor)
            if executor
            else (self.comparison.rows(state, seed, activity) for state, seed in tasks)
        )
        names = {"game": self.game.name, "evaluator": self.game.name_of(self.comparison.evaluate)}
        for number, (case, rows) in enumerate(zip(self.cases, measured, strict=True), start=1):
            yield map(or_, rows, repeat(names | {"trial": number} | case.fields()))

    def for_a_summary(self) -> "Experiment":
        """The same experiment with random trials, unless its positions were given."""
        is_random = self.positions is None if self.plies is None else self.plies > 0
        if is_random and (self.trials, self.openings, self.records) == (None, None, None):
            depth = None if self.depth is None else self.comparison.depths
            return evolve(self, trials=USUAL_TRIALS, depth=depth).for_a_summary()
        # If no line reaches the depth, the means would really be those of a shallower search.
        if (longest := self.longest_line) < (depth_asked := max(self.comparison.depths)):
            opened = " after the random plies" if self.random_plies else ""
            raise LazytreeError(
                f"every line of {self.game.name} ends within {plural(longest, 'ply', 'plies')}"
                f"{opened}, before depth {depth_asked}: lower `depth`"
            )
        return self

    @cached_property
    def longest_line(self) -> int:
        """The length of the longest line from any of the positions, up to the greatest depth."""
        return self._longest(max(self.comparison.depths))

    @cached_property
    def random_plies(self) -> int:
        """How many random moves open each trial, which needs some unless it differs otherwise."""
        start = self.game.position()
        differ = (self.openings, self.records) != (None, None) or isinstance(start, Uniform)
        if self.plies is not None or differ or (self.trials is None and self.seed is None):
            return self.plies or 0
        return default_opening_plies(start) or MAX_OPENING_PLIES

    @cached_property
    def cases(self) -> list[_Trial]:
        """The position of each trial."""
        game, seed, trials = self.game, self.seed or 0, self.trials
        listed: Sequence[Opening]
        if self.records is not None:
            listed = _openings_in_records(game, self.records, self.after)
        elif isinstance(self.openings, str | PathLike):
            listed = read_openings(Path(self.openings), game)
        elif self.openings is not None:
            listed = playing.parse_openings(game.position(), self.openings)
        else:
            starts = [_given_trial(game, each) for each in always_iterable(self.positions)]
            return _random_trials(
                starts or [_given_trial(game, None)], trials or 1, self.random_plies, self.seed
            )
        return _sampled_trials(game, listed, trials, self.random_plies, seed)

    @cached_property
    def comparison(self) -> Comparison:
        """The pipelines, depths and measurements that every trial shares."""
        pipelines, name = self._lineup(), self.evaluator
        return Comparison(
            pipelines=pipelines,
            evaluate=name if callable(name) else self.game.evaluator(name),
            depths=self._depths(pipelines),
            limit=self.limit,
            walked_plies=_ESTIMATE_PLIES // len(self.cases),
            runs_slow_pipelines=bool(self.pipelines),
            gains=self.ladder or self.delays,
            ladder=self.ladder,
            timed=self.timed,
            memory=self.memory,
            by_ply=self.by_ply,
            theory=self.theory,
        )

    def _lineup(self) -> Sequence[Pipeline]:
        lineup = lineup_for(self.game.position(), self.bounds, self.ladder)
        if not isinstance(self.pipelines, Mapping):
            names = list(always_iterable(self.pipelines))
            if not all(isinstance(each, str) for each in names):
                raise LazytreeError('name your own pipelines: pipelines={"mine": mine}')
            return chosen(lineup, DELAYS if self.delays else names)
        return [
            evolve(chosen(lineup, [each])[0], name=name)
            if isinstance(each, str)
            else users_pipeline(name, each)
            for name, each in self.pipelines.items()
        ] or chosen(lineup, ())

    def _depths(self, pipelines: Sequence[Pipeline]) -> Sequence[int]:
        if self.depth is None:
            return [self._usual_depth(pipelines)]
        if not (depths := list(islice(always_iterable(self.depth), MAX_DEPTH + 2))):
            raise LazytreeError("`depth` is an empty range")
        for each in depths:
            require_count("depth", each)
            if each > MAX_DEPTH:
                raise LimitError(f"`depth` is past the limit of {MAX_DEPTH} plies")
        return sorted(set(map(int, depths)))

    def _usual_depth(self, pipelines: Sequence[Pipeline]) -> int:
        """The game's default depth, or less if building the whole tree would take too long."""
        states = [each.state for each in self.cases[:USUAL_TRIALS]]
        if isinstance(states[0], Uniform):
            return states[0].plies_left
        depth = self.game.depth
        if any(each.builds_everything for each in pipelines):
            limit = (_BOARDS_IF_TIMED if self.timed else _BOARDS_IF_UNTIMED) // len(states)
            fitting = (ilen(islice(census(each, limit), 1, depth + 1)) for each in states)
            depth = max(1, median_low(fitting))
        return depth if len(self.cases) == 1 else self._longest(depth)

    def _longest(self, depth: int) -> int:
        longest = 0
        for case in self.cases:
            if (longest := max(longest, longest_line(case.state, depth))) == depth:
                break
        return longest


def _in_workers(
    comparison: Comparison, tasks: Iterable[tuple[State, str]], executor: Executor
) -> Iterator[list[Row]]:
    """Run each trial on a worker, and yield their rows in the order of the trials."""
    if not isinstance(executor, Processes | ProcessPoolExecutor):  # threads share their memory
        comparison = evolve(comparison, memory=False)

    def measure(task: tuple[int, bytes]) -> tuple[int, list[Row]]:
        return task[0], list(comparison.rows(*cloudpickle.loads(task[1])))

    def fail(task: tuple[int, bytes]) -> tuple[int, list[Row]]:
        raise LazytreeError(f"the worker for trial {task[0]} keeps dying")

    in_order = InOrder[list[Row]]()
    pickled = enumerate(map(cloudpickle.dumps, tasks), start=1)
    for number, rows in completed(measure, pickled, executor, fail):
        yield from in_order.add(number, rows)


# The positions of the trials


def _given_trial(game: Game, position: str | State | None) -> _Trial:
    """Make a trial of the start, of a position in the game's notation, or of a state."""
    if position is None or isinstance(position, str):
        return _Trial(game.position(position), Opening(position))
    require_state(position)
    return _Trial(position, Opening(one_line(repr(position))))


def _random_trials(starts: list[_Trial], trials: int, plies: int, seed: int | None) -> list[_Trial]:
    """Make `trials` variants of each start, by random moves or by reseeding a random tree."""

    def variant(start: _Trial, number: int) -> _Trial:
        own_seed = f"{seed or 0} round {number}"
        if isinstance(tree := start.state, Uniform):
            is_as_given = trials == 1 and seed is None
            random = Random(f"{own_seed} of {tree.seed}" if tree.seed else own_seed)
            tree = tree if is_as_given else tree.reseeded(random.randrange(10**9))
            start = _Trial(tree, start.opening, tree.seed)
        elif trials > 1 and not plies:
            raise UsageError("`trials` would all be the same position: give `plies` above 0")
        return _extended(start, plies, own_seed)

    return [variant(start, number) for start in starts for number in range(1, trials + 1)]


def _sampled_trials(
    game: Game, openings: Sequence[Opening], trials: int | None, plies: int, seed: int
) -> list[_Trial]:
    """Choose `trials` of the openings at random, or by default all, and keep their order."""
    if (trials := trials or len(openings)) > len(openings):
        there = plural(len(openings), "position")
        raise LazytreeError(f"`trials` is {trials:,}, but the file or list gives only {there}")
    start, places = game.position(), sorted(Random(seed).sample(range(len(openings)), trials))
    chosen = {at: _Trial(openings[at].reached(start), openings[at]) for at in places}
    return [_extended(trial, plies, f"{seed} round {at + 1}") for at, trial in chosen.items()]


def _extended(trial: _Trial, plies: int, seed: str) -> _Trial:
    more = playing.with_random_moves(trial.state, Opening(), plies, seed)
    opening = trial.opening.followed_by(more.moves)
    return _Trial(more.reached(trial.state), opening, trial.seed, len(more.moves))


def _openings_in_records(game: Game, records: _Records, after: int | None) -> Sequence[Opening]:
    """Take the first `after` plies of each game that lasts longer, or by default the first half."""
    if isinstance(records, str | PathLike):
        records = playable_games(Path(records), game)
    games = [each.opening.followed_by(each.moves) for each in _good_records(records)]
    lasting = [each for each in games if not after or len(each.moves) > after]
    if not lasting:
        longest = max((len(each.moves) for each in games), default=0)
        why = f"the longest has {plural(longest, 'ply', 'plies')}" if games else "there is none"
        raise LazytreeError(f"no game of `records` gives a position: {why}")
    return [
        Opening(position, moves[: len(moves) // 2 if after is None else after])
        for position, moves in lasting
    ]


def _good_records(records: Iterable[object]) -> Iterator[GameRecord]:
    for each in records:
        if isinstance(each, GameRecord):
            yield each
        elif isinstance(each, RejectedGame):
            warn(f"left out: {each}", stacklevel=1)
        else:
            raise LazytreeError(f"`records` is a file or its games, not {one_line(repr(each))}")
