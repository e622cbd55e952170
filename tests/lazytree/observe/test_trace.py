import pickle
import threading
from functools import cache, partial
from itertools import count, islice
from math import inf
from unittest.mock import patch

import pytest
from attrs.exceptions import FrozenInstanceError
from hypothesis import given
from hypothesis import strategies as st
from toolz import compose_left, last

from docs.hughes import hughes
from games.othello import Board, weighted_discs
from lazytree import (
    Counts,
    Tree,
    alphabeta,
    count_built,
    count_visited,
    expectimax,
    force,
    from_nested,
    game_tree,
    keep_first,
    memoize,
    minimax,
    pipe,
    prune,
    tuned,
)
from lazytree.errors import PipelineError
from lazytree.horizons import drop_symmetric, horizon, quiescence
from lazytree.observe import events, trace
from lazytree.observe.measuring import measure
from lazytree.ordering import History, order_children, update_hints
from lazytree.search import (
    Aspiration,
    BestMoves,
    MTDf,
    deepen,
    layer,
    pvs,
    score,
    transposition_table,
)
from lazytree.tracing.narration import narrate
from tests.toys import Countdown, estimate, expectation, graphs, typed_trees

DEEP = [[[[5, 6], [7, 4, 5]], [[3]]], [[[6], [6, 9]], [[7]]], [[[5]], [[9, 8], [6]]]]


def name(event):
    return ".".join(map(str, event.path))


def of_kind(kind, lists, search=None):
    return [e for e in trace(lists, from_nested, search or alphabeta()) if e.kind == kind]


@pytest.mark.parametrize(
    ("lists", "leaves", "windows", "cuts"),
    [
        (
            [[3, 12, 8], [2, 4, 6], [14, 5, 2]],
            [3, 12, 8, 2, 14, 5, 2],
            {"0": (-inf, inf), "1": (3, inf), "2": (3, inf)},
            {"1": (1, 2)},
        ),
        ([[7, 9], [6, 8, 1]], [7, 9, 6], {"1": (7, inf)}, {"1": (1, 2)}),
        (
            [5, [[[3, 9], 7], 8]],
            [5, 3, 7, 8],
            {"1": (5, inf), "1.0": (5, inf), "1.0.0": (5, inf)},
            {"1.0.0": (1,)},
        ),
        (
            DEEP,
            [5, 6, 7, 4, 3, 6, 6, 7, 5],
            {
                "0.0.1": (5, inf),
                "0.1": (-inf, 5),
                "1": (3, inf),
                "1.0.1": (6, inf),
                "1.1": (3, 6),
                "2": (6, inf),
            },
            {"0.0.1": (2,), "1.0.1": (1,), "2": (1,)},
        ),
    ],
)
def test_textbook_trees_give_the_published_windows_and_cuts(lists, leaves, windows, cuts):
    assert [event.value for event in of_kind("evaluate", lists)] == leaves
    assert windows.items() <= {name(e): e.window for e in of_kind("enter", lists)}.items()
    assert {name(event): event.skipped for event in of_kind("cut", lists)} == cuts


def test_a_whole_trace_in_order():
    told = [f"{event.kind} {name(event)}" for event in trace([7, [6, 8]], from_nested, alphabeta())]
    assert ", ".join(each.strip() for each in told) == (
        "build, visit, enter, build 0, visit 0, enter 0, evaluate 0, return 0, bound, "
        "build 1, visit 1, enter 1, build 1.0, visit 1.0, enter 1.0, evaluate 1.0, return 1.0, "
        "bound 1, cut 1, return 1, return"
    )


def test_the_cut_comes_once_beta_is_six():
    assert [cut.window for cut in of_kind("cut", [[7, 9], [6, 8, 1]])] == [(7, 6)]


def test_a_shared_subtree_is_a_table_hit():
    search = alphabeta(layers=[transposition_table()])
    hits = of_kind("hit", [[[4, 9], 3], [[4, 9], 8]], search)
    assert [(name(hit), hit.value) for hit in hits] == [("1.0", 9)]
    assert of_kind("hit", [[[4, 9], 3], [[4, 9], 8]]) == []


