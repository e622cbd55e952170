import pytest
from attrs import frozen

from games import connect4, othello, tictactoe
from lazytree import (
    MAX,
    MIN,
    Counts,
    LazytreeError,
    Node,
    alphabeta,
    count_built,
    count_visited,
    game_tree,
    keep_first,
    pipe,
    prune,
    tuned,
)
from lazytree.ordering import ByKey, History, Killers, MoveStatistics, TableMoves, update_hints
from lazytree.records import GameRecord, RejectedGame
from lazytree.search import BestMoves, deepen
from tests.toys import moves_of, toy

MIDGAME = othello.Board.parse("f5d6c3d3c4f4f6f3e6e7d7g6")


def work(order, *hints):
    counts = Counts()
    search = alphabeta(othello.weighted_discs, update_hints(*hints))
    list(pipe(MIDGAME, game_tree(order=order), count_built(counts), deepen(search, 5)))
    return counts.built


def test_orders_apply_in_turn_so_the_last_has_the_last_word():
    orders = [ByKey(lambda board, cell: cell), ByKey(lambda board, cell: cell % 2)]
    assert moves_of(game_tree(tictactoe.Board(), order=orders)) == [7, 5, 3, 1, 8, 6, 4, 2, 0]


def test_an_order_may_drop_moves():
    tree = game_tree(tictactoe.Board(), order=lambda node, moves: moves[-2:])
    assert moves_of(tree) == [7, 8]


def test_by_key_uses_the_games_priority_if_it_has_one():
    assert moves_of(game_tree(connect4.Board(), order=ByKey())) == [4, 3, 5, 2, 6, 1, 7]
    squares = ["pass", "b2", "h5", "a8"]
    assert ByKey().arrange(Node(othello.Board()), squares) == squares[::-1]
    assert moves_of(game_tree(tictactoe.Board(), order=ByKey())) == list(range(9))


def test_ordering_moves_builds_no_board(monkeypatch):
    played, play = [], othello.Board.play
    statistics = MoveStatistics(othello.Board(), ["f5 d6 c3"])
    monkeypatch.setattr(othello.Board, "play", lambda *args: (played.append(1), play(*args))[1])
    hints, counts = [History(), Killers(), TableMoves()], Counts()
    tree = game_tree(MIDGAME, order=[statistics, ByKey(othello.takes_corner), *hints])
    search = alphabeta(othello.weighted_discs, update_hints(*hints))
    pipe(tree, prune(4), count_visited(counts), search)
    assert len(played) == counts.visited - 1


def test_type_b_on_moves_builds_only_the_moves_that_it_keeps():
    counts = Counts()
    tree = pipe(connect4.Board(), game_tree(order=ByKey()), count_built(counts), keep_first(3))
    assert (moves_of(tree), counts.built) == ([4, 3, 5], 4)


@pytest.fixture(scope="module")
def unordered_work():
    return work(())


@pytest.mark.parametrize("make", [History, Killers, TableMoves])
def test_each_hint_saves_boards_once_it_is_updated(make, unordered_work):
    hint = make()
    assert work(hint) == unordered_work > work(hint, hint)


def test_killers_are_the_last_two_good_moves_of_a_ply():
    killers, node = Killers(), Node(tictactoe.Board(), ply=3)
    for move in 5, 6, 7, 7:
        killers.update(node, move, depth=1)
    assert killers.arrange(node, [4, 5, 6, 7]) == [7, 6, 4, 5]
    assert killers.arrange(node, [4, 6]) == [6, 4]
    assert killers.arrange(Node(node.state, ply=2), [4, 5, 6, 7]) == [4, 5, 6, 7]


def test_history_weighs_depth_squared_and_keeps_the_sides_apart():
    history, ours, theirs = History(), Node(toy(MAX, 0)), Node(toy(MIN, 0))
    for move, depth in ("b", 2), ("b", 2), ("c", 3):
        history.update(ours, move, depth)
    assert history.arrange(ours, list("abc")) == list("cba")
    assert history.arrange(theirs, list("abc")) == list("abc")


def test_a_move_that_failed_low_is_no_hint():
    best, refuted = Killers(), toy(MAX, 1, 2)
    game = toy(MAX, 5, toy(MIN, refuted))
    pipe(game, game_tree, alphabeta(layers=update_hints(best)))
    assert best.arrange(Node(refuted, ply=2), [0, 1]) == [0, 1]


def test_table_moves_forget_the_most_crowded_ply_first():
    best, root = TableMoves(size=5), Node(toy(MAX, 0))
    leaves = [Node(toy(MAX, n), ply=3) for n in range(50)]
    for node in root, *leaves:
        best.update(node, "b", depth=2)
    known = [node for node in [root, *leaves] if best.arrange(node, ["a", "b"])[0] == "b"]
    assert (known[0], known[-1]) == (root, leaves[-1])
    assert len(known) <= 5


def test_statistics_rank_by_how_often_a_move_was_taken_when_it_could_be():
    # X took 0 twice in six chances, and 4 twice in four; O's moves are counted apart.
    statistics = MoveStatistics(tictactoe.Board(), ["4 1 0", "4 2 8", [5, 4, 3], "0 4"])
    assert statistics.arrange(Node(tictactoe.Board()), [1, 0, 4]) == [4, 0, 1]


def test_statistics_name_the_game_with_a_bad_move():
    with pytest.raises(LazytreeError, match='game 2, move 2: "4" is not legal'):
        MoveStatistics(tictactoe.Board(), ["4 0", "4 4"])


@frozen
class Listed:
    """A game whose moves cannot be hashed."""

    left: int = 6
    turn: object = MAX

    def moves(self):
        return [[n] for n in (1, 2, 3) if n <= self.left]

    def play(self, move):
        return Listed(self.left - move[0], MIN if self.turn is MAX else MAX)

    def outcome(self):
        return None if self.left else 1 if self.turn is MIN else -1


class Unequal(list):
    __eq__, __hash__ = object.__eq__, object.__hash__


class Fresh(Listed):
    """A game whose moves never equal one another."""

    def moves(self):
        return [Unequal(move) for move in super().moves()]


def test_moves_need_not_compare_equal():
    ranking = tuned(driver=BestMoves())(Fresh()).ranking
    assert [each.move[0] for each in ranking] == [2, 1, 3]


def test_moves_need_not_be_hashable():
    assert tuned()(Listed()).move == [2]


def test_a_bad_turn_is_named_under_hints_too():
    with pytest.raises(LazytreeError, match="turn is 'X' at ply 0"):
        tuned()(toy("X", 1, 2))


def test_statistics_refuse_a_game_that_its_reader_rejected():
    rejected = RejectedGame("games.txt", 7, None, "f5 is taken")
    with pytest.raises(LazytreeError, match=r"must be left out: games\.txt, game 7: f5 is taken"):
        MoveStatistics(othello.Board(), ["f5", rejected])


def test_statistics_read_a_transcript_and_a_record_alike():
    start, record = othello.Board(), GameRecord(moves=("f5", "d6", "c3"))
    for game in "1. F5D6 2. C3", record:
        assert MoveStatistics(start, [game]).arrange(Node(start), list(start.moves()))[0] == "f5"
