"""A search as a series of pictures, one for each step, for a slide program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from glob import escape
from itertools import islice
from os import PathLike
from pathlib import Path
from textwrap import wrap

from attrs import evolve
from more_itertools import ilen
from toolz import concat, groupby, unique, valmap

from lazytree.errors import LimitError, require_count
from lazytree.pictures.picture import DRAWN, SHOWN, Picture, encoded, form_of, pdf_of, written
from lazytree.pictures.sketch import (
    Extent,
    Panel,
    Series,
    Sketch,
    fate_of,
    notes_on,
    signs_in,
    sketch,
)
from lazytree.pictures.svg import SENTENCE, Figure, document
from lazytree.pictures.tikz import as_beamer
from lazytree.storage.files import remove, write_atomically
from lazytree.tracing.events import Cut
from lazytree.tracing.knowledge import Place, tree_of_events
from lazytree.tracing.narration import conclusion, key_of, narrate, rule_of
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record, require_searched
from lazytree.wording import one_line

_MOST_STEPS = 400
_SO_FAR = {"best": "best line", "cut": "cut", "idle": "built, not searched", "ghost": "not built"}


def frames(
    start: object,
    *steps: object,
    title: str | None = None,
    shown: int = SHOWN,
    limit: int = TRACE_LIMIT,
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
            content = pdf_of(documents) if form == "pdf" else as_beamer(documents).encode()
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
    """The existing files that are named like the frames of `path`."""
    return sorted(path.parent.glob(f"{escape(path.stem)}-step-{'[0-9]' * 3}{escape(path.suffix)}"))


def _is_a_frame(path: Path) -> bool:
    """Look at the title inside, since the user's own picture may have a name like a frame's."""
    return bool(re.search(rb"step \d+ of \d+", path.read_bytes()))


def frames_of(recording: Recording, title: str, shown: int) -> Frames:
    require_searched(recording.result)
    told = (moment for moment in narrate(recording.events) if moment.why)
    if ilen(islice(told, _MOST_STEPS + 1)) > _MOST_STEPS:
        raise LimitError(
            f"the search passes the limit of {_MOST_STEPS} steps for frames: "
            "make it shallower, or write a page that steps through it"
        )
    tops, sentences = zip(*_steps(recording, shown), strict=True)
    looks = list(unique(concat(tops), key=lambda node: (node.place, node.is_cut_off)))
    series = Series(
        extents=valmap(_largest_extent, groupby(lambda node: node.row, looks)),
        signs=signs_in(list(tops[0])) | _SO_FAR,  # so the key does not say if a cut is coming
        notes=notes_on(looks, "at this step"),
        lines=max(len(wrap(sentence, SENTENCE)) for sentence in sentences),
    )
    return Frames(
        Picture((Panel(one_line(title), f"step {number} of {len(tops)}", top, series, sentence),))
        for number, (top, sentence) in enumerate(zip(tops, sentences, strict=True), start=1)
    )


def _steps(recording: Recording, shown: int) -> Iterator[tuple[Sketch, str]]:
    """The tree at each step, and the step's sentence."""
    whole = sketch(recording.tree, shown, tree_of_events(recording.events), recording.line)
    if any(node.folded for node in whole):  # folds would give away where the search never goes
        raise LimitError(
            f"frames show the whole tree, and {shown:,} nodes do not hold this one: "
            "make it shallower, or show more nodes"
        )
    by_path = {key_of(node.moves): node for node in whole}
    # A node changes only at its own steps, though what a leaf proves may reach the root at once.
    seen: dict[Sketch, Place] = {}
    for moment in narrate(recording.events):
        event, path = moment.event, key_of(moment.event.path)
        if event.kind == "visit" and not path:  # `deepen` starts afresh
            seen.clear()
        if path in by_path:
            seen[by_path[path]] = _snapshot(moment.place)
        while path not in by_path:  # a node that is not shown is marked by its nearest ancestor
            path = path[:-1]
        if moment.why:
            rule = rule_of(event, moment.place) if isinstance(event, Cut) else ()
            stated = f" Here {', and '.join(rule)}." if rule else ""
            yield _as_seen(whole, seen, current=by_path[path]), moment.why + stated
    seen = {node: _snapshot(node.place) for node in whole if node.place}
    yield _as_seen(whole, seen, current=None), conclusion(recording.result, recording.tree.value)


def _snapshot(place: Place) -> Place:
    """A copy of the place as it is now. A frame shows the current window, not the one on entry."""
    return Place(now=evolve(place.now, entered=place.now.window))


def _as_seen(whole: Sketch, seen: dict[Sketch, Place], current: Sketch | None) -> Sketch:
    """A copy of the sketch as it is at one step. The best line shows only after the last step."""
    copies: dict[Sketch | None, Sketch] = {}
    for node in whole:
        parent, place = copies.get(node.parent), seen.get(node) or Place()
        copy = evolve(node, parent=parent, place=place, fate=fate_of(place), children=[])
        copy.is_current, copy.is_best = node is current, node.is_best and current is None
        copies[node] = copy
        if parent:
            parent.children.append(copy)
    return copies[whole]


def _largest_extent(nodes: list[Sketch]) -> Extent:
    """Room for any of the nodes, since a narrow gap would show that its node will be cut off."""
    lefts, rights, heights = zip(*(Figure.of(node).extent for node in nodes), strict=True)
    return Extent(min(lefts), max(rights), max(heights))
