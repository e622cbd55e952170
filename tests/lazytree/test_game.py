from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pytest
from attrs import define, field, frozen

from lazytree import CHANCE, MAX, MIN, LazytreeError, Node, depth_first, game_tree
from tests.toys import Countdown


def test_a_node_knows_its_state_move_and_ply_and_a_finished_game_is_a_leaf():
    start = Countdown(2)
    end = start.play(1).play(1)
    nodes = [Node(start, None, 0), Node(start.play(1), 1, 1), Node(end, 1, 2)]
    assert list(depth_first(game_tree(start))) == nodes


class Rules:
    __slots__ = ()
    turn = MAX
    moves = play = outcome = print


@frozen
class FrozenWithList(Rules):
    cells: list


@dataclass
class DataclassWithList(Rules):
    cells: list


class PlainWithList(Rules):
    def __init__(self, cells):
        self.cells = cells


class TupleWithList(NamedTuple):
    cells: list
    turn = MAX
    moves = play = outcome = print


@pytest.mark.parametrize("game", [FrozenWithList, DataclassWithList, PlainWithList, TupleWithList])
def test_a_state_that_holds_a_list_is_refused_with_the_field_named(game):
    with pytest.raises(LazytreeError, match=rf"{game.__name__}\.cells holds a mutable list"):
        game_tree(game([0, 0]))


def test_an_unhashable_state_is_refused():
    @define
    class Thawed(Rules):
        stones: int

    with pytest.raises(LazytreeError, match="make Thawed a frozen class"):
        game_tree(Thawed(3))


def test_a_hashable_state_may_wrap_something_mutable():
    @frozen
    class Adapter(Rules):
        key: str
        engine: list = field(eq=False)

    assert game_tree(Adapter("start", [])).value.ply == 0


def test_what_is_no_state_is_refused():
    with pytest.raises(LazytreeError, match="it lacks turn, moves, play, outcome"):
        game_tree("f5d6")
    with pytest.raises(LazytreeError, match=r"write Countdown\(\)"):
        game_tree(Countdown)


class InPlace:
    def __init__(self):
        self.stones, self.turn = 2, MAX

    def moves(self):
        return [1] * self.stones

    def play(self, move):
        self.stones -= move
        return self

    def outcome(self):
        return None if self.stones else 1


class HashedInPlace(InPlace):
    def __hash__(self):
        return self.stones


class Forgetful(InPlace):
    def play(self, move):
        pass


class OutcomeProperty(InPlace):
    outcome = property(InPlace.outcome)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (InPlace, "must be immutable, but InPlace.play changed it"),
        (HashedInPlace, "HashedInPlace.play changed it"),
        (Forgetful, "play returned None"),
        (OutcomeProperty, "outcome must be a method"),
    ],
)
def test_a_beginners_game_is_refused_with_the_rule_that_it_breaks(game, message):
    with pytest.raises(LazytreeError, match=message):
        list(depth_first(game_tree(game())))


def test_a_plain_class_that_only_caches_is_a_state():
    class Caching(InPlace):
        @cached_property
        def following(self):
            return Countdown(0)

        def play(self, move):
            self._last = move
            return self.following

    assert [node.ply for node in depth_first(game_tree(Caching()))] == [0, 1, 1]


def test_each_player_has_a_rival_and_a_sign_and_chance_has_neither():
    turns = [(turn.rival, turn.sign) for turn in (MAX, MIN, CHANCE)]
    assert turns == [(MIN, 1), (MAX, -1), (CHANCE, 0)]
