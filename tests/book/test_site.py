"""The book as readers get it, in a real browser."""

import csv
import io
import os
import re
import sys
import zipfile
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from unittest import mock

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from multimind.book import build, chapters
from multimind.book.execute import provenance
from multimind.book.handout import WHEEL
from multimind.book.pdf import write_pdfs
from multimind.paths import HOME

pytestmark = pytest.mark.slow
LESSONS = {name: each.title for name, each in chapters().items() if each.title[0].isdigit()}
PAGES = ["index", *list(chapters())[1:], *(page.stem for page in HOME.glob("notebooks/*.md"))]
PAGES.sort()
VIEWS = [(1400, "light"), (390, "dark"), (1400, "dark"), (390, "light")]
# The pages share one theme, so each takes one view unless all four are asked for.
SEEN = [
    (name, *view)
    for number, name in enumerate(PAGES)
    for view in (VIEWS if os.environ.get("MULTIMIND_THOROUGH") else [VIEWS[number % 4]])
]
AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """With MULTIMIND_CHECK, the build also recomputes a sample of the rows that need a corpus."""
    with mock.patch.dict(os.environ, MULTIMIND_CHECK="1"):
        return build(out=tmp_path_factory.mktemp("book")).parent


@pytest.fixture
def page(site, browser):
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert faults == []


def test_no_recorded_result_is_stale_or_recomputed(site):
    notes = [n for f in site.glob("notebooks/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    assert [text for kind, text in notes if kind != "recorded"] == []
    used = {text.split()[2].strip(",") for _, text in notes}
    assert used == {file.stem for file in (HOME / "data/results").glob("*.json")}


def test_the_findings_that_the_first_pages_quote_are_the_chapters_own(site):
    quoted = sorted(HOME.glob("data/results/findings/*.csv"))
    assert len(quoted) > 6
    for file in quoted:
        now, then = map(pd.read_csv, (site.parent / file.relative_to(HOME), file))
        tested = then.holm.notna()  # other figures may come from a live run, which rounding moves
        pd.testing.assert_frame_equal(now[tested], then[tested], rtol=2e-3, atol=1e-6)


def test_the_readmes_scorecard_is_the_books(site):
    def plain(cell):
        return " ".join(unescape(re.sub(r"<[^>]*>|[`*]", "", cell)).split())

    page, readme = (
        (folder / name).read_text("utf-8")
        for folder, name in [(site, "scorecard.html"), (HOME, "README.md")]
    )
    books = [
        list(map(plain, re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.S)))
        for row in page.split("<tr")
    ]
    lines = readme.split("## Scorecard")[1].split("\n## ")[0].splitlines()
    rows = [list(map(plain, line.split("|")[1:-1])) for line in lines if line.startswith("| ")]
    assert len(rows) > 4 and [row for row in rows if row not in books] == []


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
    page.keyboard.type("zzz(such")
    expect(page.locator("dialog")).to_contain_text("Nothing found")
    page.locator("dialog input").fill("regret positions")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("mcts.html#how-far-from-the-best"))


def test_a_chapters_subject_or_a_term_finds_its_place_first(page):
    subjects = {title.split(". ", 1)[1].split(":")[0]: name for name, title in LESSONS.items()}
    wanted = {word: f"{name}.html" for word, name in (subjects | {n: n for n in LESSONS}).items()}
    wanted |= {"theory-of-mind": "theory.html", "UCT": "glossary.html#uct"}
    wanted |= {"Holm": "glossary.html#holms-method", "self-attention": "glossary.html#attention"}
    wanted |= {
        "power calculator": "significance.html#the-power-calculator",
        "slides": "slides.html",
    }
    wanted |= {"statement pad": "mcts.html#can-you-beat-the-search"}
    wanted |= {"tree film": "mcts.html#where-the-budget-goes"}
    terms = re.findall("^## (.+)", (HOME / "notebooks/glossary.md").read_text("utf-8"), re.M)
    chapter_of = {word.lower().removesuffix("s"): place for word, place in wanted.items()}
    for term in terms:  # a term that has a chapter to itself leads there
        anchor = re.sub(r"\W+", "-", term.lower().replace("'", ""))
        wanted[term] = chapter_of.get(term.lower().removesuffix("s"), f"glossary.html#{anchor}")
    page.keyboard.press("/")
    page.locator("dialog input").fill("a word, so that the index loads")
    expect(page.locator("dialog div > *").first).to_be_visible()
    first = "words => words.map(word => search(word)[0]?.getAttribute('href'))"
    assert dict(zip(wanted, page.evaluate(first, list(wanted)), strict=True)) == wanted


