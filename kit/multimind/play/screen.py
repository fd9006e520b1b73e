"""All that the page shows of a game. Until the end it has only the person's view, and the talk."""

from collections import Counter
from typing import Any

from multimind.game import ABSTAIN, Emotion, Phase, Statement, View
from multimind.play import guide, words
from multimind.play.heard import Heard
from multimind.play.phrases import meaning, menu
from multimind.play.reveal import reveal
from multimind.play.sitting import Sitting


def screen(sitting: Sitting) -> dict[str, Any]:
    view, setup = sitting.view, sitting.setup
    asides, stories = sitting.last_words() if view.phase is Phase.VOTE else [], Heard(view).stories
    shown = {
        "id": sitting.name,
        "step": step(view),
        "phase": view.phase,
        "round": len(view.statements) // len(view.players) + 1,
        "rounds": view.rounds,
        "seat": view.seat,
        "players": view.players,
        "centre": len(view.deck) - len(view.players),
        "claims": {seat: story.role for seat, story in stories.items()},
        "talk": [_line(said, view) for said in view.statements],
        "answers": [_line(said, view) for said in asides],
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


def _line(said: Statement, view: View) -> dict[str, Any]:
    line = {"speaker": said.speaker, "text": said.text, "face": said.face, "tone": said.tone}
    return line | ({"meaning": meaning(said, view.players)} if said.speaker == view.seat else {})


def _choices(view: View) -> list[dict[str, Any]]:
    if view.phase is Phase.VOTE:
        votes = [{"label": view.players[s], "value": s, "seats": [s]} for s in view.others]
        return [*votes, {"label": "Abstain", "value": ABSTAIN, "seats": []}]
    return [
        {"label": words.move_words(move, view), "value": number, "seats": move.seats}
        for number, move in enumerate(view.options)
    ]
