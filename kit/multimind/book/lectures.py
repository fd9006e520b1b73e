"""A lecture's slides, with the pieces that it takes from the chapters.

A link such as `[table](../03_listener.ipynb "Posterior")` stands for the first table of that
chapter with those words in it. Anywhere else, it is just a link to the chapter.
"""

import re
import sys
from collections.abc import Mapping

from multimind.book.render import Node, Page, tags_of, text_of

PROSE = {"table": "table", "equation": "math", "list": "list"}  # each with MyST's name for it
CELLS = ("code", "output", "figure")


def is_lecture(page: Page) -> bool:
    return page.source.startswith("notebooks/lectures/")


def slides_of(lecture: Page, pages: Mapping[str, Page]) -> list[tuple[str, str]]:
    """Each slide's HTML, and that of its notes. A heading begins one, and a quotation is notes."""
    lecture.tree = _filled(lecture.tree, lecture, pages)
    notes = re.compile("<blockquote>(.*?)</blockquote>", re.S)
    parts = re.split("(?=<h2 )", lecture.html())
    return [(notes.sub("", part), "".join(notes.findall(part))) for part in parts]


def _filled(node: Node, lecture: Page, pages: Mapping[str, Page]) -> Node:
    if _is_reference(node):
        return _piece(node, lecture, pages[node["url"].lstrip("/")])
    children = node.get("children", [])
    if node["type"] == "paragraph" and any(map(_is_reference, children)):
        node = node | {"type": "div"}  # a paragraph cannot hold a table
    return node | {"children": [_filled(child, lecture, pages) for child in children]}


def _is_reference(node: Node) -> bool:
    is_titled = node["type"] == "link" and node.get("internal") and node.get("title")
    return bool(is_titled) and text_of(node) in (*PROSE, *CELLS)


def _piece(link: Node, lecture: Page, chapter: Page) -> Node:
    """Or a notice, if the chapter was not run, or has been edited so that it lacks the piece."""
    kind, words = text_of(link), link["title"]
    pattern = re.escape(words)
    if kind == "figure":
        pattern = rf'(figure|diagram)\(\s*f?"{pattern}'
    blocks = [block for block in chapter.tree["children"] if "solution" not in tags_of(block)]
    cells = [block for block in blocks if block.get("kind") == "notebook-code"]
    if kind in PROSE:
        for node in (node for block in blocks for node in block["children"]):
            if node["type"] == PROSE[kind] and words in " ".join(text_of(node).split()):
                return node | {"enumerator": ""}
    for cell in cells if kind in CELLS else ():
        code, outputs = cell["children"]
        if re.search(pattern, code["value"]):
            code = code | {"visibility": "show" if kind == "code" else "remove"}
            outputs = _first_figure(outputs) if kind == "figure" else outputs
            return {"type": "block", "kind": "notebook-code", "children": [code, outputs]}
    notice = f"This build of “{chapter.title}” has no {kind} with “{words}”."
    if cells:
        print(f"warning: {lecture.source}: {notice}", file=sys.stderr)
    return {"type": "aside", "children": [{"type": "text", "value": notice}]}


def _first_figure(outputs: Node) -> Node:
    """A figure ends with its caption."""
    ends = (n for n, each in enumerate(outputs["children"], 1) if 'class="caption"' in str(each))
    return outputs | {"children": outputs["children"][: next(ends, None)]}
