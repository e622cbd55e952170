"""Answer 13."""

from collections.abc import Iterator

from lazytree import unfold

SIZE = 10
EMPTY: tuple[int, ...] = ()


def attacks(rows_apart: int, columns_apart: int) -> bool:
    return columns_apart in (0, rows_apart) or rows_apart * columns_apart == 2


def extend(columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for new in range(SIZE):
        placed = enumerate(reversed(columns), start=1)
        if not any(attacks(rows_apart, abs(new - old)) for rows_apart, old in placed):
            yield (*columns, new)


tree = unfold(extend, EMPTY)
