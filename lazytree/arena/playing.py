"""Playing one game, as a lazy stream of positions, and choosing the opening that it starts from."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count, islice, pairwise, takewhile
from random import Random
from statistics import fmean
from threading import Thread, get_ident
from typing import Any, Generic, NamedTuple, TypeVar

from lazytree.arena.players import Locker, Player, Seat, at_random, require_player
from lazytree.errors import ForfeitError, LazytreeError, SetupError, describe
from lazytree.game import CHANCE, MAX, MIN, S, State
from lazytree.platforms import has_threads
from lazytree.protocols import has_chance, hides_information
from lazytree.records.record import Opening
from lazytree.search.limits import now
from lazytree.search.result import Result
from lazytree.states.notation import Moves, move_name, read_moves
from lazytree.validation import require_state
from lazytree.wording import one_line, reproducible_line

MAX_OPENING_PLIES = 8
"""The length of the longest random opening that `default_opening_plies` chooses."""

T = TypeVar("T")


class Position(NamedTuple, Generic[S]):
    """A state, the move that led to it, and the `Result` of any search that chose the move."""

    state: S
    move: Any = None
    result: Result | None = None


def play(
    start: S,
    first: Player,
    second: Player | None = None,
    *,
    seed: object = 0,
    timeout: float | None = None,
    moves: Iterable[object] = (),
) -> Generator[Position[S]]:
    """Play a game from `start`, with `first` as MAX. A move is chosen only when it is asked for.

    If a player raises an exception, moves illegally or takes more than `timeout` seconds, the game
    ends with `ForfeitError`. With no `second`, `first` plays both sides. `moves` are those that led
    to `start`, which an outside engine needs to know.

    >>> from games.tictactoe import Board
    >>> from lazytree import tuned
    >>> *_, end = play(Board(), tuned(), at_random())
    >>> end.state.outcome()
    1
    """
    require_state(start)
    require_player(first)
    require_player(second := first if second is None else second)
    players = {MAX: first, MIN: second, CHANCE: at_random()}
    position, moves = Position(start), tuple(moves)
    with Locker() as locker:
        for ply in count():
            yield position
            if (state := position.state).outcome() is not None:
                return
            seat = Seat(Random(f"{seed} {ply}"), moves=moves, locker=locker)
            position = advance(state, players[state.turn], seat, timeout)
            moves += (position.move,)


def advance(state: S, player: Player, seat: Seat, timeout: float | None = None) -> Position[S]:
    """Ask the player for a move and play it. A `Result` with no move means the first legal one."""
    if not (legal := list(state.moves())):
        raise LazytreeError(f"there are no moves, yet outcome() is None, at {state!r}")
    try:
        choice = within(timeout, lambda: seat.ask(player, state))
        result = choice if isinstance(choice, Result) else None
        move = choice if result is None else (result.line or legal)[0]
        is_legal = move in legal
    except OutOfTimeError:
        raise ForfeitError(state.turn, f"took more than {timeout:g} s over a move") from None
    except (KeyboardInterrupt, SetupError):
        raise
    except ForfeitError as forfeit:
        raise ForfeitError(state.turn, forfeit.reason) from None
    except BaseException as error:
        raise ForfeitError(
            state.turn, f"raised {reproducible_line(describe(error), 400)}"
        ) from error
    if not is_legal:
        made, allowed = reproducible_line(repr(move), 60), reproducible_line(repr(legal))
        raise ForfeitError(state.turn, f"made the illegal move {made}; legal: {allowed}")
    move = legal[legal.index(move)]  # the player's move may be only equal to the game's
    return Position(state.play(move), move, result)


# Time limits


class OutOfTimeError(Exception):
    """A call did not return within its time limit."""


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """Return `work()`, or raise `OutOfTimeError` if it takes longer than `seconds`."""
    if seconds is None:
        return work()
    if has_threads():  # an alarm signal would work only on Unix, and only in the main thread
        return _in_a_thread(seconds, work)
    deadline = now() + seconds
    result = work()
    if now() > deadline:
        raise OutOfTimeError
    return result


def _in_a_thread(seconds: float, work: Callable[[], T]) -> T:
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(work())
        except BaseException as error:
            answer.set_exception(error)

    thread = Thread(target=copy_context().run, args=[run], daemon=True)
    deadline = now() + seconds
    thread.start()
    try:
        while thread.is_alive() and (left := deadline - now()) > 0:
            thread.join(min(left, 0.1))  # on Windows, Ctrl-C waits for a join to end
        if not answer.done() or now() > deadline:
            raise OutOfTimeError
        return answer.result()
    finally:
        if not answer.done():
            _stop(thread)


def _stop(thread: Thread) -> None:
    """End the thread at its next line of Python, so that it does not slow down later games."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
    # While that thread is blocked, Python 3.11 keeps a "pending exception" flag set, which hangs
    # any profiled or traced call. Receiving such an exception in this thread clears the flag.
    with suppress(OutOfTimeError):
        pythonapi.PyThreadState_SetAsyncExc(c_ulong(get_ident()), py_object(OutOfTimeError))
        has_threads()  # any call of a Python function receives the exception


# Openings


def with_random_moves(start: State, opening: Opening, plies: int, seed: object) -> Opening:
    """The opening followed by `plies` random moves, or by fewer if one would end the game."""
    return opening.followed_by(_random_moves(opening.reached(start), plies, seed))


def read_opening(start: State, written: Moves) -> Opening:
    """Read an opening that is written as moves from `start`, or as a position such as a diagram.

    >>> from games.nim import Board
    >>> read_opening(Board(), "1:2, 3:1"), read_opening(Board(), "1 3 5 7")
    (Opening(position=None, moves=('1:2', '3:1')), Opening(position='1 3 5 7', moves=()))
    """
    if isinstance(written, Opening):
        return written
    try:
        steps = read_moves(start, written)
        opening = Opening(None, tuple(str(move) for _, move, _ in steps))
        reached = steps[-1][-1] if steps else start
    except LazytreeError:
        if not isinstance(written, str):
            raise
        opening = Opening(written.strip())
        reached = opening.root(start)
    if reached.outcome() is not None:
        raise LazytreeError(f'the game is over after "{one_line(written, 60)}"')
    return opening


def parse_openings(start: State, listed: Iterable[Moves]) -> tuple[Opening, ...]:
    """Read a list of openings. An error gives the number of the bad one."""
    openings = []
    for number, written in enumerate([] if isinstance(listed, str) else listed, start=1):
        try:
            openings.append(read_opening(start, written))
        except LazytreeError as error:
            raise LazytreeError(f"opening {number}: {error}") from None
    if not openings:
        raise LazytreeError('openings must be a list of one or more, as in ["f5d6", "f5f6"]')
    return tuple(openings)


def default_opening_plies(state: State) -> int:
    """The default length of a random opening: a sixth of a random game, from 1 to 8 plies.

    That varies the games without deciding them. Games with dice or hidden information vary by
    themselves, so for them it is 0.

    >>> from games import othello, tictactoe
    >>> default_opening_plies(othello.Board()), default_opening_plies(tictactoe.Board())
    (8, 1)
    """
    if has_chance(state) or hides_information(state):
        return 0
    games = map(partial(_random_moves, state, 6 * MAX_OPENING_PLIES), range(12))
    return max(1, round(fmean(map(len, games)) / 6))


def _random_moves(state: State, plies: int, seed: object) -> list[str]:
    game = islice(play(state, at_random(), seed=seed), plies + 1)
    steps = pairwise(takewhile(lambda position: position.state.outcome() is None, game))
    return [move_name(before.state, position.move) for before, position in steps]
