"""Scores, windows, intervals and nodes, written short enough for a picture."""

from math import isinf
from typing import Any

from lazytree.game import State, Turn
from lazytree.node import Node
from lazytree.observe.tracing.events import Bounds, plain
from lazytree.search.result import STAND_PAT
from lazytree.search.scoring import HIGHEST, LOWEST, Score
from lazytree.states.nested import Nested
from lazytree.states.notation import player_name
from lazytree.states.uniform import Uniform
from lazytree.wording import format_value, one_line

WIN_KEY = "W2@5: MAX wins with 2 at ply 5; L2@5: MAX loses with −2"
NUDGE_KEY = "3⁺ and 3⁻: just above and just below 3"


def number_text(value: float) -> str:
    text = ("-∞" if value < 0 else "∞") if isinf(value) else format_value(value)
    return text.replace("-", "−")


def score_text(score: Score) -> str:
    """An estimate as its number, and a win or a loss with its margin and its ply.

    >>> [score_text(each) for each in [LOWEST, (0, -3, 0), (0, 3, 1), (1, 2, -5), (-1, -2, 4)]]
    ['−∞', '−3', '3⁺', 'W2@5', 'L2@4']
    """
    sign, value, tempo = score
    if abs(sign) == 1:
        # Where a draw is not 0, the letter may not tell the outcome's sign.
        outcome = number_text(abs(value)) if sign * value > 0 else f"({number_text(value)})"
        return f"{'W' if sign > 0 else 'L'}{outcome}@{abs(tempo)}"
    nudge = "" if sign or not tempo else "⁺" if tempo > 0 else "⁻"
    return number_text(plain(score)) + nudge


def window_text(window: Bounds | None) -> str:
    return f"({score_text(window.low)}, {score_text(window.high)})" if window else ""


def interval_text(known: Bounds) -> str:
    return f"[{score_text(known.low)}, {score_text(known.high)}]"


def short_interval(known: Bounds) -> str:
    """What is known of a value, without the ends that say nothing.

    >>> three, five = (0, 3, 0), (0, 5, 0)
    >>> [short_interval(Bounds(three, high)) for high in (three, five, HIGHEST)]
    ['3', '3…5', '≥3']
    """
    low, high = map(score_text, known)
    if known.low == LOWEST:
        return "" if known.high == HIGHEST else f"≤{high}"
    if known.high == HIGHEST:
        return f"≥{low}"
    return low if known.low == known.high else f"{low}…{high}"


def keys_for(text: str) -> list[str]:
    """The explanations of whichever unusual scores `text` holds."""
    return [key for key, signs in [(WIN_KEY, "@"), (NUDGE_KEY, "⁺⁻")] if set(signs) & set(text)]


def move_text(move: object) -> str:
    return "stand pat" if move is STAND_PAT else one_line(move, 24)


def player_text(state: State, side: Turn) -> str:
    return one_line(player_name(state, side), 24)


def node_name(path: tuple[Any, ...], node: object) -> str:
    """A node by its path: `1.0` in a textbook tree, and `d3 c3` in a game."""
    return ("." if is_textbook(node) else " ").join(map(move_text, path)) or "root"


def is_textbook(node: object) -> bool:
    return isinstance(node, Node) and isinstance(node.state, Nested | Uniform)
