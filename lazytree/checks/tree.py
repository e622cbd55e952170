"""Checking that a tree reads the same every time, agrees with a model, and is lazy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from types import FrameType

from more_itertools import interleave_longest

from lazytree.checks.counterexamples import Explorer, Finding, Line, Successors
from lazytree.checks.faults import Fault, Mistake, Report, Rule, Test, attempt, graded
from lazytree.checks.probing import profiled
from lazytree.errors import PipelineError, require_count
from lazytree.node import Node, state_in, unmarked
from lazytree.states.nested import place_of
from lazytree.tracing.narration import is_written, move_text
from lazytree.tree import Tree
from lazytree.wording import indented, one_line, plural

PLAYOUTS = 20
WIDEST = 100
WATCHED = 40
"""Laziness is tested at this many nodes, and for this many children of each."""
DEEPEST = 12
"""No deeper node is read, since the values of an infinite tree may double in size at every ply."""

SHAPE = Rule("shape", "children() gives an iterator of Trees.")
AFRESH = Rule("steadiness", "Each call of children() starts afresh, and gives the same children.")
MODEL = Rule("model", "The tree has the same values as the model, in the same places.")
LAZY = Rule("laziness", "A child is built only when it is asked for.")

OPTION_HINT = "If it has to look ahead, give `allow_eager`."
TOO_EARLY = Mistake("a child built too early", f"Build it inside children(). {OPTION_HINT}")
SIBLINGS = Mistake(
    "siblings read ahead", f"Take them one at a time, as a generator does. {OPTION_HINT}"
)
STORED = Mistake("an iterator that is stored", "Make a new one at each call of children().")

_Pair = tuple[Tree[object], Tree[object] | None]
"""A subtree, and the same subtree of the model if there is a model."""


def check_tree(
    tree: Tree[object],
    *,
    like: Tree[object] | None = None,
    allow_eager: bool = False,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> str:
    """Read a tree repeatedly near its root and down random paths, and compare it with `like`.

    It may be infinite. A fault raises `CheckError`, with the shortest path that leads to it. No
    child may be built before it is asked for, unless the model's is, or you `allow_eager`.

    >>> from lazytree import unfold
    >>> check_tree(unfold(range, 3), like=unfold(lambda n: list(range(n)), 3))
    '8 nodes read the same every time, and agree with the model'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this function
    return grade_tree(tree, like, allow_eager, trials, seed).require()


