"""From the options of `lazytree train` to a training run of `lazytree.learn`."""

from collections.abc import Callable, Mapping
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import click
from attrs import fields_dict, frozen
from more_itertools import flatten
from toolz import keyfilter

from lazytree.catalogue import Game
from lazytree.catalogue.loading import is_code, load_function
from lazytree.catalogue.players import is_human
from lazytree.cli.options import good_games, refuse_options
from lazytree.cli.output import warn
from lazytree.cli.terminal import read_player
from lazytree.errors import LazytreeError, require_count, require_extra
from lazytree.evaluators.linear import Features, Linear
from lazytree.learn.book_learning import BookCourse
from lazytree.learn.datasets import Marks, read_marks
from lazytree.learn.generalisation import Duel, DuelCourse
from lazytree.learn.named_terms import always, fixed_part
from lazytree.learn.rote import DrillCourse, Memory
from lazytree.learn.runs import Job
from lazytree.learn.self_play import Sparring
from lazytree.parts import as_written
from lazytree.protocols import bounds_of
from lazytree.records.record import GameRecord

# --- What a training is given, and the parts of a course that follow from it.


@frozen
class Brief:
    """The `settings` are the options that were given, over the game's own `TRAINING`."""

    game: Game
    files: tuple[Path, ...]
    job: Job
    settings: Mapping[str, Any]

    def only(self, *names: str) -> dict[str, Any]:
        """Those of these settings that there are."""
        kept: dict[str, Any] = keyfilter(names.__contains__, self.settings)
        return kept

    def games(self) -> list[GameRecord]:
        games = good_games(self.game, None, self.files)
        return list(self.job.counted("games read", games)) if self.files else []

    def features(self) -> Features:
        own: dict[str, Features] = {as_written(f): f for f in self.game.offer("FEATURES") or ()}
        if is_code(name := self.settings.get("features", "")):
            return load_function(name)
        if (found := own.get(name or next(iter(own), ""))) is None:
            what = (
                f'unknown features "{name}"'
                if name
                else f"{self.game.name} has no features of its own"
            )
            raise LazytreeError(
                f"{what}; give --features {' or '.join([*own, 'file.py:function'])}"
            )
        return found


# --- The methods that are Samuel's.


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


# --- The methods that need the learn extra.


def from_examples(brief: Brief) -> Any:
    require_extra("training", "learn", "numpy", "scipy")
    from lazytree.learn.training import Plan, Training, Tutoring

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


# --- Each method, the options that it takes, and the combinations of them that make no sense.


class Method(NamedTuple):
    title: str
    run: Callable[[Brief], Any]
    options: set[str]


WORKERS, TESTED = {"jobs", "scheduler"}, {"features", "hold_out"}
SPARRING = {"depth", "plies", "explore", "trace"}
FITTED = TESTED | {"shrink", "unit"}
PLAYED = WORKERS | SPARRING | {"self_play", "hidden"}

METHODS = {
    "results": Method("least squares", from_examples, FITTED | PLAYED | {"no_exact", "passes"}),
    "scores": Method(
        "scored moves", from_examples, FITTED | PLAYED - {"trace"} | {"teacher", "passes"}
    ),
    "moves": Method("the choice of moves", from_examples, FITTED | {"no_exact"}),
    "td": Method(
        "temporal differences",
        from_examples,
        TESTED | PLAYED | {"no_exact", "rate", "rival", "plot_path"},
    ),
    "book": Method("book learning", from_books, TESTED | WORKERS | {"plot_path"}),
    "generalisation": Method(
        "generalisation",
        from_duels,
        {"features", "self_play", "depth", "plies", "max_plies", "active", "patience", "plot_path"},
    ),
    "rote": Method(
        "rote learning",
        from_drills,
        {"evaluator", "depth", "plies", "rounds", "passes", "size", "lifespan", "plot_path"},
    ),
}
OPTIONS = set().union(*(method.options for method in METHODS.values()))


def training_settings(game: Game, files: tuple[Path, ...], given: dict[str, Any]) -> dict[str, Any]:
    """The options over the game's own defaults, with the `method` among them."""
    own = game.offer("TRAINING") or {}
    # A game that fixes some weights was made for Samuel's learners, which keep them.
    with_files, without = ("book", "generalisation") if "fixed" in own else ("results", "td")
    method = given.get("method", with_files if files else without).replace("iz", "is")
    _require_sense(method, files, given)
    settings: dict[str, Any] = keyfilter(
        lambda name: name not in OPTIONS - METHODS[method].options, own
    )
    settings |= given | {"method": method}
    _require_network_sense(method, settings)
    return settings


def _require_sense(method: str, files: tuple[Path, ...], given: dict[str, Any]) -> None:
    self_play = given.get("self_play")
    if not files and (method in ("moves", "book") or (method == "results" and not self_play)):
        raise click.UsageError(f"--method {method} needs a FILE of games")
    if files and method == "generalisation":
        raise click.UsageError("--method generalisation plays its own games, and takes no FILE")
    refuse_options(f"--method {method}", *OPTIONS - METHODS[method].options)
    if method == "results" and not self_play:
        refuse_options("a training without --self-play", *SPARRING)
    if method == "scores" and not (files or (self_play and "teacher" in given)):
        raise click.UsageError(
            "--method scores needs a FILE of scored moves, "
            "or a --teacher with a FILE of games or --self-play"
        )
    if method == "scores" and not (self_play and "teacher" in given):
        refuse_options("scores that come from a FILE alone", "self_play", *SPARRING)
    require_count("depth", given.get("depth", 1), least=1)


def _require_network_sense(method: str, given: dict[str, Any]) -> None:
    if given.get("hidden"):
        refuse_options("a network; --hidden 0 asks for none", "shrink", "unit")
    elif method in ("results", "scores", "td"):
        idle = ["passes", *WORKERS] if method == "td" else ["passes"]
        refuse_options("a linear evaluator; --hidden asks for a network", *idle)
