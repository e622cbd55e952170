from itertools import pairwise

import pytest
from toolz import pipe

from games import othello, tictactoe
from lazytree import MAX, MIN, game_tree, minimax, prune
from lazytree.arena import analyse, at_random, play
from lazytree.endgames import retrograde
from lazytree.records import GameRecord
from tests.lazytree.arena.entrants import at_depth, raises

TABLES = {state: retrograde(state) for state in (tictactoe.Board(), othello.Board4())}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("start", TABLES, ids=type)
def test_exact_values_and_the_losing_move_are_those_of_retrograde_analysis(start, seed):
    game = list(play(start, at_random(), at_random(), seed=seed))
    values = [TABLES[start][each.state].outcome for each in game]
    analysis = analyse(start, GameRecord.of(game), lambda state: 0)
    assert [(note.best.value, note.played.value) for note in analysis.notes] == list(
        pairwise(values)
    )
    assert all(note.exact for note in analysis.notes)
    lost = [value * values[-1] > 0 for value in values]
    slips = [number for number, step in enumerate(pairwise(lost), 1) if step == (False, True)]
    assert getattr(analysis.losing_move, "number", None) == (slips[-1] if slips else None)


def test_estimates_for_the_best_move_and_the_one_played_share_a_horizon():
    start, search = othello.Board6(), minimax(othello.mobility)
    record = GameRecord.of(play(start, at_depth(1), at_depth(2)))
    analysis = analyse(start, record, othello.mobility, depth=3, nodes=300)
    estimated = [note for note in analysis.notes if not note.exact]
    assert 10 < len(estimated) < len(analysis.notes) == len(record.moves)
    for note in estimated:
        assert note.best.value == pipe(note.state, game_tree, prune(3), search).value
        after = note.state.play(note.move)
        assert note.played.value == pipe(after, game_tree, prune(2), search).value
    open_ones = [n for n in estimated if n.state.turn is analysis.loser and not n.best.decided]
    assert analysis.losing_move.cost == max(note.cost for note in open_ones)


def test_it_tells_when_the_loss_was_certain_and_when_the_loser_saw_it():
    # The edge loses at once, but two plies show that only once X has two threats.
    seer = at_depth(2, tictactoe.open_lines)
    analysis = analyse(tictactoe.Board(), "4 1 0 8 3 5 6", tictactoe.open_lines, player=seer)
    moments = analysis.losing_move, analysis.first_proof, analysis.first_sight
    assert (analysis.loser, [note.number for note in moments]) == (MIN, [2, 2, 6])


def test_the_values_that_the_players_saw_come_from_the_record():
    game = list(play(othello.Board4(), at_depth(1), at_random()))
    for note, position in zip(
        analyse(othello.Board4(), GameRecord.of(game), othello.mobility).notes,
        game[1:],
        strict=True,
    ):
        if note.state.turn is MAX and position.state.outcome() is None:
            assert note.seen == (othello.weighted_discs(position.state), 1, False)
        elif note.state.turn is MIN:
            assert note.seen is None


@pytest.mark.parametrize(
    "game", ["4 0 8 2 1 7 3 5 6", "4 1", "", GameRecord.of(play(tictactoe.Board(), raises, raises))]
)
def test_a_draw_an_unfinished_game_and_a_forfeit_have_no_losing_move(game):
    analysis = analyse(tictactoe.Board(), game, tictactoe.open_lines)
    assert (analysis.loser, analysis.losing_move) == (None, None)
