import pytest
from toolz import compose_left

from games.othello import Board, takes_corner, weighted_discs
from lazytree import alphabeta, game_tree, minimax, pipe, prune, tuned
from lazytree.arena import at_random, blundering
from lazytree.engines import Request, Thinker
from lazytree.horizons import horizon, quiescence

BOARD = Board.parse("d3c3b3b2b1")
PIPELINES = [
    lambda depth: [game_tree, prune(depth), alphabeta(weighted_discs)],
    lambda depth: [compose_left(game_tree, prune(depth=depth)), minimax(weighted_discs)],
    lambda depth: [
        game_tree,
        horizon(depth, beyond=quiescence(takes_corner)),
        alphabeta(weighted_discs),
    ],
    lambda depth: [tuned(weighted_discs, depth=depth)],
]


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize(("own", "ordered"), [(3, None), (3, 2), (2, 5)])
def test_a_pipeline_goes_as_deep_as_both_it_and_the_order_allow(pipeline, own, ordered):
    heard, depth = [], min(own, ordered or own)
    asked = Request(seconds=600, depth=ordered, report=heard.append)
    result = Thinker(blundering(pipeline(own), 0), seconds=1).move(BOARD, [], asked).result
    assert (result.value, result.depth, heard[-1]) == (
        pipe(BOARD, *pipeline(depth)).value,
        depth,
        result,
    )


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize(
    "asked", [Request(seconds=0), Request(seconds=600, is_stopped=lambda: True)]
)
def test_with_no_time_there_is_still_a_legal_move(pipeline, asked):
    assert Thinker(pipeline(40), seconds=1).move(BOARD, [], asked).move in BOARD.moves()


@pytest.mark.parametrize("opaque", [at_random(), lambda board: board.moves()[-1]])
def test_a_player_that_shows_no_steps_is_just_asked(opaque):
    position = Thinker(opaque, seconds=1).move(BOARD, [], Request(seconds=0, best=2))
    assert (position.move in BOARD.moves(), position.result) == (True, None)
