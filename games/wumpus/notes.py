"""What the explorer has done and perceived, which is all that it knows."""

from attrs import frozen

from games.wumpus.cave import ENTRANCE, Room


@frozen
class Notes:
    """The rooms `visited`, those of them with each percept, and the rooms that were `shot` into."""

    room: Room = ENTRANCE
    visited: frozenset[Room] = frozenset()
    breezes: frozenset[Room] = frozenset()
    stenches: frozenset[Room] = frozenset()
    glitter: Room | None = None
    has_gold: bool = False
    shot: frozenset[Room] = frozenset()
    heard_a_scream: bool = False
    spent: int = 0

    @property
    def has_arrow(self) -> bool:
        return not self.shot

    def percepts(self, room: Room) -> list[str]:
        felt = {
            "breeze": room in self.breezes,
            "stench": room in self.stenches,
            "glitter": room == self.glitter,
        }
        return [name for name, is_felt in felt.items() if is_felt]
