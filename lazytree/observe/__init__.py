"""Ways to watch a search that never change its result."""
