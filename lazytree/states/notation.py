"""Reading a list of moves, for any game whose moves print in its usual notation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, cast

from lazytree.errors import IllegalMoveError, LazytreeError, SetupError
from lazytree.game import MAX, MIN, S, State, Turn
from lazytree.protocols import HasParse, HasParseMove, HasSplitMoves, has, players_of

Moves = str | Iterable[object]

PASS = "pass"
WORD = re.compile(r"[^\s,;\ufeff]+")


def replay(start: S, moves: Moves) -> S:
    """The position after `moves`, each given as itself or as its `str`, in any letter case.

    Text is split by the game's `split_moves`, or else at spaces, commas and semicolons. The move
    "pass" may be left out wherever it is the only legal one.

    >>> from games.tictactoe import Board
    >>> replay(Board(), "4, 0, 8")
    Board(cells='O...X...X')
    """
    played = read_moves(start, moves)
    return played[-1][-1] if played else start


def after(state: S, line: Iterable[Any]) -> S:
    """The position at the end of a line of the game's own moves."""
    return reduce(lambda before, move: before.play(move), line, state)


def walk(
    state: S, moves: Iterable[object], *, implied: object = None
) -> Iterator[tuple[S, Any, S]]:
    """Each move, between the position before it and the one after."""
    for number, word in enumerate(map(str, moves), start=1):
        while (legal := list(state.moves())) == [implied] and word.lower() != str(implied).lower():
            yield state, implied, (state := state.play(implied))
        try:
            move = named_move(state, legal, word)
            following = state.play(move)
        except SetupError:
            raise
        except LazytreeError as error:
            raise LazytreeError(f"move {number}: {error}") from None
        yield state, move, following
        state = following


def read_moves(state: S, moves: Moves) -> list[tuple[S, Any, S]]:
    """`walk` through moves as people write them: a game may offer `split_moves(text)`.

    >>> from games.othello import Board
    >>> [move for _, move, _ in read_moves(Board(), "1. F5D6")]
    ['f5', 'd6']
    """
    if isinstance(moves, str):
        moves = state.split_moves(moves) if has(state, HasSplitMoves) else WORD.findall(moves)
    return list(walk(state, moves, implied=PASS))


def read_position(state: S, text: str) -> S:
    """The position that `text` gives. A game with no `parse` reads the moves from `state`."""
    return cast(S, state.parse(text)) if has(state, HasParse) else replay(state, text)


def player_name(state: State, turn: Turn) -> str:
    """What the game calls a side, if it has `players`; otherwise MAX or MIN."""
    names = dict(zip((MAX, MIN), players_of(state), strict=False))
    return str(names.get(turn, turn))


def named_move(state: State, legal: list[Any], word: str) -> Any:
    if has(state, HasParseMove):
        return state.parse_move(word)
    exact = [move for move in legal if str(move) == word]
    require_distinct_names(state, exact)
    matches = exact or [move for move in legal if str(move).lower() == word.lower()]
    if not exact and len(matches) != 1:
        raise IllegalMoveError(word, legal, player_name(state, state.turn))
    return matches[0]


def move_name(state: State, move: Any) -> str:
    """The name under which to store a move. One that would read back as another is refused."""
    name = str(move)
    with suppress(LazytreeError):
        if named_move(state, list(state.moves()), name) == move:
            return name
    require_distinct_names(state, (each for each in state.moves() if str(each) == name))
    return name


def require_distinct_names(state: object, moves: Iterable[Any]) -> None:
    """Workers, traces, strategies and files of games know a move only by its `str`."""
    named: dict[str, Any] = {}
    for move in moves:
        if (other := named.setdefault(str(move), move)) is not move and other != move:
            raise SetupError(
                f'the moves {other!r} and {move!r} are both named "{move}", at {state!r}: '
                "give different moves a different str"
            )
