"""A function whose settings are given now and whose subject comes later."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from inspect import Signature, signature
from itertools import dropwhile
from sys import maxsize
from typing import Any, NoReturn, Self, TypeVar

from attrs import frozen
from toolz.functoolz import Compose

from lazytree.errors import PipelineError
from lazytree.facts import NOTHING, Declaration, Fact
from lazytree.wording import without_addresses

ORDER = "a pipeline goes state, game_tree, stages, search"
LIMITS = "limits are a stage of their own: put budget(nodes=, seconds=) straight after game_tree"

SUBJECTS = "tree", "step", "state", "board", "seat"

P = TypeVar("P", bound="Part")
F = TypeVar("F", bound=Callable[..., Any])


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

    def apply(self, *subject: Any) -> Any:
        """Call the function as it was before it was decorated."""
        return self.function.__wrapped__(*subject, *self.args, **dict(self.kwargs))

    def setting(self, name: str) -> Any:
        """A stage's setting, however it was given, or its default. One that it lacks is None."""
        if not self.takes(name):
            return None
        place, default = self.function.places[name]
        return self.args[place] if place < len(self.args) else dict(self.kwargs).get(name, default)

    def changed(self, **settings: Any) -> Self:
        """The same stage, with these settings in place of its own."""
        bound = self.function.__signature__.bind("the tree", *self.args, **dict(self.kwargs))
        bound.arguments.update(settings)
        return type(self)(self.function, bound.args[1:], tuple(bound.kwargs.items()))

    def __repr__(self) -> str:
        named = (f"{name}={as_written(setting)}" for name, setting in self.kwargs)
        return f"{self.name}({', '.join([*map(as_written, self.args), *named])})"


def deferred(
    function: Callable[..., Any],
    kind: type[P],
    subjects: int = 1,
    declaration: Declaration = NOTHING,
) -> Callable[..., P]:
    """Make `function(*subjects, *settings)` take only its settings, and give a part of `kind`."""

    def curried(*args: Any, **kwargs: Any) -> P:
        if not fits(function, subjects + len(args), *kwargs):
            refuse_settings(function, *[None] * subjects, *args, **kwargs)
        return kind(curried, args, tuple(kwargs.items()))

    vars(dressed(curried, function, declaration, subjects))["makes"] = kind
    return curried


def dressed(
    curried: F, function: Callable[..., Any], declaration: Declaration, subjects: int = 1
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
def fits(function: Callable[..., Any], placed: int, *named: str) -> bool:
    """Whether `function` takes so many arguments by their places, and others by these names."""
    return not misfit(signature(function), *range(placed), **dict.fromkeys(named))


def refuse_settings(function: Any, /, *args: Any, **kwargs: Any) -> NoReturn:
    fault = misfit(parameters := signature(function), *args, **kwargs) or ""
    advice = LIMITS if fault.endswith(("'nodes'", "'seconds'")) else _usage(parameters)
    raise PipelineError(f"{function.__name__}() has the wrong settings: {fault}; {advice}")


def _usage(parameters: Signature) -> str:
    listed = dropwhile(lambda each: each.name in SUBJECTS, parameters.parameters.values())
    settings = (f"{each.name}{'=' * (each.kind is each.KEYWORD_ONLY)}" for each in listed)
    order = f"; {ORDER}" if "tree" in parameters.parameters else ""
    return f"it takes ({', '.join(settings)}){order}"


def require_function(setting: object, role: str, advice: str) -> None:
    if not callable(setting):
        raise PipelineError(f"{as_written(setting)} is not {role}: {advice}")


def misfit(parameters: Signature, /, *args: Any, **kwargs: Any) -> str | None:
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
    """As it was written, and the same from one run of Python to the next."""
    return without_addresses(as_written(setting))
