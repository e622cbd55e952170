"""The players that specs name in a game that hides information."""

from collections.abc import Callable

from lazytree import game_tree
from lazytree.arena import Player
from lazytree.cli.catalogue import Game
from lazytree.cli.reports.equilibria import ITERATIONS, equilibrium, start_before
from lazytree.errors import LazytreeError
from lazytree.hidden import beliefs, following, sampling
from lazytree.hidden.guessing import SAMPLES
from lazytree.presets import preset_for
from lazytree.search.scoring import Evaluator


def _equilibrium(game: Game, iterations: int = ITERATIONS) -> Player:
    start = start_before(game.position(game.opening))
    return following(*equilibrium(start, "cfr+", iterations))


def _sampling(
    game: Game,
    evaluate: Evaluator,
    samples: int = SAMPLES,
    depth: int | None = None,
    model: str = "random",
) -> Player:
    start, model = start_before(game.position(game.opening)), str(model).lower()
    if model not in ("random", "equilibrium"):
        raise LazytreeError(f'the model of the rival is random or equilibrium, not "{model}"')
    rivals = equilibrium(start, "cfr+", ITERATIONS) if model == "equilibrium" else (None, None)
    search = preset_for(start)(None if depth is None else evaluate, depth=depth)
    return sampling(beliefs(*rivals)(game_tree(start)), search, samples)


HIDDEN_KINDS: dict[str, Callable[..., Player]] = {
    "equilibrium": _equilibrium,
    "sampling": _sampling,
}
