"""Every format that lazytree stores. Each version of each has a sample among the tests."""

import re
from typing import Any

from lazytree.storage.versioned import Format, Stored, ordered_checksum

CODE = re.compile(r"pipeline \d+|from|features|exact|rival|teacher|horizon|evaluator")
"""The settings that name a function. Version 1 put a checksum of its bytecode after each."""


def _without_bytecode(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    return {
        key: re.sub(", checksum [0-9a-f]{12}$", "", value)
        if CODE.fullmatch(key) and isinstance(value, str)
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
