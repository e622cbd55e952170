"""GGF, the format of the GGS server and of NBoard: `(;GM[Othello]BO[8 ... *]B[d3//0.01];)`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from more_itertools import first, locate, split_before

from games.othello.board import Board
from games.othello.notation import PASS, read_diagram
from games.othello.records.replaying import (
    BOARDS,
    Games,
    diagram_of,
    disc_counts,
    discs_of,
    moves_of,
    replayed,
    start_of,
)
from lazytree import MAX, MIN, LazytreeError, Turn
from lazytree.records import (
    GameRecord,
    as_comment,
    fields_of,
    is_title,
    on_one_line,
    read_each,
    read_lines,
    tags_of,
)

SIGN = re.compile(r"(\(;\s*[A-Z]{1,2}|\bGM)\[", re.IGNORECASE)
VALUE_OR_BOUNDARY = re.compile(
    r"""\[ (?: [^](]+ | \((?!;\s*(?:[A-Za-z]{1,2}\[|$)) )*+  # a new game cuts a value short
           (?: \] | (?P<open>\Z) )?
      | (?P<boundary> (?=\(;) | (?<=;\)) )""",
    re.VERBOSE,
)
PART_OF_A_GAME = re.compile(r"\(;|\b[A-Za-z]{1,2}\[")
COUNT = re.compile(r"\W*[0-9]+\W*|\s*#.*\s*")
FIELD = re.compile(r"\s*([A-Za-z]+)\s*\[([^\]]*)\]")
TAG_OF = {"PC": "Event", "DT": "Date", "PB": "Black", "PW": "White"}
# GGF has no field for a tag such as Site. NBoard refuses a field of ours, but skips a comment.
COMMENT, TAG = "CO", re.compile(r"(\w+)=(.*)", re.DOTALL)
FIGURES = re.compile(r"\[%ggf (.*)]")  # a move's evaluation and time, as a command in a comment
OTHER_FIELD = re.compile(r"(?!GM|BO|CO|PC|DT|PB|PW|[BW]$)[A-Z]{1,2}")
RESULT = re.compile(r"([-+]?[0-9]{1,3}(?:\.[0-9]*)?)(?::([rst]))?", re.IGNORECASE)
TERMINATION_OF = {"r": "normal", "s": "normal", "t": "time forfeit"}  # resigned, agreed, timed out
SIDES = {"B": MAX, "W": MIN}


class Move(NamedTuple):
    turn: Turn
    name: str
    seconds: float


def read(path: Path) -> Games:
    return read_each(path, _split(path), _record)


def parse(text: str) -> tuple[Board, list[Move], dict[str, str]]:
    """One game's start, its moves with every pass, and its other fields."""
    return _game(_fields(text))


def _game(fields: list[tuple[str, str]]) -> tuple[Board, list[Move], dict[str, str]]:
    tags = {TAG_OF.get(name, name): value for name, value in fields if name not in SIDES}
    board = start = _start(tags)
    moves: list[Move] = []
    for count, (side, value) in enumerate((each for each in fields if each[0] in SIDES), start=1):
        try:
            move = read_move(SIDES[side], value)
            if board.turn is not move.turn and board.moves() == (PASS,):
                moves, board = [*moves, Move(board.turn, PASS, 0)], board.play(PASS)
            if board.turn is not move.turn and board.moves():
                raise LazytreeError(f"{side}[{move.name}] is played out of turn")
            moves, board = [*moves, move], board.play(move.name)
        except LazytreeError as error:
            raise LazytreeError(f"move {count}: {error}") from None
    return start, moves, tags


def read_move(turn: Turn, text: str) -> Move:
    """Read `square/evaluation/seconds`, of which the last two may be left out."""
    square, _, seconds, *_ = [*text.split("/"), "", ""]
    return Move(turn, _name(square), read_time(seconds) or 0)


def read_time(text: str) -> float | None:
    """Read seconds, `minutes:seconds` or `hours:minutes:seconds`."""
    if not re.fullmatch(r"([0-9]{1,6}:){,2}[0-9]{1,9}(\.[0-9]*)?", text := text.strip()):
        return None
    return sum(float(part) * 60.0**place for place, part in enumerate(text.split(":")[::-1]))


def written(game: GameRecord) -> str:
    start = start_of(game)
    tags = {**game.tags, **tags_of(game), "Black": game.players[0], "White": game.players[1]}
    fields = {"GM": "Othello", **{key: tags.pop(tag) for key, tag in TAG_OF.items() if tag in tags}}
    fields |= {"TY": str(start.grid.size), "RE": _result(game, tags.get("Termination", ""))}
    fields |= {name: tags.pop(name) for name in list(tags) if OTHER_FIELD.fullmatch(name)}
    implied = {"Result": "*"} | _tags_of_result(fields, start)
    implied["Reason"] = fields_of(implied, game.points).get("reason", "")
    others = [
        (COMMENT, f"{name}={text}") for name, text in tags.items() if implied.get(name) != text
    ]
    every = [*fields.items(), *others, ("BO", board_field(start)), *_moves(game, start)]
    return f"(;{''.join(f'{key}[{_escaped(text)}]' for key, text in every)};)"


def board_field(board: Board) -> str:
    """The value of BO: the size, the rows, and the side to move."""
    return f"{board.grid.size} {diagram_of(board).replace('/', ' ').replace('X', '*')}"


def _moves(game: GameRecord, start: Board) -> Iterator[tuple[str, str]]:
    """Each move with its evaluation and time, and then its comments."""
    sides, moves = "WB" if start.turn is MAX else "BW", moves_of(game)
    for ply in range(len(moves) + 1):
        comments = [each[1:-1] for each in game.annotations.get(ply, ()) if each.startswith("{")]
        if ply > 0:
            move = "PA" if moves[ply - 1] == PASS else moves[ply - 1]
            if comments and (figures := FIGURES.fullmatch(comments[0])):
                move, comments = f"{move}/{figures[1]}", comments[1:]
            yield sides[ply % 2], move
        yield from ((COMMENT, comment) for comment in comments)


def _result(game: GameRecord, termination: str) -> str:
    """Black's margin, and a flag if the game was ended off the board."""
    if not (discs := discs_of(game)):
        return "?"
    if game.points is None or game.outcome is not None:
        flag = ""
    elif termination.lower() == "time forfeit":
        flag = ":t"
    else:
        flag = ":s" if game.points == 0.5 or termination.lower() == "adjudication" else ":r"
    return f"{discs[0] - discs[1]:+.3f}{flag}"


def _tags_of_result(fields: dict[str, str], start: Board) -> dict[str, str]:
    """The tags that the field RE implies. With komi, its margin is not a count of discs."""
    if not (found := RESULT.fullmatch(fields.get("RE", "").strip())):
        return {}
    margin, flag, squares = float(found[1]), found[2], start.grid.size**2
    tags = {"Termination": TERMINATION_OF[flag.lower()]} if flag else {}
    if "KM" in fields or margin % 2 or abs(margin) > squares:
        if not flag:
            return {}
        margin = squares * ((margin > 0) - (margin < 0))
    return tags | {"Result": "{}-{}".format(*disc_counts(squares, int(margin)))}


def _split(path: Path) -> Iterator[tuple[int, str]]:
    """Each game's first line number and its text, which may run over several lines.

    Titles and counts between two games are skipped. Other text is a game that lost its `(;`.
    """
    for stretch in split_before(_pieces(path), lambda each: each[0]):
        if start := first((line for _, line, text in stretch if _is_of_a_game(text)), None):
            yield start, "".join(text for _, _, text in stretch)


def _is_of_a_game(text: str) -> bool:
    return bool(PART_OF_A_GAME.search(text)) or not (is_title(text) or COUNT.fullmatch(text))


def _pieces(path: Path) -> Iterator[tuple[bool, int, str]]:
    """The lines, cut at each `(;` and `;)` outside a value. Each piece says if it follows a cut."""
    carried = ""  # the bracket of a value that runs on from the last line
    for line, text in read_lines(path):
        marks = list(VALUE_OR_BOUNDARY.finditer(carried + text))
        cuts = [mark.start() - len(carried) for mark in marks if mark.lastgroup == "boundary"]
        for count, (start, end) in enumerate(pairwise([0, *cuts, len(text)])):
            yield count > 0, line, text[start:end]
        carried = "[" * any(mark.lastgroup == "open" for mark in marks)


def _record(text: str, number: int) -> GameRecord:
    fields = _fields(text)
    start, _, tags = _game([field for field in fields if field[0] != COMMENT])
    tags |= _tags_of_result(tags, start)
    board_at = first(locate(fields, lambda field: field[0] == "BO"), 0)
    moves: list[str] = []
    comments: dict[int, tuple[str, ...]] = {}
    for at, (name, value) in enumerate(fields):
        if name in SIDES:
            square, _, figures = value.partition("/")
            moves += [_name(square)]
            if figures:
                comments[len(moves)] = (as_comment(f"[%ggf {figures}]"),)
        elif name == COMMENT and at < board_at and (tag := TAG.fullmatch(value)):
            tags[tag[1]] = tag[2]
        elif name == COMMENT:
            comments[len(moves)] = (*comments.get(len(moves), ()), as_comment(value))
    return replayed(start, moves, number, tags, comments)


def _fields(text: str) -> list[tuple[str, str]]:
    if "(;" not in text:
        raise LazytreeError('the game does not open with "(;"')
    fields, end = [], text.find("(;") + 2
    while field := FIELD.match(text, end):
        fields.append((field[1].upper(), field[2]))
        end = field.end()
    if not (rest := text[end:].strip()).startswith(";)"):
        where = f"after {fields[-1][0]}[{fields[-1][1][:20]}]" if fields else "at its start"
        found = f'"{on_one_line(rest[:20])}"' if rest else "nothing"
        raise LazytreeError(f'the game breaks off {where}: {found} follows, not a field or ";)"')
    return fields


def _start(tags: dict[str, str]) -> Board:
    """The board that the fields GM and BO give, which it takes out of `tags`."""
    game, kind = tags.pop("GM", "Othello"), tags.get("TY", "8").lower()
    if game.strip().lower() not in ("othello", "reversi"):
        raise LazytreeError(f"it is a game of {on_one_line(game[:20])}, not of Othello")
    if "a" in kind:
        raise LazytreeError("it is anti-Othello, which the side with fewer discs wins")
    size, cells = re.match(r"(?s)\D*(\d{,3})(.*)", tags.pop("BO", "")).groups()  # type: ignore[union-attr]
    size = size or re.sub(r"(?s)\D*(\d{,3}).*", r"\1", kind) or "8"
    if int(size) not in BOARDS:
        raise LazytreeError(f"its board has the size {size}, and not 8, 6 or 4")
    return BOARDS[int(size)](*read_diagram(cells, int(size)) if cells else ())


def _name(square: str) -> str:
    name = square.strip().lower()
    return PASS if name in ("pa", "ps", "--") else name


def _escaped(text: str) -> str:
    """GGF has no way to quote a bracket, so brackets become parentheses."""
    return on_one_line(text).replace("[", "(").replace("]", ")")
