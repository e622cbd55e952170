"""Players from short specs, such as `alphabeta:depth=4,evaluator=mobility`."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from inspect import signature
from typing import Any

from toolz import identity

from lazytree.arena import (
    Book,
    Player,
    Seat,
    at_random,
    blundering,
    monte_carlo,
    player,
    uct,
    with_book,
)
from lazytree.arena.players import SeatedPlayer, require_player, varied
from lazytree.catalogue.games import Game, as_game
from lazytree.catalogue.loading import (
    is_code,
    load,
    load_function,
    read_depth,
    read_limit,
    read_number,
    read_seconds,
)
from lazytree.catalogue.solving import ITERATIONS, Progress, equilibrium, start_before
from lazytree.endgames.solution import endgame_leaves
from lazytree.endgames.table import EndgameTable
from lazytree.engines.gtp import gtp
from lazytree.errors import LazytreeError, LimitError
from lazytree.game import Horizon, State, Watch, game_tree
from lazytree.hidden import Pair, beliefs, following, sampling
from lazytree.hidden.players import SAMPLES
from lazytree.horizons import sample_chance
from lazytree.parts import described
from lazytree.presets import preset_for, tuned
from lazytree.protocols import has_chance
from lazytree.search.alphabeta import alphabeta
from lazytree.search.drivers import Driver
from lazytree.search.expectimax import expectimax
from lazytree.search.minimax import minimax
from lazytree.search.ranking import BestMoves
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.naming import require_game
from lazytree.storage.files import expand_user
from lazytree.validation import require_perfect_information

EXAMPLES = (
    "random, human, alphabeta:depth=4, minimax:depth=2, tuned:seconds=0.5, engine:seconds=1, "
    "expectimax:depth=3, mcts:simulations=1000, monte_carlo:games=20, "
    "rote:memory=FILE, gtp:command=PROGRAM or file.py:name"
)

_BEFORE_FIRST_SETTING = re.compile(r"[:,]\s*(?=\w+\s*=)")
_BEFORE_NEXT_SETTING = re.compile(r",\s*(?=\w+\s*=)")  # a colon may be part of a command


def load_player(game: Game | str, spec: str, *, progress: Progress = identity) -> Player:
    """The player that a spec names: a kind or `file.py:name`, and then its settings.

    `progress` may wrap the iterations of a player that first has to solve the game.

    >>> load_player("othello", "tuned:depth=4,evaluator=mobility,blunder=0.1")
    blundering(tuned(mobility, depth=4), 0.1)
    """
    game = as_game(game)
    with naming_the_player(spec):
        kind, settings = parse_spec(spec)
        if is_human(spec):
            raise LazytreeError("only the command line asks a human: run `lazytree play`")
        settings.pop("name", None)
        book, rate = settings.pop("book", None), settings.pop("blunder", None)
        player = _player(game, kind, settings, progress)
        if rate is not None:
            player = blundering(player, read_number("blunder", rate, most=1))
        return player if book is None else with_book(player, _read_book(game, book))


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    """Split a spec into the kind of player and its settings.

    >>> parse_spec("alphabeta:depth=4, evaluator=mobility")
    ('alphabeta', {'depth': '4', 'evaluator': 'mobility'})
    """
    kind, *rest = _BEFORE_FIRST_SETTING.split(spec.strip(), maxsplit=1)
    pairs = _BEFORE_NEXT_SETTING.split(rest[0]) if rest else []
    settings: dict[str, str] = {}
    for key, _, text in (pair.partition("=") for pair in pairs):
        if (key := key.strip().lower()) in settings:
            raise LazytreeError(f"{key} is set twice")
        settings[key] = text.strip()
    return kind.rstrip(), settings


@contextmanager
def naming_the_player(spec: str) -> Iterator[None]:
    """Put the spec at the start of any error message."""
    try:
        yield
    except LazytreeError as error:
        raise LazytreeError(f'player "{spec}": {error}') from None


def is_human(spec: str) -> bool:
    return parse_spec(spec)[0].lower() == "human"


def runs_a_file(spec: str) -> bool:
    """Whether reading the spec could run code that is not lazytree's own."""
    kind, settings = parse_spec(spec)
    return (
        bool({"command", "policy"} & set(settings))
        or is_code(kind)
        or is_code(settings.get("evaluator", ""))
    )


def plain_search(game: Game) -> str:
    return "expectimax" if has_chance(game.position()) else "alphabeta"


def usual_opponent(game: Game) -> str:
    return next(iter(game.players), "equilibrium") if game.is_hidden else "engine:seconds=1"


