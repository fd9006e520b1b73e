"""The actor `learned`: it says what Foresight proposes, within the rules of talk."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import Act, Action, Report, Statement, View
from multimind.players.agent.policy import (
    MOST_ACTS,
    Choose,
    bluffs,
    choose_stances,
    story_prior,
    story_weights,
)
from multimind.players.population.bayes import best_seat
from multimind.players.population.script import script_speech, script_story
from multimind.players.rules_of_talk import Draft, History, stances_after
from multimind.players.signs import guilty
from multimind.players.stories import story_acts

# The actions of each of the model's STANCES.
ACTIONS = (
    (Action.POINT_AS_WEREWOLF,),
    (Action.OPPOSE,),
    (Action.POINT_AS_WEREWOLF, Action.OPPOSE),
    (Action.SUPPORT,),
)


def learned(agent: Any, view: View) -> Draft:
    """It draws its story from the model's odds, so that its bluffs vary, and takes the likeliest
    stances. As the Tanner, or with a model that proposes nothing, it says what `script` would.
    """
    if agent.is_tanner(view) or not hasattr(agent.belief_model(view), "speech"):
        return Draft(script_speech(agent, view, script_story(agent, view)), (), 0)

    def likeliest(scores: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return np.array([best_seat((scores + prior)[0], agent.vote_lot)])

    return Draft(with_stances(agent, view, drawn_story(agent, view), likeliest), (), 0)


def drawn_story(agent: Any, view: View) -> Report | None:
    """The story to tell now, if any."""
    lies, n = tuple(bluffs(view)), len(view.players)
    has_story, has_lied = agent.story is not None, agent.story not in (None, view.night)
    facts = agent.chance_of_wolf_team(view), guilty(view.night), has_story, has_lied
    may_wait = len(view.statements) < n and view.rounds > 1
    wolf_team, saw_guilt, told, lied = (np.array([fact]) for fact in facts)
    [odds] = story_prior(lies, wolf_team, saw_guilt, told, lied, may_wait)
    if np.isfinite(odds).sum() > 1:
        _, scores = agent.belief_model(view).speech()
        odds += scores.ravel() @ story_weights(lies, view.seat, n)
    return (None, view.night, *lies)[(odds + agent.plan_rng.gumbel(size=len(odds))).argmax()]


def with_stances(agent: Any, view: View, story: Report | None, choose: Choose) -> Statement:
    """This story, followed by the stances that `choose` picks."""
    told = tuple(story_acts(story, view.seat) if story else ())
    opening = Statement(view.seat, told, report=story)
    scores, _ = agent.belief_model(view).speech(opening)
    allowed, room = open_stances(view, opening, agent.story), np.array([MOST_ACTS - len(told)])
    ties = 1e-5 * agent.plan_rng.random(len(view.players))  # so that rounding does not decide
    gains = agent.gains_from_deaths(view).round(4) + ties
    [taken] = choose_stances(
        scores, allowed[None], room, gains[None], view.seat, not view.statements, choose
    )
    chosen = np.argwhere(taken.T).tolist()
    acts = [Act(action, target) for stance, target in chosen for action in ACTIONS[stance]]
    return replace(opening, acts=(*told, *acts))


def open_stances(view: View, opening: Statement, story: Report | None) -> np.ndarray:
    """[target, STANCES]: whether the rules of talk allow each stance after this opening."""
    draft, past = stances_after(opening, view, story), History(view, opening.report or story)

    def is_open(acts: set[Act], target: int) -> bool:
        fits = (past.fits(act, opening.acts or (), target in past.news) for act in acts)
        within = (len(acts.intersection(group)) <= most for group, most in draft.limits)
        return acts.issubset(draft.allowed) and all(fits) and (len(acts) == 1 or all(within))

    seats = range(len(view.players))
    return np.array([[is_open({Act(a, s) for a in each}, s) for each in ACTIONS] for s in seats])
