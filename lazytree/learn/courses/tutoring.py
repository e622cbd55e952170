"""Learning from scored moves as a long job: those of a table, or a teacher's in some games."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from attrs import evolve, frozen
from toolz import identity

from lazytree.learn.courses.training import Training
from lazytree.learn.lessons import hold_out
from lazytree.learn.scored import Marks, marks_of
from lazytree.learn.self_play import Sparring
from lazytree.parts import described
from lazytree.records.record import GameRecord
from lazytree.search.scoring import Evaluator
from lazytree.storage.versioned import checksum


@frozen(kw_only=True)
class Tutoring(Training):
    """With a `teacher`, it is given games. With none, it is given the `Marks` of a table."""

    teacher: Evaluator | None
    piece: ClassVar[Any] = Marks

    def run(self, games: Sequence[Any]) -> Any:
        source = (
            {"teacher": described(self.teacher)} if self.teacher else {"table": checksum(games)}
        )
        settings = self._settings(games if self.teacher else ()) | source
        self._begin(settings, teacher=self.teacher)
        mark = partial(_marked, self.sparring, self.teacher) if self.teacher else identity
        given = [*games, *range(1, self.plan.self_play + 1)]
        learning, testing = hold_out(given, self.plan.hold_out, seed=self.plan.seed)
        pieces = self._lessons("games scored", mark, learning)
        trained = self._kept("weights", partial(self._fit, pieces))
        held_out = self._lessons("held-out games scored", mark, testing)
        report = self._tested(trained, len(testing), held_out)
        own = sum(isinstance(each, int) for each in learning)
        counts = {"games": len(learning) - own, "self_play": own}
        return evolve(trained, notes=settings | counts | report)


def _marked(sparring: Sparring, teacher: Evaluator, games: list[GameRecord | int]) -> list[Marks]:
    """A number stands for that game of the teacher against itself."""
    own = sparring.lessons(teacher, [each for each in games if isinstance(each, int)])
    played: list[Any] = [each for each in games if isinstance(each, GameRecord)]
    played += [each.moves for each in own]
    return [marks_of(sparring.start, teacher, game) for game in played]
