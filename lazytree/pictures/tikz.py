"""Pictures as TikZ, in plain ASCII, for pdflatex with no package but tikz.

A picture is drawn only once, as SVG. `shapes_of` reads that back as a flat list of shapes and
texts, from which the TikZ here and the PDF and PNG in `printing` are all written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from unicodedata import decomposition, name, normalize
from xml.etree.ElementTree import Element

from more_itertools import chunked

from lazytree.errors import LimitError
from lazytree.markup import MONO
from lazytree.pictures import palette

_LONGEST = 16_000  # points, which is about the greatest length that TeX can hold

# LaTeX makes \@nodocument do nothing once a document has begun.
_FILE = r"""% Drawn by lazytree. <use>
% It also compiles on its own: run pdflatex on this file.
\expandafter\ifx\csname @nodocument\endcsname\relax \let\endofdrawing\relax \else
  <preamble>
  \begin{document}\def\endofdrawing{\end{document}}%
\fi
<body>
\endofdrawing
"""

_PICTURE = r"""\begingroup
% It shrinks to fit the line and the slide. To fix its size, put a number in place of min(...).
\pgfmathsetmacro\treescale{min(0.75, 0.999*\linewidth/<width>, <share>*\textheight/<height>)}%
\def\ttchar{\usefont{OT1}{cmtt}{m}{n}\char}\def\_{{\ttchar95}}%
<colours>
\noindent\scalebox{\treescale}{\begin{tikzpicture}[x=1pt, y=-1pt, line join=round,
  every node/.style={inner sep=0pt, outer sep=0pt},
  font=\normalfont\sffamily\fontsize{10}{12}\selectfont,
<styles>]
\useasboundingbox (0,0) rectangle (<width>,<height>);
<drawing>
\end{tikzpicture}}%
\endgroup"""

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_CHESSMEN = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2, strict=True))  # TeX has no figurines

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_MATHS = {
    **{"∞": "infty", "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "±": "pm", "×": "times"},
    **{"→": "to", "←": "gets", "·": "cdot", "●": "bullet", "○": "circ", "ς": "varsigma"},
    **{letter: name(letter).split()[-1].lower().replace("md", "mbd") for letter in _GREEK},
}
_ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c"},
}
_LETTERS = {
    **{sign: rf"\{sign}" for sign in "&%#_"},
    # The usual fonts have other signs in these places, and babel makes some of them commands.
    **{sign: rf"{{\ttchar{ord(sign)}}}" for sign in '\\{}$^~<>|"'},
    **{"'": r"{\ttchar13}", "`": r"{\ttchar18}", "′": "$'$", "−": "$-$", "…": r"\dots{}"},
    **{"–": "{--}", "—": "{---}", "“": "{``}", "”": "{''}", "‘": "{`}", "’": "{'}", "⁄": "/"},
    **{sign: rf"$\{word.title() if sign.isupper() else word}$" for sign, word in _MATHS.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{"ß": r"{\ss}", "æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}"},
    **{"ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}", "ı": r"{\i}"},
}


def as_tikz(document: Element) -> str:
    width, height = size_of(document)
    paper = f"papersize={{{0.75 * width + 12:.0f}pt,{0.75 * height + 12:.0f}pt}}, margin=5pt"
    preamble = rf"\documentclass{{article}}\usepackage[{paper}]{{geometry}}\usepackage{{tikz}}"
    use = r"With \usepackage{tikz}, \input this file in a figure or a Beamer frame."
    # The picture leaves room for a caption. On its own it has none, so the text height is doubled.
    preamble += "\n  " + r"\pagestyle{empty}\setlength\textheight{2\textheight}"
    return _filled(_FILE, use=use, preamble=preamble, body=_picture(document, share="0.8"))


def as_beamer(documents: Iterable[Element]) -> str:
    """A Beamer frame for each document. Together they take one slide number."""
    frames = (
        f"\\begin{{frame}}{'[noframenumbering]' if number else ''}\\centering\n"
        f"{_picture(document, share='0.9')}\n\\end{{frame}}"
        for number, document in enumerate(documents)
    )
    use = r"With \usepackage{tikz}, \input this file between two frames in Beamer."
    preamble = r"\documentclass[aspectratio=169]{beamer}\usepackage{tikz}"
    return _filled(_FILE, use=use, preamble=preamble, body="\n\n".join(frames))


def _escaped(text: str) -> str:
    r"""Text that TeX prints as it stands. A letter that its fonts lack is a box with its code.

    >>> print(_escaped("a_1 & 50%, é ≥ β, 木"))
    a\_1 \& 50\%, \'{e} $\geq$ $\beta$, \scalebox{.35}{\fbox{\shortstack{67\\28}}}
    """
    letters = "".join(map(_letter, normalize("NFC", text)))
    unjoined = re.sub(r"(?<!\{)(?<!\{-)([-,])(?=\1)", r"\1{}", letters)  # -- would be a dash
    return re.sub(r"(?<![^ ]) ", r"\\ ", unjoined)


def _letter(letter: str) -> str:
    if letter in _LETTERS or " " <= letter <= "~":
        return _LETTERS.get(letter, letter)
    base, *marks = list(normalize("NFD", letter))
    if marks and all(mark in _ACCENTS for mark in marks):
        return "".join(rf"\{_ACCENTS[mark]}{{" for mark in marks) + _letter(base) + "}" * len(marks)
    if (plain := normalize("NFKC", letter)) == letter:
        code = f"{ord(letter):04X}"
        return rf"\scalebox{{.35}}{{\fbox{{\shortstack{{{code[:-2]}\\{code[-2:]}}}}}}}"
    level = decomposition(letter).partition(">")[0][1:]
    letters = "".join(map(_letter, plain))
    return rf"\text{level}script{{{letters}}}" if level in ("super", "sub") else letters


def _picture(document: Element, share: str) -> str:
    width, height = size_of(document)
    if max(width, height) > _LONGEST:
        raise LimitError(
            f"a picture of {width:,.0f} by {height:,.0f} points is too large for TeX: "
            "show fewer nodes, or write a PDF"
        )
    styles = _Styles()
    drawing = [
        _path(each, styles) if isinstance(each, Shape) else _node(each, styles)
        for each in shapes_of(document)
    ]
    colours = (
        rf"\definecolor{{{n}}}{{HTML}}{{{c[1:].upper()}}}%" for c, n in styles.colours.items()
    )
    return _filled(
        _PICTURE,
        width=f"{width:.1f}",
        height=f"{height:.1f}",
        share=share,
        colours="\n".join(colours),
        styles=",\n".join(f"  {n}/.style={{{options}}}" for options, n in styles.names.items()),
        drawing="\n".join(drawing),
    )


class _Styles:
    """Each colour and each set of options gets a name, so that one edit changes all its uses."""

    def __init__(self) -> None:
        self.colours: dict[str, str] = {}
        self.names: dict[str, str] = {}

    def colour(self, colour: str) -> str:
        return self.colours.setdefault(colour, palette.NAMES.get(colour, f"c{colour[1:]}"))

    def style(self, kind: str, *options: object) -> str:
        if (written := ", ".join(str(each) for each in options if each)) not in self.names:
            taken = sum(each.rstrip(" 0123456789") == kind for each in self.names.values())
            self.names[written] = f"{kind} {taken + 1}" if taken else kind
        return self.names[written]


def _path(shape: Shape, styles: _Styles) -> str:
    pen = shape.pen
    style = styles.style(
        shape.kind or "ground",
        pen.fill and f"fill={styles.colour(pen.fill)}",
        pen.stroke and f"draw={styles.colour(pen.stroke)}, line width={pen.width:.3g}pt",
        pen.dashes and "dash pattern=on {:.3g}pt off {:.3g}pt".format(*pen.dashes),
        pen.is_round and "line cap=round",
        pen.rounding and f"rounded corners={pen.rounding:.3g}pt",
    )
    forms = {"M": "{}", "L": "-- {}", "C": ".. controls {} and {} .. {}", "Z": "-- cycle"}
    forms["R"] = "{} rectangle {}"
    segments = (forms[op].format(*map(_point, points)) for op, points in shape.segments)
    return rf"\path[{style}] {' '.join(segments)};"


def _node(text: Text, styles: _Styles) -> str:
    size, colour = text.font.size, styles.colour(text.colour)
    face = r"\ttfamily " * text.font.is_mono + r"\bfseries " * text.font.is_bold
    if letter := _CHESSMEN.get(text.text):
        disc = f"fill={colour}, text=white" if text.text >= "♚" else f"draw, color={colour}"
        style = styles.style("piece", "circle, minimum size=13pt", disc, f"scale={size / 13:.3g}")
        x, y = text.at
        return rf"\node[{style}] at {_point((x, y - 0.35 * size))} {{{letter}}};"
    # TeX's letters are narrow for their size, and its typewriter's most of all.
    scale = size / (8.7 if text.font.is_mono else 9.5)
    style = styles.style(
        "words", f"anchor={_ANCHORS[text.anchor]}, text={colour}, scale={scale:.3g}"
    )
    return rf"\node[{style}] at {_point(text.at)} {{{face}{_escaped(text.text)}}};"


def _point(point: Point) -> str:
    return "({:g},{:g})".format(*(round(each, 2) for each in point))


def _filled(template: str, **parts: str) -> str:
    return re.sub(r"<(\w+)>", lambda found: parts[found[1]], template)


# Reading our SVG back as shapes. Lengths are in pixels, and y runs down the page.

_NUMBER = re.compile(r"-?[\d.]+")
_INHERITED = ("fill", "font-family", "font-size", "text-anchor", "opacity")

Point = tuple[float, float]
Segment = tuple[str, list[Point]]
"""M moves, L draws a line, C a curve, Z closes, and R is a rectangle between two corners."""


class Pen(NamedTuple):
    fill: str | None
    stroke: str | None
    width: float
    dashes: tuple[float, ...]
    is_round: bool  # at its ends
    rounding: float  # of a rectangle's corners


class Shape(NamedTuple):
    segments: list[Segment]
    pen: Pen
    kind: str


class Font(NamedTuple):
    size: float
    is_bold: bool
    is_mono: bool


class Text(NamedTuple):
    text: str
    at: Point  # on its baseline
    anchor: str  # start, middle or end
    font: Font
    colour: str


class _Transform(NamedTuple):
    x: float = 0
    y: float = 0
    scale: float = 1

    def apply(self, x: float, y: float) -> Point:
        return self.x + self.scale * x, self.y + self.scale * y


def size_of(document: Element) -> Point:
    *_, width, height = _numbers(document.attrib["viewBox"])
    return width, height


def shapes_of(document: Element) -> Iterator[Shape | Text]:
    """The shapes and the texts, in the order in which they are painted.

    >>> from lazytree.markup import tag
    >>> (line,) = shapes_of(tag("g", tag("path", d="M1 1h3"), transform="translate(5 0) scale(2)"))
    >>> line.segments
    [('M', [(7.0, 2.0)]), ('L', [(13.0, 2.0)])]
    """
    return _shapes(document, {}, _Transform())


def _shapes(element: Element, above: Mapping[str, str], at: _Transform) -> Iterator[Shape | Text]:
    style = {**above, **element.attrib}
    if moved := _numbers(element.get("transform", "")):  # a translation, and perhaps a scaling
        x, y, scale, *_ = *moved, 1
        at = _Transform(*at.apply(x, y), at.scale * scale)
    if element.tag == "text" and element.text:
        yield _text(element.text.replace("\N{VARIATION SELECTOR-15}", ""), style, at)
    elif element.tag in ("path", "polygon", "rect"):
        segments = [(op, [at.apply(*each) for each in points]) for op, points in _outline(element)]
        yield Shape(segments, _pen(style, at.scale), element.get("data-kind", ""))
    elif len(element):
        inherited = {name: style[name] for name in _INHERITED if name in style}
        for child in element:
            yield from _shapes(child, inherited, at)


def _text(text: str, style: Mapping[str, str], at: _Transform) -> Text:
    size = float(style["font-size"])
    font = Font(size * at.scale, "font-weight" in style, style["font-family"] == MONO)
    baseline = at.apply(float(style["x"]), float(style["y"]) + 0.35 * size)
    return Text(text, baseline, style["text-anchor"], font, _colour(style, "fill") or "")


def _pen(style: Mapping[str, str], scale: float) -> Pen:
    width, rounding = (scale * float(style.get(name, 0)) for name in ("stroke-width", "rx"))
    dashes = tuple(scale * each for each in _numbers(style.get("stroke-dasharray", "")))
    stroke = _colour(style, "stroke")
    is_a_line = stroke and "d" in style
    fill = None if is_a_line else _colour(style, "fill")
    return Pen(fill, stroke, width, dashes, "stroke-linecap" in style, rounding)


def _colour(style: Mapping[str, str], name: str) -> str | None:
    """A transparent colour is made paler instead, since publishers often refuse transparency."""
    if (colour := style.get(name, "none")) == "none" or "opacity" not in style:
        return None if colour == "none" else colour
    opacity = float(style["opacity"])
    return "#" + bytes(round(255 - opacity * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()


def _outline(element: Element) -> Iterator[Segment]:
    if element.tag == "rect":
        x, y, width, height = (float(element.get(n, 0)) for n in ("x", "y", "width", "height"))
        yield "R", [(x, y), (x + width, y + height)]
        return
    x = y = 0
    path = element.get("d") or f"M{element.attrib['points'].replace(' ', 'L')}z"
    for op, written in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        numbers = _numbers(written)
        if op in "hv":  # a disc is a line of no length, which some renderers would leave out
            op, numbers = "l", [numbers[0] or 0.04, 0] if op == "h" else [0, numbers[0]]
        left, top = (x, y) if op.islower() else (0, 0)
        points = [(left + across, top + down) for across, down in chunked(numbers, 2)]
        x, y = points[-1] if points else (x, y)
        yield op.upper(), points


def _numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))
