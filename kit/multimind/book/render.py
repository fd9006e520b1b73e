"""One page of MyST's syntax tree, as HTML."""

import hashlib
import json
import re
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from multimind.game import InputError

Node = dict[str, Any]
TAGS = {
    "paragraph": "p",
    "emphasis": "em",
    "strong": "strong",
    "delete": "del",
    "underline": "u",
    "subscript": "sub",
    "superscript": "sup",
    "keyboard": "kbd",
    "abbreviation": "abbr",
    "blockquote": "blockquote",
    "listItem": "li",
    "tableRow": "tr",
    "definitionList": "dl",
    "definitionTerm": "dt",
    "definitionDescription": "dd",
    "container": "figure",
    "caption": "figcaption",
    "legend": "div",
    "summary": "summary",
    "details": "details",
    "admonitionTitle": "summary",
    "div": "div",
    "span": "span",
    "aside": "aside",
}
UNWRAPPED = ("outputs", "glossary", "include", "embed")
IN_PAGE = {"in-page", "attempt"}  # the tags of a cell that a reader can run
BLANK = "# Your answer"
ANSI = re.compile(r"\x1b\[[\d;]*m")
# What `results` and `display.figure` leave among a cell's outputs.
NOTE = re.compile(
    r'<div class="output">(<p class="provenance (?:recorded|live|kept)">.*?</p>)</div>'
)
FIGURE = re.compile(
    r'((?:<a class="plot"[^>]*><img[^>]*></a>'
    r'|<div class="output"><img class="diagram"[^>]*></div>)+)'
    r'<div class="output"><p class="caption">(.*?)</p></div>'
)


