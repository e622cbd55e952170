"""An outside engine that speaks UCI, as a player."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from math import inf
from typing import NamedTuple

from games.chess.board import Board
from games.chess.moves import Move
from lazytree.arena import Seat, checked_by, player
from lazytree.engines import TIMEOUT, Command, Program, conversation, require_engine
from lazytree.errors import SetupError, require_amount, require_count
from lazytree.records import on_one_line

DEFAULT_SECONDS = 0.1


def _check(
    command: Command,
    *,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    timeout: float = TIMEOUT,
    **options: object,
) -> None:
    require_engine(command, timeout)
    require_amount("seconds", seconds or 0)
    for name, limit in ("depth", depth), ("nodes", nodes):
        require_count(name, 1 if limit is None else limit, least=1)


@checked_by(_check)
@player
def uci(
    board: Board,
    seat: Seat,
    /,
    command: Command,
    *,
    seconds: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    timeout: float = TIMEOUT,
    **options: object,
) -> Move | str:
    """Play the moves of the UCI engine that `command` starts: `uci("stockfish", skill_level=0)`.

    It runs for one game, and has 0.1 s for a move if no limit is given. It forfeits if it dies,
    moves illegally, or is `timeout` seconds late with a reply.
    """
    if (seconds, depth, nodes) == (None, None, None):
        seconds = DEFAULT_SECONDS
    movetime = None if seconds is None else max(round(1000 * seconds), 1)
    limits = {"movetime": movetime, "depth": depth, "nodes": nodes}
    go = " ".join(["go", *(f"{name} {limit}" for name, limit in limits.items() if limit)])
    with conversation(board, seat, command, partial(_greet, options, timeout)) as engine:
        engine.send(_position(board, seat.moves))
        word = engine.ask(go, r"bestmove(?!\S)\s*(\S*)", (seconds or 0) + timeout)[1]
    return next((move for move in board.moves() if move.uci() == word.lower()), word)


def _greet(options: Mapping[str, object], timeout: float, engine: Program) -> Program:
    replies = engine.replies("uci", timeout)
    greeting = takewhile(lambda line: line.split()[:1] != ["uciok"], replies)
    for line in [*option_commands(greeting, options), "ucinewgame"]:
        engine.send(line)
    engine.ask("isready", r"readyok(?!\S)", timeout)
    return engine


def _position(board: Board, moves: Sequence[object]) -> str:
    """The `position` command, with the moves so far, so that the engine can see repetitions."""
    played: list[Move] = []
    for move in moves:  # an opening's moves are only names, so start after the last of those
        if isinstance(move, Move):
            played.append(move)
        else:
            played.clear()
    if not played:
        return f"position fen {board.fen()}"
    return f"position fen {played[0].before.fen()} moves {' '.join(map(Move.uci, played))}"


# Options. An engine ignores a bad setting, so each is checked first.

OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(\w+)(.*)")
INTEGER = re.compile("[-+]?[0-9]{1,30}")
BOOLEANS = {
    **dict.fromkeys(["true", "yes", "on", "1"], "true"),
    **dict.fromkeys(["false", "no", "off", "0"], "false"),
}
STANDARD_CHESS = {"uci_chess960": "false", "uci_variant": "chess"}


def option_commands(greeting: Iterable[str], wanted: Mapping[str, object]) -> list[str]:
    """The commands that set the `wanted` options, which the engine's `greeting` must offer.

    >>> option_commands(["option name Own Book type check default false"], {"own_book": "yes"})
    ['setoption name Own Book value true']
    """
    options = (_Option(*found.groups()) for found in map(OPTION.match, greeting) if found)
    offered = {_key(each.title): each for each in options}
    wanted = {_key(name): value for name, value in wanted.items()}
    if "uci_elo" in wanted and "uci_limitstrength" in offered:  # or the rating has no effect
        wanted = {"uci_limitstrength": True, **wanted}
    commands = []
    for name, value in wanted.items():
        if name not in offered:
            known = ", ".join(offered) or "none"
            raise SetupError(f'the engine has no option "{name}"; it has {known}')
        text = _converted(name, option := offered[name], value)
        if STANDARD_CHESS.get(name, text) != text:
            raise SetupError(
                f"{name} must be {STANDARD_CHESS[name]}, since the game is ordinary chess"
            )
        if option.kind != "button":
            commands.append(f"setoption name {option.title} value {text}")
        elif text == "true":
            commands.append(f"setoption name {option.title}")
    return commands


class _Option(NamedTuple):
    """An option that an engine offers. The `details` give its default, and its range or choices."""

    title: str
    kind: str
    details: str

    def listed(self, word: str) -> list[str]:
        """The values that follow each occurrence of `word`, which is `min`, `max` or `var`."""
        return re.findall(rf"\s{word}\s+(.*?)(?=\s+(?:default|min|max|var)\s|$)", self.details)

    def bound(self, word: str, default: float) -> float:
        return next(map(int, filter(INTEGER.fullmatch, self.listed(word))), default)


def _converted(name: str, option: _Option, value: object) -> str:
    """The value as the engine spells it."""
    text = str(value).strip()
    match option.kind:
        case "check" | "button":
            fitting, allowed = BOOLEANS.get(text.lower()), "true or false"
        case "combo":
            choices = option.listed("var")
            by_any_case = {each.lower(): each for each in choices}
            fitting = text if text in choices else by_any_case.get(text.lower())
            allowed = f"one of {', '.join(choices)}"
        case "spin":
            least, most = option.bound("min", -inf), option.bound("max", inf)
            fitting = text if INTEGER.fullmatch(text) and least <= int(text) <= most else None
            allowed = f"a whole number from {least} to {most}"
        case _:
            fitting, allowed = text if on_one_line(text) == text else None, "text on one line"
    if fitting is None:
        raise SetupError(f"{name} must be {allowed}, not {value!r}")
    return fitting


def _key(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower())
