"""How soon the app shows its first page, and how soon it answers a slider. Both are timed in Chromium."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import print_table
from playwright.sync_api import Browser, Page, sync_playwright

sys.path.append(str(Path(__file__).parents[1]))
from tests.app.driver import CHROMIUM, RunningApp, launch_browser

STARTS = 5
SLIDER_STEPS = 40

# From the key's press to the first frame drawn after the page has the answer, whose last line is its command.
_TIME_ONE_STEP = """() => {
    window.answered = new Promise((resolve) => addEventListener("keydown", (key) => {
        new MutationObserver((_, watcher) => {
            watcher.disconnect();
            requestAnimationFrame(() => resolve(performance.now() - key.timeStamp));
        }).observe(document.querySelector(".command code"), {characterData: true, childList: true, subtree: true});
    }, {once: true, capture: true}));
}"""


def first_page_seconds(browser: Browser, folder: Path) -> float:
    """From the command to a page that is drawn and connected, with nothing in the browser's cache."""
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        app = RunningApp(folder)
        try:
            page.goto(app.address)
            page.wait_for_function("window.did_handshake")
            page.get_by_role("button", name="Try the SMA example").wait_for()
            return time.perf_counter() - start
        finally:
            app.stop()


def slider_milliseconds(page: Page) -> list[float]:
    page.get_by_role("slider").first.focus()
    times = []
    for step in range(SLIDER_STEPS):
        page.wait_for_timeout(100)
        page.evaluate(_TIME_ONE_STEP)
        page.keyboard.press("ArrowRight" if step // 10 % 2 else "ArrowLeft")
        times.append(page.evaluate("window.answered"))
    return times


def what_if_times(browser: Browser, folder: Path) -> dict[str, list[float]]:
    """On the default model of the SMA example, with two targets."""
    app = RunningApp(folder)
    try:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(app.address)
        page.get_by_role("button", name="Try the SMA example").click()
        page.get_by_role("button", name="Fit the model").click()
        page.get_by_role("button", name="Try a mix").click()
        times = {"Slider": slider_milliseconds(page)}
        page.get_by_label("Specification", exact=True).click()
        page.get_by_role("option", name="MS-2, heavy traffic").click()
        page.get_by_text("probability of meeting").wait_for()
        return times | {"Slider, with a specification": slider_milliseconds(page)}
    finally:
        app.stop()


def main() -> None:
    if CHROMIUM is None:
        sys.exit("Install Chromium, and put it on PATH.")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_browser(playwright)
        starts = [first_page_seconds(browser, Path(folder)) for _ in range(STARTS)]
        rows = [("First page (s)", statistics.median(starts), max(starts), "≤ 3")]
        for name, times in what_if_times(browser, Path(folder)).items():
            rows.append((f"{name} (ms)", statistics.median(times), max(times), "≤ 100"))
    print_table(["App", "Median", "Slowest", "Bar"], rows)


if __name__ == "__main__":
    main()
