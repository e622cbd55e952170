"""What each layer that guesses saves and costs, and the fits that ProbCut has for Othello."""

import argparse
import csv
import os
import platform
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from attrs import evolve
from engine import midgames, told
from more_itertools import flatten
from toolz import identity, last

from games import chess
from games.chess.records import read_problems
from games.othello import Board, endgame, patterns
from games.othello.midgame import FITS, quickest_patterns, shipped_model, stage_of
from games.othello.records import read_games
from lazytree import SearchMemory, alphabeta, game_tree, pipe, preset, replay
from lazytree.arena import standings, tournament
from lazytree.observe import Counting, watching
from lazytree.ordering import ByKey, update_hints
from lazytree.search import (
    Fit,
    budget,
    deepen,
    fit_probcut,
    futility,
    late_moves,
    null_move,
    probcut,
    pvs,
    transposition_table,
)

DATA = Path(os.environ.get("LAZYTREE_DATA", ""))
PAIRS = [(1, 3), (2, 4), (1, 5), (2, 6), (3, 7), (4, 8)]


def main():
    parts = {"othello": in_othello, "chess": in_chess}
    parts |= {each.__name__: each for each in (tactics, zugzwang, fit)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--positions", type=int)
    parser.add_argument("--depth", type=int)
    parser.add_argument("--games", type=int)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--jobs", type=int, default=2)
    options = vars(parser.parse_args())
    print(f"Python {platform.python_version()}, {platform.machine()}, {options}")
    if not (DATA / "othello").is_dir():
        print("skipped: LAZYTREE_DATA does not name the folder of public files")
        return
    with ProcessPoolExecutor(options.pop("jobs")) as executor:
        for part in options.pop("parts"):
            parts[part](executor, **{k: v for k, v in options.items() if v is not None})


def othello_layers(evaluate):
    return {
        None: [],
        "null_move": [null_move()],
        "late_moves": [late_moves()],
        "futility": [futility(evaluate, 1, depth=60, ordered=True)],
        "probcut": [probcut(shipped_model())],
    }


@preset
def othello_search(name, depth=None, seconds=None):
    (evaluate, order), hint = quickest_patterns(), SearchMemory().table_moves
    layers = [pvs(), *othello_layers(evaluate)[name], update_hints(hint), transposition_table()]
    results = deepen(alphabeta(evaluate, layers), depth)
    return game_tree(order=[order, hint]), budget(seconds=seconds), results, last


@preset
def chess_search(name, depth=None, seconds=None):
    memory = SearchMemory()
    history, killers, table_moves = hints = memory.history, memory.killers, memory.table_moves
    layers = [pvs(), *[null_move()] * bool(name), update_hints(*hints), transposition_table()]
    results = deepen(alphabeta(chess.material, layers), depth, horizon=chess.until_quiet)
    tree = game_tree(order=[history, killers, ByKey(), table_moves])
    return tree, budget(seconds=seconds), results, last


def counted(search, board):
    with watching(Counting()) as work:
        move = search(board).move
    return work.built, str(move)


def rows(executor, search, names, boards, depth, seconds, start, judge=identity, **settings):
    def found(name):
        return zip(*executor.map(partial(counted, search(name, depth)), boards), strict=True)

    built, moves = found(None)
    print(f"no guess: {sum(built):,} boards at depth {depth} in {len(boards)} positions")
    for name in names:
        fewer, others = found(name)
        changed = sum(a != b for a, b in zip(moves, others, strict=True))
        print(f"{name}: {sum(built) / sum(fewer):.1f} times fewer, {changed} moves change")
        if settings["games"]:
            players = {str(each): search(each, seconds=seconds) for each in (name, None)}
            games = list(tournament(start, players, executor=executor, **settings))
            assert not any(each.forfeiter for each in games)
            tally = standings(map(judge, games))[name]
            print(f"  at {seconds} s a move: {told(tally)}", flush=True)


def in_othello(executor, positions=100, depth=8, games=200, seconds=0.03):
    names = list(filter(None, othello_layers(patterns)))
    othello_search(None, 1)(Board())  # compiles before the workers begin
    settings = {
        "games": games,
        "openings": (DATA / "othello/xot/xot-small.txt").read_text().split(),
    }
    rows(executor, othello_search, names, midgames(positions), depth, seconds, Board(), **settings)


def by_material(game):
    """A game that is cut short goes to a side that is two pawns or more ahead."""
    if game.outcome is not None:
        return game
    *_, (_, _, end) = game.replayed(chess.Board())
    lead = pipe(end, game_tree, chess.until_quiet(0), alphabeta(chess.material)).value
    return evolve(game, points=1 if lead >= 2 else 0 if lead <= -2 else 0.5)


def in_chess(executor, positions=24, depth=4, games=48, seconds=0.5):
    boards = [each.board for each in read_problems(DATA / "chess/bratko-kopec.epd")][:positions]
    settings = {"games": games, "openings": [each.fen() for each in boards], "max_plies": 60}
    start, settings["judge"] = chess.Board(), by_material
    rows(executor, chess_search, ["null_move"], boards, depth, seconds, start, **settings)


def solves(search, problem):
    result = search(problem.board)
    return problem.is_solved_by(result.move), result.depth


def tactics(executor, positions=300, seconds=1, **_):
    problems = list(read_problems(DATA / "chess/win_at_chess_test.epd"))[:positions]
    searches = [chess_search(name, seconds=seconds) for name in (None, "null_move")]
    found = (zip(*executor.map(partial(solves, it), problems), strict=True) for it in searches)
    (plain, depths), (passing, deeper) = found
    gains = Counter((new > old) - (new < old) for old, new in zip(depths, deeper, strict=True))
    print(f"null_move finishes a greater depth in {gains[1]}, and a lesser one in {gains[-1]}")
    pairs = Counter(zip(plain, passing, strict=True))
    print(
        f"of {len(problems)} problems, {sum(plain)} are solved without null_move and "
        f"{sum(passing)} with it; {pairs[True, False]} only without, {pairs[False, True]} only with"
    )


def would_rather_pass(search, depth, board):
    """Both searches end at the same ply, as those of `null_move` would with no reduction."""
    moved, passed = search(None, depth)(board), search(None, depth - 1)(board.after_null_move())
    return (passed.value - moved.value) * board.turn.sign > 0


def solved(name, depth):
    return endgame()


def zugzwang(executor, positions=100, **_):
    def for_both_sides(moves):
        return [*midgames(positions - positions // 2, moves), *midgames(positions // 2, moves + 1)]

    problems = read_problems(DATA / "chess/win_at_chess_test.epd")
    suites = [*read_problems(DATA / "chess/bratko-kopec.epd"), *problems]
    for name, search, depth, boards in [
        (
            "chess",
            chess_search,
            3,
            [it.board for it in suites if it.board.after_null_move()][:positions],
        ),
        ("Othello midgames", othello_search, 6, for_both_sides(24)),
        ("Othello at 13 or 14 empty squares, exactly", solved, 1, for_both_sides(46)),
    ]:
        rather = sum(executor.map(partial(would_rather_pass, search, depth), boards))
        print(f"{name}: the mover would rather pass in {rather} of {len(boards)}")


def fit(executor, positions=600, depth=8, **_):
    """Write the fits again, from tournament positions and up to three random moves after them."""
    random = Random(0)
    files = (DATA / f"othello/wthor/WTH_{year}.wtb" for year in (2000, 2001, 2002))
    games = [each for each in flatten(map(read_games, files)) if len(each.moves) > 50]

    def strayed(game):
        board = replay(Board(), game.moves[: random.randrange(4, 44)])
        for _ in range(random.randrange(4)):
            board = board.play(random.choice(board.moves())) if board.moves() else board
        return board

    boards = [strayed(each) for each in random.sample(games, positions)]
    stages = [[each for each in boards if stage_of(each) == stage] for stage in range(4)]
    pairs = [pair for pair in PAIRS if pair[1] <= depth]
    fitting = partial(
        fit_probcut, search=partial(othello_search, None), pairs=pairs, stage=stage_of
    )
    models = list(executor.map(fitting, stages))
    with FITS.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Fit._fields)
        for model in models:
            writer.writerows([round(each, 3) for each in line] for line in model.fits)


if __name__ == "__main__":
    main()
