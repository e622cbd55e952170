"""Searches as students write them: some right, and some with one fault each."""

from math import inf

from more_itertools import peekable

from lazytree import CHANCE, MAX, MIN


def is_closed(state, alpha, beta):
    return alpha >= beta


def loop(search, tree, alpha, beta, children=lambda tree: tree.children(), cuts=is_closed):
    """One node of a textbook's fail-soft alpha-beta."""
    state = tree.value.state
    if state.outcome() is not None:
        return state.outcome()
    best = -inf if state.turn is MAX else inf
    for child in children(tree):
        value = search(child, alpha, beta)
        if state.turn is MAX:
            best, alpha = max(best, value), max(alpha, value)
        else:
            best, beta = min(best, value), min(beta, value)
        if cuts(state, alpha, beta):
            break
    return best


def textbook(*, strict=False, hard=False, **changes):
    if strict:
        changes["cuts"] = lambda state, alpha, beta: alpha > beta

    def search(tree, alpha=-inf, beta=inf):
        best = loop(search, tree, alpha, beta, **changes)
        return min(max(best, alpha), beta) if hard and tree.value.state.moves() else best

    return search


alphabeta = textbook()


def minimax(tree):
    state = tree.value.state
    choose = max if state.turn is MAX else min
    return choose(map(minimax, tree.children()), default=state.outcome())


def by_the_rules(tree):
    """It ignores the tree, and plays the moves itself."""

    def worth(state):
        choose = max if state.turn is MAX else min
        return choose([worth(state.play(move)) for move in state.moves()], default=state.outcome())

    return worth(tree.value.state)


def turn_from_depth(tree):
    node = tree.value
    first_is_max = node.state.turn is MAX

    def worth(tree):
        choose = max if (tree.value.ply % 2 == 0) == first_is_max else min
        return choose(map(worth, tree.children()), default=tree.value.state.outcome())

    return worth(tree)


def a_pass_flips_the_sign(tree):
    """Negamax, which negates at every ply, even where the same player moves again."""

    def sign(tree):
        return 1 if tree.value.state.turn is MAX else -1

    def negamax(tree, colour):
        if (outcome := tree.value.state.outcome()) is not None:
            return colour * outcome
        return max(-negamax(child, -colour) for child in tree.children())

    return sign(tree) * negamax(tree, sign(tree))


def from_the_movers_side(tree):
    return minimax(tree) * (1 if tree.value.state.turn is MAX else -1)


def no_move_when_lost(tree):
    sign = 1 if tree.value.state.turn is MAX else -1
    best, move = -1, None
    for child in tree.children():
        if (value := sign * minimax(child)) > best:
            best, move = value, child.value.move
    return minimax(tree), move


def a_bound_taken_for_a_tie(tree):
    if tree.value.state.turn is MIN or tree.value.state.outcome() is not None:
        return alphabeta(tree)
    best, move = -inf, None
    for child in tree.children():
        if (value := alphabeta(child, best, inf)) >= best:
            best, move = value, child.value.move
    return best, move


def _tabled(key, keeps_bounds):
    def search(tree):
        table = {}

        def worth(tree, alpha, beta):
            if (name := key(tree.value.state)) in table:
                return table[name]
            best = loop(worth, tree, alpha, beta)
            if keeps_bounds or alpha < best < beta:
                table[name] = best
            return best

        return worth(tree, -inf, inf)

    return search


sound_table = _tabled(lambda state: state, False)
a_bound_used_as_a_value = _tabled(lambda state: state, True)
a_hash_used_as_identity = _tabled(hash, False)


def poisoned_by_an_interruption(tree, best_so_far={}):  # noqa: B006
    state = tree.value.state
    if state.outcome() is not None:
        return state.outcome()
    if state not in best_so_far:
        choose = max if state.turn is MAX else min
        for value in map(poisoned_by_an_interruption, tree.children()):
            best_so_far[state] = choose(value, best_so_far.get(state, value))
    return best_so_far[state]


def swallows_a_type_error(tree):
    try:
        return minimax(tree)
    except TypeError:
        return 0


def cuts_through_chance(tree, alpha=-inf, beta=inf):
    state = tree.value.state
    if state.turn is not CHANCE or state.outcome() is not None:
        return loop(cuts_through_chance, tree, alpha, beta)
    values = (cuts_through_chance(child, alpha, beta) for child in tree.children())
    return sum(state.probability(move) * value for move, value in enumerate(values))


def _one_ahead(tree):
    children = peekable(tree.children())
    for child in children:
        children.peek(None)
        yield child


lists_its_children = textbook(children=lambda tree: list(tree.children()))
looks_one_child_ahead = textbook(children=_one_ahead)
cuts_only_for_min = textbook(cuts=lambda state, alpha, beta: state.turn is MIN and alpha >= beta)
