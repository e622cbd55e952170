"""Proof-number search, against brute force, known rules and published scores."""

from dataclasses import dataclass, field
from functools import cache, partial, reduce
from itertools import count, product
from operator import xor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toolz import last

from games import connect4, nim, pig, tictactoe
from lazytree import (
    MAX,
    MIN,
    Counts,
    Fact,
    LazytreeError,
    Result,
    Tree,
    count_built,
    from_nested,
    game_tree,
    keep_first,
    keep_if,
    pipe,
    prune,
    stage,
)
from lazytree.catalogue import load_game, solve
from lazytree.endgames import endgame_leaves, retrograde
from lazytree.errors import BudgetError, DrawValueError, LimitError
from lazytree.horizons import horizon, quiescence
from lazytree.observe import Counting, trace, watching
from lazytree.parallel import split
from lazytree.search import budget, deepen, proof_number
from tests.strangers import backwards, cut, declared_cut, first_two
from tests.toys import Countdown, Spot, graphs, nested_lists, toy, toy_games


def sign(value):
    return (value > 0) - (value < 0)


def proved(state, *stages, **settings):
    return pipe(state, game_tree, *stages, proof_number(**settings))


def bound(state, depth, unfinished):
    """Minimax over outcomes, with a given value for whatever is unfinished at the horizon."""
    if (outcome := state.outcome()) is not None or depth == 0:
        return unfinished if outcome is None else outcome
    choose = max if state.turn is MAX else min
    return choose(bound(state.play(move), depth - 1, unfinished) for move in state.moves())


@cache
def exact(state):
    choose = max if state.turn is MAX else min
    return choose((exact(state.play(move)) for move in state.moves()), default=state.outcome())


def assert_proof(result, state):
    """The verdict is right, the winner can force the value, and the first move keeps it."""
    truth = exact(state)
    assert (result.solved, result.decided, sign(result.value)) == (True, True, sign(truth))
    assert abs(result.value) <= abs(truth)
    for ply, move in enumerate(result.line):
        mover, state = state.turn, state.play(move)
        if truth or ply == 0:
            assert sign(exact(state)) == sign(truth)
        if mover.sign == sign(truth):
            assert abs(exact(state)) >= abs(result.value)
    assert state.outcome() == result.value


def test_every_position_of_tic_tac_toe_is_proved():
    positions = [tictactoe.Board()]
    seen = set(positions)
    for board in positions:
        new = {board.play(move) for move in board.moves()} - seen
        seen |= new
        positions += new
        assert_proof(proved(board), board)
    assert len(positions) == 5478


def test_nim_is_won_exactly_when_the_xor_is_not_zero():
    for heaps, turn in product(product(range(4), range(4), range(3)), (MAX, MIN)):
        result = proved(nim.Board(heaps, turn))
        assert (result.value * turn.sign, result.solved) == (1 if reduce(xor, heaps) else -1, True)


@pytest.mark.parametrize(
    ("game", "position"),
    [("tictactoe", "4 1"), ("nim", "1 2 3"), ("connect4", "4x3: 2"), ("othello4", "")],
)
def test_it_agrees_with_solve(game, position):
    state = load_game(game).position(position or None)
    assert sign(proved(state).value) == sign(solve(game, state).value)


def test_connect_four_end_games_have_the_sign_of_their_published_scores(data):
    for line in (data / "connect4" / "Test_L3_R1").read_text().splitlines()[::4]:
        moves, score = line.split()
        result = proved(board := connect4.Board.parse(moves))
        assert (sign(result.value) * board.turn.sign, result.solved) == (sign(int(score)), True)
        assert abs(result.value) <= abs(int(score))


def test_mates_in_two_are_found(data):
    records = pytest.importorskip("games.chess.records", exc_type=ImportError)
    for problem in list(records.read_problems(data / "chess" / "mate2.fen"))[::20]:
        result, rules = proved(problem.board, prune(3)), problem.board.thawed()
        for move in result.line:
            rules.push_uci(move.uci())
        assert (result.solved, len(result.line), rules.is_checkmate()) == (True, 3, True)


