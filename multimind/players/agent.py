"""An agent made of parts: a belief model, an objective, a search, an actor and a voter."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import InputError, one_of
from multimind.game import Statement, View
from multimind.planner import OBJECTIVES, SEARCHES, Decision, Standpoint, Tree, decision_after, plan
from multimind.planner.objectives import over_cases, team_win
from multimind.players.actors import ACTORS, Actor, Draft
from multimind.players.emotions import mask_emotions
from multimind.players.mind import Mind
from multimind.players.seated import SeatedInsider, standpoint
from multimind.players.settings import EMOTION_CHOICES, Settings, part
from multimind.players.voters import VOTERS, Voter
from multimind.reasoner import BeliefModel, belief_model, checkpoint_path, load_model
from multimind.reasoner.beliefs import is_insider, names_own_model


@dataclass(eq=False, repr=False)
class Agent(Mind, Settings):
    """Each part is one of ours by name, or a function of your own. Its night is `bayes`'s."""

    rng: np.random.Generator
    _: KW_ONLY
    actor: str | Actor = "literal"
    voter: str | Voter = "bayes"
    tell: float = 0.0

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

    def speak(self, view: View) -> Statement:
        tree = self.think(view)
        said, self.considered = self.chosen(tree), tree.shortlist()
        self.story = said.report or self.story
        return voice(said, view.players, self.rng)

    def vote(self, view: View) -> int:
        return part(self.voter, VOTERS, "voter")(self, view)

    def think(self, view: View) -> Tree:
        """Search for the next statement, and return all that was considered."""
        return self.solve(self.problem(view))

    def problem(self, view: View) -> Decision:
        """What to add to the actor's draft."""
        return self.pose(view, part(self.actor, ACTORS, "actor")(self, view))

    def pose(self, view: View, draft: Draft) -> Decision:
        faces, tones = EMOTION_CHOICES[self.emotions]
        model, talk, n = self.belief_model(view), self.noticed(view), len(view.players)
        return decision_after(
            model, talk, n, reward=self.reward(view), faces=faces, tones=tones, **draft._asdict()
        )

    def solve(self, problem: Decision) -> Tree:
        return plan(problem, self.rng, search=self.search, budget=self.budget)

    def chosen(self, tree: Tree) -> Statement:
        return mask_emotions(self.emotions, tree.statement, self.rng)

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
        if self.emotions == "both":
            return view.statements
        if self.emotions != "random":
            return [mask_emotions(self.emotions, said, self.rng) for said in view.statements]
        for said in view.statements[len(self._noticed) :]:  # each is drawn once
            self._noticed.append(mask_emotions(self.emotions, said, self.rng))
        return self._noticed[: len(view.statements)]

    def belief_model(self, view: View) -> BeliefModel:
        model = belief_model(self.model_file(len(view.players)) or self.checkpoint, self.device)
        if is_insider(model):
            return SeatedInsider(model, self, view, self.standpoint(view).werewolves)
        return model

    def model_file(self, n_players: int) -> Path | None:
        """The checkpoint that it plays with. A model of your own has none."""
        if not isinstance(self.checkpoint, str | Path) or names_own_model(self.checkpoint):
            return None
        return model_file(self.checkpoint, n_players)

    def reasoner(self, view: View) -> Any:  # type: ignore[override,misc]
        """Its checkpoint as a torch `Reasoner`, or else the model that it was given."""
        path = self.model_file(len(view.players))
        return load_model(path) if path else self.belief_model(view)


def model_file(checkpoint: str | Path, n_players: int) -> Path:
    """The file that a planner's `checkpoint` option means at a table of this size."""
    shipped = "selfplay" if n_players == 5 else "tables"
    return checkpoint_path(shipped if checkpoint == "auto" else checkpoint)
