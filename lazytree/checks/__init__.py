"""Checks on a user's game, evaluator, tree or search, each with the smallest counterexample."""