def grade_tree(
    tree: Tree[object],
    like: Tree[object] | None = None,
    allow_eager: bool = False,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> Report:
    """The tests of `check_tree`, as groups that can be scored."""
    require_count("trials", trials)
    if others := [each for each in (tree, like) if not isinstance(each, Tree | None)]:
        raise PipelineError(f"check_tree needs a Tree, not a {type(others[0]).__name__}")
    # The children of each node are kept, since a tree that can be read only once is a likely fault.
    read: dict[Line, dict[str, _Pair]] = {}
    reader, model_reader = _Reader(), _Reader()
    early: list[Finding[Line]] = []
    listed: list[Finding[Line]] = []

    def pair_at(line: Line) -> _Pair:
        return read[line[:-1]][line[-1]] if line else (tree, like)

    def inspect(line: Line, _: Line) -> Successors[Line]:
        if line not in read:
            reader.is_watching = model_reader.is_watching = not allow_eager and len(read) < WATCHED
            read[line] = _paired_children(*pair_at(line), reader, model_reader)
            if reader.early and not model_reader.early:
                early.append(Finding(line, line, _too_early(reader.early[0], list(read[line]))))
            if not isinstance(reader.given, Iterator):
                listed.append(Finding(line, line, _no_iterator(reader.given)))
        return {name: partial(tuple, (*line, name)) for name in read[line] if len(line) < DEEPEST}

    def show(line: Line) -> str:
        value = pair_at(line)[0].value
        return indented(value.state if isinstance(value, Node) else repr(value))

    def require_values() -> None:
        explorer.try_the_nearest()
        explorer.try_playouts(trials, seed)

    def require_none(findings: list[Finding[Line]]) -> None:
        if findings:
            raise explorer.error(findings[0], is_shortest=True)

    def verdict() -> str:
        agreement = "" if like is None else ", and agree with the model"
        return f"{plural(len(read), 'node reads', 'nodes read')} the same every time{agreement}"

    explorer = Explorer[Line]((), inspect, show)
    further = further_groups(
        partial(require_none, early), partial(require_none, listed), allow_eager
    )
    return Report(graded({"values": require_values}, further), verdict)


def further_groups(
    laziness: Test, iterators: Test, allow_eager: bool
) -> dict[str, tuple[int, Test]]:
    """The tests that follow those of a tree's or a stage's values, each with its weight."""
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
        self.given: object = None  # what the last call of `children` returned
        self._played: dict[int, object] = {}  # the states are kept, so that no `id` is reused

    def children(self, tree: Tree[object]) -> list[Tree[object]]:
        def noted() -> object:
            self.given = tree.children()
            return self.given

        self.early, reading, found = [], _read(noted), list[Tree[object]]()
        while self.is_watching and len(found) < WATCHED:
            made: dict[int, object] = {}
            child = profiled(partial(self._note, made), partial(next, reading, None))
            if child is None:
                break
            state = state_in(child.value)
            is_new = all(state is not state_in(each.value) for each in (tree, *found))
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


def _too_early(place: int, names: list[str]) -> Fault:
    if place == 0:
        return Fault(LAZY, f"Its child {names[0]} was built before any was asked for.", TOO_EARLY)
    child, sibling = names[place], names[place - 1]
    return Fault(LAZY, f"Its child {child} was built by the time that it gave {sibling}.", SIBLINGS)


def _no_iterator(given: object) -> Fault:
    advice = "Use a generator, or leaf(value) for a node with no children."
    return Fault(SHAPE, f"It gave a {type(given).__name__}, on which next() fails. {advice}")


def _paired_children(
    tree: Tree[object], model: Tree[object] | None, reader: _Reader, model_reader: _Reader
) -> dict[str, _Pair]:
    """Check a node's children, and give each with its model under its move or else its number."""
    if model:
        _require_same(MODEL, [tree], [model], "The root is {}; in the model, {}.")
    children = attempt(SHAPE, "children()", reader.children, tree)
    readers = interleave_longest(_read(tree.children), _read(tree.children))
    both = attempt(SHAPE, "children()", lambda: list(readers))
    stored = None if both else STORED
    _require_same(AFRESH, children, both[::2], "One reader got {}; the next got {}.", stored)
    _require_same(
        AFRESH, children, both[1::2], "One reader got {}; another at the same time got {}."
    )
    models = model_reader.children(model) if model else []
    if model:
        _require_same(MODEL, children, models, "Its children are {}.\nIn the model they are {}.")
    names = [move_text(each.value.move) for each in children if isinstance(each.value, Node)]
    if len(set(names)) < len(children):
        names = [str(number) for number in range(len(children))]
    return dict(zip(names, zip(children, models or repeat(None), strict=False), strict=True))


def _read(children: Callable[[], object]) -> Iterator[Tree[object]]:
    if not isinstance(given := children(), Iterable):
        raise Fault(SHAPE, f"It gave {one_line(repr(given))}.")
    for child in islice(given, WIDEST):
        if not isinstance(child, Tree):
            raise Fault(SHAPE, f"A child is {one_line(repr(child))}.")
        yield child


def _require_same(
    rule: Rule,
    ones: Sequence[Tree[object]],
    others: Sequence[Tree[object]],
    evidence: str,
    mistake: Mistake | None = None,
) -> None:
    mine, theirs = [tree.value for tree in ones], [tree.value for tree in others]
    depths = list(map(_depth_left, mine + theirs))
    if mine == theirs and (None in depths or depths[: len(mine)] == depths[len(mine) :]):
        return
    if None in depths:  # a cut that the user wrote is as good as `prune`, though it marks no node
        mine, theirs = list(map(unmarked, mine)), list(map(unmarked, theirs))
    if repr(mine) != repr(theirs):  # a model may have classes of its own
        briefly = [_listed(map(_text, values)) for values in (mine, theirs)]
        with_exact_leaves = [_listed(map(repr, values)) for values in (mine, theirs)]
        seen = evidence.format(*(briefly if briefly[0] != briefly[1] else with_exact_leaves))
        raise Fault(rule, seen, mistake)


def _depth_left(value: object) -> int | None:
    """It is compared only under an uneven horizon, where it shows a fault before the leaves do."""
    return value.depth_left if isinstance(value, Node) and value.cut_by else None


def _listed(texts: Iterable[str]) -> str:
    return one_line(", ".join(texts), 300) or "none"


def _text(value: object) -> str:
    if is_written(value):  # its move alone would look like a count
        return place_of(value.state.path)
    if isinstance(value, Node):
        return one_line(repr(value.state)) if value.move is None else move_text(value.move)
    return one_line(repr(value))
