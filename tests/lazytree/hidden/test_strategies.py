import pickle
import re
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import nth

from games import wumpus
from games.poker import AKQ, Kuhn, Leduc
from lazytree import (
    MAX,
    MIN,
    Counts,
    LazytreeError,
    count_built,
    fmap,
    from_nested,
    game_tree,
    pipe,
    prune,
)
from lazytree.errors import LimitError, PipelineError
from lazytree.hidden import (
    Strategy,
    best_response,
    cfr,
    cfr_plus,
    expected_payoff,
    exploitability,
    following,
    information_sets,
    normal_form,
    strategies_of,
)
from lazytree.hidden.equilibria import mean_payoff
from lazytree.hidden.extensive import extensive_form
from tests.lazytree.hidden.small_games import THIRD, Blind, Deaf, Forgetful, bluffing, calling

AKQ_TREE, KUHN_TREE = game_tree(AKQ()), game_tree(Kuhn())
KUHN_MATRIX = normal_form()(KUHN_TREE)
shares = st.fractions(0, 1, max_denominator=6)


def kuhn_strategies(side):
    def mixes(at):
        return shares.map(lambda share: dict(zip(at.moves, (share, 1 - share), strict=True)))

    sets = information_sets()(KUHN_TREE)
    return st.fixed_dictionaries({at.name: mixes(at) for at in sets if at.turn is side})


@given(shares, shares)
def test_the_ace_king_queen_payoff_is_the_mean_of_the_published_matrix(bluff, call):
    sixths = -bluff * call + bluff * (1 - call) + (1 - bluff) * call
    assert expected_payoff(bluffing(bluff), calling(call))(AKQ_TREE) == sixths / 6


@pytest.mark.parametrize(
    ("bluff", "left"), [(1, Fraction(-1, 6)), (0, 0), (THIRD, Fraction(1, 18))]
)
def test_the_best_reply_leaves_each_bluffer_the_published_payoff(bluff, left):
    reply = best_response(MIN, bluffing(bluff))(AKQ_TREE)
    assert expected_payoff(bluffing(bluff), reply)(AKQ_TREE) == left


def test_the_published_equilibrium_is_exactly_unexploitable():
    assert exploitability(bluffing(THIRD), calling(THIRD))(AKQ_TREE) == 0


@settings(max_examples=10)
@given(kuhn_strategies(MAX), kuhn_strategies(MIN))
def test_a_best_response_does_as_well_as_the_best_of_all_pure_strategies(first, second):
    root = extensive_form(KUHN_TREE).root  # read once, and not for each of 91 pure strategies
    most = max(mean_payoff(root, row, Strategy(second)) for row in KUHN_MATRIX.rows)
    least = min(mean_payoff(root, Strategy(first), column) for column in KUHN_MATRIX.columns)
    assert expected_payoff(best_response(MAX, second)(KUHN_TREE), second)(KUHN_TREE) == most
    assert expected_payoff(first, best_response(MIN, first)(KUHN_TREE))(KUHN_TREE) == least
    assert exploitability(first, second)(KUHN_TREE) == (most - least) / 2


@pytest.mark.parametrize("solver", [cfr(), cfr_plus()], ids=str)
@pytest.mark.parametrize("bet", [1, 0.5])
def test_the_average_strategy_reaches_the_ace_king_queen_equilibrium(solver, bet):
    first, second = nth(solver(tree := game_tree(AKQ(bet))), 3000)
    mixes = first["Q"]["bet"], second["K after bet"]["call"]
    assert mixes == pytest.approx((bet / (2 + bet), (2 - bet) / (2 + bet)), abs=0.01)
    value = bet * (2 - bet) / (6 * (2 + bet))
    assert expected_payoff(first, second)(tree) == pytest.approx(value, abs=0.001)


def test_a_thousand_iterations_of_cfr_plus_solve_kuhn():
    pair = nth(cfr_plus()(KUHN_TREE), 999)
    assert exploitability(*pair)(KUHN_TREE) < 0.001
    assert expected_payoff(*pair)(KUHN_TREE) == pytest.approx(-1 / 18, abs=1e-5)


def test_leduc_has_the_published_value():
    pair = nth(cfr_plus()(tree := game_tree(Leduc())), 999)
    assert round(expected_payoff(*pair)(tree), 4) == -0.0856


@pytest.mark.parametrize(("start", "sets"), [(Kuhn(), 12), (Leduc(), 288), (Leduc(True), 936)])
def test_the_information_sets_are_as_many_as_published(start, sets):
    assert len(pipe(start, game_tree, information_sets())) == sets


