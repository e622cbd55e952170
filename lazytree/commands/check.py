"""Teach and test: Test a game or a search, or mark submissions."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from more_itertools import first

from lazytree.cli.main import with_options
from lazytree.cli.options import (
    count_option,
    csv_option,
    file_option,
    json_option,
    position_option,
    refuse_options,
    require_one_form,
    seconds_option,
    seed_option,
)
from lazytree.cli.output import counting, print_csv, print_json, print_table, warn
from lazytree.cli.saving import claim, force_option
from lazytree.errors import LazytreeError
from lazytree.marking import gradescope, mark, mark_one
from lazytree.marking.marks import CALL_TIMEOUT, TOTAL_TIMEOUT, submissions
from lazytree.marking.subjects import ADAPTERS, Mark, in_words
from lazytree.storage.files import write_atomically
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
@click.option(
    "--exercise",
    metavar="NAME",
    help="Mark each file as this exercise of the course, such as 2a, or by the rubric in file.py.",
)
@click.option("--like", metavar="MODEL", help="A game, evaluator, tree or stage to agree with.")
@click.option("--no-pruning", is_flag=True, help="Let a search build everything, as minimax does.")
@click.option("--min-starts", is_flag=True, help="Give a search trees with MIN at the root, too.")
@click.option("--extra-turns", is_flag=True, help="Let MIN start, and a player move twice.")
@click.option("--chance", is_flag=True, help="Give a search trees with dice, too.")
@click.option(
    "--signature", metavar="TEXT", help='The signature of a search, such as "state, depth -> move".'
)
@click.option(
    "--adapter",
    metavar="NAME",
    help=f"The starter code that a search was written for: {', '.join(ADAPTERS)} or file.py:name.",
)
@click.option("--allow-library", is_flag=True, help="Let a search call one of lazytree's.")
@click.option("--stage", is_flag=True, help="Check each SUBJECT as a stage.")
@click.option("--allow-eager", is_flag=True, help="Let a tree or a stage build children early.")
@click.option("--name", metavar="NAME", help="The function or class to check in each file.")
@count_option("--trials", help="How many random games or trees.")
@seed_option(default=0, help="The seed of the random games or trees.")
@seconds_option(
    "--timeout",
    help=f"Fail a check that takes longer. The default is {TOTAL_TIMEOUT}, "
    f"or {CALL_TIMEOUT} in any one call.",
)
@file_option("--gradescope", "results", help="Write a results.json for Gradescope.")
@click.option(
    "--points",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="N",
    default=100,
    help="Full marks on Gradescope.",
)
@force_option
@json_option
@csv_option
def check(
    subjects: tuple[str, ...],
    evaluators: tuple[str, ...],
    name: str | None,
    no_pruning: bool,
    results: Path | None,
    points: float,
    force: bool,
    as_json: bool,
    as_csv: bool,
    **options: Any,
) -> None:
    """Check games, evaluators, trees, stages, searches or exercises.

    SUBJECT is a game, or file.py:name for a Tree or for a function, or a file or a folder from
    `lazytree exercises`. A fault comes with the smallest example found, and exit code 1.
    """
    require_one_form(as_json, as_csv)
    if not results:
        refuse_options("a check that has no --gradescope", "points")
    claim(results, force, _require_results)
    options |= {"pruning": not no_pruning}
    named = submissions(subjects, name, options["exercise"])
    total = len(set(evaluators or named))
    if total > 1 or as_csv or name or results or (evaluators and len(subjects) > 1):
        with counting("checked", total) as counted:
            marks = mark(subjects, name=name, evaluators=evaluators, progress=counted, **options)
        marks = list(map(_in_option_terms, marks))
        if results:
            write_atomically(results, json.dumps(gradescope(marks, points), indent=2).encode())
        _print_marks(marks, as_json, as_csv)
    else:
        marks = [mark_one(named[0], evaluator=first(evaluators, None), **options)]
        _print_mark(first(evaluators or named), _in_option_terms(marks[0]), as_json)
    if not all(each["passed"] for each in marks):
        sys.exit(1)


def _require_results(path: Path) -> None:
    with suppress(ValueError, TypeError, KeyError):
        if isinstance(json.loads(path.read_bytes())["tests"], list):
            return
    raise LazytreeError(f"{path} exists, and is not Gradescope's results, so name another file")


def _in_option_terms(found: Mark) -> Mark:
    """Print a mark's warnings, and make its texts name options in place of Python arguments."""
    for warning in found.pop("unchecked", ()):
        warn(warning)
    texts = {key: with_options(found[key]) for key in ("detail", "assumed") if key in found}
    groups = [group | {"output": with_options(group["output"])} for group in found["groups"]]
    return found | texts | {"groups": groups}


def _print_mark(subject: str, found: Mark, as_json: bool) -> None:
    if as_json:
        print_json(found)
    else:
        click.echo(in_words(subject, found))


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
                f"{row['score']:.2f}",
                row["example"],
                clipped(row["reason"], 50),
            ]
            for row in rows
        ]
        print_table(["subject", "mark", "score", "example", "reason"], [cells], right=["score"])
        for row in (row for row in rows if row["assumed"]):
            click.echo(f"{one_line(row['subject'])}: {row['assumed']}")


def _row(found: Mark) -> dict[str, Any]:
    """Flatten a mark. The last paragraph of its detail begins with what the check saw."""
    example, evidence = found.get("example") or "", found.get("detail", "").split("\n\n")[-1]
    mistake, seen = found.get("mistake", ""), one_line(evidence.partition("\n")[0], 500)
    return {
        "subject": found["subject"],
        "passed": found["passed"],
        "kind": found.get("kind", ""),
        "example": one_line(example if isinstance(example, str) else listed(example)),
        "reason": f"{mistake[0].upper()}{mistake[1:]}. {seen}" if mistake else seen,
        "score": found["score"],
        "mistake": mistake,
        "assumed": found.get("assumed", ""),
    }
