"""The laws of the algebra of trees, against plain recursion over nested tuples."""

from functools import partial, reduce
from itertools import chain, count, islice
from operator import add, neg

import pytest
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import ilen, nth
from toolz import compose_left, identity, last

from games import checkers, connect4, tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    MAX,
    Counts,
    Fact,
    LazytreeError,
    Tree,
    alphabeta,
    breadth_first,
    count_built,
    depth_first,
    fmap,
    fold,
    force,
    from_nested,
    game_tree,
    leaf,
    leaves,
    levels,
    mcts,
    memoize,
    minimax,
    paths,
    pipe,
    prune,
    replay,
    scan,
    stage,
    subtree,
    unfold,
    zip_trees,
)
from lazytree.errors import PipelineError
from lazytree.horizons import horizon, only_move
from lazytree.observe import compare, draw, trace
from lazytree.ordering import History, Killers, update_hints
from lazytree.parallel import split
from lazytree.search import deepen, proof_number, transposition_table
from tests.strangers import by_hand, cut, declared_cut
from tests.toys import Toy, estimate, finite_graphs, toy, toy_games

plains = st.recursive(
    st.tuples(st.integers(-9, 9), st.just([])),
    lambda below: st.tuples(st.integers(-9, 9), st.lists(below, max_size=4)),
    max_leaves=15,
)
to_plain = fold(lambda value, children: (value, list(children)))
endless = unfold(lambda path: ((*path, n) for n in count()), ())
OPENING = ["f5", "d6", "c3"]


def from_plain(plain):
    value, children = plain
    return Tree(value, lambda: map(from_plain, children))


trees = plains.map(from_plain)


def plain_paths(plain):
    value, children = plain
    return [(value, *path) for child in children for path in plain_paths(child)] or [(value,)]


def assert_same(tree, left, right):
    assert pipe(tree, *left, to_plain) == pipe(tree, *right, to_plain)


@given(trees)
def test_fmap_keeps_identity_and_composition(tree):
    assert_same(tree, [fmap(identity)], [])
    assert_same(tree, [fmap(abs), fmap(str)], [fmap(compose_left(abs, str))])


@given(trees)
def test_fmap_fuses_with_fold(tree):
    def combine(text, below):
        return f"{text}({' '.join(below)})"

    fused = fold(lambda value, below: combine(hex(value), below))
    assert pipe(tree, fmap(hex), fold(combine)) == fused(tree)


@given(trees, st.integers(0, 4))
def test_prune_commutes_with_fmap_scan_and_zip(tree, depth):
    for other in fmap(str), scan(add, 1), zip_trees(endless):
        assert_same(tree, [prune(depth), other], [other, prune(depth)])


@given(toy_games, st.integers(0, 4))
def test_in_a_game_prune_commutes_with_an_fmap_that_does_not_read_the_depth_left(game, depth):
    seen = fmap(lambda node: (node.state.number, node.move, node.ply))
    assert_same(game_tree(game), [prune(depth), seen], [seen, prune(depth)])
    left = fmap(lambda node: node.depth_left)
    assert pipe(game, game_tree, prune(depth), left).value == depth
    assert pipe(game, game_tree, left, prune(depth)).value is None


@given(plains)
def test_paths_leaves_and_levels_are_those_of_plain_recursion(plain):
    tree, expected = from_plain(plain), plain_paths(plain)
    assert list(paths(tree)) == expected
    assert list(leaves(tree)) == [path[-1] for path in expected]
    row, rows = [plain], []
    while row:
        rows.append([value for value, _ in row])
        row = [child for _, children in row for child in children]
    assert [list(level) for level in levels(tree)] == rows
    assert [list(level) for level in list(levels(tree))[::-1]] == rows[::-1]


@given(trees)
def test_the_walks_agree_with_each_other_and_with_fmap(tree):
    assert list(chain.from_iterable(levels(tree))) == list(breadth_first(tree))
    assert pipe(tree, scan(lambda path, value: (*path, value), ()), leaves, list) == [*paths(tree)]
    assert pipe(tree, fmap(str), leaves, list) == list(map(str, leaves(tree)))


