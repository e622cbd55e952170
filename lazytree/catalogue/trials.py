"""The positions of an experiment: given, random, or taken from a file of openings or games."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any
from warnings import warn

from attrs import frozen

from lazytree.arena import openings as opening_lists
from lazytree.catalogue.game_files import playable_games, read_openings
from lazytree.catalogue.games import Game
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records import GameRecord, RejectedGame
from lazytree.records.record import Opening
from lazytree.states.uniform import Uniform
from lazytree.validation import require_state
from lazytree.wording import listed, one_line, plural


@frozen
class Trial:
    """A position to search, and how it was reached. A random tree's trials differ in `seed`."""

    state: State
    opening: Opening
    seed: int | None = None

    def fields(self) -> dict[str, Any]:
        position, moves = self.opening
        return {"position": position, "opening": listed(moves) or None, "seed": self.seed}


def given(game: Game, position: str | State | None) -> Trial:
    """The start, a position in the game's notation, or a state."""
    if position is None or isinstance(position, str):
        return Trial(game.position(position), Opening(position))
    require_state(position)
    return Trial(position, Opening(one_line(repr(position))))


def varied(trial: Trial, plies: int, seed: str, reseeds: bool) -> Trial:
    """After so many random moves more. If it `reseeds`, a random tree is another of its kind."""
    state, (position, moves), tree_seed = trial.state, trial.opening, None
    if isinstance(state, Uniform):
        tree_seed = Random(seed).randrange(10**9) if reseeds else state.seed
        state = state.reseeded(tree_seed)
    more = opening_lists.extended(state, Opening(), plies, seed) if plies else Opening()
    return Trial(more.reached(state), Opening(position, (*moves, *more.moves)), tree_seed)


def of_openings(game: Game, openings: Any) -> Sequence[Opening]:
    """Those of a file or a list, as a match reads them."""
    if not isinstance(openings, str | PathLike):
        return opening_lists.read_openings(game.position(), openings)
    try:
        return read_openings(Path(openings), game)
    except LazytreeError as error:
        hint = ". A file of whole games goes in `records`" * Path(openings).is_file()
        raise LazytreeError(f"{error}{hint}") from None


def of_records(game: Game, records: Any, after: int | None) -> Sequence[Opening]:
    """The first `after` plies of each game that lasts longer, or else the first half."""
    if isinstance(records, str | PathLike):
        records = playable_games(Path(records), game)
    games = [
        Opening(each.opening.position, (*each.opening.moves, *each.moves))
        for each in _good(records)
    ]
    lasting = [each for each in games if not after or len(each.moves) > after]
    if not lasting:
        longest = max((len(each.moves) for each in games), default=0)
        why = f"the longest has {plural(longest, 'ply', 'plies')}" if games else "there is none"
        raise LazytreeError(f"no game of `records` gives a position: {why}")
    return [
        Opening(position, moves[: len(moves) // 2 if after is None else after])
        for position, moves in lasting
    ]


def sampled(game: Game, openings: Sequence[Opening], trials: int | None, seed: int) -> list[Trial]:
    """So many of them at random, or all. They keep their order."""
    if (trials := trials or len(openings)) > len(openings):
        there = plural(len(openings), "position")
        raise LazytreeError(f"`trials` is {trials:,}, but the file or list gives only {there}")
    start, places = game.position(), sorted(Random(seed).sample(range(len(openings)), trials))
    return [Trial(openings[at].reached(start), openings[at]) for at in places]


def _good(records: Iterable[object]) -> Iterator[GameRecord]:
    for each in records:
        if isinstance(each, GameRecord):
            yield each
        elif isinstance(each, RejectedGame):
            warn(f"left out: {each}", stacklevel=1)
        else:
            raise LazytreeError(f"`records` is a file or its games, not {one_line(repr(each))}")
