"""A search as one HTML file that steps through it, and needs nothing else."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from attrs import frozen

from lazytree.observe.page.data import page_data
from lazytree.observe.page.tallies import tally
from lazytree.observe.pictures.picture import written
from lazytree.observe.tracing.recording import TRACE_LIMIT, Recording, record
from lazytree.observe.tracing.trace import require_searched
from lazytree.storage.files import write_atomically
from lazytree.wording import one_line

SCRIPTS = ("model.js", "tree.js", "overview.js", "player.js")


@frozen(repr=False)
class Page:
    """What `step_through` gives. A notebook shows it in a frame."""

    _html: str

    def html(self) -> str:
        """The whole page, which needs no other file."""
        return self._html

    def save(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all."""
        write_atomically(Path(path), self._html.encode())

    def __repr__(self) -> str:
        return f"<a page of {len(self._html):,} characters: save it, or show it in a notebook>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:620px;border:0"'
        return f'<div><iframe {frame} srcdoc="{escape(self._html)}"></iframe></div>'


def step_through(
    start: Any, *steps: Any, title: str | None = None, limit: int = TRACE_LIMIT
) -> Page:
    """The page of the search `pipe(start, *steps)`. One of more than `limit` boards is refused.

    >>> from lazytree import alphabeta, from_nested
    >>> "never built" in step_through([3, [2, 4]], from_nested, alphabeta()).html()
    True
    """
    return page_of(record(start, steps, limit), written(steps) if title is None else title)


def page_of(recording: Recording, title: str) -> Page:
    require_searched(recording.result)
    script = "\n".join(map(_asset, SCRIPTS))
    fields = page_data(recording, tally(recording))
    data = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    html = Template(_asset("page.html")).substitute(
        title=escape(one_line(title)),
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other script may run
        data=data.replace("<", "\\u003c"),  # or a `</script>` in a move would end the data
    )
    return Page(html)


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
