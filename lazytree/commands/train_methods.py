"""From the options of `lazytree train` to a training run of `lazytree.learn`."""

from collections.abc import Callable, Mapping
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from attrs import fields_dict, frozen
from more_itertools import first, flatten
from toolz import dissoc, keyfilter

from lazytree.arena.players import Player
from lazytree.catalogue import Game
from lazytree.catalogue.loading import is_code, load_function
from lazytree.catalogue.players import is_human, plain_search
from lazytree.cli.options import good_games, refuse_options
from lazytree.cli.output import warn
from lazytree.cli.terminal import read_player
from lazytree.errors import LazytreeError, require_count, require_extra
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import State
from lazytree.learn.book_learning import fixed_part, train_on_book
from lazytree.learn.datasets import Exact, ScoredGame, read_scores
from lazytree.learn.generalisation import Learner, train_by_generalisation
from lazytree.learn.rote import Memory, train_by_rote
from lazytree.learn.runs import TrainingRun
from lazytree.learn.self_play import SelfPlay, opening_plies
from lazytree.parts import as_written
from lazytree.protocols import bounds_of
from lazytree.records.record import GameRecord

if TYPE_CHECKING:
    from lazytree.evaluators.network import Network


@frozen
class TrainOptions:
    """What the user asked for. The `settings` are the options, over the game's own `TRAINING`."""

    game: Game
    files: tuple[Path, ...]
    settings: Mapping[str, Any]

    def only(self, *names: str) -> dict[str, Any]:
        """Those of the named settings that were given, so that the others keep their defaults."""
        return {name: self.settings[name] for name in names if name in self.settings}

    def games(self, run: TrainingRun) -> list[GameRecord]:
        games = good_games(self.game, None, self.files)
        return list(run.progress("games read", games)) if self.files else []

    def features(self) -> Features:
        if is_code(name := self.settings.get("features", "")):
            return load_function(name)
        own: dict[str, Features] = {as_written(f): f for f in self.game.offer("FEATURES") or ()}
        advice = f"give --features {' or '.join([*own, 'file.py:function'])}"
        if name and name not in own:
            raise LazytreeError(f'unknown features "{name}"; {advice}')
        if not own:
            raise LazytreeError(f"{self.game.name} has no features of its own; {advice}")
        return own[name] if name else first(own.values())


def _book(request: TrainOptions, run: TrainingRun) -> Linear:
    settings = request.only("is_quiet", "hold_out", "seed")
    return train_on_book(run, _fixed_part(request, run.start), request.games(run), **settings)


def _generalisation(request: TrainOptions, run: TrainingRun) -> Linear:
    settings = request.only("depth", "is_quiet", "plies", "max_plies", "active", "patience", "seed")
    if settings.get("patience") == 0:
        settings["patience"] = None
    learner = Learner(_fixed_part(request, run.start), run.start, request.game.horizon, **settings)
    beta = train_by_generalisation(run, learner, **request.only("self_play"))
    if not beta.notes["takeovers"]:
        warn("Alpha never beat Beta clearly, so nothing was learned: raise --self-play")
    return beta


def _fixed_part(request: TrainOptions, start: State) -> Linear:
    """A user's features may lack some of the terms whose weights the game fixes."""
    features = request.features()
    fixed = keyfilter(list(features(start)).__contains__, request.settings.get("fixed", {}))
    return fixed_part(features, start, fixed)


def _rote(request: TrainOptions, run: TrainingRun) -> Memory:
    game, memory = request.game, Memory(**request.only("size", "lifespan"))
    evaluate = game.evaluator(request.settings.get("evaluator"))
    settings = request.only("depth", "rounds", "passes", "plies", "seed")
    games = request.games(run)
    return train_by_rote(run, evaluate, memory, games, horizon=game.horizon, **settings)


def _numerical(request: TrainOptions, run: TrainingRun) -> "Linear | Network":
    require_extra("training", "learn", "numpy", "scipy")
    from lazytree.learn import training

    game, given, method = request.game, request.settings, request.settings["method"]
    is_a_table = method == "scores" and "teacher" not in given
    features, games = request.features(), [] if is_a_table else request.games(run)
    own_games = SelfPlay(
        run.start,
        exact=_exact(request, run.start) if method in ("results", "td") else None,
        plies=opening_plies(run.start, given.get("plies")),
        **request.only("depth", "explore", "trace", "seed"),
    )
    options = request.only(*fields_dict(training.Settings).keys() - {"features"})
    settings = training.Settings(features, own_games, **options)
    if method == "results":
        return training.train_on_results(run, settings, games)
    if method == "moves":
        return training.train_on_moves(run, settings, games)
    if method == "td":
        return training.train_by_td(run, settings, games, _rival(request))
    if is_a_table:
        return training.train_on_table(run, settings, _table(request, run))
    return training.train_from_teacher(run, settings, games, game.evaluator(given["teacher"]))


