"""Finding the legal moves and their effects. A move is its name, such as "11-15" or "27x18x9"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from typing import NamedTuple

from games.checkers.bitboard import (
    BIT,
    DIRECTIONS,
    DOWN,
    SQUARE,
    UP,
    able_to_jump,
    able_to_step,
    each_bit,
    jumped,
    moved,
)

Route = tuple[int, ...]
"""The squares that a piece visits, from the one that it leaves."""


def steps(down: int, up: int, empty: int) -> tuple[str, ...]:
    """The plain moves of the pieces that may go `down` and those that may go `up`."""
    return tuple(
        [
            name
            for piece in each_bit(able_to_step(down, up, empty))
            for target, name in _STEPS[piece]
            if target & empty and piece & (down if target > piece else up)
        ]
    )


def jumps(down: int, up: int, enemies: int, empty: int) -> tuple[str, ...]:
    """Every way for such a piece to jump for as long as it can. A man stops on the last row."""
    return tuple(
        "x".join(map(str, route))
        for piece in each_bit(able_to_jump(down, up, enemies, empty))
        for route in _routes(
            piece, UP * bool(piece & up) + DOWN * bool(piece & down), enemies, empty | piece
        )
    )


def _routes(piece: int, directions: tuple[int, ...], enemies: int, empty: int) -> list[Route]:
    onward = [
        route
        for direction in directions
        if (taken := moved(piece, direction) & enemies)
        and (landing := moved(taken, direction) & empty)
        for route in _routes(landing, directions, enemies ^ taken, empty)
    ]
    return [(SQUARE[piece], *route) for route in onward or [()]]


@lru_cache(maxsize=4096)
def route_of(move: str) -> Route:
    return tuple(map(int, re.findall("[0-9]+", move)))


class Effect(NamedTuple):
    origin: int
    target: int
    taken: int


@lru_cache(maxsize=4096)
def effect(move: str) -> Effect:
    """Where a move leaves from, where it ends, and the pieces that it takes."""
    bits = [BIT[square] for square in route_of(move)]
    return Effect(bits[0], bits[-1], sum(starmap(jumped, pairwise(bits))) if is_jump(move) else 0)


def is_jump(move: str | None) -> bool:
    return move is not None and "x" in move


def _steps_from(piece: int) -> Iterator[tuple[int, str]]:
    for direction in DIRECTIONS:
        if target := moved(piece, direction):
            yield target, f"{SQUARE[piece]}-{SQUARE[target]}"


_STEPS = {piece: tuple(_steps_from(piece)) for piece in SQUARE}
STEP_EFFECTS = {name: effect(name) for each in _STEPS.values() for _, name in each}
