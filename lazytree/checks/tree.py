"""Checking that a tree reads the same every time, agrees with a model, and is lazy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from types import FrameType
from typing import Any

from more_itertools import interleave_longest

from lazytree.checks.faults import (
    Broken,
    Fault,
    Mistake,
    Report,
    Rule,
    Test,
    attempt,
    graded,
    hushed,
    require,
)
from lazytree.checks.probing import overheard
from lazytree.checks.rules import Explorer, Finding, Following, Line
from lazytree.errors import PipelineError, require_count
from lazytree.node import Node, unmarked
from lazytree.states.written import place_of
from lazytree.tracing.narration import is_written, move_text
from lazytree.tree import Tree
from lazytree.wording import indented, one_line, plural

PLAYOUTS = 20
WIDEST = 100
WATCHED = 40
"""Laziness is tested at this many nodes, and for this many children of each."""
DEEPEST = 12
"""The values of an infinite tree may double in size at every ply."""

SHAPE = Rule("shape", "children() gives an iterator of Trees.")
AFRESH = Rule("steadiness", "Each call of children() starts afresh, and gives the same children.")
MODEL = Rule("model", "The tree has the same values as the model, in the same places.")
LAZY = Rule("laziness", "A child is built only when it is asked for.")

EXCUSE = "If it has to look ahead, give `allow_eager`."
TOO_EARLY = Mistake("a child built too early", f"Build it inside children(). {EXCUSE}")
SIBLINGS = Mistake("siblings read ahead", f"Take them one at a time, as a generator does. {EXCUSE}")
STORED = Mistake("an iterator that is stored", "Make a new one at each call of children().")


def check_tree(
    tree: Tree[Any],
    *,
    like: Tree[Any] | None = None,
    allow_eager: bool = False,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> str:
    """Read a tree twice over near its root and down random paths, and compare it with `like`.

    It may be infinite. A fault raises `CheckError`, with the shortest path that leads to it. No
    child may be built before it is asked for, unless the model's is, or you `allow_eager`.

    >>> from lazytree import unfold
    >>> check_tree(unfold(range, 3), like=unfold(lambda n: list(range(n)), 3))
    '8 nodes read the same every time, and agree with the model'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    return grade_tree(tree, like, allow_eager, trials, seed).require()


