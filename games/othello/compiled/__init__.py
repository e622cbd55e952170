"""An endgame search and the patterns, which numba compiles once. Values here are the mover's.

Start with search.py. Compiled code takes a bitboard as a signed 64-bit int, and has no `:=`, which
numba cannot type.
"""

from games.othello.compiled.kernel import Kernel
from games.othello.compiled.midgame import ByPatterns, patterns

__all__ = ["ByPatterns", "Kernel", "patterns"]