@given(trees)
def test_a_scan_reduces_each_path(tree):
    def step(above, value):
        return 3 * above - value

    expected = [
        tuple(reduce(step, path[: n + 1], 7) for n in range(len(path))) for path in paths(tree)
    ]
    assert pipe(tree, scan(step, 7), paths, list) == expected
    assert_same(tree, [scan(lambda _, value: -value, None)], [fmap(neg)])


@given(plains, plains)
def test_a_zip_has_the_nodes_that_both_trees_have(left, right):
    def zipped(left, right):
        return (left[0], right[0]), list(map(zipped, left[1], right[1]))

    one, other = from_plain(left), from_plain(right)
    assert to_plain(zip_trees(one, other)) == zipped(left, right)
    assert_same(one, [zip_trees(fmap(str)(one))], [fmap(lambda value: (value, str(value)))])


@given(plains, st.randoms(use_true_random=False))
def test_subtree_indexes_composes_and_commutes_with_fmap_and_prune(plain, random):
    below, line = plain, []
    while below[1] and random.random() < 0.8:
        line.append(random.randrange(len(below[1])))
        below = below[1][line[-1]]
    tree, half = from_plain(plain), len(line) // 2
    assert to_plain(subtree(line)(tree)) == below
    assert_same(tree, [subtree(line[:half]), subtree(line[half:])], [subtree(line)])
    assert_same(tree, [fmap(str), subtree(line)], [subtree(line), fmap(str)])
    assert_same(tree, [prune(len(line) + 1), subtree(line)], [subtree(line), prune(1)])


def test_tic_tac_toe_has_its_published_counts_by_level():
    rows = islice(levels(game_tree(tictactoe.Board())), 6)
    assert list(map(ilen, rows)) == [1, 9, 72, 504, 3024, 15120]


def test_everything_is_lazy_on_a_tree_that_is_infinitely_deep_and_wide():
    assert list(islice(nth(levels(endless), 3), 2)) == [(0, 0, 0), (0, 0, 1)]
    assert list(islice(leaves(prune(2)(endless)), 2)) == [(0, 0), (0, 1)]
    assert next(paths(prune(1)(endless))) == ((), (0,))
    sizes = scan(lambda above, path: above + sum(path), 0)
    assert pipe(endless, sizes, zip_trees(endless), subtree([5, 70])).value == (80, (5, 70))


def test_leaves_come_before_an_infinite_branch_is_entered():
    comb = unfold(lambda n: () if n < 0 else (-n, n + 1), 1)
    assert list(islice(leaves(comb), 3)) == [-1, -2, -3]


def test_nothing_recurses_with_depth():
    line = unfold(lambda n: [n + 1] * (n < 5000), 0)
    assert list(leaves(scan(max, 0)(line))) == [5000]
    assert len(next(paths(zip_trees(line, line)))) == 5001
    assert subtree([0] * 5000)(line).value == 5000
    assert list(nth(levels(line), 1100)) == [1100]


def test_a_level_builds_nothing_below_itself_and_memoize_builds_each_node_once():
    counts = Counts()
    tree = pipe(tictactoe.Board(), game_tree, count_built(counts), memoize)
    assert sum(map(ilen, islice(levels(tree), 3))) == counts.built == 82


@pytest.mark.parametrize("walk", [leaves, paths, lambda tree: map(list, levels(tree))])
def test_a_stray_stop_iteration_is_an_error_and_not_a_shorter_walk(walk):
    with pytest.raises(RuntimeError):
        pipe(unfold(range, 3), scan(lambda _, n: next(iter(range(n))), 0), walk, list)


def test_subtree_builds_no_sibling_after_a_move():
    counts = Counts()
    pipe(tictactoe.Board(), game_tree, count_built(counts), subtree([2, "0"]))
    assert dict(counts.built_by_ply) == {0: 1, 1: 3, 2: 1}


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([subtree([4, 4])], r'no move "4" at ply 1, position Board\(cells=.\.\.\.\.X'),
        ([prune(1), subtree([4, 0])], 'no move "0" at ply 1'),
        ([subtree("40")], "needs a list of moves"),
        ([subtree(iter([4]))], "needs a list of moves"),
        ([fmap(str), subtree([4])], "must come before"),
        ([lambda _: leaf("a"), subtree([0])], "no move \"0\" at the value 'a'"),
        ([zip_trees([1, 2])], "needs another Tree, not a list"),
    ],
)
def test_a_mistake_is_named(steps, message):
    with pytest.raises(LazytreeError, match=message):
        pipe(tictactoe.Board(), game_tree, *steps)