class Page:
    def __init__(self, site: Path, slug: str, index: str) -> None:
        self._site, self._index, self.slug = site, index, slug
        self._page = json.loads((site / "content" / f"{slug}.json").read_text("utf-8"))
        self.title: str = self._page["frontmatter"].get("title", slug)
        self.source: str = self._page["location"].lstrip("/")
        self.file = self._file(slug)
        self.tree: Node = self._page["mdast"]
        self.headings: list[tuple[str, str]] = []  # (anchor, text), once `html` has run
        self.notes: list[str] = []  # where its results came from, likewise
        self.cells: list[dict[str, str]] = []  # its code, for `theme/cells.js`, likewise
        self._caption = ""

    @property
    def runs(self) -> bool:
        """Whether a reader can run any of its cells."""
        return any("anchor" in cell for cell in self.cells)

    def html(self) -> str:
        self.headings, self.notes, self.cells = [], [], []
        body, cited = self._render(self.tree), self._page["references"]["cite"]
        if cited["order"]:
            title = [{"type": "text", "value": "References"}]
            heading = {"type": "heading", "depth": 2, "html_id": "references", "children": title}
            works = (
                f'<li id="cite-{escape(k)}">{cited["data"][k]["html"]}</li>' for k in cited["order"]
            )
            body += f'{self._render(heading)}<ol class="references">{"".join(works)}</ol>'
        return body

    def _file(self, slug: str) -> str:
        return f"{'index' if slug in ('', self._index) else slug}.html"

    def _render(self, node: Node) -> str:
        kind = node["type"]
        if node.get("visibility") == "remove" or kind in ("comment", "mystTarget"):
            return ""
        if kind == "root":
            return self._blocks(node["children"])
        if kind == "block" and node.get("kind") == "notebook-code":
            return f'<div id="{escape(node.get("html_id", ""))}">{self._cell(node)}</div>'
        if kind == "container":
            self._caption = " ".join(text_of(c) for c in node["children"] if c["type"] == "caption")
        separator = "; " if kind == "citeGroup" else ""
        inner = separator.join(map(self._render, node.get("children", ())))
        target = "html_id" in node and kind not in ("crossReference", "link", "captionNumber")
        at = f' id="{escape(node["html_id"])}"' if target else ""
        if kind == "container":
            self._caption = ""
        html = self._element(node, inner, at)
        is_solution = kind == "block" and "solution" in tags_of(node)
        if node.get("visibility") == "hide" and kind != "code" and not is_solution:
            return f'<details class="fold"><summary>Show</summary>{html}</details>'
        return html

    def _blocks(self, blocks: list[Node]) -> str:
        """The cells of one solution go in one fold. One that runs has a blank cell before it."""
        parts, before = [], list[str]()
        for is_solution, group in groupby(blocks, lambda block: "solution" in tags_of(block)):
            run = list(group)
            live = [block for block in run if IN_PAGE & set(tags_of(block))]
            if is_solution and live and "attempt" not in before:
                blank = _code({"value": BLANK, "lang": "python", "executable": True})
                parts.append(self._live(blank, "answer", BLANK, _source(live[0])))
            html, before = "".join(map(self._render, run)), tags_of(run[-1])
            if is_solution:
                html = html.replace("<p><strong>Solution</strong></p>", "")
                html = f'<details class="note solution"><summary>Solution</summary>{html}</details>'
            parts.append(html)
        return "".join(parts)

    def _cell(self, block: Node) -> str:
        """Folded code comes after what it shows, so that the reader meets that first."""
        parts = [self._render(child) for child in block["children"]]
        is_folded = any(child.get("visibility") == "hide" for child in block["children"][:1])
        html = "".join(parts[::-1] if is_folded else parts)
        self.notes += NOTE.findall(html)
        html = FIGURE.sub(_figure, NOTE.sub("", html))
        kind = "solution" if "solution" in tags_of(block) else "lesson"
        if IN_PAGE & set(tags_of(block)) and 'class="code cell"' in html:
            kind = "answer" if "attempt" in tags_of(block) else kind
            return self._live(html, kind, _source(block), _source(block))
        self.cells.append({"kind": kind, "original": _source(block)})
        return html

    def _live(self, html: str, kind: str, source: str, known_by: str) -> str:
        """A reader's edits are stored under its anchor, which lasts as long as the book's code."""
        anchor = f"{kind}-{hashlib.sha256(known_by.encode()).hexdigest()[:8]}"
        while any(cell.get("anchor") == anchor for cell in self.cells):
            anchor += "+"
        self.cells.append({"kind": kind, "original": source, "anchor": anchor})
        return f'<div class="live-cell{" answer" * (source == BLANK)}" id="{anchor}">{html}</div>'

    def _element(self, node: Node, inner: str, at: str) -> str:
        number = escape(node.get("enumerator", ""))
        match kind := node["type"]:
            case _ if kind in TAGS:
                return f"<{TAGS[kind]}{at}>{inner}</{TAGS[kind]}>"
            case _ if kind in UNWRAPPED:
                return inner
            case "block":  # not wrapped, since a slide may begin at any heading in it
                return f"<div{at}></div>{inner}" if at else inner
            case "text":
                return escape(node["value"], quote=False)
            case "inlineCode":
                return f"<code>{escape(node['value'])}</code>"
            case "heading":
                level, anchor = node["depth"], escape(node["html_id"])
                if level == 2:
                    self.headings.append((node["html_id"], text_of(node)))
                link = f'<a class="anchor" href="#{anchor}" aria-label="Link to this section">#</a>'
                return f"<h{level}{at}>{inner}{link}</h{level}>"
            case "list":
                start = f' start="{int(node.get("start") or 1)}"'
                return f"<ol{start}>{inner}</ol>" if node.get("ordered") else f"<ul>{inner}</ul>"
            case "table":
                return f"<table>{inner}</table>"
            case "tableCell":
                return f"<th>{inner}</th>" if node.get("header") else f"<td>{inner}</td>"
            case "break" | "thematicBreak":
                return "<br>" if kind == "break" else "<hr>"
            case "code":
                return _code(node)
            case "output":
                return self._output(node["jupyter_data"])
            case "image":
                return self._image(node["url"], node.get("alt", ""))
            case "captionNumber":
                return f"<b>{inner}</b> "
            case "citeGroup":
                return f"({inner})" if node["kind"] == "parenthetical" else inner
            case "cite":
                return f'<a href="#cite-{escape(node["label"])}">{inner}</a>'
            case "link" | "crossReference":
                return f'<a href="{escape(self._address(node))}">{inner}</a>'
            case "inlineExpression":
                if "result" not in node:
                    raise InputError(f"{{eval}}`{node['value']}` has no value: keep it on one line")
                return escape(node["result"]["data"]["text/plain"], quote=False)
            case "inlineMath":
                return _mathml(node)
            case "math":
                label = f"<span>({number})</span>" if number else ""
                return f'<div class="equation"{at}><div>{_mathml(node)}</div>{label}</div>'
            case "admonition" | "exercise" | "solution":
                shut = "dropdown" in node.get("class", "")
                if not inner.startswith("<summary>"):
                    inner = f"<summary>{kind.title()} {number}</summary>{inner}"
                elif kind == "exercise":
                    inner = inner.replace("<summary>", f"<summary>Exercise {number}. ", 1)
                return f'<details class="note"{at}{"" if shut else " open"}>{inner}</details>'
            case "footnoteReference":
                return f'<sup><a href="#note-{escape(node["identifier"])}">{number}</a></sup>'
            case "footnoteDefinition":
                place = f'id="note-{escape(node["identifier"])}"'
                return f"<aside {place}><sup>{number}</sup>{inner}</aside>"
        raise InputError(f"the offline theme cannot show MyST's {kind!r}")

    def _address(self, node: Node) -> str:
        url = node.get("url", "")
        if re.fullmatch(r"(?:\./)?(?:students/\w+\.ipynb|\w+\.zip)", url):  # made after MyST runs
            return url
        # MyST would lead this to the first heading of that name, on whichever page.
        if named := re.fullmatch(r"\./(\w+)\.md(#[\w-]+)", node.get("urlSource", "")):
            return self._file(named[1]) + named[2]
        if node.get("static"):
            return f"public{url}"
        if node.get("internal") or node.get("remote"):
            url = self._file(url.lstrip("/"))
        elif node["type"] == "link" and not re.match("https?:|mailto:", url):  # MyST passes these
            raise InputError(f"the link to {url} leads to no page of the book")
        return url + (f"#{node['html_id']}" if "html_id" in node else "")

    def _image(self, url: str, alt: str, width: object = None) -> str:
        source = escape(f"public{url}" if url.startswith("/") else url)
        alt = escape(alt or self._caption or "A figure drawn by the code above")
        size = f' width="{width}"' if isinstance(width, int) else ""
        return f'<a class="plot" href="{source}"><img src="{source}" alt="{alt}"{size}></a>'

    def _output(self, output: Node) -> str:
        forms = output.get("data") or {"text/plain": output | {"content": output.get("text", "")}}
        liked = ("text/html", "image/png", "image/svg+xml", "image/jpeg", "text/plain")
        if not (form := next((form for form in liked if form in forms), None)):
            raise InputError(f"the offline theme cannot show an output of {', '.join(forms)}")
        item = forms[form]
        if form.startswith("image"):
            about = output.get("metadata", {}).get(form, {})
            return self._image(item["path"], about.get("alt", ""), about.get("width"))
        # MyST moves long outputs to files.
        text = (
            (self._site / f"public{item['path']}").read_text("utf-8")
            if "path" in item
            else item["content"]
        )
        if form == "text/html":
            return f'<div class="output">{text}</div>'
        return f'<pre class="output">{escape(ANSI.sub("", text))}</pre>'


