"""Every format that lazytree stores. Each version of each has a sample among the tests."""

from lazytree.storage.versioned import Format

GAMES_FILE = Format("lazytree games", 1, "lazytree match")
BOOK_FILE = Format("lazytree opening book", 1, "lazytree book")
TABLE_FILE = Format("lazytree endgame table", 1, "lazytree table")
LINEAR_FILE = Format("lazytree weights file", 1, "lazytree train")
NETWORK_FILE = Format("lazytree network file", 1, "lazytree train")
MEMORY_FILE = Format("lazytree rote memory", 1, "lazytree train --method rote")
CHECKPOINT_FILE = Format("lazytree checkpoint", 1, "lazytree train")
