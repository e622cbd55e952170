"""Drawing a tree or the search of one, for a file or a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import frozen
from more_itertools import consume

from lazytree.counts import Counts
from lazytree.errors import LazytreeError, require_count, require_extra
from lazytree.parts import as_written
from lazytree.pictures.panels import Panel
from lazytree.pictures.sketch import sketch
from lazytree.pictures.svg import document
from lazytree.pictures.text import as_dot, as_text
from lazytree.pictures.tikz import as_tikz
from lazytree.search.result import Result
from lazytree.storage.files import write_atomically
from lazytree.tracing.knowledge import Place
from lazytree.tracing.narration import move_text, number_text
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record
from lazytree.tree import Tree
from lazytree.wording import Element, as_html, as_xml, count_text, one_line, tag

# --- The kinds of file that a drawing can be saved as.

DRAWN = {".svg": "svg", ".pdf": "pdf", ".png": "png", ".tex": "tikz", ".tikz": "tikz"}
FORMS = DRAWN | {".dot": "dot", ".gv": "dot", ".txt": "text"}


def form_of(path: str | PathLike[str], forms: dict[str, str]) -> str:
    if (form := forms.get(Path(path).suffix.lower())) is None:
        raise LazytreeError(f"cannot draw {path}: its name must end in {', '.join(forms)}")
    return form


def require_form(form: str) -> None:
    if form in ("pdf", "png"):
        require_extra(f"a {form.upper()} picture", "plot", "matplotlib")


def encoded(document: Element, form: str) -> bytes:
    """The content of a file of one of the `DRAWN` forms."""
    if form in ("svg", "tikz"):
        return (as_tikz(document) if form == "tikz" else as_xml(document) + "\n").encode()
    require_form(form)
    from lazytree.pictures.printing import as_png

    return as_png(document) if form == "png" else pages([document])


def pages(documents: Iterable[Element]) -> bytes:
    """One PDF, with a page for each."""
    require_form("pdf")
    from lazytree.pictures.printing import as_pdf

    return as_pdf(documents)


# --- Drawing a tree, or the search of one.

SHOWN = 200
NOTEBOOK_WIDTH = 900


def draw(
    start: Any, *steps: Any, title: str | None = None, shown: int = SHOWN, limit: int = TRACE_LIMIT
) -> Picture:
    """Draw the tree that `pipe(start, *steps)` gives, or if the steps end in a search, that search.

    What the search never built is drawn as ghosts. Past `shown` nodes, subtrees are folded, so the
    tree may be infinite. A search of more than `limit` boards is refused. No `Counts` changes.

    >>> from lazytree import alphabeta, from_nested
    >>> print(draw([3, [2, 4]], from_nested, alphabeta()))
    from_nested, alphabeta()
    value 3, 4 built, 2 evaluated
    ▲ 3 (−∞, ∞)
    ┝━━ 0: □ 3
    └── 1: ▼ ≤2 (3, ∞)
        ├── 0: □ 2
        └╳┄ 1: □ 4
    <BLANKLINE>
    ▲ MAX   ▼ MIN   ━━ best line   ╳ cut   ┄┄ never built
    (α, β): the window on entry
    """
    require_count("shown", shown, least=1)
    title = one_line(written(steps) if title is None else title)
    return picture_of(record(start, steps, limit), title, shown)


def picture_of(recording: Recording, title: str, shown: int) -> Picture:
    if isinstance(recording.result, Tree):
        return Picture((Panel(title, "", sketch(recording.tree, shown)),))
    return Picture((search_panel(recording, title, shown),))


@frozen(repr=False)
class Picture:
    """What `draw` gives. It prints as text, and shows as SVG in a notebook."""

    panels: tuple[Panel, ...]
    remarks: tuple[str, ...] = ()  # drawn below the key, as the questions of a quiz are

    def beside(self, other: Picture) -> Picture:
        """Both, side by side. In a drawing wider than a slide, one stands above the other."""
        return Picture(self.panels + other.panels, self.remarks + other.remarks)

    def text(self) -> str:
        """As it prints."""
        return as_text(self.panels)

    def svg(self) -> str:
        """A whole SVG document."""
        return content_of(self, "svg").decode()

    def dot(self) -> str:
        """For Graphviz."""
        return as_dot(self.panels)

    def tikz(self) -> str:
        """A file for LaTeX to `\\input`, which also compiles on its own."""
        return content_of(self, "tikz").decode()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the form that the name's ending asks for.

        That is `.svg`, `.tex` or `.tikz`, `.dot` or `.gv`, `.txt`, and with the plot extra `.pdf`
        or `.png`.
        """
        write_atomically(Path(path), content_of(self, form_of(path, FORMS)))

    __repr__ = text

    def _repr_svg_(self) -> str:
        return encoded(document(self.panels, self.remarks, NOTEBOOK_WIDTH), "svg").decode()


