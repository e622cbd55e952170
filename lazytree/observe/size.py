"""How large a game's tree is: counted, estimated from random lines, or predicted by theory."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, count, islice, pairwise
from math import ceil, exp, floor, inf, log, log10
from random import Random
from typing import NamedTuple

from more_itertools import ilen, padded, seekable

from lazytree.errors import LazytreeError, LimitError, PipelineError, require_amount, require_count
from lazytree.game import GameTree, State, game_tree
from lazytree.node import Node
from lazytree.observe.summary import Estimate, margins
from lazytree.parts import history
from lazytree.piping import pipe
from lazytree.protocols import has_chance, unclocked
from lazytree.stages import keep_if, prune
from lazytree.tree import Tree, depth_first
from lazytree.validation import require_state
from lazytree.wording import plural

_PERFT_PLIES = 100_000
"""By default, the random lines of `estimate_perft` have this many plies in all."""


def root_state(start: State | GameTree) -> State:
    """The state itself, or a tree's root state. A tree with stages is refused, as they are lost."""
    if isinstance(start, Tree) and (len(history(start)) != 1 or history(start)[0].kwargs):
        raise PipelineError("give a state, or a game tree with no order or stage")
    state: State = start.value.state if isinstance(start, Tree) else start
    require_state(state)
    return state


def perft(state: State | GameTree, depth: int) -> int:
    """The number of lines exactly `depth` plies long. As in published counts, no clock ends one.

    >>> from games.othello import Board
    >>> perft(Board(), 4)
    244
    """
    require_count("depth", depth)
    start = unclocked(root_state(state))
    if depth == 0:
        return 1
    parents = (node for node in _above(start, depth) if node.ply == depth - 1)
    return sum(ilen(node.state.moves()) for node in parents)


