"""The commands. `lazytree NAME` runs the click command NAME of the module NAME in this folder.

To add a command, add a module. Its first line is its entry in `lazytree --help`, and consists of a
section, a colon and a summary. A module with an underscore in its name, such as `compare_charts`,
is not a command but a part of a long one.
"""
