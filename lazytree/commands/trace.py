"""Teach and test: Watch a search step by step, and draw it."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
from attrs import frozen
from more_itertools import always_iterable
from toolz import dissoc, valmap

from lazytree.catalogue import Game
from lazytree.catalogue.games import load_open_game, require_deep_enough
from lazytree.catalogue.pipelines import CHOICES, chosen, lineup_for
from lazytree.cli.options import (
    bounds_option,
    count_option,
    depth_option,
    evaluator_option,
    file_option,
    json_option,
    position_option,
    refuse_options,
)
from lazytree.cli.output import print_json, reporting, result_fields
from lazytree.cli.saving import PICTURES, claim, force_option, picture_check
from lazytree.counts import Counts
from lazytree.game import State, game_tree
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import DELAYS, PIPELINES, Pipeline, Steps, with_chance
from lazytree.parts import Part
from lazytree.pictures.frames import Frames, frames_of, numbered_files
from lazytree.pictures.pages import Page, page_of
from lazytree.pictures.picture import (
    DRAWN,
    FORMS,
    SHOWN,
    Picture,
    content_of,
    draw,
    require_form,
    search_panel,
)
from lazytree.pictures.quiz import quiz_page
from lazytree.protocols import Bounds
from lazytree.search.principal_variation import pvs
from lazytree.search.scoring import Evaluator, zero
from lazytree.search.table import transposition_table
from lazytree.stages import prune
from lazytree.states.nested import MAX_NESTING, read_nested
from lazytree.states.uniform import Uniform
from lazytree.storage.files import unless_forced, write_atomically
from lazytree.tracing import events
from lazytree.tracing.events import plain
from lazytree.tracing.narration import (
    ExplainedEvent,
    child_name,
    conclusion,
    has_names,
    interval_text,
    keys_for,
    move_names,
    narrate,
    node_name,
    window_text,
    with_exact_leaves,
)
from lazytree.tracing.quizzes import answers, questions, quiz_tree
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record
from lazytree.tree import depth_first
from lazytree.wording import one_line, plain_number

_GAME_DEPTH = 2
_QUIZ_DEPTH = 3
_LAYERS = {"pvs": pvs(), "table": transposition_table()}
_SUFFIXES = dissoc(FORMS, ".txt") | {".html": "html", ".jpg": "jpeg", ".jpeg": "jpeg"}


@click.command()
@click.argument("game", required=False)
@click.option("--tree", metavar="TEXT", help="A typed tree, such as [[3,12,8],[2,4,6],[14,5,2]].")
@click.option("--quiz", type=int, metavar="SEED", help="A random exercise, with its worked answer.")
@position_option
@depth_option(help=f"Plies. The default is {_GAME_DEPTH} for a game, and {_QUIZ_DEPTH} for a quiz.")
@evaluator_option
@bounds_option
@click.option(
    "--pipeline", metavar="NAME", default="lazy", help=f"The search to watch. One of {CHOICES}"
)
@click.option(
    "--layer",
    "layers",
    type=click.Choice(list(_LAYERS), case_sensitive=False),
    multiple=True,
    help="Add this layer to alpha-beta. May be repeated.",
)
@click.option("--side-by-side", is_flag=True, help="Draw the eager search beside the lazy one.")
@click.option("--unsolved", is_flag=True, help="Show only the tree: a quiz without its answer.")
@click.option("--title", metavar="TEXT", help="The title of the picture and the page.")
@file_option("--html", help="Write a page that steps through it, or a quiz.")
@file_option("--svg", help="Write the picture as SVG.")
@file_option("--dot", help="Write the picture for Graphviz.")
@file_option("--tikz", help="Write the picture for LaTeX.")
@file_option("--pdf", help="Write it as PDF. Needs the plot extra.")
@file_option("--png", help="Write it as PNG. Needs the plot extra.")
@click.option("--frames", "as_frames", is_flag=True, help="Write a picture for each step.")
@force_option
@count_option("--shown", default=f"{SHOWN}", help="How many nodes to draw.")
@count_option(
    "--limit", default=f"{TRACE_LIMIT:,}", help="The most boards that the search may build."
)
@json_option
def trace(
    pipeline: str,
    layers: Sequence[str],
    side_by_side: bool,
    unsolved: bool,
    title: str | None,
    as_frames: bool,
    force: bool,
    shown: int,
    limit: int,
    as_json: bool,
    **what: Any,
) -> None:
    """Watch a search step by step, and draw what it never builds.

    Give a GAME, a --tree or a --quiz.
    """
    paths = {form: what.pop(form) for form in ("html", "svg", "dot", "tikz", "pdf", "png")}
    html = paths["html"]
    if not pipeline.lower().startswith("star"):
        refuse_options(f"{pipeline}, but with --pipeline star1 or star2", "bounds")
    if as_frames:
        refuse_options("--frames", "side_by_side", "unsolved", "dot")
    if html and what["quiz"] is not None:
        refuse_options("a quiz page: for both searches, give its tree to --tree", "side_by_side")
    subject = _subject(**what)
    files = _claim_files(paths, force, as_frames)
    recorded = cache(lambda name: record(subject.start, subject.steps(name, layers), limit))
    if unsolved:
        refuse_options("--unsolved", "pipeline", "layers", "side_by_side", "as_json")
        recording, picture = None, subject.unsolved(shown, title or "")
    else:
        recording = recorded(pipeline)
        names = subject.eager_and_lazy(pipeline) if side_by_side else [pipeline]
        captions = {name: subject.pipeline(name).name for name in names}
        if title is not None:
            captions = valmap(lambda name: f"{title}: {name}" if side_by_side else title, captions)
        panels = (search_panel(recorded(name), one_line(captions[name]), shown) for name in names)
        picture = Picture(tuple(panels))

    is_a_quiz = what["quiz"] is not None or (unsolved and subject.is_a_textbook_tree)
    quiz_text = questions(picture.panels[0].top.tree.value) if is_a_quiz else []
    quiz_text += answers(recording).lines() if is_a_quiz and recording else []
    is_a_quiz_page = html and (unsolved or is_a_quiz)
    with reporting("drawing", quietly=True):
        if is_a_quiz_page:
            page = _quiz_page(subject, what["quiz"], title)
        elif html:
            page = _steps_page(subject, pipeline, side_by_side, recorded, title)
        if as_frames and recording:
            saved = _save_frames(frames_of(recording, picture.panels[0].title, shown), files)
        else:
            saved = _save(Picture(picture.panels, tuple(quiz_text)), files)
        if html:
            page.save(html)

    if as_json and recording:
        print_json(subject.fields | _trace_fields(recording))
        return
    click.echo(subject.title)
    if is_a_quiz and not is_a_quiz_page:  # with a quiz page, the terminal may be on a projector
        click.echo("\n".join(["", str(subject.unsolved(shown)), "", *quiz_text]))
    if is_a_quiz_page and recording:
        saved = [f"{path}, which shows the answer" for path in saved]
    if files:
        click.echo("".join(f"\nsaved {path}" for path in [*filter(None, [html]), *saved]))
    elif recording:
        _print_steps(recording)
        click.echo(f"\n{picture}")
    elif not is_a_quiz:
        click.echo(f"\n{picture}")


@frozen
class _Subject:
    """What is searched: a game's position to some depth, or a typed tree."""

    title: str
    start: State
    depth: int
    evaluate: Evaluator
    lineup: Sequence[Pipeline]
    fields: dict[str, object]  # for JSON

    @property
    def is_a_textbook_tree(self) -> bool:
        return "tree" in self.fields and self.lineup is PIPELINES

    def steps(self, pipeline: str, layers: Sequence[str]) -> Steps:
        *stages, search = self.pipeline(pipeline).steps(self.evaluate, self.depth, NODE_LIMIT)
        if not layers:
            return [*stages, search]
        if not (isinstance(search, Part) and search.takes("layers")):
            raise click.UsageError(f"--layer needs an alphabeta pipeline, not {pipeline}")
        wanted = [layer for name, layer in _LAYERS.items() if name in layers]
        own = always_iterable(search.setting("layers"))
        return [*stages, search.changed(layers=[*own, *wanted])]

    def pipeline(self, name: str) -> Pipeline:
        return chosen(self.lineup, [name])[0]

    def eager_and_lazy(self, name: str) -> list[str]:
        """The names of the eager and the lazy form of a pipeline."""
        if (name := self.pipeline(name).name) in ("star1", "star2"):
            return ["eager", name]
        form, _, search = name.rpartition("-")
        if form not in DELAYS:
            raise click.UsageError(f"{name} has no eager form to stand beside")
        return [f"eager-{search}", f"lazy-{search}" if form == "eager" else name]

    def unsolved(self, shown: int, title: str = "") -> Picture:
        return draw(self.start, game_tree, prune(self.depth), title=title, shown=shown)


