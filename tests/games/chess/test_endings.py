from functools import cache
from random import Random

import pytest

from games.chess import Board, endings
from lazytree import MAX, LazytreeError, alphabeta, game_tree, prune, replay, tuned
from lazytree.arena import play
from lazytree.endgames import endgame_leaves, retrograde
from lazytree.search import BestMoves


@cache
def rook_endings():
    return list(endings("k+r vs k"))


@cache
def rook_table():
    return retrograde(*rook_endings())


def test_the_rook_mates_in_sixteen_at_most_and_the_table_plays_it_out():
    # The manual's example holds the queen's table to its ten.
    starts, table = rook_endings(), rook_table()
    wins = {board: table[board].distance for board in starts if board.turn is MAX}
    longest = max(wins, key=wins.get)
    assert table[longest] == (1, 2 * 16 - 1)

    perfect = [game_tree, endgame_leaves(table), prune(1), alphabeta()]
    _, *played = play(Board.parse(longest.fen()), perfect, perfect)
    assert (len(played), played[-1].state.outcome()) == (31, 1)

    for board in Random(0).sample([each for each in wins if wins[each] <= 5], 4):
        assert len(tuned(depth=5)(board).line) == table[board].distance

    def with_clock(plies):
        return Board.parse(f"{longest.thawed().board_fen()} w - - {plies} 90")

    assert (with_clock(69) in table, with_clock(70) in table) == (True, False)


def test_the_table_never_overrules_a_repetition():
    table = rook_table()
    moves = ["Rc1", "Kg8", "Rb1", "Kh8", "Rc1", "Kg8", "Rb1", "Kh8"]
    start = Board.parse("7k/8/8/8/8/8/8/KR6 w - - 0 1")
    search = tuned(depth=1, watch=endgame_leaves(table), driver=BestMoves())

    def values(plies):
        return {str(each.move): each.value for each in search(replay(start, moves[:plies])).ranking}

    assert table[replay(start, moves)] == (0, None)
    assert (values(3)["Kh8"], values(7)["Kh8"]) == (1, 0)
    assert (values(2)["Rb1"], values(6)["Rb1"]) == (1, 0)  # Black would answer Kh8
    assert max(values(6).values()) == 1 == values(7)["Kg7"]


@pytest.mark.parametrize("pieces", [3, "KK", "KQKR", "KXK", ""])
def test_other_endings_are_refused(pieces):
    with pytest.raises(LazytreeError, match="as in KQK"):
        endings(pieces)
