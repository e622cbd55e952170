"""Every exact search returns the minimax value, and a line on which every node has that value."""

from math import inf

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from docs.hughes import hughes
from lazytree import (
    MAX,
    MIN,
    Tree,
    alphabeta,
    fmap,
    force,
    from_nested,
    game_tree,
    memoize,
    minimax,
    pipe,
    prune,
)
from tests.toys import estimate, nested_lists, toy_games, worth

every_search = pytest.mark.parametrize("search", [minimax, alphabeta, hughes])


@every_search
@settings(max_examples=300)
@given(toy_games, st.integers(0, 6), st.sampled_from([fmap(lambda node: node), force, memoize]))
def test_the_line_takes_the_first_best_move_and_reaches_the_value(search, toy, depth, keeping):
    result = pipe(toy, game_tree, prune(depth), keeping, search(estimate))
    best = worth(toy, depth)
    for ply, move in enumerate(result.line, start=1):
        assert move == [worth(each, depth, ply) for each in toy.options].index(best)
        toy = toy.play(move)
    assert len(result.line) == depth or not toy.options
    assert result.value == toy.number
    assert result.decided == (not toy.options)


@every_search
@given(nested_lists)
def test_nested_lists_get_their_textbook_value_each_time(search, lists):
    def value(item, choose, reply):
        return choose(value(x, reply, choose) for x in item) if isinstance(item, list) else item

    tree = from_nested(lists)
    assert search()(tree).value == value(lists, max, min)
    assert search()(tree) == minimax()(tree)


def needed_paths(lists):
    """The nodes that Knuth and Moore's negamax form of alpha-beta enters."""
    entered = []

    def negamax(item, path, alpha, beta):
        entered.append(path)
        if not isinstance(item, list):
            return item * (-1) ** len(path)
        for move, child in enumerate(item):
            alpha = max(alpha, -negamax(child, (*path, move), -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    negamax(lists, (), -inf, inf)
    return entered


@settings(max_examples=300)
@given(nested_lists)
def test_a_child_past_a_cut_is_never_built(lists):
    needed, built = needed_paths(lists), [()]

    def mined(tree, path):
        def children():
            for move, child in enumerate(tree.children()):
                if (*path, move) not in needed:
                    raise AssertionError(f"{(*path, move)} lies past a cut")
                built.append((*path, move))
                yield mined(child, (*path, move))

        return Tree(tree.value, children)

    pipe(mined(from_nested(lists), ()), prune(50), alphabeta())
    assert built == needed


@every_search
@given(toy_games)
def test_swapping_the_sides_negates_the_value(search, toy):
    def swapped(toy):
        turn = MIN if toy.turn is MAX else MAX
        return evolve(toy, turn=turn, options=tuple(map(swapped, toy.options)), number=-toy.number)

    ours, theirs = (pipe(t, game_tree, prune(3), search(estimate)) for t in (toy, swapped(toy)))
    assert (ours.value, ours.line) == (-theirs.value, theirs.line)