def _subject(
    game: str | None,
    tree: str | None,
    quiz: int | None,
    position: str | None,
    depth: int | None,
    evaluator: str | None,
    bounds: Bounds | None,
) -> _Subject:
    if [game, tree, quiz].count(None) != 2:
        raise click.UsageError('give one of GAME, --tree "[[3,12],[2,4]]" and --quiz SEED')
    if game is not None and game.lstrip().startswith(("[", "(")):
        raise click.UsageError("a typed tree goes after --tree")
    if game is not None:
        return _game_subject(load_open_game(game), position, depth, evaluator, bounds)
    if quiz is None:
        refuse_options("--tree", "position", "depth", "evaluator")
        return _tree_subject(tree, "tree", bounds)
    refuse_options("--quiz", "position", "evaluator", "pipeline", "layers")
    return _tree_subject(quiz_tree(quiz, _QUIZ_DEPTH if depth is None else depth), f"quiz {quiz}")


def _game_subject(
    game: Game,
    position: str | None,
    depth: int | None,
    evaluator: str | None,
    bounds: Bounds | None,
) -> _Subject:
    start, evaluate = game.position(position), game.evaluator(evaluator)
    if depth is None:
        depth = start.plies_left if isinstance(start, Uniform) else _GAME_DEPTH
    require_deep_enough(start, depth)
    title = f"{game.title(position, evaluate)}, depth {depth}"
    return _Subject(title, start, depth, evaluate, lineup_for(start, bounds), {"depth": depth})


