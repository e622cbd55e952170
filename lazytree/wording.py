"""Numbers and users' text as output shows them, in plain text, SVG and HTML."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Integral
from xml.etree.ElementTree import Element as Element
from xml.etree.ElementTree import tostring


def format_value(value: float | Fraction) -> str:
    plain = plain_number(value)
    return f"{plain + 0:.6g}" if isinstance(plain, float) else str(plain)


def format_exactly(value: float | Fraction) -> str:
    """Like `format_value`, but a fraction that is no short decimal stays one.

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


def steady_line(text: str, width: int = 200) -> str:
    """One line that reads the same in every run, as a mark or a record of a game must."""
    return one_line(without_addresses(text), width)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def indented(thing: object) -> str:
    return "\n".join(f"    {printable(line)}".rstrip() for line in str(thing).splitlines())


def printable(line: str) -> str:
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)


# --- SVG and HTML built as element trees, so that a user's text can only ever be text.

SANS = "system-ui, 'Segoe UI', 'DejaVu Sans', Helvetica, Arial, sans-serif"
MONO = "ui-monospace, 'DejaVu Sans Mono', Consolas, monospace"


def tag(name: str, *content: Element | str, **attributes: object) -> Element:
    """An element. In an attribute's name `_` stands for `-`, and None leaves the attribute out.

    >>> as_xml(tag("text", "a < b", font_size=12.0, fill=None))
    '<text font-size="12">a &lt; b</text>'
    """
    element = Element(name)
    for key, value in attributes.items():
        if value is not None:
            element.set(key.strip("_").replace("_", "-"), _attribute(value))
    element.text = "".join(printable(each) for each in content if isinstance(each, str))
    element.extend([each for each in content if isinstance(each, Element)])
    return element


def svg_document(width: float, height: float, *content: Element, scale: float = 1) -> Element:
    return tag(
        "svg",
        *content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_attribute(width)} {_attribute(height)}",
        width=width * scale,
        height=height * scale,
        role="img",
    )


def as_xml(element: Element) -> str:
    return tostring(element, encoding="unicode")


def as_html(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def _attribute(value: object) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
