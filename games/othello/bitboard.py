"""Othello's geometry on bitboards: a set of squares is an int, with a1, b1 ... from bit 0 up."""

from collections.abc import Iterable, Iterator
from itertools import product
from string import ascii_lowercase

from more_itertools import chunked

Pair = tuple[int, int]

DIRECTIONS = [(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1) if right or down]


class Grid:
    """The squares of one size of board, and the rules' questions about them."""

    def __init__(self, size: int) -> None:
        self.size = size
        places = [(column, row) for row in range(size) for column in range(size)]
        names = [f"{ascii_lowercase[column]}{row + 1}" for column, row in places]
        rim, middle = (0, size - 1), size // 2

        self.bit = {name: 1 << index for index, name in enumerate(names)}
        self.all = self._bits(places)
        self.corners = self._bits(product(rim, rim))
        self.border = self._bits(place for place in places if set(place) & set(rim))
        self.black_start = self._bits([(middle, middle - 1), (middle - 1, middle)])
        self.white_start = self._bits([(middle - 1, middle - 1), (middle, middle)])

        # A run that reached a side column would wrap round to the next row, so it may not.
        inner = self._bits((column, row) for column, row in places if column not in rim)
        self._axes = [(1, inner), (size - 1, inner), (size, self.all), (size + 1, inner)]
        self._rays = dict(zip(self.bit.values(), map(self._rays_from, places), strict=True))
        self._names_by_byte = [_subsets(eight) for eight in chunked(names, 8)]

    def playable(self, own: int, other: int) -> int:
        """The empty squares where `own` would close a run of `other`'s discs."""
        past_a_run = 0
        for step, passable in self._axes:
            passable &= other
            run = own << step & passable
            while run:
                run <<= step
                past_a_run |= run
                run &= passable
            run = own >> step & passable
            while run:
                run >>= step
                past_a_run |= run
                run &= passable
        return past_a_run & (self.all ^ own ^ other)

    def anyone_can_play(self, black: int, white: int) -> bool:
        """Whether the game goes on."""
        # Every leaf asks. Nearly always, two unlike discs in a column have a space at one end.
        step, empty = self.size, self.all ^ black ^ white
        unlike = black & white >> step | white & black >> step
        if unlike & (empty << step | empty >> 2 * step):
            return True
        return bool(self.playable(black, white) or self.playable(white, black))

    def flips(self, own: int, other: int, square: int) -> int:
        """The discs of `other` that a disc of `own` on `square` would turn over."""
        flipped = 0
        for run, beyond in self._rays[square]:
            if run & other:
                for bit in beyond:
                    if not bit & other:
                        if bit & own:
                            flipped |= run
                        break
                    run |= bit
        return flipped

    def names(self, squares: int) -> tuple[str, ...]:
        """The names of `squares`, in the order a1, b1 ... h8."""
        names: tuple[str, ...] = ()
        for subsets in self._names_by_byte:
            names += subsets[squares & 255]
            squares >>= 8
        return names

    def _bits(self, places: Iterable[Pair]) -> int:
        return sum(1 << row * self.size + column for column, row in places)

    def _rays_from(self, place: Pair) -> list[tuple[int, list[int]]]:
        """For each direction with room for a flip: the neighbour, and the squares beyond it."""
        rays = (list(self._walk(place, direction)) for direction in DIRECTIONS)
        return [(ray[0], ray[1:]) for ray in rays if len(ray) > 1]

    def _walk(self, place: Pair, direction: Pair) -> Iterator[int]:
        (column, row), (right, down) = place, direction
        while 0 <= (column := column + right) < self.size and 0 <= (row := row + down) < self.size:
            yield self._bits([(column, row)])


def _subsets(names: list[str]) -> list[tuple[str, ...]]:
    """Every subset of `names`, at the index whose bits select it."""
    subsets: list[tuple[str, ...]] = [()]
    for name in names:
        subsets += [(*subset, name) for subset in subsets]
    return subsets
