"""`lazytree check`."""

import sys
from inspect import signature
from textwrap import fill
from typing import Any

import click

from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.search import check_search
from lazytree.checks.tree import check_tree
from lazytree.cli.loading import Game, library_of, load, load_game
from lazytree.cli.options import json_option, position_option, read_limit, refuse_options
from lazytree.cli.output import print_json, warn
from lazytree.errors import CheckError, MissingExtraError
from lazytree.parts import misfit
from lazytree.search.scoring import zero
from lazytree.tree import Tree


@click.command()
@click.argument("subject")
@position_option
@click.option("--evaluator", metavar="NAME", help="Check this evaluator of the game instead.")
@click.option("--like", metavar="MODEL", help="A game, evaluator or tree that it must agree with.")
@click.option("--no-pruning", is_flag=True, help="Let a search build everything, as minimax does.")
@click.option("--chance", is_flag=True, help="Give a search trees with dice, too.")
@click.option("--trials", type=read_limit, metavar="N", help="How many random games or trees.")
@click.option("--seed", type=int, metavar="S", default=0, help="Which random games or trees.")
@json_option
def check(subject: str, as_json: bool, **options: Any) -> None:
    """Check a game, an evaluator, a tree or a search.

    SUBJECT is a game, or file.py:name for a Tree or for a function that searches one. A fault comes
    with the smallest example found, and exit code 1.
    """
    name = options["evaluator"] or subject
    try:
        verdicts = _verdicts(subject, **options)
    except CheckError as error:
        if as_json:
            fault = {"rule": error.rule, "example": error.example, "detail": error.detail}
            print_json({"passed": False, **fault})
        else:
            report = f"{name} breaks a rule: {error}"
            click.echo("\n".join(map(_wrapped, report.splitlines())))
        sys.exit(1)
    if as_json:
        print_json({"passed": True, "checked": verdicts})
    else:
        click.echo(f"{name} passes: {'; '.join(verdicts)}.")


def _verdicts(
    subject: str,
    *,
    position: str | None,
    evaluator: str | None,
    like: str | None,
    no_pruning: bool,
    chance: bool,
    trials: int | None,
    seed: int,
) -> list[str]:
    found: Any = load(subject) if ":" in subject and not library_of(subject) else None
    playouts = {"seed": seed} | ({"playouts": trials} if trials else {})
    if isinstance(found, Tree):
        refuse_options("a tree", "position", "evaluator", "no_pruning", "chance")
        return [check_tree(found, like=load(like) if like else None, **playouts)]
    if _is_a_search(found):
        refuse_options("a search", "position", "evaluator", "like")
        trees = {"trees": trials} if trials else {}
        return [check_search(found, pruning=not no_pruning, chance=chance, seed=seed, **trees)]
    refuse_options("a game", "no_pruning", "chance")
    return _of_a_game(load_game(subject), position, evaluator, like, playouts)


def _of_a_game(
    game: Game, position: str | None, evaluator: str | None, like: str | None, playouts: Any
) -> list[str]:
    if evaluator:
        model = game.evaluator(like) if like else None
        start = game.position(position)
        return [check_evaluator(game.evaluator(evaluator), start, like=model, **playouts)]
    # The bare start, since `position` would refuse a faulty one without a report.
    start = game.position(position) if position else game.board()
    verdict = check_game(
        start, like=load_game(like).position(position) if like else None, **playouts
    )
    names = []
    for name in (name for name, each in game.evaluators.items() if each is not zero):
        try:
            check_evaluator(game.evaluator(name), start, **playouts)
            names.append(name)
        except MissingExtraError as error:
            warn(f"{name} is not checked, since {error}")
        except CheckError as error:
            raise CheckError(error.rule, f"This is {name}. {error.detail}", error.example) from None
    return [verdict, f"its evaluators give numbers ({', '.join(names)})"] if names else [verdict]


def _wrapped(line: str) -> str:
    """Prose is wrapped. A board or a tree, which is indented, is not."""
    return (
        line
        if line.startswith(" ")
        else fill(line, 100, break_on_hyphens=False, break_long_words=False)
    )


def _is_a_search(found: Any) -> bool:
    """A game is a class, or something else that gives the start when it is called with nothing."""
    if isinstance(found, type) or not callable(found):
        return False
    is_decorated = any(
        each.kind is each.VAR_POSITIONAL for each in signature(found).parameters.values()
    )
    return is_decorated or bool(misfit(signature(found)))
