from itertools import count

import pytest

from docs.stones import Stones
from games import othello, tictactoe
from lazytree import MAX, MIN, Tree, game_tree, leaf, pipe, prune, replay, unfold
from lazytree.checks import check_evaluator, check_game, check_tree
from lazytree.checks.counterexamples import MOVES_PER_PLAYOUT, Explorer
from lazytree.errors import CheckError
from lazytree.evaluators import Linear
from tests.lazytree.checks import broken_games as broken


def fault(check, *args, **settings):
    with pytest.raises(CheckError) as raised:
        check(*args, **settings)
    return raised.value


@pytest.mark.parametrize(("width", "games"), [(MOVES_PER_PLAYOUT, 10), (2 * MOVES_PER_PLAYOUT, 5)])
def test_a_game_with_many_moves_gets_fewer_playouts(width, games):
    lines = []

    def one_move_of_many(position, line):
        lines.append(line)
        return {} if line else dict.fromkeys(map(str, range(width)), lambda: "end")

    Explorer("start", one_move_of_many, str).try_playouts(10, seed=0)
    assert lines.count(()) == games


@pytest.mark.parametrize("start", [Stones(), broken.Variant(), broken.Race()], ids=repr)
def test_sound_games_pass_with_dice_and_cycles_too(start):
    assert "keep every rule" in check_game(start)


# The lengths are worked by hand. Othello's first pass can follow eight moves, and no fewer.
@pytest.mark.parametrize(
    ("game", "length", "words"),
    [
        (broken.HoldsAList, 0, "HoldsAList.heaps holds a mutable list"),
        (broken.ChangesItselfNearTheEnd, 1, "play(3) changed this state's left from 3 to 0"),
        (broken.ChangesAPrivateList, 0, "A state never changes"),
        (broken.MovesWithoutNames, 0, "Take has no __str__"),
        (broken.HasNoEquality, 0, "gave unequal states"),
        (broken.RollsInPlay, 0, "leave dice to CHANCE"),
        (broken.OneShotMoves, 0, "moves() is [1, 2, 3], but at the next it is []"),
        (broken.TurnIsText, 1, "It is 'MIN'"),
        (broken.TakesAnyMove, 3, 'play took "3", though moves() offers [1, 2]'),
        (broken.OutcomeIsNaN, 4, "It is nan"),
        (broken.HashIsIdentity, 2, 'in the equal state after "down" it is [down]'),
        (broken.ForgetsRepetition, 2, "in the equal state at the start"),
        (broken.DropsARollWithNoPlay, 2, "the probabilities sum to 0.75, not 1"),
        (broken.PlaysOnAfterAWin, 5, "outcome() is 1, yet moves() offers"),
        (broken.ForgetsToPass, 8, "make the pass a move"),
    ],
)
def test_a_broken_game_is_caught_by_the_shortest_list_of_moves(game, length, words):
    error = fault(check_game, game())
    assert len(error.example) == length
    assert words in str(error)
    assert ("the shortest way there" if length else "At the start") in str(error)


def test_a_game_that_ends_early_is_caught_with_moves_that_replay(monkeypatch):
    # ForgetsToPass tests the long search for a shorter line.
    monkeypatch.setattr("lazytree.checks.game.QUICK_BUDGET", 1_000)
    start = broken.EndsOnlyWhenFull()
    error = fault(check_game, start)
    final = replay(start, error.example)
    assert (list(final.moves()), final.outcome()) == ([], None)
    assert str(final).splitlines()[4] in str(error)


def test_an_exception_in_a_game_is_a_fault_with_its_place():
    class Crashes(broken.Variant):
        def outcome(self):
            return [None, None, 1 / (self.left - 5)][0] if self.left else 1

    error = fault(check_game, Crashes())
    assert len(error.example) == 2
    assert "outcome() raised ZeroDivisionError: division by zero (test_games.py, line" in str(error)


def test_a_sign_flipped_at_the_end_shows_against_a_model():
    class Flipped(broken.Variant):
        def outcome(self):
            return None if self.left else 1

    assert "agree with the model" in check_game(broken.Variant(), like=Stones())
    error = fault(check_game, Flipped(), like=Stones())
    assert len(error.example) == 4
    assert "outcome() is 1, but in the model it is -1" in str(error)


def test_a_fault_fails_a_test_as_an_assertion_would():
    with pytest.raises(AssertionError):
        check_game(broken.OutcomeIsNaN())


@pytest.mark.parametrize("bad", [None, float("nan"), "3"])
def test_an_evaluator_that_gives_no_number_is_caught_with_the_position(bad):
    error = fault(check_evaluator, Stones(), lambda state: bad if state.left == 4 else 0)
    assert error.example == ("3", "3")
    assert f"It gave {bad!r}" in str(error)


def test_an_evaluator_from_the_movers_side_is_told_so():
    def for_the_mover(board):
        return othello.disc_count(board) * (1 if board.turn is MAX else -1)

    error = fault(check_evaluator, othello.Board(), for_the_mover, like=othello.disc_count)
    assert "It gave -3, not 3. Every value is from MAX's side" in str(error)


def one_shot(n):
    children = (one_shot(smaller) for smaller in range(n))
    return Tree(n, lambda: children)


def late_binding(n):
    makers = [lambda: late_binding(smaller) for smaller in range(n)]  # noqa: B023
    return Tree(n, lambda: (make() for make in makers))


def shared_cursor(n):
    cursor = [0]

    def children():
        cursor[0] = 0
        while cursor[0] < n:
            cursor[0] += 1
            yield leaf(cursor[0] - 1)

    return Tree(n, children)


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        (one_shot(3), "One reader got 0, 1, 2; the next got none"),
        (shared_cursor(3), "One reader got 0, 1, 2; the next got 0,"),
        (late_binding(3), "Its children are 2, 2, 2.\nIn the model they are 0, 1, 2"),
        (Tree(3, lambda: [unfold(range, n) for n in range(3)]), "siblings read ahead"),
        (Tree(3, lambda: (unfold(range, n) if n else Tree(0, list) for n in range(3))), "a list"),
        (Tree(3, lambda: None), "It gave None"),
        (Tree(3, lambda: iter([0])), "A child is 0"),
        (unfold(range, 2), "The root is 2; in the model, 3"),
    ],
)
def test_a_broken_tree_is_caught(tree, words):
    assert words in str(fault(check_tree, tree, like=unfold(range, 3)))


def test_a_tree_is_told_where_it_leaves_its_model():
    tree = game_tree(tictactoe.Board())
    error = fault(check_tree, pipe(tree, prune(2)), like=pipe(tree, prune(3)))
    assert error.example == ("0", "1")


def test_an_infinite_tree_can_be_checked():
    assert "read the same" in check_tree(unfold(lambda n: count(n * n), 2))


@pytest.mark.parametrize(
    ("members", "kind"),
    [({"priority": lambda self, move: None}, "priority"), ({"bounds": (0, 1)}, "bounds")],
)
def test_optional_members_are_checked_too(members, kind):
    faulty = type("Faulty", (Stones,), members)
    assert fault(check_game, faulty(3, MIN) if kind == "priority" else faulty(0, MAX)).kind == kind


def test_a_weight_that_no_position_uses_is_named():
    misspelt = Linear(lambda stones: {"left": stones.left}, {"left": 1, "lfet": 1})
    assert check_evaluator(Stones(), misspelt).endswith("but none has the feature lfet")
