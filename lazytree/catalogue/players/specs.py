"""Reading a spec: a kind of player, or a user's own, and then its settings."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from toolz import identity

from lazytree.arena import Book, blundering, with_book
from lazytree.arena.players import Player, require_player
from lazytree.catalogue.games import Game, as_game
from lazytree.catalogue.loading import is_code, load
from lazytree.catalogue.players.kinds import KINDS, maker_of, usual_opponent
from lazytree.catalogue.players.settings import made
from lazytree.catalogue.quantities import read_number
from lazytree.catalogue.solving import Progress
from lazytree.errors import LazytreeError

BEFORE_THE_FIRST = re.compile(r"[:,]\s*(?=\w+\s*=)")
BEFORE_ANOTHER = re.compile(r",\s*(?=\w+\s*=)")  # a colon may be part of a command
EXAMPLES = (
    "random, human, alphabeta:depth=4, minimax:depth=2, tuned:seconds=0.5, engine:seconds=1, "
    "expectimax:depth=3, mcts:simulations=1000, monte_carlo:games=20, "
    "rote:memory=FILE, gtp:command=PROGRAM or file.py:name"
)


def load_player(game: Game | str, spec: str, *, progress: Progress = identity) -> Player:
    """The player that a spec names: a kind or `file.py:name`, and then its settings.

    `progress` may wrap the iterations of a player that first has to solve the game.

    >>> load_player("othello", "tuned:depth=4,evaluator=mobility,blunder=0.1")
    blundering(tuned(mobility, depth=4), 0.1)
    """
    game = as_game(game)
    with blaming(spec):
        kind, settings = split(spec)
        if is_human(spec):
            raise LazytreeError("only the command line asks a human: run `lazytree play`")
        settings.pop("name", None)
        book, rate = settings.pop("book", None), settings.pop("blunder", None)
        player: Player = _player(game, kind, settings, progress)
        if rate is not None:
            player = blundering(player, read_number("blunder", rate, most=1))
        return player if book is None else with_book(player, _read_book(game, book))


@contextmanager
def blaming(spec: str) -> Iterator[None]:
    try:
        yield
    except LazytreeError as error:
        raise LazytreeError(f'player "{spec}": {error}') from None


def is_human(spec: str) -> bool:
    return split(spec)[0].lower() == "human"


def runs_a_file(spec: str) -> bool:
    """Whether reading the spec could run code that is not lazytree's own."""
    kind, settings = split(spec)
    return (
        bool({"command", "policy"} & set(settings))
        or is_code(kind)
        or is_code(settings.get("evaluator", ""))
    )


def _player(game: Game, kind: str, settings: Mapping[str, str], progress: Progress) -> Any:
    name, kinds = kind.lower(), KINDS | game.players
    if is_code(kind) and name.partition(":")[0] not in (*kinds, "human"):
        return _users_own(game, kind, settings)
    if name not in kinds:
        own = (each for each in game.players if each not in KINDS)
        raise LazytreeError(f"write {', '.join([*own, EXAMPLES])}")
    if name == "engine" and game.is_hidden:
        return _player(game, usual_opponent(game), settings, progress)
    game = game.at_its_strongest() if name == "engine" else game
    return made(game, name, maker_of(game, name, progress), settings)


def _users_own(game: Game, reference: str, settings: Mapping[str, str]) -> Any:
    """What a file defines, or if there are settings, what it makes of them."""
    found = load(reference)
    if settings and not callable(found):
        raise LazytreeError("it is not a function, so it takes no settings")
    if settings or hasattr(found, "makes"):
        found = made(game, reference, found, settings)
    require_player(found)
    return found


def split(spec: str) -> tuple[str, dict[str, str]]:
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
