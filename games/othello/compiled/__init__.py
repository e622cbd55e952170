"""An endgame search and the patterns, which numba compiles once. Values here are the mover's.

Start with search.py. Compiled code takes a bitboard as a signed 64-bit int, and has no `:=`, which
numba cannot type. A `@cached` function is compiled where it is defined, so it comes after all that
it calls.
"""

from games.othello.compiled.evaluators import ByPatterns, patterns
from games.othello.compiled.search import Kernel

__all__ = ["ByPatterns", "Kernel", "patterns"]
