"""Finding games and evaluators: by entry point, as `module:name`, or as `file.py:name`."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_loader
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from attrs import evolve, frozen

from lazytree import learn
from lazytree.cli.output import prints_diverted
from lazytree.errors import LazytreeError
from lazytree.game import State, Watch
from lazytree.linear import Linear
from lazytree.naming import require_game
from lazytree.notation import read_position
from lazytree.search.scoring import Evaluator, zero
from lazytree.secrecy import hides_information, require_open
from lazytree.stages import prune
from lazytree.validation import require_state
from lazytree.weights import NETWORK_FILE, format_of

DEFAULT_DEPTH = 6
WEIGHTS = ".json", ".json.gz"


@frozen
class Game:
    """A state class, its module, and that one's `EVALUATORS`. The first of those is the default."""

    name: str
    board: Any
    evaluators: dict[str, Evaluator | str]
    module: ModuleType
    opening: str | None = None  # where play begins, whose settings a solving player must know

    def extra(self, name: str) -> Any:
        """What the module offers under this name, or None. Text is the name of the thing itself."""
        offered = getattr(self.module, name, None)
        if not isinstance(offered, str):
            return offered
        return load(offered) if ":" in offered else _import_module(offered)

    def at_its_strongest(self) -> "Game":
        """The same game, with its module's `STRONGEST` evaluator as the default."""
        best = self.extra("STRONGEST") or self.evaluator(None)
        return evolve(self, evaluators={evaluator_name(best): best} | self.evaluators)

    @property
    def is_hidden(self) -> bool:
        return hides_information(self.position(None))

    @property
    def depth(self) -> int:
        """How deep to search where nobody says: the module's `DEPTH`, or 6."""
        return self.extra("DEPTH") or DEFAULT_DEPTH

    @property
    def horizon(self) -> Callable[[int], Watch]:
        """From a depth to the stage that cuts the tree: the module's `HORIZON`, or `prune`."""
        return self.extra("HORIZON") or prune

    def position(self, text: str | None) -> State:
        """The position that `text` gives. A game with no `parse` still reads a list of moves."""
        state: State = self.board()
        require_state(state)
        if text is not None:
            require_state(state := read_position(state, text))
        return state

    def title(self, position: str | None, evaluate: Evaluator) -> str:
        start = "a given position" if position else "the start"
        return f"{self.name} from {start}, evaluated by {evaluator_name(evaluate)}"

    def evaluator(self, name: str | None) -> Evaluator:
        if name is None:
            return self.evaluator(next(iter(self.evaluators)))
        if name in self.evaluators:
            found = self.evaluators[name]
            return load_function(found) if isinstance(found, str) else found
        if name.lower().endswith(WEIGHTS):
            return self._trained(Path(name).expanduser())
        references = installed("evaluators")
        if name not in references and ":" not in name:
            known = ", ".join([*self.evaluators, *references])
            raise LazytreeError(
                f'unknown evaluator "{name}"; use {known}, weights.json or file.py:function'
            )
        return load_function(references.get(name, name))

    def _trained(self, path: Path) -> Evaluator:
        start, stored = self.position(None), format_of(path)
        if isinstance(game := stored.load(path).get("game"), str):
            require_game(path, game, start)
        kind = learn.Network if stored is NETWORK_FILE else Linear
        trained = kind.load(path, self.extra("FEATURES") or ())
        try:
            trained(start)  # now, and not as a forfeit in every game
        except LazytreeError as error:
            raise LazytreeError(f"{path}: {error}") from None
        return trained


