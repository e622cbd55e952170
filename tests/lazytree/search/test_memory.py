"""What a player keeps from one move to the next, and from a search that was stopped."""

import pickle
from copy import deepcopy
from functools import partial
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toolz import last

from games import nim, pig
from games.othello import Board, disc_count, weighted_discs
from lazytree import (
    MAX,
    MIN,
    Counts,
    Node,
    SearchMemory,
    alphabeta,
    count_built,
    expectimax,
    game_tree,
    keep_if,
    pipe,
    prune,
    replay,
    tuned,
)
from lazytree.arena import play, tournament
from lazytree.errors import PipelineError
from lazytree.horizons import horizon
from lazytree.observe import Counting, watching
from lazytree.ordering import TableMoves, update_hints
from lazytree.search import (
    Aspiration,
    BestMoves,
    Limit,
    MTDf,
    Table,
    budget,
    deepen,
    futility,
    late_moves,
    pvs,
    transposition_table,
)
from tests.toys import (
    assert_best_play,
    estimate,
    finite_graphs,
    graphs,
    random_game,
    randoms,
    toy,
    worth,
)

MIDGAME = Board.parse("f5d6c3d3c4f4f6f3e6e7d7g6")


def a_game(start, random):
    return [each for each in islice(random_game(start, random), 6) if each.outcome() is None]


@given(graphs, randoms, st.sampled_from([2, 8, 1000]), st.sampled_from([None, MTDf, BestMoves]))
def test_a_kept_memory_changes_no_value_and_solves_nothing_falsely(graph, random, size, driver):
    memory = SearchMemory(size)
    for state in a_game(graph, random) * 2:
        depth, nodes = random.randint(1, 7), random.choice([None, 30])
        settings = {"depth": depth, "nodes": nodes, "driver": driver and driver()}
        if (result := tuned(estimate, kept=memory, **settings)(state)).depth:
            assert_best_play(result, state, result.depth)
        if result.solved:
            assert worth(state, result.depth) == worth(state, result.depth + 2)
        assert len(memory.table) <= size


@given(finite_graphs, randoms)
def test_a_kept_win_is_as_near_as_it_is_from_the_new_root(graph, random):
    search = alphabeta(layers=transposition_table(kept=Table()))
    for state in a_game(graph, random)[:: random.choice([1, -1])]:
        assert_best_play(pipe(state, game_tree, search), state, None)


def test_a_search_that_a_kept_table_could_answer_is_not_taken_for_a_solution():
    # The first move wins at once by a little. What the second is worth lies past the horizon.
    game = toy(MAX, 1, toy(MIN, toy(MAX, toy(MIN, toy(MAX, 2)))))
    player = tuned(estimate, depth=3, kept=SearchMemory())
    assert player(game) == player(game) == tuned(estimate, depth=3)(game)
    assert not player(game).solved


BY_PLY = [
    [keep_if(lambda node: node.ply != 2 or node.move == 0), prune(4)],
    [lambda tree: keep_if(lambda node: node.ply != 2 or node.move == 0)(tree), prune(4)],
    [horizon(3, extend=lambda node: node.ply == 2)],
]


@given(graphs, randoms, st.sampled_from(BY_PLY))
def test_a_table_is_not_kept_where_a_subtree_may_depend_on_its_ply(graph, random, stages):
    search = alphabeta(estimate, transposition_table(kept=(table := Table())))
    for state in a_game(graph, random):
        tree = pipe(state, game_tree, *stages)
        assert search(tree).value == alphabeta(estimate)(tree).value
    assert len(table) == 0


def test_a_table_forgets_another_evaluators_values_and_any_guesses():
    tree, table = pipe(MIDGAME, game_tree, prune(4)), transposition_table(kept=Table())
    for evaluate in weighted_discs, disc_count:
        assert alphabeta(evaluate, table)(tree) == alphabeta(evaluate)(tree)
    exact = alphabeta(weighted_discs)(tree).value
    assert (
        alphabeta(weighted_discs, [futility(weighted_discs, 0, ordered=True), table])(tree).value
        != exact
    )
    assert alphabeta(weighted_discs, table)(tree).value == exact


def test_a_kept_table_serves_expectimax():
    search = expectimax(pig.lead, transposition_table(kept=Table()))
    for at_stake in 4, 6, 8:
        tree = pipe(pig.Board(at_stake=at_stake), game_tree, prune(4))
        assert search(tree) == expectimax(pig.lead)(tree)


def test_memory_saves_boards_over_a_game():
    def built(**settings):
        with watching(Counting()) as work:
            for state in states:
                tuned(weighted_discs, depth=5, nodes=10**9, **settings)(state)
        return work.built

    game = play(MIDGAME, tuned(weighted_discs, depth=5))
    states = [each.state for each in islice(game, 0, 8, 2)]
    assert built(kept=SearchMemory()) < built()


