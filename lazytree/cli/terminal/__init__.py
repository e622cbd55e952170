"""A game with a person at the terminal."""
