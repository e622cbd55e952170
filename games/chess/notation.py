"""FENs and moves as people write them, with errors that name the cause."""

import re
from contextlib import suppress

import chess

from lazytree import IllegalMoveError, LazytreeError
from lazytree.errors import AmbiguousMoveError

UNCLOCKED = " unclocked"
"""This word after a FEN stands for a board with no past."""

RESULTS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0, "½-½": 0, "1/2": 0, "0.5-0.5": 0}
UNFINISHED = "*"
MOST_DIGITS = 100

PLACEMENT = re.compile(r"[\s\"']*(?:fen\s+)?((?!1/2)\w+(?:/\w*)+)", re.IGNORECASE)
FIELDS = re.compile(r"(?:\s+(?!moves\b|[0-9]+\.)[^\s;\"']+){0,3}(?:\s+-?[0-9]+(?![^\s;\"'])){0,2}")
OPERATION = re.compile(r'([A-Za-z]\w*)((?:"[^"]*"|[^;])*)')
OPENING_OPERATION = re.compile(
    r"[\s\"',]*(?:$|;|(?:[abdps]m|ac[dns]|id|c[0-9e]|pv|hmvc|fmvn|unclocked)\b)|.*;", re.I
)
BEFORE_MOVES = re.compile(
    r"""[\s"',;]* (?: moves\b\s* | (?! \w+\s+(?-i:[a-z]{2,})\b )   # "Rh8 wins" is a remark
        (?= (?:\{[^}]*\}\s*)? (?:[0-9]+\s?[.)\s][\s.]*)?           # any comment and number, then
            (?: [O0]-[O0] | [KQRBN][a-h1-8x]{,3}[a-h][1-8]         # a piece's move,
              | [a-h][1-8]?[-x]?[a-h][1-8] | [a-h][18]=?[QRBN]     # a pawn's, or one in UCI.
              | [a-h][2-7]\b (?!\s*(?:"|[0-9]+\s*(?:;|$)))         # c4 "text" and D2 400 are none
    )))""",
    re.VERBOSE | re.IGNORECASE,
)
NULL_MOVES = "--", "z0", "0000", "@@@@", "null"
UCI = re.compile(r"[a-h][1-8][-x]?[a-h][1-8]=?[qrbn]?")
FEN_TAG = re.compile(r'\[\s*FEN\s+["“]([^"”]*)["”]\s*\]', re.IGNORECASE)
MARKS = re.compile(r"\[(?!\s*(?i:FEN)\b)[^\]]{,500}+\]|\{[^{}]*\}|\$[0-9]+|[!?]+|e\.p\.")
VERDICT = re.compile(r"\+/?[-=]|[-=]/?\+|[±∓⩲⩱∞]|(?<!\S)=(?!\S)")
NUMBER = re.compile(r"(?<![\w/.-])[1-9][0-9]{0,3}(?:\s?(?:\.+|…|\))|(?=\s+[^\W\d]))|\.\.+|…")
PLAIN = str.maketrans("–—−×:♔♕♖♗♘♚♛♜♝♞", "---xxKQRBNKQRBN", "♙♟")

FAULTS = {
    chess.Status.MISSING_KING: "a side has no king",
    chess.Status.TOO_MANY_KINGS: "a side has more than one king",
    chess.Status.TOO_MUCH_MATERIAL: "a side has more men than its eight pawns could account for",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or the last rank",
    chess.Status.OPPOSITE_CHECK: "the side that is not to move is in check",
}


class NullMoveError(IllegalMoveError):
    """Analysts write a pass to show a threat, but the rules have none."""

    def __str__(self) -> str:
        return super().__str__().replace(" is not legal", " is a null move, and not legal", 1)


def is_fen(text: str) -> bool:
    return PLACEMENT.match(text) is not None


def split_fen(text: str) -> tuple[str, str]:
    """Split the text into its opening FEN, with or without the counters, and the rest."""
    placement = PLACEMENT.match(text)
    if placement is None or (fields := FIELDS.match(text, placement.end())) is None:
        raise LazytreeError(f'"{text.strip()[:40]}" does not start with a FEN')
    return f"{placement[1]}{fields[0]}", text[fields.end() :]


def split_position(text: str) -> tuple[str, str]:
    """Split the text into a FEN and the moves after it. EPD's operations stay with the FEN.

    >>> split_position("7k/8/8/8/8/8/8/KR6 w - - moves b1b2")
    ('7k/8/8/8/8/8/8/KR6 w - -', 'b1b2')
    """
    fen, rest = split_fen(text)
    found = BEFORE_MOVES.match(rest := rest.translate(PLAIN))
    return (fen, rest[found.end() :]) if found else (text, "")


