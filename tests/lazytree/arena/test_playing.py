import pickle
import threading
from asyncio import CancelledError
from collections import Counter
from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given
from toolz import compose_left, last

from games import nim, othello, tictactoe
from lazytree import MAX, MIN, LazytreeError, alphabeta, from_nested, game_tree, prune, tuned
from lazytree.arena import Seat, at_random, blundering, play, varied
from lazytree.errors import ForfeitError, PipelineError
from lazytree.records import GameRecord
from lazytree.search import BestMoves
from tests.lazytree.arena.entrants import at_depth, cheats, exits, first_move, raises, sleeps, spins
from tests.toys import Toy, finite_graphs, toy, worth


def moves(*args, **settings):
    return [position.move for position in play(*args, **settings)][1:]


def choices(player, state, seeds=300):
    answers = (Seat(Random(seed)).ask(player, state) for seed in range(seeds))
    return Counter(getattr(answer, "move", answer) for answer in answers)


def test_a_list_a_composition_and_a_function_are_the_same_player():
    steps = at_depth(2)
    composed = compose_left(*steps)
    forms = [steps, tuple(steps), composed, lambda state: composed(state).move]
    assert len({tuple(moves(othello.Board6(), each, each)) for each in forms}) == 1


@given(finite_graphs)
def test_perfect_players_reach_the_minimax_outcome_whoever_has_extra_turns(state):
    game = list(play(state, tuned(), tuned()))
    assert worth(game[-1].state, None, len(game) - 1) == worth(state, None)
    assert all(a.state.play(b.move) == b.state for a, b in pairwise(game))


@pytest.mark.parametrize("blind", [at_depth(0), tuned(othello.weighted_discs, depth=0)])
def test_depth_0_plays_the_first_legal_move(blind):
    assert moves(othello.Board(), blind, blind) == moves(othello.Board(), first_move, first_move)


def test_a_move_is_chosen_only_when_its_position_is_asked_for():
    asked = []

    def noted(state):
        asked.append(state)
        return first_move(state)

    shown = [each.state for each in islice(play(othello.Board(), noted, noted), 3)]
    assert asked == shown[:2]


def test_a_seed_settles_a_random_game():
    games = [moves(othello.Board(), at_random(), at_random, seed=seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_dice_fall_by_their_probability():
    die = from_nested("CHANCE(1/10: 1, 9/10: 2)").value.state
    ends = Counter(last(play(die, raises, raises, seed=s)).state.outcome() for s in range(1000))
    assert 60 < ends[1] < 140


def test_a_player_prints_as_it_was_written_and_pickles():
    weak = blundering(tuned(othello.mobility, depth=2), 0.25)
    assert repr(weak) == "blundering(tuned(mobility, depth=2), 0.25)"
    assert pickle.loads(pickle.dumps(weak)) == weak


@pytest.mark.parametrize(("rate", "least", "most"), [(0, 0, 0), (0.4, 65, 115), (1, 195, 255)])
def test_a_blundering_player_strays_at_its_rate(rate, least, most):
    assert least <= 300 - choices(blundering(first_move, rate), othello.Board())["d3"] <= most


def test_slack_admits_close_estimates_but_no_loss_and_forgoes_no_win():
    def estimated(number):
        return Toy(MIN, (toy(MAX, 0),), number)

    ranker = [game_tree, prune(1), alphabeta(lambda each: each.number, driver=BestMoves())]
    options = (estimated(1), estimated(-1), estimated(-2), Toy(MAX, number=-0.5))
    assert set(choices(varied(ranker, 0), Toy(MAX, options))) == {0}
    assert set(choices(varied(ranker, 2), Toy(MAX, options))) == {0, 1}
    assert set(choices(varied(ranker, 9), Toy(MAX, (*options, Toy(MAX, number=1))))) == {4}


@pytest.mark.parametrize(
    ("make", "settings", "cause"),
    [
        (blundering, (first_move, 30), "from 0 to 1"),
        (blundering, (0.3, first_move), "0.3 is not a player"),
        (varied, (first_move, -1), "slack must be"),
    ],
)
def test_a_combinator_refuses_bad_settings_before_any_game(make, settings, cause):
    with pytest.raises(LazytreeError, match=cause):
        make(*settings)


def test_slack_needs_a_ranking():
    with pytest.raises(PipelineError, match=r"driver=BestMoves\(\)"):
        choices(varied(at_depth(1)), othello.Board())


@pytest.mark.parametrize(
    ("culprit", "reason"),
    [
        (raises, r"raised ZeroDivisionError: division by zero \(entrants.py, line \d+, in raises"),
        (exits, "raised SystemExit: 3"),
        (lambda state: (_ for _ in ()).throw(CancelledError()), "raised CancelledError"),
        (lambda state: object(), "illegal move <object object>;"),
        (cheats, r"illegal move 'z9'; legal: \[1, 2, 3"),
        (lambda state: None, "illegal move None"),
        (sleeps, "took more than 0.5 s"),
    ],
)
def test_a_player_at_fault_forfeits_and_the_reason_is_kept(culprit, reason):
    def game():
        return play(tictactoe.Board(), first_move, culprit, timeout=0.5)

    with pytest.raises(ForfeitError, match=f"MIN forfeits: it .*{reason}"):
        list(game())
    record = GameRecord.of(game())
    assert (record.moves, record.points, record.outcome, record.forfeiter) == (("0",), 1, None, MIN)


def test_a_player_that_is_out_of_time_stops_running():
    before = set(threading.enumerate())
    assert GameRecord.of(play(nim.Board(), spins, spins, timeout=0.05)).points == 0
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    ("player", "advice"),
    [(alphabeta(), "starts from a state"), ("random", "is not a player"), ([], "is not a player")],
)
def test_what_is_no_player_is_refused_and_not_forfeited(player, advice):
    with pytest.raises(LazytreeError, match=advice) as caught:
        next(play(nim.Board(), at_random(), player))
    assert not isinstance(caught.value, ForfeitError)
