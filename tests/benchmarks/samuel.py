"""What Samuel's smaller ideas are worth: his player against itself with one of them taken out."""

import argparse
import os
from functools import partial
from pathlib import Path

from attrs import evolve
from toolz import keyfilter

from games.checkers import FIXED, Board, is_quiet, look_ahead, polynomial, samuel, samuel_terms
from games.checkers.records import read_games
from games.checkers.terms import lead
from lazytree import alphabeta, game_tree, prune
from lazytree.arena import standings, tournament
from lazytree.evaluators import Terms
from lazytree.learn import book_learning, direction
from lazytree.records import GameRecord


def without_the_nudge(board):
    terms = samuel_terms(board)
    return Terms(terms.functions | {"material": lambda sides: lead(sides[0].board)}, terms.subject)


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


def book_rules(depth):
    """Book learning from Tinsley's games with our two rules, and by the bare formula."""
    games = read_games(Path(os.environ["LAZYTREE_DATA"]) / "checkers" / "tinsley.pdn")
    games = [game for game in games if isinstance(game, GameRecord)]
    ours = book_learning(Board(), games, samuel_terms, fixed=FIXED, is_quiet=is_quiet)
    bare = book_learning(Board(), games, samuel_terms)
    return samuel(ours, depth=depth), samuel(
        evolve(bare, weights=bare.weights | FIXED), depth=depth
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ideas", nargs="*", help=f"{', '.join(matches(1))}; or book-rules")
    parser.add_argument("--depth", type=int, default=2)
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    for idea in options.ideas or matches(1):
        pair = book_rules(options.depth) if idea == "book-rules" else matches(options.depth)[idea]
        players = dict(zip(("with", "without"), pair, strict=True))
        tally = standings(tournament(Board(), players, games=options.games))["with"]
        low, high = tally.score_interval
        print(f"{idea}: {tally}, {tally.score:.1%} ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    main()
