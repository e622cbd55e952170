"""The positions that rote learning remembers, how they fade, and their file."""

from collections.abc import Mapping
from heapq import nsmallest
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from attrs import evolve, field, frozen
from toolz import valfilter, valmap

from lazytree.errors import require_count
from lazytree.game import State
from lazytree.states.naming import Naming, game_name
from lazytree.states.samples import Sample
from lazytree.storage.formats import MEMORY_FILE
from lazytree.storage.versioned import checksum, is_finite

MOVES_AN_AGE = 20


class Entry(NamedTuple):
    """A backed-up `score`, and the `depth` of the line that it came from."""

    score: float
    depth: int
    age: int = 0


def _is_entry(entry: object) -> bool:
    match entry:
        case [int() | float() as score, int(), int()]:
            return is_finite(score)
    return False


@frozen(repr=False)
class Memory:
    """At most `size` positions by name, none older than `lifespan`, after so many `moves`."""

    size: int = 200_000
    lifespan: int = 2_000
    entries: Mapping[str, Entry] = field(factory=dict, hash=False)
    moves: int = 0
    game: str | None = None
    notes: Mapping[str, object] = field(factory=dict, eq=False)
    classes: bool = True
    sample: Sample = field(factory=Sample, eq=False)

    def name(self, state: State) -> str:
        """The name of its entry. A memory that was made with other rules is refused."""
        self.sample.require("the memory", state)
        return Naming(self.game or game_name(state), self.classes)(state)

    def get(self, state: State) -> Entry | None:
        return self.entries.get(self.name(state)) if self.entries else None

    def __len__(self) -> int:
        return len(self.entries)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all, compressed if the name ends in .gz."""
        bounds = {"size": self.size, "lifespan": self.lifespan, "moves": self.moves}
        heading = {"classes": self.classes, "notes": self.notes, "sample": self.sample.fields()}
        MEMORY_FILE.save_positions(Path(path), self.game or "", self.entries, **bounds, **heading)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        match stored := MEMORY_FILE.load_positions(Path(path), _is_entry):
            case {
                "size": int(size),
                "lifespan": int(span),
                "moves": int(moves),
                "notes": dict(notes),
            }:
                entries = valmap(Entry._make, stored["positions"])
                game, sample = stored["game"] or None, Sample.parse(path, stored.get("sample"))
                return cls(size, span, entries, moves, game, notes, stored["classes"], sample)
        raise MEMORY_FILE.damaged(Path(path), "damaged: its header is malformed")

    def __attrs_post_init__(self) -> None:
        require_count("size", self.size, least=1)
        require_count("lifespan", self.lifespan)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it is large, and never changes

    def __repr__(self) -> str:
        return f"<Memory of {len(self):,} positions, checksum {checksum(self.entries)[:12]}>"


def aged(memory: Memory, moves: int) -> Memory:
    """Every entry grows older by one for each 20 moves."""
    years = (memory.moves + moves) // MOVES_AN_AGE - memory.moves // MOVES_AN_AGE
    older = valmap(lambda old: Entry(old.score, old.depth, old.age + years), memory.entries)
    return evolve(memory, entries=older, moves=memory.moves + moves)


def refreshed(entry: Entry) -> Entry:
    """An entry that is used halves its age."""
    return entry._replace(age=entry.age // 2)


def forgetting(memory: Memory) -> Memory:
    """Drop the entries past their lifespan, and then the oldest, until the rest fit."""
    kept = valfilter(lambda entry: entry.age <= memory.lifespan, memory.entries)
    if len(kept) > memory.size:
        kept = dict(nsmallest(memory.size, kept.items(), key=lambda each: each[1].age))
    return evolve(memory, entries=kept)