def grade_tree(
    tree: Tree[Any],
    like: Tree[Any] | None = None,
    allow_eager: bool = False,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> Report:
    require_count("trials", trials)
    if strays := [each for each in (tree, like) if not isinstance(each, Tree | None)]:
        raise PipelineError(f"check_tree needs a Tree, not a {type(strays[0]).__name__}")
    sound: dict[Line, dict[str, Any]] = {}  # kept, or a one-shot tree could not be met again
    mine, models = _Reader(), _Reader()
    early: list[Finding] = []
    listed: list[Finding] = []

    def pair_at(line: Line) -> Any:
        return sound[line[:-1]][line[-1]] if line else (tree, like)

    def inspect(line: Line, _: Line) -> Following:
        if line not in sound:
            mine.is_watching = models.is_watching = not allow_eager and len(sound) < WATCHED
            subtree, model = pair_at(line)
            sound[line] = _paired_children(subtree, model, mine, models)
            if mine.early and not models.early:
                early.append(Finding(line, line, _too_early(mine.early, list(sound[line]))))
            if not isinstance(mine.given, Iterator):
                listed.append(Finding(line, line, _no_iterator(mine.given)))
        return {name: partial(tuple, (*line, name)) for name in sound[line] if len(line) < DEEPEST}

    def show(line: Line) -> str:
        value = pair_at(line)[0].value
        return indented(value.state if isinstance(value, Node) else repr(value))

    def require_right() -> None:
        with hushed():
            explorer.try_the_nearest()
            explorer.try_playouts(trials, seed)

    def require_none(findings: list[Finding]) -> None:
        if findings:
            raise explorer.error(findings[0], is_shortest=True)

    def verdict() -> str:
        agreement = "" if like is None else ", and agree with the model"
        return f"{plural(len(sound), 'node reads', 'nodes read')} the same every time{agreement}"

    explorer = Explorer((), inspect, show)
    further = further_groups(
        partial(require_none, early), partial(require_none, listed), allow_eager
    )
    return Report(graded({"values": require_right}, further), verdict)


def further_groups(
    laziness: Test, iterators: Test, allow_eager: bool
) -> dict[str, tuple[int, Test]]:
    """Those that follow the values of a tree or a stage, each with its weight."""
    lazy = {} if allow_eager else {"laziness": (35, laziness)}
    return lazy | {"iterators": (5, iterators)}


class _Reader:
    """Reads a node's children for the first time, and notes which were built before their turn.

    A child is built when its `Tree` is made, or when `play` gives its state. Only the first reading
    counts, since a tree may keep what it has built.
    """

    def __init__(self) -> None:
        self.is_watching = False
        self.early: list[int] = []
        self.given: object = None  # by the last call of `children`
        self._played: dict[int, object] = {}  # by `id`, and kept so that no `id` is used again

    def children(self, tree: Tree[Any]) -> list[Tree[Any]]:
        def noted() -> object:
            self.given = tree.children()
            return self.given

        self.early, reading, found = [], _read(noted), list[Tree[Any]]()
        while self.is_watching and len(found) < WATCHED:
            made: dict[int, object] = {}
            child = overheard(partial(self._note, made), partial(next, reading, None))
            if child is None:
                break
            state = _state(child)
            is_new = all(state is not _state(each) for each in (tree, *found))
            if id(child) not in made or (is_new and id(state) in self._played.keys() - made):
                self.early.append(len(found))
            found.append(child)
        return [*found, *reading]

    def _note(self, made: dict[int, object], frame: FrameType, result: object) -> None:
        if frame.f_code.co_name == "play":
            made[id(result)] = self._played[id(result)] = result
        elif frame.f_code.co_name == "__init__":
            new = frame.f_locals.get("self")
            made[id(new)] = new


def _state(tree: Tree[Any]) -> Any:
    return tree.value.state if isinstance(tree.value, Node) else tree.value


def _too_early(early: list[int], names: list[str]) -> Fault:
    if early[0] == 0:
        return Fault(LAZY, f"Its child {names[0]} was built before any was asked for.", TOO_EARLY)
    child, sibling = names[early[0]], names[early[0] - 1]
    return Fault(LAZY, f"Its child {child} was built by the time that it gave {sibling}.", SIBLINGS)


def _no_iterator(given: object) -> Fault:
    advice = "Use a generator, or leaf(value) for a node with no children."
    return Fault(SHAPE, f"It gave a {type(given).__name__}, on which next() fails. {advice}")


def _paired_children(
    tree: Tree[Any], model: Tree[Any] | None, reader: _Reader, models_reader: _Reader
) -> dict[str, Any]:
    """Each child with its model, by its move or else its number."""
    if model:
        _require_values(MODEL, [tree], [model], "The root is {}; in the model, {}.")
    children = attempt(SHAPE, "children()", reader.children, tree)
    readers = interleave_longest(_read(tree.children), _read(tree.children))
    both = attempt(SHAPE, "children()", lambda: list(readers))
    stored = None if both else STORED
    _require_values(AFRESH, children, both[::2], "One reader got {}; the next got {}.", stored)
    _require_values(
        AFRESH, children, both[1::2], "One reader got {}; another at the same time got {}."
    )
    models = models_reader.children(model) if model else [None] * len(children)
    if model:
        _require_values(MODEL, children, models, "Its children are {}.\nIn the model they are {}.")
    names = [move_text(each.value.move) for each in children if isinstance(each.value, Node)]
    if len(set(names)) < len(children):
        names = [str(number) for number in range(len(children))]
    return dict(zip(names, zip(children, models, strict=True), strict=True))


def _read(children: Callable[[], Any]) -> Iterator[Tree[Any]]:
    given = children()
    require(isinstance(given, Iterable), SHAPE, lambda: f"It gave {one_line(repr(given))}.")
    for child in islice(given, WIDEST):
        if not isinstance(child, Tree):
            raise Broken(Fault(SHAPE, f"A child is {one_line(repr(child))}."))
        yield child


def _require_values(
    rule: Rule,
    ones: Sequence[Any],
    others: Sequence[Any],
    evidence: str,
    mistake: Mistake | None = None,
) -> None:
    mine, theirs = ([tree.value for tree in trees] for trees in (ones, others))
    if None in map(_depth_left, mine + theirs):  # a cut by hand is as good as `prune`
        mine, theirs = ([unmarked(value) for value in values] for values in (mine, theirs))
    is_same = mine == theirs and [*map(_depth_left, mine)] == [*map(_depth_left, theirs)]
    if not is_same and repr(mine) != repr(theirs):  # a model may have classes of its own
        briefly = [_listed(values, _text) for values in (mine, theirs)]
        in_full = [_listed(values, repr) for values in (mine, theirs)]
        seen = evidence.format(*(briefly if briefly[0] != briefly[1] else in_full))
        raise Broken(Fault(rule, seen, mistake))


def _depth_left(value: object) -> int | None:
    """Under an uneven horizon, where it shows a fault sooner than the leaves do."""
    return value.depth_left if isinstance(value, Node) and value.cut_by else None


def _listed(values: Sequence[Any], text: Any) -> str:
    return one_line(", ".join(map(text, values)), 300) or "none"


def _text(value: object) -> str:
    if is_written(value):  # its move alone would read as a count
        return place_of(value.state.path)
    if isinstance(value, Node):
        return one_line(repr(value.state)) if value.move is None else move_text(value.move)
    return one_line(repr(value))
