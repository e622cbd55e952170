"""What every outside engine shares as a player: it runs for one game, and its faults forfeit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from lazytree.arena.players import Seat
from lazytree.engines.program import Folder, Program, ProgramError
from lazytree.errors import ForfeitError, UnrepeatableError
from lazytree.game import State

T = TypeVar("T")


@contextmanager
def conversation(
    state: State,
    seat: Seat,
    command: str | Sequence[str],
    greet: Callable[[Program], T],
    folder: Folder = None,
) -> Iterator[T]:
    """What `greet` made of the program at this side's first move. It quits when the game ends."""

    @contextmanager
    def running() -> Iterator[T]:
        program = Program(command, folder)
        try:
            yield greet(program)
        finally:
            program.send("quit")
            program.close()

    if seat.rehearsal:  # it has its own clock and its own memory
        raise UnrepeatableError
    try:
        yield seat.locker.keep((state.turn, str(command)), running)
    except ProgramError as error:
        raise ForfeitError(state.turn, str(error)) from None
