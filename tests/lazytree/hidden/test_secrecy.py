from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from attrs import evolve
from more_itertools import all_equal, last, nth
from toolz import groupby

from docs.gamble import Gamble
from games import wumpus
from games.poker import Kuhn, Leduc
from lazytree import (
    CHANCE,
    LazytreeError,
    alphabeta,
    averaged,
    depth_first,
    expectimax,
    game_tree,
    mcts,
    minimax,
    pipe,
    tuned,
)
from lazytree.arena import Seat, at_random, blundering, match, monte_carlo, play, player, uct
from lazytree.checks import check_game
from lazytree.endgames import retrograde, value_iteration
from lazytree.errors import CheckError, HiddenError, PipelineError
from lazytree.hidden import beliefs, cfr_plus, face_up, following, sampling
from lazytree.parallel import split
from lazytree.search import deepen
from tests.lazytree.hidden.small_games import Blind, Deaf, Peeking

DEALT = Kuhn.parse("Q K")
LEDUC = game_tree(Leduc())


@player
def spy(state, seat):
    """It would choose by anything at all that reaches it."""
    return Random(repr((state, str(state), seat.moves))).choice(state.moves())


@pytest.mark.parametrize(
    "make",
    [
        at_random,
        spy,
        lambda: blundering(spy(), 0.1),
        lambda: lambda state: Random(repr(state)).choice(state.moves()),
        lambda: following(*nth(cfr_plus()(LEDUC), 3)),
        lambda: sampling(beliefs()(LEDUC), averaged(), samples=1),
    ],
    ids=["random", "spy", "blundering", "function", "following", "sampling"],
)
def test_changing_the_hidden_card_never_changes_a_choice(make):
    chooser, states = make(), (node.state for node in depth_first(LEDUC))
    choices = [state for state in states if state.turn is not CHANCE and state.moves()]
    alike = groupby(
        lambda state: (state.cards[len(state.rounds[-1]) % 2], state.cards[2:], state.rounds),
        choices,
    )
    assert len(alike) == 288
    for seed, states in enumerate(alike.values()):
        assert len(states) > 1
        assert all_equal(Seat(Random(seed), moves=each.cards).ask(chooser, each) for each in states)


@pytest.mark.parametrize("chooser", [wumpus.explorer(), spy()], ids=str)
def test_changing_the_unvisited_rooms_never_changes_a_choice(chooser):
    game = play(wumpus.Board.parse("wumpus 1,3 gold 2,3 pits 3,1 3,3 4,4"), wumpus.explorer())
    for board, _, _ in list(game)[:-1]:
        other = evolve(board, cave=wumpus.Cave(wumpus=(4, 4), gold=(4, 1)))
        assert Seat(Random(0)).ask(chooser, board) == Seat(Random(0)).ask(chooser, other)


@pytest.mark.parametrize(
    "search",
    [minimax(), alphabeta(), expectimax(), mcts(simulations=5), deepen(alphabeta())],
    ids=str,
)
def test_a_search_of_the_true_tree_is_refused_with_the_reason(search):
    with pytest.raises(PipelineError, match="would cheat: this game hides information"):
        pipe(DEALT, game_tree, search)


@pytest.mark.parametrize("solve", [retrograde, value_iteration, tuned(), averaged()])
def test_tables_and_presets_are_refused_too(solve):
    with pytest.raises(PipelineError, match="would cheat"):
        solve(DEALT)


def test_a_split_search_is_refused_too():
    with ThreadPoolExecutor(1) as executor, pytest.raises(PipelineError, match="would cheat"):
        split(tuned(), executor=executor)(DEALT)


@pytest.mark.parametrize(
    "cheat", [tuned(), uct(), monte_carlo(), lambda state: state.play("bet")], ids=range(4)
)
def test_such_a_player_ends_the_match_and_is_not_just_forfeited(cheat):
    with pytest.raises(PipelineError, match="hides"):
        match(Kuhn(), cheat, at_random(), games=2)


def test_a_view_that_is_a_property_is_refused_and_not_overlooked():
    class Slip(Kuhn):
        view = property(Kuhn.view)

    with pytest.raises(LazytreeError, match=r"Slip\.view must be a method"):
        game_tree(Slip())


def test_face_up_the_first_player_neither_wins_nor_loses():
    assert pipe(Kuhn(), face_up, game_tree, expectimax()).value == 0


def test_a_player_gets_no_earlier_move_of_a_game_without_chance():
    @player
    def echo(state, seat):
        return seat.moves[-1] if seat.moves else 1

    assert last(play(Blind(), lambda state: 0, echo())).state.picks == (0, 1)


@pytest.mark.parametrize(
    ("start", "like", "message"),
    [
        (Deaf(), None, "comes with other moves"),
        (Peeking(), Kuhn(), "shows too much"),
        (Kuhn(), Peeking(), "shows too little"),
        (face_up(Kuhn()), Kuhn(), "Only one of the two"),
    ],
)
def test_the_check_finds_a_faulty_view(start, like, message):
    with pytest.raises(CheckError, match=message):
        check_game(start, like=like)


def test_a_game_with_no_restarted_is_not_solved_from_after_its_deal():
    with pytest.raises(HiddenError, match="before the deal"):
        next(cfr_plus(game_tree(Gamble(("heads",)))))
