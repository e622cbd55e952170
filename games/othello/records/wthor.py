"""WTHOR, the French federation's binary database: a .wtb file of games, and two lists of names."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from struct import Struct
from typing import NamedTuple

from more_itertools import before_and_after, countable, first

from games.othello.board import Board
from games.othello.records.replaying import Games, replayed
from lazytree import LazytreeError
from lazytree.records import GameRecord, RejectedGame, decoded, read_each

HEADER, GAME = Struct("<BxxxIHHBBBx"), Struct("<HHHBB60s")
PLAYERS, TOURNAMENTS = ("wthor.jou", 20), ("wthor.trn", 26)
SQUARES = {10 * int(name[1]) + " abcdefgh".index(name[0]): name for name in Board.grid.bit}
CENTURIES = b"\x13", b"\x14"


class _Header(NamedTuple):
    century: int
    games: int
    names: int
    year: int
    size: int
    kind: int
    empties: int


def recognises(path: Path) -> bool:
    """Whether the file is WTHOR, by its name or its first byte: no text starts with a century."""
    return path.suffix.lower() == ".wtb" or first(_blocks(path, 1), b"") in CENTURIES


def read(path: Path) -> Games:
    header = _header(path)
    players, tournaments = _names(path, *PLAYERS), _names(path, *TOURNAMENTS)

    def game(block: bytes, number: int) -> GameRecord:
        tournament, black, white, discs, theoretical, codes = GAME.unpack(block)
        tags = {
            "Event": tournaments.get(tournament, f"tournament {tournament}"),
            "Date": str(header.year),
            "Black": players.get(black, f"player {black}"),
            "White": players.get(white, f"player {white}"),
            "Result": f"{discs}-{64 - discs}",
            "Theoretical": f"{theoretical}-{64 - theoretical}",
            "TheoreticalEmpties": str(header.empties or 22),
        }
        moves = [SQUARES.get(code) or f"code {code}" for code in codes.rstrip(b"\0")]
        return replayed(Board(), moves, number, tags)

    blocks = _blocks(path, GAME.size, start=HEADER.size)
    whole, rest = before_and_after(lambda block: len(block) == GAME.size, blocks)
    yield from read_each(path, counted := countable((None, block) for block in whole), game)
    number, left = counted.items_seen + 1, len(next(rest, b""))
    if left or number <= header.games:
        yield RejectedGame(path, number, None, _cut_short(header, number, left))


def _cut_short(header: _Header, number: int, left: int) -> str:
    end = HEADER.size + (number - 1) * GAME.size + left
    return (
        f"the file ends at byte {end:,}, {f'{left} bytes into' if left else 'just before'} "
        f"this game; its header promises {header.games:,} games"
    )


def _header(path: Path) -> _Header:
    if len(top := first(_blocks(path, HEADER.size), b"")) < HEADER.size:
        raise LazytreeError(f"{path} ends at byte {len(top)}, inside WTHOR's header of 16 bytes")
    header = _Header(*HEADER.unpack(top))
    if header.size not in (0, 8, 10) or header.kind > 1:
        raise LazytreeError(f"{path} is not a WTHOR file: its first 16 bytes are not a header")
    if header.names and not header.games:
        raise LazytreeError(f"{path} is a list of names: give a .wtb file that lies beside it")
    if header.size == 10 or header.kind:
        held = "solitaires" if header.kind else "games on the 10×10 board"
        raise LazytreeError(f"{path} holds {held}; only games on the 8×8 board are read")
    return header


def _names(games: Path, name: str, width: int) -> dict[int, str]:
    """Read the list of names beside the games. Without it, players and tournaments get numbers."""
    listed = first((each for each in games.parent.iterdir() if each.name.lower() == name), None)
    fields = _blocks(listed, width, start=HEADER.size) if listed else ()
    return dict(enumerate(decoded(each.partition(b"\0")[0]).strip() for each in fields))


def _blocks(path: Path, size: int, start: int = 0) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            file.seek(start)
            yield from iter(partial(file.read, size), b"")
    except OSError as error:
        raise LazytreeError(f"cannot read {path}: {error.strerror}") from None
