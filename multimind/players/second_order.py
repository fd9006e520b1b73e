"""A mind that also models the other minds: its belief model, and what it wants them to believe."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from multimind.errors import InputError, one_of
from multimind.game import View
from multimind.own import names_own_part
from multimind.planner import OBJECTIVES, Objective, Standpoint
from multimind.planner.objectives import over_cases, team_win
from multimind.players.bayesian_models import Onlooker
from multimind.players.listener import Listener
from multimind.players.mind import Mind
from multimind.reasoner import belief_model, checkpoint_path
from multimind.reasoner.beliefs import reads_night, untrained_like
from multimind.reasoner.seated import Inference

Part = TypeVar("Part", bound=Callable)
BAYESIAN_MODELS = ("onlooker", "oracle")  # belief models that have a name and no file


class SecondOrderMind(Mind):
    """What an actor or a voter may ask of its agent. `Agent` adds the search."""

    depth: int  # the most acts that a plan may add
    inference = Inference()
    model_at_five = "foresight"  # what the checkpoint `auto` is at the paper's table

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        checkpoint: Any,
        objective: str | Objective,
        device: str,
        tell: float,
        listener: Any,
    ) -> None:
        super().__init__(rng, tell=tell, listener=listener)
        self.checkpoint, self.objective, self.device = checkpoint, objective, device
        self._objective = part(objective, OBJECTIVES, "objective")
        self._untrained: Any = None
        self._latest: tuple[View, Any, Standpoint] | None = None

    @cached_property
    def plan_rng(self) -> np.random.Generator:
        """Planning has its own generator, so that the plain speaker draws just as `bayes` does."""
        return self.rng.spawn(1)[0]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest": None}  # a copy can work that out again

    def belief_model(self, view: View) -> Any:
        """Its `BeliefModel` for talks that go on from this view."""
        return self._situation(view)[0]

    def standpoint(self, view: View) -> Standpoint:
        """The posterior, reduced to who the Werewolves are and whose side this player is on."""
        return self._situation(view)[1]

    def reward(self, view: View) -> Callable[[np.ndarray], np.ndarray]:
        """The objective, from this seat's standpoint."""
        me = self.standpoint(view)
        if self._objective is team_win:  # the one objective that can use a forecast for each case
            return lambda beliefs: team_win(self.trusted(view, beliefs), me)
        return lambda beliefs: self._objective(over_cases(self.trusted(view, beliefs), me), me)

    def trusted(self, view: View, beliefs: np.ndarray) -> np.ndarray:
        """From the model's beliefs to those that this agent acts on."""
        return beliefs

    def model(self, view: View) -> Any:
        """Its checkpoint, loaded, or the model that it was given."""
        if self.checkpoint == "onlooker":
            return Onlooker(view.deck, self.listener_part, tell=self.tell)
        if self.checkpoint == "oracle":
            raise InputError("the oracle reads the other players' minds: seat it at an OracleTable")
        path = self.model_file(len(view.players))
        if self.checkpoint == "untrained":  # new weights for each game, of the usual model's shape
            self._untrained = self._untrained or untrained_like(path, self.plan_rng)
            return self._untrained
        return belief_model(path or self.checkpoint, self.device)

    def model_file(self, n_players: int) -> Path | None:
        """The checkpoint that it plays with. A model of your own has none."""
        if self.checkpoint in BAYESIAN_MODELS:
            return None
        if not isinstance(self.checkpoint, str | Path) or names_own_part(self.checkpoint):
            return None
        if self.checkpoint in ("auto", "untrained") and n_players != 5:
            return checkpoint_path("tables")
        if self.checkpoint == "untrained" and self.model_at_five == "foresight":
            return checkpoint_path("counterfactual")  # for its shape: the paper's Transformer
        if self.checkpoint in ("auto", "untrained"):
            return checkpoint_path(self.model_at_five)
        return checkpoint_path(self.checkpoint)

    def _situation(self, view: View) -> tuple[Any, Standpoint]:
        """The belief model and the standpoint, worked out once for each view."""
        if self._latest is None or self._latest[0] is not view:
            model, listener = self.model(view), self.listener(view)
            me = standpoint(listener, view)
            if reads_night(model):
                model = model.seated(view, listener, me, self.inference)
                self._latest = view, model, model.standpoint
            else:
                self._latest = view, model, self.inference.narrow(me)
        return self._latest[1:]


def standpoint(listener: Listener, view: View) -> Standpoint:
    """Gather a posterior's worlds into cases, by who the Werewolves are and this seat's team."""
    n = len(view.players)
    facts = np.vstack([listener.worlds.wolf, listener.worlds.wolf_team[view.seat]])
    digits = 2 ** np.arange(n + 1)  # a case's number has a binary digit for each fact
    chances = np.bincount((digits @ facts).astype(int), listener.weights)
    cases = np.flatnonzero(chances)
    flags = cases[:, None] // digits % 2
    return Standpoint(view.seat, flags[:, :n], flags[:, n], chances[cases], view.rules)


def part(choice: str | Part, named: Mapping[str, Part], what: str) -> Part:
    """One of ours by its name, or a function of your own as it is."""
    return choice if callable(choice) else named[one_of(named, str(choice), what)]
