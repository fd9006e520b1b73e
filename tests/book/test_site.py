"""The book as readers get it, in a real browser."""

import os
import re
import shutil
from html import unescape
from unittest import mock

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from multimind.book import build, chapters
from multimind.book.execute import provenance
from multimind.paths import HOME

pytestmark = pytest.mark.slow
PAGES = ["index", *list(chapters())[1:]]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """With MULTIMIND_CHECK, the build also recomputes a sample of the rows that need a corpus."""
    with mock.patch.dict(os.environ, MULTIMIND_CHECK="1"):
        return build(out=tmp_path_factory.mktemp("book")).parent


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
    if not path:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(site, browser):
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert faults == []


def test_no_recorded_result_is_stale_or_recomputed(site):
    notes = [n for f in site.glob("notebooks/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    assert [text for kind, text in notes if kind != "recorded"] == []
    assert len(notes) == len(list((HOME / "data/results").glob("*.json")))


def test_links_lead_somewhere_and_no_path_is_published(site):
    for file in site.glob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!https:|data:)([^"]+)"', file.read_text("utf-8")):
            name, _, anchor = unescape(link).partition("#")
            target = site / name if name else file
            assert target.is_file(), (file.name, link)
            assert not anchor or f'id="{anchor}"' in target.read_text("utf-8"), (file.name, link)
    for file in [*site.glob("*.html"), *site.glob("notebooks/*")]:
        assert not any(str(path) in file.read_text("utf-8") for path in (HOME, site.parent)), file


def test_search(page):
    page.keyboard.press("/")
    page.keyboard.type("no(such")
    expect(page.locator("dialog")).to_contain_text("Nothing found")
    page.locator("dialog input").fill("regret optimum")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("planner.html#how-far-from-the-best"))


def test_stepping_through_a_replay(page):
    replay = page.locator("multimind-replay")
    start = replay.locator("td").all_inner_texts()
    for _ in range(6):
        replay.get_by_role("button", name="Next").click()
    expect(replay.locator("li:visible")).to_have_count(6)
    assert replay.locator("td").all_inner_texts() != start
    expect(replay.locator(".ending")).to_be_empty()
    replay.get_by_label("Show true roles").check()
    expect(replay.locator(".ending")).to_contain_text("multimind")
    replay.get_by_role("slider").press("End")
    expect(replay.locator(".ending")).to_contain_text("Voted out")


def test_the_theme_lasts_and_code_folds(page):
    page.click("#theme")
    page.click("a[rel=next]")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("pre.code:visible").count() > 3
    page.get_by_role("button", name="Hide all code").click()
    expect(page.locator("pre.code:visible")).to_have_count(0)


@pytest.mark.parametrize("name", PAGES)
def test_every_page_fits_a_phone(page, site, name):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((site / f"{name}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert not re.search(
        r"\bnan\b|\{eval\}", " ".join(page.locator("main p, td").all_inner_texts())
    )
    page.click("#menu")
    expect(page.locator("#contents [aria-current]")).to_be_visible()


def test_players_text_stays_text_in_a_replay(page, run, tmp_path):
    text = '</script><img src=x onerror="console.error(1)"> & {{ 1 }}'
    (tmp_path / "a.txt").write_text(f"Ann: {text}\nB<i>o: Hi.\nCy: Ho.")
    assert run("replay", tmp_path / "a.txt", "--html", tmp_path / "a.html")[0] == 0
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("button", name="Next").click()
    expect(page.locator("li.now")).to_contain_text(text)
    expect(page.locator("img, i")).to_have_count(0)
