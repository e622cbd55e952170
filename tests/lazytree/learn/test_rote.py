from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import checkers, nim, tictactoe
from lazytree import MAX, LazytreeError, alphabeta, game_tree, minimax, pipe, prune
from lazytree.learn import Memory, by_rote, direction, effective_depth, studied
from lazytree.learn.rote import Entry, aged, forgetting
from tests.lazytree.learn.orchard import Orchard, fruit
from tests.toys import estimate, graphs

SAMPLES = Path(__file__).parents[2] / "samples"


def within(plies, start):
    """Every position that is so near, the nearest first."""
    level = [start]
    for _ in range(plies + 1):
        yield from level
        level = list({each.play(move): None for each in level for move in each.moves()})


def test_a_memory_of_every_near_position_is_worth_a_deeper_search():
    memory = studied(list(within(3, Orchard())), fruit, Memory(), depth=1)
    recalled = by_rote(fruit, memory, depth=1)(Orchard())
    deeper = pipe(Orchard(), game_tree, prune(4), minimax(fruit))
    assert (recalled.move, effective_depth(Orchard(), recalled, memory)) == (deeper.move, 4)
    assert by_rote(fruit, Memory(), depth=1)(Orchard()).move != deeper.move


def test_a_remembered_score_is_the_backed_up_one_shrunk_for_each_ply():
    start = Orchard(tree=3)
    memory = studied(list(within(2, start)), fruit, Memory(), depth=1)
    deeper = pipe(start, game_tree, prune(3), minimax(fruit))
    assert memory.get(start) == (pytest.approx(deeper.value * 0.99**3), 3, 0)


def test_a_remembered_win_is_chosen_over_any_estimate():
    fork = tictactoe.Board.parse("4 1 0 8 3")
    memory = studied([fork], tictactoe.open_lines, Memory(), depth=2)
    search = by_rote(lambda board: 1000, memory, depth=1)
    assert search(tictactoe.Board.parse("4 1 0 8")).move == 3


@given(graphs, st.integers(0, 4))
def test_direction_is_minimax_with_each_estimate_halved_for_each_ply(game, depth):
    def plain(state, ply):
        if state.outcome() is not None:
            return state.outcome() * 1e9
        if ply == depth:
            return estimate(state) * 0.5**ply
        values = [plain(state.play(move), ply + 1) for move in state.moves()]
        return (max if state.turn is MAX else min)(values)

    found = pipe(game, game_tree, prune(depth), alphabeta(estimate, direction(0.5)))
    assert found.value * (1e9 if found.decided else 1) == plain(game, 0)


def test_an_entry_ages_by_one_for_each_twenty_moves():
    memory = Memory(entries={"a": Entry(0, 1)})
    ages = [aged(aged(memory, 15), more).entries["a"].age for more in (4, 5, 45)]
    assert ages == [0, 1, 3]


def test_an_entry_that_is_used_halves_its_age():
    used, unused = Orchard().play("tree"), Orchard(tree=9)
    old = aged(studied([used, unused], fruit, Memory(), depth=1), 200)
    memory = studied([Orchard()], fruit, old, depth=1)
    assert (memory.get(used).age, memory.get(unused).age, old.get(used).age) == (5, 10, 10)


@given(st.lists(st.integers(0, 20)), st.integers(1, 10))
def test_forgetting_keeps_the_youngest_that_fit_and_none_past_its_lifespan(ages, size):
    entries = {str(n): Entry(0, 1, age) for n, age in enumerate(ages)}
    kept = forgetting(Memory(size, lifespan=15, entries=entries)).entries
    youngest = sorted(age for age in ages if age <= 15)[:size]
    assert sorted(entry.age for entry in kept.values()) == youngest


def test_study_keeps_within_the_size():
    assert len(studied(list(within(2, Orchard())), fruit, Memory(size=5), depth=1)) == 5


@pytest.mark.parametrize("name", ["memory.json", "memory.json.gz"])
def test_a_memory_survives_a_file(tmp_path, name):
    memory = studied(list(within(3, Orchard())), fruit, Memory(50, 7), depth=1)
    memory.save(tmp_path / name)
    assert Memory.load(tmp_path / name) == memory


def test_the_sample_of_version_1_opens():
    memory = Memory.load(SAMPLES / "memory-v1-checkers.json")
    assert (len(memory), memory.size, memory.lifespan, memory.moves) == (2, 100, 50, 2)
    assert memory.get(checkers.Board.parse("11-15 22-18")) == Entry(0, 3, 0)


def test_a_damaged_file_is_refused(tmp_path):
    text = (SAMPLES / "memory-v1-checkers.json").read_text()
    (tmp_path / "memory.json").write_text(text.replace('"size":100', '"size":"big"'))
    with pytest.raises(LazytreeError, match=r"memory\.json.*damaged"):
        Memory.load(tmp_path / "memory.json")


def test_a_memory_is_for_one_game():
    with pytest.raises(LazytreeError, match=r"games\.checkers"):
        studied([nim.Board()], fruit, Memory.load(SAMPLES / "memory-v1-checkers.json"), depth=1)
