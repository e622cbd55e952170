"""Reading a tree as people type it, such as `[B(3, 12), MAX(2, 4)]`. It is parsed, never run."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from more_itertools import peekable

from lazytree.errors import LazytreeError, LimitError
from lazytree.game import CHANCE, Turn
from lazytree.titles import unmarked
from lazytree.wording import one_line

MAX_NESTING = 200
MAX_LENGTH = 200_000
MAX_DIGITS = 40
MAX_NAME = 60

QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”"""
TOKEN = re.compile(rf"(?P<quoted>{QUOTED})|[][(),:=]|(?P<word>[^][(),:=\s\u200b]+)|\Z")
# It has a letter, and does not begin like a number, so that a mistyped leaf is never a name.
NAME_START = re.compile(r"(?![-+−–—.;\"'“\d]|(inf|infinity|nan)$).*[^\W\d_¼-¾⅐-⅞]", re.IGNORECASE)
# No leading zero, so that the 000 of 1,000 is refused and not taken for a second leaf.
NUMBER = re.compile(r"[-+]?(?!0\d)(\d+/[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?%?)", re.ASCII)
TURNS = Turn.__members__
CLOSING = {"[": "]", "(": ")"}
TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{FRACTION SLASH}", "---/")

Token = re.Match[str]
Tokens: TypeAlias = "peekable[Token]"  # the last is empty


class Branch(NamedTuple):
    """A node above `items`. Its turn is None if it was not named, and only chance has `odds`."""

    turn: Turn | None
    items: tuple[Any, ...]
    odds: tuple[Fraction, ...] = ()


class Named(NamedTuple):
    name: str
    tree: Branch | float


def parse_tree(text: str) -> Named | Branch | float:
    """The tree that `text` spells. An error gives the column of the fault.

    >>> parse_tree("min(3 −1.5,)")
    Branch(turn=MIN, items=(3, -1.5), odds=())
    >>> parse_tree("D = 3")
    Named(name='D', tree=3)
    >>> parse_tree("[[3, 12], [2, x]]")
    Traceback (most recent call last):
    lazytree.errors.LazytreeError: column 15: expected a number or a subtree, not "x"
    """
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the tree's text is past the limit of {MAX_LENGTH:,} characters")
    tokens = peekable(TOKEN.finditer(unmarked(text)))
    tree = _tree(next(tokens), tokens, nesting=0)
    if (rest := next(tokens))[0]:
        raise _fault(rest, f"the tree has ended, but {_quoted(rest)} follows")
    return tree


def spelled_name(name: str) -> str:
    """The text that reads back as this name."""
    is_plain = re.fullmatch(r"\w[\w']*", name) and NAME_START.match(name) and not _turn_like(name)
    return name if is_plain else quoted_name(name)


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _tree(first: Token, tokens: Tokens, nesting: int) -> Named | Branch | float:
    """A leaf or a pair of brackets, after any name and any turn, in either order."""
    turn, token = _turn(first, tokens)
    name, start = "", token
    if token["quoted"] or (token["word"] and NAME_START.match(token[0])):
        name, token = _name(start, tokens), next(tokens)
        if token[0] in ("=", ":"):
            token = next(tokens)
        if turn is None:
            turn, token = _turn(token, tokens)
    if token[0] not in CLOSING:
        if turn:
            raise _fault(token, f'expected "(" after {turn}, not {_quoted(token)}')
        return Named(name, _leaf(token)) if name else _leaf(token)
    if start["word"] and not turn and (meant := _turn_like(name)):
        advice = f"write {meant}(…) for the turn, or {quoted_name(name)}(…) for a name"
        raise _fault(start, f"{name} looks like a turn: {advice}")
    branch = _branch(first, turn, token, tokens, nesting)
    return Named(name, branch) if name else branch


def _turn(token: Token, tokens: Tokens) -> tuple[Turn | None, Token]:
    """The turn that `token` names, if any, and the first token that is left."""
    turn = TURNS.get(token[0].upper())
    return turn, next(tokens) if turn else token


def _turn_like(name: str) -> str | None:
    """The turn that `name` may be a slip for. To take it for a name would change the value."""
    word = name.upper()
    alike = [turn for turn in TURNS if word.startswith(turn) or sorted(word) == sorted(turn)]
    return next(iter(alike + get_close_matches(word, TURNS, cutoff=0.75)), None)


def _name(start: Token, tokens: Tokens) -> str:
    """A text in quotes, or else the words up to a bracket, a turn, a colon or an equals sign."""
    words = [start[0]]
    if start["quoted"]:
        words = start[0][1:-1].replace(start[0][-1] * 2, start[0][-1]).split()
    while start["word"] and _goes_on_a_name(tokens.peek()):
        words.append(next(tokens)[0])
    if tokens.peek()[0].upper() not in (*CLOSING, "=", ":", *TURNS):
        advice = '; a name is written as in D=3 or "node 1"(3, 4)' if tokens.peek()["word"] else ""
        raise _fault(start, f"expected a number or a subtree, not {_quoted(start)}{advice}")
    if not (0 < len(name := " ".join(words)) <= MAX_NAME and name.isprintable()):
        raise _fault(start, f"a name has 1 to {MAX_NAME} printable characters")
    return name


def _goes_on_a_name(token: Token) -> bool:
    """A number that stands alone does not, since `[x 4 B(1, 2)]` would lose a leaf."""
    if not token["word"] or token[0].upper() in TURNS:
        return False
    is_attached = token.string.startswith((*CLOSING, "=", ":"), token.end())
    return is_attached or token[0].endswith("%") or read_number(token[0]) is None


def _branch(first: Token, turn: Turn | None, opening: Token, tokens: Tokens, depth: int) -> Branch:
    if depth >= MAX_NESTING:
        raise LimitError(f"{_place(opening)}: nested deeper than the limit of {MAX_NESTING}")

    items, odds = [], []
    for token in _item_starts(opening, tokens):
        if turn is CHANCE and (probability := _probability(token, tokens)) is not None:
            odds.append(probability)
            token = next(tokens)
        items.append(_tree(token, tokens, depth + 1))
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
    *above, line = token.string[: token.start()].split("\n")
    column = f"column {len(line) + 1}"
    return f"line {len(above) + 1}, {column}" if "\n" in token.string.rstrip() else column


def _quoted(token: Token) -> str:
    return f'"{one_line(token[0], 40)}"' if token[0] else "the end of the text"
