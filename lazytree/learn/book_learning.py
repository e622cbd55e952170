"""Samuel's book learning: a term weighs as much as it agrees with the masters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from attrs import evolve

from lazytree.evaluators.linear import Features, Linear
from lazytree.game import State
from lazytree.learn.choices import Choice, choices
from lazytree.learn.named_terms import IsQuiet, always, fixed_part, settled, terms_of
from lazytree.records.record import GameRecord
from lazytree.states.notation import Moves


def book_learning(
    start: State,
    games: Iterable[GameRecord | Moves],
    features: Features,
    *,
    fixed: Mapping[str, float] | None = None,
    is_quiet: IsQuiet = always,
) -> Linear:
    """Give each term the weight (L − H) / (L + H), but for those whose weights are `fixed`.

    L counts the other moves that the term rates lower than the master's, and H those that it rates
    higher. A move is rated once play `is_quiet` again, and only if the fixed terms see it as equal.

    >>> from games.tictactoe import Board
    >>> def middle(board):
    ...     return {"middle": (board.cells[4] == "X") - (board.cells[4] == "O")}
    >>> book_learning(Board(), ["4", "4", "4", "0"], middle).weights  # L = 24, H = 1
    {'middle': 0.92}
    """
    base = fixed_part(features, start, fixed)
    return weighted(base, votes(base, choices(start, games), is_quiet))


class Votes(NamedTuple):
    """For each term, how many moves it rated `lower` than the master's, and how many `higher`."""

    lower: Counter[str]
    higher: Counter[str]


def weighted(base: Linear, votes: Votes) -> Linear:
    lower, higher = votes
    names = sorted((lower + higher).keys() - base.weights.keys())
    learned = {name: (lower[name] - higher[name]) / (lower[name] + higher[name]) for name in names}
    return evolve(base, weights=base.weights | learned)


def votes(base: Linear, made: Iterable[Choice], is_quiet: IsQuiet) -> Votes:
    lower, higher = counted = Votes(Counter(), Counter())
    for choice in made:
        for masters, others in _rivals(base, choice, is_quiet):
            for name in masters.keys() | others.keys():
                if gain := choice.sign * (masters.get(name, 0) - others.get(name, 0)):
                    (lower if gain > 0 else higher)[name] += 1
    return counted


def _rivals(base: Linear, choice: Choice, is_quiet: IsQuiet) -> Iterator[tuple[Any, Any]]:
    """The terms after the master's move, with those after each other move that is as good so far.

    A move that loses a piece needs no other term to condemn it, and would only mislead them.
    """
    ends = [settled(option, base, is_quiet) for option in choice.options]
    masters = ends.pop(choice.taken)
    if masters.outcome() is None:
        terms, worth = terms_of(base, masters), base(masters)
        level = (end for end in ends if end.outcome() is None and base(end) == worth)
        yield from ((terms, terms_of(base, end)) for end in level)
