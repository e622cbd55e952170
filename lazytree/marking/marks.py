"""Marking a class, with each subject in a process of its own in case it hangs or crashes."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, sleep
from types import ModuleType
from typing import Any, TypeVar, Unpack

from more_itertools import always_iterable, first
from toolz import identity

from lazytree.catalogue.games import load_game
from lazytree.catalogue.loading import is_code
from lazytree.catalogue.solving import Progress
from lazytree.checks.faults import heartbeat
from lazytree.checks.rubric import tests_of
from lazytree.checks.signatures import read_signature
from lazytree.course import exercise_named
from lazytree.errors import LazytreeError, UsageError, describe, require_amount, require_count
from lazytree.marking.subjects import (
    EXERCISE,
    GAME,
    OPTIONS,
    SEARCH,
    STAGE,
    TREE,
    Mark,
    Settings,
    adapter_named,
    failed,
    is_an_exercise,
    kind_of,
    load_subject,
    mark_here,
    require_suited,
    rubric_named,
)
from lazytree.parallel import Processes
from lazytree.parts import as_written
from lazytree.wording import one_line

T = TypeVar("T")

CALL_TIMEOUT, TOTAL_TIMEOUT = 30, 600
"""The usual limits in seconds: on loading or on one call of the user's code, and on a whole check.

One limit on the whole would not do, since the check of a correct game of chess takes a minute.
"""

LONGER = "give a larger `timeout`"


def mark(
    subjects: Iterable[str | Path],
    *,
    name: str | None = None,
    evaluators: Iterable[str] = (),
    timeout: float | None = None,
    progress: Progress = identity,
    **settings: Unpack[Settings],
) -> list[Mark]:
    """A mark for each subject, whatever its code does. The settings are those of `mark_one`.

    A subject is a game's name, `file.py:name`, or a file or a folder of files in which to look for
    `name` or to mark as an `exercise`. With `evaluators`, the only subject is a game, and each of
    them gets a mark. A search that hands the work to ours scores 0, unless you `allow_library`.

    >>> marks = mark(["lazytree:minimax", "lazytree:alphabeta"], trials=5)
    >>> [(each["subject"], each["score"], each.get("mistake")) for each in marks]
    [('lazytree:minimax', 0.65, 'no cuts at all'), ('lazytree:alphabeta', 1.0, None)]
    """
    named = submissions(subjects, name, settings.get("exercise"))
    if (evaluators := _names(evaluators)) and len(named) > 1:
        raise UsageError("`evaluators` goes with one game")
    options = _checked_options(settings, timeout)
    tasks = {each: (named[0], options | Settings(evaluator=each)) for each in evaluators}
    tasks = tasks or {each: (each, options) for each in named}
    kind = _expected_kind(*first(tasks.values()), name, timeout)

    def marked(subject: str, own: Settings) -> Mark:
        work = partial(_with_errors_as_a_mark, partial(mark_here, subject, own, kind))
        return _zero_if_borrowed(_mark_in_a_process(work, own, timeout))

    return [{"subject": title} | marked(*task) for title, task in progress(tasks.items())]


def mark_one(subject: str, *, timeout: float | None = None, **settings: Unpack[Settings]) -> Mark:
    """Mark one subject of your own. Without a `timeout`, one that does not load is an error.

    A game takes the settings `position`, `evaluator` and `like`. A tree or a stage takes `like` and
    `allow_eager`. A search takes `pruning`, `chance`, `min_starts`, `extra_turns`, `signature` and
    `adapter`, and if it calls one of ours it only gets a `flag`. All take `trials` and `seed`.
    A whole file takes `exercise`, which is a number such as "2a", or else a file with a rubric.

    >>> mark_one("lazytree:minimax", pruning=False, trials=5)["passed"]
    True
    """
    (subject,) = _names([subject])
    options = _checked_options(settings, timeout)
    if like := options.get("like"):
        _load_for_the_marker(like, partial(_try_to_load, like), timeout)
    work = partial(mark_here, subject, options, _stated_kind(options))
    guard = _with_errors_as_text if timeout is None else _with_errors_as_a_mark
    return _mark_in_a_process(partial(guard, work), options, timeout)


def submissions(
    subjects: Iterable[str | Path], name: str | None, exercise: str | None = None
) -> list[str]:
    """Each subject as `file.py:name`. With no `name`, a folder gives the course's exercises."""
    named = []
    for subject in _names(subjects):
        files = sorted(map(str, Path(subject).glob("*.[pP][yY]")))
        if not ((name or exercise) and Path(subject).is_dir()):
            files = list(filter(is_an_exercise, files)) or [_require_a_file_name(subject)]
        elif exercise and not is_code(exercise):  # leave out the course's other exercises
            files = [it for it in files if exercise_named(it) in (exercise_named(exercise), None)]
        named += [
            f"{each}:{name}" if name and each.lower().endswith(".py") else each for each in files
        ]
    if not named:
        raise LazytreeError("there is no subject to mark")
    return named


