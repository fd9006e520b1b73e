"""How a simulated player talks back at a person's table. Games between agents have none of this."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from multimind.actor import voice
from multimind.game import ACCUSATIONS, Act, Action, Report, Role, Statement, Topic, View
from multimind.play.words import a_card
from multimind.players import Mind
from multimind.players.population.script import script_story
from multimind.players.signs import guilty
from multimind.players.stories import conflict, invent, story_acts

TALKERS = {"multimind-win", "multimind", "bayes", "script", "cloned"}
TALKERS |= {"gut", "sleuth", "partisan", "lifelike", "generated"}


def with_replies(said: Statement, view: View, suspect: Callable[[], int]) -> Statement:
    """A player's statement, with its replies to all that has been said since its last turn.

    It answers questions, denies charges, and opposes any story that cannot be true with its own.
    """
    news, rng = _since_last_turn(view), np.random.default_rng(len(view.statements))
    told, askers = story_of(view.seat, view.statements), _askers(view, Topic.STORY)
    report = said.report
    if askers or (not (told or report) and _is_impersonated(view)):
        report = _whole_story(report or told, view, rng)
    story = report or told
    rivals = _rivals(story, view)
    is_new = not told or story != told
    fresh = [s for s in rivals if is_new or any(n.speaker == s and n.report for n in news)]

    acts = story_acts(report, view.seat) if report else []
    acts += [act for act in said.acts or () if not _backs(act, rivals)]
    acts += [Act(Action.OPPOSE, seat) for seat in fresh if seat not in _accused(acts)]
    if (curious := _askers(view, Topic.SUSPECT)) and not _accused(acts):
        acts.append(Act(Action.OPPOSE, target := suspect()))
        acts = [act for act in acts if act != Act(Action.SUPPORT, target)]

    accusers = [n.speaker for n in news if view.seat in _accused(n.acts or ())]
    denies = bool(accusers) and not (story and guilty(story))
    replies = [_to_accusers(accusers, denies, view)] if accusers else []
    replies += [_to_rival(seat, rivals[seat], story, view) for seat in fresh if story]
    if askers or curious:
        replies.append(f"To answer {_names([*askers, *curious], view)}:")
    if not replies and tuple(dict.fromkeys(acts)) == said.acts:
        return said
    said = replace(said, acts=tuple(dict.fromkeys(acts)), report=report)
    words = [voice(replace(said, tone=None), view.players, rng).text] if acts or report else []
    return replace(said, text=" ".join([*replies, *words]), denies=(Role.WEREWOLF,) * denies)


def last_words(view: View) -> str:
    """The answer to a question that came after a player's last turn. Only the person hears it."""
    askers, curious = (_askers(view, topic) for topic in (Topic.STORY, Topic.SUSPECT))
    if not askers and not curious:
        return ""
    rng, words = np.random.default_rng(0), [f"To answer {_names([*askers, *curious], view)}:"]
    if askers:
        story = _whole_story(story_of(view.seat, view.statements), view, rng)
        words.append(voice(Statement(view.seat, report=story), view.players, rng).text)
    if curious:
        own = [act for s in view.statements if s.speaker == view.seat for act in s.acts or ()]
        accused = [seat for seat in _accused(own) if seat != view.seat]
        words.append(f"I suspect {view.players[accused[-1]]}." if accused else "I am not sure.")
    return " ".join(words)


def story_of(seat: int, talk: Sequence[Statement]) -> Report | None:
    """A player's latest story. To name the card again does not take its details back."""
    story = None
    for report in (said.report for said in talk if said.speaker == seat and said.report):
        if not (story and report == Report(story.role)):
            story = report
    return story


def _since_last_turn(view: View) -> Sequence[Statement]:
    own = [number for number, said in enumerate(view.statements) if said.speaker == view.seat]
    return view.statements[own[-1] + 1 :] if own else view.statements


def _askers(view: View, topic: Topic) -> list[int]:
    return [said.speaker for said in _since_last_turn(view) if (topic, view.seat) in said.asks]


def _is_impersonated(view: View) -> bool:
    claimed = [said.report.role for said in view.statements if said.report]
    return view.card in claimed and view.deck.count(view.card) == 1 and not guilty(view.night)


def _whole_story(story: Report | None, view: View, rng: np.random.Generator) -> Report:
    """Its story with the details, or the one that `script` would tell if it has none yet."""
    story = story or script_story(Mind(rng), view, "best") or view.night
    if story != Report(story.role):
        return story
    if (told := story_of(view.seat, view.statements)) and told.role is story.role and told != story:
        return told
    is_true = story.role is view.card and not guilty(view.night)
    return view.night if is_true else invent(story.role, view, rng)


def _rivals(story: Report | None, view: View) -> dict[int, Report]:
    stories = {seat: story_of(seat, view.statements) for seat in view.others}
    return {
        seat: theirs
        for seat, theirs in stories.items()
        if story and theirs and conflict((view.seat, story), (seat, theirs), view.deck)
    }


def _backs(act: Act, rivals: dict[int, Report]) -> bool:
    if act.target not in rivals:
        return False
    return act.action is Action.SUPPORT or act.action.role is rivals[act.target].role


def _accused(acts: Sequence[Act]) -> list[int]:
    return [target for action, target in acts if action in ACCUSATIONS]


def _names(seats: Sequence[int], view: View) -> str:
    *others, last = (view.players[seat] for seat in dict.fromkeys(seats))
    return f"{', '.join(others)} and {last}" if others else last


def _to_accusers(seats: Sequence[int], denies: bool, view: View) -> str:
    plea = "I am not a Werewolf" if denies else "I have already told you what I saw"
    return f"{_names(seats, view)}, {plea}."


def _to_rival(seat: int, theirs: Report, story: Report, view: View) -> str:
    if theirs.role is story.role and view.deck.count(story.role) == 1:
        return f"You are not {a_card(story.role)}, {view.players[seat]}: I am."
    return f"{view.players[seat]}, your story cannot be true with mine."
