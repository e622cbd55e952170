"""The jobs that the playground's page gives to Python, each of which answers with messages."""

from __future__ import annotations

import ast
import json
import linecache
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dis import get_instructions
from itertools import count
from numbers import Real
from pathlib import Path
from random import Random
from shutil import rmtree
from tempfile import mkdtemp
from time import perf_counter
from traceback import FrameSummary, extract_tb, format_exception_only
from types import ModuleType
from typing import Any
from weakref import finalize

from attrs import define, frozen
from more_itertools import last, unique_justseen

from lazytree.arena import players
from lazytree.arena.players import Locker, Seat, require_player
from lazytree.arena.playing import advance
from lazytree.catalogue.games import load_game
from lazytree.checks.faults import silenced
from lazytree.copying import Copy
from lazytree.counts import Counts
from lazytree.errors import ForfeitError, LazytreeError, LimitError, PipelineError
from lazytree.game import MAX
from lazytree.observe.size import estimate_sizes
from lazytree.parts import Fact, Part
from lazytree.pictures.pages import Page, SkipEagerStages, built_eagerly, page_of
from lazytree.pictures.picture import Picture, picture_of, written
from lazytree.search.result import Result
from lazytree.states.notation import player_name, replay
from lazytree.steps import steps_of
from lazytree.storage.text import decoded
from lazytree.tracing.counting import Counting, run_followed
from lazytree.tracing.trace import Recording, record
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, watching
from lazytree.wording import format_value, one_line, plural, rough_count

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
    """Call this with a job in JSON, which names a method. It gives `post` each message in JSON."""

    def __init__(self, post: Callable[[str], object]) -> None:
        self._post = post
        self._program = self._opponent = _Program("empty.py", "")
        self._drawn: Recording | None = None
        self._locker = Locker()

    def __call__(self, job: str) -> None:
        arguments = json.loads(job)
        getattr(self, arguments.pop("job"))(**arguments)

    def run(self, name: str, code: str) -> None:
        """Run a file afresh, and then the pipeline that it defines, if any."""
        self._program, self._drawn = _Program(name, code), None
        with self._inside(self._program, used=["start", "player", "pipeline"]):
            self._program.run(self._show)
            names = self._program.names
            if chosen := _pipeline_name(names):
                if "start" not in names:
                    self._send("note", text=NO_START.format(chosen))
                self._report(_Search.of(names[chosen], names.get("start", _othello())))
            elif "pipeline" in names:
                self._send("note", text=NOT_STEPS.format(one_line(names["pipeline"])))

    def enter(self, code: str) -> None:
        """Run what was typed at the prompt, among the names of the last run."""
        with self._inside(self._program):
            self._program.enter(code, self._show)

    def steps(self) -> None:
        """Make the step-through page of the last search, which is too slow to make every time."""
        with self._inside(self._program), silenced():
            if not (drawn := self._drawn):
                raise LazytreeError("there is no search to step through, so press Run")
            self._send("page", html=page_of(drawn, written(drawn.steps)).html())

    def check(self, name: str, code: str, exercise: str) -> None:
        """Mark a file as `lazytree check` does."""
        # These take a second to import, which most visits need not wait for.
        from lazytree.marking.subjects import EXERCISE, in_words, mark_here

        with self._inside(_Program(name, code)):
            mark = mark_here(name, {"exercise": exercise}, EXERCISE)
            words = in_words(name, mark)
            place = re.search(rf"{re.escape(name)}, line (\d+)", words)
            fields = {key: mark[key] for key in ("passed", "score", "groups")}
            self._send("mark", **fields, words=words, line=place and int(place[1]))

    def position(self, moves: list[str], remark: str = "") -> None:
        """Describe the game of Othello after these moves. It runs none of the student's code."""
        board = replay(_othello(), moves)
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
        program = self._opponent if is_loaded else _Program(name, code)
        with self._inside(program, used=["player", "pipeline"]):
            if not is_loaded:
                with silenced():
                    program.run(show=lambda value: None)
                self._locker.close()
                self._opponent = program
            if not (chosen := _pipeline_name(program.names)):
                raise LazytreeError(NO_PLAYER)
            require_player(player := program.names[chosen])
            seat = Seat(Random(" ".join(moves)), moves=tuple(moves), locker=self._locker)
            try:
                _, move, result = advance(replay(_othello(), moves), player, seat)
            except ForfeitError as forfeit:
                problem = f"{chosen} must give a legal move or a Result, but it {forfeit.reason}"
                raise forfeit.__cause__ or LazytreeError(problem) from None
            value = result and format_value(result.value)
            self.position([*moves, move], f"Its search found {value} for Black." if value else "")

    def _report(self, search: _Search) -> None:
        measured = search.run()
        if isinstance(measured.found, Tree):
            self._draw(search)
            return
        self._send("summary", rows=search.summary(measured))
        if not (measured.work.built and measured.work.visited):
            self._send("note", text=NO_TREE)
            return
        if measured.is_limited:
            self._send("note", text=LIMITED)
        else:
            with silenced():  # the student has seen what it prints
                counts = search.counts(measured)
            self._send("counts", **counts)
        if drawn := self._draw(search):
            if not measured.matches(drawn):
                self._send("note", text=IMPURE)
            self._drawn = drawn
            self._send("steppable")

    def _draw(self, search: _Search) -> Recording | None:
        """Draw the search and give its recording, or None if it is too large."""
        try:
            with silenced():
                recording = record(search.start, search.steps, DRAWN)
                svg = picture_of(recording, one_line(written(search.steps)), SHOWN).svg()
        except LimitError:
            self._send("note", text=TOO_LARGE)
            return None
        self._send("picture", svg=svg, caption="The tree (press it to enlarge it)")
        return recording

    def _show(self, value: Any) -> None:
        """Show a value and any picture of it. A tree is not drawn, since that would build it."""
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
    def _inside(self, program: _Program, used: Sequence[str] = ()) -> Iterator[None]:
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


