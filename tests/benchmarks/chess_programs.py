"""Turing's and Shannon's programs: against each other, on the test suites, and under a clock."""

import argparse
import os
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from time import monotonic

import chess
import chess.engine
from toolz import last

from games.chess import (
    Board,
    plausibility,
    selective,
    shannon,
    shannon_a,
    shannon_b,
    turochamp,
    until_quiet,
)
from games.chess.records import read_problems
from lazytree import Counts, alphabeta, count_built, game_tree, prune, tuned
from lazytree.arena import standings, tournament
from lazytree.engines import located
from lazytree.ordering import ByKey
from lazytree.parallel import Processes
from lazytree.search import budget, deepen

DATA = Path(os.environ.get("LAZYTREE_DATA", "")) / "chess"
PROGRAMS = {
    "turochamp": turochamp,
    "shannon_a": shannon_a,
    "shannon_b": shannon_b,
    "tuned": partial(tuned, shannon, depth=3, horizon=until_quiet),
}


def within(nodes, cut):
    results = deepen(alphabeta(shannon), horizon=cut)
    return [game_tree(order=ByKey(plausibility)), budget(nodes=nodes), results, list, last]


def pairs(nodes):
    return {
        "b-a": (within(nodes, selective), within(nodes, prune)),
        "quiescence-a": (within(nodes, until_quiet), within(nodes, prune)),
        "turochamp-a": (turochamp(), shannon_a()),
        "turochamp-b": (turochamp(), shannon_b()),
    }


def duel(name, options):
    players = dict(zip(("first", "second"), pairs(options.nodes)[name], strict=True))
    settings = {"games": options.games, "plies": 4, "max_plies": options.plies}
    path = options.output and options.output / f"{name}.jsonl"
    with Processes(options.jobs) as executor:
        records = list(tournament(Board(), players, executor=executor, path=path, **settings))
    tally, reasons = standings(records)["first"], Counter(each.reason for each in records)
    low, high = tally.score_interval
    print(f"{name}: {tally}, {tally.score:.1%} ({low:.1%} to {high:.1%}); {reasons}", flush=True)


def suite(name, most):
    problems = list(read_problems(DATA / name))[:most]
    for title, program in PROGRAMS.items():
        counts = Counts()
        search = program(watch=count_built(counts))
        solved = sum(each.is_solved_by(search(each.board).move) for each in problems)
        boards = counts.built / len(problems)
        print(f"{name}: {title} {solved} of {len(problems)}, {boards:,.0f} boards each", flush=True)


def mates(most):
    boards = [each.board for each in read_problems(DATA / "mate2.fen")][:most]
    with chess.engine.SimpleEngine.popen_uci(located("stockfish")) as stockfish:
        scores = [stockfish.analyse(each.thawed(), chess.engine.Limit(depth=18)) for each in boards]
    moves = [each["score"].relative.mate() for each in scores]
    print(f"mate2.fen: Stockfish mates in {Counter(moves)}")
    in_two = [board for board, n in zip(boards, moves, strict=True) if n == 2]
    for title, program in PROGRAMS.items():
        results = map(program(), in_two)
        found = sum(each.decided and each.value and len(each.line) == 3 for each in results)
        print(f"mate2.fen: {title} {found:.0f} of {len(in_two)}", flush=True)


def timed_game(we_are, seconds, increment):
    ours = [sys.executable, "-m", "lazytree", "engine", "chess"]
    rules, left, least = chess.Board(), dict.fromkeys(chess.COLORS, seconds), seconds
    opened = chess.engine.SimpleEngine.popen_uci
    with opened(ours) as lazytree, opened(located("stockfish")) as stockfish:
        stockfish.configure({"Skill Level": 0})
        while not rules.is_game_over(claim_draw=True):
            clocks = {"white_clock": left[chess.WHITE], "black_clock": left[chess.BLACK]}
            limit = chess.engine.Limit(**clocks, white_inc=increment, black_inc=increment)
            began = monotonic()
            move = (lazytree if rules.turn == we_are else stockfish).play(rules, limit).move
            left[rules.turn] -= monotonic() - began
            least = min(least, left[we_are])
            assert move in rules.legal_moves
            assert least > 0
            left[rules.turn] += increment
            rules.push(move)
    result = rules.result(claim_draw=True)
    print(
        f"{seconds:g}+{increment:g} as {chess.COLOR_NAMES[we_are]}: {result} "
        f"in {rules.fullmove_number} moves, with never less than {least:.1f} s",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(pairs(1))}, suites or clocks")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--nodes", type=int, default=1000, help="for a move, at equal nodes")
    parser.add_argument("--plies", type=int, default=300, help="after which a game is drawn")
    parser.add_argument("--problems", type=int, default=300, help="the most of each suite")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--output", type=Path, help="a folder for the games, so that a run resumes")
    options = parser.parse_args()
    for part in options.parts or [*pairs(1), "suites", "clocks"]:
        if part == "suites":
            suite("bratko-kopec.epd", options.problems)
            suite("win_at_chess_test.epd", options.problems)
            mates(options.problems)
        elif part == "clocks":
            for side in chess.COLORS:
                for seconds, increment in (30, 0.3), (10, 0), (2, 0):
                    timed_game(side, seconds, increment)
        else:
            duel(part, options)


if __name__ == "__main__":
    main()
