"""What is kept of a game, as a value and as one line of JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from attrs import field, frozen

from lazytree.errors import ForfeitError, LazytreeError
from lazytree.game import MAX, MIN, State, Turn
from lazytree.search.result import Result
from lazytree.search.scoring import winner
from lazytree.states.notation import Moves, read_moves, read_position, replay, walk
from lazytree.storage.versioned import is_finite
from lazytree.wording import one_line, plain_number

POINTS: dict[Turn | None, float] = {MAX: 1, None: 0.5, MIN: 0}
"""MAX's points, by the winner."""


class Opening(NamedTuple):
    """Moves by name, from a `position` in the game's notation, or else from the start."""

    position: str | None = None
    moves: tuple[str, ...] = ()

    def root(self, start: State) -> State:
        """Where its moves begin."""
        return start if self.position is None else read_position(start, self.position)

    def reached(self, start: State) -> State:
        """Where they end."""
        return replay(self.root(start), self.moves)


class Seen(NamedTuple):
    """What a player's search made of its move: a value from MAX's side, and how far it looked."""

    value: float
    depth: int
    decided: bool

    @classmethod
    def of(cls, result: Result) -> "Seen":
        depth = len(result.line) if result.depth is None else result.depth
        return cls(_number(plain_number(result.value)), depth, result.decided)


@frozen(kw_only=True)
class GameRecord:
    """One game, with its moves by name, and for each what its player had `seen`.

    `points` are MAX's: 1, 0.5 or 0, or None while the game is unfinished. A game that ended on
    the board has an `outcome`, one that was stopped has a `reason`, and one that was resigned or
    agreed drawn has both. The games of a `round` share their opening. `tags` are what else another
    program's file said, such as its "Event", and `solved` its outcomes under best play, by the
    number of plies before the position. Its `annotations` go by the same number. They are PGN's
    comments, NAGs and variations as text, and do not make two records differ.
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
    annotations: Mapping[int, tuple[str, ...]] = field(factory=dict, eq=False)

    @classmethod
    def of(cls, game: Iterable[Any], **heading: Any) -> Self:
        """Play out a game from `play`, and keep it. `heading` may give the first four fields.

        >>> from games.nim import Board
        >>> from lazytree import tuned
        >>> from lazytree.arena import play
        >>> record = GameRecord.of(play(Board((1, 2)), tuned(), tuned()))
        >>> record.moves, record.points, record.seen[0]
        (('2:1', '1:1', '2:1'), 1, Seen(value=1, depth=3, decided=True))
        """
        positions: list[Any] = []
        try:
            positions.extend(game)
        except ForfeitError as forfeit:
            heading |= {"points": 1 - POINTS[forfeit.turn], "reason": forfeit.reason}
        moves = [str(each.move) for each in positions[1:]]
        seen = tuple(Seen.of(each.result) if each.result else None for each in positions[1:])
        return cls.ending_in(positions[-1].state, moves, seen=seen, **heading)

    @classmethod
    def ending_in(cls, end: State, moves: Sequence[str], **fields: Any) -> Self:
        """The record of the `moves` that led to `end`, with its result if the game is over."""
        if (outcome := end.outcome()) is not None:
            fields |= {"points": POINTS[winner(outcome)], "outcome": _number(plain_number(outcome))}
        fields.setdefault("seen", (None,) * len(moves))
        return cls(moves=tuple(moves), **fields)

    @property
    def forfeiter(self) -> Turn | None:
        if self.reason is None or self.outcome is not None or self.points == 0.5:
            return None
        return MIN if self.points else MAX

    def points_of(self, side: Turn) -> float:
        if self.points is None:
            raise LazytreeError("an unfinished game has no points")
        return self.points if side is MAX else 1 - self.points

    def player(self, side: Turn) -> str:
        return self.players[side is MIN]

    def replayed(self, start: State, plies: int | None = None) -> list[tuple[Any, Any, Any]]:
        """Each move, the opening's too, between the position before it and the one after."""
        return list(walk(self.opening.root(start), [*self.opening.moves, *self.moves][:plies]))

    def fields(self) -> dict[str, Any]:
        """The record as plain data."""
        return {
            "number": self.number,
            "round": self.round,
            "players": self.players,
            "points": self.points,
            "outcome": self.outcome and plain_number(self.outcome),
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
        except (ValueError, RecursionError) as error:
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
    return GameRecord.ending_in(end, [str(move) for _, move, _ in steps])


def _read_seen(stored: object) -> Seen | None:
    match stored:
        case None:
            return None
        case [int() | float() | str() as value, int(depth), bool(decided)]:
            return Seen(_read_number(value), depth, decided)
    raise LazytreeError('an item of "seen" is malformed')


def _read_number(stored: float | str) -> float:
    """JSON has no infinity, so that is stored as text."""
    if stored in ("inf", "-inf", "nan") or (not isinstance(stored, str) and is_finite(stored)):
        return _number(stored)
    raise LazytreeError(f'"{one_line(stored, 40)}" is not the value of a game')


def _number(plain: float | str) -> float:
    return float(plain) if isinstance(plain, str) else plain
