"""Parts as a stranger would write them, from public names alone, and ways to group steps."""

from functools import partial
from math import inf

import toolz

from lazytree import MAX, Fact, Result, Tree, fold, leaf, pipe, preset, prune, stage
from lazytree.ordering import Hint
from lazytree.search import HIGHEST, LOWEST, Driver, conclude, just_below, layer, score


def cut(depth, tree):
    if depth == 0:
        return leaf(tree.value)
    return Tree(tree.value, lambda: (cut(depth - 1, child) for child in tree.children()))


def cut_by_a_generator(depth, tree):
    def children():
        if depth:
            for child in tree.children():
                yield cut_by_a_generator(depth - 1, child)

    return Tree(tree.value, children)


@stage(Fact.CUTS)
def declared_cut(tree, depth):
    return cut(depth, tree)


@stage
def bare_cut(tree, depth):
    return cut(depth, tree)


def built_now(tree):
    return Tree(tree.value, [built_now(child) for child in tree.children()].__iter__)


@stage
def folded_now(tree):
    return fold(lambda value, below: Tree(value, list(below).__iter__))(tree)


def backwards(tree):
    return Tree(tree.value, lambda: map(backwards, reversed(list(tree.children()))))


def first_two(tree):
    return Tree(tree.value, lambda: map(first_two, toolz.take(2, tree.children())))


def by_hand(evaluate, tree):
    """Alpha-beta that ranks its leaves as the toolkit does."""

    def best(tree, alpha, beta):
        is_max, found = tree.value.state.turn is MAX, None
        for child in tree.children():
            reached, line, is_over = best(child, alpha, beta)
            if found is None or (reached > found[0] if is_max else reached < found[0]):
                found = reached, (child.value.move, *line), is_over
            alpha, beta = (max(alpha, reached), beta) if is_max else (alpha, min(beta, reached))
            if alpha >= beta:
                break
        return found or (score(tree.value, evaluate), (), tree.value.state.outcome() is not None)

    reached, line, is_over = best(tree, LOWEST, HIGHEST)
    return Result(reached[1], line, is_over)


@stage
def bare_search(tree, evaluate):
    return by_hand(evaluate, tree)


@stage(Fact.SEARCHES)
def declared_search(tree, evaluate):
    return by_hand(evaluate, tree)


def to_its_own_depth(evaluate, depth, tree):
    return by_hand(evaluate, cut(depth, tree))


def over_states(evaluate, depth, state):
    """Minimax that builds no tree."""

    def value(state, depth):
        if depth == 0 or state.outcome() is not None:
            return evaluate(state)
        choose, worst = (max, -inf) if state.turn is MAX else (min, inf)
        return choose((value(state.play(m), depth - 1) for m in state.moves()), default=worst)

    return Result(value(state, depth), ())


@layer
def looking_first(step, shorter=lambda tree: prune(1)(tree), ply=None):
    """Internal iterative deepening, less the use of its answer."""
    is_looking = False

    def looked(search, tree, alpha, beta):
        nonlocal is_looking
        if not is_looking and ply in (None, tree.value.ply):
            is_looking = True
            step(search, shorter(tree), alpha, beta)
            is_looking = False
        return step(search, tree, alpha, beta)

    return looked


class LastBest(Hint):
    def __init__(self):
        self.moves = {}

    def arrange(self, node, moves):
        return sorted(moves, key=lambda move: move != self.moves.get(node.ply))

    def update(self, node, move, depth):
        self.moves[node.ply] = move


class FromBelow(Driver):
    """It hopes to do as well as last time, and else searches again."""

    def __init__(self):
        self.last = LOWEST

    def drive(self, search, tree):
        alpha = just_below(self.last)
        if (found := search(tree, alpha, HIGHEST))[0] <= alpha:
            found = search(tree, LOWEST, HIGHEST)
        self.last = found[0]
        return conclude(found)


def through(steps, subject):
    return pipe(subject, *steps)


def in_a_def(steps):
    def piped(subject):
        return pipe(subject, *steps)

    return piped


GROUPINGS = {
    "lambda": lambda steps: lambda subject: pipe(subject, *steps),
    "def": in_a_def,
    "partial": lambda steps: partial(through, steps),
    "curry": toolz.curry(through),
    "compose": lambda steps: toolz.compose_left(*steps),
}
WHOLES = {**GROUPINGS, "list": list, "preset": lambda steps: preset(lambda: steps)()}


def regrouped(steps, random):
    """The same pipeline, with random runs of its steps inside functions of random kinds."""
    steps = list(steps)
    for _ in range(random.randint(0, 3)):
        start = random.randrange(len(steps))
        end = random.randint(start + 1, len(steps))
        steps[start:end] = [random.choice(list(GROUPINGS.values()))(steps[start:end])]
    return random.choice(list(WHOLES.values()))(steps)
