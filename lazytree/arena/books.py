"""Opening books, which say what to play in known positions, and two ways to make one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from functools import partial
from heapq import nsmallest
from itertools import pairwise
from os import PathLike
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any, NamedTuple, Self

from attrs import define, evolve, field, frozen
from more_itertools import consume
from toolz import identity, keyfilter, valfilter, valmap

from lazytree.arena.players import (
    Locker,
    Player,
    Seat,
    checked_by,
    close_moves,
    player,
    require_player,
)
from lazytree.arena.playing import advance
from lazytree.copying import Copy
from lazytree.errors import (
    ForfeitError,
    LazytreeError,
    LimitError,
    PipelineError,
    SetupError,
    StaleError,
    require_amount,
    require_count,
)
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.parallel.workers import completed
from lazytree.parts import described
from lazytree.protocols import stored_form
from lazytree.records.record import GameRecord, record_of
from lazytree.states.naming import (
    Naming,
    game_name,
    position_name,
    require_game,
    require_one_position,
)
from lazytree.states.notation import Moves, replay
from lazytree.states.outcomes import MAX_PLIES
from lazytree.states.samples import Answer, Sample, first_change, rounded
from lazytree.storage.files import unless_forced, write_lock
from lazytree.storage.formats import BOOK_FILE, checksum, is_finite, require_same_settings
from lazytree.validation import require_state

MAX_WEIGHT = 1e300  # so that the weights of a position's moves have a finite sum
MAX_CHECKED_KEYS = 100_000  # so many positions are remembered, to detect two that share a key
MAX_POSITIONS_PER_PLY = 100_000
SAMPLE_LINES = 30  # so many lines are stored with a book, to detect a change of the rules
RECHECKED_PAGES = 200  # so many are searched again before a stored book is resumed
SECONDS_BETWEEN_SAVES = 5


class Entry(NamedTuple):
    """A move's `weight`, the number of `games` that had it, and any value or mean outcome."""

    weight: float
    games: int
    value: float | None


class BookMove(NamedTuple):
    """A move, the `share` of the time that the book plays it, and its games and value."""

    move: Any
    share: float
    games: int
    value: float | None


Page = Mapping[str, Entry]
"""The book's moves in one position, each under the key of the position that it leads to."""


@frozen(repr=False)
class Book:
    """The moves worth playing in some positions of a `game`, and the `settings` that chose them.

    Make one with `book_from_games` or `book_from_search`.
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
        """Refuse a book that was made for another game, or with other rules."""
        require_game(holder, self.game, state)
        self.sample.require(holder, state)

    def moves(self, state: State) -> list[BookMove]:
        """The book's moves in `state`, the likeliest first. Symmetric moves split one share."""
        self.require_game(state)
        key = _Keys(self.naming)
        if not (page := self.pages.get(key(state))):
            return []
        results = ((move, key(state.play(move))) for move in state.moves())
        known = [(move, result) for move, result in results if result in page]
        images = Counter(result for _, result in known)
        if len(images) < len(page) and state.outcome() is None:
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
        """Write the book as JSON, atomically."""
        header = {"classes": self.classes, "settings": self.settings}
        header |= {"sample": self.sample.fields()}
        BOOK_FILE.save_positions(Path(path), self.game, dict(sorted(self.pages.items())), **header)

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


@frozen
class _Keys:
    """Gives each position a key, which transpositions and mirror images share.

    A move is stored under the key of the position that it leads to, so a game does not have to say
    how its moves are mirrored. Two different positions with the same key are refused.
    """

    naming: Naming
    _forms: dict[str, State] = field(factory=dict)

    def __call__(self, state: State) -> str:
        key = self.naming(form := stored_form(state))
        if key in self._forms:
            require_one_position(form, self._forms[key])
        elif len(self._forms) < MAX_CHECKED_KEYS:
            self._forms[key] = form
        return key


def _is_page(page: object) -> bool:
    return isinstance(page, dict) and all(map(_is_entry, page.values()))


def _is_entry(entry: object) -> bool:
    match entry:
        case [int() | float() as weight, int(), float() | None]:  # a win may be infinite
            return 0 < weight <= MAX_WEIGHT
        case [int() | float() as weight, int(), int(value)]:
            return 0 < weight <= MAX_WEIGHT and is_finite(value)
    return False


def _check_with_book(base: Player, book: Book) -> None:
    if not isinstance(book, Book):
        raise PipelineError("write with_book(player, book); Book.load(path) reads a file")
    require_player(base)


