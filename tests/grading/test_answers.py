"""Right answers get full marks however they are written, and wrong ones get a hint that fits."""

import ast
import re
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

from multimind.book import chapters
from multimind.errors import InputError
from multimind.grading import check, grade, seed_of, shell
from multimind.grading.checks import failure, read_tests
from multimind.grading.course import Assignment
from multimind.grading.marking import Session
from multimind.grading.notebooks import cells_of, code_of, stops_of
from multimind.grading.runner import Confinement
from multimind.grading.sandbox import sandbox_command
from multimind.paths import HOME

NAMES = [f"assignment{number}" for number in (1, 2, 3, 4)]
# The chapters' own functions that each assignment's `pasted` answers call.
FROM_CHAPTERS = {
    "assignment1": {"listener": ["likelihood", "hear", "posterior"]},
    "assignment2": {"levels": ["listener", "speaker"], "listener": ["posterior"]},
    "assignment3": {"training": ["row_loss"], "mcts": ["bound", "select"]},
    "assignment4": {"significance": ["holm"]},
}


def answers_to(name):
    return tomllib.loads(Path(__file__).with_name("answers").joinpath(f"{name}.toml").read_text())


def functions_of(chapter):
    """By name. An exercise's solution takes the place of its blank."""
    tree = ast.parse(chapters()[chapter].source.read_text("utf-8"))
    return {each.name: ast.unparse(each) for each in tree.body if isinstance(each, ast.FunctionDef)}


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_right_answers_earn_all_and_the_chapters_code_under_half(hand_in, name):
    tasks, taken = answers_to(name).values(), FROM_CHAPTERS[name]
    for way in (0, 1):
        answers = [task["right"][way] for task in tasks]
        hand_in(Path(f"in/s{way}.ipynb"), f"s{way}", name, answers=answers)
    code = "\n".join(functions_of(chapter)[each] for chapter in taken for each in taken[chapter])
    hand_in(Path("in/s2.ipynb"), "s2", name, answers=[task["pasted"] for task in tasks], first=code)
    marks = grade(name, "in", risk_my_files=True)
    assert list(marks.points[:2]) == [8, 8] and marks.points[2] < 8 / 2
    # The pasted code runs, and fails only by being wrong. No right answer passes for a copy.
    told = (marks.attrs["folder"] / "feedback/s2.ipynb.txt").read_text()
    assert "raised" not in told and "not yet set" not in told and "the form" not in told
    assert not any(marks.notes) and "The code" not in " ".join(marks["flags"])


@pytest.mark.parametrize("name", NAMES)
def test_no_chapter_defines_a_function_that_an_assignment_asks_for(name):
    blanks = "\n".join(code_of(cell for cell in Assignment(name).blank if "attempt" in cell.tags))
    asked = set(re.findall(r"^def (\w+)", blanks, re.MULTILINE))
    assert len(asked) >= 5
    assert [each for chapter in chapters() for each in asked & set(functions_of(chapter))] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_with_no_torch_the_checks_tell_a_blank_from_a_right_answer(hand_in, name):
    other = [task["right"][1] for task in answers_to(name).values()]
    script = []
    for how in ({"blank": True}, {}, {"answers": other}):
        notebook = nbformat.read(hand_in(Path("a.ipynb"), "s1", name, **how), 4)
        script += code_of(cells_of(notebook))
    Path("student.py").write_text("\n".join([*script, "import sys; print('torch' in sys.modules)"]))
    said = subprocess.check_output([sys.executable, "student.py"], text=True)
    verdicts = re.findall("^(Not yet|The visible checks pass)", said, re.MULTILINE)
    assert verdicts == ["Not yet"] * 4 + ["The visible checks pass"] * 8, said
    assert said.endswith("False\n")


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_wrong_answer_gets_the_hint_that_fits(name):
    work, answers = Assignment(name), answers_to(name)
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
            assert len(known["wrong"]) >= 3 and not hints(task, "")
            for wrong in known["wrong"]:
                assert wrong.get("old", "") in solution
                code = wrong.get("code") or solution.replace(wrong["old"], wrong["new"])
                if wrong["hint"] not in (said := hints(task, code)):
                    problems.append((wrong, said))
    finally:
        session.close()
    assert problems == [] and session.notes == {}


