"""The methods of `lazytree train` that are Samuel's, set up from what a game's module offers."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolz import keyfilter

from lazytree.arena import GameRecord
from lazytree.cli.loading import Game
from lazytree.cli.output import warn
from lazytree.learn.courses.book import BookCourse
from lazytree.learn.courses.drill import DrillCourse
from lazytree.learn.courses.duel import DuelCourse
from lazytree.learn.generalisation import Duel
from lazytree.learn.job import Job
from lazytree.learn.memory import Memory
from lazytree.learn.named_terms import always, fixed_part
from lazytree.linear import Features, Linear

DEPTH = 2


def from_books(
    game: Game, features: Features, games: Sequence[GameRecord], job: Job, given: Mapping[str, Any]
) -> Linear:
    base, is_quiet = _base(game, features), game.extra("QUIET") or always
    settings = _only(given, "hold_out", "seed")
    return BookCourse(base, game.position(None), is_quiet, **settings).run(games, job)


def from_duels(game: Game, features: Features, job: Job, given: Mapping[str, Any]) -> Linear:
    horizon, is_quiet = game.horizon(given.get("depth", DEPTH)), game.extra("QUIET") or always
    settings = _only(given, "plies", "length", "active", "seed")
    settings |= {"patience": given["patience"] or None} if "patience" in given else {}
    duel = Duel(_base(game, features), game.position(None), horizon, is_quiet, **settings)
    beta = DuelCourse(duel, **_only(given, "self_play")).run(job)
    if not beta.notes["takeovers"]:
        warn("Alpha never beat Beta clearly, so nothing was learned: raise --self-play")
    return beta


def from_drills(
    game: Game, games: Sequence[GameRecord], job: Job, given: Mapping[str, Any]
) -> Memory:
    evaluate, horizon = (
        game.evaluator(given.get("evaluator")),
        game.horizon(given.get("depth", DEPTH)),
    )
    settings = _only(given, "openings", "passes", "plies", "seed")
    drill = DrillCourse(evaluate, game.position(None), horizon, **settings)
    return drill.run(Memory(**_only(given, "size", "lifespan")), games, job)


def _base(game: Game, features: Features) -> Linear:
    """A user's features need not have the terms whose weights the game fixes."""
    found = features(start := game.position(None))
    return fixed_part(features, start, _only(game.extra("FIXED") or {}, *found))


def _only(settings: Mapping[str, Any], *names: object) -> dict[str, Any]:
    kept: dict[str, Any] = keyfilter(names.__contains__, settings)
    return kept