@checked_by(_check_with_book)
@player
def with_book(state: State, seat: Seat, base: Player, book: Book) -> object:
    """Play a random move from the book, weighted by its share. Out of the book, ask `base`.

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


# Books from games


def book_from_games(
    start: State, games: Iterable[GameRecord | Moves], *, max_plies: int = 12, min_games: int = 1
) -> Book:
    """A book of the games' first `max_plies` moves, each weighted by the points that it earned.

    A game with no result counts as a draw, so a plain list of openings makes a book too.

    >>> from games.othello import Board
    >>> book = book_from_games(Board(), ["f5d6", "f5d6", "f5f6"])
    >>> [(each.move, round(each.share, 2)) for each in book.moves(Board.parse("c4"))]
    [('e3', 0.67), ('c3', 0.33)]
    """
    require_count("max_plies", max_plies)
    require_count("min_games", min_games, least=1)
    key = _Keys(Naming(game_name(start)))
    lines: list[list[str]] = []
    statistics = defaultdict[str, dict[str, _MoveStatistics]](lambda: defaultdict(_MoveStatistics))
    for number, game in enumerate(games, start=1):
        try:
            record = record_of(start, game)
            steps = record.replayed(start, max_plies)
        except SetupError:
            raise
        except LazytreeError as error:
            raise LazytreeError(f"game {number}, {error}") from None
        if len(lines) < SAMPLE_LINES and record.opening.position is None:
            lines.append([*record.opening.moves, *record.moves])
        keys = [key(before) for before, _, _ in steps[:1]] + [key(after) for _, _, after in steps]
        for (before, _, _), (name, result) in zip(steps, pairwise(keys), strict=True):
            if before.turn is not CHANCE:
                statistics[name][result].add(record, before.turn)

    def page(moves: dict[str, _MoveStatistics]) -> Page:
        good = valfilter(lambda move: move.points and move.games >= min_games, moves)
        return {result: move.entry() for result, move in good.items()}

    pages = {name: kept for name, moves in statistics.items() if (kept := page(moves))}
    settings = {"from": "games", "plies": max_plies, "min_games": min_games}
    return Book(game_name(start), pages, settings, Sample.of(start).with_games(start, lines))


@define
class _MoveStatistics:
    """The results of the games in which one move was played."""

    games: int = 0
    points: float = 0
    outcomes: int = 0
    total_outcome: float = 0

    def add(self, record: GameRecord, mover: Turn) -> None:
        self.games += 1
        # A forfeit says nothing about the opening, so it counts as a draw.
        self.points += 0.5 if record.outcome is None else record.points_of(mover)
        self.outcomes += record.outcome is not None
        self.total_outcome += record.outcome or 0

    def entry(self) -> Entry:
        mean = round(self.total_outcome / self.outcomes, 6) if self.outcomes else None
        return Entry(self.points, self.games, mean)


# Books by search

Line = tuple[str, ...]


def book_from_search(
    start: State,
    search: Player,
    *,
    max_plies: int = 4,
    slack: float = 0,
    executor: Executor | None = None,
    path: str | PathLike[str] | None = None,
    progress: Callable[[Iterator[tuple[str, Page]]], Iterable[tuple[str, Page]]] = identity,
    force: bool = False,
) -> Book:
    """A book of the search's moves for both sides, against every reply, for `max_plies` plies.

    If the search ranks its moves, the book has every move within `slack` of the best. The book is
    saved at `path` as it grows, and is resumed from there if the rules and the search are the same.
    Any other file is refused, or replaced if `force` is true.

    >>> from games.tictactoe import Board
    >>> from lazytree import tuned
    >>> book_from_search(Board(), tuned(), max_plies=2).moves(Board.parse("8"))
    [BookMove(move=4, share=1.0, games=0, value=0.0)]
    """
    require_state(start)
    require_player(search)
    require_count("max_plies", max_plies)
    require_amount("slack", slack)
    root = position_name(stored_form(start))
    settings = {"from": described(search), "start": root, "slack": slack}
    book = Book(game_name(start), {}, settings, Sample.of(start))
    with nullcontext() if path is None else write_lock(Path(path)):
        if path is not None and Path(path).exists() and Path(path).stat().st_size:
            with unless_forced(force):
                book = _resumed(Path(path), book, start, search, slack)
        pages, lines = dict(book.pages), list[Line]()
        book = evolve(book, pages=pages)

        def new_pages() -> Generator[tuple[str, Page]]:
            work = partial(_searched, start, search, slack, book.naming)
            for level in _levels(start, book, max_plies):
                missing = [line for name, line in level.items() if name not in pages]
                with closing(completed(work, missing, executor)) as found:
                    for name, page, best_line in found:
                        lines.append(best_line)
                        yield name, page

        def so_far() -> Book:
            first_lines = nsmallest(SAMPLE_LINES, lines, key=lambda line: (len(line), line))
            return evolve(book, sample=book.sample.with_games(start, first_lines))

        saved_at = monotonic()
        try:
            with closing(new_pages()) as found:
                for name, page in progress(found):
                    pages[name] = page
                    if path is not None and monotonic() > saved_at + SECONDS_BETWEEN_SAVES:
                        so_far().save(path)
                        saved_at = monotonic()
        finally:
            if path is not None and pages:
                so_far().save(path)
    return so_far()


def _resumed(path: Path, fresh: Book, start: State, search: Player, slack: float) -> Book:
    """Load the book, and refuse it unless a sample of its pages come out the same again."""
    book = Book.load(path)
    book.require_game(start, path)
    if book.settings.get("from") == "games":
        raise LazytreeError(f"{path} is a book made from games: name another file")
    require_same_settings(path, book.settings, fresh.settings)
    done: dict[str, Line] = {}
    for level in _levels(start, book, MAX_PLIES):
        done |= keyfilter(book.pages.__contains__, level)
        if not done.keys() >= level.keys() or len(done) >= min(len(book), RECHECKED_PAGES):
            break

    def again() -> Iterator[Answer]:
        for line in done.values():
            _, page, _ = _searched(start, search, slack, book.naming, line, rehearsal=True)
            yield Answer(rounded(page))

    if first_change([Answer(rounded(book.pages[name])) for name in done], again) is not None:
        raise StaleError(
            f"{path} was begun by a search that has changed since: undo that, or name another file"
        )
    return book if book.sample.games else evolve(book, sample=fresh.sample)


_Level = dict[tuple[str, Turn], tuple[State, Line]]
"""The positions at one ply, each with a line to it, by their key and the side with the book."""


def _levels(start: State, book: Book, plies: int) -> Iterator[dict[str, Line]]:
    """For each ply, a line to each position that needs a page, by the position's key.

    A level follows the book's moves from the level above, so add those pages first.
    """
    key = _Keys(book.naming)
    level: _Level = {(key(start), side): (start, ()) for side in (MAX, MIN)}
    for ply in range(plies):
        if ply:
            level = _next_level(level, book, key)
        yield {name: line for (name, side), (at, line) in level.items() if at.turn is side}


def _next_level(level: _Level, book: Book, key: _Keys) -> _Level:
    below: _Level = {}
    for (_, side), (state, line) in level.items():
        moves = [each.move for each in book.moves(state)] if state.turn is side else state.moves()
        for move in moves:
            if (after := state.play(move)).outcome() is None:
                below.setdefault((key(after), side), (after, (*line, str(move))))
        if len(below) > MAX_POSITIONS_PER_PLY:
            raise LimitError(
                f"the book passes {MAX_POSITIONS_PER_PLY:,} positions a ply: make it shorter"
            )
    return below


def _searched(
    start: State, search: Player, slack: float, naming: Naming, line: Line, rehearsal: bool = False
) -> tuple[str, Page, Line]:
    """Search the position after `line`, and return its key, its page and its best line."""
    state, key = replay(start, line), _Keys(naming)
    consume(key(state.play(move)) for move in state.moves())  # this refuses a shared key
    try:
        with Locker() as locker:
            random = Random(position_name(stored_form(state)))
            seat = Seat(random, moves=line, locker=locker, rehearsal=rehearsal)
            chosen = advance(state, Copy(search), seat)
    except ForfeitError as error:
        raise LazytreeError(f"the search {error.reason}, at {state!r}") from error
    if (best := chosen.result) is None or not best.ranking:
        page = {key(chosen.state): Entry(1, 0, float(best.value) if best else None)}
    else:
        close = close_moves(state, best, slack)
        page = {key(state.play(each.move)): Entry(1, 0, float(each.value)) for each in close}
    return key(state), page, (*line, *map(str, best.line if best else [chosen.move]))
