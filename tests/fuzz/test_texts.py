"""What people type: positions, moves, trees, matrices, options and players."""

import shutil
from functools import partial
from itertools import islice
from random import Random
from types import SimpleNamespace

import click
import pytest
from hypothesis import strategies as st

from games.backgammon.gnu_ids import read_match_id, read_position_id
from lazytree import CHANCE, LazytreeError, from_nested, replay
from lazytree.arena.playing import read_opening
from lazytree.catalogue import players
from lazytree.cli import options
from lazytree.cli import terminal as human
from lazytree.cli.terminal import terminal
from lazytree.commands import table, train
from lazytree.engines import located
from lazytree.hidden.matrix_files import parse_lists
from lazytree.states.notation import read_position
from tests.fuzz.fuzzing import GAMES, SAMPLES, finished, fuzz, game_named
from tests.fuzz.strategies import VALUES, texts

KALAH = f"{SAMPLES.parents[1] / 'docs' / 'kalah.py'}:Board"
OTHERS = ["openspiel:tic_tac_toe", "openspiel:pig", pytest.param(KALAH, id="kalah")]
POSITIONS = {
    "akq": ["bet=1/2: Q K bet call"],
    "backgammon": [
        "4HPwATDgc/ABMA Black 31",
        "4HPwATDgc/ABMA:cAkAAAAAAAAA",
        "1) 21: 24/21 33: 8/5(2) 6/3(2)",
    ],
    "checkers": ["W:W27,19,K13:BK30,12,5-7:H12", "1. 11-15 22-18! {a} 2. 15x22 1-0"],
    "chess": [
        "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9",
        "4k3/8/8/8/8/8/8/4K2R w K - bm O-O; hmvc 3; fmvn 9;",
        '[FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"] 1. a8=Q+ {a} e8e7 $1 1-0',
    ],
    "connect4": ["5x4: 1 2 3", "4x4\n....\n....\n.O..\n.XX.\n1234\nO to move"],
    KALAH: ["3 3 10 0 / 3 3 3 0 / S"],
    "kuhn": ["bet=2.5: K Q check"],
    "leduc": ["suits Js Kh bet call [Qs] bet"],
    "nim": ["1 3 5 7"],
    "othello": ["1. F5 D6 2. c3d3", f"{'-' * 27}OX------XO{'-' * 27} X"],
    "othello4": ["  A B C D\n1 - - - -\n2 - O X -\n3 - X O -\n4 - - - -\nBlack to move"],
    "pig": ["to 50: 30+8 - 41"],
    "tictactoe": ["X.O/.X./..."],
    "wumpus": ["wumpus 1,3 gold 2,3 pits 3,1 3,3: north"],
}
NOTATIONS = {
    from_nested: ["[[3, 12], [2, -4.5e1]]", "MAX(MIN(1, ½), CHANCE(1/4: 3, 75%: 7))"],
    parse_lists: ["[[1, -2], [1/3, 0.5]]", "[1 2; 3 4]"],
    read_position_id: ["4HPwATDgc/ABMA"],
    located: ["sh -c 'a b' ~/c"],
    read_match_id: ["cAkAAAAAAAAA"],
}
OPTIONS = {
    "read_bounds": ["-1,1", "[0.5 to 2]"],
    "read_depth": ["4"],
    "read_depths": ["2-4", "1..3"],
    "read_limit": ["1,000,000"],
    "read_number": ["2", "0.5"],
    "read_seconds": ["0.5s", "1e-3"],
}
SPECS = {
    "othello": [
        "alphabeta:depth=4,slack=2,evaluator=weights-v1-othello.json",
        "tuned:seconds=0.5,nodes=100,book=book-v1-othello.json",
        "mcts:simulations=10,exploration=1.4,size=99",
        "monte_carlo:games=2,blunder=0.1,name=Al",
        "engine:depth=2",
        "human",
    ],
    "checkers": ["samuel:depth=2", "rote:depth=1,memory=memory-v1-checkers.json"],
    "chess": ["turochamp", "shannon_b:depth=2,width=3"],
    "kuhn": ["equilibrium", "sampling:samples=2"],
    "pig": ["hold_at:stake=20", "expectimax:depth=2,draws=2"],
}


