"""The step-through page, in real Chromium with no network."""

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
from lazytree.errors import LimitError
from lazytree.horizons import drop_symmetric
from lazytree.observe import compare, step_through
from tests.browser import find_chromium, launch
from tests.lazytree.checks import students
from tests.toys import MARKUP, Sneaky

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta()
OTHELLO = Board(), game_tree, prune(2), alphabeta(weighted_discs)
PROJECTOR, PHONE, SIDEWAYS = (1280, 720), (360, 640), (740, 360)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def show(browser, tmp_path):
    """Open a search's page. Any error on it, and any request that it makes, fails the test."""
    trouble, contexts = [], []

    def show(*search, size=PROJECTOR, scheme="light", **settings):
        step_through(*search, **settings).save(path := tmp_path / "page.html")
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, color_scheme=scheme, offline=True))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))
        page.goto(path.as_uri())
        return page

    yield show
    for context in contexts:
        context.close()
    assert trouble == []


def read(page, *ids):
    return [page.text_content(f"#{each}") for each in ids]


def seen(page, selector=""):
    return page.locator(f"#nodes .node{selector}:visible").count()


def step(page):
    return int(page.input_value("#slider"))


def slide(page, to):
    page.locator("#slider").fill(str(to))


def test_buttons_keys_and_the_slider_all_move_through_the_steps(show):
    page = show(*TEXTBOOK)
    for action, expected in [
        (lambda: page.keyboard.press("ArrowLeft"), 0),
        (lambda: page.keyboard.press("ArrowRight"), 1),
        (lambda: page.click("#forward"), 2),
        (lambda: page.keyboard.press("PageDown"), 3),
        (lambda: page.click("#back"), 2),
        (lambda: slide(page, 10), 10),
        (lambda: page.keyboard.press("ArrowLeft"), 9),  # once, though the slider has the focus
        (lambda: page.click("#next-cut"), 18),
        (lambda: page.keyboard.press("End"), 33),
        (lambda: page.keyboard.press("ArrowRight"), 33),
        (lambda: page.locator("#nodes .node").nth(1).click(), 2),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        action()
        assert (step(page), *read(page, "position")) == (expected, f"{expected + 1} / 34")


def test_play_runs_to_the_end_and_can_be_paused(show):
    page = show(*TEXTBOOK)
    page.clock.install()
    page.clock.pause_at("2999-01-01")
    page.click("#forward")
    page.keyboard.press("Space")
    page.clock.run_for(2000)
    page.click("#play")
    page.clock.run_for(3000)
    assert (step(page), *read(page, "play")) == (3, "Play")
    page.click("#play")
    page.clock.run_for(60_000)
    assert read(page, "kind", "play") == ["result", "Play"]


def test_the_cut_has_its_sentence_its_window_its_ghosts_and_its_counts(show):
    page = show(*TEXTBOOK)
    page.click("#next-cut")
    assert read(page, "why", "name", "window", "known") == [
        "MIN can hold this to 2, and MAX already has 3, so the other two moves are never built.",
        "1",
        "(3, 2)",
        "[−∞, 2]",
    ]
    assert page.locator("#nodes .ghost .value").all_text_contents() == ["4", "6"]
    assert read(page, "eager-built", "lazy-built", "lazy-evaluated") == ["13", "7", "4"]


def test_the_tree_grows_with_the_count_forwards_and_backwards(show):
    page = show(*TEXTBOOK)
    for at in [*range(34), *range(33, -1, -5)]:
        slide(page, at)
        assert [str(seen(page, ".searched"))] == read(page, "lazy-built")
    page.keyboard.press("Home")
    assert seen(page) == 1
    page.click("#outline")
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
        paths = page.locator("#board path[stroke-linecap]").all()
        return [path.get_attribute("d").count("M") for path in paths]

    assert discs() == [2, 2]
    slide(page, 2)
    assert (discs(), *read(page, "name")) == ([4, 1], "d3")


def test_no_meaning_rests_on_colour_alone(show):
    page = show(*TEXTBOOK)
    page.keyboard.press("End")

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{name}")

    assert style("#nodes .ghost .shape", "strokeDasharray") != "none"
    assert style("#nodes .searched .shape", "strokeDasharray") == "none"
    assert style("#edges .best .line", "strokeWidth") != style("#edges .ghost .line", "strokeWidth")
    assert page.locator("#edges .cross:visible").count() == 2
    max_shape, min_shape = (page.locator(f"#nodes .{side} .shape").first for side in ("max", "min"))
    assert max_shape.get_attribute("d").split("L")[0] != min_shape.get_attribute("d").split("L")[0]


def luminance(page, selector, name):
    colour = page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{name}")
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
        page.click("#theme")


@pytest.mark.parametrize("size", [PROJECTOR, (1024, 768), (1920, 1080), PHONE, SIDEWAYS], ids=str)
def test_everything_is_on_the_screen_at_once(show, size):
    page = show(Board(), game_tree, prune(3), alphabeta(weighted_discs), size=size)
    page.click("#next-cut")
    shown = ["#nodes .current", "#board", "#window", "#why", "#lazy-built", "#forward", "#slider"]
    for selector in shown:
        box = page.locator(selector).bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= size[0], selector
        assert 0 <= box["y"] < box["y"] + box["height"] <= size[1], selector
    assert page.locator("#why").evaluate("each => each.scrollHeight <= each.clientHeight + 2")


def test_a_large_tree_is_folded_says_so_and_keeps_few_nodes_on_the_page(show):
    page = show(Board(), game_tree, prune(7), alphabeta(weighted_discs))
    assert "over 600 nodes" in page.inner_text("#folding")
    for at in range(0, 8000, 1000):
        slide(page, at)
        assert seen(page, ".current") == 1
        assert page.locator("#nodes .node").count() < 100
    page.keyboard.press("End")
    assert read(page, "eager-built", "lazy-built") == ["65,005", "3,260"]
    assert seen(page, ".best") == 8


def test_a_search_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="limit of 20,000 boards"):
        step_through(Board(), game_tree, prune(9), alphabeta(weighted_discs))


@pytest.mark.parametrize(
    "search",
    [
        (5, from_nested, alphabeta()),
        (*TEXTBOOK[:2], students.alphabeta),
        ("MAX(5, CHANCE(MIN(4, −10), MAX(8, 9)))", from_nested, expectimax()),
        (tictactoe.Board.parse("XO./.X./..O"), game_tree, minimax()),
        (tictactoe.Board.parse("XO./.X./..O"), tuned(tictactoe.open_lines, depth=4)),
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
        page.click("#fold")


def test_markup_in_a_move_a_board_or_a_title_stays_text(show):
    page = show(Sneaky(), game_tree, alphabeta(), title=MARKUP[0])
    assert page.title() == page.text_content("h1") == MARKUP[0]
    assert read(page, "board") == [str(Sneaky())]
    page.keyboard.press("End")
    assert MARKUP[1] in page.locator("#nodes .move").all_text_contents()
    assert (page.evaluate("window.ran"), page.locator("script").count()) == (None, 2)


def test_it_works_in_a_notebooks_frame(browser):
    page = browser.new_page(offline=True)
    page.set_content(step_through(*TEXTBOOK)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#next-cut").click()
    assert "never built" in frame.locator("#why").text_content()
    page.close()
