"""What laziness costs: the pipeline against plain recursion and two peers, all in one run.

A peer that is not installed is left out.
"""

import argparse
import gc
import platform
import sys
import tracemalloc
from collections import defaultdict
from functools import partial
from importlib.util import find_spec
from math import inf
from random import Random
from time import perf_counter

from games.othello import PASS, Board, weighted_discs
from lazytree import MAX, Counts, alphabeta, count_built, game_tree, pipe, prune

MIDGAME_PLY = 24


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--depth", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    contenders = {"pipeline": pipeline, "hand-written": hand_written}
    if find_spec("pyspiel"):
        contenders["OpenSpiel"] = openspiel
    if find_spec("easyAI"):
        contenders["easyAI"] = easyai
    openings = [opening(Random(seed)) for seed in range(options.positions)]
    rates = race(contenders, openings, options.depth, options.rounds)

    print(f"Python {platform.python_version()}, {platform.machine()}, {vars(options)}")
    for name, rate in rates.items():
        print(f"{name:14}{rate:10,.0f} positions a second")
    ours = rates["pipeline"]
    report("time against hand-written", rates["hand-written"] / ours)
    for peer in "OpenSpiel", "easyAI":
        if peer in rates:
            report(f"rate against {peer}", ours / rates[peer])
    report("peak kB at depth 8", lazy_peak_bytes() / 1000)


def opening(random):
    """Random moves up to the midgame. easyAI knows no passes, so an opening has none."""
    board, moves = Board(), []
    while len(moves) < MIDGAME_PLY:
        if board.moves() in [(), (PASS,)]:
            return opening(random)
        moves.append(random.choice(board.moves()))
        board = board.play(moves[-1])
    return " ".join(moves)


def race(contenders, openings, depth, rounds):
    """Positions a second. Contenders take turns on each position, and their best rounds count."""
    positions, seconds = defaultdict(int), defaultdict(float)
    for moves in openings:
        entries = {name: prepare(moves, depth) for name, prepare in contenders.items()}
        best, answers = defaultdict(lambda: inf), set()
        for _ in range(rounds):
            for name, (search, built) in entries.items():
                start = perf_counter()
                value = search()
                best[name] = min(best[name], perf_counter() - start)
                if name != "easyAI":  # it has an evaluator of its own
                    answers.add((value, built))
        assert len(answers) == 1, f"the searches of {moves} disagree: {answers}"
        for name, (_, built) in entries.items():
            positions[name] += built
            seconds[name] += best[name]
    return {name: positions[name] / seconds[name] for name in contenders}


# Each contender gives a search to time, and the positions that it built in an untimed run.


def pipeline(moves, depth):
    board, counts = Board.parse(moves), Counts()
    pipe(board, game_tree, count_built(counts), prune(depth), alphabeta(weighted_discs))

    def search():
        return pipe(board, game_tree, prune(depth), alphabeta(weighted_discs)).value

    return search, counts.built


def hand_written(moves, depth):
    search = partial(plain_alphabeta, Board.parse(moves), depth, -inf, inf)
    return search, calls(plain_alphabeta, search)


def plain_alphabeta(board, depth, alpha, beta):
    """The least that does the job: no tree, no line and no checks."""
    moves = board.moves() if depth else ()
    if not moves:
        outcome = board.outcome()
        return weighted_discs(board) if outcome is None else 1000 * outcome
    if board.turn is MAX:
        for move in moves:
            value = plain_alphabeta(board.play(move), depth - 1, alpha, beta)
            if value > alpha:
                alpha = value
                if alpha >= beta:
                    break
        return alpha
    for move in moves:
        value = plain_alphabeta(board.play(move), depth - 1, alpha, beta)
        if value < beta:
            beta = value
            if alpha >= beta:
                break
    return beta


def openspiel(moves, depth):
    import numpy as np
    import pyspiel
    from open_spiel.python.algorithms import minimax

    game = pyspiel.load_game("othello")
    state = game.new_initial_state()
    for move in moves.split():
        state.apply_action(state.string_to_action(move))
    side = [2, 1, 1, 1, 1, 1, 1, 2]
    squares, scale = np.outer(side, side).ravel(), 128
    weights = np.concatenate([0 * squares, squares, -squares]) / scale  # empty, Black, White

    def evaluate(state):
        return weights.dot(state.observation_tensor(0))

    def search():
        return scale * minimax.alpha_beta_search(game, state, evaluate, depth, 0)[0]

    return search, calls(minimax._alpha_beta, search)


def easyai(moves, depth):
    from easyAI import Negamax
    from easyAI.games.Reversi import Reversi

    game = Reversi([None, None])
    for column, row in moves.split():
        # Its letters are rows, and its colours start on the other diagonal.
        move = "ABCDEFGH"[int(row) - 1] + str(8 - "abcdefgh".index(column))
        assert move in game.possible_moves()
        game.play_move(move)
    search = partial(Negamax(depth), game)
    return search, 1 + calls(Reversi.make_move, search)


def calls(function, run):
    """How often `run` calls `function`."""
    count = 0

    def tally(frame, event, argument):
        nonlocal count
        count += event == "call" and frame.f_code is function.__code__

    sys.setprofile(tally)
    try:
        run()
    finally:
        sys.setprofile(None)
    return count


def lazy_peak_bytes():
    gc.collect()  # empties the free lists, whose reuse tracing cannot see
    tracemalloc.start()
    pipe(Board(), game_tree, prune(8), alphabeta(weighted_discs))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def report(name, figure):
    print(f"{name:27}{figure:7.2f}")


if __name__ == "__main__":
    main()
