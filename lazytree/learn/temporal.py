"""Learning by temporal differences: play against yourself, and move toward what you saw later."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from more_itertools import always_iterable, chunked

from lazytree.errors import require_count, require_share
from lazytree.evaluators.linear import Features
from lazytree.game import State
from lazytree.learn.lessons import Exact
from lazytree.learn.pupils import LinearPupil, NetworkPupil, new_pupil
from lazytree.learn.self_play import EXPLORE, TRACE, Sparring


def temporal_differences(
    start: State,
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    rate: float | None = None,
    batch: int | None = None,
    plies: int | None = None,
    depth: int = 1,
    explore: float = EXPLORE,
    trace: float = TRACE,
    exact: Exact | None = None,
    seed: int = 0,
) -> Iterator[Any]:
    """Ever better evaluators, from nothing: each learns from a `batch` of the last one's games.

    Each is a `Linear`, or a `Network` with layers of so many `hidden` units. The settings from
    `plies` on are those of `self_play`.

    >>> from more_itertools import nth
    >>> from games.nim import Board
    >>> def to_move(board):
    ...     return {str(board.turn): 1}
    >>> evaluate = nth(temporal_differences(Board((5,)), to_move, rate=0.1, plies=0), 10)
    >>> round(evaluate(Board((5,))), 1)
    1.0
    """
    require_share("rate", rate or 0)
    require_count("batch", 1 if batch is None else batch, least=1)
    sparring = Sparring.of(start, plies, depth, explore, trace, exact, seed)

    def evaluators(pupil: LinearPupil | NetworkPupil) -> Iterator[Any]:
        for numbers in chunked(count(1), batch or pupil.games_a_step):
            pupil = pupil.after(sparring, numbers)
            yield pupil.evaluate

    return evaluators(new_pupil(features, sparring, list(always_iterable(hidden or ())), rate))
