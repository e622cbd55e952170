"""Parts in an order that makes no sense get an error that says what to do instead."""

import pickle

import pytest
from toolz import compose_left, last

from games.othello import Board, takes_corner, weighted_discs
from lazytree import (
    Counts,
    alphabeta,
    count_built,
    count_visited,
    fmap,
    force,
    game_tree,
    keep_first,
    memoize,
    minimax,
    pipe,
    prune,
    stage,
    tuned,
)
from lazytree.endgames import endgame_leaves
from lazytree.errors import PipelineError
from lazytree.horizons import drop_symmetric, horizon, keep_best, keep_moves, only_move, quiescence
from lazytree.ordering import ByKey, History, Killers, TableMoves, order_children, update_hints
from lazytree.search import Aspiration, BestMoves, MTDf, budget, deepen, pvs, transposition_table

ev = weighted_discs
search, quiet, hinted = alphabeta(ev), quiescence(takes_corner), game_tree(order=Killers())
two_plies = [game_tree, prune(2)]
mirrored = alphabeta(ev, [transposition_table(symmetric=True)])
tabled = alphabeta(ev, [transposition_table()])
first_three = keep_moves(lambda board: board.moves()[:3])


def quiet_at(depth):
    return horizon(depth, beyond=quiet)


def first_two(node, moves):
    return moves[:2]


def type_b(depth):
    return compose_left(keep_best(ev, 2), prune(depth))


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ([hinted, keep_first(2)], "use keep_best"),
        ([hinted, horizon(1, beyond=keep_first(2)), search], "use keep_best"),
        ([hinted, drop_symmetric(), keep_best(ev, 2)], "put drop_symmetric after it"),
        ([game_tree(order=[Killers(), first_two]), prune(1), search], "put it before the hints"),
        ([game_tree, deepen(search, horizon=prune(3))], "a function of a depth"),
        ([game_tree, deepen(search, horizon=quiet)], r"horizon=partial\(horizon, beyond="),
        ([game_tree, deepen(3), last], "3 is not a search"),
        ([game_tree, quiet, prune(2)], r"write horizon\(depth, beyond=quiescence"),
        ([game_tree, horizon(1, beyond=quiescence), search], r"beyond=quiescence\(noisy\)"),
        ([game_tree, alphabeta([pvs()])], r"\[pvs\(\)\] is not an evaluator: .*layers="),
        ([game_tree, minimax(3)], "3 is not an evaluator"),
        ([tuned(3)], "3 is not an evaluator: .*depth="),
        ([tuned], r"write tuned\(...\)\(state\)"),
        ([tuned(ev, depth=1, watch=[prune(1)])], "join stages with toolz.compose_left"),
        ([game_tree(order=lambda node, moves: moves.sort()), search], "that returns moves"),
        ([*two_plies, deepen(search)], r"deepen cannot follow prune: .*deepen\(search, depth"),
        ([*two_plies, quiet], r"write horizon\(depth, beyond=quiescence"),
        ([*two_plies, horizon(2, extend=only_move)], "with horizon alone"),
        ([game_tree, quiet, deepen(search)], r"write horizon\(depth, beyond=quiescence"),
        ([game_tree, order_children(ev), count_built(Counts())], "straight after game_tree"),
        ([*two_plies, force, budget(nodes=5)], "straight after game_tree"),
        ([game_tree, count_visited(Counts()), deepen(search)], r"deepen\(compose_left"),
        ([game_tree, fmap(str), prune(1), search], "needs a tree of Nodes, not of str"),
        ([game_tree, fmap(str), minimax()], "no fmap"),
        ([game_tree, fmap(str), drop_symmetric()], "start from game_tree"),
        ([game_tree, deepen(prune(2)), last], r"deepen\(alphabeta\(evaluate\)\)"),
        ([game_tree, deepen(search), prune(2)], "state, game_tree, stages, search"),
        ([memoize], "state, game_tree, stages, search"),
        ([game_tree, hinted], "needs a state, not a Tree"),
        ([game_tree, tuned(ev, depth=2)], "without game_tree"),
        ([game_tree, pvs()], r"write alphabeta\(evaluate, layers=\[pvs\(\)\]\)"),
        ([*two_plies, alphabeta(transposition_table())], "is a layer: write alphabeta"),
        ([game_tree, History()], r"write game_tree\(order=\[History\(\)\]\)"),
        ([game_tree, MTDf()], r"write alphabeta\(evaluate, driver=MTDf\(\)\)"),
        ([game_tree, alphabeta(ev, [prune(2)])], "A stage goes before the search"),
        ([game_tree, alphabeta(ev, [pvs])], "Layers are called"),
        ([game_tree, alphabeta(ev, [Aspiration(1)])], "a driver in driver="),
        ([game_tree, alphabeta(ev, driver=pvs())], "is not a driver: use Aspiration"),
        ([game_tree, alphabeta(ev, pvs(), MTDf())], r"add layers=\[transposition_table\(\)\]"),
        ([game_tree, alphabeta(ev, update_hints(ByKey()))], r"ByKey\(\) is not a hint"),
        ([game_tree(order=order_children(ev))], "is not a move order"),
        ([game_tree(order=History)], "History is not a move order"),
        ([game_tree(order=ev)], "a function of a node and its moves"),
        ([game_tree, endgame_leaves("nim.json")], r"EndgameTable.load\(path\)"),
    ],
)
def test_a_senseless_order_is_refused_with_advice(steps, advice):
    with pytest.raises(PipelineError, match=advice):
        pipe(Board(), *steps)


