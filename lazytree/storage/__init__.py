"""Reading and writing files: atomic writes, locks, versioned formats and text encodings."""
