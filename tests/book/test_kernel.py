"""Which cells a Run in the page runs, and what it says. `test_site.py` tries it in a browser."""

import pytest

from multimind.book import kernel


def run(*sources, originals=None):
    cells, said = map(kernel.Cell, sources, originals or sources), []
    return kernel.run(list(cells), said.append), "".join(said)


@pytest.mark.parametrize(
    "cells, output",
    [
        (["a = 1; print('above')", "1 / 0", "b = a + 1", "print(b); b * 2"], "2\n4\n"),
        (["a = 1 / 0", "a = 2", "a += 1", "a"], "3\n"),
        (["a = 1 / 0", "for a in 'x': print(a)"], "x\n"),
        (["k = 1", "def f(): return [k for _ in 'x']", "k = 2", "f()"], "[2]\n"),
        (["k = 1", "def f(): return k\nfirst = f()", "k = 2", "first, f()"], "(1, 2)\n"),
        (["import math, nothing_such\nfrom os import sep, nope\n1 / 0", "math.floor(2.5)"], "2\n"),
        (["import math\nroot = math.sqrt(4)", "root"], "2.0\n"),
    ],
)
def test_a_cell_runs_after_just_those_that_it_needs(cells, output):
    assert run(*cells) == (True, output)


def test_a_run_keeps_nothing():
    cells = ["seen = []", "seen.append(1); seen"]
    assert run(*cells) == run(*cells) == (True, "[1]\n")


def test_an_error_shows_the_readers_line_and_none_of_ours():
    ran, said = run("print('so far')\nvalue = [][0]")
    assert not ran and said.startswith("so far\n") and "kernel.py" not in said
    assert "line 2" in said and "value = [][0]" in said and "IndexError" in said
    assert run("raise SystemExit")[0] is False


def test_a_half_typed_cell_stops_only_the_cells_that_need_it():
    assert run("a = (", "2", originals=["a = 1", ""]) == (True, "2\n")
    ran, said = run("a = (", "a", originals=["a = 1", ""])
    assert not ran and "one above it" in said and "SyntaxError" in said and "ast.py" not in said


def test_what_the_page_lacks_is_named():
    assert run("import no_such_library")[1].startswith("This needs no_such_library.")
    said, static = [], kernel.Cell("rows = 1 / 0", "rows = 1 / 0", is_live=False)
    assert not kernel.run([static, kernel.Cell("rows", "")], said.append)
    assert "has no Run button" in said[0]


def test_a_flood_of_output_is_cut():
    ran, said = run("for n in range(50_000): print(n)")
    assert ran and len(said) < kernel.MOST_OUTPUT + 50 and said.endswith("left out.)\n")
