import json
import shutil
import subprocess
from collections import Counter
from itertools import count, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toolz import groupby

from games import connect4, nim, othello, tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    Counts,
    Diagram,
    LazytreeError,
    Tree,
    alphabeta,
    count_built,
    count_visited,
    depth_first,
    expectimax,
    force,
    from_nested,
    game_tree,
    keep_if,
    memoize,
    minimax,
    pipe,
    prune,
    tuned,
    unfold,
)
from lazytree.errors import LimitError
from lazytree.horizons import drop_symmetric
from lazytree.observe import compare, draw, step_through
from lazytree.pictures.svg import Figure, layout
from lazytree.search import BestMoves, budget
from tests.lazytree.checks import students
from tests.toys import MARKUP, Sneaky, estimate, toy_games, typed_trees

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
DICE = "MAX(5, CHANCE(1/4: MIN(4, −10), 3/4: 8), [1, 2])"


def nodes(picture):
    (panel,) = picture.panels
    return list(panel.top)


def fates(svg):
    return Counter(
        each.get("class") for each in ElementTree.fromstring(svg).iterfind(".//*[@class]")
    )


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter() if each.text]


def graphviz(picture):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    done = subprocess.run(["dot", "-Tjson"], input=picture.dot().encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


def test_eager_and_lazy_stand_side_by_side():
    eager = draw([[7, 9], [6, 8]], from_nested, force, alphabeta(), title="eager")
    lazy = draw([[7, 9], [6, 8]], from_nested, alphabeta(), title="lazy")
    assert eager.beside(lazy).text().splitlines()[:9] == [
        "eager                            lazy",
        "value 7, 7 built, 3 evaluated    value 7, 6 built, 3 evaluated",
        "▲ 7 (−∞, ∞)                      ▲ 7 (−∞, ∞)",
        "┝━━ 0: ▼ 7 (−∞, ∞)               ┝━━ 0: ▼ 7 (−∞, ∞)",
        "│   ┝━━ 0: □ 7                   │   ┝━━ 0: □ 7",
        "│   └── 1: □ 9                   │   └── 1: □ 9",
        "└── 1: ▼ ≤6 (7, ∞)               └── 1: ▼ ≤6 (7, ∞)",
        "    ├── 0: □ 6                       ├── 0: □ 6",
        "    └╳─ 1: [□ 8]                     └╳┄ 1: □ 8",
    ]
    assert fates(eager.beside(lazy).svg()) == {"searched": 12, "idle": 1, "ghost": 1}


def test_the_ghosts_are_the_boards_that_laziness_saves():
    picture = draw(Board(), game_tree, prune(4), alphabeta(weighted_discs), shown=317)
    assert fates(picture.svg()) == {"searched": 137, "ghost": 317 - 137}


@given(toy_games, st.integers(0, 4))
def test_solid_nodes_are_those_built_and_the_best_line_is_the_results(start, depth):
    counts, search = Counts(), alphabeta(estimate)
    result = pipe(start, game_tree, count_built(counts), prune(depth), search)
    drawn = nodes(draw(start, game_tree, prune(depth), search))
    assert sum(node.fate == "searched" for node in drawn) == counts.built
    assert len(drawn) == len(list(pipe(start, game_tree, prune(depth), depth_first)))
    assert tuple(node.move for node in drawn[1:] if node.is_best) == result.line


def test_a_students_own_search_shows_what_it_has_seen():
    assert draw([[3, 12], [2, 4]], from_nested, students.alphabeta).text().splitlines()[1:7] == [
        "value 3, 6 built, 6 visited",
        "▲ 3",
        "├── 0: ▼ 3",
        "│   ├── 0: □ 3",
        "│   └── 1: □ 12",
        "└── 1: ▼ ≤2",
    ]


def test_minimax_shows_nilssons_values():
    steps = game_tree, drop_symmetric(), prune(2), minimax(tictactoe.open_lines)
    root, *_ = nodes(draw(tictactoe.Board(), *steps))
    assert {child.move: child.value for child in root.children} == {0: "−1", 1: "−2", 4: "1"}


@given(typed_trees)
def test_no_two_nodes_of_a_row_overlap(text):
    drawn = nodes(draw(text, from_nested, expectimax()))
    spans = {node: Figure.of(node).extent[:2] for node in drawn}
    xs, width = layout(drawn[0], spans)
    for row in groupby(lambda node: node.depth, drawn).values():
        edges = [0, *(xs[node] + reach for node in row for reach in spans[node]), width]
        assert all(left <= right + 1e-6 for left, right in pairwise(edges))


@pytest.mark.parametrize("keeping", [[], [memoize], [budget(nodes=38)]], ids=["", "memo", "budget"])
def test_drawing_never_changes_the_counts(keeping):
    counts, search = Counts(), alphabeta(weighted_discs)
    steps = game_tree, count_built(counts), *keeping, prune(3), count_visited(counts)
    draw(Board(), *steps, search).svg()
    step_through(Board(), *steps, search)
    assert (counts.built, counts.visited) == (0, 0)

    tree = pipe(Board(), *steps)
    wrapped = Tree(tree.value, tree.children)  # as a stage that is a plain function would
    draw(tree).svg(), draw(wrapped, search).dot(), tree._repr_svg_(), step_through(tree, search)
    search(tree)
    assert (counts.built, counts.visited, counts.evaluated) == (37, 37, 25)


def test_drawing_a_subtree_changes_no_count_either():
    counts = Counts()
    child = next(pipe(Board(), game_tree, count_built(counts), prune(3)).children())
    assert len(nodes(draw(child))) == 18
    assert counts.built == 2


@pytest.mark.parametrize(
    "tree",
    [
        unfold(lambda n: [n + 1], 0),
        unfold(lambda n: count(n + 1), 0),
        unfold(lambda n: [n * n], 3),
        unfold(lambda text: [text + text, text], "ab"),
        game_tree(Board()),
        game_tree(nim.Board((9999, 9999))),
    ],
    ids=["deep", "wide", "squaring", "doubling", "othello", "nim"],
)
def test_an_infinite_or_huge_tree_is_folded_and_says_so(tree):
    picture = draw(tree, shown=60)
    assert 1 < len(nodes(picture)) <= 60
    assert "more, not shown" in picture.text()
    assert "more, not shown" in texts(picture.svg()) + texts(tree._repr_svg_())


@pytest.mark.parametrize("shown", [1, 2, 9, 30])
def test_a_folded_picture_keeps_its_size_and_as_much_of_the_best_line_as_fits(shown):
    drawn = nodes(draw(Board.parse("f5d6c3"), tuned(weighted_discs, depth=3), shown=shown))
    assert len(drawn) <= shown
    assert sum(node.is_best for node in drawn) >= {1: 1, 2: 2, 9: 3, 30: 4}[shown]


def test_a_search_that_ran_out_shows_the_last_tree_that_it_finished():
    search = tuned(weighted_discs, nodes=100)
    drawn = nodes(draw(Board(), search))
    assert max(node.depth for node in drawn) == search(Board()).depth
    assert drawn[0].value == str(search(Board()).value)


def test_a_search_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="limit of 1,000 boards"):
        draw(Board(), game_tree, alphabeta(), limit=1000)


