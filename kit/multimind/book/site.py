"""The site: a flat folder of pages with only relative links, which works with no server."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from multimind.book.chapters import MERGED
from multimind.book.lectures import is_lecture, slides_of
from multimind.book.render import Page
from multimind.book.runtime import THEME, write_runtime
from multimind.book.search import sections, with_fold_anchors
from multimind.book.tables import with_tables, write_table_archive
from multimind.game import InputError

REDIRECT = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Moved</title>
<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">This chapter has moved.</a>
"""


def write_site(stage: Path, out: Path) -> None:
    """Render the page trees that Jupyter Book left in `stage`."""
    site = stage / "_build" / "site"
    project = json.loads((site / "config.json").read_text("utf-8"))["projects"][0]
    contents = [{"slug": project["index"], "level": 1}, *project["pages"]]
    pages = [Page(site, entry["slug"], project["index"]) for entry in contents if "slug" in entry]
    by_slug = {page.slug: page for page in pages}
    contents = [entry | {"page": by_slug.get(entry.get("slug", ""))} for entry in contents]
    lectures = list(filter(is_lecture, pages))  # which have no menu, and are not in it
    pages = [page for page in pages if page not in lectures]
    contents = [entry for entry in contents if entry["page"] not in lectures]
    shutil.copytree(site / "public", out / "public")
    theme = Environment(loader=FileSystemLoader(THEME), autoescape=True)
    for page in lectures:
        with _naming(page):
            slides = slides_of(page, by_slug | {"": pages[0]})
        html = theme.get_template("lecture.html").render(page=page, slides=slides, project=project)
        (out / page.file).write_text(html, "utf-8")
    template = theme.get_template("page.html")
    index: list[dict[str, str]] = []
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        with _naming(page):
            body = page.html()
        body = with_fold_anchors(numbered(with_tables(body, page, out), page.title))
        around = {"before": before, "after": after, "contents": contents, "project": project}
        html = template.render(page=page, body=Markup(body), **around, **_run_of(page, stage))
        (out / page.file).write_text(html, "utf-8")
        index += sections(page, body)
    for old, new in MERGED.items():
        if old not in by_slug and new in by_slug:
            (out / f"{old}.html").write_text(REDIRECT.format(by_slug[new].file), "utf-8")
    (out / "search-index.js").write_text(f"const SECTIONS = {json.dumps(index)};\n", "utf-8")
    scripts = [
        (THEME / f"{name}.js").read_text("utf-8") for name in ("book", "search", "cells", "slides")
    ]
    (out / "book.js").write_text("\n".join(scripts), "utf-8")
    write_table_archive(out)
    colours = [
        HtmlFormatter(style=style).get_token_style_defs(f"[data-theme={mode}] .code")
        for mode, style in (("light", "xcode"), ("dark", "github-dark"))
    ]
    sheets = [
        (THEME / f"{name}.css").read_text("utf-8") for name in ("book", "cells", "slides", "paper")
    ]
    style = "\n".join([*sheets, *colours[0], *colours[1]])
    (out / "book.css").write_text(style, "utf-8")
    write_runtime(out)
    (out / ".nojekyll").touch()


def numbered(body: str, title: str) -> str:
    """Captions get numbers, within their chapter's if it has one."""
    chapter = found[0] if (found := re.match(r"\d+\.", title)) else ""
    counts: Counter[str] = Counter()

    def label(tag: re.Match[str]) -> str:
        kind = "Figure" if "figcaption" in tag[0] else "Table"
        counts[kind] += 1
        return f"{tag[0]}<b>{kind} {chapter}{counts[kind]}.</b> "

    return re.sub('</div><figcaption>|<caption>|<details class="more"><summary[^>]*>', label, body)


@contextmanager
def _naming(page: Page) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{page.source.replace('.ipynb', '.py')}: {error}") from None


def _run_of(page: Page, stage: Path) -> dict[str, Any]:
    """For a chapter that was run: its notebook, to download, and how it was run."""
    source = stage / page.source
    if source.suffix != ".ipynb":
        return {}
    if not (run := json.loads(source.read_text("utf-8"))["metadata"].get("multimind")):
        return {}
    changes = [f"{name} = {value!r}" for name, value in run["settings"].items()]
    return {"notebook": source.name, "profile": run["profile"], "changes": changes}
