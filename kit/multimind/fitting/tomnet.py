"""The ToMnet's training, which can be stopped after any epoch and taken up again."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from tqdm.auto import tqdm

from multimind.fitting.population import read_examples
from multimind.fitting.seat_examples import SeatExamples, joined
from multimind.reasoner.insider import vote_scores
from multimind.reasoner.resuming import load_state, save_state
from multimind.reasoner.tomnet import ToMnet

CELLS = 3200  # in a batch: 128 tables of five, or fewer larger ones
UNWATCHED = 0.1  # the share of examples without behaviour, so that it can also play without them
WEIGHTS = {"votes": 1.0, "cards": 1.0, "families": 0.1}
HELD_OUT = 23  # one game in so many


def train_tomnet(
    model: ToMnet,
    files: Iterable[Path],
    epochs: int,
    learning_rate: float,
    seed: int = 0,
    resume: Path | None = None,
) -> list[dict[str, float]]:
    """Fit it to the examples in these files. Returns the losses on held-out games, from epoch 0 on.

    `resume` names a file in which the state is kept after every epoch.
    """
    by_size = _by_size(files)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    if resume and resume.exists():
        history, _ = load_state(resume, model, optimiser)
    else:
        history = [_held_out_losses(model, by_size, 0)]
    for epoch in tqdm(range(len(history) - 1, epochs), "training", unit="epoch"):
        rng = np.random.default_rng([seed, epoch])
        batches = _batches(by_size, rng, held_out=False)
        for step, (examples, rows) in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = learning_rate * min(20 * done, 1.02 - done)
            losses = _losses(model, examples, rows, rng)
            optimiser.zero_grad()
            torch.stack([WEIGHTS[name] * losses[name] for name in WEIGHTS]).sum().backward()
            optimiser.step()
        history.append(_held_out_losses(model, by_size, epoch + 1))
        if resume:
            save_state(resume, model, optimiser, history)
    return history


def _by_size(files: Iterable[Path]) -> list[SeatExamples]:
    parts = defaultdict(list)
    for examples in map(read_examples, files):
        parts[examples.votes.shape[1]].append(examples)
    return [joined(parts.pop(n)) for n in sorted(parts)]


def _batches(
    by_size: list[SeatExamples], rng: np.random.Generator, *, held_out: bool
) -> list[tuple[SeatExamples, np.ndarray]]:
    """Each has tables of one size."""
    batches = []
    for examples in by_size:
        rows = rng.permutation(np.flatnonzero((examples.games % HELD_OUT == 0) == held_out))
        count = math.ceil(len(rows) * examples.votes.shape[1] ** 2 / CELLS)
        batches += [(examples, rows[k::count]) for k in range(count)]
    return [batches[i] for i in rng.permutation(len(batches))]


def _losses(
    model: ToMnet, examples: SeatExamples, rows: np.ndarray, rng: np.random.Generator | None
) -> dict[str, Tensor]:
    """In nats. In training, which `rng` marks, each member has its own half of the games."""
    tables, behaviour, wolves, votes = (torch.as_tensor(column[rows]) for column in examples[:4])
    known = examples.families[rows][..., None] == np.array(model.shape["families"])
    others, members = torch.as_tensor(examples.families[rows] != ""), len(model.members)
    watched = torch.as_tensor(rng.random(len(rows)) >= UNWATCHED if rng else rows >= 0)
    guesses = model(tables.float(), behaviour.float() * watched[:, None, None, None])
    if rng:
        halves = examples.games[rows] // 2 ** np.arange(members)[:, None] % 2
        scores, counted = guesses.votes, torch.as_tensor(halves == 1)[..., None] & others
    else:
        scores, counted = guesses.votes.mean(0, keepdim=True), others[None]
    chances = vote_scores(scores.flatten(0, 1), wolves.long().repeat(len(scores), 1))
    cast = chances.gather(-1, votes.repeat(len(scores), 1)[..., None]).view(counted.shape)
    family = guesses.families.log_softmax(-1)[torch.as_tensor(known) & watched[:, None, None]]
    return {
        "votes": -cast[counted].mean(),
        "cards": F.binary_cross_entropy_with_logits(guesses.cards, wolves.float()),
        "families": -family.sum() / max(len(family), 1),
    }


@torch.no_grad()
def _held_out_losses(model: ToMnet, by_size: list[SeatExamples], epoch: int) -> dict[str, float]:
    batches = _batches(by_size, np.random.default_rng(0), held_out=True)
    losses, sizes = (
        [_losses(model, *batch, None) for batch in batches],
        [len(b[1]) for b in batches],
    )
    means = {name: np.average([each[name] for each in losses], weights=sizes) for name in WEIGHTS}
    return {"epoch": epoch} | {name: float(mean) for name, mean in means.items()}
