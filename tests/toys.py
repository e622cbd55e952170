"""Small games and trees that several test files share."""

from random import Random

from attrs import frozen
from hypothesis import strategies as st

from lazytree import MAX, MIN


@frozen
class Toy:
    """A game written out in full. A position without options is over, and pays `number`."""

    turn: object
    options: tuple = ()
    number: float = 0

    def moves(self):
        return range(len(self.options))

    def play(self, move):
        return self.options[move]

    def outcome(self):
        return None if self.options else self.number


def toy(turn, *options):
    return Toy(turn, tuple(o if isinstance(o, Toy) else Toy(MAX, number=o) for o in options))


@frozen
class Countdown:
    """Take one stone a turn, and the last stone wins: as deep as one likes."""

    stones: int = 5001
    turn: object = MAX

    def moves(self):
        return [1] if self.stones else []

    def play(self, move):
        return Countdown(self.stones - 1, MIN if self.turn is MAX else MAX)

    def outcome(self):
        return None if self.stones else 1 if self.turn is MIN else -1


def _random_toy(random, depth):
    turn, number = random.choice([MAX, MIN]), random.randint(-2, 2)
    width = random.choice([0, 1, 2, 2, 3, 3]) if depth else 0
    return Toy(turn, tuple(_random_toy(random, depth - 1) for _ in range(width)), number)


# Few distinct numbers make ties; free turns make passes and extra turns.
toy_games = st.builds(_random_toy, st.builds(Random, st.integers()), st.integers(0, 6))

nested_lists = st.recursive(
    st.integers(-3, 3), lambda items: st.lists(items, min_size=1, max_size=4), max_leaves=40
)


def random_game(state, random):
    """The positions of one game of random moves."""
    yield state
    while moves := list(state.moves()):
        state = state.play(random.choice(moves))
        yield state
