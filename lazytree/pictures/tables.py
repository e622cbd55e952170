"""Results and comparisons as HTML tables, for a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from lazytree.markup import as_html, tag
from lazytree.search.result import Result
from lazytree.tracing.narration import move_text, number_text
from lazytree.wording import count_text

_LEFT = "text-align:left"
_BAR = "display:inline-block;height:.9em;background:#3b82f6;border-radius:2px"


def result_html(result: Result) -> str:
    """A row for the result, or one for each move of its ranking."""
    depth = "" if result.depth is None else f"depth {result.depth}"
    caption = f"{depth}, solved".lstrip(", ") if result.solved else depth
    rows = [
        [
            tag("td", tag("b", number_text(each.value))),
            _left("outcome" if each.decided else "estimate"),
            _left(*(_chip(move_text(move)) for move in each.line)),
        ]
        for each in result.ranking or [result]
    ]
    return _table(["value for MAX", "kind", "line"], rows, caption)


def comparison_html(rows: Sequence[Mapping[str, Any]]) -> str:
    """The rows of `compare`, with a bar for the boards built."""
    most = max((row["built"] or 1 for row in rows), default=1)
    cells = []
    for row in rows:
        found = count_text(row["depth"]), number_text(row["value"]), row["move"] or ""
        counts = (count_text(row[name]) for name in ("evaluated", "visited", "built"))
        figures = (tag("td", text) for text in (*found, f"{row['seconds']:.3f}", *counts))
        bar = tag("span", style=f"{_BAR};width:{12 * ((row['built'] or 0) / most):.2f}em")
        cells.append([_left(str(row["pipeline"])), *figures, _left(bar)])
    numbers = ["depth", "value", "move", "seconds", "evaluated", "visited", "built"]
    return _table(["pipeline", *numbers, ""], cells)


def _table(headings: Sequence[str], rows: Sequence[Sequence[Element]], caption: str = "") -> str:
    words = ("pipeline", "kind", "line")
    head = tag(
        "tr", *(tag("th", each, style=_LEFT if each in words else None) for each in headings)
    )
    body = tag("tbody", *(tag("tr", *cells) for cells in rows))
    captions = [tag("caption", caption)] if caption else []
    return as_html(tag("table", *captions, tag("thead", head), body, class_="tex2jax_ignore"))


def _left(*content: Element | str) -> Element:
    return tag("td", *content, style=_LEFT)


def _chip(text: str) -> Element:
    frame = "border:1px solid #9aa5b1;border-radius:4px;padding:0 .35em;margin-right:.25em"
    return tag("span", text, style=f"display:inline-block;{frame}")
