"""Exercise 13. An amazon moves as a queen, and also as a knight. Finish `attacks`."""

from collections.abc import Iterator

from lazytree import unfold

SIZE = 10
EMPTY: tuple[int, ...] = ()


def attacks(rows_apart: int, columns_apart: int) -> bool:
    return columns_apart in (0, rows_apart)


def extend(columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for new in range(SIZE):
        placed = enumerate(reversed(columns), start=1)
        if not any(attacks(rows_apart, abs(new - old)) for rows_apart, old in placed):
            yield (*columns, new)


tree = unfold(extend, EMPTY)
