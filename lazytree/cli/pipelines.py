"""`--pipeline`: one of a game's lineup by name, or a user's own."""

from collections.abc import Collection, Sequence
from functools import partial
from inspect import signature
from typing import Any

from lazytree.checks.marking import read_answer
from lazytree.cli.loading import is_code, load_function
from lazytree.errors import LazytreeError
from lazytree.game import State, game_tree
from lazytree.observe.comparing.lineups import NAMES, PIPELINES, Pipeline, Steps, with_chance
from lazytree.protocols import Bounds, bounds_of, has_chance
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.steps import Stage, steps_of

CHOICES = f"{', '.join(NAMES)}; eager or lazy, for the game's usual search; or file.py:name."


def lineup_for(state: State, bounds: Bounds | None) -> Sequence[Pipeline]:
    return with_chance(bounds or bounds_of(state)) if has_chance(state) else PIPELINES


def chosen(lineup: Sequence[Pipeline], names: Collection[str]) -> list[Pipeline]:
    """Those of the lineup in its own order, and then the user's."""
    known = {each.name: each for each in lineup}
    usual = "expectimax" if "lazy-expectimax" in known else "alphabeta"
    known |= {form: known[f"{form}-{usual}"] for form in ("eager", "lazy")}
    known |= {each.name.removeprefix("lazy-"): each for each in lineup}
    wanted = [name.lower() for name in names if not is_code(name)]
    if strays := [name for name in wanted if name not in known]:
        lacks_bounds = strays[0] in ("star1", "star2") and usual == "expectimax"
        choices = f"use {', '.join(each.name for each in lineup)}, eager, lazy or file.py:name"
        advice = "give --bounds" if lacks_bounds else choices
        raise LazytreeError(f"the pipeline {strays[0]} does not suit this game: {advice}")
    own = (Pipeline(name, partial(_own, load_function(name))) for name in names if is_code(name))
    return [*(each for each in lineup if each in map(known.get, wanted)), *own]


def _own(found: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    """What has a `depth` makes a whole pipeline, as a preset does. The rest search a tree."""
    parameters = signature(found).parameters
    settings = {"evaluate": evaluate} if "evaluate" in parameters else {}
    if "depth" in parameters and "tree" not in parameters:
        return steps_of(found(**settings, depth=depth))
    if isinstance(found, Stage):
        return game_tree, prune(depth), found

    def search(tree: Any) -> Result:
        value, line = read_answer(found(tree, **settings))
        return Result(value, line or ())

    return game_tree, prune(depth), search
