"""`check_game` on optional members, in games written as a stranger would write them."""

from dataclasses import dataclass, replace
from enum import Enum
from importlib import import_module
from typing import NamedTuple

import pytest

from lazytree import CHANCE, MAX
from lazytree.catalogue import installed_games, load_game
from lazytree.checks import check_game
from lazytree.checks.game import require_members
from lazytree.errors import CheckError, MissingExtraError
from lazytree.hidden.players import face_up


@dataclass(frozen=True)
class Sticks:
    left: int = 3
    turn: object = MAX

    def moves(self):
        return [take for take in (1, 2) if take <= self.left]

    def play(self, move):
        if move not in self.moves():
            raise ValueError(move)
        return replace(self, left=self.left - move, turn=self.turn.rival)

    def outcome(self):
        return None if self.left else -self.turn.sign


def sticks_with(**members):
    return type("Mine", (Sticks,), members)()


def method(self, *args):
    return 0


def fault(start):
    with pytest.raises(CheckError) as raised:
        check_game(start, trials=1)
    return raised.value


def passes(start):
    return "keep every rule" in check_game(start, trials=1)


SLIPS = {
    "priority": "priorty prioirty priorit prioriti priorityy Priority",
    "canonical": "cannonical canoncial canonic",
    "draw_value": "drawvalue draw_val drawValue draw_vlaue",
    "probability": "probabilty probablity propability",
    "players": "Players plyers palyers",
    "sooner_is_better": "sooner_is_beter soonerIsBetter",
    "parse_move": "parseMove prase_move",
    "split_moves": "spilt_moves",
    "view": "veiw",
    "bounds": "bouds bounsd",
    "diagram": "diagramm diagarm",
    "repeated": "repeted repeatd",
    "unclocked": "unclockd",
    "plies_left": "pliesleft",
    "shown_to": "show_to",
}


@pytest.mark.parametrize(
    ("slip", "member"), [(slip, member) for member in SLIPS for slip in SLIPS[member].split()]
)
def test_a_misspelt_member_is_reported_with_the_right_name(slip, member):
    for thing in method, 0:
        error = fault(sticks_with(**{slip: thing}))
        assert (error.kind, error.example) == ("spelling", ())
        assert f"Mine.{slip} looks like a misspelling of {member}." in str(error)


INNOCENT = """
    player player1 player_x playerO played layers prayers board bound bound_x rounds hounds bonds
    bonus views viewer review parse_board parse_moves parsed_move parser parsed pause purse sparse
    split split_move priorities prior probabilities prob plies ply piles piles_left tiles_left
    plays_left lives_left moves_left piles_to_draw repeat repeats repeater restart restarts draw
    draws raw_value drawn_value value unlocked unblocked canon canonicalize diagrams diagonal
    shown show _priorty _priority players_ PLAYERS BOUNDS PRIORITY DRAW_VALUE
"""


@pytest.mark.parametrize("name", INNOCENT.split())
def test_an_innocent_name_is_not_reported(name):
    assert passes(sticks_with(**{name: method}))
    assert passes(sticks_with(**{name: {1: 2}}))


def test_a_nested_class_may_be_named_after_a_member():
    assert passes(sticks_with(Players=Enum("Players", "RED BLUE"), View=type("View", (), {})))


def test_a_near_name_is_innocent_beside_the_real_member():
    assert passes(sticks_with(priority=method, priorty=method))


def test_a_misspelt_field_is_reported():
    @dataclass(frozen=True)
    class Halves(Sticks):
        drawvalue: float = 0.5

    assert "Halves.drawvalue looks like" in str(fault(Halves()))


def test_a_misspelt_probability_is_named_before_the_odds_fail():
    class Coin(NamedTuple):
        face: int = 0
        turn = CHANCE

        def moves(self):
            return [] if self.face else [1, -1]

        def probabilty(self, move):
            return 0.5

        def play(self, move):
            return Coin(move)

        def outcome(self):
            return self.face or None

    assert "misspelling of probability" in str(fault(Coin()))


def test_a_later_class_of_state_is_checked_too():
    ending = sticks_with(priorty=method)

    class Opening(Sticks):
        def play(self, move):
            return {1: Sticks(), 2: ending}[move]

    assert fault(Opening()).example == ("2",)


@pytest.mark.parametrize(
    "name", ["bounds", "sooner_is_better", "players", "plies_left", "plies_to_draw"]
)
def test_a_method_where_a_value_is_wanted_is_reported(name):
    error = fault(sticks_with(**{name: method}))
    assert error.kind == "members"
    assert f"Mine.{name} must be a value, not a method" in str(error)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("canonical", property(lambda self: self)),
        ("unclocked", property(lambda self: self)),
        ("diagram", property(lambda self: "|" * self.left)),
        ("priority", {1: 0, 2: 1}),
        ("probability", 0.5),
    ],
)
def test_a_value_where_a_method_is_wanted_is_reported(name, value):
    assert f"Mine.{name} must be a method, not a value" in str(fault(sticks_with(**{name: value})))


def test_a_member_that_raises_when_it_is_read_is_reported():
    error = fault(sticks_with(plies_left=property(lambda self: 1 / 0)))
    assert "plies_left raised ZeroDivisionError" in str(error)


def test_a_field_or_a_flag_may_have_the_name_of_a_method():
    @dataclass(frozen=True)
    class Duel(Sticks):
        priority: int = 1
        diagram: str = "|||"
        view = None

        @property
        def repeated(self):
            return False

    assert passes(Duel())


def test_a_property_may_give_the_method():
    assert passes(sticks_with(priority=property(lambda self: {1: 0, 2: 1}.get)))


def test_a_proxy_is_judged_by_what_it_passes_on():
    assert passes(face_up(sticks_with(priority=method, bounds=(-1, 1))))


@pytest.mark.parametrize("game", installed_games())
def test_no_shipped_game_is_accused(game):
    try:
        require_members(load_game(game).board())
    except MissingExtraError as error:
        pytest.skip(str(error))


ANSWERS = [f"lazytree.course.answers.ex01{name}" for name in ("a_coins", "c_passing", "d_kayles")]


@pytest.mark.parametrize("module", ["docs.gamble", "docs.kalah", "docs.stones", *ANSWERS])
def test_no_game_of_the_manual_is_accused(module):
    found = vars(import_module(module)).values()
    games = [each for each in found if isinstance(each, type) and hasattr(each, "outcome")]
    assert games
    for game in games:
        require_members(game())
