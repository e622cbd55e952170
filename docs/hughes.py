"""Alpha-beta as John Hughes gives it in "Why Functional Programming Matters".

This is the paper's derivation, to be read. To run his pipeline, use `lazytree.search.maximise`,
which hands its numbers to the toolkit's one alpha-beta.

It has no alpha, no beta and no window. A MAX node is a lazy stream of numbers whose maximum is
its value, and a MIN node one whose minimum is. A cut is a reader that stops reading.

It makes every shallow cut. It misses the deep ones, since a stream is compared only with its own
siblings: `alphabeta` never looks at the 9 below.

>>> from lazytree import Counts, alphabeta, count_visited, from_nested, pipe
>>> for search in hughes(), alphabeta():
...     counts = Counts()
...     result = pipe([5, [[[3, 9], 7], 8]], from_nested, count_visited(counts), search)
...     print(search, result.value, counts.evaluated)
hughes() 7 5
alphabeta() 7 4
"""

from collections.abc import Callable, Iterable, Iterator
from operator import gt, lt
from typing import Any, NamedTuple

from more_itertools import peekable
from toolz import last

from lazytree import MAX, MIN, Node, Result, Tree, Turn, stage
from lazytree.search import score

OPPONENT = {MAX: MIN, MIN: MAX}
BEATS = {MAX: gt, MIN: lt}


class Line(NamedTuple):
    """Hughes's number, with the nodes that lead to it."""

    score: tuple[float, float, int]
    nodes: tuple[Node[Any], ...]


@stage
def hughes(tree: Tree[Node[Any]], evaluate: Callable[[Any], float] | None = None) -> Result:
    """Return what `minimax` returns."""

    def stream(tree: Tree[Node[Any]], side: Turn) -> Iterator[Line]:
        """Hughes's maximise' and minimise': lines ever better for `side`, up to the value."""
        node, children = tree.value, peekable(tree.children())
        if not children:
            yield Line(score(node, evaluate), (node,))
            return
        mover = node.state.turn
        lines = omit((stream(child, OPPONENT[mover]) for child in children), BEATS[mover])
        # After an extra turn the lines improve for the wrong side, so only the last one counts.
        for line in lines if mover is side else [last(lines)]:
            yield Line(line.score, (node, *line.nodes))

    (_, value, _), nodes = last(stream(tree, tree.value.state.turn))
    moves = tuple(node.move for node in nodes[1:])
    return Result(value, moves, decided=nodes[-1].state.outcome() is not None)


def omit(streams: Iterable[Iterator[Line]], beats: Callable[[Any, Any], bool]) -> Iterator[Line]:
    """The end of each stream, leaving out a stream as soon as it cannot beat the best so far."""
    best: Line | None = None
    for replies in streams:
        for reply in replies:
            if best and not beats(reply.score, best.score):
                break  # the rest of this stream is never computed
        else:
            best = reply
            yield best


if __name__ == "__main__":
    from games.othello import Board, weighted_discs
    from lazytree import game_tree, pipe, prune

    print(pipe(Board(), game_tree, prune(4), hughes(weighted_discs)))
