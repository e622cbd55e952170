from itertools import product
from math import tanh
from random import Random

import pytest

from games import backgammon
from games.backgammon import Board
from lazytree import MAX, MIN, expectimax, game_tree, prune
from lazytree.arena import at_random, match
from tests.toys import random_game

pytest.importorskip("scipy")

BOARDS = [each for each in random_game(Board(), Random(1)) if each.outcome() is None][1::7]


def plain_inputs(own, enemy):
    """One side's, point by point. `enemy` goes by the same numbers."""
    points = [x for n in own[1:25] for x in (n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2)]
    held = [place for place in range(1, 26) if own[place]]
    pips = sum(place * own[place] for place in held)
    lead = sum((25 - place) * enemy[place] for place in range(26)) - pips
    last = min(place for place in range(26) if enemy[place])
    to_pass = sum(own[place] * max(place - last, 0) for place in held)
    blots = [point for point in range(1, 25) if enemy[point] == 1]
    gaps = {place - blot for place in held for blot in blots if place - blot <= 12}
    rolls = list(product(range(1, 7), repeat=2))
    hits = sum(bool(gaps & {a, b, a + b, *[3 * a, 4 * a] * (a == b)}) for a, b in rolls)

    def blocked(place):
        closed = {place - point for point in range(1, 25) if enemy[point] > 1}
        return sum({a, b} <= closed or a + b in closed for a, b in rolls) / 36

    race = [pips / 100, tanh(lead / (4 + pips / 5)), to_pass / 100]
    contact = [hits / 36, blocked(max(held)), max(map(blocked, range(26)))]
    return [*points, own[25] / 2, own[0] / 15, *race, *contact]


def test_the_inputs_agree_with_a_plain_version():
    rows, signs = backgammon.tesauro_inputs.batch(BOARDS)
    for board, row, sign in zip(BOARDS, rows, signs, strict=True):
        mine, theirs = (board.white, board.black)[:: 1 if board.mover is MAX else -1]
        wanted = [*plain_inputs(mine, theirs[::-1]), *plain_inputs(theirs, mine[::-1])]
        assert row.tolist() == pytest.approx(list(map(float, wanted)))
        assert sign == (1 if board.mover is MAX else -1)


def test_the_network_treats_the_sides_alike_and_one_board_as_it_does_many():
    swapped = [Board(each.mine, each.theirs, MIN if each.mover is MAX else MAX) for each in BOARDS]
    assert backgammon.network.batch(BOARDS) == [-backgammon.network(each) for each in swapped]


@pytest.mark.parametrize(
    ("roll", "play"),
    [("31", "8/5 6/5"), ("42", "8/4 6/4"), ("61", "13/7 8/7"), ("53", "8/3 6/3"), ("65", "24/13")],
)
def test_it_plays_the_openings_on_which_the_books_agree(roll, play):
    assert str(expectimax(backgammon.network)(prune(1)(game_tree(Board.parse(roll)))).move) == play


def test_it_beats_random_play():
    player = [game_tree, prune(1), expectimax(backgammon.network)]
    assert match(Board(), player, at_random(), games=20).wins == 20


def test_its_file_is_small_and_holds_its_learning_curve():
    from games.backgammon.neural import WEIGHTS

    assert WEIGHTS.stat().st_size < 1_000_000
    first, *_, last = backgammon.network.notes["curve"]
    assert last["games"] == backgammon.network.notes["self_play"]
    assert first["score"] < last["score"]
