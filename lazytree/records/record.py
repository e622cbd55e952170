"""The record of a game, as a value and as one line of JSON."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from numbers import Integral
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen

from lazytree.errors import ForfeitError, LazytreeError
from lazytree.game import MAX, MIN, S, State, Turn
from lazytree.search.result import Result
from lazytree.states.notation import Moves, move_name, read_moves, read_position, replay, walk
from lazytree.states.outcomes import draw_value, winner
from lazytree.storage.formats import is_finite
from lazytree.wording import format_value, one_line, plain_number

POINTS: dict[Turn | None, float] = {MAX: 1, None: 0.5, MIN: 0}
"""MAX's points, by the winner."""

SEALED_FIELDS = "reason", "position", "opening", "moves", "seen"


class Opening(NamedTuple):
    """Some moves by name, from a `position` in the game's notation, or else from the start."""

    position: str | None = None
    moves: tuple[str, ...] = ()

    def root(self, start: S) -> S:
        """The position from which its moves begin."""
        return start if self.position is None else read_position(start, self.position)

    def followed_by(self, moves: Iterable[str]) -> "Opening":
        """The opening with these moves after its own."""
        return Opening(self.position, (*self.moves, *moves))

    def reached(self, start: S) -> S:
        """The position after its moves."""
        return replay(self.root(start), self.moves)


class Seen(NamedTuple):
    """What a player's search found for its move: a value from MAX's side, and the depth."""

    value: float
    depth: int
    decided: bool

    @classmethod
    def of(cls, result: Result) -> "Seen":
        depth = len(result.line) if result.depth is None else result.depth
        return cls(_builtin(result.value), depth, result.decided)


