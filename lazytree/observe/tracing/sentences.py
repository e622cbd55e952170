"""One plain sentence on why each event happens."""

from typing import Any, NamedTuple

from lazytree.game import CHANCE, MAX, MIN, Turn
from lazytree.node import Node
from lazytree.observe.following import is_finished
from lazytree.observe.tracing import events
from lazytree.observe.tracing.events import Bounds, Event
from lazytree.observe.tracing.knowledge import UNKNOWN, Place
from lazytree.observe.tracing.labels import (
    is_textbook,
    move_text,
    number_text,
    player_text,
    score_text,
)
from lazytree.search.result import STAND_PAT, Result
from lazytree.search.scoring import HIGHEST, LOWEST, Score, just_above
from lazytree.states.outcomes import known_draw_value, winner
from lazytree.wording import one_line

NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]


class Context(NamedTuple):
    """What the events around one say about it."""

    is_on_demand: bool  # a build that the search itself is waiting for
    is_put_off: bool  # a cut whose moves a later search builds after all
    is_bounded: bool  # a search that takes windows through chance, as Star1 does
    is_aside: bool  # part of a search that a layer makes of a shorter tree, or of another


def why(event: Event, place: Place, context: Context) -> str:
    """The reason for an event that `place` has just learned."""
    if context.is_aside:
        return _aside(event, place)
    match event:
        case events.Build():
            return _building(place, context.is_on_demand)
        case events.Visit() if is_finished(event.node):
            return f"{_leaf(place, place.now.known.low)}."
        case events.Enter():
            return _entering(place, event.bounds, context.is_bounded)
        case events.Evaluate():
            return f"{_leaf(place, event.score)}{_no_gain(place, event.score)}."
        case events.Bound():
            side = "α rises to" if place.turn is MAX else "β falls to"
            bound = event.bounds.low if place.turn is MAX else event.bounds.high
            return f"{_can_get(place, bound)}, so {side} {score_text(bound)}."
        case events.Cut():
            return _cutting(place, event, context.is_put_off)
        case events.Hit():
            worth = _worth(place.now.told)
            if event.is_a_guess:
                return f"A layer guesses this position to be {worth}, so no move is searched."
            if place.turn is CHANCE and context.is_bounded:
                return f"This node is known to be {worth}, so no outcome is searched."
            return f"The table knows this position to be {worth}, so it is not searched again."
        case events.Return():
            return f"{_returning(place)}{_no_gain(place, event.score)}."
    return "The search takes this node from the tree."


def _aside(event: Event, place: Place) -> str:
    match event:
        case events.Bound():
            bound = event.bounds.low if place.turn is MAX else event.bounds.high
            return f"In the side search, {_can_get(place, bound)}."
        case events.Cut():
            return "The window of the side search has closed, so it skips the other moves."
        case events.Evaluate() if event.score:
            return f"A layer's side search ends here, with a score of {score_text(event.score)}."
        case events.Scored() if event.score:
            return f"The side search of this node gives {score_text(event.score)}."
    return "A layer makes a side search here, of a tree that it has cut or made itself."


def conclusion(result: Any) -> str:
    if not isinstance(result, Result):
        return f"The search is over, and gives {one_line(result, 80)}."
    line = f", and the best line is {' '.join(map(move_text, result.line))}" if result.line else ""
    return f"The search is over: the value is {number_text(result.value)}{line}."


def _building(place: Place, is_on_demand: bool) -> str:
    if place.parent is None:
        return "The tree starts as its root alone."
    if not is_on_demand:
        return "A stage asks for this node, so it is built ahead of the search."
    if place.now.visited:
        return "A lazy tree keeps nothing, so this node is built again."
    if place.parent.turn not in (MAX, MIN):
        return "The search asks for the next child, so it is built now."
    return f"{_name(place.parent)} tries move {move_text(place.move)}, so that node is built now."


def _entering(place: Place, window: Bounds, is_bounded: bool) -> str:
    if place.turn is CHANCE and not is_bounded:
        return "Chance moves here, so every outcome counts and none can be cut."
    if _is_a_probe(place):
        opening = "This first move is a probe of the outcome above"
    elif place.turn is CHANCE:
        opening = "Chance moves here"
    elif place.now.known != UNKNOWN and not place.is_probed:
        opening = "This node is searched again"
    elif place.is_reborn and place.parent is None:
        opening = "The search starts afresh on a deeper tree"
    else:
        opening = f"{_name(place)} is to move"
    alpha, beta = map(score_text, window)
    if window == UNKNOWN:
        return f"{opening}, and any value matters."
    if just_above(window.low) == window.high:
        test = f"reaches {beta}" if _is_a_value(window.high) else f"is above {alpha}"
        return f"{opening}, only to ask whether its value {test}."
    if window.high == HIGHEST:
        reason, wanted = _secured(place, MAX, window.low), f"above {alpha}"
    elif window.low == LOWEST:
        reason, wanted = _secured(place, MIN, window.high), f"below {beta}"
    else:
        reason, wanted = None, f"between {alpha} and {beta}"
    return f"{opening}, and {f'since {reason}, ' if reason else ''}only a value {wanted} matters."


