"""The methods that are Samuel's."""

from toolz import keyfilter

from lazytree.cli.output import warn
from lazytree.cli.training.brief import Brief
from lazytree.evaluators.linear import Linear
from lazytree.learn.courses.book import BookCourse
from lazytree.learn.courses.drill import DrillCourse
from lazytree.learn.courses.duel import DuelCourse
from lazytree.learn.generalisation import Duel
from lazytree.learn.memory import Memory
from lazytree.learn.named_terms import always, fixed_part


def from_books(brief: Brief) -> Linear:
    start, is_quiet = brief.game.position(None), brief.settings.get("is_quiet", always)
    course = BookCourse(brief.job, _base(brief), start, is_quiet, **brief.only("hold_out", "seed"))
    return course.run(brief.games())


def from_duels(brief: Brief) -> Linear:
    settings = brief.only("depth", "is_quiet", "plies", "max_plies", "active", "seed")
    settings |= {name: losses or None for name, losses in brief.only("patience").items()}
    duel = Duel(_base(brief), brief.game.position(None), brief.game.horizon, **settings)
    beta = DuelCourse(brief.job, duel, **brief.only("self_play")).run()
    if not beta.notes["takeovers"]:
        warn("Alpha never beat Beta clearly, so nothing was learned: raise --self-play")
    return beta


def from_drills(brief: Brief) -> Memory:
    game, memory = brief.game, Memory(**brief.only("size", "lifespan"))
    evaluate = game.evaluator(brief.settings.get("evaluator"))
    settings = brief.only("depth", "rounds", "passes", "plies", "seed")
    course = DrillCourse(brief.job, evaluate, game.position(None), game.horizon, memory, **settings)
    return course.run(brief.games())


def _base(brief: Brief) -> Linear:
    """A user's features need not have the terms whose weights the game fixes."""
    features, start = brief.features(), brief.game.position(None)
    fixed = keyfilter(list(features(start)).__contains__, brief.settings.get("fixed", {}))
    return fixed_part(features, start, fixed)
