"""Where the games of a match start: after random moves, or from a list."""

from collections.abc import Iterable
from functools import partial
from itertools import islice, pairwise, takewhile
from statistics import fmean

from lazytree.arena.combinators import at_random
from lazytree.arena.playing import Position, play
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.protocols import has_chance, hides_information
from lazytree.records.record import Opening
from lazytree.states.notation import Moves, move_name, read_moves
from lazytree.wording import one_line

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
