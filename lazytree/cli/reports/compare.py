"""A comparison laid out as records for programs, and as a table for people."""

from collections.abc import Sequence
from typing import Any

import click
from attrs import frozen
from more_itertools import flatten, unique_everseen
from rich.filesize import decimal
from toolz import groupby

from lazytree.catalogue import Game
from lazytree.cli.output import print_table, result_fields
from lazytree.game import CHANCE, MAX, State
from lazytree.observe.comparing.comparison import Measured, Refused, Row
from lazytree.observe.comparing.lineups import LADDER, PLAIN, TUNED, Pipeline
from lazytree.protocols import has_chance
from lazytree.records.record import Opening
from lazytree.search.scoring import Evaluator
from lazytree.states.notation import player_name
from lazytree.wording import count_text, format_value, listed, one_line

FIELDS = [
    "pipeline", "depth", "value", "move", "built", "visited", "evaluated",
    "saving", "seconds", "peak_bytes", "peak_is_estimate", "refused",
    "game", "position", "opening", "evaluator",
]  # fmt: skip

PIPELINE_KEY = """\
eager      builds the whole tree, then searches it
lazy       builds a board only when the search asks for it
tuned      is lazy, with ordering, a table and deepening; --ladder takes it apart
star1      cuts at the dice too, given --bounds on every value or the game's own
star2      first probes one move after each roll"""
DICE_KEY = "move       is blank where the dice come first, and the value is their mean"
KEY = """\
value      what the position is worth to {player} if the move is played
built      boards constructed
evaluated  leaves scored
saving     boards in the whole tree, if an eager or minimax row built it, over boards built"""
MEMORY_KEY = "memory     the most held at once; ~ is an estimate from the first boards"


LADDER_KEY = """\
history      tries first the moves that did well anywhere
killers      tries first the two that last did well at this ply
priority     tries first the moves that the game prefers, if it has a preference
table        reuses the search of a position that was reached another way
deepening    searches shallower trees first, to learn the order
table-moves  tries first the move that was last best in this position
pvs          asks of each move after the first only whether it is better
gain         boards built by the row above, over boards built
saving       boards built by the first row, over boards built"""


@frozen
class Case:
    """One position of one game, and the pipelines to search it."""

    game: Game
    opening: Opening
    state: State
    evaluate: Evaluator
    pipelines: Sequence[Pipeline]

    def title(self, is_alone: bool = True) -> str:
        """Among others, it says which position."""
        position, moves = self.opening
        where = [f'"{one_line(position, 80)}"'] if position and not is_alone else []
        where += [f"after {one_line(listed(moves))}"] if moves else []
        return ", ".join([self.game.title(position, self.evaluate), *where])

    def fields(self) -> dict[str, str | None]:
        return {
            "game": self.game.name,
            "position": self.opening.position,
            "opening": listed(self.opening.moves) or None,
            "evaluator": self.game.name_of(self.evaluate),
        }


