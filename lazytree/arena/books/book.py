"""Opening books: which moves to play in which positions."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from attrs import field, frozen
from toolz import valmap

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.errors import LazytreeError, PipelineError, StaleError
from lazytree.game import State
from lazytree.protocols import stored_form
from lazytree.states.naming import Naming, require_game, require_one_position
from lazytree.states.samples import Sample
from lazytree.storage.formats import BOOK_FILE
from lazytree.storage.versioned import checksum, is_finite

MOST_WEIGHT = 1e300  # so that the weights of a page have a finite sum
MOST_FORMS = 100_000
KEPT_LINES = 30
"""So many of the lines that a book rests on go into its sample."""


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


@frozen
class Keys:
    """A position's key is the same for every way to it, and for its mirror images.

    Moves go by the keys of their results, so no game has to say how a move is mirrored. Two
    positions that come to one key here are refused.
    """

    naming: Naming
    _forms: dict[str, State] = field(factory=dict)

    def __call__(self, state: State) -> str:
        key = self.naming(form := stored_form(state))
        if key in self._forms:
            require_one_position(form, self._forms[key])
        elif len(self._forms) < MOST_FORMS:
            self._forms[key] = form
        return key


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
    sample: Sample = field(factory=Sample, eq=False)
    classes: bool = field(default=True, eq=False)

    @property
    def naming(self) -> Naming:
        return Naming(self.game, self.classes)

    def require_game(self, state: State, holder: object = "the book") -> None:
        """Refuse a book of another game, or of other rules."""
        require_game(holder, self.game, state)
        self.sample.require(holder, state)

    def moves(self, state: State) -> list[BookMove]:
        """The book's moves in `state`, the likeliest first. Mirror images divide their share."""
        self.require_game(state)
        key = Keys(self.naming)
        if not (page := self.pages.get(key(state))):
            return []
        results = ((move, key(state.play(move))) for move in state.moves())
        known = [(move, result) for move, result in results if result in page]
        if (
            len(images := Counter(result for _, result in known)) < len(page)
            and state.outcome() is None
        ):
            raise StaleError(
                f"the book was made with other rules: a move of its own cannot be played at "
                f"{state!r}, so make it again"
            )
        total = sum(page[result].weight for result in images)
        moves = (
            BookMove(move, page[result].weight / total / images[result], *page[result][1:])
            for move, result in known
        )
        return sorted(moves, key=lambda each: -each.share)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the book as JSON, whole or not at all."""
        heading = {"classes": self.classes, "settings": self.settings}
        pages = dict(sorted(self.pages.items()))
        BOOK_FILE.save_positions(
            Path(path), self.game, pages, **heading, sample=self.sample.fields()
        )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what `save` wrote. A damaged or foreign file is refused."""
        stored = BOOK_FILE.load_positions(Path(path), _is_page)
        if not isinstance(settings := stored.get("settings"), dict):
            raise LazytreeError(f"{path} is damaged: it has no settings")
        pages = {name: valmap(Entry._make, page) for name, page in stored["positions"].items()}
        sample = Sample.parse(path, stored.get("sample"))
        return cls(stored["game"], pages, settings, sample, stored["classes"])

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