def test_events_are_immutable_values():
    first, again = (list(trace(DEEP, from_nested, alphabeta())) for _ in range(2))
    assert first == again == pickle.loads(pickle.dumps(first))
    assert len(set(first)) == len(first)
    for event in first:
        with pytest.raises(FrozenInstanceError):
            event.path = ()
    match first[2]:
        case events.Enter(path=(), window=window):
            assert window == (-inf, inf)
        case other:
            pytest.fail(repr(other))


@layer
def glancing(step):
    """A layer that reads the tree behind the loop's back."""

    def glanced(search, tree, alpha, beta):
        for child in islice(tree.children(), 1):
            list(child.children())
        return step(search, tree, alpha, beta)

    return glanced


def pipelines(depth):
    history, table, plain = History(), transposition_table(), alphabeta(estimate)
    beyond = partial(horizon, beyond=quiescence(lambda state, move: move == 1, max_plies=2))
    cut = game_tree, prune(depth)
    return [
        [*cut, plain],
        [*cut, force, plain],
        [*cut, memoize, alphabeta(estimate, pvs())],
        [*cut, minimax(estimate)],
        [*cut, hughes(estimate)],
        [*cut, lambda tree: plain(tree)],
        [*cut, expectimax(estimate)],
        [*cut, alphabeta(estimate, [pvs(), table])],
        [*cut, alphabeta(estimate, [transposition_table(symmetric=True)], MTDf())],
        [*cut, alphabeta(estimate, driver=Aspiration(0.5))],
        [*cut, alphabeta(estimate, driver=BestMoves(2))],
        [*cut, alphabeta(estimate, [glancing()])],
        [game_tree, drop_symmetric(), order_children(estimate, lookahead=1), prune(depth), plain],
        [game_tree(order=history), prune(depth), alphabeta(estimate, [update_hints(history)])],
        [game_tree, beyond(depth), plain],
        [game_tree, deepen(alphabeta(estimate, table), depth, horizon=beyond), last],
        [tuned(estimate, depth=depth)],
        [tuned(estimate, nodes=5 * depth)],
    ]


# Two switches of thread for each event are slow. test_without_threads shows that no event differs.
without_a_thread = patch("lazytree.tracing.trace.has_threads", lambda: False)


@without_a_thread
@given(graphs, st.integers(0, 4))
def test_the_counts_of_any_trace_are_those_of_the_counting_stages(start, depth):
    for traced, counted in zip(pipelines(depth), pipelines(depth), strict=True):
        assert Counts.of(trace(start, *traced)) == measure(start, counted)[1].counts()


def test_counting_stages_inside_a_trace_agree_with_it():
    counts = Counts()
    steps = count_built(counts), prune(4), count_visited(counts), alphabeta(weighted_discs)
    assert Counts.of(trace(Board(), game_tree, *steps)) == counts != Counts()
    assert counts.built == 137


def true_score(tree):
    choose = max if str(tree.value.state.turn) == "MAX" else min
    return choose(map(true_score, tree.children()), default=None) or score(tree.value, estimate)


def subtree(tree, path):
    for move in path:
        tree = next(child for child in tree.children() if child.value.move == move)
    return tree


@without_a_thread
@given(graphs, st.integers(0, 4))
def test_every_interval_holds_the_true_value_and_the_root_ends_exact(start, depth):
    tree = pipe(start, game_tree, prune(depth))
    truth = cache(lambda *path: true_score(subtree(tree, path)))
    for steps in pipelines(depth)[:12]:
        if getattr(steps[-1], "name", "expectimax") == "expectimax":
            continue  # it ranks wins in another way, or hides its evaluator
        for moment in narrate(trace(start, *steps)):
            path = moment.event.path
            for above, place in enumerate(moment.place.up_to_the_root()):
                value = truth(*path[: len(path) - above])
                assert place.now.known.low <= value <= place.now.known.high
        assert place.now.known.low == place.now.known.high


@given(typed_trees)
def test_intervals_hold_under_chance_too(text):
    for moment in narrate(trace(text, from_nested, expectimax())):
        worth = (0, expectation(moment.event.node.state), 0)
        assert moment.known.low <= worth <= moment.known.high
    assert moment.known.low == moment.known.high