@frozen
class Report:
    """The rows of a case so far."""

    case: Case
    rows: list[Row]

    def records(self) -> list[dict[str, Any]]:
        """One record a row, all with the same fields. What was not measured is None."""
        fields = [*FIELDS, "gain"] if self._is_ladder else FIELDS
        return [
            dict.fromkeys(fields) | self._fields(row) | self.case.fields()
            for row in self._in_order()
        ]

    def print(self, is_alone: bool) -> None:
        ratios = ["gain", "saving"] if self._is_ladder else ["saving"]
        numbers = [
            "value",
            "move",
            "built",
            "evaluated",
            *ratios,
            *["memory"] * self.has_memory,
            "seconds",
        ]
        by_depth = groupby(lambda row: row.depth, self._in_order()).values()
        sections = [[self._cells(row) for row in rows] for rows in by_depth]
        click.echo(f"{self.case.title(is_alone)}\n")
        print_table(["depth", "pipeline", *numbers], sections, right={"depth", *numbers})
        if notes := [*(["", *self.key()] if is_alone else []), *self._refusals()]:
            click.echo("\n".join(notes))

    def key(self, player: str | None = None) -> list[str]:
        """What the table's words mean."""
        if self._is_ladder:
            return LADDER_KEY.splitlines()
        names = " ".join(pipeline.name for pipeline in self.case.pipelines)
        kinds = [line for line in PIPELINE_KEY.splitlines() if line.split()[0] in names]
        columns = KEY.format(player=player or player_name(self.case.state, MAX)).splitlines()
        dice = [DICE_KEY] * (self.case.state.turn is CHANCE)
        return [*kinds, columns[0], *dice, *columns[1:], *[MEMORY_KEY] * self.has_memory]

    def label(self, pipeline: Pipeline) -> str:
        if not self._is_ladder or pipeline is PLAIN:
            return pipeline.name
        return "+ pvs = tuned" if pipeline is TUNED else f"+ {pipeline.name}"

    @property
    def has_memory(self) -> bool:
        return any(isinstance(row, Measured) and row.peak_bytes is not None for row in self.rows)

    @property
    def _is_ladder(self) -> bool:
        return self.case.pipelines is LADDER

    def _in_order(self) -> list[Row]:
        return sorted(
            self.rows, key=lambda row: (row.depth, self.case.pipelines.index(row.pipeline))
        )

    def _fields(self, row: Row) -> dict[str, Any]:
        which = {"pipeline": row.pipeline.name, "depth": row.depth}
        if isinstance(row, Refused):
            return which | {"refused": row.reason}
        found = result_fields(row.result)
        return which | {
            "value": found["value"],
            "move": found["move"],
            "built": row.counts.built,
            "visited": row.counts.visited,
            "evaluated": row.counts.evaluated,
            **self._ratios(row),
            "seconds": round(row.seconds, 6),
            "peak_bytes": row.peak_bytes,
            "peak_is_estimate": row.peak_is_estimate,
        }

    def _cells(self, row: Row) -> list[str]:
        which = [str(row.depth), self.label(row.pipeline)]
        if isinstance(row, Refused):
            return [*which, "", "", "refused"]
        memory = "~" * row.peak_is_estimate + decimal(row.peak_bytes) if row.peak_bytes else ""
        digits = 2 if self._is_ladder else 1
        return [
            *which,
            format_value(_value(self.case.state, row.result.value)),
            str(row.result.move) if row.result.line else "",
            count_text(row.counts.built),
            count_text(row.counts.evaluated),
            *(f"{ratio:,.{digits}f}×" if ratio else "" for ratio in self._ratios(row).values()),
            *[memory] * self.has_memory,
            f"{row.seconds:.3f}",
        ]

    def _ratios(self, row: Measured) -> dict[str, float | None]:
        if not self._is_ladder:
            whole = [pipeline for pipeline in self.case.pipelines if pipeline.builds_everything]
            return {"saving": self._saving(row, whole)}
        rungs_above = self.case.pipelines[: self.case.pipelines.index(row.pipeline)]
        return {"gain": self._saving(row, rungs_above[-1:]), "saving": self._saving(row, [PLAIN])}

    def _saving(self, row: Measured, baselines: Sequence[Pipeline]) -> float | None:
        """The boards of a baseline at this depth over this row's, if one was measured."""
        for other in self.rows:
            is_baseline = other.depth == row.depth and other.pipeline in baselines
            if is_baseline and isinstance(other, Measured):
                theirs, ours = other.counts.built, row.counts.built
                return round(theirs / ours, 2) if theirs and ours else None
        return None

    def _refusals(self) -> list[str]:
        refused = [row for row in self._in_order() if isinstance(row, Refused)]
        notes = []
        for reason, (first, *_) in groupby(lambda row: row.reason, refused).items():
            name = "eager" if first.pipeline.eager else first.pipeline.name
            remedy = "raise --limit" if first.pipeline.eager else f"add --pipeline {name}"
            notes += ["", f"{name} is refused from depth {first.depth}: {reason}."]
            notes += [] if self._is_ladder else [f"To run it, {remedy}."]
        return notes


def print_reports(reports: Sequence[Report]) -> None:
    """A table for each, and one key."""
    for number, report in enumerate(reports):
        click.echo("\n" * bool(number), nl=False)
        report.print(is_alone=len(reports) == 1)
    if len(reports) > 1:
        keys = unique_everseen(flatten(report.key("the first player") for report in reports))
        click.echo("\n".join(["", *keys]))


def _value(state: State, value: float) -> float:
    """A mean over the dice that should be 0 may miss it by rounding."""
    return round(value, 12) if has_chance(state) else value
