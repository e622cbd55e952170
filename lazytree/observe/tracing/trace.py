"""Running any pipeline with the reporting stages and layers in their places."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from more_itertools import always_iterable
from toolz import compose_left, identity, pipe

from lazytree.errors import LazytreeError, PipelineError
from lazytree.game import Node
from lazytree.keeping import force
from lazytree.observe.tracing.events import Event
from lazytree.observe.tracing.reporting import (
    Call,
    Emit,
    move_lister,
    noting_visits,
    report_builds,
    report_calls,
    report_loop,
    report_visits,
)
from lazytree.observe.tracing.streaming import streamed
from lazytree.pipeline.composition import descended, lineage
from lazytree.pipeline.instrumenting import Function, Steps, instrumented
from lazytree.protocols import stated_draw
from lazytree.search.alphabeta import alphabeta
from lazytree.search.expectimax import expectimax
from lazytree.search.scoring import Evaluator, Score, payoff, score
from lazytree.states.outcomes import draw_value
from lazytree.steps import Stage
from lazytree.tree import Tree
from lazytree.validation import naming_fault


def trace(start: Any, *steps: Any) -> Iterator[Event]:
    """Run `pipe(start, *steps)`, and give its events in place of its result.

    The stream is lazy: the search goes only as far as the events that are read.

    >>> from lazytree import alphabeta, from_nested
    >>> events = trace([[7, 9], [6, 8, 1]], from_nested, alphabeta())
    >>> [event for event in events if event.kind == "cut"]
    [Cut(path=(1,), window=(7, 6), skipped=(1, 2))]
    """
    return streamed(lambda emit: require_searched(run_reporting(start, steps, emit)))


def run_reporting(
    start: Any, steps: Steps, emit: Emit, around: Callable[[Function], Function] = identity
) -> Any:
    """The result of the pipeline, whose events go to `emit`. `around` wraps its search."""
    if isinstance(start, Tree):  # its own source; a forced one has all its builds behind it
        forced = [_forced_again] if "force" in lineage(start) else []
        steps = [identity, *forced, *steps]
    watch = compose_left(_required_tree, report_builds(emit))
    watched = instrumented(steps, watch, lambda search: around(_reporting(search, emit)))
    if isinstance(result := pipe(start, *watched), Iterator):
        raise PipelineError("the pipeline ends in a stream, so nothing ran: add list, or last")
    return result


def require_searched(result: object) -> None:
    if isinstance(result, Tree):
        raise PipelineError("the steps end in a tree, so nothing happens: end them with a search")


def _reporting(search: Any, emit: Emit) -> Function:
    if search in (alphabeta, expectimax):  # bare, as a pipe allows
        search = search()
    evaluate = search.setting("evaluate") if isinstance(search, Stage) else None
    if callable(evaluate) and not hasattr(evaluate, "batch"):
        evaluate = lru_cache(maxsize=1)(evaluate)  # the report and the search share one call
        search = search.changed(evaluate=evaluate)
    function = getattr(search, "function", None)

    def reported(tree: Tree[Any], emit: Emit, returns: bool) -> Tree[Any]:
        rank = partial(_rank, tree.value, evaluate=evaluate, averaged=function is expectimax)
        return report_visits(emit, rank, returns=returns)(tree)

    if function not in (alphabeta, expectimax):
        return lambda tree: search(reported(_required_tree(tree), emit, returns=True))

    def layered(tree: Tree[Any]) -> Any:
        stack, own = [Call((), tree.value)], always_iterable(search.setting("layers"))
        reporting = emit, stack, move_lister(tree)
        layers = report_loop(*reporting), *own, report_calls(*reporting)
        visited = reported(tree, noting_visits(emit, stack), returns=False)
        return search.changed(layers=layers)(visited)

    return layered


def _rank(root: Any, node: object, evaluate: Evaluator | None, averaged: bool) -> Score | None:
    """A leaf's score, where it can be known from outside the search."""
    if not isinstance(node, Node) or (node.state.outcome() is None and not callable(evaluate)):
        return None
    # A picture says who has won, so it needs to know even where the search does not.
    is_plain = averaged or node.state.outcome() is None or draw_value(root.state) is None
    return payoff(node, evaluate) if is_plain else score(node, evaluate, stated_draw)


def _required_tree(made: object) -> Tree[Any]:
    if not isinstance(made, Tree):
        raise PipelineError(
            f"each step before the search must make a tree, not a {type(made).__name__}: "
            "list them as in (state, game_tree, prune(2), alphabeta(evaluate)), "
            "or ([[3, 12], [2, 4]], from_nested, alphabeta())"
        )
    if isinstance(made.value, Node) and (fault := naming_fault(made.value.state)):
        raise LazytreeError(fault)
    return made


def _forced_again(tree: Tree[Any]) -> Tree[Any]:
    return descended(force(descended(tree)), *lineage(tree))
