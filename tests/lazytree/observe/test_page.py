"""The step-through page and the quiz page, in real Chromium and Firefox with no network."""

import json
import re
from base64 import b64decode
from fractions import Fraction
from functools import cache
from itertools import count
from math import inf
from random import Random

import pytest

from games import tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    alphabeta,
    depth_first,
    expectimax,
    force,
    from_nested,
    game_tree,
    minimax,
    prune,
    tuned,
    unfold,
)
from lazytree.errors import LazytreeError, LimitError
from lazytree.horizons import drop_symmetric
from lazytree.observe import Page, compare, quiz_page, step_through
from lazytree.pictures.pages import page_of
from lazytree.search import pvs, star1, star2, transposition_table
from lazytree.states.nested import read_nested
from lazytree.tracing.quizzes import quiz_tree
from lazytree.tracing.trace import record
from tests.browser import QUICK, find_browser, firefox, launch
from tests.lazytree.checks import students
from tests.toys import MARKUP, Sneaky

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta()
OTHELLO = Board(), game_tree, prune(2), alphabeta(weighted_discs)
PROJECTOR, PHONE, SIDEWAYS = (1280, 720), (360, 640), (740, 360)
ZOOMED, TALL_PHONE, SHORT_PHONE = (640, 360), (390, 720), (375, 553)
DEEPER_OTHELLO = Board(), game_tree, prune(3), alphabeta(weighted_discs)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not find_browser("chromium"):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield launch(playwright, *QUICK)


@pytest.fixture(scope="module")
def chromium_tab(browser):
    page = browser.new_page(offline=True, has_touch=True)
    page.trouble, page.size = [], None
    page.on("pageerror", lambda error: page.trouble.append(error))
    page.on("console", lambda message: page.trouble.append(message.text))
    page.on("request", lambda sent: sent.is_navigation_request() or page.trouble.append(sent))
    return page


@pytest.fixture(scope="module")
def firefox_tab():
    pytest.importorskip("websockets")
    if not find_browser("firefox"):
        pytest.skip("Firefox is not installed")
    with firefox() as tab:
        yield tab


@pytest.fixture
def visit(request, tmp_path):
    """Open a page in a shared tab. Any error on it, and any request, fails the test."""
    tab = request.getfixturevalue(f"{getattr(request, 'param', 'chromium')}_tab")
    paths = (tmp_path / f"{number}.html" for number in count())

    def visit(page, size=PROJECTOR, fragment=""):
        page.save(path := next(paths))
        if size != tab.size:
            resize(tab, size)
        tab.goto(path.as_uri() + fragment)
        return tab

    yield visit
    trouble, tab.trouble = tab.trouble, []
    assert trouble == []


in_both_browsers = pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)


@pytest.fixture
def show(visit, chromium_tab):
    def show(*search, size=PROJECTOR, scheme="light", **settings):
        chromium_tab.emulate_media(color_scheme=scheme)
        return visit(step_through(*search, **settings), size)

    return show


def resize(page, size):
    page.size = size
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => done()))")


def in_a_notebook(page):
    return Page(f'<meta charset="utf-8">{page._repr_html_()}')


def data_of(page):
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page.html())[1])
    return json.loads(b64decode(data)) if isinstance(data, str) else data


def read(page, *ids):
    return page.evaluate("(ids) => ids.map((id) => byId(id).textContent)", list(ids))


def texts(page, selector):
    script = "(all) => [...document.querySelectorAll(all)].map((each) => each.textContent)"
    return page.evaluate(script, selector)


# Whatever matches nothing, or pokes out of the screen or of anything that clips it.
CLIPPED = """(selectors) => selectors.flatMap((selector) => {
    const all = [...document.querySelectorAll(selector)];
    const isClipped = (each) => {
        const box = each.getBoundingClientRect();
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        const holder = (it) => getComputedStyle(it).position === "absolute"
            ? it.offsetParent : it.parentElement;
        for (let above = holder(each); above; above = holder(above))
            if (getComputedStyle(above).overflow !== "visible")
                frames.push(above.getBoundingClientRect());
        return !box.width || frames.some((frame) => box.left < frame.left - 1
            || box.top < frame.top - 1 || box.right > frame.right + 1
            || box.bottom > frame.bottom + 1);
    };
    return all.length && !all.some(isClipped) ? [] : [selector];
})"""


def boxes(page, selector):
    script = """(all) => [...document.querySelectorAll(all)]
        .map((each) => each.getBoundingClientRect().toJSON())"""
    return page.evaluate(script, selector)


def overflows(page, name):
    return page.evaluate("(id) => byId(id).scrollHeight > byId(id).clientHeight + 2", name)


# These take the place of Playwright's locators, which load a large script into each new page.


def visible(page, selector):
    script = """(all) => [...document.querySelectorAll(all)].filter((each) => {
        const { width, height } = each.getBoundingClientRect();
        return width && height && getComputedStyle(each).visibility === "visible";
    }).length"""
    return page.evaluate(script, selector)


def seen(page, selector=""):
    return visible(page, f"#nodes .node{selector}")


def first(page, selector, expression):
    return page.evaluate(f"(one, it = document.querySelector(one)) => {expression}", selector)


def style(page, selector, name):
    return first(page, selector, f"getComputedStyle(it).{name}")


def middle(page, selector, nth=0):
    """Where to click something, which must be enabled and have nothing over it."""
    script = """([all, nth]) => {
        const it = [...document.querySelectorAll(all)].at(nth);
        const { x, y, width, height } = it.getBoundingClientRect();
        const point = [x + width / 2, y + height / 2];
        const top = document.elementFromPoint(...point);
        return it.contains(top) && !it.matches(":disabled, [aria-disabled=true]") && point;
    }"""
    point = page.evaluate(script, [selector, nth])
    assert point, selector
    return point


