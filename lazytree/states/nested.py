"""Textbook trees, written as nested lists of numbers or typed as text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from attrs import evolve, field, frozen
from more_itertools import peekable

from lazytree.errors import IllegalMoveError, LazytreeError, LimitError
from lazytree.game import CHANCE, MAX, Turn, game_tree
from lazytree.node import Node
from lazytree.titles import without_boms
from lazytree.tree import Tree
from lazytree.wording import one_line

MAX_NESTING = 200


def from_nested(nested: object) -> Tree[Node[Nested, int]]:
    """The game tree of nested lists: MAX at the root, turns alternating, moves numbered from 0.

    Its leaves are plain numbers, so a search makes the cuts that the textbooks show. Given as
    text, a node may also state its turn, as `MAX(...)`, `MIN(...)` or `CHANCE(...)`, and have a
    name, as `B(...)` or `D=3`. Names are for pictures and traces, and no search sees them.

    >>> from lazytree import alphabeta, pipe
    >>> pipe([[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta())
    Result(value=3, line=(0, 0), decided=True)
    >>> pipe("MAX(MAX(1, 9), MIN(4, 6))", from_nested, alphabeta()).value
    9
    """
    return game_tree(read_nested(nested))


@frozen(repr=False, cache_hash=True)
class Nested:
    """The game of walking down a written tree until a number is reached."""

    below: Any  # a number at a leaf, and elsewhere a tuple of positions
    turn: Turn = MAX
    odds: tuple[Fraction, ...] = ()
    path: tuple[int, ...] = field(default=(), eq=False)
    plies_left: int = field(default=0, eq=False)
    name: str = field(default="", eq=False)
    label: str = field(default="", eq=False)  # unique, if the tree has names

    draw_value = None  # a textbook's leaves are plain numbers

    def _children(self) -> tuple[Nested, ...]:
        return self.below if isinstance(self.below, tuple) else ()

    def moves(self) -> range:
        return range(len(self.below) if isinstance(self.below, tuple) else 0)

    def play(self, move: int) -> Nested:
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        return self._children()[move]

    def outcome(self) -> float | None:
        return None if isinstance(self.below, tuple) else self.below

    def probability(self, move: int) -> Fraction:
        return self.odds[move]

    def has_chance(self) -> bool:
        return self.turn is CHANCE or any(child.has_chance() for child in self._children())

    def typed(self) -> str:
        """The text that reads back as this tree: plain lists, if they can say it.

        >>> read_nested("MAX(MIN(1, 2), 3)").typed(), read_nested("[[1, 2], MAX(3)]").typed()
        ('[[1, 2], 3]', 'MAX(MIN(1, 2), MAX(3))')
        """
        return self._spelled(names_turns=not self._alternates(MAX))

    def _alternates(self, turn: Turn) -> bool:
        following = _next_turn(turn, turn)
        return all(self.turn is turn and each._alternates(following) for each in self._children())

    def _spelled(self, names_turns: bool) -> str:
        name = self.name and _spelled_name(self.name)
        if not self.moves():
            return f"{name}={self.below}" if name else str(self.below)
        items = [child._spelled(names_turns) for child in self.below]
        if len(set(self.odds)) > 1:
            items = [f"{odds}: {item}" for odds, item in zip(self.odds, items, strict=True)]
        head = "=".join(filter(None, [name, str(self.turn) if names_turns else ""]))
        return f"{head}({', '.join(items)})" if head else f"[{', '.join(items)}]"

    def __repr__(self) -> str:
        return f"<{place_of(self.path)}>"


def read_nested(nested: object) -> Nested:
    if not isinstance(nested, str):
        return _freeze(nested, MAX, path=())
    root = _freeze(parse_tree(nested), MAX, path=())
    uses = Counter(_names(root))
    return _labelled(root, "", uses) if uses else root


def _freeze(nested: object, unnamed: Turn, path: tuple[int, ...]) -> Nested:
    """Turn lists or a parsed text into a position. `unnamed` moves if no turn is stated."""
    if isinstance(nested, Named):
        return evolve(_freeze(nested.tree, unnamed, path), name=nested.name)
    if len(path) > MAX_NESTING:
        raise LimitError(f"the lists are nested deeper than the limit of {MAX_NESTING}")
    if isinstance(nested, Real):
        return Nested(nested, unnamed, path=path)
    if not (isinstance(nested, list | tuple) and nested):
        raise LazytreeError(f"{place_of(path)} is {nested!r}, not a number or a list with items")
    named, items, odds = nested if isinstance(nested, Branch) else (None, nested, ())
    turn = named or unnamed
    following = _next_turn(turn, unnamed)
    children = [_freeze(item, following, (*path, move)) for move, item in enumerate(items)]
    return Nested(tuple(children), turn, odds, path, 1 + max(each.plies_left for each in children))


def _next_turn(turn: Turn, unnamed: Turn) -> Turn:
    """Who moves below a node, unless the text says otherwise. Dice take nobody's turn."""
    return unnamed if turn is CHANCE else turn.rival


def place_of(path: tuple[int, ...]) -> str:
    return f"node {'.'.join(map(str, path))}" if path else "the root"


def _names(node: Nested) -> Iterator[str]:
    yield from filter(None, [node.name])
    for child in node._children():
        yield from _names(child)


_CONFUSING = re.compile(r'(^|\.)\d+$|[,"(]')


def _labelled(node: Nested, address: str, uses: Counter[str]) -> Nested:
    """Label each node by its name, or by the moves from the nearest name above it, as in C.1.

    A name that is used twice gets both, and a name that looks like a path or a list gets quotes.
    """
    is_confusing = _CONFUSING.search(node.name) or (node.path and node.name == "root")
    name = quoted_name(node.name) if is_confusing else node.name
    if uses[node.name] == 1:
        label = address = name
    else:
        label = f"{name} ({address or 'root'})" if name else address or "root"
    below = [
        _labelled(node.below[move], f"{address}.{move}" if address else f"{move}", uses)
        for move in node.moves()
    ]
    return evolve(node, below=tuple(below) or node.below, label=label)


# The parser


_MAX_LENGTH = 200_000
_MAX_DIGITS = 40
_MAX_NAME = 60

_QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”"""
_TOKEN = re.compile(rf"(?P<quoted>{_QUOTED})|[][(),:=]|(?P<word>[^][(),:=\s\u200b]+)|\Z")
# A name has a letter, and does not begin like a number, so a mistyped leaf is never a name.
_NAME_START = re.compile(r"(?![-+−–—.;\"'“\d]|(inf|infinity|nan)$).*[^\W\d_¼-¾⅐-⅞]", re.IGNORECASE)
# A number has no leading zero, so the 000 of 1,000 is refused and not taken for a second leaf.
_NUMBER = re.compile(r"[-+]?(?!0\d)(\d+/[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?%?)", re.ASCII)
_TURNS = Turn.__members__
_CLOSING = {"[": "]", "(": ")"}
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{FRACTION SLASH}", "---/")

_Token = re.Match[str]
_Tokens: TypeAlias = "peekable[_Token]"  # the last token is empty, and marks the end


class Branch(NamedTuple):
    """An inner node as it was typed. Its turn is None if not stated, and only chance has `odds`."""

    turn: Turn | None
    items: tuple[Any, ...]
    odds: tuple[Fraction, ...] = ()


class Named(NamedTuple):
    name: str
    tree: Branch | float


def parse_tree(text: str) -> Named | Branch | float:
    """Parse a tree as people type it, as in `[B(3, 12), MAX(2, 4)]`. An error gives its column.

    >>> parse_tree("min(3 −1.5,)")
    Branch(turn=MIN, items=(3, -1.5), odds=())
    >>> parse_tree("D = 3")
    Named(name='D', tree=3)
    >>> parse_tree("[[3, 12], [2, x]]")
    Traceback (most recent call last):
    lazytree.errors.LazytreeError: column 15: expected a number or a subtree, not "x"
    """
    if len(text) > _MAX_LENGTH:
        raise LimitError(f"the tree's text is past the limit of {_MAX_LENGTH:,} characters")
    tokens = peekable(_TOKEN.finditer(without_boms(text)))
    tree = _tree(next(tokens), tokens, nesting=0)
    if (rest := next(tokens))[0]:
        raise _fault(rest, f"the tree has ended, but {_quoted(rest)} follows")
    return tree


def _tree(first: _Token, tokens: _Tokens, nesting: int) -> Named | Branch | float:
    """Read a leaf or a pair of brackets, after any name and any turn, in either order."""
    turn, token = _turn(first, tokens)
    name, start = "", token
    if token["quoted"] or (token["word"] and _NAME_START.match(token[0])):
        name, token = _name(start, tokens), next(tokens)
        if token[0] in ("=", ":"):
            token = next(tokens)
        if turn is None:
            turn, token = _turn(token, tokens)
    if token[0] not in _CLOSING:
        if turn:
            raise _fault(token, f'expected "(" after {turn}, not {_quoted(token)}')
        return Named(name, _leaf(token)) if name else _leaf(token)
    if start["word"] and not turn and (meant := _turn_like(name)):
        advice = f"write {meant}(…) for the turn, or {quoted_name(name)}(…) for a name"
        raise _fault(start, f"{name} looks like a turn: {advice}")
    branch = _branch(first, turn, token, tokens, nesting)
    return Named(name, branch) if name else branch


def _turn(token: _Token, tokens: _Tokens) -> tuple[Turn | None, _Token]:
    """The turn that `token` names, if any, and the first token that is left."""
    turn = _TURNS.get(token[0].upper())
    return turn, next(tokens) if turn else token


def _turn_like(name: str) -> str | None:
    """The turn that `name` may be a typo for. To read that as a name would change the value."""
    word = name.upper()
    alike = [turn for turn in _TURNS if word.startswith(turn) or sorted(word) == sorted(turn)]
    return next(iter(alike + get_close_matches(word, _TURNS, cutoff=0.75)), None)


def _name(start: _Token, tokens: _Tokens) -> str:
    """Read a text in quotes, or the words up to a bracket, a turn, a colon or an equals sign."""
    words = [start[0]]
    if start["quoted"]:
        words = start[0][1:-1].replace(start[0][-1] * 2, start[0][-1]).split()
    while start["word"] and _goes_on_a_name(tokens.peek()):
        words.append(next(tokens)[0])
    if tokens.peek()[0].upper() not in (*_CLOSING, "=", ":", *_TURNS):
        advice = '; a name is written as in D=3 or "node 1"(3, 4)' if tokens.peek()["word"] else ""
        raise _fault(start, f"expected a number or a subtree, not {_quoted(start)}{advice}")
    if not (0 < len(name := " ".join(words)) <= _MAX_NAME and name.isprintable()):
        raise _fault(start, f"a name has 1 to {_MAX_NAME} printable characters")
    return name


def _goes_on_a_name(token: _Token) -> bool:
    """Whether the token continues a name. A lone number does not, as in `[x 4 B(1, 2)]`."""
    if not token["word"] or token[0].upper() in _TURNS:
        return False
    is_attached = token.string.startswith((*_CLOSING, "=", ":"), token.end())
    return is_attached or token[0].endswith("%") or read_number(token[0]) is None


def _branch(
    first: _Token, turn: Turn | None, opening: _Token, tokens: _Tokens, depth: int
) -> Branch:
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


def _item_starts(opening: _Token, tokens: _Tokens) -> Iterator[_Token]:
    """The first token of each item inside a pair of brackets. The caller reads the rest of it."""
    closing = _CLOSING[opening[0]]
    while (token := next(tokens))[0] != closing:
        if token[0] in ("", *_CLOSING.values()):
            bracket = f'the "{opening[0]}" at {_place(opening)}'
            raise _fault(token, f'expected "{closing}" to close {bracket}, not {_quoted(token)}')
        yield token
        if tokens.peek()[0] == ",":
            next(tokens)


def _leaf(token: _Token) -> float:
    number = read_number(token[0])
    if number is None:
        raise _fault(token, f"expected a number or a subtree, not {_quoted(token)}")
    return int(number) if number.denominator == 1 else float(number)


def _probability(token: _Token, tokens: _Tokens) -> Fraction | None:
    """The token as a probability, or None if it is not one.

    It is one if a colon follows, or if it lies between 0 and 1 and no comma follows.
    """
    if (number := read_number(token[0])) is None:
        return None
    if tokens.peek()[0] == ":":
        next(tokens)
        if not 0 <= number <= 1:
            raise _fault(token, f"a probability lies between 0 and 1, unlike {token[0]}")
        return number
    return number if 0 < number < 1 and tokens.peek()[0] not in ("", ",", ")", "]") else None


def _checked(odds: list[Fraction], outcomes: int, chance: _Token) -> tuple[Fraction, ...]:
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
    text = (normalize("NFKC", word) if len(word) == 1 else word).translate(_TYPOGRAPHY)
    if len(text) > _MAX_DIGITS or not _NUMBER.fullmatch(text):
        return None
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _spelled_name(name: str) -> str:
    """The text that reads back as this name."""
    is_plain = re.fullmatch(r"\w[\w']*", name) and _NAME_START.match(name) and not _turn_like(name)
    return name if is_plain else quoted_name(name)


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _fault(token: _Token, cause: str) -> LazytreeError:
    return LazytreeError(f"{_place(token)}: {cause}")


def _place(token: _Token) -> str:
    *above, line = token.string[: token.start()].split("\n")
    column = f"column {len(line) + 1}"
    return f"line {len(above) + 1}, {column}" if "\n" in token.string.rstrip() else column


def _quoted(token: _Token) -> str:
    return f'"{one_line(token[0], 40)}"' if token[0] else "the end of the text"
