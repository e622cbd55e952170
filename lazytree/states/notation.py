"""Reading moves and positions from text, for any game whose moves print in its usual notation."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from operator import itemgetter
from typing import Any, cast

from more_itertools import countable

from lazytree.errors import AmbiguousMoveError, IllegalMoveError, LazytreeError, SetupError
from lazytree.game import MAX, MIN, S, State, Turn
from lazytree.protocols import HasParse, HasParseMove, HasSplitMoves, has, players_of
from lazytree.titles import without_boms

Moves = str | Iterable[object]

PASS = "pass"
_MAX_READINGS = _MAX_GAPS = 100
_GAP = re.compile(r"(?<=\S)[\s;]+")
_WORD = re.compile(r"[^\s,;]+")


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


def after(state: S, line: Iterable[object]) -> S:
    """The position at the end of a line of the game's own moves."""
    return reduce(lambda before, move: before.play(move), line, state)


def read_moves(state: S, moves: Moves) -> list[tuple[S, object, S]]:
    """Like `unique_reading`, but the moves may also be one text, as people write them.

    >>> from games.othello import Board
    >>> [move for _, move, _ in read_moves(Board(), "1. F5D6")]
    ['f5', 'd6']
    """
    if isinstance(moves, str):
        text = without_boms(moves)
        moves = state.split_moves(text) if has(state, HasSplitMoves) else _WORD.findall(text)
    return unique_reading(state, moves, implied=PASS)


def unique_reading(
    state: S, moves: Iterable[object], *, implied: object = None
) -> list[tuple[S, object, S]]:
    """`walk` to the end. A word that fits several moves means the one that lets the rest be played.

    >>> from games.checkers import Board
    >>> unique_reading(Board.parse("B:W14,15,22,23,32:B10"), ["10x26", "15-11"])[0][1]
    '10x17x26'
    """
    untried, whole = deque([list(moves)]), []
    ambiguities: list[str] = []
    faults: list[tuple[int, LazytreeError]] = []
    for _ in range(_MAX_READINGS):
        if not untried:
            break
        read = countable(words := untried.popleft())
        try:
            whole.append(list(walk(state, read, implied=implied)))
        except AmbiguousMoveError as error:
            at = read.items_seen
            untried += [[*words[: at - 1], move, *words[at:]] for move in error.moves]
            ambiguities.append(str(error))
        except LazytreeError as error:
            faults.append((read.items_seen, error))
    if untried or len(whole) > 1:
        raise LazytreeError(ambiguities[-1])
    if not whole:
        raise max(faults, key=itemgetter(0))[1]  # of the reading that got furthest
    return whole[0]


def walk(
    state: S, moves: Iterable[object], *, implied: object = None
) -> Iterator[tuple[S, object, S]]:
    """Play the named moves, and yield each with the positions before and after it.

    The `implied` move may be left out wherever it is the only legal one.
    """
    for number, word in enumerate(map(str, moves), start=1):
        while (legal := list(state.moves())) == [implied] and word.lower() != str(implied).lower():
            yield state, implied, (state := state.play(implied))
        try:
            move = named_move(state, legal, word)
            following = state.play(move)
        except SetupError:
            raise
        except AmbiguousMoveError as error:
            raise AmbiguousMoveError(f"move {number}: {error}", error.moves) from None
        except LazytreeError as error:
            raise LazytreeError(f"move {number}: {error}") from None
        yield state, move, following
        state = following


def read_position(state: S, text: str) -> S:
    """The position that `text` gives. A game with no `parse` reads the moves from `state`.

    Moves may follow a position after a semicolon.

    >>> from games.nim import Board
    >>> read_position(Board(), "2 5; 2:1")
    Board(heaps=(2, 4), turn=MIN)
    """
    if (parse := _parse_of(state)) is None:
        return replay(state, text)
    try:
        return parse(text := without_boms(text))
    except ValueError:
        if not (parts := position_and_moves(state, text)):
            raise
    return replay(parse(parts[0]), parts[1])


def position_and_moves(state: State, text: str) -> tuple[str, str] | None:
    """Split the text into a position and the moves after it, or return None.

    It is split at a semicolon, or wherever the game's own `parse` reads the rest as moves.
    """
    if (parse := _parse_of(state)) is None:
        return None
    for gap in islice(_GAP.finditer(text := text.strip()), _MAX_GAPS):
        position, moves = text[: gap.start()], text[gap.end() :]
        with suppress(Exception):  # a user's `parse` may fail in any way on half of its text
            if plies_in(state, position):
                return None
            if ";" in gap[0] and ";" not in position and parse(position) is not None:
                return position, moves
            if plies_in(root := parse(position), moves) and replay(root, moves) == parse(text):
                return position, moves
    return None


def _parse_of(state: S) -> Callable[[str], S] | None:
    return cast(Callable[[str], S], state.parse) if has(state, HasParse) else None


def plies_in(state: State, text: str) -> int:
    """How many moves the text has, or 0 if they cannot be played."""
    try:
        return len(read_moves(state, text))
    except LazytreeError:
        return 0


def player_name(state: State, turn: Turn) -> str:
    """What the game calls a side, if it has `players`; otherwise MAX or MIN."""
    names = dict(zip((MAX, MIN), players_of(state), strict=False))
    return str(names.get(turn, turn))


def named_move(state: State, legal: list[object], word: str) -> Any:
    """The legal move that `word` names. An exact match is preferred to one in another case."""
    if has(state, HasParseMove):
        return state.parse_move(word)
    exact = [move for move in legal if str(move) == word]
    require_distinct_names(state, exact)
    matches = exact or [move for move in legal if str(move).lower() == word.lower()]
    if not exact and len(matches) != 1:
        raise IllegalMoveError(word, legal, player_name(state, state.turn))
    return matches[0]


def move_name(state: State, move: object) -> str:
    """The name under which to store a move. One that would read back as another is refused."""
    name = str(move)
    with suppress(LazytreeError):
        if named_move(state, list(state.moves()), name) == move:
            return name
    require_distinct_names(state, (each for each in state.moves() if str(each) == name))
    return name


def require_distinct_names(state: object, moves: Iterable[object]) -> None:
    """Refuse two moves with one `str`, since workers, traces and files know moves by that."""
    named: dict[str, object] = {}
    for move in moves:
        if (other := named.setdefault(str(move), move)) is not move and other != move:
            raise SetupError(
                f'the moves {other!r} and {move!r} are both named "{move}", at {state!r}: '
                "give different moves a different str"
            )
