"""PGN and its kin, such as PDN: games that have tags, and then numbered moves."""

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

# --- PGN's movetext: numbered moves, and among them the comments, NAGs and variations.

Annotations = Mapping[int, tuple[str, ...]]
"""Such as `"{best}"`, `"$1"` and `"(1. d4 d5)"`, by the number of moves before them."""

COMMENT, NAG, ESCAPE = r"\{[^}]*\}", r"\$[0-9]+|[!?]+", r"(?:\A|\n)%.*"
NAG_OF = {
    sign: f"${number}"
    for number, signs in {
        7: "*", 10: "=", 13: "∞", 14: "+= +/= ⩲", 15: "=+ =/+ ⩱", 16: "+/- ±", 17: "-/+ ∓",
        18: "+-", 19: "-+",
    }.items()
    for sign in signs.split()
}  # fmt: skip


class Piece(NamedTuple):
    """A stretch of the main line, and the annotation that follows it, if one does."""

    text: str
    annotation: str = ""


def pieces(
    lines: Mapping[int, str], remark: str, signs: str | None = None
) -> dict[int, list[Piece]]:
    """The pieces of each line. An annotation belongs to the line on which it starts.

    A `remark` makes a comment of the rest of its line, and `signs` finds the main line's others.

    >>> pieces({7: "e4 (d4) e5 ; even"}, remark=";")[7][:2]
    [Piece(text='e4 ', annotation='(d4)'), Piece(text=' e5 ', annotation='{even}')]
    """
    text = "\n".join(line.rstrip() for line in lines.values())
    # Hiding the braces that are never closed spares a search to the end from each of them.
    before, brace, rest = text.rpartition("}")
    closed = before + brace + rest.replace("{", " ")
    marks = "|".join([COMMENT, NAG, ESCAPE, f"{re.escape(remark)}.*"])

    def standard(annotation: str) -> str:
        if annotation.startswith("("):
            return re.sub(marks, lambda found: standard(found[0]), annotation)
        return _standard(annotation, remark)

    cut: list[list[Piece]] = [[]]
    done = 0
    for start, end in [*_spans(closed, marks, signs), (len(text), len(text))]:
        *whole, last = text[done:start].split("\n")
        for each in whole:
            cut[-1].append(Piece(each))
            cut.append([])
        cut[-1].append(Piece(last, standard(closed[start:end])))
        cut.extend([] for _ in range(text.count("\n", start, end)))
        done = end
    return dict(zip(lines, cut, strict=False))


def main_text(line: Iterable[Piece]) -> str:
    return " ".join([piece.text for piece in line])


def by_ply(game: Iterable[Piece], count: Callable[[str], int]) -> Annotations:
    """The annotations of a game's pieces, given how to `count` the moves in a text."""
    found: dict[int, list[str]] = {}
    ply, passed = 0, []
    for text, annotation in game:
        passed.append(text)
        if annotation:
            ply, passed = ply + count("\n".join(passed)), []
            # A NAG or a variation is of the move before it. With none, it can only be a comment.
            is_stray = ply == 0 and not annotation.startswith("{")
            found.setdefault(ply, []).append(as_comment(annotation) if is_stray else annotation)
    return {ply: tuple(each) for ply, each in found.items()}