def click(page, selector, nth=0):
    page.mouse.click(*middle(page, selector, nth))


def step(page):
    return int(first(page, "#slider", "it.value"))


def slide(page, to):
    script = f"(it.focus(), it.value = {to}, it.dispatchEvent(new Event('input')), it.value)"
    assert first(page, "#slider", script) == str(to)


def test_buttons_keys_and_the_slider_all_move_through_the_steps(show):
    page = show(*TEXTBOOK)
    for action, expected in [
        (lambda: page.keyboard.press("ArrowLeft"), 0),
        (lambda: page.keyboard.press("ArrowRight"), 1),
        (lambda: click(page, "#forward"), 2),
        (lambda: page.keyboard.press("PageDown"), 3),
        (lambda: click(page, "#back"), 2),
        (lambda: slide(page, 10), 10),
        (lambda: page.keyboard.press("ArrowLeft"), 9),  # once, though the slider has the focus
        (lambda: click(page, "#next-cut"), 18),
        (lambda: page.keyboard.press("End"), 33),
        (lambda: page.keyboard.press("ArrowRight"), 33),
        (lambda: click(page, "#nodes .node", 1), 2),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        action()
        assert (step(page), *read(page, "position")) == (expected, f"{expected + 1} / 34")


# Playwright's own fake clock would stay in the shared tab, but this one goes with its page.
FAKE_CLOCK = """() => {
    const timers = new Set();
    let now = 0;
    window.setInterval = (tick, period) => {
        const timer = { tick, period: Number(period), due: now + Number(period) };
        timers.add(timer);
        return timer;
    };
    window.clearInterval = (timer) => timers.delete(timer);
    window.runFor = (milliseconds) => {
        for (const end = now + milliseconds; now < end; ) {
            now++;
            for (const timer of [...timers].filter(({ due }) => due === now)) {
                timer.due += timer.period;
                timer.tick();
            }
        }
    };
}"""


def test_play_runs_to_the_end_and_can_be_paused(show):
    page = show(*TEXTBOOK)
    page.evaluate(FAKE_CLOCK)
    click(page, "#forward")
    page.keyboard.press("Space")
    page.evaluate("runFor(2000)")
    click(page, "#play")
    page.evaluate("runFor(3000)")
    assert (step(page), *read(page, "play")) == (3, "Play")
    click(page, "#play")
    page.evaluate("runFor(60_000)")
    assert read(page, "kind", "play") == ["result", "Play"]


def test_the_cut_has_its_sentence_its_window_its_ghosts_and_its_counts(show):
    page = show(*TEXTBOOK)
    click(page, "#next-cut")
    assert read(page, "why", "name", "window", "known") == [
        "MIN can hold MAX to 2 here, and MAX already has 3, "
        "so the other two moves are never built.",
        "1",
        "(3, 2)",
        "[−∞, 2]",
    ]
    assert texts(page, "#nodes .ghost .value") == ["4", "6"]
    assert read(page, "eager-built", "lazy-built", "lazy-evaluated") == ["13", "7", "4"]


def test_the_tree_grows_with_the_count_forwards_and_backwards(show):
    page = show(*TEXTBOOK)
    sweep = """(order) => order.map((at) => {
        show(at);
        const all = [...document.querySelectorAll("#nodes .searched")];
        const drawn = all.filter((each) => each.getBoundingClientRect().width);
        return [drawn.length, byId("lazy-built").textContent];
    })"""
    for drawn, built in page.evaluate(sweep, [*range(34), *range(33, -1, -5)]):
        assert str(drawn) == built
    page.keyboard.press("Home")
    assert seen(page) == 1
    click(page, "#outline")
    assert seen(page) == 13


def test_an_eager_search_builds_everything_before_it_looks(show):
    page = show(TEXTBOOK[0], from_nested, force, alphabeta())
    slide(page, 12)
    assert (seen(page, ".idle"), *read(page, "eager-built", "lazy-built")) == (13, "13", "0")
    page.keyboard.press("End")
    assert (seen(page, ".idle"), *read(page, "eager-built", "lazy-built")) == (2, "13", "11")


@pytest.mark.parametrize("forced", [[], [force]], ids=["lazy", "eager"])
def test_the_counts_are_those_of_the_two_real_pipelines(show, forced):
    stages, search = [game_tree, drop_symmetric(), prune(2)], alphabeta(tictactoe.open_lines)
    rows = compare(
        tictactoe.Board(), {"eager": [*stages, force, search], "lazy": [*stages, search]}
    )
    page = show(tictactoe.Board(), *stages, *forced, search)
    page.keyboard.press("End")
    assert read(page, "eager-built", "lazy-built") == [str(row["built"]) for row in rows]
    assert read(page, "key-max", "key-min") == ["MAX (X)", "MIN (O)"]


def test_the_board_is_the_current_nodes(show):
    page = show(*OTHELLO)

    def discs():
        paths = "[...it.querySelectorAll('path[stroke-linecap]')].map((p) => p.getAttribute('d'))"
        return [path.count("M") for path in first(page, "#board", paths)]

    assert discs() == [2, 2]
    slide(page, 2)
    assert (discs(), *read(page, "name")) == ([4, 1], "d3")


def test_no_meaning_rests_on_colour_alone(show):
    page = show(*TEXTBOOK)
    page.keyboard.press("End")
    assert style(page, "#nodes .ghost .shape", "strokeDasharray") != "none"
    assert style(page, "#nodes .searched .shape", "strokeDasharray") == "none"
    best, ghost = (style(page, f"#edges .{it} .line", "strokeWidth") for it in ("best", "ghost"))
    assert best != ghost
    assert visible(page, "#edges .cross") == 2
    max_shape, min_shape = (
        first(page, f"#nodes .{side} .shape", "it.getAttribute('d')") for side in ("max", "min")
    )
    assert max_shape.split("L")[0] != min_shape.split("L")[0]


def luminance(page, selector, name):
    colour = style(page, selector, name)
    red, green, blue = ((int(part) / 255) ** 2.2 for part in colour[4:-1].split(","))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_follows_the_systems_theme_with_legible_text_and_can_be_switched(show, scheme):
    page = show(*TEXTBOOK, scheme=scheme)
    for is_dark in scheme == "dark", scheme != "dark":
        paper = luminance(page, "#story", "backgroundColor")
        assert (paper < 0.5) == is_dark
        for selector in "#why", "#key", "dt":
            darker, lighter = sorted([paper, luminance(page, selector, "color")])
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5  # WCAG's ratio for text
        click(page, "#theme")


@cache
def deeper_othello():
    return step_through(*DEEPER_OTHELLO)


@in_both_browsers
def test_a_cut_its_parent_and_every_control_are_on_the_screen_at_any_size(visit):
    page = visit(deeper_othello())
    page.keyboard.press("c")
    cut = ["#nodes .current", "#edges .cut-off .cross", "#nodes .ghost", "#nodes .min.on-path"]
    rest = ["#board", "dd", "#why", "#rule", "#lazy-built", "nav > *", "#key li:not([hidden])"]
    small = [PHONE, TALL_PHONE, SHORT_PHONE, SIDEWAYS, ZOOMED, (640, 480), (640, 481)]
    for size in [PROJECTOR, (1024, 768), (1920, 1080), (800, 620), *small]:
        resize(page, size)
        assert page.evaluate(CLIPPED, cut + rest) == [], size
        assert not overflows(page, "why"), size
    resize(page, ZOOMED)
    (tree,), (side,) = boxes(page, "#picture"), boxes(page, "#facts")
    assert tree["right"] <= side["left"]


@in_both_browsers
def test_windows_on_a_projector_are_as_large_as_the_text_of_the_buttons(visit):
    page = visit(deeper_othello())
    page.keyboard.press("c")
    pixels = """() => [...document.querySelectorAll("#nodes .on-path .window")]
        .map((each) => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a)"""
    assert [size >= 17 for size in page.evaluate(pixels)] == [True] * 3
    assert page.evaluate(CLIPPED, ["#nodes .on-path"]) == []


@in_both_browsers
def test_the_board_frames_the_last_move_and_can_be_enlarged_while_stepping(visit):
    page = visit(deeper_othello(), SHORT_PHONE)
    page.keyboard.type("cb")
    for name, corner in ("d3 e3", "M40 20"), ("d3 c5", "M20 40"):  # ten units to a square
        frame = page.evaluate("() => document.querySelector('#board .last-move').outerHTML")
        assert (*read(page, "name"), re.findall(r"M\d+ \d+", frame)) == (name, [corner])
        assert boxes(page, "#board rect")[0]["width"] > 250
        assert page.evaluate(CLIPPED, ["#board svg", "#why", "nav > *"]) == []
        page.keyboard.press("c")
    page.keyboard.press("Escape")
    assert boxes(page, "#board")[0]["width"] < 120


# Draw a search with the longest labels of all its steps at once. Give those that are hard to read.
HIDDEN_LABELS = f"""(search) => {{
    link(search);
    for (const layer of byId("tree").children) layer.replaceChildren();
    const longest = (node, at) => node.history.map((change) => change[at])
        .reduce((one, other) => (other.length > one.length ? other : one), "");
    const lookOf = (node) => ({{ value: longest(node, 2), window: longest(node, 3), flags: {{}} }});
    const scene = sceneAt(search, search.steps.length - 1, false);
    new TreeView(search, byId("tree")).measure().draw({{ ...scene, lookOf }});
    const labels = [...document.querySelectorAll("#nodes text:not(:empty)")];
    const all = labels.map((label) => label.getBoundingClientRect());
    const meet = (one, other) => one !== other && one.left < other.right - 1
        && other.left < one.right - 1 && one.top < other.bottom - 3 && other.top < one.bottom - 3;
    const covered = labels.filter((_, at) => all.some((other) => meet(all[at], other)));
    const clipped = ({CLIPPED})(["#nodes text:not(:empty)"]);
    return [...covered.map((label) => label.textContent), ...clipped];
}}"""


WIDE_NAMES = 'WWWWWWWWWW(B(-123456, 1/3), "a_1 & 50%"(MMMMMM(-7654321, 2), "</script>"=4))'


@pytest.fixture(scope="module")
def searches():
    trees = [*(quiz_tree(seed, 3) for seed in range(1, 21)), WIDE_NAMES]
    return [data_of(step_through(tree, from_nested, alphabeta()))["search"] for tree in trees]


@in_both_browsers
def test_no_label_is_clipped_or_covered_in_twenty_quizzes_or_with_wide_names(visit, searches):
    page = visit(step_through(WIDE_NAMES, from_nested, alphabeta()))
    script = f"(searches) => JSON.parse(searches).map({HIDDEN_LABELS})"
    assert page.evaluate(script, json.dumps(searches)) == [[]] * 21
    assert {"WWWWWWWWWW", "a_1 & 50%", "</script>"} <= set(texts(page, "#nodes .move"))


def test_a_node_that_will_be_pruned_is_as_large_as_any_other():
    for search in (quiz_tree(7, 3), from_nested, alphabeta()), DEEPER_OTHELLO:
        nodes = data_of(step_through(*search))["search"]["nodes"]
        inner = [node for node in nodes if node["shape"] != "leaf"]
        assert {bool(node["history"]) for node in inner} == {True, False}
        for alike in inner, [node for node in nodes if node["shape"] == "leaf"]:
            unknown = [node for node in alike if "given" not in node]
            assert len({(*node["size"], *node["span"]) for node in unknown}) <= 1


def test_a_cut_states_its_rule_and_that_a_tie_cuts(show):
    page = show([[3, 12], [2, 4], [3, 9]], from_nested, alphabeta())
    assert not visible(page, "#rule")
    for rule in "α = 3 ≥ β = 2 a tie would cut too", "α = 3 ≥ β = 3 a tie cuts":
        page.keyboard.press("c")
        assert read(page, "rule") == [rule]


def rank(text):
    """A score as the page writes it, in a form that Python can compare."""
    text = text.replace("−", "-").replace("∞", "inf")
    if ending := re.fullmatch(r"([WL])(\d+)@(\d+)", text):
        sign = 1 if ending[1] == "W" else -1
        return sign, sign * int(ending[2]), -sign * int(ending[3])
    return 0, float(text.rstrip("⁺⁻")), text.count("⁺") - text.count("⁻")


DICE = "MAX(6, CHANCE(MIN(1, 2), 3, 9), MIN(7, CHANCE(MAX(9, 1), 8, 0, 9), CHANCE(9, 9, 9, 9, 1)))"
FORKED = tictactoe.Board.parse("X../.O./..X"), game_tree, prune(5)


@pytest.mark.parametrize(
    ("search", "sign"),
    [
        ((*DEEPER_OTHELLO[:3], alphabeta(weighted_discs, layers=[pvs()])), "⁺"),
        ((*FORKED, alphabeta(tictactoe.open_lines, layers=[transposition_table(), pvs()])), "@"),
        ((DICE, from_nested, expectimax(layers=[star1(0, 9)])), "mean ≤"),
        ((DICE, from_nested, expectimax(layers=[star2(0, 9)])), "mean ≥"),
    ],
    ids=["null windows", "wins and a table", "star1", "star2"],
)
def test_the_rule_that_is_stated_is_true_of_any_search(search, sign):
    steps = data_of(step_through(*search))["search"]["steps"]
    rules = [step["rule"] for step in steps if step["kind"] == "cut"]
    assert any(sign in comparison for comparison, _ in rules)
    for comparison, ties in rules:
        *_, one, relation, _, _, other = comparison.split()
        high, low = map(rank, (one, other) if relation == "≥" else (other, one))
        assert high >= low
        assert ties == ("a tie cuts" if high == low else "a tie would cut too")


def test_a_value_shows_only_once_the_search_is_back_at_its_node(show):
    page = show(quiz_tree(7, 3), from_nested, alphabeta())
    for number, value in (69, "≥18"), (73, "≥18"), (74, "24"):
        slide(page, number - 1)
        assert read(page, "name") + texts(page, "#nodes .value")[:1] == [
            {69: "2.1.0", 73: "2", 74: "root"}[number],
            value,
        ]
    for search in alphabeta(), minimax(), students.alphabeta:
        found = data_of(step_through(quiz_tree(7, 3), from_nested, search))["search"]
        settled = next(at for at, _, value, _ in found["nodes"][0]["history"] if value == "24")
        assert found["steps"][settled]["node"] == 0


# `replaceState` fires no event, so this wraps it. The timeout lets a broken page fail its test.
ADDRESS_HAS = """(text) => new Promise((done) => {
    const check = () => location.hash.includes(text) && done();
    const replace = history.replaceState.bind(history);
    history.replaceState = (...given) => (replace(...given), check());
    check();
    setTimeout(done, 10_000);
})"""


@in_both_browsers
def test_the_step_is_in_the_address_and_there_is_a_previous_cut(visit):
    page = visit(step_through([[3, 12], [2, 4], [1, 9]], from_nested, alphabeta()))
    page.keyboard.type("cc")
    there = read(page, "position", "name", "kind")
    page.evaluate(ADDRESS_HAS, f"step={there[0].split()[0]}")
    page.reload()
    assert read(page, "position", "name", "kind") == there == [there[0], "2", "cut"]
    page.keyboard.type("pp")
    assert read(page, "name", "kind") == ["1", "cut"]


def test_an_address_that_names_no_step_gives_the_nearest(visit):
    page = visit(step_through(*TEXTBOOK), fragment="#step=999")
    assert step(page) == 33
    for fragment, expected in ("step=x&%", 0), ("step=5", 4), ("step=-2", 0):
        page.evaluate(
            "(to) => new Promise((done) => (onhashchange = done, location.hash = to))", fragment
        )
        assert step(page) == expected


@in_both_browsers
def test_side_by_side_the_eager_tree_has_built_what_the_lazy_one_never_does(visit):
    eager = record(TEXTBOOK[0], [from_nested, force, alphabeta()])
    page = visit(page_of(record(TEXTBOOK[0], TEXTBOOK[1:]), "both", eager))
    page.keyboard.press("c")
    assert texts(page, "#eager-tree .idle .value") == ["4", "6", "", "14", "5", "2"]
    assert texts(page, "#tree .ghost .value") == ["4", "6"]
    assert texts(page, ".tree .current .window") == ["(3, 2)", "(3, 2)"]
    assert read(page, "eager-built", "lazy-built") == ["13", "7"]
    shown = [".tree .current", ".cut-off .cross", "figcaption", "#key li:not([hidden])"]
    for size in PROJECTOR, ZOOMED, TALL_PHONE:
        resize(page, size)
        assert page.evaluate(CLIPPED, shown) == [], size


@pytest.mark.parametrize(
    ("tree", "lazy", "eager"),
    [
        (quiz_tree(7, 3), alphabeta(), alphabeta()),
        (quiz_tree(7, 3), minimax(), minimax()),
        (DICE, expectimax(layers=[star1(0, 9)]), expectimax()),
    ],
    ids=["alphabeta", "minimax", "star1"],
)
def test_side_by_side_both_searches_evaluate_a_leaf_at_the_same_step(tree, lazy, eager):
    recordings = record(tree, [from_nested, lazy]), record(tree, [from_nested, force, eager])
    data = data_of(page_of(recordings[0], "", recordings[1]))
    for own in data["search"]["steps"]:
        other = data["eager"]["steps"][own["beside"]]
        if own["kind"] in ("evaluate", "result"):
            assert (other["kind"], other["name"]) == (own["kind"], own["name"])


def test_a_large_tree_is_folded_says_so_and_keeps_few_nodes_on_the_page(show):
    page = show(Board(), game_tree, prune(6), alphabeta(weighted_discs))
    assert "over 600 nodes" in first(page, "#folding", "it.innerText")
    for at in range(0, 3600, 450):
        slide(page, at)
        assert seen(page, ".current") == 1
        assert len(texts(page, "#nodes .node")) < 100
    page.keyboard.press("End")
    assert read(page, "eager-built", "lazy-built") == ["9,913", "1,458"]
    assert seen(page, ".best") == 7


def test_a_search_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="limit of 20,000 boards"):
        step_through(Board(), game_tree, prune(9), alphabeta(weighted_discs))


