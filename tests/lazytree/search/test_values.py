"""Hughes's pipeline, and the tree of minimax values."""

import pickle
from fractions import Fraction
from itertools import count, islice
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    Counts,
    LazytreeError,
    Result,
    Tree,
    alphabeta,
    count_built,
    count_visited,
    depth_first,
    fmap,
    from_nested,
    game_tree,
    leaf,
    pipe,
    prune,
    unfold,
    zip_trees,
)
from lazytree.errors import BudgetError, LimitError, PipelineError
from lazytree.observe import Counting, compare, draw, step_through, trace, watching
from lazytree.search import Limit, backed_up, maximise, minimise
from tests.strangers import regrouped
from tests.toys import estimate, nested_lists, randoms, toy_games, worth

static = fmap(lambda node: weighted_discs(node.state))


def numbers(lists, seen=None):
    """A stranger's tree, with nothing at its inner nodes."""
    if isinstance(lists, list):
        return Tree(None, lambda: (numbers(each, seen) for each in lists))
    if seen is not None:
        seen.append(lists)
    return leaf(lists)


def plain(lists, choose, other):
    return choose(plain(it, other, choose) for it in lists) if isinstance(lists, list) else lists


def test_the_pipeline_of_hughes_gives_5_from_the_boards_of_alpha_beta():
    counts = Counts()
    assert pipe(Board(), game_tree, count_built(counts), prune(7), static, maximise) == 5
    assert counts.built == 3260


@given(nested_lists)
def test_the_values_are_those_of_plain_recursion(lists):
    assert maximise(numbers(lists)) == plain(lists, max, min)
    assert minimise()(numbers(lists)) == plain(lists, min, max)


@pytest.mark.parametrize(
    ("lists", "read"),
    [
        ([[3, 12, 8], [2, 4, 6], [14, 5, 2]], [3, 12, 8, 2, 14, 5, 2]),
        ([5, [[[3, 9], 7], 8]], [5, 3, 7, 8]),
    ],
)
def test_the_cuts_are_the_textbooks(lists, read):
    maximise(numbers(lists, seen := []))
    assert seen == read


def test_a_cut_spares_infinitely_many_siblings():
    falling = Tree(0, lambda: (leaf(9 - n) for n in count()))
    assert maximise(Tree(0, lambda: iter([leaf(3), falling]))) == 3


def test_any_real_number_will_do():
    assert maximise(numbers([-inf, [Fraction(1, 3), inf]])) == Fraction(1, 3)
    assert minimise(numbers([inf, [inf]])) == inf


def test_the_turn_comes_from_the_level_even_where_the_game_says_otherwise():
    tree = from_nested("MAX(MAX(1, 9), MIN(4, 6))")
    assert pipe(tree, fmap(lambda node: node.state.outcome()), maximise) == 4
    assert backed_up()(tree).value == 9


@pytest.mark.parametrize("stray", [None, "3", nan, (1, 2), 1j])
def test_a_leaf_that_is_no_number_is_named(stray):
    with pytest.raises(LazytreeError, match=r"a leaf at level 2 is .*, not a number"):
        maximise(numbers([[1, stray]]))


def test_each_kind_of_tree_is_pointed_to_its_own_search():
    with pytest.raises(LazytreeError, match=r"is Node\(.* by fmap, or .* by alphabeta"):
        pipe(Board(), game_tree, prune(1), maximise)
    with pytest.raises(PipelineError, match="with maximise"):
        pipe(Board(), game_tree, prune(1), static, alphabeta())
    with pytest.raises(PipelineError, match=r"no fmap$"):
        pipe(Board(), game_tree, fmap(str), backed_up())


def test_a_tree_too_deep_for_the_stack_names_the_limit():
    line = unfold(lambda n: [n + 1], 0)
    assert pipe(line, prune(200), maximise) == 200
    with pytest.raises(LimitError, match="too deep"):
        minimise(line)


@given(randoms)
def test_the_pipeline_is_counted_however_it_is_grouped(random):
    steps = [game_tree, prune(3), static, maximise, lambda value: Result(value, ())]
    (row,) = compare(Board(), {"": regrouped(steps, random)})
    (ours,) = compare(Board(), {"": [game_tree, prune(3), alphabeta(weighted_discs)]})
    same = "value", "built", "visited", "evaluated"
    assert [row[name] for name in same] == [ours[name] for name in same]


def test_every_way_to_count_the_pipeline_agrees():
    counts, steps = Counts(), (game_tree, prune(4), static)
    with watching(Counting()) as work:
        pipe(Board(), *steps, count_visited(counts), maximise)
    for each in work, Counts.of(trace(Board(), *steps, maximise)):
        assert (each.built, each.visited, each.evaluated) == (137, 137, 90)
    assert (counts.visited, counts.evaluated) == (137, 90)
    with pytest.raises(PipelineError, match="must end in a Result"):
        compare(Board(), {"": [*steps, maximise]})
    with pytest.raises(BudgetError), watching(Limit(nodes=100)):
        pipe(Board(), *steps, maximise)


def test_a_picture_takes_no_move_for_a_value_that_reads_like_it():
    steps = from_nested, fmap(lambda node: node.state.outcome() or 0), maximise
    text = draw([[3, 3, 3], [2, 1]], *steps).text() + draw([[3, 3], 4, [2, 1]], *steps).text()
    assert "never searched" not in text
    steps = game_tree, prune(3), fmap(lambda node: tictactoe.open_lines(node.state)), maximise
    assert "never searched" not in draw(tictactoe.Board(), *steps, shown=600).text()
    assert step_through(tictactoe.Board(), *steps).html()


def test_the_steps_pickle():
    assert pickle.loads(pickle.dumps([maximise, minimise()]))[1](leaf(2)) == 2


@given(toy_games, st.integers(0, 4))
def test_each_backed_up_value_is_that_of_brute_force(game, depth):
    def value(state, ply):
        while state.options and ply < depth:
            best, ply = worth(state, depth, ply), ply + 1
            state = next(each for each in state.options if worth(each, depth, ply) == best)
        return state.number

    tree = pipe(game, game_tree, prune(depth))
    for node, backed in pipe(tree, zip_trees(backed_up(estimate)(tree)), depth_first):
        assert backed == value(node.state, node.ply)


def test_nilssons_values_of_the_first_moves_are_backed_up():
    tree = pipe(tictactoe.Board(), game_tree, prune(2), backed_up(tictactoe.open_lines))
    assert [child.value for child in tree.children()] == [-1, -2, -1, -2, 1, -2, -1, -2, -1]


def test_only_the_nodes_that_are_read_are_searched():
    counts = Counts()
    tree = pipe(Board(), game_tree, count_built(counts), prune(4), backed_up(weighted_discs))
    assert (tree.value, counts.built) == (-2, 137)
    list(islice(tree.children(), 1))
    assert counts.built < 2 * 137


def test_the_backed_up_tree_is_drawn_and_its_boards_are_counted():
    text = draw([[3, 12], [2, 4]], from_nested, backed_up(), title="").text()
    assert [line.split()[-1] for line in text.splitlines()] == ["3", "3", "3", "12", "2", "2", "4"]
    counts = Counts()
    with watching(Counting()) as work:
        steps = count_built(counts), prune(3), backed_up(weighted_discs), depth_first, list
        values = pipe(Board(), game_tree, *steps)
    assert (work.built, work.visited, len(values)) == (counts.built, 73, 73)


def test_dice_cannot_be_backed_up():
    with pytest.raises(LazytreeError, match="chance needs expectimax"):
        pipe("MAX(CHANCE(1, 2))", from_nested, backed_up())
