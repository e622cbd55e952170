"""Moves as people write them, and positions in FEN, such as `W:W27,19,K13:BK30,12,5`."""

import re
from collections.abc import Iterator, Sequence

from more_itertools import rstrip

from games.checkers.bitboard import BIT, BOTTOM_ROW, SQUARE, TOP_ROW, each_bit
from games.checkers.moves import Route, route_of
from lazytree import MAX, MIN, IllegalMoveError, LazytreeError, Turn
from lazytree.errors import AmbiguousMoveError

DRAWING_PLIES, MOST_PIECES = 80, 12

RESULTS = {"1-0": 1, "2-0": 1, "0-1": -1, "0-2": -1, "1/2-1/2": 0, "½-½": 0, "1-1": 0, "1/2": 0}
RESULTS_UNKNOWN = "*", "0-0"

MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2})+")
DASHES = "-–—−\N{HYPHEN}\N{NON-BREAKING HYPHEN}"
SEPARATOR = re.compile(rf"(?<=[0-9½])(?:\s*[{DASHES}xX×]\s*|:)(?=[0-9½])")
NUMBER = re.compile(r"(?<![-x/0-9])[0-9]{1,4}\s?(?:\.+|…|\))|\.\.+|…")
MARKS = re.compile(r"\{[^{}]*\}|;\s*[^\W\d_].*|\$[0-9]+|[!?]+|(?<=[0-9])\*")
HALVES = re.compile(r"\b0\.5\s*-\s*0\.5\b")
REMARK = re.compile(r"(?<=[0-9])[^\W\d_]{3}[^\s0-9]*$")

SIDES = {"B": "Black", "W": "White"}
WRAPPED = re.compile(r'\s*(?:\[?\s*FEN\b)?[\s"“]*(.*?)[\s"”\].]*', re.IGNORECASE | re.DOTALL)
PIECES = re.compile(r"(K?)([0-9]{1,2})(?:[-–]K?([0-9]{1,2}))?")
BEFORE_MOVES = re.compile(
    r"""(?<=\])                           # the end of the tag
      | [\s;] (?=[0-9]{1,3}\.+\s*[0-9])   # a move number
      | ; (?=\s*[0-9]+[-x][^;:]*$)        # the last semicolon, before a move""",
    re.VERBOSE,
)

LONGEST_FEN = 1000


# Moves


def read_transcript(text: str) -> list[str]:
    """The words that stand for moves, without move numbers, marks, comments or a result.

    >>> read_transcript("1. 11–15 22-18! {Single Corner} 2.15X22 1-0")
    ['11-15', '22-18', '15x22']
    """
    return read_game(text)[0]


def read_game(text: str) -> tuple[list[str], str | None]:
    """Return the moves, and the result if one follows them."""
    plain = NUMBER.sub(" ", SEPARATOR.sub(_separator, MARKS.sub(" ", HALVES.sub("½-½", text))))
    words = [word.rstrip(".") for word in re.findall(r'[^\s,;"]+', plain)]
    *before, last = list(rstrip(words, str.isalpha)) or [""]  # as in "1-0 Black wins"
    words, result = (before, last) if _is_result(last) else (words, None)
    # An archive may have lost the braces and spaces of a closing remark: "8-11Redresigned".
    return [*words[:-1], *(REMARK.sub("", word) for word in words[-1:])], result


def _is_result(word: str) -> bool:
    return word in RESULTS or word in RESULTS_UNKNOWN


def read_move(text: str, legal: Sequence[str], player: str) -> str:
    """The legal move with exactly these squares, or else the only jump that passes through them."""
    word = SEPARATOR.sub(_separator, text.strip())
    given = route_of(word) if MOVE.fullmatch(word) else ()
    exact = [move for move in legal if route_of(move) == given]
    fitting = exact or [move for move in legal if given and _abbreviates(given, route_of(move))]
    if _is_result(word):
        raise LazytreeError(f"the result {word} is followed by more: give each game its own line")
    if not fitting:
        raise IllegalMoveError(text[:40], legal, player)
    if len(fitting) > 1:
        message = f'"{text}" fits {" and ".join(fitting)}: write the whole route'
        raise AmbiguousMoveError(message, fitting)
    return fitting[0]


def _abbreviates(given: Route, route: Route) -> bool:
    on_the_way = iter(route[1:-1])
    has_the_ends = (given[0], given[-1]) == (route[0], route[-1])
    return has_the_ends and all(square in on_the_way for square in given[1:-1])


