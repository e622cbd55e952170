"""What the commands print: plain data for programs, and tables for people."""