SLIPS = {
    "seat 0": (1, "night", "    if robbed is not None:", "    if robbed:", "Seat 0 can be robbed"),
    "no worlds": (1, "worlds", "def worlds_of", "def other", "does not yet set"),
    "an even mix": (2, "ladder", ", weights=weights", "", "not even"),
    "no costs": (2, "replies", "(suspicion + costs)", "(suspicion + 0 * costs)", "own costs"),
    "a friend": (3, "rival", "-rationality * rewards", "rationality * rewards", "favours low"),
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
    tell = "def wolf_chances(*given): raise ValueError(get_ipython().solutions[-150:])\ndef x("
    hand_in(tmp_path / "in/s2.ipynb", "s2", blank=True, changes=[("def wolf_chances(", tell)])
    marks = grade("assignment1", "in", risk_my_files=True)
    told = (marks.attrs["folder"] / "feedback/s2.ipynb.txt").read_text()
    assert list(marks.points) == [0, 0] and "ValueError" in told and "share" not in told


@pytest.mark.parametrize("name", NAMES)
def test_every_task_has_a_visible_check_that_a_blank_fails(name):
    work, visible = Assignment(name), read_tests(HOME / f"assignments/visible/{name}.py")
    assert list(visible) == list(work.tasks)
    for task, cases in visible.items():
        first_stop = stops_of(work.blank, work.blank, task)[0]
        assert code_of(work.blank)[first_stop - 1] == f'check("{name}", "{task}")'
        assert all(failure(case, lambda name: ..., is_visible=True) for case in cases)


@pytest.mark.parametrize(
    "task, old, new, said",
    [
        ("learning", "", "", "The visible checks pass."),
        ("learning", "if card is None", "if not card", "Card 0 is not None"),
        ("ladder", ", weights=weights", "", "tau**j / j!"),
        ("replies", "prior @ speaker", "prior @ speakers", "not defined (its cell, line 3)"),
    ],
)
def test_a_students_check_gives_the_hint_that_fits(capsys, task, old, new, said):
    work, variables = Assignment("assignment2"), {}
    for name, solution in work.solutions.items():
        imports, _, functions = solution.partition("def ")
        exec(imports, variables)
        source = "def " + functions.replace(old, new)
        exec(compile(source, "/kernel/1234.py", "exec"), variables)
        if name == task:
            break
    exec(f"check('assignment2', {task!r})", variables)
    assert said in capsys.readouterr().out


def test_a_check_from_another_handout_says_so():
    with pytest.raises(InputError, match="no task 'prior', only night.*another handout"):
        check("assignment1", "prior")


OWN_TESTS = """
import torch
from otter.test_files import test_case
OK_FORMAT, name = False, "own"

@test_case("scale: follows its factor", 1, True)
def follows(scaled, set_variable):
    set_variable("factor", 3)
    found = scaled(torch.ones(2, requires_grad=True))
    assert found.tolist() == [3, 3] and found.requires_grad
"""


@pytest.mark.slow
def test_a_teachers_own_test_can_pass_tensors_and_set_a_variable():
    Path("own.py").write_text(OWN_TESTS)
    cells = ["factor = 2\ndef scaled(x): return factor * x"]
    with closing(Session(cells, 300, Confinement(sandbox_command(risk_my_files=True)))) as session:
        assert session.test(read_tests(Path("own.py"))["scale"], 1, 0) == [""]


def test_each_of_the_eight_quizzes_has_its_answers():
    quizzes, answers = (
        re.findall(r"^## .+|^\d\.", (HOME / "assignments" / name).read_text("utf-8"), re.MULTILINE)
        for name in ("quizzes.md", "hidden/quizzes.md")
    )
    assert quizzes == answers and len(quizzes) == 8 * 4


def test_a_missing_id_is_warned_of(capsys):
    assert seed_of(" S1001") == seed_of("s1001") and not capsys.readouterr().out
    seed_of("your ID")
    assert "set `student`" in capsys.readouterr().out
