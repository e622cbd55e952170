"""Files that people or other programs wrote, and those that lazytree stored."""

import gzip
import json
from functools import partial
from pathlib import Path
from struct import pack

import pytest

from games import othello
from lazytree.arena import Book
from lazytree.catalogue.game_files import playable_games, read_openings
from lazytree.endgames import EndgameTable
from lazytree.hidden.matrix_files import read_matrix
from lazytree.learn.datasets import read_scored_moves
from lazytree.learn.rote import Memory
from lazytree.learn.runs import Checkpoints
from lazytree.records import RejectedGame, read_records
from lazytree.storage import formats
from lazytree.storage.formats import Format
from tests.fuzz.fuzzing import SAMPLES, finished, fuzz, game_named, saved
from tests.fuzz.strategies import contents, stored

CELLS = f"{'-' * 27}OX------XO{'-' * 27}"
WTHOR = pack("<BxxxIHHBBBxHHHBB60s", 20, 1, 0, 2001, 8, 0, 22, 1, 2, 3, 33, 32, bytes([56, 64, 33]))
GGF = f"(;GM[Othello]PB[a]TY[8]TI[5:00]RE[+2.000]BO[8 {CELLS} X]B[f5//0.01]W[d6/-1/1:02];)"
OBF = f"% a title\n{CELLS} X; F5:+0; d3:-2;\n"
EPD = '# a title\n4k3/8/8/8/8/8/8/4K2R w K - bm O-O; am Rh2; id "one"; hmvc 3;\n'
GAME_FILES = {
    "othello wthor": [WTHOR],
    "othello ggf": [GGF, "(;GM[Othello]TY[8]B[d3];)"],
    "othello obf": [OBF],
    "othello pgn": [f'[Black "a"]\n[Result "33-31"]\n[FEN "{CELLS} X"]\n1. F5 {{a}} D6 33-31\n'],
    "othello transcripts": ["Some games\nf5d6c3 # one\n-----\nF5 F6\n"],
    "checkers pdn": [
        '[GameType "21"]\n[FEN "B:W18,32:B15,K1"]\n1. 15x22 {a} (1. 1-5) 32-28 1-0\n',
        "1. 11-15 22-18 1/2-1/2\n1. 9-13 *\n",
    ],
    "chess pgn": [
        '[White "a"]\n[Result "1-0"]\n\n1. e4 {a} e5 $1 (1... c5) 2. Nf3 ; b\n1-0\n',
        '[FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"]\n1. a8=Q+ *\n',
    ],
    "chess epd": [EPD],
    "backgammon transcripts": ["31: 8/5 6/5 64: 24/14\n"],
    "connect4 transcripts": ['Some games\n"4 4 5",\n1212121\n'],
}
MATRICES = [
    "A title\n,left,right\nup,1,-1/2\ndown,0.5,3\n",
    "| | a | b |\n|---|---|---|\n| c | 1 | 2,5 |\n| d | 3 | 4 |\n",
    "# a remark\n1 2\n3 4\n",
    "[[1, 2],\n [3, 4]]\n",
]
SCORES = ['position,move,score\n,f5,1.5\n"f5 d6",c3,-2\n', "Move;Score;Position\nd6;0,5;f5\n"]


def used_book(path):
    book = Book.load(path)
    return repr(book), book.moves(
        game_named("tictactoe" if "tic" in book.game else "othello").board()
    )


def used_table(path):
    return [verdict.winner for verdict in EndgameTable.load(path).verdicts()]


def used_weights(name, path):
    name = "othello4" if b"Board4" in path.read_bytes() else name
    return repr(game_named(name).evaluator(str(path.replace("input.json"))))


def replayed_games(path):
    records = list(read_records(path))
    finished(playable_games(path, game_named("othello4")))
    return [record.fields() for record in records]


def resumed(path):
    """As the settings of a training that has done some work."""
    path.replace("settings.piece.gz")
    (checkpoints := Checkpoints(Path())).save("work", [])
    checkpoints.begin(json.loads(samples("checkpoints*/settings*")[0])["data"], othello.Board4())


STORED = {
    formats.GAMES_FILE: ("games-*-tournament*", replayed_games),
    formats.BOOK_FILE: ("book-*-[ot]*", used_book),
    formats.TABLE_FILE: ("endgames-*", used_table),
    formats.LINEAR_FILE: ("weights-*", partial(used_weights, "othello")),
    formats.NETWORK_FILE: ("network-*", partial(used_weights, "backgammon")),
    formats.MEMORY_FILE: ("memory-*", lambda path: repr(Memory.load(path))),
    formats.CHECKPOINT_FILE: ("checkpoints*/settings*", resumed),
}


def samples(pattern):
    found = (path.read_bytes() for path in sorted(SAMPLES.glob(pattern)))
    return [(gzip.decompress(each) if each[0] == 0x1F else each).decode() for each in found]


def fuzz_file(read, seeds, inputs=contents):
    for seed in seeds:
        found = finished(read(saved(seed)))
        assert not (isinstance(found, list) and any(isinstance(x, RejectedGame) for x in found))
    fuzz(lambda content: read(saved(content)), inputs(seeds))


@pytest.mark.parametrize("kind", GAME_FILES)
def test_games(kind):
    fuzz_file(partial(playable_games, game=game_named(kind.split()[0])), GAME_FILES[kind])


@pytest.mark.parametrize(("name", "seed"), [("othello", OBF), ("chess", EPD)], ids=["obf", "epd"])
def test_problems(name, seed):
    fuzz_file(game_named(name).offer("RECORDS").read_problems, [seed])


@pytest.mark.parametrize("kind", ["othello pgn", "checkers pdn", "connect4 lines"])
def test_openings(kind):
    seeds = GAME_FILES.get(kind, ["Some openings\n4 4 5 # one\n7x6: 12\n"])[:1]
    fuzz_file(partial(read_openings, game=game_named(kind.split()[0])), seeds)


@pytest.mark.parametrize("name", ["WTHOR.JOU", "WTHOR.TRN"])
def test_the_lists_of_names_beside_a_wthor_file(name):
    Path("games.wtb").write_bytes(WTHOR)

    def read(path):
        path.replace(name)
        return playable_games(Path("games.wtb"), game_named("othello"))

    fuzz_file(read, [bytes(16) + b"Tastet Marc".ljust(26, b"\0") * 4])


def test_matrices():
    fuzz_file(read_matrix, MATRICES)


def test_scored_moves():
    fuzz_file(partial(read_scored_moves, start=othello.Board()), SCORES)


@pytest.mark.parametrize(
    "kind",
    [each for each in vars(formats).values() if isinstance(each, Format)],
    ids=lambda each: each.name,
)
def test_stored_formats(kind):
    """A new format fails here until it has a row in the table."""
    if kind is formats.NETWORK_FILE:
        pytest.importorskip("numpy")
    pattern, read = STORED[kind]
    fuzz_file(read, samples(pattern), stored)