@pytest.mark.parametrize(
    "search",
    [
        (5, from_nested, alphabeta()),
        (*TEXTBOOK[:2], students.alphabeta),
        ("MAX(5, CHANCE(MIN(4, −10), MAX(8, 9)))", from_nested, expectimax()),
        (tictactoe.Board.parse("XO./.X./X.O"), game_tree, minimax()),
        (tictactoe.Board.parse("XO./.X./X.O"), tuned(tictactoe.open_lines, depth=4)),
        (Board(), tuned(weighted_discs, nodes=30)),
        (unfold(range, 4), lambda tree: 1 in depth_first(tree)),
    ],
    ids=["leaf", "student", "chance", "minimax", "deepening", "budget", "no game"],
)
def test_every_step_of_any_search_shows_whole_and_folded(show, search):
    page = show(*search)
    sweep = "steps.map((_, at) => (show(at), document.querySelectorAll('#nodes .current').length))"
    for _ in range(2):
        *during, after = page.evaluate(sweep)
        assert (set(during), after) == ({1}, 0)
        click(page, "#fold")


def test_markup_in_a_move_a_board_or_a_title_stays_text(show):
    page = show(Sneaky(), game_tree, alphabeta(), title=MARKUP[0])
    assert [page.evaluate("document.title")] == texts(page, "h1") == [MARKUP[0]]
    assert read(page, "board") == [str(Sneaky())]
    page.keyboard.press("End")
    assert MARKUP[1] in texts(page, "#nodes .move")
    assert (page.evaluate("window.ran"), page.evaluate("document.scripts.length")) == (None, 2)


