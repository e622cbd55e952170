"""Marking a class's submissions, each in a process of its own in case it hangs or crashes."""

from lazytree.marking.marks import gradescope, mark, mark_one

__all__ = ["gradescope", "mark", "mark_one"]
