"""Drawing a tree or the search of one, for a file or a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from xml.etree.ElementTree import Element

from attrs import frozen

from lazytree.counts import Counts
from lazytree.errors import LazytreeError, require_count, require_extra
from lazytree.markup import as_xml
from lazytree.parts import as_written
from lazytree.pictures.sketch import Panel, sketch
from lazytree.pictures.svg import document
from lazytree.pictures.text import as_dot, as_text
from lazytree.pictures.tikz import as_tikz
from lazytree.search.result import Result
from lazytree.storage.files import write_atomically
from lazytree.tracing.knowledge import tree_of_events
from lazytree.tracing.narration import number_text
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record
from lazytree.tree import Tree
from lazytree.wording import one_line

SHOWN = 200
_NOTEBOOK_WIDTH = 900


def draw(
    start: object,
    *steps: object,
    title: str | None = None,
    shown: int = SHOWN,
    limit: int = TRACE_LIMIT,
) -> Picture:
    """Draw the tree that `pipe(start, *steps)` gives, or if the steps end in a search, that search.

    Nodes that the search never built are dashed. Past `shown` nodes, subtrees are folded, so the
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
        """Both pictures side by side, or one above the other if that is too wide for a slide."""
        return Picture(self.panels + other.panels, self.remarks + other.remarks)

    def text(self) -> str:
        """The picture as plain text, which is how it prints."""
        return as_text(self.panels)

    def svg(self) -> str:
        """A whole SVG document."""
        return content_of(self, "svg").decode()

    def dot(self) -> str:
        """The picture in Graphviz's DOT language."""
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
        return encoded(document(self.panels, self.remarks, _NOTEBOOK_WIDTH), "svg").decode()


def search_panel(recording: Recording, title: str, shown: int) -> Panel:
    """The searched tree, with a summary of the search's value and its work."""
    root, counts = tree_of_events(recording.last_events), Counts.of(recording.events)
    # A search that never asks a leaf for its children has no evaluations to count.
    seen = f"{counts.evaluated:,} evaluated" if counts.evaluated else f"{counts.visited:,} visited"
    summary, result = f"{counts.built:,} built, {seen}", recording.result
    if isinstance(result, Result):
        summary = f"value {number_text(result.value)}, {summary}"
    elif isinstance(result, int | float) and not isinstance(result, bool) and root.turn:
        summary = f"value {number_text(result)}, {summary}"
    return Panel(title, summary, sketch(recording.tree, shown, root, recording.line))


def written(steps: Sequence[object]) -> str:
    return ", ".join(map(as_written, steps))


# File formats

DRAWN = {".svg": "svg", ".pdf": "pdf", ".png": "png", ".tex": "tikz", ".tikz": "tikz"}
FORMS = DRAWN | {".dot": "dot", ".gv": "dot", ".txt": "text"}


def form_of(path: str | PathLike[str], forms: dict[str, str]) -> str:
    if (form := forms.get(Path(path).suffix.lower())) is None:
        raise LazytreeError(f"cannot draw {path}: its name must end in {', '.join(forms)}")
    return form


def require_form(form: str) -> None:
    if form in ("pdf", "png"):
        require_extra(f"a {form.upper()} picture", "plot", "matplotlib")


def content_of(picture: Picture, form: str) -> bytes:
    if form in ("text", "dot"):
        return (picture.text() if form == "text" else picture.dot()).encode()
    return encoded(document(picture.panels, picture.remarks), form)


def encoded(document: Element, form: str) -> bytes:
    """The content of a file of one of the `DRAWN` forms."""
    if form in ("svg", "tikz"):
        return (as_tikz(document) if form == "tikz" else as_xml(document) + "\n").encode()
    require_form(form)
    from lazytree.pictures.printing import as_png

    return as_png(document) if form == "png" else pdf_of([document])


def pdf_of(documents: Iterable[Element]) -> bytes:
    """One PDF, with a page for each."""
    require_form("pdf")
    from lazytree.pictures.printing import as_pdf

    return as_pdf(documents)
