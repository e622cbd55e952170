"""Reading a tree as people type it, such as `[[3, 12], MAX(2, 4)]`. It is parsed, never run."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from more_itertools import peekable

from lazytree.errors import LazytreeError, LimitError
from lazytree.game import CHANCE, Turn
from lazytree.wording import one_line

MAX_NESTING = 200
MAX_LENGTH = 200_000
MAX_DIGITS = 40

TOKEN = re.compile(r"[][(),:]|[^][(),:\s\ufeff\u200b]+|\Z")
# No leading zero, so that the 000 of 1,000 is refused and not taken for a second leaf.
NUMBER = re.compile(r"[-+]?(?!0\d)(\d+/[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?%?)", re.ASCII)
CLOSING = {"[": "]", "(": ")"}
TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{FRACTION SLASH}", "---/")

Token = re.Match[str]
Tokens: TypeAlias = "peekable[Token]"  # the last is empty


class Branch(NamedTuple):
    """A node above `items`. Its turn is None if it was not named, and only chance has `odds`."""

    turn: Turn | None
    items: tuple[Any, ...]
    odds: tuple[Fraction, ...] = ()


def parse_tree(text: str) -> Branch | float:
    """The tree that `text` spells. An error gives the column of the fault.

    >>> parse_tree("min(3 −1.5,)")
    Branch(turn=MIN, items=(3, -1.5), odds=())
    >>> parse_tree("[[3, 12], [2, x]]")
    Traceback (most recent call last):
    lazytree.errors.LazytreeError: column 15: expected a number or a subtree, not "x"
    """
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the tree's text is past the limit of {MAX_LENGTH:,} characters")
    tokens = peekable(TOKEN.finditer(text))
    tree = _tree(next(tokens), tokens, nesting=0)
    if (rest := next(tokens))[0]:
        raise _fault(rest, f"the tree has ended, but {_quoted(rest)} follows")
    return tree


def _tree(first: Token, tokens: Tokens, nesting: int) -> Branch | float:
    turn = Turn.__members__.get(first[0].upper())
    opening = next(tokens) if turn else first
    if opening[0] not in CLOSING:
        if turn:
            raise _fault(opening, f'expected "(" after {turn}, not {_quoted(opening)}')
        return _leaf(first)
    if nesting >= MAX_NESTING:
        raise LimitError(f"{_place(opening)}: nested deeper than the limit of {MAX_NESTING}")

    items, odds = [], []
    for token in _item_starts(opening, tokens):
        if turn is CHANCE and (probability := _probability(token, tokens)) is not None:
            odds.append(probability)
            token = next(tokens)
        items.append(_tree(token, tokens, nesting + 1))
    if not items:
        raise _fault(opening, "these brackets are empty, and a node needs a child")
    return Branch(turn, tuple(items), _checked(odds, len(items), first) if turn is CHANCE else ())


def _item_starts(opening: Token, tokens: Tokens) -> Iterator[Token]:
    """The first token of each item inside a pair of brackets. The caller reads the rest of it."""
    closing = CLOSING[opening[0]]
    while (token := next(tokens))[0] != closing:
        if token[0] in ("", *CLOSING.values()):
            bracket = f'the "{opening[0]}" at {_place(opening)}'
            raise _fault(token, f'expected "{closing}" to close {bracket}, not {_quoted(token)}')
        yield token
        if tokens.peek()[0] == ",":
            next(tokens)


def _leaf(token: Token) -> float:
    number = read_number(token[0])
    if number is None:
        raise _fault(token, f"expected a number or a subtree, not {_quoted(token)}")
    return int(number) if number.denominator == 1 else float(number)


def _probability(token: Token, tokens: Tokens) -> Fraction | None:
    """A number before a colon, or a proper fraction with no comma between it and its outcome."""
    if (number := read_number(token[0])) is None:
        return None
    if tokens.peek()[0] == ":":
        next(tokens)
        if not 0 <= number <= 1:
            raise _fault(token, f"a probability lies between 0 and 1, unlike {token[0]}")
        return number
    return number if 0 < number < 1 and tokens.peek()[0] not in ("", ",", ")", "]") else None


def _checked(odds: list[Fraction], outcomes: int, chance: Token) -> tuple[Fraction, ...]:
    if not odds:
        return (Fraction(1, outcomes),) * outcomes
    if len(odds) < outcomes:
        advice = "as in CHANCE(1/4: 3, 3/4: 7), or none, as in CHANCE(3, 7)"
        raise _fault(chance, f"give every outcome a probability, {advice}")
    if sum(odds) != 1:
        raise _fault(chance, f"the probabilities sum to {float(sum(odds)):.10g}, not 1")
    return tuple(odds)


def read_number(word: str) -> Fraction | None:
    """The number that `word` spells, such as −3, 0.5, 1/6, ½ or 20%, or else None."""
    # Only a lone ½ is spelled out: 1½ would become 11/2.
    text = (normalize("NFKC", word) if len(word) == 1 else word).translate(TYPOGRAPHY)
    if len(text) > MAX_DIGITS or not NUMBER.fullmatch(text):
        return None
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _fault(token: Token, cause: str) -> LazytreeError:
    return LazytreeError(f"{_place(token)}: {cause}")


def _place(token: Token) -> str:
    *above, line = token.string[: token.start()].removeprefix("\ufeff").split("\n")
    column = f"column {len(line) + 1}"
    return f"line {len(above) + 1}, {column}" if "\n" in token.string.rstrip() else column


def _quoted(token: Token) -> str:
    return f'"{one_line(token[0], 40)}"' if token[0] else "the end of the text"
