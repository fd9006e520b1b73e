"""The habits of `cloned`, fitted to games whose cards are known and whose talk has been read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from multimind.forecast.logit import Dataset, vote_as_choice
from multimind.game import Action, GameRecord, Role, Statement, View, recorded_view
from multimind.players import signs
from multimind.players.notes import claim_in
from multimind.players.population.cloned import FORMAT, STANCES

_STANCE_OF = {
    Action.POINT_AS_WEREWOLF: "calls werewolf",
    Action.OPPOSE: "opposes",
    Action.SUPPORT: "supports",
}


def fit_habits(games: Sequence[GameRecord]) -> dict[str, Any]:
    """How these players claim, take sides and vote. As JSON, it is a file for `cloned:habits=`."""
    seers = [
        g.night[g.dealt.index(Role.SEER)]
        for g in games
        if g.night and g.dealt and Role.SEER in g.dealt
    ]
    return {
        "format": FORMAT,
        **_fit_claims(games),
        "seer looks at the centre": round(float(np.mean([not m.seats for m in seers if m])), 4),
        "stances": _fit_stances(games),
        "vote": _fit_votes(games),
    }


def _turns(games: Sequence[GameRecord]) -> Iterator[tuple[View, Statement]]:
    """Each statement, with what its speaker knew just before making it."""
    for game in games:
        for heard, statement in enumerate(game.statements):
            yield recorded_view(game, statement.speaker, heard), statement


def _shares(counts: Counter) -> dict[str, float]:
    return {name: round(count / counts.total(), 4) for name, count in sorted(counts.items())}


def _fit_claims(games: Sequence[GameRecord]) -> dict[str, Any]:
    claims: dict[str, Counter] = defaultdict(Counter)
    lies, details = Counter[Role](), defaultdict(list)
    for view, statement in _turns(games):
        role, before = claim_in(statement), signs.claims(view)[view.seat]
        choice = "truth" if role is view.card else "same lie" if role is before else "new lie"
        claims[signs.situation(view)][choice if role else "nothing"] += 1
        if role and choice == "new lie":
            lies[role] += 1
        if role:
            report = statement.report
            details[role].append(bool(report and (report.seats or report.seen)))
    return {
        "claims": {situation: _shares(counts) for situation, counts in sorted(claims.items())},
        "lies": _shares(lies),
        "details": {role: round(np.mean(told), 4) for role, told in sorted(details.items())},
    }


def _fit_stances(games: Sequence[GameRecord]) -> list[list[float]]:
    """A multinomial logit for what a speaker says of each other player."""
    x, y = [], []
    for view, statement in _turns(games):
        x += list(signs.stance_inputs(view)[view.others])
        for seat in view.others:
            said = [action for action, target in statement.acts or () if target == seat]
            stances = [_STANCE_OF.get(action, "repeats role") for action in said]
            y.append(min(map(STANCES.index, stances), default=0))
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(x, y)
    return fitted.coef_.T.round(4).tolist()


def _fit_votes(games: Sequence[GameRecord]) -> list[float]:
    """A conditional logit for the vote."""
    choices = [
        vote_as_choice(signs.signs(recorded_view(game, voter)), voter, target)
        for game in games
        for voter, target in game.cast_votes()
    ]
    # Two made-up votes for each sign, one for it and one against, keep rare signs finite.
    for sign in np.eye(choices[0][0].shape[1]):
        options = np.array([sign, 0 * sign])
        choices += [(options, np.array([True, False])), (options, np.array([False, True]))]
    return Dataset.of(choices).fit().round(4).tolist()
