"""The assignments' checks, and marking a folder of submissions. Both run Otter-Grader's tests."""

from multimind.grading.checks import check, seed_of
from multimind.grading.gradebook import grade

__all__ = ["check", "grade", "seed_of"]
