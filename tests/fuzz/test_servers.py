"""A server answers or ignores every line, and never raises."""

import pytest
from hypothesis import strategies as st

from lazytree.arena import at_random
from lazytree.engines import Thinker
from lazytree.engines.gtp import GtpServer
from tests.fuzz.fuzzing import fuzz, game_named
from tests.fuzz.strategies import texts

GTP = [
    *("1 boardsize 8", "komi -6.5", "time_settings 60 5 1", "time_left b 30 0", "play black f5"),
    *("7 genmove white", "reg_genmove b", "undo", "final_score", "showboard", "known_command go"),
]
SESSIONS = {
    "othello gtp": GTP,
    "checkers gtp": ["play b 11-15", "genmove w", *GTP],
    "backgammon gtp": ["roll 3 1", "play white 8/5 6/5", "roll", "genmove black", *GTP],
    "othello nboard": [
        *("nboard 2", "set depth 2", "set game (;GM[Othello]TI[5:00/1]B[f5//0.5];)"),
        *("move D6/1.0/2", "go", "hint 2", "analyze", "learn", "ping 1"),
    ],
    "chess uci": [
        *("uci", "setoption name MultiPV value 2", "position startpos moves e2e4 e7e5"),
        *("go wtime 100 btime 100 winc 1 movestogo 2", "go ponder searchmoves g1f3", "ponderhit"),
        *("position fen r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1 moves e1g1", "go depth 1 mate 1", "stop"),
    ],
}


def served(kind, lines):
    name, protocol = kind.split()
    game, replies = game_named(name), []
    server = ({"gtp": GtpServer} | (game.offer("PROTOCOLS") or {}))[protocol]
    server(game.position(None), Thinker(at_random(), seconds=1), replies.append).serve(lines)
    return replies


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("kind", SESSIONS)
def test_servers(kind):
    """Bad lines come in the middle of a good session, which then meets what they left behind."""
    session = SESSIONS[kind]
    assert served(kind, session)
    cases = st.tuples(st.integers(0, len(session)), st.lists(texts(session), max_size=4))
    sessions = cases.map(lambda case: [*session[: case[0]], *case[1], *session[case[0] :]])
    fuzz(lambda lines: served(kind, lines), sessions, error=())
