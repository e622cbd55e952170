"""Setting up a position by hand, and what is refused."""

from collections.abc import Mapping

from games.backgammon.moves import ROLLS, Roll
from games.backgammon.sides import ALL_OFF, BAR, CHECKERS, side_of
from lazytree import MAX, MIN, LazytreeError, Turn
from lazytree.errors import require_count

STANDARD = side_of({24: 2, 13: 5, 8: 3, 6: 5})


def checked_sides(white: Mapping[int, int], black: Mapping[int, int], mover: Turn) -> list[int]:
    """The mover's checkers, and the other side's."""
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


def checked_roll(dice: tuple[int, int]) -> Roll:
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
