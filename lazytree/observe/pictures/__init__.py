"""Trees, boards and searches as text, SVG and DOT."""
