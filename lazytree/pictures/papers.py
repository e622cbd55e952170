"""Exam papers of equal difficulty: their pages, their keys, and the folder that holds them."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from io import StringIO
from os import PathLike
from pathlib import Path
from secrets import randbelow
from textwrap import wrap
from xml.etree.ElementTree import Element

from attrs import frozen

from lazytree.errors import LazytreeError, LimitError
from lazytree.markup import tag
from lazytree.pictures import palette
from lazytree.pictures.picture import DRAWN, SHOWN, encoded, pdf_of, search_panel
from lazytree.pictures.sketch import Panel, sketch
from lazytree.pictures.svg import LINE, block_of, label, on_paper
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import from_nested
from lazytree.storage.files import make_folder, remove, unless_forced, write_atomically
from lazytree.tracing.quizzes import Answers, Difficulty, answers, fair_trees, questions, shape_of
from lazytree.tracing.trace import Recording, record
from lazytree.wording import one_line

TITLE, _ANSWERS = "Alpha-beta search", "keys/answers.csv"
_LONGEST_TITLE, _TITLE_LINE = 200, 56  # in letters
A4, _LETTER_LENGTH, _MARGIN = (793.7, 1122.5), 1056, 52
_SMALLEST_UPRIGHT = 0.72
"""A tree that would have to shrink to less than this has its page turned on its side."""


def fair_papers(
    count: int,
    *,
    depth: int | None = None,
    branching: int | Sequence[int] | None = None,
    seed: int | None = None,
    title: str = TITLE,
) -> Papers:
    """`count` different exercises in alpha-beta, of one shape and one difficulty.

    `branching` is one number, or one for each ply. The difficulty depends only on the shape, and
    a larger `count` only adds papers at the end. A known `seed` would give the exam away, so by
    default one is drawn, and kept with the answers.

    >>> papers = fair_papers(3, depth=2, branching=3, seed=1)
    >>> len(papers.trees), papers.difficulty.evaluated < 9, papers.patterns > 1
    (3, True, True)
    """
    if len(title) > _LONGEST_TITLE:
        raise LimitError(f"a title may have {_LONGEST_TITLE} characters, and this has {len(title)}")
    seed = randbelow(10**9) if seed is None else seed
    trees, difficulty, patterns = fair_trees(count, shape_of(depth, branching), seed)
    searches = tuple(record(tree, [from_nested, alphabeta()]) for tree in trees)
    return Papers(
        one_line(title, _LONGEST_TITLE), seed, tuple(trees), difficulty, patterns, searches
    )


@frozen(repr=False)
class Papers:
    """What `fair_papers` gives: the `trees` as text, and how many `patterns` of cuts they have."""

    title: str
    seed: int
    trees: tuple[str, ...]
    difficulty: Difficulty
    patterns: int
    _searches: tuple[Recording, ...]

    def csv(self) -> str:
        """The answers as CSV. Names and brackets stop a spreadsheet reading a cell as a date."""
        writer = csv.writer(text := StringIO(), lineterminator="\n")
        writer.writerow(
            ["paper", "value", "best_move", "leaves_evaluated", "cut_off", "tree", "seed"]
        )
        for number, search in enumerate(self._searches, start=1):
            value, move, leaves, cut_off = answers(search)
            listed = f"[{', '.join(leaves)}]", ", ".join(cut_off)
            writer.writerow([number, value, move.split()[-1], *listed, search.start, self.seed])
        return text.getvalue()

    def save(self, folder: str | PathLike[str], form: str = "pdf", *, force: bool = False) -> None:
        """Write `papers`, and beside it `keys` with `answers.csv`. Only `force` replaces a set.

        A `pdf` has a page for each paper. As `svg`, `png` or `tikz`, each has a file of its own.
        """
        suffixes = {each: suffix for suffix, each in reversed(DRAWN.items())}
        if form not in suffixes:
            raise LazytreeError(f"form must be one of {', '.join(sorted(suffixes))}, not {form!r}")
        encoded(next(self._pages(is_key=False)), form)  # any refusal comes before any removal
        others = [] if self._continues(folder) else saved_files(Path(folder))
        with unless_forced(force):
            if others:
                raise LazytreeError(
                    f"{others[0]} is of other papers, or of more: name another folder, "
                    "or add to them with the `seed` in their answers.csv"
                )
        for kind in "papers", "keys":
            make_folder(Path(folder, kind))
        for stale in others:
            remove(stale)
        write_atomically(Path(folder, _ANSWERS), self.csv().encode())
        for kind in "paper", "key":
            home, documents = Path(folder, f"{kind}s"), self._pages(is_key=kind == "key")
            if form == "pdf":
                write_atomically(home / f"{kind}s.pdf", pdf_of(documents))
                continue
            for number, page in enumerate(documents, start=1):
                write_atomically(home / f"{kind}-{number:03}{suffixes[form]}", encoded(page, form))

    def _continues(self, folder: str | PathLike[str]) -> bool:
        """Whether the answers there are those of these papers, or of the first of them."""
        sheet = Path(folder, _ANSWERS)
        return sheet.is_file() and self.csv().encode().startswith(sheet.read_bytes() or b"?")

    def _pages(self, is_key: bool) -> Iterator[Element]:
        for number, search in enumerate(self._searches, start=1):
            top = search_panel(search, "", SHOWN).top if is_key else sketch(search.tree, SHOWN)
            heading = f"Key to paper {number}" if is_key else f"Paper {number}"
            yield _page(
                self.title, heading, Panel("", "", top), answers(search) if is_key else None
            )

    def __repr__(self) -> str:
        return f"<{len(self.trees)} papers: {self.difficulty}>"


def saved_files(folder: Path) -> list[Path]:
    """The files in the folder that have names such as `Papers.save` writes."""
    numbered = (f"{kind}s/{kind}-{'[0-9]' * 3}{end}" for kind in ("paper", "key") for end in DRAWN)
    names = _ANSWERS, "papers/papers.pdf", "keys/keys.pdf", *numbered
    return [path for name in names for path in sorted(folder.glob(name))]


def _page(title: str, heading: str, panel: Panel, key: Answers | None) -> Element:
    """An A4 page, with margins wide enough that it also prints on Letter paper."""
    tree = block_of([panel])
    is_upright = not key and (A4[0] - 2 * _MARGIN) / tree.width >= _SMALLEST_UPRIGHT
    width, height = A4 if is_upright else A4[::-1]
    right, bottom = (min(each, _LETTER_LENGTH) - _MARGIN for each in (width, height))
    spacing = 72 if is_upright else 50
    asked = _questions(panel, key, right, spacing)
    lines = wrap(title, _TITLE_LINE) or [""]
    under = _MARGIN + 6 + 24 * len(lines)  # the line of the heading and the name
    top, below = under + 26, 3 * spacing + 1.5 * LINE
    scale = min(1, (right - _MARGIN) / tree.width, (bottom - top - below - LINE) / tree.height)
    placed = f"translate({(_MARGIN + right - scale * tree.width) / 2:.1f} {top}) scale({scale:.3f})"
    name = [] if key else [label("Name", right - 330, under), _rule(right - 280, under + 7, right)]
    bold = {"font_size": 18, "font_weight": "bold"}
    content = [
        *(label(line, _MARGIN, _MARGIN + 2 + 24 * row, **bold) for row, line in enumerate(lines)),
        label(heading, _MARGIN, under, font_size=16),
        *name,
        tag("g", *asked, transform=f"translate(0 {top + scale * tree.height + 1.5 * LINE:.1f})"),
    ]
    drawn = tag("g", *tree.elements, transform=placed)
    return on_paper(width, height, heading, tag("g", *content, text_anchor="start"), drawn)


def _questions(panel: Panel, key: Answers | None, right: float, spacing: int) -> Iterator[Element]:
    """The questions, each above its answer or a line to write the answer on."""
    rubric, *asked = questions(panel.top.tree.value)
    yield label(rubric, _MARGIN, 0, font_size=13)
    for row, question in enumerate(asked):
        y = 30 + row * spacing
        yield label(question, _MARGIN, y)
        if key:
            yield label(key.texts()[row], _MARGIN + 18, y + LINE, font_weight="bold")
        else:
            yield _rule(_MARGIN + 18, y + spacing - 20, right)


def _rule(left: float, y: float, right: float) -> Element:
    return tag("path", d=f"M{left:g} {y:g}L{right:g} {y:g}", stroke=palette.EDGE, stroke_width=0.8)
