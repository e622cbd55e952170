"""A search in words: one sentence on why each event happens, and short labels for pictures."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import isfinite, isinf
from numbers import Rational
from typing import TypeGuard

from attrs import evolve, frozen
from more_itertools import last, triplewise

from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.node import Node
from lazytree.search.result import STAND_PAT, Result
from lazytree.search.scoring import HIGHEST, LOWEST, Score, just_above
from lazytree.states.nested import Nested
from lazytree.states.notation import player_name
from lazytree.states.outcomes import known_draw_value, winner
from lazytree.states.uniform import Uniform
from lazytree.tracing import events
from lazytree.tracing.counting import is_finished
from lazytree.tracing.events import Bounds, Event, Moves, plain
from lazytree.tracing.knowledge import UNKNOWN, Place
from lazytree.wording import format_value, listed, one_line


@frozen
class ExplainedEvent:
    """An event, with its node's window and known interval just after it, and its reason.

    `why` is None if the sentence for the event before or after it already covers it.
    """

    event: Event
    place: Place
    window: Bounds | None
    known: Bounds
    why: str | None


def narrate(stream: Iterable[Event]) -> Iterator[ExplainedEvent]:
    """Explain each event of a trace.

    >>> from lazytree import alphabeta, from_nested
    >>> from lazytree.observe import trace
    >>> moments = narrate(trace([3, [2, 4, 6]], from_nested, alphabeta()))
    >>> [moment.why for moment in moments if moment.event.kind == "cut"]
    ['MIN can hold MAX to 2 here, and MAX already has 3, so the other two moves are never built.']
    """
    happened = list(stream)
    last_builds = {key_of(e.path): at for at, e in enumerate(happened) if e.kind == "build"}
    root, is_bounded = Place(), _has_windows_under_chance(happened)
    for at, (before, event, after) in enumerate(triplewise([None, *happened, None])):
        assert event is not None
        is_side_search = root.follow(event.path).is_side_search(event)
        place = root.learn(event)
        if _is_covered(before, event, after):
            why = None
        elif is_side_search:
            why = _in_side_search(event, place)
        elif isinstance(event, events.Build):
            is_on_demand = _at(event, after, events.Visit) and not isinstance(before, events.Build)
            why = _building(place, is_on_demand)
        elif isinstance(event, events.Cut):
            builds = (last_builds.get(key_of((*event.path, move)), at) for move in event.skipped)
            why = _cutting(place, event, is_built_later=max(builds) > at)
        else:
            why = _why(event, place, is_bounded)
        its_own = event.bounds if isinstance(event, events.Windowed) else None
        window = its_own if is_side_search else place.now.window
        yield ExplainedEvent(event, place, window, place.now.known, why)


def _has_windows_under_chance(happened: list[Event]) -> bool:
    """Whether the search passes windows through chance nodes, as Star1 does."""
    entries = [each for each in happened if isinstance(each, events.Enter)]
    chances = {key_of(each.path) for each in entries if each.node.state.turn is CHANCE}
    return any(
        each.path and key_of(each.path[:-1]) in chances and isfinite(each.bounds.low[0])
        for each in entries
    )


def _is_covered(before: Event | None, event: Event, after: Event | None) -> bool:
    match event:
        case events.Visit() if _at(event, after, events.Enter, events.Evaluate):
            return True
        case events.Visit():  # a finished game has an outcome to tell
            return _at(event, before, events.Build) and not is_finished(event.node)
        case events.Enter():
            return _at(event, after, events.Evaluate) or _at(event, before, events.Evaluate)
        case events.Return():
            return _at(event, before, events.Evaluate)
    return False


def _at(event: Event, other: Event | None, *kinds: type[Event]) -> bool:
    """Whether `other` is one of these kinds of event, at the same node."""
    return other is not None and isinstance(other, kinds) and other.path == event.path


def key_of(path: Moves) -> tuple[str, ...]:
    """A path in a form that can be hashed, even if its moves cannot."""
    return tuple(map(str, path))


# The reason for each event

_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]


def _why(event: Event, place: Place, is_bounded: bool) -> str:
    match event:
        case events.Visit() if is_finished(event.node):
            return f"{_leaf(place, place.now.known.low)}."
        case events.Enter():
            return _entering(place, event.bounds, is_bounded)
        case events.Evaluate():
            return f"{_leaf(place, event.score)}{_no_gain(place, event.score)}."
        case events.Bound():
            side = "α rises to" if place.turn is MAX else "β falls to"
            bound = event.bounds.low if place.turn is MAX else event.bounds.high
            return f"{_can_get(place, bound)}, so {side} {score_text(bound)}."
        case events.Hit():
            worth, it = _worth(place.now.told), given_name(place.node) or "this position"
            if event.is_a_guess:
                return f"A layer guesses {it} to be {worth}, so no move is searched."
            if place.turn is CHANCE and is_bounded:
                return f"{_this(place)} is known to be {worth}, so no outcome is searched."
            return f"The table knows {it} to be {worth}, so it is not searched again."
        case events.Return():
            return f"{_returning(place, event.score)}{_no_gain(place, event.score)}."
    return "The search takes this node from the tree."


def _in_side_search(event: Event, place: Place) -> str:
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


def conclusion(result: object, root: object = None) -> str:
    """The last sentence. Given the `root` node, it uses any names that the tree's nodes have."""
    if not isinstance(result, Result):
        return f"The search is over, and gives {one_line(result, 80)}."
    moves = move_names(root, result.line)
    line = f", and the best line is {(listed if is_written(root) else ' '.join)(moves)}"
    return f"The search is over: the value is {number_text(result.value)}{line if moves else ''}."


