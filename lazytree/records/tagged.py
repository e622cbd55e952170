"""What PGN and its kin, such as PDN, share: games that open with tags like [Event "Final"]."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike

from attrs import Factory, define
from more_itertools import first, flatten

from lazytree.errors import LazytreeError
from lazytree.records.movetext import Annotations, by_ply, main_text, pieces
from lazytree.storage.files import read_lines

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
FIRST_MOVE, OPEN_COMMENT = re.compile(r"\b1\s?\."), re.compile(r"\{[^{}]*$")
CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


@define
class TaggedGame:
    """One game as it is written: the line on which it starts, its tags, and its other lines."""

    line: int
    tags: dict[str, str] = Factory(dict)
    lines: dict[int, str] = Factory(dict)
    annotations: Annotations = Factory(dict)

    def main_line(self, remark: str) -> dict[int, str]:
        """The lines without comments, variations, and whatever follows the sign of a `remark`."""
        return {at: main_text(line) for at, line in pieces(self.lines, remark).items()}

    def parted(self, remark: str, count: Callable[[str], int]) -> "TaggedGame":
        """With its main line for `lines`, and the rest as `annotations`. `count` counts moves."""
        lines = pieces(self.lines, remark)
        main = {at: main_text(line) for at, line in lines.items()}
        return TaggedGame(self.line, self.tags, main, by_ply(flatten(lines.values()), count))

    def require_whole_tags(self) -> None:
        """Refuse a game that had a broken tag."""
        if broken := first((name for name in self.tags if name.startswith("[")), None):
            shown = on_one_line(broken[:40])
            raise LazytreeError(f'the tag {shown} is not of the form [Name "text"]')


def read_tagged(path: str | PathLike[str]) -> Iterator[TaggedGame]:
    """A game starts at the first tag after some moves, or at a tag that the last game has had.

    A broken tag counts too, with all its text for a name, so that it spoils no other game. Any text
    before the first tag comes as a game with none.
    """
    game, has_moves, in_a_comment = None, False, False
    for line, text in read_lines(path):
        tags, rest = (TAG.findall(text), TAG.sub("", text)) if SIGN.match(text) else ([], text)
        expects_tags = SIGN.match(text) or (game and game.tags and not in_a_comment)
        if expects_tags and BROKEN_TAG.fullmatch(rest):
            tags, rest = [*tags, (rest.strip(), "")], ""
        for name, value in tags:
            name = _usual(name)
            if game is None or has_moves or name in game.tags:
                yield from [game] if game else []
                game, has_moves, in_a_comment = TaggedGame(line), False, False
            game.tags[name] = re.sub(r'\\(["\\])', r"\1", value)
        if rest.strip():
            game = game or TaggedGame(line)
            game.lines[line] = rest
            has_moves = has_moves or not tags or FIRST_MOVE.search(rest) is not None
            in_a_comment = OPEN_COMMENT.search("{" * in_a_comment + rest) is not None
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


def _usual(name: str) -> str:
    return USUAL_TAGS.get(name.lower(), name)


def _escaped(text: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", on_one_line(text))