def numbered(moves: Sequence[str], annotations: Annotations, first_ply: int = 0) -> list[str]:
    """The movetext, cut before each move's number. `first_ply` is 0 for the first of pair 1.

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
    """The text between braces. PGN cannot quote a brace, so those in it become parentheses.

    >>> as_comment("a {b}")
    '{a (b)}'
    """
    return "{" + text.replace("{", "(").replace("}", ")") + "}"


def _spans(text: str, marks: str, signs: str | None) -> list[tuple[int, int]]:
    """Where each annotation starts and ends. A parenthesis with no partner starts none."""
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
    """A sign as its NAG and a remark as a comment, which every program reads."""
    if mark.startswith(("{", "$", "!", "?")):
        return mark
    if mark in NAG_OF:
        return NAG_OF[mark]
    words = mark.removeprefix(remark).lstrip(";").strip()
    # The `#` of a mate is no remark, with or without a result after it.
    is_void = mark.lstrip().startswith("%") or words in ("", "1-0", "0-1")
    return "" if is_void else as_comment(words)


# --- The tags that give a game's round, and say why it ended when the board does not.

# The values of PGN's Termination tag that end a game, and what the game is then lost or drawn by.
CAUSES = {
    "normal": None,
    "abandoned": "abandonment",
    "adjudication": "adjudication",
    "death": "death",
    "emergency": "emergency",
    "rules infraction": "rules infraction",
    "time forfeit": "time forfeit",
}
RESIGNED, AGREED = "resigned", "agreed drawn"
TOO_SLOW = re.compile("took more than|gave no reply")  # as the arena and the engines put it


def tags_of(game: GameRecord) -> dict[str, str]:
    """The record's Round, and the Termination and Reason of a result that has no `outcome`.

    >>> tags_of(GameRecord(round=2, points=0.5, reason="drawn after 9 plies"))
    {'Round': '2', 'Termination': 'adjudication', 'Reason': 'drawn after 9 plies'}
    """
    tags = {} if game.round is None else {"Round": str(game.round)}
    if game.points is not None and game.outcome is None:
        tags["Termination"] = game.tags["Termination"] if is_ended(game.tags) else _cause(game)
        tags |= {} if game.reason is None else {"Reason": game.reason}
    return tags


def fields_of(tags: Mapping[str, str], points: float | None = None) -> dict[str, Any]:
    """The record's `round`, and its `points` and `reason` if it was ended off the board.

    A game that has MAX's `points` and no Termination was resigned or agreed drawn.

    >>> fields_of({"Round": "2", "Termination": "Time forfeit"}, points=1)
    {'round': 2, 'points': 1, 'reason': 'lost by time forfeit'}
    """
    is_a_number = re.fullmatch("0|[1-9][0-9]{,17}", tags.get("Round", ""))
    fields: dict[str, Any] = {"round": int(tags["Round"])} if is_a_number else {}
    return fields if points is None else fields | {"points": points, "reason": _why(tags, points)}


def is_ended(tags: Mapping[str, str]) -> bool:
    """Whether the Termination says that the game is over, whatever the board says."""
    return tags.get("Termination", "").lower() in CAUSES


def is_stopped(tags: Mapping[str, str]) -> bool:
    """Whether they say, as `tags_of` does, that the result is a referee's."""
    return is_ended(tags) and "Reason" in tags


def _cause(game: GameRecord) -> str:
    if game.reason in (RESIGNED, AGREED):
        return "normal"
    if game.forfeiter is None:
        return "adjudication"
    return "time forfeit" if TOO_SLOW.match(game.reason or "") else "rules infraction"


def _why(tags: Mapping[str, str], points: float) -> str:
    if is_stopped(tags):
        return tags["Reason"]
    if cause := CAUSES.get(tags.get("Termination", "").lower()):
        return f"{'drawn' if points == 0.5 else 'lost'} by {cause}"
    return AGREED if points == 0.5 else RESIGNED


# --- What PGN and its kin, such as PDN, share: games that open with tags like [Event "Final"].

SIGN = re.compile(r'^\s*\[\s*\w+\s+["“]')
TAG = re.compile(
    r"""\[\s*(\w+)\s+["“]
        ( (?<=") (?:[^"\\]|\\.)*+ | .*? )  # as the standard quotes it, or else as people do
        ["”]\s*\] (?=\s*(?:\[\s*\w+\s+["“]|[^"]*$))""",
    re.VERBOSE,
)
BROKEN_TAG = re.compile(r"\s*\[\s*\w[^{}]*")
USUAL_TAGS = {
    name.lower(): name
    for name in (
        *("Event", "Site", "Date", "Round", "Black", "Red", "White", "Result"),
        *("FEN", "SetUp", "GameType", "Variant"),
    )
}
UNKNOWN = "", "?", "*"
LIKE_MOVES = re.compile(r"\b1\s?\.|[a-z][0-9]|[0-9]-[0-9]|\*$")
OPEN_COMMENT = re.compile(r"\{[^{}]*$")
NO_MOVES = re.compile(r"\{[^}]*\}?|^%.*|(?:;|(?<!\S)#).*")
ASIDE_OR_TAG = re.compile(rf'{NO_MOVES.pattern}|(?P<tag>\[\s*\w+\s+["“](?:[^"”\\]|\\.)*+)')
CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


@define
class TaggedGame:
    """One game as it is written: the line on which it starts, its tags, and its other lines."""

    line: int
    tags: dict[str, str] = Factory(dict)
    lines: dict[int, str] = Factory(dict)
    annotations: Annotations = Factory(dict)
    fault: str | None = None

    @property
    def is_headed(self) -> bool:
        """Whether it has a tag, if only a broken one."""
        return bool(self.tags or self.fault)

    def main_line(self, remark: str) -> dict[int, str]:
        """The lines without comments, variations, and whatever follows the sign of a `remark`."""
        return {at: main_text(line) for at, line in pieces(self.lines, remark).items()}

    def parted(self, remark: str, count: Callable[[str], int]) -> "TaggedGame":
        """With its main line for `lines`, and the rest as `annotations`. `count` counts moves."""
        lines = pieces(self.lines, remark)
        main = {at: main_text(line) for at, line in lines.items()}
        return evolve(self, lines=main, annotations=by_ply(flatten(lines.values()), count))

    def require_whole_tags(self) -> None:
        """Refuse a game that has a `fault`, such as a broken tag."""
        if self.fault:
            raise LazytreeError(self.fault)

    def add_tag(self, name: str, text: str) -> None:
        """A tag that comes again with another text is kept under a number, as in Date2."""
        name = _usual(name)
        if self.tags.get(name, "") in (text, *UNKNOWN):
            self.tags[name] = text
        elif text not in UNKNOWN:
            if name in ("Result", "FEN"):
                self.fault = f"it has two {name} tags that differ"
            self.tags[f"{name}{len(self.tags) if f'{name}2' in self.tags else 2}"] = text
            if {"Black2", "White2"} <= self.tags.keys():
                self.fault = "it has two pairs of players: end a game with no moves with a *"