def _saved(program: _Program) -> dict[Path, str]:
    paths = sorted(program.path.parent.rglob("*"))
    shown = (path for path in paths if path.suffix in (".svg", ".html") and path.is_file())
    return {path: decoded(path.read_bytes()) for path in shown}


# Running a student's code

MOST_CALLS = 8
"""A traceback shows only so many of the innermost calls."""


class _Program:
    """A student's file in a temporary folder, and the names that running it has defined."""

    def __init__(self, name: str, code: str) -> None:
        if Path(name).name != name or not name.endswith(".py"):
            raise LazytreeError(f'"{name}" is not the name of a Python file')
        self.path = Path(mkdtemp()).resolve() / name
        finalize(self, rmtree, self.path.parent, ignore_errors=True)
        self.path.write_text(code, encoding="utf-8")
        self.code, self.module = code, ModuleType("__main__")
        self.module.__file__ = str(self.path)
        self._entries = count(1)

    @property
    def names(self) -> dict[str, Any]:
        return vars(self.module)

    @contextmanager
    def as_main(self) -> Iterator[None]:
        """Make it `__main__` and enter its folder. Modules from there are forgotten afterwards."""
        main, path = sys.modules["__main__"], sys.path[:]
        sys.modules["__main__"] = self.module
        try:
            with chdir(self.path.parent):
                yield
        finally:
            sys.modules["__main__"], sys.path[:] = main, path
            for name, module in list(sys.modules.items()):
                if str(getattr(module, "__file__", "")).startswith(str(self.path.parent)):
                    del sys.modules[name]

    def run(self, show: Callable[[object], None]) -> None:
        """Run the file, and `show` the value of each expression that stands alone."""
        parsed = ast.parse(self.code, self.path)
        has_a_docstring = ast.get_docstring(parsed) is not None
        self._execute(parsed.body[has_a_docstring:], str(self.path), show)

    def enter(self, code: str, show: Callable[[object], None]) -> None:
        """Run some more code among the same names."""
        name = f"<prompt {next(self._entries)}>"
        linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
        self._execute(ast.parse(code, name).body, name, show)

    def _execute(self, body: list[ast.stmt], name: str, show: Callable[[object], None]) -> None:
        for statement in body:
            if isinstance(statement, ast.Expr):
                statement.value = ast.Call(ast.Name("__show__", ast.Load()), [statement.value], [])
        self.names["__show__"] = show
        exec(compile(ast.fix_missing_locations(ast.Module(body, [])), name, "exec"), self.names)

    def fault(self, error: BaseException, used: Iterable[str] = ()) -> dict[str, object]:
        """The error's message, the student's calls that led to it, and its line in the file.

        If no call is the student's, the places are those that define the `used` names.
        """
        if isinstance(error, BaseExceptionGroup):  # hypothesis may raise several; one is enough
            return self.fault(error.exceptions[0], used)
        calls: list[FrameSummary] = extract_tb(error.__traceback__)
        message = "".join(format_exception_only(error))
        if isinstance(error, SyntaxError) and error.filename:
            calls.append(FrameSummary(error.filename, error.lineno, "<module>", line=error.text))
            message = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, LazytreeError):
            message = message.replace(f"{type(error).__module__}.", "", 1)
        own = [each for each in calls if each.filename.startswith((str(self.path), "<prompt"))]
        own = own or [place for name in used for place in self._definitions(name)[-1:]]
        places = list(unique_justseen(map(self._place, own)))
        line = last((each.lineno for each in own if each.filename == str(self.path)), None)
        return {"message": message.strip(), "calls": places[-MOST_CALLS:], "line": line}

    def _definitions(self, name: str) -> list[FrameSummary]:
        module = compile(self.code, self.path, "exec")
        stores = (each for each in get_instructions(module) if each.opname == "STORE_NAME")
        places = (each.positions for each in stores if each.argval == name)
        return [FrameSummary(str(self.path), at.lineno, "<module>") for at in places if at]

    def _place(self, call: FrameSummary) -> str:
        file = self.path.name if call.filename == str(self.path) else "the prompt"
        function = "" if call.name == "<module>" else f", in {call.name}"
        return f"{file}, line {call.lineno}{function}\n    {call.line}"


