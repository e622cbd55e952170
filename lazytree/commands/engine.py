"""Play: Let a GUI use a player as its engine."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random
from threading import Thread

import click
from more_itertools import first, spy
from toolz import juxt, valfilter

from lazytree.catalogue import Game
from lazytree.catalogue.loading import prints_diverted
from lazytree.catalogue.players import is_human
from lazytree.cli.options import open_game_argument, seconds_option, seed_option
from lazytree.cli.terminal import PLAYERS, read_player
from lazytree.engines import Thinker
from lazytree.engines.gtp import GtpServer
from lazytree.engines.server import Server
from lazytree.errors import LazytreeError
from lazytree.search.limits import deferring_warm_ups
from lazytree.storage.text import decoded

_MAX_LINE_LENGTH = 100_000

_Servers = dict[str, type[Server]]


@click.command(epilog=PLAYERS)
@open_game_argument
@click.argument("player", default="engine")
@click.option(
    "--protocol",
    metavar="NAME",
    help="gtp, nboard for Othello, or uci for chess. By default the GUI's first line decides.",
)
@seconds_option("--seconds", default="1", help="The time for a move, if the game has no clock.")
@seed_option(help="The seed for random moves. The default varies.")
def engine(game: Game, player: str, protocol: str | None, seconds: float, seed: int | None) -> None:
    """Let a GUI use a PLAYER as its engine, over standard input and output."""
    servers: _Servers = valfilter(bool, {"gtp": GtpServer} | (game.offer("PROTOCOLS") or {}))
    if protocol and protocol.lower() not in servers:
        raise LazytreeError(f'unknown protocol "{protocol}"; {game.name} has {", ".join(servers)}')
    if is_human(player):
        raise click.UsageError("an engine cannot be a human")
    with deferring_warm_ups() as warm_ups:  # a GUI gives up on an engine that starts slowly
        made = read_player(game.at_its_strongest(), player).player
    warming = Thread(target=juxt(warm_ups), daemon=True)
    thinker = Thinker(made, seconds, Random(seed), get_ready=warming.join)
    with (
        suppress(BrokenPipeError),  # the GUI has gone
        os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n") as replies,
        prints_diverted(),
        thinker.locker,
    ):
        warming.start()
        opening, lines = spy(_lines())
        server = servers[protocol.lower()] if protocol else _recognised(servers, "".join(opening))
        server(game.position(), thinker, partial(print, file=replies, flush=True)).serve(lines)


def _recognised(servers: _Servers, line: str) -> type[Server]:
    fitting = (each for each in servers.values() if each.opens_with(line))
    return next(fitting, first(servers.values()))


def _lines() -> Iterator[str]:
    """Yield the lines of standard input that are not blank, each cut to a maximum length."""
    # It opens its own reader, since a thread that waits on sys.stdin would block Python's exit.
    source = os.fdopen(os.dup(0), "rb")
    is_a_continuation = False
    for line in map(decoded, iter(partial(source.readline, _MAX_LINE_LENGTH), b"")):
        if line.strip() and not is_a_continuation:
            yield line.strip()
        is_a_continuation = not line.endswith("\n")
