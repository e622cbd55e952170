"""A backgammon network with no look-ahead, against random play and GNU Backgammon's network."""

import argparse
import os
from math import sqrt
from statistics import fmean, stdev

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from gnubg import zero_ply

from games import backgammon
from lazytree import MAX, expectimax, game_tree, prune
from lazytree.arena import at_random, standings, tournament
from lazytree.evaluators import Network
from lazytree.parallel import Processes


def glancing(evaluate):
    return [game_tree, prune(1), expectimax(evaluate)]


RIVALS = {
    "random": at_random(),
    "rule_of_thumb": glancing(backgammon.rule_of_thumb),
    "gnubg": zero_ply,
}


def duel(network, rival, games, seed, executor):
    players = {"ours": glancing(network), rival: RIVALS[rival]}
    records = list(
        tournament(backgammon.Board(), players, games=games, seed=seed, executor=executor)
    )
    assert not any(each.reason for each in records), "a game was cut short"
    points = [each.outcome * (1 if each.player(MAX) == "ours" else -1) for each in records]
    tally = standings(records)["ours"]
    low, high = tally.score_interval
    print(
        f"against {rival}: {tally.wins:,} of {games:,} won, {tally.score:.1%} "
        f"({low:.1%} to {high:.1%}); {fmean(points):+.3f} points a game "
        f"(± {1.96 * stdev(points) / sqrt(games):.3f})",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="*", help=f"of {', '.join(RIVALS)}; all by default")
    parser.add_argument("--network", help="a file from lazytree train; the shipped one by default")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument(
        "--seed", type=int, default=1, help="0 gives the dice of the learning curve"
    )
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    path = options.network
    network = Network.load(path, backgammon.tesauro_inputs) if path else backgammon.network
    with Processes(options.jobs) as executor:
        for rival in options.rivals or RIVALS:
            duel(network, rival, options.games, options.seed, executor)
