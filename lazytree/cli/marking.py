"""Checking whatever a name leads to, in a process of its own that may hang or die."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any, TypeVar

import click
from more_itertools import first
from toolz import keyfilter

from lazytree.blame import describe
from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.search import check_search
from lazytree.checks.tree import check_tree
from lazytree.cli.catalogue import Game, library_of, load_game
from lazytree.cli.loading import is_code, load
from lazytree.cli.output import warn
from lazytree.cli.watchdog import apart
from lazytree.errors import CheckError, LazytreeError, MissingExtraError
from lazytree.parts import misfit
from lazytree.search.scoring import zero
from lazytree.tree import Tree

T = TypeVar("T")

Mark = dict[str, Any]
"""Whether it `passed`, and what was `checked`, or else the fields of its `CheckError`."""

LONGER = "give a larger --timeout"

GAME, TREE, SEARCH = "a game", "a tree", "a search"
OPTIONS = {
    GAME: {"position", "evaluator", "like"},
    TREE: {"like"},
    SEARCH: {"no_pruning", "chance"},
}


def expected_kind(
    subject: str, name: str | None, options: dict[str, Any], timeout: float | None
) -> str | None:
    """What the marker asks of all the subjects, so that no student's file can change the task."""
    if "evaluator" in options or "like" in options:
        code = subject if "evaluator" in options else None, options.get("like")
        kind = _of_the_marker(
            " with ".join(filter(None, code)), partial(_models_kind, subject, options), timeout
        )
    elif name:
        kind = TREE if name == "tree" else GAME if name[0].isupper() else SEARCH
    elif not (kind := first((k for k, own in OPTIONS.items() if own & options.keys()), "")):
        return None
    _require_suited(options, kind)
    return kind


def mark(subject: str, options: dict[str, Any], kind: str | None, timeout: float | None) -> Mark:
    """Whatever the code does, there is a mark, and the next subject starts afresh."""
    return _mark_apart(partial(_mark_anything, subject, options, kind), options, timeout)


def mark_alone(subject: str, options: dict[str, Any], timeout: float | None) -> Mark:
    """The mark of the only subject. Without a `timeout`, one that does not load is an error."""
    if model := options.get("like"):
        with suppress(LazytreeError):  # the check itself says what is wrong, and in its order
            _of_the_marker(model, partial(_load, model), timeout)
    if timeout is not None:
        return mark(subject, options, None, timeout)
    return _mark_apart(partial(_plainly, partial(_mark, subject, options, None)), options, timeout)


def _of_the_marker(name: str, work: Callable[[], T], timeout: float | None) -> T:
    """Load the marker's own code, whose faults are nobody's mark."""
    try:
        return apart(partial(_plainly, work), timeout)
    except TimeoutError as error:
        raise click.ClickException(f"loading {name} {error}; {LONGER}") from None
    except BrokenExecutor:
        raise click.ClickException(f"loading {name} ended its process") from None


def _models_kind(subject: str, options: dict[str, Any]) -> str:
    if "evaluator" in options:
        game = load_game(subject)
        game.evaluator(options.get("like"))
        game.position(options.get("position"))
        return GAME
    if (kind := _kind_of(_found(options["like"]))) == GAME:
        load_game(options["like"]).position(options.get("position"))
    return kind


def _load(model: str) -> None:
    _found(model)


def _mark_apart(work: Callable[[], Mark], options: dict[str, Any], timeout: float | None) -> Mark:
    try:
        return apart(work, timeout)
    except TimeoutError as error:
        culprit = "It, or else the model," if "like" in options else "It"
        return _failed("timeout", "It ends.", f"{culprit} {error}.\nIf it is only slow, {LONGER}.")
    except BrokenExecutor:
        return _failed("crash", "It leaves Python running.", "It ended its process.")


def _mark(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    try:
        return {"passed": True, "checked": _verdicts(subject, options, kind)}
    except CheckError as error:
        return _failed(error.kind, error.rule, error.detail, error.example)


def _mark_anything(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    try:
        return _mark(subject, options, kind)
    except click.ClickException:
        raise  # the marker's mistake, and not the student's
    except BaseException as error:
        return _failed("loading", "It loads, and can be checked.", _in_words(error))


def _plainly(work: Callable[[], T]) -> T:
    """Put an error in words here, since its traceback cannot leave this process."""
    try:
        return work()
    except click.ClickException:
        raise
    except BaseException as error:
        if os.environ.get("LAZYTREE_TRACEBACK") and not isinstance(error, LazytreeError):
            raise RuntimeError(_in_words(error)) from error
        raise LazytreeError(_in_words(error)) from None


def _in_words(error: BaseException) -> str:
    return str(error) if isinstance(error, LazytreeError) else describe(error)


def _failed(kind: str, rule: str, detail: str, example: object = None) -> Mark:
    return {"passed": False, "kind": kind, "rule": rule, "example": example, "detail": detail}


def _verdicts(subject: str, options: dict[str, Any], kind: str | None) -> list[str]:
    """`options` has only those that were given."""
    found = _found(subject)
    _require_suited(options, kind := kind or _kind_of(found))
    trials: dict[str, int] = keyfilter(("trials", "seed").__contains__, options)
    position, evaluator, like = map(options.get, ("position", "evaluator", "like"))
    if kind == GAME:
        return _of_a_game(load_game(subject), position, evaluator, like, trials)
    if kind == TREE and isinstance(found, Tree):
        return [check_tree(found, like=load(like) if like else None, **trials)]
    if kind == SEARCH and callable(found) and not isinstance(found, type):
        pruning, chance = "no_pruning" not in options, "chance" in options
        return [check_search(found, pruning=pruning, chance=chance, **trials)]
    raise LazytreeError(f"{subject} is not {kind}")


def _found(subject: str) -> Any:
    """None for a game that goes by a name."""
    return load(subject) if is_code(subject) and not library_of(subject) else None


def _require_suited(options: dict[str, Any], kind: str) -> None:
    if stray := min(options.keys() - OPTIONS[kind] - {"trials", "seed"}, default=None):
        why = ", whose model is minimax" if stray == "like" else ""
        raise click.UsageError(f"--{stray.replace('_', '-')} does not go with {kind}{why}")


def _of_a_game(
    game: Game, position: str | None, evaluator: str | None, like: str | None, trials: Any
) -> list[str]:
    if evaluator:
        model = game.evaluator(like) if like else None
        start = game.position(position)
        return [check_evaluator(start, game.evaluator(evaluator), like=model, **trials)]
    # The bare start, since `position` would refuse a faulty one without a report.
    start = game.position(position) if position else game.board()
    verdict = check_game(start, like=load_game(like).position(position) if like else None, **trials)
    names = []
    for name in (name for name, each in game.evaluators.items() if each is not zero):
        try:
            check_evaluator(start, game.evaluator(name), **trials)
            names.append(name)
        except MissingExtraError as error:
            warn(f"{name} is not checked, since {error}")
        except CheckError as error:
            detail = f"This is {name}. {error.detail}"
            raise CheckError(error.kind, error.rule, detail, error.example) from None
    return [verdict, f"its evaluators give numbers ({', '.join(names)})"] if names else [verdict]


def _kind_of(found: Any) -> str:
    """A game is a class, or something else that gives the start when it is called with nothing."""
    if isinstance(found, Tree):
        return TREE
    if isinstance(found, type) or not callable(found):
        return GAME
    is_decorated = any(
        each.kind is each.VAR_POSITIONAL for each in signature(found).parameters.values()
    )
    return SEARCH if is_decorated or misfit(signature(found)) else GAME