def _separator(found: re.Match[str]) -> str:
    return "-" if found[0].strip() in DASHES else "x"


# Positions


def is_fen(text: str) -> bool:
    return re.match(r'[\s"“]*((\[\s*)?FEN\b|[A-Z?]+\s*:\s*[BRW][K\s0-9:])', text, re.I) is not None


def split_fen(text: str) -> tuple[str, str]:
    """Split the text into its opening FEN and the moves after the tag, a semicolon or a number.

    >>> split_fen('[FEN "B:W32:B1"] 1-5'), split_fen("B:W32:B1 1. 1-5")
    (('[FEN "B:W32:B1"]', ' 1-5'), ('B:W32:B1', '1. 1-5'))
    """
    fen, *moves = BEFORE_MOVES.split(text, maxsplit=1)
    return fen, "".join(moves)


def read_fen(text: str) -> tuple[int, int, int, Turn, int | None]:
    """Return Black's pieces, White's, the kings, the turn and the clock, which `H12` sets to 12."""
    try:
        if len(text) > LONGEST_FEN:
            raise LazytreeError(f"it passes {LONGEST_FEN:,} letters")
        return _read_fields(WRAPPED.fullmatch(text)[1].upper().replace("R", "B"))  # type: ignore[index]
    except LazytreeError as error:
        raise LazytreeError(f"bad FEN: {error}") from None


def write_fen(black: int, white: int, kings: int, turn: Turn, clock: int | None) -> str:
    def listed(pieces: int) -> str:
        return ",".join(f"{'K' * bool(bit & kings)}{SQUARE[bit]}" for bit in each_bit(pieces))

    ticks = "" if clock == 0 else f":H{'-' if clock is None else clock}"
    return f"{'B' if turn is MAX else 'W'}:W{listed(white)}:B{listed(black)}{ticks}"


def _read_fields(text: str) -> tuple[int, int, int, Turn, int | None]:
    mover, *rest = (field.strip() for field in text.split(":"))
    fields = {field[:1]: field[1:].strip() for field in rest}
    if mover not in SIDES:
        raise LazytreeError(f"it starts with the side to move, B or W, not {mover!r}")
    if len(fields) < len(rest) or not set(SIDES) <= set(fields) <= set("BWHF"):
        raise LazytreeError("it needs one list of pieces for each side, as in B:W21,K22:B1-4")
    owned, kings = dict.fromkeys(SIDES, 0), 0
    for side, far_row in ("B", BOTTOM_ROW), ("W", TOP_ROW):
        for bit, is_king in _pieces(fields[side]):
            if bit & (owned["B"] | owned["W"]):
                raise LazytreeError(f"square {SQUARE[bit]} has two pieces")
            if bit & far_row and not is_king:
                raise LazytreeError(
                    f"{SIDES[side]}'s man on {SQUARE[bit]} would be crowned: write K{SQUARE[bit]}"
                )
            owned[side], kings = owned[side] | bit, kings | bit * is_king
        if (count := owned[side].bit_count()) > MOST_PIECES:
            raise LazytreeError(f"{SIDES[side]} has {count} pieces, and {MOST_PIECES} is the most")
    if not owned[waiter := "W" if mover == "B" else "B"]:
        raise LazytreeError(f"{SIDES[waiter]} has no piece, so it cannot have moved last")
    return owned["B"], owned["W"], kings, MAX if mover == "B" else MIN, _clock(fields.get("H", "0"))


def _pieces(listed: str) -> Iterator[tuple[int, bool]]:
    for word in re.findall(r"[^\s,;]+", re.sub(r"(?<=K)\s+|\s+(?=[-–])|(?<=[-–])\s+", "", listed)):
        found = PIECES.fullmatch(word)
        numbers = range(int(found[2]), int(found[3] or found[2]) + 1) if found else ()
        if not (found and numbers and set(numbers) <= set(BIT)):
            raise LazytreeError(f"{word!r} is not a square from 1 to 32, such as 5, K5 or 5-8")
        yield from ((BIT[number], bool(found[1])) for number in numbers)


def _clock(text: str) -> int | None:
    if text == "-":
        return None
    if not (re.fullmatch("[0-9]{1,2}", text) and int(text) <= DRAWING_PLIES):
        raise LazytreeError(f"H counts plies from 0 to {DRAWING_PLIES}, or is -, not {text!r}")
    return int(text)
