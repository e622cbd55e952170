"""Opening books: which moves to play in which positions."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from attrs import field, frozen
from toolz import valmap

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.errors import LazytreeError, PipelineError
from lazytree.game import State
from lazytree.states.naming import position_name, require_game
from lazytree.states.traits import canonical, unclocked
from lazytree.storage.formats import BOOK_FILE
from lazytree.storage.versioned import checksum, is_finite

MOST_WEIGHT = 1e300  # so that the weights of a page have a finite sum


class Entry(NamedTuple):
    """A move's `weight`, the `games` behind it, and its value or mean outcome, if it has one."""

    weight: float
    games: int
    value: float | None


class BookMove(NamedTuple):
    """A move, the `share` of the time that the book plays it, and the rest of its `Entry`."""

    move: Any
    share: float
    games: int
    value: float | None


Page = Mapping[str, Entry]
"""A position's moves, each under the key of the position that it leads to."""


def key(state: State) -> str:
    """The same for every way to a position, and for its mirror images.

    Moves go by the keys of their results, so no game has to say how a move is mirrored.
    """
    return position_name(canonical(unclocked(state)))


def _is_page(page: object) -> bool:
    def is_entry(entry: object) -> bool:
        match entry:
            case [int() | float() as weight, int(), int() | float() | None as value]:
                is_a_value = not isinstance(value, int) or is_finite(value)  # a win may be infinite
                return 0 < weight <= MOST_WEIGHT and is_a_value
        return False

    return isinstance(page, dict) and all(map(is_entry, page.values()))


@frozen(repr=False)
class Book:
    """The moves worth playing in each of some positions of a `game`, and how it was made.

    `book_from_games` and `book_from_search` make one.
    """

    game: str
    pages: Mapping[str, Page]
    settings: Mapping[str, object] = field(factory=dict)

    def moves(self, state: State) -> list[BookMove]:
        """The book's moves in `state`, the likeliest first. Mirror images divide their share."""
        require_game("the book", self.game, state)
        if not (page := self.pages.get(key(state))):
            return []
        results = ((move, key(state.play(move))) for move in state.moves())
        known = [(move, result) for move, result in results if result in page]
        images = Counter(result for _, result in known)
        total = sum(page[result].weight for result in images)
        moves = (
            BookMove(move, page[result].weight / total / images[result], *page[result][1:])
            for move, result in known
        )
        return sorted(moves, key=lambda each: -each.share)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the book as JSON, whole or not at all."""
        BOOK_FILE.save_positions(
            Path(path), self.game, dict(sorted(self.pages.items())), settings=self.settings
        )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what `save` wrote. A damaged or foreign file is refused."""
        stored = BOOK_FILE.load_positions(Path(path), _is_page)
        if not isinstance(settings := stored.get("settings"), dict):
            raise LazytreeError(f"{path} is damaged: it has no settings")
        pages = {name: valmap(Entry._make, page) for name, page in stored["positions"].items()}
        return cls(stored["game"], pages, settings)

    def __len__(self) -> int:
        return len(self.pages)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it is large, and never changes

    def __repr__(self) -> str:
        return f"<Book {checksum(self.pages)[:8]} of {len(self):,} positions of {self.game}>"


def _check_with_book(base: Player, book: Book) -> None:
    if not isinstance(book, Book):
        raise PipelineError("write with_book(player, book); Book.load(path) reads a file")
    require_player(base)


@checked_by(_check_with_book)
@player
def with_book(state: State, seat: Seat, base: Player, book: Book) -> Any:
    """Draw a move from the book by its share, and where the book has none, ask `base`.

    >>> from random import Random
    >>> from games.tictactoe import Board
    >>> from lazytree.arena import at_random, book_from_games
    >>> learned = with_book(at_random(), book_from_games(Board(), ["4 0 8"]))
    >>> Seat(Random(0)).ask(learned, Board.parse("4 2"))
    6
    """
    if moves := book.moves(state):
        return seat.random.choices(moves, [each.share for each in moves])[0].move
    return seat.ask(base, state)
