"""The players that specs name in a game that hides information."""

from collections.abc import Callable

from lazytree.arena import Player
from lazytree.catalogue.games import Game
from lazytree.catalogue.solving import ITERATIONS, Progress, equilibrium, start_before
from lazytree.errors import LazytreeError
from lazytree.game import State, game_tree
from lazytree.hidden import Pair, beliefs, following, sampling
from lazytree.hidden.guessing import SAMPLES
from lazytree.presets import preset_for
from lazytree.search.scoring import Evaluator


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
    rivals = _solved(game, progress, ITERATIONS) if model == "equilibrium" else (None, None)
    search = preset_for(start)(None if depth is None else evaluate, depth=depth)
    return sampling(beliefs(*rivals)(game_tree(start)), search, samples)


_SOLVED: dict[tuple[State, int], Pair] = {}


def _solved(game: Game, progress: Progress, iterations: int) -> Pair:
    """Both players and the hints may want the same one, which takes seconds to find."""
    start = start_before(game.position(game.opening))
    if (key := (start, iterations)) not in _SOLVED:
        _SOLVED[key] = equilibrium(game, start, iterations=iterations, progress=progress)
    return _SOLVED[key]


HIDDEN_KINDS: dict[str, Callable[..., Player]] = {
    "equilibrium": _equilibrium,
    "sampling": _sampling,
}
