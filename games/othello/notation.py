"""Transcripts and diagrams, as people type them."""

import re
from collections.abc import Iterable, Iterator

from lazytree import MAX, MIN, LazytreeError, Turn, without_titles

PASS = "pass"

BLACK, WHITE, EMPTY = "X*B", "O0W", "-._"
CELLS = BLACK + WHITE + EMPTY
SIDES = dict.fromkeys([*BLACK, "BLACK"], MAX) | dict.fromkeys([*WHITE, "WHITE"], MIN)

SQUARE = re.compile(r"[A-H][1-8]")
NO_TITLE = re.compile(
    r"""[A-H][1-8] | ^(PASS\W*)+$        # a move
      | ([-._][^-._]*){8}                # eight empty squares
      | ^[-._*XOBW0]* . [-._*XOBW0]*$    # a row of cells, with one slip at most""",
    re.VERBOSE,
)
TAG = re.compile(r'\[\w+\s+"[^"]*"\]')
FEN_TAG = re.compile(r'\[FEN\s+"([^"]*)"\]', re.IGNORECASE)
FEN = re.compile(
    r'[\s"]*((?:[pP1-8]{1,8}/){3,}[pP1-8]{1,8})\s+([bwBW])\b(?:\s+-\s+-\s+\d+\s+\d+)?"?'
)
AFTER_THE_SIDE = re.compile(
    r"""; | (?: (?<=[-._*XO0]\s[XO*BW]) | (?<=TO\ MOVE|TO\ PLAY) )  # the side to move,
            \s (?= MOVES | (?:\d+[.)]+\s*)? [A-H][1-8] )            # and then a move""",
    re.VERBOSE,
)
BEFORE_THE_MOVES = re.compile(r"""\A(?:[\s,;"'(]|#.*|MOVES?\b:?)*""")
FIRST_MOVE = re.compile(
    r"""(?:\d+[.)]+\s*)? (?: (?:PASS|P[AS]|--) \s* )?
        [A-Z]\d (?! \s*:\s*\d | [\s:]+[-+−]\d            # but no score, as in OBF's A2:+38
                  | \s+(?!PASS\b|P[AS]\b)[A-Z]+\b )       # and no remark, as in "D6 is best"
      | (?:PASS|P[AS])$""",
    re.VERBOSE,
)
TRANSCRIPT_TOKEN = re.compile(
    r"""(?P<pass>   PASS | PA | PS | -- )
      | (?P<square> [A-Z][0-9] (?![0-9]+(?![0-9.):])) )  # only a move number may follow at once
      | (?P<number> [0-9]{1,3}[.):]+ | ^[0-9]{1,3}(?=\s) )
      | (?P<gap>    [\s,;/-] )
      | (?P<stray>  [^\s,;]{1,12} )""",
    re.VERBOSE | re.MULTILINE,
)
DIAGRAM_DECORATION = re.compile(
    r"""\bA\ *B\ *C\ *D(\ *E\ *F(\ *G\ *H)?)?\b  # column letters
      | ^[1-8]([:)]|\.\ )? | [ |][1-8]$          # row numbers
      | ^\+[-+]+$ | [|,]                         # a frame""",
    re.VERBOSE | re.MULTILINE,
)
SIDE_IN_WORDS = re.compile(r"\(?(BLACK|WHITE|[XOBW*0](?= TO ))( TO (MOVE|PLAY))?[.)]?$")
SIDE_IN_TITLE = re.compile(r"\b(BLACK|WHITE) TO (MOVE|PLAY)")


def split_position(text: str) -> tuple[str | None, str]:
    """Split the text into its opening diagram, if it has one, and the moves from there.

    >>> split_position("4/1Pp1/1pP1/4 b; b1 c1")
    ('----/-XO-/-OX-/---- B', 'B1 C1')
    """
    if tag := FEN_TAG.search(text):
        text = f"{tag[1]};{TAG.sub('', text)}"
    if fen := FEN.match(text):
        text = f"{_diagram_of_fen(fen[1])} {fen[2]}{text[fen.end() :]}"
    drawing, *rest = AFTER_THE_SIDE.split(_normalised(text), maxsplit=1)
    if SQUARE.search(drawing) or sum(mark in CELLS for mark in drawing) < 8:
        return None, text
    after = BEFORE_THE_MOVES.sub("", "".join(rest)).rstrip("\"');")
    titled = SIDE_IN_TITLE.search(text.upper())
    diagram = f"{titled[0]}\n{drawing}" if titled else drawing
    return diagram, after if FIRST_MOVE.match(after) else ""


