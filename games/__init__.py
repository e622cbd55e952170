"""The games that ship with lazytree. They use only its public names."""