def test_the_roots_interval_narrows_with_each_leaf():
    moments = narrate(trace([[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta()))
    roots = (
        last(m.place.up_to_the_root()).now.known for m in moments if m.event.kind == "evaluate"
    )
    assert [tuple(map(events.plain, known)) for known in roots] == [
        *[(-inf, inf)] * 2, (3, inf), (3, inf), (3, 14), (3, 5), (3, 3),
    ]  # fmt: skip


def cut_sentences(*steps):
    return [moment.why for moment in narrate(trace(*steps)) if moment.event.kind == "cut"]


def test_a_cut_is_explained_for_either_side_and_for_an_eager_tree():
    assert cut_sentences([[3, [7, 9]]], from_nested, alphabeta()) == [
        "MAX can get at least 7 here, and MIN can already hold MAX to 3, "
        "so the other move is never built."
    ]
    assert cut_sentences([3, [2, 4, 6]], from_nested, force, alphabeta()) == [
        "MIN can hold MAX to 2 here, and MAX already has 3, "
        "so the other two moves are never searched."
    ]


@pytest.mark.parametrize(
    "steps",
    [
        [game_tree, keep_first(2)],
        [game_tree, lambda tree: keep_first(2)(Tree(tree.value, tree.children))],
        [game_tree(order=lambda node, moves: moves[:2])],
    ],
    ids=["stage", "function", "order"],
)
def test_a_cut_skips_only_children_that_the_tree_has(steps):
    def skipped(lists):
        stream = trace(from_nested(lists).value.state, *steps, alphabeta())
        return [event.skipped for event in stream if event.kind == "cut"]

    assert skipped([3, [2, 9, 9]]) == [(1,)]
    assert skipped([3, [9, 2, 9]]) == []


def test_a_move_that_is_built_later_is_not_said_to_be_never_built():
    (sentence,) = cut_sentences([1, [[2, 3]]], from_nested, alphabeta(layers=pvs()))
    assert sentence.endswith("so the other move is skipped for now.")


def test_steps_may_follow_the_search():
    assert Counts.of(trace([[7, 9], [6, 8]], from_nested, alphabeta(), str)).built == 6


def test_a_guess_is_not_told_as_something_in_hand():
    search = alphabeta(driver=Aspiration(1, guess=9))
    assert "already" not in cut_sentences([[2, 4]], from_nested, search)[0]


def test_a_trace_builds_nothing_past_a_cut_and_evaluates_each_leaf_once():
    built, rated = [], []

    def evaluate(board):
        rated.append(board)
        return weighted_discs(board)

    class Noted(Board):
        def play(self, move):
            built.append(move)
            return super().play(move)

    list(trace(Noted(), compose_left(game_tree, prune(4)), alphabeta(evaluate)))
    assert (len(built), len(rated)) == (137 - 1, 90)


def test_the_stream_is_lazy_and_an_abandoned_search_ends():
    counts, before = Counts(), set(threading.enumerate())
    stream = trace(Board(), game_tree, count_built(counts), prune(60), alphabeta(weighted_discs))
    assert counts.built == 0
    taken = Counts.of(islice(stream, 1000))
    assert taken.built - 1 <= counts.built <= taken.built
    (worker,) = set(threading.enumerate()) - before
    stream.close()
    worker.join(timeout=60)
    assert not worker.is_alive()


def test_an_error_in_the_search_reaches_the_reader_after_the_events_before_it():
    seen, divisors = [], count(2, -1)
    with pytest.raises(ZeroDivisionError):
        seen.extend(trace(Board(), game_tree, prune(1), alphabeta(lambda _: 1 / next(divisors))))
    assert Counts.of(seen).evaluated == 2


def test_a_trace_is_sure_of_a_hundred_plies():
    assert Counts.of(trace(Countdown(100), tuned())).built == 101


def test_a_tree_may_stand_for_the_start_and_a_forced_one_is_all_built():
    tree = from_nested([[7, 9], [6, 8, 1]])
    assert Counts.of(trace(tree, alphabeta())).built == 6
    assert Counts.of(trace(force(tree), alphabeta)).built == 8


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ([game_tree, prune(2)], "end them with a search"),
        ([game_tree, deepen(alphabeta(weighted_discs), 2)], "add list, or last"),
        ([lambda board: 0], "nothing to trace"),
        ([str, len], "nothing to trace"),
    ],
)
def test_steps_that_are_no_search_get_advice(steps, advice):
    with pytest.raises(PipelineError, match=advice):
        list(trace(Board(), *steps))
