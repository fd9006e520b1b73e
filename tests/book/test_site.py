"""The book as readers get it, in a real browser."""

import csv
import io
import os
import re
import shutil
import sys
import zipfile
from collections import Counter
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
from multimind.book.packages import is_fetched
from multimind.book.pdf import write_pdfs
from multimind.book.runtime import write_runtime
from multimind.book.serving import site_server
from multimind.paths import HOME

pytestmark = pytest.mark.slow
LESSONS = {name: each.title for name, each in chapters().items() if each.title[0].isdigit()}
PAGES = ["index", *list(chapters())[1:], *(page.stem for page in HOME.glob("notebooks/*.md"))]
PAGES.sort()
VIEWS = [(1300, "light"), (390, "dark"), (1300, "dark"), (390, "light")]
# The pages share one theme, so each takes one view unless all four are asked for.
SEEN = [
    (name, *view)
    for number, name in enumerate(PAGES)
    for view in (VIEWS if os.environ.get("MULTIMIND_THOROUGH") else [VIEWS[number % 4]])
]
AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
LECTURES = sorted(file.stem for file in HOME.glob("notebooks/lectures/*.md"))
PATIENCE = 90_000  # for Python to start in the page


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


@pytest.fixture(scope="module")
def address(site):
    """The site, served under a sub-path."""
    if not is_fetched():
        pytest.skip("needs Python for the browser: run `multimind runtime`")
    with site_server(site.parent) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"{server.address}html/"
        server.shutdown()


@pytest.fixture
def reader(address, browser):
    """A page that may ask only the site for anything. It keeps the `requests`."""
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        page, faults = context.new_page(), []
        page.requests = []
        page.on("pageerror", lambda error: faults.append(error))
        context.on("request", lambda request: page.requests.append(request.url))
        yield page
    assert faults == [url for url in page.requests if not url.startswith(address)] == []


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


def test_a_match_in_a_solution_is_unfolded(page):
    page.keyboard.press("/")
    page.locator("dialog input").fill("rock paper scissors ladder luck")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That is luck.")).to_be_in_viewport()


def test_the_search_recovers_from_an_index_that_did_not_load(browser, site):
    with browser.new_page() as page:
        page.route("**/search-index.js", lambda route: route.abort())
        page.goto((site / "index.html").as_uri())
        page.keyboard.press("/")
        page.keyboard.type("UCT")
        expect(page.locator("dialog")).to_contain_text("could not be loaded")
        page.unroute("**/search-index.js")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("glossary.html#uct"))


def test_a_chapters_subject_or_a_term_finds_its_place_first(page):
    subjects = {title.split(". ", 1)[1].split(":")[0]: name for name, title in LESSONS.items()}
    wanted = {word: f"{name}.html" for word, name in (subjects | {n: n for n in LESSONS}).items()}
    wanted |= {"theory-of-mind": "theory.html", "UCT": "glossary.html#uct"}
    wanted |= {"Holm": "glossary.html#holms-method", "self-attention": "glossary.html#attention"}
    wanted |= {
        "power calculator": "significance.html#the-power-calculator",
        "lectures": "slides.html",
    }
    wanted |= {"statement pad": "mcts.html#can-you-beat-the-search"}
    wanted |= {"Holm-Bonferroni": "significance.html#counting-what-we-tried"}
    wanted |= {"watch the tree grow": "mcts.html#where-the-budget-goes"}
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
    lectures = "".join((site / f"{name}.html").read_text("utf-8") for name in LECTURES)
    assert len(slides) == lectures.count('<section class="slide')
    assert "The marble goes to" in slides[1].extract_text()


@pytest.mark.parametrize("name", LECTURES)
def test_every_slide_is_whole_and_has_notes(page, site, address, name):
    """The lectures share one theme, so half are seen wide, and half on an upright phone."""
    width, height = (390, 700) if LECTURES.index(name) % 2 else (1280, 720)
    page.set_viewport_size({"width": width, "height": height})
    page.goto((site / f"{name}.html").as_uri())
    expect(page.get_by_role("button", name="presenter")).to_be_visible()
    assert page.locator(".fit aside").all_text_contents() == []  # each tells of a missing piece
    assert all(page.locator(".notes").all_text_contents())
    assert page.locator(".question").count() >= 2 and page.locator(".fragment").count() >= 2
    faults = """() => Reveal.getSlides().flatMap((slide, number) => {
        Reveal.slide(number);
        const box = slide.firstElementChild, { right, bottom } = box.getBoundingClientRect();
        const fits = right <= innerWidth && bottom <= innerHeight && box.style.zoom > 0.55;
        return fits && box.scrollWidth <= box.clientWidth + 1 ? [] : [box.innerText];
    })"""
    assert page.evaluate(faults) == []