@frozen(kw_only=True)
class GameRecord:
    """One game, with its moves by name, and for each move what its player had `seen`.

    `points` are MAX's: 1, 0.5 or 0, or None while the game is unfinished. A game that ended on the
    board has an `outcome`, one that was stopped has a `reason`, and one that was resigned or agreed
    drawn has both. The games of a `round` share their opening, and `draw_value` is the game's own.

    The rest comes from other programs' files. `tags` are details such as the "Event". `solved` has
    outcomes under best play, and `annotations` has PGN's comments, NAGs and variations, both by the
    number of plies before them. Annotations are ignored when records are compared.
    """

    number: int = 1
    round: int | None = None
    players: tuple[str, str] = ("MAX", "MIN")
    opening: Opening = Opening()  # noqa: RUF009 (a tuple)
    moves: tuple[str, ...] = ()
    seen: tuple[Seen | None, ...] = ()
    points: float | None = None
    outcome: float | None = None
    reason: str | None = None
    tags: Mapping[str, str] = field(factory=dict, hash=False)
    solved: Mapping[int, float] = field(factory=dict, hash=False)
    draw_value: float | None = 0
    annotations: Mapping[int, tuple[str, ...]] = field(factory=dict, eq=False)

    @classmethod
    def of(cls, game: Iterable[tuple[State, object, Result | None]], **heading: Any) -> Self:
        """Finish a game from `play`, and record it. `heading` may give the first four fields.

        >>> from games.nim import Board
        >>> from lazytree import tuned
        >>> from lazytree.arena import play
        >>> record = GameRecord.of(play(Board((1, 2)), tuned(), tuned()))
        >>> record.moves, record.points, record.seen[0]
        (('2:1', '1:1', '2:1'), 1, Seen(value=1, depth=3, decided=True))
        """
        positions: list[tuple[State, object, Result | None]] = []
        try:
            positions.extend(game)
        except ForfeitError as forfeit:
            heading |= {"points": 1 - POINTS[forfeit.turn], "reason": forfeit.reason}
        states, moves, results = zip(*positions, strict=True)
        if "draw_value" not in heading and states[-1].outcome() is not None:
            heading["draw_value"] = draw_value(states[0])
        seen = tuple(Seen.of(result) if result else None for result in results[1:])
        names = list(map(move_name, states, moves[1:]))
        return cls.ending_in(states[-1], names, seen=seen, **heading)

    @classmethod
    def ending_in(cls, end: State, moves: Sequence[str], **fields: Any) -> Self:
        """The record of the `moves` that led to `end`, with its result if the game is over."""
        if (outcome := end.outcome()) is not None:
            draw = fields["draw_value"] if "draw_value" in fields else draw_value(end)
            points = POINTS[winner(outcome, draw)]
            fields |= {"points": points, "outcome": _builtin(outcome), "draw_value": draw}
        fields.setdefault("seen", (None,) * len(moves))
        return cls(moves=tuple(moves), **fields)

    @property
    def forfeiter(self) -> Turn | None:
        if self.reason is None or self.outcome is not None or self.points == 0.5:
            return None
        return MIN if self.points else MAX

    @property
    def margin(self) -> float | None:
        """By how much MAX did better than a draw. In a game for points, it is the outcome."""
        return None if self.outcome is None else self.outcome - (self.draw_value or 0)

    def points_of(self, side: Turn) -> float:
        if self.points is None:
            raise LazytreeError("an unfinished game has no points")
        return self.points if side is MAX else 1 - self.points

    def player(self, side: Turn) -> str:
        return self.players[side is MIN]

    def replayed(self, start: S, plies: int | None = None) -> list[tuple[S, Any, S]]:
        """The position before, the move and the position after, from the opening on."""
        return list(walk(self.opening.root(start), [*self.opening.moves, *self.moves][:plies]))

    def verified(self, start: State) -> Self:
        """Return the record if its moves are legal and its result follows from them, or raise."""
        steps = self.replayed(start)
        end = steps[-1][-1] if steps else self.opening.root(start)
        if (outcome := end.outcome()) is None:
            stopped = (None,) if self.reason is None else (0.5, 1 - POINTS.get(end.turn, 0.5))
            if self.outcome is not None or self.points not in stopped:
                raise LazytreeError("it has a result that its moves do not lead to")
            return self
        if self.outcome is None or not isclose(self.outcome, outcome):
            written = "none" if self.outcome is None else format_value(self.outcome)
            raise LazytreeError(f"its outcome is {written}, but its moves give {outcome}")
        if self.reason is not None or self.points != POINTS[winner(outcome, self.draw_value)]:
            raise LazytreeError(f"its points and reason do not fit its outcome, {outcome}")
        draw = draw_value(start)  # the game may have gained one since the record was made
        return evolve(self, points=POINTS[winner(outcome, draw)], draw_value=draw)

    def sealed(self) -> dict[str, object]:
        """Its `fields`, with the moves in base 64, so that no secret is seen by accident."""
        fields = self.fields()
        secrets = {name: fields.pop(name) for name in SEALED_FIELDS}
        return fields | {"sealed": b64encode(json.dumps(secrets).encode()).decode()}

    def fields(self) -> dict[str, object]:
        """The record as plain data."""
        draw = self.draw_value
        return {
            "number": self.number,
            "round": self.round,
            "players": self.players,
            "points": self.points,
            "outcome": self.outcome and plain_number(self.outcome),
            **({} if draw == 0 else {"draw_value": draw and plain_number(draw)}),
            "reason": self.reason,
            "position": self.opening.position,
            "opening": self.opening.moves,
            "moves": self.moves,
            "seen": [each and [plain_number(each.value), *each[1:]] for each in self.seen],
        }

    @classmethod
    def parse(cls, line: str) -> Self:
        """Read the JSON of `fields`, or say what is wrong with it."""
        try:
            stored = json.loads(line)
            if isinstance(stored, dict) and "sealed" in stored:
                stored |= json.loads(b64decode(stored["sealed"], validate=True))
        except (ValueError, TypeError, RecursionError) as error:
            raise LazytreeError(str(error)) from None
        match stored:
            case {
                "number": int(number),
                "round": int() | None as round,
                "players": [str(first), str(second)],
                "points": 0 | 0.5 | 1 | None as points,
                "outcome": int() | float() | str() | None as outcome,
                "reason": str() | None as reason,
                "position": str() | None as position,
                "opening": list(opening),
                "moves": list(moves),
                "seen": list(seen),
            } if number > 0 and len(seen) == len(moves):
                if not isinstance(draw := stored.get("draw_value", 0), int | float | None):
                    raise LazytreeError('"draw_value" is malformed')
                return cls(
                    number=number,
                    round=round,
                    players=(first, second),
                    opening=Opening(position, tuple(map(str, opening))),
                    moves=tuple(map(str, moves)),
                    seen=tuple(map(_read_seen, seen)),
                    points=points,
                    outcome=None if outcome is None else _read_number(outcome),
                    reason=reason,
                    draw_value=draw and _read_number(draw),
                )
        raise LazytreeError("a field is missing or malformed")


def record_of(start: State, game: GameRecord | Moves) -> GameRecord:
    """The record of a game that may be given as its moves."""
    if isinstance(game, GameRecord):
        return game
    if hasattr(game, "reason"):  # a reader's RejectedGame
        raise LazytreeError(f"leave out the games that do not replay, such as {game}")
    steps = read_moves(start, game)
    end = steps[-1][-1] if steps else start
    draw = {} if end.outcome() is None else {"draw_value": draw_value(start)}
    return GameRecord.ending_in(end, [str(move) for _, move, _ in steps], **draw)


def _read_seen(stored: object) -> Seen | None:
    match stored:
        case None:
            return None
        case [int() | float() | str() as value, int(depth), bool(decided)]:
            return Seen(_read_number(value), depth, decided)
    raise LazytreeError('an item of "seen" is malformed')


def _read_number(stored: float | str) -> float:
    """JSON has no infinity or NaN, so those are stored as text."""
    if stored in ("inf", "-inf", "nan") or (not isinstance(stored, str) and is_finite(stored)):
        return float(stored) if isinstance(stored, str) else stored
    raise LazytreeError(f'"{one_line(stored, 40)}" is not the value of a game')


def _builtin(value: float) -> float:
    """An evaluator's number, which may be a Fraction or numpy's, as an int or a float."""
    return int(value) if isinstance(value, Integral) else float(value)
