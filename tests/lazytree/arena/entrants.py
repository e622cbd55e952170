"""Players, good and bad, that the arena's tests share."""

import os
import time
from pathlib import Path

from games.othello import weighted_discs
from lazytree import alphabeta, game_tree, prune, tuned
from lazytree.arena import at_random, blundering, player
from lazytree.ordering import History, update_hints

OWN_FILE = """\
from attrs import frozen
from lazytree import MAX, MIN, alphabeta, game_tree, prune

@frozen
class Take:
    stones: int
    def __str__(self): return f"take{self.stones}"

@frozen
class Stones:
    left: int = 15
    turn: object = MAX
    def moves(self): return [Take(n) for n in (1, 2, 3) if n <= self.left]
    def play(self, move): return Stones(self.left - move.stones, MIN if self.turn is MAX else MAX)
    def outcome(self): return None if self.left else 1 if self.turn is MIN else -1

mine = [game_tree, prune(3), alphabeta(lambda stones: stones.left % 4)]
"""


def at_depth(depth, evaluate=weighted_discs):
    return [game_tree, prune(depth), alphabeta(evaluate)]


def first_move(state):
    return next(iter(state.moves()))


def mixed_field():
    """A lambda, randomness, a limit of nodes, and hints that would carry over from game to game."""
    history = History()
    return {
        "lambda": blundering(at_depth(1, lambda board: -weighted_discs(board)), 0.2),
        "nodes": tuned(weighted_discs, nodes=30),
        "learner": [
            game_tree(order=history),
            prune(2),
            alphabeta(lambda board: 0, [update_hints(history)]),
        ],
        "random": at_random(),
    }


def raises(state):
    return 1 / 0


def exits(state):
    raise SystemExit(3)


def cheats(state):
    return "z9"


def sleeps(state):
    time.sleep(60)


def spins(state):
    while True:
        pass


def dies(state):
    os._exit(1)


@player
def dies_once(state, seat, marker):
    """It plays as `at_random` does."""
    try:
        Path(marker).touch(exist_ok=False)
    except FileExistsError:
        return seat.ask(at_random(), state)
    os._exit(1)