def test_it_works_in_a_notebooks_frame(visit):
    page = visit(in_a_notebook(step_through(*TEXTBOOK)))
    frame = page.frame_locator("iframe")
    frame.locator("#next-cut").click()
    assert "never built" in frame.locator("#why").text_content()


# The quiz page


def by_the_book(tree, *, ties_cut=True, fails="soft", is_max=True):
    """A course's alpha-beta on lists. It gives its answers in order, as (path, field, answer)."""
    answers = []

    def search(node, path, alpha, beta, is_max):
        if not isinstance(node, list):
            answers.append((path, "pruned", ""))
            return node
        answers.extend([(path, "alpha", alpha), (path, "beta", beta)])
        best, (low, high), is_cut = -inf if is_max else inf, (alpha, beta), False
        for move, child in enumerate(node):
            if is_cut:
                answers.append(((*path, move), "pruned", "x"))
                continue
            value = search(child, (*path, move), alpha, beta, not is_max)
            if is_max:
                best, alpha = max(best, value), max(alpha, value)
            else:
                best, beta = min(best, value), min(beta, value)
            is_cut = alpha >= beta if ties_cut else alpha > beta
        returned = {"soft": best, "hard": min(max(best, low), high), "half": [beta, alpha][is_max]}
        answers.append((path, "value", returned[fails]))
        return returned[fails]

    search(tree, (), -inf, inf, is_max)
    return answers


