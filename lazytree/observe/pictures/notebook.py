"""Results and comparisons as HTML tables, for Jupyter."""

from collections.abc import Mapping, Sequence
from typing import Any

from lazytree.markup import Element, as_html, tag
from lazytree.observe.tracing.labels import move_text, number_text
from lazytree.search.result import Result
from lazytree.wording import count_text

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
