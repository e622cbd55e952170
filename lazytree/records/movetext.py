"""PGN's movetext: numbered moves, and among them the comments, NAGs and variations."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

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
