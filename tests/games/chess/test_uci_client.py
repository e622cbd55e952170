import sys
from itertools import islice
from pathlib import Path

import pytest

from games.chess import Board, shannon_a, uci
from games.chess.uci_client import option_commands
from lazytree import LazytreeError
from lazytree.arena import at_random, match, play
from lazytree.errors import ForfeitError, SetupError
from tests.lazytree.engines.clocks import hurry


@pytest.fixture
def mock(tmp_path):
    def mock(answer, **options):
        program = Path(__file__).with_name("mock_engine.py")
        return uci([sys.executable, "-S", program, answer, tmp_path / "log"], **options)

    return mock


def test_stockfish_beats_random_moves_with_both_colours(stockfish):
    tally = match(Board(), uci(stockfish, depth=5, hash=1), at_random(), games=2)
    assert tally.wins == 2


def test_the_engine_is_told_its_options_its_limit_and_the_moves_so_far(mock, tmp_path):
    engine = mock("e7e5", skill_level=3, ponder=False, nodes=50)
    *_, last = islice(play(Board(), shannon_a(depth=0), engine), 3)
    assert str(last.move) == "e5"
    assert (tmp_path / "log").read_text().splitlines()[1:7] == [
        "setoption name Skill Level value 3",
        "setoption name Ponder value false",
        "ucinewgame",
        "isready",
        f"position fen {Board().fen()} moves g1h3",
        "go nodes 50",
    ]


@pytest.mark.parametrize(
    ("answer", "timeout", "reason"),
    [
        ("e2e5", 60, "illegal move 'e2e5'"),
        ("(none)", 60, "illegal move"),
        ("dies", 60, "exited with code 1: out of memory"),
        ("hangs", 30, 'gave no reply to "go movetime 100" in 30.1 s'),
    ],
)
def test_a_faulty_engine_forfeits(mock, monkeypatch, answer, timeout, reason):
    if "no reply" in reason:
        hurry(monkeypatch, "go")
    with pytest.raises(ForfeitError, match=reason):
        list(play(Board(), mock(answer, timeout=timeout), at_random()))


@pytest.mark.parametrize(
    ("option", "fault"),
    [({"skill": 0}, "it has skill_level, ponder"), ({"skill_level": 21}, "from 0 to 20")],
)
def test_an_option_that_the_engine_would_ignore_stops_the_match(mock, option, fault):
    with pytest.raises(SetupError, match=fault):
        list(play(Board(), mock("e2e4", **option), at_random()))


OFFERED = [
    "option name UCI_LimitStrength type check default false",
    "option name UCI_Elo type spin default 1350 min 1350 max 2850",
    "option name UCI_Chess960 type check default false",
    "option name Style type combo default Normal var Solid var Normal var Very Risky",
    "option name Clear Hash type button",
    "option name Book File type string default <empty>",
]


@pytest.mark.parametrize(
    ("wanted", "sent"),
    [
        ({"uci_elo": 1350}, ["UCI_LimitStrength value true", "UCI_Elo value 1350"]),
        (
            {"UCI_Elo": "1400", "uci_limitstrength": "Off"},
            ["UCI_LimitStrength value false", "UCI_Elo value 1400"],
        ),
        ({"uci_limitstrength": 1}, ["UCI_LimitStrength value true"]),
        ({"uci_limitstrength": "yes"}, ["UCI_LimitStrength value true"]),
        ({"style": "very risky"}, ["Style value Very Risky"]),
        ({"clear_hash": True}, ["Clear Hash"]),
        ({"clear_hash": 0}, []),
        ({"book_file": "my book.bin"}, ["Book File value my book.bin"]),
    ],
)
def test_an_option_goes_out_as_the_engine_spells_it(wanted, sent):
    assert option_commands(OFFERED, wanted) == [f"setoption name {each}" for each in sent]


@pytest.mark.parametrize(
    ("wanted", "fault"),
    [
        ({"uci_limitstrength": 2}, "true or false"),
        ({"style": "wild"}, "one of Solid, Normal, Very Risky"),
        ({"clear_hash": "now"}, "true or false"),
        ({"uci_elo": True}, "from 1350 to 2850"),
        ({"uci_elo": 1400.5}, "from 1350 to 2850"),
        ({"book_file": "a\nquit"}, "on one line"),
        ({"uci_chess960": True}, "ordinary chess"),
    ],
)
def test_a_value_that_does_not_fit_its_option_is_refused(wanted, fault):
    with pytest.raises(SetupError, match=fault):
        option_commands(OFFERED, wanted)


def test_a_missing_program_is_refused_before_any_game():
    with pytest.raises(LazytreeError, match="there is no program"):
        uci("no-such-engine")
