"""Opening books, and the two ways to make one."""
