"""The perceiver and the reasoner in their LLM forms. They see public talk and nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from multimind.game import Act, Action, GameRecord, Matrix, Statement
from multimind.llm import FLAG, NUMBER, Asker, Unreadable, choice, fields, many, quote
from multimind.players.llm.briefing import in_words, quoted_talk

__all__ = ["label_game", "read_line"]

CONTEXT = 3  # earlier lines shown to the perceiver, for "you" and "he"
MOST_ACTS = 4
MOST_LINES = 150  # shown when labelling a long game


class Heard(NamedTuple):
    accusation: bool | None
    declaration: bool | None
    acts: tuple[Act, ...]


def read_line(asker: Asker, statements: Sequence[Statement], players: Sequence[str]) -> Heard:
    """What the last statement asserts, and whether it has each of Lai et al.'s two labels."""
    act = fields(action=choice(Action), target=choice(players))
    schema = fields(accusation=FLAG, declaration=FLAG, acts=many(act, MOST_ACTS))
    lines = [Statement(s.speaker, text=s.text) for s in statements[-1 - CONTEXT :]]
    found = _ask(asker, "perceive", lines, players, schema, ("accusation", "declaration"))
    acts = (Act(Action(act["action"]), players.index(act["target"])) for act in found["acts"])
    legal = (act for act in acts if act.action.role or act.target != statements[-1].speaker)
    return Heard(found["accusation"], found["declaration"], tuple(dict.fromkeys(legal)))


def judge(
    asker: Asker, statements: Sequence[Statement], players: Sequence[str], planned: Statement
) -> np.ndarray:
    """B after a planned statement. Only the speaker's column is asked for; the rest is even."""
    n, me = len(players), planned.speaker
    others = [seat for seat in range(n) if seat != me]
    talk = [*statements, replace(planned, text=in_words(planned, players))]
    found = _ask(asker, "reason", talk, players, fields(**{players[s]: NUMBER for s in others}))
    column = np.insert(np.array(list(found.values())) / 100, me, 1 / n)[:, None]
    return np.where(np.arange(n) == me, column, (1 - column) / (n - 1))


def label_game(asker: Asker, record: GameRecord, every: int = 5) -> tuple[GameRecord, list]:
    """A game between people with its missing labels filled in, and what was heard in each line.

    The acts of every line, and whom each player suspects after `every` few lines with acts, are
    model-labelled. A line that could not be read gets no acts, and None in the list.
    """
    players, n, talk = record.players, len(record.players), record.statements
    heard: list[Heard | None] = []
    suspicion: list[Matrix] = [(None,) * n] * len(talk)
    with_acts = 0
    for end in range(1, len(talk) + 1):
        heard.append(None)
        try:
            heard[-1] = line = read_line(asker, talk[max(end - 1 - CONTEXT, 0) : end], players)
            if line.acts:
                with_acts += 1
            if line.acts and with_acts % every == 0:
                schema = fields(**{p: choice(q for q in players if q != p) for p in players})
                found = _ask(asker, "label", talk[max(end - MOST_LINES, 0) : end], players, schema)
                suspicion[end - 1] = tuple(even_over([found[p]], players) for p in players)
        except Unreadable:
            continue
    read = (replace(s, acts=h.acts if h else ()) for s, h in zip(talk, heard, strict=True))
    return replace(record, statements=tuple(read), suspicion=tuple(suspicion)), heard


def even_over(named: Sequence[str], players: Sequence[str]) -> tuple[float, ...]:
    """The paper's label: even over those named, or over everyone if nobody is."""
    chosen = set(named or players)
    return tuple(round((name in chosen) / len(chosen), 4) for name in players)


def _ask(
    asker: Asker,
    prompt: str,
    statements: Sequence[Statement],
    players: Sequence[str],
    schema: dict,
    optional: Sequence[str] = (),
) -> dict:
    talk, name = quoted_talk(statements, players), quote(players[statements[-1].speaker])
    system = asker.fill("onlooker", players=quote(players))
    question = asker.fill(prompt, talk=talk, name=name)
    return asker.ask(system, question, schema, optional=optional, steady=True)
