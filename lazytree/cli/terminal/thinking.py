"""Running a player's pipeline while the terminal shows its lines and its count."""

from time import monotonic
from typing import Any

from attrs import define, field
from rich.console import Console
from rich.live import Live
from rich.text import Text
from toolz import compose_left, pipe

from lazytree import Node, Result, State, fmap
from lazytree.cli.progress import SECONDS_BETWEEN_UPDATES
from lazytree.cli.reports.search import ending
from lazytree.game import MAX
from lazytree.pipeline.instrumenting import Steps, instrumented, shows_its_steps
from lazytree.records.record import Seen
from lazytree.states.notation import player_name
from lazytree.wording import format_value, one_line, plural

LINES_SHOWN = 6


@define
class Thinking:
    """A `Seat`'s `run` that is watched. It serves one move."""

    console: Console
    built: int = 0
    seconds: float = 0
    _lines: list[str] = field(factory=list)

    def run(self, state: State, steps: Steps) -> Any:
        if not shows_its_steps(steps):
            return pipe(state, *steps)
        start = drawn = monotonic()

        def draw() -> None:
            nonlocal drawn
            drawn = monotonic()
            self.seconds = drawn - start
            lines = [*self._lines[-LINES_SHOWN:], f"thinking: {self._work()}"]
            live.update(Text("\n".join(lines), "dim", no_wrap=True), refresh=True)

        def count(node: Node[Any]) -> Node[Any]:
            self.built += 1
            if monotonic() > drawn + SECONDS_BETWEEN_UPDATES:
                draw()
            return node

        def note(result: Any) -> Any:
            if isinstance(result, Result):
                self._lines.append(verdict(state, result))
                draw()
            return result

        watched = instrumented(steps, fmap(count), lambda search: compose_left(search, note))
        # On a file or a pipe it would leave blank lines.
        screen = self.console if self.console.is_terminal else Console(quiet=True)
        with Live(console=screen, transient=True, auto_refresh=False) as live:
            choice = pipe(state, *watched)
        self.seconds = monotonic() - start
        return choice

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
