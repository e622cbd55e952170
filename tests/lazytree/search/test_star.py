from fractions import Fraction
from random import Random
from statistics import fmean

import pytest
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st

from games import backgammon, pig
from lazytree import (
    CHANCE,
    MAX,
    MIN,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    depth_first,
    expectimax,
    force,
    from_nested,
    game_tree,
    pipe,
    prune,
)
from lazytree.horizons import sample_chance
from lazytree.observe import draw, trace
from lazytree.search import BestMoves, MTDf, pvs, star1, star2, transposition_table
from lazytree.tracing.narration import narrate
from tests.toys import Toy, expectation, leaves_built, randoms, typed_trees

stars = pytest.mark.parametrize("star", [star1, star2])


@frozen
class Dice(Toy):
    odds: tuple = ()

    def probability(self, move):
        return self.odds[move]


def dice_game(random, depth=5, turn=MAX):
    """Mostly move, roll, move, as Star2 wants; with ties, odds of 0, and floats that round."""
    if depth == 0 or random.random() < 0.08:
        return Dice(turn, number=random.choice([-3, -0.1, 0, 0.1, 0.7, 3]))
    usual = random.choice([MAX, MIN]) if turn is CHANCE else CHANCE
    turns = [random.choice([usual] * 6 + [MAX, MIN, CHANCE]) for _ in range(random.randint(1, 4))]
    weights = [1, *(random.randint(0, 3) for _ in turns[1:])]
    options = tuple(dice_game(random, depth - 1, each) for each in turns)
    return Dice(turn, options, odds=tuple(each / sum(weights) for each in weights))


def built(tree, *steps):
    counts = Counts()
    return pipe(tree, count_built(counts), *steps), counts.built


@stars
@settings(max_examples=200)
@given(typed_trees, st.integers(0, 2))
def test_in_fractions_it_finds_what_expectimax_finds_and_builds_no_more_than_the_tree(
    star, text, slack
):
    tree = from_nested(text)
    found, boards = built(tree, expectimax(layers=[star(-3 - slack, 3 + slack)]))
    assert found.value == expectation(tree.value.state)
    assert found == expectimax()(tree)
    assert boards <= built(tree, force)[1]


@stars
@settings(max_examples=200)
@given(randoms)
def test_in_floats_it_gives_the_expected_value_and_builds_no_more_than_the_tree(star, random):
    tree = game_tree(dice_game(random))
    found, boards = built(tree, expectimax(layers=[star(-3, 3)]))
    assert found.value == pytest.approx(expectation(tree.value.state), abs=1e-12)
    assert boards <= built(tree, force)[1]


def tied_game(random, numbers, kind, depth, turn=MAX):
    """Few different values, so that many means are equal but for their rounding."""
    if depth == 0 or random.random() < 0.15:
        return Dice(turn, number=random.choice(numbers))
    turns = random.choices([MAX, MIN, CHANCE, CHANCE], k=random.randint(1, 4))
    weights = [random.randint(1, 4) for _ in turns]
    options = tuple(tied_game(random, numbers, kind, depth - 1, each) for each in turns)
    return Dice(turn, options, odds=tuple(kind(each) / sum(weights) for each in weights))


@stars
@settings(max_examples=400)
@given(
    randoms,
    st.sampled_from([[-1, 0, 1], [0.1, 0.3], [-1.0, -1, 0.5, 1], [1e6 + 0.1, 1e6 + 0.3]]),
    st.sampled_from([float, Fraction]),
    st.sampled_from([None, BestMoves(1), BestMoves(2, seed=1)]),
)
def test_rounding_never_lets_a_cut_change_the_move(star, random, numbers, kind, driver):
    tree = game_tree(tied_game(random, numbers, kind, depth=4))
    plain = expectimax(driver=driver)(tree)
    cut = expectimax(None, star(min(numbers), max(numbers)), driver)(tree)
    for ours, theirs in zip([cut, *cut.ranking], [plain, *plain.ranking], strict=True):
        assert (ours.line, float(ours.value)) == (theirs.line, float(theirs.value))


