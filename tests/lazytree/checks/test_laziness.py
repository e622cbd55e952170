"""Stages and trees as students write them: lazy, or early in one way each."""

from itertools import islice

import pytest
from more_itertools import peekable

from games.tictactoe import Board
from lazytree import (
    Tree,
    fmap,
    force,
    force_children,
    from_nested,
    game_tree,
    keep_first,
    keep_if,
    leaf,
    memoize,
    prune,
    random_tree,
    unfold,
)
from lazytree.checks import check_stage, check_tree
from lazytree.checks.stage import grade_stage
from lazytree.errors import CheckError
from lazytree.horizons import horizon, quiescence


def cut(tree, depth):
    if depth == 0:
        return leaf(tree.value)
    return Tree(tree.value, lambda: (cut(child, depth - 1) for child in tree.children()))


def itmap(f, t):
    return Tree(f(t.value), lambda: (itmap(f, child) for child in t.children()))


def doubled(tree):
    return itmap(lambda number: 2 * number, tree)


def only(predicate, tree):
    kept = lambda: (only(predicate, c) for c in tree.children() if predicate(c.value))  # noqa: E731
    return Tree(tree.value, kept)


def in_order(tree):
    children = lambda: sorted(tree.children(), key=lambda child: child.value.move)  # noqa: E731
    return Tree(tree.value, lambda: map(in_order, children()))


def built_at_once(tree, depth):
    children = [built_at_once(child, depth - 1) for child in tree.children()] if depth else []
    return Tree(tree.value, lambda: iter(children))


def one_level_ahead(tree, depth):
    children = list(tree.children()) if depth else []
    return Tree(tree.value, lambda: (one_level_ahead(child, depth - 1) for child in children))


def lists_the_siblings(tree, depth):
    siblings = lambda: list(tree.children()) if depth else []  # noqa: E731
    return Tree(tree.value, lambda: (lists_the_siblings(child, depth - 1) for child in siblings()))


def one_sibling_ahead(tree, depth):
    def children():
        for child in (siblings := peekable(tree.children() if depth else ())):
            siblings.peek(None)
            yield one_sibling_ahead(child, depth - 1)

    return Tree(tree.value, children)


def peeks_for_a_leaf(tree):
    if not any(tree.children()):
        return leaf(tree.value)
    return Tree(tree.value, lambda: map(peeks_for_a_leaf, tree.children()))


def fault(check, subject, **settings):
    with pytest.raises(CheckError) as raised:
        check(subject, **settings)
    return raised.value


@pytest.mark.parametrize(
    "stage", [cut, itmap, doubled, only, prune, fmap, keep_if, keep_first(2), memoize]
)
def test_a_lazy_stage_passes(stage):
    assert "builds no child too early" in check_stage(stage, trials=3)


EARLY, SIBLINGS = "a child built too early", "siblings read ahead"


@pytest.mark.parametrize("model", [None, cut])
@pytest.mark.parametrize(
    ("stage", "example", "mistake"),
    [
        (built_at_once, "[1]", EARLY),
        (one_level_ahead, "[1]", EARLY),
        (lists_the_siblings, "[1, 1]", SIBLINGS),
        (one_sibling_ahead, "[1, 1]", SIBLINGS),
    ],
)
def test_an_eager_stage_fails_on_the_smallest_tree(stage, example, mistake, model):
    error = fault(check_stage, stage, like=model, trials=3)
    assert (error.kind, error.example, error.mistake) == ("laziness", example, mistake)


def test_a_stage_that_peeks_and_builds_again_is_early():
    words = "It built node 0 when it was asked only for the root"
    assert words in str(fault(check_stage, peeks_for_a_leaf))


def test_a_stage_may_read_ahead_as_far_as_its_model_or_if_it_is_allowed():
    assert fault(check_stage, in_order).mistake == SIBLINGS
    assert check_stage(in_order, like=in_order, trials=1).startswith("it agrees")
    assert check_stage(force, allow_eager=True, trials=1).endswith("trees")


def test_a_model_shows_a_child_that_is_built_and_thrown_away():
    def take(tree, n):
        pairs = lambda: zip(tree.children(), range(n), strict=False)  # noqa: E731
        return Tree(tree.value, lambda: (take(child, n) for child, _ in pairs()))

    def model(tree, n):
        return Tree(tree.value, lambda: (model(c, n) for c in islice(tree.children(), n)))

    error = fault(check_stage, take, like=model)
    assert "a child that the root does not have" in str(error)
    assert error.mistake == "a child that is built and dropped"


