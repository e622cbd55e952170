"""What is known of each position of a solved game."""

from collections.abc import Iterator, Mapping
from math import inf
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from attrs import frozen
from more_itertools import first
from toolz import valmap

from lazytree.errors import LazytreeError
from lazytree.game import State, Turn
from lazytree.search.scoring import winner
from lazytree.states.naming import game_name, position_name, require_game
from lazytree.states.traits import canonical, unclocked
from lazytree.storage.formats import TABLE_FILE
from lazytree.storage.versioned import is_finite


class Verdict(NamedTuple):
    """MAX's payoff under best play, and the plies until it is paid. A draw has no distance.

    In a game with dice it is the mean payoff, and has none either.
    """

    outcome: float
    distance: int | None

    @property
    def winner(self) -> Turn | None:
        return winner(self.outcome)


DRAW = Verdict(0, None)


def _is_verdict(entry: object) -> bool:
    match entry:
        case [int() | float() as outcome, int() | None]:
            return is_finite(outcome) or abs(outcome) == inf
    return False


@frozen(repr=False)
class EndgameTable:
    """A `Verdict` for each position, looked up by state. `retrograde` makes one.

    >>> from games.tictactoe import Board
    >>> from lazytree.endgames import retrograde
    >>> table = retrograde(Board())
    >>> len(table), table[Board.parse("4 1")]
    (765, Verdict(outcome=1, distance=5))
    """

    game: str
    _verdicts: Mapping[str, Verdict]

    @classmethod
    def of(cls, verdicts: Mapping[State, Verdict]) -> Self:
        """The table of canonical states of one game."""
        named = {position_name(state): verdict for state, verdict in verdicts.items()}
        game = game_name(first(verdicts))
        if len(named) != len(verdicts):
            raise LazytreeError(
                f"different positions of {game} look alike: give it a repr that shows all of one"
            )
        return cls(game, named)

    def get(self, state: State) -> Verdict | None:
        """Where a clock may draw the game, a win that would come too late tells nothing."""
        verdict = self._verdicts.get(position_name(canonical(unclocked(state))))
        is_too_late = verdict and (verdict.distance or 0) > getattr(state, "plies_to_draw", inf)
        return None if is_too_late else verdict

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
        plain = {
            name: (int(outcome) if isinstance(outcome, Integral) else float(outcome), distance)
            for name, (outcome, distance) in self._verdicts.items()
        }
        TABLE_FILE.save_positions(Path(path), self.game, plain)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what `save` wrote. A damaged or foreign file is refused."""
        stored = TABLE_FILE.load_positions(Path(path), _is_verdict)
        return cls(stored["game"], valmap(Verdict._make, stored["positions"]))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it is large, and never changes

    def __repr__(self) -> str:
        return f"<EndgameTable of {len(self):,} positions of {self.game}>"
