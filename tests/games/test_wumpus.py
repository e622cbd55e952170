import re
from fractions import Fraction
from functools import cache
from itertools import islice, pairwise, product
from statistics import fmean

import pytest
from more_itertools import last

from games.wumpus import Board, Cave, Notes, dangers, explorer
from lazytree import CHANCE, MAX, LazytreeError
from lazytree.arena import at_random, match, play

TEXTBOOK = "wumpus 1,3 gold 2,3 pits 3,1 3,3 4,4"
INNER = list(product(range(1, 5), repeat=2))[1:]
WAYS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


def bits(test):
    return int("".join("01"[bool(test(layout))] for layout in reversed(range(2**15))), 2)


# A set of the 32,768 layouts of pits is one integer, with a bit for each.
HAS_A_PIT = {room: bits(lambda layout, n=n: layout >> n & 1) for n, room in enumerate(INNER)}
WITH_SO_MANY = [bits(lambda layout, n=n: layout.bit_count() == n) for n in range(16)]


@cache
def weight(layouts):
    return sum((layouts & each).bit_count() * 4 ** (15 - n) for n, each in enumerate(WITH_SO_MANY))


@cache
def is_beside(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


class EveryCave:
    """Brute force: all that fits the percepts, which it takes from the cave and not the notes."""

    def __init__(self, cave):
        self.cave, self.layouts, self.lairs, self.is_alive = cave, 2**2**15 - 1, set(INNER), True
        self.enter((1, 1))

    def enter(self, room):
        self.room, draughty = room, 0
        for other in INNER:
            draughty |= HAS_A_PIT[other] if is_beside(room, other) else 0
        has_a_breeze = any(is_beside(room, pit) for pit in self.cave.pits)
        self.layouts &= (draughty if has_a_breeze else ~draughty) & ~HAS_A_PIT.get(room, 0)
        stinks = is_beside(room, self.cave.wumpus)
        self.lairs = {lair for lair in self.lairs - {room} if is_beside(room, lair) == stinks}

    def follow(self, move):
        (x, y), (east, north) = self.room, WAYS.get(move.removeprefix("shoot-"), (0, 0))
        if move.startswith("shoot"):
            line = {(x + n * east, y + n * north) for n in (1, 2, 3)}
            self.is_alive, self.lairs = self.cave.wumpus not in line, self.lairs - line
        elif move in WAYS:
            self.enter((x + east, y + north))

    def is_deadly(self, room):
        has_a_pit = not self.layouts & ~HAS_A_PIT.get(room, 0)
        return has_a_pit or (self.is_alive and self.lairs == {room})

    def is_safe(self, room):
        return not self.layouts & HAS_A_PIT.get(room, 0) and not self.wumpus(room)

    def wumpus(self, room):
        return Fraction(room in self.lairs, len(self.lairs)) if self.is_alive else 0

    def pit(self, room):
        return Fraction(weight(self.layouts & HAS_A_PIT[room]), weight(self.layouts))

    def risk(self, room):
        return 1 - (1 - self.pit(room)) * (1 - self.wumpus(room))


@cache
def explored(nerve, seed):
    """One game from its finished cave on, which the tests share. With no `nerve`, it is random."""
    agent = at_random() if nerve is None else explorer(nerve)
    return [each for each in play(Board(), agent, seed=seed) if each.state.turn is not CHANCE]


def steps(nerve, seeds):
    """Each move between its two boards, with what could be known before it."""
    for seed in seeds:
        game = explored(nerve, seed)
        known = EveryCave(game[0].state.cave)
        for before, after in pairwise(game):
            yield known, before.state, after.move, after.state
            known.follow(after.move)


def test_the_textbook_s_pit_probabilities_are_reproduced():
    board = Board.parse("wumpus 4,4 gold 4,4 pits 2,2: north south east")
    pits = {room: danger.pit for room, danger in dangers(board.view()).items()}
    assert (pits[1, 3], pits[3, 1], pits[2, 2]) == tuple(Fraction(n, 29) for n in (9, 9, 25))
    assert (pits[1, 1], pits[4, 4]) == (0, Fraction(1, 5))


@pytest.mark.parametrize("nerve", [1, None], ids=["explorer", "random"])
def test_every_danger_is_that_of_brute_force(nerve):
    for known, board, _, _ in islice(steps(nerve, range(1000)), 250):
        wanted = {room: (known.pit(room), known.wumpus(room)) for room in INNER}
        assert dangers(board.view()) == wanted | {(1, 1): (0, 0)}


@pytest.mark.parametrize("nerve", [0.5, 1])
def test_in_a_thousand_caves_it_enters_no_deadly_room_and_takes_only_the_least_risk(nerve):
    risks = 0
    for known, before, _, after in steps(nerve, range(1000)):
        room, visited = after.notes.room, before.notes.visited
        if room not in visited and not known.is_safe(room):
            risks += 1
            assert not known.is_deadly(room)
            edge = {new for new in INNER for old in visited if is_beside(new, old)} - visited
            assert known.risk(room) == min(map(known.risk, edge)) < nerve
    assert risks > 100


def test_the_explorer_gains_where_a_random_agent_loses():
    def mean(games):
        return fmean(last(game).state.outcome() for game in games)

    by_default = (play(Board(), explorer(), seed=seed) for seed in range(200))
    assert mean(by_default) > 100 > -300 > mean(explored(None, seed) for seed in range(200))


def test_with_no_nerve_the_explorer_never_dies():
    assert all(last(play(Board(), explorer(0), seed=n)).state.has_left for n in range(200))


def test_chance_digs_caves_by_the_rules():
    caves = [explored(None, seed)[0].state.cave for seed in range(400)]
    assert {cave.wumpus for cave in caves} == {cave.gold for cave in caves} == set(INNER)
    assert frozenset().union(*(cave.pits for cave in caves)) == set(INNER)
    assert fmean(len(cave.pits) for cave in caves) == pytest.approx(3, abs=0.25)


@pytest.mark.parametrize(
    ("moves", "score"),
    [
        ("climb", -1),
        ("east east", -1002),
        ("n n", -1002),
        ("shoot-north n n e grab w s s climb", 1000 - 9 - 10),
        ("shoot-east n n", -1013),
        ("N E N S W S Climb", -7),
    ],
)
def test_the_score_counts_gold_death_actions_and_the_arrow(moves, score):
    assert Board.parse(f"{TEXTBOOK}: {moves}").outcome() == score


@pytest.mark.parametrize(
    "text",
    [
        TEXTBOOK,
        "Pits (3,1), (3,3), (4,4); Gold at (2, 3);\r\nWumpus: 13",
        "gold=23 pit 31 pit 33 pit 44 wumpus=13",
    ],
)
def test_a_cave_reads_as_people_write_it(text):
    assert Board.parse(text).cave == Cave((1, 3), (2, 3), frozenset({(3, 1), (3, 3), (4, 4)}))


def test_the_map_shows_beliefs_and_not_the_cave():
    shown = [
        Board.parse(f"{cave}: n s e").shown_to(MAX)
        for cave in (TEXTBOOK, "wumpus 13 gold 44 pits 31")
    ]
    assert shown[0] == shown[1]
    assert all(word in shown[0] for word in ("WUMPUS!", "PIT!", "safe", "pit 20%", "stench"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Board.parse("wumpus 1,1 gold 2,2"), "wumpus at (1, 1)"),
        (lambda: Board.parse("wumpus 1,2 gold 2,5"), "gold at (2, 5)"),
        (lambda: Board.parse("wumpus 1,2 pits 2,2"), "one for the gold"),
        (lambda: Board.parse(f"{TEXTBOOK}: east south"), 'move 2: "south" is not legal'),
        (lambda: Board.parse(f"{TEXTBOOK}: shoot-east shoot-north"), "move 2"),
        (lambda: explorer(2), "nerve is a share"),
        (lambda: match(Board(), explorer(), at_random()), "this game is for one"),
        (
            lambda: dangers(
                Notes(visited=frozenset({(1, 1), (1, 2), (2, 1)}), breezes=frozenset({(1, 1)}))
            ),
            "no state explains the evidence of a breeze at (1, 1)",
        ),
    ],
)
def test_bad_input_is_refused_with_the_place(make, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        make()
