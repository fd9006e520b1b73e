"""A table of text as LaTeX that compiles."""

import re

NUMBER = r"[−+-]?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?"
LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"${sign}$" for sign in "<>|"}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"−": "$-$", "×": r"$\times$", "[": "{[}", "*": "{*}"}
PACKAGES = r"% needs \usepackage{booktabs, graphicx}"
FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
Rows = list[list[str]]


def as_latex(rows: Rows, caption: str) -> str:
    """Columns of long text share the width that is left, and a table that is too wide shrinks."""
    columns = [cells[1:] for cells in zip(*rows, strict=True)]
    is_long = [max(map(len, cells), default=0) > 40 for cells in columns]
    width = (0.9 - 0.12 * is_long.count(False)) / max(is_long.count(True), 1)
    layout = ""
    for cells, long in zip(columns, is_long, strict=True):
        is_numeric = all(re.match(NUMBER, cell) for cell in cells if cell)
        layout += f"p{{{max(width, 0.2):.2f}\\linewidth}}" if long else "r" if is_numeric else "l"
    head, *lines = (" & ".join(map(_latex, row)) + r" \\" for row in rows)
    start = [PACKAGES, r"\begin{table}", r"\centering\small", f"\\caption{{{_latex(caption)}}}"]
    table = [f"\\begin{{tabular}}{{{layout}}}", r"\toprule", head, r"\midrule", *lines]
    return "\n".join([*start, FIT, *table, r"\bottomrule", r"\end{tabular}}", r"\end{table}", ""])


def _latex(text: str) -> str:
    return "".join(LATEX.get(sign, sign) for sign in text)
