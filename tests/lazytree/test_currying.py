import pickle

import pytest
import toolz

from games.othello import Board, weighted_discs
from lazytree import (
    alphabeta,
    force,
    from_nested,
    game_tree,
    leaf,
    minimax,
    pipe,
    prune,
    stage,
    unfold,
)
from lazytree.errors import LimitError


def test_a_stage_prints_as_it_was_written():
    steps = [prune(4), force(limit=9), alphabeta(weighted_discs), minimax()]
    assert repr(steps) == "[prune(4), force(limit=9), alphabeta(weighted_discs), minimax()]"


def test_a_whole_pipeline_pickles():
    steps = (game_tree, prune(3), force, force(limit=99), alphabeta(weighted_discs))
    copy = pickle.loads(pickle.dumps(toolz.compose_left(*steps)))
    assert copy(Board()).value == 3
    assert pickle.loads(pickle.dumps(steps)) == steps


def test_pipe_is_the_one_from_toolz():
    assert pipe is toolz.pipe


def test_a_forgotten_setting_is_refused_at_once():
    with pytest.raises(TypeError, match=r"prune.*'depth'"):
        prune()


def test_a_stage_without_a_tree_says_what_order_is_right():
    with pytest.raises(TypeError, match=r"prune\(2\) needs a Tree, not a Board.*game_tree"):
        pipe(Board(), prune(2))
    with pytest.raises(TypeError, match="not a Result"):
        pipe([1, 2], from_nested, minimax(), prune(2))


def test_a_setting_may_itself_be_a_tree():
    @stage
    def pair(tree, other):
        return tree.value, other.value

    assert pipe(leaf(1), pair(leaf(2))) == (1, 2)


def test_a_users_own_search_names_the_depth_limit():
    @stage
    def height(tree):
        def below(tree):
            return max((1 + below(child) for child in tree.children()), default=0)

        return below(tree)

    with pytest.raises(LimitError, match="too deep"):
        pipe(unfold(lambda n: [n], 0), height())
