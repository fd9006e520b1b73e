"""The actor `learned`: it says what Foresight proposes, within the rules of talk."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import Act, Action, Report, Statement, View
from multimind.players.agent.policy import (
    MOST_ACTS,
    TRUTH,
    Choose,
    bluffs,
    choose_stances,
    choose_story,
)
from multimind.players.population.bayes import best_seat
from multimind.players.population.script import script_speech, script_story
from multimind.players.rules_of_talk import Draft, History, stances_after
from multimind.players.stories import story_acts

# The actions of each of the model's STANCES.
ACTIONS = (
    (Action.POINT_AS_WEREWOLF,),
    (Action.OPPOSE,),
    (Action.POINT_AS_WEREWOLF, Action.OPPOSE),
    (Action.SUPPORT,),
)


def learned(agent: Any, view: View) -> Draft:
    """It makes the model's likeliest choices, but draws its bluff, so that its bluffs vary.

    As the Tanner, or with a model that proposes nothing, it says what `script` would.
    """
    if agent.is_tanner(view) or not hasattr(agent.belief_model(view), "speech"):
        return Draft(script_speech(agent, view, script_story(agent, view)), (), 0)

    def likeliest(scores: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return np.array([best_seat((scores + prior)[0], agent.vote_lot)])

    def drawn(scores: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return (scores + prior + agent.plan_rng.gumbel(size=prior.shape)).argmax(1)

    story = story_to_tell(agent, view, likeliest, drawn)
    return Draft(with_stances(agent, view, story, likeliest), (), 0)


def story_to_tell(agent: Any, view: View, choose: Choose, draw: Choose) -> Report | None:
    """The story to tell now, if any."""
    if agent.story == view.night:
        return None
    model, has_lied = agent.belief_model(view), np.array([agent.story is not None])
    _, scores = model.speech()
    may_wait = len(view.statements) < len(view.players) and view.rounds > 1
    [choice] = choose_story(scores, model.table[None], view, has_lied, may_wait, choose, draw)
    return view.night if choice == TRUTH else bluffs(view)[choice]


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