def gradescope(marks: Iterable[Mark], points: float = 100) -> dict[str, Any]:
    """What Gradescope reads from `results.json`, with a test for each group.

    The marks are those of one student, and several share the `points` equally.

    >>> results = gradescope(mark(["lazytree:minimax"], trials=5), points=20)
    >>> results["score"], results["tests"][0]["name"], results["tests"][0]["max_score"]
    (13.0, 'two plies', 2.4)
    """
    require_amount("points", points)
    marks = list(marks)
    tests = [
        {
            "name": f"{each['subject']}: {group['name']}" if len(marks) > 1 else group["name"],
            "score": (most := round(points * group["share"] / len(marks), 4)) * group["passed"],
            "max_score": most,
            "status": "passed" if group["passed"] else "failed",
            "output": group["output"],
        }
        for each in marks
        for group in each["groups"]
    ]
    return {
        "score": round(sum(test["score"] for test in tests), 2),
        "output": "\n".join(each["assumed"] for each in marks if "assumed" in each),
        "output_format": "text",  # a student's own text may be in it
        "test_output_format": "text",
        "tests": tests,
    }


def _require_a_file_name(subject: str) -> str:
    meant = exercise_named(subject) or exercise_named(f"{subject}.py")
    if meant and not is_an_exercise(subject):
        raise UsageError(f"give the file of exercise {meant.number}, such as work/{meant.file}")
    return subject


def _zero_if_borrowed(mark: Mark) -> Mark:
    if not (flag := mark.get("flag")):
        return mark
    detail = f"{flag}\nIf the exercise permits that, give `allow_library`."
    return failed("library", "A submission does its own searching.", detail) | {"flag": flag}


def _checked_options(settings: Settings, timeout: float | None) -> Settings:
    """The settings that differ from their defaults. A bad one would fail the whole class."""
    require_amount("timeout", timeout or 0)
    given: Any = {
        name: each
        for name, each in settings.items()
        if each is not None and each is not (name == "pruning")  # only it defaults to True
    }
    known = Settings.__annotations__
    if unknown := min(given.keys() - known.keys(), default=None):
        raise UsageError(f"{unknown} is none of the settings: {', '.join(known)}")
    require_count("trials", given.get("trials", 1), least=1)
    _names(given[name] for name in ("evaluator", "like", "position", "adapter") if name in given)
    if "exercise" in given:
        (given["exercise"],) = (rubric,) = _names([given["exercise"]])
        _load_for_the_marker(rubric, partial(_load_rubric, rubric), timeout)
    read_signature(given.get("signature", ""))
    if adapter := given.get("adapter"):
        _load_for_the_marker(adapter, partial(_load_adapter, adapter), timeout)
    options: Settings = given
    return options


def _names(given: Iterable[str | Path]) -> list[str]:
    names = list(always_iterable(given))
    for each in names:
        if not isinstance(each, str | Path):
            raise LazytreeError(
                f"another process loads the code, so give {one_line(as_written(each))} as text, "
                "such as file.py:name; lazytree.checks takes the thing itself"
            )
    return list(map(str, names))


def _expected_kind(
    subject: str, options: Settings, name: str | None, timeout: float | None
) -> str | None:
    """The kind of subject that the marker asks for, so that no student's file changes the task."""
    if "exercise" in options:
        if name:
            raise UsageError("a rubric says what to look for, so give no name with `exercise`")
        kind = EXERCISE
    elif "evaluator" in options or "like" in options:
        code = filter(None, [subject if "evaluator" in options else None, options.get("like")])
        work = partial(_models_kind, subject, options)
        kind = _load_for_the_marker(" with ".join(code), work, timeout)
    elif stated := _stated_kind(options):
        kind = stated
    elif name:
        is_a_class = name.rpartition(".")[2][:1].isupper()
        kind = {"tree": TREE, "stage": STAGE}.get(name, GAME if is_a_class else SEARCH)
    elif len(kinds := [each for each, own in OPTIONS.items() if own & options.keys()]) == 1:
        kind = kinds[0]
    else:
        return None
    require_suited(options, kind)
    return kind


