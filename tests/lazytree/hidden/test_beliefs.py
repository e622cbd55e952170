import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import nth

from docs.gamble import Gamble
from games.poker import AKQ, Kuhn, Leduc
from lazytree import LazytreeError, alphabeta, averaged, game_tree, pipe, prune, tuned
from lazytree.arena import Seat, at_random, uct
from lazytree.errors import SetupError
from lazytree.hidden import (
    Belief,
    beliefs,
    cfr_plus,
    expected_payoff,
    exploitability,
    sampling,
    strategies_of,
)
from tests.lazytree.hidden.small_games import THIRD, bluffing

WITH_A_KING = Belief.dealt(AKQ()).given(lambda deal: deal.cards[1] == "K")


def has_the_ace(deal):
    return deal.cards[0] == "A"


def test_a_bet_moves_the_chance_of_the_ace_from_a_half_to_three_quarters():
    assert WITH_A_KING.after("bet", bluffing(THIRD)).chance(has_the_ace) == Fraction(3, 4)
    assert WITH_A_KING.after("bet").chance(has_the_ace) == Fraction(1, 2)
    assert WITH_A_KING.chance(has_the_ace) == Fraction(1, 2)


@given(st.fractions(0, 1, max_denominator=9))
def test_the_table_of_beliefs_agrees_with_bayes_step_by_step(bluff):
    stepwise = Belief.dealt(AKQ()).after("bet", bluffing(bluff)).seeing("K after bet")
    believe = pipe(AKQ(), game_tree, beliefs(bluffing(bluff)))
    assert believe(AKQ.parse("Q K bet")) == stepwise
    assert stepwise.chance(has_the_ace) == 1 / (1 + bluff)


def test_a_card_on_the_board_is_evidence_about_the_hidden_one():
    belief = Belief.dealt(Leduc()).seeing("K").after("check").after("check").after("Q")
    fourths = {"J": Fraction(2, 4), "Q": Fraction(1, 4), "K": Fraction(1, 4)}
    assert belief.map(lambda deal: deal.cards[1]) == fourths


@given(st.lists(st.tuples(*[st.integers(1, 9)] * 3), min_size=1, max_size=5))
def test_evidence_may_come_in_any_order_and_the_chances_sum_to_one(table):
    prior = Belief({state: row[0] for state, row in enumerate(table)})
    one, other = (lambda state: table[state][1]), (lambda state: table[state][2])
    posterior = prior.given(one).given(other)
    assert {posterior} == {prior.given(other).given(one)}
    total = sum(a * b * c for a, b, c in table)
    assert list(posterior.values()) == [Fraction(a * b * c, total) for a, b, c in table]


def test_a_test_may_answer_with_none():
    assert Belief("ab").given({"a": True}.get) == {"a": 1}


def test_samples_come_as_often_as_they_are_believed():
    drawn = Counter(Belief({"a": 3, "b": 1, "never": 0}).sample(Random(0), 2000))
    assert (drawn["a"], drawn["never"]) == (pytest.approx(1500, abs=80), 0)


@pytest.mark.parametrize(
    ("update", "message"),
    [
        (lambda: WITH_A_KING.after("raise"), 'no state explains the evidence of the move "raise"'),
        (lambda: WITH_A_KING.seeing("K"), 'no state explains the evidence of the view "K"'),
        (lambda: WITH_A_KING.after("bet", bluffing(0)).seeing("Q"), "holds 1 state"),
        (lambda: Belief([0]).given(bool), "no state explains the evidence bool"),
        (lambda: Belief({"a": -1}), "the weight of 'a' is -1"),
        (lambda: Belief([]), "a weight above 0"),
        (lambda: Belief([1]).given(str), "the likelihood of 1 is '1'"),
        (
            lambda: beliefs({"A": "bet", "K": "check", "Q": "check"})(game_tree(AKQ()))(
                AKQ.parse("Q A bet")
            ),
            'no state explains the view "A after bet" of MIN',
        ),
    ],
)
def test_evidence_that_nothing_explains_is_named(update, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        update()


def sampled(start, search):
    tree = game_tree(start)
    return strategies_of(sampling(beliefs()(tree), search))(tree)


def test_sampling_gambles_as_if_it_would_see_the_coin_and_cfr_settles():
    tree = game_tree(Gamble())
    assert expected_payoff(*sampled(Gamble(), averaged()))(tree) == 0
    assert expected_payoff(*nth(cfr_plus()(tree), 200))(tree) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    "search",
    [
        tuned(),
        averaged(),
        uct(simulations=50),
        [game_tree, prune(3), alphabeta(lambda state: state.stakes[0])],
    ],
    ids=["tuned", "averaged", "uct", "list"],
)
def test_sampling_takes_any_pipeline_and_never_bluffs(search):
    first, second = sampled(Kuhn(), search)
    assert first["Q"] == second["Q after check"] == {"check": 1}
    assert (second["A after bet"], second["Q after bet"]) == ({"call": 1}, {"fold": 1})
    assert exploitability(first, second)(game_tree(Kuhn())) > 0.05


def test_sampling_folds_a_king_to_a_player_that_it_believes_honest():
    believe = pipe(AKQ(), game_tree, beliefs(bluffing(0)))
    assert Seat(Random(0)).ask(sampling(believe, tuned()), AKQ.parse("Q K bet")) == "fold"


def test_sampling_needs_a_search_that_gives_a_value():
    with pytest.raises(SetupError, match="gives no Result"):
        sampled(Kuhn(), at_random())
