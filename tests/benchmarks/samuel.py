"""What Samuel's smaller ideas are worth: his player against itself with one of them taken out."""

import argparse
from functools import partial

from attrs import evolve
from toolz import keyfilter

from games.checkers import Board, look_ahead, polynomial, samuel, samuel_terms
from games.checkers.parameters import worth
from lazytree import Terms, alphabeta, game_tree, prune
from lazytree.arena import standings, tournament
from lazytree.learn import direction


def lead(sides):
    board = sides[0].board
    return worth(board.black, board.kings) - worth(board.white, board.kings)


def without_the_nudge(board):
    terms = samuel_terms(board)
    return Terms(terms.functions | {"material": lead}, terms.subject)


def matches(depth):
    """For each idea, the player that has it and the one that has not."""
    his = partial(samuel, depth=depth)
    single = keyfilter(lambda name: " and " not in name, polynomial.weights)
    return {
        "look-ahead": (his(), [game_tree, prune(depth), alphabeta(polynomial)]),
        "look-ahead-deeper": (his(), [game_tree, prune(depth + 2), alphabeta(polynomial)]),
        "nudge": (his(), his(evolve(polynomial, features=without_the_nudge))),
        "combinations": (his(), his(evolve(polynomial, weights=single))),
        "direction": ([game_tree, look_ahead(depth), alphabeta(polynomial, direction())], his()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ideas", nargs="*", help=f"of {', '.join(matches(1))}; all by default")
    parser.add_argument("--depth", type=int, default=2)
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    for idea in options.ideas or matches(1):
        players = dict(zip(("with", "without"), matches(options.depth)[idea], strict=True))
        tally = standings(tournament(Board(), players, games=options.games))["with"]
        low, high = tally.score_interval
        print(f"{idea}: {tally}, {tally.score:.1%} ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    main()
