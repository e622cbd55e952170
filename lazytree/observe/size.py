"""How large a game's tree is: counted without building its widest ply, or estimated."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, count, islice
from math import ceil, exp, inf
from random import Random
from typing import Any, NamedTuple, cast

from more_itertools import ilen, nth, padded, seekable

from lazytree.errors import LazytreeError, PipelineError, require_count
from lazytree.game import State, game_tree
from lazytree.node import Node
from lazytree.observe.summary import Estimate, margins
from lazytree.parts import history
from lazytree.piping import pipe
from lazytree.protocols import has_chance, unclocked
from lazytree.stages import keep_if, prune
from lazytree.tree import Tree, depth_first
from lazytree.validation import require_state
from lazytree.wording import plural

PERFT_PLIES = 100_000
"""How many plies the random lines of `estimate_perft` have in all, unless it is told how many."""


def root_state(start: State | Tree[Any]) -> State:
    """A state, or that of a tree such as a `random_tree`, whose stages would be lost."""
    if isinstance(start, Tree) and (len(history(start)) != 1 or history(start)[0].kwargs):
        raise PipelineError("give a state, or a game tree with no order or stage")
    state: State = start.value.state if isinstance(start, Tree) else start
    require_state(state)
    return state


def perft(state: State | Tree[Any], depth: int) -> int:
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
    state: State | Tree[Any], depth: int, *, trials: int | None = None, seed: int = 0
) -> Estimate:
    """Knuth's estimate of `perft` from so many random lines, with a 95% interval.

    >>> from games.othello import Board
    >>> estimate_perft(Board(), 8, trials=1000)  # it is 390,216
    Estimate(value=398530, low=382648, high=420618)
    """
    require_count("depth", depth)
    trials = max(1000, PERFT_PLIES // (depth or 1)) if trials is None else trials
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


def _indexed(moves: Any) -> Sequence[Any]:
    return moves if isinstance(moves, range) else list(moves)


def _mean(products: Sequence[int]) -> Estimate:
    """A product errs by a factor, so the interval is made on a log scale.

    It is widened for the lines that were never met: a few that end early, or one that is four
    times as heavy as the heaviest. Without that, it is too low for whole games.
    """
    n, total = len(products), sum(products)
    below, above = margins(products, [1] * n)
    factors = 1, exp(-below - 3 / n), exp(above + 4 * max(products) / total)
    value = Fraction(total, n)  # it may be too large for a float
    return Estimate(*(round(value * Fraction(each)) for each in factors))


class Census(NamedTuple):
    """The exact size of a tree that is cut at some depth."""

    nodes: int
    leaves: int


def census(state: State, limit: float = inf) -> Iterator[Census]:
    """The size of the tree at each depth from 0, for as long as it has at most `limit` nodes.

    Each comes from the moves in the tree that is one ply shallower.

    >>> from games.othello import Board
    >>> [each.nodes for each in census(Board(), limit=317)]
    [1, 5, 17, 73, 317]
    """
    yield (size := Census(1, 1))
    for depth in count(1):
        nodes, parents, before = 1, 0, size
        for node in _above(state, depth):
            moves = ilen(islice(node.state.moves(), None if limit == inf else int(limit)))
            nodes, parents = nodes + moves, parents + bool(moves)
            if nodes > limit:
                return
        yield (size := Census(nodes, nodes - parents))
        while size == before:  # every game has ended
            yield size


class WholeTree:
    """The size of a position's tree at each depth: counted up to `limit` nodes, else estimated."""

    def __init__(self, state: State, limit: int, deepest: int, plies: int, seed: str) -> None:
        """The random lines of an estimate go to the `deepest` depth, and have `plies` in all."""
        self._state, self._deepest = state, deepest
        self._small = seekable(census(state, limit))
        self._large: dict[int, Census] = {}
        self._estimates = cache(
            lambda depth: estimate_sizes(state, depth, Random(seed), max(30, plies // depth))
        )

    def if_small(self, depth: int) -> Census | None:
        self._small.seek(depth)
        return next(self._small, None)

    def counted(self, depth: int) -> Census:
        """However long that takes."""
        if not (exact := self._if_known(depth)):
            exact = self._large[depth] = cast(Census, nth(census(self._state), depth))
        return exact

    def nodes(self, depth: int) -> Estimate:
        """An exact number has no interval."""
        if exact := self._if_known(depth):
            return Estimate(exact.nodes)
        return self._estimates(max(depth, self._deepest))[depth]

    def leaves(self, depth: int) -> int:
        """An estimate has only those of the last ply."""
        if exact := self._if_known(depth):
            return exact.leaves
        *_, above, last = self._estimates(max(depth, self._deepest))[: depth + 1]
        return max(1, int(last.value - above.value))

    def _if_known(self, depth: int) -> Census | None:
        return self._large.get(depth) or self.if_small(depth)


def longest_line(state: State, depth: int, limit: int = 20_000) -> int:
    """The plies of the longest line, up to `depth`. Past `limit` positions, it supposes `depth`.

    >>> from games.tictactoe import Board
    >>> longest_line(Board(), 4), longest_line(Board(), 12)
    (4, 9)
    """
    seen: set[tuple[State, int]] = set()

    def is_new(node: Node[Any]) -> bool:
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


def _above(state: State, depth: int) -> Iterator[Node[Any]]:
    """The nodes less than `depth` plies from the root."""
    return pipe(state, game_tree, prune(depth - 1), depth_first)
