"""The ToMnet's training, which can be stopped after any epoch and taken up again."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from multimind.fitting.encounters import Encounters, read_encounters
from torch import Tensor
from torch.nn import functional as F
from tqdm.auto import tqdm

from multimind.reasoner.checkpoint import read_tensors, write_tensors
from multimind.reasoner.insider import vote_scores
from multimind.reasoner.tomnet import ToMnet

CELLS = 3200  # in a batch: 128 tables of five, or fewer larger ones
UNWATCHED = 0.1  # the share of lessons without manners, so that it can also play without them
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
    """Fit it to the lessons in these files. Returns the losses on held-out games, from epoch 0 on.

    `resume` names a file in which the state is kept after every epoch.
    """
    by_size = _by_size(files)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    if resume and resume.exists():
        history = _restore(resume, model, optimiser)
    else:
        history = [_held_out_losses(model, by_size, 0)]
    for epoch in tqdm(range(len(history) - 1, epochs), "training", unit="epoch"):
        rng = np.random.default_rng([seed, epoch])
        batches = _batches(by_size, rng, held_out=False)
        for step, (lessons, rows) in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = learning_rate * min(20 * done, 1.02 - done)
            losses = _losses(model, lessons, rows, rng)
            optimiser.zero_grad()
            torch.stack([WEIGHTS[name] * losses[name] for name in WEIGHTS]).sum().backward()
            optimiser.step()
        history.append(_held_out_losses(model, by_size, epoch + 1))
        if resume:
            _keep(resume, model, optimiser, history)
    return history


def _by_size(files: Iterable[Path]) -> list[Encounters]:
    parts = defaultdict(list)
    for lessons in map(read_encounters, files):
        parts[lessons.votes.shape[1]].append(lessons)
    return [
        Encounters(*map(np.concatenate, zip(*parts.pop(n), strict=True))) for n in sorted(parts)
    ]


def _batches(
    by_size: list[Encounters], rng: np.random.Generator, *, held_out: bool
) -> list[tuple[Encounters, np.ndarray]]:
    """Each has tables of one size."""
    batches = []
    for lessons in by_size:
        rows = rng.permutation(np.flatnonzero((lessons.games % HELD_OUT == 0) == held_out))
        count = math.ceil(len(rows) * lessons.votes.shape[1] ** 2 / CELLS)
        batches += [(lessons, rows[k::count]) for k in range(count)]
    return [batches[i] for i in rng.permutation(len(batches))]


def _losses(
    model: ToMnet, lessons: Encounters, rows: np.ndarray, rng: np.random.Generator | None
) -> dict[str, Tensor]:
    """In nats. In training, which `rng` marks, each member has its own half of the games."""
    tables, manners, wolves, votes = (torch.as_tensor(column[rows]) for column in lessons[:4])
    known = lessons.families[rows][..., None] == np.array(model.shape["families"])
    others, members = torch.as_tensor(lessons.families[rows] != ""), len(model.members)
    watched = torch.as_tensor(rng.random(len(rows)) >= UNWATCHED if rng else rows >= 0)
    guesses = model(tables.float(), manners.float() * watched[:, None, None, None])
    if rng:
        halves = lessons.games[rows] >> np.arange(members)[:, None] & 1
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
def _held_out_losses(model: ToMnet, by_size: list[Encounters], epoch: int) -> dict[str, float]:
    batches = _batches(by_size, np.random.default_rng(0), held_out=True)
    losses, sizes = (
        [_losses(model, *batch, None) for batch in batches],
        [len(b[1]) for b in batches],
    )
    means = {name: np.average([each[name] for each in losses], weights=sizes) for name in WEIGHTS}
    return {"epoch": epoch} | {name: float(mean) for name, mean in means.items()}


def _keep(path: Path, model: ToMnet, optimiser: torch.optim.Optimizer, history: list) -> None:
    moments = {
        f"{number}/{name}": value
        for number, state in optimiser.state_dict()["state"].items()
        for name, value in state.items()
    }
    write_tensors(path, model.state_dict() | moments, {"history": history})


def _restore(path: Path, model: ToMnet, optimiser: torch.optim.Optimizer) -> list[dict[str, float]]:
    tensors, header = read_tensors(path)
    model.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
    state: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key in (key for key in tensors if "/" in key):
        number, name = key.split("/")
        state[int(number)][name] = tensors[key]
    optimiser.load_state_dict(optimiser.state_dict() | {"state": dict(state)})
    return header["history"]
