"""Samuel's rote learning: a remembered position lends its depth to the search that meets it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import evolve
from toolz import identity

from lazytree.game import Horizon, State, Watch, game_tree
from lazytree.learn.memory import Entry, Memory, aged, forgetting, refreshed
from lazytree.node import Node
from lazytree.piping import pipe
from lazytree.presets import preset
from lazytree.search.alphabeta import alphabeta
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found, Result
from lazytree.search.scoring import Evaluator, Score, zero
from lazytree.stages import prune
from lazytree.states.naming import game_name, require_game, require_one_position
from lazytree.states.notation import after
from lazytree.states.outcomes import draw_value, result_for_max
from lazytree.states.samples import Sample
from lazytree.tree import Tree

DEPTH = 2
WON = 1e9
"""The score under which a won game is remembered: far above any estimate."""


@preset
def by_rote(
    evaluate: Evaluator,
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Sequence[Any]:
    """Search to `horizon(depth)`, and there take a remembered score for a static one.

    >>> from games.tictactoe import Board, open_lines
    >>> memory = studied([Board.parse("4")], open_lines, Memory(), depth=8)
    >>> [by_rote(open_lines, each, depth=1)(Board()).move for each in (Memory(), memory)]
    [4, 0]
    """
    recall = partial(_recalled, memory, evaluate)
    return game_tree, watch, horizon(depth), alphabeta(recall, direction())


def studied(
    positions: Sequence[State],
    evaluate: Evaluator,
    memory: Memory,
    *,
    depth: int = DEPTH,
    horizon: Horizon = prune,
) -> Memory:
    """The memory after a game: each position is searched and stored, from the last to the first.

    In that order, each search can already lean on what came of the game.

    >>> from games.tictactoe import Board, open_lines
    >>> game = [Board(), Board.parse("4"), Board.parse("4 0")]
    >>> memory = studied(game, open_lines, Memory(), depth=2)
    >>> [memory.get(position).depth for position in game]
    [4, 2, 2]
    """
    if not (positions := [each for each in positions if each.outcome() is None]):
        return memory
    require_game("the memory", game := memory.game or game_name(positions[0]), positions[0])
    entries, draw, met = dict(memory.entries), draw_value(positions[0]), dict[str, State]()
    sample = memory.sample if memory else Sample.of(positions[0], evaluator=evaluate)
    sample.require("the memory", positions[0], evaluator=evaluate)
    growing = evolve(memory, entries=entries, game=game, sample=sample)

    def name_of(state: State) -> str:
        require_one_position(state, met.setdefault(name := growing.name(state), state))
        return name

    def recall(state: State) -> float:
        if (name := name_of(state)) not in entries:
            return evaluate(state)
        entries[name] = refreshed(entries[name])
        return entries[name].score

    for state in reversed(positions):
        best = pipe(state, game_tree, horizon(depth), alphabeta(recall, direction()))
        won = result_for_max(best.value, draw) if best.decided else 0
        score = (draw or 0) + won * WON if won else best.value
        entries[name_of(state)] = Entry(score, effective_depth(state, best, growing))
    return forgetting(aged(growing, len(positions)))


def effective_depth(state: State, best: Result, memory: Memory) -> int:
    """The length of the best line from `state`, and the depth remembered for its end."""
    end = memory.get(after(state, best.line))
    return len(best.line) + (end.depth if end else 0)


@layer
def direction(step: Step, discount: float = 0.99) -> Step:
    """Shrink an estimate for each ply that it is backed up: seek a gain soon, and put off a loss.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(2), alphabeta(lambda board: 100, direction(0.5))).value
    25.0
    """

    def directed(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        (won, value, _), path = found = step(search, tree, alpha, beta)
        if won or len(path) > 1 or tree.value.state.outcome() is not None:
            return found
        level = zero(tree.value.state)
        return (0, level + (value - level) * discount**tree.value.ply, 0), path

    return directed


def _recalled(memory: Memory, evaluate: Evaluator, state: State) -> float:
    memory.sample.require("the memory", state, evaluator=evaluate)
    entry = memory.get(state)
    return entry.score if entry else evaluate(state)
