"""Tests of a game, an evaluator, a tree or a search, which give the smallest example of a fault."""

from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.search import check_search
from lazytree.checks.tree import check_tree

__all__ = [  # noqa: RUF022
    "check_game", "check_evaluator", "check_tree", "check_search",
]  # fmt: skip
