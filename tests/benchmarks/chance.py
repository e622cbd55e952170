"""Star1 and Star2 against plain expectimax, Monte Carlo search against OpenSpiel's, and Pig."""

import argparse
import tracemalloc
from collections import Counter
from functools import partial
from itertools import islice
from random import Random
from statistics import median
from time import process_time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts as theirs
from toolz import last

from games import backgammon, connect4, pig
from lazytree import CHANCE, expectimax, from_nested, game_tree, mcts, pipe, prune
from lazytree.arena import match, play, player, uct
from lazytree.observe import compare
from lazytree.parallel import Processes
from lazytree.search import Subtree, star1, star2


def stars(options):
    print("boards built: expectimax | star1 | star2")
    count = options.positions
    for name, ordered in ("random trees", False), ("the same, best move first", True):
        trees = [_random_tree(Random(seed), 2, "MAX", ordered)[1] for seed in range(count)]
        _savings(name, trees, [from_nested], None, (-100, 100))
    for name, game, evaluate, depth in (
        ("backgammon, depth 3", backgammon, backgammon.rule_of_thumb, 3),
        ("Pig, depth 8", pig, pig.lead, 8),
    ):
        states = [_midgame(game.Board(), evaluate, seed) for seed in range(count)]
        _savings(name, states, [game_tree, prune(depth)], evaluate, game.Board.bounds)


def _savings(name, starts, stages, evaluate, bounds):
    layers = {"expectimax": [], "star1": [star1(*bounds)], "star2": [star2(*bounds)]}
    pipelines = {each: [*stages, expectimax(evaluate, layers[each])] for each in layers}
    built, seconds = Counter(), Counter()
    for start in starts:
        rows = compare(start, pipelines)
        assert max(abs(row["value"] - rows[0]["value"]) for row in rows) < 1e-12
        built.update({row["pipeline"]: row["built"] for row in rows})
        seconds.update({row["pipeline"]: row["seconds"] for row in rows})
    cells = (
        f"{built[each]:,} ({built['expectimax'] / built[each]:.2f}x fewer, "
        f"{seconds['expectimax'] / seconds[each]:.2f}x as fast)"
        for each in layers
    )
    print(f"{name}: {' | '.join(cells)}")


def _random_tree(random, rolls, turn, ordered):
    """A value and its text: 5 moves, 5 outcomes, and so on, with leaves from -100 to 100."""
    other = "MIN" if turn == "MAX" else "MAX"

    def move():
        if not rolls:
            return (leaf := random.randint(-100, 100)), str(leaf)
        outcomes = [_random_tree(random, rolls - 1, other, ordered) for _ in range(5)]
        values, texts = zip(*outcomes, strict=True)
        return sum(values) / 5, f"CHANCE({', '.join(texts)})"

    moves = [move() for _ in range(5)]
    values, texts = zip(*sorted(moves, reverse=turn == "MAX") if ordered else moves, strict=True)
    return (max if turn == "MAX" else min)(values), f"{turn}({', '.join(texts)})"


def _midgame(start, evaluate, seed):
    """The first choice after 20 plies of a game between two searches of one ply."""
    greedy = [game_tree, prune(1), expectimax(evaluate)]
    states = (each.state for each in islice(play(start, greedy, greedy, seed=seed), 20, None))
    return next(each for each in states if each.turn is not CHANCE and len(each.moves()) > 1)


def _bot(simulations, seed):
    """As in OpenSpiel's own example: a constant of 2, one random rollout, and its solver."""
    game, random = pyspiel.load_game("connect_four"), np.random.RandomState(seed)
    rollouts = theirs.RandomRolloutEvaluator(1, random)
    return game, theirs.MCTSBot(game, 2, simulations, rollouts, solve=True, random_state=random)


def speed(options):
    simulations, rates = 2000, []
    for seed in range(options.rounds):
        game, bot = _bot(simulations, seed)
        search = mcts(simulations=simulations, seed=seed)
        ours = partial(pipe, connect4.Board(), game_tree, search, last)
        runs = ours, partial(bot.step, game.new_initial_state())
        rates.append([simulations / _seconds(run) for run in runs])
    ours, theirs = map(median, zip(*rates, strict=True))
    ratio = median(a / b for a, b in rates)
    print(f"simulations a second: ours {ours:,.0f}, OpenSpiel's {theirs:,.0f}, ratio {ratio:.2f}")


def memory(options):
    for start in connect4.Board(), backgammon.Board.parse("31"):
        kept = Subtree()
        tracemalloc.start()
        pipe(
            start,
            game_tree,
            mcts(lambda board: hash(board) % 7, simulations=20_000, size=20_000, kept=kept),
            last,
        )
        held, _ = tracemalloc.get_traced_memory()
        print(f"{type(start).__module__}: {held // len(kept):,} bytes a node")
        tracemalloc.stop()


def _seconds(run):
    start = process_time()
    run()
    return process_time() - start


@player
def openspiel(board, seat, simulations):
    game, bot = _bot(simulations, seat.random.getrandbits(32))
    state = game.new_initial_state()
    for column in seat.moves:
        state.apply_action(int(column) - 1)
    return int(bot.step(state)) + 1


def strength(options):
    with Processes(options.jobs) as executor:
        for name, settings in ("afresh at each move", {"kept": None}), ("keeping its subtree", {}):
            ours = uct(simulations=options.simulations, **settings)
            rival = openspiel(options.simulations)
            tally = match(
                connect4.Board(), ours, rival, games=options.games, plies=2, executor=executor
            )
            print(f"{name}, against OpenSpiel: {_told(tally)}")


def dice(options):
    start = process_time()
    chance = pig.win_probability(pig.Board())
    print(f"Pig: the first player wins {chance:.6f}, solved in {process_time() - start:.1f} s")
    tally = match(pig.Board(), pig.optimal(), pig.hold_at(20), games=4000)
    print(f"the best play against hold at 20: {_told(tally)}")


def _told(tally):
    low, high = tally.score_interval
    return f"{tally}, score {tally.score:.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    parts = {each.__name__: each for each in (stars, speed, memory, strength, dice)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--games", type=int, default=120)
    parser.add_argument("--simulations", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)
