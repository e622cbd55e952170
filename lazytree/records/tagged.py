"""What PGN and its kin, such as PDN, share: games that open with tags like [Event "Final"]."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from os import PathLike

from attrs import Factory, define, evolve
from more_itertools import first, flatten, split_after

from lazytree.errors import LazytreeError
from lazytree.records.movetext import Annotations, by_ply, main_text, pieces
from lazytree.storage.text import read_lines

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
