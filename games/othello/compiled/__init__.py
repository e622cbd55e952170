"""An endgame search that numba compiles, once. Values here are the mover's, not Black's.

Start with search.py. Compiled code takes a bitboard as a signed 64-bit int, and has no `:=`, which
numba cannot type. numba sees no change in a function that another file inlines: after an edit,
delete `__pycache__`.
"""

from games.othello.compiled.kernel import Kernel

__all__ = ["Kernel"]