def _building(place: Place, is_on_demand: bool) -> str:
    name = given_name(place.node)
    if place.parent is None:
        return f"The tree starts as {name or 'its root'} alone."
    if not is_on_demand:
        return f"A stage asks for {name or 'this node'}, so it is built ahead of the search."
    if place.now.visited:
        return f"A lazy tree keeps nothing, so {name or 'this node'} is built again."
    if place.parent.turn not in (MAX, MIN):
        return f"The search asks for the next child, so {name or 'it'} is built now."
    move = f"the move to {name}" if name else f"move {move_text(place.move)}"
    return f"{_name(place.parent)} tries {move}, so that node is built now."


def _entering(place: Place, window: Bounds, is_bounded: bool) -> str:
    if place.turn is CHANCE and not is_bounded:
        return f"Chance moves {_here(place)}, so every outcome counts and none can be cut."
    if _is_a_probe(place):
        opening = "This first move is a probe of the outcome above"
    elif place.turn is CHANCE:
        opening = f"Chance moves {_here(place)}"
    elif place.now.known != UNKNOWN and not place.is_probed:
        opening = f"{_this(place)} is searched again"
    elif place.is_restarted and place.parent is None:
        opening = "The search starts afresh on a deeper tree"
    else:
        opening = f"{_name(place)} is to move {_here(place)}".removesuffix(" here")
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
        return f"{given_name(place.node) or 'This leaf'} is worth {score_text(score)}"
    if place.move is STAND_PAT:
        return f"{_name(place)} may stand pat and keep {score_text(score)}"
    if (outcome := place.node.state.outcome()) is None:
        return f"The tree ends here, and the evaluator says {score_text(score)}"
    if (draw := known_draw_value(last(place.up_to_the_root()).node.state)) is None:
        ending = "The game is over"
    else:
        side = winner(outcome, draw)
        ending = f"{_name(place, side)} has won" if side else "The game is drawn"
    return f"{ending}, for a score of {score_text(score)}"


