"""What the core costs: against a plain recursion, with counting, and by the depth of its caller."""

import argparse
import platform
from collections import defaultdict
from math import inf
from random import Random
from time import perf_counter

from speed import lazy_peak_bytes, opening

from games.othello import Board, mobility, weighted_discs
from lazytree import MAX, Counts, alphabeta, count_built, count_visited, game_tree, pipe, prune
from lazytree.observe import compare


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10)
    parser.add_argument("--depth", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--frames", type=int, default=200, help="the deepest caller")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {vars(options)}")

    boards = [Board.parse(opening(Random(seed))) for seed in range(options.positions)]
    took = race(boards, options.depth, options.rounds)
    print(f"pipeline over the recursion    {took['pipeline'] / took['recursion']:6.2f}")
    for counted in "compare", "count_built", "both stages":
        print(f"{counted + ' over uncounted':31}{took[counted] / took['pipeline']:6.2f}")
    print(f"slowest caller over the median {by_callers_depth(boards[0], options.frames):6.2f}")
    print(f"peak kB at depth 8 {lazy_peak_bytes() / 1000:.0f}")


def searches(board, depth):
    """The same search in several forms, by name."""

    def searched(*stages):
        return pipe(board, game_tree, *stages, alphabeta(weighted_discs)).value

    def compared():
        steps = [game_tree, prune(depth), alphabeta(weighted_discs)]
        return compare(board, {"lazy": steps})[0]["value"]

    forms = {
        "recursion": lambda: recursion(board, depth, -inf, inf)[0],
        "pipeline": lambda: searched(prune(depth)),
        "compare": compared,
        "count_built": lambda: searched(count_built(Counts()), prune(depth)),
        "both stages": lambda: searched(
            count_built(Counts()), prune(depth), count_visited(Counts())
        ),
    }
    assert len({search() for search in forms.values()}) == 1
    return forms


def recursion(board, depth, alpha, beta):
    """Alpha-beta as one would write it by hand: it fails soft, and returns its line."""
    if not (moves := board.moves() if depth else ()):
        outcome = board.outcome()
        return weighted_discs(board) if outcome is None else 1000 * outcome, ()
    best, is_max = None, board.turn is MAX
    for move in moves:
        value, line = recursion(board.play(move), depth - 1, alpha, beta)
        if best is None or (value > best[0] if is_max else value < best[0]):
            best = value, (move, *line)
            alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))
            if alpha >= beta:
                break
    return best


def race(boards, depth, rounds):
    """The seconds of each form. They take turns on each position, and the best rounds count."""
    seconds = defaultdict(float)
    for board in boards:
        forms = searches(board, depth)
        times = [{name: timed(search) for name, search in forms.items()} for _ in range(rounds)]
        for name in forms:
            seconds[name] += min(each[name] for each in times)
    return seconds


def by_callers_depth(board, frames):
    """The time of one search from its worst depth of the stack, over that from a usual one."""

    def from_below(frames):
        if frames:
            return from_below(frames - 1)
        return timed(lambda: pipe(board, game_tree, prune(3), alphabeta(mobility)))

    rounds = [[from_below(each) for each in range(frames)] for _ in range(5)]
    took = sorted(map(min, zip(*rounds, strict=True)))
    return took[-1] / took[len(took) // 2]


def timed(search):
    start = perf_counter()
    search()
    return perf_counter() - start


if __name__ == "__main__":
    main()
