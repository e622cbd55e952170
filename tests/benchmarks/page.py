"""How smoothly the step-through page runs on a large search, in headless Chromium."""

import argparse
import sys
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright

from games.othello import Board, weighted_discs
from lazytree import Counts, alphabeta, game_tree, prune
from lazytree.observe import step_through, trace

sys.path.append(str(Path(__file__).parents[2]))
from tests.browser import launch

SEARCHES = [("", 4), ("f5d6c3d3c4f4f6f3e6", 5), ("", 8)]

# Each frame sets the slider as a user would. The time between frames takes in layout and paint.
FRAMES = """async ([frames, stride]) => {
    const slider = document.getElementById("slider");
    const times = [];
    for (let frame = 0; frame <= frames; frame++) {
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
        slider.value = (Math.floor(slider.max / 2) + frame * stride) % slider.max;
        slider.dispatchEvent(new Event("input"));
    }
    return times.slice(1).map((time, frame) => time - times[frame]);
}"""


def measure(browser, position, depth, frames, folder):
    search = Board.parse(position), game_tree, prune(depth), alphabeta(weighted_discs)
    start = perf_counter()
    step_through(*search).save(path := Path(folder, "page.html"))
    written = perf_counter()
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    page.goto(path.as_uri())
    print(
        f"{Counts.of(trace(*search)).built:,} boards, {page.evaluate('nodes.length'):,} nodes: "
        f"{path.stat().st_size / 1e6:.1f} MB, written in {written - start:.1f} s, opened in "
        f"{page.evaluate('performance.timing.loadEventEnd - performance.timeOrigin') / 1000:.1f} s"
    )
    if page.is_enabled("#fold") and page.get_attribute("#fold", "aria-pressed") == "true":
        page.click("#fold")  # the whole tree is the harder case
    idle = median(page.evaluate(FRAMES.replace("slider.dispatchEvent", "void "), [frames, 0]))
    for name, stride in ("stepping", 1), ("scrubbing", 137):
        times = page.evaluate(FRAMES, [frames, stride])
        middle, slow = median(times), quantiles(times, n=20)[-1]
        print(
            f"  {name:9} median {middle:.1f} ms ({middle / idle:.2f}× an idle frame), "
            f"95th percentile {slow:.1f} ms ({slow / idle:.2f}×)"
        )
    page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--searches", type=int, default=len(SEARCHES))
    options = parser.parse_args()
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = launch(playwright)
        for position, depth in SEARCHES[: options.searches]:
            measure(browser, position, depth, options.frames, folder)


if __name__ == "__main__":
    main()