def keystrokes(answers):
    return "".join(f"{'⎋' * (answer == 'x')}{answer}\n" for *_, answer in answers)


def type_in(page, text):
    """Type it, with ⎋ for Escape."""
    for part in filter(None, re.split("(⎋)", text)):
        page.keyboard.press("Escape") if part == "⎋" else page.keyboard.type(part)


def paths_of(tree, path=()):
    yield path
    for move, child in enumerate(tree if isinstance(tree, list) else ()):
        yield from paths_of(child, (*path, move))


def marked(page, tree, answers):
    """The verdict and the advice on these answers, which go in by way of the address."""
    paths = list(paths_of(tree))
    work = "*".join(f"{paths.index(path)}.{field}_{answer}" for path, field, answer in answers)
    script = """(work) => new Promise((done) => {
        const said = () => ["verdict", "advice"].map((id) => byId(id).textContent);
        onhashchange = () => (byId("check").click(), done(said()));
        location.hash = new URLSearchParams({ answers: work, visit: Math.random() });
    })"""
    return page.evaluate(script, work)


def changed(answers, *changes):
    fields = {(path, field): answer for path, field, answer in [*answers, *changes]}
    return [(*question, answer) for question, answer in fields.items()]


# Node 1 is cut by a tie, and node 2.0.0 by the root's alpha, three plies up.
TRICKY = [[3, 12], [3, 9], [[[2, 8], 1], [7, 6]]]
CONVENTIONS = [{}, {"ties_cut": False}, {"fails": "hard"}, {"fails": "half"}]
CONVENTIONS += [{"ties_cut": False, "fails": fails} for fails in ("hard", "half")]


