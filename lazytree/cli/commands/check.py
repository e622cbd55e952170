"""`lazytree check`."""

import sys
from textwrap import fill
from typing import Any

import click
from more_itertools import first

from lazytree.cli.options import (
    csv_option,
    json_option,
    position_option,
    read_limit,
    read_seconds,
    require_one_form,
    seed_option,
)
from lazytree.cli.output import print_csv, print_json, print_table, warn
from lazytree.cli.progress import counting
from lazytree.cli.spelling import with_options
from lazytree.marking import mark, mark_one
from lazytree.marking.marks import Mark
from lazytree.marking.watchdog import LONGEST, STUCK
from lazytree.wording import clipped, listed, one_line


@click.command()
@click.argument("subjects", metavar="SUBJECT...", nargs=-1, required=True)
@position_option
@click.option(
    "--evaluator",
    "evaluators",
    metavar="NAME",
    multiple=True,
    help="Check this evaluator of the game instead. May be repeated.",
)
@click.option("--like", metavar="MODEL", help="A game, evaluator or tree that it must agree with.")
@click.option("--no-pruning", is_flag=True, help="Let a search build everything, as minimax does.")
@click.option("--chance", is_flag=True, help="Give a search trees with dice, too.")
@click.option("--name", metavar="NAME", help="What to check in each SUBJECT that is a bare file.")
@click.option("--trials", type=read_limit, metavar="N", help="How many random games or trees.")
@seed_option(default=0, help="Which random games or trees.")
@click.option(
    "--timeout",
    type=read_seconds,
    metavar="S",
    help=f"A longer check fails. The default is {LONGEST}, or {STUCK} in any one call.",
)
@json_option
@csv_option
def check(
    subjects: tuple[str, ...],
    evaluators: tuple[str, ...],
    name: str | None,
    no_pruning: bool,
    as_json: bool,
    as_csv: bool,
    **options: Any,
) -> None:
    """Check a game, an evaluator, a tree or a search. Several make a table of marks.

    SUBJECT is a game, or file.py:name for a Tree or for a function that searches one. A fault comes
    with the smallest example found, and exit code 1.
    """
    require_one_form(as_json, as_csv)
    options |= {"pruning": not no_pruning}
    total = len(set(evaluators or subjects))
    if total > 1 or as_csv or name or (evaluators and len(subjects) > 1):
        with counting("checked", total) as counted:
            marks = mark(subjects, name=name, evaluators=evaluators, progress=counted, **options)
        _print_marks(list(map(_reported, marks)), as_json, as_csv)
    else:
        marks = [mark_one(subjects[0], evaluator=first(evaluators, None), **options)]
        _print_mark(first(evaluators or subjects), _reported(marks[0]), as_json)
    if not all(each["passed"] for each in marks):
        sys.exit(1)


def _reported(found: Mark) -> Mark:
    for warning in found.pop("unchecked", ()):
        warn(warning)
    is_late = found.get("kind") == "timeout"
    return found | {"detail": with_options(found["detail"])} if is_late else found


def _print_mark(subject: str, found: Mark, as_json: bool) -> None:
    if as_json:
        print_json(found)
    elif found["passed"]:
        click.echo(f"{subject} passes: {'; '.join(found['checked'])}.")
    else:
        report = f"{subject} breaks a rule: {found['rule']}\n\n{found['detail']}"
        click.echo("\n".join(map(_wrapped, report.splitlines())))


def _print_marks(marks: list[Mark], as_json: bool, as_csv: bool) -> None:
    rows = list(map(_row, marks))
    if as_json:
        print_json(marks)
    elif as_csv:
        print_csv(rows)
    else:
        cells = [
            [
                one_line(row["subject"]),
                row["kind"] or "passes",
                row["example"],
                clipped(row["reason"], 50),
            ]
            for row in rows
        ]
        print_table(["subject", "mark", "example", "reason"], [cells], right=())


def _row(found: Mark) -> dict[str, Any]:
    """A detail ends in a paragraph whose first line says what was seen."""
    example, evidence = found.get("example") or "", found.get("detail", "").split("\n\n")[-1]
    return {
        "subject": found["subject"],
        "passed": found["passed"],
        "kind": found.get("kind", ""),
        "example": one_line(example if isinstance(example, str) else listed(example)),
        "reason": one_line(evidence.partition("\n")[0], 500),
    }


def _wrapped(line: str) -> str:
    """Prose is wrapped. A board or a tree, which is indented, is not."""
    return (
        line
        if line.startswith(" ")
        else fill(line, 100, break_on_hyphens=False, break_long_words=False)
    )
