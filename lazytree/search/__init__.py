"""Searches: each takes a game tree to a `Result`."""