@stars
def test_odds_that_do_not_add_up_exactly_lose_no_move(star):
    gamble = Dice(CHANCE, (Dice(MAX),) * 4, odds=(0.2, 0.4, 0.3, 0.1))
    tree = game_tree(Dice(MAX, (Dice(MAX, number=-3), gamble)))
    found = expectimax(layers=[star(-5, 5)], driver=BestMoves(1))(tree)
    assert (found.move, found.value) == (1, 0)


@stars
@settings(max_examples=40)
@given(typed_trees)
def test_other_layers_and_drivers_change_no_value(star, text):
    tree, table, bounded = force(from_nested(text)), transposition_table(), star(-3, 3)
    wanted = expectimax(driver=BestMoves(2))(tree) if tree.value.state.turn is not CHANCE else None
    for layers in [bounded, pvs(), table], [table, pvs(), bounded]:
        for driver in None, MTDf():
            assert expectimax(None, layers, driver)(tree).value == expectation(tree.value.state)
        assert not wanted or expectimax(None, layers, BestMoves(2))(tree) == wanted


@given(typed_trees)
def test_star1_builds_no_board_that_expectimax_does_not(text):
    tree = from_nested(text)
    assert built(tree, expectimax(layers=[star1(-3, 3)]))[1] <= built(tree, expectimax())[1]


def test_star1_cuts_as_soon_as_the_mean_cannot_matter():
    # After -9, the mean is at most (-9 + 3 * 9) / 4, which is below 5.
    text = "MAX(5, CHANCE(-9, 3, 7, 8))"
    assert leaves_built(text, expectimax(layers=[star1(-9, 9)])) == (5, [5, -9])


def test_a_probe_cuts_where_loose_bounds_cannot():
    text = "MAX(5, CHANCE([4, 1, 2], [3, 0, 1]))"
    assert leaves_built(text, expectimax(layers=[star2(-9, 99)])) == (5, [5, 4, 3])
    assert leaves_built(text, expectimax(layers=[star1(-9, 99)])) == (5, [5, 4, 1, 2, 3])


@stars
def test_a_value_outside_the_bounds_is_refused_with_its_place(star):
    with pytest.raises(LazytreeError, match=r"12 is outside the bounds 0 to 9, at .*node 1\.1"):
        pipe("[1, CHANCE(2, 12)]", from_nested, expectimax(layers=[star(0, 9)]))
    with pytest.raises(LazytreeError, match=r"7 is outside the bounds -1 to 1, at ply 1, .*Board"):
        pipe(pig.Board(), game_tree, prune(1), expectimax(lambda board: 7, star(-1, 1)))


@pytest.mark.parametrize("bounds", [(1, 0), (0, float("inf")), ("0", 1)])
def test_bounds_are_two_finite_numbers_in_order(bounds):
    with pytest.raises(LazytreeError, match="the lower first"):
        pipe("CHANCE(0, 1)", from_nested, expectimax(layers=[star1(*bounds)]))


@pytest.mark.parametrize(
    ("odds", "fault"),
    [((0.9, 0.3), r"sum to 1\.2"), ((1.5, -0.5), r"negative \(-0\.5"), ((None, 1), "not numbers")],
)
@pytest.mark.parametrize("layers", [[], [star1(-9, 9)], [star2(-9, 9)]])
def test_bad_probabilities_are_refused_even_where_a_cut_would_hide_them(odds, fault, layers):
    gamble = Dice(CHANCE, (Dice(MAX, number=-9), Dice(MAX)), odds=odds)
    with pytest.raises(LazytreeError, match=f"{fault}.*, at ply 1"):
        pipe(Dice(MAX, (Dice(MIN, number=8), gamble)), game_tree, expectimax(layers=layers))


def test_alphabeta_sends_a_star_to_expectimax():
    with pytest.raises(LazytreeError, match="need expectimax"):
        pipe([1, 2], from_nested, alphabeta(layers=[star1(0, 9)]))


