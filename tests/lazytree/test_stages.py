from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree import (
    LazytreeError,
    Tree,
    breadth_first,
    depth_first,
    fmap,
    fold,
    force,
    force_children,
    keep_first,
    keep_if,
    memoize,
    pipe,
    prune,
    unfold,
)
from lazytree.errors import LimitError

plain_trees = st.recursive(
    st.tuples(st.integers(), st.just([])), lambda trees: st.tuples(st.integers(), st.lists(trees))
)
to_plain = fold(lambda value, children: (value, list(children)))
endless = unfold(lambda path: ((*path, n) for n in count()), ())


def from_plain(plain):
    value, children = plain
    return Tree(value, lambda: map(from_plain, children))


@given(
    plain_trees,
    st.sampled_from([fmap(int), keep_if(lambda n: True), force, force_children, memoize]),
)
def test_a_neutral_stage_gives_the_same_tree_at_every_reading(plain, neutral):
    tree = neutral(from_plain(plain))
    assert to_plain(tree) == to_plain(tree) == plain


@given(plain_trees)
def test_two_maps_are_one_map_of_the_composition(plain):
    tree = from_plain(plain)
    twice = pipe(tree, fmap(abs), fmap(str), to_plain)
    assert twice == pipe(tree, fmap(lambda n: str(abs(n))), to_plain)


@given(plain_trees, st.integers(0, 4), st.integers(0, 3))
def test_prune_and_keep_first_agree_with_slicing_lists(plain, depth, width):
    def sliced(plain, depth):
        value, children = plain
        return value, [sliced(child, depth - 1) for child in children[:width] if depth]

    assert pipe(plain, from_plain, prune(depth), keep_first(width), to_plain) == sliced(
        plain, depth
    )


def test_stages_cut_an_infinitely_wide_and_deep_tree_down_to_size():
    odd = keep_if(lambda path: path[-1] % 2)
    found = pipe(endless, memoize, odd, keep_first(2), prune(2), fmap(list), force, breadth_first)
    assert list(found) == [[], [1], [3], [1, 1], [1, 3], [3, 1], [3, 3]]


def test_a_fold_may_stop_reading_an_infinite_tree():
    leftmost = fold(lambda path, children: path if len(path) == 3 else next(children))
    assert leftmost(endless) == (0, 0, 0)


def test_a_fold_of_an_infinitely_deep_tree_names_the_limit():
    with pytest.raises(LimitError, match="recursion limit of 1000"):
        to_plain(endless)


@pytest.mark.parametrize("make", [prune, keep_first])
@pytest.mark.parametrize("setting", [-1, 2.5, "3", None])
def test_a_setting_that_is_no_count_is_refused(make, setting):
    with pytest.raises(LazytreeError, match=f"whole number, 0 or more, not {setting!r}"):
        pipe(endless, make(setting))


@pytest.mark.parametrize("make", [fmap, keep_if])
def test_a_stray_stop_iteration_is_an_error_and_not_a_shorter_tree(make):
    tree = pipe(unfold(range, 3), make(lambda n: next(iter(range(n)))))
    with pytest.raises(RuntimeError):
        list(depth_first(tree))


def test_a_deep_fold_names_the_limit_even_if_most_calls_are_the_users():
    def total(sizes):
        return sum(size for size in sizes)

    with pytest.raises(LimitError, match="too deep"):
        pipe(endless, fold(lambda path, sizes: 1 + total(sizes)))
