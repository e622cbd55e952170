import pickle
from random import Random

import pyspiel
import pytest

from games import checkers, connect4, othello
from games.openspiel import game
from lazytree import (
    CHANCE,
    MAX,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    expectimax,
    game_tree,
    pipe,
    prune,
    tuned,
)
from lazytree.checks import check_game


def sign(outcome):
    return outcome and (outcome > 0) - (outcome < 0)


def jump_by_jump(move):
    """Our move as OpenSpiel's, which are one for each jump. Its first player is at the bottom."""

    def square(number):
        row, place = divmod(int(number) - 1, 4)
        return f"{'hgfedcba'[2 * place + 1 - row % 2]}{row + 1}"

    route = [square(number) for number in move.replace("x", "-").split("-")]
    return tuple(map(str.__add__, route, route[1:]))


def whole_turns(state):
    """Each run of moves by one player, and the state after it."""
    for move in state.moves():
        after = state.play(move)
        if after.outcome() is None and after.turn is state.turn:
            yield from (((move, *rest), end) for rest, end in whole_turns(after))
        else:
            yield (move,), after


@pytest.mark.parametrize(
    ("ours", "name", "translated"),
    [
        (othello.Board(), "othello", lambda board, move: (move,)),
        (connect4.Board(), "connect_four", lambda board, n: (f"{'xo'[board.turn != MAX]}{n - 1}",)),
        (checkers.Board().unclocked(), "checkers", lambda board, move: jump_by_jump(move)),
    ],
    ids=["othello", "connect4", "checkers"],
)
def test_openspiel_agrees_with_our_rules_through_random_games(ours, name, translated):
    decided = 0
    for choose in (Random(seed).choice for seed in range(40)):
        board, theirs = ours, game(name)()
        while theirs.outcome() is None:
            turns = dict(whole_turns(theirs))
            assert board.turn is theirs.turn
            assert sorted(translated(board, move) for move in board.moves()) == sorted(turns)
            move = choose(board.moves())
            board, theirs = board.play(move), turns[translated(board, move)]
        # Its checkers is drawn after 40 plies with no capture, which is sooner than ours.
        if name != "checkers" or theirs.outcome():
            assert sign(board.outcome()) == theirs.outcome()
            decided += 1
    assert decided > 30


def test_its_othello_builds_as_many_boards_as_ours_under_the_same_search():
    def built(start):
        counts = Counts()
        mobility = alphabeta(lambda state: len(state.moves()))
        return pipe(start, game_tree, count_built(counts), prune(5), mobility).value, counts.built

    assert built(game("othello")()) == built(othello.Board())


def test_tic_tac_toe_is_a_draw_and_a_bad_reply_loses():
    tic_tac_toe = game("tic_tac_toe")
    assert tuned()(tic_tac_toe.parse("x(1,1), O(0,0)")).value == 0
    assert tuned()(tic_tac_toe.parse("x(1,1) o(0,1)")).value == 1


def test_expectimax_agrees_with_a_recursion_on_openspiels_own_states():
    def value(state):
        if state.is_terminal():
            return state.returns()[0]
        if state.is_chance_node():
            return sum(odds * value(state.child(each)) for each, odds in state.chance_outcomes())
        best = min if state.current_player() else max
        return best(value(state.child(each)) for each in state.legal_actions())

    start = game("pig(winscore=4, diceoutcomes=3, horizon=6)")()
    assert start.play("roll").turn is CHANCE
    assert 0 < pipe(start, game_tree, expectimax()).value == pytest.approx(value(start.thawed()))


@pytest.mark.parametrize("name", ["pig(winscore=6)", "catch", "dots_and_boxes", "nim"])
def test_a_wrapped_game_keeps_the_protocol(name):
    assert "keep every rule" in check_game(game(name)(), trials=2)


def test_every_game_that_loads_plays_pickles_and_reads_its_own_moves():
    loaded = 0
    # OpenSpiel names the moves of this one differently from call to call.
    for name in sorted({*pyspiel.registered_names()} - {"morpion_solitaire"}):
        try:
            state, moves, choose = game(name)(), [], Random(0).choice
        except LazytreeError:
            continue
        while len(moves) < 6 and state.moves():
            moves.append(choose(state.moves()))
            state = state.play(moves[-1])
        assert game(name).parse(" ".join(moves)) == pickle.loads(pickle.dumps(state)) == state
        loaded += 1
    assert loaded > 30


def test_whoever_moves_first_is_max():
    assert game("chess").parse("f3 e5 g4 Qh4#").outcome() == -1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("kuhn_poker", "hides information"),
        ("oshi_zumo", "do not take turns"),
        ("pig(players=3)", "more than two players"),
        ("connect_four(rowz=3)", "Unknown parameter 'rowz'"),
        ("conect_four", "it has .* connect_four"),
    ],
)
def test_a_game_that_cannot_be_searched_is_refused_with_the_reason(name, cause):
    with pytest.raises(LazytreeError, match=cause):
        game(name)
