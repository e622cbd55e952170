"""The jobs that the page gives to Python. Each answers with messages, which are plain data."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from lazytree.arena.players import Locker, Seat, require_player
from lazytree.arena.playing import advance
from lazytree.checks.faults import hushed
from lazytree.errors import ForfeitError, LazytreeError, LimitError
from lazytree.game import MAX
from lazytree.observe.page.page import Page, page_of
from lazytree.observe.pictures.picture import Picture, picture_of, written
from lazytree.observe.tracing.recording import Recording, record
from lazytree.playground.programs import Program
from lazytree.playground.searches import Search, othello, pipeline_name
from lazytree.states.notation import replay
from lazytree.storage.text import decoded
from lazytree.tree import Tree
from lazytree.wording import format_value, one_line

DRAWN = 5_000
"""A search of more boards than this is neither drawn nor stepped through."""

SHOWN = 80
"""The nodes in the picture of a search. More would be too small to see."""

TOO_LARGE = f"The search builds more than {DRAWN:,} boards. To see its tree, make it shallower."
LIMITED = (
    "This search stops at a limit, so an eager one would do as much work and see less far. "
    "To compare their counts, search to a fixed depth."
)
NO_START = "The file defines no start, so {} is run on the start of Othello."
NO_TREE = "It searched no lazy tree, so there are no counts and no picture."
NOT_STEPS = "pipeline is not run, since it holds no function or list of steps. Its value is {}"
IMPURE = (
    "The tree is from another run, which went differently. So the pipeline depends on more than "
    "its start, such as chance, a clock, or a table that it keeps."
)
NO_PLAYER = (
    "there is nothing to play against: name a pipeline in the editor, as in "
    "pipeline = [game_tree, prune(3), alphabeta(weighted_discs)]"
)


class Jobs:
    """Call it with a job in JSON. It gives `post` each message in JSON."""

    def __init__(self, post: Callable[[str], object]) -> None:
        self._post = post
        self._program = self._opponent = Program("empty.py", "")
        self._drawn: Recording | None = None
        self._locker = Locker()

    def __call__(self, job: str) -> None:
        arguments = json.loads(job)
        getattr(self, arguments.pop("job"))(**arguments)

    def run(self, name: str, code: str) -> None:
        """Run a file afresh, and then the pipeline that it defines, if any."""
        self._program, self._drawn = Program(name, code), None
        with self._inside(self._program, used=["start", "player", "pipeline"]):
            self._program.run(self._show)
            names = self._program.names
            if chosen := pipeline_name(names):
                if "start" not in names:
                    self._send("note", text=NO_START.format(chosen))
                self._report(Search.of(names[chosen], names.get("start", othello())))
            elif "pipeline" in names:
                self._send("note", text=NOT_STEPS.format(one_line(names["pipeline"])))

    def enter(self, code: str) -> None:
        """Run what was typed at the prompt, among the names of the last run."""
        with self._inside(self._program):
            self._program.enter(code, self._show)

    def steps(self) -> None:
        """Make the step-through page of the last run's search. That is too slow to do unasked."""
        with self._inside(self._program), hushed():
            if not (drawn := self._drawn):
                raise LazytreeError("there is no search to step through, so press Run")
            self._send("page", html=page_of(drawn, written(drawn.steps)).html())

    def check(self, name: str, code: str, exercise: str) -> None:
        """Mark a file as `lazytree check` does."""
        # These take a second to import, which most visits need not wait for.
        from lazytree.marking.reports import in_words
        from lazytree.marking.subjects import EXERCISE, mark_here

        with self._inside(Program(name, code)):
            mark = mark_here(name, {"exercise": exercise}, EXERCISE)
            words = in_words(name, mark)
            place = re.search(rf"{re.escape(name)}, line (\d+)", words)
            fields = {key: mark[key] for key in ("passed", "score", "groups")}
            self._send("mark", **fields, words=words, line=place and int(place[1]))

    def position(self, moves: list[str], remark: str = "") -> None:
        """Describe the game of Othello after these moves. It runs none of the student's code."""
        board = replay(othello(), moves)
        self._send(
            "position",
            moves=moves,
            squares="".join(board.diagram().rows),
            legal=board.moves(),
            turn="black" if board.turn is MAX else "white",
            remark=remark,
        )

    def reply(self, name: str, code: str, moves: list[str]) -> None:
        """Let the file's pipeline move. The file runs again only if it has changed."""
        is_loaded = self._opponent.code == code
        program = self._opponent if is_loaded else Program(name, code)
        with self._inside(program, used=["player", "pipeline"]):
            if not is_loaded:
                with hushed():
                    program.run(show=lambda value: None)
                self._locker.close()
                self._opponent = program
            if not (chosen := pipeline_name(program.names)):
                raise LazytreeError(NO_PLAYER)
            require_player(player := program.names[chosen])
            seat = Seat(Random(" ".join(moves)), moves=tuple(moves), locker=self._locker)
            try:
                _, move, result = advance(replay(othello(), moves), player, seat)
            except ForfeitError as forfeit:
                problem = f"{chosen} must give a legal move or a Result, but it {forfeit.reason}"
                raise forfeit.__cause__ or LazytreeError(problem) from None
            value = result and format_value(result.value)
            self.position([*moves, move], f"Its search found {value} for Black." if value else "")

    def _report(self, search: Search) -> None:
        outcome = search.run()
        if isinstance(outcome.found, Tree):
            self._draw(search)
            return
        self._send("summary", rows=search.summary(outcome))
        if not (outcome.work.built and outcome.work.visited):
            self._send("note", text=NO_TREE)
            return
        if outcome.is_limited:
            self._send("note", text=LIMITED)
        else:
            with hushed():  # the student has seen what it prints
                counts = search.counts(outcome)
            self._send("counts", **counts)
        if drawn := self._draw(search):
            if not outcome.matches(drawn):
                self._send("note", text=IMPURE)
            self._drawn = drawn
            self._send("steppable")

    def _draw(self, search: Search) -> Recording | None:
        """Give the run that is drawn, if it was small enough."""
        try:
            with hushed():
                recording = record(search.start, search.steps, DRAWN)
                svg = picture_of(recording, one_line(written(search.steps)), SHOWN).svg()
        except LimitError:
            self._send("note", text=TOO_LARGE)
            return None
        self._send("picture", svg=svg, caption="The tree (press it to enlarge it)")
        return recording

    def _show(self, value: Any) -> None:
        """As the prompt does, with any picture. Drawing a tree unasked would build its nodes."""
        if isinstance(value, Picture):
            self._send("picture", svg=value.svg(), caption="")
        elif isinstance(value, Page):
            self._send("page", html=value.html())
        elif value is not None:
            print(repr(value))
            self._program.names["_"] = value
            if hasattr(type(value), "_repr_svg_") and not isinstance(value, Tree):
                self._send("picture", svg=value._repr_svg_(), caption="")

    @contextmanager
    def _inside(self, program: Program, used: Sequence[str] = ()) -> Iterator[None]:
        """Run a program's code. Show what it saves, and any error in it or in the `used` names."""
        before = _saved(program)
        try:
            with program.as_main():
                yield
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                self._send("error", **program.fault(error, used))
        for path, text in _saved(program).items():
            if text != before.get(path):
                if path.suffix == ".svg":
                    self._send("picture", svg=text, caption=path.name)
                else:
                    self._send("page", html=text)

    def _send(self, kind: str, **fields: object) -> None:
        sys.stdout.flush()  # so that text and pictures stay in order
        self._post(json.dumps({"kind": kind, **fields}))


def _saved(program: Program) -> dict[Path, str]:
    paths = sorted(program.path.parent.rglob("*"))
    shown = (path for path in paths if path.suffix in (".svg", ".html") and path.is_file())
    return {path: decoded(path.read_bytes()) for path in shown}
