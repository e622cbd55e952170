"""Parameters reduced to true or false, and joined with and (`&`), or (`|`) and not (`~`)."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from games.checkers.parameters import Parameter
from games.checkers.views import View


@frozen(repr=False)
class Condition:
    """A parameter that is 1 or 0, and that prints as it reads.

    >>> from games.checkers.parameters import cent, mob
    >>> ~at_least(6, mob) & (at_least(1, cent) | at_least(9, mob))
    not MOB>=6 and (CENT>=1 or MOB>=9)
    """

    name: str
    holds: Callable[[View], bool]

    def __call__(self, seen: View) -> int:
        return int(self.holds(seen))

    def __and__(self, parameter: Parameter) -> Condition:
        other = _as_condition(parameter)
        name, one, two = f"{self._grouped()} and {other._grouped()}", self.holds, other.holds
        return Condition(name, lambda seen: one(seen) and two(seen))

    def __or__(self, parameter: Parameter) -> Condition:
        other = _as_condition(parameter)
        name, one, two = f"{self._grouped()} or {other._grouped()}", self.holds, other.holds
        return Condition(name, lambda seen: one(seen) or two(seen))

    def __invert__(self) -> Condition:
        return Condition(f"not {self._grouped()}", lambda seen: not self.holds(seen))

    def __repr__(self) -> str:
        return self.name

    def _grouped(self) -> str:
        return f"({self})" if " and " in self.name or " or " in self.name else self.name


def at_least(least: float, parameter: Parameter) -> Condition:
    """The condition that a parameter reaches a threshold."""
    return Condition(f"{name_of(parameter)}>={least}", lambda seen: parameter(seen) >= least)


def four_ways(one: Condition, other: Condition) -> tuple[Condition, ...]:
    """Exactly one of them holds in any position."""
    return one & other, one & ~other, ~one & other, ~one & ~other


def name_of(parameter: Parameter) -> str:
    return getattr(parameter, "__name__", "").upper() or repr(parameter)


def _as_condition(parameter: Parameter) -> Condition:
    """A plain parameter holds where it is not 0."""
    if isinstance(parameter, Condition):
        return parameter
    return Condition(name_of(parameter), lambda seen: parameter(seen) != 0)
