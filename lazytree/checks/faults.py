"""A broken rule, and how any failure of a user's code becomes one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from threading import Event
from typing import Any, NamedTuple, TypeVar

from lazytree.blame import describe
from lazytree.errors import CheckError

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
