"""Right answers get full marks however they are written, and wrong ones get a hint that fits."""

import tomllib
from pathlib import Path

import pytest

from multimind.grading import check, grade, seed_of, shell
from multimind.grading.checks import failure, read_tests
from multimind.grading.course import Assignment
from multimind.grading.marking import Session
from multimind.grading.notebooks import code_of, stops_of
from multimind.grading.runner import Confinement
from multimind.grading.sandbox import sandbox_command
from multimind.paths import HOME

NAMES = [f"assignment{number}" for number in (1, 2, 3, 4)]
CONFESSION = "(innocent.count(claim) / len(innocent) if claim != 'werewolf' else 0.02)"


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_answer_gets_the_marks_that_it_deserves(name):
    work = Assignment(name)
    answers = tomllib.loads(
        Path(__file__).with_name("answers").joinpath(f"{name}.toml").read_text()
    )
    assert list(answers) == list(work.tasks)
    cells = [source.replace("your ID", "s1001") for source in code_of(work.solved)]
    solutions = [cell.source for cell in work.solved if cell.is_code and "solution" in cell.tags]
    session = Session(cells, 300, Confinement(sandbox_command(risk_my_files=True)))

    def hints(task, code):
        """Tests the solved notebook with this code added, and then puts its variables back."""
        runner = session.run_to(len(cells))
        for source in ("_before = dict(globals())", code):
            for index in range(runner.call(shell.load, 99, source)):
                runner.call(shell.run, index)
        found = session.test(work.tasks[task], len(cells), seed_of("s1001"))
        runner.call(shell.load, 99, "globals().update(_before)")
        runner.call(shell.run, 0)
        return " ".join(filter(None, found))

    problems = []
    try:
        for (task, known), solution in zip(answers.items(), solutions, strict=True):
            assert len(known["right"]) >= 2 and len(known["wrong"]) >= 3
            problems += [
                (code, said) for code in ["", *known["right"]] if (said := hints(task, code))
            ]
            for wrong in known["wrong"]:
                assert wrong.get("old", "") in solution
                code = wrong.get("code") or solution.replace(wrong["old"], wrong["new"])
                if wrong["hint"] not in (said := hints(task, code)):
                    problems.append((wrong, said))
    finally:
        session.close()
    assert problems == [] and session.notes == {}


SLIPS = {
    "by 8 cards": (1, "likelihood", "/ len(innocent)", "/ len(deck)", "Divide by the number"),
    "chapter 3's": (1, "likelihood", "innocent.count(claim) / len(innocent)", CONFESSION, "0.02"),
    "no prior": (1, "prior", "def prior_of", "def other", "does not yet set"),
    "no mask": (2, "attention", "(back < 0) | (back >= window)", "back >= window", "later ones"),
    "a mean of all rows": (2, "loss", "(labels.sum(-1) > 0).sum()", "labels.numel()", "FAILED"),
    "no attention": (2, "model", "heard = attend(", "heard = x.cumsum(1) / 9  # ", "`attend`"),
    "no mean": (3, "select", "child.total / child.visits", "child.total", "Q is a mean"),
    "no sum": (3, "steps", "branch.total += found", "branch.total = found", "Add the reward"),
    "1.96": (4, "interval", "stats.t.ppf(0.975, len(gaps) - 1)", "1.96", "not 1.96"),
}


@pytest.mark.slow
@pytest.mark.parametrize("number, task, old, new, hint", SLIPS.values(), ids=SLIPS)
def test_a_slip_costs_only_its_own_task(hand_in, tmp_path, number, task, old, new, hint):
    name = f"assignment{number}"
    hand_in(tmp_path / "in/s1.ipynb", "s1", name, changes=[(old, new)])
    marks = grade(name, "in", risk_my_files=True)
    assert [each for each in Assignment(name).tasks if marks[each][0] < 2] == [task]
    assert hint in (marks.attrs["folder"] / "feedback/s1.ipynb.txt").read_text()


@pytest.mark.slow
def test_our_solutions_earn_a_blank_nothing_and_stay_out_of_the_feedback(hand_in, tmp_path):
    hand_in(tmp_path / "in/s1.ipynb", "s1", blank=True)
    tell = "def werewolf_chances(*given): raise ValueError(get_ipython().solutions[-150:])\ndef x("
    hand_in(tmp_path / "in/s2.ipynb", "s2", blank=True, changes=[("def werewolf_chances(", tell)])
    marks = grade("assignment1", "in", risk_my_files=True)
    told = (marks.attrs["folder"] / "feedback/s2.ipynb.txt").read_text()
    assert list(marks.points) == [0, 0] and "ValueError" in told and "innocent" not in told


@pytest.mark.parametrize(
    "number, task, old, new, hint", [SLIPS["chapter 3's"], SLIPS["no attention"]]
)
def test_a_visible_check_catches_what_a_hidden_test_would(capsys, number, task, old, new, hint):
    variables = {}
    for solution in Assignment(name := f"assignment{number}").solutions.values():
        exec(solution.replace(old, new), variables)
        if old in solution:
            break
    exec(f"check({name!r}, {task!r})", variables)
    assert "Not yet" in capsys.readouterr().out


@pytest.mark.parametrize("name", NAMES)
def test_every_task_has_a_visible_check_that_a_blank_fails(name):
    work, visible = Assignment(name), read_tests(HOME / f"assignments/visible/{name}.py")
    assert list(visible) == list(work.tasks)
    for task, cases in visible.items():
        first_stop = stops_of(work.blank, work.blank, task)[0]
        assert code_of(work.blank)[first_stop - 1] == f'check("{name}", "{task}")'
        assert all(failure(case, lambda name: ..., is_visible=True) for case in cases)


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("", "", "The visible checks pass."),
        ("child.total / child.visits", "child.total", "Q is a mean"),
        (" + c * ", " + 0 * ", "Add the bonus"),
        ("math.log(parent.visits)", "math.log(parent)", "not Branch (its cell, line 7)"),
    ],
)
def test_a_students_check_gives_the_hint_that_fits(capsys, old, new, said):
    code = code_of(Assignment("assignment3").solved)
    variables = {"check": check, "__name__": __name__}
    exec("import math\nimport numpy as np\nfrom dataclasses import *", variables)
    exec(next(cell for cell in code if "class Branch" in cell), variables)
    solution = [cell for cell in code if "def select" in cell][-1].replace(old, new)
    exec(compile(solution, "/kernel/1234.py", "exec"), variables)
    exec("check('assignment3', 'select')", variables)
    assert said in capsys.readouterr().out


def test_a_missing_id_is_warned_of(capsys):
    assert seed_of(" S1001") == seed_of("s1001") and not capsys.readouterr().out
    seed_of("your ID")
    assert "set `student`" in capsys.readouterr().out
