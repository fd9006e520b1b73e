"""Our best agent: it plans its story, its acts and its vote for its team's win."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from multimind.actor import voice
from multimind.game import (
    ACCUSATIONS,
    PAPER_DECK,
    Act,
    Report,
    Statement,
    View,
    possible_acts,
    vote_forecast,
)
from multimind.planner import Objective, Problem, Search, win_chances
from multimind.players.bayes import best_seat
from multimind.players.planning import MultiMindPlayer, model_file, one_of, one_thread, pose
from multimind.players.stories import every_story, story_acts
from multimind.reasoner.tokens import story_tokens

FOLLOWS_MODEL = 0.8  # the prior chance that an opponent is of the kind that the model knows


class WinPlayer(MultiMindPlayer):
    """Plays the night as `bayes` does. It sees only its own view, and runs no opponent's code.

    `reports` is `plan` to choose its story of the night, `script` to tell the one that `bayes`
    would, or `none`. Only an insider model can weigh stories, so with any other, `plan` is
    `script`. `voting` is `plan` or `bayes`. With `adapt=true` it trusts the model's forecast of each
    opponent only as far as the model has foreseen that opponent's accusations.

    The `auto` checkpoint is `insider` at a table of five, and `tables` at any other.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        checkpoint: str = "auto",
        search: str | Search = "climb",
        budget: int = 500,
        depth: int = 3,
        objective: str | Objective = "win",
        emotions: str = "none",
        device: str = "auto",
        tell: float = 0.0,
        reports: str = "plan",
        voting: str = "plan",
        adapt: bool = False,
    ) -> None:
        super().__init__(
            rng,
            checkpoint=checkpoint,
            search=search,
            budget=budget,
            depth=depth,
            objective=objective,
            emotions=emotions,
            device=device,
            tell=tell,
        )
        self.tells = one_of(("plan", "script", "none"), reports)
        self.voting, self.adapt = one_of(("plan", "bayes"), voting), adapt

    def model_file(self, n_players: int) -> Path:
        insider = self.checkpoint == "auto" and n_players == len(PAPER_DECK) - 3
        return model_file("insider" if insider else self.checkpoint, n_players)

    def problem(self, view: View, story: Report | None = None) -> Problem:
        """What to add to this story, if there is one. Its claim counts as one of the acts."""
        problem = self._pose(view, Statement(view.seat, self._claim(view, story), report=story))
        if self.tells == "none":
            return replace(problem, depth=self.depth)
        acts = possible_acts(view.seat, len(view.players))
        about_others = tuple(act for act in acts if act.target != view.seat)
        return replace(problem, allowed=about_others, depth=max(self.depth - bool(story), 1))

    def speak(self, view: View) -> Statement:
        story = self._choose_story(view)
        self.story = story or self.story
        said = self.chosen(self.solve(self.problem(view, story)))
        acts = (*self._claim(view, story), *(said.acts or ()))[: self.depth]
        return voice(replace(said, acts=acts, report=story), view.players, self.rng)

    def vote(self, view: View) -> int:
        if self.voting == "bayes":
            return super().vote(view)
        with one_thread():
            belief = self._adapted(view)(self.hear(view).belief[None])
        chances = win_chances(belief, self.standpoint(view))[0]
        return view.others[best_seat(chances, self._lot)]

    def _claim(self, view: View, story: Report | None) -> tuple[Act, ...]:
        return tuple(story_acts(story, view.seat)[:1]) if story else ()

    def _pose(self, view: View, begun: Statement) -> Problem:
        adapted, wanted = self._adapted(view), self.wanted
        with one_thread():
            cache = self.hear(view, begun)
            me = self.standpoint(view)
            return pose(cache, me, lambda beliefs, me: wanted(adapted(beliefs), me), self.emotions)

    def _choose_story(self, view: View) -> Report | None:
        if self.tells == "none":
            return None
        if self.tells == "script" or not self.reasoner(view).config.insider:
            return self.scripted_story(view)
        problem = self._pose(view, Statement(view.seat))
        stories = list(dict.fromkeys([view.night, *every_story(view)]))
        stories = [story for story in stories if story != self.story]
        rows, follows, ends = [], [], []
        for story in stories:
            for step, token in enumerate(story_tokens(view.seat, story)[: self.reach]):
                follows.append(len(rows) - 1 if step else -1)
                rows.append(token)
            ends.append(len(rows) - 1)
        with one_thread():
            _, beliefs = problem.extend([problem.root] * len(rows), np.array(rows), follows)
        rewards = problem.rewards(np.concatenate([problem.belief[None], beliefs[ends]]))
        return [None, *stories][int(rewards.argmax())]

    def _adapted(self, view: View) -> Callable[[np.ndarray], np.ndarray]:
        """From the model's beliefs to those that this player acts on."""
        if not self.adapt:
            return lambda beliefs: beliefs
        n, model = len(view.players), self.reasoner(view)
        with one_thread():
            before = vote_forecast(model.beliefs(self.talk(view), n))[-1 - len(view.statements) :]
        odds = np.full((n, 1), FOLLOWS_MODEL / (1 - FOLLOWS_MODEL))
        plain = (1 - np.eye(n)) / (n - 1)  # what to expect of a player whom the model cannot read
        for forecast, statement in zip(before, view.statements, strict=False):
            i, acts = statement.speaker, statement.acts or ()
            if accused := [j for action, j in acts if action in ACCUSATIONS and j != i]:
                odds[i] *= 0.2 + 0.8 * (n - 1) * forecast[i, accused[0]]
                plain[i] = (plain[i] + np.eye(n)[accused[0]]) / 2
        trust = odds / (1 + odds)
        return lambda beliefs: trust * vote_forecast(beliefs) + (1 - trust) * plain
