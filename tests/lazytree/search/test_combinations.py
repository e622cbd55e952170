"""The law holds for every combination of the exact parts, however it has been used before."""

import pickle
from contextlib import suppress
from functools import partial
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import flatten
from toolz import compose_left, last

from lazytree import (
    MAX,
    Counts,
    alphabeta,
    count_visited,
    from_nested,
    game_tree,
    minimax,
    pipe,
    prune,
    tuned,
)
from lazytree.errors import BudgetError
from lazytree.horizons import drop_symmetric, horizon, keep_best, only_move, quiescence
from lazytree.ordering import (
    ByKey,
    History,
    Killers,
    MoveStatistics,
    TableMoves,
    order_children,
    update_hints,
)
from lazytree.search import (
    Aspiration,
    BestMoves,
    MTDf,
    budget,
    deepen,
    layer,
    pvs,
    score,
    transposition_table,
)
from tests.toys import assert_best_play, estimate, finite_graphs, graphs, toy_games

LAYERS = list(flatten(permutations(["pvs", "hints", "table"], n) for n in range(4)))
DRIVERS = {
    "full": lambda: None,
    "aspiration": lambda: Aspiration(0.5, guess=1),
    "mtdf": lambda: MTDf(guess=-1),
    "ranking": lambda: BestMoves(2, seed=1),
}
SEARCHES = [(ls, name) for ls in LAYERS for name in DRIVERS if name != "mtdf" or "table" in ls]
every_search = pytest.mark.parametrize(("layers", "driver"), SEARCHES, ids=str)

games = st.one_of(graphs, graphs, toy_games)
STAGES = [
    order_children(estimate),
    order_children(estimate, lookahead=2, top=2),
    drop_symmetric(),
]
choices = st.fixed_dictionaries(
    {
        "orders": st.lists(st.integers(0, 4), unique=True),
        "size": st.sampled_from([1, 3, 1000]),  # the small ones evict
        "symmetric": st.booleans(),
        "stages": st.lists(st.sampled_from(STAGES), max_size=2),
        "step": st.sampled_from([None, 1, 2]),
    }
)


def odd_first(state, move):
    return move % 2


def leads_below_zero(state, move):
    return state.play(move).number < 0


def is_one(state):
    return state.number == 1


def is_first_move(node):
    return node.move == 0


def assemble(game, depth, layers, driver, *, orders, size, symmetric, stages, step, cut=prune):
    hints = [History(), Killers(), TableMoves(size)]
    statistics = MoveStatistics(game, [list(game.moves())[-1:]])
    by_name = {
        "pvs": pvs(),
        "hints": update_hints(*hints),
        "table": transposition_table(size, symmetric=symmetric),
    }
    search = alphabeta(estimate, [by_name[name] for name in layers], DRIVERS[driver]())
    ending = [deepen(search, depth, step=step, horizon=cut), last] if step else [cut(depth), search]
    order = [[*hints, ByKey(odd_first), statistics][index] for index in orders]
    return [game_tree(order=order), *stages, *ending]


@every_search
@settings(max_examples=40)
@given(games, st.integers(0, 6), choices)
def test_every_combination_gives_the_minimax_value_and_a_whole_best_line(
    layers, driver, game, depth, choice
):
    assert_best_play(pipe(game, *assemble(game, depth, layers, driver, **choice)), game, depth)


@settings(max_examples=300)
@given(games, games, st.sampled_from(SEARCHES), choices, st.integers(0, 60))
def test_a_pipeline_may_be_reused_interrupted_and_pickled(game, other, search, choice, nodes):
    source, *rest = steps = assemble(game, 5, *search, **choice)
    fresh_copy = pickle.loads(pickle.dumps(compose_left(*steps)))
    pipe(other, *steps)  # its states equal this game's, but have other subtrees
    with suppress(BudgetError):
        pipe(game, source, budget(nodes=nodes), *rest)
    used_copy = pickle.loads(pickle.dumps(compose_left(*steps)))
    for pipeline in compose_left(*steps), compose_left(*steps), fresh_copy, used_copy:
        assert_best_play(pipeline(game), game, 5)


