"""Positions and moves that look alike are told apart, or refused."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import pytest
from attrs import evolve, frozen

from lazytree import MAX, LazytreeError, alphabeta, game_tree, replay, tuned
from lazytree.arena import Book, at_random, book_from_search, play
from lazytree.endgames import EndgameTable, retrograde
from lazytree.hidden import cfr_plus
from lazytree.learn import Memory, by_rote, studied
from lazytree.observe import trace
from lazytree.parallel import split
from lazytree.records import GameRecord
from lazytree.search import BestMoves, zero


@dataclass(frozen=True)
class Man:
    side: int


@dataclass(frozen=True)
class King:
    side: int


class Token:
    """Its repr says nothing of it."""

    def __init__(self, rank):
        self._rank, self._cache = rank, None

    def __eq__(self, other):
        return type(other) is type(self) and self._rank == other._rank

    def __hash__(self):
        return hash(self._rank)

    def __repr__(self):
        return "<token>"


class Crown(Token):
    pass


class Vague(Token):
    def __repr__(self):
        return f"<token of size {len(self._rank)}>"


Low, High = Enum("Low", "PIECE"), Enum("High", "PIECE")
Pawn, Queen = NamedTuple("Pawn", [("side", int)]), NamedTuple("Queen", [("side", int)])


def pieces(man, king):
    """Choose a piece, and go. The king wins."""

    @frozen
    class Pieces:
        piece: object = None
        done: bool = False
        turn, draw_value = MAX, 0

        def moves(self):
            return [] if self.done else ["man", "king"] if self.piece is None else ["go"]

        def play(self, move):
            return evolve(self, done=True) if move == "go" else Pieces((man, king)[move == "king"])

        def outcome(self):
            return (1 if self.piece is king else -1) if self.done else None

    return Pieces()


def by_table(start, path):
    retrograde(start).save(path)
    table = EndgameTable.load(path)
    return [move for move in start.moves() if table[start.play(move)].winner is MAX]


def by_book(start, path):
    book_from_search(start, tuned(depth=3), path=path)
    return [each.move for each in Book.load(path).moves(start)]


def by_memory(start, path):
    studied([start.play("man"), start.play("king")], zero, Memory()).save(path)
    return [by_rote(zero, Memory.load(path), depth=1)(start).move]


stores = pytest.mark.parametrize("best_moves", [by_table, by_book, by_memory])


@stores
@pytest.mark.parametrize(
    "pair",
    [
        (Man(1), King(1)),
        ((0, Man(1)), (0, King(1))),
        (frozenset({Man(1)}), frozenset({King(1)})),
        (Low.PIECE, High.PIECE),
        (Token(1), Crown(1)),
        (Token(1), Token(2)),
    ],
)
def test_stored_work_tells_the_pieces_apart(best_moves, pair, tmp_path):
    assert best_moves(pieces(*pair), tmp_path / "work.json") == ["king"]


@stores
@pytest.mark.parametrize(
    ("pair", "cause"), [((Vague("a"), Vague("b")), "look alike"), ((Pawn(1), Queen(1)), "equals")]
)
def test_pieces_that_no_name_tells_apart_are_refused(best_moves, pair, cause, tmp_path):
    with pytest.raises(LazytreeError, match=cause):
        best_moves(pieces(*pair), tmp_path / "work.json")


@dataclass(frozen=True)
class Bet:
    amount: int

    def __str__(self):
        return "bet"


@frozen
class Bets:
    result: object = None
    turn = MAX

    def moves(self):
        return [Bet(5), Bet(-5)] if self.result is None else []

    def play(self, move):
        return Bets(move.amount)

    def outcome(self):
        return self.result


def on_workers(start):
    with ThreadPoolExecutor(2) as executor:
        return split(tuned(), executor)(start)


@pytest.mark.parametrize(
    "work",
    [
        on_workers,
        lambda start: GameRecord.of(play(start, at_random())),
        lambda start: replay(start, "bet"),
        lambda start: list(trace(start, game_tree, alphabeta())),
        lambda start: next(cfr_plus(game_tree(start))),
    ],
)
def test_whatever_knows_a_move_by_its_name_refuses_two_of_one_name(work):
    with pytest.raises(LazytreeError, match=r'Bet\(amount=5\) and Bet\(amount=-5\) .* "bet"'):
        work(Bets())


def test_a_search_needs_no_names():
    found = tuned(driver=BestMoves())(Bets())
    assert [(each.move, each.value) for each in found.ranking] == [(Bet(5), 5), (Bet(-5), -5)]


def test_a_transposition_table_refuses_named_tuples_that_are_equal_by_accident():
    with pytest.raises(LazytreeError, match="equals"):
        tuned()(pieces(Pawn(1), Queen(1)))
