"""Searches in their authors' own forms pass, and each common mistake is named."""

from collections import namedtuple
from dataclasses import make_dataclass
from functools import partial
from math import inf

import pytest

from lazytree import MAX
from lazytree.checks import check_search
from lazytree.checks.search import grade_search
from lazytree.checks.signatures import call_of
from lazytree.errors import CheckError, LazytreeError
from lazytree.marking.subjects import berkeley, mit
from tests.lazytree.checks import students
from tests.lazytree.checks.coursework import (
    ACTION,
    AGENT,
    FLAG,
    NEGAMAX,
    PATH_AND_COUNT,
    RULES_APART,
    written,
)

check = partial(check_search, trials=40)
negamax, flag, action = map(written, [NEGAMAX, FLAG, ACTION])

OUR_STATES = [
    ("is_game_over()", "outcome() is not None"),
    ("get_endgame_score(maximize)", "outcome()"),
    (".get_snapshot()", ""),
    ("state.generate_next_states()", "map(state.play, state.moves())"),
]
ITS_OWN_EVALUATOR = [(", evaluate", ""), ("evaluate(state)", "len(state.moves())")]
COUNTING_UP = [("depth, alpha", "depth, max_depth, alpha"), ("- 1,", "+ 1, max_depth,")]
FINISHED = "if state.outcome() is not None:"
A_PLAYER = [("maximizingPlayer", "player")]
UNNAMED = [("depth", "n"), ("alpha", "x"), ("beta", "y"), ("evaluate", "g")]


def both(tree):
    move, value = flag(tree, 99, -inf, inf, True, None)
    return {"move": move, "value": value}


def with_a_count(tree):
    return students.alphabeta(tree), 10 * len(tree.value.state.moves())


def unwrapped(function):
    return lambda *args: function(*args)


FORMS = {
    "state, depth, alpha, beta, evaluate -> value": negamax,
    "tree, depth, alpha, beta, maximising, evaluate -> move, value": flag,
    "state -> move": action,
    "state, game, depth, cutoff, evaluate -> move": written(RULES_APART),
    "state, _, _, evaluate, depth -> line, value, _": written(PATH_AND_COUNT, *OUR_STATES),
    "state, depth, alpha, beta -> value": written(NEGAMAX, *ITS_OWN_EVALUATOR),
    "state, ply, depth, alpha, beta, evaluate -> value": written(
        NEGAMAX, *COUNTING_UP, ("depth == 0", "depth == max_depth")
    ),
    "state, depth, alpha, beta, evaluate, colour -> value": written(
        NEGAMAX, *UNNAMED, ("colour=1", "colour")
    ),
    "tree, alpha, beta -> value": lambda t, a, b: students.alphabeta(t, a, b),
    "tree, beta, alpha -> value": lambda t, p, q: students.alphabeta(t, q, p),
    "tree, evaluate -> value": lambda tree, f: negamax(
        tree.value.state, tree.value.depth_left or 99, -inf, inf, f
    ),
    "tree -> move, value": both,
    "tree, depth, alpha, beta, 'us', evaluate -> move, value": written(
        FLAG, *A_PLAYER, ("if player", "if player == 'us'"), ("False", "'them'"), ("True", "'us'")
    ),
    "tree, depth, alpha, beta, minimising, evaluate -> move, value": written(
        FLAG, *A_PLAYER, ("if player", "if player == 0"), ("False", "1"), ("True", "0")
    ),
    "tree -> value, _": with_a_count,
    "depth, state, evaluate -> value": lambda plies, position, *, evaluator: negamax(
        position, plies, -inf, inf, evaluator
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_right_search_passes_in_its_own_form(form):
    assert str(call_of(FORMS[form])) == form
    assert "builds no needless child" in check(FORMS[form])


@pytest.mark.parametrize(
    "record", [namedtuple("Found", "move value"), make_dataclass("Found", ["move", "value"])]
)
def test_an_answer_may_be_a_record_that_holds_the_best_child(record):
    with_a_child = written(FLAG, ("child.value.move", "child"))
    assert "move, value" in check(lambda t: record(*with_a_child(t, 99, -inf, inf, True, None)))


def test_an_ambiguous_form_says_what_was_assumed_and_a_stated_one_does_not():
    assert 'taken to be "state -> move". To state another, give `signature`' in check(action)
    assert "taken" not in check(action, signature="State -> move")
    assert "taken" not in check(negamax)


def test_a_search_is_found_under_decorators_that_hide_its_parameters():
    def with_a_window(search):
        return lambda *args: search(*args, -inf, inf)

    assert "at every depth" in check(unwrapped(unwrapped(flag)))
    assert check(with_a_window(lambda tree, alpha, beta: students.alphabeta(tree, alpha, beta)))


def test_a_stated_form_reaches_a_search_whose_parameters_are_hidden():
    def hidden(*args):
        return flag(*args)

    with pytest.raises(CheckError, match="missing 5 required") as raised:
        check(hidden)
    assert "taken to be" in raised.value.__notes__[0]
    assert check(hidden, signature="(tree, depth, alpha, beta, maximizing, evaluate)")


def test_a_count_of_cuts_is_not_taken_for_a_move():
    def search(state, alpha=-inf, beta=inf):
        if state.outcome() is not None:
            return state.outcome(), 0
        cuts = 0
        for move in state.moves():
            value, below = search(state.play(move), alpha, beta)
            cuts += below
            if state.to_move is MAX:  # as in AIMA
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha > beta and move != state.moves()[-1]:
                cuts += 1
                break
        return alpha if state.turn is MAX else beta, cuts

    assert "state -> value, _" in check(search, pruning=False)


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("state, dpeth", '"dpeth", but a search takes only tree, state'),
        ("alpha, beta", "needs either a tree or a state"),
        ("state -> score", "gives only value, move"),
        ("state, depth, alpha", 'cannot be called as "state, depth, alpha"'),
    ],
)
def test_a_signature_that_cannot_be_is_refused(signature, words):
    with pytest.raises(LazytreeError, match=words):
        check(action, signature=signature)


