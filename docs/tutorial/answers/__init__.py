"""Model answers to the tutorial's exercises."""
