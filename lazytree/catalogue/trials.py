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
from lazytree.errors import LazytreeError, UsageError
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
    random_plies: int = 0  # fewer than were asked for, if the game would have ended

    def fields(self) -> dict[str, Any]:
        position, moves = self.opening
        return {"position": position, "opening": listed(moves) or None, "seed": self.seed}


def given(game: Game, position: str | State | None) -> Trial:
    """The start, a position in the game's notation, or a state."""
    if position is None or isinstance(position, str):
        return Trial(game.position(position), Opening(position))
    require_state(position)
    return Trial(position, Opening(one_line(repr(position))))


def repeated(starts: list[Trial], trials: int, plies: int, seed: int | None) -> list[Trial]:
    """Each start in so many ways: after other random moves, or as another random tree."""

    def variant(start: Trial, number: int) -> Trial:
        own_seed = f"{seed or 0} round {number}"
        if isinstance(tree := start.state, Uniform):
            is_as_given = trials == 1 and seed is None
            random = Random(f"{own_seed} of {tree.seed}" if tree.seed else own_seed)
            tree = tree if is_as_given else tree.reseeded(random.randrange(10**9))
            start = Trial(tree, start.opening, tree.seed)
        elif trials > 1 and not plies:
            raise UsageError("`trials` would all be the same position: give `plies` above 0")
        return _extended(start, plies, own_seed)

    return [variant(start, number) for start in starts for number in range(1, trials + 1)]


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
    games = [each.opening.followed_by(each.moves) for each in _good(records)]
    lasting = [each for each in games if not after or len(each.moves) > after]
    if not lasting:
        longest = max((len(each.moves) for each in games), default=0)
        why = f"the longest has {plural(longest, 'ply', 'plies')}" if games else "there is none"
        raise LazytreeError(f"no game of `records` gives a position: {why}")
    return [
        Opening(position, moves[: len(moves) // 2 if after is None else after])
        for position, moves in lasting
    ]


def sampled(
    game: Game, openings: Sequence[Opening], trials: int | None, plies: int, seed: int
) -> list[Trial]:
    """So many of them at random, or all. They keep their order."""
    if (trials := trials or len(openings)) > len(openings):
        there = plural(len(openings), "position")
        raise LazytreeError(f"`trials` is {trials:,}, but the file or list gives only {there}")
    start, places = game.position(), sorted(Random(seed).sample(range(len(openings)), trials))
    chosen = {at: Trial(openings[at].reached(start), openings[at]) for at in places}
    return [_extended(trial, plies, f"{seed} round {at + 1}") for at, trial in chosen.items()]


def _extended(trial: Trial, plies: int, seed: str) -> Trial:
    more = opening_lists.extended(trial.state, Opening(), plies, seed)
    opening = trial.opening.followed_by(more.moves)
    return Trial(more.reached(trial.state), opening, trial.seed, len(more.moves))


def _good(records: Iterable[object]) -> Iterator[GameRecord]:
    for each in records:
        if isinstance(each, GameRecord):
            yield each
        elif isinstance(each, RejectedGame):
            warn(f"left out: {each}", stacklevel=1)
        else:
            raise LazytreeError(f"`records` is a file or its games, not {one_line(repr(each))}")
