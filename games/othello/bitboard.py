"""Othello's geometry on bitboards: a set of squares is an int, with a1, b1 ... from bit 0 up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, product
from operator import or_
from string import ascii_lowercase
from typing import TypeVar

from more_itertools import chunked, dotproduct

T = TypeVar("T")

Pair = tuple[int, int]
Ray = list[tuple[int, int]]
"""Each square in one direction that could close a run, with the run that it would close."""

AXES = [(1, 0), (-1, 1), (0, 1), (1, 1)]
DIRECTIONS = [(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1) if right or down]


class Grid:
    """The squares of one size of board, and the operations on them that the rules need."""

    def __init__(self, size: int) -> None:
        self.size = size
        places = [(column, row) for row in range(size) for column in range(size)]
        bits = [self._bits([place]) for place in places]
        names = [f"{ascii_lowercase[column]}{row + 1}" for column, row in places]
        rim, middle = (0, size - 1), size // 2

        self.bit = dict(zip(names, bits, strict=True))
        self.all = self._bits(places)
        self.black_start = self._bits([(middle, middle - 1), (middle - 1, middle)])
        self.white_start = self._bits([(middle - 1, middle - 1), (middle, middle)])

        # A run that reached a side column would wrap round to the next row, so it may not.
        inner = self._bits((column, row) for column, row in places if column not in rim)
        self._axes = [(1, inner), (size - 1, inner), (size, self.all), (size + 1, inner)]
        self._lines = [self._lines_along(direction, places) for direction in AXES]
        self._rays = {self._bits([place]): _by_subset(self._rays_from(place)) for place in places}
        self._rows = [_by_subset(row) for row in chunked(zip(bits, names, strict=True), size)]

        # Four copies of a bitboard side by side, masked so that a disc shows as often as it weighs.
        border = self._bits(place for place in places if set(place) & set(rim))
        self.corners = corners = self._bits(product(rim, rim))
        self.inner = self.all ^ border
        copies = [1 << copy * size**2 for copy in range(4)]
        self._copies = sum(copies)
        self._weights: int = dotproduct(copies, [self.all, border, corners, corners])
        self.weight = Counter({name: self.weight_lead(bit, 0) for name, bit in self.bit.items()})

        halves = range(middle), range(middle, size)
        quarters = [self._bits(product(*sides)) for sides in product(halves, halves)]
        self.quarter = {name: each for each in quarters for name in self.names(each)}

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
        # Every leaf asks, and nearly always a single flip down a column settles it.
        step, empty = self.size, self.all ^ black ^ white
        if (black << step & white) << step & empty or (white << step & black) << step & empty:
            return True
        if (black >> step & white) >> step & empty or (white >> step & black) >> step & empty:
            return True
        return bool(self.playable(black, white) or self.playable(white, black))

    def flips(self, own: int, other: int, square: int) -> int:
        """The discs of `other` that a disc of `own` on `square` would turn over."""
        flipped = 0
        neighbours, rays_through = self._rays[square]
        for ray in rays_through[other & neighbours]:
            for end, run in ray:
                if end & own:
                    flipped |= run
                    break
                if not end & other:
                    break
        return flipped

    def beside(self, squares: int) -> int:
        """`squares`, and the eight neighbours of each."""
        _, not_last, not_first, _ = self._lines[0]
        wide = squares | (squares & not_last) << 1 | (squares & not_first) >> 1
        return (wide | wide << self.size | wide >> self.size) & self.all

    def stable(self, own: int, other: int) -> int:
        """Discs of `own` that can never be flipped, though not every such disc.

        Along each axis, such a disc has the rim or another beside it, or lies in a full line.
        """
        empty = self.all ^ own ^ other
        exposed = [
            (step, ahead & behind & sum(line for line in lines if line & empty))
            for step, ahead, behind, lines in self._lines
        ]
        found, before = 0, -1
        while found != before:
            found, before = own, found
            for step, squares in exposed:
                found &= ~squares | before << step | before >> step
        return found

    def weight_lead(self, black: int, white: int) -> int:
        """Black's weight minus White's, where a corner weighs 4, an edge square 2, the rest 1."""
        copies, weights = self._copies, self._weights
        return (black * copies & weights).bit_count() - (white * copies & weights).bit_count()

    def images(self, squares: int) -> Iterator[int]:
        """`squares` under each of the board's eight symmetries."""
        size, cells = self.size, f"{squares:0{self.size**2}b}"
        columns = [cells[start::size] for start in range(size)]
        rows = [cells[start : start + size] for start in range(0, size**2, size)]
        for lines in rows, rows[::-1], columns, columns[::-1]:
            image = "".join(lines)
            yield from (int(image, 2), int(image[::-1], 2))

    def names(self, squares: int) -> tuple[str, ...]:
        """The names of `squares`, in the order a1, b1 ... h8."""
        names: tuple[str, ...] = ()
        for row, names_of in self._rows:
            names += names_of[squares & row]
        return names

    def _bits(self, places: Iterable[Pair]) -> int:
        return sum(1 << row * self.size + column for column, row in places)

    def _lines_along(self, axis: Pair, places: list[Pair]) -> tuple[int, int, int, list[int]]:
        """An axis's step, the squares with a neighbour ahead and behind, and its lines."""
        right, down = axis
        ahead = [place for place in places if any(self._walk(place, axis))]
        behind = [place for place in places if any(self._walk(place, (-right, -down)))]
        firsts = (place for place in ahead if place not in behind)
        lines = [self._bits([place]) + sum(self._walk(place, axis)) for place in firsts]
        return down * self.size + right, self._bits(ahead), self._bits(behind), lines

    def _rays_from(self, place: Pair) -> Iterator[tuple[int, Ray]]:
        """The neighbour and the ray, in each direction that has room for a flip."""
        for direction in DIRECTIONS:
            if len(line := list(self._walk(place, direction))) > 1:
                yield line[0], list(zip(line[1:], accumulate(line, or_), strict=False))

    def _walk(self, place: Pair, direction: Pair) -> Iterator[int]:
        (column, row), (right, down) = place, direction
        while 0 <= (column := column + right) < self.size and 0 <= (row := row + down) < self.size:
            yield self._bits([(column, row)])


def _by_subset(items: Iterable[tuple[int, T]]) -> tuple[int, dict[int, tuple[T, ...]]]:
    """Given items on squares, return those squares and a table from each subset to its items."""
    table: dict[int, tuple[T, ...]] = {0: ()}
    for square, item in items:
        table |= {subset | square: (*chosen, item) for subset, chosen in table.items()}
    return max(table), table
