"""Reading a spec: a kind of player, or a user's own, and then its settings."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import click

from lazytree.arena import Book, blundering, varied, with_book
from lazytree.arena.players import Player, SeatedPlayer, require_player
from lazytree.cli.catalogue import Game
from lazytree.cli.loading import is_code, load
from lazytree.cli.options import read_number
from lazytree.cli.players.kinds import KINDS, maker_of, usual_opponent
from lazytree.cli.players.settings import made
from lazytree.errors import LazytreeError
from lazytree.wording import one_line

BEFORE_THE_FIRST = re.compile(r"[:,]\s*(?=\w+\s*=)")
BEFORE_ANOTHER = re.compile(r",\s*(?=\w+\s*=)")  # a colon may be part of a command
EXAMPLES = (
    "random, human, alphabeta:depth=4, minimax:depth=2, tuned:seconds=0.5, engine:seconds=1, "
    "expectimax:depth=3, mcts:simulations=1000, monte_carlo:games=20, "
    "rote:memory=FILE, gtp:command=PROGRAM or file.py:name"
)
HELP = (
    f"A PLAYER is {EXAMPLES}. Checkers also has samuel; chess has turochamp, shannon_a, shannon_b "
    "and uci:command=PROGRAM; Pig has hold_at:stake=20 and optimal; poker has equilibrium and "
    "sampling:samples=20; the Wumpus world has explorer. Settings follow commas. "
    "All take name=TEXT, all but a human book=FILE and blunder=0.1, "
    "and some depth=N, nodes=N, evaluator=NAME or slack=2."
)


class Entrant(NamedTuple):
    name: str
    player: Player
    is_human: bool


def read_players(game: Game, specs: Iterable[str]) -> dict[str, Entrant]:
    """The players under names that differ."""
    entrants: dict[str, Entrant] = {}
    for entrant in (read_player(game, spec) for spec in specs):
        names = (entrant.name, *(f"{entrant.name} #{n + 2}" for n in range(len(entrants))))
        entrants[next(name for name in names if name not in entrants)] = entrant
    return entrants


def read_player(game: Game, spec: str) -> Entrant:
    try:
        kind, settings = _split(spec)
        name = one_line(settings.pop("name", "") or spec)
        if is_human(spec) and settings:
            raise LazytreeError("a human's only setting is name")
        book, rate = settings.pop("book", None), settings.pop("blunder", None)
        player = _player(game, kind, settings)
        if rate is not None:
            player = blundering(player, read_number("blunder", rate, most=1))
        if book is not None:
            player = with_book(player, _read_book(game, book))
    except (LazytreeError, click.BadParameter) as error:
        raise LazytreeError(f'player "{spec}": {error}') from None
    return Entrant(name, player, is_human(spec))


def read_search(game: Game, spec: str) -> tuple[Player, float]:
    """For a book: the search that ranks the moves, and the slack within which it keeps them."""
    found = read_player(game, spec).player
    if is_human(spec) or {"book", "blunder"} & set(_split(spec)[1]):
        raise LazytreeError("a book needs a plain search, such as tuned:depth=6,slack=1")
    if isinstance(found, SeatedPlayer) and found.function is varied and len(found.args) == 2:
        return found.args
    return found, 0


def is_human(spec: str) -> bool:
    return _split(spec)[0].lower() == "human"


def runs_a_file(spec: str) -> bool:
    """Whether reading the spec could run code that is not lazytree's own."""
    kind, settings = _split(spec)
    return (
        bool({"command", "policy"} & set(settings))
        or is_code(kind)
        or is_code(settings.get("evaluator", ""))
    )


def _player(game: Game, kind: str, settings: Mapping[str, str]) -> Any:
    name, kinds = kind.lower(), KINDS | game.players
    if is_code(kind) and name.partition(":")[0] not in kinds:
        return _users_own(game, kind, settings)
    if name not in kinds:
        own = (each for each in game.players if each not in KINDS)
        raise LazytreeError(f"write {', '.join([*own, EXAMPLES])}")
    if name == "engine" and game.is_hidden:
        return _player(game, usual_opponent(game), settings)
    game = game.at_its_strongest() if name == "engine" else game
    return made(game, name, maker_of(game, name), settings)


def _users_own(game: Game, reference: str, settings: Mapping[str, str]) -> Any:
    """What a file defines, or if there are settings, what it makes of them."""
    found = load(reference)
    if settings and not callable(found):
        raise LazytreeError("it is not a function, so it takes no settings")
    if settings or hasattr(found, "makes"):
        found = made(game, reference, found, settings)
    require_player(found)
    return found


def _split(spec: str) -> tuple[str, dict[str, str]]:
    kind, *rest = BEFORE_THE_FIRST.split(spec.strip(), maxsplit=1)
    pairs = BEFORE_ANOTHER.split(rest[0]) if rest else []
    settings: dict[str, str] = {}
    for key, _, text in (pair.partition("=") for pair in pairs):
        if (key := key.strip().lower()) in settings:
            raise LazytreeError(f"{key} is set twice")
        settings[key] = text.strip()
    return kind.rstrip(), settings


def _read_book(game: Game, path: str) -> Book:
    book = Book.load(path)
    book.require_game(game.position(None))  # now, and not in every game
    return book
