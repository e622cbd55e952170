"""What a training is given, and the parts of a course that follow from it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import frozen
from toolz import keyfilter

from lazytree.catalogue import Game
from lazytree.catalogue.loading import is_code, load_function
from lazytree.cli.game_files import good_games
from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Features
from lazytree.learn.courses.job import Job
from lazytree.parts import as_written
from lazytree.records.record import GameRecord


@frozen
class Brief:
    """The `settings` are the options that were given, over the game's own `TRAINING`."""

    game: Game
    files: tuple[Path, ...]
    job: Job
    settings: Mapping[str, Any]

    def only(self, *names: str) -> dict[str, Any]:
        """Those of these settings that there are."""
        kept: dict[str, Any] = keyfilter(names.__contains__, self.settings)
        return kept

    def games(self) -> list[GameRecord]:
        games = good_games(self.game, None, self.files)
        return list(self.job.counted("games read", games)) if self.files else []

    def features(self) -> Features:
        own: dict[str, Features] = {as_written(f): f for f in self.game.offer("FEATURES") or ()}
        if is_code(name := self.settings.get("features", "")):
            return load_function(name)
        if (found := own.get(name or next(iter(own), ""))) is None:
            what = (
                f'unknown features "{name}"'
                if name
                else f"{self.game.name} has no features of its own"
            )
            raise LazytreeError(
                f"{what}; give --features {' or '.join([*own, 'file.py:function'])}"
            )
        return found
