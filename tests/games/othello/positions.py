"""Positions for property tests: from random games, and scattered ones that no game reaches."""

from itertools import islice
from random import Random

from hypothesis import strategies as st

from games.othello import Board
from lazytree import MAX, MIN


def played(seed, empties, kind=Board):
    """A random game's first position with so few empty squares, or its last."""
    random, board = Random(seed), kind()
    while board.empties > empties and board.moves():
        board = board.play(random.choice(board.moves()))
    return board


def scattered(seed, empties):
    """Lopsided ones too, which are full of passes and early ends."""
    random = Random(seed)
    share, black, white = random.choice([0.05, 0.3, 0.5, 0.7, 0.95]), 0, 0
    for square in islice(random.sample(range(64), 64), empties, None):
        is_black = random.random() < share
        black, white = black | is_black << square, white | (not is_black) << square
    return Board(black, white, random.choice([MAX, MIN]))


def boards(fewest, most):
    seeds, empties = st.integers(0, 10**6), st.integers(fewest, most)
    return st.builds(played, seeds, empties) | st.builds(scattered, seeds, empties)
