"""The replay viewer: a game's talk beside its belief matrix. It needs no kernel and no network."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from multimind.game import ABSTAIN, GameRecord, InputError, Outcome
from multimind.game.statement import describe

SUSPICION = "How much each row's player suspects each column's, by the model, from public talk."


@dataclass(frozen=True, eq=False)
class Replay:
    """Shows itself in a notebook. `beliefs` is [1 + statements, n, n], as `Reasoner.beliefs` gives.

    `rules` are those that the result is worked out under, by default the game's own. A
    `commentary` has a note for the dawn and for each statement. With it, the roles are shown.
    """

    record: GameRecord
    beliefs: np.ndarray
    caption: str = SUSPICION
    rules: str | None = None
    commentary: Sequence[str] = ()

    def __post_init__(self) -> None:
        n = len(self.record.players)
        if np.shape(self.beliefs) != (wanted := (1 + len(self.record.statements), n, n)):
            raise InputError(f"beliefs must have the shape {wanted}, not {np.shape(self.beliefs)}")

    def __repr__(self) -> str:
        return f"<Replay of {self.record.id!r}>"

    def _repr_html_(self) -> str:
        return _element([self])

    def data(self) -> dict[str, Any]:
        record, names = self.record, self.record.players
        try:
            outcome = record.replay(self.rules)
        except InputError:
            outcome = None
        blank = (None,) * len(names)
        votes = [
            None if vote is None else "abstains" if vote == ABSTAIN else f"votes for {names[vote]}"
            for vote in record.votes or blank
        ]
        talk = [
            {
                "speaker": s.speaker,
                "text": s.text,
                "acts": [describe(act, s.speaker, names) for act in s.acts or ()],
                "feeling": f"face {s.face or '?'}, tone {s.tone or '?'}"
                if s.face or s.tone
                else "",
            }
            for s in record.statements
        ]
        return {
            "id": record.id,
            "source": {"llm": "played by LLMs", "people": "played by people"}.get(
                record.source, "simulated"
            ),
            "caption": self.caption,
            "players": names,
            "kinds": record.kinds or blank,
            "dealt": record.dealt or blank,
            "final": outcome.final if outcome else record.final or blank,
            "votes": votes,
            "result": _result(outcome, names) if outcome else "",
            "talk": talk,
            "commentary": list(self.commentary),
            "beliefs": np.rint(100 * np.asarray(self.beliefs)).astype(int).tolist(),
        }


def replay_page(replays: Sequence[Replay]) -> str:
    """A whole web page, with a menu if there are several games."""
    style = "body{font:16px system-ui,sans-serif;max-width:62rem;margin:1.5rem auto;padding:0 1rem}"
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>MultiMind replay</title>'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<style>{style}</style><h1>Replay</h1>{_element(replays)}</html>\n"
    )


def _result(outcome: Outcome, names: Sequence[str]) -> str:
    dead = ", ".join(names[seat] for seat in outcome.dead) or "nobody"
    winners = "none, it is a draw" if outcome.draw else " and ".join(outcome.winners) or "none"
    return f"Voted out: {dead}. Winning team: {winners}."


def _element(replays: Sequence[Replay]) -> str:
    games = escape(json.dumps([replay.data() for replay in replays], separators=(",", ":")))
    script, style = (files(__package__).joinpath(f"replay.{kind}") for kind in ("js", "css"))
    return (
        f'<multimind-replay data-games="{games}" data-style="{escape(style.read_text("utf-8"))}">'
        "The replay needs JavaScript. In JupyterLab, run this cell.</multimind-replay>"
        f"<script>{script.read_text('utf-8')}</script>"
    )
