"""Teach and test: Show an estimate term by term."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import click

from lazytree.catalogue import Game
from lazytree.cli.options import evaluator_option, json_option, open_game_argument, position_option
from lazytree.cli.output import print_json, print_table
from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Entries, Linear
from lazytree.game import MAX
from lazytree.states.notation import player_name
from lazytree.wording import format_value, one_line, plural


class _Term(NamedTuple):
    term: str
    value: float
    weight: float
    score: float


@click.command()
@open_game_argument
@position_option
@evaluator_option
@click.option("--all", "with_zeros", is_flag=True, help="Also list the terms that add nothing.")
@json_option
def explain(
    game: Game, position: str | None, evaluator: str | None, with_zeros: bool, as_json: bool
) -> None:
    """Show a position's static score term by term, for an evaluator with weights."""
    state, evaluate = game.position(position), game.evaluator(evaluator)
    if (outcome := state.outcome()) is not None:
        raise LazytreeError(f"the game is over, so its outcome counts: {format_value(outcome)}")
    if not isinstance(evaluate, Linear) or isinstance(
        features := evaluate.features(state), Entries
    ):
        raise LazytreeError(
            f"{game.name_of(evaluate)} has no terms to show: give an --evaluator that weighs "
            "features by name, such as a file from `lazytree train`"
        )
    total = evaluate(state)
    terms = sorted(_terms(evaluate, features), key=lambda each: -abs(each.score))
    if as_json:
        print_json({"score": total, "terms": [term._asdict() for term in terms]})
        return
    shown = [term for term in terms if term.score or with_zeros]
    rows = [
        [one_line(term, 60), f"{value:.4g}", f"{weight:.3f}", f"{score:+.2f}"]
        for term, value, weight, score in shown
    ]
    footing = [f"for {one_line(player_name(state, MAX))}", "", "", f"{total:+.2f}"]
    click.echo(f"{state}\n")
    print_table(_Term._fields, [rows, [footing]], right=_Term._fields[1:])
    if hidden := len(terms) - len(shown):
        click.echo(f"\n--all also lists {plural(hidden, 'term')} with a score of 0.")


def _terms(evaluate: Linear, features: Mapping[str, float] | Sequence[float]) -> list[_Term]:
    values, weights = _by_name(features), _by_name(evaluate.weights)
    scaled = {name: weights.get(name, 0) * evaluate.unit for name in values}
    return [
        _Term(name, float(x), scaled[name], x * scaled[name] + 0.0) for name, x in values.items()
    ]


def _by_name(numbers: Mapping[str, float] | Sequence[float]) -> Mapping[str, float]:
    return numbers if isinstance(numbers, Mapping) else {str(n): x for n, x in enumerate(numbers)}
