"""Pictures as TikZ, PDF and PNG, and a frame for each step."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from games import othello, tictactoe
from lazytree import LazytreeError, alphabeta, expectimax, force, from_nested, game_tree, prune
from lazytree.errors import LimitError
from lazytree.observe import draw, frames
from lazytree.pictures.svg import document
from lazytree.pictures.tikz import Text, shapes_of
from lazytree.states.diagram import Diagram
from lazytree.tree import leaf, unfold

NAMES = ["a_1 & 50%", r"\input{x}", "$x^2$", "#1~", "<a|b>", "B'", '"q"', "a--b", r"\end{frame}"]
TITLE = r"$\alpha$ α β ∞ ≤ ≥ − %"
TEXTBOOK = "A(B(3, 12), C(2, 4), D(14, 1))"


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {programs}")


def output(*command):
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def pdflatex(name):
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", name], capture_output=True)
    log = done.stdout.decode("latin-1")
    assert not re.search("(?m)^!|Overfull|Missing char", log), log
    return output("pdftotext", "-raw", Path(name).with_suffix(".pdf"), "-").split("\f")[:-1]


def awkward():
    leaves = (f""""{name.replace('"', '""')}"={n}""" for n, name in enumerate(NAMES))
    return draw(f"[{', '.join(leaves)}]", from_nested, alphabeta(), title=TITLE)


def assert_is_text(page):
    words = "".join(page.split())
    assert [name for name in [*NAMES, TITLE] if name.replace(" ", "") not in words] == []


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@needs("pdflatex", "pdftotext")
def test_tikz_compiles_in_beamer_and_fits_and_a_users_text_stays_text():
    steps = game_tree, prune(1), force, alphabeta(tictactoe.open_lines)
    boards = draw(tictactoe.Board("XOXOXO..."), *steps).beside(draw(leaf(Diagram(["♔♟", "XO"]))))
    pictures = [
        awkward(),
        draw("CHANCE(1/4: [1], 3/4: 2)", from_nested, expectimax(), title="Ωé ñ ß x₁² Ж 木 😀 ^^M"),
        boards.beside(draw(unfold(lambda text: [text + "  }"], "{"), shown=2)),
    ]
    for number, picture in enumerate(pictures):
        picture.save(f"{number}.tex")
    frames("D=3", from_nested, alphabeta()).save("steps.tex")
    slides = "".join(rf"\begin{{frame}}{{Title}}\input{{{n}}}\end{{frame}}" for n in range(3))
    Path("deck.tex").write_text(
        r"\documentclass{beamer}\usepackage{tikz}"
        rf"\begin{{document}}{slides}\input{{steps}}\begin{{frame}}End\end{{frame}}\end{{document}}"
    )
    first, chance, _, *steps, end = pdflatex("deck.tex")
    assert_is_text(first)
    assert "3/4" in chance
    assert [re.search(r"step (\d) of 3", page)[1] for page in steps] == ["1", "2", "3"]
    assert end.strip() == "End"


@needs("pdflatex", "pdftotext")
def test_tikz_compiles_on_its_own_to_one_page():
    Path("alone.tex").write_text(awkward().tikz(), encoding="ascii")
    (page,) = pdflatex("alone.tex")
    assert_is_text(page)


@needs("pdftotext", "pdfinfo")
def test_a_pdf_is_one_page_of_real_text_as_large_as_the_svg():
    pytest.importorskip("matplotlib")
    (picture := awkward()).save("a.pdf")
    assert_is_text(output("pdftotext", "-raw", "a.pdf", "-"))
    pages, width = re.search(
        r"Pages: +(\d+)[^$]*size: +([\d.]+) x", output("pdfinfo", "a.pdf")
    ).groups()
    pixels = float(ElementTree.fromstring(picture.svg()).get("width"))
    assert (pages, float(width)) == ("1", pytest.approx(pixels * 72 / 96, abs=0.1))
    assert b"/Subtype /Image" not in Path("a.pdf").read_bytes()


def test_a_png_fills_a_slide_and_has_every_disc():
    image, labelled = pytest.importorskip("PIL.Image"), pytest.importorskip("scipy.ndimage").label
    numpy = pytest.importorskip("numpy")
    pytest.importorskip("matplotlib")
    draw(leaf(othello.Board().play("f5")), title="").save("a.png")
    pixels = numpy.asarray(image.open("a.png").convert("RGB"))
    assert max(pixels.shape) >= 1919
    assert labelled((pixels == 0x11).all(axis=2))[1] == 4  # Black's discs


@pytest.mark.parametrize("name", ["a.png", "a.tex"])
def test_a_picture_too_large_for_its_form_is_refused(name):
    if name == "a.png":
        pytest.importorskip("matplotlib")
    wide = "[" + ("[" + ("w" * 60 + "=1 ") * 30 + "]") * 2 + "]"
    with pytest.raises(LimitError, match=r"too large .* show fewer nodes"):
        draw(wide, from_nested).save(name)
    assert list(Path().iterdir()) == []