def load_game(name: str) -> Game:
    if maker := library_of(name):
        module, make = _load_callable(maker)
        return Game(name, make(name.partition(":")[2]), {"zero": zero}, module)
    references = installed("games")
    reference = references.get(name) or references.get(name.lower().replace("-", ""))
    if not reference and name.lower().endswith(".py"):
        raise LazytreeError(f"name the game's class too, as in {name}:Board")
    if not reference and ":" not in name:
        known = [*references, *(f"{library}:NAME" for library in installed("libraries"))]
        raise LazytreeError(f'unknown game "{name}"; use {", ".join(known)}, or file.py:Class')
    module, board = _load_callable(reference or name)
    evaluators = [*getattr(module, "EVALUATORS", ()), zero]
    return Game(name, board, {evaluator_name(each): each for each in evaluators}, module)


def load_open_game(name: str) -> Game:
    """For a command that searches the true tree."""
    game = load_game(name)
    require_open(game.position(None), "this command", "Use play, or solve if it is small enough")
    return game


def library_of(name: str) -> str | None:
    """For a name like `openspiel:hex`, the reference of the function that makes its state class."""
    return installed("libraries").get(name.partition(":")[0].lower())


def evaluator_name(evaluate: Evaluator | str) -> str:
    if isinstance(evaluate, str):
        return evaluate.rpartition(":")[2]
    return getattr(evaluate, "__name__", None) or type(evaluate).__name__


def installed(kind: str) -> dict[str, str]:
    """The entry points of one kind, as `module:name` by name."""
    points = entry_points(group=f"lazytree.{kind}")
    return dict(sorted((point.name, f"{point.module}:{point.attr}") for point in points))


def load(reference: str) -> Any:
    """Whatever `file.py:name` or `module:name` names."""
    return _load(reference)[1]


def load_function(reference: str) -> Callable[[Any], Any]:
    function: Callable[[Any], Any] = _load_callable(reference)[1]
    return function


def users_files() -> list[ModuleType]:
    """The modules that were loaded as `file.py`."""
    modules = list(sys.modules.values())
    return [each for each in modules if isinstance(getattr(each, "__loader__", None), _UsersFile)]


class _UsersFile(SourceFileLoader):
    pass


def _load_callable(reference: str) -> tuple[ModuleType, Any]:
    module, found = _load(reference)
    if not callable(found):
        source, _, name = reference.rpartition(":")
        raise LazytreeError(f'"{name}" in {source} is not a class or a function')
    return module, found


def _load(reference: str) -> tuple[ModuleType, Any]:
    source, _, name = reference.rpartition(":")
    is_file = source.lower().endswith(".py")
    if not (is_file or all(part.isidentifier() for part in source.split("."))):
        raise LazytreeError(f'"{reference}" is neither file.py:name nor module:name')
    module = _import_file(Path(source).expanduser()) if is_file else _import_module(source)
    try:
        found = attrgetter(name)(module)
    except AttributeError:
        raise LazytreeError(f'{source} defines no "{name}"') from None
    return module, found


def _import_module(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise LazytreeError(f"cannot import {name}: {error}") from None


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise LazytreeError(f"there is no file {path}")
    path = path.resolve()
    _require_own_neighbours(path)
    sys.path.append(str(path.parent))  # so that it can import its neighbours
    name = path.stem if _imports_as(path.stem, path) else str(path)
    # A file that holds both the game and the evaluator must run once, or its classes would differ.
    if name in sys.modules:
        return sys.modules[name]
    loader = _UsersFile(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    with prints_diverted():
        loader.exec_module(module)
    return module


def _require_own_neighbours(path: Path) -> None:
    """Python has one module of each name, so this file would get another folder's `helper`."""
    other_folders = {Path(each.__file__ or "").parent for each in users_files()} - {path.parent}
    for neighbour in set(path.parent.glob("*.py")) - {path}:
        taken = Path(getattr(sys.modules.get(neighbour.stem), "__file__", None) or "")
        if taken.parent in other_folders:
            raise LazytreeError(f"{neighbour} and {taken} cannot both be imported: rename one")


def _imports_as(name: str, path: Path) -> bool:
    """Whether `import name` means this file, and not, say, the standard library's `random`."""
    spec = find_spec(name) if name.isidentifier() and name != "__main__" else None
    return spec is not None and spec.origin == str(path)
