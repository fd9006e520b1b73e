"""Checks for the coding exercises. Each tries a few known answers, and hints at what went wrong."""

from collections.abc import Callable
from copy import deepcopy
from math import log
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy import array

from multimind.game import Act, Action, InputError, Report, Role
from multimind.own import describe_error

__all__ = ["check", "hint"]


class Case(NamedTuple):
    arguments: tuple
    answer: Any
    hint: str


_B = array([[0.2, 0.6, 0.2], [0.1, 0.5, 0.4], [0.3, 0.3, 0.4]])
_WOLF, _COST = Role.WEREWOLF, SimpleNamespace(prompt_tokens=3_000_000, completion_tokens=500_000)
_SEER, _ROBBER = Action.POINT_AS_SEER, Action.POINT_AS_ROBBER
CASES = {
    "fooled": [
        Case(([("basket", {"S", "A"}), ("box", {"A"})],), {"S"}, "Who missed the last move?"),
        Case(
            ([("box", {"S"}), ("bag", {"A"}), ("box", {"A"})],),
            set(),
            "One can miss a move and still be right.",
        ),
    ],
    "posterior": [
        Case(
            (array([0.5, 0.5]), array([0.6, 0.2])),
            [0.75, 0.25],
            "Multiply, and then make the weights sum to one.",
        ),
        Case((array([0.8, 0.2]), array([0.1, 0.4])), [0.5, 0.5], "The prior counts too."),
    ],
    "who_dies": [
        Case(([1, 2, 1, 2, 0],), {1, 2}, "In a tie for most votes, all of those die."),
        Case(([1, 2, 0],), set(), "With one vote each, nobody dies."),
    ],
    "attend_once": [
        Case(
            (array([1.0, 1, 1, 1]), array([[0.0] * 4, [log(3) / 2] * 4]), np.eye(2, 4)),
            [0.25, 0.75, 0, 0],
            "Divide the scores by the root of d, and then take a softmax.",
        )
    ],
    "uct_choice": [
        Case((array([5.4, 0.7]), array([9, 1]), 0), 1, "Compare mean rewards, and not totals."),
        Case((array([5.4, 0.5]), array([9, 1]), 1), 1, "Add the bonus for being little tried."),
        Case((array([8.1, 0.1]), array([9, 1]), 0.5), 0, "The bonus has a root and a logarithm."),
    ],
    "f1_of": [
        Case(({1, 2}, {1, 2, 3}), 0.8, "F1 is the harmonic mean of precision and recall."),
        Case(({1}, {2}), 0, "With no hit it is zero: take care not to divide by that."),
        Case((set(), set()), 1, "Two empty sets need a case of their own."),
    ],
    "gives_two_roles": [
        Case(([Act(_SEER, 1), Act(_ROBBER, 1)],), True, "Both of these acts point at seat 1."),
        Case(([Act(_SEER, 1), Act(_ROBBER, 2)],), False, "Two players may have two roles."),
        Case(([Act(_SEER, 1), Act(Action.SUPPORT, 1)],), False, "Support names no role."),
        Case(([Act(_SEER, 1), Act(_SEER, 1)],), False, "Saying one role twice is no clash."),
    ],
    "row_loss": [
        Case(
            (array([0.5, 0.5]), array([0.8, 0.2])),
            log(1.25),
            "The truth weighs the natural log of truth over guess.",
        ),
        Case(
            (array([1.0, 0.0]), array([0.5, 0.5])),
            log(2),
            "Leave out the terms whose truth is zero.",
        ),
    ],
    "labels_heard": [
        Case(
            (array([0.5, 0.5, 0]), _B),
            [0.15, 0.55, 0.3],
            "Mix the rows of the matrix, and not its columns.",
        )
    ],
    "mean_suspicion": [
        Case(
            (array([1.0, 0.0]), array([0.25, 0.75]), array([0.75, 0.25])),
            0.1,
            "The posterior uses the lies that are expected, and the mean those that are told.",
        )
    ],
    "matched": [
        Case((array([3.0, -2.0, 1.0]),), [0.75, 0, 0.25], "A negative regret counts as none."),
        Case((array([-1.0, -3.0]),), [0.5, 0.5], "With no positive regret, mix evenly."),
    ],
    "as_votes": [
        Case(
            (_B,),
            [[0, 0.75, 0.25], [0.2, 0, 0.8], [0.5, 0.5, 0]],
            "Zero the diagonal, and divide each row by its own sum: see keepdims.",
        )
    ],
    "auc_of": [
        Case(([0.9, 0.4], [0.5, 0.1]), 0.75, "Compare every true case with every false one."),
        Case(([0.5], [0.5, 0.1]), 0.75, "A tie is half a win."),
    ],
    "detectable": [
        Case(
            (0.5, 100), 0.14, "1.96 standard errors are found only half of the time. Add 0.84 more."
        )
    ],
    "labels_before": [
        Case(
            (["a", "b", "c"], "z"),
            ["z", "a", "b"],
            "Shift by one, and keep one label for each statement.",
        ),
        Case(([], "z"), [], "No statement, no label."),
    ],
    "holm_count": [
        Case(([0.04, 0.001, 0.02], 0.05), 3, "Sort them, and ease the bar at each step."),
        Case(
            ([0.03, 0.04], 0.05), 0, "Stop at the first that fails, even if a later one would pass."
        ),
    ],
    "winning_votes": [
        Case(([1, 2, 2, 3], 0, {1}), {1}, "In a tie for most votes, all of those die."),
        Case(([1, 2, 3, 0], 0, {1}), {1}, "With one vote each, nobody dies."),
        Case(
            ([1, 1, 1, 2], 0, {1}),
            {1, 2, 3, 4},
            "Sometimes any vote will do, but not one for yourself.",
        ),
    ],
    "participant_error": [
        Case(
            ([1, 1, 1, 0], ["a", "a", "a", "b"]),
            0.5,
            "Average within each participant first, and use ddof=1.",
        )
    ],
    "price_of": [
        Case(
            (_COST, 0.1, 0.4),
            0.5,
            "The prices are for a million tokens, and the prompt is what goes in.",
        )
    ],
    "seems_guilty": [
        Case((Report(_WOLF),), True, "A Werewolf last saw a Werewolf card."),
        Case(
            (Report(Role.ROBBER, (1,), (_WOLF,)),), True, "The card that a Robber sees is its own."
        ),
        Case(
            (Report(Role.INSOMNIAC, None, (_WOLF,)),), True, "So is the one that an Insomniac sees."
        ),
        Case(
            (Report(Role.SEER, (1,), (_WOLF,)),), False, "The card that a Seer sees is another's."
        ),
        Case((Report(Role.ROBBER, ()),), False, "A Robber who passed saw no card."),
    ],
    "lost_by": [
        Case(
            (array([1.0, 2, 3]), array([5.0, 3, 4])),
            2,
            "Choose by the forecast, and pay by the truth.",
        ),
        Case((array([9.0, 8]), array([2.0, 1])), 0, "A forecast in the right order loses nothing."),
    ],
    "after_acts": [
        Case(
            (array([0.5, 0.5]), array([[log(3), 0]])),
            [0.75, 0.25],
            "Add the effect to the log of the row, and take a softmax.",
        ),
        Case(
            (array([0.8, 0.2]), array([[0, log(2)], [0, log(2)]])),
            [0.5, 0.5],
            "The effects of several acts add up.",
        ),
    ],
    "share_of": [
        Case(("Bo", ["Bo", "Cy"], {"Bo": 0.75, "Cy": 0.25}), 75, "Give points, from 0 to 100."),
        Case(
            ("Bo", ["Bo", "Cy"], {"Bo": 0.1, "Cy": 0.3, "The": 0.6}),
            25,
            "Divide by the names' total, and leave out every other word.",
        ),
    ],
}


