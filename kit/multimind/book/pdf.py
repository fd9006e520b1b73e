"""The built site as two PDF files, the book and the slides, printed by a Chromium browser."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pypdf import PdfReader

from multimind.book.runtime import THEME
from multimind.errors import InputError

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge"]
BROWSERS += ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
BROWSERS += [r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"]
ONLY_ON_THE_SITE = ("play", "slides", "api")
PRINT_SECONDS = 600


def find_browser() -> str:
    names = [own] if (own := os.environ.get("MULTIMIND_BROWSER")) else BROWSERS
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise InputError("a PDF needs Chromium, Chrome or Edge: install one, or set MULTIMIND_BROWSER")


def write_pdfs(site: Path) -> Iterator[Path]:
    """Write the book and the slides beside the site's folder, and yield their paths."""
    index = (site / "index.html").read_text("utf-8")
    contents = _between(index, '<nav id="contents"[^>]*>', "</nav>")
    names = [n for n in re.findall(r'href="([^"]+)\.html"', contents) if n not in ONLY_ON_THE_SITE]
    for name in ONLY_ON_THE_SITE:
        contents = re.sub(f'<a href="{name}.html".*?</a>', "", contents)
    titles = {name: _between(_page(site, name), "<h1>", "</h1>") for name in names}
    cover = {"title": _between(index, 'class="brand"[^>]*>', "</a>")}
    cover["about"] = _between(index, 'name="description" content="', '"')
    pages = "".join(_for_paper(_page(site, name), name, names) for name in names)
    # Only printing tells where each chapter starts, so the book is printed twice.
    draft = _print(site, "book.pdf", body=pages, contents=_listed(contents, titles, {}), **cover)
    numbered = _listed(contents, titles, _first_pages(draft))
    yield _print(site, "book.pdf", body=pages, contents=numbered, **cover)
    lectures = [file.read_text("utf-8") for file in sorted(site.glob("lecture*.html"))]
    if slides := re.findall(r'<section class="slide.*?</aside></section>', "".join(lectures), re.S):
        yield _print(site, "slides.pdf", body=_for_paper("".join(slides), "", []), title="Slides")


def _listed(contents: str, titles: dict[str, str], numbers: dict[str, int]) -> str:
    return re.sub(
        r'<a href="([^"]+)\.html".*?</a>',
        lambda a: f'<a href="#{a[1]}"><span>{titles[a[1]]}</span>{numbers.get(a[1], "")}</a>',
        contents,
    )


def _first_pages(file: Path) -> dict[str, int]:
    """The number of the page on which each link's target lies."""
    book = PdfReader(file)
    return {
        name.removeprefix("/"): (book.get_destination_page_number(place) or 0) + 1
        for name, place in book.named_destinations.items()
    }


def _page(site: Path, name: str) -> str:
    page = (site / f"{name}.html").read_text("utf-8")
    return _between(page, '<article id="page">', "</article>")


def _between(html: str, start: str, end: str) -> str:
    if not (found := re.search(f"{start}(.*?){end}", html, re.S)):
        raise InputError("this site was built by an earlier release: run `multimind book` again")
    return found[1]


def _for_paper(html: str, name: str, names: list[str]) -> str:
    """A page's HTML with its folds open, and its links leading within the PDF or removed."""

    def link(found: re.Match[str]) -> str:
        file, _, anchor = found[1].partition("#")
        page = file.removesuffix(".html") or name
        if page not in names:
            return found[0] if file.startswith("http") else ""
        return f' href="#{page}-{anchor}"' if anchor else f' href="#{page}"'

    html = re.sub(r' href="([^"]*)"', link, html.replace(' id="', f' id="{name}-'))
    html = re.sub(r'<details class="(more|note[^"]*)"( open)?', r'<details class="\1" open', html)
    return f'<article id="{name}">{html}</article>' if name else html


def _print(site: Path, name: str, **parts: str) -> Path:
    template = Environment(loader=FileSystemLoader(THEME)).get_template("paper.html")
    source = site / "paper.html"  # among the site's files, which it uses
    # A browser from a snap or a Flatpak has a /tmp of its own, so it works beside the site.
    beside = site.resolve().parent
    with tempfile.TemporaryDirectory(dir=beside, ignore_cleanup_errors=True) as folder:
        printed = Path(folder, name)
        command = [find_browser(), "--headless", f"--user-data-dir={folder}", "--no-first-run"]
        command += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command += ["--no-pdf-header-footer", "--generate-pdf-document-outline"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium's sandbox will not run as root
            command.append("--no-sandbox")
        command += [f"--print-to-pdf={printed}", source.resolve().as_uri()]
        source.write_text(template.render(parts), "utf-8")
        try:
            log = subprocess.run(command, capture_output=True, timeout=PRINT_SECONDS).stderr
        except subprocess.TimeoutExpired:
            log = b"it did not finish"
        finally:
            source.unlink()
        if not printed.exists():
            cause = log.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(
                f"{command[0]} printed no {name}: {cause}. If it is a snap, as on Ubuntu, build "
                "the book in a folder under your home that is not hidden"
            )
        return Path(shutil.move(printed, site.parent / name))
