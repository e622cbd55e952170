"""Players from short specs, such as `alphabeta:depth=4,evaluator=mobility`."""
