"""An agent that explores what is safe, and takes the least risk when nothing is."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from games.wumpus.cave import CLIMB, ENTRANCE, GRAB, SHOTS, Room, doors
from games.wumpus.inference import Danger, dangers
from games.wumpus.notes import Notes
from lazytree import require_share
from lazytree.arena import Seat, checked_by, player

Route = tuple[str, ...]

EVEN_ODDS = 0.5
"""The gold is worth no more than death costs, so no risk this great can pay."""


@checked_by(lambda nerve=EVEN_ODDS: require_share("nerve", nerve))
@player
def explorer(state: Any, seat: Seat, nerve: float = EVEN_ODDS) -> str:
    """Go to the safest new room, the nearest first; or go home, if its risk is `nerve` or more.

    It spends its arrow before it runs a risk that the arrow could lessen.

    >>> from games.wumpus import Board
    >>> from lazytree.arena import play
    >>> *_, end = play(Board.parse("wumpus 1,3 gold 2,3 pits 3,1 3,3 4,4"), explorer())
    >>> end.state.outcome()
    990
    """
    notes: Notes = state.view()
    if GRAB in state.moves():
        return GRAB
    routes, danger = _routes(notes), dangers(notes)
    new = [room for room in routes if room not in notes.visited]
    safest = min(new, key=lambda room: danger[room].risk, default=None)
    if notes.has_gold or safest is None:
        plan = (*routes[ENTRANCE], CLIMB)
    elif not danger[safest].risk:
        plan = routes[safest]
    elif target := _target(notes, new, danger, min(nerve, float(danger[safest].risk))):
        *approach, way = routes[target]
        plan = (*approach, next(shot for shot in SHOTS if SHOTS[shot] == way))
    else:
        plan = routes[safest] if danger[safest].risk < nerve else (*routes[ENTRANCE], CLIMB)
    return plan[0]


def _target(
    notes: Notes, new: list[Room], danger: Mapping[Room, Danger], risk: float
) -> Room | None:
    """A room that the arrow would make safer than `risk`: hit or miss, no Wumpus lives there."""
    worthwhile = [room for room in new if float(danger[room].pit) < risk or not danger[room].pit]
    best = min(worthwhile, key=lambda room: (danger[room].pit, -danger[room].wumpus), default=None)
    return best if notes.has_arrow else None


def _routes(notes: Notes) -> dict[Room, Route]:
    """The shortest way through visited rooms to each room within reach, the nearest first."""
    routes: dict[Room, Route] = {notes.room: ()}
    waiting = deque([notes.room])
    while waiting:
        for way, room in doors(here := waiting.popleft()).items():
            if room not in routes:
                routes[room] = (*routes[here], way)
                if room in notes.visited:
                    waiting.append(room)
    return routes
