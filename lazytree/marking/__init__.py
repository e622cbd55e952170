"""Marking a class's submissions, each in a process of its own that may hang or die."""

from lazytree.marking.marks import gradescope, mark, mark_one

__all__ = ["gradescope", "mark", "mark_one"]
