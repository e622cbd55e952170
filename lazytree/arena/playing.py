"""A game as a lazy stream of positions, with its time limit and its opening."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count, islice, pairwise, takewhile
from random import Random
from statistics import fmean
from threading import Thread, get_ident
from typing import Any, NamedTuple, TypeVar

from lazytree.arena.players import Locker, Player, Seat, at_random, require_player
from lazytree.errors import ForfeitError, LazytreeError, SetupError, describe
from lazytree.game import CHANCE, MAX, MIN, State
from lazytree.platforms import has_threads
from lazytree.protocols import has_chance, hides_information
from lazytree.records.record import Opening
from lazytree.search.limits import now
from lazytree.search.result import Result
from lazytree.states.notation import Moves, move_name, read_moves
from lazytree.validation import require_state
from lazytree.wording import one_line, steady_line

# --- A time limit on any call, even one that never looks at the clock.

T = TypeVar("T")


class OutOfTimeError(Exception):
    pass


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """The result of `work()`, or `OutOfTimeError`. An alarm would need Unix and the main thread."""
    if seconds is None:
        return work()
    return _in_a_thread(seconds, work) if has_threads() else _judged_afterwards(seconds, work)


def _judged_afterwards(seconds: float, work: Callable[[], T]) -> T:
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
    """End the thread at its next line of Python, or it would slow every later game."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
    # If it is blocked, Python 3.11 keeps a flag raised that hangs any profiled or traced call.
    # Taking such an exception here lowers the flag, and the thread raises it again as it wakes.
    with suppress(OutOfTimeError):
        pythonapi.PyThreadState_SetAsyncExc(c_ulong(get_ident()), py_object(OutOfTimeError))
        has_threads()  # any call of a Python function takes it


# --- A game as a lazy stream of positions.


class Position(NamedTuple):
    """A state, the move that led to it, and the `Result` behind that move, if it had one."""

    state: Any
    move: Any = None
    result: Result | None = None


def play(
    start: State,
    first: Player,
    second: Player | None = None,
    *,
    seed: object = 0,
    timeout: float | None = None,
    moves: Iterable[object] = (),
) -> Generator[Position]:
    """The game from `start` on, with `first` as MAX. A move is chosen only when it is asked for.

    A player that raises, moves illegally or passes `timeout` seconds ends it with `ForfeitError`.
    With no `second`, `first` makes every choice. An outside engine needs the `moves` that led to
    `start`.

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


def advance(state: State, player: Player, seat: Seat, timeout: float | None = None) -> Position:
    """Ask for one move, and play it. A search that looked at no move takes the first."""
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
        raise ForfeitError(state.turn, f"raised {steady_line(describe(error), 400)}") from error
    if not is_legal:
        made, allowed = steady_line(repr(move), 60), steady_line(repr(legal))
        raise ForfeitError(state.turn, f"made the illegal move {made}; legal: {allowed}")
    move = legal[legal.index(move)]  # the game's own, where the player gave an equal one
    return Position(state.play(move), move, result)


# --- Where the games of a match start: after random moves, or from a list.

MOST_PLIES = 8


def extended(start: State, opening: Opening, plies: int, seed: object) -> Opening:
    """With `plies` random moves more, or fewer if the next would end the game."""
    return opening.followed_by(_random_moves(opening.reached(start), plies, seed))


def read_opening(start: State, written: Moves) -> Opening:
    """The moves from `start`, or else a position, such as a diagram.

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


def read_openings(start: State, listed: Iterable[Moves]) -> tuple[Opening, ...]:
    def read(number: int, written: Moves) -> Opening:
        try:
            return read_opening(start, written)
        except LazytreeError as error:
            raise LazytreeError(f"opening {number}: {error}") from None

    if isinstance(listed, str) or not (numbered := list(enumerate(listed, start=1))):
        raise LazytreeError('openings must be a list of one or more, as in ["f5d6", "f5f6"]')
    return tuple(read(*each) for each in numbered)


def usual_plies(state: State) -> int:
    """A sixth of the length of a random game, from 1 to 8: enough to vary, too few to decide.

    Dice and secrets vary a game by themselves, so there it is 0.

    >>> from games import othello, tictactoe
    >>> usual_plies(othello.Board()), usual_plies(tictactoe.Board())
    (8, 1)
    """
    if has_chance(state) or hides_information(state):
        return 0
    games = map(partial(_random_moves, state, 6 * MOST_PLIES), range(12))
    return max(1, round(fmean(map(len, games)) / 6))


def _random_moves(state: State, plies: int, seed: object) -> list[str]:
    def goes_on(position: Position) -> bool:
        return position.state.outcome() is None

    game = islice(play(state, at_random(), at_random(), seed=seed), plies + 1)
    steps = pairwise(takewhile(goes_on, game))
    return [move_name(before.state, position.move) for before, position in steps]
