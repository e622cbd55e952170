"""What Samuel's learners share: terms by name, a few of fixed weight, read in quiet positions."""

from collections.abc import Callable, Mapping
from typing import Any

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Features, Linear
from lazytree.game import S, State, game_tree
from lazytree.horizons import prune_unless
from lazytree.parts import as_written
from lazytree.piping import pipe
from lazytree.search.alphabeta import alphabeta
from lazytree.search.scoring import zero
from lazytree.states.naming import game_name
from lazytree.states.notation import after

IsQuiet = Callable[[Any], bool]
"""Whether a position may be judged as it stands: in checkers, whether no jump is pending."""

LONGEST_EXCHANGE = 20


def always(state: object) -> bool:
    return True


def fixed_part(features: Features, start: State, fixed: Mapping[str, float] | None) -> Linear:
    """The evaluator that has only the weights that are never learned, such as material's."""
    if not isinstance(features(start), Mapping):
        raise LazytreeError(
            f"Samuel's learners need terms by name, and {as_written(features)} gives no dict"
        )
    return Linear(features, dict(fixed or {}), game=game_name(start), offset=zero(start))


def terms_of(evaluate: Linear, state: State) -> dict[str, float]:
    return dict(evaluate.features(state))  # type: ignore[arg-type]


def settled(state: S, evaluate: Linear, is_quiet: IsQuiet) -> S:
    """The first quiet position on the best line from `state`."""
    if is_quiet(state):
        return state
    until_quiet = prune_unless(lambda node: not is_quiet(node.state), max_plies=LONGEST_EXCHANGE)
    return after(state, pipe(state, game_tree, until_quiet, alphabeta(evaluate)).line)
