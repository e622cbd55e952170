"""Checking a game against the protocol, and an evaluator on that game's positions."""

from collections.abc import Sequence
from itertools import islice
from math import isclose
from typing import Any

from toolz import first, valmap

from lazytree.checks.exploring import Line, explore, written
from lazytree.checks.faults import attempt, hushed, require
from lazytree.checks.rules import (
    ALIKE,
    LEGAL,
    Behaviour,
    behaviour,
    inspect_state,
    is_number,
    require_same,
)
from lazytree.errors import require_count
from lazytree.game import State
from lazytree.search.scoring import Evaluator, require_evaluator
from lazytree.validation import require_state
from lazytree.wording import indented, plural

PLAYOUTS = 100

MODEL = "The game has the same turns, moves and outcomes as the model."
NUMBER = "An evaluator gives a number for every unfinished position, and always the same one."
MODEL_NUMBER = "The evaluator gives the same numbers as the model."


def check_game(
    start: State, *, like: State | None = None, playouts: int = PLAYOUTS, seed: int = 0
) -> str:
    """Hold a game to the protocol, near its start and in random playouts, and say what was tried.

    A fault raises `CheckError`, with the shortest list of moves that leads to it. Given another
    game to be `like`, it must also have the same turns, moves and outcomes.

    >>> from games.nim import Board
    >>> check_game(Board((1, 2)))
    '8 positions keep every rule of a game'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    require_count("playouts", playouts)
    if like is not None:
        require_state(like)
    met: dict[Any, tuple[Behaviour, Line]] = {}
    moves_met: dict[str, Any] = {}

    def inspect(pair: Sequence[Any], line: Line) -> dict[str, Any]:
        state, model = pair
        children = inspect_state(state, strangers=_in_turn(moves_met))
        seen = behaviour(state)
        earlier, way = met.setdefault(state, (seen, line))
        elsewhere = f"in the equal state {f'after {written(way)}' if way else 'at the start'}"
        require_same(ALIKE, seen, earlier, "Here", elsewhere)
        moves_met.update(valmap(first, children))
        if model is None:
            return {name: (child, None) for name, (_, child) in children.items()}
        require_same(MODEL, seen, behaviour(model), "Here", "in the model")
        pairs = zip(children.items(), model.moves(), strict=True)
        return {name: (child, model.play(move)) for (name, (_, child)), move in pairs}

    with hushed():
        positions = explore((start, like), inspect, playouts, seed, lambda pair: indented(pair[0]))
    return f"{plural(positions, 'position keeps', 'positions keep')} every rule of a game" + (
        "" if like is None else ", and agree with the model"
    )


def check_evaluator(
    evaluate: Evaluator,
    start: State,
    *,
    like: Evaluator | None = None,
    playouts: int = PLAYOUTS,
    seed: int = 0,
) -> str:
    """Check that `evaluate` gives numbers wherever play goes on, and those of `like` if given.

    >>> from games.nim import Board
    >>> check_evaluator(lambda board: sum(board.heaps), Board((1, 2)))
    'the evaluator is sound in games through 8 positions'
    """
    __tracebackhide__ = True
    require_state(start)
    require_evaluator(evaluate)
    require_evaluator(like)
    require_count("playouts", playouts)

    def inspect(state: Any, line: Line) -> dict[str, Any]:
        if state.outcome() is None:
            value, again = (attempt(NUMBER, "It", evaluate, state) for _ in range(2))
            require(is_number(value), NUMBER, lambda: f"It gave {value!r}.")
            require(value == again, NUMBER, lambda: f"It gave {value}, and then {again}.")
            wanted = like(state) if like else value
            is_close = value == wanted or isclose(value, wanted, abs_tol=1e-12)
            advice = " Every value is from MAX's side, whoever is to move." * (value == -wanted)
            require(is_close, MODEL_NUMBER, lambda: f"It gave {value}, not {wanted}.{advice}")
        return {str(move): attempt(LEGAL, "play", state.play, move) for move in state.moves()}

    with hushed():
        positions = explore(start, inspect, playouts, seed, indented)
    verdict = "is sound" if like is None else "agrees with the model"
    return f"the evaluator {verdict} in games through {plural(positions, 'position')}"


def _in_turn(moves: dict[str, Any]) -> dict[str, Any]:
    """The moves, after sending the first few to the back, so that all get tried."""
    for name in list(islice(moves, 3)):
        moves[name] = moves.pop(name)
    return moves
