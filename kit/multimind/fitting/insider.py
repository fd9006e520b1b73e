"""The insider model's training: a player who tries everything, its games as lessons, and a loop."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from multimind.game import (
    Act,
    Action,
    GameRecord,
    Role,
    Statement,
    View,
    possible_acts,
    recorded_view,
)
from multimind.players.bayes import bayes_vote
from multimind.players.mind import Mind
from multimind.players.player import pick
from multimind.players.seated import seat_tables
from multimind.players.stories import every_story, story_acts
from multimind.reasoner.insider import Insider, vote_scores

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


class Lessons(NamedTuple):
    """What one seat saw at some point of a day, and how that day ended."""

    tables: Tensor  # [lesson, n, n, FEATURES]
    werewolves: Tensor  # [lesson, n]
    votes: Tensor  # [lesson, n]
    seats: Tensor  # [lesson]

    def then(self, more: "Lessons") -> "Lessons":
        return Lessons(*map(torch.cat, zip(self, more, strict=True)))


def insider_lessons(games: Iterable[GameRecord]) -> Lessons:
    """From the first player of a `Table`'s games: after each of its turns, and at the end."""
    rows = []
    for number, game in enumerate(games):
        n, length = len(game.players), len(game.statements)
        seat, mind = number % n, Mind(np.random.default_rng(0))
        wolves = [card is Role.WEREWOLF for card in game.replay().final]
        for heard in (*range(seat + 1, length + 1, n), length):
            view = recorded_view(game, seat, heard)
            [table] = seat_tables(mind, view, [view.statements])
            rows.append((table.astype(np.float16), wolves, game.votes, seat))
    return Lessons(*(torch.as_tensor(np.array(column)) for column in zip(*rows, strict=True)))


def train_insider(
    model: Insider, lessons: Lessons, epochs: int, learning_rate: float, seed: int = 0
) -> Iterator[dict[str, float]]:
    """Train on all but the last 4% of the lessons. Gives the loss on those, from epoch 0 on."""
    cut = len(lessons.seats) - 4 * max(len(lessons.seats) // 100, 1)
    rng, steps = np.random.default_rng(seed), math.ceil(cut / BATCH)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, learning_rate, epochs * steps + 10)
    for epoch in range(epochs + 1):
        if epoch > 0:
            for rows in np.array_split(rng.permutation(cut), steps):
                optimiser.zero_grad()
                _vote_loss(model, lessons, rows).backward()
                optimiser.step()
                schedule.step()
        with torch.no_grad():
            loss = _vote_loss(model, lessons, slice(cut, None)).item()
        yield {"epoch": epoch, "loss": loss}


def _vote_loss(model: Insider, lessons: Lessons, rows: np.ndarray | slice) -> Tensor:
    """Nats a vote, over the other players' votes."""
    tables, wolves, votes, seats = (column[rows] for column in lessons)
    chances = vote_scores(model(tables.float()), wolves.long()).gather(-1, votes[..., None])[..., 0]
    return -chances[torch.arange(votes.shape[1]) != seats[:, None]].mean()
