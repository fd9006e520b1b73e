"""The tables of results on a page, written also as CSV and as LaTeX."""

import re
import shutil
from html import unescape
from itertools import count
from pathlib import Path

from multimind.book.render import Page
from multimind.display.latex import NUMBER, Rows, as_latex
from multimind.sheets import write_sheet

INTERVAL = re.compile(rf"({NUMBER})%? \(({NUMBER}) to ({NUMBER})\)%?")
TABLE = re.compile(
    r'(?:<details class="more"><summary[^>]*>([^<]*)</summary>)?(<table\b.*?</table>)', re.S
)


def with_tables(body: str, page: Page, site: Path) -> str:
    """Each table gets a box to fit in. One with results is written to `site/tables`, and linked."""
    numbers = count(1)

    def place(found: re.Match[str]) -> str:
        summary, table = found.groups()
        html = found[0].removesuffix(table) + f'<div class="wide">{table}</div>'
        caption = summary or "".join(re.findall("<caption>(.*?)</caption>", table, re.S))
        if not caption and not INTERVAL.search(table):
            return html
        name, rows = f"tables/{page.slug}-{next(numbers)}", _rows(table)
        write_sheet(site / f"{name}.csv", as_numbers(rows))
        (site / f"{name}.tex").write_text(as_latex(rows, unescape(caption) or page.title), "utf-8")
        links = f'<a href="{name}.csv" download>CSV</a> · <a href="{name}.tex" download>LaTeX</a>'
        return f'{html}<p class="take">{links}</p>'

    return TABLE.sub(place, body)


def write_table_archive(site: Path) -> None:
    (site / "tables").mkdir(exist_ok=True)
    shutil.make_archive(str(site / "tables"), "zip", site, "tables")


def as_numbers(rows: Rows) -> list[list[object]]:
    """Numbers become numbers, and a column of intervals becomes three."""
    columns: list[list[object]] = []
    for head, *cells in zip(*rows, strict=True):
        found = [INTERVAL.fullmatch(cell) for cell in cells]
        means = [each[1] if each else cell for each, cell in zip(found, cells, strict=True)]
        columns.append([head, *map(_number, means)])
        for group, end in ((2, "low"), (3, "high")) if any(found) else ():
            columns.append([f"{head}, {end}", *(_number(f[group]) if f else "" for f in found)])
    return [list(row) for row in zip(*columns, strict=True)]


def _rows(table: str) -> Rows:
    cells = [
        re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.S) for row in table.split("<tr")[1:]
    ]
    rows = [[" ".join(unescape(re.sub("<[^>]*>", "", c)).split()) for c in row] for row in cells]
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


def _number(cell: str) -> object:
    if not re.fullmatch(NUMBER, cell):
        return re.sub(r"^\+ ", "with ", cell)  # a spreadsheet would take "+ extended" for a formula
    plain = cell.replace("−", "-").replace(",", "")
    return float(plain) if "." in plain or "e" in plain else int(plain)