@pytest.mark.parametrize(
    "steps",
    [
        [game_tree(order=ByKey()), keep_first(9), prune(2), force, search],
        [
            game_tree(order=[first_two, Killers(), lambda _, moves: reversed(moves)]),
            prune(2),
            search,
        ],
        [game_tree, drop_symmetric(), keep_best(ev, 9), prune(2), search],
        [hinted, keep_best(ev, 9), drop_symmetric(), prune(2), search],
        [hinted, drop_symmetric(), prune(2), mirrored],
        [game_tree, memoize, deepen(search, 2), last],
        [hinted, keep_best(ev, 9), horizon(2, beyond=quiet), prune(9), search],
    ],
)
def test_the_neighbouring_sensible_orders_run(steps):
    assert pipe(Board(), *steps).value == 0


@pytest.mark.parametrize(
    ("steps", "same"),
    [
        ([hinted, memoize, prune(3), search], [game_tree, prune(3)]),
        ([hinted, prune(3), force, search], [game_tree, prune(3)]),
        ([game_tree, prune(3), deepen(search, 6), last], [game_tree, prune(3)]),
        ([game_tree, deepen(compose_left(prune(1), search)), last], [game_tree, prune(1)]),
        ([game_tree, prune(9), horizon(1, beyond=quiet), search], [game_tree, quiet_at(1)]),
        ([game_tree, quiet_at(2), deepen(search, 9), last], [game_tree, quiet_at(2)]),
        ([game_tree, horizon(1, beyond=horizon(2)), tabled], [game_tree, prune(3)]),
        ([game_tree, type_b(4), mirrored], [game_tree, type_b(4)]),
        ([game_tree, deepen(mirrored, 4, horizon=type_b), last], [game_tree, type_b(4)]),
        ([game_tree, prune(5), keep_first(2), mirrored], [game_tree, prune(5), keep_first(2)]),
        ([game_tree, prune(5), first_three, mirrored], [game_tree, prune(5), first_three]),
    ],
)
@pytest.mark.parametrize("opening", ["", "c4c3d3c5b6b5d6f4f3f2g2e6f6e2"])
def test_an_odd_order_that_can_do_no_harm_gives_the_minimax_value(steps, same, opening):
    board = Board.parse(opening)
    assert pipe(board, *steps).value == pipe(board, *same, minimax(ev)).value


def test_a_limit_given_to_a_search_points_to_budget():
    with pytest.raises(PipelineError, match=r"'seconds'.*budget\(nodes=, seconds=\)"):
        deepen(search, seconds=1)


@pytest.mark.parametrize(
    "steps",
    [
        [game_tree, deepen(alphabeta(lambda board: board.typo)), last],
        [game_tree(order=lambda node, moves: node.state.typo), search],
    ],
)
def test_a_users_own_slip_is_not_taken_for_a_misplaced_part(steps):
    with pytest.raises(AttributeError, match="typo"):
        pipe(Board(), *steps)


def test_a_function_of_a_board_in_the_wrong_place_raises_its_own_error():
    with pytest.raises(AttributeError, match="'Node' object has no attribute"):
        pipe(Board(), game_tree(order=takes_corner), prune(1), search)
    with pytest.raises(AttributeError, match="'Tree' object has no attribute"):
        pipe(Board(), game_tree, deepen(ev, 3), last)


def test_a_users_stage_is_not_taken_for_one_of_the_same_name():
    @stage
    def prune(tree):
        return tree

    assert pipe(Board(), game_tree, prune(), deepen(search, 2), last).value == 0


def test_the_history_of_a_tree_passes_through_a_users_stage():
    @stage
    def unchanged(tree):
        return tree

    with pytest.raises(PipelineError, match="cannot follow prune"):
        pipe(Board(), *two_plies, unchanged(), deepen(search))


@pytest.mark.parametrize(
    "written",
    [
        "game_tree(order=[ByKey(takes_corner), History(), Killers()])",
        "alphabeta(weighted_discs, [update_hints(History()), transposition_table(9)], MTDf())",
        "alphabeta(layers=[update_hints(TableMoves(5))], driver=Aspiration(2, guess=-1))",
        "MTDf(guess=0.5)",
        "horizon(4, extend=only_move, beyond=quiescence(takes_corner, max_plies=3))",
        "deepen(alphabeta(weighted_discs, driver=Aspiration(2)), 5, step=2)",
        "tuned(weighted_discs, seconds=0.5, driver=BestMoves(n=3, seed=None))",
    ],
)
def test_a_part_prints_as_it_was_written_before_and_after_pickling(written):
    part = eval(written, globals() | {"BestMoves": BestMoves, "TableMoves": TableMoves})
    assert repr(part) == repr(pickle.loads(pickle.dumps(part))) == written
