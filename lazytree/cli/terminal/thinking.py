"""Running a player's pipeline while the terminal shows its lines and its count."""

from collections.abc import Sequence
from time import monotonic
from typing import Any

from attrs import define, field
from rich.console import Console
from rich.live import Live
from rich.text import Text

from lazytree import Node, Result, State
from lazytree.cli.progress import SECONDS_BETWEEN_UPDATES
from lazytree.cli.reports.search import ending
from lazytree.game import MAX
from lazytree.records.record import Seen
from lazytree.states.notation import player_name
from lazytree.steps import run
from lazytree.watching import Observer, watching
from lazytree.wording import format_value, one_line, plural

LINES_SHOWN = 6


@define
class Thinking(Observer):
    """A `Seat`'s `run` that is watched. It serves one move."""

    console: Console
    built: int = 0
    seconds: float = 0
    _lines: list[str] = field(factory=list)
    _live: Live | None = None
    _state: Any = None
    _start: float = 0
    _drawn: float = 0

    def run(self, state: State, steps: Sequence[Any]) -> Any:
        self._state, self._start, self._drawn = state, monotonic(), monotonic()
        try:
            with watching(self):
                return run(state, steps)
        finally:
            self.seconds = monotonic() - self._start
            if self._live:
                self._live.stop()
                self._live = None

    def on_board(self, node: Node[Any]) -> None:
        self.built += 1
        if monotonic() > self._drawn + SECONDS_BETWEEN_UPDATES:
            self._draw()

    def on_result(self, root: Node[Any], result: Any) -> None:
        if isinstance(result, Result) and root.state is self._state and result.simulations is None:
            self._lines.append(verdict(root.state, result))
            self._draw()

    def _draw(self) -> None:
        self._drawn = monotonic()
        self.seconds = self._drawn - self._start
        if not self.console.is_terminal:  # on a file or a pipe it would leave blank lines
            return
        if self._live is None:  # only now, since a person at the keyboard is a player too
            self._live = Live(console=self.console, transient=True, auto_refresh=False)
            self._live.start()
        lines = [*self._lines[-LINES_SHOWN:], f"thinking: {self._work()}"]
        self._live.update(Text("\n".join(lines), "dim", no_wrap=True), refresh=True)

    def report(self, state: State, result: Result | None) -> None:
        if result is not None:
            self.console.print(f"  {verdict(state, result)}", style="dim")
        if self.built:
            self.console.print(f"  {self._work()}", style="dim")

    def _work(self) -> str:
        return f"{plural(self.built, 'board')} built in {self.seconds:.1f} s"


def verdict(state: State, result: Result) -> str:
    value = f"{format_value(result.value)} for {player_name(state, MAX)}"
    meaning = f" ({ending(state, result)})" if result.decided else ""
    line = " ".join(map(str, result.line))
    return one_line(f"depth {Seen.of(result).depth}, value {value}{meaning}: {line}".rstrip(": "))
