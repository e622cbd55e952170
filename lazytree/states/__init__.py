"""What the toolkit asks of a state: its optional members, its names and its odds."""
