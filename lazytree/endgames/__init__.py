"""Endgame tables: every position of a small game, solved backwards from the ends."""
