"""The insider model's training: a player who tries everything, and the loop."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from multimind.fitting.seat_examples import SeatExamples
from multimind.game import (
    Act,
    Action,
    Statement,
    View,
    possible_acts,
)
from multimind.players.bayes import bayes_vote
from multimind.players.mind import Mind
from multimind.players.player import pick
from multimind.players.stories import every_story, story_acts
from multimind.reasoner.insider import Insider, vote_scores
from multimind.reasoner.seat_table import FEATURES

BATCH = 256


class Explorer(Mind):
    """Tries all that the planner might: any story, told at any turn, with any acts about others."""

    def speak(self, view: View) -> Statement:
        rng, story = self.rng, None
        if rng.random() < (0.15 if self.story else 0.65):
            lie = pick(every_story(view), rng)
            story = pick([view.night, self.scripted_story(view), lie, lie, lie], rng)
            self.story = story or self.story
        acts = [a for a in possible_acts(view.seat, len(view.players)) if a.target != view.seat]
        if rng.random() < 0.7:  # stances matter most, and often go together against one player
            victim, accusing = pick(view.others, rng), (Action.POINT_AS_WEREWOLF, Action.OPPOSE)
            acts = [Act(action, victim) for action in accusing]
            acts += [Act(pick([Action.SUPPORT, *accusing], rng), seat) for seat in view.others]
        claim = story_acts(story, view.seat)[:1] if story else []
        chosen = [*claim, *dict.fromkeys(acts[i] for i in rng.permutation(len(acts)))]
        length = max(pick([0, 1, 2, 3, 3, 3], rng), len(claim))
        return Statement(view.seat, tuple(chosen[:length]), report=story)

    def vote(self, view: View) -> int:
        return bayes_vote(self, view)


def train_insider(
    model: Insider, examples: SeatExamples, epochs: int, learning_rate: float, seed: int = 0
) -> Iterator[dict[str, float]]:
    """Train on all but the last 4% of the examples. Gives the loss on those, from epoch 0 on."""
    cut = len(examples.votes) - 4 * max(len(examples.votes) // 100, 1)
    rng, steps = np.random.default_rng(seed), math.ceil(cut / BATCH)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, learning_rate, epochs * steps + 10)
    for epoch in range(epochs + 1):
        if epoch > 0:
            for rows in np.array_split(rng.permutation(cut), steps):
                optimiser.zero_grad()
                _vote_loss(model, examples, rows).backward()
                optimiser.step()
                schedule.step()
        with torch.no_grad():
            loss = _vote_loss(model, examples, slice(cut, None)).item()
        yield {"epoch": epoch, "loss": loss}


def _vote_loss(model: Insider, examples: SeatExamples, rows: np.ndarray | slice) -> Tensor:
    """Nats a vote, over the other players' votes."""
    tables = torch.as_tensor(examples.tables[rows][..., :FEATURES])
    wolves, votes = (
        torch.as_tensor(examples.werewolves[rows]),
        torch.as_tensor(examples.votes[rows]),
    )
    chances = vote_scores(model(tables.float()), wolves.long()).gather(-1, votes[..., None])[..., 0]
    return -chances[torch.as_tensor(examples.families[rows] != "")].mean()