def test_subtree_tells_apart_moves_that_print_alike():
    class Bet(int):
        def __str__(self):
            return "bet"

    class Betting(Toy):
        def moves(self):
            return map(Bet, super().moves())

    game = Betting(MAX, toy(MAX, 5, -5).options)
    assert pipe(game, game_tree, subtree([Bet(1)])).value.state.number == -5


tabled = alphabeta(estimate, layers=[transposition_table()])


@pytest.mark.parametrize(
    "rest",
    [
        [prune(3), minimax(estimate)],
        [declared_cut(3), tabled],
        [partial(cut, 2), partial(by_hand, estimate)],
        [horizon(2, extend=only_move), tabled],
        [deepen(tabled), list],
        [mcts(simulations=20), list],
        [proof_number()],
    ],
)
@given(finite_graphs)
def test_a_search_after_subtree_is_the_search_of_that_position(rest, start):
    for move in start.moves():
        expected = pipe(start.play(move), game_tree, *rest)
        assert pipe(start, game_tree, subtree([move]), *rest) == expected


@given(finite_graphs)
def test_a_cut_before_subtree_keeps_its_horizon(start):
    for move in start.moves():
        found = pipe(start, game_tree, prune(3), subtree([move]), deepen(tabled, 9), last)
        assert found == pipe(start.play(move), game_tree, deepen(tabled, 2), last)


def test_samuels_look_ahead_counts_its_plies_from_the_subtree():
    line = ["11-15", "23-19"]
    sizes = checkers.look_ahead(2), depth_first, ilen
    expected = pipe(replay(checkers.Board(), line), game_tree, *sizes)
    assert pipe(checkers.Board(), game_tree, subtree(line), *sizes) == expected


@stage(Fact.DESCENDS)
def down(tree, moves):
    for move in moves:
        tree = next(child for child in tree.children() if child.value.move == move)
    return tree


@pytest.mark.parametrize("descend", [subtree, down])
def test_a_search_after_subtree_is_counted_and_hinted_as_that_positions_is(descend):
    def steps(*first):
        hints = Killers(), History()
        search = alphabeta(weighted_discs, [update_hints(*hints), transposition_table()])
        return [game_tree(order=hints), *first, deepen(search, 4), last]

    (ours,) = compare(Board(), {"": steps(descend(OPENING))})
    (theirs,) = compare(replay(Board(), OPENING), {"": steps()})
    same = "depth", "value", "move", "visited", "evaluated"
    assert [ours[name] for name in same] == [theirs[name] for name in same]
    assert ours["built"] > theirs["built"]


def test_compare_gives_the_depth_that_is_left_after_subtree():
    steps = [game_tree, horizon(5), subtree(OPENING), alphabeta(weighted_discs)]
    assert compare(Board(), {"": steps})[0]["depth"] == 2


def test_a_search_after_subtree_is_traced_and_drawn_as_that_positions_is():
    start, rest = connect4.Board.parse("4x3: 1"), (prune(2), alphabeta(connect4.open_lines))
    ours = start, game_tree, subtree([2]), subtree([1]), *rest
    theirs = replay(start, [2, 1]), game_tree, *rest
    assert list(map(repr, trace(*ours))) == list(map(repr, trace(*theirs)))
    assert draw(*ours, title="").text() == draw(*theirs, title="").text()
    with pytest.raises(PipelineError, match="put subtree before"):
        list(trace([[1, 2]], from_nested, force, subtree([0]), alphabeta()))


def test_a_walk_after_subtree_is_traced_outside_a_game():
    ours = trace(unfold(range, 4), subtree([3]), leaves, list)
    assert list(map(repr, ours)) == list(map(repr, trace(unfold(range, 3), leaves, list)))


def test_split_gives_the_value_of_the_subtree():
    rest = prune(3), alphabeta(weighted_discs)
    found = split([game_tree, subtree(OPENING), *rest], None)(Board())
    assert found == pipe(replay(Board(), OPENING), game_tree, *rest)
