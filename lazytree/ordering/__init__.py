"""What to try first. Ordering moves builds no board; ordering children builds every sibling."""
