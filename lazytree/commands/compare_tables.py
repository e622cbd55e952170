"""The tables of `lazytree compare`, whose rows are printed as soon as they are known."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from shutil import get_terminal_size
from typing import NamedTuple

import click
from rich.filesize import decimal
from toolz import groupby, keyfilter

from lazytree.catalogue.experiments import Experiment
from lazytree.cli.output import aligned
from lazytree.game import CHANCE, MAX
from lazytree.observe.comparison import PLAIN, TUNED
from lazytree.observe.summary import THEORY, Row
from lazytree.protocols import has_chance
from lazytree.states.notation import player_name
from lazytree.wording import count_text, format_value, one_line, plural, rough_count

_PIPELINE_KEY = {
    "eager": "builds the whole tree, then searches it",
    "half-lazy": "builds all of a board's children when the search asks for one",
    "lazy": "builds a board only when the search asks for it",
    "tuned": "is lazy, with ordering, a table and deepening; see --ladder",
    "star1": "cuts at the dice too, given --bounds on every value or the game's own",
    "star2": "first probes one move after each roll",
}
_LADDER_KEY = {
    "history": "tries first the moves that did well anywhere",
    "killers": "tries first the two that last did well at this ply",
    "priority": "tries first the moves that the game prefers, if it has a preference",
    "table": "reuses the search of a position that was reached another way",
    "deepening": "searches shallower trees first, to learn the order",
    "table-moves": "tries first the move that was last best in this position",
    "pvs": "asks of each move after the first only whether it is better",
}
_COLUMN_KEY = {
    "value": "what the position is worth to {player} if the move is played",
    "move": "is blank where the dice come first, and the value is their mean",
    "built": "boards constructed",
    "evaluated": "leaves scored",
    "best": "leaves in the best order, in a uniform tree with as many leaves",
    "random": "the same on average, in a random order",
    "worst": "the same if nothing is cut",
    "cuts": "boards whose search stopped with some moves left",
    "first": "the share of those cuts that the first move caused",
    "gain": "boards built by the row above, over boards built",
    "saving": "boards {baseline}, over boards built",
    "branching": "the moves at each node of a uniform tree with as many boards",
    "growth": "boards built, over those built one ply shallower",
    "memory": "the most held at once",
    "~": "marks an estimate, from random lines or from the first boards",
}


class _Column(NamedTuple):
    heading: str
    cell: Callable[[Row], str]
    min_width: int = 0  # this leaves room for rows that are not known yet


class Tables:
    """Prints a table for each position, or each game of a summary, row by row, and then a key."""

    def __init__(self, experiments: Sequence[Experiment], is_summary: bool) -> None:
        self.experiments, self.is_summary = experiments, is_summary
        self.is_one_table = len(experiments) == 1 and (is_summary or len(experiments[0].cases) == 1)
        self._experiment = experiments[0]
        self._rows: list[Row] = []  # those of the current table
        self._columns: list[_Column] = []
        self._widths: list[int] = []
        self._hidden: list[str] = []  # the columns for which the terminal has no room
        self._words: set[str] = set()  # those that the key must explain

    def add(self, experiment: Experiment, rows: Sequence[Row]) -> None:
        """Print some more rows, all of one table."""
        is_new = not self._rows or rows[0].get("trial") != self._rows[0].get("trial")
        if is_new or experiment is not self._experiment:
            self._begin(experiment, rows)
        has_several = len(experiment.comparison.pipelines) > 1
        for row in rows:
            is_deeper = self._rows and row["depth"] != self._rows[-1]["depth"] and has_several
            if is_deeper or (self._rows and experiment.by_ply and not row["ply"]):
                click.echo()
            self._rows.append(row)
            self._print([each.cell(row) for each in self._columns])

    def finish(self) -> None:
        if self._rows:
            key, notes = ["", *self._key()], [*self._notes()]
            click.echo("\n".join(key + notes if self.is_one_table else notes + key))

    def title(self, experiment: Experiment, row: Row) -> str:
        game = experiment.game
        if self.is_summary:
            return f"{game.name}, {trials_text(experiment, row)}, evaluated by {row['evaluator']}"
        position, moves, seed = row["position"], row["opening"], row["seed"]
        where = [f'"{one_line(position, 80)}"'] if position and not self.is_one_table else []
        where += [f"seed {seed}"] if seed else []
        where += [f"after {one_line(moves)}"] if moves else []
        return ", ".join([game.title(position, experiment.comparison.evaluate), *where])

    def label(self, name: str) -> str:
        if not self._experiment.ladder or name == PLAIN.name:
            return name
        return "+ pvs = tuned" if name == TUNED.name else f"+ {name}"

    def _begin(self, experiment: Experiment, rows: Sequence[Row]) -> None:
        if self._rows:
            click.echo("\n".join([*self._notes(), ""]))
        self._experiment, self._rows = experiment, []
        names = [each.name for each in experiment.comparison.pipelines]
        columns = (
            _ply_columns
            if experiment.by_ply
            else _summary_columns
            if self.is_summary
            else _position_columns
        )
        self._columns = [
            _Column("depth", lambda row: "any" if row["depth"] is None else str(row["depth"])),
            _Column(
                "pipeline",
                lambda row: self.label(row["pipeline"]),
                max(map(len, map(self.label, names))),
            ),
            *columns(experiment, rows[0]),
        ]
        self._widths = [
            max(each.min_width, len(each.heading), *(len(each.cell(row)) for row in rows))
            for each in self._columns
        ]
        self._hidden = []
        while len(self._columns) > 4 and _is_too_wide(self._widths):
            self._hidden.insert(0, self._columns.pop().heading)
            self._widths.pop()
        headings = [each.heading for each in self._columns]
        click.echo(f"{self.title(experiment, rows[0])}\n")
        self._print(headings)
        click.echo("─" * (sum(self._widths) + len(self._widths) - 1))
        self._words |= {name.rsplit("-", 1)[0] for name in names} | set(headings) - {"move"}
        if "move" in headings and any(each.state.turn is CHANCE for each in experiment.cases):
            self._words.add("move")

    def _print(self, cells: list[str]) -> None:
        cells[1] = cells[1].ljust(self._widths[1])
        self._words |= {"~" for cell in cells if cell.startswith("~")}
        click.echo(aligned(cells, self._widths))

    def _key(self) -> list[str]:
        experiment = self._experiment
        state = experiment.cases[0].state
        player = player_name(state, MAX) if self.is_one_table else "the first player"
        baseline = "built by the first row" if experiment.ladder else "in the whole tree"
        key = keyfilter(self._words.__contains__, _PIPELINE_KEY | _COLUMN_KEY)
        if experiment.ladder:  # its reader has already seen the usual key
            usual = {*_PIPELINE_KEY, "value", "built", "evaluated"}
            key = _LADDER_KEY | keyfilter(lambda word: word not in usual, key)
        width = max(10, *(len(word) + 1 for word in key))
        texts = (text.format(player=player, baseline=baseline) for text in key.values())
        return [f"{word:{width}} {text}" for word, text in zip(key, texts, strict=True)]

    def _notes(self) -> Iterator[str]:
        experiment, last = self._experiment, self._rows[-1]
        eager = {each.name for each in experiment.comparison.pipelines if each.eager}
        for reason, (first, *_) in groupby("refused", self._rows).items():
            if reason:
                name = "eager" if first["pipeline"] in eager else first["pipeline"]
                some = ", in some trials or all" if first.get("trials", 1) > 1 else ""
                yield from ["", f"{name} is refused from depth {first['depth']}{some}: {reason}."]
                remedy = "raise --limit" if name == "eager" else f"add --pipeline {name}"
                yield from [] if experiment.ladder else [f"To run it, {remedy}."]
        if self._hidden:
            yield from ["", f"Widen the terminal, or use --csv, for: {', '.join(self._hidden)}."]
        if last.get("whole_is_estimate"):
            size = " to ".join(rough_count(last[end]) for end in ("whole_low", "whole_high"))
            yield from ["", f"At depth {last['depth']}, the whole tree has {size} boards (95%)."]
        if experiment.longest_line < max(experiment.comparison.depths):
            yield from [
                "",
                f"Every line ends within {plural(experiment.longest_line, 'ply', 'plies')}.",
            ]


def _is_too_wide(widths: Sequence[int]) -> bool:
    return sys.stdout.isatty() and sum(widths) + len(widths) - 1 > get_terminal_size().columns


def trials_text(experiment: Experiment, row: Row) -> str:
    """Say how many trials a summary has, and where their positions come from."""
    if experiment.records is not None:
        after = "halfway" if experiment.after is None else plural(experiment.after, "ply", "plies")
        source = f"from {after} into recorded games"
    elif experiment.openings is not None:
        source = f"from {experiment.openings}"
    else:
        source = "from given positions" if experiment.positions else "from the start"
    played = {each.random_plies for each in experiment.cases}
    if most := max(played):
        source += f" and {'up to ' if len(played) > 1 else ''}"
        source += plural(most, "random ply", "random plies")
    return f"{plural(row['trials'], 'trial')} {source}"


# Their columns


def _position_columns(experiment: Experiment, first: Row) -> Iterator[_Column]:
    """The columns for one position."""
    has_dice = has_chance(experiment.cases[0].state)

    def value(row: Row) -> str:
        """A mean over the dice that should be 0 may miss it by rounding."""
        if not isinstance(found := row["value"], int | float):
            return found or ""
        return format_value(round(found, 12) if has_dice else found)

    def built(row: Row) -> str:
        if boards := row["would_build"]:
            return _marked(rough_count(boards), row["whole_is_estimate"])
        return "" if row["refused"] else count_text(row["built"])

    def memory(row: Row) -> str:
        peak = row["peak_bytes"]
        return _marked(decimal(peak), row["peak_is_estimate"]) if peak else ""

    yield from [_Column("value", value), _Column("move", lambda row: row["move"] or "")]
    yield from [_Column("built", built, 9), _count_column("evaluated", count_text)]
    yield from _theory_columns(first, lambda leaves: rough_count(round(leaves)))
    yield from (_ratio_column(name, experiment) for name in ("gain", "saving") if name in first)
    if experiment.memory:
        yield _Column("memory", memory, 9)
    yield _Column("seconds", lambda row: "" if row["refused"] else f"{row['seconds']:.3f}")


def _summary_columns(experiment: Experiment, first: Row) -> Iterator[_Column]:
    def built(row: Row) -> str:
        is_blank = row["built_mean"] is None and row["refused"]
        return "" if is_blank else _marked(_mean_text(row["built_mean"]), row["built_is_estimate"])

    def factor(name: str) -> _Column:
        return _Column(name, lambda row: f"{row[name]:.2f}" if row[name] else "")

    yield from [_Column("built", built), _interval_column("built", _mean_text)]
    yield _count_column("evaluated", _mean_text, "_mean")
    if experiment.theory:
        yield from [_interval_column("evaluated", _mean_text), *_theory_columns(first, _mean_text)]
    ratios = [
        _ratio_column(name, experiment)._replace(min_width=0)
        for name in ("gain", "saving")
        if name in first
    ]
    yield ratios[0]
    if not experiment.theory:
        yield _interval_column(ratios[0].heading, partial(_ratio_text, experiment))
    yield from [*ratios[1:], factor("branching")]
    if len(experiment.comparison.depths) > 1:
        yield factor("growth")


def _ply_columns(experiment: Experiment, first: Row) -> Iterator[_Column]:
    def share(row: Row) -> str:
        return "" if row["first_move_share"] is None else f"{row['first_move_share']:.0%}"

    text, suffix = (_mean_text, "_mean") if "built_mean" in first else (count_text, "")
    yield _Column("ply", lambda row: "" if row["ply"] is None else str(row["ply"]))
    yield from (_count_column(name, text, suffix) for name in ("built", "evaluated", "cuts"))
    yield _Column("first", share)


def _count_column(name: str, text: Callable[[int], str], suffix: str = "") -> _Column:
    if_refused = "refused" if name == "evaluated" else ""
    return _Column(name, lambda row: if_refused if row["refused"] else text(row[name + suffix]), 9)


def _theory_columns(first: Row, text: Callable[[float], str]) -> Iterator[_Column]:
    def column(name: str) -> _Column:
        width = 0 if "trials" in first else 9
        return _Column(
            name.removeprefix("theory_"), lambda row: text(row[name]) if row[name] else "", width
        )

    return (column(name) for name in reversed(THEORY) if name in first)


def _interval_column(name: str, text: Callable[[float], str]) -> _Column:
    def cell(row: Row) -> str:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return "" if low == high else f"{text(low)}–{text(high)}"

    return _Column("95% interval", cell)


def _ratio_column(name: str, experiment: Experiment) -> _Column:
    def cell(row: Row) -> str:
        """A gain over the whole tree equals the saving, so it too may be an estimate."""
        is_estimate = row.get("saving_is_estimate") or row.get("whole_is_estimate")
        text = f"{_ratio_text(experiment, row[name])}×" if row[name] else ""
        return _marked(text, text and is_estimate and row[name] == row["saving"])

    return _Column(name, cell, 8)


def _ratio_text(experiment: Experiment, ratio: float) -> str:
    digits = 2 if experiment.comparison.gains else 1
    return f"{ratio:.{digits}f}" if ratio < 100 else rough_count(round(ratio))


def _marked(text: str, is_estimate: object) -> str:
    return f"~{text}" if is_estimate else text


def _mean_text(mean: float | None) -> str:
    if mean is None:
        return "unknown"
    return f"{mean:.1f}" if mean < 1000 else rough_count(round(mean))
