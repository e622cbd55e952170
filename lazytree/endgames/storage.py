"""The file of an endgame table: JSON with a format, a version and a checksum."""

import json
from collections.abc import Mapping
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any

from lazytree.errors import LazytreeError, LimitError
from lazytree.files import write_atomically

FORMAT, VERSION = "lazytree endgame table", 1
MAX_BYTES = 500_000_000
REMEDY = "make it again with `lazytree table` or retrograde"

Positions = Mapping[str, tuple[float, int | None]]


def write(path: Path, game: str, positions: Positions) -> None:
    plain = {
        name: (int(outcome) if isinstance(outcome, Integral) else float(outcome), distance)
        for name, (outcome, distance) in positions.items()
    }
    header = {"format": FORMAT, "version": VERSION, "game": game, "sha256": _checksum(game, plain)}
    text = json.dumps(header | {"positions": plain}, separators=(",", ":"))
    if len(text) >= MAX_BYTES:
        raise LimitError(f"cannot write {path}: a table file holds at most {MAX_BYTES:,} bytes")
    write_atomically(path, f"{text}\n".encode())


def read(path: Path) -> tuple[str, Positions]:
    stored = _parse(path)
    version, game, positions = (stored.get(key) for key in ("version", "game", "positions"))
    if isinstance(version, int) and version > VERSION:
        raise LazytreeError(
            f"{path} has format version {version}, and this lazytree reads {VERSION}: "
            f"upgrade lazytree, or {REMEDY}"
        )
    has_header = version == VERSION and isinstance(game, str) and isinstance(positions, dict)
    if not (has_header and all(map(_is_verdict, positions.values()))):
        raise LazytreeError(f"{path} is damaged: its header or a position is malformed; {REMEDY}")
    if stored.get("sha256") != _checksum(game, positions):
        raise LazytreeError(f"{path} is damaged: its checksum does not match; {REMEDY}")
    return game, positions


def _parse(path: Path) -> Any:
    foreign = LazytreeError(f"{path} is not a lazytree endgame table; `lazytree table` makes one")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(
                f"{path} is no table file: it passes their limit of {MAX_BYTES:,} bytes"
            )
        content = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise LazytreeError(f"cannot read {path}: {error.strerror}") from None
    if FORMAT.encode() not in content.replace(b"\0", b""):  # UTF-16 has a zero between letters
        raise foreign
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LazytreeError(f"{path} is damaged or cut short: {error}; {REMEDY}") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise foreign
    return stored


def _is_verdict(entry: object) -> bool:
    match entry:
        case [int() | float(), int() | None]:
            return True
    return False


def _checksum(game: str, positions: Positions) -> str:
    """Of the content, not of the bytes, so that an editor may lay the file out anew."""
    return sha256(json.dumps([game, positions], sort_keys=True).encode()).hexdigest()
