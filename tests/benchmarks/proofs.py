"""The boards that proof-number search builds, beside those of alpha-beta asked the same."""

import argparse
import os
import platform
from collections import Counter
from pathlib import Path
from time import perf_counter

from games import connect4, nim, tictactoe
from lazytree import Counts, alphabeta, count_built, game_tree, pipe, prune
from lazytree.errors import LimitError
from lazytree.search import (
    Driver,
    conclude,
    estimated,
    just_above,
    just_below,
    proof_number,
    transposition_table,
    zero,
)

DATA = Path(os.environ.get("LAZYTREE_DATA", ""))


class WhoWins(Driver):
    """Any win closes this window, so alpha-beta looks for no larger or sooner one either."""

    def drive(self, search, tree):
        return conclude(search(tree, just_below(estimated(0)), just_above(estimated(0))))


SEARCHES = {
    "proof_number": proof_number(),
    "alphabeta": alphabeta(zero, driver=WhoWins()),
    "with a table": alphabeta(zero, [transposition_table()], WhoWins()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000, help="the most from each file")
    parser.add_argument("--size", type=int, default=20_000, help="for mates with no horizon")
    options = parser.parse_args()

    print(f"Python {platform.python_version()}, {platform.machine()}, {vars(options)}")
    race("tic-tac-toe", [tictactoe.Board()])
    race("Nim 2 4 6", [nim.Board((2, 4, 6))])
    if (path := DATA / "connect4" / "Test_L3_R1").is_file():
        end_games(path.read_text().splitlines()[: options.positions])
    if (path := DATA / "chess" / "mate2.fen").is_file():
        from games.chess.records import read_problems

        boards = [each.board for each in read_problems(path)][: options.positions]
        verdicts = race("mate2.fen, 3 plies", boards, prune(3))
        mates = [board for board, verdict in zip(boards, verdicts, strict=True) if verdict > 0]
        race("every tenth mate, 5 plies", mates[::10], prune(5))
        without_a_horizon(mates, options.size)


def end_games(lines):
    scores = {connect4.Board.parse(moves): int(score) for moves, score in map(str.split, lines)}
    for name, verdict in ("won", 1), ("drawn", 0), ("lost", -1):
        boards = [board for board, score in scores.items() if sign(score) == verdict]
        assert race(f"Connect Four, {name}", boards) == [verdict] * len(boards)


def race(name, boards, *stages):
    """Each position's verdict for the player to move, on which the searches must agree."""
    built, seconds, verdicts, fewer = Counter(), Counter(), [], 0
    for board in boards:
        runs = {each: measured(board, *stages, search) for each, search in SEARCHES.items()}
        (verdict,) = {sign(result.value) * board.turn.sign for result, _, _ in runs.values()}
        verdicts.append(verdict)
        built.update({each: count for each, (_, count, _) in runs.items()})
        seconds.update({each: time for each, (_, _, time) in runs.items()})
        fewer += runs["proof_number"][1] < runs["alphabeta"][1]
    print(f"{name}: {len(boards)} positions, {verdicts.count(1)} won, fewer boards in {fewer}")
    for each in built:
        print(f"    {each:14}{built[each]:12,} boards{seconds[each]:8.2f} s", flush=True)
    return verdicts


def without_a_horizon(mates, size):
    counts, proved = Counts(), 0
    for board in mates:
        try:
            result = pipe(board, game_tree, count_built(counts), proof_number(size=size))
        except LimitError:
            continue
        assert (result.solved, result.value) == (True, board.turn.sign)
        proved += 1
    print(f"mates, no horizon: {proved} of {len(mates)} proved, {counts.built:,} boards in all")


def measured(board, *steps):
    counts, start = Counts(), perf_counter()
    result = pipe(board, game_tree, count_built(counts), *steps)
    return result, counts.built, perf_counter() - start


def sign(value):
    return (value > 0) - (value < 0)


if __name__ == "__main__":
    main()
