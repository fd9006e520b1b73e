"""Our best agent: it plans its story, its acts and its vote for its team's win."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from multimind.actor import voice
from multimind.game import ACCUSATIONS, Report, Statement, View, vote_forecast
from multimind.planner import Objective, Problem, Search, Standpoint, Tree, win_chances
from multimind.players.bayes import best_seat
from multimind.players.planning import EMOTION_CHOICES, MultiMindPlayer, one_of, one_thread, pose
from multimind.players.stories import every_story, story_acts
from multimind.reasoner import Insider, checkpoint_path
from multimind.reasoner.checkpoint import read_header
from multimind.reasoner.insider import mark, tabulate

__all__ = ["WinPlayer"]

MOST_CASES = 8
FOLLOWS_MODEL = 0.8  # the prior chance that an opponent is of the kind that the model knows


class WinPlayer(MultiMindPlayer):
    """Plays the night as `bayes` does. It sees only its own view, and asks no opponent anything.

    `reports` is `plan` to choose its story of the night, `script` to tell the one that `bayes`
    would, `bluffs` to choose only while it is probably on the Werewolves' team, or `none`. Only an
    insider model can weigh stories, so any other follows the script. `voting` is `plan` or `bayes`.
    With `adapt=true` it trusts the model's forecast of each opponent only as far as the model has
    foreseen that opponent's accusations.

    The `auto` checkpoint is `insider`, which reads no face or tone. A reasoner's works too.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        checkpoint: str = "auto",
        search: str | Search = "climb",
        budget: int = 100,
        depth: int = 3,
        objective: str | Objective = "win",
        emotions: str = "none",
        device: str = "auto",
        tell: float = 0.0,
        reports: str = "bluffs",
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
        self.tells = one_of(("bluffs", "plan", "script", "none"), reports)
        self.voting, self.adapt = one_of(("plan", "bayes"), voting), adapt
        self._foreseen: list[tuple[int, np.ndarray]] = []  # after each of its own statements

    def model_file(self, n_players: int) -> Path:
        return checkpoint_path("insider" if self.checkpoint == "auto" else self.checkpoint)

    def standpoint(self, view: View) -> Standpoint:
        """Only the likeliest cases, since each needs a forecast of its own."""
        me = super().standpoint(view)
        return me.likeliest(MOST_CASES if len(view.players) <= 6 else 3)

    def problem(self, view: View, story: Report | None = None) -> Problem:
        """What to add to this story, if there is one. Its claim counts as one of the acts."""
        problem = self._pose(view, self._opening(view, story))
        if self.tells == "none":
            return problem
        about_others = tuple(act for act in problem.acts if act.target != view.seat)
        return replace(problem, allowed=about_others, depth=max(self.depth - bool(story), 1))

    def think(self, view: View) -> Tree:
        return self.solve(self.problem(view, self.story_for(view)))

    def speak(self, view: View) -> Statement:
        story = self.story_for(view)
        tree = self.solve(self.problem(view, story))
        opening, self.story = self._opening(view, story), story or self.story

        def whole(said: Statement) -> Statement:
            acts = (*(opening.acts or ()), *(said.acts or ()))[: self.depth]
            return replace(said, acts=acts, report=story)

        self.considered = [(whole(said), reward) for said, reward in tree.shortlist()]
        if self.adapt:
            belief = tree.belief(tree.best)
            self._foreseen.append((len(view.statements), _overall(belief, self.standpoint(view))))
        return voice(whole(self.chosen(tree)), view.players, self.rng)

    def vote(self, view: View) -> int:
        if self.voting == "bayes":
            return super().vote(view)
        belief = self._adapted(view)(self._pose(view).belief[None])
        return view.others[best_seat(win_chances(belief, self.standpoint(view))[0], self._lot)]

    def story_for(self, view: View) -> Report | None:
        """The story of the night to tell now, if any."""
        if self.tells == "none":
            return None
        honest = self.tells == "bluffs" and self._standing(view)[0] <= 0.5
        if honest or self.tells == "script" or not (model := self._insider(view)):
            return self.scripted_story(view)
        stories = [None, *dict.fromkeys([view.night, *every_story(view)])]
        stories = [story for story in stories if story is None or story != self.story]
        me = self.standpoint(view)
        tables = self.tables(view, *([self._opening(view, story)] for story in stories))
        with one_thread():
            rewards = self._reward(view, me)(model.forecast(tables, me.werewolves))
        return stories[int(rewards.argmax())]

    def _opening(self, view: View, story: Report | None) -> Statement:
        claim = story_acts(story, view.seat)[:1] if story else []
        return Statement(view.seat, tuple(claim), report=story)

    def _insider(self, view: View) -> Insider | None:
        path = self.model_file(len(view.players))
        return _shared_insider(path, path.stat().st_mtime_ns, self.device)

    def tables(self, view: View, *continuations: Sequence[Statement]) -> np.ndarray:
        """What an insider model reads, after the talk and each of these ways to go on."""
        listener, seats = self.listener(view), range(len(view.players))
        credences = [None if seat == view.seat else listener.credence(seat) for seat in seats]
        mind = listener.werewolves(), credences
        return np.stack(
            [tabulate(view, (*view.statements, *more), *mind) for more in continuations]
        )

    def _pose(self, view: View, *begun: Statement) -> Problem:
        """The decision after the talk, and after the statement that this player has begun."""
        me, model = self.standpoint(view), self._insider(view)
        with one_thread():
            if model is None:
                cache = self._attention(view).hear([*self.noticed(view), *begun])
                return replace(pose(cache, me, "win", self.emotions), reward=self._reward(view, me))
            root = self.tables(view, begun)[0]
            belief = model.forecast(root[None], me.werewolves)[0]

        def extend(states: Sequence[np.ndarray], tokens: np.ndarray) -> tuple[list, np.ndarray]:
            tables = np.stack(states)
            for table, (speaker, action, target, *_) in zip(tables, tokens.tolist(), strict=True):
                mark(table, speaker, action, target)
            return list(tables), model.forecast(tables, me.werewolves)

        faces, tones = (choices[:1] for choices in EMOTION_CHOICES[self.emotions])
        return Problem(
            extend, root, belief, me.seat, self._reward(view, me), self.depth, faces, tones
        )

    def _reward(self, view: View, me: Standpoint) -> Callable[[np.ndarray], np.ndarray]:
        adapted = self._adapted(view)
        if self.objective == "win":
            return lambda beliefs: self.wanted(adapted(beliefs), me)
        return lambda beliefs: self.wanted(_overall(adapted(beliefs), me, batched=True), me)

    def _adapted(self, view: View) -> Callable[[np.ndarray], np.ndarray]:
        """From the model's forecasts to those that this player acts on."""
        if not self._foreseen:
            return lambda beliefs: beliefs
        n = len(view.players)
        odds = np.full((n, 1), FOLLOWS_MODEL / (1 - FOLLOWS_MODEL))
        plain = (1 - np.eye(n)) / (n - 1)  # what to expect of a player whom the model cannot read
        for heard, forecast in self._foreseen:
            for statement in view.statements[heard + 1 : heard + n]:
                i, acts = statement.speaker, statement.acts or ()
                if accused := [j for action, j in acts if action in ACCUSATIONS and j != i]:
                    odds[i] *= 0.2 + 0.8 * (n - 1) * vote_forecast(forecast)[i, accused[0]]
                    plain[i] = (plain[i] + np.eye(n)[accused[0]]) / 2
        trust = odds / (1 + odds)

        def adapted(beliefs: np.ndarray) -> np.ndarray:
            if beliefs.ndim == 3:
                return trust * vote_forecast(beliefs) + (1 - trust) * plain
            return trust[..., None] * beliefs + ((1 - trust) * plain)[..., None]

        return adapted


def _overall(beliefs: np.ndarray, me: Standpoint, batched: bool = False) -> np.ndarray:
    """Forecasts that are given case by case, averaged over the cases."""
    return beliefs @ me.chances if beliefs.ndim == 3 + batched else beliefs


@lru_cache(maxsize=4)
def _shared_insider(path: Path, modified: int, device: torch.device) -> Insider | None:
    """None for the checkpoint of a reasoner."""
    return Insider.load(path).to(device) if "insider" in read_header(path) else None