def _cutting(place: Place, cut: events.Cut, is_built_later: bool) -> str:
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
    many = _NUMBERS[count - 2] if 2 <= count <= 9 else f"{count:,}"
    moves = f"the other {noun} is" if count == 1 else f"the other {many} {noun}s are"
    if is_written(place.node) and count <= 9:
        *names, final = (child_name(cut.path, place.node, move) for move in cut.skipped)
        if all(place.node.state.below[move].name for move in cut.skipped):
            moves = f"{', '.join(names)} and {final} are" if names else f"{final} is"
    others = (place.children.get(str(move)) for move in cut.skipped)
    fate = "never searched" if any(each and each.now.built for each in others) else "never built"
    fate = "skipped for now" if is_built_later else fate
    return f"{found}, and {known or enough}, so {moves} {fate}."


def _returning(place: Place, score: Score | None) -> str:
    known, window, name = place.now.known, place.now.window, given_name(place.node) or "this node"
    if known == UNKNOWN:
        return f"The search has seen every child of {name}"
    if place.turn is CHANCE and known.low == known.high and not place.now.stopped:
        return f"The outcomes, weighed by their chances, average {score_text(known.low)}"
    worth = _worth(known)
    if score and LOWEST < known.low < known.high < HIGHEST:  # a range does not say what it returns
        worth += f". It returns {score_text(score)}"
    if window and window.low >= window.high and not place.now.stopped:
        return f"With no move left to cut, {name} is {worth}"
    return f"{_this(place)} is done, and is {worth}"


