"""Exercise 10c (hard). Build your own Othello player.

Make `player` as strong as you can. It is a list of steps, or any function from a board to a result.
It may build at most 500 boards for a move. That includes any that your own evaluator or order makes
with `play`, which `budget` cannot see.

It may use the toolkit's stages, searches, layers and orders, and the evaluators `weighted_discs`,
`disc_count` and `mobility`, but not the ready-made `classic`, `patterns`, endgame solver or engine.

It plays two matches of 20 games, which take a while. It must score 75% against the chapter's
`rival`, and then 70% against `rival` with `corners_and_mobility` as its evaluator. The chapter's
best player is not strong enough for that. Near the bar, 20 games are partly luck, so judge a change
by a longer match of your own, and aim well above the bar.
"""

from typing import Any

from toolz import last

from games.othello import weighted_discs
from lazytree import alphabeta, game_tree
from lazytree.search import budget, deepen

player: list[Any] = [game_tree, budget(nodes=500), deepen(alphabeta(weighted_discs), 1), last]
