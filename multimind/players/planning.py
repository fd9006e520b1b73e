"""The MultiMind agent with no LLM: reasoner, planner and template actor, joined up."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from multimind.actor import voice
from multimind.game import Emotion, InputError, Statement, View
from multimind.planner import (
    OBJECTIVES,
    SEARCHES,
    Objective,
    Problem,
    Search,
    Standpoint,
    Tree,
    plan,
)
from multimind.planner.tree import EVERY_EMOTION
from multimind.players.bayes import BayesPlayer
from multimind.players.emotions import through
from multimind.reasoner import (
    AttentionCache,
    Reasoner,
    checkpoint_path,
    choose_device,
    load_model,
    packed,
)

__all__ = ["MultiMindPlayer", "model_file", "one_thread", "pose"]

OPTIONS = ("checkpoint", "search", "budget", "depth", "objective", "emotions", "device")
_NEUTRAL = (list(Emotion).index(Emotion.NEUTRAL),)
# The faces and the tones that the planner may choose from; -1 shows none.
EMOTION_CHOICES = {
    "both": (EVERY_EMOTION, EVERY_EMOTION),
    "face": (EVERY_EMOTION, (-1,)),
    "tone": ((-1,), EVERY_EMOTION),
    "none": ((-1,), (-1,)),
    "fixed": (_NEUTRAL, _NEUTRAL),
    "random": (_NEUTRAL, _NEUTRAL),  # it plans the acts, and then draws the emotions
}


def pose(
    cache: AttentionCache,
    me: Standpoint,
    objective: str | Objective = "suspicion",
    emotions: str = "both",
) -> Problem:
    """The decision that faces a speaker after the talk that `cache` has heard."""
    wanted = _objective(objective)
    faces, tones = EMOTION_CHOICES[one_of(EMOTION_CHOICES, emotions)]

    def reward(beliefs: np.ndarray) -> np.ndarray:
        return wanted(beliefs, me)

    start = (cache.extend, cache.root, cache.belief, me.seat)
    return Problem(*start, reward, cache.depth, faces, tones, chains=True)


class MultiMindPlayer(BayesPlayer):
    """Plays the night and the vote as `bayes` does, and plans what it says by day.

    The `auto` checkpoint is `selfplay` at a table of five, and `tables` at any other.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        checkpoint: str = "auto",
        search: str | Search = "mcts",
        budget: int = 500,
        depth: int = 3,
        objective: str | Objective = "suspicion",
        emotions: str = "both",
        device: str = "auto",
        tell: float = 0.0,
    ) -> None:
        super().__init__(rng, tell=tell)
        if budget < 1 or depth < 1:
            raise InputError(f"budget and depth must be at least 1, not {budget} and {depth}")
        if not callable(search):
            one_of(SEARCHES, search)
        self.wanted = _objective(objective)
        self.checkpoint, self.device = checkpoint, choose_device(device)
        self.search, self.budget, self.depth = search, budget, depth
        self.objective, self.emotions = objective, one_of(EMOTION_CHOICES, emotions)
        self.considered: list[tuple[Statement, float]] = []  # at its last turn, the best first
        self._cache: AttentionCache | None = None
        self._noticed: list[Statement] = []

    def model_file(self, n_players: int) -> Path:
        return model_file(self.checkpoint, n_players)

    def standpoint(self, view: View) -> Standpoint:
        """The posterior, boiled down to who the Werewolves are and whose side this player is on."""
        listener, n = self.listener(view), len(view.players)
        bits = np.vstack([listener.worlds.wolf, listener.worlds.wolf_team[view.seat]])
        chances = np.bincount((2 ** np.arange(n + 1) @ bits).astype(int), listener.weights)
        cases = np.flatnonzero(chances)
        flags = cases[:, None] >> np.arange(n + 1) & 1
        return Standpoint(view.seat, flags[:, :n], flags[:, n], chances[cases], view.rules)

    def noticed(self, view: View) -> Sequence[Statement]:
        """A channel of emotion that is switched off is neither shown nor noticed."""
        if self.emotions != "random":
            return [through(self.emotions, statement, self.rng) for statement in view.statements]
        for statement in view.statements[len(self._noticed) :]:  # each is drawn once
            self._noticed.append(through(self.emotions, statement, self.rng))
        return self._noticed[: len(view.statements)]

    def reasoner(self, view: View) -> Reasoner:
        return self._attention(view).model

    def problem(self, view: View) -> Problem:
        with one_thread():
            cache = self._attention(view).hear(self.noticed(view))
            return pose(cache, self.standpoint(view), self.objective, self.emotions)

    def solve(self, problem: Problem) -> Tree:
        with one_thread():
            return plan(problem, self.rng, search=self.search, budget=self.budget)

    def think(self, view: View) -> Tree:
        """Search for the next statement, and return all that was considered."""
        return self.solve(self.problem(view))

    def speak(self, view: View) -> Statement:
        self.considered = (tree := self.think(view)).shortlist()
        return voice(self.chosen(tree), view.players, self.rng)

    def chosen(self, tree: Tree) -> Statement:
        return through(self.emotions, tree.statement, self.rng)

    def _attention(self, view: View) -> AttentionCache:
        if self._cache is None:
            path = self.model_file(len(view.players))
            model = _shared_model(path, path.stat().st_mtime_ns, self.device)
            self._cache = AttentionCache(model, len(view.players), self.depth)
        return self._cache


def model_file(checkpoint: str, n_players: int) -> Path:
    """The file that a planner's `checkpoint` option means at a table of this size."""
    shipped = "selfplay" if n_players == 5 else "tables"
    return checkpoint_path(shipped if checkpoint == "auto" else checkpoint)


@contextmanager
def one_thread() -> Iterator[None]:
    """Batches this small gain nothing from threads, and their number changes the rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@lru_cache(maxsize=4)
def _shared_model(path: Path, modified: int, device: torch.device) -> Reasoner:
    return packed(load_model(path).to(device))


def _objective(objective: str | Objective) -> Objective:
    return objective if callable(objective) else OBJECTIVES[one_of(OBJECTIVES, objective)]


def one_of(choices: Collection[str], choice: str) -> str:
    if choice not in choices:
        raise InputError(f"unknown choice {choice!r}: choose from {', '.join(choices)}")
    return choice
