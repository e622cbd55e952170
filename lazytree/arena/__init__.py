"""Players, games, matches and books. To read the source, start with players.py and playing.py."""

from lazytree.arena.analysis import Analysis, analyse
from lazytree.arena.books.book import Book, with_book
from lazytree.arena.books.from_games import book_from_games
from lazytree.arena.books.from_search import book_from_search
from lazytree.arena.combinators import at_random, blundering, varied
from lazytree.arena.players import Locker, Player, Seat, checked_by, player
from lazytree.arena.playing import Position, play
from lazytree.arena.simulating import monte_carlo, uct
from lazytree.arena.tallies import Tally, standings
from lazytree.arena.tournaments import match, tournament
from lazytree.clock import warm_up

__all__ = [  # noqa: RUF022
    "Player", "player", "checked_by", "warm_up", "Seat", "Locker",
    "at_random", "blundering", "varied", "with_book", "monte_carlo", "uct",
    "play", "Position", "analyse", "Analysis",
    "match", "tournament", "standings", "Tally",
    "Book", "book_from_games", "book_from_search",
]  # fmt: skip
