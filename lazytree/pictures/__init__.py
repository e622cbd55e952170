"""Trees and searches as text, SVG, DOT, TikZ, PDF and web pages."""
