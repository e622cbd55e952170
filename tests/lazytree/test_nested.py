import pytest

from lazytree import MAX, MIN, LazytreeError, alphabeta, depth_first, from_nested, pipe
from lazytree.errors import LimitError


def test_max_is_at_the_root_and_moves_are_numbered_from_zero():
    nodes = depth_first(from_nested([[7], 5]))
    assert [(node.move, node.state.turn, node.state.outcome()) for node in nodes] == [
        (None, MAX, None),
        (0, MIN, None),
        (0, MAX, 7),
        (1, MIN, 5),
    ]


def test_leaves_are_plain_numbers_so_a_nearer_one_is_no_better():
    assert pipe([[[3]], 3], from_nested, alphabeta()).move == 0


def test_changing_the_lists_afterwards_does_not_change_the_tree():
    lists = [[1, 2], [3, 4]]
    tree = from_nested(lists)
    lists[0][:] = [9, 9]
    assert alphabeta()(tree).value == 3


@pytest.mark.parametrize("item", [None, "5", []])
def test_what_is_neither_number_nor_list_is_refused_with_its_place(item):
    with pytest.raises(LazytreeError, match=r"node 1\.0 is"):
        from_nested([[1, 2], [item, 5]])


def test_a_list_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(LimitError, match="limit of 200"):
        from_nested(loop)
