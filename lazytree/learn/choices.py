"""The choices that players made in their games, and how often an evaluator makes the same."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any, NamedTuple

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.records.record import GameRecord, record_of
from lazytree.search.scoring import Evaluator
from lazytree.states.notation import Moves


class Choice(NamedTuple):
    """The positions that a player could move to, which it took, and +1 if it is MAX, or −1."""

    options: list[Any]
    taken: int
    sign: int


class Agreement(NamedTuple):
    """The `share` of the choices that an evaluator rates best, and that which `chance` would."""

    choices: int
    share: float
    chance: float


def agreement(start: State, games: Iterable[GameRecord | Moves], evaluate: Evaluator) -> Agreement:
    """How often a search of one ply would play the games' moves. A tie counts in part.

    >>> from games.tictactoe import Board, open_lines
    >>> agreement(Board(), ["4", "0"], open_lines).share
    0.5
    """
    hits, lucky_hits = [], []
    for options, taken, sign in choices(start, games):
        values = [sign * evaluate(option) for option in options]
        hits.append((values[taken] == max(values)) / values.count(max(values)))
        lucky_hits.append(1 / len(options))
    if not hits:
        raise LazytreeError("the games hold no choice between moves")
    return Agreement(len(hits), fmean(hits), fmean(lucky_hits))


def choices(start: State, games: Iterable[GameRecord | Moves]) -> Iterator[Choice]:
    """Nobody chose a given opening. Where a move ends the game, a search asks no evaluator."""
    for game in games:
        record = record_of(start, game)
        for state, move, _ in record.replayed(start)[len(record.opening.moves) :]:
            if state.turn in (MAX, MIN) and len(moves := list(state.moves())) > 1:
                options = [state.play(each) for each in moves]
                if all(option.outcome() is None for option in options):
                    yield Choice(options, moves.index(move), state.turn.sign)