def read_fen(text: str) -> chess.Board:
    """Read a FEN or a line of EPD. An impossible castling or en passant right is dropped.

    >>> read_fen("8/8/8/8/8/8/8/K7 w - -")
    Traceback (most recent call last):
    lazytree.errors.LazytreeError: illegal FEN "8/8/8/8/8/8/8/K7 w - -": a side has no king
    """
    fen, rest = split_fen(text)
    placement, *fields = fen.split()
    if len(fields) == 3:
        operations = read_operations(rest)
        fields += [operations.get("hmvc", "0"), operations.get("fmvn", "1")]
    if any(len(counter) > MOST_DIGITS for counter in fields[3:]):
        raise LazytreeError(f'illegal FEN "{fen[:100]}": a counter passes {MOST_DIGITS} digits')
    try:
        rules = chess.Board(" ".join([placement, *_with_standard_case(fields)]))
    except ValueError as error:
        faults = [str(error).partition(":")[0]]
    else:
        rules.castling_rights = rules.clean_castling_rights()
        if chess.Status.INVALID_EP_SQUARE in (status := rules.status()):
            rules.ep_square = None
        faults = [fault for flag, fault in FAULTS.items() if flag in status]
    if not OPENING_OPERATION.match(rest):
        faults += [f'"{rest.strip()[:20]}" follows it, which is not an operation of EPD']
    if faults:
        raise LazytreeError(f'illegal FEN "{fen[:100]}": {", and ".join(faults)}')
    return rules


def read_operations(text: str) -> dict[str, str]:
    """What follows the position in a line of EPD, by opcode.

    >>> read_operations('; bm Qd1 + ; id "BK.01"')
    {'bm': 'Qd1 +', 'id': 'BK.01'}
    """
    return {code.lower(): operand.strip(' \t\r\n\0",') for code, operand in OPERATION.findall(text)}


def read_transcript(text: str) -> list[str]:
    """The words that stand for moves, without move numbers, marks, comments or a result.

    >>> read_transcript("1. e4 e5 2.Nf3!? {the usual} 2...Nc6 1-0")
    ['e4', 'e5', 'Nf3', 'Nc6']
    """
    return read_game(text)[0]


def read_game(text: str) -> tuple[list[str], str | None]:
    """Return the moves, and the result if one follows them."""
    plain = NUMBER.sub(" ", VERDICT.sub(" ", MARKS.sub(" ", text).translate(PLAIN)))
    words = [word for word in re.findall(r'[^\s,;"]+', plain) if word.strip("+#")]
    has_result = words and words[-1] in (*RESULTS, UNFINISHED)
    return (words[:-1], words[-1]) if has_result else (words, None)


def read_move(rules: chess.Board, text: str) -> chess.Move | None:
    """The legal move that SAN or UCI names, in any letter case. `bxc3` is first tried as typed."""
    word = text.strip().translate(PLAIN).rstrip("+#!?")
    # An illegal b8b7 must not turn into a bishop's B8b7.
    respellings = [] if UCI.fullmatch(word.lower()) else [word.capitalize(), word.upper()]
    for spelling in word, word.lower(), *respellings:
        with suppress(chess.InvalidMoveError):
            try:
                return rules.parse_san(spelling) or None  # a null move is false
            except (chess.AmbiguousMoveError, chess.IllegalMoveError):
                if len(candidates := _candidates(rules, spelling)) > 1:
                    names = sorted(map(rules.copy(stack=False).san, candidates))
                    message = f'"{text}" is ambiguous: it could be {" or ".join(names)}'
                    raise AmbiguousMoveError(message, names) from None
    return None


def _candidates(rules: chess.Board, san: str) -> list[chess.Move]:
    """The legal moves that the SAN could mean, if it leaves out the origin or the promotion."""
    if (parts := chess.SAN_REGEX.match(san)) is None:
        return []
    piece, file, rank, target, promotion = parts.groups(default="")
    kind = chess.PIECE_SYMBOLS.index(piece.lower() or "p")
    uci = re.compile(f"{file or ('.' if piece else target[0])}{rank or '.'}{target}.?")
    moves = rules.generate_legal_moves(rules.pieces_mask(kind, rules.turn))
    return [] if promotion else [move for move in moves if uci.fullmatch(move.uci())]


def _with_standard_case(fields: list[str]) -> list[str]:
    """Put the fields in lower case, except the castling rights, where case tells the side."""
    return [field if at == 1 else field.lower() for at, field in enumerate(fields)]
