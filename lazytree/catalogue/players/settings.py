"""From a spec's settings, as text, to the arguments of the function that makes the player."""

from ast import literal_eval
from collections.abc import Callable, Mapping
from functools import partial
from inspect import signature
from typing import Any

from lazytree.arena.combinators import varied
from lazytree.arena.players import SeatedPlayer
from lazytree.catalogue.games import Game
from lazytree.catalogue.loading import load_function
from lazytree.catalogue.quantities import read_depth, read_limit, read_number, read_seconds
from lazytree.endgames.leaves import endgame_leaves
from lazytree.endgames.table import EndgameTable
from lazytree.errors import LazytreeError, LimitError
from lazytree.game import Watch
from lazytree.search.ranking import BestMoves
from lazytree.storage.files import at_home

LONGEST_LITERAL = 2_000

SPEC_NAMES = {"evaluate": "evaluator", "watch": "table", "driver": "slack"}
"""The parameters whose settings go by another name, since their text is no such thing."""


def made(game: Game, kind: str, make: Any, settings: Mapping[str, str]) -> Any:
    """Call `make` with the settings. An evaluator that it needs is by default the game's."""
    subjects = 2 if getattr(make, "makes", None) is SeatedPlayer else 0
    parameters = list(signature(make).parameters.values())[subjects:]
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    known = {SPEC_NAMES.get(each.name, each.name): each for each in named}
    if len(named) == len(parameters) and (strays := [key for key in settings if key not in known]):
        allowed = ", ".join([*known, "book", "blunder", "name"])
        raise LazytreeError(f'{kind} has no setting "{strays[0]}"; it has {allowed}')
    given = {key: _read(game, key, text) for key, text in settings.items()}
    for key in (key for key, each in known.items() if each.default is each.empty):
        if key == "evaluator":
            given.setdefault(key, game.evaluator(None))
        elif key not in given:
            raise LazytreeError(f"{kind} needs a setting {key}=...")
    arguments = {known[key].name if key in known else key: given[key] for key in given}
    if "driver" not in arguments:
        return make(**arguments)
    return varied(make(**arguments | {"driver": BestMoves()}), arguments["driver"])


def _read(game: Game, key: str, text: str) -> Any:
    readers: dict[str, Callable[[str], Any]] = {
        "evaluator": game.evaluator,
        "depth": read_depth,
        "nodes": read_limit,
        "seconds": read_seconds,
        "timeout": read_seconds,
        "command": str,
        "memory": str,
        "policy": load_function,
        "table": partial(_read_table, game),
        **dict.fromkeys(["width", "draws", "simulations", "size", "games"], read_limit),
        **dict.fromkeys(["iterations", "samples"], read_limit),
        "exploration": partial(read_number, "exploration"),
        "slack": partial(read_number, "slack"),
    }
    return readers.get(key, _read_literal)(text)


def _read_literal(text: str) -> object:
    if len(text) > LONGEST_LITERAL:
        raise LimitError(f"a setting's value passes the limit of {LONGEST_LITERAL:,} letters")
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        return text


def _read_table(game: Game, path: str) -> Watch:
    endings = EndgameTable.load(at_home(path))
    endings.require_game(start := game.position(None))
    endings.get(start)  # so that it is tested against the rules now, and not on the clock
    return endgame_leaves(endings)
