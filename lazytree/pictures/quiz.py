"""A quiz page that marks itself: the bare tree, and an answer key for each convention."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any, Literal, NamedTuple

from attrs import frozen

from lazytree.errors import LazytreeError, LimitError
from lazytree.game import MAX, game_tree
from lazytree.node import Node
from lazytree.pictures.pages import Page, as_json, assemble, drawing, player_data
from lazytree.pictures.sketch import DEEPEST_UNSEARCHED, WIDEST, Sketch, sketch
from lazytree.pictures.svg import LETTER
from lazytree.search.alphabeta import alphabeta
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found
from lazytree.search.scoring import Score, just_above, just_below
from lazytree.states.nested import Nested, read_nested
from lazytree.tracing.events import plain
from lazytree.tracing.narration import node_name, number_text, with_exact_leaves
from lazytree.tracing.trace import record
from lazytree.tree import Tree, depth_first

_MOST_NODES = 400


class _Convention(NamedTuple):
    """One way to write alpha-beta. It `fails` "half" if MAX returns alpha and MIN returns beta."""

    name: str
    ties_cut: bool
    fails: Literal["soft", "hard", "half"]


# A clamped value ties with its bound, so the last two cut less even where no leaves are equal.
_CONVENTIONS = [
    _Convention("fail-soft, with a cut at α ≥ β", True, "soft"),
    _Convention("fail-soft, with a cut only at α > β", False, "soft"),
    _Convention("fail-hard, with a cut at α ≥ β", True, "hard"),
    _Convention("MAX returns α and MIN returns β, with a cut at α ≥ β", True, "half"),
    _Convention("fail-hard, with a cut only at α > β", False, "hard"),
    _Convention("MAX returns α and MIN returns β, with a cut only at α > β", False, "half"),
]


class _Call(NamedTuple):
    """A node's window on entry, and the value that it returns."""

    alpha: float
    beta: float
    value: float


_Calls = dict[tuple[int, ...], _Call]
_Answers = Iterator[tuple[Sketch, str, dict[str, object]]]
"""A node, what is asked of it, and the `right` answers, `why`, and the likely `slips`."""


def quiz_page(tree: object, *, title: str | None = None) -> Page:
    """An exercise in alpha-beta, on a tree of nested lists or typed text, that marks itself.

    The student prunes branches, enters windows and values, and is told which are wrong and why.
    The page can then step through the solution.

    >>> "<h1>Week 3</h1>" in quiz_page("A(B(3, 12), C(2, 4))", title="Week 3").html()
    True
    """
    root = with_exact_leaves(tree if isinstance(tree, Nested) else read_nested(tree))
    fields = {"quiz": _quiz_data(root), **player_data(record(root, [game_tree, alphabeta()]))}
    sealed = b64encode(as_json(fields).encode()).decode()  # so the source shows no answer
    return assemble("Alpha-beta pruning" if title is None else title, sealed, has_a_quiz=True)


def _quiz_data(root: Nested) -> dict[str, object]:
    """The tree is drawn from no search at all, so nothing in it can give an answer away."""
    _require_a_quiz(root)
    top = sketch(game_tree(root), _MOST_NODES)
    numbers = {node: number for number, node in enumerate(top)}
    letters = min(max(2, *(len(_given(node)) for node in top)), 8)  # a longer answer shrinks
    values = {shape: {"0" * (letters + 1)} for shape in ("max", "min")}
    window_width = (2 * letters + 2) * LETTER + 6
    tree = drawing(top, values, window_width, {}, _given, lambda node: {"name": _name(node)})

    def key(convention: _Convention) -> dict[str, object]:
        calls: _Calls = {}
        alphabeta(layers=[_following(convention, calls)])(game_tree(root))
        found = _AnswerKey(convention, calls).answers(top, {})
        answers = {f"{numbers[node]}.{asked}": answer for node, asked, answer in found}
        return {"convention": convention.name, "answers": answers}

    return tree | {"keys": [key(convention) for convention in _CONVENTIONS]}


def _require_a_quiz(root: Nested) -> None:
    states = [node.state for node in islice(depth_first(game_tree(root)), _MOST_NODES + 1)]
    widest = max(len(state.moves()) for state in states)
    if len(states) > _MOST_NODES or widest > WIDEST or root.plies_left > DEEPEST_UNSEARCHED:
        raise LimitError(
            f"the tree passes the limit for a quiz page, which is {_MOST_NODES} nodes, "
            f"{DEEPEST_UNSEARCHED} plies, and {WIDEST} children to a node"
        )
    if not root.moves():
        raise LazytreeError("a lone leaf makes no quiz: give a tree, such as [[3, 12], [2, 4]]")
    if root.has_chance():
        raise LazytreeError("a quiz page is on alpha-beta, so its tree cannot have CHANCE nodes")
    if not all(-inf < state.below < inf for state in states if not state.moves()):
        raise LazytreeError("the leaves of a quiz must be finite, since −∞ and ∞ are its window")


