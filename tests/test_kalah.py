from random import Random

import pytest

from docs.kalah import Board, goes_again
from lazytree import MAX, LazytreeError


def test_a_last_seed_in_the_store_earns_another_turn():
    assert [pit for pit in Board().moves() if Board().play(pit).turn is MAX] == [3]
    assert goes_again(Board.parse("0 6 0 / 1 1 0 / S"), 2)  # once round, and into the store


def test_a_capture_takes_the_seeds_opposite_and_the_end_sweeps_the_rest():
    end = Board.parse("1 0 0 / 5 2 0 / S").play(1)
    assert (end.south, end.north, end.outcome()) == ((0, 0, 6), (0, 0, 2), 4)


@pytest.mark.parametrize("text", ["1 0 / 1 / S", "1 0 / 1 0 / X", "1 -1 / 1 0 / S", "7"])
def test_a_bad_position_is_refused(text):
    with pytest.raises(LazytreeError):
        Board.parse(text)


def test_random_games_go_as_in_openspiel():
    mancala, random = pytest.importorskip("pyspiel").load_game("mancala"), Random(0)
    for _ in range(200):
        ours, theirs = Board(), mancala.new_initial_state()
        while not theirs.is_terminal():
            pits = {action % 7: action for action in theirs.legal_actions()}
            assert (ours.moves(), ours.turn is MAX) == (sorted(pits), theirs.current_player() == 0)
            ours = ours.play(pit := random.choice(ours.moves()))
            theirs.apply_action(pits[pit])
        assert (ours.outcome() > 0) - (ours.outcome() < 0) == theirs.returns()[0]
