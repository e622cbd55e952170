"""Making an opening book by search."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from heapq import nsmallest
from os import PathLike
from pathlib import Path
from random import Random
from time import monotonic

from attrs import evolve
from more_itertools import consume
from toolz import identity, keyfilter

from lazytree.arena.books.book import KEPT_LINES, Book, Entry, Keys, Page
from lazytree.arena.combinators import close_moves
from lazytree.arena.players import Locker, Player, Seat, require_player
from lazytree.arena.playing import advance
from lazytree.copying import Copy
from lazytree.errors import (
    ForfeitError,
    LazytreeError,
    LimitError,
    StaleError,
    require_amount,
    require_count,
)
from lazytree.game import MAX, MIN, State, Turn
from lazytree.parallel.mapping import completed
from lazytree.parts import described
from lazytree.protocols import stored_form
from lazytree.states.naming import Naming, game_name, position_name
from lazytree.states.notation import replay
from lazytree.states.odds import MAX_PLIES
from lazytree.states.samples import Answer, Sample, first_change, rounded
from lazytree.storage.files import only_writer, unless_forced
from lazytree.storage.versioned import require_same_settings
from lazytree.validation import require_state

POSITION_LIMIT = 100_000
SECONDS_BETWEEN_SAVES = 5
REHEARSED = 200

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
    """The search's move for either side, against every reply, for `max_plies` plies.

    A search with a `ranking` gives every move within `slack` of its best. The book is saved at
    `path` as it grows, and resumed from there if the rules and the search are the same. Any other
    file is refused, or with `force` replaced.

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
    with nullcontext() if path is None else only_writer(Path(path)):
        if path is not None and Path(path).exists() and Path(path).stat().st_size:
            with unless_forced(force):
                book = _resumed(Path(path), book, start, search, slack)
        pages, lines = dict(book.pages), list[Line]()
        book = evolve(book, pages=pages)

        def grown() -> Generator[tuple[str, Page]]:
            work = partial(_searched, start, search, slack, book.naming)
            for level in _levels(start, book, max_plies):
                due = [line for name, line in level.items() if name not in pages]
                with closing(completed(work, due, executor)) as found:
                    for name, page, best_line in found:
                        lines.append(best_line)
                        yield name, page

        def so_far() -> Book:
            first_lines = nsmallest(KEPT_LINES, lines, key=lambda line: (len(line), line))
            return evolve(book, sample=book.sample.with_games(start, first_lines))

        with _saving(so_far, path) as save_now_and_then, closing(grown()) as new_pages:
            for name, page in progress(new_pages):
                pages[name] = page
                save_now_and_then()
    return so_far()


def _resumed(path: Path, fresh: Book, start: State, search: Player, slack: float) -> Book:
    """The book in the file, if a sample of its pages come out the same again."""
    (book := Book.load(path)).require_game(start, path)
    if book.settings.get("from") == "games":
        raise LazytreeError(f"{path} is a book made from games: name another file")
    require_same_settings(path, book.settings, fresh.settings)
    done: dict[str, Line] = {}
    for level in _levels(start, book, MAX_PLIES):
        done |= keyfilter(book.pages.__contains__, level)
        if not done.keys() >= level.keys() or len(done) >= min(len(book), REHEARSED):
            break

    def again() -> Iterator[Answer]:
        for line in done.values():
            yield Answer(rounded(_searched(start, search, slack, book.naming, line, True)[1]))

    if first_change([Answer(rounded(book.pages[name])) for name in done], again) is not None:
        raise StaleError(
            f"{path} was begun by a search that has changed since: undo that, or name another file"
        )
    return book if book.sample.games else evolve(book, sample=fresh.sample)


Level = dict[tuple[str, Turn], tuple[State, Line]]
"""The positions at one ply and a way to each, by their key and the side that keeps to the book."""


def _levels(start: State, book: Book, plies: int) -> Iterator[dict[str, Line]]:
    """At each ply, the way to each position that needs a page. The next ply follows those pages."""
    key = Keys(book.naming)
    level: Level = {(key(start), side): (start, ()) for side in (MAX, MIN)}
    for ply in range(plies):
        if ply:
            level = _next_level(level, book, key)
        yield {name: line for (name, side), (at, line) in level.items() if at.turn is side}


def _next_level(level: Level, book: Book, key: Keys) -> Level:
    below: Level = {}
    for (_, side), (state, line) in level.items():
        moves = [each.move for each in book.moves(state)] if state.turn is side else state.moves()
        for move in moves:
            if (after := state.play(move)).outcome() is None:
                below.setdefault((key(after), side), (after, (*line, str(move))))
        if len(below) > POSITION_LIMIT:
            raise LimitError(f"the book passes {POSITION_LIMIT:,} positions a ply: make it shorter")
    return below


def _searched(
    start: State, search: Player, slack: float, naming: Naming, line: Line, rehearsal: bool = False
) -> tuple[str, Page, Line]:
    """The key and the page of the position after `line`, and the best line through it."""
    state, key = replay(start, line), Keys(naming)
    consume(key(state.play(move)) for move in state.moves())  # no two may share a key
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


@contextmanager
def _saving(
    book: Callable[[], Book], path: str | PathLike[str] | None
) -> Iterator[Callable[[], None]]:
    if path is None:
        yield lambda: None
        return
    saved = monotonic()

    def save_if_due() -> None:
        nonlocal saved
        if monotonic() > saved + SECONDS_BETWEEN_SAVES:
            book().save(path)
            saved = monotonic()

    try:
        yield save_if_due
    finally:
        if last := book():
            last.save(path)
