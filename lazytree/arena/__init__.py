"""Players, games, matches and books. To read the source, start with players.py and playing.py."""

from lazytree.arena.analysis import Analysis, analyse
from lazytree.arena.books import Book, book_from_games, book_from_search, with_book
from lazytree.arena.players import (
    Locker,
    Player,
    Seat,
    at_random,
    blundering,
    checked_by,
    monte_carlo,
    player,
    uct,
    varied,
)
from lazytree.arena.playing import Position, play
from lazytree.arena.ratings import Tally, standings
from lazytree.arena.tournaments import match, tournament
from lazytree.search.limits import warm_up

__all__ = [  # noqa: RUF022
    "Player", "player", "checked_by", "warm_up", "Seat", "Locker",
    "at_random", "blundering", "varied", "with_book", "monte_carlo", "uct",
    "play", "Position", "analyse", "Analysis",
    "match", "tournament", "standings", "Tally",
    "Book", "book_from_games", "book_from_search",
]  # fmt: skip
