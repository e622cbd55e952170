"""A search as a series of pictures, one for each step, for a slide program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from glob import escape
from itertools import islice
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import Any

from attrs import evolve
from more_itertools import ilen
from toolz import concat, groupby, last, unique, valmap

from lazytree.errors import LimitError, require_count
from lazytree.pictures.panels import SENTENCE, Panel, Room, Series, row_of, signs
from lazytree.pictures.picture import DRAWN, SHOWN, Picture, encoded, form_of, pages, written
from lazytree.pictures.sketch import Sketch, fate_of, sketch
from lazytree.pictures.svg import Figure, document
from lazytree.pictures.tikz import as_beamer
from lazytree.search.result import Result
from lazytree.storage.files import remove, write_atomically
from lazytree.tracing.events import Cut
from lazytree.tracing.knowledge import Place
from lazytree.tracing.narration import conclusion, keys_for, narrate, rule_of
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record, require_searched
from lazytree.wording import one_line

MOST_STEPS = 400
SO_FAR = {"best": "best line", "cut": "cut", "idle": "built, not searched", "ghost": "not built"}


def frames(
    start: Any, *steps: Any, title: str | None = None, shown: int = SHOWN, limit: int = TRACE_LIMIT
) -> Frames:
    """A picture for each step of the search that `draw` would show, and one for its result.

    All have the same size, and each node keeps its place. None shows what a later step finds.

    >>> from lazytree import alphabeta, from_nested
    >>> slides = frames([3, [2, 4]], from_nested, alphabeta())
    >>> len(slides), slides[3].text().splitlines()[-1]
    (14, 'This leaf is worth 3.')
    """
    require_count("shown", shown, least=1)
    return frames_of(record(start, steps, limit), written(steps) if title is None else title, shown)


class Frames(tuple[Picture, ...]):
    """What `frames` gives: a tuple of pictures."""

    def save(self, path: str | PathLike[str], form: str | None = None) -> list[Path]:
        """Write the frames in the form that the name's ending asks for, and give the files.

        A `.pdf` has a page for each, and a `.tex` has a Beamer frame for each. For `cut.png` or
        `cut.svg` the files are `cut-step-001.png` and so on. They replace all older frames.
        """
        form, path = form or form_of(path, DRAWN), Path(path)
        documents = (document(picture.panels) for picture in self)
        if form in ("pdf", "tikz"):
            content = pages(documents) if form == "pdf" else as_beamer(documents).encode()
            write_atomically(path, content)
            return [path]
        files = [path.with_stem(f"{path.stem}-step-{n + 1:03}") for n in range(len(self))]
        contents = [encoded(each, form) for each in documents]
        for stale in filter(_is_a_frame, set(numbered_files(path)) - set(files)):
            remove(stale)
        for file, content in zip(files, contents, strict=True):
            write_atomically(file, content)
        return files


def numbered_files(path: Path) -> list[Path]:
    """Those that are named as this name's frames are."""
    return sorted(path.parent.glob(f"{escape(path.stem)}-step-{'[0-9]' * 3}{escape(path.suffix)}"))


def _is_a_frame(path: Path) -> bool:
    """By its title, since a picture of the user's own may have such a name."""
    return bool(re.search(rb"step \d+ of \d+", path.read_bytes()))


def frames_of(recording: Recording, title: str, shown: int) -> Frames:
    require_searched(recording.result)
    told = (moment for moment in narrate(recording.events) if moment.why)
    if ilen(islice(told, MOST_STEPS + 1)) > MOST_STEPS:
        raise LimitError(
            f"the search passes the limit of {MOST_STEPS} steps for frames: "
            "make it shallower, or write a page that steps through it"
        )
    tops, sentences = zip(*_steps(recording, shown), strict=True)
    looks = list(unique(concat(tops), key=lambda node: (node.place, node.is_cut_off)))
    # The key is the same for every search, so that it does not say whether a cut is coming.
    meanings = signs([Panel("", "", tops[0])]) | SO_FAR
    windows = ["(α, β): the window at this step"] if any(each.window for each in looks) else []
    series = Series(
        rooms=valmap(_room, groupby(row_of, looks)),
        signs=meanings,
        notes=windows + keys_for("".join(each.value + each.window for each in looks)),
        lines=max(len(wrap(sentence, SENTENCE)) for sentence in sentences),
    )
    return Frames(
        Picture((Panel(one_line(title), f"step {number} of {len(tops)}", top, series, sentence),))
        for number, (top, sentence) in enumerate(zip(tops, sentences, strict=True), start=1)
    )


def _steps(recording: Recording, shown: int) -> Iterator[tuple[Sketch, str]]:
    """The tree at each step, and the step's sentence."""
    *_, final = narrate(recording.events)
    result, root = recording.result, last(final.place.up_to_the_root())
    line = result.line if isinstance(result, Result) else None
    whole = sketch(recording.tree, shown, root, line)
    if any(node.folded for node in whole):  # the folds would show where the search is not to go
        raise LimitError(
            f"frames show the whole tree, and {shown:,} nodes do not hold this one: "
            "make it shallower, or show more nodes"
        )
    # A node changes only at its own steps, though what a leaf proves may reach the root at once.
    seen = {node: Place() for node in whole}
    for moment in narrate(recording.events):
        node, is_shown = _nearest(whole, moment.event.path)
        if moment.event.kind == "visit" and not moment.event.path:  # `deepen` starts afresh
            seen = {node: Place() for node in whole}
        if is_shown:
            seen[node] = _frozen(moment.place)
        if moment.why:
            rule = rule_of(moment.event, moment.place) if isinstance(moment.event, Cut) else ()
            stated = f" Here {', and '.join(rule)}." if rule else ""
            yield _as_seen(whole, seen, current=node), moment.why + stated
    seen = {node: _frozen(node.place or Place()) for node in whole}
    yield _as_seen(whole, seen, current=None), conclusion(result, recording.tree.value)


def _nearest(node: Sketch, path: tuple[Any, ...]) -> tuple[Sketch, bool]:
    """The node at `path` if it is shown, and else the last on the way to it."""
    for child in node.children if path else ():
        if str(child.move) == str(path[0]):
            return _nearest(child, path[1:])
    return node, not path


def _frozen(place: Place) -> Place:
    """As it is now, with its present window where a picture looks for the first."""
    return Place(now=evolve(place.now, entered=place.now.window))


def _as_seen(
    node: Sketch, seen: dict[Sketch, Place], current: Sketch | None, parent: Sketch | None = None
) -> Sketch:
    then = evolve(node, parent=parent, place=seen[node], fate=fate_of(seen[node]))
    then.is_current, then.is_best = node is current, node.is_best and current is None
    then.children = [_as_seen(child, seen, current, then) for child in node.children]
    return then


def _room(nodes: list[Sketch]) -> Room:
    """Enough for any of them, since a narrow place would show that its node is to be cut off."""
    figures = list(map(Figure.of, nodes))
    lefts, rights = zip(*(each.span for each in figures), strict=True)
    return Room((min(lefts), max(rights)), max(each.height for each in figures))
