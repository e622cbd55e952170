"""`lazytree trace`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from toolz import valmap

from lazytree.catalogue.games import load_open_game
from lazytree.catalogue.pipelines import CHOICES
from lazytree.cli.options import (
    bounds_option,
    depth_option,
    evaluator_option,
    json_option,
    limit_option,
    position_option,
    read_limit,
    refuse_options,
)
from lazytree.cli.output import print_json
from lazytree.cli.outputs import claim, force_option, same_picture
from lazytree.cli.reports.trace import QUESTIONS, answers, print_steps, trace_fields
from lazytree.cli.trace_subject import GAME_DEPTH, LAYERS, Subject, of_game, of_tree
from lazytree.observe.page.page import page_of
from lazytree.observe.pictures.picture import SHOWN, Picture, search_panel
from lazytree.observe.pictures.svg import as_svg
from lazytree.observe.tracing.quiz import quiz_tree
from lazytree.observe.tracing.recording import TRACE_LIMIT, record
from lazytree.protocols import Bounds
from lazytree.storage.files import write_atomically
from lazytree.wording import one_line

QUIZ_DEPTH = 3


@click.command()
@click.argument("game", required=False)
@click.option("--tree", metavar="TEXT", help="A typed tree, such as [[3,12,8],[2,4,6],[14,5,2]].")
@click.option("--quiz", type=int, metavar="SEED", help="A random exercise, with its worked answer.")
@position_option
@depth_option(help=f"Plies. The default is {GAME_DEPTH} for a game, and {QUIZ_DEPTH} for a quiz.")
@evaluator_option
@bounds_option
@click.option(
    "--pipeline", metavar="NAME", default="lazy", help=f"The search to watch. One of {CHOICES}"
)
@click.option(
    "--layer",
    "layers",
    type=click.Choice(list(LAYERS), case_sensitive=False),
    multiple=True,
    help="Add this to alpha-beta. May be repeated.",
)
@click.option("--side-by-side", is_flag=True, help="Draw the eager search beside the lazy one.")
@click.option("--unsolved", is_flag=True, help="Show only the tree: a quiz without its answer.")
@click.option("--title", metavar="TEXT", help="For the picture and the page.")
@click.option("--html", type=Path, metavar="FILE", help="Write a page that steps through it.")
@click.option("--svg", type=Path, metavar="FILE", help="Write the picture as SVG.")
@click.option("--dot", type=Path, metavar="FILE", help="Write the picture for Graphviz.")
@force_option
@click.option("--shown", type=read_limit, metavar="N", default=f"{SHOWN}", help="Nodes to draw.")
@limit_option(TRACE_LIMIT, help="The most boards that the search may build.")
@json_option
def trace(
    pipeline: str,
    layers: Sequence[str],
    side_by_side: bool,
    unsolved: bool,
    title: str | None,
    html: Path | None,
    svg: Path | None,
    dot: Path | None,
    force: bool,
    shown: int,
    limit: int,
    as_json: bool,
    **what: Any,
) -> None:
    """Watch a search step by step, and draw what it never builds.

    Give a GAME, a --tree or a --quiz.
    """
    if not pipeline.lower().startswith("star"):
        refuse_options(f"{pipeline}, but with --pipeline star1 or star2", "bounds")
    subject, files = _subject(**what), _claimed(force, html, svg, dot)
    if unsolved:
        refuse_options("--unsolved", "pipeline", "layers", "side_by_side", "html", "as_json")
        recording, picture = None, subject.unsolved(shown, title or "")
    else:
        recorded = cache(lambda name: record(subject.start, subject.steps(name, layers), limit))
        recording = recorded(pipeline)
        names = subject.beside_its_twin(pipeline) if side_by_side else [pipeline]
        captions = {name: subject.pipeline(name).name for name in names}
        if title is not None:
            captions = valmap(lambda name: f"{title}: {name}" if side_by_side else title, captions)
        panels = (search_panel(recorded(name), one_line(captions[name]), shown) for name in names)
        picture = Picture(tuple(panels))

    if html and recording:
        usual = subject.title if pipeline == "lazy" else f"{pipeline}: {subject.title}"
        with Console(stderr=True).status("writing the page"):
            page_of(recording, title or usual).save(html)
    is_a_quiz = what["quiz"] is not None or (unsolved and subject.is_a_textbook_tree)
    if svg:
        sheet = [*QUESTIONS, *answers(recording)] if is_a_quiz else []
        write_atomically(svg, as_svg(picture.panels, remarks=sheet).encode())
    if dot:
        write_atomically(dot, picture.dot().encode())

    if as_json and recording:
        print_json(subject.fields | trace_fields(recording))
        return
    click.echo(subject.title)
    if is_a_quiz:
        click.echo(
            "\n".join(["", str(subject.unsolved(shown)), "", *QUESTIONS, *answers(recording)])
        )
    if files:
        click.echo("".join(f"\nsaved {path}" for path in files))
    elif recording:
        print_steps(recording)
        click.echo(f"\n{picture}")
    elif not is_a_quiz:
        click.echo(f"\n{picture}")


def _subject(
    game: str | None,
    tree: str | None,
    quiz: int | None,
    position: str | None,
    depth: int | None,
    evaluator: str | None,
    bounds: Bounds | None,
) -> Subject:
    if [game, tree, quiz].count(None) != 2:
        raise click.UsageError('give one of GAME, --tree "[[3,12],[2,4]]" and --quiz SEED')
    if game is not None and game.lstrip().startswith(("[", "(")):
        raise click.UsageError("a typed tree goes after --tree")
    if game is not None:
        return of_game(load_open_game(game), position, depth, evaluator, bounds)
    if quiz is None:
        refuse_options("--tree", "position", "depth", "evaluator")
        return of_tree(tree, "tree", bounds)
    refuse_options("--quiz", "position", "evaluator", "pipeline", "layers")
    return of_tree(quiz_tree(quiz, QUIZ_DEPTH if depth is None else depth), f"quiz {quiz}")


def _claimed(force: bool, *paths: Path | None) -> list[Path]:
    for path, kind in zip(paths, ["an HTML page", "an SVG picture", "a DOT picture"], strict=True):
        if path and path.suffix.lower() in (".png", ".pdf", ".jpg", ".jpeg"):
            raise click.UsageError(f"cannot draw {path}: write an --svg, and convert that")
        claim(path, force, same_picture(kind))
    return [path for path in paths if path]
