from random import Random

import pytest

from games.chess import Board, endings
from lazytree import LazytreeError, alphabeta, game_tree, prune, tuned
from lazytree.arena import play
from lazytree.endgames import endgame_leaves, retrograde


def test_the_rook_mates_in_sixteen_at_most_and_the_table_plays_it_out():
    # The manual's example holds the queen's table to its ten.
    starts = list(endings("k+r vs k"))
    table = retrograde(*starts)
    wins = [board for board in starts if board.thawed().turn]
    longest = max(wins, key=lambda board: table[board].distance)
    assert table[longest] == (1, 2 * 16 - 1)

    perfect = [game_tree, endgame_leaves(table), prune(1), alphabeta()]
    _, *played = play(Board.parse(longest.fen()), perfect, perfect)
    assert (len(played), played[-1].state.outcome()) == (31, 1)

    for board in Random(0).sample([each for each in wins if table[each].distance <= 5], 4):
        assert len(tuned(depth=5)(board).line) == table[board].distance

    def with_clock(plies):
        return Board.parse(f"{longest.thawed().board_fen()} w - - {plies} 90")

    assert (with_clock(69) in table, with_clock(70) in table) == (True, False)


@pytest.mark.parametrize("pieces", [3, "KK", "KQKR", "KXK", ""])
def test_other_endings_are_refused(pieces):
    with pytest.raises(LazytreeError, match="as in KQK"):
        endings(pieces)
