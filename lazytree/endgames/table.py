"""An endgame table: what is known of each position of a solved game."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import count
from math import fsum, inf, isclose
from numbers import Integral
from os import PathLike
from pathlib import Path
from random import Random
from time import process_time
from typing import Any, NamedTuple, Self

from attrs import Factory, define, field, frozen
from more_itertools import first, take
from toolz import valmap

from lazytree.errors import StaleError
from lazytree.game import CHANCE, MAX, State, Turn
from lazytree.node import Node
from lazytree.protocols import (
    canonical,
    has_chance,
    has_clock,
    plies_to_draw,
    repeated,
    stated_draw,
    stored_form,
    unclocked,
)
from lazytree.states.naming import Naming, game_name, require_game, require_one_position
from lazytree.states.outcomes import chance_of, result_for_max, winner
from lazytree.storage.formats import TABLE_FILE, is_finite
from lazytree.wording import format_value, one_line


class _Pair(NamedTuple):
    outcome: float
    distance: int | None


class Verdict(_Pair):
    """MAX's payoff under best play, and the plies until the game ends. A draw has no distance.

    In a game with dice, the outcome is the expected payoff, and there is no distance either.
    """

    draw_value: float | None = 0

    @property
    def winner(self) -> Turn | None:
        return winner(self.outcome, self.draw_value)


@lru_cache(maxsize=1024, typed=True)  # a table has few different verdicts, so they are shared
def verdict_of(outcome: float, distance: int | None, draw_value: float | None) -> Verdict:
    made = Verdict(outcome, distance)
    made.draw_value = draw_value
    return made


@frozen(repr=False)
class EndgameTable:
    """A `Verdict` for each position, looked up by state. `retrograde` makes one.

    A table that was loaded is tested against the rules while it is used, and is refused if they
    have changed.

    >>> from games.tictactoe import Board
    >>> from lazytree.endgames import retrograde
    >>> table = retrograde(Board())
    >>> len(table), table[Board.parse("4 1")]
    (765, Verdict(outcome=1, distance=5))
    """

    game: str
    _verdicts: Mapping[str, Verdict]
    _classes: bool = field(default=True, eq=False)
    _audits: dict[type, _Audit] = field(factory=dict, eq=False)

    @classmethod
    def of(cls, verdicts: Mapping[State, Verdict]) -> Self:
        """The table of canonical states of one game, whose verdicts have just been worked out."""
        naming, named = Naming(game_name(first(verdicts))), dict[str, State]()
        for state in verdicts:
            if (other := named.setdefault(naming(state), state)) is not state:
                require_one_position(state, other)
        audits = {type(state): _Audit(moves_left=0, seconds_left=0) for state in take(1, verdicts)}
        return cls(naming.game, valmap(verdicts.__getitem__, named), audits=audits)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self.game, self._classes)

    def get(self, state: State) -> Verdict | None:
        """The verdict, or None if the table lacks it or a clock or a repetition may overrule it."""
        if (verdict := self._look_up(form := stored_form(state))) is None:
            return None
        self._audit(form, verdict)
        if not has_clock(state):
            return verdict
        if (outcome := state.outcome()) is not None:
            distance = None if outcome == (verdict.draw_value or 0) else 0
            return verdict_of(outcome, distance, verdict.draw_value)
        return None if self._may_be_drawn(state, verdict) else verdict

    def _look_up(self, form: State) -> Verdict | None:
        return self._verdicts.get(self._naming(form))

    def _audit(self, form: State, verdict: Verdict) -> None:
        if type(form) not in self._audits:
            draw = stated_draw(form, default=verdict.draw_value)
            if not has_chance(form) and (draw or 0) != (verdict.draw_value or 0):
                raise StaleError("the table was made with another draw_value, so make it again")
            self._audits[type(form)] = _Audit()
        self._audits[type(form)].check_from(form, self._look_up)

    def _may_be_drawn(self, state: State, verdict: Verdict) -> bool:
        plies_left = plies_to_draw(state)
        if verdict.distance is None:
            return has_chance(state) and plies_left < inf  # a mean includes games of any length
        if verdict.distance > plies_left:
            return True
        if not (drawing := repeated(state)):
            return False
        return not _wins_without(drawing, unclocked(state), verdict, self._look_up)

    def __getitem__(self, state: State) -> Verdict:
        self.require_game(state)
        if (verdict := self.get(state)) is None:
            raise KeyError(state)
        return verdict

    def __contains__(self, state: State) -> bool:
        return self.get(state) is not None

    def __len__(self) -> int:
        return len(self._verdicts)

    __iter__ = None  # it holds the names of positions, from which no state can be made

    def verdicts(self) -> Iterator[Verdict]:
        return iter(self._verdicts.values())

    def require_game(self, state: State) -> None:
        require_game("the table", self.game, state)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table as JSON, whole or not at all."""
        plain = valmap(lambda each: (_plain(each.outcome), each.distance), self._verdicts)
        draw = first(self.verdicts(), Verdict(0, None)).draw_value
        heading = {"classes": self._classes, "draw_value": draw and _plain(draw)}
        TABLE_FILE.save_positions(Path(path), self.game, plain, **heading)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what `save` wrote. A damaged or foreign file is refused."""
        stored = TABLE_FILE.load_positions(Path(path), _is_verdict)
        if not isinstance(draw := stored.get("draw_value", ""), int | float | None):
            raise TABLE_FILE.damaged(Path(path), "damaged: its header is malformed")
        verdicts = valmap(lambda each: verdict_of(*each, draw), stored["positions"])
        return cls(stored["game"], verdicts, stored["classes"])

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it is large, and never changes

    def __repr__(self) -> str:
        return f"<EndgameTable of {len(self):,} positions of {self.game}>"


def _is_verdict(entry: object) -> bool:
    match entry:
        case [int() | float() as outcome, int() | None]:
            return is_finite(outcome) or abs(outcome) == inf
    return False


def _plain(number: float) -> float:
    return int(number) if isinstance(number, Integral) else float(number)


_LookUp = Callable[[State], Verdict | None]

_FOLLOWED_POSITIONS = 150
"""The search for a win that avoids repetition gives up after so many positions."""


def _wins_without(banned: Collection[State], start: Any, won: Verdict, look_up: _LookUp) -> bool:
    """Whether the win at `start` is sure to come on time without any of the `banned` positions.

    Each move brings the end nearer, so a line is followed only until it is past all of those.
    """
    budget = count(_FOLLOWED_POSITIONS, -1)
    verdicts = (look_up(canonical(each)) for each in banned)
    in_the_way = [each for each in verdicts if each and each.winner is won.winner]

    @cache
    def is_safe(state: Any) -> bool:
        if (here := look_up(canonical(state))) is None:
            return False
        outcome, distance = here.outcome, here.distance or 0
        if all(ban.outcome == outcome and (ban.distance or 0) >= distance for ban in in_the_way):
            return True
        if next(budget) <= 0:
            return False
        children = (state.play(move) for move in state.moves())
        if state.turn is not won.winner:
            return all(each not in banned and is_safe(each) for each in children)
        best = (each for each in children if look_up(canonical(each)) == (outcome, distance - 1))
        return any(each not in banned and is_safe(each) for each in best)

    return won.winner is None or is_safe(start)


# Testing a loaded table against the rules


_AUDITED_MOVES, _AUDITED_SECONDS = 1000, 1
"""An audit goes on until it has used up both its moves and its seconds."""


@define
class _Audit:
    """A test of a table against the rules, which starts at the positions that are looked up.

    Each verdict must follow from those of the position's children. A small table is tested whole.
    """

    moves_left: int = _AUDITED_MOVES
    seconds_left: float = _AUDITED_SECONDS
    _passed: set[State] = Factory(set)
    _fault: StaleError | None = None

    def check_from(self, start: State, look_up: _LookUp) -> None:
        if self._fault is None and self._goes_on and start not in self._passed:
            try:
                self._check([start], look_up, Random(0))
            except StaleError as fault:
                self._fault = fault
        if self._fault:
            raise self._fault

    @property
    def _goes_on(self) -> bool:
        return self.moves_left > 0 or self.seconds_left > 0

    def _check(self, waiting: list[State], look_up: _LookUp, random: Random) -> None:
        """Pick a waiting position at random, check its line of best play, and repeat."""
        while waiting and self._goes_on:
            state: State | None = waiting.pop(random.randrange(len(waiting)))
            while state is not None and state not in self._passed and self._goes_on:
                began = process_time()
                children = [canonical(state.play(move)) for move in state.moves()]
                best = _require_agreement(state, children, look_up)
                self._passed.add(state)
                self.moves_left -= len(children)
                self.seconds_left -= process_time() - began
                waiting += children
                state = best


def _require_agreement(state: State, children: list[State], look_up: _LookUp) -> State | None:
    """Check a verdict against those of the children, and return the best child if any."""
    stored, verdicts = look_up(state), list(filter(None, map(look_up, children)))
    if stored is None or len(verdicts) < len(children):
        raise _stale(state, "it lacks a position that can follow")
    draw_level, best = stored.draw_value or 0, None

    def preference(at: int) -> tuple[float, int]:
        outcome, distance = verdicts[at]
        return outcome, -result_for_max(outcome, draw_level) * (distance or 0)

    if not children:
        outcome, distance = state.outcome(), 0
    elif state.turn is CHANCE:
        odds = (chance_of(Node(state), move) for move in state.moves())
        outcome = fsum(p * each.outcome for p, each in zip(odds, verdicts, strict=True))
        best = children[-1]
    else:
        at = (max if state.turn is MAX else min)(range(len(children)), key=preference)
        best, (outcome, plies_after) = children[at], verdicts[at]
        distance = (plies_after or 0) + 1
    if outcome is None or not isclose(outcome, stored.outcome, rel_tol=1e-9, abs_tol=1e-9):
        now = "no outcome" if outcome is None else format_value(outcome)
        raise _stale(state, f"it has {format_value(stored.outcome)} where they give {now}")
    if stored.distance is not None and (state.turn is CHANCE or stored.distance != distance):
        raise _stale(state, "they make the game last for another number of plies")
    return best


def _stale(state: State, fault: str) -> StaleError:
    return StaleError(
        f"the table was made with other rules: {fault}, at {one_line(repr(state))}. "
        "Make it again with `lazytree table` or retrograde"
    )
