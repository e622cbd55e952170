"""A broken rule, how a failure of a user's code becomes one, and what it costs in marks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from threading import Event
from typing import Any, NamedTuple, TypeVar

from lazytree.errors import CheckError, describe

# --- A broken rule, and how any failure of a user's code becomes one.

T = TypeVar("T")

heartbeat = Event()
"""It is set at each call of the user's code, so that a watchdog can tell slow from stuck."""


class Rule(NamedTuple):
    """A short name, for a table of marks, and the rule in words."""

    kind: str
    text: str


class Mistake(NamedTuple):
    """A common cause of faults, and how to mend it."""

    name: str
    advice: str


class Fault(NamedTuple):
    """A rule, what was seen to break it, and the cause if that is known."""

    rule: Rule
    evidence: str
    mistake: Mistake | None = None

    def adding(self, line: str) -> "Fault":
        return self._replace(evidence=f"{self.evidence}\n{line}")

    def error(self, scene: Sequence[str], example: object) -> CheckError:
        """The `scene` is the paragraphs that show the example."""
        name, advice = self.mistake or ("", "")
        told = self.adding(f"The likely mistake is {name}. {advice}") if name else self
        return CheckError(*self.rule, "\n\n".join([*scene, told.evidence]), example, name)


class Broken(Exception):  # noqa: N818  # it never leaves a check
    """Carries a `Fault` out of a rule."""


def require(holds: object, rule: Rule, evidence: Callable[[], str]) -> None:
    if not holds:
        raise Broken(Fault(rule, evidence()))


def attempt(rule: Rule, name: str, call: Callable[..., T], *args: Any) -> T:
    """What the user's code gives. If it raises, that breaks `rule`."""
    heartbeat.set()
    try:
        return call(*args)
    except Broken:
        raise
    except (Exception, SystemExit) as error:
        raise Broken(Fault(rule, f"{name} raised {describe(error)}")) from None


def fault_of(inspect: Callable[..., object], *args: Any) -> Fault | None:
    try:
        inspect(*args)
    except Broken as broken:
        fault: Fault = broken.args[0]
        return fault
    return None


@contextmanager
def hushed() -> Iterator[None]:
    """A `print` in the user's code would run thousands of times, and bury the report."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        yield


# --- Named groups of tests, and the share of the score that each of them earns.

Test = Callable[[], object]
"""It raises `CheckError` at a fault."""

RIGHT = 60
"""The weight of the answers, all together. Other weights are stated beside this one."""


class Group(NamedTuple):
    name: str
    share: float
    passed: bool
    error: CheckError | None = None  # a group that was not tried has none


class Report(NamedTuple):
    """The groups run as they are read. The `verdict` is what to say once they have all passed."""

    groups: Iterator[Group]
    verdict: Callable[[], str]
    assumed: str = ""

    def require(self) -> str:
        """The verdict, or else the first fault."""
        __tracebackhide__ = True  # pytest shows the user's test, and not this
        for group in self.groups:
            if error := group.error:
                if self.assumed:
                    error.add_note(self.assumed)
                raise error
        return f"{self.verdict()}. {self.assumed}" if self.assumed else self.verdict()


def graded(
    answers: Mapping[str, Test], further: Mapping[str, tuple[float, Test]] = {}
) -> Iterator[Group]:
    """The further groups count only if every answer is right: it is easy to be quick and wrong."""
    total, is_right = RIGHT + sum(weight for weight, _ in further.values()), True
    for name, test in answers.items():
        yield (group := _group(name, RIGHT / len(answers) / total, test))
        is_right &= group.passed
    for name, (weight, test) in further.items():
        yield _group(name, weight / total, test) if is_right else Group(name, weight / total, False)


def _group(name: str, share: float, test: Test) -> Group:
    try:
        test()
    except CheckError as error:
        return Group(name, share, False, error)
    return Group(name, share, True)
