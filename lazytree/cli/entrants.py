"""The PLAYERs of a command: each has a name, and may be a person at the terminal."""

from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import Any, NamedTuple

from lazytree.arena import varied
from lazytree.arena.players import Player, SeatedPlayer
from lazytree.catalogue import Game, load_player
from lazytree.catalogue.players.specs import EXAMPLES, blaming, is_human, split
from lazytree.catalogue.solving import METHODS
from lazytree.cli.progress import counting
from lazytree.cli.terminal.human import Human
from lazytree.errors import LazytreeError
from lazytree.wording import one_line

PLAYERS = (
    f"A PLAYER is {EXAMPLES}. Checkers also has samuel; chess has turochamp, shannon_a, shannon_b "
    "and uci:command=PROGRAM; Pig has hold_at:stake=20 and optimal; poker has equilibrium and "
    "sampling:samples=20; the Wumpus world has explorer. Settings follow commas. "
    "All take name=TEXT, all but a human book=FILE and blunder=0.1, "
    "and some depth=N, nodes=N, evaluator=NAME or slack=2."
)


class Entrant(NamedTuple):
    name: str
    player: Player
    is_human: bool


def read_players(game: Game, specs: Iterable[str]) -> dict[str, Entrant]:
    """The players under names that differ."""
    entrants: dict[str, Entrant] = {}
    for entrant in (read_player(game, spec) for spec in specs):
        names = (entrant.name, *(f"{entrant.name} #{n + 2}" for n in range(len(entrants))))
        entrants[next(name for name in names if name not in entrants)] = entrant
    return entrants


def read_player(game: Game, spec: str) -> Entrant:
    with blaming(spec):
        settings = split(spec)[1]
        name = one_line(settings.pop("name", "") or spec)
        if is_human(spec) and settings:
            raise LazytreeError("a human's only setting is name")
    player = Human() if is_human(spec) else load_player(game, spec, progress=_solving)
    return Entrant(name, player, is_human(spec))


def read_search(game: Game, spec: str) -> tuple[Player, float]:
    """For a book: the search that ranks the moves, and the slack within which it keeps them."""
    found = read_player(game, spec).player
    if is_human(spec) or {"book", "blunder"} & set(split(spec)[1]):
        raise LazytreeError("a book needs a plain search, such as tuned:depth=6,slack=1")
    if isinstance(found, SeatedPlayer) and found.function is varied and len(found.args) == 2:
        return found.args
    return found, 0


def _solving(iterations: Iterable[Any]) -> Iterator[Any]:
    with counting(METHODS["cfr+"], length_hint(iterations)) as counted:
        yield from counted(iterations)
