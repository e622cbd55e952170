"""The step-through page and the quiz page: their data, and the HTML, style and script for it."""