def _exact(request: TrainOptions, start: State) -> Exact[State] | None:
    """The game's solver for endings, if it is wanted and can run here."""
    exact: Exact[State] | None = request.settings.get("exact")
    if exact is None or request.settings["no_exact"]:
        return None
    try:
        exact(start)
    except LazytreeError as error:
        warn(f"the endings are labelled by the games' results, since {error}")
        return None
    return exact


def _rival(request: TrainOptions) -> Player | None:
    if (spec := request.settings.get("rival")) is None:
        return None
    if is_human(spec):
        raise LazytreeError("the rival plays hundreds of games, so it cannot be a human")
    return read_player(request.game, spec).player


def _table(request: TrainOptions, run: TrainingRun) -> list[ScoredGame]:
    positions = flatten(read_scores(path, run.start) for path in request.files)
    table = list(run.progress("positions read", positions))
    low, high = bounds_of(run.start) or (-inf, inf)
    if not all(low <= score <= high for each in table for score in each.scores[0].values()):
        warn(f"some scores lie outside {low} to {high}, so a search may prefer them to a real win")
    return table


# Which options go with which method


class Method(NamedTuple):
    title: str
    train: Callable[[TrainOptions, TrainingRun], "Linear | Network | Memory"]
    options: set[str]


WORKERS, TESTED = {"jobs", "scheduler"}, {"features", "hold_out"}
OWN_GAMES = {"depth", "plies", "explore", "trace"}
FITTED = TESTED | {"shrink", "unit"}
PLAYED = WORKERS | OWN_GAMES | {"self_play", "hidden"}

METHODS = {
    "results": Method("least squares", _numerical, FITTED | PLAYED | {"no_exact", "passes"}),
    "scores": Method(
        "scored moves", _numerical, FITTED | PLAYED - {"trace"} | {"teacher", "passes"}
    ),
    "moves": Method("the choice of moves", _numerical, FITTED | {"no_exact"}),
    "td": Method(
        "temporal differences",
        _numerical,
        TESTED | PLAYED | {"no_exact", "rate", "rival", "plot_path"},
    ),
    "book": Method("book learning", _book, TESTED | WORKERS | {"plot_path"}),
    "generalisation": Method(
        "generalisation",
        _generalisation,
        {"features", "self_play", "depth", "plies", "max_plies", "active", "patience", "plot_path"},
    ),
    "rote": Method(
        "rote learning",
        _rote,
        {"evaluator", "depth", "plies", "rounds", "passes", "size", "lifespan", "plot_path"},
    ),
}
OPTIONS = set().union(*(method.options for method in METHODS.values()))


def read_request(game: Game, files: tuple[Path, ...], given: Mapping[str, Any]) -> TrainOptions:
    """Choose the method, add the game's defaults, and refuse options that do not go together."""
    own = game.offer("TRAINING") or {}
    # A game that fixes some weights was made for Samuel's learners, which keep them.
    with_files, without = ("book", "generalisation") if "fixed" in own else ("results", "td")
    method = given.get("method", with_files if files else without).replace("iz", "is")
    foreign = OPTIONS - METHODS[method].options
    settings = {**dissoc(own, *foreign), **given, "method": method}

    self_play = given.get("self_play")
    teacher_plays = self_play and "teacher" in given
    if not files and (method in ("moves", "book") or (method == "results" and not self_play)):
        raise click.UsageError(f"--method {method} needs a FILE of games")
    if files and method == "generalisation":
        raise click.UsageError("--method generalisation plays its own games, and takes no FILE")
    refuse_options(f"--method {method}", *foreign)
    if method == "results" and not self_play:
        refuse_options("a training without --self-play", *OWN_GAMES)
    if method == "scores" and not teacher_plays:
        if not files:
            raise click.UsageError(
                "--method scores needs a FILE of scored moves, "
                "or a --teacher with a FILE of games or --self-play"
            )
        refuse_options("scores that come from a FILE alone", "self_play", *OWN_GAMES)
    require_count("depth", given.get("depth", 1), least=1)
    if settings.get("hidden"):
        refuse_options("a network; --hidden 0 asks for none", "shrink", "unit")
    elif method in ("results", "scores", "td"):
        unused = ["passes", *WORKERS] if method == "td" else ["passes"]
        refuse_options("a linear evaluator; --hidden asks for a network", *unused)
    if "plot_path" in given and method == "td":
        settings.setdefault("rival", f"{plain_search(game)}:depth=1")
    if "plot_path" in given and method == "book" and not settings["hold_out"]:
        raise click.UsageError("the curve is from held-out games, so --plot needs a --hold-out")
    return TrainOptions(game, files, settings)
