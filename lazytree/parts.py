"""A part is a function with its settings. It declares facts, which a tree remembers."""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache, partial, wraps
from inspect import Signature, signature
from itertools import dropwhile
from operator import is_
from sys import maxsize
from typing import Any, Generic, NamedTuple, NoReturn, Self, TypeVar

from attrs import define, frozen
from toolz.functoolz import Compose

from lazytree.errors import PipelineError
from lazytree.tree import Tree
from lazytree.wording import without_addresses

# Facts

T = TypeVar("T")


class Fact(Enum):
    """What other parts need to know of a stage, a search, a layer or an order."""

    GROWS = auto()
    """It makes a tree from a state, as `game_tree` does."""
    CUTS = auto()
    """It gives the tree a horizon. Above its setting `depth`, only DROPS can remove a node."""
    KEEPS_MOVES = auto()
    """Each node that it does not make a leaf keeps all its children."""
    DROPS = auto()
    """It keeps only some moves, and may keep different ones in positions that are mirror images."""
    BY_ORDER = auto()
    """Which children it keeps depends on the order that they come in."""
    DESCENDS = auto()
    """It gives one of the tree's subtrees, so a search of that begins at a later ply."""
    LOOKS_AHEAD = auto()
    """It may build boards that it does not pass on."""
    EAGER = auto()
    """It builds the whole tree at once."""
    LIMITS = auto()
    """It ends a search after so many nodes or seconds, if it has any setting."""
    SEARCHES = auto()
    """It takes a tree of nodes to a `Result`, or to a stream of them."""
    DEEPENS = auto()
    """It runs a search at greater and greater depths, up to its setting `depth`."""
    GUESSES = auto()
    """It may change the value, so no result that rests on it is `solved`."""
    EXACT = auto()
    """It is a layer that never changes the value."""
    LEARNS = auto()
    """It is an order that changes while a search goes on."""
    REMEMBERS = auto()
    """It is a layer that reuses what it found before, as a table does."""
    AVERAGES = auto()
    """It is a search or a layer that takes the mean at chance nodes."""
    NEEDS_ROOT = auto()
    """It is a layer whose setting `root` is to be the tree of the whole search."""
    SKIPS_LEAVES = auto()
    """It is a layer with nothing to do at a leaf of the horizon, so it need not be shown one."""

    def __repr__(self) -> str:
        return f"Fact.{self.name}"


class Declaration(NamedTuple):
    """A part's facts, and the facts that it cannot follow or precede, each with its advice."""

    facts: tuple[Fact, ...] = ()
    not_after: Mapping[Fact, str] = {}
    not_before: Mapping[Fact, str] = {}


NOTHING = Declaration()


def declared(
    facts: tuple[Fact, ...], not_after: Mapping[Fact, str], not_before: Mapping[Fact, str]
) -> Declaration:
    if strays := [each for each in (*facts, *not_after, *not_before) if not isinstance(each, Fact)]:
        raise PipelineError(f"{strays[0]!r} is not a fact: write, for instance, Fact.CUTS")
    return Declaration(facts, not_after, not_before)


History = tuple[Any, ...]
"""The parts that made a tree, in their order. A function that is not a `@stage` forgets it."""


@define(eq=False)
class ChildrenFunction(Generic[T]):
    """The `children` of a root, which also carry the history of the tree."""

    children: Callable[[], Iterator[Tree[T]]]
    history: History

    def __call__(self) -> Iterator[Tree[T]]:
        return self.children()


def history(tree: Tree[object]) -> History:
    return tree.children.history if isinstance(tree.children, ChildrenFunction) else ()


def with_history(tree: Tree[T], steps: History) -> Tree[T]:
    return Tree(tree.value, ChildrenFunction(own_children(tree), steps))


def own_children(tree: Tree[T]) -> Callable[[], Iterator[Tree[T]]]:
    """The root's `children`, without the history."""
    return tree.children.children if isinstance(tree.children, ChildrenFunction) else tree.children


def steps_between(earlier: History, tree: Tree[object]) -> History | None:
    """The steps that made `tree` of one with this history, or None if they are not all known."""
    later = history(tree)
    is_unbroken = 0 < len(earlier) <= len(later) and all(map(is_, earlier, later))
    return later[len(earlier) :] if is_unbroken else None


def has_met(tree: Tree[object], fact: Fact) -> bool:
    """Whether a step that made the tree declares this.

    >>> from lazytree import pipe, prune, unfold
    >>> has_met(pipe(unfold(range, 3), prune(2)), Fact.CUTS)
    True
    """
    return fact in [each for step in history(tree) for each in step.facts]


def keeps_every_move(tree: Tree[object]) -> bool:
    """Whether each inner node is known to have a child for every legal move."""
    return has_met(tree, Fact.GROWS) and all(Fact.KEEPS_MOVES in s.facts for s in history(tree))


def require_compatible(earlier: History, step: "Part") -> None:
    """Refuse a step that could not do its job after the `earlier` ones."""
    facts, not_after, _ = step.declaration
    for each in earlier:
        for conflicts, others in (not_after, each), (each.declaration.not_before, step):
            for fact, advice in conflicts.items():
                if fact in others.facts:
                    raise PipelineError(f"{step.name} cannot follow {each.name}: {advice}")
    if Fact.DROPS in facts and earlier and Fact.LEARNS in earlier[0].facts:
        _require_steady_choice(earlier, step)


def _require_steady_choice(earlier: History, step: "Part") -> None:
    """Under an order that learns, the moves that are kept must not depend on that order."""
    if each := next((it for it in (step, *earlier) if Fact.BY_ORDER in it.facts), None):
        cure = "use keep_best, or order=ByKey(key)" if each is step else f"put {each.name} after it"
        raise PipelineError(
            f"{step.name} cannot follow an order that learns: "
            f"which moves it kept would change during the search; {cure}"
        )


