"""Checking that a tree reads the same every time, and like a model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from more_itertools import interleave_longest

from lazytree.checks.exploring import Explorer, Following, Line
from lazytree.checks.faults import Broken, Fault, Rule, attempt, hushed, require
from lazytree.errors import PipelineError, require_count
from lazytree.node import Node, unmarked
from lazytree.observe.tracing.labels import move_text
from lazytree.tree import Tree
from lazytree.wording import indented, one_line, plural

PLAYOUTS = 20
WIDEST = 100
DEEPEST = 12
"""The values of an infinite tree may double in size at every ply."""

SHAPE = Rule("shape", "children() gives an iterator of Trees.")
AFRESH = Rule("steadiness", "Each call of children() starts afresh, and gives the same children.")
MODEL = Rule("model", "The tree has the same values as the model, in the same places.")


def check_tree(
    tree: Tree[Any], *, like: Tree[Any] | None = None, trials: int = PLAYOUTS, seed: int = 0
) -> str:
    """Read a tree twice over near its root and down random paths, and compare it with `like`.

    It may be infinite. A fault raises `CheckError`, with the shortest path that leads to it.

    >>> from lazytree import unfold
    >>> check_tree(unfold(range, 3), like=unfold(lambda n: list(range(n)), 3))
    '8 nodes read the same every time, and agree with the model'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    require_count("trials", trials)
    if strays := [each for each in (tree, like) if not isinstance(each, Tree | None)]:
        raise PipelineError(f"check_tree needs a Tree, not a {type(strays[0]).__name__}")
    sound: dict[Line, dict[str, Any]] = {}  # kept, or a one-shot tree could not be met again

    def pair_at(line: Line) -> Any:
        return sound[line[:-1]][line[-1]] if line else (tree, like)

    def inspect(line: Line, _: Line) -> Following:
        if line not in sound:
            sound[line] = _paired_children(*pair_at(line))
        return {name: partial(tuple, (*line, name)) for name in sound[line] if len(line) < DEEPEST}

    def show(line: Line) -> str:
        value = pair_at(line)[0].value
        return indented(value.state if isinstance(value, Node) else repr(value))

    explorer = Explorer((), inspect, show)
    with hushed():
        explorer.try_the_nearest()
        explorer.try_playouts(trials, seed)
    agreement = "" if like is None else ", and agree with the model"
    return f"{plural(len(sound), 'node reads', 'nodes read')} the same every time{agreement}"


def _paired_children(tree: Tree[Any], model: Tree[Any] | None) -> dict[str, Any]:
    """Each child with its model, by its move or else its number."""
    if model:
        _require_values(MODEL, [tree], [model], "The root is {}; in the model, {}.")
    children = attempt(SHAPE, "children()", lambda: list(_read(tree)))
    readers = interleave_longest(_read(tree), _read(tree))
    both = attempt(SHAPE, "children()", lambda: list(readers))
    _require_values(AFRESH, children, both[::2], "One reader got {}; the next got {}.")
    _require_values(
        AFRESH, children, both[1::2], "One reader got {}; another at the same time got {}."
    )
    models = list(_read(model)) if model else [None] * len(children)
    if model:
        _require_values(MODEL, children, models, "Its children are {}.\nIn the model they are {}.")
    names = [move_text(each.value.move) for each in children if isinstance(each.value, Node)]
    if len(set(names)) < len(children):
        names = [str(number) for number in range(len(children))]
    return dict(zip(names, zip(children, models, strict=True), strict=True))


def _read(tree: Tree[Any]) -> Iterator[Tree[Any]]:
    children: Any = tree.children()
    kind, advice = type(children).__name__, "A generator would build them one at a time."
    require(isinstance(children, Iterator), SHAPE, lambda: f"It gave a {kind}. {advice}")
    for child in islice(children, WIDEST):
        if not isinstance(child, Tree):
            raise Broken(Fault(SHAPE, f"A child is {one_line(repr(child))}."))
        yield child


def _require_values(rule: Rule, ones: Sequence[Any], others: Sequence[Any], evidence: str) -> None:
    mine, theirs = ([tree.value for tree in trees] for trees in (ones, others))
    if None in map(_depth_left, mine + theirs):  # a cut by hand is as good as `prune`
        mine, theirs = ([unmarked(value) for value in values] for values in (mine, theirs))
    is_same = mine == theirs and [*map(_depth_left, mine)] == [*map(_depth_left, theirs)]
    if not is_same and repr(mine) != repr(theirs):  # a model may have classes of its own
        briefly = [_listed(values, _text) for values in (mine, theirs)]
        in_full = [_listed(values, repr) for values in (mine, theirs)]
        raise Broken(
            Fault(rule, evidence.format(*(briefly if briefly[0] != briefly[1] else in_full)))
        )


def _depth_left(value: object) -> int | None:
    """Under an uneven horizon, where it shows a fault sooner than the leaves do."""
    return value.depth_left if isinstance(value, Node) and value.cut_by else None


def _listed(values: Sequence[Any], text: Any) -> str:
    return one_line(", ".join(map(text, values)), 300) or "none"


def _text(value: object) -> str:
    if isinstance(value, Node):
        return one_line(repr(value.state)) if value.move is None else move_text(value.move)
    return one_line(repr(value))
