"""Checks of a game, an evaluator, a tree, a stage or a search, which report a counterexample."""

from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.search import check_search
from lazytree.checks.stage import check_stage
from lazytree.checks.tree import check_tree

__all__ = [  # noqa: RUF022
    "check_game", "check_evaluator", "check_tree", "check_stage", "check_search",
]  # fmt: skip
