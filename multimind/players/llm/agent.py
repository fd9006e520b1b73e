"""The paper's agent as published: an LLM perceives and speaks, and the planner decides what."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from multimind.actor import voice
from multimind.game import InputError, Statement, View
from multimind.llm import Unreadable, quote
from multimind.planner import Problem
from multimind.players.llm.baselines import SPEECH, BeliefPlayer
from multimind.players.llm.briefing import in_words
from multimind.players.llm.stages import judge
from multimind.players.planning import OPTIONS, MultiMindPlayer


@dataclass(eq=False, kw_only=True)
class MultiMindLLMPlayer(BeliefPlayer):
    """Plays the night and the vote as `belief` does. With `reasoner=llm`, each statement that the
    search scores costs a call. The other options are those of `multimind`.
    """

    perceiver: str = "llm"
    reasoner: str = "transformer"
    checkpoint: str = "people"
    search: str = "mcts"
    budget: int = 500
    depth: int = 3
    objective: str = "suspicion"
    emotions: str = "both"
    device: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.reasoner not in ("transformer", "llm"):
            raise InputError(f"unknown reasoner {self.reasoner!r}: choose from transformer, llm")
        self.planner = MultiMindPlayer(self.rng, **{name: getattr(self, name) for name in OPTIONS})
        self._heard: list[Statement] = []

    def model_file(self, n_players: int) -> Path:
        return self.planner.model_file(n_players)

    def speak(self, view: View) -> Statement:
        for statement in view.statements[len(self._heard) :]:
            self._heard.append(self.hear(view, [*self._heard, statement]))
        problem = self.planner.problem(replace(view, statements=tuple(self._heard)))
        if self.reasoner == "llm":
            problem = self._judged_by_llm(problem, view)
        planned = self.planner.chosen(self.planner.solve(problem))

        manner = {"face": planned.face or "as you like", "tone": planned.tone or "as you like"}
        words, name = quote(in_words(planned, view.players)), view.players[view.seat]
        task = [self.asker.fill("act", plan=words, name=name, **manner)]
        if not (found := self.ask(view, "speech", task, speech=SPEECH)):
            return voice(planned, view.players, self.rng)
        # The table hears the words and not the plan, so the record has what they really carry.
        said = replace(planned, text=found["speech"], planned=planned.acts)
        return self.hear(view, [*view.statements, said])

    def _judged_by_llm(self, problem: Problem, view: View) -> Problem:
        even = np.full_like(problem.belief, 1 / len(view.players))

        def belief_after(statement: Statement) -> np.ndarray:
            try:
                return judge(self.asker, view.statements, view.players, statement)
            except Unreadable as error:
                self.lapse(view, "reasoner", error)
                return even

        return replace(problem, judge=belief_after, belief=belief_after(Statement(view.seat)))