def test_a_stated_form_that_the_search_lacks_is_said_to_be_so():
    with pytest.raises(LazytreeError, match='cannot be called as "state, depth, evaluate"'):
        check(negamax, signature="state, depth, evaluate")
    with pytest.raises(CheckError, match="Its signature ends in value, move"):
        check(negamax, signature="-> value, move")


def test_a_quoted_role_is_passed_with_its_letter_case():
    search = lambda tree, who: {"Me": students.alphabeta}[who](tree)  # noqa: E731
    assert check(search, signature="tree, 'Me'").startswith("right on")


@pytest.mark.parametrize("slip", [lambda move, value: move + 1, lambda move, value: value])
def test_a_wrong_move_is_not_taken_for_a_count(slip):
    def search(tree):
        found = both(tree)
        return found["value"], slip(**found)

    with pytest.raises(CheckError) as raised:
        check(search)
    assert raised.value.kind == "move"


def test_an_evaluator_of_its_own_is_said_to_be_unchecked():
    verdict = check(written(NEGAMAX, *ITS_OWN_EVALUATOR))
    assert "estimates at the limit are not checked" in verdict
    assert "at every depth" not in verdict


@pytest.mark.parametrize(
    ("mistake", "change"),
    [
        ("one ply too many", ("depth == 0", "depth < 0")),
        ("one ply too few", ("depth == 0", "depth <= 1")),
        ("a depth that never runs out", ("depth - 1", "depth")),
        ("a depth that never runs out", ("depth - 1", "depth + 1")),
        ("a finished game that is evaluated", (FINISHED, "if depth and not state.moves():")),
    ],
)
def test_a_mistake_at_the_limit_is_named_whatever_the_evaluator(mistake, change):
    with pytest.raises(CheckError) as raised:
        check(written(NEGAMAX, *ITS_OWN_EVALUATOR, change))
    assert raised.value.mistake == mistake


def test_the_starter_code_of_other_courses_is_adapted():
    assert "at every depth" in check(berkeley(written(AGENT)))
    assert "at every depth" in check(mit(written(PATH_AND_COUNT)))


@pytest.mark.parametrize(
    ("search", "kind"),
    [
        (berkeley(written(AGENT, ("state.getNumAgents()", "2"))), "crash"),
        (berkeley(written(AGENT, ("rounds == self.depth", "ply == self.depth"))), "move"),
        (berkeley(written(AGENT, ("rounds == self.depth", "rounds > self.depth"))), "depth"),
        (berkeley(written(AGENT, ("alpha > beta", "False"))), "pruning"),
        (mit(written(PATH_AND_COUNT, ("score(maximize)", "score()"))), "value"),
        (mit(written(PATH_AND_COUNT, ("alpha >= beta", "False"))), "pruning"),
        (written(RULES_APART, ("depth + 1", "depth")), "depth"),
        (written(NEGAMAX, (", evaluate", ""), ("evaluate(state)", "heurstic(state)")), "depth"),
        (written(NEGAMAX, (", evaluate", ""), ("colour * evaluate(state)", "None")), "depth"),
        (written(NEGAMAX, *ITS_OWN_EVALUATOR, ("depth == 0", "depth < 0")), "depth"),
    ],
)
def test_no_form_hides_a_fault(search, kind):
    with pytest.raises(CheckError) as raised:
        check(search)
    assert raised.value.kind == kind


