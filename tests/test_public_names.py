"""What the manual shows is a promise, which public-names.txt pins.

Running this file brings the names and signatures there up to date. List a new member by hand.
"""

import re
from collections import defaultdict
from enum import Enum
from importlib import import_module
from inspect import isclass, ismodule, signature
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType, NoneType

import click
import pytest
from more_itertools import is_sorted
from toolz import concat, groupby

from lazytree.catalogue.games import OFFERS
from lazytree.catalogue.players import KINDS
from lazytree.cli.main import command_names
from lazytree.cli.terminal import Human
from lazytree.errors import MissingExtraError

ROOT = Path(__file__).parents[1]
PINNED = Path(__file__).with_name("public-names.txt")

# The manual's table of packages says which are public.
LISTED = (ROOT / "docs" / "reference" / "README.md").read_text(encoding="utf-8")
PACKAGES = re.findall(r"(?m)^\| \[`((?:lazytree|games)[\w.]*)`\]", LISTED)

MANUAL = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
CODE = " ".join(re.findall(r"```.*?```|`[^`]+`", MANUAL, re.DOTALL))

# Not exported, but returned by what is.
RESULTS = [
    "lazytree.arena.analysis:Note",
    "lazytree.arena.books:BookMove",
    "lazytree.learn.datasets:Agreement",
    "lazytree.learn.generalisation:Alpha",
    "lazytree.learn.generalisation:Rivals",
    "lazytree.learn.rote:Entry",
    "lazytree.learn.regression:Error",
    "lazytree.records.record:Seen",
]

ORDER = [
    {"path"},
    {"tree", "step", "state", "board", "start"},
    {"seat"},
    {"games", "game", "examples", "positions", "moves", "move"},
    {"evaluate", "features", "teacher", "search", "player", "players", "pipelines", "base"},
    {"depth", "n", "rate"},
]


def exported(package):
    try:
        module = import_module(package)
        return {name: getattr(module, name) for name in module.__all__}
    except MissingExtraError as error:
        pytest.skip(str(error))


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith(("lazytree", "games"))


def parameters(thing):
    """Without the types, which a release may loosen, or what is private."""
    if not (callable(thing) and is_ours(thing)) or not has_its_own_signature(thing):
        return ""
    found = signature(thing)
    fields = getattr(thing, "__attrs_attrs__", ())
    private = {field.alias for field in fields if field.name.startswith("_")}
    plain = [
        each.replace(annotation=each.empty, default=each.default if is_plain(each.default) else ...)
        for each in found.parameters.values()
        if each.name not in private or each.default is each.empty
    ]
    text = str(found.replace(parameters=plain, return_annotation=found.empty))
    return re.sub(r"<function (?:\S+\.)?(\S+) at \w+>", r"\1", text).replace("Ellipsis", "...")


def is_plain(default):
    """Trained weights and packed boards may change."""
    if type(default) is tuple:
        return all(map(is_plain, default))
    if type(default) is int:
        return abs(default) < 10**9
    return isinstance(default, bool | float | str | Enum | NoneType | FunctionType | type)


def has_its_own_signature(thing):
    if not isclass(thing):
        return True
    makers = (vars(each) for each in thing.__mro__ if is_ours(each))
    is_special = issubclass(thing, Enum) or getattr(thing, "_is_protocol", False)
    return not is_special and any("__init__" in own or "__new__" in own for own in makers)


def lines_of(name, thing, members):
    """Its signature if users call it, and then each of the `members` that are pinned for it."""
    is_made_only_by_us = isclass(thing) and f"{name}(" not in CODE
    yield name if is_made_only_by_us else f"{name}{parameters(thing)}"
    if ismodule(thing):
        lines = concat(lines_of(each, getattr(thing, each), members) for each in thing.__all__)
        yield from (f"    {line}" for line in lines)
    else:
        yield from (f"    {each}{parameters(getattr(thing, each))}" for each in members[name])


def pinned_members(title):
    """For each class, the members that are listed under it. They are chosen by hand."""
    members, owners = defaultdict(list), {}
    for line in pinned().get(title, ()):
        indent, name = re.match(r"( *)(\w+)", line).groups()
        owners[len(indent)] = name
        if indent:
            members[owners[len(indent) - 4]].append(name)
    return members


def commands():
    for name in command_names():
        yield name, getattr(import_module(f"lazytree.commands.{name}"), name).params


def usage(parameter):
    if isinstance(parameter, click.Argument):
        return parameter.metavar or parameter.name.upper()
    choices = "|".join(getattr(parameter.type, "choices", ()))
    return f"{parameter.opts[0]} {choices or parameter.metavar or ''}".strip()


def section(title):
    if title == "commands":
        return [f"{name}: {', '.join(map(usage, params))}" for name, params in commands()]
    if title == "offers":
        return list(OFFERS)
    if title == "specs":
        return [f"{name}{parameters(make)}" for name, make in ({"human": Human} | KINDS).items()]
    if title == "results":
        pytest.importorskip("scipy")
        things = {each.split(":")[1]: resolve_name(each) for each in RESULTS}
    else:
        things = exported(title)
    members = pinned_members(title)
    return list(concat(lines_of(name, thing, members) for name, thing in things.items()))


TITLES = [*PACKAGES, "results", "commands", "specs", "offers"]


def pinned():
    blocks = PINNED.read_text(encoding="utf-8").strip().split("\n\n")
    return {title.strip("[]"): lines for title, *lines in map(str.splitlines, blocks)}


def test_no_package_has_come_or_gone():
    assert list(pinned()) == TITLES


@pytest.mark.parametrize("title", TITLES)
def test_names_and_signatures_are_as_pinned(title):
    assert section(title) == pinned()[title]


@pytest.mark.parametrize("title", TITLES)
def test_no_member_is_pinned_that_the_manual_does_not_show(title):
    members = {each.lower() for each in concat(pinned_members(title).values())}
    assert members - set(re.findall(r"\w+", CODE.lower())) == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_required_arguments_come_in_one_order(package):
    rank = {name: number for number, names in enumerate(ORDER) for name in names}
    for name, thing in exported(package).items():
        if parameters(thing) and not isclass(thing):
            required = (
                p.name for p in signature(thing).parameters.values() if p.default is p.empty
            )
            assert is_sorted(rank[each] for each in required if each in rank), name


@pytest.mark.parametrize("package", PACKAGES)
def test_every_function_and_class_has_a_docstring_for_the_reference(package):
    things = exported(package).items()
    assert [
        name for name, each in things if is_ours(each) and callable(each) and not each.__doc__
    ] == []


def test_an_option_takes_the_same_kind_of_value_in_every_command():
    options = (
        each for _, params in commands() for each in params if isinstance(each, click.Option)
    )
    for name, same in groupby(lambda option: option.opts[0], options).items():
        kinds = {(each.is_flag, re.sub(r"\[?-M]?", "", each.metavar or "")) for each in same}
        assert len(kinds) == 1, name


if __name__ == "__main__":
    blocks = ("\n".join([f"[{title}]", *section(title)]) for title in TITLES)
    PINNED.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
