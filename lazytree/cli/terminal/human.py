"""Asking a person for a move."""

from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from rich.console import Console

from lazytree.cli.terminal.board_view import legal_moves, show_board, terminal
from lazytree.errors import IllegalMoveError, LazytreeError
from lazytree.game import State
from lazytree.protocols import HasParseMove, has, hides_information
from lazytree.states.notation import named_move, player_name, read_moves, require_distinct_names
from lazytree.wording import one_line


class Request(NamedTuple):
    """A command that was typed in place of a move, and the rest of its line."""

    command: str
    argument: str = ""


def ask(console: Console, state: State, commands: Collection[str]) -> Any:
    """A legal move or a `Request`, however many tries it takes. The end of input is `quit`."""
    is_over = state.outcome() is not None
    prompt = "> " if is_over else f"{one_line(player_name(state, state.turn))}> "
    while (typed := read_line(console, prompt)) is not None:
        if len(moves := _moves_in(state, typed)) == 1:
            return moves[0]
        word, _, argument = typed.partition(" ")
        # A first letter will do, but `h` is for `hint` and `?` for `help`.
        named = [name for name in commands if word.lower() in (name, name[0])]
        if named or word == "?":
            return Request(named[0] if named else "help", argument.strip())
        if is_over and not typed:
            return Request("again" if "again" in commands else "quit")
        if typed:
            console.print(f"{_objection(state, typed)}. {_advice(state, commands)}")
    return Request("quit")


def read_line(console: Console, prompt: str) -> str | None:
    try:
        if console.is_terminal and not console.stderr:
            with suppress(ImportError):
                import_module("readline")  # which lets `input` edit the line
            return input(prompt).strip()
        return console.input(prompt, markup=False, emoji=False).strip()
    except EOFError:
        console.print()
        return None


class Human:
    """A person as a player of a match, which allows no hint and no undo."""

    is_a_person = True

    def __init__(self) -> None:
        self._left: State | None = None

    def __call__(self, state: State) -> Any:
        console = terminal(stderr=True)
        show_board(console, state, before=self._left)
        console.print(legal_moves(state))
        while isinstance(answer := ask(console, state, ["quit"]), Request):
            if answer.command == "quit":
                raise KeyboardInterrupt  # any error would forfeit the game
        self._left = state.play(answer)
        return answer

    def __repr__(self) -> str:
        return "human"


def _moves_in(state: State, typed: str) -> list[Any]:
    named = [move for move in state.moves() if str(move) == typed]  # it may have spaces
    require_distinct_names(state, named)
    try:
        if hides_information(state):  # trying a list of moves might tell a secret
            return named or [named_move(state, list(state.moves()), typed)]
        return named or [move for _, move, _ in read_moves(state, typed)]
    except LazytreeError:
        return []


def _objection(state: State, typed: str) -> str:
    """A game that parses its moves may know better, as when a word fits two of them."""
    try:
        with suppress(IllegalMoveError):
            if has(state, HasParseMove):
                state.parse_move(typed)
    except LazytreeError as error:
        return one_line(error, 500)
    return f'"{one_line(typed, 40)}" is not a legal move'


def _advice(state: State, commands: Collection[str]) -> str:
    moves = f"\n{legal_moves(state)}" if state.outcome() is None else ""
    return f"Commands: {', '.join(commands)}.{moves}"
