"""The methods of `lazytree train` that need the learn extra, set up from the options."""

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from typing import Any

from attrs import fields_dict
from more_itertools import flatten
from toolz import dissoc, keyfilter

from lazytree.arena import GameRecord
from lazytree.cli.loading import Game
from lazytree.cli.output import warn
from lazytree.cli.specs import is_human, read_player
from lazytree.errors import LazytreeError
from lazytree.learn.job import Job
from lazytree.learn.score_files import read_marks
from lazytree.learn.self_play import Sparring
from lazytree.learn.training import Plan, Training
from lazytree.learn.tutoring import Tutoring
from lazytree.linear import Features


def from_games(
    game: Game, features: Features, games: Sequence[GameRecord], job: Job, given: Mapping[str, Any]
) -> Any:
    setup = features, *_plan_and_sparring(game, given), job
    if "teacher" in given:
        return Tutoring(*setup, teacher=game.evaluator(given["teacher"])).run(games)
    if is_human(given.get("rival", "")):
        raise LazytreeError("the rival plays hundreds of games, so it cannot be a human")
    rival = read_player(game, given["rival"]).player if "rival" in given else None
    return Training(*setup, rival).run(games)


def from_tables(
    game: Game, features: Features, files: Sequence[Path], job: Job, given: Mapping[str, Any]
) -> Any:
    plan, sparring = _plan_and_sparring(game, given)
    marks = flatten(read_marks(path, sparring.start) for path in files)
    table = list(job.counted("positions read", marks))
    low, high = getattr(sparring.start, "bounds", (-inf, inf))
    if not all(low <= score <= high for each in table for score in each.scores[0].values()):
        warn(f"some scores lie outside {low} to {high}, so a search may prefer them to a real win")
    return Tutoring(features, plan, sparring, job, teacher=None).run(table)


def _plan_and_sparring(game: Game, given: Mapping[str, Any]) -> tuple[Plan, Sparring]:
    plan = Plan(**keyfilter(fields_dict(Plan).__contains__, given))
    exact = _labeller(game) if given["exact"] and plan.method in ("results", "td") else None
    settings = keyfilter(fields_dict(Sparring).__contains__, dissoc(given, "exact"))
    return plan, Sparring.of(game.position(None), **settings, exact=exact)


def _labeller(game: Game) -> Any:
    if (exact := game.extra("EXACT")) is not None:
        try:
            exact(game.position(None))
        except LazytreeError as error:
            warn(f"the endings are labelled by the games' results, since {error}")
            return None
    return exact
