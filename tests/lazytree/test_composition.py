"""Parts in an order that makes no sense get an error that says what to do instead."""

import pickle

import pytest
from toolz import last

from games.othello import Board, takes_corner, weighted_discs
from lazytree import (
    Aspiration,
    BestMoves,
    ByKey,
    Counts,
    History,
    Killers,
    MTDf,
    PipelineError,
    alphabeta,
    budget,
    count_built,
    count_visited,
    deepen,
    drop_symmetric,
    endgame_leaves,
    fmap,
    force,
    game_tree,
    horizon,
    keep_best,
    keep_first,
    memoize,
    minimax,
    only_move,
    order_children,
    pipe,
    prune,
    pvs,
    quiescence,
    stage,
    transposition_table,
    tuned,
    update_hints,
)

ev = weighted_discs
search, quiet, hinted = alphabeta(ev), quiescence(takes_corner), game_tree(order=Killers())
two_plies = [game_tree, prune(2)]


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ([hinted, memoize], "memoize cannot follow an order that learns: .*leave one of them out"),
        ([hinted, prune(2), force], "would freeze the order"),
        ([hinted, keep_first(2)], "use keep_best"),
        ([*two_plies, deepen(search)], r"deepen cannot follow prune: .*deepen\(search, depth"),
        ([*two_plies, quiet], r"write horizon\(depth, beyond=quiescence"),
        ([*two_plies, horizon(2, extend=only_move)], "with horizon alone"),
        ([game_tree, quiet, deepen(search)], r"write horizon\(depth, beyond=quiescence"),
        ([game_tree, horizon(1, beyond=horizon(1)), search], "cannot hold another"),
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
        [game_tree, memoize, deepen(search, 2), last],
        [hinted, keep_best(9, ev), horizon(2, beyond=quiet), prune(9), search],
    ],
)
def test_the_neighbouring_sensible_orders_run(steps):
    assert pipe(Board(), *steps).value == 0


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
        "horizon(4, extend=only_move, beyond=quiescence(takes_corner, limit=3))",
        "deepen(alphabeta(weighted_discs, driver=Aspiration(2)), 5, step=2)",
        "tuned(weighted_discs, seconds=0.5, driver=BestMoves(k=3, seed=None))",
    ],
)
def test_a_part_prints_as_it_was_written_before_and_after_pickling(written):
    part = eval(written, globals() | {"BestMoves": BestMoves})
    assert repr(part) == repr(pickle.loads(pickle.dumps(part))) == written
