"""Names show wherever a node does, and change nothing that a search does."""

import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from lazytree import alphabeta, from_nested
from lazytree.observe import draw, trace
from lazytree.search import transposition_table

TREE = "A(B(3, 12, 8), C(2, E=4, a_1 & 50%(6)))"
few_values = st.recursive(st.integers(0, 2), lambda each: st.lists(each, min_size=1, max_size=3))


@settings(max_examples=40)
@given(few_values, st.randoms(use_true_random=False))
def test_names_change_no_cut_and_no_table_hit(lists, random):
    def steps(text):
        search = alphabeta(layers=[transposition_table()])
        return list(map(repr, trace(text, from_nested, search)))

    plain = repr([lists, [0], lists])
    named = re.sub(r"\[|\d", lambda at: random.choice(["", "B=", "C=", "D="]) + at[0], plain)
    assert steps(named) == steps(plain)


def test_a_table_hit_keeps_the_name_of_its_own_node():
    search = alphabeta(layers=[transposition_table()])
    text = draw("A(B(D(4, 9), 3), C(E(4, 9), 8))", from_nested, search).text()
    assert re.search(r"E: ▲ 9 .* table hit", text)


def test_every_form_of_picture_has_the_names():
    picture, names = draw(TREE, from_nested, alphabeta()), {"A", "B", "C", "E", "a_1 & 50%"}
    assert names <= set(ElementTree.fromstring(picture.svg()).itertext())
    assert names <= set(re.findall(r"(?m)(?:^|[━─┄] )([^:━─┄\n]+):", picture.text()))
    assert names <= set(re.findall(r'label="([^"\\]+)', picture.dot().replace("&amp;", "&")))
