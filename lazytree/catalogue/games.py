"""Games by name, and what the module of each offers besides the rules."""

import os
import re
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from importlib.metadata import EntryPoints, entry_points
from inspect import signature
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any

from attrs import evolve, field, frozen

import lazytree.evaluators
from lazytree.arena.players import Player
from lazytree.catalogue.loading import (
    is_code,
    load,
    load_callable,
    load_function,
    load_module,
    read_depth,
    read_limit,
    read_number,
)
from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Linear, format_of
from lazytree.game import Horizon, State
from lazytree.namesakes import OURS, modules_in
from lazytree.parts import binding_error
from lazytree.protocols import hides_information
from lazytree.search.scoring import Evaluator, zero
from lazytree.stages import prune
from lazytree.states.naming import require_game
from lazytree.states.notation import read_position
from lazytree.states.samples import Sample
from lazytree.states.uniform import Uniform, quantile
from lazytree.storage.files import expand_user
from lazytree.storage.formats import NETWORK_FILE
from lazytree.validation import require_perfect_information, require_state
from lazytree.wording import one_line, plural

OFFERS = (
    *("EVALUATORS", "STRONGEST", "DEPTH", "HORIZON", "PLAYERS", "SOLVER", "ENDINGS"),
    *("FEATURES", "TRAINING", "RECORDS", "PROTOCOLS", "CHART", "REACH"),
)
"""The names under which a game's module may offer more than the rules."""

WEIGHTS = ".json", ".json.gz"

_DEFAULT_DEPTH = 6


@frozen
class Game:
    """A game's `name`, the class of its states as `board`, and the `module` that defines it."""

    name: str
    board: Callable[[], State]
    _evaluators: dict[str, Evaluator | str] = field(repr=False)
    module: ModuleType = field(repr=False)
    # The position where play begins. A player that solves the game needs its settings.
    opening: str | None = field(default=None, repr=False)

    def offer(self, name: str) -> Any:
        """What the module offers under this name, or None. An offer that is text is imported."""
        if name not in OFFERS:
            raise LazytreeError(f'a module may offer {", ".join(OFFERS)}, but not "{name}"')
        offered = getattr(self.module, name, None)
        if not isinstance(offered, str):
            return offered
        return load(offered) if ":" in offered else load_module(offered)

    @property
    def evaluators(self) -> list[str]:
        """The names of its evaluators. The first is the default."""
        return list(self._evaluators)

    @property
    def players(self) -> dict[str, Callable[..., Player]]:
        """The functions that make the game's own players, by name."""
        factories = (
            load(each) if isinstance(each, str) else each for each in self.offer("PLAYERS") or ()
        )
        return {each.__name__: each for each in factories}

    def at_its_strongest(self) -> "Game":
        """The same game, with its module's `STRONGEST` evaluator as the default."""
        best = self.offer("STRONGEST") or self.evaluator()
        return evolve(self, evaluators={self.name_of(best): best} | self._evaluators)

    @property
    def is_hidden(self) -> bool:
        """Whether the game hides information from a player."""
        return hides_information(self.position())

    @property
    def depth(self) -> int:
        """The default depth: the module's `DEPTH`, or else 6, or less in a very wide game."""
        from lazytree.observe.size import depth_in_reach

        if isinstance(start := self.position(), Uniform):
            return start.depth
        return self.offer("DEPTH") or depth_in_reach(start, _DEFAULT_DEPTH)

    @property
    def horizon(self) -> Horizon:
        """The function from a depth to the stage that cuts the tree: `HORIZON`, or `prune`."""
        return self.offer("HORIZON") or prune

    def position(self, text: str | None = None) -> State:
        """The start, or the position that `text` gives in the game's notation or as moves."""
        require_state(state := self.board())
        if text is not None:
            require_state(state := read_position(state, text))
        return state

    def title(self, position: str | None, evaluate: Evaluator) -> str:
        start = "a given position" if position else "the start"
        return f"{self.name} from {start}, evaluated by {self.name_of(evaluate)}"

    def name_of(self, evaluate: Evaluator) -> str:
        listed = (name for name, each in self._evaluators.items() if each is evaluate)
        return _own_name(evaluate) or next(listed, type(evaluate).__name__)

    def evaluator(self, name: str | None = None) -> Evaluator:
        """The default evaluator, or one by its name, its file of weights or `file.py:function`."""
        name = self.evaluators[0] if name is None else name
        if name in self._evaluators:
            found = self._evaluators[name]
            return load_function(found) if isinstance(found, str) else found
        if name.lower().endswith(WEIGHTS):
            return self._trained(expand_user(name))
        references = installed("evaluators")
        if name not in references and not is_code(name):
            known = ", ".join([*self._evaluators, *references])
            raise LazytreeError(
                f'unknown evaluator "{name}"; use {known}, weights.json or file.py:function'
            )
        return load_function(references.get(name, name))

    def _trained(self, path: Path) -> Evaluator:
        start, stored = self.position(), (form := format_of(path)).load(path)
        if isinstance(game := stored.get("game"), str):
            require_game(path, game, start)
        kind = lazytree.evaluators.Network if form is NETWORK_FILE else Linear
        trained = kind.load(path, self.offer("FEATURES") or ())
        try:
            trained(start)  # an error must show now, and not as a forfeit in every game
        except LazytreeError as error:
            raise LazytreeError(f"{path}: {error}") from None
        Sample.parse(path, stored.get("sample")).require(path, start, features=trained)
        return trained


