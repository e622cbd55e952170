"""The methods that need the learn extra."""

from math import inf
from typing import Any

from attrs import fields_dict
from more_itertools import flatten

from lazytree.catalogue.players.specs import is_human
from lazytree.cli.entrants import read_player
from lazytree.cli.output import warn
from lazytree.cli.training.brief import Brief
from lazytree.errors import LazytreeError
from lazytree.learn.courses.training import Plan, Training
from lazytree.learn.courses.tutoring import Tutoring
from lazytree.learn.score_files import read_marks
from lazytree.learn.scored import Marks
from lazytree.learn.self_play import Sparring
from lazytree.protocols import bounds_of


def from_examples(brief: Brief) -> Any:
    game, settings, plan = brief.game, brief.settings, Plan(**brief.only(*fields_dict(Plan)))
    features, games = brief.features(), [] if _is_a_table(brief) else brief.games()
    exact = _labeller(brief) if plan.method in ("results", "td") else None
    sparring = Sparring.of(
        game.position(None), **brief.only(*fields_dict(Sparring)) | {"exact": exact}
    )
    course = brief.job, features, plan, sparring
    if _is_a_table(brief):
        return Tutoring(*course, teacher=None).run(_table(brief))
    if "teacher" in settings:
        return Tutoring(*course, teacher=game.evaluator(settings["teacher"])).run(games)
    if is_human(settings.get("rival", "")):
        raise LazytreeError("the rival plays hundreds of games, so it cannot be a human")
    rival = read_player(game, settings["rival"]).player if "rival" in settings else None
    return Training(*course, rival).run(games)


def _is_a_table(brief: Brief) -> bool:
    return brief.settings["method"] == "scores" and "teacher" not in brief.settings


def _table(brief: Brief) -> list[Marks]:
    start = brief.game.position(None)
    marks = flatten(read_marks(path, start) for path in brief.files)
    table = list(brief.job.counted("positions read", marks))
    low, high = bounds_of(start) or (-inf, inf)
    if not all(low <= score <= high for each in table for score in each.scores[0].values()):
        warn(f"some scores lie outside {low} to {high}, so a search may prefer them to a real win")
    return table


def _labeller(brief: Brief) -> Any:
    if brief.settings["no_exact"] or (exact := brief.settings.get("exact")) is None:
        return None
    try:
        exact(brief.game.position(None))
    except LazytreeError as error:
        warn(f"the endings are labelled by the games' results, since {error}")
        return None
    return exact
