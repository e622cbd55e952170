"""The step-through page: its data, and the HTML, style and script that show it."""
