"""The held-out opponent: habits of talking and voting, fitted to the real GPT-4 games.

It keeps no posterior and uses no belief model. The `tournament` chapter fits its habits.
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.game import (
    ACCUSATIONS,
    POINT_AS,
    Act,
    Action,
    InputError,
    NightMove,
    Report,
    Role,
    Statement,
    Team,
    View,
)
from multimind.paths import MODELS
from multimind.players.player import EMOTIONS, any_move_but_pass, pick
from multimind.players.stories import invent, story_acts

FORMAT = 1
STANCES = ("nothing", "calls werewolf", "opposes", "supports", "repeats role")
# What a player notices about each other player.
SIGNS = (
    "seen as a werewolf",
    "seen as no werewolf",
    "accused by others",
    "supported by others",
    "accused me",
    "I accused",
    "I supported",
    "claims nothing",
    "claims werewolf",
    "claims my card",
    "claims another's card",
    "claims villager",
    "said to hold a werewolf's card",
    "spoke last",
)


def guilty(night: Report) -> bool:
    """Whether the last card that a player saw as its own was on the Werewolves' team."""
    changed = night.seen and night.role in (Role.ROBBER, Role.INSOMNIAC)
    return (night.seen[0] if changed else night.role).team is Team.WEREWOLF


def claims(view: View) -> list[Role | None]:
    """The role that each player last claimed to have been dealt."""
    claimed: list[Role | None] = [None] * len(view.players)
    for statement in view.statements:
        claimed[statement.speaker] = claim_in(statement) or claimed[statement.speaker]
    return claimed


def claim_in(statement: Statement) -> Role | None:
    own = (act.action.role for act in statement.acts or () if act.target == statement.speaker)
    return statement.report.role if statement.report else next(filter(None, own), None)


def situation(view: View) -> str:
    """What a player's habits of claiming depend on."""
    said = claims(view)[view.seat]
    turn = min(len(view.statements) // len(view.players), 2) + 1
    past = f"silent at turn {turn}" if not said else "honest" if said is view.card else "has lied"
    return f"{'guilty' if guilty(view.night) else 'innocent'}, {past}"


def signs(view: View) -> np.ndarray:
    """[player, 2 * SIGNS]: each sign, and then each again if this player is guilty."""
    n, me, night, claimed = len(view.players), view.seat, view.night, claims(view)
    accused, supported = np.zeros((2, n, n))
    for statement in view.statements:
        for action, target in statement.acts or ():
            if target != statement.speaker:
                accused[statement.speaker, target] += action in ACCUSATIONS
                supported[statement.speaker, target] += action is Action.SUPPORT
    accused, supported = accused > 0, supported > 0
    seen = np.zeros((2, n))
    if night.role in (Role.WEREWOLF, Role.MINION):
        seen[0, list(night.seats or ())] = 1
    elif night.role in (Role.SEER, Role.ROBBER) and night.seats:
        wolf = night.role is Role.SEER and night.seen[0] is Role.WEREWOLF
        seen[0 if wolf else 1, night.seats[0]] = 1
    heat = np.delete(accused, me, 0).sum(0)
    inherited = np.zeros(n)
    swaps = {s.report.seats for s in view.statements if s.report and s.report.seats}
    for a, b in (seats for seats in swaps if len(seats) == 2):
        for one, other in ((a, b), (b, a)):
            inherited[one] += view.card is Role.WEREWOLF if other == me else heat[other] / (n - 1)
    scarce = [role if role and view.deck.count(role) == 1 else None for role in claimed]
    columns = [
        *seen,
        heat * 4 / (n - 1),
        np.delete(supported, me, 0).sum(0) * 4 / (n - 1),
        accused[:, me],
        accused[me],
        supported[me],
        [role is None for role in claimed],
        [role is Role.WEREWOLF for role in claimed],
        [role is view.card for role in scarce],
        [role is not None and scarce.count(role) > 1 for role in scarce],
        [role is Role.VILLAGER for role in claimed],
        inherited,
        np.arange(n) == (view.statements[-1].speaker if view.statements else -1),
    ]
    plain = np.array(columns, float).T
    return np.hstack([plain, plain * guilty(night)])


def stance_inputs(view: View) -> np.ndarray:
    """`signs`, with which turn it is, whether this player is guilty, and who has spoken."""
    n = len(view.players)
    turn = np.eye(3)[min(len(view.statements) // n, 2)]
    spoken = np.isin(np.arange(n), [statement.speaker for statement in view.statements])
    return np.column_stack([signs(view), np.tile([*turn, guilty(view.night)], (n, 1)), spoken])


class ClonedPlayer:
    """Claims, accuses and votes as often, and on the same signs, as GPT-4 did."""

    def __init__(self, rng: np.random.Generator, *, habits: str = "") -> None:
        self.rng, self._lot = rng, rng.random()
        self._file = Path(habits or MODELS / "cloned.json")
        if not self._file.is_file():
            raise InputError(f"{self._file}: no such file of habits")
        self.habits = _load(self._file, self._file.stat().st_mtime_ns)
        self._story: Report | None = None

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
        story = self._tell(view)
        acts = story_acts(story, view.seat) if story else []
        chances, claimed = _softmax(stance_inputs(view) @ self.habits["stances"]), claims(view)
        for seat in self.rng.permutation(view.others).tolist():
            role = claimed[seat]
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
        scores = signs(view) @ self.habits["vote"]
        scores[view.seat] = -np.inf
        return _softmax(scores)

    def _tell(self, view: View) -> Report | None:
        habit = self.habits["claims"][situation(view)]
        choice = list(habit)[_draw(np.array(list(habit.values())), self.rng.random())]
        if choice == "nothing":
            return None
        if choice == "truth":
            self._story = view.night
        elif choice == "new lie" or self._story is None:
            roles = [role for role in dict.fromkeys(view.deck) if role is not view.card]
            weights = np.array([self.habits["lies"].get(role, 0) + 1e-3 for role in roles])
            role = roles[_draw(weights, self.rng.random())] if roles else Role.VILLAGER
            self._story = invent(role, view, self.rng)
        detailed = self.rng.random() < self.habits["details"].get(self._story.role, 0)
        return self._story if detailed else Report(self._story.role)


def _softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def _draw(weights: np.ndarray, lot: float) -> int:
    return min(int(np.searchsorted(weights.cumsum(), lot * weights.sum())), len(weights) - 1)


@lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> dict[str, Any]:
    try:
        habits = json.loads(path.read_text("utf-8"))
        if habits["format"] == FORMAT:
            return habits | {name: np.array(habits[name]) for name in ("stances", "vote")}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not the habits of a cloned player") from None
    raise InputError(f"{path} has format {habits['format']!r}, not {FORMAT}: upgrade multimind")
