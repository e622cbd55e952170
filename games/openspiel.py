"""OpenSpiel's games of perfect information, wrapped as immutable states."""

import re
from collections import Counter
from functools import cache, cached_property
from typing import ClassVar, Self

from attrs import field, frozen

from lazytree import CHANCE, MAX, MIN, IllegalMoveError, LazytreeError, Turn, replay
from lazytree.errors import require_extra

require_extra("OpenSpiel", "openspiel", "pyspiel")

import pyspiel

__all__ = ["Spiel", "game"]

SEPARATORS = " \t\r\n,;"


def game(name: str) -> "type[Spiel]":
    """The state class of a game, by OpenSpiel's name for it, with any parameters.

    >>> game("connect_four(rows=4, columns=4)")().moves()
    ('x0', 'x1', 'x2', 'x3')
    """
    return _state_class(re.sub(r"\s*([(,=)])\s*", r"\1", name.strip()))


@frozen(kw_only=True, repr=False)
class Spiel:
    """A state of one of OpenSpiel's games. Whoever moves first is MAX.

    Only the `history` of actions is known to decide all that can follow, so it decides equality.
    """

    name: ClassVar[str]
    spiel: ClassVar[pyspiel.Game]
    first_player: ClassVar[int]

    _state: pyspiel.State = field(eq=False)  # never changed or handed out
    history: tuple[int, ...] = ()

    @_state.default
    def _start(self) -> pyspiel.State:
        return self.spiel.new_initial_state()

    @property
    def turn(self) -> Turn:
        if self._state.is_chance_node():
            return CHANCE
        return MAX if self._state.current_player() == self.first_player else MIN

    def moves(self) -> tuple[str, ...]:
        return tuple(self._actions)

    def play(self, move: str) -> Self:
        if (action := self._actions.get(move)) is None:
            raise IllegalMoveError(move, self.moves())
        return type(self)(state=self._state.child(action), history=(*self.history, action))

    def outcome(self) -> float | None:
        if not self._state.is_terminal():
            return None
        payoff: float = self._state.player_return(self.first_player)
        return payoff - (self.spiel.utility_sum() or 0) / 2

    def thawed(self) -> pyspiel.State:
        """A copy of OpenSpiel's own state, which the caller may change."""
        return self._state.clone()

    @cached_property
    def _actions(self) -> dict[str, int]:
        """The legal actions by OpenSpiel's names. Where two share one, their numbers are added."""
        actions = self._state.legal_actions()
        names = [" ".join(self._state.action_to_string(action).split()) for action in actions]
        uses = Counter(names)
        return {
            name if name and uses[name] == 1 else f"{name}#{action}": action
            for name, action in zip(names, actions, strict=True)
        }

    @classmethod
    def parse(cls, text: str) -> Self:
        """The state after these moves from the start."""
        return replay(cls(), text)

    def split_moves(self, text: str) -> list[str]:
        """A name may hold spaces and commas, so each move is the longest legal one that fits.

        Letter case counts only where two names differ in nothing else.
        """
        state = self
        names: list[str] = []
        while text := text.lstrip(SEPARATORS):
            fitting = [name for name in state.moves() if _starts_with_name(name, text)]
            typed = text[: max(map(len, fitting), default=0)]
            meant = [typed] if typed in fitting else [n for n in fitting if len(n) == len(typed)]
            if len(meant) != 1:
                return [*names, *([typed] if typed else text.split()[:1])]  # for `replay` to refuse
            (name,) = meant
            state, names, text = state.play(name), [*names, name], text[len(name) :]
        return names

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self.name, self.history)

    def __repr__(self) -> str:
        return f"<{self.name} after {list(self.history)}>"

    def __str__(self) -> str:
        return str(self._state).strip("\n")


class _SpielWithChance(Spiel):
    __slots__ = ()

    def probability(self, move: str) -> float:
        return float(dict(self._state.chance_outcomes())[self._actions[move]])


@cache
def _state_class(name: str) -> type[Spiel]:
    spiel = _loaded(name)
    first_player = max(spiel.new_initial_state().current_player(), 0)  # chance's number is negative
    members = {"name": name, "spiel": spiel, "first_player": first_player}
    base = Spiel if spiel.get_type().chance_mode.name == "DETERMINISTIC" else _SpielWithChance
    half = (spiel.utility_sum() or 0) / 2
    members["bounds"] = spiel.min_utility() - half, spiel.max_utility() - half
    members["draw_value"] = 0 if spiel.num_players() == 2 else None
    return type(name, (base,), members | {"__slots__": (), "__module__": __name__})


def _loaded(name: str) -> pyspiel.Game:
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if (short_name := name.partition("(")[0]) not in kinds:
        known = sorted(each for each, kind in kinds.items() if not _why_unsupported(kind))
        raise LazytreeError(f'OpenSpiel has no game "{short_name}"; it has {", ".join(known)}')
    if not name.isprintable():
        raise LazytreeError(f"the parameters in {name!r} have a character that is not text")
    reason = (
        None if "(" in name else _why_unsupported(kinds[short_name])
    )  # parameters may change it
    try:
        if not reason:
            spiel = pyspiel.load_game(name)
            reason = _why_unsupported(spiel.get_type(), spiel.num_players())
        if not reason:
            spiel.new_initial_state()  # some parameters are first looked at here
    except (pyspiel.SpielError, ValueError, IndexError, MemoryError) as error:
        reason = f"OpenSpiel refuses it: {' '.join(str(error).split())[:300]}"
    if reason:
        raise LazytreeError(f"{name} cannot be searched, as {reason}")
    return spiel


def _why_unsupported(kind: pyspiel.GameType, players: int | None = None) -> str | None:
    players = players or kind.min_num_players
    faults = {
        "it hides information": kind.information.name != "PERFECT_INFORMATION",
        "its players do not take turns": kind.dynamics.name != "SEQUENTIAL",
        "it does not list its chance events": kind.chance_mode.name == "SAMPLED_STOCHASTIC",
        "it has more than two players": players > 2,
        "one side's gain is not the other's loss": players == 2
        and kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"),
    }
    return next((fault for fault, holds in faults.items() if holds), None)


def _starts_with_name(name: str, text: str) -> bool:
    return text[: len(name)].lower() == name.lower() and text[len(name) :][:1] in SEPARATORS


def _restored(name: str, history: tuple[int, ...]) -> Spiel:
    state = (kind := game(name)).spiel.new_initial_state()
    for action in history:
        state.apply_action(action)
    return kind(state=state, history=history)
