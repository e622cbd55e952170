"""Making an opening book by search."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from copy import deepcopy
from functools import partial
from os import PathLike
from pathlib import Path
from random import Random
from time import monotonic

from toolz import identity

from lazytree.arena.books.book import Book, Entry, Page, key
from lazytree.arena.combinators import is_close
from lazytree.arena.identity import described
from lazytree.arena.players import Locker, Player, Seat, require_player
from lazytree.arena.playing import advance
from lazytree.errors import ForfeitError, LazytreeError, LimitError, require_amount, require_count
from lazytree.game import MAX, MIN, State, Turn
from lazytree.parallel.mapping import completed
from lazytree.pipeline.validation import require_state
from lazytree.states.naming import game_name, require_game
from lazytree.states.notation import replay
from lazytree.storage.files import require_writable
from lazytree.storage.versioned import require_same_settings

POSITION_LIMIT = 100_000
SECONDS_BETWEEN_SAVES = 5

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
) -> Book:
    """The search's move for either side, against every reply, for `max_plies` plies.

    A search with a `ranking` gives every move within `slack` of its best. The book is saved at
    `path` as it grows, and resumed from there.

    >>> from games.tictactoe import Board
    >>> from lazytree import tuned
    >>> book_from_search(Board(), tuned(), max_plies=2).moves(Board.parse("8"))
    [BookMove(move=4, share=1.0, games=0, value=0.0)]
    """
    require_state(start)
    require_player(search)
    require_count("max_plies", max_plies)
    require_amount("slack", slack)
    settings = {"from": described(search), "start": key(start), "slack": slack}
    pages: dict[str, Page] = {}
    book = Book(game_name(start), pages, settings)
    if path is not None and Path(path).exists():
        earlier = Book.load(path)
        require_game(path, earlier.game, start)
        if earlier.settings.get("from") == "games":
            raise LazytreeError(f"{path} is a book made from games: name another file")
        require_same_settings(Path(path), earlier.settings, settings)
        pages |= earlier.pages

    def grown() -> Generator[tuple[str, Page]]:
        level: Level = {(key(start), side): (start, ()) for side in (MAX, MIN)}
        for ply in range(max_plies):
            if ply:
                level = _next_level(level, book)
            due = (line for (name, side), (at, line) in level.items() if is_due(name, side, at))
            yield from completed(partial(_searched, start, search, slack), list(due), executor)

    def is_due(name: str, side: Turn, at: State) -> bool:
        return at.turn is side and name not in pages

    with _saving(book, path) as save_now_and_then, closing(grown()) as new_pages:
        for name, page in progress(new_pages):
            pages[name] = page
            save_now_and_then()
    return book


Level = dict[tuple[str, Turn], tuple[State, Line]]
"""The positions at one ply and a way to each, by their key and the side that keeps to the book."""


def _next_level(level: Level, book: Book) -> Level:
    below: Level = {}
    for (_, side), (state, line) in level.items():
        moves = [each.move for each in book.moves(state)] if state.turn is side else state.moves()
        for move in moves:
            if (after := state.play(move)).outcome() is None:
                below.setdefault((key(after), side), (after, (*line, str(move))))
        if len(below) > POSITION_LIMIT:
            raise LimitError(f"the book passes {POSITION_LIMIT:,} positions a ply: make it shorter")
    return below


def _searched(start: State, search: Player, slack: float, line: Line) -> tuple[str, Page]:
    state = replay(start, line)
    name = key(state)
    try:
        with Locker() as locker:
            chosen = advance(state, deepcopy(search), Seat(Random(name), moves=line, locker=locker))
    except ForfeitError as error:
        raise LazytreeError(f"the search {error.reason}, at {state!r}") from error
    if (best := chosen.result) is None or not best.ranking:
        return name, {key(chosen.state): Entry(1, 0, float(best.value) if best else None)}
    close = (each for each in best.ranking if is_close(each, best, slack))
    return name, {key(state.play(r.move)): Entry(1, 0, float(r.value)) for r in close}


@contextmanager
def _saving(book: Book, path: str | PathLike[str] | None) -> Iterator[Callable[[], None]]:
    if path is None:
        yield lambda: None
        return
    require_writable(Path(path))
    saved = monotonic()

    def save_if_due() -> None:
        nonlocal saved
        if monotonic() > saved + SECONDS_BETWEEN_SAVES:
            book.save(path)
            saved = monotonic()

    try:
        yield save_if_due
    finally:
        if book.pages:
            book.save(path)
