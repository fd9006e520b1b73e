"""For the lesson: a planner's theory of the other minds at each turn, and why each player voted."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from multimind.game import Act, Action, GameRecord, Statement, View, recorded_view
from multimind.planner import win_chances
from multimind.planner.objectives import over_cases
from multimind.play.evidence import Grounds
from multimind.play.heard import Heard, accused_in, story_of
from multimind.play.phrases import meaning
from multimind.play.reasons import reason
from multimind.players import Agent, Mind
from multimind.players.agent.learned import learned, with_stances
from multimind.players.agent.voters import SAMPLED_VOTES, planned_vote

MOST_OPTIONS = 4
MEASURES = {
    "win": "its team's chance of winning",
    "suspicion": "how much the others would then suspect it",
}


def theory(agent: Agent, view: View, said: Statement, others: list[Statement]) -> dict[str, Any]:
    """The belief matrix as it `thought` it was, and as it `expected` it after each option."""
    model, talk, n = agent.belief_model(view), agent.noticed(view), len(view.players)
    is_learned = agent.actor is learned and hasattr(model, "speech")
    if is_learned and others and not agent.is_tanner(view):
        others = [_habit(agent, view, said, rank) for rank in range(MOST_OPTIONS)]
    distinct: dict[object, Statement] = {}
    for each in (said, *others):
        distinct.setdefault((frozenset(each.acts or ()), each.report), each)
    options = list(distinct.values())[:MOST_OPTIONS]
    beliefs = model.beliefs([talk, *([*talk, each] for each in options)], n)
    thought, *expected = over_cases(beliefs, agent.standpoint(view)).astype(float).round(3).tolist()
    rewards, objective = agent.reward(view)(beliefs[1:]), str(agent.objective)
    scores = [
        f"{abs(reward) / (1 if objective == 'win' else n - 1):.1%}"
        if objective in MEASURES
        else f"{reward:z.3f}"
        for reward in rewards
    ]
    how = "It searched for the statement with the best forecast, and then fitted its replies in."
    if is_learned:
        how = "It does not search. Its network ranks these by habit, and the forecasts come after."
    return {
        "thought": thought,
        "measure": "vote" if beliefs.ndim == 4 else "suspicion",
        "about": f"The figure is {MEASURES.get(objective, 'its reward')}, as it saw it. "
        + (how if others else "Today it would speak otherwise, so its other options are lost."),
        "options": [
            {"label": "; ".join(part["label"] for part in meaning(each, view.players)) or "nothing"}
            | {"score": score, "accused": accused_in(each), "expected": after}
            for each, score, after in zip(options, scores, expected, strict=True)
        ],
    }


def _habit(agent: Agent, view: View, said: Statement, rank: int) -> Statement:
    """What the actor `learned` says if it takes the accusation that it ranks so far down."""
    choices, agent.story = count(), story_of(view.seat, view.statements)

    def choose(scores: np.ndarray, prior: np.ndarray) -> np.ndarray:
        allowed = np.argsort(-(scores + prior)[0])[: np.isfinite(prior).sum()]
        return allowed[[0 if next(choices) else min(rank, len(allowed) - 1)]]

    return with_stances(agent, view, said.report, choose)


def why_it_voted(player: Any, record: GameRecord, seat: int, person: int, row: Any) -> str:
    """`row` is its last row of the belief matrix, or whatever it keeps in place of one."""
    view, target = recorded_view(record, seat), (record.votes or ())[seat]
    if row is None or target is None or target not in view.others:
        return ""
    names = ["you" if each == person else name for each, name in enumerate(view.players)]
    if isinstance(player, Mind) and not hasattr(player, "vote_chances"):
        sentences = list(_by_belief(player, view, target, names))
    else:
        sentences = [f"It leaned {row[target]:.0%} against {names[target]}, and luck did the rest."]
    if isinstance(player, Agent) and player.voter is planned_vote:
        sentences.append(_by_plan(player, view, target, person))
    if (promise := Heard(view).promise()) and promise[0] != target:
        sentences.append(f"It had named {names[promise[0]]}, before it heard more.")
    return " ".join(sentences)


def _by_belief(mind: Mind, view: View, target: int, names: list[str]) -> Iterator[str]:
    chances, grounds = mind.listener(view).werewolves(), Grounds(mind, view)
    top = max(view.others, key=lambda seat: (round(chances[seat], 2), seat == target))
    rest = "and nobody likelier" if top == target else f"and {names[top]} {chances[top]:.0%}"
    yield f"It thought {names[target]} {chances[target]:.0%} likely to be a Werewolf, {rest}."
    why = reason(grounds, Act(Action.POINT_AS_WEREWOLF, target))
    if not grounds.is_villager:
        yield "It thought that it was against the village, so it was not out to catch one."
    elif grounds.is_honest and top == target and why:
        yield f"What moved it most: “{why}”"


def _by_plan(agent: Agent, view: View, target: int, person: int) -> str:
    me, model = agent.standpoint(view), agent.belief_model(view)
    beliefs = model.beliefs([agent.noticed(view)], len(view.players))
    wins = dict(zip(view.others, win_chances(beliefs, me, SAMPLED_VOTES)[0], strict=True))
    chosen, yours = wins.pop(target), over_cases(beliefs, me)[0, person]
    return (
        f"It forecast everyone's vote, and put its team's chance at {chosen:.1%} with this one, "
        f"and {max(wins.values()):.1%} with the next best. "
        f"It expected you to vote for {view.players[yours.argmax()]} ({yours.max():.0%})."
    )
