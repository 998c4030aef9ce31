"""The report and the animation, in headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drawings import Drawing, outlines
from playwright.sync_api import sync_playwright

from support import CREDIT, IRIS, ROOT, ask, gate, run, write

BOOK = "x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n"
SEPALS = ("--classes", "setosa,versicolor", "--features", "1,2")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Fails the test if the page has an error, or asks for anything but itself."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("pageerror", lambda fault: faults.append(fault))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []


def show(page, *words):
    result = ask(*words, "--report", "report.html")
    page.goto(Path("report.html").absolute().as_uri())
    return result


def on_screen(page):
    return Drawing(page.evaluate("document.querySelector('#picture svg').outerHTML"))


def go_to(page, step):
    page.locator("#slider").fill(str(step))
    return on_screen(page)


def update_shown(page):
    found = re.match(r"Update ([\d,]+) of", page.inner_text("#caption"))
    return int(found[1].replace(",", "")) if found else None


def cells(page, table):
    rows = page.locator(f"#{table} tbody tr").all_inner_texts()
    return [row.split("\t") for row in rows]


@pytest.mark.parametrize(
    "options",
    [
        "--algorithm primal --scale auto",
        "--algorithm dual --rate 0.1",
        "--algorithm pocket --init 1,-1,-2",
        "--algorithm averaged --margin 30",
    ],
)
def test_the_line_follows_the_trace(page, options):
    trace = show(page, "train", IRIS, *SEPALS, *options.split(), "--trace")["trace"]
    rows = pd.read_csv(IRIS).iloc[:, :2].to_numpy()
    last = int(page.get_attribute("#slider", "max")) - 1
    lines_seen = 0
    for step in np.unique(np.linspace(1, last, 12, dtype=int)):
        picture = go_to(page, step)
        update = trace[update_shown(page) - 1]
        assert page.inner_text("#caption").endswith(f"row {update['row']}")
        assert np.all(abs(picture.values(picture.rings) - rows[update["row"] - 1]) < picture.pixel)
        (box,) = outlines(picture.all("box")[0])
        sides = set(picture.values(box) @ update["weights"] + update["bias"] > 0)
        assert len(picture.all("boundary")) == len(sides) - 1
        if len(sides) == 2:
            assert picture.distances(picture.line(), update["weights"], update["bias"]).max() < 0.3
            lines_seen += 1
    assert update is trace[-1]
    assert lines_seen >= 3


@pytest.mark.parametrize("options", ["--multiclass joint", "--multiclass ovr", "--kernel rbf"])
def test_the_regions_of_many_classes_follow_the_trace(page, options):
    words = "train", IRIS, "--features", "3,4", "--scale", "none", "--epochs", 5
    result = show(page, *words, *options.split(), "--trace", "-o", "model")
    picture = go_to(page, 20)
    (box,) = outlines(picture.all("box")[0])
    probes = np.random.default_rng(0).uniform(box.min(0), box.max(0), (1000, 2))
    places, rows = picture.values(probes), pd.read_csv(IRIS).iloc[:, 2:4].to_numpy()
    gamma = ask("show", "model").get("gamma")
    scores = {name: np.zeros(len(places)) for name in result["classes"]}
    for update in result["trace"][: 20 if "ovr" in options else 40]:
        row = rows[update["row"] - 1]
        product = np.exp(-gamma * ((places - row) ** 2).sum(1)) if gamma else places @ row + 1
        scores[update["class"]] += update["step"] * product
    colours = np.array([picture.legend[name][0] for name in scores])
    assert np.mean(picture.colours_at(probes) == colours[np.argmax([*scores.values()], 0)]) > 0.99


def test_the_arithmetic_is_the_manuals(page):
    show(page, "train", write("book.csv", BOOK), "--algorithm", "primal")
    go_to(page, 2)
    lines = page.locator("#arithmetic p").all_inner_texts()
    assert "\n    ".join(filter(None, lines)) in (ROOT / "docs/pictures.md").read_text()
    assert "w = (3, 3) − 1×(1, 1) = (2, 2)" in lines
    picture = go_to(page, 7)
    assert picture.line().sum(1) == pytest.approx(3, abs=0.01)


def test_buttons_and_keys(page):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    show(page, "train", write("book.csv", BOOK), "--algorithm", "primal")

    def step():
        return int(page.input_value("#slider"))

    assert step() == 8
    for key, expected in [("Home", 0), ("ArrowLeft", 0), ("ArrowRight", 1), ("End", 8)]:
        page.keyboard.press(key)
        assert step() == expected
    page.keyboard.press("Space")
    page.clock.run_for(2000)
    assert (update_shown(page), page.inner_text("#play")) == (2, "Pause")
    page.keyboard.press("Space")
    page.clock.run_for(2000)
    assert (update_shown(page), page.inner_text("#play")) == (2, "Play")
    for button, expected in [("#forward", 3), ("#forward", 4), ("#back", 3)]:
        page.click(button)
        assert update_shown(page) == expected
    page.focus("#slider")
    page.keyboard.press("ArrowRight")
    assert step() == 4
    page.click("#play")
    page.clock.run_for(60_000)
    assert (step(), page.inner_text("#play")) == (8, "Play")
    assert "0 of 3 rows misclassified" in page.inner_text("#caption")


def test_a_million_updates_are_sampled(page):
    xor = write("xor.csv", gate("0110"))
    show(page, "train", xor, "--algorithm", "primal", "--max-updates", 1_000_000)
    last = int(page.get_attribute("#slider", "max")) - 1
    assert f"Showing {last:,} of the 1,000,000 updates" in page.inner_text("body")
    go_to(page, last)
    assert update_shown(page) == 1_000_000
    assert os.path.getsize("report.html") < 2_000_000


@pytest.mark.parametrize("command", ["train", "cv"])
def test_the_tables_and_curves(page, command):
    training = ask("train", CREDIT, "-o", "model")
    result = show(page, command, CREDIT)
    confusion = (result if command == "cv" else ask("eval", "model", CREDIT))["confusion"]
    assert [[int(count) for count in row[1:3]] for row in cells(page, "confusion")] == confusion
    ranked = run("show", "model").stdout.split("if missing\n")[1].splitlines()[:12]
    assert [row[:2] for row in cells(page, "influence")] == [line.split()[:2] for line in ranked]
    for name in ("updates", "loss"):
        image = page.locator(f"svg[aria-label='{name} per epoch' i]")
        curve = Drawing(image.evaluate("svg => svg.outerHTML"))
        expected = training[f"{name}_per_epoch"]
        assert curve.line("curve")[:, 1] == pytest.approx(expected, abs=curve.pixel[1])
    assert page.locator("#slider").count() == 0


def test_names_stay_text_and_fit_a_narrow_screen(page):
    names = ["</script><b>x", "a<b&c", "</template>", "W" * 200]
    frame = pd.DataFrame({"</svg><b>": range(12), "M" * 200: [3, 1] * 6, "<b>": names * 3})
    frame.to_csv("<b>.csv", index=False)
    page.set_viewport_size({"width": 360, "height": 640})
    show(page, "train", "<b>.csv", "--algorithm", "primal", "--epochs", 3)
    picture = go_to(page, 1)
    assert 'class "</script><b>x"' in page.inner_text("#arithmetic")
    assert set(names[:3]) < set(picture.legend)
    assert set(names[:3]) < {row[0] for row in cells(page, "confusion")}
    assert page.locator("b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    spans = page.locator("#picture text").evaluate_all(
        "all => all.map(text => text.getBoundingClientRect()).flatMap(r => [r.left, r.right])"
    )
    assert 0 <= min(spans) < max(spans) <= 360


def test_ten_digits_stand_upright_and_fit_a_narrow_screen(page):
    page.set_viewport_size({"width": 360, "height": 640})
    show(page, "train", write("digits.csv", "".join(f"{i % 10},{i % 10}\n" for i in range(1500))))
    last = page.locator("#confusion thead span").last
    assert last.evaluate("name => getComputedStyle(name).writingMode") == "horizontal-tb"
    assert last.evaluate("name => name.getBoundingClientRect().right") <= 360 - 16


def test_the_animation_shows_one_update_at_a_time(page):
    words = "train", IRIS, *SEPALS, "--algorithm", "primal", "--scale", "auto", "--trace"
    trace = ask(*words, "--plot", "moving.svg", "--animate")["trace"]
    picture = Drawing(Path("moving.svg"))
    page.goto(Path("moving.svg").absolute().as_uri())
    for second, update in enumerate(trace, 1):
        (shown,) = page.evaluate(
            """time => {
                document.rootElement.pauseAnimations();
                document.rootElement.setCurrentTime(time);
                return [...document.querySelectorAll('.boundary')]
                    .filter(line => getComputedStyle(line).visibility == 'visible')
                    .map(line => ({d: line.getAttribute('d')}));
            }""",
            second + 0.5,
        )
        ends = picture.values(np.concatenate(outlines(shown)))
        assert picture.distances(ends, update["weights"], update["bias"]).max() < 0.3