def type_b(depth):
    return compose_left(keep_best(estimate, 2), prune(depth))


QUIET = quiescence(leads_below_zero, forced=is_one, max_plies=3)
HORIZONS = [
    partial(horizon, extend=only_move),
    partial(horizon, extend=is_first_move),
    partial(horizon, beyond=QUIET),
    partial(horizon, extend=is_first_move, beyond=QUIET),
    partial(horizon, extend=is_first_move, beyond=prune(1)),
    type_b,
]


def subtree_score(tree):
    node, children = tree.value, [subtree_score(child) for child in tree.children()]
    if not children:
        return score(node, estimate)
    return (max if node.state.turn is MAX else min)(children)


@settings(max_examples=600)
@given(graphs, st.integers(1, 3), st.sampled_from(SEARCHES), choices, st.sampled_from(HORIZONS))
def test_under_an_uneven_horizon_the_search_is_minimax_of_that_tree(
    game, depth, search, choice, cut
):
    choice |= {"stages": choice["stages"][:1], "symmetric": False}  # these horizons see moves
    choice["stages"] = [each for each in choice["stages"] if each != drop_symmetric()]
    result = pipe(game, *assemble(game, depth, *search, **choice, cut=cut))
    tree = pipe(game, game_tree, cut(depth))
    assert result.value == minimax(estimate)(tree).value
    best = subtree_score(tree)
    for move in result.line:
        tree = next(child for child in tree.children() if child.value.move == move)
        assert subtree_score(tree) == best
    assert score(tree.value, estimate) == best


@settings(max_examples=200)
@given(games, st.integers(0, 6), st.sampled_from(list(DRIVERS.values())))
def test_tuned_obeys_the_law_and_pickles(game, depth, driver):
    search = pickle.loads(pickle.dumps(tuned(estimate, depth=depth, driver=driver())))
    assert_best_play(search(game), game, depth)


@given(st.one_of(finite_graphs, toy_games))
def test_tuned_without_limits_solves_the_game(game):
    assert_best_play(tuned()(game), game, depth=None)
    assert_best_play(tuned(estimate)(game), game, depth=None)
    assert tuned(estimate)(game).solved


def perfectly_ordered(width, depth, value=0, sign=1):
    """Each child is strictly worse for the mover than the one before, and all leaves differ."""
    if depth == 0:
        return value
    worse = sign * width**depth
    return [perfectly_ordered(width, depth - 1, value - n * worse, -sign) for n in range(width)]


@pytest.mark.parametrize(("width", "depth"), [(2, 7), (3, 4), (3, 5), (5, 3), (4, 4)])
@pytest.mark.parametrize("layers", LAYERS, ids=str)
def test_a_perfectly_ordered_tree_costs_exactly_the_knuth_moore_minimum(width, depth, layers):
    by_name = {"pvs": pvs(), "hints": update_hints(History()), "table": transposition_table()}
    counts, search = Counts(), alphabeta(layers=[by_name[name] for name in layers])
    pipe(perfectly_ordered(width, depth), from_nested, count_visited(counts), search)
    assert counts.evaluated == width ** ((depth + 1) // 2) + width ** (depth // 2) - 1


@pytest.mark.parametrize(("width", "depth"), [(2, 6), (3, 4), (4, 3)])
def test_ordering_children_by_a_full_search_reaches_that_minimum_from_the_worst_order(width, depth):
    counts, tree = Counts(), from_nested(perfectly_ordered(width, depth, sign=-1))
    pipe(tree, order_children(None, lookahead=depth), count_visited(counts), alphabeta())
    assert counts.evaluated == width ** ((depth + 1) // 2) + width ** (depth // 2) - 1


def test_each_layer_wraps_those_before_it():
    entered = []

    @layer
    def noting(step, name):
        return lambda *call: (entered.append(name), step(*call))[1]

    pipe(7, from_nested, alphabeta(layers=[noting("inner"), noting("outer")]))
    assert entered == ["outer", "inner"]
    pipe([7, 8], from_nested, prune(1), alphabeta(layers=[pvs(), noting("every node")]))
    assert entered.count("every node") == 1 + 2 + 1  # `pvs` searches the better leaf again
