from functools import cache

import pytest
from attrs import astuple

from games.pig import HOLD, ROLL, Board, exact, hold_at, holds_at, optimal, win_probability
from lazytree import CHANCE, MIN, LazytreeError
from lazytree.arena import match
from lazytree.endgames import retrograde, value_iteration


def test_a_one_loses_the_stake_and_holding_banks_it():
    assert Board.parse("roll 6 roll 5 roll 1") == Board(mover=MIN)
    assert Board.parse("roll 6 roll 5 hold") == Board(theirs=11, mover=MIN)
    assert Board().moves() == (ROLL,)
    assert Board().play(ROLL).turn is CHANCE
    assert Board.parse("to 10: roll 6 roll 4").outcome() == 1


@pytest.mark.parametrize(
    ("text", "fault"),
    [("100-3", "has reached the goal"), ("roll 7", 'move 2: "7"'), ("hold", "legal: roll")],
)
def test_a_bad_position_is_refused(text, fault):
    with pytest.raises(LazytreeError, match=fault):
        Board.parse(text)


def test_to_100_the_first_player_wins_with_the_published_probability_and_the_picture_shows_how():
    assert win_probability(Board()) == pytest.approx(0.530593, abs=5e-7)
    assert optimal()(Board(at_stake=20)).move == ROLL
    assert optimal()(Board(at_stake=21)).move == HOLD
    pytest.importorskip("matplotlib")
    from games.pig.policy import plot

    least = plot().axes[0].images[0].get_array()
    assert least[0, 0] == holds_at(0, 0)[0] == 21
    assert least.mask[90, 0]


def test_the_solution_agrees_with_the_toolkits_value_iteration_everywhere():
    table = value_iteration(Board(goal=16))
    for mine in 0, *range(2, 16):
        for theirs in 0, 2, 9, 15:
            for stake in 0, *range(2, 16 - mine):
                board = Board(16, mine, theirs, stake)
                assert exact(board) == pytest.approx(table[board].outcome, abs=1e-9)


def test_value_iteration_agrees_with_a_long_game_by_brute_force():
    @cache
    def within(board, plies):
        if board.outcome() is not None or not plies:
            return board.outcome() or 0
        values = [within(board.play(move), plies - 1) for move in board.moves()]
        return sum(values) / 6 if board.is_rolling else (min if board.mover is MIN else max)(values)

    start = Board(goal=7)
    assert value_iteration(start)[start].outcome == pytest.approx(within(start, 100), abs=1e-9)


def test_a_game_in_which_a_player_can_stall_is_refused():
    class Stalling(Board):
        def moves(self):
            return ("wait", ROLL) if super().moves() == (ROLL,) else super().moves()

        def play(self, move):
            return self if move == "wait" else Stalling(*astuple(super().play(move)))

    with pytest.raises(LazytreeError, match=r"can go on for ever.* at ply \d"):
        value_iteration(Stalling(goal=3))


def test_retrograde_names_the_solver_for_dice():
    with pytest.raises(LazytreeError, match="chance needs value_iteration"):
        retrograde(Board(goal=5))


def test_the_best_play_beats_timid_play():
    assert match(Board(goal=30), optimal(), hold_at(2), games=100).score > 0.65


def test_too_high_a_goal_is_refused_at_once():
    with pytest.raises(LazytreeError, match="up to a goal of 200"):
        exact(Board(goal=10**6))
