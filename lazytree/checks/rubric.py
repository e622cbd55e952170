"""Marking a file by a rubric: a module of tests, each of which states one rule.

A test is a function named `test_…`. Its parameters name what it needs from the student's file. Its
docstring is the rule, and then any examples. Its body may assert more, or call another check.
"""

from collections.abc import Callable
from doctest import DocTestParser, Example
from functools import partial
from inspect import getdoc, isfunction, signature
from traceback import extract_tb
from types import ModuleType

from lazytree.checks import search, tree
from lazytree.checks.faults import CORRECTNESS, Report, graded, heartbeat
from lazytree.errors import CheckError, UsageError, describe_to_a_student
from lazytree.wording import indented, reproducible_line

RubricTest = Callable[..., object]

OWN_WORK = "The file defines what the exercise asks for, under the same name."
TO_DO = "Each `raise NotImplementedError` is replaced by your own code."


def grade_by_rubric(work: ModuleType, rubric: ModuleType) -> Report:
    """The first test checks the answers. The others count only if it passes."""
    remarks: list[str] = []

    def run(name: str, test: RubricTest) -> None:
        parts = {each: _definition(work, each) for each in signature(test).parameters}
        remark = _run(name, test, parts)
        remarks.append(remark if isinstance(remark, str) else f"the test of {name} is passed")

    (first, answers), *rest = tests_of(rubric).items()
    weight = (100 - CORRECTNESS) / (len(rest) or 1)
    further = {name: (weight, partial(run, name, test)) for name, test in rest}
    groups = graded({first: partial(run, first, answers)}, further)
    return Report(groups, lambda: "; ".join(remarks))


def tests_of(rubric: ModuleType) -> dict[str, RubricTest]:
    """The rubric's tests in the order in which they are written, each under its name in words."""
    tests: dict[str, RubricTest] = {
        name.removeprefix("test_").replace("_", " "): each
        for name, each in vars(rubric).items()
        if name.startswith("test_") and isfunction(each)
    }
    if not tests:
        raise UsageError(f"the rubric {rubric.__file__} has no function named test_…")
    for test in tests.values():
        try:
            for example in _examples(test):
                compile(example.source + example.want, "<example>", "exec")
        except (SyntaxError, ValueError) as error:  # it must not count against every student
            place = f"{test.__name__} in {rubric.__file__}"
            raise UsageError(f"an example or result of {place} is not Python: {error}") from None
    return tests


def _definition(work: ModuleType, name: str) -> object:
    if not hasattr(work, name):
        raise CheckError("loading", OWN_WORK, f'It defines no "{name}".', None)
    part = getattr(work, name)
    if (home := getattr(part, "__module__", "")).startswith("lazytree.") and isfunction(part):
        raise CheckError("library", OWN_WORK, f'Its "{name}" is imported from {home}.', None)
    return part


def _run(name: str, test: RubricTest, parts: dict[str, object]) -> object:
    rule, shown = " ".join((getdoc(test) or name).partition(">>>")[0].split()), list[str]()
    heartbeat.set()
    try:
        names = test.__globals__ | parts
        for example in _examples(test):
            shown.append(">>> " + example.source.rstrip().replace("\n", "\n... "))
            _run_example(example, names)
            shown += example.want.splitlines()
        shown.clear()
        return test(**parts)
    except CheckError as error:
        detail = _without_option_hints(error.detail)
        raise CheckError(name, error.rule, detail, error.example, error.mistake) from None
    except NotImplementedError as error:
        raise CheckError("to do", TO_DO, _evidence(error), None) from None
    except (Exception, SystemExit) as error:
        paragraphs = [indented("\n".join(shown)), _evidence(error)]
        raise CheckError(name, rule, "\n\n".join(filter(None, paragraphs)), None) from None


def _examples(test: RubricTest) -> list[Example]:
    return DocTestParser().get_examples(getdoc(test) or "")


def _run_example(example: Example, names: dict[str, object]) -> None:
    """Compare values and not their text, so that a student's `print` does no harm."""
    if not example.want:
        exec(example.source, names)
    elif (given := eval(example.source, names)) != (wanted := eval(example.want, names)):
        given, wanted = reproducible_line(repr(given)), reproducible_line(repr(wanted))
        raise AssertionError(f"It gave {given}, not {wanted}.")


def _evidence(error: BaseException) -> str:
    if isinstance(error, AssertionError):
        return str(error) or f"This fails: {extract_tb(error.__traceback__)[-1].line}"
    return f"It raised {describe_to_a_student(error)}"


def _without_option_hints(detail: str) -> str:
    """Remove any advice to give an option, since the rubric has chosen its checks' options."""
    return detail.replace(f" {tree.OPTION_HINT}", "").replace(f"\n{search.OPTION_HINT}", "")
