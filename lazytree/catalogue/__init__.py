"""Games, evaluators, players and pipelines by name, for Python as for the command line."""

from lazytree.catalogue.experiments import Experiment
from lazytree.catalogue.game_files import read_games, read_openings
from lazytree.catalogue.games import Game, installed_games, load_game
from lazytree.catalogue.pipelines import load_pipeline, load_pipelines
from lazytree.catalogue.players import load_player
from lazytree.catalogue.solving import equilibrium, solve

__all__ = [  # noqa: RUF022
    "load_game", "Game", "installed_games",
    "load_player", "load_pipeline", "load_pipelines", "Experiment",
    "solve", "equilibrium", "read_games", "read_openings",
]  # fmt: skip
