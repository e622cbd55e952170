"""What every position of a game must do, and the search for one that does not."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, takewhile
from math import inf
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from more_itertools import duplicates_everseen, first, mark_ends

from lazytree.checks.faults import Broken, Fault, Rule, attempt, require
from lazytree.errors import CheckError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, awaits_a_player
from lazytree.protocols import (
    HasCanonical,
    bounds_of,
    canonical,
    has,
    hides_information,
    priority_of,
)
from lazytree.states.outcomes import odds_fault
from lazytree.states.secrecy import view_name
from lazytree.tracing.reporting import MOST_MOVES
from lazytree.validation import (
    fields_of,
    is_hashable,
    naming_fault,
    public_fields,
    require_state,
)
from lazytree.wording import listed, one_line, plural

# --- Hunting through a game for the shortest list of moves that leads to a fault.

Line = tuple[str, ...]
"""Moves, by their names."""

Following = Mapping[str, Callable[[], Any]]
"""By each move's name, a way to make the position that follows it."""

NEAREST = 2_000
LONGEST_GAME = 300
MOVES_A_PLAYOUT = 600
"""A game that offers more moves than this in a playout, as chess does, gets fewer playouts."""

SHORTENED = 3
"""Shortening can get stuck, so this many of the faulty playouts are shortened."""


class Finding(NamedTuple):
    line: Line
    position: Any
    fault: Fault


class Explorer:
    """Applies `inspect(position, line)`, which raises `Broken` at a fault, all over a game.

    Once a playout meets a fault, it looks at up to `patience` positions for a nearer one.
    """

    def __init__(
        self,
        start: Any,
        inspect: Callable[[Any, Line], Following],
        show: Callable[[Any], str],
        patience: int = 5_000,
    ) -> None:
        self._start, self._inspect, self._show, self._patience = start, inspect, show, patience
        self._waiting: deque[tuple[Line, Callable[[], Any]]] = deque([((), lambda: start)])
        self._expanded: set[Any] = set()
        self._moves_met = 0
        self.positions: set[Any] = set()

    def try_the_nearest(self) -> None:
        if found := self._breadth_first(NEAREST, within=LONGEST_GAME):
            raise self.error(found, is_shortest=True)

    def try_playouts(self, playouts: int, seed: int) -> None:
        random, enough = Random(seed), self._moves_met + playouts * MOVES_A_PLAYOUT
        affordable = takewhile(lambda _: self._moves_met < enough, range(playouts))
        games = (self._walk(lambda _, names: random.choice(names)) for _ in affordable)
        if findings := sorted(filter(None, games), key=_length):
            found = min(map(self._shortened, findings[:SHORTENED]), key=_length)
            nearer = self._breadth_first(self._patience, within=_length(found) - 1)
            is_shortest = nearer is not None or self._cleared >= _length(found) - 1
            raise self.error(nearer or found, is_shortest)

    @property
    def _cleared(self) -> float:
        """Every line up to this length is known to be sound."""
        return len(self._waiting[0][0]) - 1 if self._waiting else inf

    def _breadth_first(self, most: int, within: int) -> Finding | None:
        """Go on from where the last call stopped."""
        for _ in range(most):
            if self._cleared >= within:
                break
            line, make = self._waiting.popleft()
            if isinstance(reached := self._reach(make, line), Finding):
                return reached
            position, following = reached
            # A queue this long outlasts the patience, so nothing more in it would be reached.
            if position not in self._expanded and len(self._waiting) <= NEAREST + self._patience:
                self._expanded.add(position)
                self._waiting.extend(((*line, name), each) for name, each in following.items())
        return None

    def _shortened(self, found: Finding) -> Finding:
        """Drop runs of moves for as long as the rest still leads to a fault."""
        while shorter := first(filter(None, map(self._replayed, _abridged(found.line))), None):
            found = shorter
        return found

    def _replayed(self, moves: Line) -> Finding | None:
        return self._walk(lambda line, _: first(moves[len(line) :], None))

    def _walk(self, choose: Callable[[Line, list[str]], str | None]) -> Finding | None:
        line: Line = ()
        reached = self._reach(lambda: self._start, line)
        while not isinstance(reached, Finding):
            _, following = reached
            name = choose(line, list(following)) if following else None
            if name is None or name not in following or len(line) >= LONGEST_GAME:
                return None
            reached = self._reach(following[name], line := (*line, name))
        return reached

    def _reach(self, make: Callable[[], Any], line: Line) -> tuple[Any, Following] | Finding:
        position = None
        try:
            following = self._inspect(position := make(), line)
        except Broken as broken:
            return Finding(line, position, broken.args[0])
        self.positions.add(position)
        self._moves_met += len(following)
        return position, following

    def error(self, found: Finding, is_shortest: bool) -> CheckError:
        line, position, fault = found
        claim = "the shortest way there" if is_shortest else "the shortest way found"
        way = f"After {plural(len(line), 'move')}, {claim}: {written(line)}"
        board = [] if position is None else [self._show(position)]
        return fault.error([way if line else "At the start:", *board], example=line)


