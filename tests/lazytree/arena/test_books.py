import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from games import connect4, othello, tictactoe
from lazytree import MAX, MIN, LazytreeError, tuned
from lazytree.arena import (
    Book,
    Seat,
    at_random,
    book_from_games,
    book_from_search,
    match,
    tournament,
    with_book,
)
from lazytree.endgames import retrograde
from lazytree.errors import PipelineError
from lazytree.search import BestMoves
from tests.lazytree.arena.entrants import first_move, raises

SAMPLES = Path(__file__).parents[2] / "samples"
X_WINS, O_WINS, DRAWN = "4 1 0 8 3 5 6", "1 4 7 0 8 6 2 3", "4 0 8 2 1 7 3 5 6"


def shares(book, state):
    return {each.move: pytest.approx(each.share) for each in book.moves(state)}


def test_a_move_is_weighted_by_the_points_that_it_earned_its_player():
    book = book_from_games(tictactoe.Board(), [X_WINS, X_WINS, O_WINS, DRAWN])
    assert book.moves(tictactoe.Board()) == [(4, 1, 3, pytest.approx(2 / 3))]
    assert shares(book, tictactoe.Board.parse("4")) == dict.fromkeys([0, 2, 6, 8], 0.25)
    assert book.moves(tictactoe.Board.parse("1")) == [(4, 1, 1, -1)]


def test_two_ways_to_a_position_share_its_moves():
    book = book_from_games(connect4.Board(), ["1 2 3 4", "3 2 1 5", "3 2 1 5"])
    assert shares(book, connect4.Board.parse("123")) == {5: 2 / 3, 4: 1 / 3}


def test_a_mirror_image_gets_the_mirrored_move():
    book = book_from_games(othello.Board(), ["f5d6c3"])
    images = {"f5d6": "c3", "e6f4": "c3", "d3c5": "f6", "c4e3": "f6"}
    assert {line: book.moves(othello.Board.parse(line))[0].move for line in images} == images


def test_plies_and_min_games_trim_a_book():
    lines = ["f5d6c3", "f5d6c4", "f5f6e6"]
    assert len(book_from_games(othello.Board(), lines, max_plies=2)) == 2
    common = book_from_games(othello.Board(), lines, min_games=2)
    assert (len(common), shares(common, othello.Board.parse("f5"))) == (2, {"d6": 1})


def test_the_xot_list_makes_a_book_with_its_own_frequencies(data):
    lines = (data / "othello" / "xot" / "xot-small.txt").read_text().split()
    replies = Counter(line[2:4] for line in lines)
    book = book_from_games(othello.Board(), lines, max_plies=2)
    assert {each.move: each.games for each in book.moves(othello.Board.parse("f5"))} == replies


def test_a_tournaments_records_make_a_book():
    players = {"a": at_random(), "b": at_random()}
    records = list(tournament(othello.Board4(), players, games=10))
    mean = sum(each.outcome for each in records) / 10
    assert book_from_games(othello.Board4(), records).moves(othello.Board4())[0][2:] == (10, mean)


def test_a_bad_game_is_named():
    with pytest.raises(LazytreeError, match='game 2, move 2: "a1" is not legal'):
        book_from_games(othello.Board(), ["f5", "f5a1"])


def test_a_player_keeps_to_its_book_by_the_shares_and_then_thinks():
    book = book_from_games(othello.Board(), ["f5d6", "f5d6", "f5d6", "f5f6"])
    learned = with_book(first_move, book)
    state = othello.Board.parse("f5")
    replies = Counter(Seat(Random(seed)).ask(learned, state) for seed in range(400))
    assert set(replies) == {"d6", "f6"}
    assert 265 < replies["d6"] < 335
    assert Seat(Random(0)).ask(learned, state.play("d6")) == "c3"


def test_a_searched_book_answers_every_reply_with_a_best_move():
    table, ranker = retrograde(tictactoe.Board()), tuned(driver=BestMoves())
    book = book_from_search(tictactoe.Board(), ranker, max_plies=9)

    def follow(state, side):
        moves = state.moves()
        if moves and state.turn is side:
            moves = [each.move for each in book.moves(state)]
            assert moves
            assert {table[state.play(move)].outcome for move in moves} == {table[state].outcome}
        for move in moves[:3]:
            follow(state.play(move), side)

    follow(tictactoe.Board(), MAX)
    follow(tictactoe.Board(), MIN)
    tally = match(tictactoe.Board(), with_book(raises, book), at_random(), games=40, plies=0)
    assert (tally.losses, tally.forfeits) == (0, 0)


def test_an_interrupted_search_resumes_and_searches_the_rest_once(tmp_path):
    searched, stop = [], iter([5])

    def search(state):
        if len(searched) == 5 and next(stop, None):
            raise KeyboardInterrupt
        searched.append(state.canonical())
        return first_move(state)

    def made(**settings):
        return book_from_search(othello.Board(), search, max_plies=5, **settings)

    with pytest.raises(KeyboardInterrupt):
        made(path=tmp_path / "book")
    assert len(Book.load(tmp_path / "book")) == 5
    earlier = searched.copy()
    searched.clear()
    book = made(path=tmp_path / "book")
    assert searched[:5] == earlier  # to see that the search is the same
    assert len(searched) == len(set(searched)) == len(book)
    searched.clear()
    assert book == Book.load(tmp_path / "book") == made()
    searched.clear()
    with pytest.raises(LazytreeError, match="slack is 0 there and 1 here"):
        made(path=tmp_path / "book", slack=1)


def test_a_search_that_fails_is_reported_with_its_position():
    with pytest.raises(LazytreeError, match=r"the search raised ZeroDivisionError.*at Board"):
        book_from_search(tictactoe.Board(), raises)


def test_files_of_version_1_open_whole():
    from_games = book_from_games(tictactoe.Board(), [X_WINS, O_WINS, DRAWN])
    assert Book.load(SAMPLES / "book-v1-tictactoe.json") == from_games
    searched = book_from_search(
        othello.Board(), tuned(othello.weighted_discs, depth=2), max_plies=3
    )
    assert Book.load(SAMPLES / "book-v1-othello.json") == searched


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda book: book | {"version": 3}, "version 3.*upgrade"),
        (lambda book: book | {"positions": {}}, "checksum"),
        (lambda book: book | {"positions": {"a": {"b": [0, 1, 1]}}}, "malformed"),
        (lambda book: book | {"settings": None}, "no settings"),
        (lambda book: book | {"format": "lazytree endgame table"}, "not a lazytree opening book"),
    ],
)
def test_a_damaged_book_is_refused(tmp_path, damage, cause):
    stored = json.loads((SAMPLES / "book-v1-othello.json").read_text())
    (tmp_path / "book").write_text(json.dumps(damage(stored)))
    with pytest.raises(LazytreeError, match=cause):
        Book.load(tmp_path / "book")


def test_a_book_of_another_game_or_a_path_is_refused():
    with pytest.raises(LazytreeError, match=r"the book is for games\.othello.*not games\.connect4"):
        Book.load(SAMPLES / "book-v1-othello.json").moves(connect4.Board())
    with pytest.raises(PipelineError, match=r"Book\.load"):
        with_book(first_move, "book.json")
