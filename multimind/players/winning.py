"""Our best agent: it plans its story, its acts and its vote for its team's win."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.errors import InputError, one_of
from multimind.game import ACCUSATIONS, Report, View, vote_forecast
from multimind.planner import Objective, Search, Standpoint, Tree
from multimind.planner.objectives import MOST_ENUMERATED_SEATS, MOST_TALLIED_SEATS, over_cases
from multimind.players.agent import Agent
from multimind.players.second_order import BAYESIAN_MODELS
from multimind.players.storytellers import CoherentActor, FreeActor
from multimind.reasoner import belief_model
from multimind.reasoner.seated import Inference

MOST_CASES, MOST_SAMPLED_CASES = 8, 3  # each needs a forecast of its own
FOLLOWS_MODEL = 0.8  # the prior chance that an opponent is of the kind that the model knows


class WinPlayer(Agent):
    """The kind `multimind-win`. It sees only its own view, and asks no opponent anything.

    `reports` is `plan` to choose its story of the night, `script` to tell the one that `bayes`
    would, `bluffs` to choose only while it is probably on the Werewolves' team, or `none`. Only a
    ToMnet or an insider can weigh stories, so any other model follows the script. `voting` is
    `plan` or `bayes`. With `adapt=true` it trusts the model's forecast of each opponent only as far
    as the model has foreseen that opponent's accusations.

    The `auto` checkpoint is `league`, a ToMnet, which reads no face or tone. With a ToMnet it keeps
    to the actor's rules of coherence, and says what `script` would unless its plan adds `margin` to
    its chance of winning. `infers` lets it judge each opponent by their behaviour. `reweighs` lets
    it correct its posterior over the cards. If it is `wary`, it falls back on common sense for
    players of no known family. If it is `cautious`, it says what `bayes` would unless every member
    of the ensemble prefers the plan. With any other belief model, it says what it plans.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        reasoner: Any = "transformer",
        checkpoint: Any = "auto",
        search: str | Search = "climb",
        budget: int = 100,
        depth: int = 3,
        objective: str | Objective = "win",
        emotions: str = "none",
        device: str = "auto",
        tell: float = 0.0,
        reads: bool = True,
        shows: bool = True,
        reports: str = "bluffs",
        voting: str = "plan",
        adapt: bool = False,
        infers: bool = True,
        reweighs: bool = True,
        wary: bool = True,
        cautious: bool = False,
        listener: Any = "lenient",
        consistent: bool = True,
        margin: float = 0.02,
    ) -> None:
        one_of(("bluffs", "plan", "script", "none"), reports, "reports")
        model = checkpoint if reasoner == "transformer" else reasoner
        model = "league" if model == "auto" else model
        is_trained = model not in ("untrained", *BAYESIAN_MODELS)
        coherent = is_trained and hasattr(belief_model(model, "cpu"), "coherent_talk")
        self.storyteller = (
            CoherentActor(reports, cautious, margin) if coherent else FreeActor(reports)
        )
        super().__init__(
            rng,
            checkpoint=model,
            actor=self.storyteller,
            search=search,
            budget=budget,
            depth=depth,
            objective=objective,
            emotions=emotions,
            device=device,
            voter=voting,
            tell=tell,
            reads=reads,
            shows=shows,
            listener=listener,
            consistent=consistent,
        )
        self.inference = Inference(_tallied if coherent else _enumerated, infers, reweighs, wary)
        if not coherent:  # as with the literal actor
            self.model_at_five, self.plan_rng = "selfplay", rng
        self.adapt = adapt
        self._foreseen: dict[int, np.ndarray] = {}  # by how many statements it had heard

    def story_for(self, view: View) -> Report | None:
        """The story of the night to tell now, if any."""
        return self.storyteller.story(self, view)

    def likeness(self, view: View) -> dict[str, np.ndarray]:
        """For each family that its ToMnet knows, the chance [n] that each other player is of it."""
        if not hasattr(model := self.belief_model(view), "likeness"):
            raise InputError(f"only a ToMnet tells families apart, and not {self.checkpoint}")
        return model.likeness()

    def think(self, view: View) -> Tree:
        tree = super().think(view)
        if self.adapt:
            forecast = over_cases(tree.belief(tree.best)[None], self.standpoint(view))[0]
            self._foreseen[len(view.statements)] = vote_forecast(forecast)
        return tree

    def trusted(self, view: View, beliefs: np.ndarray) -> np.ndarray:
        return _adapted(beliefs, self._foreseen, view) if self._foreseen else beliefs


def _enumerated(me: Standpoint, exact_seats: int = MOST_ENUMERATED_SEATS) -> Standpoint:
    """The likeliest cases: fewer at a table so large that the votes have to be sampled."""
    assert me.werewolves is not None
    is_exact = me.werewolves.shape[1] <= exact_seats
    return me.likeliest(MOST_CASES if is_exact else MOST_SAMPLED_CASES)


def _tallied(me: Standpoint) -> Standpoint:
    return replace(_enumerated(me, MOST_TALLIED_SEATS), tallied=True)


def _adapted(beliefs: np.ndarray, foreseen: dict[int, np.ndarray], view: View) -> np.ndarray:
    """Each row, mixed with a plain guess as far as the model failed to foresee that player."""
    n = len(view.players)
    odds = np.full((n, 1), FOLLOWS_MODEL / (1 - FOLLOWS_MODEL))
    plain = (1 - np.eye(n)) / (n - 1)  # what to expect of a player whom the model cannot read
    for heard, forecast in foreseen.items():
        for statement in view.statements[heard + 1 : heard + n]:
            i, acts = statement.speaker, statement.acts or ()
            if accused := [j for action, j in acts if action in ACCUSATIONS and j != i]:
                odds[i] *= 0.2 + 0.8 * (n - 1) * forecast[i, accused[0]]
                plain[i] = (plain[i] + np.eye(n)[accused[0]]) / 2
    trust = odds / (1 + odds)
    if beliefs.ndim == 3:
        return trust * vote_forecast(beliefs) + (1 - trust) * plain
    return trust[..., None] * beliefs + ((1 - trust) * plain)[..., None]
