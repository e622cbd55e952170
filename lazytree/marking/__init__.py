"""Marking a class's submissions, each in a process of its own that may hang or die."""

from lazytree.marking.marks import mark, mark_one

__all__ = ["mark", "mark_one"]
