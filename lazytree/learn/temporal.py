"""Learning by temporal differences: play against yourself, and move toward what you saw later."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from more_itertools import always_iterable, chunked

from lazytree.errors import require_count, require_share
from lazytree.evaluators.linear import Features
from lazytree.game import State
from lazytree.learn.pupils import LinearPupil, NetworkPupil, new_pupil
from lazytree.learn.self_play import Sparring


def temporal_differences(
    start: State,
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    rate: float | None = None,
    games: int | None = None,
    **settings: Any,
) -> Iterator[Any]:
    """Ever better evaluators, from nothing: each has learned from `games` games of the last.

    Each is a `Linear`, or a `Network` with layers of so many `hidden` units. The other settings
    are those of `self_play`.

    >>> from more_itertools import nth
    >>> from games.nim import Board
    >>> def to_move(board):
    ...     return {str(board.turn): 1}
    >>> evaluate = nth(temporal_differences(Board((5,)), to_move, rate=0.1, plies=0), 10)
    >>> round(evaluate(Board((5,))), 1)
    1.0
    """
    require_share("rate", rate or 0)
    require_count("games", 1 if games is None else games, least=1)
    sparring = Sparring.of(start, **settings)

    def evaluators(pupil: LinearPupil | NetworkPupil) -> Iterator[Any]:
        for numbers in chunked(count(1), games or pupil.games_a_step):
            pupil = pupil.after(sparring, numbers)
            yield pupil.evaluate

    return evaluators(new_pupil(features, sparring, list(always_iterable(hidden or ())), rate))
