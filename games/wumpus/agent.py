"""An agent that explores what is safe, and takes the least risk when nothing is."""

from collections import deque
from fractions import Fraction
from typing import Any

from games.wumpus.cave import CLIMB, ENTRANCE, GRAB, SHOOT, Room, doors
from games.wumpus.inference import Notes, dangers
from lazytree.arena import Seat, checked_by, player
from lazytree.errors import require_share

Route = tuple[str, ...]

EVEN_ODDS = 0.5
"""The gold gains no more than death loses, so a risk this great can never pay."""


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
    routes = _routes(notes)
    new = [room for room in routes if room not in notes.visited]
    way_out = *routes[ENTRANCE], CLIMB
    if GRAB in state.moves():
        return GRAB
    if notes.has_gold or not new:
        return way_out[0]

    def is_acceptable(risk: Fraction) -> bool:
        return risk == 0 or risk < nerve

    danger = dangers(notes)
    safest = min(new, key=lambda room: danger[room].risk)
    # Hit or miss, no Wumpus lives where the arrow went, so only the chance of a pit is left there.
    target = min(new, key=lambda room: (danger[room].pit, -danger[room].wumpus))
    after_a_shot = danger[target].pit
    if notes.has_arrow and after_a_shot < danger[safest].risk and is_acceptable(after_a_shot):
        *approach, way = routes[target]
        return approach[0] if approach else SHOOT + way
    return routes[safest][0] if is_acceptable(danger[safest].risk) else way_out[0]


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
