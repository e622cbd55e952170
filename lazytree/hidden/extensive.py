"""The extensive form: a game's tree read once, with the positions that look alike tied together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from math import prod
from typing import Any, NamedTuple

from attrs import field, frozen
from toolz import identity

from lazytree.errors import HiddenError, LazytreeError, TooLargeError
from lazytree.game import CHANCE, MAX, MIN, Turn
from lazytree.hidden.strategies import Strategy, odds_by
from lazytree.node import Node
from lazytree.protocols import HasRestarted, has, hides_information, usual_start
from lazytree.search.scoring import payoff
from lazytree.states.naming import place
from lazytree.states.notation import require_distinct_names
from lazytree.states.outcomes import chance_of, require_odds
from lazytree.states.secrecy import view_name
from lazytree.steps import require_nodes
from lazytree.tree import Tree
from lazytree.wording import listed

MOST_NODES = 250_000
MOST_PLIES = 100

Choice = tuple["InformationSet", str]
Line = tuple[tuple["InformationSet | None", str], ...]
"""Each move from the root, after the information set where it was chosen, or None for chance."""


@frozen(eq=False)
class InformationSet:
    """Positions that the player to move cannot tell apart, and its `earlier` choices there."""

    turn: Turn
    name: str
    moves: tuple[str, ...]
    view: Any = field(repr=False)
    earlier: tuple[Choice, ...] = field(repr=False)
    example: tuple[Any, tuple[str, ...]] = field(repr=False)  # one of them, and the moves to it

    def reach(self, strategy: Strategy) -> Any:
        """How often the player's own moves lead here."""
        return prod(strategy.get(each.name, {}).get(move, 0) for each, move in self.earlier)


class Fork(NamedTuple):
    """A position where a player chooses, at an information set, or else chance, by `odds`."""

    at: InformationSet | None
    children: tuple[Any, ...]  # a Fork, or MAX's payoff where the game ends
    odds: tuple[Any, ...]
    state: Any


class Arrival(NamedTuple):
    """A fork, and how often chance and the rival let the game `reach` it."""

    fork: Fork
    reach: Any


class ExtensiveForm(NamedTuple):
    root: Any
    sets: list[InformationSet]  # each comes after its earlier ones

    def sets_of(self, side: Turn) -> list[InformationSet]:
        return [each for each in self.sets if each.turn is side]


def extensive_form(tree: Tree[Node[Any]], number: Callable[[Any], Any] = identity) -> ExtensiveForm:
    """Read the whole tree. Payoffs and odds pass through `number`, such as `float` for speed."""
    require_nodes(tree, "a solver")
    sets: dict[tuple[Turn, str], InformationSet] = {}
    built = count(1)

    def read(tree: Tree[Node[Any]], line: Line) -> Any:
        node, children = tree.value, list(_within_limits(tree, line, built))
        if not children:
            return number(_final_payoff(node))
        moves = [child.value.move for child in children]
        if node.state.turn is CHANCE:
            at, odds = None, tuple(map(number, _odds(node, moves)))
        else:
            at, odds = tied(_information_set(node, moves, line), node), ()
        below = [read(child, (*line, (at, str(child.value.move)))) for child in children]
        return Fork(at, tuple(below), odds, node.state)

    def tied(here: InformationSet, node: Node[Any]) -> InformationSet:
        """The first set that was met with this view."""
        known = sets.setdefault((here.turn, here.name), here)
        _require_alike(here, known, node)
        return known

    return ExtensiveForm(read(tree, ()), list(sets.values()))


def whole_game(tree: Tree[Node[Any]], number: Callable[[Any], Any] = identity) -> ExtensiveForm:
    """The same for a solver, which would take all that led to the root for common knowledge."""
    require_nodes(tree, "a solver")
    root = tree.value.state
    if hides_information(root) and has(root, HasRestarted) and root != root.restarted():
        raise HiddenError(
            f"solving from {root!r} would show both players all of it: start from its restarted()"
        )
    if hides_information(root) and not has(root, HasRestarted) and _is_dealt(root):
        raise HiddenError(
            f"solving from {root!r} would show both players all of it: start from before the deal"
        )
    return extensive_form(tree, number)


def _is_dealt(state: Any) -> bool:
    return state.turn is not CHANCE and any(each.turn is CHANCE for each in usual_start(state))


def branches(fork: Fork, model: Strategy | None) -> Iterator[tuple[Any, Any]]:
    """Each child that can come about, after its probability: by chance, or by the mover's model."""
    odds = odds_by(model, fork.at.name, fork.at.moves) if fork.at else fork.odds
    return ((share, child) for share, child in zip(odds, fork.children, strict=True) if share)


def arrivals(fork: Any, side: Turn, rival: Strategy | None, reach: Any = 1) -> Iterator[Arrival]:
    """Each fork where `side` chooses, unless the `rival` never leads there."""
    if not isinstance(fork, Fork):
        return
    if fork.at and fork.at.turn is side:
        yield Arrival(fork, reach)
        for child in fork.children:
            yield from arrivals(child, side, rival, reach)
    else:
        for share, child in branches(fork, rival):
            yield from arrivals(child, side, rival, reach * share)


def view_of(state: Any, moves: tuple[object, ...]) -> Any:
    """What the player to move knows. Where nothing is hidden, that is all the `moves` so far."""
    return state.view() if hides_information(state) else " ".join(map(str, moves)) or "start"


def _odds(node: Node[Any], moves: list[Any]) -> list[Any]:
    odds = [chance_of(node, move) for move in moves]
    require_odds(node, odds)
    return odds


def _information_set(node: Node[Any], moves: list[Any], line: Line) -> InformationSet:
    if (turn := node.state.turn) not in (MAX, MIN):
        raise LazytreeError(f"turn is {turn!r}, not MAX, MIN or CHANCE, at {place(node)}")
    require_distinct_names(node.state, moves)
    names, so_far = tuple(map(str, moves)), tuple(move for _, move in line)
    view = view_of(node.state, so_far)
    earlier = tuple((at, move) for at, move in line if at and at.turn is turn)
    return InformationSet(turn, view_name(view), names, view, earlier, (node.state, so_far))


def _require_alike(here: InformationSet, known: InformationSet, node: Node[Any]) -> None:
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


def _within_limits(tree: Tree[Node[Any]], line: Line, built: Iterator[int]) -> Iterator[Any]:
    for child in tree.children():
        if next(built) >= MOST_NODES or len(line) >= MOST_PLIES:
            limit = (
                f"{MOST_PLIES} plies" if len(line) >= MOST_PLIES else f"{MOST_NODES:,} positions"
            )
            raise TooLargeError(
                f"the game is too large to solve whole: its tree passes {limit}. "
                "Solve a smaller version of it, or use a player that estimates"
            )
        yield child


def _final_payoff(node: Node[Any]) -> Any:
    if node.state.outcome() is None:
        raise LazytreeError(f"strategies need the whole game, which stops at {place(node)}")
    return payoff(node)[1]