def content_of(picture: Picture, form: str) -> bytes:
    if form in ("text", "dot"):
        return (picture.text() if form == "text" else picture.dot()).encode()
    return encoded(document(picture.panels, picture.remarks), form)


def search_panel(recording: Recording, title: str, shown: int) -> Panel:
    root, counts, result = Place(), Counts.of(recording.events), recording.result
    consume(map(root.learn, recording.last_events))
    # A search that never asks a leaf for its children has no evaluations to count.
    seen = f"{counts.evaluated:,} evaluated" if counts.evaluated else f"{counts.visited:,} visited"
    work = f"{counts.built:,} built, {seen}"
    if isinstance(result, int | float) and not isinstance(result, bool) and root.turn:
        result = Result(result, line=())
    if not isinstance(result, Result):
        return Panel(title, work, sketch(recording.tree, shown, root))
    top = sketch(recording.tree, shown, root, result.line)
    return Panel(title, f"value {number_text(result.value)}, {work}", top)


def written(steps: Sequence[Any]) -> str:
    return ", ".join(map(as_written, steps))


# --- Results and comparisons as HTML tables, for Jupyter.

LEFT = "text-align:left"
BAR = "display:inline-block;height:.9em;background:#3b82f6;border-radius:2px"


def result_html(result: Result) -> str:
    """A row for the result, or one for each move of its ranking."""
    depth = "" if result.depth is None else f"depth {result.depth}"
    caption = f"{depth}, solved".lstrip(", ") if result.solved else depth
    rows = [
        [
            tag("td", tag("b", number_text(each.value))),
            _text("outcome" if each.decided else "estimate"),
            tag("td", *(_chip(move_text(move)) for move in each.line), style=LEFT),
        ]
        for each in result.ranking or [result]
    ]
    return _table(["value for MAX", "kind", "line"], rows, caption)


def comparison_html(rows: Sequence[Mapping[str, Any]]) -> str:
    """The rows of `compare`, with a bar for the boards built."""
    most = max((row["built"] or 1 for row in rows), default=1)
    cells = [
        [
            _text(str(row["pipeline"])),
            *(tag("td", text) for text in _figures(row)),
            tag("td", _bar((row["built"] or 0) / most), style=LEFT),
        ]
        for row in rows
    ]
    numbers = ["depth", "value", "move", "seconds", "evaluated", "visited", "built"]
    return _table(["pipeline", *numbers, ""], cells)


def _bar(share: float) -> Element:
    return tag("span", style=f"{BAR};width:{12 * share:.2f}em")


def _figures(row: Mapping[str, Any]) -> list[str]:
    counts = (count_text(row[name]) for name in ("evaluated", "visited", "built"))
    found = count_text(row["depth"]), number_text(row["value"]), row["move"] or ""
    return [*found, f"{row['seconds']:.3f}", *counts]


def _table(headings: Sequence[str], rows: Sequence[Sequence[Element]], caption: str = "") -> str:
    words = ("pipeline", "kind", "line")
    head = tag("tr", *(tag("th", each, style=LEFT if each in words else None) for each in headings))
    body = tag("tbody", *(tag("tr", *cells) for cells in rows))
    captions = [tag("caption", caption)] if caption else []
    return as_html(tag("table", *captions, tag("thead", head), body, class_="tex2jax_ignore"))


def _text(text: str) -> Element:
    return tag("td", text, style=LEFT)


def _chip(text: str) -> Element:
    frame = "border:1px solid #9aa5b1;border-radius:4px;padding:0 .35em;margin-right:.25em"
    return tag("span", text, style=f"display:inline-block;{frame}")
