"""The words for a statement that `conversation.py` has settled. They add no act, and drop none."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from multimind.game import ACCUSATIONS, Act, Action, Report, Role, Statement, Topic, View
from multimind.play.evidence import Grounds
from multimind.play.heard import Heard, accused_in, sides_in
from multimind.play.reasons import reason
from multimind.play.words import a_card, listed, night_words
from multimind.players.signs import guilty
from multimind.players.stories import story_acts

DENIALS = ("I am not a Werewolf", "I am no Werewolf", "I am on the village's side")
WEREWOLF = (
    "I think {} is a Werewolf.",
    "{} looks like a Werewolf to me.",
    "I say {} is a Werewolf.",
)
DOUBT = ("I don't trust {}.", "I am wary of {}.", "I have my doubts about {}.")
TRUST = ("I believe {}.", "I trust {}.", "I think {} told the truth.")
GUESSES = ("It is only a guess.", "I have no proof.", "Call it a hunch.")


def worded(said: Statement, player: Any, view: View, person: int, explains: bool) -> Statement:
    """Unless it `explains`, it gives a reason only when it is asked why."""
    heard, grounds = (
        Heard(view),
        Grounds(player, replace(view, statements=(*view.statements, said))),
    )
    accusers, sentences, explained = heard.accusers(person), [], []
    if said.denies:
        sentences.append(f"{_names(accusers, view)}, {_pick(DENIALS, view)}.")
    if said.report:
        askers = [each.speaker for each in heard.questions(Topic.STORY)]
        askers += [] if said.denies else accusers
        first, *rest = _story(said.report, heard, grounds, in_full=bool(askers))
        sentences += [_answering(askers, view) + first, *rest]
    for question in heard.questions(Topic.REASON):
        name, (target, is_taken) = view.players[question.speaker], _asked_about(question, heard)
        if target is not None and is_taken:
            sentences += _why(target, question.speaker, player, heard)
            explained.append(target)
        elif target is not None and target not in accused_in(said):
            sentences.append(f"{name}, I am not accusing you.")
        elif not sides_in(said):
            sentences.append(f"{name}, I have taken no side yet.")
        else:  # it takes that side only now
            explains = True
    sentences += _sides(said, heard, grounds, lambda seat: explains and seat not in explained)
    text = " ".join(filter(None, dict.fromkeys(sentences)))
    return replace(said, text=text or "I have nothing to add.")


def _sides(
    said: Statement, heard: Heard, grounds: Grounds, explains: Callable[[int], bool]
) -> Iterator[str]:
    """Its vote, its charges and its friends. The first has a reason, and so has each rival."""
    view, me, story = heard.view, said.speaker, grounds.heard.stories.get(said.speaker)
    told, sides = story_acts(said.report, me) if said.report else [], dict[int, Act]()
    for act in sorted(sides_in(said), key=lambda act: act.target not in said.urges):
        if act not in told or act.target in said.urges:
            sides.setdefault(act.target, act)
    before = " ".join(view.statements[number].text for number in heard.own)
    friends = [seat for seat, act in sides.items() if act.action not in ACCUSATIONS]
    for place, (seat, act) in enumerate(each for each in sides.items() if each[0] not in friends):
        is_again, is_rival = heard.accuses(me, seat), seat in heard.rivals(me, story)
        if is_again is False:
            yield f"I have changed my mind about {view.players[seat]}."
        yield _vote(act, heard) if seat in said.urges else _charge(act, heard, is_rival, not place)
        if heard.is_cleared(seat, story) and not is_rival:
            yield "Cards can move in the night."
        if explains(seat) and (is_rival or not place):
            why = reason(grounds, _as_meant(act, said))
            is_stale = is_again and seat not in said.urges and why in before
            yield "" if is_stale else why or _pick(GUESSES, view)
    if won_over := [seat for seat in friends if heard.accuses(me, seat)]:
        yield f"I have changed my mind about {_names(won_over, view)}."
    if friends:
        yield _pick(TRUST, view).format(_names(friends, view))
        why = reason(grounds, sides[friends[0]]) if len(sides) == 1 and explains(friends[0]) else ""
        yield "" if why in before else why


def _story(story: Report, heard: Heard, grounds: Grounds, in_full: bool) -> Iterator[str]:
    view, told = heard.view, heard.stories.get(heard.view.seat)
    if told not in (None, story, Report(story.role)):
        what = (
            f"claimed to be {a_card(told.role)}"
            if told.role is not story.role
            else "told you of my night"
        )
        yield f"I lied when I {what}."
    yield f"I was dealt {a_card(story.role)}{', as I said' if story == told else ''}."
    if (deed := night_words(story, view.players)) and (in_full or story != told):
        yield f"I {deed}."
    if guilty(story) and story.role is not Role.INSOMNIAC:  # who has seen its card after any swap
        rivals = heard.rivals(view.seat, story)
        swaps = [
            swap for swap in grounds.heard.swaps(view.seat) if swap[0] not in (view.seat, *rivals)
        ]
        if swaps and grounds.is_villager:
            teller, other = (view.players[seat] for seat in swaps[0])
            deed = "robbed me" if teller == other else f"swapped me with {other}"
            yield f"But {teller} said they {deed}, so I am on the village's side now."
        elif grounds.is_villager:
            yield "But I think that my card was moved in the night."


def _asked_about(question: Statement, heard: Heard) -> tuple[int | None, bool]:
    """The player whom a "why" is about, if any, and whether it has taken that side on them."""
    me, asker = heard.view.seat, question.speaker
    if re.search(r"(?i)\b(?:me|i am|i'?m)\b[^.]*\.*\s*$", question.text):
        is_about_trust = re.search(r"(?i)(?:trust|believe|back) me", question.text)
        is_accused = heard.accuses(me, asker)
        return asker, bool(is_accused or (is_about_trust and is_accused is False))
    turns = {target: number for (seat, target), (_, number) in heard.sides.items() if seat == me}
    latest = sorted(
        turns,
        key=lambda s: (s not in question.mentions, -turns[s], not heard.accuses(me, s), s != asker),
    )
    return (latest[0], True) if latest else (None, False)


def _why(target: int, asker: int, player: Any, heard: Heard) -> Iterator[str]:
    """The reason that it had when it last took a side on that player."""
    view, (act, number) = heard.view, heard.sides[heard.view.seat, target]
    whom = "you" if target == asker else view.players[target]
    deed = "accused" if act.action in ACCUSATIONS else "backed"
    yield f"{view.players[asker]}, here is why I {deed} {whom}."
    grounds = Grounds(player, replace(view, statements=view.statements[: number + 1]))
    yield reason(grounds, _as_meant(act, view.statements[number]), asker) or "It was only a guess."


def _as_meant(act: Act, said: Statement) -> Act:
    """A vote needs a reason to think of a Werewolf, and not only of a liar."""
    return Act(Action.POINT_AS_WEREWOLF, act.target) if act.target in said.urges else act


def _vote(act: Act, heard: Heard) -> str:
    view, promise = heard.view, heard.promise()
    lead = _answering([each.speaker for each in heard.questions(Topic.SUSPECT)], view)
    if promise and promise[0] != act.target:
        lead += f"I said I would vote for {view.players[promise[0]]}, but now "
    ending = ", whom I take for a Werewolf" if act.action.role else ""
    return f"{lead}I will vote for {view.players[act.target]}{ending}."


def _charge(act: Act, heard: Heard, is_rival: bool, is_first: bool) -> str:
    view, name, is_doubt = heard.view, heard.view.players[act.target], act.action is Action.OPPOSE
    if is_doubt and is_rival:
        return f"{name} is lying."
    if not is_first:
        return f"I doubt {name} too." if is_doubt else f"I also think {name} is a Werewolf."
    if act in heard.sides.get((view.seat, act.target), ()):
        return f"I still doubt {name}." if is_doubt else f"I still think {name} is a Werewolf."
    return _pick(DOUBT if is_doubt else WEREWOLF, view).format(name)


def _answering(askers: Sequence[int], view: View) -> str:
    return f"To answer {_names(askers, view)}: " if askers else ""


def _pick(wordings: Sequence[str], view: View) -> str:
    return wordings[len(view.statements) % len(wordings)]


def _names(seats: Sequence[int], view: View) -> str:
    return listed(view.players[seat] for seat in seats)
