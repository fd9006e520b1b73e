"""What an LLM is told of a game. It is made from one seat's view, or from public talk alone."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from multimind.actor import voice
from multimind.game import PASS, NightMove, Role, Statement, View
from multimind.llm import Asker, quote
from multimind.llm.prompts import quote_name


def quoted_talk(statements: Sequence[Statement], players: Sequence[str]) -> str:
    def line(s: Statement) -> str:
        said = {"speaker": players[s.speaker], "says": s.text, "face": s.face, "tone": s.tone}
        return quote({name: value for name, value in said.items() if value is not None})

    return "\n".join(map(line, statements))


def in_words(statement: Statement, players: Sequence[str]) -> str:
    """The template actor's wording, the same each time."""
    plain = Statement(statement.speaker, statement.acts, report=statement.report)
    return voice(plain, players, np.random.default_rng(0)).text


def rules(asker: Asker, view: View) -> str:
    cards = (f"- {n} {r.title()}: {asker.fill(f'card_{r}')}" for r, n in Counter(view.deck).items())
    players = quote(view.players)
    return asker.fill("rules", players=players, cards="\n".join(cards), rounds=view.rounds)


def night_in_words(view: View) -> str:
    if view.night.seats is not None or view.night.seen:
        return in_words(Statement(view.seat, report=view.night), view.players)
    return f"I was dealt the {view.card.title()}."


def briefing(asker: Asker, view: View) -> str:
    talk, name = quoted_talk(view.statements, view.players), quote_name(view.players[view.seat])
    return asker.fill("briefing", talk=talk, name=name, night=quote(night_in_words(view)))


def name_move(move: NightMove, view: View) -> str:
    if move == PASS:
        return "do nothing"
    verb = {Role.ROBBER: "rob", Role.TROUBLEMAKER: "swap", Role.DRUNK: "take"}
    things = [view.players[seat] for seat in move.seats]
    things += [f"centre card {place + 1}" for place in move.centre]
    return f"{verb.get(view.card, 'look at')} {' and '.join(things)}"
