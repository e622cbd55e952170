"""The cave as text: as the explorer believes it to be, and as it is."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import zip_longest

from games.wumpus.cave import SIZE, Cave, Room
from games.wumpus.inference import Danger, Notes, dangers

WIDTH, HEIGHT = 13, 2


def of_beliefs(notes: Notes) -> str:
    """What was perceived in each visited room, and the danger of each other one."""
    danger = dangers(notes)

    def contents(room: Room) -> list[str]:
        if room not in notes.visited:
            return _warnings(danger[room])
        return ["YOU" if room == notes.room else "visited", *notes.percepts(room)]

    return f"{_grid(contents)}\n{_inventory(notes)}"


def of_the_cave(cave: Cave, notes: Notes) -> str:
    def contents(room: Room) -> list[str]:
        things = {
            "YOU": room == notes.room,
            "dead Wumpus" if notes.heard_a_scream else "Wumpus": room == cave.wumpus,
            "gold": room == cave.gold and not notes.has_gold,
            "pit": room in cave.pits,
        }
        return [name for name, is_there in things.items() if is_there]

    return f"{_grid(contents)}\n{_inventory(notes)}"


def _warnings(danger: Danger) -> list[str]:
    threats = {"pit": danger.pit, "Wumpus": danger.wumpus}
    return [_warning(name, chance) for name, chance in threats.items() if chance] or ["safe"]


def _warning(name: str, chance: Fraction) -> str:
    return f"{name.upper()}!" if chance == 1 else f"{name} {float(chance):.0%}"


def _inventory(notes: Notes) -> str:
    shot = "a scream: the Wumpus is dead" if notes.heard_a_scream else "the arrow missed"
    gold = "gold in hand" if notes.has_gold else "no gold"
    return f"{gold}; {'one arrow' if notes.has_arrow else shot}; {notes.spent} spent"


def _grid(contents: Callable[[Room], list[str]]) -> str:
    numbers = range(1, SIZE + 1)
    wall = "  " + f"+{'-' * WIDTH}" * SIZE + "+"

    def row(y: int) -> Iterator[str]:
        cells = zip_longest(*(contents((x, y)) for x in numbers), [""] * HEIGHT, fillvalue="")
        for line, (*words, _) in enumerate(cells):
            yield f"{y if line == 0 else ' '} |{'|'.join(word.center(WIDTH) for word in words)}|"
        yield wall

    columns = "   " + " ".join(str(x).center(WIDTH) for x in numbers)
    return "\n".join(
        [wall, *(line for y in reversed(numbers) for line in row(y)), columns.rstrip()]
    )
