"""The actor: a planned statement put into words, from templates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from multimind.game import Act, Action, Emotion, Report, Role, Statement

__all__ = ["voice"]

CLAIMS = (
    "I'm {role}.",
    "I am {role}.",
    "I was dealt {role}.",
    "For the record, I'm {role}.",
    "My card was {role}.",
    "I'll say it plainly: I'm {role}.",
)
GUESSES = (
    "I think {name} is {role}.",
    "{name} must be {role}.",
    "My guess is that {name} is {role}.",
    "{name} is probably {role}.",
    "It looks to me like {name} is {role}.",
)
STANCES = {
    Action.SUPPORT: (
        "I believe {name}.",
        "I trust {name}.",
        "{name} is telling the truth.",
        "{name}'s story makes sense.",
        "I agree with {name}.",
    ),
    Action.OPPOSE: (
        "I don't believe {name}.",
        "{name} is lying.",
        "{name}'s story doesn't add up.",
        "I find {name} suspicious.",
        "I don't trust {name}.",
    ),
}
# Keyed by the role, the number of seats named and the number of cards seen.
REPORTS: dict[tuple[Role, int, int], tuple[str, ...]] = {
    (Role.SEER, 1, 1): (
        "I looked at {0}'s card and saw {seen}.",
        "I checked {0} and found {seen}.",
    ),
    (Role.SEER, 0, 2): ("I saw {seen} in the centre.", "I looked in the middle and found {seen}."),
    (Role.SEER, 0, 0): ("I didn't look at anything.",),
    (Role.ROBBER, 1, 1): ("I robbed {0} and got {seen}.", "I took {0}'s card, which was {seen}."),
    (Role.ROBBER, 0, 0): ("I didn't rob anyone.",),
    (Role.TROUBLEMAKER, 2, 0): ("I swapped {0} and {1}.", "In the night I switched {0} with {1}."),
    (Role.TROUBLEMAKER, 0, 0): ("I didn't swap anyone.",),
    (Role.INSOMNIAC, 0, 1): ("I woke up as {seen}.", "At the end of the night I had {seen}."),
    (Role.WEREWOLF, 1, 0): ("I woke up with {0}.", "My partner was {0}."),
    (Role.WEREWOLF, 0, 0): ("I woke up alone.",),
    (Role.WEREWOLF, 0, 1): ("I woke up alone, and saw {seen} in the centre.",),
    (Role.MASON, 1, 0): ("I woke up with {0}.",),
    (Role.MASON, 0, 0): ("I woke up alone.",),
    (Role.DRUNK, 0, 0): ("I have no idea what I hold now.",),
}
OPENINGS = {
    Emotion.SAD: ("Oh dear.", "I wish this were easier."),
    Emotion.ANGER: ("Enough of this.", "Come on!"),
    Emotion.HAPPY: ("Good news.", "This is fun."),
    Emotion.SURPRISE: ("Wait.", "Well, well."),
    Emotion.FEAR: ("Please hear me out.", "Careful, now."),
    Emotion.DISGUST: ("Ugh.", "Oh, please."),
}
NOTHING = ("I'll listen for now.", "Nothing to add yet.", "Let me hear the rest of you first.")


def voice(statement: Statement, players: Sequence[str], rng: np.random.Generator) -> Statement:
    """The same statement, with a text that says each of its acts and its night report."""

    def pick(choices: Sequence[str]) -> str:
        return choices[int(rng.random() * len(choices))]

    sentences = []
    if statement.tone in OPENINGS and rng.random() < 0.3:
        sentences.append(pick(OPENINGS[statement.tone]))
    report = statement.report
    if report:
        sentences.append(pick(CLAIMS).format(role=_card(report.role)))
        sentences.append(pick(_report_wordings(report, players)))
    for act in statement.acts or ():
        if not (report and act.target == statement.speaker and act.action.role is report.role):
            template = pick(_act_templates(act, statement.speaker))
            role = _card(act.action.role) if act.action.role else ""
            sentences.append(template.format(name=players[act.target], role=role))
    if not report and not statement.acts:
        sentences.append(pick(NOTHING))
    return replace(statement, text=" ".join(filter(None, sentences)))


def is_only_words(statement: Statement) -> bool:
    """Whether it has words of the speaker's own, and nothing that a simulated listener reads."""
    has_words = bool(statement.text) and not statement.text.endswith(NOTHING)
    return has_words and not (statement.acts or statement.report)


@cache
def _card(role: Role) -> str:
    return f"{'a' if role in (Role.WEREWOLF, Role.VILLAGER, Role.MASON) else 'the'} {role.title()}"


def _act_templates(act: Act, speaker: int) -> Sequence[str]:
    if act.action in STANCES:
        return STANCES[act.action]
    return CLAIMS if act.target == speaker else GUESSES


def _report_wordings(report: Report, players: Sequence[str]) -> list[str]:
    if report.seats is None and not report.seen:
        return [""]
    names = [players[seat] for seat in report.seats or ()]
    seen = " and ".join(map(_card, report.seen))
    if templates := REPORTS.get((report.role, len(names), len(report.seen))):
        return [template.format(*names, seen=seen) for template in templates]
    return [f"In the night I saw {' and '.join(filter(None, [*names, seen])) or 'nobody'}."]
