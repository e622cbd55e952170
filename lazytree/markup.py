"""SVG and HTML built as element trees, so that a user's text can only ever be text."""

from xml.etree.ElementTree import Element, tostring

from lazytree.wording import printable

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
