"""Checking whatever a name leads to, in a process of its own that may hang or die."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

from more_itertools import always_iterable, first
from toolz import identity, keyfilter

from lazytree.blame import describe
from lazytree.catalogue.games import Game, library_of, load_game
from lazytree.catalogue.loading import is_code, load
from lazytree.catalogue.solving import Progress
from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.search import check_search
from lazytree.checks.tree import check_tree
from lazytree.errors import (
    CheckError,
    LazytreeError,
    MissingExtraError,
    UsageError,
    require_amount,
    require_count,
)
from lazytree.marking.watchdog import apart
from lazytree.parts import as_written, misfit
from lazytree.search.scoring import zero
from lazytree.tree import Tree
from lazytree.wording import one_line

T = TypeVar("T")

Mark = dict[str, Any]
"""Whether it `passed`, and what was `checked`, or else the fields of its `CheckError`."""

LONGER = "give a larger `timeout`"

GAME, TREE, SEARCH = "a game", "a tree", "a search"
OPTIONS = {
    GAME: {"position", "evaluator", "like"},
    TREE: {"like"},
    SEARCH: {"no_pruning", "chance"},
}


def mark(
    subjects: Iterable[str | Path],
    *,
    name: str | None = None,
    evaluators: Iterable[str] = (),
    like: str | None = None,
    position: str | None = None,
    pruning: bool = True,
    chance: bool = False,
    trials: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress = identity,
) -> list[Mark]:
    """A mark for each subject, whatever its code does. The settings are those of `mark_one`.

    A subject is a game's name, `file.py:name`, or a file in which to look for `name`. With
    `evaluators`, the only subject is a game, and each of them gets a mark.

    >>> marks = mark(["lazytree:minimax", "lazytree:alphabeta"], trials=5)
    >>> [(each["subject"], each.get("kind", "passes")) for each in marks]
    [('lazytree:minimax', 'pruning'), ('lazytree:alphabeta', 'passes')]
    """
    named = [
        f"{each}:{name}" if name and each.lower().endswith(".py") else each
        for each in _names(subjects)
    ]
    if not named:
        raise LazytreeError("there is no subject to mark")
    if (evaluators := _names(evaluators)) and len(named) > 1:
        raise UsageError("`evaluators` goes with one game")
    settings = {"like": like, "position": position, "no_pruning": not pruning, "chance": chance}
    options = _options(timeout, **settings, trials=trials, seed=seed)
    tasks = {each: (named[0], options | {"evaluator": each}) for each in evaluators}
    tasks = tasks or {each: (each, options) for each in named}
    kind = _expected_kind(named[0], first(tasks.values())[1], name, timeout)
    return [
        {"subject": title} | _mark_apart(_mark_anything, subject, own, kind, timeout)
        for title, (subject, own) in progress(tasks.items())
    ]


def mark_one(
    subject: str,
    *,
    evaluator: str | None = None,
    like: str | None = None,
    position: str | None = None,
    pruning: bool = True,
    chance: bool = False,
    trials: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Mark:
    """The mark of one subject. Without a `timeout`, one that does not load is an error.

    A game takes the settings `position`, `evaluator` and `like`, a tree takes `like`, and a search
    takes `pruning` and `chance`. All take `trials` and `seed`. Code is named, as `file.py:name`.

    >>> mark_one("lazytree:minimax", pruning=False, trials=5)["passed"]
    True
    """
    (subject,) = _names([subject])
    settings = {"like": like, "position": position, "no_pruning": not pruning, "chance": chance}
    options = _options(timeout, **settings, evaluator=evaluator, trials=trials, seed=seed)
    if like:
        _of_the_marker(like, partial(_try_to_load, like), timeout)
    judge = _mark_or_raise if timeout is None else _mark_anything
    return _mark_apart(judge, subject, options, None, timeout)


def _options(timeout: float | None, **options: Any) -> dict[str, Any]:
    """Those that were given. A bad one is refused now, or it would fail the whole class."""
    require_amount("timeout", timeout or 0)
    given = {name: each for name, each in options.items() if each is not None and each is not False}
    require_count("trials", given.get("trials", 1), least=1)
    _names(given[name] for name in ("evaluator", "like", "position") if name in given)
    return given


def _names(given: Iterable[str | Path]) -> list[str]:
    names = list(always_iterable(given))
    for stray in (each for each in names if not isinstance(each, str | Path)):
        raise LazytreeError(
            f"another process loads the code, so give {one_line(as_written(stray))} as text, "
            "such as file.py:name; lazytree.checks takes the thing itself"
        )
    return list(map(str, names))


def _expected_kind(
    subject: str, options: dict[str, Any], name: str | None, timeout: float | None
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


def _of_the_marker(name: str, work: Callable[[], T], timeout: float | None) -> T:
    """Load the marker's own code, whose faults are nobody's mark."""
    try:
        return apart(partial(_plainly, work), timeout)
    except TimeoutError as error:
        raise LazytreeError(f"loading {name} {error}; {LONGER}") from None
    except BrokenExecutor:
        raise LazytreeError(f"loading {name} ended its process") from None


def _models_kind(subject: str, options: dict[str, Any]) -> str:
    if "evaluator" in options:
        game = load_game(subject)
        game.evaluator(options.get("like"))
        game.position(options.get("position"))
        return GAME
    if (kind := _kind_of(_found(options["like"]))) == GAME:
        load_game(options["like"]).position(options.get("position"))
    return kind


def _try_to_load(model: str) -> None:
    with suppress(BaseException):  # the check itself says what is wrong, and in its order
        _found(model)


def _mark_apart(
    judge: Callable[..., Mark],
    subject: str,
    options: dict[str, Any],
    kind: str | None,
    timeout: float | None,
) -> Mark:
    try:
        return apart(partial(judge, subject, options, kind), timeout)
    except TimeoutError as error:
        culprit = "It, or else the model," if "like" in options else "It"
        return _failed("timeout", "It ends.", f"{culprit} {error}.\nIf it is only slow, {LONGER}.")
    except BrokenExecutor:
        return _failed("crash", "It leaves Python running.", "It ended its process.")


def _mark(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    unchecked: list[str] = []
    try:
        found = {"passed": True, "checked": _verdicts(subject, options, kind, unchecked)}
    except CheckError as error:
        found = _failed(error.kind, error.rule, error.detail, error.example)
    return found | {"unchecked": unchecked} if unchecked else found


def _mark_or_raise(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    return _plainly(partial(_mark, subject, options, kind))


def _mark_anything(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    try:
        return _mark(subject, options, kind)
    except UsageError:
        raise  # the marker's mistake, and not the student's
    except BaseException as error:
        return _failed("loading", "It loads, and can be checked.", _in_words(error))


def _plainly(work: Callable[[], T]) -> T:
    """Put an error in words here, since its traceback cannot leave this process."""
    try:
        return work()
    except UsageError:
        raise
    except BaseException as error:
        if os.environ.get("LAZYTREE_TRACEBACK") and not isinstance(error, LazytreeError):
            raise RuntimeError(_in_words(error)) from error
        raise LazytreeError(_in_words(error)) from None


def _in_words(error: BaseException) -> str:
    return str(error) if isinstance(error, LazytreeError) else describe(error)


def _failed(kind: str, rule: str, detail: str, example: object = None) -> Mark:
    return {"passed": False, "kind": kind, "rule": rule, "example": example, "detail": detail}


def _verdicts(
    subject: str, options: dict[str, Any], kind: str | None, unchecked: list[str]
) -> list[str]:
    """`options` has only those that were given."""
    found = _found(subject)
    _require_suited(options, kind := kind or _kind_of(found))
    trials: dict[str, int] = keyfilter(("trials", "seed").__contains__, options)
    position, evaluator, like = map(options.get, ("position", "evaluator", "like"))
    if kind == GAME:
        return _of_a_game(load_game(subject), position, evaluator, like, trials, unchecked)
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
        raise UsageError(f"`{stray.removeprefix('no_')}` does not go with {kind}{why}")


def _of_a_game(
    game: Game,
    position: str | None,
    evaluator: str | None,
    like: str | None,
    trials: Any,
    unchecked: list[str],
) -> list[str]:
    if evaluator:
        model = game.evaluator(like) if like else None
        start = game.position(position)
        return [check_evaluator(start, game.evaluator(evaluator), like=model, **trials)]
    # The bare start, since `position` would refuse a faulty one without a report.
    start = game.position(position) if position else game.board()
    verdict = check_game(start, like=load_game(like).position(position) if like else None, **trials)
    names = []
    for name in game.evaluators:
        try:
            if (evaluate := game.evaluator(name)) is not zero:
                check_evaluator(start, evaluate, **trials)
                names.append(name)
        except MissingExtraError as error:
            unchecked.append(f"{name} is not checked, since {error}")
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
