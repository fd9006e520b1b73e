import ast

import numpy as np
import pandas as pd
import pytest

from multimind.book import chapters
from multimind.book.handout import assignments, without_solutions
from multimind.exercises import CASES, check, hint
from multimind.game import Role

LESSONS = [chapter for chapter in chapters().values() if chapter.title[0].isdigit()]
# A slip that a student might well make, as a change to the solution.
MISTAKES = {
    "fooled": ("if place != events[-1][0]", "if person not in events[-1][1]"),
    "posterior": (" / weights.sum()", ""),
    "who_dies": (" and most > 1", ""),
    "attend_once": (" / np.sqrt(len(query))", ""),
    "uct_choice": ("totals / visits", "totals"),
    "f1_of": (" if found or wanted else 1.0", ""),
    "gives_two_roles": ("if act.action.role}", "}"),
    "row_loss": ("truth > 0", "truth >= 0"),
    "labels_heard": ("shown @ confusion", "confusion @ shown"),
    "mean_suspicion": ("lies @", "expected @"),
    "matched": ("regrets.clip(0)", "abs(regrets)"),
    "as_votes": (", keepdims=True", ""),
    "auc_of": (" + (yes == no) / 2", ""),
    "detectable": (" + 0.84", ""),
    "labels_before": ("[:len(after)]", ""),
    "holm_count": ("(len(p_values) - passed)", "len(p_values)"),
    "winning_votes": ("tally[wolf] == max(tally)", "tally[wolf] > 2"),
    "participant_error": (".groupby(list(who)).mean()", ""),
    "price_of": (" / 1000000.0", " / 1000"),
    "seems_guilty": ("night.role in (Role.ROBBER, Role.INSOMNIAC) and ", ""),
    "lost_by": ("truth[forecast.argmin()]", "forecast.min()"),
    "after_acts": ("effects.sum(0)", "effects.mean(0)"),
    "share_of": ("(chances[name] for name in names)", "chances.values()"),
}


def functions(chapter, tag):
    cells = [cell for cell in chapter.read().cells if tag in cell.metadata.get("tags", ())]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    nodes = [node for source in code for node in ast.parse(source).body]
    return {node.name: ast.unparse(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def hint_for(name, source):
    exec(source, found := {"np": np, "pd": pd, "Role": Role})
    return hint(found[name])


@pytest.mark.parametrize("chapter", LESSONS, ids=lambda chapter: chapter.name)
def test_a_check_passes_the_solution_and_fails_the_blank_and_a_mistake(chapter):
    assert sum(cell.source.count("### Exercise") for cell in chapter.read().cells) >= 3
    assert (blanks := functions(chapter, "attempt"))
    for name, blank in blanks.items():
        solution = functions(chapter, "solution")[name]
        assert hint_for(name, solution) == ""
        assert "returns nothing" in hint_for(name, blank)
        slip = solution.replace(*MISTAKES[name])
        assert hint_for(name, slip).endswith(tuple(case.hint for case in CASES[name]))


def test_a_check_prints_and_lets_the_notebook_run_on(capsys):
    def posterior(prior, likelihood):
        return "soon"

    check(posterior)
    assert (
        capsys.readouterr().out.startswith("Not yet: posterior(")
        and MISTAKES.keys() == CASES.keys()
    )


@pytest.mark.parametrize("chapter", [*LESSONS, *assignments()], ids=lambda chapter: chapter.name)
def test_a_students_copy_has_everything_but_the_solutions(chapter):
    theirs = [cell.source for cell in without_solutions(chapter).cells]
    for cell in chapter.read().cells:
        assert (cell.source in theirs) != ("solution" in cell.metadata.get("tags", ()))
