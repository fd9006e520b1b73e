"""An agent made of parts: a listener, a belief model, an objective, a search, an actor, a voter."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from multimind.actor import voice
from multimind.errors import InputError, one_of
from multimind.game import Role, Statement, View
from multimind.own import names_own_part
from multimind.planner import (
    OBJECTIVES,
    SEARCHES,
    Decision,
    Objective,
    Search,
    Standpoint,
    Tree,
    decision_after,
    plan,
)
from multimind.planner.objectives import over_cases, team_win
from multimind.players.agent.actors import ACTORS, Actor
from multimind.players.agent.bayesian_models import Onlooker
from multimind.players.agent.voters import VOTERS, Voter
from multimind.players.emotions import EMOTION_CHOICES, emotions_of, mask_emotions
from multimind.players.listener import Listener
from multimind.players.mind import Mind
from multimind.players.rules_of_talk import made_consistent
from multimind.reasoner import belief_model, checkpoint_path
from multimind.reasoner.beliefs import reads_night, untrained_like

Part = TypeVar("Part", bound=Callable)
BAYESIAN_MODELS = ("onlooker", "oracle")  # belief models that have a name and no file


class Agent(Mind):
    """A player that plans. Each part is one of ours by name, or your own. Its night is `bayes`'s.

    With its defaults it is the kind `multimind`: the plain speaker `bayes`, plus what its belief
    model expects to work. The `actor` is how closely it obeys. `advised` adds the plan to all that
    it would have said, `obedient` to its story alone, and `literal` says the plan and nothing
    else. `learned` says what the model itself proposes.

    `reasoner` is anything that `belief_model` takes, and by default the `checkpoint`. That is
    Foresight if it is `auto`, and the paper's Transformer with new random weights for each game
    if it is `untrained`. `reads` is whether it notices the others' faces and tones. `shows` is
    whether it chooses its own, or lets them slip out as `bayes` does. If it is `consistent`, it
    keeps to its story and to the sides that it has taken, until it hears a reason to change.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        reasoner: Any = "transformer",
        checkpoint: Any = "auto",
        actor: str | Actor = "advised",
        search: str | Search = "mcts",
        budget: int = 500,
        depth: int = 3,
        objective: str | Objective = "suspicion",
        emotions: str = "both",
        device: str = "auto",
        voter: str | Voter = "bayes",
        tell: float = 0.0,
        reads: bool = True,
        shows: bool = True,
        listener: Any = "bayes",
        consistent: bool = True,
    ) -> None:
        super().__init__(rng, tell=tell, listener=listener)
        if budget < 1 or depth < 1:
            raise InputError(f"budget and depth must be at least 1: {budget}, {depth}")
        self.checkpoint = checkpoint if reasoner == "transformer" else reasoner
        self.objective, self._objective = objective, _part(objective, OBJECTIVES, "objective")
        self.search, self.budget, self.depth = _part(search, SEARCHES, "search"), budget, depth
        self.actor, self.voter = _part(actor, ACTORS, "actor"), _part(voter, VOTERS, "voter")
        self.emotions, self.device = one_of(EMOTION_CHOICES, emotions, "emotions"), device
        self.reads, self.shows, self.consistent = reads, shows, consistent
        self._thought: Tree | None = None  # at its last turn
        self._noticed: list[Statement] = []
        self._masked: Sequence[Statement] = ()  # the talk that those come from
        self._untrained: Any = None
        self._model: Any = None
        self._latest: tuple[View, Any, Standpoint] | None = None

    @cached_property
    def plan_rng(self) -> np.random.Generator:
        """Planning has its own generator, so that the plain speaker draws just as `bayes` does."""
        return self.rng.spawn(1)[0]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(["_latest", "_model", "_thought"])  # a copy thinks anew

    @property
    def considered(self) -> list[tuple[Statement, float]]:
        """The best statements of its last turn, with their rewards."""
        return self._thought.shortlist() if self._thought else []

    def speak(self, view: View) -> Statement:
        self._thought = self.think(view)
        said = self.chosen(self._thought)
        self.story = said.report or self.story
        return voice(said, view.players, self.plan_rng)

    def vote(self, view: View) -> int:
        return self.voter(self, view)

    def think(self, view: View) -> Tree:
        """Search for the next statement, and return all that was considered."""
        return self.solve(self.problem(view))

    def problem(self, view: View) -> Decision:
        """The decision of what to add to the actor's draft."""
        draft = self.actor(self, view)
        if self.consistent:
            draft = made_consistent(draft, view, self.story)
        faces, tones = EMOTION_CHOICES[self.emotions] if self.shows else emotions_of(draft.opening)
        model, talk, n = self.belief_model(view), self.noticed(view), len(view.players)
        return decision_after(
            model, talk, n, reward=self.reward(view), faces=faces, tones=tones, **draft._asdict()
        )

    def solve(self, problem: Decision) -> Tree:
        return plan(problem, self.plan_rng, search=self.search, budget=self.budget)

    def chosen(self, tree: Tree) -> Statement:
        if not self.shows:
            return tree.statement
        return mask_emotions(self.emotions, tree.statement, self.plan_rng)

    def noticed(self, view: View) -> Sequence[Statement]:
        """The talk, less any channel of emotion that is switched off."""
        channel = self.emotions if self.reads else "none"
        if channel == "both":
            return view.statements
        if channel != "random" and view.statements[: len(self._masked)] != self._masked:
            self._noticed = []  # it is another talk
        for said in view.statements[len(self._noticed) :]:  # each is drawn once
            self._noticed.append(mask_emotions(channel, said, self.plan_rng))
        self._masked = view.statements
        return self._noticed[: len(view.statements)]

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
            return lambda beliefs: team_win(beliefs, me)
        return lambda beliefs: self._objective(over_cases(beliefs, me), me)

    def model(self, view: View) -> Any:
        """Its checkpoint, loaded, or the model that it was given."""
        if self.checkpoint == "onlooker":
            return Onlooker(view.deck, self.listener_part, tell=self.tell)
        if self.checkpoint == "oracle":
            raise InputError("the oracle reads the other players' minds: seat it at an OracleTable")
        path = self.model_file(len(view.players))
        if self.checkpoint == "untrained":
            self._untrained = self._untrained or untrained_like(path, self.plan_rng)
            return self._untrained
        return belief_model(path or self.checkpoint, self.device)

    def model_file(self, n_players: int) -> Path | None:
        """The checkpoint that it plays with. A model of your own has none."""
        name = self.checkpoint
        if not isinstance(name, str | Path) or name in BAYESIAN_MODELS or names_own_part(name):
            return None
        if name == "untrained":  # it takes only the shape
            name = "counterfactual" if n_players == 5 else "tables"
        return checkpoint_path("foresight-tables" if name == "auto" else name)

    def _situation(self, view: View) -> tuple[Any, Standpoint]:
        """The belief model and the standpoint, worked out once for each view."""
        if self._latest is None or self._latest[0] is not view:
            if self._latest is None or not view.continues(self._latest[0]):
                self._model = self.model(view)  # once a game
            model, me = self._model, standpoint(self.listener(view), view)
            if reads_night(model):
                model = model.seated(view, self, me)
                me = model.standpoint
            self._latest = view, model, me
        return self._latest[1:]


def standpoint(listener: Listener, view: View) -> Standpoint:
    """Gather a posterior's worlds into cases, by Werewolves, Tanner and this seat's team."""
    n, worlds, has_tanner = len(view.players), listener.worlds, Role.TANNER in view.deck
    facts = [*worlds.wolf, worlds.wolf_team[view.seat], *(worlds.tanner if has_tanner else ())]
    digits = 2 ** np.arange(len(facts))  # a case's number has a binary digit for each fact
    chances = np.bincount((digits @ np.array(facts)).astype(int), listener.weights)
    cases = np.flatnonzero(chances)
    flags = cases[:, None] // digits % 2
    tanner = flags[:, n + 1 :] if has_tanner else None
    return Standpoint(view.seat, flags[:, :n], flags[:, n], chances[cases], view.rules, tanner)


def _part(choice: str | Part, named: Mapping[str, Part], what: str) -> Part:
    """One of ours by its name, or a function of your own as it is."""
    return choice if callable(choice) else named[one_of(named, str(choice), what)]