def _tree_subject(written: object, name: str, bounds: Bounds | None = None) -> _Subject:
    root = read_nested(written)
    text = root.typed()
    title = f"{name}: {one_line(text, 2000)}"
    leaves = [node.state.below for node in depth_first(game_tree(root)) if not node.state.moves()]
    lineup = with_chance(bounds or (min(leaves), max(leaves))) if root.has_chance() else PIPELINES
    return _Subject(title, with_exact_leaves(root), MAX_NESTING, zero, lineup, {"tree": text})


# Files


def _claim_files(paths: dict[str, Path | None], force: bool, as_frames: bool) -> dict[str, Path]:
    """Check the name of each output file and claim it, and return the files by their formats."""
    files = {form: path for form, path in paths.items() if path}
    for form, path in files.items():
        if (meant := _SUFFIXES.get(path.suffix.lower(), form)) != form:
            advice = f"use --{meant}" if meant in PICTURES else "write a --png, and convert that"
            raise click.UsageError(f"--{form} cannot write {path}: change its ending, or {advice}")
        require_form(form)
    if as_frames and not files.keys() & DRAWN.values():
        raise click.UsageError("--frames needs a file to write: add --pdf, --tikz, --png or --svg")
    for form, path in files.items():
        test = picture_check(form)
        if as_frames and form in ("png", "svg"):
            claim(path, force=True, test=test)  # only the numbered files are written
            for frame in numbered_files(path):
                with unless_forced(force):
                    test(frame)
        else:
            claim(path, force, test)
    return files


