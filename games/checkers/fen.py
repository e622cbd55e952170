"""Positions as text, such as `W:W27,19,K13:BK30,12,5`: the side to move, and each side's pieces."""

import re
from collections.abc import Iterator

from games.checkers.bitboard import BIT, BOTTOM_ROW, SQUARE, TOP_ROW, each_bit
from lazytree import MAX, MIN, LazytreeError, Turn

DRAWING_PLIES, MOST_PIECES = 80, 12

SIDES = {"B": "Black", "W": "White"}
WRAPPED = re.compile(r'\s*(?:\[?\s*FEN\b)?[\s"“]*(.*?)[\s"”\].]*', re.IGNORECASE | re.DOTALL)
PIECES = re.compile(r"(K?)([0-9]{1,2})(?:[-–]K?([0-9]{1,2}))?")
BEFORE_MOVES = re.compile(
    r"""(?<=\])                           # the end of the tag
      | [\s;] (?=[0-9]{1,3}\.+\s*[0-9])   # a move number
      | ; (?=\s*[0-9]+[-x][^;:]*$)        # the last semicolon, before a move""",
    re.VERBOSE,
)
LONGEST = 1000


def is_fen(text: str) -> bool:
    return re.match(r'[\s"“]*((\[\s*)?FEN\b|[A-Z?]+\s*:\s*[BRW][K\s0-9:])', text, re.I) is not None


def split_fen(text: str) -> tuple[str, str]:
    """The FEN that opens the text, and any moves after its tag, a semicolon, or a move number.

    >>> split_fen('[FEN "B:W32:B1"] 1-5'), split_fen("B:W32:B1 1. 1-5")
    (('[FEN "B:W32:B1"]', ' 1-5'), ('B:W32:B1', '1. 1-5'))
    """
    fen, *moves = BEFORE_MOVES.split(text, maxsplit=1)
    return fen, "".join(moves)


def read_fen(text: str) -> tuple[int, int, int, Turn, int | None]:
    """Black's pieces, White's, the kings, the turn, and the clock, which a field `H12` sets."""
    try:
        if len(text) > LONGEST:
            raise LazytreeError(f"it passes {LONGEST:,} letters")
        return _read(WRAPPED.fullmatch(text)[1].upper().replace("R", "B"))  # type: ignore[index]
    except LazytreeError as error:
        raise LazytreeError(f"bad FEN: {error}") from None


def write_fen(black: int, white: int, kings: int, turn: Turn, clock: int | None) -> str:
    def listed(pieces: int) -> str:
        return ",".join(f"{'K' * bool(bit & kings)}{SQUARE[bit]}" for bit in each_bit(pieces))

    ticks = "" if clock == 0 else f":H{'-' if clock is None else clock}"
    return f"{'B' if turn is MAX else 'W'}:W{listed(white)}:B{listed(black)}{ticks}"


def _read(text: str) -> tuple[int, int, int, Turn, int | None]:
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