def test_presenting_by_keys_with_notes_on_another_screen(reader, address):
    reader.goto(f"{address}lecture7.html")
    with reader.expect_popup() as opened:
        reader.get_by_role("button", name="presenter").click()
    reader.keyboard.press("ArrowRight")
    expect(reader.get_by_text("is this plan any good?").first).to_be_in_viewport()
    expect(opened.value.get_by_text("toss a coin eight times")).to_be_visible(timeout=PATIENCE)
    expect(reader.locator(".slide").get_by_text("toss a coin eight times")).to_be_hidden()
    opened.value.close()
    title = reader.locator(".present h2")
    reader.evaluate("Reveal.slide(9)")
    reader.get_by_role("spinbutton").first.press("ArrowLeft")
    expect(reader).to_have_url(re.compile(r"#/9$"))
    reader.reload()
    expect(title).to_have_text("The power calculator#")


def test_presenting_by_touch_on_an_upright_phone(browser, address):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(f"{address}lecture2.html")
        page.get_by_role("button", name="next slide").tap()
        question = page.locator(".slide").get_by_text("How likely is she now?")
        expect(question).to_be_in_viewport(ratio=1)
        assert question.bounding_box()["height"] > 20
        finger = context.new_cdp_session(page)
        for kind, places in [("Start", [300]), ("Move", [200]), ("Move", [100]), ("End", [])]:
            points = [{"x": x, "y": 450} for x in places]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(page.locator(".present figure")).to_be_in_viewport(ratio=0.99)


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
    page.wait_for_load_state()
    assert page.locator("pre.code:visible").count() > 3
    page.get_by_role("button", name="Hide all code").click()
    expect(page.locator("pre.code:visible")).to_have_count(0)
    page.locator(".solution > summary").first.click()
    expect(page.locator("pre.code:visible")).to_contain_text("The model wrongly says")


def serious_faults(page):
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in serious]


@pytest.mark.parametrize("name, width, theme", SEEN)
def test_every_page_fits_and_is_accessible(page, site, name, width, theme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme)
    page.goto((site / f"{name}.html").as_uri())
    page.locator(".more, .solution, .fold").evaluate_all(
        "all => all.forEach(fold => fold.open = true)"
    )
    for _ in range(3):  # a table is measured in one frame, and fitted in the next
        page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    cut_off = (
        "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText)"
    )
    boxes = ".equation > div, .wide" + (", pre" if width > 1000 else "")
    assert page.locator(boxes).evaluate_all(cut_off) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert not re.search(
        r"\bnan\b|\{eval\}", " ".join(page.locator("main p, td").all_inner_texts())
    )
    loaded = re.findall(r'src="(?!data:)([^"]+)"', (site / f"{name}.html").read_text("utf-8"))
    assert sum((site / file).stat().st_size for file in {*loaded, f"{name}.html", "book.css"}) < 2e6
    if not AXE.exists():
        pytest.skip("needs axe-core, which `make test-all` installs")
    assert serious_faults(page) == []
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


def write(cell, code):
    cell.get_by_role("textbox").click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def output_of(cell, ending="Done"):
    cell.get_by_role("button", name="Run").click()
    expect(cell.get_by_role("status")).to_have_text(re.compile("Done|failed"), timeout=PATIENCE)
    output = cell.locator(".yours").text_content()
    assert ending in cell.get_by_role("status").inner_text(), output
    return output