def test_a_solved_game_is_not_solved_again():
    search, counts = alphabeta(layers=transposition_table(kept=Table())), Counts()
    first = pipe(start := nim.Board((2, 3, 4)), game_tree, search)
    later = start.play(first.line[0]).play(first.line[1])
    assert pipe(later, game_tree, count_built(counts), search).line == first.line[2:]
    assert counts.built == 1


def test_table_moves_follow_the_game():
    hint = TableMoves()
    search = alphabeta(weighted_discs, update_hints(hint))
    line = pipe(MIDGAME, game_tree(order=hint), prune(5), search).line
    later = replay(MIDGAME, line[:2])
    others = [move for move in later.moves() if move != line[2]]
    assert hint.arrange(Node(later), [*others, line[2]]) == [line[2], *others]


@pytest.mark.parametrize("wrapped", [lambda it: it, lambda it: lambda state: it(state)])
def test_each_game_of_a_match_starts_afresh_so_that_matches_repeat(wrapped):
    def games(memory):
        keeper = wrapped(tuned(weighted_discs, nodes=60, kept=memory, unfinished=True))
        players = {"keeper": keeper, "plain": tuned(weighted_discs, depth=1)}
        records = tournament(Board(), players, games=4, openings=["f5d6"])
        return [(each.moves, each.seen) for each in records]

    used = SearchMemory()
    tuned(weighted_discs, depth=5, kept=used)(Board.parse("f5d6"))
    before, played = len(used.table), games(used)
    assert played[:2] == played[2:]
    assert played == games(used)
    assert len(used.table) == before


def test_a_copy_is_empty_and_has_the_same_size():
    tuned(weighted_discs, depth=4, kept=(memory := SearchMemory(50)))(Board())
    for copy in deepcopy(memory), pickle.loads(pickle.dumps(memory)):
        assert (repr(copy), repr(copy.table), len(copy.table)) == (repr(memory), "Table(50)", 0)


def test_the_wrong_kind_of_memory_is_named():
    with pytest.raises(PipelineError, match=r"kept needs a SearchMemory\(\), not Table"):
        tuned(weighted_discs, depth=1, kept=Table())(Board())
    with pytest.raises(PipelineError, match=r"kept needs a Table\(\), not SearchMemory"):
        pipe(nim.Board(), game_tree, alphabeta(layers=transposition_table(kept=SearchMemory())))


def stopped(state, evaluate, nodes, layers=(), driver=None, **settings):
    hint = TableMoves()
    search = alphabeta(evaluate, [*layers, update_hints(hint), transposition_table()], driver)
    stream = deepen(search, 6, **settings)
    return list(pipe(state, game_tree(order=hint), budget(nodes=nodes), stream))


@given(
    graphs, st.sampled_from([[], [pvs()]]), st.sampled_from([None, MTDf, partial(Aspiration, 1)])
)
def test_an_unfinished_search_adds_a_move_only_if_it_is_better(graph, layers, driver):
    for nodes in range(2, 60, 3):
        whole = stopped(graph, estimate, nodes, layers, driver and driver())
        more = stopped(graph, estimate, nodes, layers, driver and driver(), unfinished=True)
        assert more[: len(whole)] == whole
        for extra in more[len(whole) :]:
            new, old = (worth(graph.play(it.move), extra.depth + 1, 1) for it in (extra, whole[-1]))
            assert (new - old) * graph.turn.sign > 0
            assert (extra.depth, extra.solved) == (whole[-1].depth, False)
        if whole[-1].solved or whole[-1].depth == 6:
            break  # the budget did not run out, so every larger one gives these same searches


def test_an_unfinished_search_has_the_next_depths_move_before_that_depth_ends():
    moves = [each.move for each in stopped(MIDGAME, weighted_discs, 3000, [pvs()])]
    assert moves[1] != moves[2]
    found = [
        (results[-1].depth, results[-1].move)
        for nodes in range(50, 400, 5)
        for results in [stopped(MIDGAME, weighted_discs, nodes, [pvs()], unfinished=True)]
    ]
    assert (2, moves[2]) in found


def test_a_reduced_search_and_a_ranking_are_no_ground_for_a_change():
    for nodes in range(100, 1500, 100):
        ranked = stopped(MIDGAME, weighted_discs, nodes, driver=BestMoves(), unfinished=True)
        assert ranked[-1].ranking
        *_, result = stopped(MIDGAME, weighted_discs, nodes, [late_moves()], unfinished=True)
        assert result.move in MIDGAME.moves()


def test_a_limit_from_outside_stops_a_search_as_a_budget_does():
    player = [game_tree, deepen(alphabeta(weighted_discs), 6, unfinished=True), last]
    for nodes in range(50, 400, 25):
        with watching(Limit(nodes=nodes)):
            outside = pipe(MIDGAME, *player)
        assert outside == pipe(MIDGAME, player[0], budget(nodes=nodes), *player[1:])
