"""Whatever an outside engine replies, it moves, forfeits, or is refused."""

import sys
from random import Random

import pytest
from hypothesis import strategies as st

from lazytree.arena import Locker, Seat
from lazytree.engines import client, gtp
from lazytree.engines.client import LONGEST_LINE, Program, ProgramError
from tests.fuzz.fuzzing import fuzz, game_named
from tests.fuzz.strategies import texts

REPLIES = {
    "othello": ["=", "=", "= F5"],
    "othello6": ["set myname Mock", "pong 1", "=== C2/0.00/0.1"],
    "checkers": ["=", "=", "= 11-15"],
    "chess": ["option name Hash type spin min 1 max 64", "uciok", "readyok", "bestmove e2e4"],
}


class Scripted(Program):
    """No process: it says its lines, and then it has died."""

    def __init__(self, lines):
        self.lines, self.send, self.close = iter(lines), len, list

    def replies(self, command, seconds):
        for line in self.lines:
            yield line[:LONGEST_LINE].strip()
        raise ProgramError("exited")


@pytest.mark.parametrize("name", REPLIES)
def test_replies(name, monkeypatch):
    game, good = game_named(name), REPLIES[name]
    start, command = game.position(None), [sys.executable]
    make = game.players["nboard"] if name == "othello6" else gtp
    player = game.players["uci"](command, hash=2) if name == "chess" else make(command)

    def move(lines):
        monkeypatch.setattr(client, "Program", lambda *_: Scripted(lines))
        with Locker() as locker:
            return Seat(Random(0), locker=locker).ask(player, start)

    assert move(good) in start.moves()
    fuzz(move, st.tuples(*(st.just(line) | texts([line]) for line in good)))
