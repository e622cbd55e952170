import re
from fractions import Fraction

import pytest

from games.poker import AKQ, Kuhn, Leduc
from lazytree import CHANCE, MAX, MIN, LazytreeError

KUHN_NAMES = {"check": "Pass", "fold": "Pass", "bet": "Bet", "call": "Bet"}
LEDUC_NAMES = {"check": "Call", "call": "Call", "bet": "Raise", "raise": "Raise", "fold": "Fold"}


@pytest.mark.parametrize(
    ("start", "name", "names"),
    [(Kuhn(), "kuhn_poker", KUHN_NAMES), (Leduc(suits=True), "leduc_poker", LEDUC_NAMES)],
)
def test_the_whole_tree_and_its_views_are_openspiel_s(start, name, names):
    pyspiel, views = pytest.importorskip("pyspiel"), set()

    def walk(ours, theirs):
        if theirs.is_terminal():
            assert (ours.outcome(), ours.moves()) == (theirs.returns()[0], ())
            return
        if theirs.is_chance_node():
            actions = {start.deck[card]: card for card in theirs.legal_actions()}
            assert ours.turn is CHANCE
            odds = [float(ours.probability(card)) for card in ours.moves()]
            assert odds == pytest.approx([share for _, share in theirs.chance_outcomes()])
        else:
            named = {theirs.action_to_string(each): each for each in theirs.legal_actions()}
            actions = {move: named.pop(names[move]) for move in ours.moves()}
            assert (ours.turn, named) == ((MAX, MIN)[theirs.current_player()], {})
            views.add((str(ours.view()), theirs.information_state_string()))
        for move in ours.moves():
            walk(ours.play(move), theirs.child(actions[move]))

    walk(start, pyspiel.load_game(name).new_initial_state())
    assert [len(set(side)) for side in zip(*views, strict=True)] == [len(views)] * 2


@pytest.mark.parametrize(
    ("hand", "chips"),
    [
        ("A K check", 1),
        ("q, k, CHECK", -1),
        ("Q K bet fold", 1),
        ("Q K bet call", -2),
        ("bet=2 A K bet call", 3),
        ("Bet 0.5, Q A bet call", Fraction(-3, 2)),
        ("bet = 1/3; Q A bet fold", 1),
    ],
)
def test_the_ace_king_queen_game_pays_as_its_rules_say(hand, chips):
    assert AKQ.parse(hand).outcome() == chips


def test_the_other_card_is_shown_at_a_showdown_alone():
    hands = "J K bet", "J K bet fold", "J K bet call [Q] check check"
    shown = [Leduc.parse(hand).shown_to(MAX) for hand in hands]
    assert ["K" in text for text in shown] == [False, False, True]
    assert all("First J" in text for text in shown)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: AKQ(0), "the bet must be a number above 0"),
        (lambda: AKQ(float("nan")), "not nan"),
        (lambda: AKQ.parse("bet=1/0"), "not '1/0'"),
        (lambda: AKQ.parse("bet=-1"), "not '-1'"),
        (lambda: AKQ.parse("A A"), 'move 2: "A" is not legal'),
        (lambda: AKQ.parse("A K check bet"), "the game is over"),
        (lambda: Leduc.parse("J K bet raise raise"), "legal: fold call"),
        (lambda: Leduc.parse("J K fold"), "legal: check bet"),
    ],
)
def test_a_faulty_hand_is_refused(make, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        make()
