"""Pointing out notebooks that are alike. It is for the teacher to say what that means."""

import keyword
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations

from multimind.grading.notebooks import Cell, added_lines
from multimind.grading.submissions import Submission

FEWEST_TOKENS = 80  # below this, two students may well write the same code
FEWEST_WORDS = 15
MOST_TOKENS = 5_000
RUN = 4  # tokens in a row
ALIKE = 0.85  # the share of such runs that two notebooks have in common


def flag_copies(
    submissions: Sequence[Submission],
    blank: Sequence[Cell],
    solved: Sequence[Cell],
    model_answers: Mapping[str, str],
) -> None:
    """Flags a written answer or code that is a classmate's or ours, but for names or a little."""
    whole = _tokens(solved, blank)
    pieces = [whole, *(_tokens([cell], blank) for cell in solved if "solution" in cell.tags)]
    parts = [_runs(tokens) for tokens in pieces if len(tokens) >= FEWEST_TOKENS]
    groups: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
    runs = {}
    for number, submission in enumerate(submissions):
        if len(tokens := _tokens(submission.counted.cells, blank)) >= FEWEST_TOKENS:
            groups["The code", _without_names(tokens)].append(number)
            runs[number] = _runs(tokens)
            is_renamed = _without_names(tokens) == _without_names(whole)
            if is_renamed or any(_is_within(part, runs[number]) for part in parts):
                submission.flags.append("The code has the book's own solution in it, or nearly.")
        for question, answer in submission.written.items():
            if len(words := _words(answer)) >= FEWEST_WORDS:
                groups[question, tuple(words)].append(number)
                own, ours = _runs(words), _runs(_words(model_answers[question]))
                if _is_within(own, ours) or _is_within(ours, own):
                    submission.flags.append(f"{question} has the book's own answer, or nearly.")
    for first, second in combinations(runs, 2):
        shared = len(runs[first] & runs[second])
        if shared >= ALIKE * (len(runs[first]) + len(runs[second]) - shared):
            groups["The code", (first, second)] = [first, second]

    alike: dict[tuple[int, str], set[int]] = defaultdict(set)
    for (what, _), members in groups.items():
        for number in members:
            alike[number, what].update(each for each in members if each != number)
    for (number, what), others in alike.items():
        if others:
            names = sorted(submissions[other].student for other in others)
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            flag = f"{what} is the same, or nearly, as that of {', '.join(names[:5])}{more}."
            submissions[number].flags.append(flag)


def _tokens(cells: Sequence[Cell], blank: Sequence[Cell]) -> list[str]:
    code = "\n".join(line.partition("#")[0] for line in added_lines(cells, blank))
    return re.findall(r"\.?\w+|\S", code)[:MOST_TOKENS]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _runs(tokens: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(tokens[i : i + RUN]) for i in range(len(tokens))}


def _is_within(part: set, whole: set) -> bool:
    return len(part & whole) >= ALIKE * len(part) > 0


def _without_names(tokens: Sequence[str]) -> tuple[str | int, ...]:
    """Each variable becomes the number of its first use."""
    numbers: dict[str, int] = {}
    return tuple(
        numbers.setdefault(token, len(numbers))
        if token.isidentifier() and not keyword.iskeyword(token)
        else token
        for token in tokens
    )
