"""How a check states a fault in a user's code, and how its groups of tests add up to a score."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from threading import Event
from typing import NamedTuple, TypeVar, TypeVarTuple

from attrs import define

from lazytree.errors import CheckError, describe

T = TypeVar("T")
Args = TypeVarTuple("Args")

heartbeat = Event()
"""It is set at each call of the user's code, so that a watchdog can tell slow code from stuck."""


class Rule(NamedTuple):
    """A rule in words, with a short name for a table of marks."""

    kind: str
    text: str


class Mistake(NamedTuple):
    """A common cause of faults, and how to correct it."""

    name: str
    advice: str


@define
class Fault(Exception):  # noqa: N818  # it never leaves a check
    """A rule that was broken, the evidence for that, and the cause if it is known."""

    rule: Rule
    evidence: str
    mistake: Mistake | None = None

    def error(self, paragraphs: Sequence[str], example: object) -> CheckError:
        """The error that the user sees, in which the `paragraphs` describe the `example`."""
        name, advice = self.mistake or ("", "")
        cause = f"\nThe likely mistake is {name}. {advice}" if name else ""
        detail = "\n\n".join([*paragraphs, self.evidence + cause])
        return CheckError(*self.rule, detail, example, name)


def require(condition: object, rule: Rule, evidence: Callable[[], str]) -> None:
    if not condition:
        raise Fault(rule, evidence())


def attempt(rule: Rule, name: str, function: Callable[[*Args], T], *args: *Args) -> T:
    """Call the user's code. Any exception that it raises breaks `rule`."""
    heartbeat.set()
    try:
        return function(*args)
    except Fault:
        raise
    except (Exception, SystemExit) as error:
        raise Fault(rule, f"{name} raised {describe(error)}") from None


def fault_of(test: Callable[[*Args], object], *args: *Args) -> Fault | None:
    """The fault that `test(*args)` raises, if any."""
    try:
        test(*args)
    except Fault as fault:
        return fault
    return None


@contextmanager
def silenced() -> Iterator[None]:
    """Discard what the user's code prints, since it would bury the report."""
    with redirect_stdout(discarded := StringIO()), redirect_stderr(discarded):
        yield


# Scores

Test = Callable[[], object]
"""A test raises `CheckError` if it finds a fault."""

CORRECTNESS = 60
"""The weight that the tests of a subject's answers share. Other weights are on the same scale."""


class Group(NamedTuple):
    """The result of one named test, which is worth a `share` of the score."""

    name: str
    share: float
    passed: bool
    error: CheckError | None = None  # a group that was not run has none


class Report(NamedTuple):
    """The groups run lazily, as they are read. The `verdict` is what to say if they all pass."""

    groups: Iterator[Group]
    verdict: Callable[[], str]
    assumed: str = ""

    def require(self) -> str:
        """Give the verdict, or raise the first fault."""
        __tracebackhide__ = True  # pytest shows the user's test, and not this function
        for group in self.groups:
            if error := group.error:
                if self.assumed:
                    error.add_note(self.assumed)
                raise error
        return f"{self.verdict()}. {self.assumed}" if self.assumed else self.verdict()


def graded(
    answers: Mapping[str, Test], further: Mapping[str, tuple[float, Test]] = {}
) -> Iterator[Group]:
    """Run the tests of the `answers`, and then the `further` tests, each of which has a weight.

    The further tests count only if every answer is right, since wrong code is easily efficient.
    """
    total, is_right = CORRECTNESS + sum(weight for weight, _ in further.values()), True
    for name, test in answers.items():
        yield (group := _run(name, CORRECTNESS / len(answers) / total, test))
        is_right &= group.passed
    for name, (weight, test) in further.items():
        yield _run(name, weight / total, test) if is_right else Group(name, weight / total, False)


def _run(name: str, share: float, test: Test) -> Group:
    try:
        with silenced():
            test()
    except CheckError as error:
        return Group(name, share, False, error)
    return Group(name, share, True)
