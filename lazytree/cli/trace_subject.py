"""What `lazytree trace` searches: a game's position to some depth, or a typed tree."""

from collections.abc import Sequence
from typing import Any

import click
from attrs import frozen
from more_itertools import always_iterable

from lazytree.catalogue import Game
from lazytree.catalogue.pipelines import chosen, lineup_for
from lazytree.catalogue.random_trees import require_deep_enough
from lazytree.game import State, game_tree
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparing.lineups import DELAYS, PIPELINES, Pipeline, Steps, with_chance
from lazytree.observe.pictures.picture import Picture, draw
from lazytree.observe.tracing.labels import in_full
from lazytree.parts import Part
from lazytree.protocols import Bounds
from lazytree.search.principal_variation import pvs
from lazytree.search.scoring import Evaluator, zero
from lazytree.search.table import transposition_table
from lazytree.stages import prune
from lazytree.states.nested import read_nested
from lazytree.states.typed import MAX_NESTING
from lazytree.states.uniform import Uniform
from lazytree.tree import depth_first
from lazytree.wording import one_line

GAME_DEPTH = 2
LAYERS = {"pvs": pvs(), "table": transposition_table()}


@frozen
class Subject:
    title: str
    start: State
    depth: int
    evaluate: Evaluator
    lineup: Sequence[Pipeline]
    fields: dict[str, Any]  # for JSON

    @property
    def is_a_textbook_tree(self) -> bool:
        return "tree" in self.fields and self.lineup is PIPELINES

    def steps(self, pipeline: str, layers: Sequence[str]) -> Steps:
        found = self.pipeline(pipeline)
        search: Any
        *stages, search = found.steps(self.evaluate, self.depth, NODE_LIMIT)
        if not layers:
            return [*stages, search]
        if not (isinstance(search, Part) and search.takes("layers")):
            raise click.UsageError(f"--layer needs an alphabeta pipeline, not {pipeline}")
        wanted = [layer for name, layer in LAYERS.items() if name in layers]
        own = always_iterable(search.setting("layers"))
        layered: Any = search.changed(layers=[*own, *wanted])
        return [*stages, layered]

    def pipeline(self, name: str) -> Pipeline:
        return chosen(self.lineup, [name])[0]

    def beside_its_twin(self, name: str) -> list[str]:
        """The eager form of a pipeline, and then the lazy one."""
        if (name := self.pipeline(name).name) in ("star1", "star2"):
            return ["eager", name]
        form, _, search = name.rpartition("-")
        if form not in DELAYS:
            raise click.UsageError(f"{name} has no eager form to stand beside")
        return [f"eager-{search}", f"lazy-{search}" if form == "eager" else name]

    def unsolved(self, shown: int, title: str = "") -> Picture:
        return draw(self.start, game_tree, prune(self.depth), title=title, shown=shown)


def of_game(
    game: Game,
    position: str | None,
    depth: int | None,
    evaluator: str | None,
    bounds: Bounds | None,
) -> Subject:
    start, evaluate = game.position(position), game.evaluator(evaluator)
    if depth is None:
        depth = start.plies_left if isinstance(start, Uniform) else GAME_DEPTH
    require_deep_enough(start, depth)
    title = f"{game.title(position, evaluate)}, depth {depth}"
    return Subject(title, start, depth, evaluate, lineup_for(start, bounds), {"depth": depth})


def of_tree(written: Any, name: str, bounds: Bounds | None = None) -> Subject:
    root = read_nested(written)
    text = root.typed()
    title = f"{name}: {one_line(text, 2000)}"
    leaves = [node.state.below for node in depth_first(game_tree(root)) if not node.state.moves()]
    lineup = with_chance(bounds or (min(leaves), max(leaves))) if root.has_chance() else PIPELINES
    return Subject(title, in_full(root), MAX_NESTING, zero, lineup, {"tree": text})
