"""Teach and test: Make exam papers that are equally hard."""

import re
from pathlib import Path

import click

from lazytree.cli.options import depth_option, seed_option
from lazytree.cli.output import reporting
from lazytree.cli.saving import force_option, picture_check
from lazytree.pictures.papers import TITLE, fair_papers, saved_files
from lazytree.pictures.picture import DRAWN, require_form
from lazytree.storage.files import make_folder, unless_forced, write_lock
from lazytree.tracing.quizzes import USUAL_DEPTH
from lazytree.wording import plural


def _read_branching(text: str) -> int | list[int]:
    if not re.fullmatch(r"\s*[0-9]{1,4}([\s,x×]+[0-9]{1,4})*\s*", text):
        raise click.BadParameter(f'write a number, or one for each ply as in 3,2,2, not "{text}"')
    numbers = [int(each) for each in re.findall("[0-9]+", text)]
    return numbers if len(numbers) > 1 else numbers[0]


@click.command()
@click.argument("folder", type=Path)
@click.option("--count", type=int, metavar="N", required=True, help="How many papers.")
@depth_option(
    help=f"From 2 to 5. The default is {USUAL_DEPTH}, the least that allows a deep cutoff."
)
@click.option(
    "--branching",
    type=_read_branching,
    metavar="N[,N...]",
    help="Children of a node, or one number for each ply. The default suits the depth.",
)
@seed_option(help="By default a secret seed is drawn, and kept with the answers.")
@click.option("--title", metavar="TEXT", default=TITLE, help="The title at the top of every paper.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(dict.fromkeys(DRAWN.values())), case_sensitive=False),
    default="pdf",
    help="A PDF has a page for each paper. It and PNG need the plot extra.",
)
@force_option
def papers(
    folder: Path,
    count: int,
    depth: int | None,
    branching: int | list[int] | None,
    seed: int | None,
    title: str,
    form: str,
    force: bool,
) -> None:
    """Make different exam papers on alpha-beta that are equally hard.

    They go in FOLDER/papers, and their keys and a CSV of the answers in FOLDER/keys.
    """
    require_form(form)
    with reporting("making the papers", quietly=True):
        made = fair_papers(count, depth=depth, branching=branching, seed=seed, title=title)
        make_folder(folder)
        with write_lock(folder / "answers.csv"):
            with unless_forced(force):
                _require_pictures(folder)
            made.save(folder, form, force=force)
    click.echo(f"{plural(count, 'paper')}, each with {made.difficulty}.")
    if made.patterns == 1 < count:
        click.echo("This shape gave only one pattern of cuts, so all cut off the same nodes.")
    elif made.patterns < count:
        click.echo(
            f"This shape gave only {plural(made.patterns, 'pattern')} of cuts, so papers that are "
            f"{made.patterns} apart cut off the same nodes. A larger tree has more."
        )
    elif count > 1:
        click.echo("No two cut off the same nodes.")
    click.echo(f"\nsaved {folder / 'papers'}, to hand out\nsaved {folder / 'keys'}, to keep")


def _require_pictures(folder: Path) -> None:
    for path in saved_files(folder):
        if path.suffix in DRAWN:
            picture_check(DRAWN[path.suffix])(path)
