"""Files that are written whole or not at all, in formats that carry a version."""