def _no_gain(place: Place, score: Score | None) -> str:
    """A clause on why this score will not change the parent's window, if it will not."""
    if _is_a_probe(place):
        known = place.parent.now.known if place.parent else UNKNOWN
        return (
            "" if known == UNKNOWN else f", so by this probe the outcome above is {_worth(known)}"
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
    """A clause saying that `side` has secured `bound` higher up. A null window secures nothing."""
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


def rule_of(cut: events.Cut, place: Place) -> tuple[str, str]:
    """The comparison that causes a cut, and a remark on ties. A chance node compares its mean."""
    low, high = map(score_text, cut.bounds)
    ties = "a tie cuts" if cut.bounds.low == cut.bounds.high else "a tie would cut too"
    if place.turn is not CHANCE or not place.now.entered:
        return f"α = {low} ≥ β = {high}", ties
    is_low = cut.bounds.low == place.now.entered.low
    return f"mean ≤ {high} ≤ α = {low}" if is_low else f"mean ≥ {low} ≥ β = {high}", ties


def _can_get(place: Place, bound: Score) -> str:
    if place.turn is MAX:
        return f"{_name(place)} can get at least {score_text(bound)} {_here(place)}"
    return f"{_name(place)} can hold {_name(place, MAX)} to {score_text(bound)} {_here(place)}"


def _worth(known: Bounds) -> str:
    low, high = map(score_text, known)
    if known.low == known.high:
        return f"worth exactly {low}"
    if known.high == HIGHEST:
        return f"worth at least {low}"
    return f"worth at most {high}" if known.low == LOWEST else f"worth between {low} and {high}"


def _this(place: Place) -> str:
    return given_name(place.node) or "This node"


def _here(place: Place) -> str:
    return f"at {name}" if (name := given_name(place.node)) else "here"


def _name(place: Place, turn: Turn | None = None) -> str:
    state: State = place.node.state
    return player_text(state, turn or state.turn)


# Labels for scores, windows, moves and nodes

_KEYS = {
    "@": "W2@5: MAX wins with 2 at ply 5; L2@5: MAX loses with −2",
    "⁺⁻": "3⁺ and 3⁻: just above and just below 3",
    "…": "3…5: the search proved only that the value is from 3 to 5",
}


class _TypedLeaf(float):
    """A leaf that someone typed. It is never rounded, so no two of them look alike."""


def with_exact_leaves(node: Nested) -> Nested:
    """The same tree, with leaves that are written in full wherever a search carries them.

    >>> number_text(1 / 3), number_text(with_exact_leaves(Nested(1 / 3)).below)
    ('0.333333', '1/3')
    """
    if node.moves():
        return evolve(node, below=tuple(map(with_exact_leaves, node.below)))
    is_whole = isinstance(node.below, Rational) and node.below.denominator == 1
    return evolve(node, below=int(node.below) if is_whole else _TypedLeaf(node.below or 0))


def number_text(value: float) -> str:
    if isinf(value):
        return "−∞" if value < 0 else "∞"
    text = _unrounded(value) if isinstance(value, _TypedLeaf) else format_value(value)
    return text.replace("-", "−")


def _unrounded(value: float) -> str:
    """The value as a decimal, or as a fraction if its decimal never ends."""
    decimal, fraction = str(value).removesuffix(".0"), Fraction(value).limit_denominator(10**6)
    return str(fraction) if len(decimal) > 15 and float(fraction) == value else decimal


def score_text(score: Score) -> str:
    """An estimate as its number, and a win or a loss with its margin and its ply.

    >>> [score_text(each) for each in [LOWEST, (0, -3, 0), (0, 3, 1), (1, 2, -5), (-1, -2, 4)]]
    ['−∞', '−3', '3⁺', 'W2@5', 'L2@4']
    """
    sign, value, tempo = score
    if abs(sign) == 1:
        # Where a draw is not 0, the letter may not tell the outcome's sign.
        outcome = number_text(abs(value)) if sign * value > 0 else f"({number_text(value)})"
        return f"{'W' if sign > 0 else 'L'}{outcome}@{abs(tempo)}"
    nudge = "" if sign or not tempo else "⁺" if tempo > 0 else "⁻"
    return number_text(plain(score)) + nudge


def window_text(window: Bounds | None) -> str:
    return f"({score_text(window.low)}, {score_text(window.high)})" if window else ""


def interval_text(known: Bounds) -> str:
    return f"[{score_text(known.low)}, {score_text(known.high)}]"


def short_interval(known: Bounds) -> str:
    """What is known of a value, without the ends that say nothing.

    >>> three, five = (0, 3, 0), (0, 5, 0)
    >>> [short_interval(Bounds(three, high)) for high in (three, five, HIGHEST)]
    ['3', '3…5', '≥3']
    """
    low, high = map(score_text, known)
    if known.low == LOWEST:
        return "" if known.high == HIGHEST else f"≤{high}"
    if known.high == HIGHEST:
        return f"≥{low}"
    return low if known.low == known.high else f"{low}…{high}"


def keys_for(text: str) -> list[str]:
    """The explanations of whichever unusual scores `text` holds."""
    return [key for signs, key in _KEYS.items() if set(signs) & set(text)]


def move_text(move: object) -> str:
    return "stand pat" if move is STAND_PAT else one_line(move, 24)


def player_text(state: State, side: Turn) -> str:
    return one_line(player_name(state, side), 24)


def node_name(path: Moves, node: object) -> str:
    """The node that `path` leads to: `C`, `C.0` or `1.0` in a textbook tree, `d3 c3` in a game."""
    if is_written(node) and node.state.label:
        return node.state.label
    return ("." if is_textbook(node) else " ").join(map(move_text, path)) or "root"


def given_name(node: object) -> str:
    """The label of a node that was typed with a name. For any other node it is empty."""
    return node.state.label if is_written(node) and node.state.name else ""


def child_name(path: Moves, node: object, move: object) -> str:
    return node_name((*path, move), _child(node, move))


def move_names(node: object, line: Iterable[object]) -> list[str]:
    """The moves of a line from `node`, each by the name of the node that it leads to, if any."""
    return [given_name(node := _child(node, move)) or move_text(move) for move in line]


def _child(node: object, move: object) -> object:
    """The child in a typed tree. In any other game the parent will do, so no move is played."""
    if is_written(node) and move in node.state.moves():
        return Node(node.state.below[move])
    return node


def has_names(node: object) -> bool:
    """Whether any node of its tree was typed with a name."""
    return is_written(node) and bool(node.state.label)


def is_written(node: object) -> TypeGuard[Node[Nested]]:
    return isinstance(node, Node) and isinstance(node.state, Nested)


def is_textbook(node: object) -> bool:
    return isinstance(node, Node) and isinstance(node.state, Nested | Uniform)