@in_both_browsers
def test_a_quiz_can_be_done_by_keyboard_outlasts_a_reload_and_leads_to_its_solution(visit):
    page = visit(quiz_page(tree := [[3, 12], [[2, 1], [4, 6]]]))
    type_in(page, keystrokes(by_the_book(tree)))
    assert read(page, "verdict") == ["All correct"]
    page.evaluate(ADDRESS_HAS, "*0.value_3")
    page.reload()
    type_in(page, "⎋c")
    assert read(page, "verdict") == ["All correct"]
    type_in(page, "⎋sc")
    assert read(page, "kind", "comparison") == ["cut", "α = 3 ≥ β = 2"]
    assert page.evaluate(CLIPPED, ["#tree", "#why", "nav > *", "#sheet"]) == ["#sheet"]
    page.keyboard.type("s")
    assert texts(page, "#sheet .value")[:2] == ["3", "3"]


def test_a_letter_in_an_answer_box_is_only_text(visit):
    page = visit(quiz_page(TRICKY))
    page.keyboard.type("\n\nminus xcz S")
    assert (first(page, "#alpha", "it.value"), *read(page, "verdict")) == ("minus xcz S", "0")
    assert texts(page, ".player, #form [aria-pressed=true], #zoom[aria-pressed=true]") == []


