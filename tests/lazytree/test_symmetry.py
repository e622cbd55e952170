from random import Random

import pytest

from games import connect4, nim, othello, tictactoe
from lazytree import LazytreeError, depth_first, game_tree, minimax, pipe, prune
from lazytree.endgames import retrograde
from lazytree.horizons import drop_symmetric
from tests.toys import Countdown, moves_of, random_game, toy


@pytest.mark.parametrize(
    ("start", "distinct"),
    [
        (othello.Board(), ["d3"]),
        (tictactoe.Board(), [0, 1, 4]),
        (tictactoe.Board.parse("4"), [0, 1]),
        (connect4.Board(), [1, 2, 3, 4]),
        (nim.Board((2, 2)), [(1, 2), (1, 1)]),
        (toy(tictactoe.Board().turn, 1, 2, 1), [0, 1]),  # no `canonical`: only equal states
    ],
)
def test_one_of_each_set_of_mirror_images_stays(start, distinct):
    assert moves_of(pipe(start, game_tree, drop_symmetric())) == distinct


@pytest.mark.parametrize("form", [lambda state: Countdown(state.stones), lambda state: "text"])
def test_a_canonical_form_that_loses_the_turn_is_refused(form, monkeypatch):
    monkeypatch.setattr(Countdown, "canonical", form, raising=False)
    with pytest.raises(LazytreeError, match=r"canonical\(\) must give a state with the same turn"):
        retrograde(Countdown(3))


def test_it_can_be_kept_to_the_top_plies():
    tree = pipe(tictactoe.Board(), game_tree, drop_symmetric(top=1), prune(2))
    assert len(list(depth_first(tree))) == 1 + 3 + 3 * 8


@pytest.mark.parametrize(
    ("start", "evaluate"),
    [
        (othello.Board(), othello.weighted_discs),
        (othello.Board6(), othello.mobility),
        (tictactoe.Board(), tictactoe.open_lines),
        (connect4.Board(6, 5), connect4.open_lines),
        (nim.Board((3, 1, 2, 3)), lambda board: sum(board.heaps)),
    ],
)
def test_the_canonical_form_and_the_thinned_tree_have_the_same_value(start, evaluate):
    def value(state, *stages):
        return pipe(state, game_tree, *stages, prune(2), minimax(evaluate)).value

    for state in random_game(start, Random(0)):
        form = state.canonical()
        assert (type(form), form.turn, form.canonical()) == (type(state), state.turn, form)
        assert value(state) == value(form) == value(state, drop_symmetric())


def test_othellos_eight_images_share_a_form():
    for board in random_game(othello.Board6(), Random(0)):
        rows = str(board).replace(" ", "").splitlines()[1:-1]
        rows, side = [row[1:] for row in rows], str(board).splitlines()[-1]
        for _ in range(4):
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
            for image in rows, rows[::-1]:
                assert (
                    othello.Board6.parse("/".join([*image, side])).canonical() == board.canonical()
                )