def load_game(name: str) -> Game:
    """An installed game, a library's such as `openspiel:hex`, or your own as `file.py:Class`.

    >>> game = load_game("tictactoe")
    >>> game.evaluators, game.position("X.O/.X./...").turn
    (['open_lines', 'zero'], MIN)
    """
    if reference := library_of(name):
        module, make = load_callable(reference)
        return _from_module(name, make(name.partition(":")[2]), module)
    references = installed("games")
    reference = references.get(name) or references.get(name.lower().replace("-", ""))
    if not reference and not is_code(name):
        libraries = (f"{library}:NAME" for library in installed("libraries"))
        known = ", ".join([*references, *libraries, _TREE_EXAMPLE])
        raise LazytreeError(f'unknown game "{name}"; use {known}, or file.py:Class')
    module, board = load_callable(reference or name)
    if _needs_arguments(board):
        raise LazytreeError(f"{name} needs arguments, but a game called with none gives its start")
    return _from_module(name, board, module)


def load_open_game(name: str) -> Game:
    """Load a game that hides no information, for a command that searches its tree."""
    game = load_game(name)
    require_perfect_information(
        game.position(), "this command", "Use play, or solve if it is small enough"
    )
    return game


def as_game(game: Game | str) -> Game:
    if not isinstance(game, Game | str):
        raise LazytreeError(f"give a game's name or load_game(name), not {one_line(repr(game))}")
    return load_game(game) if isinstance(game, str) else game


def game_from(start: State) -> Game:
    """Make a game that begins at a user's own state, with what its module or package offers."""
    if isinstance(start, Uniform) and not start.path:
        return load_game(_tree_name(start))
    kind = type(start)
    innermost_first = reversed([*accumulate(kind.__module__.split("."), "{}.{}".format)])
    modules = [sys.modules.get(name, ModuleType(name)) for name in innermost_first]
    module = next((each for each in modules if hasattr(each, "EVALUATORS")), modules[0])
    return _from_module(kind.__name__, lambda: start, module)


def installed_games() -> list[str]:
    """The short names that `load_game` knows.

    >>> "othello" in installed_games()
    True
    """
    return list(installed("games"))


def installed(kind: str) -> dict[str, str]:
    """Map the short names of the games, libraries or evaluators to references like `module:name`.

    They come from entry points. A module in `games` needs none: its name refers to its `Board`.
    """
    folders = map(Path, filter(os.path.exists, sys.path))
    last_changes = tuple((folder, folder.stat().st_mtime_ns) for folder in folders)
    points = _entry_points(f"lazytree.{kind}", last_changes)
    references = {point.name: f"{point.module}:{point.attr}" for point in points}
    if kind == "games":
        claimed = {it.partition(":")[0] for it in (references | installed("libraries")).values()}
        public = (name for name in modules_in(OURS) if not name.startswith("_"))
        unclaimed = (name for name in public if f"games.{name}" not in claimed)
        references = {name: f"games.{name}:Board" for name in unclaimed} | references
    return dict(sorted(references.items()))


