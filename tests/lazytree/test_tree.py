import subprocess
import sys
from copy import copy
from itertools import count
from pathlib import Path

import attrs
import pytest
from more_itertools import nth, take

from lazytree import Node, Tree, breadth_first, depth_first, from_nested, unfold


def binary(n):
    return 2 * n, 2 * n + 1


def explode():
    raise AssertionError("the tree was expanded")


def test_repr_equality_and_hash_never_expand_a_tree():
    tree, twin = Tree([1], explode), Tree([1], explode)
    assert repr(tree) == "Tree(value=[1])"
    assert tree == tree != twin
    assert len({tree, twin}) == 2


def test_the_types_forbid_changing_a_tree_or_a_node(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "change.py").write_text(
        "from lazytree import Node, leaf\nleaf(1).value = 2\nNode(1).ply = 2\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", program]
    said = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert said.stdout.count("is read-only") == 2


def test_a_tree_and_a_node_are_plain_attrs_classes():
    root = from_nested([1, 2])
    assert (type(root), type(root.value)) == (Tree, Node)
    assert [(attrs.has(each), issubclass(each, tuple)) for each in (Tree, Node)] == [
        (True, False)
    ] * 2


def test_two_readers_of_one_tree_do_not_disturb_each_other():
    tree = unfold(range, 4)
    pairs = zip(tree.children(), tree.children(), strict=True)
    assert [(a.value, b.value) for a, b in pairs] == [(0, 0), (1, 1), (2, 2), (3, 3)]


def test_children_that_are_read_late_keep_their_own_subtrees():
    children = list(unfold(range, 3).children())
    assert [list(depth_first(child)) for child in children] == [[0], [1, 0], [2, 0, 1, 0]]


def test_depth_first_follows_an_infinitely_deep_tree_past_the_recursion_limit():
    assert nth(depth_first(unfold(lambda n: [n + 1], 0)), 50_000) == 50_000


def test_breadth_first_numbers_an_infinite_binary_tree_in_order():
    assert take(1000, breadth_first(unfold(binary, 1))) == list(range(1, 1001))


def test_both_walks_start_on_an_infinitely_wide_and_deep_tree():
    tree = unfold(lambda path: ((*path, n) for n in count()), ())
    assert take(3, breadth_first(tree)) == [(), (0,), (1,)]
    assert take(3, depth_first(tree)) == [(), (0,), (0, 0)]


@pytest.mark.parametrize("walk", [depth_first, breadth_first])
def test_a_walk_builds_only_what_it_yields(walk):
    built = []

    def successors(n):
        for child in binary(n):
            built.append(child)
            yield child

    assert take(6, walk(unfold(successors, 1))) == [1, *built]


def test_a_tree_is_no_sequence_of_its_children():
    with pytest.raises(TypeError, match="not iterable"):
        list(unfold(range, 3))
    assert list(depth_first(copy(unfold(range, 1)))) == [1, 0]