def hint(answer: Callable[..., Any]) -> str:
    """What is wrong with an answer, or nothing. The function's name says which exercise it is."""
    if (name := getattr(answer, "__name__", "")) not in CASES:
        raise InputError(f"no exercise is called {name!r}: pass the function, under its given name")
    for arguments, wanted, advice in CASES[name]:
        call = f"{name}({', '.join(' '.join(repr(each).split()) for each in arguments)})"
        try:
            with np.errstate(all="ignore"):
                given = answer(*deepcopy(arguments))
        except Exception as error:
            return f"{call} raised {describe_error(error)}. {advice}"
        if given is None or given is ...:
            return f"{name} returns nothing so far. It should return its answer, and not print it."
        if not _same(given, wanted):
            return f"{call} gave {given}, where {wanted} was expected. {advice}"
    return ""


def check(answer: Callable[..., Any]) -> None:
    """Print whether an answer is right, with a hint if it is not. The notebook runs on."""
    print(f"Not yet: {problem}" if (problem := hint(answer)) else "Correct.")


def _same(given: Any, wanted: Any) -> bool:
    try:
        if isinstance(wanted, set):
            return set(given) == wanted
        if np.shape(given) != np.shape(wanted):
            return False
        if np.asarray(wanted).dtype.kind == "U":
            return list(given) == wanted
        return bool(np.allclose(given, wanted, rtol=0.002, atol=1e-6))
    except (TypeError, ValueError):
        return False