def _quiz_page(subject: _Subject, seed: int | None, title: str | None) -> Page:
    if "tree" not in subject.fields:
        raise click.UsageError("--unsolved --html makes a quiz page, so give a --tree or a --quiz")
    return quiz_page(subject.start, title=title or (None if seed is None else f"Quiz {seed}"))


def _steps_page(
    subject: _Subject,
    pipeline: str,
    side_by_side: bool,
    recorded: Callable[[str], Recording],
    title: str | None,
) -> Page:
    if side_by_side:
        eager, lazy = map(recorded, subject.eager_and_lazy(pipeline))
        return page_of(lazy, title or subject.title, eager=eager)
    usual = subject.title if pipeline == "lazy" else f"{pipeline}: {subject.title}"
    return page_of(recorded(pipeline), title or usual)


def _save(picture: Picture, files: dict[str, Path]) -> list[str]:
    """Draw every format before writing any, since the picture may be too large for one of them."""
    contents = {path: content_of(picture, form) for form, path in dissoc(files, "html").items()}
    for path, content in contents.items():
        write_atomically(path, content)
    return list(map(str, contents))


def _save_frames(frames: Frames, files: dict[str, Path]) -> list[str]:
    written = (frames.save(path, form) for form, path in dissoc(files, "html").items())
    return [
        f"{first}{f' to {others[-1].name}' if others else ''}: {len(frames)} frames"
        for first, *others in written
    ]


# The steps as text and as JSON


def _print_steps(recording: Recording) -> None:
    told = (moment for moment in narrate(recording.events) if moment.why)
    rows = [["step", "event", "node", "(α, β)", "value in", "why"]]
    rows += [[str(number), *_cells(moment)] for number, moment in enumerate(told, start=1)]
    # This avoids `print_table`, since rich takes a second for every thousand rows.
    steps, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (
        "  ".join([step.rjust(steps), *map(str.ljust, cells, [*widths, 0])])
        for step, *cells in rows
    )
    keys = keys_for("".join(window + known for *_, window, known, _ in rows))
    ending = conclusion(recording.result, recording.tree.value)
    click.echo("\n".join(["", *lines, *keys, "", ending]))


def _cells(moment: ExplainedEvent) -> list[str]:
    event = moment.event
    name, known = node_name(event.path, event.node), interval_text(moment.known)
    return [event.kind, name, window_text(moment.window), known, moment.why or ""]


def _trace_fields(recording: Recording) -> dict[str, object]:
    counts = Counts.of(recording.events)
    work = {"built": counts.built, "visited": counts.visited, "evaluated": counts.evaluated}
    fields, root = result_fields(recording.result), recording.tree.value
    if is_named := has_names(root):
        line = move_names(root, recording.result.line)
        fields |= {"move_name": line[0] if line else None, "line_names": line}
    happened = [_event_fields(moment, is_named) for moment in narrate(recording.events)]
    return fields | work | {"events": happened}


def _event_fields(moment: ExplainedEvent, is_named: bool) -> dict[str, object]:
    event = moment.event
    fields: dict[str, object] = {"kind": event.kind, "path": [str(move) for move in event.path]}
    if is_named:
        fields["name"] = node_name(event.path, event.node)
    if isinstance(event, events.Scored) and event.value is not None:
        fields["value"] = plain_number(event.value)
    if isinstance(event, events.Cut):
        fields["skipped"] = [str(move) for move in event.skipped]
    if isinstance(event, events.Cut) and is_named:
        fields["skipped_names"] = [child_name(event.path, event.node, to) for to in event.skipped]
    window = moment.window and _numbers(moment.window)
    return fields | {"window": window, "interval": _numbers(moment.known), "why": moment.why}


def _numbers(bounds: events.Bounds) -> list[float | str]:
    return [plain_number(plain(score)) for score in bounds]
