"""An agent made of parts: a belief model, an objective, a search, an actor and a voter."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import InputError, one_of
from multimind.game import Statement, View
from multimind.planner import OBJECTIVES, SEARCHES, Decision, Standpoint, Tree, decision_after, plan
from multimind.planner.objectives import over_cases, team_win
from multimind.players.actors import ACTORS, Draft
from multimind.players.emotions import mask_emotions
from multimind.players.encounter import Encounter
from multimind.players.mind import Mind
from multimind.players.seated import SeatedInsider, standpoint
from multimind.players.settings import EMOTION_CHOICES, Settings, emotions_of, part
from multimind.players.voters import VOTERS, Voter
from multimind.reasoner import BeliefModel, belief_model, checkpoint_path, load_model
from multimind.reasoner.beliefs import is_insider, names_own_model, untrained_like
from multimind.reasoner.fast_tomnet import FastToMnet

AT_FIVE = "counterfactual"  # the model that an actor plans with at the paper's table


@dataclass(eq=False, repr=False)
class Agent(Mind, Settings):
    """Each part is one of ours by name, or a function of your own. Its night is `bayes`'s."""

    rng: np.random.Generator
    _: KW_ONLY
    voter: str | Voter = "bayes"
    tell: float = 0.0
    reads: bool = True  # whether it notices the others' faces and tones
    shows: bool = True  # whether it chooses its own, or lets them slip out as `bayes` does

    def __post_init__(self, reasoner: Any) -> None:
        Mind.__init__(self, self.rng, tell=self.tell)
        if self.budget < 1 or self.depth < 1:
            raise InputError(f"budget and depth must be at least 1: {self.budget}, {self.depth}")
        part(self.search, SEARCHES, "search")
        part(self.actor, ACTORS, "actor")
        part(self.voter, VOTERS, "voter")
        one_of(EMOTION_CHOICES, self.emotions, "emotions")
        self.wanted = part(self.objective, OBJECTIVES, "objective")
        if reasoner != "transformer":
            self.checkpoint = reasoner
        self.considered: list[tuple[Statement, float]] = []  # at its last turn, the best first
        self._noticed: list[Statement] = []
        self._untrained: BeliefModel | None = None

    @cached_property
    def plan_rng(self) -> np.random.Generator:
        """Planning has its own dice, so that the plain speaker in it draws just as `bayes` does."""
        return self.rng if self.actor == "literal" else self.rng.spawn(1)[0]

    def speak(self, view: View) -> Statement:
        tree = self.think(view)
        said, self.considered = self.chosen(tree), tree.shortlist()
        self.story = said.report or self.story
        return voice(said, view.players, self.plan_rng)

    def vote(self, view: View) -> int:
        return part(self.voter, VOTERS, "voter")(self, view)

    def think(self, view: View) -> Tree:
        """Search for the next statement, and return all that was considered."""
        return self.solve(self.problem(view))

    def problem(self, view: View) -> Decision:
        """What to add to the actor's draft."""
        return self.pose(view, part(self.actor, ACTORS, "actor")(self, view))

    def pose(self, view: View, draft: Draft) -> Decision:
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

    def reward(self, view: View) -> Callable[[np.ndarray], np.ndarray]:
        """The objective, from this seat's standpoint."""
        me = self.standpoint(view)
        if self.wanted is team_win:  # the one objective that can use a forecast for each case
            return lambda beliefs: team_win(self.trusted(view, beliefs), me)
        return lambda beliefs: self.wanted(over_cases(self.trusted(view, beliefs), me), me)

    def standpoint(self, view: View) -> Standpoint:
        """The posterior, boiled down to who the Werewolves are and whose side this player is on."""
        return standpoint(self, view)

    def trusted(self, view: View, beliefs: np.ndarray) -> np.ndarray:
        """From the model's beliefs to those that this agent acts on."""
        return beliefs

    def noticed(self, view: View) -> Sequence[Statement]:
        """A channel of emotion that is switched off is neither shown nor noticed."""
        channel = self.emotions if self.reads else "none"
        if channel == "both":
            return view.statements
        if channel != "random":
            return [mask_emotions(channel, said, self.rng) for said in view.statements]
        for said in view.statements[len(self._noticed) :]:  # each is drawn once
            self._noticed.append(mask_emotions(channel, said, self.plan_rng))
        return self._noticed[: len(view.statements)]

    def belief_model(self, view: View) -> BeliefModel:
        path = self.model_file(len(view.players))
        if self.checkpoint == "untrained":  # new weights for each game, of the usual model's shape
            self._untrained = self._untrained or untrained_like(path, self.plan_rng)
            return self._untrained
        model = belief_model(path or self.checkpoint, self.device)
        if isinstance(model, FastToMnet):
            return Encounter(model, self, view, self.standpoint(view).werewolves)
        if is_insider(model):
            return SeatedInsider(model, self, view, self.standpoint(view).werewolves)
        return model

    def model_file(self, n_players: int) -> Path | None:
        """The checkpoint that it plays with. A model of your own has none."""
        if not isinstance(self.checkpoint, str | Path) or names_own_model(self.checkpoint):
            return None
        if self.checkpoint in ("auto", "untrained"):
            ours = n_players == 5 and self.actor != "literal"
            return model_file(AT_FIVE if ours else "auto", n_players)
        return checkpoint_path(self.checkpoint)

    def reasoner(self, view: View) -> Any:  # type: ignore[override,misc]
        """Its checkpoint as a torch `Reasoner`, or else the model that it was given."""
        path = self.model_file(len(view.players))
        return load_model(path) if path else self.belief_model(view)


def model_file(checkpoint: str | Path, n_players: int) -> Path:
    """A checkpoint's file. `auto` is the model of the paper's recipe for a table of this size."""
    shipped = "selfplay" if n_players == 5 else "tables"
    return checkpoint_path(shipped if checkpoint == "auto" else checkpoint)
