"""What the views of a game that hides information must do."""

from collections.abc import Callable
from typing import Any

from lazytree.checks.exploring import Line, written
from lazytree.checks.faults import Rule, attempt, require
from lazytree.game import awaits_a_player
from lazytree.protocols import hides_information
from lazytree.states.secrecy import view_name
from lazytree.validation import is_hashable
from lazytree.wording import listed, one_line

VIEW = Rule(
    "view", "view() is a hashable value, and positions with the same view have the same moves."
)
MODEL_VIEW = Rule("model", "A player can tell apart the same positions as in the model.")


def view_inspection() -> Callable[[Any, Any, Line], None]:
    """A check of a state and its model, with a memory of the views that were met elsewhere."""
    met: dict[object, tuple[object, Line]] = {}

    def require_constant(rule: Rule, key: object, fact: object, line: Line, fault: str) -> None:
        known, way = met.setdefault(key, (fact, line))
        require(known == fact, rule, lambda: f'{fault} after "{written(way)}".')

    def inspect(state: Any, model: Any, line: Line) -> None:
        if not awaits_a_player(state):
            return
        if model is not None:
            agree = hides_information(state) == hides_information(model)
            require(agree, MODEL_VIEW, lambda: "Only one of the two games has a view().")
        if not hides_information(state):
            return
        view = attempt(VIEW, "view()", state.view)
        require(is_hashable(view), VIEW, lambda: f"It gave {one_line(repr(view))}.")
        mine, moves = (state.turn, view), listed(state.moves())
        name = one_line(attempt(VIEW, "Naming the view", view_name, view))
        fault = f'The view here, "{name}", comes with other moves'
        require_constant(VIEW, ("moves", mine), moves, line, fault)
        if model is not None:
            theirs = model.turn, model.view()
            fault = f'The view here, "{name}", shows too much: it should be the same as'
            require_constant(MODEL_VIEW, ("model", theirs), mine, line, fault)
            fault = f'The view here, "{name}", shows too little: it should differ from that'
            require_constant(MODEL_VIEW, ("mine", mine), theirs, line, fault)

    return inspect