@layer
def _following(step: Step, convention: _Convention, calls: _Calls) -> Step:
    """Make alpha-beta follow a convention, and note each of its calls."""

    def followed(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        state = tree.value.state
        alpha, beta = (*alpha[:2], 0), (*beta[:2], 0)  # as they were before a parent widened them
        window = (alpha, beta) if convention.ties_cut else (just_below(alpha), just_above(beta))
        reached, line = step(search, tree, *window)
        if state.moves() and convention.fails == "hard":
            reached = min(max(reached, alpha), beta)
        if state.moves() and convention.fails == "half":
            reached = max(reached, alpha) if state.turn is MAX else min(reached, beta)
        calls[state.path] = _Call(plain(alpha), plain(beta), plain(reached))
        return reached, line

    return followed


@frozen
class _AnswerKey:
    """The right answers, and the reasons for them, from the calls of one search."""

    convention: _Convention
    calls: _Calls

    def answers(self, node: Sketch, origins: dict[str, str]) -> _Answers:
        """All that is asked from this node down. `origins` says who has set alpha and beta."""
        call, is_max = self.calls[node.subject.path], node.shape == "max"
        searched = [child for child in node.children if child.subject.path in self.calls]
        values = [self.calls[child.subject.path].value for child in searched]
        own, best = ("alpha", max) if is_max else ("beta", min)
        window = {"alpha": call.alpha, "beta": call.beta}
        for side, bound in window.items():
            later = best(bound, *values) if side == own else bound
            yield node, side, _on_entry(node, side, bound, later, origins.get(side))

        for child, value in zip(searched, values, strict=True):
            yield child, "pruned", {"right": [""], "why": self._why_searched(child, **window)}
            if child.children:
                yield from self.answers(child, origins)
            if best(window[own], value) != window[own]:
                window[own] = value
                has = "can get" if is_max else "can hold MAX to"
                source = f"{node.subject.turn} {has} {number_text(value)} at {_the(node)}"
                origins = origins | {own: f"{source}, by way of {_the(child)}"}

        for child in node.children[len(searched) :]:
            found, known = origins[own], origins["beta" if is_max else "alpha"]
            rule = self._compared(**window)
            why = f"This branch should be pruned. {found}, but {known}. So {rule}."
            yield child, "pruned", {"right": ["x"], "why": why}
        yield node, "value", self._returned(node, call, values)

    def _why_searched(self, child: Sketch, alpha: float, beta: float) -> str:
        assert child.parent
        above = _the(child.parent)
        if child is child.parent.children[0]:
            return f"This branch is needed: {above} cannot cut before it has seen a child."
        state = self._compared(alpha, beta)
        return f"This branch is needed: when its turn comes, {above} has {state}."

    def _compared(self, alpha: float, beta: float) -> str:
        sign = "<" if alpha < beta else "≥" if self.convention.ties_cut else ">"
        if alpha == beta and not self.convention.ties_cut:
            return f"α = β = {number_text(alpha)}, and only α > β cuts"
        tie = ", and a tie cuts" if alpha == beta else ""
        return f"α = {number_text(alpha)} {sign} β = {number_text(beta)}{tie}"

    def _returned(self, node: Sketch, call: _Call, values: list[float]) -> dict[str, object]:
        is_max, value = node.shape == "max", number_text(call.value)
        best, worst = (max(values), min(values)) if is_max else (min(values), max(values))
        *others, last = map(number_text, values)
        why = (
            f"{node.subject.turn} takes the {'greatest' if is_max else 'least'} of its children's "
            f"values. They return {', '.join(others)} and {last}, so it takes {number_text(best)}."
            if others
            else f"Only one child is searched, and it returns {last}."
        )
        signs = "≤" * (call.value <= call.alpha) + "≥" * (call.value >= call.beta)
        if best != call.value:
            why += f" That is outside the window, so the node returns its edge, {value}."
        elif len(values) < len(node.children):
            why += f" A pruned child is never seen, so this is a bound: {signs[0]}{value}."
        elif signs:
            why += f" It is not inside the window, so it counts as a bound: {signs[0]}{value}."
        else:
            why += " It is inside the window, so it is exact."
        slips = {number_text(worst): "That is the other player's choice."} if worst != best else {}
        return {"right": [value, *(sign + value for sign in signs)], "why": why, "slips": slips}


def _on_entry(
    node: Sketch, side: str, bound: float, later: float, origin: str | None
) -> dict[str, object]:
    letter, player = ("α", "MAX") if side == "alpha" else ("β", "MIN")
    if origin:
        reason = f"{origin}, and {letter} is passed down from there"
    elif node.parent:
        reason = f"no {player} node above this one has had a value back yet"
    else:
        reason = "nothing is known when the search starts"
    right, slip = number_text(bound), number_text(later)
    return {
        "right": [right],
        "why": f"On entry {letter} is {right}: {reason}.",
        "slips": {slip: f"{letter} changes to {slip} only after a child has returned that value."},
    }


def _given(node: Sketch) -> str:
    return "" if node.children else number_text(node.subject.below)


def _name(node: Sketch) -> str:
    return node_name(node.moves, node.tree.value)


def _the(node: Sketch) -> str:
    kind = "node" if node.children else "leaf"
    return "the root" if (name := _name(node)) == "root" else f"{kind} {name}"
