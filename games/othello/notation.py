"""Transcripts and diagrams, as people type them."""

import re
from collections.abc import Iterable, Iterator

from lazytree import MAX, MIN, LazytreeError, Turn

PASS = "pass"

BLACK, WHITE, EMPTY = "X*B", "O0W", "-._"
CELLS = BLACK + WHITE + EMPTY
SIDES = dict.fromkeys([*BLACK, "BLACK"], MAX) | dict.fromkeys([*WHITE, "WHITE"], MIN)

SQUARE = re.compile(r"[A-H][1-8]")
TAG_OR_COMMENT = re.compile(r'\[\w+ "[^"]*"\]|#.*')
WORD = re.compile(r"(?!PASS)[A-Z]{3,}")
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


def is_diagram(text: str) -> bool:
    """Whether the text draws cells and names no square."""
    drawing = _tidy(text).partition(";")[0]
    return not SQUARE.search(drawing) and sum(mark in CELLS for mark in drawing) >= 8


def read_transcript(text: str) -> Iterator[str]:
    """The moves, in lower case, with every way to write a pass as `PASS`."""
    tokens = TRANSCRIPT_TOKEN.finditer(_tidy(text))
    moves = (token for token in tokens if token.lastgroup not in ("number", "gap"))
    for number, move in enumerate(moves, start=1):
        if move["stray"]:
            raise LazytreeError(
                f'move {number}: "{move[0].lower()}" is not a square or a pass; '
                "give moves such as f5d6c3, or a diagram and the side to move"
            )
        yield PASS if move["pass"] else move[0].lower()


def read_diagram(text: str, size: int) -> tuple[int, int, Turn]:
    """Black's bitboard, White's, and the side to move. As in OBF, a `;` ends the diagram."""
    drawing = DIAGRAM_DECORATION.sub("", _tidy(text).partition(";")[0]).strip()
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


def _tidy(text: str) -> str:
    """Upper case, single spaces, and no byte-order mark, blank lines or title."""
    lines = [" ".join(line.split()) for line in text.replace("\ufeff", "").upper().splitlines()]
    lines = [line for line in lines if line]
    body = (index for index, line in enumerate(lines) if not _is_title(line))
    return "\n".join(lines[next(body, 0) :])


def _is_title(line: str) -> bool:
    # Two letters that are no cells, so that a row with one slip is reported and not dropped.
    has_words = any(len(re.sub(f"[{BLACK}{WHITE}]", "", word)) > 1 for word in WORD.findall(line))
    is_position = SQUARE.search(line) or sum(mark in EMPTY for mark in line) >= 8
    return bool(TAG_OR_COMMENT.fullmatch(line)) or (has_words and not is_position)
