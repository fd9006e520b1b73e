"""The site: a flat folder of pages with only relative links, which works with no server."""

import json
import re
import shutil
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from multimind.book.chapters import MERGED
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
    shutil.copytree(site / "public", out / "public")
    template = Environment(loader=FileSystemLoader(THEME), autoescape=True).get_template(
        "page.html"
    )
    index: list[dict[str, str]] = []
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        try:
            body = page.html()
        except InputError as error:
            raise InputError(f"{page.source.replace('.ipynb', '.py')}: {error}") from None
        body = with_fold_anchors(numbered(with_tables(body, page, out), page.title))
        if page.slug == "slides":
            body = as_slides(body)
        around = {"before": before, "after": after, "contents": contents, "project": project}
        html = template.render(page=page, body=Markup(body), **around, **_run_of(page, stage))
        (out / page.file).write_text(html, "utf-8")
        index += islice(sections(page, body), 1 if page.slug == "slides" else None)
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
        HtmlFormatter(style=style).get_token_style_defs(f"[data-theme={theme}] .code")
        for theme, style in (("light", "xcode"), ("dark", "github-dark"))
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


def as_slides(body: str) -> str:
    """Each second-level heading begins a slide."""
    opening, *slides = re.split("(?=<h2 )", body)
    return opening + "".join(f'<section class="slide">{slide}</section>' for slide in slides)


def _run_of(page: Page, stage: Path) -> dict[str, Any]:
    """For a chapter that was run: its notebook, to download, and how it was run."""
    source = stage / page.source
    if source.suffix != ".ipynb":
        return {}
    if not (run := json.loads(source.read_text("utf-8"))["metadata"].get("multimind")):
        return {}
    changes = [f"{name} = {value!r}" for name, value in run["settings"].items()]
    return {"notebook": source.name, "profile": run["profile"], "changes": changes}
