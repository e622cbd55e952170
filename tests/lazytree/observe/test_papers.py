"""Fair papers, against a textbook's alpha-beta and one that makes only shallow cuts."""

import csv
import re
from itertools import pairwise, permutations
from math import inf

import pytest

from lazytree import LazytreeError, from_nested
from lazytree.observe import fair_papers


def searched(node, *, deep=True, strict=False):
    """The value, the leaves that are evaluated, and the labels of the nodes that each cut skips."""
    leaves, cuts = [], []

    def value(node, is_max, alpha, beta):
        if not node.moves():
            leaves.append(node.outcome())
            return node.outcome()
        best, children = -inf if is_max else inf, [node.play(move) for move in node.moves()]
        for done, child in enumerate(children, start=1):
            if is_max:
                window = (max(alpha, best), beta) if deep else (best, inf)
                best = max(best, value(child, False, *window))
            else:
                window = (alpha, min(beta, best)) if deep else (-inf, best)
                best = min(best, value(child, True, *window))
            gain = best - beta if is_max else alpha - best
            if children[done:] and (gain > 0 if strict else gain >= 0):
                cuts.append(tuple(each.label for each in children[done:]))
                break
        return best

    return value(node, True, -inf, inf), leaves, cuts


def root(tree):
    return from_nested(tree).value.state


@pytest.mark.parametrize("branching", [(2, 2), (4, 3), (3, 2, 2), (2, 2, 2, 2), (3, 2, 2, 2)])
def test_papers_are_equally_hard_and_their_answers_are_a_textbooks(branching):
    papers = fair_papers(14, branching=branching, seed=len(branching))
    rows = list(csv.DictReader(papers.csv().splitlines()))
    assert len({row["tree"] for row in rows}) == 14
    assert len({re.sub(r"\d", "0", row["tree"]) for row in rows}) == 1
    for row in rows:
        tree = root(row["tree"])
        value, leaves, cuts = searched(tree)
        assert searched(tree, strict=True) == (value, leaves, cuts)
        deep = set(cuts) - set(searched(tree, deep=False)[2])
        assert (len(leaves), len(cuts), len(deep)) == papers.difficulty[1:]
        assert (bool(cuts), bool(deep)) == (True, len(branching) >= 4)
        assert (row["value"], row["leaves_evaluated"]) == (str(value), str(leaves))
        assert row["cut_off"] == ", ".join(sum(cuts, ()))
        (best,) = (each for each in tree.below if str(value) in each.typed())
        assert row["best_move"] == best.name


def test_three_plies_are_too_few_for_a_deep_cut():
    for a, b, c, d, e, f in permutations(range(6)):
        tree = root([[[a]], [[b, c], [d, e], [f]]])
        assert searched(tree) == searched(tree, deep=False)


def test_a_neighbours_answers_do_not_help():
    rows = list(csv.DictReader(fair_papers(30, seed=0).csv().splitlines()))
    cut_off = [set(row["cut_off"].split(", ")) for row in rows]
    assert len(set(map(frozenset, cut_off))) == 30
    assert sum(len(one & other) / len(one) for one, other in pairwise(cut_off)) / 29 < 0.25
    assert all(one["value"] != other["value"] for one, other in pairwise(rows))
    assert {row["best_move"] for row in rows} == {"B", "C", "D"}


def test_a_seed_fixes_the_papers_and_a_larger_count_only_adds_some():
    few, more, others = fair_papers(3, seed=1), fair_papers(5, seed=1), fair_papers(3, seed=-1)
    assert few.trees == more.trees[:3]
    assert not set(few.trees) & set(others.trees)
    assert few.difficulty == others.difficulty


def test_no_answer_but_the_value_looks_like_a_number_a_date_or_a_formula():
    _, *rows = csv.reader(fair_papers(5, seed=0).csv().splitlines())
    assert all(re.match(r"[A-Z[]", cell) for _, _, *cells, _ in rows for cell in cells)


def test_saving_keeps_the_keys_of_another_set(tmp_path):
    first, second = (fair_papers(1, depth=2, branching=3, seed=seed) for seed in (1, 2))
    first.save(tmp_path, "svg")
    with pytest.raises(LazytreeError, match="is of other papers"):
        second.save(tmp_path, "svg")
    assert (tmp_path / "keys" / "answers.csv").read_text() == first.csv()


def test_a_long_title_is_written_in_full_or_refused(tmp_path):
    title = "CS 3600 Introduction to Artificial Intelligence, Midterm Exam, Question 2 (10 marks)"
    fair_papers(1, branching=(2, 2), seed=1, title=title).save(tmp_path, "svg")
    page = (tmp_path / "papers/paper-001.svg").read_text(encoding="utf-8")
    assert title in " ".join(re.findall("<text[^>]*>([^<]*)", page))
    with pytest.raises(LazytreeError, match="200 characters"):
        fair_papers(1, title=3 * title)


def test_a_set_that_cannot_be_drawn_replaces_no_other(tmp_path):
    pytest.importorskip("matplotlib")
    (first := fair_papers(1, branching=(2, 2), seed=1)).save(tmp_path, "svg")
    with pytest.raises(LazytreeError, match="no font"):
        fair_papers(1, branching=(2, 2), seed=2, title="\U00030000").save(tmp_path, force=True)
    assert (tmp_path / "keys/answers.csv").read_text() == first.csv()
    assert (tmp_path / "papers/paper-001.svg").exists()