def estimate_perft(
    state: State | GameTree, depth: int, *, trials: int | None = None, seed: int = 0
) -> Estimate:
    """Knuth's estimate of `perft` from `trials` random lines, with a 95% interval.

    >>> from games.othello import Board
    >>> estimate_perft(Board(), 8, trials=1000)  # it is 390,216
    Estimate(value=398530, low=382648, high=420618)
    """
    require_count("depth", depth)
    trials = max(1000, _PERFT_PLIES // (depth or 1)) if trials is None else trials
    require_count("trials", trials, least=2)
    start, random = unclocked(root_state(state)), Random(seed)
    lines = ([*_widths(start, depth, random)] for _ in range(trials))
    lengths, widths = zip(*((len(line) - 1, line[-1]) for line in lines), strict=True)
    if max(lengths) < depth:
        raise LazytreeError(
            f"none of {trials:,} random lines lasts {plural(depth, 'ply', 'plies')}, so there is "
            f"nothing to estimate from: the longest had {max(lengths)}"
        )
    return _mean([width * (plies == depth) for plies, width in zip(lengths, widths, strict=True)])


def estimate_sizes(state: State, depth: int, random: Random, trials: int) -> list[Estimate]:
    """Knuth's estimate of the number of nodes down to each depth, from 0 to `depth`."""
    lines = (padded(_widths(state, depth, random), 0, depth + 1) for _ in range(trials))
    return [_mean(sizes) for sizes in zip(*map(accumulate, lines), strict=True)]


def _widths(state: State, depth: int, random: Random) -> Iterator[int]:
    """The nodes on each ply, if they all had as many moves as those on one random line."""
    yield (width := 1)
    for _ in range(depth):
        if not (moves := _indexed(state.moves())):
            return
        yield (width := width * len(moves))
        state = state.play(random.choice(moves))


def _indexed(moves: Iterable[object]) -> Sequence[object]:
    return moves if isinstance(moves, range) else list(moves)


def _mean(products: Sequence[int]) -> Estimate:
    """The error in a product is a factor, so the interval is made on a log scale.

    It is widened to allow for lines that the sample missed: a few that end early, or one that is
    four times as heavy as the heaviest. Without that, it is too low for whole games.
    """
    n, total = len(products), sum(products)
    below, above = margins(products, [1] * n)
    factors = 1, exp(-below - 3 / n), exp(above + 4 * max(products) / total)
    value = Fraction(total, n)  # it may be too large for a float
    return Estimate(*(round(value * Fraction(each)) for each in factors))


class _TreeSize(NamedTuple):
    """The exact size of a tree that is cut at some depth."""

    nodes: int
    leaves: int


def census(state: State, limit: float = inf) -> Iterator[_TreeSize]:
    """The size of the tree at each depth from 0, for as long as it has at most `limit` nodes.

    Each comes from the moves in the tree that is one ply shallower.

    >>> from games.othello import Board
    >>> [each.nodes for each in census(Board(), limit=317)]
    [1, 5, 17, 73, 317]
    """
    yield (size := _TreeSize(1, 1))
    for depth in count(1):
        nodes, parents, before = 1, 0, size
        for node in _above(state, depth):
            moves = ilen(islice(node.state.moves(), None if limit == inf else int(limit)))
            nodes, parents = nodes + moves, parents + bool(moves)
            if nodes > limit:
                return
        yield (size := _TreeSize(nodes, nodes - parents))
        while size == before:  # every game has ended
            yield size


class WholeTree:
    """The size of a position's tree at each depth. Past `limit` nodes it is only estimated."""

    def __init__(self, state: State, limit: int, deepest: int, plies: int, seed: str) -> None:
        """The random lines of an estimate go to the `deepest` depth, and have `plies` in all."""
        self._state, self._deepest = state, deepest
        self._small = seekable(census(state, limit))
        self._large: dict[int, _TreeSize] = {}
        self._estimates = cache(
            lambda depth: estimate_sizes(state, depth, Random(seed), max(30, plies // depth))
        )

    def if_small(self, depth: int) -> _TreeSize | None:
        self._small.seek(depth)
        return next(self._small, None)

    def counted(self, depth: int) -> _TreeSize:
        """The exact size, however long it takes to count."""
        if not (exact := self._if_known(depth)):
            exact = self._large[depth] = next(islice(census(self._state), depth, None))
        return exact

    def nodes(self, depth: int) -> Estimate:
        """The number of nodes, which has an interval only if it is an estimate."""
        if exact := self._if_known(depth):
            return Estimate(exact.nodes)
        return self._estimates(max(depth, self._deepest))[depth]

    def leaves(self, depth: int) -> int:
        """The number of leaves. An estimate counts only those on the last ply."""
        if exact := self._if_known(depth):
            return exact.leaves
        *_, above, last = self._estimates(max(depth, self._deepest))[: depth + 1]
        return max(1, int(last.value - above.value))

    def _if_known(self, depth: int) -> _TreeSize | None:
        return self._large.get(depth) or self.if_small(depth)


def longest_line(state: State, depth: int, limit: int = 20_000) -> int:
    """The plies of the longest line, up to `depth`. Past `limit` positions, it assumes `depth`.

    >>> from games.tictactoe import Board
    >>> longest_line(Board(), 4), longest_line(Board(), 12)
    (4, 9)
    """
    seen: set[tuple[State, int]] = set()

    def is_new(node: Node[State]) -> bool:
        known = len(seen)
        seen.add((node.state, node.ply))
        return len(seen) > known

    longest = 0
    for node in pipe(state, game_tree, keep_if(is_new), depth_first):
        if node.ply == depth or len(seen) > limit:
            return depth
        longest = max(longest, node.ply)
    return longest


def depth_in_reach(state: State, depth: int, limit: int = 1_000_000) -> int:
    """The greatest depth, up to `depth`, that a search could finish within about `limit` nodes.

    At its best, alpha-beta tries every move at only every second ply. Dice allow no such saving.

    >>> from games.nim import Board
    >>> depth_in_reach(Board(), 6), depth_in_reach(Board((300,) * 5), 6)
    (6, 2)
    """

    def fewest_nodes(depth: int) -> float:
        size = estimate_sizes(state, depth, Random(0), trials=10)[depth].value
        return size if has_chance(state) else float(size ** (ceil(depth / 2) / depth))

    return next((each for each in range(depth, 1, -1) if fewest_nodes(each) <= limit), 1)


def _above(state: State, depth: int) -> Iterator[Node[State]]:
    """The nodes less than `depth` plies from the root."""
    return pipe(state, game_tree, prune(depth - 1), depth_first)


# How many leaves alpha-beta evaluates in a uniform tree

_MOST_DIGITS = 30
"""In a larger tree, the root's value is too nearly certain for floats to integrate over it."""

_TOLERANCE = 4e-6


def theory(branching: float, depth: int) -> dict[str, float]:
    """The leaves that alpha-beta evaluates in the `worst` order, a `random` one and the `best`.

    They are b^d, the mean for independent leaves that all differ, and Knuth and Moore's minimum.
    `branching` need not be whole, so that it can be a game's mean.

    >>> theory(3, 5)
    {'worst': 243, 'random': 110.487, 'best': 35}
    """
    require_amount("branching", branching)
    require_count("depth", depth)
    if branching < 1:
        raise LazytreeError(f"branching must be 1 or more, not {branching!r}")
    b, depth = int(branching) if branching % 1 == 0 else float(branching), int(depth)  # not numpy's
    if depth * log10(branching) > _MOST_DIGITS or depth > 1000:
        raise LimitError(f"the theory stops at 1,000 plies, and at 10^{_MOST_DIGITS} leaves")
    return {
        "worst": b**depth,
        "random": float(f"{_expected_leaves(b, depth):.6g}"),
        "best": b ** ceil(depth / 2) + b ** floor(depth / 2) - 1,
    }


@lru_cache
def _expected_leaves(b: float, depth: int) -> float:
    """The mean number of leaves that alpha-beta evaluates when their order is random.

    A leaf is evaluated if its alpha is below its beta, and those two are independent. Let R(x)
    count the choices for MAX that leave alpha at most x, and S(x) those for MIN that leave beta
    above x, each weighted by its probability. Then the mean is the integral of S dR.
    """

    @cache
    def choices(x: float) -> tuple[float, float]:
        r = s = 1.0
        below = x  # the chance that a node of this ply is worth at most x
        for ply in reversed(range(depth)):
            if ply % 2:
                s, below = s * _geometric(1 - below, b), 1 - (1 - below) ** b
            else:
                r, below = r * _geometric(below, b), below**b
        return r, s

    def grid(low: float, high: float) -> Iterator[float]:
        """The grid is finest where R and S both change, which in a deep tree is a narrow range."""
        (r0, s0), (r1, s1), middle = choices(low), choices(high), (low + high) / 2
        if log(r1 / r0) * log(s0 / s1) > _TOLERANCE and low < middle < high:
            yield from grid(low, middle)
            yield from grid(middle, high)
        else:
            yield high

    points = [(0, choices(0)[1]), choices(0), *map(choices, grid(0, 1))]
    return sum((r1 - r0) * (s0 + s1) / 2 for (r0, s0), (r1, s1) in pairwise(points))


def _geometric(chance: float, b: float) -> float:
    """1 + chance + chance² + …, to b terms: a move is reached if no earlier one has cut."""
    return float(b if chance > 1 - 1e-9 else (1 - chance**b) / (1 - chance))
