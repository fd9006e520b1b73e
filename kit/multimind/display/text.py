"""Tables, and prose with computed numbers. Each is a plain output, which any viewer can show."""

import re
from collections.abc import Callable, Mapping
from html import escape, unescape
from pathlib import Path
from textwrap import dedent

import pandas as pd
from IPython.display import HTML, Markdown, display

from multimind.display.latex import as_latex
from multimind.formats import replacing

_NUMBER = re.compile(r"[−+-]?\d[\d,]*(\.\d+)?(e-?\d+)?(?=%?$|%? \()")
_OPENS = "list-style: revert; cursor: pointer"  # JupyterLab's MyST extension hides the triangle


class Html(HTML):
    """In a script, which cannot show HTML, it prints as its text."""

    def __str__(self) -> str:
        spaced = re.sub(r"</t[dh]>", "\t", str(self.data)).replace("</caption>", "\n")
        return unescape(re.sub(r"<[^>]*>", "", spaced))


class _Prose(Markdown):
    def __str__(self) -> str:
        return unescape(str(self.data))


def prose(markdown: str) -> None:
    """Display Markdown, such as an f-string with this run's numbers. HTML in it stays text."""
    text = dedent(markdown).strip().replace("<", "&lt;").replace("{", "&#123;")
    display(_Prose(text))


def show(
    table: pd.DataFrame,
    digits: int = 3,
    *,
    caption: str = "",
    best: Mapping[str, Callable] | None = None,
    folded: bool = False,
) -> None:
    """Display a whole table, without its index. Text in it stays text.

    `best` marks a value in each column that it names, as in `{"log loss": min}`. A `folded` table
    shows only its caption until it is opened.
    """
    heads, columns = [], []
    for place, name in enumerate(table.columns):
        cells = [_cell(value, digits) for value in table.iloc[:, place]]
        numbers = {row: _value(cell) for row, cell in enumerate(cells) if _NUMBER.match(cell)}
        style = ' class="number"' if numbers and len(numbers) == sum(map(bool, cells)) else ""
        html = [escape(cell) for cell in cells]
        if best and name in best and numbers:
            top = best[name](numbers.values())
            html = [f"<b>{h}</b>" if numbers.get(row) == top else h for row, h in enumerate(html)]
        heads.append(f"<th{style}>{escape(str(name).replace('_', ' '))}</th>")
        columns.append([f"<td{style}>{cell}</td>" for cell in html])
    rows = "".join(f"<tr>{''.join(row)}</tr>\n" for row in zip(*columns, strict=True))
    title = f"<caption>{escape(caption)}</caption>" if caption and not folded else ""
    html_table = f'<table class="dataframe">{title}<thead><tr>{"".join(heads)}</tr></thead>\n'
    html_table += f"<tbody>{rows}</tbody></table>"
    if folded:
        summary = f'<summary style="{_OPENS}">{escape(caption or "A table")}</summary>'
        html_table = f'<details class="more">{summary}{html_table}</details>'
    display(Html(html_table))


def save_latex(
    table: pd.DataFrame, path: str | Path, digits: int = 3, *, caption: str = ""
) -> None:
    """Write a table as `show` displays it, for `\\input`. It needs booktabs and graphicx."""
    heads = [str(name).replace("_", " ") for name in table.columns]
    cells = [[_cell(value, digits) for value in row] for row in table.itertuples(index=False)]
    with replacing(path) as partial:
        partial.write_text(as_latex([heads, *cells], caption), "utf-8")


def overturned(claims: Mapping[str, object]) -> bool:
    """Whether this run fails any of these claims. If so, the page says which.

    Print a conclusion only under `if not overturned({"the plan gains": gain.low > 0}):`.
    """
    if failed := [claim for claim, holds in claims.items() if not holds]:
        listed = ", or that ".join(failed)
        text = f"Unlike the book's own run, this one does not show that {listed}."
        display(Html(f'<p class="provenance stale"><strong>{escape(text)}</strong></p>'))
    return bool(failed)


def _cell(value: object, digits: int) -> str:
    if isinstance(value, tuple) and hasattr(value, "text"):  # an Interval
        return value.text(digits)
    if value is None or value is pd.NA or (isinstance(value, float) and pd.isna(value)):
        return ""
    if isinstance(value, float):
        return f"{value:z,.{digits}f}".replace("-", "−")
    return f"{value:,}" if type(value) is int and abs(value) > 9999 else str(value)


def _value(cell: str) -> float:
    return float(re.split("[ %]", cell)[0].replace("−", "-").replace(",", ""))
