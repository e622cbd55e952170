"""What is known of each position of a solved game."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import inf
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Self

from attrs import field, frozen
from more_itertools import first, take
from toolz import valmap

from lazytree.endgames.verdicts import Audit, Verdict, verdict_of, wins_without
from lazytree.errors import StaleError
from lazytree.game import State
from lazytree.protocols import (
    has_chance,
    has_clock,
    plies_to_draw,
    repeated,
    stated_draw,
    stored_form,
    unclocked,
)
from lazytree.states.naming import Naming, game_name, require_game, require_one_position
from lazytree.storage.formats import TABLE_FILE
from lazytree.storage.versioned import is_finite


def _is_verdict(entry: object) -> bool:
    match entry:
        case [int() | float() as outcome, int() | None]:
            return is_finite(outcome) or abs(outcome) == inf
    return False


@frozen(repr=False)
class EndgameTable:
    """A `Verdict` for each position, looked up by state. `retrograde` makes one.

    One that was loaded is tested against the rules as it is used, and refused if they have changed.

    >>> from games.tictactoe import Board
    >>> from lazytree.endgames import retrograde
    >>> table = retrograde(Board())
    >>> len(table), table[Board.parse("4 1")]
    (765, Verdict(outcome=1, distance=5))
    """

    game: str
    _verdicts: Mapping[str, Verdict]
    _classes: bool = field(default=True, eq=False)
    _audits: dict[type, Audit] = field(factory=dict, eq=False)

    @classmethod
    def of(cls, verdicts: Mapping[State, Verdict]) -> Self:
        """The table of canonical states of one game, whose verdicts have just been worked out."""
        naming, named = Naming(game_name(first(verdicts))), dict[str, State]()
        for state in verdicts:
            if (other := named.setdefault(naming(state), state)) is not state:
                require_one_position(state, other)
        audits = {type(state): Audit(moves_left=0, seconds_left=0) for state in take(1, verdicts)}
        return cls(naming.game, valmap(verdicts.__getitem__, named), audits=audits)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self.game, self._classes)

    def get(self, state: State) -> Verdict | None:
        """The table knows no clock and no repetition, so it is silent where they may draw."""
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
            self._audits[type(form)] = Audit()
        self._audits[type(form)].spread_from(form, self._look_up)

    def _may_be_drawn(self, state: State, verdict: Verdict) -> bool:
        plies_left = plies_to_draw(state)
        if verdict.distance is None:
            return has_chance(state) and plies_left < inf  # a mean takes in games of any length
        if verdict.distance > plies_left:
            return True
        drawing = repeated(state)
        return bool(drawing) and not wins_without(drawing, unclocked(state), self._look_up)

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


def _plain(number: float) -> float:
    return int(number) if isinstance(number, Integral) else float(number)
