"""The assignments' checks, and marking a class's notebooks. The tests are in Otter's format."""

from multimind.grading.checks import check, expect, expect_close, seed_of

from multimind.extras import from_kit

__getattr__ = from_kit(__name__, {"grade": "grading.course"})  # a student needs none of its imports

__all__ = ["check", "expect", "expect_close", "grade", "seed_of"]
