"""The kinds of file that a drawing can be saved as."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from lazytree.errors import LazytreeError, require_extra
from lazytree.markup import Element, as_xml
from lazytree.observe.pictures.tikz import as_tikz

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
    from lazytree.observe.pictures.printing import as_png

    return as_png(document) if form == "png" else pages([document])


def pages(documents: Iterable[Element]) -> bytes:
    """One PDF, with a page for each."""
    require_form("pdf")
    from lazytree.observe.pictures.printing import as_pdf

    return as_pdf(documents)
