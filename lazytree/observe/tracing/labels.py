"""Scores, windows, intervals and nodes, written short enough for a picture."""

from collections.abc import Iterable
from fractions import Fraction
from math import isinf
from numbers import Rational
from typing import Any, TypeGuard

from attrs import evolve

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
RANGE_KEY = "3…5: the search proved only that the value is from 3 to 5"


class Typed(float):
    """A leaf that someone typed. It is never rounded, so no two of them look alike."""


def in_full(node: Nested) -> Nested:
    """The same tree, with leaves that are written in full wherever a search carries them.

    >>> number_text(1 / 3), number_text(in_full(Nested(1 / 3)).below)
    ('0.333333', '1/3')
    """
    if node.moves():
        return evolve(node, below=tuple(map(in_full, node.below)))
    is_whole = isinstance(node.below, Rational) and node.below.denominator == 1
    return evolve(node, below=int(node.below) if is_whole else Typed(node.below or 0))


def number_text(value: float) -> str:
    if isinf(value):
        return "−∞" if value < 0 else "∞"
    text = _unrounded(value) if isinstance(value, Typed) else format_value(value)
    return text.replace("-", "−")


def _unrounded(value: float) -> str:
    """As a decimal, or if that is endless, as the fraction that it was typed as."""
    decimal, fraction = str(value).removesuffix(".0"), Fraction(value).limit_denominator(10**6)
    return str(fraction) if len(decimal) > 15 and float(fraction) == value else decimal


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
    keys = {WIN_KEY: "@", NUDGE_KEY: "⁺⁻", RANGE_KEY: "…"}
    return [key for key, signs in keys.items() if set(signs) & set(text)]


def move_text(move: object) -> str:
    return "stand pat" if move is STAND_PAT else one_line(move, 24)


def player_text(state: State, side: Turn) -> str:
    return one_line(player_name(state, side), 24)


def node_name(path: tuple[Any, ...], node: object) -> str:
    """The node that `path` leads to: `C`, `C.0` or `1.0` in a textbook tree, `d3 c3` in a game."""
    if is_written(node) and node.state.label:
        return node.state.label
    return ("." if is_textbook(node) else " ").join(map(move_text, path)) or "root"


def given_name(node: object) -> str:
    """What sentences call a node that was typed with a name, and else nothing."""
    return node.state.label if is_written(node) and node.state.name else ""


def child_name(path: tuple[Any, ...], node: object, move: Any) -> str:
    return node_name((*path, move), _child(node, move))


def move_names(node: object, line: Iterable[Any]) -> list[str]:
    """The moves of a line from `node`, each by the name of the node that it leads to, if any."""
    return [given_name(node := _child(node, move)) or move_text(move) for move in line]


def _child(node: object, move: Any) -> object:
    """As good as the child, for naming it. No game is asked to play."""
    if is_written(node) and move in node.state.moves():
        return Node(node.state.below[move])
    return node


def has_names(node: object) -> bool:
    """Whether any node of its tree was typed with a name."""
    return is_written(node) and bool(node.state.label)


def is_written(node: object) -> TypeGuard[Node[Nested]]:
    return isinstance(node, Node) and isinstance(node.state, Nested)


def is_textbook(node: object) -> bool:
    return isinstance(node, Node) and isinstance(node.state, Nested | Uniform)
