"""A player whose vote is fitted to GPT-4's. `fitting.fit_lifelike` fits it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from multimind.formats import read_json
from multimind.game import Act, Action, Role, Statement, View
from multimind.paths import MODELS
from multimind.players.mind import COMES_CLEAN_BELOW, Mind
from multimind.players.notes import Notes, stances
from multimind.players.population.stranger import DRAWN, Stranger, is_last_round, seen_by_night
from multimind.players.signs import guilty

FORMAT = 1
WEIGHTS = MODELS / "lifelike.json"
REASONED = ("serves my team", "is a Werewolf")  # by the posterior
NOTICED = ("my night marks", "claims nothing", "accused me")
CROWD = ("others accused", "others accused lately", "others supported")
EVIDENCE = (*REASONED, *NOTICED, *CROWD)


def evidence(mind: Mind, view: View, notes: Notes | None = None) -> np.ndarray:
    """[seat, EVIDENCE], and then all of it again if this player is guilty."""
    n, me, notes = len(view.players), view.seat, Notes.after(view, notes)
    others = view.others  # its own words are what it has to explain
    accused_me, silent = notes.attacks[:, me] > 0, [role is None for role in notes.claims]
    recent = [stances(said) for said in view.statements[-n:] if said.speaker != me]
    lately = np.array([sum(sides.get(seat) == 1 for sides in recent) for seat in range(n)])
    crowd = [notes.attacks[others].sum(0), lately, notes.defences[others].sum(0)]
    columns = [mind.gains_from_deaths(view), mind.listener(view).werewolves()]
    columns += [seen_by_night(view), np.array(silent), accused_me]
    plain = np.column_stack([*columns, *np.sqrt(np.multiply(crowd, 4 / (n - 1)))])
    return np.hstack([plain, plain * guilty(view.night)])


class LifelikePlayer(Stranger):
    """Weighs a Bayesian posterior against the crowd, as GPT-4's votes did, and speaks its mind.

    With every trait at 0.5 it has the fitted weights. Credulity scales the posterior's, which
    rests on the others' stories, and conformity the crowd's.
    """

    cannot_play = frozenset({Role.MINION, Role.TANNER})

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        lies: float = DRAWN,
        credulity: float = DRAWN,
        conformity: float = DRAWN,
        noise: float = DRAWN,
        listener: Any = "bayes",
    ) -> None:
        super().__init__(rng, lies=lies, credulity=credulity, conformity=conformity, noise=noise)
        self._mind = Mind(np.random.default_rng(0), listener=listener)  # it only listens

    def model_file(self, n_players: int) -> Path:
        return WEIGHTS

    def scores(self, view: View) -> np.ndarray:
        scales = dict.fromkeys(REASONED, 0.5 + self.traits.credulity)
        scales |= dict.fromkeys(CROWD, 2 * self.traits.conformity)
        weights = _weights(WEIGHTS) * [scales.get(name, 1) for name in EVIDENCE * 2]
        return evidence(self._mind, view, self.notes(view)) @ weights

    def speak(self, view: View) -> Statement:
        scores, story = self.scores(view), None
        if not self.story and self.rng.random() < 0.6:
            story = self.make_up_story(view)
        elif self.story not in (None, view.night) and guilty(view.night):
            is_safe = self._mind.chance_of_wolf_team(view) < COMES_CLEAN_BELOW
            story = view.night if is_safe else None
        target, opinions = self.favourite(view, scores), []
        lead = scores[target] - scores[view.others].mean()
        if view.statements and (lead > 1 or is_last_round(view)):
            opinions.append(Act(Action.POINT_AS_WEREWOLF if lead > 1.5 else Action.OPPOSE, target))
        if view.statements and self.rng.random() < 0.3:
            opinions.append(Act(Action.SUPPORT, self.favourite(view, -scores)))
        return self.say(view, story, opinions)

    def vote(self, view: View) -> int:
        return self.favourite(view, self.scores(view), 0.5 + self.traits.noise)


@cache
def _weights(path: Path) -> np.ndarray:
    return np.array(read_json(path, FORMAT, "the weights of the lifelike player")["weights"])