@given(toy_games)
def test_games_with_margins_and_extra_turns_are_proved(game):
    assert_proof(proved(game), game)
    assert_proof(proved(game, backwards), game)


@pytest.mark.parametrize("cutting", [prune, declared_cut, horizon, lambda n: partial(cut, n)])
@given(toy_games, st.integers(0, 4))
def test_under_a_horizon_it_proves_all_that_can_be_proved_and_no_more(cutting, game, depth):
    result = proved(game, cutting(depth))
    low, high = sign(bound(game, depth, -9)), sign(bound(game, depth, 9))
    if low == high:
        assert_proof(result, game)
    else:
        assert result == Result(0, result.line[: depth > 0], decided=False, solved=False)
        if depth:  # the move is not one that is known to lose
            hope = bound(game.play(result.move), depth - 1, 9 * game.turn.sign)
            assert hope * game.turn.sign >= 0


@given(graphs)
def test_with_cycles_a_game_that_nobody_can_win_is_drawn(start):
    spots = [Spot(start.graph, index) for index in range(len(start.graph))]
    values = [sign(spot.outcome() or 0) for spot in spots]
    for _, spot in product(spots, spots):  # a forced win spreads back a ply at a time
        choose = max if spot.turn is MAX else min
        below = (values[each.index] for each in spot.options)
        values[spot.index] = choose(below, default=values[spot.index])
    result = proved(start)
    assert (sign(result.value), result.solved) == (values[0], True)
    assert values[start.play(result.move).index] == values[0]
    end = reduce(Spot.play, result.line, start)
    assert result.decided == (end.outcome() is not None)


@pytest.mark.parametrize(
    "dropping",
    [first_two, keep_if(lambda node: node.move != 1), quiescence(lambda state, move: move != 1)],
    ids=["function", "keep_if", "quiescence"],
)
@given(toy_games)
def test_moves_that_are_dropped_unannounced_never_make_a_false_proof(dropping, game):
    if (result := proved(game, dropping)).solved:
        assert_proof(result, game)


@stage(Fact.GUESSES)
def hopeful(tree):
    return tree


def test_a_tree_that_drops_or_guesses_is_searched_but_never_solved():
    game = toy(MAX, toy(MIN, 1, 2, -1))
    assert proved(game).value == -1
    assert proved(game, keep_first(2)) == Result(1, (0, 0), decided=True, solved=False)
    assert proved(game, first_two) == Result(1, (0, 0), decided=True, solved=False)
    assert not pipe(game, game_tree(order=lambda node, moves: moves[:2]), proof_number()).solved
    assert proved(game, hopeful) == Result(-1, (0, 2), decided=True, solved=False)


@given(toy_games, st.integers(1, 12))
def test_at_its_size_it_refuses_and_below_it_the_result_is_the_same(game, size):
    try:
        assert proved(game, size=size) == proved(game)
    except LimitError as error:
        assert f"size of {size} nodes" in str(error)  # noqa: PT017


def test_answered_subtrees_are_freed():
    living = most = 0

    class Tracked(Tree):
        def __del__(self):
            nonlocal living
            living -= 1

    def tracked(tree):
        nonlocal living, most
        most = max(most, living := living + 1)
        return Tracked(tree.value, lambda: map(tracked, tree.children()))

    counts = Counts()
    assert proved(tictactoe.Board(), count_built(counts), tracked, size=5000).solved
    assert most <= 5002 < counts.built / 2
    assert proved(tictactoe.Board(), size=most).solved  # so it counts no node that it has freed
    with pytest.raises(LimitError):
        proved(tictactoe.Board(), size=most - 2)


