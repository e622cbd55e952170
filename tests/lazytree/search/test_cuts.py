"""Exactly which leaves alpha-beta looks at."""

import pytest

from docs.hughes import hughes
from lazytree import Counts, alphabeta, count_visited, from_nested, pipe
from tests.toys import leaves_built


@pytest.mark.parametrize(
    ("lists", "value", "leaves"),
    [
        ([[3, 12, 8], [2, 4, 6], [14, 5, 2]], 3, [3, 12, 8, 2, 14, 5, 2]),
        ([[7, 9], [6, 8, 1]], 7, [7, 9, 6]),
        ([5, [[[3, 9], 7], 8]], 7, [5, 3, 7, 8]),
        (
            [[[[5, 6], [7, 4, 5]], [[3]]], [[[6], [6, 9]], [[7]]], [[[5]], [[9, 8], [6]]]],
            6,
            [5, 6, 7, 4, 3, 6, 6, 7, 5],
        ),
    ],
)
def test_textbook_trees_give_textbook_cuts(lists, value, leaves):
    assert leaves_built(lists, alphabeta()) == (value, leaves)


def test_the_streams_of_hughes_make_shallow_cuts():
    lists = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    assert leaves_built(lists, hughes()) == (3, [3, 12, 8, 2, 14, 5, 2])


@pytest.mark.parametrize(("width", "depth"), [(2, 7), (3, 4), (5, 3)])
def test_a_perfectly_ordered_tree_costs_the_knuth_moore_minimum(width, depth):
    lists, counts = 0, Counts()
    for _ in range(depth):
        lists = [lists] * width
    pipe(lists, from_nested, count_visited(counts), alphabeta())
    assert counts.evaluated == width ** ((depth + 1) // 2) + width ** (depth // 2) - 1
