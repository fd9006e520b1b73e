"""Finding the written answers in a notebook, wherever the student has put them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from multimind.grading.notebooks import Cell, headings

HEADING = re.compile(r"#+\s*(Question \d+)(?:.*\((\d+(?:\.\d+)?) points?\))?")
# As a student may type it: `**Q1.**`, `Answer 2:`, or a comment. Not "Question 1 showed that".
LABEL = re.compile(
    r"(?P<marks>[#*_ ]{0,12})(?:answer to )?(?:question|answer|q) ?(?P<number>\d{1,2})\b"
    r"(?P<end>(?: \([\d.]+ points?\))?[*_ ]{0,6}(?:[-–—:.)]|$))?[*_ ]*",
    re.IGNORECASE,
)
# In a code cell: a comment, a long string, or five words in a row.
PROSE = re.compile(r"^[ \t]*#[ \t]*\w|'{3}|\"{3}|\b(?:[^\W\d]{1,20}[,.;]? ){4}\w", re.MULTILINE)


class Question(NamedTuple):
    points: float
    prompt: str  # its first line


class Written(NamedTuple):
    answers: dict[str, str]
    flags: list[str]


def questions_in(blank: Sequence[Cell]) -> dict[str, Question]:
    """Each `### Question N` of the students' copy. It is worth 1 unless it adds `(2 points)`."""
    found = {}
    for cell in (cell for cell in blank if not cell.is_code):
        lines = [*filter(str.strip, cell.source.splitlines()), ""]
        for line, prompt in zip(lines, lines[1:], strict=False):
            if heading := HEADING.match(line):
                found[heading[1]] = Question(float(heading[2] or 1), " ".join(prompt.split()))
    return found


def written_answers(cells: Sequence[Cell], blank: Sequence[Cell]) -> Written:
    """The text that was added under each question, and a flag for each that is missing or odd.

    A question begins at its heading, at its own words, or at the cell that was left for it.
    """
    questions, given = questions_in(blank), _given(blank)
    others = {each for cell in blank for each in headings(cell) if not LABEL.match(each)}
    given_code = {cell.source for cell in blank if cell.is_code}
    spaces = [i for i, cell in enumerate(cells) if not cell.is_code and "attempt" in cell.tags]
    by_space = dict(zip(spaces, questions, strict=True)) if len(spaces) == len(questions) else {}
    texts: dict[str, list[str]] = {question: [] for question in ("", *questions)}
    begun, in_code, current = set(), set(), ""
    for number, cell in enumerate(cells):
        if cell.is_code and (cell.source in given_code or not PROSE.search(cell.source)):
            continue
        if others.intersection(headings(cell)):
            current = ""
        words = " ".join(cell.source.split())
        asked = [name for name, each in questions.items() if each.prompt and each.prompt in words]
        current = by_space.get(number, asked[0] if asked else current)
        for line in given.sub("", cell.source).splitlines():
            label = LABEL.match(line := line.strip())
            is_label = label and (label["end"] is not None or label["marks"].strip())
            if label and is_label and (name := f"Question {label['number']}") in questions:
                current, line = name, line[label.end() :]
            begun.add(current)
            if re.search(r"\w", line) and (current or not cell.is_code):
                texts[current].append(line.lstrip("# ") if cell.is_code else line)
                in_code |= {current} if cell.is_code else set()
        begun.add(current)
    answers = {question: " ".join(texts[question]) for question in questions}
    flags = [f"{q}: text from a code cell is included." for q in questions if q in in_code]
    for question in (each for each in questions if not answers[each]):
        lost = (
            "" if question in begun else " Its heading is gone, so it may be with another answer."
        )
        flags.append(f"{question}: no answer was found.{lost}")
    if texts[""] and not all(answers.values()):
        flags.append(f"Text under no question: {' '.join(texts[''])[:1500]}")
    return Written(answers, flags)


def _given(blank: Sequence[Cell]) -> re.Pattern:
    """Matches each paragraph and line of the assignment's own prose, even if it is wrapped anew."""
    prose = "\n\n".join(cell.source for cell in blank if not cell.is_code)
    pieces = {each.strip() for each in (*prose.split("\n\n"), *prose.splitlines())}
    patterns = []
    for piece in sorted(pieces, key=len, reverse=True):
        if piece and not HEADING.match(piece):
            words = r"\s+".join(map(re.escape, piece.strip("*").split()))
            # A short piece could also be part of the student's own sentence.
            patterns.append(rf"\*?{words}\*?" if len(piece) > 20 else rf"^{re.escape(piece)}$")
    return re.compile("|".join(patterns) or "$^", re.MULTILINE)
