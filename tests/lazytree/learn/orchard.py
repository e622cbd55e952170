"""A game in which what pays is known, and lies just beyond a search of one ply."""

from attrs import evolve, frozen

from lazytree import MAX, MIN

LENGTH = 12


@frozen
class Orchard:
    """Plant a tree, a weed or a stone. Before each turn a tree of yours earns 1 and a weed costs 1.

    Each count is MAX's less MIN's.
    """

    fruit: int = 0
    tree: int = 0
    weed: int = 0
    stone: int = 0
    ply: int = 0

    @property
    def turn(self):
        return MIN if self.ply % 2 else MAX

    def moves(self):
        return ("stone", "weed", "tree") if self.ply < LENGTH else ()

    def play(self, move):
        planted = {move: getattr(self, move) + (1 if self.turn is MAX else -1)}
        return evolve(self, fruit=self.fruit + self.tree - self.weed, ply=self.ply + 1, **planted)

    def outcome(self):
        return self.fruit if self.ply == LENGTH else None


def crops(orchard):
    return {name: getattr(orchard, name) for name in ("fruit", "tree", "weed", "stone")}


def fruit(orchard):
    return orchard.fruit