def written(line: Line) -> str:
    return " ".join(map(one_line, line))


def _abridged(line: Line) -> Iterator[Line]:
    """The line without one run of its moves, the longest runs first."""
    for size in 32, 16, 8, 4, 2, 1:
        yield from (line[:at] + line[at + size :] for at in range(0, len(line) - size + 1, size))


def _length(found: Finding) -> int:
    return len(found.line)


# --- What every position of a game must do.

PROTOCOL = Rule(
    "protocol", "A state is immutable and hashable, with turn, moves, play and outcome."
)
IMMUTABLE = Rule("immutability", "A state never changes: play returns a new one.")
TURN = Rule("turn", "turn is MAX, MIN or CHANCE.")
STEADY = Rule(
    "steadiness", "A state gives the same outcome, and the same list of moves in order, every time."
)
NAMES = Rule("names", "Different moves have different names.")
OUTCOME = Rule("outcome", "outcome() is None or a number.")
END = Rule("ending", "There are no moves exactly when the game is over.")
LEGAL = Rule("legal-moves", "play takes every move that moves() offers.")
ILLEGAL = Rule("illegal-moves", "play raises an error for an illegal move.")
VALUE = Rule(
    "equality", "The same move from the same state gives an equal state, with an equal hash."
)
ODDS = Rule("odds", "The probabilities of a chance node are not negative, and sum to 1.")
ALIKE = Rule("equality", "Equal states have the same turn, moves and outcome.")
MIRROR = Rule(
    "symmetry",
    "canonical() gives a state with the same turn and outcome, which is its own canonical().",
)
PRIORITY = Rule("priority", "priority(move) gives every legal move a key to sort by.")
BOUNDS = Rule("bounds", "Every outcome lies within the game's bounds.")

STRANGERS = 3
"""How many illegal moves are tried in each position."""


class Behaviour(NamedTuple):
    """All that a search can see of a state."""

    turn: Any
    moves: list[str]
    outcome: Any


def glance_at(state: Any) -> tuple[list[Any], Behaviour]:
    """Hold a state to the rules that cost little, and give its moves and its behaviour."""
    moves, seen = _observed(state)
    _require_sound(state, moves, seen)
    return moves, seen


def inspect_state(state: Any, strangers: dict[str, Any]) -> tuple[list[Any], Behaviour]:
    """Like `glance_at`, with every rule. `strangers` are other positions' moves, by name."""
    require_protocol(state)
    fields, before = _snapshot(state), behaviour(state)
    require(not (fault := naming_fault(state)), NAMES, lambda: f"{fault}.")
    moves, seen = _observed(state)
    require_same(STEADY, before, seen, "At one call", "at the next")
    twice = first(duplicates_everseen(before.moves), None)
    require(twice is None, NAMES, lambda: f'moves() offers "{one_line(twice)}" twice.')
    _require_sound(state, moves, seen)
    if has(state, HasCanonical):
        form = attempt(MIRROR, "canonical()", canonical, state)
        is_alike = attempt(MIRROR, "canonical()", lambda: form.outcome() == seen.outcome)
        require(is_alike and canonical(form) == form, MIRROR, lambda: f"It gave {one_line(form)}.")
    if (priority := priority_of(state)) and seen.turn is not CHANCE:
        attempt(PRIORITY, "Sorting by it", lambda: sorted(moves, key=priority))
    _require_pure(state, fields, moves, seen)
    # A move may be legal under another name, as chess's Nf3 is where it captures.
    illegal = (
        name for name in strangers if name not in seen.moves and strangers[name] not in moves
    )
    for name in islice(illegal, STRANGERS):
        _require_refusal(state, name, strangers[name])
    return moves, seen


def behaviour(state: Any) -> Behaviour:
    return _observed(state)[1]


def played(state: Any, move: Any) -> Any:
    return attempt(LEGAL, "play", state.play, move)


def require_same(rule: Rule, one: Behaviour, other: Behaviour, this: str, that: str) -> None:
    for member, mine, theirs in zip(("turn", "moves()", "outcome()"), one, other, strict=True):
        if mine != theirs and repr(mine) != repr(theirs):  # NaN is another rule's business
            evidence = f"{this} {member} is {_shown(mine)}, but {that} it is {_shown(theirs)}."
            raise Broken(Fault(rule, evidence))


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def _require_sound(state: Any, moves: list[Any], seen: Behaviour) -> None:
    _require_ending(seen)
    if seen.outcome is not None and (bounds := bounds_of(state)):
        is_within = attempt(BOUNDS, "Reading them", lambda: bounds[0] <= seen.outcome <= bounds[1])
        require(is_within, BOUNDS, lambda: f"It is {seen.outcome}, and they are {bounds}.")
    if seen.turn is CHANCE and moves:
        odds = attempt(ODDS, "probability", lambda: [state.probability(move) for move in moves])
        require(all(map(is_number, odds)), ODDS, lambda: f"The probabilities are {odds}.")
        require(not odds_fault(odds), ODDS, lambda: f"Here {odds_fault(odds)}.")


