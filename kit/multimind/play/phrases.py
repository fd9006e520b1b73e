"""Putting a statement together: the phrases to tap, and corrections to how it was understood."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.game import (
    POINT_AS,
    Act,
    Action,
    Emotion,
    Report,
    Role,
    Statement,
    Topic,
    View,
    member,
)
from multimind.game.statement import check_statement, describe
from multimind.game.storage import report_from
from multimind.play.sitting import Sitting
from multimind.play.words import a_card, last_seen, night_words, story_words
from multimind.players.stories import every_story, story_acts

# A menu's entry has a `label`, and either `more` entries or a `sentence` with its `act` or `story`.
# One with only `words` types them.
Entry = dict[str, Any]
ASKED = {Topic.STORY: "for their story", Topic.SUSPECT: "whom they suspect", Topic.REASON: "why"}


def menu(view: View) -> list[Entry]:
    claims = [_claims(role, view) for role in dict.fromkeys(view.deck)]
    return [
        story_entry("Tell the truth about my night", view.night, view),
        {"label": "Claim a card", "more": claims},
        {"label": "Deny it", "words": "I am not a Werewolf."},
        *(
            {"label": view.players[seat], "seat": seat, "more": _stances(seat, view)}
            for seat in view.others
        ),
    ]


def story_entry(label: str, story: Report, view: View) -> Entry:
    sentence = _sentence(Statement(view.seat, report=story), view)
    return {"label": label, "sentence": sentence, "story": story}


def act_entry(label: str, act: Act, view: View) -> Entry:
    return {"label": label, "sentence": _sentence(Statement(view.seat, (act,)), view), "act": act}


def composed(sitting: Sitting, draft: Mapping[str, Any]) -> Statement:
    """The statement that a page's draft comes to: its `text` as perceived, and then corrected.

    The `tapped` sentences in the text are not perceived, since their meaning comes with them.
    Nor is a story in the `unclaimed` beginning of the text, where the person has struck one out.
    """
    said, typed = sitting.understand(draft.get("text", "")), draft.get("text", "")
    if tapped := draft.get("tapped"):
        for sentence in tapped:
            typed = typed.replace(sentence, "")
        rest = sitting.understand(typed)
        said = replace(said, acts=rest.acts, report=rest.report)
    if (struck := draft.get("unclaimed")) and "story" not in draft and said.text.startswith(struck):
        draft = {
            **draft,
            "story": _listed(sitting.understand(said.text.removeprefix(struck)).report),
        }
    said = _corrected(said, draft)
    check_statement(said, len(sitting.view.players))
    return said


def _listed(story: Report | None) -> list[Any] | None:
    return story and [story.role, story.seats, list(story.seen)]


def _corrected(draft: Statement, changes: Mapping[str, Any]) -> Statement:
    """With the person's own `story`, `added` and `removed` acts, `face` and `tone`.

    A question is removed as `["asks", topic]`, and a denial as `["denies", card]`.
    A `story` of None takes the story out, and with no such key the perceived one stays.
    """
    acts, story = list(draft.acts or ()), draft.report
    if "story" in changes:
        implied = _implied(draft)
        story = changes["story"] and report_from(changes["story"])
        told = story_acts(story, draft.speaker) if story else []
        acts = [*told, *(act for act in acts if act not in implied)]
    removed = list(map(tuple, changes.get("removed", ())))
    asks = tuple(each for each in draft.asks if ("asks", each.topic) not in removed)
    draft = replace(
        draft, asks=asks, denies=tuple(r for r in draft.denies if ("denies", r) not in removed)
    )
    acts = [act for act in acts if act not in removed] + _acts(changes.get("added", ()))
    face, tone = (changes.get(name) and member(Emotion, changes[name]) for name in ("face", "tone"))
    acts = list(dict.fromkeys(acts))
    return replace(draft, acts=tuple(acts), report=story, face=face or None, tone=tone or None)


def meaning(said: Statement, players: Sequence[str]) -> list[Entry]:
    """What the agents hear: the story, and each act that the story does not already say."""
    parts: list[Entry] = []
    if said.report:
        parts.append({"label": story_words(said.report, players), "story": said.report})
    for act in said.acts or ():
        if act not in _implied(said):
            parts.append({"label": describe(act, said.speaker, players), "act": act})
    parts += [
        {"label": f"denies being {a_card(role)}", "act": ("denies", role)} for role in said.denies
    ]
    for topic, what in ASKED.items():
        asked = [players[seat] for about, seat in said.asks if about is topic]
        if asked:
            whom = "everyone" if len(asked) == len(players) - 1 else " and ".join(asked)
            parts.append({"label": f"asks {whom} {what}", "act": ("asks", topic)})
    return parts


def _implied(said: Statement) -> list[Act]:
    """The acts that only repeat a statement's story."""
    if not said.report:
        return []
    now = POINT_AS.get(last_seen(said.report))
    return story_acts(said.report, said.speaker) + ([Act(now, said.speaker)] if now else [])


def _acts(pairs: Iterable[Sequence[Any]]) -> list[Act]:
    return [Act(member(Action, action), target) for action, target in pairs]


def _sentence(statement: Statement, view: View) -> str:
    return voice(statement, view.players, np.random.default_rng(3)).text  # always the same words


def _stances(seat: int, view: View) -> list[Entry]:
    labels = {Action.POINT_AS_WEREWOLF: "is a Werewolf", Action.OPPOSE: "is lying"}
    labels |= {Action.SUPPORT: "is telling the truth"}
    labels |= {POINT_AS[role]: f"is {a_card(role)}" for role in view.deck if role in POINT_AS}
    questions = {
        "ask for their card": "what is your card",
        "ask whom they suspect": "who do you suspect",
        "ask why": "why do you say that",
    }
    return [
        *(act_entry(label, Act(action, seat), view) for action, label in labels.items()),
        *({"label": k, "words": f"{view.players[seat]}, {v}?"} for k, v in questions.items()),
    ]


def _claims(role: Role, view: View) -> Entry:
    """A card, and under it each night that its holder could have had."""
    stories = [story for story in every_story(view) if story.role is role and story != Report(role)]
    if role in (Role.WEREWOLF, Role.MASON):
        stories = [Report(role, ()), *(Report(role, (seat,)) for seat in view.others)]
    if not stories:
        return story_entry(role.title(), Report(role), view)
    more = [story_entry("and no more", Report(role), view)]
    for seats in dict.fromkeys(story.seats for story in stories):
        alike = [story for story in dict.fromkeys(stories) if story.seats == seats]
        if seats is None or len(alike) == 1:
            more += [story_entry(night_words(s, view.players), s, view) for s in alike]
            continue
        deed = night_words(alike[0]._replace(seen=()), view.players) if seats else ""
        cards = [story_entry(" and ".join(map(a_card, s.seen)), s, view) for s in alike]
        more.append({"label": deed or "looked at the centre", "more": cards})
    return {"label": role.title(), "card": role, "more": more}
