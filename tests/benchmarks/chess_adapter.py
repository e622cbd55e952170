"""The chess adapter: its cost against push and pop on one board, perft, and the endgame tables."""

import argparse
import os
from math import inf
from pathlib import Path
from statistics import median
from time import perf_counter

import chess

from games.chess import endings, shannon
from games.chess.records import read_problems
from games.chess.shannon_scoring import LEADS
from lazytree import Counts, alphabeta, count_built, game_tree, pipe, prune
from lazytree.endgames import retrograde

DATA = Path(os.environ.get("LAZYTREE_DATA", "")) / "chess"
WIN = 1e6


def by_the_rules(rules, depth):
    """Whether the game is over, as our board has it, with no test that cannot succeed."""
    return (
        not any(rules.generate_legal_moves())
        or rules.halfmove_clock >= 100
        or (rules.halfmove_clock >= 8 and rules.is_repetition())
        or (not rules.pawns and rules.is_insufficient_material())
    )


def carelessly(rules, depth):
    """The same, but a mate or a draw on the horizon goes unseen."""
    return depth > 0 and by_the_rules(rules, depth)


def push_and_pop(rules, evaluate, is_over, depth, alpha=-inf, beta=inf):
    """The mover's value, and the number of positions."""
    if is_over(rules, depth):
        return (-WIN - depth if rules.is_checkmate() else 0), 1
    if depth == 0:
        return (evaluate(rules) if rules.turn else -evaluate(rules)), 1
    best, positions = -inf, 1
    for move in rules.legal_moves:
        rules.push(move)
        value, more = push_and_pop(rules, evaluate, is_over, depth - 1, -beta, -max(alpha, best))
        rules.pop()
        best, positions = max(best, -value), positions + more
        if best >= beta:
            break
    return best, positions


def counting_men(rules):
    """About the cheapest evaluator there is, so that it hides little of the adapter's cost."""
    white, black = rules.occupied_co[chess.WHITE], rules.occupied_co[chess.BLACK]
    kinds = (
        (rules.pawns, 1),
        (rules.knights | rules.bishops, 3),
        (rules.rooks, 5),
        (rules.queens, 9),
    )
    return sum(n * ((men & white).bit_count() - (men & black).bit_count()) for men, n in kinds)


def shannons(rules):
    return sum(weight * LEADS[name](rules) for name, weight in shannon.weights.items())


def lazily(board, evaluate, depth, *watch):
    search = alphabeta(lambda board: evaluate(board.thawed()))
    return pipe(board, game_tree, *watch, prune(depth), search)


def timed(work):
    start = perf_counter()
    return work(), perf_counter() - start


def cost(boards, evaluate, is_over, depth, rounds):
    def both(board):
        _, lazy = timed(lambda: lazily(board, evaluate, depth))
        return lazy, timed(lambda: push_and_pop(board.thawed(), evaluate, is_over, depth))[1]

    totals = [[*map(sum, zip(*map(both, boards), strict=True))] for _ in range(rounds)]
    ratios = [lazy / by_hand for lazy, by_hand in totals]
    print(
        f"{evaluate.__name__}, {is_over.__name__}: {median(ratios):.2f}× "
        f"({min(ratios):.2f} to {max(ratios):.2f}), {totals[0][1]:.1f} s by hand",
        flush=True,
    )


def require_the_same_search(boards, depth):
    for board in boards:
        counts = Counts()
        result = lazily(board, counting_men, depth, count_built(counts))
        value, positions = push_and_pop(board.thawed(), counting_men, by_the_rules, depth)
        assert positions == counts.built, board
        assert result.decided or result.value == (value if board.thawed().turn else -value), board


def lines(board, depth):
    moves = board.moves()
    return len(moves) if depth == 1 else sum(lines(board.play(each), depth - 1) for each in moves)


def perft(most):
    counts = [
        (problem.board.unclocked(), int(opcode[1:]), int(count))
        for problem in read_problems(DATA / "perft.epd")
        for opcode, count in problem.operations.items()
    ]
    tried = [each for each in counts if each[2] <= most]
    wrong = [each for each in tried if lines(*each[:2]) != each[2]]
    print(f"perft: {len(tried) - len(wrong)} of {len(tried)} match, out of {len(counts)}", *wrong)
    assert not wrong


def table(men):
    solved, seconds = timed(lambda: retrograde(*endings(men)))
    longest = max(verdict.distance or 0 for verdict in solved.verdicts())
    print(
        f"{men}: {len(solved):,} positions, mate in {longest // 2} moves at most, {seconds:.0f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--positions", type=int, default=24, help="of Bratko and Kopec's")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--lines", type=int, default=1_000_000, help="the largest perft to try")
    parser.add_argument("--tables", nargs="*", default=["KQK", "KRK"])
    options = parser.parse_args()
    problems = list(read_problems(DATA / "bratko-kopec.epd"))[: options.positions]
    boards = [problem.board for problem in problems]
    print(f"python-chess {chess.__version__}, depth {options.depth}")
    require_the_same_search(boards, options.depth)
    for is_over in by_the_rules, carelessly:
        for evaluate in shannons, counting_men:
            cost(boards, evaluate, is_over, options.depth, options.rounds)
    perft(options.lines)
    for men in options.tables:
        table(men)


if __name__ == "__main__":
    main()
