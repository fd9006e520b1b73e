"""A small change for the worse makes recorded rows stale, and other rounding does not."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache, partial

import pytest

from multimind.arena import arm_table
from multimind.planner import OBJECTIVES, SEARCHES, Tree
from multimind.players import Agent, BayesPlayer, Mind
from multimind.results.probe import difference, probe

AGENT = "multimind:budget=150"


@cache
def sound(kind):
    return probe(arm_table(kind))


def wrapped(owner, name, change):
    real = getattr(owner, name)
    return lambda patch: patch.setattr(owner, name, lambda *args: change(real, *args))


def a_wrong_vote_from_one_seat(real, agent, view):
    return real(agent, view) if view.seat else min(set(view.others) - {real(agent, view)})


WORSE = {
    "a wrong vote from one seat": wrapped(Agent, "vote", a_wrong_vote_from_one_seat),
    "a smaller budget": lambda patch: patch.setattr(
        Tree, "left", property(lambda tree: tree.budget * 2 // 3 - len(tree.trace))
    ),
    "shorter plans": wrapped(
        Agent,
        "problem",
        lambda real, *args: replace(found := real(*args), depth=min(found.depth, 2)),
    ),
    "the second best plan": wrapped(
        Agent, "chosen", lambda _, agent, tree: tree.shortlist(2)[-1][0]
    ),
    "no exploration": lambda patch: patch.setitem(
        SEARCHES, "mcts", partial(SEARCHES["mcts"], exploration=0.0)
    ),
    "rewards that are 1% off": lambda patch: patch.setitem(
        OBJECTIVES, "suspicion", partial(lambda f, *args: 1.01 * f(*args), OBJECTIVES["suspicion"])
    ),
    "deaf to the last statement": wrapped(Agent, "noticed", lambda real, *args: real(*args)[:-1]),
    "listeners who are 1% off": wrapped(
        Mind, "suspicion", lambda real, *args: [0.99 * x for x in real(*args)]
    ),
    "opponents who leave out an act": wrapped(
        BayesPlayer,
        "speak",
        lambda real, *args: replace(said := real(*args), acts=said.acts[:3][:-1]),
    ),
}


@pytest.mark.parametrize("spoil", WORSE.values(), ids=WORSE)
def test_an_agent_or_a_table_that_is_a_little_worse_is_found_out(spoil, monkeypatch):
    then = sound(AGENT)
    spoil(monkeypatch)
    assert difference(probe(arm_table(AGENT)), then)


def test_other_rounding_changes_nothing():
    kinds = [AGENT, f"{AGENT}:checkpoint=selfplay", "multimind-win", f"{AGENT}:reasoner=onlooker"]
    script = (
        "import json, sys; from multimind.arena import arm_table; "
        "from multimind.results.probe import probe; "
        "print(json.dumps([probe(arm_table(kind)) for kind in sys.argv[1:]]))"
    )
    env = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    elsewhere = json.loads(subprocess.check_output([sys.executable, "-c", script, *kinds], env=env))
    assert [difference(*pair) for pair in zip(elsewhere, map(sound, kinds), strict=True)] == [
        ""
    ] * 4
