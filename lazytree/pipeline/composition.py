"""Which stages make no sense after which. A root remembers the stages that made it."""

from typing import Any, TypeVar

from lazytree.errors import PipelineError
from lazytree.tree import Tree
from lazytree.validation import require_open

T = TypeVar("T")

HINTS = "an order that learns"
OWN_ORDER = "an order that may drop moves"
HINTED_MIRRORS = "drop_symmetric under an order that learns"
SYMMETRIC_TABLE = "a symmetric table"
CUTS = {"prune", "horizon", "prune_unless"}
CHOICES = {
    *("order_children", "keep_best", "keep_moves", "drop_symmetric"),
    *("horizon", "prune_unless", "quiescence"),
}
SEARCHES = {"minimax", "alphabeta", "expectimax", "deepen", "mcts"}
SOLVERS = {
    *("expected_payoff", "best_response", "exploitability", "information_sets", "strategies_of"),
    *("cfr", "cfr_plus", "normal_form", "linear_programming", "beliefs"),
}
NEED_NODES = {"endgame_leaves", "sample_chance", *SEARCHES, *SOLVERS, *CHOICES}

# An earlier stage, a later one, and what to do instead.
CONFLICTS = [
    ({HINTS}, {"force", "memoize"}, "a kept tree would freeze the order; leave one of them out"),
    (
        {HINTS},
        {"keep_first"},
        "which moves it kept would change during the search; use keep_best, or order=ByKey(key)",
    ),
    (
        {HINTED_MIRRORS},
        {"keep_best", "keep_moves"},
        "which moves it kept would change during the search; put drop_symmetric after it",
    ),
    (
        {"keep_best", "keep_first", "keep_moves"},
        {SYMMETRIC_TABLE},
        "mirror images may keep different moves; leave out symmetric=True",
    ),
    (
        {"deepen"},
        {"prune"},
        "it cuts the tree itself; write deepen(alphabeta(evaluate)), with a depth if you wish",
    ),
    (CUTS, {"deepen"}, "it cuts the tree itself; write deepen(search, depth, horizon=...)"),
    (CUTS, {"horizon"}, "there is nothing left to extend; cut the tree with horizon alone"),
    (
        CUTS,
        {"quiescence"},
        "there is nothing left to extend; write horizon(depth, beyond=quiescence(noisy))",
    ),
    (
        {"quiescence"},
        {"deepen", *CUTS},
        "the quiet moves are gone; write horizon(depth, beyond=quiescence(noisy))",
    ),
    (
        {*CHOICES, "sample_chance"},
        {"count_built"},
        "it would miscount; put it straight after game_tree",
    ),
    ({"sample_chance"}, {"sample_chance"}, "the outcomes are drawn already; keep one of them"),
    ({"force"}, {"budget"}, "the boards are built already; put it straight after game_tree"),
    (
        {"count_visited"},
        {"deepen"},
        "no leaf would be counted; write deepen(compose_left(count_visited(counts), search))",
    ),
]


def require_sense(tree: Tree[Any], name: str) -> None:
    """Refuse the part of this name where it could not do its job."""
    if name in NEED_NODES and not hasattr(tree.value, "ply"):
        raise PipelineError(
            f"{name} needs a tree of Nodes, not of {type(tree.value).__name__}: "
            "start from game_tree, and give the search its evaluator and no fmap"
        )
    if name in SEARCHES:
        require_open(getattr(tree.value, "state", None), name)
    steps = lineage(tree)
    if HINTS in steps and "drop_symmetric" in steps:
        steps += (HINTED_MIRRORS,)
    for step in steps:
        for earlier, later, advice in CONFLICTS:
            if name in later and step in earlier:
                raise PipelineError(f"{name} cannot follow {step}: {advice}")


class _Root(Tree[T]):
    """A tree with room for a `lineage`."""


def descended(tree: Tree[T], *steps: str) -> Tree[T]:
    """The same tree, as the product of `steps`."""
    root = _Root(tree.value, tree.children)
    vars(root)["lineage"] = steps
    return root


def lineage(tree: Tree[Any]) -> tuple[str, ...]:
    return getattr(tree, "lineage", ())