@stars
@settings(max_examples=60)
@given(typed_trees)
def test_a_trace_has_the_counts_of_its_search_and_claims_nothing_false(star, text):
    search = expectimax(layers=[star(-3, 3)])
    events = list(trace(text, from_nested, search))
    found, boards = built(from_nested(text), search)
    assert Counts.of(events).built == boards
    for moment in narrate(events):
        assert moment.event.path == moment.event.node.state.path
        assert moment.known.low <= (0, expectation(moment.event.node.state), 0) <= moment.known.high
    assert moment.known.low == moment.known.high == (0, found.value, 0)


def test_a_trace_tells_of_a_probe_and_of_a_cut_at_chance():
    events = trace("[5, CHANCE([4, 1], [3, 0])]", from_nested, expectimax(layers=[star2(0, 99)]))
    told = " ".join(moment.why or "" for moment in narrate(events))
    assert "by this probe the outcome above is worth at most 3" in told
    assert "At the very best the mean is 3.5, and MAX already has 5" in told


def test_a_leaf_where_the_dice_are_due_keeps_its_exact_value_in_a_picture():
    steps = game_tree, prune(1), expectimax(backgammon.rule_of_thumb)
    assert "≤" not in str(draw(backgammon.Board.parse("31"), *steps))


def test_a_sample_is_the_same_every_time_and_its_shares_sum_to_one():
    tree = pipe(backgammon.Board.parse("31"), game_tree, sample_chance(5, seed=3), prune(2))
    assert list(depth_first(tree)) == list(depth_first(tree))
    samples = {tuple(each.value.move for each in play.children()) for play in tree.children()}
    (sample,) = samples  # every play meets the same dice
    assert len(sample) <= 5
    assert sum(roll.share for roll in sample) == 1


def test_samples_average_to_the_true_value():
    text = "CHANCE(1/2: 0, 1/4: 4, 1/8: 8, 1/8: CHANCE(0, 16, 32))"
    means = [
        pipe(text, from_nested, sample_chance(2, seed=seed), expectimax()).value
        for seed in range(1500)
    ]
    assert len(set(means)) > 5
    assert fmean(means) == pytest.approx(4, abs=0.4)


def test_few_enough_outcomes_keep_their_own_odds():
    tree = pipe("CHANCE(1/3: 3, 2/3: 7)", from_nested, sample_chance(2))
    assert expectimax()(tree).value == Fraction(17, 3)


@stars
def test_a_sampled_tree_can_be_cut_and_drawn(star):
    for seed in range(30):
        tree = pipe(dice_game(Random(seed)), game_tree, sample_chance(2, seed=seed))
        search = expectimax(layers=[star(-3, 3)])
        assert search(tree).value == pytest.approx(expectimax()(tree).value, abs=1e-12)
    assert "(1/2)" in str(
        draw(pig.Board(), game_tree, sample_chance(2), prune(2), expectimax(pig.lead))
    )


class Batching:
    def __init__(self, evaluate):
        self.evaluate, self.sizes = evaluate, []

    def __call__(self, state):
        return self.evaluate(state)

    def batch(self, states):
        self.sizes.append(len(states))
        return list(map(self.evaluate, states))


def test_all_the_plays_of_a_roll_are_one_batch():
    batching = Batching(backgammon.rule_of_thumb)
    tree = pipe(backgammon.Board.parse("4HPwATDgc/ABMA"), game_tree, prune(2))
    assert expectimax(batching)(tree) == expectimax(backgammon.rule_of_thumb)(tree)
    assert (len(batching.sizes), sum(batching.sizes)) == (21, 447)


@settings(max_examples=50)
@given(randoms, st.integers(0, 4))
def test_batches_change_no_value(random, depth):
    def width(state):
        return len(state.options) / 2

    tree = pipe(dice_game(random), game_tree, prune(depth))
    for layers in [], [star2(-3, 3), pvs(), transposition_table()]:
        found = expectimax(Batching(width), layers)(tree)
        assert found.value == pytest.approx(expectimax(width)(tree).value, abs=1e-12)
