"""The command line. It finds games by entry point, or as `file.py:Class`."""
