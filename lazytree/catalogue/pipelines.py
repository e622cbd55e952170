"""Pipelines by name: one of a game's lineup, or a user's own."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any

from more_itertools import first
from toolz import compose_left, dissoc, keyfilter

from lazytree.catalogue.games import Game, as_game
from lazytree.catalogue.loading import is_code, load
from lazytree.checks.faults import Broken, fault_of
from lazytree.checks.probing import Probe
from lazytree.checks.signatures import SAMPLES, call_of
from lazytree.errors import LazytreeError, PipelineError, UsageError
from lazytree.game import State, game_tree
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import (
    LADDER,
    NAMES,
    PIPELINES,
    Pipeline,
    Steps,
    with_chance,
)
from lazytree.parts import misfit
from lazytree.presets import Preset
from lazytree.protocols import Bounds, bounds_of, has_chance
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.steps import Stage, steps_of
from lazytree.validation import require_open

CHOICES = (
    f"{', '.join(NAMES)}; eager, half-lazy or lazy, for the game's usual search; or file.py:name."
)

STATES = "state", "board", "position", "start"


def load_pipeline(game: Game | str, name: str, **settings: Any) -> Callable[[State], Result]:
    """One pipeline, as a function from a state to a `Result`. It takes `load_pipelines`' settings.

    >>> from games.othello import Board
    >>> load_pipeline("othello", "eager-alphabeta", depth=4)(Board()).value
    -2
    """
    (pipeline,) = load_pipelines(game, [name], **settings).values()
    return pipeline


def load_pipelines(
    game: Game | str,
    names: Collection[str] = (),
    *,
    depth: int | None = None,
    evaluator: Evaluator | str | None = None,
    ladder: bool = False,
    bounds: Bounds | None = None,
    limit: int = NODE_LIMIT,
) -> dict[str, Callable[[State], Result]]:
    """The pipelines that `lazytree compare` runs, or only those in `names`, by their full names.

    The `ladder` adds the parts of `tuned` one at a time. Star1 and Star2 take the `bounds` of every
    value, and an eager tree may hold `limit` boards. What is left out is the game's own.

    >>> list(load_pipelines("pig", ["eager", "lazy"], depth=2))
    ['eager-expectimax', 'lazy-expectimax']
    """
    game = as_game(game)
    require_open(start := game.position(), "a pipeline", "Use load_player or equilibrium")
    if ladder and has_chance(start):
        raise UsageError("the ladder does not go with a game with chance")
    lineup = lineup_for(start, bounds, ladder)
    evaluate = evaluator if callable(evaluator) else game.evaluator(evaluator)
    settings = evaluate, game.depth if depth is None else depth, limit
    wanted = chosen(lineup, [names] if isinstance(names, str) else names)
    return {each.name: compose_left(*each.steps(*settings)) for each in wanted}


def lineup_for(state: State, bounds: Bounds | None, ladder: bool = False) -> Sequence[Pipeline]:
    if ladder:
        return LADDER
    return with_chance(bounds or bounds_of(state)) if has_chance(state) else PIPELINES


def chosen(lineup: Sequence[Pipeline], names: Collection[str]) -> Sequence[Pipeline]:
    """Those of the lineup in its own order, and then the user's. No names means the usual."""
    if not names:
        return [each for each in lineup if each.is_usual]
    known = {each.name: each for each in lineup}
    usual = "expectimax" if "lazy-expectimax" in known else "alphabeta"
    known |= {each.name.removesuffix(f"-{usual}"): each for each in lineup}
    known |= {each.name.removeprefix("lazy-"): each for each in lineup}
    wanted = [name.lower() for name in names if not is_code(name)]
    if strays := [name for name in wanted if name not in known]:
        lacks_bounds = strays[0] in ("star1", "star2") and usual == "expectimax"
        choices = f"use {', '.join(each.name for each in lineup)}, eager, lazy or file.py:name"
        advice = "give `bounds`" if lacks_bounds else choices
        raise LazytreeError(f"the pipeline {strays[0]} does not suit this game: {advice}")
    own = (users_pipeline(name, load(name)) for name in dict.fromkeys(names) if is_code(name))
    return [*(each for each in lineup if each in map(known.get, wanted)), *own]


def users_pipeline(name: str, found: Any) -> Pipeline:
    parameters = signature(found).parameters if callable(found) else ()
    is_whole = isinstance(found, list | tuple | Preset) or first(parameters, None) in STATES
    has_a_depth = "depth" in _bound(found) or (is_whole and "depth" not in parameters)
    return Pipeline(name, partial(_own, name, found), has_its_own_depth=has_a_depth)


def _bound(found: Any) -> Collection[str]:
    """The settings that a `partial` has made its own."""
    return found.keywords if isinstance(found, partial) else ()


def _own(name: str, found: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    """A function's first parameter says what it takes: a state, only settings, or else a tree."""
    if isinstance(found, list | tuple | Preset):
        return steps_of(found)
    if not callable(found):
        raise LazytreeError(f"{name} is not a function or a list of steps")
    parameters = signature(found).parameters
    wanted = parameters.keys() - _bound(found)
    deep: dict[str, Any] = keyfilter(wanted.__contains__, {"evaluate": evaluate, "depth": depth})
    settings = dissoc(deep, "depth")
    if first(parameters, None) in STATES and not misfit(signature(found), "a state", **deep):
        return [partial(found, **deep)]
    if "depth" in parameters and "tree" not in parameters and not misfit(signature(found), **deep):
        return steps_of(found(**deep))
    if isinstance(found, Stage):
        return game_tree, prune(depth), found

    if first(parameters, None) in STATES or misfit(signature(found), "a tree", **settings):
        return _as_submitted(name, found, evaluate, depth)

    def search(tree: Any) -> Result:
        try:
            return _as_a_result(found(tree, **settings))
        except PipelineError as error:
            hint = f"{name} is given a tree, unless its first parameter is named state"
            raise PipelineError(f"{error}. {hint}") from None

    return game_tree, prune(depth), search


def _as_submitted(name: str, found: Any, evaluate: Evaluator, depth: int) -> Steps:
    """Call it as `check` does, so that a student's search can be traced."""
    parameters = signature(found).parameters
    call = call_of(found) if parameters else None
    if not call or fault_of(call.answer, Probe(SAMPLES[0])):
        raise PipelineError(
            f"{name} cannot be a pipeline with the parameters ({', '.join(parameters)}): "
            "name them (evaluate, depth), (state, evaluate, depth) or (tree, evaluate)"
        )

    def search(state: State, tree: Any = None) -> Any:
        given = call.apply(state, tree, depth, evaluate)
        with suppress(Broken):
            value, line = call.read(given, state)
            return given if value is None else Result(value, line or ())
        return given

    if "state" in call.takes:
        return [search]
    return game_tree, prune(depth), lambda tree: search(tree.value.state, tree)


def _as_a_result(given: Any) -> Result:
    match given:
        case Result(value, line) | (value, [*line]):
            return Result(value, tuple(line))
        case (value, move):
            return Result(value, () if move is None else (move,))
    return Result(given, ())
