"""Checkers against outside figures: perft, pydraughts' moves, and the public files of games."""

import argparse
import os
from collections import Counter
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from time import perf_counter

import draughts
from attrs import evolve

from games.checkers import Board
from games.checkers.records import read_games
from lazytree.records import RejectedGame

PERFT = [7, 49, 302, 1469, 7361, 36_768, 179_740, 845_931, 3_963_680]


def lines(board, depth):
    moves = board.moves()
    return len(moves) if depth == 1 else sum(lines(board.play(each), depth - 1) for each in moves)


def perft(deepest):
    for depth, published in enumerate(PERFT[:deepest], start=1):
        start = perf_counter()
        found = lines(Board(), depth)
        print(f"perft {depth}: {found:,}, published {published:,}, {perf_counter() - start:.1f} s")
        assert found == published


def random_game(seed):
    board, choose = Board(), Random(seed).choice
    while moves := board.moves():
        yield evolve(board, clock=0)
        board = board.play(choose(moves))


def peer(positions):
    seen = Counter()
    for board in islice(chain.from_iterable(map(random_game, count())), positions):
        theirs = draughts.Board(variant="english", fen=board.fen()).legal_moves()
        ours = [move.replace("x", "-") for move in board.moves()]
        assert sorted(ours) == sorted("-".join(map(str, each.steps_move)) for each in theirs), board
        seen.update(kings=board.kings != 0, jumps=board.must_jump)
        seen.update(multiple=any(move.count("-") > 1 for move in ours))
    print(
        f"pydraughts agrees in {positions:,} positions: {seen['kings']:,} with kings, "
        f"{seen['jumps']:,} with a jump, {seen['multiple']:,} with a multiple jump"
    )


def replaying(path):
    games = list(read_games(path))
    rejected = [each for each in games if isinstance(each, RejectedGame)]
    print(
        f"{path.name}: {len(games) - len(rejected)} of {len(games)} replay", *rejected, sep="\n  "
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=9, help="of perft")
    parser.add_argument("--positions", type=int, default=10_000, help="to set against pydraughts")
    options = parser.parse_args()
    perft(options.depth)
    peer(options.positions)
    for path in sorted(Path(os.environ.get("LAZYTREE_DATA", "")).glob("checkers/*.pdn")):
        replaying(path)


if __name__ == "__main__":
    main()
