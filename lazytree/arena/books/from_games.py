"""Making an opening book from games that were played."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from attrs import define

from lazytree.arena.books.book import KEPT_LINES, Book, Entry, Keys, Page
from lazytree.errors import LazytreeError, SetupError, require_count
from lazytree.game import CHANCE, State, Turn
from lazytree.records.record import GameRecord, record_of
from lazytree.states.naming import Naming, game_name
from lazytree.states.notation import Moves
from lazytree.states.samples import Sample


def book_from_games(
    start: State, games: Iterable[GameRecord | Moves], *, max_plies: int = 12, min_games: int = 1
) -> Book:
    """The first `max_plies` moves of the games, each weighted by the points that it earned.

    A game with no result counts as a draw, so a plain list of openings makes a book too.

    >>> from games.othello import Board
    >>> book = book_from_games(Board(), ["f5d6", "f5d6", "f5f6"])
    >>> [(each.move, round(each.share, 2)) for each in book.moves(Board.parse("c4"))]
    [('e3', 0.67), ('c3', 0.33)]
    """
    require_count("max_plies", max_plies)
    require_count("min_games", min_games, least=1)
    key = Keys(Naming(game_name(start)))
    lines: list[list[str]] = []
    histories: dict[str, dict[str, History]] = defaultdict(partial(defaultdict, History))
    for number, game in enumerate(games, start=1):
        try:
            record = record_of(start, game)
            steps = record.replayed(start, max_plies)
        except SetupError:
            raise
        except LazytreeError as error:
            raise LazytreeError(f"game {number}, {error}") from None
        if len(lines) < KEPT_LINES and record.opening.position is None:
            lines.append([*record.opening.moves, *record.moves])
        reached = [*(before for before, _, _ in steps[:1]), *(after for _, _, after in steps)]
        for before, (name, result) in zip(reached, pairwise(map(key, reached)), strict=False):
            if before.turn is not CHANCE:
                histories[name][result].add(record, before.turn)

    def page(moves: dict[str, History]) -> Page:
        tried = (each for each in moves.items() if each[1].games >= min_games)
        return {result: history.entry() for result, history in tried if history.points}

    pages = {name: kept for name, moves in histories.items() if (kept := page(moves))}
    settings = {"from": "games", "plies": max_plies, "min_games": min_games}
    return Book(game_name(start), pages, settings, Sample.of(start).with_games(start, lines))


@define
class History:
    """How one move has fared."""

    games: int = 0
    points: float = 0
    outcomes: int = 0
    total_outcome: float = 0

    def add(self, record: GameRecord, mover: Turn) -> None:
        self.games += 1
        # A forfeit says nothing of the opening.
        self.points += 0.5 if record.outcome is None else record.points_of(mover)
        self.outcomes += record.outcome is not None
        self.total_outcome += record.outcome or 0

    def entry(self) -> Entry:
        mean = round(self.total_outcome / self.outcomes, 6) if self.outcomes else None
        return Entry(self.points, self.games, mean)
