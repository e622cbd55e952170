"""The rows of a comparison as tables for people, each printed as soon as it is known."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import click
from rich.filesize import decimal
from toolz import groupby

from lazytree.catalogue.experiments import Experiment
from lazytree.cli.output import aligned
from lazytree.game import CHANCE, MAX
from lazytree.observe.comparing.lineups import PLAIN, TUNED
from lazytree.observe.comparing.summary import Row
from lazytree.protocols import has_chance
from lazytree.states.notation import player_name
from lazytree.wording import count_text, format_value, one_line, plural, rough_count

PIPELINE_KEY = {
    "eager": "builds the whole tree, then searches it",
    "half-lazy": "builds all the children of a board as soon as the search asks for one",
    "lazy": "builds a board only when the search asks for it",
    "tuned": "is lazy, with ordering, a table and deepening; --ladder takes it apart",
    "star1": "cuts at the dice too, given --bounds on every value or the game's own",
    "star2": "first probes one move after each roll",
}
LADDER_KEY = {
    "history": "tries first the moves that did well anywhere",
    "killers": "tries first the two that last did well at this ply",
    "priority": "tries first the moves that the game prefers, if it has a preference",
    "table": "reuses the search of a position that was reached another way",
    "deepening": "searches shallower trees first, to learn the order",
    "table-moves": "tries first the move that was last best in this position",
    "pvs": "asks of each move after the first only whether it is better",
}
COLUMN_KEY = {
    "value": "what the position is worth to {player} if the move is played",
    "move": "is blank where the dice come first, and the value is their mean",
    "built": "boards constructed",
    "evaluated": "leaves scored",
    "cuts": "boards whose search stopped with some moves left",
    "first": "the share of those cuts that the first move caused",
    "gain": "boards built by the row above, over boards built",
    "saving": "boards {baseline}, over boards built",
    "branching": "the moves at each node of a uniform tree with as many boards",
    "growth": "boards built, over those built one ply shallower",
    "memory": "the most held at once",
    "theory": "alpha-beta's leaves in each order of moves, in a uniform tree of this size",
    "~": "marks an estimate: of a tree from random lines, or of memory from the first boards",
}
THEORY = {"worst": "theory: worst", "random": "theory: random", "best": "theory: best"}


class Column(NamedTuple):
    heading: str
    width: int
    cell: Callable[[Row], str]


class Tables:
    """A table for each position, or for each game of a summary, and one key at the end."""

    def __init__(self, experiments: Sequence[Experiment], is_summary: bool) -> None:
        self.experiments, self.is_summary = experiments, is_summary
        self.is_alone = len(experiments) == 1 and (is_summary or len(experiments[0].cases) == 1)
        self._experiment = experiments[0]
        self._rows: list[Row] = []  # of the table at hand
        self._columns: list[Column] = []
        self._words: list[str] = []  # that the key must explain

    def add(self, experiment: Experiment, row: Row) -> None:
        last = self._rows[-1] if self._rows else None
        if (
            last is None
            or experiment is not self._experiment
            or row.get("trial") != last.get("trial")
        ):
            self._begin(experiment, row)
        elif row["depth"] != last["depth"] or (experiment.by_ply and not row["ply"]):
            self._print_theory()
            click.echo()
        self._rows.append(row)
        self._print([each.cell(row) for each in self._columns])

    def finish(self) -> None:
        if not self._rows:
            return
        self._print_theory()
        notes = list(self._notes())
        click.echo(
            "\n".join(["", *self._key(), *notes] if self.is_alone else [*notes, "", *self._key()])
        )

    def title(self, experiment: Experiment, row: Row) -> str:
        game, name = experiment.game, row["evaluator"]
        if self.is_summary:
            trials = plural(row["trials"], "trial")
            return f"{game.name}, {trials} {_source(experiment)}, evaluated by {name}"
        position, moves, seed = row["position"], row["opening"], row["seed"]
        where = [f'"{one_line(position, 80)}"'] if position and not self.is_alone else []
        where += [f"seed {seed}"] if seed else []
        where += [f"after {one_line(moves)}"] if moves else []
        return ", ".join([game.title(position, experiment.comparison.evaluate), *where])

    def label(self, name: str) -> str:
        if not self._experiment.ladder or name == PLAIN.name:
            return name
        return "+ pvs = tuned" if name == TUNED.name else f"+ {name}"

    def _begin(self, experiment: Experiment, row: Row) -> None:
        if self._rows:
            self._print_theory()
            click.echo("\n".join([*self._notes(), ""]))
        self._experiment, self._rows = experiment, []
        self._columns = list(self._layout(row))
        click.echo(f"{self.title(experiment, row)}\n")
        self._print([each.heading for each in self._columns])
        click.echo("─" * (sum(1 + each.width for each in self._columns) - 1))
        pipelines = (each.name for each in experiment.comparison.pipelines)
        self._words += [name.removesuffix(f"-{name.rpartition('-')[2]}") for name in pipelines]
        self._words += [each.heading for each in self._columns if each.heading != "move"]
        self._words += ["theory"] * experiment.theory
        self._words += ["move"] * any(each.state.turn is CHANCE for each in experiment.cases)

    def _layout(self, first: Row) -> Iterator[Column]:
        """The widths are fixed before the later rows are known."""
        experiment = self._experiment
        names = [self.label(each.name) for each in experiment.comparison.pipelines]
        widest = max(map(len, ["pipeline", *names, *[*THEORY.values()] * experiment.theory]))
        yield Column("depth", 5, lambda row: str(row["depth"]))
        yield Column("pipeline", widest, lambda row: self.label(row["pipeline"]).ljust(widest))
        if experiment.by_ply:
            yield from _by_ply("_mean" * self.is_summary)
            return
        digits = 2 if experiment.comparison.gains else 1
        ratios = [_ratio(name, digits) for name in ("gain", "saving") if name in first]
        if self.is_summary:
            yield from _means(ratios, len(experiment.comparison.depths) > 1)
            return
        for name, cell in ("value", _value(experiment)), ("move", lambda row: row["move"] or ""):
            yield Column(name, max(len(name), len(cell(first))), cell)
        yield Column(
            "built", 9, lambda row: _whole(row) if row["refused"] else count_text(row["built"])
        )
        yield Column("evaluated", 9, lambda row: _unless_refused(row, count_text(row["evaluated"])))
        yield from ratios
        if experiment.memory:
            yield Column("memory", 9, _memory)
        yield Column("seconds", 7, lambda row: "" if row["refused"] else f"{row['seconds']:.3f}")

    def _print(self, cells: list[str]) -> None:
        cells[1] = cells[1].ljust(self._columns[1].width)
        self._words += ["~"] * any(cell.startswith("~") for cell in cells)
        click.echo(aligned(cells, [each.width for each in self._columns]))

    def _print_theory(self) -> None:
        for order, name in THEORY.items():
            if (leaves := self._rows[-1].get(f"theory_{order}")) is not None:
                text = _mean_text(leaves) if self.is_summary else rough_count(round(leaves))
                cells = {"pipeline": name, "evaluated": text}
                self._print([cells.get(each.heading, "") for each in self._columns])

    def _key(self) -> list[str]:
        experiment = self._experiment
        player = (
            player_name(experiment.cases[0].state, MAX) if self.is_alone else "the first player"
        )
        baseline = "built by the first row" if experiment.ladder else "in the whole tree"
        meanings = LADDER_KEY if experiment.ladder else PIPELINE_KEY
        key = {word: text for word, text in (meanings | COLUMN_KEY).items() if word in self._words}
        key = LADDER_KEY | key if experiment.ladder else key
        width = max(10, *(len(word) + 1 for word in key))
        texts = (text.format(player=player, baseline=baseline) for text in key.values())
        return [f"{word:{width}} {text}" for word, text in zip(key, texts, strict=True)]

    def _notes(self) -> Iterator[str]:
        experiment = self._experiment
        eager = {each.name for each in experiment.comparison.pipelines if each.eager}
        for reason, (first, *_) in groupby("refused", self._rows).items():
            if reason:
                name = "eager" if first["pipeline"] in eager else first["pipeline"]
                some = " in some trials" * (first.get("trials", 1) > 1)
                yield from ["", f"{name} is refused from depth {first['depth']}{some}: {reason}."]
                remedy = "raise --limit" if name == "eager" else f"add --pipeline {name}"
                yield from [] if experiment.ladder else [f"To run it, {remedy}."]
        if (last := self._rows[-1]).get("whole_is_estimate"):
            low, high = (rough_count(last[end]) for end in ("whole_low", "whole_high"))
            yield ""
            yield f"At depth {last['depth']}, the whole tree has {low} to {high} boards (95%)."
        if experiment.depth is not None and (longest := experiment.longest_line) < last["depth"]:
            yield from ["", f"Every line ends within {plural(longest, 'ply', 'plies')}."]


def _source(experiment: Experiment) -> str:
    """Where a summary's positions are from."""
    if experiment.records is not None:
        after = "halfway" if experiment.after is None else plural(experiment.after, "ply", "plies")
        source = f"{after} into recorded games"
    elif experiment.openings is not None:
        source = f"from {experiment.openings}"
    else:
        source = "from given positions" if experiment.positions else "from the start"
    plies = plural(experiment.random_plies, "random ply", "random plies")
    return f"{source} and {plies}" if experiment.random_plies else source


