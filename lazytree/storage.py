"""Files that say something of each position: JSON with a format, a version and a checksum."""

import json
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from attrs import frozen

from lazytree.errors import LazytreeError, LimitError
from lazytree.files import write_atomically

MAX_BYTES = 500_000_000


@frozen
class Format:
    """A kind of file, the command that makes one, and a test of what it holds for a position."""

    name: str
    version: int
    command: str
    is_entry: Callable[[Any], bool]

    def write(self, path: Path, game: str, positions: Mapping[str, Any], **more: object) -> None:
        header = {"format": self.name, "version": self.version, "game": game, **more}
        body = {"sha256": checksum(game, positions), "positions": positions}
        text = json.dumps(header | body, separators=(",", ":"))
        if len(text) >= MAX_BYTES:
            raise LimitError(f"cannot write {path}: the file holds at most {MAX_BYTES:,} bytes")
        write_atomically(path, f"{text}\n".encode())

    def read(self, path: Path) -> dict[str, Any]:
        stored = self._parse(path)
        version, game, positions = (stored.get(key) for key in ("version", "game", "positions"))
        require_known_version(path, version, self.version)
        has_header = version == self.version and isinstance(game, str)
        if not (has_header and isinstance(positions, dict)):
            raise self._damaged(path, "damaged: its header is malformed")
        if not all(map(self.is_entry, positions.values())):
            raise self._damaged(path, "damaged: a position is malformed")
        if stored.get("sha256") != checksum(game, positions):
            raise self._damaged(path, "damaged: its checksum does not match")
        return stored

    def _parse(self, path: Path) -> dict[str, Any]:
        foreign = LazytreeError(f"{path} is not a {self.name}; `{self.command}` makes one")
        try:
            if path.stat().st_size > MAX_BYTES:
                raise LimitError(f"{path} passes a {self.name}'s limit of {MAX_BYTES:,} bytes")
            content = path.read_bytes() if path.is_file() else b""
        except OSError as error:
            raise LazytreeError(f"cannot read {path}: {error.strerror}") from None
        if self.name.encode() not in content.replace(b"\0", b""):  # UTF-16 has zeros in between
            raise foreign
        try:
            stored = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self._damaged(path, f"damaged or cut short: {error}") from None
        if not isinstance(stored, dict) or stored.get("format") != self.name:
            raise foreign
        return stored

    def _damaged(self, path: Path, how: str) -> LazytreeError:
        return LazytreeError(f"{path} is {how}; make it again with `{self.command}`")


def require_known_version(path: Path, version: object, newest: int) -> None:
    if isinstance(version, int) and version > newest:
        raise LazytreeError(
            f"{path} has format version {version}, and this lazytree reads {newest}: "
            "upgrade lazytree"
        )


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
        raise LazytreeError(
            f"{path} was begun with other settings: {'; '.join(differences)}. "
            "Resume it with those, or name another file"
        )


def checksum(*content: object) -> str:
    """Of the content, not of the bytes, so that an editor may lay the file out anew."""
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