# Parts

ORDER = "a pipeline goes state, game_tree, stages, search"
LIMITS = "limits are a stage of their own: put budget(nodes=, seconds=) straight after game_tree"

SUBJECTS = "tree", "step", "state", "board", "seat"

P = TypeVar("P", bound="Part")
F = TypeVar("F", bound=Callable[..., object])


@frozen(repr=False)
class Part:
    """A function and its settings. It prints as it was written, and pickles."""

    function: Any  # the decorated one, which pickle finds by name
    args: tuple[Any, ...]
    kwargs: tuple[tuple[str, Any], ...]

    @property
    def name(self) -> str:
        return str(self.function.__name__)

    @property
    def declaration(self) -> Declaration:
        declared: Declaration = self.function.declaration
        return declared

    @property
    def facts(self) -> tuple[Fact, ...]:
        """What its decorator says that it does."""
        facts: tuple[Fact, ...] = self.function.declaration.facts
        return facts

    def takes(self, name: str) -> bool:
        """Whether it has a setting of this name."""
        return name in self.function.places

    def apply(self, *subject: object) -> Any:
        """Call the function as it was before it was decorated."""
        return self.function.__wrapped__(*subject, *self.args, **dict(self.kwargs))

    def setting(self, name: str) -> Any:
        """The value of a setting, or its default. It is None if the part has no such setting."""
        if not self.takes(name):
            return None
        place, default = self.function.places[name]
        return self.args[place] if place < len(self.args) else dict(self.kwargs).get(name, default)

    def changed(self, **settings: object) -> Self:
        """The same stage, with these settings in place of its own."""
        bound = self.function.__signature__.bind("the tree", *self.args, **dict(self.kwargs))
        bound.arguments.update(settings)
        return type(self)(self.function, bound.args[1:], tuple(bound.kwargs.items()))

    def __repr__(self) -> str:
        named = (f"{name}={as_written(setting)}" for name, setting in self.kwargs)
        return f"{self.name}({', '.join([*map(as_written, self.args), *named])})"


def deferred(
    function: Callable[..., object],
    kind: type[P],
    subjects: int = 1,
    declaration: Declaration = NOTHING,
) -> Callable[..., P]:
    """Make `function(*subjects, *settings)` take only its settings, and give a part of `kind`."""

    def curried(*args: object, **kwargs: object) -> P:
        if not accepts(function, subjects + len(args), *kwargs):
            refuse_settings(function, *[None] * subjects, *args, **kwargs)
        return kind(curried, args, tuple(kwargs.items()))

    vars(wrap_curried(curried, function, declaration, subjects))["makes"] = kind
    return curried


def wrap_curried(
    curried: F, function: Callable[..., object], declaration: Declaration, subjects: int = 1
) -> F:
    """Give the curried form of `function` its name, its parameters and its `declaration`."""
    wraps(function)(curried)
    parameters = signature(function)
    places = {
        each.name: (maxsize if each.kind is each.KEYWORD_ONLY else place, each.default)
        for place, each in enumerate(parameters.parameters.values(), start=-subjects)
        if place >= 0
    }
    vars(curried).update(__signature__=parameters, declaration=declaration, places=places)
    return curried


@lru_cache(maxsize=1024)  # a layer may call a stage at every node
def accepts(function: Callable[..., object], placed: int, *named: str) -> bool:
    """Whether `function` accepts `placed` positional arguments, and keywords of these names."""
    return not binding_error(signature(function), *range(placed), **dict.fromkeys(named))


def refuse_settings(
    function: Callable[..., object], /, *args: object, **kwargs: object
) -> NoReturn:
    fault = binding_error(parameters := signature(function), *args, **kwargs) or ""
    has_a_limit = {"nodes", "seconds"} & kwargs.keys() - parameters.parameters.keys()
    advice = LIMITS if has_a_limit else _usage(parameters)
    raise PipelineError(f"{function.__name__}() has the wrong settings: {fault}; {advice}")


def _usage(parameters: Signature) -> str:
    listed = dropwhile(lambda each: each.name in SUBJECTS, parameters.parameters.values())
    settings = (f"{each.name}{'=' * (each.kind is each.KEYWORD_ONLY)}" for each in listed)
    order = f"; {ORDER}" if "tree" in parameters.parameters else ""
    return f"it takes ({', '.join(settings)}){order}"


def require_function(setting: object, role: str, advice: str) -> None:
    if not callable(setting):
        raise PipelineError(f"{as_written(setting)} is not {role}: {advice}")


def binding_error(parameters: Signature, /, *args: object, **kwargs: object) -> str | None:
    """Why the arguments do not fit the parameters, if they do not."""
    try:
        parameters.bind(*args, **kwargs)
    except TypeError as error:
        return str(error)
    return None


def as_written(setting: object) -> str:
    if type(setting) in (list, tuple):
        return f"[{', '.join(map(as_written, setting))}]"  # type: ignore[call-overload]
    if isinstance(setting, Compose):
        return f"compose_left({as_written([setting.first, *setting.funcs])[1:-1]})"
    if isinstance(setting, partial):
        named = (f"{name}={as_written(each)}" for name, each in setting.keywords.items())
        return f"partial({', '.join([*map(as_written, (setting.func, *setting.args)), *named])})"
    return getattr(setting, "__name__", None) or repr(setting)


def described(setting: object) -> str:
    """The setting as it was written, in text that is the same in every run of Python."""
    return without_addresses(as_written(setting))