def require_protocol(state: Any) -> None:
    for name, value in public_fields(state).items():
        if isinstance(value, list | dict | set | bytearray):
            holding = f"{type(state).__name__}.{name} holds a mutable {type(value).__name__}"
            advice = "use tuples, frozensets, strings and numbers"
            raise Broken(Fault(PROTOCOL, f"{holding}: {advice}."))
    try:
        require_state(state)
    except LazytreeError as error:
        raise Broken(Fault(PROTOCOL, f"{str(error)[:1].upper()}{str(error)[1:]}.")) from None


def _require_ending(seen: Behaviour) -> None:
    turn, moves, outcome = seen
    require(turn in (MAX, MIN, CHANCE), TURN, lambda: f"It is {turn!r}: import them from lazytree.")
    require(outcome is None or is_number(outcome), OUTCOME, lambda: f"It is {outcome!r}.")
    advice = "If a player must pass, make the pass a move."
    require(moves or outcome is not None, END, lambda: f"No moves, yet outcome() is None. {advice}")
    require(
        not moves or outcome is None,
        END,
        lambda: f"outcome() is {outcome}, yet moves() offers {_shown(moves)}.",
    )


def _require_pure(state: Any, fields: dict[str, str], moves: list[Any], seen: Behaviour) -> None:
    """Asking everything after every move would take the square of their number."""
    members = _members(state)
    for is_first, is_last, (name, move) in mark_ends(zip(seen.moves, moves, strict=True)):
        call = f"play({one_line(name)})"
        child = attempt(LEGAL, call, state.play, move)
        if is_first or _members(state) != members:
            _require_unchanged(state, call, fields, moves, seen)
        _require_equal(child, attempt(LEGAL, f"A second {call}", state.play, move), call)
        if is_last:
            _require_unchanged(state, "playing its moves", fields, moves, seen)


def _require_unchanged(
    state: Any, call: str, fields: dict[str, str], moves: list[Any], seen: Behaviour
) -> None:
    now = _snapshot(state)
    if name := first((name for name in fields if fields[name] != now.get(name)), None):
        change = f"from {one_line(fields[name])} to {one_line(now.get(name))}"
        raise Broken(Fault(IMMUTABLE, f"{call} changed this state's {name} {change}."))
    if _answers(state) != (seen.turn, moves, seen.outcome):  # naming every move again is slow
        require_same(IMMUTABLE, seen, behaviour(state), f"Before {call}", "afterwards")


def _require_equal(child: Any, again: Any, call: str) -> None:
    require(child is not None, IMMUTABLE, lambda: f"{call} returned None.")
    if is_hashable(child):  # or else the child's own inspection names the field
        advice = "Define == by value, as attrs.frozen does, and leave dice to CHANCE."
        require(child == again, VALUE, lambda: f"{call}, twice, gave unequal states. {advice}")
        require(hash(child) == hash(again), VALUE, lambda: f"{call}, twice, gave unequal hashes.")


def _require_refusal(state: Any, name: str, move: Any) -> None:
    try:
        state.play(move)
    except Exception:
        return
    offered = _shown(behaviour(state).moves)
    raise Broken(Fault(ILLEGAL, f'play took "{one_line(name)}", though moves() offers {offered}.'))


def _observed(state: Any) -> tuple[list[Any], Behaviour]:
    turn, moves, outcome = _answers(state)
    return moves, Behaviour(turn, list(map(str, moves)), outcome)


def _answers(state: Any) -> tuple[Any, list[Any], Any]:
    turn = attempt(TURN, "turn", getattr, state, "turn")
    outcome = attempt(OUTCOME, "outcome()", lambda: state.outcome())
    moves = attempt(STEADY, "moves()", lambda: list(islice(state.moves(), MOST_MOVES)))
    require(len(moves) < MOST_MOVES, STEADY, lambda: f"It gave {MOST_MOVES:,} moves, and went on.")
    return turn, moves, outcome


def _members(state: Any) -> list[int]:
    """Something quick that changes if a field is set, or the hash changes."""
    return [*map(id, fields_of(state).values()), hash(state) if is_hashable(state) else 0]


def _snapshot(state: Any) -> dict[str, str]:
    """The public fields as text, and the hash, which may show a change in the private ones."""
    fields = public_fields(state) | {"hash": hash(state) if is_hashable(state) else None}
    return {name: repr(value) for name, value in fields.items()}


def _shown(value: Any) -> str:
    return f"[{one_line(', '.join(value), 80)}]" if isinstance(value, list) else repr(value)


# --- What the views of a game that hides information must do.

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