@pytest.mark.parametrize(("ours", "theirs"), [(cfr, "CFRSolver"), (cfr_plus, "CFRPlusSolver")])
@pytest.mark.parametrize(
    ("start", "name"), [(Kuhn(), "kuhn_poker"), (Leduc(), "leduc_poker")], ids=["kuhn", "leduc"]
)
def test_each_iteration_is_as_exploitable_as_openspiel_s(ours, theirs, start, name):
    pyspiel = pytest.importorskip("pyspiel")
    solver, tree = getattr(pyspiel, theirs)(game := pyspiel.load_game(name)), game_tree(start)
    for pair in islice(ours()(tree), 5):
        solver.evaluate_and_update_policy()
        wanted = pyspiel.exploitability(game, solver.average_policy())
        assert exploitability(*pair)(tree) == pytest.approx(wanted)


def test_the_stream_reads_the_tree_once_and_its_strategies_never_change():
    stream = pipe(Kuhn(), game_tree, count_built(counts := Counts()), cfr())
    early = next(stream)
    before = repr(early)
    nth(stream, 10)
    assert (repr(early), counts.built) == (before, 58)


def test_two_sides_may_have_the_same_view():
    first, second = nth(pipe(Blind(), game_tree, cfr_plus()), 500)
    assert (first[None]["0"], second[None]["0"]) == pytest.approx((0.4, 0.4), abs=0.01)


def test_cfr_solves_a_game_that_hides_nothing_too():
    tree = from_nested("MAX(5, CHANCE(½ MIN(14, 10), ½ MIN(8, 9)))")
    pair = nth(cfr_plus()(tree), 300)
    assert expected_payoff(*pair)(tree) == pytest.approx(9, abs=0.01)
    assert expected_payoff(*strategies_of(following(*pair))(tree))(tree) == 9


def test_a_player_that_follows_a_strategy_makes_its_moves_that_often():
    seen = strategies_of(following(bluffing(THIRD), calling(1)), asks=900)(AKQ_TREE)
    assert seen.first["Q"]["bet"] == pytest.approx(THIRD, abs=0.05)
    assert seen.second == calling(1)


def test_a_strategy_is_a_value():
    strategy = bluffing(THIRD)
    strategy["Q"]["bet"] = 1
    changed = strategy.but({"Q": "bet"})
    assert {strategy, pickle.loads(pickle.dumps(strategy))} == {bluffing(THIRD)}
    assert (changed["Q"], strategy[AKQ.parse("Q K").view()]["bet"]) == ({"bet": 1}, THIRD)


@pytest.mark.parametrize(
    ("queen", "message"),
    [
        ({"Q": {"bet": 0.3, "check": 0.6}}, 'view "Q": the probabilities sum to 0.9, not 1'),
        ({"Q": {"bet": -1, "check": 2}}, 'view "Q": a probability is negative'),
        ({"Q": {"bet": "1"}}, 'view "Q": the probabilities are'),
        ({"Q": {}}, 'view "Q": the probabilities sum to 0'),
        ({"Q": [0.5, 0.5]}, 'view "Q": give {move: share}'),
        ({"Q": "bluff"}, '"bluff" at the view "Q"; legal there: check bet'),
        ({"q": "bet"}, 'says nothing of the view "Q"'),
    ],
)
def test_a_faulty_strategy_is_refused_with_the_view(queen, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        expected_payoff(Strategy({"A": "bet", "K": "check"} | queen), None)(AKQ_TREE)


def test_a_mistyped_view_is_not_taken_for_a_change():
    with pytest.raises(LazytreeError, match='no view "q"; it has A, K, Q'):
        bluffing(0).but({"q": "bet"})


def test_a_dealt_hand_has_a_payoff_but_is_not_solved():
    dealt = game_tree(AKQ.parse("Q K"))
    assert expected_payoff(bluffing(1), calling(THIRD))(dealt) == 0
    for solver in cfr(), normal_form(), best_response(MAX, None):
        with pytest.raises(PipelineError, match="would show both players all of it"):
            solver(dealt)


def test_either_side_of_a_pair_may_play_at_random():
    seen = strategies_of(following(bluffing(0), None), asks=50)(AKQ_TREE)
    assert (seen.first, set(seen.second["A after bet"])) == (bluffing(0), {"fold", "call"})


def test_parts_in_the_wrong_place_get_advice():
    pair = next(cfr()(AKQ_TREE))
    with pytest.raises(PipelineError, match=r"write \*pair"):
        following(pair)
    with pytest.raises(PipelineError, match="MAX or MIN"):
        best_response(pair.first, MIN)(AKQ_TREE)
    with pytest.raises(PipelineError, match="needs a tree of Nodes"):
        pipe(AKQ_TREE, fmap(str), cfr())


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (game_tree(Forgetful()), 'the view "again" forgets'),
        (game_tree(Deaf()), 'the view "Q" has the moves check bet and also fold call'),
        (prune(3)(KUHN_TREE), "need the whole game, which stops at ply 3"),
    ],
)
def test_a_tree_that_strategies_cannot_describe_is_refused(tree, message):
    with pytest.raises(LazytreeError, match=message):
        cfr()(tree)


def test_an_endless_game_is_refused():
    with pytest.raises(LimitError, match="passes 100 plies"):
        pipe(wumpus.Board(), game_tree, cfr())
