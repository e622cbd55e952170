"""From the options of `lazytree train` to a course of `lazytree.learn`."""
