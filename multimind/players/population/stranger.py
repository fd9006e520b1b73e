"""What the families share: four traits, a night, and the choice between the truth and a lie."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from multimind.actor import voice
from multimind.game import (
    Act,
    InputError,
    NightMove,
    Report,
    Role,
    Statement,
    View,
)
from multimind.players.notes import Notes
from multimind.players.player import EMOTIONS, any_move_but_pass, pick
from multimind.players.signs import guilty
from multimind.players.stories import invent, story_acts, village_cards

DRAWN = -1.0  # a trait that is left to chance


class Traits(NamedTuple):
    """Each is from 0 to 1."""

    lies: float  # how readily it tells a false story
    credulity: float  # how far it believes what it is told
    conformity: float  # how far it follows the crowd
    noise: float  # how erratic its vote is


class Stranger:
    """The base of the four families. A subclass adds `speak` and `vote`.

    A trait that is not given is drawn anew, evenly from 0 to 1, for each seat of each game.
    """

    cannot_play = frozenset({Role.TANNER})

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        lies: float = DRAWN,
        credulity: float = DRAWN,
        conformity: float = DRAWN,
        noise: float = DRAWN,
    ) -> None:
        given = Traits(lies, credulity, conformity, noise)
        for name, value in given._asdict().items():
            if value != DRAWN and not 0 <= value <= 1:
                raise InputError(f"{name} is from 0 to 1, not {value}")
        # All the luck but the talk's is drawn now, so a change to the talk leaves it as it was.
        self.rng, self.vote_lot, own = rng, rng.random(), rng.spawn(1)[0]
        drawn = own.random(len(given)).tolist()
        self.traits = Traits(*(d if g == DRAWN else g for g, d in zip(given, drawn, strict=True)))
        self._gumbel_noise, self._lie_lot = own.gumbel(size=10), own.random()
        self.story: Report | None = None
        self._notes: Notes | None = None

    def notes(self, view: View) -> Notes:
        """The talk so far, summed up."""
        self._notes = Notes.after(view, self._notes)
        return self._notes

    def night(self, view: View) -> NightMove:
        return any_move_but_pass(view, self.rng)

    def make_up_story(self, view: View) -> Report:
        """The guilty lie from 70% of the time to always, and the innocent up to 30%."""
        chance = 0.3 * self.traits.lies + (0.7 if guilty(view.night) else 0)
        cards = [card for card in village_cards(view.deck) if card is not view.card]
        if self._lie_lot < chance and cards:
            return invent(pick(cards, self.rng), view, self.rng)
        return view.night

    def say(self, view: View, story: Report | None, opinions: Sequence[Act]) -> Statement:
        """A story, if there is one, and the first opinion of each player that it does not name."""
        self.story = story or self.story
        acts = story_acts(story, view.seat) if story else []
        for act in opinions:
            if act.target not in {view.seat, *(each.target for each in acts)}:
                acts.append(act)
        face, tone = pick(EMOTIONS, self.rng), pick(EMOTIONS, self.rng)
        statement = Statement(view.seat, tuple(acts[:3]), face, tone, report=story)
        return voice(statement, view.players, self.rng)

    def favourite(self, view: View, scores: np.ndarray, temperature: float = 0.0) -> int:
        """The other player with the best score, or a draw from their softmax at a temperature."""
        shaken = scores + max(temperature, 1e-6) * self._gumbel_noise[: len(scores)]
        return max(view.others, key=lambda seat: shaken[seat])


def seen_by_night(view: View) -> np.ndarray:
    """[seat]: 1 for one whom this player's own night marks as an enemy, and -1 as a friend."""
    role, seats, seen = view.night
    marks = np.zeros(len(view.players))
    if role in (Role.WEREWOLF, Role.MINION, Role.MASON):
        marks[list(seats or ())] = -1
    elif role in (Role.SEER, Role.ROBBER) and seats and seen:
        # A Robber who took a Werewolf card is one now, and its victim is on the other side.
        marks[seats[0]] = 1 if seen[0] is Role.WEREWOLF else -1
    return marks


def is_last_round(view: View) -> bool:
    return len(view.statements) // len(view.players) >= view.rounds - 1
