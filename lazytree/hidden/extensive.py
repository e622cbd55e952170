"""The extensive form: a game's whole tree, with its positions grouped into information sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from math import prod
from typing import NamedTuple, final

from attrs import field, frozen
from toolz import identity

from lazytree.errors import HiddenError, LazytreeError, TooLargeError
from lazytree.game import CHANCE, MAX, MIN, GameTree, State, Turn
from lazytree.hidden.strategies import Number, Strategy, odds_by
from lazytree.node import Node
from lazytree.protocols import HasRestarted, HasView, has, hides_information, usual_start
from lazytree.search.scoring import payoff
from lazytree.states.naming import place
from lazytree.states.notation import require_distinct_names
from lazytree.states.outcomes import chance_of, require_odds
from lazytree.states.secrecy import view_name
from lazytree.steps import require_nodes
from lazytree.wording import listed

MAX_NODES = 250_000
MAX_PLIES = 100

Choice = tuple["InformationSet", str]
History = tuple[tuple["InformationSet | None", str], ...]
"""Each move from the root, with the information set where it was chosen, or None for chance."""


@frozen(eq=False)
class InformationSet:
    """Positions that the player to move cannot tell apart.

    `earlier` has that player's own choices on the way here. `example` is one of the positions,
    with the moves that lead to it.
    """

    turn: Turn
    name: str
    moves: tuple[str, ...]
    view: object = field(repr=False)
    earlier: tuple[Choice, ...] = field(repr=False)
    example: tuple[State, tuple[str, ...]] = field(repr=False)

    def reach(self, strategy: Strategy) -> Number:
        """The probability that the player's own moves lead here."""
        return prod(strategy.get(each.name, {}).get(move, 0) for each, move in self.earlier)


@final
class InnerNode(NamedTuple):
    """A position where a player chooses, at an `infoset`, or else where chance does, by `odds`."""

    infoset: InformationSet | None
    children: tuple[InnerNode | float, ...]  # a leaf is MAX's payoff
    odds: tuple[float, ...]
    state: State


class ExtensiveForm(NamedTuple):
    root: InnerNode | float
    sets: list[InformationSet]  # each comes after its earlier ones

    def sets_of(self, side: Turn) -> list[InformationSet]:
        return [each for each in self.sets if each.turn is side]


def extensive_form(tree: GameTree, number: Callable[[float], float] = identity) -> ExtensiveForm:
    """Read the whole tree. Payoffs and odds pass through `number`, such as `float` for speed."""
    require_nodes(tree, "a solver")
    sets: dict[tuple[Turn, str], InformationSet] = {}
    built = count(1)

    def read(tree: GameTree, history: History) -> InnerNode | float:
        node, children = tree.value, list(_within_limits(tree, history, built))
        if not children:
            return number(_final_payoff(node))
        moves = [child.value.move for child in children]
        if node.state.turn is CHANCE:
            infoset, odds = None, tuple(map(number, _odds(node, moves)))
        else:
            here = _information_set(node, moves, history)
            infoset, odds = sets.setdefault((here.turn, here.name), here), ()
            _require_alike(here, infoset, node)
        below = [read(child, (*history, (infoset, str(child.value.move)))) for child in children]
        return InnerNode(infoset, tuple(below), odds, node.state)

    return ExtensiveForm(read(tree, ()), list(sets.values()))


def whole_game(tree: GameTree, number: Callable[[float], float] = identity) -> ExtensiveForm:
    """Like `extensive_form`, but refuse a root after the deal, which a solver takes as public."""
    require_nodes(tree, "a solver")
    root = tree.value.state
    if hides_information(root):
        if has(root, HasRestarted):
            is_dealt, beginning = root != root.restarted(), "its restarted()"
        else:
            is_dealt, beginning = _is_dealt(root), "before the deal"
        if is_dealt:
            raise HiddenError(
                f"solving from {root!r} would show both players all of it: start from {beginning}"
            )
    return extensive_form(tree, number)


def _is_dealt(state: State) -> bool:
    return state.turn is not CHANCE and any(each.turn is CHANCE for each in usual_start(state))


def branches(node: InnerNode, model: Strategy | None) -> Iterator[tuple[Number, InnerNode | float]]:
    """Each possible child after its probability, which comes from chance or the mover's model."""
    odds = odds_by(model, node.infoset.name, node.infoset.moves) if node.infoset else node.odds
    return ((share, child) for share, child in zip(odds, node.children, strict=True) if share)


def reachable(
    root: InnerNode | float, side: Turn, rival: Strategy | None
) -> dict[InformationSet, list[tuple[InnerNode, Number]]]:
    """The nodes in each information set of `side`, with their counterfactual reach.

    That is the probability that chance and the `rival` let the game come there. It is never 0.
    """
    found = defaultdict(list)

    def visit(node: InnerNode | float, reach: Number) -> None:
        if not isinstance(node, InnerNode):
            return
        if node.infoset and node.infoset.turn is side:
            found[node.infoset].append((node, reach))
            for child in node.children:
                visit(child, reach)
        else:
            for share, child in branches(node, rival):
                visit(child, reach * share)

    visit(root, 1)
    return found


def view_of(state: State, moves: tuple[object, ...]) -> object:
    """What the player to move knows. Where nothing is hidden, that is all the `moves` so far."""
    if has(state, HasView) and hides_information(state):
        return state.view()
    return " ".join(map(str, moves)) or "start"


def _odds(node: Node[State], moves: list[object]) -> list[float]:
    odds = [chance_of(node, move) for move in moves]
    require_odds(node, odds)
    return odds


def _information_set(node: Node[State], moves: list[object], history: History) -> InformationSet:
    if (turn := node.state.turn) not in (MAX, MIN):
        raise LazytreeError(f"turn is {turn!r}, not MAX, MIN or CHANCE, at {place(node)}")
    require_distinct_names(node.state, moves)
    names, so_far = tuple(map(str, moves)), tuple(move for _, move in history)
    view = view_of(node.state, so_far)
    earlier = tuple((each, move) for each, move in history if each and each.turn is turn)
    return InformationSet(turn, view_name(view), names, view, earlier, (node.state, so_far))


def _require_alike(here: InformationSet, known: InformationSet, node: Node[State]) -> None:
    if here.view != known.view:
        fault = f"names both {here.view!r} and {known.view!r}: different views need different names"
    elif here.moves != known.moves:
        fault = (
            f"has the moves {listed(known.moves)} and also {listed(here.moves)}: let it show why"
        )
    elif here.earlier != known.earlier:
        fault = "forgets what its player saw or did earlier: a view must keep all of that"
    else:
        return
    raise LazytreeError(f'the view "{here.name}" {fault}, at {place(node)}')


def _within_limits(tree: GameTree, history: History, built: Iterator[int]) -> Iterator[GameTree]:
    for child in tree.children():
        is_too_deep = len(history) >= MAX_PLIES
        if next(built) >= MAX_NODES or is_too_deep:
            limit = f"{MAX_PLIES} plies" if is_too_deep else f"{MAX_NODES:,} positions"
            raise TooLargeError(
                f"the game is too large to solve whole: its tree passes {limit}. "
                "Solve a smaller version of it, or use a player that estimates"
            )
        yield child


def _final_payoff(node: Node[State]) -> float:
    if node.state.outcome() is None:
        raise LazytreeError(f"strategies need the whole game, which stops at {place(node)}")
    return payoff(node)[1]
