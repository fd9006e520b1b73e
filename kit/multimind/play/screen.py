"""All that the page shows of a game. Until the end it has only the person's view, and the talk."""

from collections import Counter
from typing import Any

from multimind.game import ABSTAIN, Emotion, Phase, View
from multimind.play import guide, words
from multimind.play.conversation import last_words
from multimind.play.phrases import meaning, menu
from multimind.play.reasons import reasons
from multimind.play.reveal import reveal
from multimind.play.sitting import Sitting
from multimind.players.offers import AsksLLM, offers


def screen(sitting: Sitting) -> dict[str, Any]:
    view, setup = sitting.view, sitting.setup
    # A participant reads only what the record keeps, and an LLM gives its own reasons.
    explains = not setup.participant and not any(offers(p, AsksLLM) for p in sitting.players)
    shown = {
        "id": sitting.name,
        "step": step(view),
        "phase": view.phase,
        "round": len(view.statements) // len(view.players) + 1,
        "rounds": view.rounds,
        "seat": view.seat,
        "players": view.players,
        "centre": len(view.deck) - len(view.players),
        "claims": _claims(view),
        "talk": _talk(view, explains),
        "answers": _answers(sitting) if view.phase is Phase.VOTE else [],
        "choices": _choices(view),
        "menu": menu(view) if view.phase is Phase.DAY else [],
        "emotions": list(Emotion) if setup.emotions else [],
        "rating": sitting.rating,
        "study": bool(setup.participant),
        "guide": guide.advice(view) if setup.guided else None,
        "notices": _successions(sitting),
        "reveal": reveal(sitting) if view.phase is Phase.OVER else None,
    }
    return shown | _briefing(view)


def step(view: View) -> str:
    """Names the person's next move. A count of all moves would tell how many woke at night."""
    return f"{view.phase} {len(view.statements)}"


def _successions(sitting: Sitting) -> list[str]:
    """They name no seat, and in a study no kind, since the person is not to know who is who."""
    retired = dict.fromkeys(sitting.retired[seat] for seat in sitting.succeeded)
    if retired and sitting.setup.participant:
        return ["Since this game began, newer programs have taken over from retired opponents."]
    return [
        f"Since this game began, {reason}. Today's {successor} plays on in its place."
        for reason, successor in retired
    ]


def _briefing(view: View) -> dict[str, Any]:
    learned = words.night_words(view.night, view.players)
    roles = [
        {"card": card, "count": count, "team": card.team, "power": words.POWERS[card]}
        | {"wakes": card not in words.SLEEPERS}
        for card, count in Counter(view.deck).items()  # the deck is in waking order
    ]
    return {
        "card": view.card,
        "dealt": f"You were dealt {words.a_card(view.card)}",
        "learned": learned and f"In the night you {learned}.",
        "goal": words.goal(view.night),
        "roles": roles,
        "rules": words.how_to_play(view),
    }


def _claims(view: View) -> list[str | None]:
    """The card that each seat last said it was dealt."""
    claims: list[str | None] = [None] * len(view.players)
    for said in view.statements:
        named = [act.action.role for act in said.acts or () if act.target == said.speaker]
        if said.report:
            claims[said.speaker] = said.report.role
        elif named and not claims[said.speaker]:
            claims[said.speaker] = named[0]
    return claims


def _talk(view: View, explains: bool) -> list[dict[str, Any]]:
    lines = []
    given = reasons(view) if explains and view.statements else [""] * len(view.statements)
    for said, reason in zip(view.statements, given, strict=True):
        line = {"speaker": said.speaker, "text": said.text, "face": said.face, "tone": said.tone}
        if said.speaker == view.seat:
            lines.append(line | {"meaning": meaning(said, view.players)})
        else:
            lines.append(line | {"reason": reason})
    return lines


def _answers(sitting: Sitting) -> list[dict[str, Any]]:
    seats = filter(sitting.talks_back, sitting.view.others)
    answers = {seat: last_words(sitting.game.view(seat)) for seat in seats}
    return [{"speaker": seat, "text": text} for seat, text in answers.items() if text]


def _choices(view: View) -> list[dict[str, Any]]:
    if view.phase is Phase.VOTE:
        votes = [{"label": view.players[s], "value": s, "seats": [s]} for s in view.others]
        return [*votes, {"label": "Abstain", "value": ABSTAIN, "seats": []}]
    return [
        {"label": words.move_words(move, view), "value": number, "seats": move.seats}
        for number, move in enumerate(view.options)
    ]
