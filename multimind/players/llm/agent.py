"""The paper's agent as published: an LLM perceives and speaks, and the planner decides what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import one_of
from multimind.game import Statement, View
from multimind.llm import Unreadable, quote
from multimind.planner import Decision, Objective, Search
from multimind.players.agent import Agent
from multimind.players.llm.baselines import SPEECH, BeliefPlayer
from multimind.players.llm.briefing import in_words
from multimind.players.llm.stages import judge
from multimind.players.notes import Notes


@dataclass(eq=False, kw_only=True)
class MultiMindLLMPlayer(BeliefPlayer):
    """The `belief` player, with a plan. The `advised` actor takes it as advice, beside its own
    notes, and the `literal` one is told to say it all. With `reasoner=llm`, each statement that
    the search scores costs a call. The other options are those of `multimind`.
    """

    perceiver: str = "llm"
    reasoner: Any = "transformer"
    checkpoint: Any = "people"
    actor: str = "advised"
    search: str | Search = "mcts"
    budget: int = 500
    depth: int = 3
    objective: str | Objective = "suspicion"
    emotions: str = "both"
    device: str = "auto"
    listener: Any = "bayes"
    consistent: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of(("advised", "literal"), self.actor, "actor")
        self.planner = Agent(
            self.rng,
            reasoner="transformer" if self.reasoner == "llm" else self.reasoner,
            checkpoint=self.checkpoint,
            actor="literal",  # the LLM is the actor, so the search may ask for any act
            search=self.search,
            budget=self.budget,
            depth=self.depth,
            objective=self.objective,
            emotions=self.emotions,
            device=self.device,
            listener=self.listener,
            consistent=self.consistent,
        )
        self.planner.plan_rng = self.rng  # so that a cache of replies meets the same plans again
        self._heard: list[Statement] = []

    def model_file(self, n_players: int) -> Path | None:
        return self.planner.model_file(n_players)

    def uses_prompt(self, name: str) -> bool:
        return self.actor == "advised" if name == "advise" else super().uses_prompt(name)

    def speak(self, view: View) -> Statement:
        for statement in view.statements[len(self._heard) :]:
            self._heard.append(self.hear(view, [*self._heard, statement]))
        heard = replace(view, statements=tuple(self._heard))
        self.planner.story = Notes.after(heard).stories.get(view.seat)
        problem = self.planner.problem(heard)
        if self.reasoner == "llm":
            problem = self._judged_by_llm(problem, view)
        planned = self.planner.chosen(self.planner.solve(problem))

        manner = {"face": planned.face or "as you like", "tone": planned.tone or "as you like"}
        words, name = quote(in_words(planned, view.players)), view.players[view.seat]
        if self.actor == "literal":
            task = [self.asker.fill("act", plan=words, name=name, **manner)]
        else:
            task = [
                *self.consider(view),
                self.asker.fill("advise", plan=words, name=name, **manner),
            ]
        if not (found := self.ask(view, "speech", task, speech=SPEECH)):
            return voice(planned, view.players, self.rng)
        # The table hears the words and not the plan, so the record has what they really carry.
        said = replace(planned, text=found["speech"], planned=planned.acts)
        return self.hear(view, [*view.statements, said])

    def _judged_by_llm(self, problem: Decision, view: View) -> Decision:
        even = np.full_like(problem.belief, 1 / len(view.players))

        def belief_after(statement: Statement) -> np.ndarray:
            try:
                return judge(self.asker, view.statements, view.players, statement)
            except Unreadable as error:
                self.lapse(view, "reasoner", error)
                return even

        silence = belief_after(Statement(view.seat))

        def hear(statements: Sequence[Statement]) -> np.ndarray:
            return np.array([belief_after(said) if said.acts else silence for said in statements])

        return replace(problem, belief=silence, hear=hear, cache=None)