def _leaf(place: Place, score: Score | None) -> str:
    if score is None:
        return "This node has no children"
    if is_textbook(place.node):
        return f"This leaf is worth {score_text(score)}"
    if place.move is STAND_PAT:
        return f"{_name(place)} may stand pat and keep {score_text(score)}"
    if (outcome := place.node.state.outcome()) is None:
        return f"The tree ends here, and the evaluator says {score_text(score)}"
    if (draw := known_draw_value(_root(place).node.state)) is None:
        ending = "The game is over"
    else:
        side = winner(outcome, draw)
        ending = f"{_name(place, side)} has won" if side else "The game is drawn"
    return f"{ending}, for a score of {score_text(score)}"


def _root(place: Place) -> Place:
    return _root(place.parent) if place.parent else place


def _cutting(place: Place, cut: events.Cut, is_put_off: bool) -> str:
    alpha, beta = cut.bounds
    entered, noun = place.now.entered, "outcome" if place.turn is CHANCE else "move"
    if place.turn is MAX or (place.turn is CHANCE and entered and alpha != entered.low):
        found, known = _can_get(place, alpha), _secured(place, MIN, beta)
        at_its_limit = f"At the very worst the mean is {score_text(alpha)}"
        enough = f"only a value below {score_text(beta)} matters"
    else:
        found, known = _can_get(place, beta), _secured(place, MAX, alpha)
        at_its_limit = f"At the very best the mean is {score_text(beta)}"
        enough = f"only a value above {score_text(alpha)} matters"
    found = at_its_limit if place.turn is CHANCE else found
    count = len(cut.skipped)
    many = NUMBERS[count - 2] if 2 <= count <= 9 else f"{count:,}"
    moves = f"the other {noun} is" if count == 1 else f"the other {many} {noun}s are"
    others = (place.children.get(str(move)) for move in cut.skipped)
    fate = "never searched" if any(each and each.now.built for each in others) else "never built"
    return (
        f"{found}, and {known or enough}, so {moves} {'skipped for now' if is_put_off else fate}."
    )


def _returning(place: Place) -> str:
    known, window = place.now.known, place.now.window
    if known == UNKNOWN:
        return "The search has seen every child of this node"
    if place.turn is CHANCE and known.low == known.high and not place.now.stopped:
        return f"The outcomes, weighed by their chances, average {score_text(known.low)}"
    if window and window.low >= window.high and not place.now.stopped:
        return f"With no move left to cut, this node is {_worth(known)}"
    return f"This node is done, and is {_worth(known)}"


def _no_gain(place: Place, score: Score | None) -> str:
    """Why no bound is about to change."""
    if _is_a_probe(place):
        return (
            f", so by this probe the outcome above is {_worth(place.parent.now.known)}"
            if place.parent and place.parent.now.known != UNKNOWN
            else ""
        )
    if not (score and (parent := place.parent) and (window := parent.now.window)):
        return ""
    if parent.turn is MAX and score <= window.low:
        return f", which is no gain for {_name(parent)}, so α stays {score_text(window.low)}"
    if parent.turn is MIN and score >= window.high:
        return f", which is no gain for {_name(parent)}, so β stays {score_text(window.high)}"
    return ""


def _is_a_probe(place: Place) -> bool:
    """Whether it is searched before its parent is, as Star2 does under each outcome."""
    return bool(place.now.entered and place.parent and not place.parent.now.entered)


def _secured(place: Place, side: Turn, bound: Score) -> str | None:
    """That `side` has `bound` in hand further up. A null window's bound is only a question."""
    knowns = [each.now.known for each in place.up_to_the_root() if each.turn is side]
    name, value = _name(place, side), score_text(bound)
    if side is MAX and any(known.low == bound for known in knowns):
        return f"{name} already has {value}"
    if side is MIN and any(known.high == bound for known in knowns):
        return f"{name} can already hold {_name(place, MAX)} to {value}"
    return None


def _is_a_value(score: Score) -> bool:
    """Whether a leaf could have this score, unlike one that is just above or below an estimate."""
    sign, _, tempo = score
    return abs(sign) == 1 or tempo == 0


def _can_get(place: Place, bound: Score) -> str:
    if place.turn is MAX:
        return f"{_name(place)} can get at least {score_text(bound)} here"
    return f"{_name(place)} can hold this to {score_text(bound)}"


def _worth(known: Bounds) -> str:
    low, high = map(score_text, known)
    if known.low == known.high:
        return f"worth exactly {low}"
    if known.high == HIGHEST:
        return f"worth at least {low}"
    return f"worth at most {high}" if known.low == LOWEST else f"worth between {low} and {high}"


def _name(place: Place, turn: Turn | None = None) -> str:
    node: Node[Any] = place.node
    return player_text(node.state, turn or place.turn)
