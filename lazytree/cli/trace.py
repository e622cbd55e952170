"""`lazytree trace`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from lazytree.cli.loading import load_open_game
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
from lazytree.cli.trace_report import print_quiz, print_steps, trace_fields
from lazytree.cli.trace_subject import LAYERS, Subject, of_game, of_tree
from lazytree.files import require_writable, write_atomically
from lazytree.observe.lineups import NAMES, PLAIN, Bounds
from lazytree.observe.page.page import page_of
from lazytree.observe.pictures.picture import SHOWN, Picture, search_panel
from lazytree.observe.tracing.quiz import quiz_tree
from lazytree.observe.tracing.recording import TRACE_LIMIT, record

GAME_DEPTH, QUIZ_DEPTH = 2, 3


@click.command()
@click.argument("game", required=False)
@click.option("--tree", metavar="TEXT", help="A typed tree, such as [[3,12,8],[2,4,6],[14,5,2]].")
@click.option("--quiz", type=int, metavar="SEED", help="A random exercise, with its worked answer.")
@position_option
@depth_option(help=f"Plies. The default is {GAME_DEPTH} for a game, and {QUIZ_DEPTH} for a quiz.")
@evaluator_option
@bounds_option
@click.option(
    "--pipeline",
    type=click.Choice(NAMES, case_sensitive=False),
    default=PLAIN.name,
    help="The search to watch.",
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
@click.option("--html", type=Path, metavar="FILE", help="Write a page that steps through it.")
@click.option("--svg", type=Path, metavar="FILE", help="Write the picture as SVG.")
@click.option("--dot", type=Path, metavar="FILE", help="Write the picture for Graphviz.")
@click.option("--shown", type=read_limit, metavar="N", default=f"{SHOWN}", help="Nodes to draw.")
@limit_option(TRACE_LIMIT, help="The most boards that the search may build.")
@json_option
def trace(
    pipeline: str,
    layers: Sequence[str],
    side_by_side: bool,
    unsolved: bool,
    html: Path | None,
    svg: Path | None,
    dot: Path | None,
    shown: int,
    limit: int,
    as_json: bool,
    **what: Any,
) -> None:
    """Watch a search step by step, and draw what it never builds.

    Give a GAME, a --tree or a --quiz.
    """
    if not pipeline.startswith("star"):
        refuse_options(f"{pipeline}, but with --pipeline star1 or star2", "bounds")
    subject, files = _subject(**what), _writable(html, svg, dot)
    if unsolved:
        refuse_options("--unsolved", "pipeline", "layers", "side_by_side", "html", "as_json")
        recording, picture = None, subject.unsolved(shown)
    else:
        recorded = cache(lambda name: record(subject.start, subject.steps(name, layers), limit))
        recording = recorded(pipeline)
        names = _eager_and_lazy(pipeline) if side_by_side else [pipeline]
        panels = (search_panel(recorded(name), subject.caption(name), shown) for name in names)
        picture = Picture(tuple(panels))

    if html and recording:
        title = subject.title if pipeline == PLAIN.name else f"{pipeline}: {subject.title}"
        with Console(stderr=True).status("writing the page"):
            page_of(recording, title).save(html)
    if svg:
        write_atomically(svg, picture.svg().encode())
    if dot:
        write_atomically(dot, picture.dot().encode())

    if as_json and recording:
        print_json(subject.fields | trace_fields(recording))
        return
    click.echo(subject.title)
    if what["quiz"] is not None:
        print_quiz(picture if unsolved else subject.unsolved(shown), recording)
    if files:
        click.echo("".join(f"\nsaved {path}" for path in files))
    elif recording:
        print_steps(recording)
        click.echo(f"\n{picture}")
    elif what["quiz"] is None:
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
    if game is not None:
        return of_game(
            load_open_game(game),
            position,
            GAME_DEPTH if depth is None else depth,
            evaluator,
            bounds,
        )
    if quiz is None:
        refuse_options("--tree", "position", "depth", "evaluator")
        return of_tree(tree, "tree", bounds)
    refuse_options("--quiz", "position", "evaluator", "pipeline", "layers")
    return of_tree(quiz_tree(quiz, QUIZ_DEPTH if depth is None else depth), f"quiz {quiz}")


def _writable(*paths: Path | None) -> list[Path]:
    files = [path for path in paths if path]
    if len({path.resolve() for path in files}) < len(files):
        raise click.UsageError("--html, --svg and --dot each need a file of their own")
    for path in files:
        require_writable(path)
    return files


def _eager_and_lazy(pipeline: str) -> list[str]:
    if pipeline.startswith("star"):
        return ["eager-expectimax", pipeline]
    _, _, search = pipeline.partition("-")
    if not search:
        raise click.UsageError(f"{pipeline} has no eager form to stand beside")
    return [f"eager-{search}", f"lazy-{search}"]
