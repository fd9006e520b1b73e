"""The plain speaker: it keeps a posterior over the night, and talks and votes on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.game import POINT_AS, Act, Action, InputError, Role, Statement, View
from multimind.players.emotions import expression
from multimind.players.mind import Mind
from multimind.players.player import pick, random_statement
from multimind.players.signs import guilty
from multimind.players.stories import story_acts


class BayesPlayer(Mind):
    """Claims a role, reports or bluffs about the night, and accuses whom it would vote for.

    `noise` is the share of its turns on which it says something random instead. With
    `reports=false` it keeps to the paper's eight actions. `tell` is the chance that its face, or
    its tone, betrays it; it reads the others' as if theirs did the same.
    `listener` is as for `Mind`.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        noise: float = 0.0,
        reports: bool = True,
        tell: float = 0.0,
        listener: Any = "bayes",
    ) -> None:
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a share from 0 to 1, not {noise}")
        super().__init__(rng, tell=tell, listener=listener)
        self.noise, self.reports = noise, reports

    def speak(self, view: View) -> Statement:
        said = _unworded(self, view, self.noise)
        self.story = said.report or self.story
        return voice(said if self.reports else replace(said, report=None), view.players, self.rng)

    def vote(self, view: View) -> int:
        return bayes_vote(self, view)


class SilentPlayer(Mind):
    """Listens and votes as `bayes` does, and never says a word."""

    def __init__(self, rng: np.random.Generator, *, listener: Any = "bayes") -> None:
        super().__init__(rng, listener=listener)

    def speak(self, view: View) -> Statement:
        return Statement(view.seat)

    def vote(self, view: View) -> int:
        return bayes_vote(self, view)


def plain_speech(mind: Mind, view: View) -> Statement:
    """What `bayes` would say in this player's place, with the same draws from its generator."""
    return voice(_unworded(mind, view, noise=0), view.players, mind.rng)


def _unworded(mind: Mind, view: View, noise: float) -> Statement:
    """A story if it is time for one, then opinions, with the face and tone that slip out."""
    if mind.rng.random() < noise:
        return random_statement(view, mind.rng)
    story = mind.scripted_story(view)
    acts = story_acts(story, view.seat) if story else []
    if view.statements and not mind.is_tanner(view):  # a Tanner keeps all eyes on its story
        named = {act.target for act in acts}
        acts += [act for act in _opinions(mind, view) if act.target not in named]
    is_guilty = guilty(view.night)
    face = expression(is_guilty, mind.tell, mind.rng)
    tone = expression(is_guilty, mind.tell, mind.rng)
    return Statement(view.seat, tuple(acts[:3]), face, tone, report=story)


def _opinions(mind: Mind, view: View) -> list[Act]:
    """An accusation, a contradiction noticed and a word of support, as far as it has any."""
    listener, rng = mind.listener(view), mind.rng
    gains, on_wolf_team = mind.gains_from_deaths(view), mind.chance_of_wolf_team(view)
    target = best_seat(gains, rng.random())
    acts = []
    sure = rng.random() if on_wolf_team > 0.5 else gains[target]
    if sure > 0.6 or len(view.statements) // len(view.players) == view.rounds - 1:
        acts.append(Act(Action.POINT_AS_WEREWOLF, target))
    elif sure > 0.4:
        acts.append(Act(Action.OPPOSE, target))
    other = pick([seat for seat in view.others if seat != target], rng)
    credence = listener.credence(other)
    if credence is None:
        return acts
    if credence < 0.15 and on_wolf_team < 0.5:
        acts.append(Act(Action.OPPOSE, other))
    elif credence > 0.75 or (on_wolf_team > 0.5 and rng.random() < 0.5):
        role = listener.stories[other][-1].role
        names_role = role in POINT_AS and role is not Role.WEREWOLF and rng.random() < 0.3
        acts.append(Act(POINT_AS[role] if names_role else Action.SUPPORT, other))
    return acts


def bayes_vote(mind: Mind, view: View) -> int:
    """For the player whose death would serve its team best, by its own posterior."""
    return best_seat(mind.gains_from_deaths(view), mind.vote_lot)


def best_seat(gains: np.ndarray, lot: float) -> int:
    """The seat with the most gain. Near ties go by lot, so that rounding does not decide."""
    values = gains.tolist()
    enough = max(values) - 1e-4
    tied = [seat for seat, gain in enumerate(values) if gain >= enough]
    return tied[int(lot * len(tied))]