def read_transcript(text: str) -> Iterator[str]:
    """Yield the moves in lower case. Every way of writing a pass becomes `PASS`."""
    tokens = TRANSCRIPT_TOKEN.finditer(_normalised(text))
    moves = (token for token in tokens if token.lastgroup not in ("number", "gap"))
    for number, move in enumerate(moves, start=1):
        if move["stray"]:
            raise LazytreeError(
                f'move {number}: "{move[0].lower()}" is not a square or a pass; '
                "give moves such as f5d6c3, or a diagram and the side to move"
            )
        yield PASS if move["pass"] else move[0].lower()


def read_diagram(text: str, size: int) -> tuple[int, int, Turn]:
    """Return Black's bitboard, White's, and the side to move."""
    drawing = DIAGRAM_DECORATION.sub("", _normalised(text)).strip()
    titled = SIDE_IN_TITLE.search(text.upper())
    drawing, side = _split_off_side(drawing, size, titled[1] if titled else None)
    _check_cells(drawing, size)
    if side not in SIDES:
        raise LazytreeError(f'the side to move must be X or O, not "{side}"')
    if titled and SIDES[titled[1]] is not SIDES[side]:
        raise LazytreeError(
            f'the text says "{titled[0].lower()}", but the diagram ends in "{side}"'
        )
    cells = _marks(drawing)
    black = sum(1 << index for index, cell in enumerate(cells) if cell in BLACK)
    white = sum(1 << index for index, cell in enumerate(cells) if cell in WHITE)
    return black, white, SIDES[side]


def write_diagram(rows: Iterable[str], turn: Turn) -> str:
    return f"{'/'.join(rows)} {'X' if turn is MAX else 'O'}"


def _diagram_of_fen(placement: str) -> str:
    """Edax's FEN starts at the last row, and has `p` for Black and a digit for empty squares."""
    cells = re.sub("[1-8]", lambda gap: "-" * int(gap[0]), placement)
    return "/".join(reversed(cells.replace("p", "X").replace("P", "O").split("/")))


def _split_off_side(drawing: str, size: int, titled: str | None) -> tuple[str, str]:
    if in_words := SIDE_IN_WORDS.search(drawing):
        return drawing[: in_words.start()], in_words[1]
    if len(_marks(drawing)) != size**2:
        return drawing[:-1], drawing[-1:]
    if titled:
        return drawing, titled
    raise LazytreeError(
        f"the diagram is one mark short: it needs {size**2} cells, then the side to move, X or O"
    )


def _check_cells(drawing: str, size: int) -> None:
    cells = _marks(drawing)
    for number, cell in enumerate(cells, start=1):
        if cell not in CELLS:
            raise LazytreeError(f'cell {number} of the diagram is "{cell}", not X, O or -')
    for gap in (r"[\n/]", r"\s"):
        rows = [row for row in map(_marks, re.split(gap, drawing)) if row]
        for number, row in enumerate(rows if len(rows) == size else [], start=1):
            if len(row) != size:
                raise LazytreeError(f"row {number} of the diagram has {len(row)} cells, not {size}")
    if len(cells) != size**2:
        raise LazytreeError(
            f"the diagram has {len(cells)} cells before the side to move, "
            f"but the {size}×{size} board has {size**2}"
        )


def _marks(drawing: str) -> str:
    return re.sub(r"[\s/]", "", drawing)


def _normalised(text: str) -> str:
    """The text in upper case, with single spaces, and without blank lines, tags or a title."""
    return without_titles(TAG.sub("", text.upper()), NO_TITLE.search)
