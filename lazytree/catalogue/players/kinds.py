"""The kinds of player that every game has. A maker's parameters are the settings of its spec."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from toolz import valfilter

from lazytree.arena import Player, Seat, at_random, monte_carlo, player, uct
from lazytree.catalogue.games import Game
from lazytree.catalogue.players.hidden import HIDDEN_KINDS
from lazytree.catalogue.solving import Progress
from lazytree.engines.gtp_client import gtp
from lazytree.errors import LazytreeError
from lazytree.game import Horizon, State, game_tree
from lazytree.horizons import sample_chance
from lazytree.parts import described
from lazytree.presets import preset_for, tuned
from lazytree.protocols import has_chance
from lazytree.search.alphabeta import alphabeta
from lazytree.search.drivers import Driver
from lazytree.search.expectimax import expectimax
from lazytree.search.minimax import minimax
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.naming import require_game
from lazytree.storage.files import at_home
from lazytree.validation import require_open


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
) -> Any:
    if seconds is None:
        seconds = 1 if (depth, seat.seconds) == (None, None) else seat.seconds
    search = preset_for(state)(evaluate, depth=depth, seconds=seconds, horizon=horizon)
    return seat.ask(search, state)


def _rote(game: Game, evaluate: Evaluator, depth: int = 2, memory: str | None = None) -> Player:
    from lazytree.learn import Memory, by_rote

    kept = Memory() if memory is None else Memory.load(at_home(memory))
    if kept.game:
        require_game(memory, kept.game, game.position(None))
    if (maker := kept.notes.get("evaluator", described(evaluate))) != described(evaluate):
        raise LazytreeError(f"{memory} has the scores of {maker}: give the player that evaluator")
    kept.sample.require(memory, game.position(None), evaluator=evaluate)
    return by_rote(evaluate, kept, depth=depth, horizon=game.horizon)


def _pruning(game: Game, depth: int | None) -> Any:
    return prune(game.depth if depth is None else depth)


def _given(**settings: Any) -> dict[str, Any]:
    """Less those that were left out, so that a player prints as briefly as its spec."""
    given: dict[str, Any] = valfilter(lambda setting: setting is not None, settings)
    return given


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
    **HIDDEN_KINDS,
}

NEVER_LOOK = "random", *HIDDEN_KINDS
BLIND_TO_CHANCE = "alphabeta", "minimax", "tuned", "rote"


def maker_of(game: Game, kind: str, progress: Progress) -> Callable[..., Player]:
    """The game's own maker of that name, or else everybody's, if it suits the game."""
    if kind in (own := game.players):
        maker: Callable[..., Player] = own[kind]
        return maker
    if kind not in NEVER_LOOK:
        require_open(game.position(None), kind, f"Use {', '.join(own or HIDDEN_KINDS)} or random")
    if kind in HIDDEN_KINDS and not game.is_hidden:
        raise LazytreeError(f"{game.name} hides nothing, so search it: use {plain_search(game)}")
    if kind in BLIND_TO_CHANCE and has_chance(game.position(None)):
        raise LazytreeError(
            f"{game.name} has chance, so the player must be expectimax, mcts or engine"
        )
    if kind in HIDDEN_KINDS:
        return partial(KINDS[kind], game, progress)
    return (
        partial(KINDS[kind], game) if "game" in signature(KINDS[kind]).parameters else KINDS[kind]
    )


def plain_search(game: Game) -> str:
    return "expectimax" if has_chance(game.position(None)) else "alphabeta"


def usual_opponent(game: Game) -> str:
    return next(iter(game.players), "equilibrium") if game.is_hidden else "engine:seconds=1"
