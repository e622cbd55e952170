import pytest

from docs.hughes import hughes
from games.othello import Board, weighted_discs
from lazytree import (
    MAX,
    Counts,
    alphabeta,
    count_built,
    count_visited,
    force,
    game_tree,
    memoize,
    minimax,
    pipe,
    prune,
)

WHOLE_TREE = [5, 17, 73, 317, 1_713, 9_913, 65_005, 455_221]
LAZY = [5, 11, 37, 137, 458, 1_458, 3_260, 14_539]
VALUES = [3, 0, 3, -2, 3, -2, 5, -2]


def counted(depth, stages, search):
    counts = Counts()
    tree = pipe(Board(), game_tree, count_built(counts), prune(depth), *stages)
    return pipe(tree, count_visited(counts), search), counts


@pytest.mark.parametrize("depth", range(1, 9))
def test_othello_gives_the_reference_counts_and_values(depth):
    lazy_result, lazy = counted(depth, [], alphabeta(weighted_discs))
    eager_result, eager = counted(depth, [force], alphabeta(weighted_discs))
    assert (eager.built, lazy.built) == (WHOLE_TREE[depth - 1], LAZY[depth - 1])
    assert eager.visited == lazy.visited == lazy.built
    assert eager.evaluated == lazy.evaluated
    assert eager_result == lazy_result
    assert lazy_result.value == VALUES[depth - 1]


@pytest.mark.parametrize("search", [minimax, alphabeta, hughes])
@pytest.mark.parametrize("stages", [[], [force], [memoize]], ids=["lazy", "forced", "memoized"])
def test_the_counts_are_the_real_calls_of_play_and_the_evaluator(monkeypatch, search, stages):
    played, evaluated, play = [], [], Board.play
    monkeypatch.setattr(Board, "play", lambda *args: played.append(args) or play(*args))
    _, counts = counted(4, stages, search(lambda b: evaluated.append(b) or weighted_discs(b)))
    assert counts.built == len(played) + 1
    assert counts.evaluated == len(evaluated)


def test_counts_by_ply_of_a_whole_tree_are_the_perft_figures():
    _, counts = counted(4, [], minimax(weighted_discs))
    assert counts.built_by_ply == counts.visited_by_ply == {0: 1, 1: 4, 2: 12, 3: 56, 4: 244}
    assert counts.evaluated_by_ply == {4: 244}


def test_a_search_of_the_users_own_is_counted_even_if_it_asks_a_leaf_twice():
    def own(tree):
        values = [own(child) for child in tree.children()]
        if not values and not list(tree.children()):
            return weighted_discs(tree.value.state)
        return max(values) if tree.value.state.turn is MAX else min(values)

    value, counts = counted(3, [], own)
    assert (value, counts.built, counts.visited, counts.evaluated) == (3, 73, 73, 56)


def test_a_memoized_tree_searched_twice_is_built_once():
    counts = Counts()
    tree = pipe(Board(), game_tree, count_built(counts), prune(4), memoize)
    for _ in range(2):
        pipe(tree, count_visited(counts), alphabeta(weighted_discs))
    assert (counts.built, counts.visited) == (137, 2 * 137)
