"""The index that the site's search reads."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import count

from multimind.book.render import Page
from multimind.display.elements import TITLES

HEADING = re.compile(r'<h[23] id="([^"]*)">(.*?)<a class="anchor".*?</h[23]>')
# A solution may hold other folds, and lasts until the next heading.
FOLD = re.compile(
    r'<details class="(?:more" id="(.+?)">.*?</details>|note solution" id="(.+?)">.*)', re.S
)
TOY = re.compile(r"""<multimind-toy data-values='\{"kind":"(\w+)".*?</multimind-toy>""", re.S)


def with_fold_anchors(body: str) -> str:
    """Give each solution and folded table an address. A link to it opens it."""
    numbers = count(1)
    folds = '<details class="(?:more|note solution)"'
    return re.sub(folds, lambda tag: f'{tag[0]} id="fold-{next(numbers)}"', body)


def sections(page: Page, body: str) -> Iterator[dict[str, str]]:
    """The text under each heading, and then that of each fold under it."""
    parts = ["", "", *HEADING.split(body)]
    for anchor, heading, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        folds = {fold[1] or fold[2]: fold[0] for fold in FOLD.finditer(content)}
        for place, html in ({anchor: FOLD.sub("", content)} | folds).items():
            url = f"{page.file}#{place}" if place else page.file
            yield {"url": url, "page": page.title, "heading": _text(heading), "text": _text(html)}


def _text(html: str) -> str:
    html = TOY.sub(lambda toy: f" {TITLES[toy[1]]}. ", html)
    html = re.sub(r"<(script|math|multimind-replay)\b.*?</\1>", " ", html, flags=re.S)
    html = re.sub(r'<details class="fold">.*?</details>', " ", html, flags=re.S)
    html = re.sub(
        r'<pre class="code cell">.*?</pre>|<p class="take">.*?</p>', " ", html, flags=re.S
    )
    html = re.sub(r"</?(?:span|a|em|strong|code)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