def test_no_page_shows_raw_output_or_an_overturned_conclusion(site):
    for file in site.glob("*.html"):
        html = file.read_text("utf-8")
        assert not re.search(
            r'class="output">(\[?Text\(|&lt;[A-Z]|&lt;\w+\.|Report\()|provenance stale', html
        ), file
        ids = re.findall(r' id="([^"]+)"', html)
        assert len(ids) == len(set(ids)), file
    assert "glossary.html#theory-of-mind" in (site / "index.html").read_text("utf-8")
    assert all("glossary.html#" in (site / f"{name}.html").read_text("utf-8") for name in LESSONS)


def test_a_download_is_a_file_even_with_no_server(page, site):
    page.goto((site / "mcts.html").as_uri())
    for link, name in [("Download the", "09_mcts"), ("Without", "09_mcts-student")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert download.value.suggested_filename == f"{name}.ipynb"
        text = download.value.path().read_text("utf-8")
        assert "](./" not in text and ("**Solution**" in text) == (link != "Without")


def test_a_table_can_be_taken_as_numbers(site):
    with open(site / "tables/listener-1.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["nothing", *["0.25"] * 5]


def test_the_book_and_the_slides_are_printed(site, browser):
    book, slides = (PdfReader(file).pages for file in write_pdfs(site))
    contents = re.findall(r"^(\d+\.) .*?(\d+)$", book[1].extract_text(), re.M)
    assert len(contents) == len(LESSONS)
    for chapter, page in contents:
        assert book[int(page) - 1].extract_text().startswith(f"{page}\n{chapter}")
    assert len(slides) == (site / "slides.html").read_text("utf-8").count('class="slide"')


@pytest.mark.parametrize("width, height", [(1280, 720), (390, 700)])
def test_every_slide_is_seen_whole_while_presenting(page, site, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto((site / "slides.html").as_uri())
    page.get_by_role("button", name="Present").click()
    for number in range(1, (count := page.locator(".slide").count()) + 1):
        expect(page.locator("#place")).to_have_text(f"{number} of {count}")
        expect(page.locator("h2:visible")).to_be_in_viewport(ratio=0.99)
        content = page.locator(":is(li, figure, multimind-replay, multimind-toy):visible")
        expect(content.first).to_be_in_viewport(ratio=0.5)
        if number % 2:
            page.keyboard.press("ArrowRight")
        else:
            page.get_by_role("button", name="Next slide").click()
    note = page.get_by_text("everyone has agreed to")
    expect(note).to_be_hidden()
    page.keyboard.press("n")
    expect(note).to_be_in_viewport()
    page.get_by_role("button", name="Leave").click()
    expect(page.locator("h1")).to_be_visible()


def test_stepping_through_a_replay(page, site):
    page.get_by_role("button", name="Next").click()
    expect(page.locator("multimind-replay")).to_contain_text("Ann lies")
    page.goto((site / "slides.html").as_uri())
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
    page.click("#contents a[href='theory.html']")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("pre.code:visible").count() > 3
    page.get_by_role("button", name="Hide all code").click()
    expect(page.locator("pre.code:visible")).to_have_count(0)


@pytest.mark.parametrize("name, width, theme", SEEN)
def test_every_page_fits_and_is_accessible(page, site, name, width, theme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme)
    page.goto((site / f"{name}.html").as_uri())
    page.locator(".more, .solution").evaluate_all("all => all.forEach(fold => fold.open = true)")
    for _ in range(3):  # a table is measured in one frame, and fitted in the next
        page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    cut_off = (
        "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText)"
    )
    assert page.locator(".equation > div, .wide").evaluate_all(cut_off) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert not re.search(
        r"\bnan\b|\{eval\}", " ".join(page.locator("main p, td").all_inner_texts())
    )
    loaded = re.findall(r'src="(?!data:)([^"]+)"', (site / f"{name}.html").read_text("utf-8"))
    assert sum((site / file).stat().st_size for file in {*loaded, f"{name}.html", "book.css"}) < 2e6
    if not AXE.exists():
        pytest.skip("needs axe-core, which `make test-all` installs")
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []
    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.click("#menu")
    expect(page.locator("#contents [aria-current]")).to_be_visible()


def test_the_site_works_under_a_sub_path(browser, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        page, replies = browser.new_page(), []
        page.on("response", lambda reply: replies.append((reply.status, "/html/" in reply.url)))
        page.goto(f"http://127.0.0.1:{server.server_port}/html/")
        page.click("#contents a[href='theory.html']")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the").click()
        cells = nbformat.read(download.value.path(), 4).cells
        [address] = re.findall('SITE = "(.+?)"', "".join(cell.source for cell in cells))
        assert page.request.head(address + WHEEL).ok and address.endswith("/html/")
        server.shutdown()
    assert len(replies) > 5 and set(replies) <= {(200, True), (304, True)}


def test_the_things_to_try_need_no_kernel(page, site):
    page.goto((site / "mcts.html").as_uri())
    pad, film = (page.get_by_role("region", name=name) for name in ("Compose", "Watch the tree"))
    start = pad.locator("td").all_inner_texts()
    pad.locator("select").first.select_option(label="claims Werewolf")
    assert pad.locator("td").all_inner_texts() != start
    expect(pad).to_contain_text("Can you go lower?")
    pad.locator("select").first.select_option(label="claims Seer")
    pad.locator("select").last.select_option(label="Dee is Werewolf")
    expect(pad).to_contain_text("You have beaten it!")
    film.get_by_role("slider").press("Home")
    expect(film.locator("circle")).to_have_count(1)
    film.get_by_role("button", name="Play").click()
    expect(film).to_contain_text("After 500 statements", timeout=60_000)
    page.goto((site / "significance.html").as_uri())
    calculator = page.get_by_role("region", name="Power calculator")
    expect(calculator).to_contain_text("59% of the time. For 80% it needs 692 games")
    calculator.get_by_role("slider").last.fill("0.5")
    expect(calculator).to_contain_text("needs 346 games")
    calculator.get_by_role("spinbutton").first.fill("99")
    expect(calculator).to_contain_text("ten games an arm are enough")


def unpacked(file):
    """A file's bytes, or those of all that an archive holds, at any depth."""
    if not file.name.endswith((".zip", ".whl")):
        return [file.read_bytes()]
    archive = zipfile.ZipFile(io.BytesIO(file.read_bytes()))
    inside = [zipfile.Path(archive, name) for name in archive.namelist() if name[-1] != "/"]
    return [part for each in inside for part in unpacked(each)]


def test_solutions_are_folded_and_right_and_the_assignments_have_none(site):
    for name in LESSONS:
        html = (site / f"{name}.html").read_text("utf-8")
        assert html.count('<details class="note solution">') >= 3, name
        assert "Correct." in html and "Not yet" not in html, name
    published = [part for file in site.rglob("*.*") if file.is_file() for part in unpacked(file)]
    for name, secret in [
        ("hidden/quizzes.md", b"A common slip"),
        ("assignment1.py", b"Give the point"),
    ]:
        assert secret in (HOME / "assignments" / name).read_bytes()
        assert not any(secret in part for part in published), name
    assert len(list(site.glob("students/assignment*.ipynb"))) == 4


def test_players_text_stays_text_in_a_replay(page, run, tmp_path):
    text = '</script><img src=x onerror="console.error(1)"> & {{ 1 }}'
    (tmp_path / "a.txt").write_text(f"Ann: {text}\nB<i>o: Hi.\nCy: Ho.")
    assert run("replay", tmp_path / "a.txt", "--html", tmp_path / "a.html")[0] == 0
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("button", name="Next").click()
    expect(page.locator("li.now")).to_contain_text(text)
    expect(page.locator("img, i")).to_have_count(0)