def read_tagged(path: str | PathLike[str]) -> Iterator[TaggedGame]:
    """A game ends where its moves end, so the next starts at the first tag after them.

    A blank line may end a game with no moves. Any text before the file's first tag comes as a game
    with none.
    """
    return tagged_games(read_lines(path))


def tagged_games(lines: Iterable[tuple[int, str]]) -> Iterator[TaggedGame]:
    game, has_moves, in_a_comment, last_line = None, False, False, 0
    for line, whole in lines:
        for text in _unglued(whole, in_a_comment):
            tags, broken, rest = _parts(text, bool(game and game.is_headed and not in_a_comment))
            name = tags[0][0] if tags else broken.lstrip("[ ").partition(" ")[0]
            if game is None or (name and (has_moves or _is_over(game, name, line > last_line + 1))):
                yield from [game] if game else []
                game, has_moves, in_a_comment = TaggedGame(line), False, False
            for tag, value in tags:
                game.add_tag(tag, re.sub(r'\\(["\\])', r"\1", value))
            if broken:
                game.fault = f'the tag {on_one_line(broken[:40])} is not of the form [Name "text"]'
            elif rest.strip():
                game.lines[line] = rest
                bare = NO_MOVES.sub("", rest := "{" * in_a_comment + rest).strip()
                has_moves = has_moves or bool(LIKE_MOVES.search(bare) if tags else bare)
                in_a_comment = OPEN_COMMENT.search(rest) is not None
        last_line = line
    yield from [game] if game else []


def write_tagged(tags: Mapping[str, str], lines: Iterable[str]) -> str:
    """One game's text.

    >>> print(write_tagged({"Black": 'A "B"'}, ["1. 11-15 *"]), end="")
    [Black "A \\"B\\""]
    1. 11-15 *
    """
    named = {_usual(re.sub(r"\W|^$", "_", name)): text for name, text in tags.items()}
    heading = (f'[{name} "{_escaped(text)}"]' for name, text in named.items())
    return "\n".join([*heading, *lines, ""])


def has_a_tag(line: str) -> bool:
    """Whether it starts as a tag does."""
    return SIGN.match(line) is not None


def on_one_line(text: str) -> str:
    """With a space for each line break or control character, so that it cannot end a field."""
    return CONTROLS.sub(" ", text)


def _parts(text: str, expects_tags: bool) -> tuple[list[tuple[str, str]], str, str]:
    """The tags that the text has, a broken one, and all that is no whole tag."""
    if "[" not in text:
        return [], "", text
    tags, rest = (TAG.findall(text), TAG.sub("", text)) if SIGN.match(text) else ([], text)
    is_broken = (expects_tags or SIGN.match(text)) and BROKEN_TAG.fullmatch(rest)
    return tags, rest.strip() if is_broken else "", rest


def _is_over(game: TaggedGame, tag: str, after_a_gap: bool) -> bool:
    """Whether a game with no moves ends before this tag. A comment may stand for its moves."""
    if not game.is_headed or (game.lines and "Result" in game.tags):
        return True
    is_single = _usual(tag) in (first(game.tags, None), "Event", "Black", "White")
    return after_a_gap and is_single and _usual(tag) in game.tags


def _unglued(line: str, in_a_comment: bool) -> list[str]:
    """Cut before each tag that follows moves, as joining files with no last line break makes."""
    if "[" not in line[1:]:
        return [line]
    found = ASIDE_OR_TAG.finditer("{" * in_a_comment + line)
    cuts = [each.start() - in_a_comment for each in found if each["tag"]]
    parts = [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]
    stretches = split_after(parts, lambda part: part.rstrip()[-1:] not in ("]", ""))
    return ["".join(each) for each in stretches]


def _usual(name: str) -> str:
    return USUAL_TAGS.get(name.lower(), name)


def _escaped(text: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", on_one_line(text))
