"""Small games, trees and helpers that several test files share."""

from random import Random

from attrs import field, frozen
from hypothesis import strategies as st

from lazytree import CHANCE, MAX, MIN, fmap, from_nested, pipe


@frozen
class Toy:
    """A game written out in full. A position without options is over, and pays `number`."""

    turn: object
    options: tuple = ()
    number: float = 0

    draw_value = 0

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


@frozen
class Spot:
    """A position in a graph of `(turn, number, edges)`. Its mirror image has the moves reversed."""

    graph: tuple = field(eq=False, repr=False)
    index: int = 0
    mirrored: bool = False

    draw_value = 0

    def __hash__(self):
        return self.index % 2  # so that a table which trusts hashes goes wrong

    @property
    def turn(self):
        return self.graph[self.index][0]

    @property
    def number(self):
        return self.graph[self.index][1]

    @property
    def options(self):
        edges = self.graph[self.index][2][:: -1 if self.mirrored else 1]
        return [Spot(self.graph, index, flips != self.mirrored) for index, flips in edges]

    def moves(self):
        return range(len(self.graph[self.index][2]))

    def play(self, move):
        index, flips = self.graph[self.index][2][:: -1 if self.mirrored else 1][move]
        return Spot(self.graph, index, flips != self.mirrored)

    def outcome(self):
        return None if self.graph[self.index][2] else self.number

    def canonical(self):
        return Spot(self.graph, self.index)


def random_graph(random, cycles):
    """Near neighbours make transpositions, at equal and at different plies."""
    size, numbers = random.randint(2, 14), random.choice([[-2, -1, 0, 1, 2], [-1.5, -0.25, 0, 0.5]])

    def position(index):
        targets = range(max(0, index - 2) if cycles else index + 1, min(size, index + 5))
        width = random.choice([0, 1, 2, 3, 3] if index else [1, 3, 4]) if targets else 0
        edges = tuple((random.choice(targets), random.random() < 0.3) for _ in range(width))
        return random.choice([MAX, MIN]), random.choice(numbers), edges

    return Spot(tuple(map(position, range(size))))


randoms = st.builds(Random, st.integers())
finite_graphs = st.builds(random_graph, randoms, st.just(False))
graphs = st.builds(random_graph, randoms, st.booleans())


def estimate(toy):
    return toy.number


def worth(toy, depth, ply=0):
    """Minimax by brute force, with the ranking of leaves squeezed into one number."""
    if not (options := toy.options):
        sign = (toy.number > 0) - (toy.number < 0)
        return sign * (100_000 - ply) + 1000 * toy.number
    if ply == depth:
        return estimate(toy)
    return (max if toy.turn is MAX else min)(worth(each, depth, ply + 1) for each in options)


def assert_best_play(result, toy, depth, ply=0):
    """Every move of the line keeps the minimax value, and the line goes all the way to it."""
    best = worth(toy, depth, ply)
    for move in result.line[ply:]:
        toy, ply = toy.play(move), ply + 1
        assert worth(toy, depth, ply) == best
    assert ply == depth or not toy.options
    assert (result.value, result.decided) == (toy.number, not toy.options)


def random_game(state, random):
    """The positions of one game of random moves."""
    yield state
    while moves := list(state.moves()):
        state = state.play(random.choice(moves))
        yield state


def moves_of(tree):
    return [child.value.move for child in tree.children()]


def leaves_built(lists, search):
    outcomes = []

    def note(node):
        outcomes.append(node.state.outcome())
        return node

    result = pipe(lists, from_nested, fmap(note), search)
    value = getattr(result, "value", result)  # a student's search gives a plain number
    return value, [outcome for outcome in outcomes if outcome is not None]


def _typed_tree(random, depth):
    if depth == 0 or random.random() < 0.15:
        return str(random.randint(-3, 3))
    turn = random.choice(["MAX", "MIN", "CHANCE"])
    items = [_typed_tree(random, depth - 1) for _ in range(random.randint(1, 3))]
    if turn == "CHANCE":
        weights = [random.randint(1, 3) for _ in items]
        items = [f"{w}/{sum(weights)}: {item}" for w, item in zip(weights, items, strict=True)]
    return f"{turn}({', '.join(items)})"


typed_trees = st.builds(_typed_tree, randoms, st.integers(0, 5))


def expectation(state):
    """Expectimax by brute force."""
    values = [expectation(state.play(move)) for move in state.moves()]
    if values and state.turn is CHANCE:
        return sum(
            state.probability(move) * v for move, v in zip(state.moves(), values, strict=True)
        )
    return (max if state.turn is MAX else min)(values, default=state.outcome())


MARKUP = ["<script>window.ran=1</script>", "\"a\" & 'b' \\N &amp;", "]]><!--\x00\x1b$title"]


@frozen
class Sneaky:
    """A game whose moves, boards and players are all written to break out of a page."""

    played: tuple = ()
    players = tuple(MARKUP[:2])
    draw_value = 0

    @property
    def turn(self):
        return MIN if len(self.played) % 2 else MAX

    def moves(self):
        return MARKUP if len(self.played) < 2 else []

    def play(self, move):
        return Sneaky((*self.played, MARKUP.index(move)))

    def outcome(self):
        return None if self.moves() else -sum(self.played)

    def __str__(self):
        return '</script><b>&"'
