"""Pipelines by name: the standard ones that suit a game, or a user's own."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any

from more_itertools import first
from toolz import compose_left, dissoc, keyfilter

from lazytree.catalogue.games import Game, as_game
from lazytree.catalogue.loading import is_code, load
from lazytree.checks.faults import Fault, fault_of
from lazytree.checks.probing import Probe
from lazytree.checks.signatures import SAMPLES, call_of
from lazytree.errors import LazytreeError, PipelineError, UsageError
from lazytree.game import GameTree, State, game_tree
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import (
    LADDER,
    NAMES,
    PIPELINES,
    Pipeline,
    Steps,
    with_chance,
)
from lazytree.parts import binding_error
from lazytree.presets import Preset
from lazytree.protocols import Bounds, bounds_of, has_chance
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.steps import Stage, steps_of
from lazytree.validation import require_perfect_information

CHOICES = (
    f"{', '.join(NAMES)}; eager, half-lazy or lazy, for the game's usual search; or file.py:name."
)

_STATE_PARAMETERS = "state", "board", "position", "start"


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
    require_perfect_information(
        start := game.position(), "a pipeline", "Use load_player or equilibrium"
    )
    if ladder and has_chance(start):
        raise UsageError("the ladder does not go with a game with chance")
    lineup = lineup_for(start, bounds, ladder)
    evaluate = evaluator if callable(evaluator) else game.evaluator(evaluator)
    settings = evaluate, game.depth if depth is None else depth, limit
    wanted = chosen(lineup, [names] if isinstance(names, str) else names)
    return {each.name: compose_left(*each.steps(*settings)) for each in wanted}


def lineup_for(state: State, bounds: Bounds | None, ladder: bool = False) -> Sequence[Pipeline]:
    """The standard pipelines that suit a game."""
    if ladder:
        return LADDER
    return with_chance(bounds or bounds_of(state)) if has_chance(state) else PIPELINES


def chosen(lineup: Sequence[Pipeline], names: Collection[str]) -> Sequence[Pipeline]:
    """Select the named pipelines, in the lineup's order and with the user's own at the end."""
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


def users_pipeline(name: str, found: object) -> Pipeline:
    """Make a pipeline from a user's list of steps, preset, stage or function."""
    parameters = signature(found).parameters if callable(found) else ()
    takes_a_state = first(parameters, None) in _STATE_PARAMETERS
    is_whole = takes_a_state or isinstance(found, list | tuple | Preset)
    has_a_depth = "depth" in _bound(found) or (is_whole and "depth" not in parameters)
    return Pipeline(name, partial(_users_steps, name, found), has_its_own_depth=has_a_depth)


def _bound(found: object) -> Collection[str]:
    """The names of the settings that a `partial` has already fixed."""
    return found.keywords if isinstance(found, partial) else ()


def _users_steps(name: str, found: object, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    """A function's parameters say whether it takes a state, only settings, or a tree."""
    if isinstance(found, list | tuple | Preset):
        return steps_of(found)
    if not callable(found):
        raise LazytreeError(f"{name} is not a function or a list of steps")
    parameters = signature(found).parameters
    wanted = parameters.keys() - _bound(found)
    with_depth = keyfilter(wanted.__contains__, {"evaluate": evaluate, "depth": depth})
    settings = dissoc(with_depth, "depth")
    takes_a_state = first(parameters, None) in _STATE_PARAMETERS
    if takes_a_state and not binding_error(signature(found), "a state", **with_depth):
        return [partial(found, **with_depth)]
    if (
        "depth" in parameters
        and "tree" not in parameters
        and not binding_error(signature(found), **with_depth)
    ):
        return steps_of(found(**with_depth))
    if isinstance(found, Stage):
        return game_tree, prune(depth), found
    if takes_a_state or binding_error(signature(found), "a tree", **settings):
        return _students_steps(name, found, evaluate, depth)

    def search(tree: GameTree) -> Result:
        return _as_a_result(found(tree, **settings))

    return game_tree, prune(depth), search


def _students_steps(
    name: str, found: Callable[..., object], evaluate: Evaluator, depth: int
) -> Steps:
    """Call a search as `check` does, so that a student's submission can be traced."""
    parameters = signature(found).parameters
    call = call_of(found) if parameters else None
    if not call or fault_of(call.answer, Probe(SAMPLES[0])):
        raise PipelineError(
            f"{name} cannot be a pipeline with the parameters ({', '.join(parameters)}): "
            "name them (evaluate, depth), (state, evaluate, depth) or (tree, evaluate)"
        )

    def search(state: State, tree: GameTree | None = None) -> object:
        given = call.apply(state, tree, depth, evaluate)
        with suppress(Fault):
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
