"""A search as a stream of events, and what those events prove."""
