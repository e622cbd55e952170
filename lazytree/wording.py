"""Numbers and users' text as output shows them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Integral


def format_value(value: float | Fraction) -> str:
    plain = plain_number(value)
    return f"{plain + 0:.6g}" if isinstance(plain, float) else str(plain)


def format_exactly(value: float | Fraction) -> str:
    """Like `format_value`, but a fraction that is not a short decimal stays one.

    >>> format_exactly(Fraction(-1, 6)), format_exactly(Fraction(5, 2))
    ('-1/6', '2.5')
    """
    text = format_value(value)
    return str(value) if isinstance(value, Fraction) and Fraction(text) != value else text


def count_text(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}"


def rough_count(count: int) -> str:
    """Write a count in full up to ten million, and above that to three significant figures.

    >>> rough_count(390_216), rough_count(212_258_800)
    ('390,216', '2.12e8')
    """
    return f"{count:,}" if count < 10**7 else f"{Decimal(count):.2e}".replace("+", "")


def plural(count: int, thing: str, things: str | None = None) -> str:
    return f"{count:,} {thing if count == 1 else things or f'{thing}s'}"


def listed(moves: Iterable[object]) -> str:
    """Join the names of moves with spaces, or with commas if a name has a space of its own.

    >>> listed(["d3", "c3"]), listed(["24/20", "8/5 6/5"])
    ('d3 c3', '24/20, 8/5 6/5')
    """
    names = list(map(str, moves))
    return (", " if any(" " in name for name in names) else " ").join(names)


def plain_number(value: float | Fraction) -> float | str:
    # An evaluator may give a Fraction, a numpy number or an infinity, and JSON has none of them.
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isfinite(value) else str(float(value))


def one_line(thing: object, width: int = 200) -> str:
    """The text of `thing`, cut to `width`, with nothing that a terminal or XML would act on.

    >>> one_line("two\\nlines", 7)
    'two li…'
    """
    return printable(clipped(" ".join(str(thing).split()), width))


def without_addresses(text: str) -> str:
    """Remove the memory addresses of default `repr`s, which differ from run to run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def reproducible_line(text: str, width: int = 200) -> str:
    """One line that reads the same in every run, as a mark or a record of a game must."""
    return one_line(without_addresses(text), width)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def indented(thing: object) -> str:
    return "\n".join(f"    {printable(line)}".rstrip() for line in str(thing).splitlines())


def printable(line: str) -> str:
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)
