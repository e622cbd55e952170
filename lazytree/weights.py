"""The two kinds of file that hold an evaluator's weights."""

from pathlib import Path

from lazytree.storage import Format

LINEAR_FILE = Format("lazytree weights file", 1, "lazytree train")
NETWORK_FILE = Format("lazytree network file", 1, "lazytree train")


def format_of(path: Path) -> Format:
    return NETWORK_FILE if NETWORK_FILE.is_named_in(path) else LINEAR_FILE
