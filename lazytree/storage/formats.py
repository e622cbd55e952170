"""The formats of stored files, which are JSON that gives the name and version of its format."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Callable, Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from attrs import frozen

from lazytree.errors import LazytreeError, LimitError, StaleError
from lazytree.storage.files import trying_to, write_atomically
from lazytree.storage.text import decoded

MAX_BYTES = 500_000_000
GZIP = b"\x1f\x8b"

Stored = dict[str, Any]


@frozen
class Format:
    """A kind of file, and the command that makes one. A .gz file is compressed.

    Each of the `migrations` converts the data of one version to the next, starting at version 1.
    """

    name: str
    command: str
    migrations: tuple[Callable[[Stored], Stored], ...] = ()

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def line(self, **fields: object) -> bytes:
        """The `fields` after the format's name and version, as one line of JSON."""
        return json_line({"format": self.name, "version": self.version} | fields)

    def save(self, path: Path, **fields: object) -> None:
        content = self.line(**fields)
        if len(content) > MAX_BYTES:
            raise LimitError(f"cannot write {path}: the file holds at most {MAX_BYTES:,} bytes")
        is_compressed = path.suffix.lower() == ".gz"
        write_atomically(path, gzip.compress(content, mtime=0) if is_compressed else content)

    def load(self, path: Path) -> Stored:
        """Read a file of this format, in any version up to the current one."""
        foreign = LazytreeError(f"{path} is not a {self.name}; `{self.command}` makes one")
        content = self._content(path)
        if self.name not in content:
            raise foreign
        try:
            stored = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self.damaged(path, f"damaged or cut short: {error}") from None
        if not isinstance(stored, dict) or stored.get("format") != self.name:
            raise foreign
        return self.migrated(path, stored)

    def save_positions(
        self, path: Path, game: str, positions: Mapping[str, object], **more: object
    ) -> None:
        """Save an entry for each of some positions of a game, with a checksum."""
        self.save(path, game=game, **more, sha256=checksum(game, positions), positions=positions)

    def load_positions(self, path: Path, is_entry: Callable[[object], bool]) -> Stored:
        match stored := self.load(path):
            case {"game": str(game), "classes": bool(), "positions": dict(positions)}:
                if not all(map(is_entry, positions.values())):
                    raise self.damaged(path, "damaged: a position is malformed")
                if stored.get("sha256") != checksum(game, positions):
                    raise self.damaged(path, "damaged: its checksum does not match")
                return stored
        raise self.damaged(path, "damaged: its header is malformed")

    def migrated(self, path: Path, stored: Stored) -> Stored:
        """Convert the data of any earlier version to the current one."""
        if type(version := stored.get("version")) is not int or version < 1:
            raise self.damaged(path, "damaged: its header is malformed")
        if version > self.version:
            raise LazytreeError(
                f"{path} has format version {version}, and this lazytree reads {self.version}: "
                "upgrade lazytree"
            )
        for migrate in self.migrations[version - 1 :]:
            stored = migrate(stored)
        return stored

    def is_named_in(self, path: Path) -> bool:
        return f'"{self.name}"' in self._content(path)

    def damaged(self, path: Path, how: str) -> LazytreeError:
        return LazytreeError(f"{path} is {how}; make it again with `{self.command}`")

    def _content(self, path: Path) -> str:
        too_large = LimitError(f"{path} passes a {self.name}'s limit of {MAX_BYTES:,} bytes")
        with trying_to("read", path):
            if path.stat().st_size > MAX_BYTES:
                raise too_large
            content = path.read_bytes() if path.is_file() else b""
        if content.startswith(GZIP):
            try:
                content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_BYTES + 1)
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise self.damaged(path, f"damaged or cut short: {error}") from None
        if len(content) > MAX_BYTES:
            raise too_large
        return decoded(content)


def require_same_settings(
    path: Path, stored: Mapping[str, object], given: Mapping[str, object]
) -> None:
    """Refuse to resume the work in a file with other settings, and name each difference."""
    differences = [
        f"{key} is {json.dumps(stored.get(key))} there and {json.dumps(given.get(key))} here"
        for key in {**given, **stored}
        if stored.get(key) != given.get(key)
    ]
    if differences:
        raise StaleError(
            f"{path} was begun with other settings: {'; '.join(differences)}. "
            "Resume it with those, or name another file"
        )


def is_finite(number: float) -> bool:
    """Whether it fits a float. Python's JSON also reads NaN, infinities and huge integers."""
    return abs(number) <= sys.float_info.max


def json_line(fields: Mapping[str, object]) -> bytes:
    return f"{json.dumps(fields, separators=(',', ':'))}\n".encode()


def checksum(*content: object) -> str:
    """A checksum of the data and not of its bytes, so that an editor may reformat the file."""
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def ordered_checksum(data: object) -> str:
    """A checksum that keeps the order of keys, since numeric keys are read back as text."""
    return checksum(json.dumps(data))


# The formats and their migrations. tests/samples has a file in each version of each.

FUNCTION_SETTINGS = re.compile(r"pipeline \d+|from|features|exact|rival|teacher|horizon|evaluator")
"""The settings that name a function. Version 1 put a checksum of its bytecode after each."""


def _without_bytecode(settings: object) -> object:
    if not isinstance(settings, dict):
        return settings
    return {
        key: re.sub(", checksum [0-9a-f]{12}$", "", value)
        if FUNCTION_SETTINGS.fullmatch(key) and isinstance(value, str)
        else value
        for key, value in settings.items()
        if key != "rules"
    }


def _games_2(header: Stored) -> Stored:
    return header | {"settings": _without_bytecode(header.get("settings"))}


def _table_2(table: Stored) -> Stored:
    return table | {"classes": False, "draw_value": 0}


def _book_2(book: Stored) -> Stored:
    settings = _without_bytecode(book.get("settings"))
    return book | {"classes": False, "sample": None, "settings": settings}


def _memory_2(memory: Stored) -> Stored:
    notes = _without_bytecode(memory.get("notes"))
    return memory | {"classes": False, "sample": None, "notes": notes}


def _weights_2(weights: Stored) -> Stored:
    return weights | {"offset": 0, "sample": None, "notes": _without_bytecode(weights.get("notes"))}


def _checkpoint_2(piece: Stored) -> Stored:
    intact = ordered_checksum(data := piece.get("data"))
    if not isinstance(data, dict) or piece.get("sha256", intact) != intact:
        return piece
    return piece | {"data": (data := _without_bytecode(data)), "sha256": ordered_checksum(data)}


GAMES_FILE = Format("lazytree games", "lazytree match", (_games_2,))
BOOK_FILE = Format("lazytree opening book", "lazytree book", (_book_2,))
TABLE_FILE = Format("lazytree endgame table", "lazytree table", (_table_2,))
LINEAR_FILE = Format("lazytree weights file", "lazytree train", (_weights_2,))
NETWORK_FILE = Format("lazytree network file", "lazytree train", (_weights_2,))
MEMORY_FILE = Format("lazytree rote memory", "lazytree train --method rote", (_memory_2,))
CHECKPOINT_FILE = Format("lazytree checkpoint", "lazytree train", (_checkpoint_2,))
