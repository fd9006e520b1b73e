"""Counts of who said what about whom, for the checkpoints that store weights for them.

Those checkpoints are read and never written, so the counts must stay as they are.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.forecast.logit import logit_forecast
from multimind.game import Action, Role, Statement, vote_forecast
from multimind.reasoner import transformer_forecast

EVENTS = (
    "called werewolf",
    "opposed",
    "urged a vote on",
    "supported",
    "gave a role",
    "named",
    "moved",
)
MEMORIES = {"lately": 0.1, "overall": 0.5}  # the share of the talk over which an event fades by 1/e
SOURCES = ("voter {} target", "target {} voter", "others {} target")
FEATURES = (
    *(f"{who.format(e)}, {memory}" for memory in MEMORIES for who in SOURCES for e in EVENTS),
    "voter's last attack was on target",
    "others' last attack was on target",
    "voter's allies attack target",
    "target claimed Werewolf",
    "target claimed Tanner or Minion",
    "target claimed no role",
    "target changed its story",
    "target and voter claim one card",
    "target and another claim one card",
    "target's share of the talk",
)
_EVENT_OF = {Action.POINT_AS_WEREWOLF: 0, Action.OPPOSE: 1, Action.SUPPORT: 3}
_COMES_IN_PAIRS = [list(Role).index(role) for role in (Role.WEREWOLF, Role.VILLAGER, Role.MASON)]


def blended_forecast(
    model: Any,
    weights: np.ndarray,
    share: float,
    statements: Sequence[Statement],
    players: Sequence[str],
) -> np.ndarray:
    """[voter, target]: the geometric mean of a belief model's forecast and a logit on the counts.

    The model has the weight `share`, and the logit has one of `weights` for each of FEATURES.
    """
    heard = transformer_forecast(model, statements, players)
    counted = logit_forecast(pair_features(statements, len(players)), weights)
    return vote_forecast(heard**share * counted ** (1 - share))


def pair_features(statements: Sequence[Statement], n: int) -> np.ndarray:
    """[voter, target, FEATURES], from public talk that has been perceived."""
    events = np.zeros((len(MEMORIES), n, n, len(EVENTS)))
    last_attack, claims, turns = np.zeros((n, n)), np.zeros((n, len(Role))), np.zeros(n)
    spans = np.array(list(MEMORIES.values())) * len(statements)
    for ago, statement in zip(range(len(statements) - 1, -1, -1), statements, strict=True):
        i, report = statement.speaker, statement.report
        found = {(j, _EVENT_OF.get(action, 4)) for action, j in statement.acts or ()}
        found |= {(j, 2) for j in statement.urges} | {(j, 5) for j in statement.mentions}
        found |= {(j, 6) for j in (report.seats or () if report else ())}
        for j, event in found:
            if j != i:
                events[:, i, j, event] += np.exp(-ago / spans)
        if attacked := list({j for j, event in found if event <= 2 and j != i}):
            last_attack[i] = 0
            last_attack[i, attacked] = 1 / len(attacked)
        claimed = [a.role for a, j in statement.acts or () if j == i and a.role][:1]
        for role in [report.role] if report else claimed:
            claims[i, list(Role).index(role)] = 1
        turns[i] += 1

    def by_others(pairs: np.ndarray) -> np.ndarray:
        return pairs.sum(0) - pairs

    counts = [np.sqrt(part) for m in events for part in (m, m.swapaxes(0, 1), by_others(m).clip(0))]
    single = np.delete(claims, _COMES_IN_PAIRS, 1)
    clash = (single @ single.T > 0) * (1 - np.eye(n))
    has = dict(zip(Role, claims.T, strict=True))
    rest = [
        last_attack,
        by_others(last_attack),
        np.sqrt(events[-1, :, :, 3]) @ last_attack,
        has[Role.WEREWOLF],
        np.maximum(has[Role.TANNER], has[Role.MINION]),
        claims.sum(1) == 0,
        claims.sum(1) > 1,
        clash,
        by_others(clash) > 0,
        n * turns / max(turns.sum(), 1),
    ]
    return np.dstack([*counts, *(np.broadcast_to(feature, (n, n)) for feature in rest)])
