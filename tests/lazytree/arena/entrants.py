"""Players, good and bad, that the arena's tests share."""

import os
import time
from pathlib import Path

from games.othello import weighted_discs
from lazytree import History, alphabeta, game_tree, prune, tuned, update_hints
from lazytree.arena import at_random, blundering, player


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
