"""A comparison laid out as records for programs, and as a table for people."""

from collections.abc import Sequence
from typing import Any

import click
from attrs import frozen
from rich.filesize import decimal
from toolz import groupby

from lazytree.cli.output import print_table, result_fields
from lazytree.game import MAX, State
from lazytree.notation import player_name
from lazytree.observe.comparison import Measured, Refused, Row
from lazytree.observe.lineups import LADDER, PLAIN, TUNED, Pipeline
from lazytree.wording import format_value

FIELDS = [
    "pipeline", "depth", "value", "move", "built", "visited", "evaluated",
    "saving", "seconds", "peak_bytes", "peak_is_estimate", "refused",
]  # fmt: skip

KEY = """\
eager      builds the whole tree, then searches it
lazy       builds a board only when the search asks for it
{others}
value      what the position is worth to {player} if the move is played
built      boards constructed
evaluated  leaves scored
saving     boards in the whole tree, if a row built it, over boards built
memory     the most held at once; ~ is an estimate from the first boards"""

TUNED_KEY = "tuned      is lazy, with ordering, a table and deepening; --ladder takes it apart"
STAR_KEY = """\
star1      cuts at the dice too, given --bounds on every value or the game's own
star2      first probes one move after each roll"""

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
class Report:
    """Rows that came from some of the pipelines of `lineup`."""

    rows: Sequence[Row]
    lineup: Sequence[Pipeline]

    def records(self) -> list[dict[str, Any]]:
        """One record a row, all with the same fields. What was not measured is None."""
        fields = [*FIELDS, "gain"] if self._is_ladder else FIELDS
        return [dict.fromkeys(fields) | self._fields(row) for row in self._in_order()]

    def print(self, title: str, state: State) -> None:
        ratios = ["gain", "saving"] if self._is_ladder else ["saving"]
        numbers = ["value", "move", "built", "evaluated", *ratios, "memory", "seconds"]
        by_depth = groupby(lambda row: row.depth, self._in_order()).values()
        sections = [[self._cells(row) for row in rows] for rows in by_depth]
        others = TUNED_KEY if TUNED in self.lineup else STAR_KEY
        key = KEY.format(player=player_name(state, MAX), others=others)
        key = LADDER_KEY if self._is_ladder else key
        click.echo(f"{title}\n")
        print_table(["depth", "pipeline", *numbers], sections, right={"depth", *numbers})
        click.echo("\n".join(["", key, *self._refusals()]))

    def label(self, pipeline: Pipeline) -> str:
        if not self._is_ladder or pipeline is PLAIN:
            return pipeline.name
        return "+ pvs = tuned" if pipeline is TUNED else f"+ {pipeline.name}"

    @property
    def _is_ladder(self) -> bool:
        return self.lineup is LADDER

    def _in_order(self) -> list[Row]:
        return sorted(self.rows, key=lambda row: (row.depth, self.lineup.index(row.pipeline)))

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
        digits = 2 if self._is_ladder else 1
        return [
            *which,
            format_value(row.result.value),
            str(row.result.move) if row.result.line else "",
            f"{row.counts.built:,}",
            f"{row.counts.evaluated:,}",
            *(f"{ratio:,.{digits}f}×" if ratio else "" for ratio in self._ratios(row).values()),
            ("~" if row.peak_is_estimate else "") + decimal(row.peak_bytes),
            f"{row.seconds:.3f}",
        ]

    def _ratios(self, row: Measured) -> dict[str, float | None]:
        if not self._is_ladder:
            whole = [pipeline for pipeline in self.lineup if pipeline.builds_everything]
            return {"saving": self._saving(row, whole)}
        rungs_above = self.lineup[: self.lineup.index(row.pipeline)]
        return {"gain": self._saving(row, rungs_above[-1:]), "saving": self._saving(row, [PLAIN])}

    def _saving(self, row: Measured, baselines: Sequence[Pipeline]) -> float | None:
        """The boards of a baseline at this depth over this row's, if one was measured."""
        for other in self.rows:
            is_baseline = other.depth == row.depth and other.pipeline in baselines
            if is_baseline and isinstance(other, Measured):
                return round(other.counts.built / row.counts.built, 2)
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
