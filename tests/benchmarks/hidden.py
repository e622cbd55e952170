"""CFR against OpenSpiel's Python CFR, how fast each method converges, and the Wumpus's agents."""

import argparse
from itertools import islice
from math import sqrt
from statistics import fmean, median, stdev
from time import perf_counter

import pyspiel
from more_itertools import consume, last
from open_spiel.python.algorithms.cfr import CFRSolver

from games import wumpus
from games.poker import Kuhn, Leduc
from lazytree import averaged, game_tree
from lazytree.arena import at_random, play
from lazytree.hidden import (
    beliefs,
    cfr,
    cfr_plus,
    expected_payoff,
    exploitability,
    sampling,
    strategies_of,
)


def speed(options):
    """Each round begins afresh, and counts the time to read the tree."""

    def theirs():
        solver = CFRSolver(pyspiel.load_game("leduc_poker"))
        for _ in range(options.iterations):
            solver.evaluate_and_update_policy()

    def ours(start):
        return lambda: consume(cfr()(game_tree(start)), options.iterations)

    def rate(solve):
        began = perf_counter()
        solve()
        return options.iterations / (perf_counter() - began)

    solvers = {"OpenSpiel": theirs, "with suits": ours(Leduc(suits=True)), "without": ours(Leduc())}
    rounds = [[rate(solve) for solve in solvers.values()] for _ in range(options.rounds)]
    for at, name in enumerate(solvers):
        ratios = [rates[at] / rates[0] for rates in rounds]
        print(
            f"{name}: {median(rates[at] for rates in rounds):.1f} iterations a second, "
            f"{median(ratios):.1f}x ({min(ratios):.1f} to {max(ratios):.1f})"
        )


def convergence(options):
    for start in Kuhn(), Leduc():
        tree = game_tree(start)
        for solver in cfr(), cfr_plus():
            for done, pair in enumerate(islice(solver(tree), 10 * options.iterations), start=1):
                if done in (10, 100, 400, 1000):
                    print(
                        f"{type(start).__name__} {solver} after {done}: "
                        f"value {expected_payoff(*pair)(tree):+.5f}, "
                        f"exploitability {exploitability(*pair)(tree):.5f}"
                    )
        guessed = strategies_of(sampling(beliefs()(tree), averaged()), options.asks)(tree)
        slack = float(exploitability(*guessed)(tree))
        print(f"{type(start).__name__} sampling: exploitability {slack:.3f}")


def caves(options):
    for agent in wumpus.explorer(), wumpus.explorer(nerve=0), wumpus.explorer(nerve=1), at_random():
        ends = [last(play(wumpus.Board(), agent, seed=n)).state for n in range(options.caves)]
        scores = [end.outcome() for end in ends]
        print(
            f"{agent}: {fmean(scores):+.0f} ± {1.96 * stdev(scores) / sqrt(len(scores)):.0f}; "
            f"{sum(end.has_left and end.notes.has_gold for end in ends)} leave with the gold, "
            f"{sum(not end.has_left for end in ends)} die"
        )


if __name__ == "__main__":
    parts = {each.__name__: each for each in (speed, convergence, caves)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--asks", type=int, default=20)
    parser.add_argument("--caves", type=int, default=1000)
    options = parser.parse_args()
    for part in options.parts or parts:
        parts[part](options)