def tags_of(block: Node) -> list[str]:
    return block.get("data", {}).get("tags", [])


def _source(block: Node) -> str:
    return block["children"][0]["value"]


def _figure(found: re.Match[str]) -> str:
    return (
        f'<figure><div class="panels">{found[1]}</div><figcaption>{found[2]}</figcaption></figure>'
    )


def text_of(node: Node) -> str:
    if node["type"] == "captionNumber":
        return ""
    return node.get("value", "") + "".join(map(text_of, node.get("children", ())))


def _code(node: Node) -> str:
    """A folded cell's first line, if it is a comment, is its label."""
    try:
        lexer = get_lexer_by_name(node.get("lang") or "text")
    except ClassNotFound:
        lexer = TextLexer()
    source, label = node["value"], "Code"
    is_folded = node.get("executable") and node.get("visibility") == "hide"
    if is_folded and source.startswith("# "):
        comment, _, source = source.removeprefix("# ").partition("\n")
        label = f"Code: {comment}"
    coloured = highlight(source, lexer, HtmlFormatter(nowrap=True))
    code = f'<pre class="code{" cell" if node.get("executable") else ""}">{coloured}</pre>'
    if not is_folded:
        return code
    return f'<details class="fold"><summary>{escape(label)}</summary>{code}</details>'


def _mathml(node: Node) -> str:
    """Browsers set MathML themselves. KaTeX's HTML beside it would need its fonts."""
    if not (found := re.search(r"<math.*</math>", node.get("html", ""), re.S)):
        raise InputError(f"this mathematics cannot be set: {node['value']}")
    # Chromium leaves no room after a function's name, which an invisible operator marks.
    return re.sub("<mo>\u2061</mo>(?!</|<mo)", '<mspace width="0.17em"></mspace>', found[0])
