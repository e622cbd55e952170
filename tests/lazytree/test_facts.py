"""A part of the user's own that declares what it does is treated as ours are."""

import pickle

import pytest
from toolz import last

from games import pig, tictactoe
from games.othello import Board, takes_corner, weighted_discs
from games.poker import Kuhn
from lazytree import (
    Counts,
    Fact,
    LazytreeError,
    alphabeta,
    count_built,
    expectimax,
    fmap,
    game_tree,
    pipe,
    prune,
    stage,
)
from lazytree.errors import PipelineError
from lazytree.horizons import quiescence, sample_chance
from lazytree.ordering import Hint, Killers, Order
from lazytree.search import Driver, MTDf, budget, deepen, layer
from tests.strangers import LastBest, declared_cut, declared_search

search = alphabeta(weighted_discs)


def declaring(*facts, **conflicts):
    @stage(*facts, **conflicts)
    def mine(tree):
        return tree

    return mine()


def layer_declaring(*facts):
    return layer(*facts)(lambda step: step)()


class FirstOnly(Order):
    def arrange(self, node, moves):
        return moves[:1]


class Narrowing(LastBest):
    arrange = FirstOnly.arrange


class Forgetful(Driver):
    def drive(self, search, tree):
        return 3


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ([game_tree, declared_cut(2), deepen(search)], "deepen cannot follow declared_cut"),
        ([game_tree, declared_cut(2), quiescence(takes_corner)], "nothing left to extend"),
        ([game_tree, quiescence(takes_corner), declared_cut(2)], "the quiet moves are gone"),
        ([game_tree, declared_cut(-1)], "depth must be a whole number"),
        ([game_tree, declaring(Fact.EAGER), budget(nodes=9)], "budget cannot follow mine"),
        ([game_tree, declaring(Fact.LOOKS_AHEAD), count_built(Counts())], "it would miscount"),
        ([game_tree(order=LastBest()), declaring(Fact.DROPS, Fact.BY_ORDER)], "order that learns"),
        ([game_tree(order=[Killers(), FirstOnly()]), prune(1), search], r"FirstOnly\(\) drops"),
        ([game_tree(order=Narrowing()), prune(1), search], r"Narrowing\(\) drops"),
        ([game_tree, prune(1), declaring(not_after={Fact.CUTS: "go first"})], "prune: go first"),
        ([game_tree, declaring(not_before={Fact.CUTS: "go last"}), prune(1)], "mine: go last"),
        ([game_tree, fmap(str), declared_search(weighted_discs)], "needs a tree of Nodes"),
        ([game_tree, alphabeta(layers=layer_declaring(Fact.AVERAGES))], "need expectimax"),
        ([game_tree, alphabeta(None, layer_declaring(Fact.GUESSES), MTDf())], "add layers="),
        ([game_tree, alphabeta(layers=layer(lambda step: None)())], "must return a step"),
        ([game_tree, alphabeta(driver=Forgetful())], r"Forgetful\(\).drive must return a Result"),
    ],
)
def test_a_users_part_gets_the_protection_that_ours_get(steps, advice):
    with pytest.raises(LazytreeError, match=advice):
        pipe(Board(), *steps)


def test_a_declared_search_may_not_cheat():
    with pytest.raises(PipelineError, match="declared_search would cheat"):
        pipe(Kuhn(), game_tree, declared_search(None))


def test_a_declared_table_serves_mtdf():
    searching = alphabeta(weighted_discs, layer_declaring(Fact.REMEMBERS), MTDf())
    assert pipe(Board(), game_tree, prune(4), searching).value == -2


def test_a_win_within_a_declared_cut_is_final_as_under_prune():
    board, searching = tictactoe.Board.parse("4 1"), alphabeta(tictactoe.open_lines)
    ours, theirs = (
        pipe(board, game_tree, deepen(searching, horizon=each), last)
        for each in (prune, declared_cut)
    )
    assert (theirs, theirs.depth, theirs.solved) == (ours, 5, True)


def test_a_second_sample_leaves_the_first_as_it_is():
    once = [game_tree, sample_chance(3), prune(4)]
    values = (
        pipe(pig.Board(), *once, *more, expectimax(pig.lead)).value
        for more in ([], [sample_chance(2, seed=1)])
    )
    assert len(set(values)) == 1


def test_a_hint_learns_whatever_else_it_declares():
    class Steady(Hint):
        facts = (Fact.KEEPS_MOVES,)

    assert set(Steady.facts) == {Fact.KEEPS_MOVES, Fact.LEARNS}


def test_a_declared_part_pickles():
    assert pickle.loads(pickle.dumps(declared_cut(3))) == declared_cut(3)


def test_what_is_no_fact_is_refused():
    with pytest.raises(PipelineError, match="'cuts' is not a fact"):
        stage("cuts")
