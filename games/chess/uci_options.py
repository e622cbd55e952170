"""Setting a UCI engine's options. An engine ignores a bad setting, so each is checked first."""

import re
from collections.abc import Iterable, Mapping
from math import inf
from typing import NamedTuple

from lazytree.errors import SetupError
from lazytree.records import on_one_line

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
