"""The players that specs name in a game that hides information."""

from collections.abc import Callable
from typing import Any

from lazytree import game_tree
from lazytree.arena import Player
from lazytree.cli.equilibria import ITERATIONS, equilibrium
from lazytree.cli.loading import Game
from lazytree.errors import LazytreeError
from lazytree.hidden import beliefs, following, sampling
from lazytree.hidden.guessing import SAMPLES
from lazytree.presets import preset_for
from lazytree.search.scoring import Evaluator
from lazytree.secrecy import start_of


def _equilibrium(game: Game, iterations: int = ITERATIONS) -> Player:
    return following(*equilibrium(_start(game), "cfr+", iterations))


def _sampling(
    game: Game,
    evaluator: Evaluator,
    samples: int = SAMPLES,
    depth: int | None = None,
    model: str = "random",
) -> Player:
    start, model = _start(game), str(model).lower()
    if model not in ("random", "equilibrium"):
        raise LazytreeError(f'the model of the rival is random or equilibrium, not "{model}"')
    rivals = equilibrium(start, "cfr+", ITERATIONS) if model == "equilibrium" else (None, None)
    search = preset_for(start)(None if depth is None else evaluator, depth=depth)
    return sampling(beliefs(*rivals)(game_tree(start)), search, samples)


def _start(game: Game) -> Any:
    """With the settings of the position where play begins, but not its cards."""
    return start_of(game.position(game.opening))


HIDDEN_KINDS: dict[str, Callable[..., Player]] = {
    "equilibrium": _equilibrium,
    "sampling": _sampling,
}
