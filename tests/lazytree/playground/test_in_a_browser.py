"""The playground in real Chromium, served from a subfolder.

Python takes seconds to start, so most tests share one tab, and each works in a new file.
"""

import os
import re
import zlib
from base64 import urlsafe_b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from threading import Thread

import pytest

from lazytree.course import exercises
from lazytree.errors import LazytreeError
from lazytree.playground.site import fetched, pins, save, site
from tests.browser import find_browser, launch

api = pytest.importorskip("playwright.sync_api")
expect = api.expect

PATIENCE = 120_000  # milliseconds, which only a failure waits for
PASTE = """(element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


class Quietly(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has a site of each kind."""
    if not find_browser("chromium"):
        pytest.skip("Chromium is not installed")
    folder = tmp_path_factory.mktemp("host")
    try:
        save(folder / "class" / "offline", site(offline=True))
    except LazytreeError as error:
        if "cannot download" in str(error) and not os.environ.get("LAZYTREE_NETWORK"):
            pytest.skip(str(error))
        raise
    save(folder / "class" / "usual", site())
    return folder


@pytest.fixture(scope="module")
def host(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quietly, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/class"
        server.shutdown()


@pytest.fixture(scope="module")
def context(host):
    expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        size = {"width": 1024, "height": 768}
        context = launch(playwright).new_context(viewport=size, has_touch=True)
        context.set_default_timeout(PATIENCE)
        yield context


@pytest.fixture(scope="module")
def shared_tab(context, host):
    page = context.new_page()
    page.trouble = []
    page.on("pageerror", lambda error: page.trouble.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    ours = (f"{host}/offline/", "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(ours) or page.trouble.append(sent))
    page.goto(f"{host}/offline/")
    return page


@pytest.fixture
def page(shared_tab):
    """Any error on the page, and any request outside its folder, fails the test."""
    shared_tab.bring_to_front()
    shared_tab.click("#output-tab")
    shared_tab.click("#new")
    yield ready(shared_tab)
    trouble, shared_tab.trouble = shared_tab.trouble, []
    assert trouble == []


@pytest.fixture
def other_tab(context):
    """It reaches no CDN, unless the test answers for one."""
    with context.new_page() as page:
        page.route("https://**", lambda route: route.abort())
        yield page


def ready(page):
    expect(page.locator("#status")).to_have_text(re.compile("Ready|did not load"))
    assert page.inner_text("#status") == "Ready", page.inner_text("#output")
    return page


def paste(page, text, into="#editor"):
    page.locator(f"{into} .cm-content").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.locator(f"{into} .cm-content").evaluate(PASTE, text)


def run(page, code=None):
    if code:
        paste(page, code)
    page.click("#run")
    return ready(page).inner_text("#output")


def code_in(page):
    return "\n".join(page.locator("#editor .cm-line").all_text_contents())


def link_to(code):
    return f"#code={urlsafe_b64encode(zlib.compress(code.encode())).decode().rstrip('=')}"


def answer_for_the_cdn(page, spoiled=None):
    headers = {"Access-Control-Allow-Origin": "*"}
    for pin in pins():
        for name, body in fetched(pin).items():
            answer = {"body": body + b" " * (pin.name == spoiled), "headers": headers}
            answer["content_type"] = guess_type(name)[0]
            page.route(pin.public_address(name), partial(fulfil, answer))


def fulfil(answer, route):
    route.fulfill(**answer)


def test_an_example_runs_in_one_click_and_can_be_edited_and_stepped_through(page):
    page.select_option("#files", label="Alpha-beta on Othello")
    assert re.search(r"(?s)Move\s+d3.*Eager\s+73\s+Lazy\s+37", run(page))
    assert page.get_by_alt_text("The tree").evaluate("image => image.decode().then(() => 1)")
    paste(page, code_in(page).replace("prune(3)", "prune(4)"))
    assert re.search(r"Eager\s+317\s+Lazy\s+137", run(page))
    page.get_by_role("button", name="Step through this search").click()
    page.frame_locator("#steps iframe").get_by_role("button", name="Next cut").click()
    expect(page.frame_locator("#steps iframe").locator("#kind")).to_have_text("cut")
    page.click("#reset")
    assert "prune(3)" in code_in(page)


def test_what_the_course_imports_works_on_pyodide(page):
    page.select_option("#files", label="A law, tested by hypothesis")
    assert "The law held" in run(page)
    page.select_option("#files", label="A match between two depths")
    assert "Depth 2 scores 51% to 98%." in run(page)
    code = (
        "import tracemalloc, lazytree as t, lazytree.observe as o\ntracemalloc.start()\n"
        "next(o.trace([1, 2], t.from_nested, t.minimax())).kind\n"
        "tracemalloc.get_traced_memory()[1] > 0\ntracemalloc.stop()"
    )
    page.click("#new")
    assert run(page, code).split() == ["'build'", "True"]


def test_a_chapters_examples_can_be_pasted_into_the_editor_and_the_prompt(page):
    example = (
        ">>> def twice(n):\n...     return 2 * n\n>>> twice(None)\n"
        "Traceback (most recent call last):\nTypeError: ...\n>>> twice(4)\n8\n"
    )
    assert re.fullmatch(r"TypeError: unsupported .*\n8\n", run(page, example))
    paste(page, ">>> x = twice(10)\n>>> x + 1\n99\n", into="#prompt")
    page.keyboard.press("Enter")
    assert ready(page).locator("#output .printed").last.inner_text() == "21\n"
    page.keyboard.press("ArrowUp")
    expect(page.locator("#prompt")).to_contain_text("x = twice(10)")


def test_the_results_of_another_file_are_labelled(page):
    run(page, "1 + 1")
    name = page.inner_text("#name")
    page.click("#new")
    expect(page.locator("#stale")).to_have_text(f"This is from the last run, of {name}.")
    run(page)
    expect(page.locator("#stale")).to_be_hidden()


def test_an_error_points_at_the_students_line(page):
    assert "ZeroDivisionError" in run(page, "def f():\n    return 1 / 0\n\nf()\n")
    expect(page.locator("#editor .fault")).to_have_text("    return 1 / 0")
    page.get_by_role("button", name="Go to line 2").click()
    page.keyboard.type(".5")
    expect(page.locator("#editor .fault")).to_have_count(0)
    assert run(page) == "2.0\n"


def test_an_exercise_is_marked_afresh_at_each_check(page):
    page.evaluate("location.hash = 'exercise=1a'")
    expect(page.locator("#marks")).to_contain_text(exercises()[0].title)
    page.click("#check")
    expect(page.locator("#marks")).to_contain_text("ex01a_coins.py breaks a rule")
    paste(ready(page), exercises()[0].answer)
    page.keyboard.press("ControlOrMeta+Shift+Enter")
    expect(page.locator("#marks")).to_contain_text("ex01a_coins.py passes")
    expect(page.locator("#files option:checked")).to_contain_text("✓ 1a")


def test_an_endless_flood_of_output_is_cut_short_and_can_be_stopped(page):
    paste(page, "while True:\n    print('again')\n")
    page.click("#run")
    expect(page.locator("#output")).to_contain_text("The rest of the printed output is left out.")
    page.click("#stop")
    expect(page.locator("#output")).to_contain_text("Stopped.")
    assert run(page, "6 * 7") == "42\n"  # pressed while Python is starting again


def test_the_keyboard_can_indent_run_leave_the_editor_and_change_the_view(page):
    page.keyboard.type("if True:\npass\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("1 + 1")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator("#output")).to_have_text("2")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#run")).to_be_focused()
    page.locator("#output-tab").press("ArrowLeft")
    expect(page.locator("#play-tab")).to_be_focused()
    expect(page.locator("#board")).to_be_visible()


def test_every_view_fits_a_tablet_either_way_up(page):
    for width, height in (768, 1024), (1024, 768):
        page.set_viewport_size({"width": width, "height": height})
        for tab in page.get_by_role("tab").all():
            tab.tap()
            size = page.evaluate("(e => [e.scrollWidth, e.scrollHeight])(document.documentElement)")
            assert size == [width, height]
        for button in page.locator(".bar button:visible").all():
            expect(button).to_be_in_viewport(ratio=0.99)


def test_a_link_replaces_nothing_and_runs_only_when_run_is_pressed(page):
    code = "print('é → ran')\nplayer = lambda board: board.moves()[0]"
    paste(page, code)
    page.click("#share")
    link, mine = page.input_value("#link:visible"), page.input_value("#files")
    page.keyboard.press("Escape")
    paste(page, "mine = 1")
    page.goto(link)
    expect(page.locator("#locked")).to_be_visible()
    assert code_in(page) == code
    page.click("#play-tab")
    ready(page).click("#new-game")
    ready(page).click(".legal >> nth=0")
    expect(page.locator("#game-log")).to_contain_text("came from a link")
    assert "é → ran" not in page.text_content("#views")
    assert run(page).startswith("é → ran\n")
    page.click("#play-tab")
    page.click("#continue")
    expect(page.locator("#turn")).to_contain_text("The pipeline played c3")
    page.select_option("#files", mine)
    assert code_in(page) == "mine = 1"


@pytest.mark.parametrize("link", [link_to("x = 1")[:-4], link_to(" " * 10**7)], ids=["cut", "huge"])
def test_a_damaged_link_says_so(page, link):
    run(page, "1")
    before = code_in(page)
    page.evaluate("link => location.hash = link", link)
    expect(page.locator("#output")).to_contain_text("The link is damaged or too large")
    assert code_in(page) == before


MARKUP = """
import js, json
from pathlib import Path
from lazytree import alphabeta, from_nested
from lazytree.observe import step_through
script = "<script>top.postMessage('ran', '*')</script><img src=x onerror=top.postMessage(1,'*')>"
print(script, js.self.origin)
Path("a.svg").write_text(f"<svg xmlns='http://www.w3.org/2000/svg'>{script}</svg>")
step_through([1], from_nested, alphabeta(), title=script).save("a.html")
Path("a.html").write_text(Path("a.html").read_text().replace("<header>", f"<header>{script}"))
raise ValueError(script)
"""


def test_what_code_prints_and_draws_stays_text_or_a_picture(page):
    page.evaluate("() => { window.heard = []; onmessage = ({ data }) => heard.push(data) }")
    output = run(page, MARKUP)
    assert output.count("<script>top.postMessage") == 2
    assert "'*')> null\n" in output  # the worker has no origin, and so none of the host's storage
    assert page.locator("#output :is(script, svg, img:not([src^='data:']))").count() == 0
    page.click("#steps-tab")
    frame = page.frame_locator("#steps iframe")
    expect(frame.locator("h1")).to_contain_text("<script>")
    assert frame.locator("header script, img").count() == 0
    assert page.get_attribute("#steps iframe", "sandbox") == "allow-scripts"
    assert page.evaluate("heard") == []


def test_work_and_a_game_survive_a_reload_and_the_game_is_played_to_its_end(page):
    code = "from games.othello import disc_count\nfrom lazytree import *\n"
    code += "player = [game_tree, prune(1), alphabeta(disc_count)]"
    paste(page, code)
    page.click("#play-tab")
    ready(page).click("#new-game")
    ready(page).locator("#board [aria-label^=d3]").press("ArrowDown")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator("#turn")).to_contain_text("The pipeline played")
    expect(page.locator("#board [aria-label^=c4] .disc")).to_be_visible()
    board = ready(page).inner_html("#board .squares").replace('tabindex="0"', 'tabindex="-1"')

    page.reload()
    assert code_in(ready(page)) == code
    assert page.inner_html("#board .squares").replace('tabindex="0"', 'tabindex="-1"') == board
    choices = page.locator(".legal, #pass:visible, #turn:has-text('is over')")
    while choices.first.get_attribute("id") != "turn":
        choices.first.dispatch_event("click")
    black, white = (int(page.inner_text(f"#{side}-discs")) for side in ("black", "white"))
    assert (black, white) == (2, 46)
    assert page.inner_text("#turn") == "The game is over. The pipeline wins, 46 to 2."
    page.click("#take-back")
    expect(page.locator("#turn")).not_to_contain_text("is over")


def test_the_usual_site_loads_from_the_cdn_and_keeps_its_own_work(page, other_tab, host):
    paste(page, "in_the_other_folder = 1")
    answer_for_the_cdn(other_tab)
    other_tab.goto(f"{host}/usual/")
    expect(other_tab.locator("#progress")).to_be_visible()
    assert "Laziness saves 36 boards" in run(other_tab)
    assert other_tab.locator("optgroup[label='Your files']").count() == 0


@pytest.mark.parametrize(
    ("spoiled", "message"), [("crelt", "The editor did not load"), ("pyodide", "was expected")]
)
def test_a_file_that_the_cdn_has_changed_is_refused(other_tab, host, spoiled, message):
    answer_for_the_cdn(other_tab, spoiled)
    other_tab.goto(f"{host}/usual/")
    expect(other_tab.get_by_role("alert")).to_contain_text(message)


def test_a_link_stays_locked_after_a_reload(other_tab, host):
    other_tab.route("**/*.wasm", lambda route: route.abort())  # which spares starting Python
    other_tab.goto(f"{host}/offline/{link_to('x = 1')}&exercise=1a")
    expect(other_tab.locator("#locked")).to_be_visible()
    other_tab.reload()
    expect(other_tab.locator("#locked")).to_be_visible()
    expect(other_tab.locator("#check")).to_be_disabled()


def test_two_tabs_on_one_file_keep_each_others_changes(page, other_tab, host):
    paste(page, "first = 1")
    other_tab.route("**/*.wasm", lambda route: route.abort())
    other_tab.goto(f"{host}/offline/")
    expect(other_tab.locator("#editor .cm-content")).to_have_text("first = 1")
    paste(other_tab, "second = 2")
    expect(page.locator("#editor .cm-content")).to_have_text("second = 2")


def test_a_browser_that_stores_nothing_warns_of_it(other_tab, host):
    other_tab.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    other_tab.route("**/*.wasm", lambda route: route.abort())
    other_tab.goto(f"{host}/offline/")
    expect(other_tab.locator("#unsaved")).to_be_visible()
    expect(other_tab.locator("#editor .cm-content")).to_be_visible()


def test_a_page_opened_as_a_file_says_how_to_serve_it(other_tab, folder):
    other_tab.goto((folder / "class" / "offline" / "index.html").as_uri())
    expect(other_tab.get_by_text("python -m http.server")).to_be_visible()