MISTAKES = [
    ("a window that is not swapped", NEGAMAX, ("-beta, -alpha", "-alpha, -beta")),
    ("a window that is not swapped", NEGAMAX, ("-beta, -alpha", "beta, alpha")),
    ("a best value that starts at 0", NEGAMAX, ("best = -inf", "best = 0")),
    ("a best value that starts at 0", FLAG, ("best = -inf", "best = 0")),
    ("a best value that starts at 0", ACTION, ("= -inf, None", "= 0, None")),
    ("a best value that starts at 0", ACTION, ("= -inf, None", "= 0, board.moves()[0]")),
    ("an index taken for a move", ACTION, ("found, action", "found, board.moves().index(action)")),
    ("an index taken for a move", NEGAMAX, ("state.moves()", "range(len(state.moves()))")),
    ("an infinity that is too small", FLAG, ("inf", "1000")),
    ("a cut after the first move", NEGAMAX, ("alpha >= beta", "alpha <= beta")),
    ("a player on the wrong side", FLAG, ("False", "True")),
    ("a bound taken for a tie", FLAG, ("value > best", "value >= best")),
    ("the wrong side's sign", NEGAMAX, ("colour * state", "state")),
    ("the wrong side's sign", NEGAMAX, ("colour * evaluate", "evaluate")),
    ("one ply too many", NEGAMAX, ("depth == 0", "depth < 0")),
    ("one ply too few", FLAG, ("depth == 0", "depth <= 1 and node.value.ply")),
    ("a depth that never runs out", FLAG, ("depth - 1", "depth")),
    ("a finished game that is evaluated", NEGAMAX, ("* state.outcome()", "* evaluate(state)")),
    ("a finished game that is evaluated", FLAG, (FINISHED, "if depth and not state.moves():")),
    ("no cuts at all", NEGAMAX, ("alpha >= beta", "False")),
    ("no cuts at all", NEGAMAX, ("-beta, -alpha", "alpha, beta")),
    ("no deep cuts", NEGAMAX, ("-beta, -alpha", "-inf, -alpha")),
    ("cuts for one player only", FLAG, ("beta <= alpha", "False")),
    ("children built too early", FLAG, ("node.children()", "list(node.children())")),
    ("no bound from the root", ACTION, ("best, inf)", "-inf, inf)")),
]


@pytest.mark.parametrize(("mistake", "source", "change"), MISTAKES, ids=lambda it: str(it)[:30])
def test_a_common_mistake_is_named(mistake, source, change):
    with pytest.raises(CheckError, match=f"The likely mistake is {mistake}") as raised:
        check(written(source, change))
    assert raised.value.mistake == mistake


def test_an_uncommon_mistake_gets_a_clue_and_no_name():
    odd = written(
        NEGAMAX, ("colour=1", "colour=1, n=0"), ("-colour)", "-colour * (n != 2), n + 1)")
    )
    with pytest.raises(CheckError, match="right on all the trees of up to 2 plies") as raised:
        check(odd)
    assert raised.value.mistake == ""


def test_a_fault_at_the_limit_states_the_depth_and_the_estimates():
    with pytest.raises(CheckError) as raised:
        check(written(NEGAMAX, ("depth == 0", "depth < 0")))
    assert raised.value.example == "[[1]]"
    assert "depth was 1. It gave 1, not 11. The evaluator says 11 at node 0." in str(raised.value)


def score(search, **settings):
    groups = grade_search(call_of(search), trials=20, **settings).groups
    return sum(group.share for group in groups if group.passed)


def test_more_cuts_score_more_and_any_wrong_answer_scores_less_than_none():
    ladder = [
        negamax,
        written(NEGAMAX, ("-beta, -alpha", "-inf, -alpha")),
        written(FLAG, ("beta <= alpha", "False")),
        students.minimax,
        written(FLAG, ("depth == 0", "depth < 0")),
        lambda tree: students.alphabeta(tree, -1000, 1000),
        lambda tree: 0,
    ]
    assert list(map(score, ladder)) == pytest.approx([1, 0.85, 0.75, 0.65, 0.48, 0.4, 0])


def test_alternation_is_enough_unless_there_are_extra_turns():
    assert check(students.turn_from_depth, pruning=False).startswith("right on")
    with pytest.raises(CheckError) as raised:
        check(students.turn_from_depth, pruning=False, extra_turns=True)
    assert raised.value.mistake == "turns taken from the depth"


def test_no_mark_for_cuts_rests_on_the_random_trees():
    with pytest.raises(CheckError, match="no deep cuts"):
        check_search(written(NEGAMAX, ("-beta, -alpha", "-inf, -alpha")), trials=0)


def test_a_search_that_plays_only_max_fails_once_min_starts_and_one_that_alternates_does_not():
    with pytest.raises(CheckError) as raised:
        check(action, min_starts=True)
    assert (raised.value.kind, raised.value.example) == ("move", "MIN(1, 0)")
    assert check(flag, min_starts=True)
    assert check(mit(written(PATH_AND_COUNT)), min_starts=True)


def test_an_evaluator_of_its_own_may_need_its_own_board():
    assert check(written(NEGAMAX, (", evaluate", ""), ("evaluate(state)", "sum(state.cells)")))


def test_a_small_infinity_in_a_search_that_gives_no_value_gets_a_clue():
    with pytest.raises(CheckError, match="right on all the trees whose values are within ±100"):
        check(written(ACTION, ("inf", "999999")))


def test_a_table_that_takes_a_bound_for_a_value_fails_with_no_random_tree():
    search = written(
        NEGAMAX,
        ("def search", "table = {}\ndef search"),
        ("    best = -inf", "    if state in table:\n        return table[state]\n    best = -inf"),
        ("return best", "return table.setdefault(state, best)"),
    )
    with pytest.raises(CheckError) as raised:
        check_search(search, trials=0)
    assert (raised.value.kind, raised.value.example) == ("value", "[[0, [0, 1]], [[0, 1]]]")