def _player(game: Game, kind: str, settings: Mapping[str, str], progress: Progress) -> Player:
    name, kinds = kind.lower(), KINDS | game.players
    if is_code(kind) and name.partition(":")[0] not in (*kinds, "human"):
        return _users_player(game, kind, settings)
    if name not in kinds:
        own = (each for each in game.players if each not in KINDS)
        raise LazytreeError(f"write {', '.join([*own, EXAMPLES])}")
    if name == "engine" and game.is_hidden:
        return _player(game, usual_opponent(game), settings, progress)
    game = game.at_its_strongest() if name == "engine" else game
    return _call_with_settings(game, name, _factory(game, name, progress), settings)


def _users_player(game: Game, reference: str, settings: Mapping[str, str]) -> Player:
    """Load a user's player. If there are settings, load a function and call it with them."""
    found = load(reference)
    takes_settings = bool(settings) or hasattr(found, "makes")
    if takes_settings and not callable(found):
        raise LazytreeError("it is not a function, so it takes no settings")
    player = _call_with_settings(game, reference, found, settings) if takes_settings else found
    require_player(player)
    return player


def _factory(game: Game, kind: str, progress: Progress) -> Callable[..., Player]:
    """Find the function that makes this kind of player, and check that it suits the game."""
    if kind in (own := game.players):
        return own[kind]
    if kind not in ("random", *_HIDDEN_KINDS):
        require_perfect_information(
            game.position(), kind, f"Use {', '.join(own or _HIDDEN_KINDS)} or random"
        )
    if kind in _HIDDEN_KINDS and not game.is_hidden:
        raise LazytreeError(f"{game.name} hides nothing, so search it: use {plain_search(game)}")
    if kind in _KINDS_WITHOUT_CHANCE and has_chance(game.position()):
        raise LazytreeError(
            f"{game.name} has chance, so the player must be expectimax, mcts or engine"
        )
    make, context = KINDS[kind], {"game": game, "progress": progress}
    bound = [context[name] for name in signature(make).parameters if name in context]
    return partial(make, *bound) if bound else make


# From the text of the settings to arguments

_MAX_LITERAL_LENGTH = 2_000
_COUNTS = "nodes", "width", "draws", "simulations", "size", "games", "iterations", "samples"

_SETTING_NAMES = {"evaluate": "evaluator", "watch": "table", "driver": "slack"}
"""The parameters that a spec sets under another name."""


def _call_with_settings(
    game: Game, kind: str, make: Callable[..., Player], settings: Mapping[str, str]
) -> Player:
    """Read the settings and call `make` with them. The default evaluator is the game's."""
    subjects = 2 if getattr(make, "makes", None) is SeatedPlayer else 0
    parameters = list(signature(make).parameters.values())[subjects:]
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    known = {_SETTING_NAMES.get(each.name, each.name): each for each in named}
    if len(named) == len(parameters) and (unknown := [key for key in settings if key not in known]):
        allowed = ", ".join([*known, "book", "blunder", "name"])
        raise LazytreeError(f'{kind} has no setting "{unknown[0]}"; it has {allowed}')
    given = {key: _read_setting(game, key, text) for key, text in settings.items()}
    for key in (key for key, each in known.items() if each.default is each.empty):
        if key == "evaluator":
            given.setdefault(key, game.evaluator())
        elif key not in given:
            raise LazytreeError(f"{kind} needs a setting {key}=...")
    arguments = {known[key].name if key in known else key: given[key] for key in given}
    if "driver" not in arguments:
        return make(**arguments)
    return varied(make(**arguments | {"driver": BestMoves()}), arguments["driver"])


def _read_setting(game: Game, key: str, text: str) -> Any:
    readers: dict[str, Callable[[str], object]] = {
        "evaluator": game.evaluator,
        "depth": read_depth,
        "seconds": read_seconds,
        "timeout": read_seconds,
        "command": str,
        "memory": str,
        "policy": load_function,
        "table": partial(_read_table, game),
        **dict.fromkeys(_COUNTS, read_limit),
        "exploration": partial(read_number, "exploration"),
        "slack": partial(read_number, "slack"),
    }
    return readers.get(key, _read_literal)(text)


def _read_literal(text: str) -> object:
    if len(text) > _MAX_LITERAL_LENGTH:
        raise LimitError(f"a setting's value passes the limit of {_MAX_LITERAL_LENGTH:,} letters")
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        return text


def _read_table(game: Game, path: str) -> Watch:
    endings = EndgameTable.load(expand_user(path))
    endings.require_game(start := game.position())
    endings.get(start)  # this tests it against the rules now, and not during a timed move
    return endgame_leaves(endings)


def _read_book(game: Game, path: str) -> Book:
    book = Book.load(path)
    book.require_game(game.position())  # an error must show now, and not in every game
    return book


# The kinds of player that every game has


def _minimax(game: Game, evaluate: Evaluator, depth: int | None = None) -> Player:
    return [game_tree, _pruning(game, depth), minimax(evaluate)]