@dataclass(frozen=True)
class Endless:
    """Infinitely wide and deep. The number `winning` wins at once."""

    winning: int = -1
    said: tuple = ()
    turn = MAX
    draw_value = 0

    def moves(self):
        return count() if self.outcome() is None else ()

    def play(self, move):
        return Endless(self.winning, (*self.said, move))

    def outcome(self):
        return 1 if self.winning in self.said else None


def test_an_infinite_tree_ends_in_a_proof_or_at_the_size():
    assert proved(Endless(500)).line == (500,)
    with pytest.raises(LimitError, match="size of 1,000"):
        proved(Endless(), size=1000)


def test_a_line_may_be_longer_than_the_stack_is_deep():
    result = proved(Countdown(3001))
    assert (result.value, len(result.line), result.solved) == (1, 3001, True)


@dataclass(frozen=True)
class Unsaid:
    """Tic-tac-toe, scored 1, ½ or 0."""

    board: tictactoe.Board = field(default_factory=tictactoe.Board)

    @property
    def turn(self):
        return self.board.turn

    def moves(self):
        return self.board.moves()

    def play(self, move):
        return type(self)(self.board.play(move))

    def outcome(self):
        return None if (outcome := self.board.outcome()) is None else (outcome + 1) / 2


class Halves(Unsaid):
    draw_value = 0.5


@pytest.mark.parametrize(("moves", "value"), [("4 1", 1), ("4 0", 0.5), ("1 4 7", 0)])
def test_the_draw_value_says_who_wins(moves, value):
    board = tictactoe.Board.parse(moves)
    assert proved(Halves(board)).value == proved(Unsaid(board), draw=0.5).value == value
    assert proved(Halves(board), prune(1)).value == 0.5
    with pytest.raises(DrawValueError):
        proved(Unsaid(board))


@given(nested_lists, st.integers(-3, 3))
def test_points_are_compared_with_the_draw_that_is_given(lists, draw):
    tree = from_nested(lists)
    found = proof_number(draw=draw)(tree)
    assert sign(found.value - draw) == sign(exact(tree.value.state) - draw)


@pytest.mark.parametrize(
    ("tree", "settings", "message"),
    [
        (from_nested([1, 2]), {}, "these outcomes are points"),
        (from_nested([1, 2]), {"draw": "0"}, "draw must be a number"),
        (from_nested([1, 2]), {"size": 0}, "size must be a whole number"),
        (from_nested("MAX(CHANCE(1, 2))"), {"draw": 0}, "chance needs expectimax"),
        (game_tree(pig.Board()), {}, "chance needs expectimax"),
    ],
)
def test_what_cannot_be_proved_is_refused(tree, settings, message):
    with pytest.raises(LazytreeError, match=message):
        proof_number(**settings)(tree)


def test_a_budget_ends_it_and_deepen_keeps_the_last_result():
    with pytest.raises(BudgetError):
        proved(tictactoe.Board(), budget(nodes=500))
    steps = game_tree, budget(nodes=500), deepen(proof_number()), last
    assert not pipe(tictactoe.Board(), *steps).solved


def test_under_deepen_the_win_is_the_shortest():
    result = pipe(tictactoe.Board.parse("X.O/.../..."), game_tree, deepen(proof_number()), last)
    assert (result.value, len(result.line), result.solved) == (1, 5, True)


def test_a_tables_leaves_are_finished_games():
    result = proved(nim.Board(), endgame_leaves(retrograde(nim.Board())))
    assert result == Result(1, (nim.Take(1, 2),), decided=True, solved=True)


def test_watching_changes_nothing_and_counts_every_board():
    board, counts = tictactoe.Board.parse("4 0 8"), Counts()
    with watching(Counting()) as work:
        result = proved(board, count_built(counts))
    assert result == proved(board)
    traced = Counts.of(trace(board, game_tree, proof_number()))
    assert work.built == work.visited == counts.built == traced.built


@given(toy_games)
def test_split_gives_the_same_verdict(game):
    result = split([game_tree, proof_number()], None)(game)
    assert sign(result.value) == sign(exact(game))
