"""Players from short specs, such as `alphabeta:depth=4,evaluator=mobility`."""

import re
from ast import literal_eval
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import click
from toolz import valfilter

from lazytree import (
    BestMoves,
    EndgameTable,
    alphabeta,
    arena,
    endgame_leaves,
    expectimax,
    game_tree,
    minimax,
    prune,
    sample_chance,
    tuned,
)
from lazytree.arena import Book, Seat, at_random, blundering, monte_carlo, uct, varied, with_book
from lazytree.arena.identity import described
from lazytree.arena.players import Player, SeatedPlayer, require_player
from lazytree.cli.hidden_specs import HIDDEN_KINDS
from lazytree.cli.human import Human
from lazytree.cli.loading import Game, load
from lazytree.cli.options import read_depth, read_limit, read_number, read_seconds
from lazytree.cli.output import warn
from lazytree.engines.gtp_client import PATIENCE, gtp
from lazytree.errors import LazytreeError
from lazytree.game import State, Watch, has_chance
from lazytree.naming import require_game
from lazytree.parts import misfit
from lazytree.presets import preset_for
from lazytree.search.scoring import Evaluator
from lazytree.secrecy import require_open
from lazytree.wording import one_line

BEFORE_A_SETTING = re.compile(r"\s*[:,]\s*(?=\w+\s*=)")
SPEC_NAMES = {"evaluate": "evaluator", "watch": "table"}
EXAMPLES = (
    "random, human, alphabeta:depth=4, minimax:depth=2, tuned:seconds=0.5, engine:seconds=1, "
    "expectimax:depth=3, mcts:simulations=1000, monte_carlo:games=20, "
    "rote:memory=FILE, gtp:command=PROGRAM or file.py:name"
)
HELP = (
    f"A PLAYER is {EXAMPLES}. Checkers also has samuel; chess has turochamp, shannon_a, shannon_b "
    "and uci:command=PROGRAM; Pig has hold_at:stake=20 and optimal; poker has equilibrium and "
    "sampling:samples=20; the Wumpus world has explorer. Settings follow commas. "
    "All take book=FILE, blunder=0.1 and name=TEXT, "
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


def usual_opponent(game: Game) -> str:
    if not game.is_hidden:
        return "engine:seconds=1"
    return next((each.__name__ for each in game.extra("PLAYERS") or ()), "equilibrium")


def plain_search(game: Game) -> str:
    return "expectimax" if has_chance(game.position(None)) else "alphabeta"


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
    return "command" in settings or ":" in kind + settings.get("evaluator", "")


def _pruned(
    search: Callable[..., Any], game: Game, evaluator: Evaluator, depth: int | None = None
) -> Any:
    return [game_tree, prune(game.depth if depth is None else depth), search(evaluator)]


def _alphabeta(
    game: Game, evaluator: Evaluator, depth: int | None = None, slack: float | None = None
) -> Any:
    if slack is None:
        return _pruned(alphabeta, game, evaluator, depth)
    return varied(_pruned(partial(alphabeta, driver=BestMoves()), game, evaluator, depth), slack)


def _expectimax(
    game: Game,
    evaluator: Evaluator,
    depth: int | None = None,
    slack: float | None = None,
    draws: int | None = None,
) -> Any:
    search = expectimax if slack is None else partial(expectimax, driver=BestMoves())
    source, *steps = _pruned(search, game, evaluator, depth)
    pipeline = [source, *([] if draws is None else [sample_chance(draws)]), *steps]
    return pipeline if slack is None else varied(pipeline, slack)


def _mcts(
    evaluator: Evaluator | None = None,
    simulations: int | None = None,
    seconds: float | None = None,
    exploration: float | None = None,
    size: int | None = None,
) -> Any:
    settings = dict(simulations=simulations, seconds=seconds, exploration=exploration, size=size)  # noqa: C408
    return uct(evaluator, **valfilter(lambda setting: setting is not None, settings))


def _tuned(
    game: Game,
    evaluator: Evaluator,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    slack: float | None = None,
) -> Any:
    limits: dict[str, Any] = {"depth": depth, "nodes": nodes, "seconds": seconds}
    given = {name: limit for name, limit in limits.items() if limit is not None}
    search = partial(tuned, evaluator, **given or {"depth": game.depth})
    return search() if slack is None else varied(search(driver=BestMoves()), slack)


def _engine(
    game: Game, evaluator: Evaluator, depth: int | None = None, seconds: float | None = None
) -> Any:
    """The game's own best player, or else `tuned`, which needs a limit."""
    if own := game.extra("ENGINE"):
        return own(evaluator, depth=depth, seconds=seconds)
    return _timed(evaluator, depth, seconds, game.horizon)


@arena.player
def _timed(
    state: State,
    seat: Seat,
    evaluate: Evaluator,
    depth: int | None,
    seconds: float | None,
    horizon: Callable[[int], Watch],
) -> Any:
    if seconds is None:
        seconds = 1 if (depth, seat.seconds) == (None, None) else seat.seconds
    search = preset_for(state)(evaluate, depth=depth, seconds=seconds, horizon=horizon)
    return seat.ask(search, state)


def _rote(game: Game, evaluator: Evaluator, depth: int = 2, memory: str | None = None) -> Any:
    from lazytree.learn import Memory, by_rote

    kept = Memory() if memory is None else Memory.load(Path(memory).expanduser())
    if kept.game:
        require_game(memory, kept.game, game.position(None))
    if (maker := kept.notes.get("evaluator", described(evaluator))) != described(evaluator):
        warn(f"{memory} has the scores of {maker}, and this player's evaluator differs")
    return by_rote(evaluator, game.horizon(depth), kept)


def _games_own(game: Game, make: Any, settings: Mapping[str, str]) -> Any:
    """One of the module's `PLAYERS`, two of whose settings go by `SPEC_NAMES`."""
    subjects = 2 if make.makes is SeatedPlayer else 0
    parameters = list(signature(make).parameters.values())[subjects:]
    known = {SPEC_NAMES.get(each.name, each.name): each for each in parameters}
    if all(each.kind is not each.VAR_KEYWORD for each in parameters):
        _require_known(make.__name__, settings, known)
    given = {key: _read(game, key, text) for key, text in settings.items()}
    for key, each in known.items():
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD and key not in given:
            if key != "evaluator":
                raise LazytreeError(f"{make.__name__} needs a setting {key}=...")
            given[key] = game.evaluator(None)
    return make(**{known[key].name if key in known else key: given[key] for key in given})


def _gtp(command: str = "", timeout: float = PATIENCE) -> Any:
    if not command:
        raise LazytreeError("name its program, as in gtp:command=gtp-rhino --level=3")
    return gtp(command, timeout)


KINDS: dict[str, Callable[..., Player]] = {
    "random": lambda: at_random(),
    "human": lambda: Human(),
    "alphabeta": _alphabeta,
    "minimax": partial(_pruned, minimax),
    "expectimax": _expectimax,
    "mcts": _mcts,
    "monte_carlo": lambda games=20: monte_carlo(games),
    "tuned": _tuned,
    "engine": _engine,
    "rote": _rote,
    "gtp": _gtp,
    **HIDDEN_KINDS,
}
NEVER_LOOK = "random", "human", *HIDDEN_KINDS
BLIND_TO_CHANCE = "alphabeta", "minimax", "tuned", "rote"


def _player(game: Game, kind: str, settings: Mapping[str, str]) -> Player:
    own = {each.__name__: each for each in game.extra("PLAYERS") or ()}
    kinds = KINDS | own
    if ":" in kind and kind.partition(":")[0].lower() not in kinds:
        return _players_own(load(kind), {k: _read(game, k, text) for k, text in settings.items()})
    if kind.lower().endswith(".py"):
        raise LazytreeError(f"name the player too, as in {kind}:name")
    if kind.lower() not in kinds:
        raise LazytreeError(f"write {', '.join([*own, EXAMPLES])}")
    if kind.lower() in own:
        player: Player = _games_own(game, own[kind.lower()], settings)
        return player
    if kind.lower() == "engine" and game.is_hidden:
        return _player(game, usual_opponent(game), settings)
    _require_suited(game, kind.lower(), own)
    if (make := KINDS[kind.lower()]) is _engine:
        game = game.at_its_strongest()
    if "game" in signature(make).parameters:
        make = partial(make, game)
    known = signature(make).parameters
    _require_known(kind, settings, known)
    is_needed = "evaluator" in known and known["evaluator"].default is not None
    default = {"evaluator": game.evaluator(None)} if is_needed else {}
    return make(**default | {key: _read(game, key, text) for key, text in settings.items()})


def _require_suited(game: Game, kind: str, own: Iterable[str]) -> None:
    if kind not in NEVER_LOOK:
        require_open(game.position(None), kind, f"Use {', '.join(own or HIDDEN_KINDS)} or random")
    if kind in HIDDEN_KINDS and not game.is_hidden:
        raise LazytreeError(f"{game.name} hides nothing, so search it: use {plain_search(game)}")
    if kind in BLIND_TO_CHANCE and has_chance(game.position(None)):
        raise LazytreeError(
            f"{game.name} has chance, so the player must be expectimax, mcts or engine"
        )


def _require_known(kind: str, settings: Iterable[str], known: Collection[str]) -> None:
    if strays := [key for key in settings if key not in known]:
        allowed = ", ".join([*known, "book", "blunder", "name"])
        raise LazytreeError(f'{kind} has no setting "{strays[0]}"; it has {allowed}')


def _players_own(found: Any, settings: Mapping[str, object]) -> Player:
    """What a file defines, or if there are settings, what it makes of them."""
    if settings and not callable(found):
        raise LazytreeError("it is not a function, so it takes no settings")
    if settings or hasattr(found, "makes"):
        if not hasattr(found, "makes") and (fault := misfit(signature(found), **settings)):
            raise LazytreeError(f"it has other settings: {fault}")
        found = found(**settings)
    require_player(found)
    player: Player = found
    return player


def _split(spec: str) -> tuple[str, dict[str, str]]:
    kind, *pairs = BEFORE_A_SETTING.split(spec.strip())
    settings: dict[str, str] = {}
    for key, _, text in (pair.partition("=") for pair in pairs):
        if (key := key.strip().lower()) in settings:
            raise LazytreeError(f"{key} is set twice")
        settings[key] = text.strip()
    return kind, settings


def _read(game: Game, key: str, text: str) -> Any:
    readers: dict[str, Callable[[str], Any]] = {
        "evaluator": game.evaluator,
        "depth": read_depth,
        "nodes": read_limit,
        "seconds": read_seconds,
        "timeout": read_seconds,
        "command": str,
        "memory": str,
        "table": partial(_read_table, game),
        **dict.fromkeys(["width", "draws", "simulations", "size", "games"], read_limit),
        **dict.fromkeys(["iterations", "samples"], read_limit),
        "exploration": partial(read_number, "exploration"),
        "slack": partial(read_number, "slack"),
    }
    return readers.get(key, _read_literal)(text)


def _read_literal(text: str) -> object:
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def _read_table(game: Game, path: str) -> Watch:
    endings = EndgameTable.load(Path(path).expanduser())
    endings.require_game(game.position(None))
    return endgame_leaves(endings)


def _read_book(game: Game, path: str) -> Book:
    book = Book.load(path)
    require_game("the book", book.game, game.position(None))  # now, and not in every game
    return book
