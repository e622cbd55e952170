"""The tags that give a game's round, and say why it ended when the board does not."""

import re
from collections.abc import Mapping
from typing import Any

from lazytree.records.record import GameRecord

# The values of PGN's Termination tag that end a game, and what the game is then lost or drawn by.
CAUSES = {
    "normal": None,
    "abandoned": "abandonment",
    "adjudication": "adjudication",
    "death": "death",
    "emergency": "emergency",
    "rules infraction": "rules infraction",
    "time forfeit": "time forfeit",
}
RESIGNED, AGREED = "resigned", "agreed drawn"
TOO_SLOW = re.compile("took more than|gave no reply")  # as the arena and the engines put it


def tags_of(game: GameRecord) -> dict[str, str]:
    """The record's Round, and the Termination and Reason of a result that has no `outcome`.

    >>> tags_of(GameRecord(round=2, points=0.5, reason="drawn after 9 plies"))
    {'Round': '2', 'Termination': 'adjudication', 'Reason': 'drawn after 9 plies'}
    """
    tags = {} if game.round is None else {"Round": str(game.round)}
    if game.points is not None and game.outcome is None:
        tags["Termination"] = game.tags["Termination"] if is_ended(game.tags) else _cause(game)
        tags |= {} if game.reason is None else {"Reason": game.reason}
    return tags


def fields_of(tags: Mapping[str, str], points: float | None = None) -> dict[str, Any]:
    """The record's `round`, and its `points` and `reason` if it was ended off the board.

    A game that has MAX's `points` and no Termination was resigned or agreed drawn.

    >>> fields_of({"Round": "2", "Termination": "Time forfeit"}, points=1)
    {'round': 2, 'points': 1, 'reason': 'lost by time forfeit'}
    """
    is_a_number = re.fullmatch("0|[1-9][0-9]{,17}", tags.get("Round", ""))
    fields: dict[str, Any] = {"round": int(tags["Round"])} if is_a_number else {}
    return fields if points is None else fields | {"points": points, "reason": _why(tags, points)}


def is_ended(tags: Mapping[str, str]) -> bool:
    """Whether the Termination says that the game is over, whatever the board says."""
    return tags.get("Termination", "").lower() in CAUSES


def is_stopped(tags: Mapping[str, str]) -> bool:
    """Whether they say, as `tags_of` does, that the result is a referee's."""
    return is_ended(tags) and "Reason" in tags


def _cause(game: GameRecord) -> str:
    if game.reason in (RESIGNED, AGREED):
        return "normal"
    if game.forfeiter is None:
        return "adjudication"
    return "time forfeit" if TOO_SLOW.match(game.reason or "") else "rules infraction"


def _why(tags: Mapping[str, str], points: float) -> str:
    if is_stopped(tags):
        return tags["Reason"]
    if cause := CAUSES.get(tags.get("Termination", "").lower()):
        return f"{'drawn' if points == 0.5 else 'lost'} by {cause}"
    return AGREED if points == 0.5 else RESIGNED
