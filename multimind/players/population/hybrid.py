"""A player put together from three others, so that no manner of talking gives away the rest."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.game import ACCUSATIONS, InputError, NightMove, Report, Statement, View
from multimind.players.kinds import Kind, defaults, make_player, player, recipe
from multimind.players.player import random_statement
from multimind.players.stories import story_acts

QUIRKS = ("shy", "vague", "repeats", "terse", "rambles", "sticks")


class HybridPlayer:
    """Tells the stories of one kind, gives the opinions of a second, and votes as a third.

    Each quirk is a chance. A `shy` one puts off its story, a `vague` one leaves out the details,
    and one that `repeats` tells it again. A `terse` one drops an opinion, one that `rambles` adds
    random ones, and one that `sticks` votes for whom it last accused. The `listener` goes to
    those of the three that have one.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        stories: str = "sleuth",
        opinions: str = "gut",
        votes: str = "partisan",
        shy: float = 0.0,
        vague: float = 0.0,
        repeats: float = 0.0,
        terse: float = 0.0,
        rambles: float = 0.0,
        sticks: float = 0.0,
        listener: Any = "bayes",
    ) -> None:
        self.quirks = dict(zip(QUIRKS, (shy, vague, repeats, terse, rambles, sticks), strict=True))
        for name, chance in self.quirks.items():
            if not 0 <= chance <= 1:
                raise InputError(f"{name} is a chance from 0 to 1, not {chance}")
        self.rng, self.vote_lot = rng, rng.random()
        kinds = (stories, opinions, votes)
        listening = {} if listener == "bayes" else _with_listener(kinds, listener)
        parts = {kind: make_player(listening.get(kind, kind), *rng.spawn(1)) for kind in kinds}
        self.teller, self.judge, self.voter = parts[stories], parts[opinions], parts[votes]
        self.story: Report | None = None
        self._is_told, self._accused = True, list[int]()

    def night(self, view: View) -> NightMove:
        return self.teller.night(view)

    def speak(self, view: View) -> Statement:
        told = self.teller.speak(view)
        judged = told if self.judge is self.teller else self.judge.speak(view)
        story = self._story_now(told.report)
        acts = story_acts(story, view.seat) if story else []
        of_its_story = story_acts(judged.report, view.seat) if judged.report else []
        opinions = [a for a in judged.acts or () if a not in of_its_story and not self._is("terse")]
        if self._is("rambles"):
            opinions += random_statement(view, self.rng).acts or ()
        acts += [act for act in dict.fromkeys(opinions) if act.target != view.seat]
        self._accused += [a.target for a in acts if a.action in ACCUSATIONS][:1]
        said = replace(told, acts=tuple(dict.fromkeys(acts)), report=story, text="")
        return voice(said, view.players, self.rng)

    def vote(self, view: View) -> int:
        accused = [seat for seat in self._accused if seat != view.seat]
        if accused and self.vote_lot < self.quirks["sticks"]:
            return accused[-1]
        return self.voter.vote(view)

    def _story_now(self, new: Report | None) -> Report | None:
        if new:
            self.story, self._is_told = Report(new.role) if self._is("vague") else new, False
        if self._is("repeats") if self._is_told else not self._is("shy"):
            self._is_told = True
            return self.story
        return None

    def _is(self, quirk: str) -> bool:
        return self.rng.random() < self.quirks[quirk]


def _with_listener(kinds: tuple[str, ...], listener: Any) -> dict[str, Kind]:
    """Those of the kinds that have a listener, each with this one."""
    if not (able := [kind for kind in kinds if "listener" in defaults(recipe(kind).build)]):
        raise InputError(f"none of {', '.join(kinds)} has a listener")
    return {kind: player(kind, listener=listener) for kind in able}