def _alphabeta(
    game: Game, evaluate: Evaluator, depth: int | None = None, driver: Driver | None = None
) -> Player:
    return [game_tree, _pruning(game, depth), alphabeta(evaluate, **_given(driver=driver))]


def _expectimax(
    game: Game,
    evaluate: Evaluator,
    depth: int | None = None,
    driver: Driver | None = None,
    draws: int | None = None,
) -> Player:
    sampled = [] if draws is None else [sample_chance(draws)]
    return [
        game_tree,
        *sampled,
        _pruning(game, depth),
        expectimax(evaluate, **_given(driver=driver)),
    ]


def _mcts(
    evaluate: Evaluator | None = None,
    simulations: int | None = None,
    seconds: float | None = None,
    exploration: float | None = None,
    size: int | None = None,
) -> Player:
    settings = _given(simulations=simulations, seconds=seconds, exploration=exploration, size=size)
    return uct(evaluate, **settings)


def _tuned(
    game: Game,
    evaluate: Evaluator,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
) -> Player:
    limits = _given(depth=depth, nodes=nodes, seconds=seconds) or {"depth": game.depth}
    return tuned(evaluate, **limits, **_given(driver=driver))


def _engine(
    game: Game, evaluate: Evaluator, depth: int | None = None, seconds: float | None = None
) -> Player:
    return _timed(evaluate, depth, seconds, game.horizon)


@player
def _timed(
    state: State,
    seat: Seat,
    evaluate: Evaluator,
    depth: int | None,
    seconds: float | None,
    horizon: Horizon,
) -> object:
    if seconds is None:
        seconds = 1 if (depth, seat.seconds) == (None, None) else seat.seconds
    search = preset_for(state)(evaluate, depth=depth, seconds=seconds, horizon=horizon)
    return seat.ask(search, state)


def _rote(game: Game, evaluate: Evaluator, depth: int = 2, memory: str | None = None) -> Player:
    from lazytree.learn import Memory, by_rote

    kept = Memory() if memory is None else Memory.load(expand_user(memory))
    if kept.game:
        require_game(memory, kept.game, game.position())
    if (scorer := kept.notes.get("evaluator", described(evaluate))) != described(evaluate):
        raise LazytreeError(f"{memory} has the scores of {scorer}: give the player that evaluator")
    kept.sample.require(memory, game.position(), evaluator=evaluate)
    return by_rote(evaluate, kept, depth=depth, horizon=game.horizon)


def _equilibrium(game: Game, progress: Progress, iterations: int = ITERATIONS) -> Player:
    return following(*_solved(game, progress, iterations))


def _sampling(
    game: Game,
    progress: Progress,
    evaluate: Evaluator,
    samples: int = SAMPLES,
    depth: int | None = None,
    model: str = "random",
) -> Player:
    start, model = start_before(game.position(game.opening)), str(model).lower()
    if model not in ("random", "equilibrium"):
        raise LazytreeError(f'the model of the rival is random or equilibrium, not "{model}"')
    opponents = _solved(game, progress, ITERATIONS) if model == "equilibrium" else (None, None)
    search = preset_for(start)(None if depth is None else evaluate, depth=depth)
    return sampling(beliefs(*opponents)(game_tree(start)), search, samples)


_SOLVED: dict[tuple[State, int], Pair] = {}


def _solved(game: Game, progress: Progress, iterations: int) -> Pair:
    """Cache an equilibrium, which takes seconds to find and may serve both players and hints."""
    start = start_before(game.position(game.opening))
    if (key := (start, iterations)) not in _SOLVED:
        _SOLVED[key] = equilibrium(game, start, iterations=iterations, progress=progress)
    return _SOLVED[key]


def _pruning(game: Game, depth: int | None) -> Watch:
    return prune(game.depth if depth is None else depth)


def _given(**settings: object) -> dict[str, Any]:
    """Drop the settings that were left out, so that a player prints as briefly as its spec."""
    return {name: value for name, value in settings.items() if value is not None}


KINDS: dict[str, Callable[..., Player]] = {
    "random": at_random,
    "alphabeta": _alphabeta,
    "minimax": _minimax,
    "expectimax": _expectimax,
    "mcts": _mcts,
    "monte_carlo": monte_carlo,
    "tuned": _tuned,
    "engine": _engine,
    "rote": _rote,
    "gtp": gtp,
    "equilibrium": _equilibrium,
    "sampling": _sampling,
}
"""The function that makes each kind of player. Its parameters are the settings of the spec."""

_HIDDEN_KINDS = "equilibrium", "sampling"
_KINDS_WITHOUT_CHANCE = "alphabeta", "minimax", "tuned", "rote"