def test_any_reader_of_any_tree_has_ghosts():
    def first_over_five(tree):
        return next(value for value in depth_first(tree) if value > 5)

    doubling = unfold(lambda n: [n + 1, 2 * n, 2 * n] if n < 5 else [], 3)
    drawn = nodes(draw(doubling, keep_if(lambda n: n != 5), first_over_five))
    assert [(node.subject, node.fate == "ghost") for node in drawn] == [
        (3, False), (4, False), (8, False), (8, True), (6, True), (6, True),
    ]  # fmt: skip


def test_graphviz_reads_the_shapes_the_ghosts_and_the_best_line():
    graph = graphviz(draw(DICE, from_nested, expectimax()))
    shapes = Counter(each.get("shape") for each in graph["objects"][1:])
    assert shapes == {"triangle": 1, "invtriangle": 2, "circle": 1, "box": 6}
    assert [each["label"] for each in graph["objects"] if "dashed" in each.get("style", "")] == [
        "2"
    ]
    assert [edge["label"] for edge in graph["edges"] if edge["penwidth"] == "3"] == [" 0"]
    assert {" 1/4", " 3/4"} <= {edge["label"] for edge in graph["edges"]}


def test_markup_in_a_move_a_board_or_a_title_stays_text_in_svg():
    svg = draw(Sneaky(), game_tree, alphabeta(), title=MARKUP[0]).svg()
    tags = {each.tag.rpartition("}")[2] for each in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "title", "g", "rect", "polygon", "path", "text"}
    assert {MARKUP[0], MARKUP[1], str(Sneaky())} <= set(texts(svg))
    assert texts(Diagram(['<&"'], files="<>&").svg()) == [*'<&"<>&']


