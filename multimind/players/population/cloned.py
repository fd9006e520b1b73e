"""An opponent made of habits of talking and voting, fitted to the real GPT-4 games.

It keeps no posterior and uses no belief model. `fitting.fit_habits` fits its habits.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.formats import read_json
from multimind.game import (
    POINT_AS,
    Act,
    Action,
    InputError,
    NightMove,
    Report,
    Role,
    Statement,
    View,
)
from multimind.paths import MODELS
from multimind.players.notes import Notes
from multimind.players.player import EMOTIONS, any_move_but_pass, pick
from multimind.players.signs import signs, situation, stance_inputs
from multimind.players.stories import invent, story_acts
from multimind.reasoner.layers import softmax

FORMAT = 1
SHIPPED = MODELS / "cloned.json"
STANCES = ("nothing", "calls werewolf", "opposes", "supports", "repeats role")


class ClonedPlayer:
    """Claims, accuses and votes as often, and on the same signs, as GPT-4 did."""

    cannot_play = frozenset({Role.MINION, Role.TANNER})

    def __init__(self, rng: np.random.Generator, *, habits: str = "") -> None:
        self.rng, self._lot = rng, rng.random()
        self._file = Path(habits) if habits else SHIPPED
        if not self._file.is_file():
            raise InputError(f"{self._file}: no such file of habits")
        self.habits = _load(self._file, self._file.stat().st_mtime_ns)
        self.story: Report | None = None
        self._notes: Notes | None = None

    def model_file(self, n_players: int) -> Path:
        return self._file

    def night(self, view: View) -> NightMove:
        move = any_move_but_pass(view, self.rng)
        if view.card is Role.SEER:
            centre = self.rng.random() < self.habits["seer looks at the centre"]
            suited = [m for m in view.options if (m.centre if centre else m.seats)]
            move = pick(suited or [move], self.rng)
        return move

    def speak(self, view: View) -> Statement:
        self._notes = notes = Notes.after(view, self._notes)
        story = self._story_now(view)
        acts = story_acts(story, view.seat) if story else []
        chances = softmax(stance_inputs(view, notes) @ self.habits["stances"]).tolist()
        for seat in self.rng.permutation(view.others).tolist():
            role = notes.claims[seat]
            repeats = POINT_AS.get(role) if role else None
            choices = (None, Action.POINT_AS_WEREWOLF, Action.OPPOSE, Action.SUPPORT, repeats)
            action = choices[_draw(chances[seat], self.rng.random())]
            if action and Act(action, seat) not in acts:
                acts.append(Act(action, seat))
        face, tone = pick(EMOTIONS, self.rng), pick(EMOTIONS, self.rng)
        statement = Statement(view.seat, tuple(acts), face, tone, report=story)
        return voice(statement, view.players, self.rng)

    def vote(self, view: View) -> int:
        return view.others[_draw(self.vote_chances(view)[view.others], self._lot)]

    def vote_chances(self, view: View) -> np.ndarray:
        scores = signs(view, Notes.after(view, self._notes)) @ self.habits["vote"]
        scores[view.seat] = -np.inf
        return softmax(scores)

    def _story_now(self, view: View) -> Report | None:
        habit = self.habits["claims"].get(situation(view, self._notes), {"nothing": 1})
        choice = list(habit)[_draw(habit.values(), self.rng.random())]
        if choice == "nothing":
            return None
        if choice == "truth":
            self.story = view.night
        elif choice == "new lie" or self.story is None:
            roles = [role for role in dict.fromkeys(view.deck) if role is not view.card]
            weights = [self.habits["lies"].get(role, 0) + 1e-3 for role in roles]
            role = roles[_draw(weights, self.rng.random())] if roles else Role.VILLAGER
            self.story = invent(role, view, self.rng)
        detailed = self.rng.random() < self.habits["details"].get(self.story.role, 0)
        return self.story if detailed else Report(self.story.role)


def _draw(weights: Iterable[float], lot: float) -> int:
    totals = list(accumulate(weights))
    return min(bisect_left(totals, lot * totals[-1]), len(totals) - 1)


@lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> dict[str, Any]:
    """`modified` is only here so that an edited file is read again."""
    habits = read_json(path, FORMAT, "the habits of a cloned player")
    try:
        return habits | {name: np.array(habits[name]) for name in ("stances", "vote")}
    except (ValueError, KeyError):
        raise InputError(f"{path}: not the habits of a cloned player") from None