def with_a_default(tree, depth=3):
    return cut(tree, depth)


def curried(depth):
    return lambda tree: cut(tree, depth)


@pytest.mark.parametrize(
    ("stage", "model"),
    [
        (with_a_default, cut),
        (cut, with_a_default),
        (curried, with_a_default),
        (with_a_default, curried),
        (curried, None),
        (lambda n, x: cut(x, n), cut),
        (lambda g, tr: itmap(g, tr), None),
        (lambda x, ok: only(ok, x), only),
    ],
)
def test_a_stage_gets_its_models_arguments_whatever_its_names_order_and_defaults(stage, model):
    assert "builds no child too early" in check_stage(stage, like=model, trials=0)


@pytest.mark.parametrize(
    ("stage", "kind", "words"),
    [
        (lambda tree, depth: cut(tree, depth + 1), "model", "the number 0. Look at the root"),
        (lambda tree, depth=3: cut(tree, 3), "model", "Its children are node 0. In the model"),
        (lambda tree, depth: None, "shape", "It gave None"),
        (lambda tree, depth: Tree(tree.value, tree.children().__iter__), "steadiness", "next got"),
    ],
)
def test_a_wrong_stage_fails_before_its_laziness_is_judged(stage, kind, words):
    error = fault(check_stage, stage, like=cut)
    assert (error.kind, error.example, words in str(error)) == (kind, "[1]", True)


def game():
    return game_tree(Board.parse("4 0 8 2"))


@pytest.mark.parametrize(
    "make",
    [
        lambda: cut(game(), 2),
        lambda: memoize(game()),
        lambda: only(lambda node: node.move != 3, game()),
        lambda: horizon(1, beyond=quiescence(lambda board, move: True))(game()),
        lambda: unfold(lambda board: map(board.play, board.moves()), game().value.state),
        lambda: unfold(lambda n: list(range(n)), 4),
        lambda: from_nested([[1, 1], [1, 1]]),
        lambda: random_tree(2, 3),
    ],
)
def test_a_lazy_tree_passes(make):
    assert "the same every time" in check_tree(make(), trials=1)


@pytest.mark.parametrize("has_a_model", [False, True])
@pytest.mark.parametrize(
    ("stage", "example", "mistake"),
    [
        (built_at_once, (), EARLY),
        (one_level_ahead, ("1",), EARLY),
        (lists_the_siblings, (), SIBLINGS),
        (one_sibling_ahead, (), SIBLINGS),
    ],
)
def test_an_eager_tree_fails_nearest_its_root(stage, example, mistake, has_a_model):
    error = fault(check_tree, stage(game(), 2), like=cut(game(), 2) if has_a_model else None)
    assert (error.kind, error.example, error.mistake) == ("laziness", example, mistake)


def test_successors_in_a_list_are_siblings_read_ahead():
    tree = unfold(lambda board: [board.play(m) for m in board.moves()], game().value.state)
    assert "Its child 1 was built by the time that it gave 0" in str(fault(check_tree, tree))


def test_a_tree_may_be_as_eager_as_its_model_or_if_it_is_allowed():
    assert check_tree(force_children(game()), like=force_children(game()), trials=1)
    assert check_tree(force(game()), allow_eager=True, trials=1)


def score(stage, **settings):
    return sum(
        each.share for each in grade_stage(stage, trials=0, **settings).groups if each.passed
    )


def test_a_list_of_the_right_children_costs_only_its_own_groups():
    def ends_in_a_list(tree, depth):
        lazy = lambda: (ends_in_a_list(child, depth - 1) for child in tree.children())  # noqa: E731
        return Tree(tree.value, lazy if depth else list)

    def lists(tree, depth):
        return Tree(tree.value, lambda: [lists(c, depth - 1) for c in tree.children() if depth])

    scores = [score(each, like=cut) for each in (ends_in_a_list, built_at_once, lists)]
    assert scores == pytest.approx([0.95, 0.65, 0.6])


def test_a_stage_is_tried_deeper_than_two_plies():
    assert score(lambda tree, depth: cut(tree, min(depth, 2)), like=cut) == 0