def test_an_exercise_is_solved_in_the_page_and_survives_a_reload(reader, address):
    reader.goto(f"{address}listener.html")
    cell = reader.locator(".live-cell:visible", has_text="def posterior(")
    write(cell, "def posterior(prior, likelihood):")
    reader.keyboard.type("\nreturn prior * likelihood / 1")  # the editor indents it
    reader.keyboard.insert_text("\ncheck(posterior)")
    assert not any("pyodide" in url for url in reader.requests)
    assert "make the weights sum to one" in output_of(cell)
    expect(cell.get_by_role("log")).to_be_in_viewport()
    answer = "def posterior(p, q):\n    return p * q / (p @ q)\ncheck(posterior)"
    write(cell, answer)
    reader.keyboard.press("Shift+Enter")
    expect(cell.get_by_role("log")).to_have_text("Correct.")
    reader.reload()
    expect(cell.get_by_role("textbox")).to_have_text(answer, use_inner_text=True)
    cell.get_by_role("button", name="Reset").click()
    expect(cell.get_by_role("textbox")).to_contain_text("return ...")
    reader.reload()
    expect(cell.get_by_role("textbox")).to_contain_text("return ...")


def test_a_loop_is_stopped_and_an_edit_reaches_the_cells_below(reader, address):
    reader.set_viewport_size({"width": 390, "height": 700})
    reader.goto(f"{address}theory.html")
    above, below = (
        reader.locator(f"#{reader.locator('.live-cell', has_text=text).get_attribute('id')}")
        for text in ("def softmax(", "def step_chances(")
    )
    write(above, "print('<b>begun</b>')\nwhile True: pass")
    above.get_by_role("button", name="Run").click()
    expect(above.get_by_role("log")).to_have_text("<b>begun</b>", timeout=PATIENCE)
    above.get_by_role("button", name="Stop").click()
    expect(above.get_by_role("status")).to_have_text("Stopped.")
    write(above, "def softmax(scores):\n    return np.array([0.25, 0.75])")
    assert "right: [0.25 0.75]" in output_of(below)
    expect(below.get_by_text("[0.88 0.12]")).to_be_hidden()
    write(above, "pd.Series([1])")
    assert "This needs pandas" in output_of(above, "failed")
    above.get_by_role("button", name="Reset").click()
    expect(above.locator(".output:visible")).to_have_text("[0.88 0.12]")
    assert "right: [0.88 0.12]" in output_of(below)
    assert reader.evaluate("document.documentElement.scrollWidth") == 390
    if AXE.exists():
        assert serious_faults(reader) == []


def test_the_chapters_cells_give_the_books_output_in_the_page(reader, address, page, site):
    """One page's Python runs every chapter's cells, since starting it is what takes the time."""

    def shape(text, name):  # the browser rounds otherwise, and a search may then choose otherwise
        return text.count("\n") if name in ("mcts", "actor") else re.sub(r"\de-\d+", "0", text)

    listed = """() => {
        const chapter = JSON.parse(byId("cells").textContent);
        return chapter.filter(cell => cell.anchor).map(cell => [
            cell.original, cellsFor(cell, chapter),
            [...byId(cell.anchor).querySelectorAll(".output")].map(o => o.textContent).join("")]);
    }"""
    run = """cells => new Promise(done => {
        const output = make("pre"), tell = () => {};
        python.run({ output, tell, begin: tell, end: () => done(output.textContent) }, cells);
    })"""
    reader.goto(f"{address}theory.html")
    compared = Counter()
    for name in LESSONS:
        page.goto((site / f"{name}.html").as_uri())
        for source, cells, books in page.evaluate(listed):
            output = reader.evaluate(run, cells)
            if "check(" in source and not books:  # a blank to fill in
                assert output.startswith("Not yet"), source
            else:
                assert shape(output, name) == shape(books, name), source
                assert "Traceback" not in output and "This needs" not in output, source
                compared[name] += bool(books)
    assert sum(count >= 5 for count in compared.values()) >= 6


def test_a_page_says_why_it_cannot_run(reader, address, page, site, monkeypatch, tmp_path):
    monkeypatch.setenv("MULTIMIND_RUNTIME", str(tmp_path))
    bare = shutil.copytree(site, site / "bare", ignore=shutil.ignore_patterns("*.zip", "*.whl"))
    assert not write_runtime(bare)
    page.goto((site / "theory.html").as_uri())
    reader.goto(f"{address}bare/theory.html")
    for each, advice in [(page, "book --serve"), (reader, "multimind runtime")]:
        each.get_by_role("button", name="Run").first.click()
        expect(each.get_by_role("status").first).to_contain_text(advice)
    reader.goto(f"{address}bare/lecture1.html")
    expect(reader.get_by_text("To present this")).to_be_visible()
    expect(reader.get_by_text("Most three-year-olds")).to_be_visible()
    shutil.rmtree(bare)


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
        assert html.count('<details class="note solution"') >= 3, name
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
