"""The loop that every protocol shares: read a command, obey it, or say why not."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from typing import Any, ClassVar

from attrs import define, field

from lazytree.engines.thinker import Thinker
from lazytree.errors import LazytreeError


@define
class Server(ABC):
    """The engine's side of a protocol. Each of its `commands` is the method of that name."""

    commands: ClassVar[tuple[str, ...]]

    start: Any
    thinker: Thinker
    _write: Callable[[str], object]
    _voice: Lock = field(factory=Lock, init=False)

    def serve(self, lines: Iterable[str]) -> None:
        """Obey the lines, until `quit` or their end."""
        for name, argument in self.read(lines):
            try:
                self.obey(name, argument)
            except LazytreeError as error:
                self.refuse(name, error)
            else:
                if name == "quit":
                    return

    @abstractmethod
    def read(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each command's name, in lower case, and the rest of its line."""

    def obey(self, name: str, argument: str) -> None:
        """Call the command's method. An unknown one is ignored."""
        if name in self.commands:
            getattr(self, name.replace(" ", "_"))(argument)

    @abstractmethod
    def refuse(self, name: str, error: LazytreeError) -> None:
        """Say, in the protocol's way, that a command failed."""

    def say(self, line: str) -> None:
        """Send a line, from any thread."""
        with self._voice:
            self._write(line)

    @classmethod
    def opens_with(cls, line: str) -> bool:
        """Whether a session that starts with this line is in this protocol."""
        return line.lower().partition(" ")[0] in (name.split()[0] for name in cls.commands)