def _means(ratios: list[Column], grows: bool) -> Iterator[Column]:
    def built(row: Row) -> str:
        if row["built_mean"] is None and row["refused"]:
            return ""
        return "~" * bool(row["built_is_estimate"]) + _mean_text(row["built_mean"])

    yield Column("built", 9, built)
    yield _interval("built", 18, _mean_text)
    yield Column(
        "evaluated", 9, lambda row: _unless_refused(row, _mean_text(row["evaluated_mean"]))
    )
    if len(ratios) > 1:
        yield from [ratios[0], _interval("gain", 12, "{:,.2f}".format)]
    yield ratios[-1]
    if len(ratios) == 1:
        yield _interval("saving", 13, lambda ratio: _times(ratio, 1))
    yield Column("branching", 9, lambda row: f"{row['branching']:.2f}" if row["branching"] else "")
    if grows:
        yield Column("growth", 6, lambda row: f"{row['growth']:.2f}" if row["growth"] else "")


def _by_ply(suffix: str) -> Iterator[Column]:
    text = _mean_text if suffix else count_text

    def count(name: str) -> Column:
        absent = "refused" * (name == "built")
        return Column(name, 9, lambda row: absent if row["refused"] else text(row[name + suffix]))

    def first(row: Row) -> str:
        return "" if row["first_move_share"] is None else f"{row['first_move_share']:.0%}"

    yield Column("ply", 3, lambda row: "" if row["ply"] is None else str(row["ply"]))
    yield from map(count, ["built", "evaluated", "cuts"])
    yield Column("first", 5, first)


