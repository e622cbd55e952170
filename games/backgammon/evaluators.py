"""A rule of thumb that needs no training, and a horizon that suits any evaluator of checkers."""

from games.backgammon.board import Board
from games.backgammon.sides import CHECKERS, HOME, POINTS, at_least, pip_count
from lazytree import CHANCE, MIN, Node, Tree, prune, stage
from lazytree.evaluators import Linear


def plain_features(board: Board) -> dict[str, float]:
    """White's lead in the race, points, home points and blots, each from −1 to 1."""
    sides = (board.theirs, board.mine) if board.mover is MIN else (board.mine, board.theirs)
    white, black = map(_measures, sides)
    pips = -white["race"] - black["race"]
    edges = {name: white[name] - black[name] for name in white}
    return edges | {"race": edges["race"] / pips}


def _measures(side: int) -> dict[str, float]:
    made = at_least(2, side) & POINTS
    return {
        "race": -pip_count(side),
        "points": made.bit_count() / 7,
        "home points": (made & HOME).bit_count() / 6,
        "blots": (side & POINTS & ~made).bit_count() / CHECKERS,
    }


# The absolute weights sum to 3, so that the estimate stays within the game's bounds.
WEIGHTS = {"race": 1.8, "points": 0.3, "home points": 0.3, "blots": -0.6}
rule_of_thumb = Linear(plain_features, WEIGHTS, name="rule_of_thumb")


@stage
def whole_turns(tree: Tree[Node[Board]], depth: int) -> Tree[Node[Board]]:
    """Cut the tree as `prune(depth)` does, but one ply sooner if it would end in a roll.

    A last roll would multiply the leaves without moving any checker.
    """
    ends_in_a_roll = depth % 2 == (tree.value.state.turn is CHANCE)
    return prune(depth - 1 if ends_in_a_roll and depth else depth)(tree)