# Measuring the pipeline that a program defines

EAGER_LIMIT = 20_000
"""An eager run is only for comparison, so it may take about a second."""

LINES = 200
"""The size of a tree beyond that limit is estimated from this many random lines."""


def _othello() -> Any:
    return load_game("othello").board()


def _pipeline_name(names: Mapping[str, object]) -> str | None:
    """The first of `pipeline` and `player` that can be run. Our decorator `player` cannot."""
    runnable = (name for name in ("pipeline", "player") if _can_run(names.get(name)))
    return next(runnable, None)


def _can_run(value: Any) -> bool:
    return value is not players.player and any(map(callable, steps_of(value)))


@frozen
class _Measurement:
    """What one run of a pipeline gave, and what it took."""

    found: object
    work: Counting
    seconds: float
    is_eager: bool
    is_limited: bool

    def matches(self, again: Recording) -> bool:
        """Whether another run went the same way, as that of a pure function does."""
        differs = isinstance(self.found, Result | Real | str) and again.result != self.found
        return not differs and Counts.of(again.events).built == self.work.built


@frozen
class _Search:
    """A pipeline and the position that it starts from."""

    start: Any
    steps: Sequence[Any]

    @classmethod
    def of(cls, player: Any, start: Any) -> _Search:
        if hasattr(player, "makes"):  # a player or a preset with no settings may go uncalled
            player = player()
        if isinstance(player, players.SeatedPlayer):
            return cls(start, [lambda state: Seat(Random(0)).ask(player, state)])
        return cls(start, steps_of(player))

    def run(self) -> _Measurement:
        """Run a copy, so that no run learns from the one before."""
        copy, met, work = Copy(self.steps), _Facts(), Counting()
        with watching(copy), watching(met), watching(work):
            began = perf_counter()
            found = run_followed(self.start, copy.pipeline)
        if isinstance(found, Iterator):
            raise PipelineError("the pipeline ends in a stream, so nothing ran: add list, or last")
        return _Measurement(found, work, perf_counter() - began, met.is_eager, met.is_limited)

    def summary(self, measured: _Measurement) -> list[tuple[str, str]]:
        """The rows of a table of the result and the work, each with its heading."""
        found, work = measured.found, measured.work
        rows = (
            self._of_result(found) if isinstance(found, Result) else [("Result", one_line(found))]
        )
        counts = {"built": work.built, "visited": work.visited, "evaluated": work.evaluated}
        known = [f"{count:,} {name}" for name, count in counts.items() if count]
        return [*rows, ("Work", ", ".join([*known, f"{measured.seconds:.3f} s"]))]

    def counts(self, measured: _Measurement) -> dict[str, object]:
        """How many boards an eager and a lazy run build, with a remark on the difference."""
        built = measured.work.built or 0
        eager: int | None
        if measured.is_eager:
            with watching(SkipEagerStages()):
                eager, lazy = built, self.run().work.built or 0
        else:
            eager, lazy = built_eagerly(self.start, self.steps, EAGER_LIMIT), built
        remark = _saving(eager, lazy, measured.work.visited or 0) if eager else self._size(measured)
        return {"eager": eager, "lazy": lazy, "least": max(EAGER_LIMIT, lazy), "remark": remark}

    def _of_result(self, result: Result) -> list[tuple[str, str]]:
        side = player_name(self.start, MAX)
        kind = "the outcome of the line" if result.decided else "an estimate"
        rows = [
            ("Move", one_line(result.move) if result.line else "none"),
            ("Value", f"{format_value(result.value)} for {side}, {kind}"),
            ("Line", one_line(" ".join(map(str, result.line))) or "none"),
        ]
        return rows if result.depth is None else [*rows, ("Depth", str(result.depth))]

    def _size(self, measured: _Measurement) -> str:
        stopped = f"The eager search is stopped at {EAGER_LIMIT:,} boards."
        if not (depth := measured.work.depth) or not hasattr(self.start, "moves"):
            return stopped
        whole = int(estimate_sizes(self.start, depth, Random(0), LINES)[-1].value)
        rounded = rough_count(round(whole, 2 - len(str(whole))))
        return f"{stopped} The whole game tree to depth {depth} has about {rounded}."


def _saving(eager: int, lazy: int, visited: int) -> str:
    if lazy >= eager > visited:
        return (
            f"This pipeline is not lazy. Its search visits only {plural(visited, 'board')}, "
            "so one of its steps builds boards before they are asked for."
        )
    if lazy >= eager:
        return "Laziness saves no boards here."
    spared = plural(eager - lazy, "board")
    return f"Laziness saves {spared}, which is {1 - lazy / eager:.0%} of the eager count."


@define
class _Facts(Observer):
    """Notes whether any step of a run is eager, or stops at a limit."""

    is_eager: bool = False
    is_limited: bool = False

    def on_step(self, step: Part, subject: object, run: Run) -> object:
        self.is_eager |= Fact.EAGER in step.facts
        if Fact.LIMITS in step.facts:
            self.is_limited |= bool(step.setting("nodes") or step.setting("seconds"))
        return run(step, subject)
