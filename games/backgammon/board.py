"""The rules of backgammon, as an immutable position."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from games.backgammon import gnu_ids, notation, pictures
from games.backgammon.moves import OPENING_ROLLS, ROLLS, Play, Roll, legal_plays
from games.backgammon.sides import ALL_OFF, BAR, CHECKERS, OFF, ONE, counts, side_of
from lazytree import CHANCE, MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Turn, replay
from lazytree.errors import require_count

Move = Roll | Play | str
"""A roll of the dice, a play of the checkers, or `PASS`."""

STANDARD = side_of({24: 2, 13: 5, 8: 3, 6: 5})


@frozen(repr=False)
class Board:
    """Backgammon: race your checkers home.

    There is no cube: a win is 1, a gammon 2 and a backgammon 3. `mine` are the checkers of the
    `mover`, who has rolled the `dice` or is about to. Before the opening roll there is no mover.

    >>> Board.parse("3-1").moves()[:2]
    (<Play 24/23 24/21>, <Play 24/20>)
    """

    mine: int = STANDARD
    theirs: int = STANDARD
    mover: Turn | None = None
    dice: Roll | None = None

    players = ("White", "Black")
    bounds = (-3, 3)
    draw_value = 0

    @property
    def turn(self) -> Turn:
        return self.mover if self.dice and self.mover else CHANCE

    def moves(self) -> tuple[Move, ...]:
        if self.dice:
            return tuple(legal_plays(self.mine, self.theirs, self.dice))
        return tuple(self._rolls())

    def probability(self, roll: Roll) -> float:
        return (ROLLS if self.mover else OPENING_ROLLS)[roll]

    def play(self, move: Any) -> "Board":
        if self.dice:
            if after := legal_plays(self.mine, self.theirs, self.dice).get(move):
                return Board(after[1], after[0], MIN if self.mover is MAX else MAX)
        elif move in self._rolls():
            roll = Roll(max(move), min(move))
            starter = MAX if move == roll else MIN
            return Board(self.mine, self.theirs, self.mover or starter, roll)
        raise self._illegal(move)

    def outcome(self) -> int | None:
        if self.theirs != ALL_OFF:
            return None
        has_none_off, is_still_back = not counts(self.mine)[OFF], self.mine >= ONE[19]
        points = 1 + has_none_off + (has_none_off and is_still_back)
        return -points if self.mover is MAX else points

    @property
    def white(self) -> tuple[int, ...]:
        """How many of White's checkers are off, on each of its points 1 to 24, and on the bar."""
        return tuple(counts(self.theirs if self.mover is MIN else self.mine))

    @property
    def black(self) -> tuple[int, ...]:
        return tuple(counts(self.mine if self.mover is MIN else self.theirs))

    @property
    def position_id(self) -> str:
        """GNU Backgammon's ID, which records only the checkers, as the mover sees them."""
        return gnu_ids.position_id(self.mine, self.theirs)

    @staticmethod
    def of(
        white: Mapping[int, int],
        black: Mapping[int, int],
        mover: Turn = MAX,
        dice: tuple[int, int] | None = None,
    ) -> "Board":
        """Set up a position from the number of checkers on each point.

        Each side uses its own numbers for the points, and 25 is the bar. The other checkers are
        off.

        >>> Board.of({6: 1, 2: 1}, {1: 2}, dice=(5, 4)).moves()
        (<Play 6/1 2/off>, <Play 6/off>)
        """
        mine, theirs = _checked_sides(white, black, mover)
        board = Board(mine, theirs, mover)
        return board.play(_checked_roll(dice)) if dice else board

    @staticmethod
    def parse(text: str) -> "Board":
        """Read a GNU position ID and any mover and roll, or the rolls and plays from the start.

        >>> Board.parse("31: 8/5 6/5")
        Board.parse('sGfwATDgc/ABMA Black')
        """
        if (written := notation.read_position(text)) is None:
            return replay(Board(), text)
        try:
            return Board.of(*written)
        except LazytreeError as error:
            raise LazytreeError(f'position "{" ".join(text.split())}": {error}') from None

    def parse_move(self, text: str) -> Move:
        """Read a roll or a play as people write it: in any order, with or without stars."""
        found: Move | None
        if self.dice:
            found = notation.read_play(text, self.mine, self.theirs, self.dice)
        else:
            found = notation.read_roll(text, in_order=self.mover is None)
        if found is None or found not in self.moves():
            raise self._illegal(text)
        return found

    split_moves = staticmethod(notation.split_moves)

    def diagram(self) -> Diagram:
        return pictures.diagram(self.white, self.black, self.mover, self.dice)

    def __str__(self) -> str:
        board = pictures.text(self.white, self.black, self.mover)
        return f"{board}\n{self.position_id}  {self._status()}"

    def __repr__(self) -> str:
        if self.mover is None:
            return "Board()"
        dice = f" {self.dice}" if self.dice else ""
        return f"Board.parse('{self.position_id} {self._name()}{dice}')"

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    def _rolls(self) -> Mapping[Roll, float]:
        return {} if self.theirs == ALL_OFF else ROLLS if self.mover else OPENING_ROLLS

    def _name(self) -> str:
        return self.players[self.mover is MIN]

    def _status(self) -> str:
        if outcome := self.outcome():
            prize = ("", " a gammon", " a backgammon")[abs(outcome) - 1]
            return f"{self.players[outcome < 0]} has won{prize}"
        if self.mover is None:
            return "each side rolls one die"
        return f"{self._name()} to {f'play {self.dice}' if self.dice else 'roll'}"

    def _illegal(self, move: object) -> IllegalMoveError:
        who = f"{self._name()} with {self.dice}" if self.dice else "the dice"
        return IllegalMoveError(move, self.moves(), who)


def _checked_sides(white: Mapping[int, int], black: Mapping[int, int], mover: Turn) -> list[int]:
    """Check a position that was set up by hand, and return the mover's side and the other."""
    if mover not in (MAX, MIN):
        raise LazytreeError(f"the mover is MAX for White or MIN for Black, not {mover!r}")
    sides = [_checked_side("White", white), _checked_side("Black", black)]
    for point in range(1, BAR):
        if white.get(point) and black.get(BAR - point):
            raise LazytreeError(
                f"both sides stand on White's {point} point, which is Black's {BAR - point}"
            )
    mine, _ = sides = sides if mover is MAX else sides[::-1]
    if mine == ALL_OFF:
        raise LazytreeError("the side to move has no checker left, so the game was over before")
    return sides


def _checked_roll(dice: tuple[int, int]) -> Roll:
    for roll in ROLLS:
        if dice in (roll, roll[::-1], list(roll), list(roll[::-1])):
            return roll
    raise LazytreeError(f"a roll is two dice from 1 to 6, not {dice!r}")


def _checked_side(name: str, checkers: Mapping[int, int]) -> int:
    if not isinstance(checkers, Mapping):
        raise LazytreeError(f"give {name}'s checkers by their points, as in {{24: 2, 13: 5}}")
    total = 0
    for place, number in checkers.items():
        if not isinstance(place, int) or not 1 <= place <= BAR:
            raise LazytreeError(f"{name} has no place {place!r}: use 1 to 24, or 25 for the bar")
        where = "the bar" if place == BAR else f"its {place} point"
        require_count(f"the number of {name}'s checkers on {where}", number)
        if (total := total + number) > CHECKERS:
            raise LazytreeError(
                f"{name} has too many checkers: the {number} on {where} make {total}, "
                f"and a side has {CHECKERS}"
            )
    return side_of({place: int(number) for place, number in checkers.items()})
