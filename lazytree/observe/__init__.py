"""Ways to watch a search that never change its result."""

from lazytree.observe.comparing.intervals import Estimate
from lazytree.observe.comparing.measuring import compare
from lazytree.observe.comparing.size import estimate_perft, perft
from lazytree.observe.comparing.summary import summarise
from lazytree.observe.comparing.theory import theory
from lazytree.observe.counting import Counting
from lazytree.observe.page.page import Page, quiz_page, step_through
from lazytree.observe.pictures.frames import Frames, frames
from lazytree.observe.pictures.papers import Papers, fair_papers
from lazytree.observe.pictures.picture import Picture, draw
from lazytree.observe.tracing import events
from lazytree.observe.tracing.trace import trace
from lazytree.parts import Part
from lazytree.watching import Observer, watching

__all__ = [  # noqa: RUF022
    "compare", "summarise", "theory", "perft", "estimate_perft", "Estimate",
    "trace", "events", "draw", "Picture", "frames", "Frames", "fair_papers", "Papers",
    "step_through", "quiz_page", "Page",
    "watching", "Observer", "Counting", "Part",
]  # fmt: skip
