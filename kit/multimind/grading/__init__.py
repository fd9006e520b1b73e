"""The assignments' checks, and marking a class's notebooks. The tests are in Otter's format."""

from multimind.extras import lazy_names
from multimind.grading.checks import check, expect, expect_close, seed_of

__getattr__ = lazy_names(__name__, {"grading.course": "grade"})  # a student needs none of it

__all__ = ["check", "expect", "expect_close", "grade", "seed_of"]