def test_a_letter_that_no_font_has_is_refused_by_name():
    pytest.importorskip("matplotlib")
    with pytest.raises(LazytreeError, match=r"no font .* \(U\+30000\)"):
        draw("[1, 2]", from_nested, title="\U00030000").save("a.png")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(("leaves", "is_stacked"), [(3, False), (30, True)])
def test_pictures_too_wide_to_share_a_slide_stand_one_above_the_other(leaves, is_stacked):
    one, other = (draw([100] * leaves, from_nested, title=name) for name in ("one", "other"))
    shapes = shapes_of(document(one.beside(other).panels))
    at = {each.text: each.at for each in shapes if isinstance(each, Text)}
    assert (at["one"][1] < at["other"][1]) == is_stacked


def test_each_sign_differs_from_the_others_without_its_colour():
    lazy = draw(TEXTBOOK, from_nested, alphabeta())
    both = draw(TEXTBOOK, from_nested, force, alphabeta()).beside(lazy)
    looks = {}
    for each in ElementTree.fromstring(both.svg()).iter():
        if each.get("stroke"):
            red, green, blue = bytes.fromhex(each.get("stroke")[1:])
            assert 0.299 * red + 0.587 * green + 0.114 * blue < 128  # black in a photocopy
            looks[each.get("data-kind")] = each.get("stroke-width"), each.get("stroke-dasharray")
    assert len({looks[f"{kind} node"] for kind in ("leaf", "idle", "ghost")}) == 3
    assert len({looks[f"{kind} edge"] for kind in ("plain", "best", "ghost")}) == 3


def places(picture):
    """The picture's size, and where its title, its moves and its key are."""
    document = ElementTree.fromstring(picture.svg().replace("xmlns=", "x="))
    fixed = {"title", "MAX (X)", "cut", *"678"}
    texts = [each for each in shapes_of(document) if isinstance(each, Text)]
    moves = {each.at for each in texts if each.text in fixed and each.font.size == 11}
    return document.get("viewBox"), texts[0].at, frozenset(moves)


def test_nothing_moves_from_frame_to_frame():
    steps = game_tree, prune(2), alphabeta(tictactoe.open_lines)
    slides = frames(tictactoe.Board("XOXXOO..."), *steps, title="title")
    ((_, _, moves),) = set(map(places, slides))
    assert len(moves) > 6


def test_a_frame_shows_its_node_and_sentence_and_nothing_from_later_steps():
    slides = [each.text() for each in frames(TEXTBOOK, from_nested, alphabeta(), title="")]
    trees = [text.partition("\n\n")[0] for text in slides]
    cut = next(n for n, text in enumerate(slides) if "is never built." in text)
    assert slides[cut].endswith("Here α = 3 ≥ β = 2, and a tie would cut too.")
    assert "C: ▼ ≤2 (3, 2) ◀" in trees[cut]
    assert ["╳" in tree for tree in trees] == [n >= cut for n in range(len(trees))]
    assert [tree.count("◀") for tree in trees] == [1] * (len(trees) - 1) + [0]
    assert ["━" in tree for tree in trees] == [False] * (len(trees) - 1) + [True]
    assert ["A: ▲ 3" in tree for tree in trees[-4:]] == [False, False, True, True]
    assert "A is done" in slides[-2]


def test_the_first_frame_is_the_same_whether_or_not_a_cut_is_coming():
    def first(tree):
        svg = frames(tree, from_nested, alphabeta())[0].svg()
        return re.sub(r">\d<|of \d+", "", svg)

    assert first("[[3, [4, 5]], [2, [6, 7]]]") == first("[[3, [4, 5]], [8, [6, 7]]]")


def test_a_range_of_values_is_explained_only_where_one_is_shown():
    ranged = draw([52, [[[47, 73], 13]]], from_nested, alphabeta()).text()
    assert "13…47" in ranged
    assert "from 3 to 5" in ranged
    assert "from 3 to 5" not in draw(TEXTBOOK, from_nested, alphabeta()).text()


def test_frames_sort_by_name_and_replace_all_of_an_earlier_run():
    Path("cut-2024.svg").write_text("mine")
    longer = frames([3, [2, 4]], from_nested, alphabeta()).save("cut.svg")
    assert (len(longer), longer) == (14, sorted(longer))
    shorter = frames([3], from_nested, alphabeta()).save("cut.svg")
    assert sorted(Path().iterdir()) == [Path("cut-2024.svg"), *shorter]


@pytest.mark.parametrize("form", ["svg", "png"])
def test_frames_remove_older_frames_and_no_other_picture(form):
    mine = Path(f"cut-step-098.{form}")
    draw([3], from_nested).save(mine)
    longer = frames([3], from_nested, alphabeta()).save(f"cut.{form}")
    shorter = frames(3, from_nested, alphabeta()).save(f"cut.{form}")
    assert len(shorter) < len(longer)
    assert sorted(Path().iterdir()) == [*shorter, mine]


def test_frames_need_a_short_search():
    with pytest.raises(LimitError, match="400 steps"):
        frames(list(range(200)), from_nested, alphabeta())
    with pytest.raises(LimitError, match="5 nodes do not hold"):
        frames(TEXTBOOK, from_nested, alphabeta(), shown=5)
    with pytest.raises(LazytreeError, match="end them with a search"):
        frames([1, 2], from_nested)
