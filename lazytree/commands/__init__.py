"""The commands. `lazytree NAME` runs the click command NAME of the module NAME in this folder.

A module's first line is its entry in `lazytree --help`: a section, a colon and a summary.
A module with an underscore in its name, such as `compare_charts`, is a part of a long command.
"""