def random_line(state):
    """Some positions of a game, each with the name of the move that is played there."""
    random = Random(0)
    while moves := list(state.moves()):
        yield state, str(move := random.choice(moves))
        state = state.play(move)


@pytest.mark.parametrize("name", [*GAMES, *OTHERS])
def test_positions(name):
    """A game with no row in the table, such as a new one, is seeded by its own moves."""
    start = game_named(name).position(None)
    line = " ".join(move for _, move in islice(random_line(start), 6))
    for seed in (seeds := [line, *POSITIONS.get(name, ())]):
        read_position(start, seed)
    fuzz(lambda text: repr(read_position(start, text)), texts(seeds))


@pytest.mark.parametrize("name", [*GAMES, *OTHERS])
def test_moves(name):
    """`replay` calls the game's `parse_move`, and for a text its `split_moves` too."""
    states, moves = zip(*islice(random_line(game_named(name).position(None)), 30), strict=True)
    readers = st.sampled_from([replay, read_opening, lambda at, text: replay(at, [text])])

    def cases(ply):
        seeds = [moves[ply], " ".join(moves[ply : ply + 4])]
        return st.builds(partial, readers, st.just(states[ply]), texts(seeds))

    fuzz(lambda case: case(), st.one_of([cases(ply) for ply in range(0, len(moves), 3)]))


@pytest.mark.parametrize("read", NOTATIONS)
def test_notations(read):
    finished(map(read, NOTATIONS[read]))
    fuzz(read, texts(NOTATIONS[read]))


def test_nested_lists():
    fuzz(from_nested, st.recursive(st.sampled_from(VALUES), st.lists))


@pytest.mark.parametrize("name", [name for name in vars(options) if name.startswith("read_")])
def test_options(name):
    read = getattr(options, name)
    read = partial(read, "slack") if name == "read_number" else read
    finished(map(read, OPTIONS[name]))
    fuzz(read, texts(OPTIONS[name]), click.BadParameter)


@pytest.mark.parametrize("name", SPECS)
def test_specs(name, monkeypatch):
    """No player is asked to move, and a spec that names code or a program is only split."""
    game = game_named(name)
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    monkeypatch.setattr(players, "load", pytest.fail)
    monkeypatch.setattr(players, "load_function", pytest.fail)
    for seed in SPECS[name]:
        human.read_player(game, seed)
    fuzz(
        lambda spec: players.runs_a_file(spec) or human.read_player(game, spec), texts(SPECS[name])
    )


def test_layers():
    assert train._read_layers("128x32") == [128, 32]
    fuzz(train._read_layers, texts(["128x32", "8, 4"]), click.BadParameter)


@pytest.mark.parametrize(("name", "seed"), [("checkers", "2"), ("chess", "KQ vs K")])
def test_pieces(name, seed, monkeypatch):
    """Only the reading of them, since the endings take seconds to list."""
    endings = game_named(name).offer("ENDINGS")
    game = SimpleNamespace(offer=lambda _: lambda pieces: islice(endings(pieces), 1))
    monkeypatch.setattr(table, "refuse_options", lambda *_: None)
    assert table._endings(game, seed)
    fuzz(partial(table._endings, game), texts([seed]), (LazytreeError, click.BadParameter))


@pytest.mark.parametrize("name", GAMES)
def test_what_a_person_types_in_a_game(name, monkeypatch):
    line = random_line(game_named(name).position(None))
    state, move = next(each for each in line if each[0].turn is not CHANCE)

    def answer(typed):
        lines = iter([typed])
        monkeypatch.setattr(human, "read_line", lambda *_: next(lines, None))
        return human.ask(terminal(), state, ["hint", "save", "quit"])

    assert str(answer(move)) == move
    fuzz(answer, texts([move, "save a.jsonl"]), error=())
