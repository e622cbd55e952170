from itertools import count

import pytest
from more_itertools import ilen, nth, take

from lazytree import Counts, count_built, depth_first, force, memoize, pipe, prune, unfold
from lazytree.errors import LimitError


def test_force_builds_everything_now_and_nothing_later():
    counts = Counts()
    tree = pipe(unfold(range, 5), count_built(counts), force)
    assert counts.built == 2**5
    assert ilen(depth_first(tree)) == ilen(depth_first(tree)) == counts.built == 2**5


def test_force_allows_exactly_its_limit():
    assert ilen(depth_first(force(unfold(range, 5), limit=32))) == 32
    with pytest.raises(LimitError, match="limit of 31 nodes"):
        force(unfold(range, 5), limit=31)


def test_force_stops_building_an_infinitely_wide_tree_at_its_limit():
    counts = Counts()
    with pytest.raises(LimitError, match="limit of 1,000 nodes"):
        pipe(unfold(count, 0), count_built(counts), prune(1), force(limit=1000))
    assert counts.built == 1001


def test_force_refuses_an_infinitely_deep_tree():
    with pytest.raises(LimitError, match="too deep"):
        force(unfold(lambda n: [n + 1], 0))


def test_memoize_builds_what_is_asked_for_once():
    counts = Counts()
    tree = pipe(unfold(count, 0), count_built(counts), memoize)
    assert take(3, tree.children()) == take(3, tree.children())
    assert counts.built == 1 + 3


def test_readers_of_a_memoized_tree_may_overtake_each_other():
    tree = memoize(unfold(range, 4))
    first, second = tree.children(), tree.children()
    order = [first, second, second, second, first, first, first, second]
    assert [next(reader).value for reader in order] == [0, 0, 1, 2, 1, 2, 3, 3]
    assert list(first) == list(second) == []


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_a_failure_does_not_leave_a_memoized_tree_short(failure):
    failures = [failure, failure]

    def successors(n):
        for child in range(n):
            if child == 2 and failures:
                raise failures.pop()
            yield child

    tree = memoize(unfold(successors, 4))
    for _ in range(2):
        with pytest.raises(failure):
            list(tree.children())
    assert [child.value for child in tree.children()] == [0, 1, 2, 3]


def test_a_very_deep_memoized_tree_can_be_walked_and_dropped():
    assert nth(depth_first(memoize(unfold(lambda n: [n + 1], 0))), 50_000) == 50_000
