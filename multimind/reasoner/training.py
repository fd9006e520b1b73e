"""Training and fine-tuning the paper's Transformer, with early stopping."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import smooth_l1_loss

from multimind.game import GameRecord, InputError
from multimind.reasoner.batches import Batch, batches, examples
from multimind.reasoner.labels import Example
from multimind.reasoner.model import Reasoner
from multimind.reasoner.network import Network, as_network, choose_device
from multimind.reasoner.optimising import optimise
from multimind.reasoner.tokens import SPEAKER


def train(
    model: torch.nn.Module,
    training: Sequence[GameRecord | Example],
    validation: Sequence[GameRecord | Example],
    *,
    labels: str = "private",
    timing: str = "after",
    skip: float = 0.0,
    changes: float = 0.0,
    renumber: bool = True,
    epochs: int = 20,
    patience: int = 4,
    batch_size: int = 32,
    learning_rate: float = 3e-3,
    warmup: int = 100,
    weight_decay: float = 0.01,
    seed: int = 0,
    device: str = "auto",
    bfloat16: bool = False,
    resume: str | Path | None = None,
    progress: bool = True,
) -> list[dict[str, float]]:
    """Fit `model` in place, and leave it on the CPU at its best epoch. Returns each epoch's losses.

    It is a `Reasoner`, or any module with `forward(tokens, n_players)` from tokens [batch, T, 5]
    and table sizes [batch] to scores [batch, T, seats, seats]. A softmax over each row makes B.
    A face or tone that is missing is -1, and the scores at a token must not depend on later ones.

    `changes` is the weight of a second loss: the error in how suspicion of the speaker changes
    from one label to the next, which is what a planner relies on. `renumber` gives each game's
    seats new numbers in every epoch, which the paper does not do.

    Training stops after `patience` epochs without a better validation loss. `resume` names a
    file in which the state is kept after every epoch, and from which the same call goes on.
    `bfloat16` multiplies in half precision, which speeds up large models on recent hardware.
    """
    if min(epochs, patience, batch_size) < 1:
        raise InputError("epochs, patience and batch_size must each be at least 1")
    model = as_network(model)
    model.config = replace(model.config, labels=labels)
    data, held_out = (examples(games, model, timing, skip) for games in (training, validation))
    for name, found in (("training", data), ("validation", held_out)):
        if not found:
            raise InputError(f"the {name} games have no statement with acts and {labels} labels")
    optimising = (epochs, batch_size, learning_rate, warmup, weight_decay, seed, bfloat16)
    ours = (
        (changes, renumber) if changes or not renumber else ()
    )  # a stored hash omits the defaults
    settings = (model.config, *optimising, *ours)
    run = _fingerprint(settings, model, data + held_out) if resume else ""

    def losses(rng: np.random.Generator) -> Iterator[torch.Tensor]:
        for batch in batches(data, batch_size, model, rng, renumber):
            with torch.autocast(model.device.type, torch.bfloat16, enabled=bfloat16):
                total, rows = _divergence(model, batch, changes)
            yield total / rows

    history = optimise(
        model.to(choose_device(device)),
        losses,
        lambda: {"validation": _mean_loss(model, held_out, changes)},
        epochs=epochs,
        steps=math.ceil(len(data) / batch_size),
        learning_rate=learning_rate,
        warmup=warmup,
        weight_decay=weight_decay,
        patience=patience,
        seed=seed,
        resume=resume,
        run=run,
        progress=progress,
    )
    model.cpu()
    return history


def validation_loss(model: torch.nn.Module, records: Sequence[GameRecord | Example]) -> float:
    """The mean KL divergence of a row of B from its label, in nats."""
    network = as_network(model)
    return _mean_loss(network, examples(records, network))


def _divergence(model: Network, batch: Batch, changes: float) -> tuple[torch.Tensor, torch.Tensor]:
    """The sum of KL(label, B) over the labelled rows, and how many those are."""
    labels, log_belief = batch.labels, model(batch.tokens, batch.n_players)
    total = (torch.xlogy(labels, labels) - labels * log_belief).sum()
    if changes:
        games, places = labels.flatten(2).any(2).nonzero(as_tuple=True)
        labelled = labels.any(-1, keepdim=True)  # a player who keeps no beliefs has a row of 0
        errors = ((log_belief.exp() - labels) * labelled)[games, places].diff(dim=0)
        speakers = batch.tokens[games, places, SPEAKER][1:]
        of_speaker = errors[torch.arange(len(errors)), :, speakers][games.diff() == 0]
        total = total + changes * smooth_l1_loss(
            of_speaker, 0 * of_speaker, beta=0.02, reduction="sum"
        )
    return total, labels.sum()


@torch.no_grad()
def _mean_loss(model: Network, data: Sequence[Example], changes: float = 0.0) -> float:
    model.eval()
    parts = [_divergence(model, batch, changes) for batch in batches(data, 64, model)]
    return float(sum(total for total, _ in parts) / sum(rows for _, rows in parts))


def _fingerprint(settings: tuple, model: Network, data: Sequence[Example]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    start = [model.head.weight] if isinstance(model, Reasoner) else model.parameters()
    for weights in start:
        digest.update(weights.detach().cpu().numpy().tobytes())
    for example in data:
        digest.update(example.tokens.tobytes() + example.labels.tobytes())
    return digest.hexdigest()