def _interval(name: str, width: int, text: Callable[[Any], str]) -> Column:
    def cell(row: Row) -> str:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return "" if low == high else f"{text(low)}–{text(high)}"

    return Column("95% interval", width, cell)


def _ratio(name: str, digits: int) -> Column:
    def cell(row: Row) -> str:
        if not row[name] or (row["refused"] and not row.get("built_mean")):
            return ""
        is_estimate = row.get(f"{name}_is_estimate") or row.get("whole_is_estimate")
        return f"{'~' * bool(is_estimate and name == 'saving')}{_times(row[name], digits)}×"

    return Column(name, 8, cell)


def _times(ratio: float, digits: int) -> str:
    return f"{ratio:,.{digits}f}" if ratio < 100 else rough_count(round(ratio))


def _value(experiment: Experiment) -> Callable[[Row], str]:
    """A mean over the dice that should be 0 may miss it by rounding."""
    rounds = has_chance(experiment.cases[0].state)

    def cell(row: Row) -> str:
        if not isinstance(value := row["value"], int | float):
            return value or ""
        return format_value(round(value, 12) if rounds else value)

    return cell


def _whole(row: Row) -> str:
    boards = row["would_build"]
    return "~" * row["whole_is_estimate"] + rough_count(boards) if boards else ""


def _memory(row: Row) -> str:
    return "~" * row["peak_is_estimate"] + decimal(row["peak_bytes"]) if row["peak_bytes"] else ""


def _unless_refused(row: Row, text: str) -> str:
    return "refused" if row["refused"] else text


def _mean_text(mean: float | None) -> str:
    if mean is None:
        return "unknown"
    return f"{mean:,.1f}" if mean < 1000 else rough_count(round(mean))