@lru_cache(maxsize=16)
def _entry_points(group: str, last_changes: Hashable) -> EntryPoints:
    """Reading every package is slow, so it is done again only if Python's path has changed."""
    return entry_points(group=group)


def library_of(name: str) -> str | None:
    """For a name such as `openspiel:hex`, the reference of the function that makes its class."""
    libraries = installed("libraries") | {"random_tree": f"{__name__}:random_tree"}
    return libraries.get(name.partition(":")[0].lower().replace("-", "_"))


def _from_module(name: str, board: Callable[[], State], module: ModuleType) -> Game:
    evaluators = [*getattr(module, "EVALUATORS", ()), zero]
    # A `Linear` or a lambda has no name of its own, so it goes by that of its variable.
    variables = {id(value): variable for variable, value in vars(module).items()}
    named = {_own_name(each) or variables.get(id(each), "evaluator"): each for each in evaluators}
    return Game(name, board, named, module)


def _needs_arguments(board: Callable[..., object]) -> bool:
    with suppress(ValueError):  # a built-in has no signature
        return bool(binding_error(signature(board)))
    return False


def _own_name(evaluate: Evaluator | str) -> str | None:
    if isinstance(evaluate, str):
        return evaluate.rpartition(":")[2]
    name = getattr(evaluate, "__name__", None)
    return None if name == "<lambda>" else name


# A random tree as a game

_TREE_EXAMPLE = "random_tree:branching=3,depth=5"

EVALUATORS = [quantile]
"""A random tree is a game of this module, which therefore offers its evaluator."""


def random_tree(settings: str) -> Callable[[], Uniform]:
    """Read the settings of a random tree, and return a function that gives its root.

    >>> random_tree("branching=3, depth=5, best_first=0.9")()
    Uniform(branching=3, depth=5, seed=0, best_first=0.9, path=())
    """
    given: dict[str, Any] = {}
    for pair in filter(None, re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", settings))):
        written, _, text = pair.partition("=")
        if (key := written.lower().replace("-", "_")) not in _TREE_SETTINGS or key in given:
            fault = f"{key} is set twice" if key in given else f'"{pair}" is not a setting'
            example = f"{_TREE_EXAMPLE},best_first=0.9,seed=1"
            raise LazytreeError(f"random_tree: {fault}; write {example}")
        try:
            given[key] = _TREE_SETTINGS[key](text)
        except LazytreeError as error:
            raise LazytreeError(f"random_tree, {key}: {error}") from None
    if not {"branching", "depth"} <= given.keys():
        raise LazytreeError(f"random_tree needs a branching and a depth, as in {_TREE_EXAMPLE}")
    return partial(Uniform.root, **given)


def require_deep_enough(state: State, depth: int) -> None:
    """Refuse to search deeper than a random tree, since the user chose both depths."""
    if isinstance(state, Uniform) and depth > state.plies_left:
        left = plural(state.plies_left, "ply", "plies")
        raise LazytreeError(
            f"the tree ends after {left}, before depth {depth}: "
            f"lower `depth`, or give the tree depth={len(state.path) + depth}"
        )


def _tree_name(root: Uniform) -> str:
    """The name under which `load_game` gives this tree."""
    order = "" if root.best_first is None else f",best_first={float(root.best_first)!r}"
    seed = f",seed={root.seed}" if root.seed else ""
    return f"random_tree:branching={root.branching},depth={root.depth}{order}{seed}"


def _read_seed(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,100}", text):
        raise LazytreeError(f'it must be a whole number, not "{text}"')
    return int(text)


_TREE_SETTINGS: dict[str, Callable[[str], object]] = {
    "branching": read_limit,
    "depth": read_depth,
    "best_first": partial(read_number, "a probability", most=1),
    "seed": _read_seed,
}
