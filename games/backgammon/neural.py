"""The network that `lazytree train` made by self-play. This module needs the learn extra."""

from pathlib import Path

from attrs import evolve

from games.backgammon.inputs import tesauro_inputs
from lazytree.evaluators import Network

WEIGHTS = Path(__file__).with_name("network.json")

network = evolve(Network.load(WEIGHTS, tesauro_inputs), name="network")
