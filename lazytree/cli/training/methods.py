"""Each method, the options that it takes, and the combinations of them that make no sense."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click
from toolz import keyfilter

from lazytree.catalogue import Game
from lazytree.cli.options import refuse_options
from lazytree.cli.training.brief import Brief
from lazytree.cli.training.samuel import from_books, from_drills, from_duels
from lazytree.errors import require_count, require_extra


class Method(NamedTuple):
    title: str
    run: Callable[[Brief], Any]
    options: set[str]


def _numerically(brief: Brief) -> Any:
    require_extra("training", "learn", "numpy", "scipy")
    from lazytree.cli.training.numerical import from_examples

    return from_examples(brief)


WORKERS, TESTED = {"jobs", "scheduler"}, {"features", "hold_out"}
SPARRING = {"depth", "plies", "explore", "trace"}
FITTED = TESTED | {"shrink", "unit"}
PLAYED = WORKERS | SPARRING | {"self_play", "hidden"}

METHODS = {
    "results": Method("least squares", _numerically, FITTED | PLAYED | {"no_exact", "passes"}),
    "scores": Method(
        "scored moves", _numerically, FITTED | PLAYED - {"trace"} | {"teacher", "passes"}
    ),
    "moves": Method("the choice of moves", _numerically, FITTED | {"no_exact"}),
    "td": Method(
        "temporal differences",
        _numerically,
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