def test_the_arrow_keys_reach_any_node_and_tab_goes_on_through_the_form(visit):
    page = visit(quiz_page(TRICKY))
    for key in ["Escape", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowRight", "x"]:
        page.keyboard.press(key)
    assert texts(page, "#sheet .node.cut-off .value") == ["9"]
    page.keyboard.press("ArrowUp")
    reached = []
    for _ in range(7):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.id"))
    assert reached == ["alpha", "beta", "value", "pruned", "previous", "next", "check"]


def test_a_quiz_can_be_done_by_touch_with_no_keyboard(visit):
    page = visit(quiz_page([[-1.5], [-2, 4]]), SHORT_PHONE)

    def tap(*labels):
        for label in labels:
            (box,) = page.evaluate(
                """(label) => [...document.querySelectorAll("#form button")]
                    .filter((each) => each.textContent.split(" ")[0] === label)
                    .map((each) => each.getBoundingClientRect().toJSON())""",
                label,
            )
            page.touchscreen.tap(box["x"] + 9, box["y"] + 9)

    tap("−∞", "Next", "∞", "Next", "−", "∞", "Next", "∞", "Next", "Next", *"−1.7⌫5", "Next")
    page.touchscreen.tap(*middle(page, "#sheet .handle", -1))
    page.touchscreen.tap(*middle(page, "#sheet .min .shape", -1))
    tap(*"≤−2", "Check")
    assert read(page, "verdict") == ["Not finished"]
    assert texts(page, "#sheet .window") == ["−∞, ∞", "−∞, ∞", "α, β"]
    assert texts(page, "#sheet .node.right .value") == ["−1.5", "4"]
    assert first(page, "#alpha", "it.inputMode") == "none"


@in_both_browsers
def test_the_whole_quiz_and_the_longest_reason_are_on_the_screen_at_any_size(visit):
    page = visit(quiz_page(tree := quiz_tree(7, 3)))
    assert "pruned" in marked(page, tree, changed(by_the_book(tree), ((2, 1, 1), "pruned", "")))[1]
    for size in PROJECTOR, ZOOMED, SIDEWAYS, TALL_PHONE, SHORT_PHONE:
        resize(page, size)
        shown = ["#sheet .node", "#form button", "#form input", "#advice", "#solution", "#zoom"]
        assert page.evaluate(CLIPPED, shown) == [], size
        assert not overflows(page, "advice"), size
    assert all(box["height"] >= 40 and box["width"] >= 32 for box in boxes(page, "#form button"))
    page.keyboard.press("z")
    assert boxes(page, "#sheet .current .shape")[0]["width"] >= 38
    assert page.evaluate(CLIPPED, ["#sheet .node.current"]) == []


# At each question, the labels that its answer rests on, if they are out of view or under 12 pixels.
ILLEGIBLE = f"""() => questions.filter(isAStop).flatMap((question) => {{
    ask(question);
    const {{ node, field }} = question;
    const head = field === "value" ? node : node.parent ?? node;
    const needed = [head, ...head.children].map((each) => sheet.drawings.get(each));
    const labels = needed.flatMap(({{ value, window }}) => [value, window ?? value])
        .filter((label) => label.textContent);
    for (const label of labels) label.classList.add("needed");
    const size = (label) => label.getAttribute("font-size") * label.getScreenCTM().a;
    const isLegible = labels.every((label) => label.isConnected && size(label) >= 12)
        && !({CLIPPED})([".needed"]).length;
    for (const label of labels) label.classList.remove("needed");
    return isLegible ? [] : [question.id];
}})"""


def test_zoom_keeps_the_parent_and_the_siblings_or_the_children_legible_and_in_view(visit):
    page = visit(quiz_page(tree := quiz_tree(7, 3)), SHORT_PHONE)
    marked(page, tree, by_the_book(tree))
    type_in(page, "⎋z")
    assert page.evaluate(ILLEGIBLE) == []
    resize(page, ZOOMED)
    assert page.evaluate(ILLEGIBLE) == []


def test_a_long_reason_is_shown_whole_on_a_small_screen(visit):
    tree = "Opening(Queenside(3, 12), Kingside(Exchange(Sacrifice(3, 8), 1), 7))"
    page = visit(quiz_page(tree), SHORT_PHONE)
    lists = [[3, 12], [[[3, 8], 1], 7]]
    wrong = changed(by_the_book(lists), ((1, 0, 0, 1), "pruned", ""))
    assert len(marked(page, lists, wrong)[1]) > 220
    for size in SHORT_PHONE, ZOOMED:
        resize(page, size)
        assert not overflows(page, "advice"), size
        assert page.evaluate(CLIPPED, ["#advice", "#form button", "#sheet .node"]) == [], size
        box, text = boxes(page, "#feedback, #advice")
        assert box["top"] < text["top"] < text["bottom"] < box["bottom"], size


def random_lists(random, depth):
    if depth == 0 or (depth < 3 and random.random() < 0.2):
        return random.randint(-3, 3)
    return [random_lists(random, depth - 1) for _ in range(random.randint(1, 3))]


def test_the_keys_are_those_of_six_textbook_searches_on_ragged_trees_with_ties():
    for seed in range(30):
        tree, is_max = random_lists(Random(seed), 4), seed % 2 == 0
        keys = data_of(quiz_page(tree if is_max else f"MIN({str(tree)[1:-1]})"))["quiz"]["keys"]
        paths = list(paths_of(tree))
        for key, convention in zip(keys, CONVENTIONS, strict=True):
            found = {asked: answer["right"][0] for asked, answer in key["answers"].items()}
            for path, field, answer in by_the_book(tree, is_max=is_max, **convention):
                written = str(answer).replace("inf", "∞").replace("-", "−")
                assert found.pop(f"{paths.index(path)}.{field}") == written
            assert set(found.values()) <= {""}  # the inner nodes that are not pruned


def test_each_convention_is_accepted_but_not_a_mixture(visit):
    page = visit(quiz_page(TRICKY))
    names = ["soft", "α > β", "hard", "returns α", "hard, with a cut only", "β, with a cut only"]
    for convention, name in zip(CONVENTIONS, names, strict=True):
        verdict, advice = marked(page, TRICKY, by_the_book(TRICKY, **convention))
        assert (verdict, name in advice) == ("All correct", True)
    verdict, advice = marked(page, TRICKY, changed(by_the_book(TRICKY), ((2, 0), "value", 3)))
    assert (verdict, "another convention" in advice) == ("Mistake 1 of 1", True)


def test_a_missed_cut_that_another_convention_allows_is_told_which_one_was_assumed(visit):
    page = visit(quiz_page(tree := [[3, 12], [3, 9], [2, 4], [3, 9]]))
    verdict, advice = marked(page, tree, changed(by_the_book(tree), ((3, 1), "pruned", "")))
    assert verdict == "Mistake 1 of 1"
    assert advice.endswith("marked as fail-soft, with a cut at α ≥ β.")


def test_any_spelling_of_an_answer_and_a_mark_under_a_pruned_branch_are_accepted(visit):
    page, right = visit(quiz_page(TRICKY)), by_the_book(TRICKY)
    for change in [
        *(((), "alpha", text) for text in ["−∞", "-oo", "- Infinity", "–INF"]),
        *(((), "beta", text) for text in ["∞", "+∞", "oo", "+inf"]),
        *(((2,), "value", text) for text in ["≤2", "<=2", "<= +2.0", "4/2", "02"]),
        ((2, 1, 0), "pruned", "x"),
        ((2, 1), "value", 99),
    ]:
        assert marked(page, TRICKY, changed(right, change))[0] == "All correct", change


def test_each_kind_of_mistake_has_its_own_reason(visit):
    page, right = visit(quiz_page(TRICKY)), by_the_book(TRICKY)
    for change, reason in [
        (((0,), "value", 12), "the other player's choice. MIN takes the least"),
        (((0,), "value", "≤3"), "inside the window, so it is exact"),
        (((2,), "value", "≥2"), "never seen, so this is a bound: ≤2"),
        (((0,), "value", "three"), "not a number"),
        (((0,), "value", "3...5"), "A range says where the true value lies"),
        (((2,), "value", "<2"), "write ≤ or ≥. You can type them as <="),
        (((0,), "value", 5), "They return 3 and 12, so it takes 3."),
        (((1,), "value", 5), "At node 1: Only one child is searched, and it returns 3."),
        (((0,), "beta", 3), "β changes to 3 only after a child has returned"),
        (
            ((2, 0, 0), "alpha", "-inf"),
            "α is 3: MAX can get 3 at the root, by way of node 0, and α",
        ),
        (
            ((2, 0, 0, 1), "pruned", ""),
            "MAX to 2 at node 2.0.0, by way of leaf 2.0.0.0, but MAX can",
        ),
        (((2, 0, 0, 1), "pruned", ""), "So α = 3 ≥ β = 2."),
        (((0, 1), "pruned", "x"), "node 0 has α = −∞ < β = 3"),
        (((2, 0), "pruned", "x"), "cannot cut before it has seen a child"),
    ]:
        verdict, advice = marked(page, TRICKY, changed(right, change))
        assert (verdict, reason in advice) == ("Mistake 1 of 1", True), advice
        assert texts(page, "#sheet .node.wrong") == texts(page, "#sheet .node.current")


def test_an_early_check_marks_nothing_past_the_first_missing_value(visit):
    page = visit(quiz_page(tree := quiz_tree(7, 3)))
    right = by_the_book(tree)
    uncut = [answer for answer in right if answer[1] != "pruned"]
    first_cut = right.index(next(answer for answer in right if answer[2] == "x"))
    for early in [
        [((), "value", 1)],
        [*right[:2], ((), "value", 1)],
        [*right[:first_cut], ((), "value", 24)],
        [answer for answer in uncut if answer[0][:1] != (0,)],
        [answer for answer in uncut if answer[1] != "value"],
    ]:
        assert marked(page, tree, early)[0] == "Not finished", early
        assert texts(page, "#sheet .wrong") == []
    entered = [*right[:first_cut], (right[first_cut][0], "alpha", 18)]
    assert "should be pruned" in marked(page, tree, entered)[1]


def test_check_goes_through_the_mistakes_in_the_order_of_the_search(visit):
    page = visit(quiz_page(TRICKY))
    answers = changed(by_the_book(TRICKY), ((), "value", 5), ((1,), "alpha", 5))
    assert marked(page, TRICKY, answers)[1].startswith("At node 1:")
    click(page, "#check")
    assert read(page, "verdict") == ["Mistake 2 of 2"]
    type_in(page, "3⎋c")
    assert read(page, "verdict") == ["Mistake 1 of 1"]


def test_extra_turns_fractions_long_numbers_and_names_make_a_quiz(visit):
    big = 10**17
    page = visit(quiz_page(f'"</script>"(MAX(1/3, -0.25), "a_1 & 50%"({big + 1}, {big}))'))
    assert texts(page, "#sheet .move:not(:empty)")[::4] == ["</script>", "a_1 & 50%"]
    assert texts(page, "#sheet .leaf .value") == ["1/3", "−0.25", f"{big + 1}", f"{big}"]
    page.keyboard.type(f"-oo\noo\n-oo\noo\n\n\n1/3\n2/6\noo\n\n\n{big + 1}\n{big}\n")
    assert read(page, "verdict") == ["Mistake 1 of 1"]
    type_in(page, f"{big}⎋c")
    assert read(page, "verdict") == ["All correct"]


def test_a_solution_that_shows_a_range_says_what_the_node_returns():
    steps = data_of(quiz_page("A(20, B(C(5, D(10, 1))))"))["search"]["steps"]
    said = {step["name"]: step["why"] for step in steps if step["kind"] == "return"}
    assert all("between 5 and 10. It returns 10" in said[name] for name in "BC")


def test_a_quiz_that_is_drawn_small_points_to_zoom(visit):
    assert "Zoom" not in read(visit(quiz_page([[1, 2], [3, 4]])), "advice")[0]
    assert "Zoom" in read(visit(quiz_page([[[1, 2, 3, 4]] * 4] * 6)), "advice")[0]


def test_a_quiz_and_its_solution_write_every_number_alike_and_in_full():
    data = data_of(quiz_page("[[1.0000002, 5], [1.0000001, 9], [1/3, 1234567.5]]"))
    for tree in data["quiz"], data["search"]:
        leaves = [node["given"] for node in tree["nodes"] if "given" in node]
        assert leaves == ["1.0000002", "5", "1.0000001", "9", "1/3", "1234567.5"]
    steps = data["search"]["steps"]
    rules = [step["rule"][0] for step in steps if "rule" in step]
    assert rules == ["α = 1.0000002 ≥ β = 1.0000001", "α = 1.0000002 ≥ β = 1/3"]
    assert "the value is 1.0000002," in steps[-1]["why"]


def test_a_node_that_is_only_named_root_is_labelled_as_the_sentences_call_it():
    data = data_of(quiz_page("A(1, root(2, 3))"))
    assert data["quiz"]["nodes"][2]["name"] == '"root"'
    assert [data[tree]["nodes"][2]["label"] for tree in ("quiz", "search")] == ['"root"'] * 2


def test_nothing_but_the_leaves_tells_two_quizzes_of_one_shape_apart(visit):
    trees = [[5, 6], [[1, 2], [3, 4]]], [[1, 2], [[6, 5], [3, 4]]]  # they are cut in other places
    seen_and_written = []
    for tree in trees:
        page = visit(quiz := quiz_page(tree))
        type_in(page, "-inf\n⎋c")  # an early check
        shown = page.evaluate(
            """() => {
                for (const it of document.querySelectorAll("script, .leaf .value")) it.remove();
                return document.documentElement.outerHTML;
            }"""
        )
        source = re.sub(r'json">"[A-Za-z0-9+/=]*"<', "", quiz.html())
        seen_and_written.append((shown, source))
    assert seen_and_written[0] == seen_and_written[1]


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        (5, "lone leaf"),
        ("MAX(1, CHANCE(2, 3))", "CHANCE"),
        ([1, inf], "finite"),
        ([[1] * 39] * 10, "400 nodes"),
        ([1] * 41, "40 children"),
        ("[" * 13 + "1" + "]" * 13, "12 plies"),
    ],
)
def test_what_cannot_be_a_quiz_is_refused(tree, reason):
    with pytest.raises(LazytreeError, match=reason):
        quiz_page(tree)


@pytest.mark.parametrize(
    ("tree", "size"),
    [
        ([[Fraction(1, 3)] * 39] * 9 + [[0] * 38], 400),
        ([1] * 40, 41),
        (read_nested("[" * 12 + "1" + "]" * 12), 13),
    ],
    ids=["nodes", "children", "plies"],
)
def test_a_quiz_at_a_limit_is_drawn_whole(tree, size):
    assert len(data_of(quiz_page(tree))["quiz"]["nodes"]) == size


def test_a_quiz_works_in_a_notebooks_frame_and_leaves_it_the_focus(visit):
    page = visit(in_a_notebook(quiz_page([1, 2])))
    frame = page.frame_locator("iframe")
    assert frame.locator("#verdict").text_content() == "root"
    assert page.evaluate("document.activeElement.tagName") == "BODY"
    frame.locator("#value").fill("1")
    frame.locator("#check").click()
    assert frame.locator("#verdict").text_content() == "Mistake 1 of 1"
    frame.locator("#solution").click()
    assert frame.locator("#why").is_visible()
