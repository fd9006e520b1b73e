"""An agent made of parts: a listener, a belief model, an objective, a search, an actor, a voter."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import InputError, one_of
from multimind.game import Statement, View
from multimind.planner import SEARCHES, Decision, Objective, Search, Tree, decision_after, plan
from multimind.players.actors import ACTORS, Actor
from multimind.players.consistency import made_consistent
from multimind.players.emotions import EMOTION_CHOICES, emotions_of, mask_emotions
from multimind.players.second_order import SecondOrderMind, part
from multimind.players.voters import VOTERS, Voter


class Agent(SecondOrderMind):
    """A player that plans. Each part is one of ours by name, or your own. Its night is `bayes`'s.

    `reasoner` is anything that `belief_model` takes, and by default the `checkpoint`. `reads` is
    whether it notices the others' faces and tones. `shows` is whether it chooses its own, or lets
    them slip out as `bayes` does. If it is `consistent`, it keeps to its story and to the sides
    that it has taken, until it hears a reason to change.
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
        model = checkpoint if reasoner == "transformer" else reasoner
        super().__init__(
            rng, checkpoint=model, objective=objective, device=device, tell=tell, listener=listener
        )
        if budget < 1 or depth < 1:
            raise InputError(f"budget and depth must be at least 1: {budget}, {depth}")
        self.search, self.budget, self.depth = part(search, SEARCHES, "search"), budget, depth
        self.actor, self.voter = part(actor, ACTORS, "actor"), part(voter, VOTERS, "voter")
        self.emotions = one_of(EMOTION_CHOICES, emotions, "emotions")
        self.reads, self.shows, self.consistent = reads, shows, consistent
        if actor == "literal":  # the paper's agent: its own model, and no plain speaker to spare
            self.model_at_five, self.plan_rng = "selfplay", rng
        self.considered: list[tuple[Statement, float]] = []  # at its last turn, the best first
        self._noticed: list[Statement] = []

    def speak(self, view: View) -> Statement:
        tree = self.think(view)
        said, self.considered = self.chosen(tree), tree.shortlist()
        if hasattr(self.actor, "overrule") and (safer := self.actor.overrule(self, view, said)):
            said = mask_emotions(self.emotions, safer, self.plan_rng)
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
        if channel != "random":
            return [mask_emotions(channel, said, self.rng) for said in view.statements]
        for said in view.statements[len(self._noticed) :]:  # each is drawn once
            self._noticed.append(mask_emotions(channel, said, self.plan_rng))
        return self._noticed[: len(view.statements)]
