"""A search to step through, or a quiz on one, as an HTML file that needs nothing else."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from attrs import frozen

from lazytree.game import game_tree
from lazytree.observe.page.data import player_data
from lazytree.observe.page.quiz import quiz_data
from lazytree.observe.pictures.picture import written
from lazytree.observe.tracing.labels import in_full
from lazytree.observe.tracing.recording import TRACE_LIMIT, Recording, record
from lazytree.observe.tracing.trace import require_searched
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import Nested, read_nested
from lazytree.storage.files import write_atomically
from lazytree.wording import one_line

SCRIPTS = ("page.js", "model.js", "tree.js", "overview.js", "player.js")


@frozen(repr=False)
class Page:
    """What `step_through` and `quiz_page` give. A notebook shows it in a frame."""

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


def quiz_page(tree: Any, *, title: str | None = None) -> Page:
    """An exercise in alpha-beta, on a tree of nested lists or typed text, that marks itself.

    The student prunes branches, enters windows and values, and is told which are wrong and why.
    The page can then step through the solution.

    >>> "<h1>Week 3</h1>" in quiz_page("A(B(3, 12), C(2, 4))", title="Week 3").html()
    True
    """
    root = in_full(tree if isinstance(tree, Nested) else read_nested(tree))
    fields = {"quiz": quiz_data(root)} | player_data(record(root, [game_tree, alphabeta()]))
    sealed = b64encode(_as_json(fields).encode()).decode()  # against a glance at the source
    return _assembled("Alpha-beta pruning" if title is None else title, sealed, has_a_quiz=True)


def page_of(recording: Recording, title: str, eager: Recording | None = None) -> Page:
    """With `eager`, that search is drawn beside the recorded one, and keeps pace with it."""
    require_searched(recording.result)
    return _assembled(title, player_data(recording, eager), has_a_quiz=False)


def _assembled(title: str, data: object, *, has_a_quiz: bool) -> Page:
    script = "\n".join(map(_asset, [*SCRIPTS, "quiz.js"] if has_a_quiz else SCRIPTS))
    html = Template(_asset("page.html")).substitute(
        title=escape(one_line(title)),
        style=_asset("page.css"),
        quiz=_asset("quiz.html") if has_a_quiz else "",
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other script may run
        data=_as_json(data).replace("<", "\\u003c"),  # or a move's `</script>` would end the data
    )
    return Page(html)


def _as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
