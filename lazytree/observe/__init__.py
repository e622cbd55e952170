"""Ways to watch a search that never change its result."""

from lazytree.observe.measuring import compare
from lazytree.observe.size import estimate_perft, perft, theory
from lazytree.observe.summary import Estimate, summarise
from lazytree.parts import Part
from lazytree.pictures.frames import Frames, frames
from lazytree.pictures.pages import Page, step_through
from lazytree.pictures.papers import Papers, fair_papers
from lazytree.pictures.picture import Picture, draw
from lazytree.pictures.quiz import quiz_page
from lazytree.tracing import events
from lazytree.tracing.counting import Counting
from lazytree.tracing.trace import trace
from lazytree.watching import Observer, watching

__all__ = [  # noqa: RUF022
    "compare", "summarise", "theory", "perft", "estimate_perft", "Estimate",
    "trace", "events", "draw", "Picture", "frames", "Frames", "fair_papers", "Papers",
    "step_through", "quiz_page", "Page",
    "watching", "Observer", "Counting", "Part",
]  # fmt: skip
