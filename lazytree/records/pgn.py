"""PGN and similar formats, such as PDN, in which a game has tags and then numbered moves."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from typing import Any, NamedTuple

from attrs import Factory, define, evolve
from more_itertools import first, flatten, split_after

from lazytree.errors import LazytreeError
from lazytree.records.record import GameRecord
from lazytree.storage.text import read_lines

Annotations = Mapping[int, tuple[str, ...]]
"""Such as `"{best}"`, `"$1"` and `"(1. d4 d5)"`, by the number of moves before them."""

TAG_START = r'\[\s*\w+\s+["“]'
TAG = re.compile(
    rf"""\[\s*(\w+)\s+["“]                # [Name "
         ( (?<=") (?:[^"\\]|\\.)*+ | .*? )  # its text, quoted by the standard or carelessly
         ["”]\s*\]                          # "]
         (?=\s*(?:{TAG_START}|[^"]*$))      # and then another tag, or no more quotes""",
    re.VERBOSE,
)
STARTS_WITH_A_TAG = re.compile(rf"\s*{TAG_START}")
BROKEN_TAG = re.compile(r"\s*\[\s*\w[^{}]*")
STANDARD_TAGS = {
    name.lower(): name
    for name in (
        *("Event", "Site", "Date", "Round", "Black", "Red", "White", "Result"),
        *("FEN", "SetUp", "GameType", "Variant"),
    )
}
UNKNOWN = "", "?", "*"
LIKE_MOVES = re.compile(r"\b1\s?\.|[a-z][0-9]|[0-9]-[0-9]|\*$")  # 1. or e4 or 11-15 or *
OPEN_COMMENT = re.compile(r"\{[^{}]*$")
ANY_COMMENT = re.compile(r"\{[^}]*\}?|^%.*|(?:;|(?<!\S)#).*")  # in braces, or after % or ; or #
COMMENT_OR_TAG = re.compile(rf'{ANY_COMMENT.pattern}|(?P<tag>{TAG_START}(?:[^"”\\]|\\.)*+)')
CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


@define
class TaggedGame:
    """One game as it is written: the line where it starts, its tags, and its other lines.

    `fault` says what is wrong with it, if anything is.
    """

    line: int
    tags: dict[str, str] = Factory(dict)
    lines: dict[int, str] = Factory(dict)
    annotations: Annotations = Factory(dict)
    fault: str | None = None

    @property
    def has_tags(self) -> bool:
        """Whether it has any tag, even a broken one."""
        return bool(self.tags or self.fault)

    def main_line(self, remark: str) -> dict[int, str]:
        """The lines without their annotations. The sign `remark` starts a comment."""
        return {at: main_text(line) for at, line in split_annotations(self.lines, remark).items()}

    def with_annotations_split(self, remark: str, count: Callable[[str], int]) -> "TaggedGame":
        """The game with its `annotations` moved out of its `lines`. `count` counts moves."""
        lines = split_annotations(self.lines, remark)
        main = {at: main_text(line) for at, line in lines.items()}
        annotations = annotations_by_ply(flatten(lines.values()), count)
        return evolve(self, lines=main, annotations=annotations)

    def require_whole_tags(self) -> None:
        """Refuse a game that has a `fault`, such as a broken tag."""
        if self.fault:
            raise LazytreeError(self.fault)

    def add_tag(self, name: str, text: str) -> None:
        """Add a tag. One that is repeated with another text gets a number, as in Date2."""
        name = _standard_name(name)
        if self.tags.get(name, "") in (text, *UNKNOWN):
            self.tags[name] = text
        elif text not in UNKNOWN:
            if name in ("Result", "FEN"):
                self.fault = f"it has two {name} tags that differ"
            number = len(self.tags) if f"{name}2" in self.tags else 2
            self.tags[f"{name}{number}"] = text
            if {"Black2", "White2"} <= self.tags.keys():
                self.fault = "it has two pairs of players: end a game with no moves with a *"


def read_tagged(path: str | PathLike[str]) -> Iterator[TaggedGame]:
    """Split a file into games. A new game starts at the first tag after the last one's moves.

    A blank line may end a game that has no moves. Text before the first tag is a game of its own.
    """
    return tagged_games(read_lines(path))


def tagged_games(lines: Iterable[tuple[int, str]]) -> Iterator[TaggedGame]:
    """Like `read_tagged`, for lines and their numbers."""
    game, has_moves, in_a_comment, previous = None, False, False, 0
    for number, line in lines:
        after_a_gap, previous = number > previous + 1, number
        for text in _split_before_tags(line, in_a_comment):
            expects_tags = game is not None and game.has_tags and not in_a_comment
            tags, broken, rest = _find_tags(text, expects_tags)
            name = tags[0][0] if tags else broken.lstrip("[ ").partition(" ")[0]
            if game and name and (has_moves or _ends_without_moves(game, name, after_a_gap)):
                yield game
                game, has_moves, in_a_comment = None, False, False
            game = game or TaggedGame(number)
            for tag, value in tags:
                game.add_tag(tag, re.sub(r'\\(["\\])', r"\1", value))
            if broken:
                game.fault = f'the tag {on_one_line(broken[:40])} is not of the form [Name "text"]'
            elif rest.strip():
                game.lines[number] = rest
                rest = "{" + rest if in_a_comment else rest
                words = ANY_COMMENT.sub("", rest).strip()
                has_moves |= bool(LIKE_MOVES.search(words) if tags else words)
                in_a_comment = OPEN_COMMENT.search(rest) is not None
    if game:
        yield game


def write_tagged(tags: Mapping[str, str], lines: Iterable[str]) -> str:
    """The text of one game, with these tags above these lines.

    >>> print(write_tagged({"Black": 'A "B"'}, ["1. 11-15 *"]), end="")
    [Black "A \\"B\\""]
    1. 11-15 *
    """
    named = {_standard_name(re.sub(r"\W|^$", "_", name)): text for name, text in tags.items()}
    heading = (f'[{name} "{_escaped(text)}"]' for name, text in named.items())
    return "\n".join([*heading, *lines, ""])


def has_a_tag(line: str) -> bool:
    """Whether the line starts like a tag."""
    return STARTS_WITH_A_TAG.match(line) is not None


def on_one_line(text: str) -> str:
    """Replace line breaks and control characters by spaces, so that they cannot end a field."""
    return CONTROLS.sub(" ", text)


def _find_tags(text: str, expects_tags: bool) -> tuple[list[tuple[str, str]], str, str]:
    """The whole tags in the text, any broken tag, and the text without the whole tags."""
    tags, rest = [], text
    if has_a_tag(text):
        tags, rest, expects_tags = TAG.findall(text), TAG.sub("", text), True
    is_broken = expects_tags and BROKEN_TAG.fullmatch(rest)
    return tags, rest.strip() if is_broken else "", rest


def _ends_without_moves(game: TaggedGame, tag: str, after_a_gap: bool) -> bool:
    """Whether a game with no moves ends before this tag. A comment may stand for its moves."""
    if not game.has_tags or (game.lines and "Result" in game.tags):
        return True
    occurs_once = _standard_name(tag) in (first(game.tags, None), "Event", "Black", "White")
    return after_a_gap and occurs_once and _standard_name(tag) in game.tags


def _split_before_tags(line: str, in_a_comment: bool) -> list[str]:
    """Split a line where a tag follows moves, as it does where two files have been joined."""
    if "[" not in line[1:]:
        return [line]
    found = COMMENT_OR_TAG.finditer("{" * in_a_comment + line)
    cuts = [each.start() - in_a_comment for each in found if each["tag"]]
    parts = [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]
    stretches = split_after(parts, lambda part: part.rstrip()[-1:] not in ("]", ""))
    return ["".join(each) for each in stretches]


def _standard_name(name: str) -> str:
    return STANDARD_TAGS.get(name.lower(), name)


def _escaped(text: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", on_one_line(text))


# Movetext: the moves, and the comments, NAGs and variations among them

COMMENT, ESCAPED_LINE = r"\{[^}]*\}", r"(?:\A|\n)%.*"
NAG = r"\$[0-9]+|[!?]+"  # a numeric annotation glyph, such as $1, or its short form
NAG_OF = {
    "*": "$7", "=": "$10", "∞": "$13", "+-": "$18", "-+": "$19",
    "+=": "$14", "+/=": "$14", "⩲": "$14", "+/-": "$16", "±": "$16",
    "=+": "$15", "=/+": "$15", "⩱": "$15", "-/+": "$17", "∓": "$17",
}  # fmt: skip


class Piece(NamedTuple):
    """A stretch of the main line, and any annotation that follows it."""

    text: str
    annotation: str = ""


def split_annotations(
    lines: Mapping[int, str], remark: str, signs: str | None = None
) -> dict[int, list[Piece]]:
    """Split each line into pieces. An annotation belongs to the line on which it starts.

    The sign `remark` turns the rest of its line into a comment. `signs` is a pattern for any other
    annotations in the main line.

    >>> split_annotations({7: "e4 (d4) e5 ; even"}, remark=";")[7][:2]
    [Piece(text='e4 ', annotation='(d4)'), Piece(text=' e5 ', annotation='{even}')]
    """
    text = "\n".join(line.rstrip() for line in lines.values())
    # Hide the braces that are never closed, or each would start a search to the end of the text.
    before, brace, rest = text.rpartition("}")
    closed = before + brace + rest.replace("{", " ")
    by_row: list[list[Piece]] = [[] for _ in range(text.count("\n") + 1)]
    row = done = 0
    for start, end in [*_spans(closed, _marks(remark), signs), (len(text), len(text))]:
        *whole_lines, last = text[done:start].split("\n")
        for each in whole_lines:
            by_row[row].append(Piece(each))
            row += 1
        by_row[row].append(Piece(last, _standard(closed[start:end], remark)))
        row, done = row + text.count("\n", start, end), end
    return dict(zip(lines, by_row, strict=False))


def main_text(line: Iterable[Piece]) -> str:
    return " ".join([piece.text for piece in line])


def annotations_by_ply(game: Iterable[Piece], count: Callable[[str], int]) -> Annotations:
    """Collect the annotations by the number of moves before them. `count` counts moves."""
    found: dict[int, list[str]] = {}
    ply, passed = 0, []
    for text, annotation in game:
        passed.append(text)
        if annotation:
            ply, passed = ply + count("\n".join(passed)), []
            # A NAG or a variation refers to the last move, so before any it becomes a comment.
            is_stray = ply == 0 and not annotation.startswith("{")
            found.setdefault(ply, []).append(as_comment(annotation) if is_stray else annotation)
    return {ply: tuple(each) for ply, each in found.items()}


def numbered(moves: Sequence[str], annotations: Annotations, first_ply: int = 0) -> list[str]:
    """The movetext, split before each move number. `first_ply` is 0 at the start of a game.

    >>> numbered(["e4", "e5", "Nf3", "Nc6"], {1: ("!", "{best}")})
    ['1. e4! {best}', '1... e5', '2. Nf3 Nc6']
    """
    parts = list(annotations.get(0, ()))
    for before, move in enumerate(moves):
        pair, is_a_reply = divmod(first_ply + before, 2)
        notes = " ".join(annotations.get(before + 1, ()))
        text = move + notes if notes[:1] in ("", "!", "?") else f"{move} {notes}"
        if is_a_reply and before > 0 and not annotations.get(before):
            parts[-1] += f" {text}"
        else:
            parts.append(f"{pair + 1}{'...' if is_a_reply else '.'} {text}")
    return parts


def as_comment(text: str) -> str:
    """The text as a comment. PGN cannot escape a brace, so any in the text become parentheses.

    >>> as_comment("a {b}")
    '{a (b)}'
    """
    return "{" + text.replace("{", "(").replace("}", ")") + "}"


def _marks(remark: str) -> str:
    """A pattern for any annotation but a variation."""
    return "|".join([COMMENT, NAG, ESCAPED_LINE, f"{re.escape(remark)}.*"])


def _spans(text: str, marks: str, signs: str | None) -> list[tuple[int, int]]:
    """The start and end of each outermost annotation. An unmatched parenthesis is not one."""
    spans: list[tuple[int, int]] = []
    opened: list[tuple[int, int]] = []
    in_a_variation = re.compile(f"{marks}|[()]")
    in_the_main_line = re.compile(f"{marks}|[()]|{signs}") if signs else in_a_variation
    done = 0
    while found := (in_a_variation if opened else in_the_main_line).search(text, done):
        done = found.end()
        if found[0] == "(":
            opened.append((found.start(), len(spans)))
        elif found[0] != ")":
            spans.append(found.span())
        elif opened:
            start, outside = opened.pop()
            spans[outside:] = [(start, done)]
    return spans


def _standard(mark: str, remark: str) -> str:
    """Rewrite a sign as its NAG and a remark as a comment, since every program reads those."""
    if mark.startswith("("):
        return re.sub(_marks(remark), lambda inner: _standard(inner[0], remark), mark)
    if mark.startswith(("{", "$", "!", "?")):
        return mark
    if mark in NAG_OF:
        return NAG_OF[mark]
    words = mark.removeprefix(remark).lstrip(";").strip()
    # A `#` with nothing or only a result after it marks a mate, and is not a remark.
    is_empty = mark.lstrip().startswith("%") or words in ("", "1-0", "0-1")
    return "" if is_empty else as_comment(words)


# The tags that give a game's round, and say how it ended if the board does not

TERMINATIONS = {  # the values of the Termination tag, and what a game is then lost or drawn by
    "normal": None,
    "abandoned": "abandonment",
    "adjudication": "adjudication",
    "death": "death",
    "emergency": "emergency",
    "rules infraction": "rules infraction",
    "time forfeit": "time forfeit",
}
RESIGNED, AGREED = "resigned", "agreed drawn"
TOO_SLOW = "took more than", "gave no reply"  # how the reason for a loss on time begins


def tags_of(game: GameRecord) -> dict[str, str]:
    """The tags for a record's round, and for how it ended if that was not on the board.

    >>> tags_of(GameRecord(round=2, points=0.5, reason="drawn after 9 plies"))
    {'Round': '2', 'Termination': 'adjudication', 'Reason': 'drawn after 9 plies'}
    """
    tags = {} if game.round is None else {"Round": str(game.round)}
    if game.points is not None and game.outcome is None:
        tags["Termination"] = (
            game.tags["Termination"] if is_ended(game.tags) else _termination(game)
        )
        if game.reason is not None:
            tags["Reason"] = game.reason
    return tags


def fields_of(tags: Mapping[str, str], points: float | None = None) -> dict[str, Any]:
    """The `round` that the tags give, and `points` and `reason` for a game ended off the board.

    If MAX's `points` are given and there is no Termination, the game was resigned or agreed drawn.

    >>> fields_of({"Round": "2", "Termination": "Time forfeit"}, points=1)
    {'round': 2, 'points': 1, 'reason': 'lost by time forfeit'}
    """
    is_a_number = re.fullmatch("0|[1-9][0-9]{,17}", tags.get("Round", ""))
    fields: dict[str, Any] = {"round": int(tags["Round"])} if is_a_number else {}
    return (
        fields if points is None else fields | {"points": points, "reason": _reason(tags, points)}
    )


def is_ended(tags: Mapping[str, str]) -> bool:
    """Whether the Termination says that the game is over, whatever the board says."""
    return tags.get("Termination", "").lower() in TERMINATIONS


def is_refereed(tags: Mapping[str, str]) -> bool:
    """Whether a referee ended the game, as `tags_of` shows by adding a Reason."""
    return is_ended(tags) and "Reason" in tags


def _termination(game: GameRecord) -> str:
    if game.reason in (RESIGNED, AGREED):
        return "normal"
    if game.forfeiter is None:
        return "adjudication"
    return "time forfeit" if (game.reason or "").startswith(TOO_SLOW) else "rules infraction"


def _reason(tags: Mapping[str, str], points: float) -> str:
    if is_refereed(tags):
        return tags["Reason"]
    if cause := TERMINATIONS.get(tags.get("Termination", "").lower()):
        return f"{'drawn' if points == 0.5 else 'lost'} by {cause}"
    return AGREED if points == 0.5 else RESIGNED
