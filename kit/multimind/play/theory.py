"""For the lesson: a planner's theory of the other minds at each turn, and why each player voted."""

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
    name, grounds, promise = view.players[target], Grounds(player, view), Heard(view).promise()
    sentences = []
    if isinstance(player, Mind) and not hasattr(player, "vote_chances"):
        chances = player.listener(view).werewolves()
        top = max(view.others, key=chances.__getitem__)
        sentences.append(f"It gave {name} a {chances[target]:.0%} chance of being a Werewolf")
        sentences[0] += (
            f", and {view.players[top]} {chances[top]:.0%}."
            if chances[top] > chances[target] + 0.005
            else ", and nobody more."
        )
        if not grounds.is_villager:
            sentences.append(
                "It thought that it was against the village, so it was not out to catch one."
            )
        elif grounds.is_honest and (why := reason(grounds, Act(Action.POINT_AS_WEREWOLF, target))):
            sentences.append(f"What moved it most: “{why}”")
    else:
        sentences.append(
            f"Its vote is partly luck, and {name} had {row[target]:.0%} of its leaning."
        )
    if isinstance(player, Agent) and player.voter is planned_vote:
        beliefs = player.belief_model(view).beliefs([player.noticed(view)], len(view.players))
        wins = dict(
            zip(
                view.others,
                win_chances(beliefs, me := player.standpoint(view), SAMPLED_VOTES)[0],
                strict=True,
            )
        )
        chosen, yours = wins.pop(target), over_cases(beliefs, me)[0, person]
        sentences.append(
            f"It votes for its team's win, as it expects the others to vote: {chosen:.0%} "
            f"this way, and at best {max(wins.values()):.0%} any other. "
            f"It expected you to vote for {view.players[yours.argmax()]} ({yours.max():.0%})."
        )
    if promise:
        named = view.players[promise[0]]
        sentences.append(
            "It voted as it had said."
            if promise[0] == target
            else f"It had named {named}, before it heard more."
        )
    return " ".join(sentences)
