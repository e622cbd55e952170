from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import iterate, nth

from lazytree import LazytreeError
from lazytree.evaluators import Linear
from lazytree.learn import generalisation
from lazytree.learn.generalisation import (
    MAX_TALLY,
    Alpha,
    Learner,
    Rivals,
    Term,
    corrected,
    renewed,
    reset,
)
from tests.lazytree.learn.orchard import Orchard, crops

BASE = Linear(crops, {"fruit": 1})


def generations(**settings):
    return generalisation(Orchard(), crops, fixed=BASE.weights, depth=1, **settings)


def after(results, **settings):
    learner, rivals = Learner(BASE, Orchard(), **settings), Rivals(Alpha((Term("tree", 5),)), BASE)
    for result in results:
        rivals = learner.judged(rivals, result)
    return rivals


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_self_play_finds_what_pays_beyond_the_horizon(seed):
    weights = nth(generations(seed=seed), 60).beta.weights
    assert weights["fruit"] == 1
    assert weights["tree"] > max(weights["stone"], weights["weed"], 0)


def test_the_seed_decides_everything():
    one, same, other = (list(islice(generations(seed=seed), 10)) for seed in (1, 1, 2))
    assert one == same != other


def test_beta_holds_still_but_for_taking_alphas_weights():
    pairs = list(pairwise(islice(generations(), 40)))
    assert pairs[-1][1].takeovers > 0
    for before, now in pairs:
        taken = BASE.weights | now.alpha.weights
        assert now.beta.weights == (
            taken if now.takeovers > before.takeovers else before.beta.weights
        )


@pytest.mark.parametrize(
    ("results", "takeovers"), [([1], 0), ([1, 1], 1), ([1, 0, 1], 1), ([1, -1, 1], 0)]
)
def test_beta_takes_over_after_two_wins_with_no_loss_between(results, takeovers):
    rivals = after(results)
    assert (rivals.takeovers, "tree" in rivals.beta.weights) == (takeovers, bool(takeovers))


@pytest.mark.parametrize(
    ("results", "patience", "weight"),
    [([-1, -1], 3, 5), ([-1, -1, -1], 3, 0), ([-1, -1, 1, -1], 3, 5), ([-1] * 9, None, 5)],
)
def test_three_losses_reset_alpha(results, patience, weight):
    assert after(results, patience=patience).alpha.weights == {"tree": weight}


def test_a_reset_zeroes_only_the_largest_weight():
    alpha = Alpha((Term("a", 2), Term("b", -3), Term("c", 1)))
    assert reset(alpha).weights == {"a": 2, "b": 0, "c": 1}


@given(st.integers(-3, 3), st.integers(-3, 3))
def test_a_term_gains_weight_if_its_sign_is_the_errors(value, error):
    weight = corrected(Alpha((Term("a"),)), {"a": value}, error, gain=10).weights["a"]
    assert (weight > 0, weight < 0) == (value * error > 0, value * error < 0)


def test_the_term_that_correlates_least_goes_to_the_back_of_the_queue():
    alpha = Alpha((Term("good", 1, -0.5), Term("idle", 1, 0.1)), (Term("next"), Term("last")))
    before, then = islice(iterate(renewed, alpha), MAX_TALLY - 1, MAX_TALLY + 1)
    assert (before.weights, then.weights) == ({"good": 1, "idle": 1}, {"good": 1, "next": 0})
    assert [term.name for term in then.reserve] == ["last", "idle"]


def test_so_many_terms_are_active_and_each_gets_its_turn():
    in_use = [set(rivals.alpha.weights) for rivals in islice(generations(active=2), 300)]
    assert {len(each) for each in in_use} == {2}
    assert set().union(*in_use) == {"tree", "weed", "stone"}


@pytest.mark.parametrize("setting", ["active", "max_plies", "patience"])
def test_a_setting_of_zero_is_refused_by_name(setting):
    with pytest.raises(LazytreeError, match=setting):
        generations(**{setting: 0})