def test_markup_stays_text_in_dot():
    graph = graphviz(draw(Sneaky(), game_tree, alphabeta(), title=MARKUP[0]))
    drawn = [op for each in graph["objects"] + graph["edges"] for op in each.get("_ldraw_", [])]
    assert {MARKUP[0], f" {MARKUP[1]}", str(Sneaky())} <= {op.get("text") for op in drawn}
    assert len(graph["objects"]) == 1 + 13


def test_no_control_character_reaches_a_terminal():
    assert draw(Sneaky(), game_tree, alphabeta()).text().replace("\n", "").isprintable()


def test_a_picture_is_saved_in_the_form_that_its_name_asks_for(tmp_path):
    picture = draw(TEXTBOOK, from_nested, alphabeta())
    for name, form in {"a.SVG": picture.svg, "a.dot": picture.dot, "a.txt": picture.text}.items():
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8") == form()
    with pytest.raises(LazytreeError, match=r"must end in \.svg"):
        picture.save(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("board", "rows"),
    [
        (othello.Board4().play("b1"), "-X-- -XX- -XO- ----"),
        (connect4.Board.parse("4x2: 2 2 3"), ".O.. .XX."),
        (tictactoe.Board.parse("4 0"), "O.. .X. ..."),
        (nim.Board((1, 3, 40)), "X XXX 40"),
    ],
)
def test_every_board_draws_itself_alone_and_in_a_node(board, rows):
    assert board.diagram().rows == tuple(rows.split())
    drawn = [each.get("d") for each in ElementTree.fromstring(board._repr_svg_()).iter()]
    pieces = "".join(filter(None, drawn))
    assert pieces.count("h0") + pieces.count("l5 5") >= rows.count("X") + rows.count("O")
    assert all(path in draw(board, game_tree, prune(1)).svg() for path in filter(None, drawn))


def test_a_white_chessman_is_filled_and_the_black_pawn_is_no_emoji():
    root = ElementTree.fromstring(Diagram(["♔♟"], look="squares").svg())
    inks = {each.get("fill"): "".join(each.itertext()) for each in root.iterfind(".//{*}g[@fill]")}
    assert (inks["#ffffff"], inks["#111111"]) == ("♚", "♔♟\N{VARIATION SELECTOR-15}")


def test_results_and_comparisons_are_tables_whose_text_stays_text():
    result = pipe(Sneaky(), game_tree, alphabeta(driver=BestMoves()))
    table = ElementTree.fromstring(result._repr_html_())
    assert [row[0][0].text for row in table.find("tbody")] == ["−2", "−3", "−4"]
    assert MARKUP[1] in table.itertext()

    rows = compare(Board(), {MARKUP[0]: [game_tree, prune(4), alphabeta(weighted_discs)]})
    assert {MARKUP[0], "137", "90"} <= set(ElementTree.fromstring(rows._repr_html_()).itertext())
    assert json.loads(json.dumps(rows)) == rows