def _stated_kind(options: Settings) -> str | None:
    if "stage" in options:
        return STAGE
    return SEARCH if "adapter" in options or "signature" in options else None


def _load_for_the_marker(name: str, work: Callable[[], T], timeout: float | None) -> T:
    """Load the marker's own code. A fault in that is an error, and affects nobody's mark."""
    try:
        return _in_a_process(partial(_with_errors_as_text, work), timeout)
    except TimeoutError as error:
        raise LazytreeError(f"loading {name} {error}; {LONGER}") from None
    except BrokenExecutor:
        raise LazytreeError(f"loading {name} ended its process") from None


def _models_kind(subject: str, options: Settings) -> str:
    like, position = options.get("like"), options.get("position")
    if "evaluator" in options:
        game = load_game(subject)
        game.evaluator(like)
        game.position(position)
        return GAME
    if (kind := kind_of(load_subject(like or ""))) == GAME:
        load_game(like or "").position(position)
    return kind


def _load_adapter(name: str) -> None:
    adapter_named(name)  # it is not returned, since it may not pickle


def _load_rubric(name: str) -> None:
    tests_of(rubric_named(name))


def _try_to_load(model: str) -> None:
    with suppress(BaseException):  # only a hang matters here, since the check reports any error
        load_subject(model)


def _mark_in_a_process(work: Callable[[], Mark], options: Settings, timeout: float | None) -> Mark:
    try:
        return _in_a_process(work, timeout)
    except TimeoutError as error:
        culprit = "It, or else the model," if "like" in options else "It"
        detail = f"{culprit} {error}.\nIf it is only slow, {LONGER}."
        return failed("timeout", "A submission ends in time.", detail)
    except BrokenExecutor:
        return failed("crash", "A submission leaves Python running.", "It ended its process.")


def _with_errors_as_a_mark(work: Callable[[], Mark]) -> Mark:
    try:
        return work()
    except UsageError:
        raise  # it is the marker's mistake, and not the student's
    except BaseException as error:
        rule = "A submission must load, and be of the kind asked for."
        return failed("loading", rule, _error_text(error))


def _with_errors_as_text(work: Callable[[], T]) -> T:
    """Describe an error in the worker, since its traceback cannot leave that process."""
    try:
        return work()
    except UsageError:
        raise
    except BaseException as error:
        if os.environ.get("LAZYTREE_TRACEBACK") and not isinstance(error, LazytreeError):
            raise RuntimeError(_error_text(error)) from error
        raise LazytreeError(_error_text(error)) from None


def _error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, LazytreeError) else describe(error)


# A process with a watchdog

TICK = 0.1

_starting = Lock()


def _in_a_process(work: Callable[[], T], timeout: float | None) -> T:
    """Give `work()` from a new process, or raise a `TimeoutError` that names the limit passed."""
    stuck, longest = (CALL_TIMEOUT, TOTAL_TIMEOUT) if timeout is None else (timeout, timeout)
    receiver, sender = Pipe(duplex=False)
    with receiver, sender, Processes(1) as executor:
        began = last_beat = monotonic()
        _start_without_the_script(executor, stuck)
        task: Future[T] = executor.submit(_with_heartbeats, work, sender.send)
        while not wait([task], TICK).done:
            while receiver.poll():
                last_beat, _ = monotonic(), receiver.recv()
            if monotonic() > began + longest:
                raise TimeoutError(f"was still running after {longest:g} s")
            if monotonic() > last_beat + stuck:
                raise TimeoutError(f"was stuck for {stuck:g} s, as in an endless loop")
        return task.result()


def _start_without_the_script(executor: Executor, seconds: float) -> None:
    """A new worker runs `__main__` again, so a script with no guard would crash every subject."""
    with _starting:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            wait([executor.submit(int)], seconds)
        finally:
            sys.modules["__main__"] = script


def _with_heartbeats(work: Callable[[], T], send: Callable[[None], None]) -> T:
    def forward() -> None:
        while heartbeat.wait():
            heartbeat.clear()
            send(None)
            sleep(TICK)

    Thread(target=forward, daemon=True).start()
    return work()
