"""Teach and test: Write out the exercises of the course."""

from pathlib import Path

import click

from lazytree import course
from lazytree.cli.saving import force_option
from lazytree.storage.files import make_folder, write_atomically
from lazytree.wording import plural


@click.command()
@click.argument("folder", type=Path)
@click.option("--answers", is_flag=True, help="Write the model answers too, in FOLDER/answers.")
@force_option
def exercises(folder: Path, answers: bool, force: bool) -> None:
    """Write the exercises of the course to FOLDER. A file that is there already is kept.

    `lazytree check FILE` marks one of them, and `lazytree check FOLDER` marks them all.
    """
    _write(folder, {each.file: each.start for each in course.exercises()}, "exercise", force)
    if answers:
        models = {each.file: each.answer for each in course.exercises()}
        _write(folder / "answers", models, "answer", force)


def _write(folder: Path, texts: dict[str, str], kind: str, force: bool) -> None:
    make_folder(folder)
    new = [name for name in texts if force or not (folder / name).exists()]
    for name in new:
        write_atomically(folder / name, texts[name].encode())
    kept = f", and kept {len(texts) - len(new)} as they were" if len(new) < len(texts) else ""
    click.echo(f"saved {plural(len(new), kind)} in {folder}{kept}")
