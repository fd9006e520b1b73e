"""The training loop that every belief model shares. A stopped run goes on where it left off."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from tqdm.auto import tqdm

from multimind.errors import InputError
from multimind.reasoner.resuming import History, Weights, load_state, save_state


def optimise(
    model: torch.nn.Module,
    losses: Callable[[np.random.Generator], Iterable[torch.Tensor]],
    measure: Callable[[], dict[str, float]],
    *,
    epochs: int,
    steps: int,
    learning_rate: float,
    warmup: int = 50,
    weight_decay: float = 0.01,
    patience: int | None = None,
    seed: int = 0,
    resume: str | Path | None = None,
    run: str | None = None,
    progress: bool = True,
) -> History:
    """Fit `model` in place with AdamW, and return a row for each epoch.

    `losses(rng)` yields the loss of each of an epoch's `steps` batches, and `measure()` gives what
    to record after them. The learning rate rises over `warmup` steps, and then falls to 0.

    With `patience`, training stops after so many epochs with no better `validation`, and the model
    is left at its best. `resume` is a file in which the state is kept after every epoch, and `run`
    is a hash of the data and settings that it belongs to.
    """
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=weight_decay, fused=True)
    history: History = []
    best = _copy(model) if patience else {}
    if resume and Path(resume).exists():
        history, best = load_state(resume, model, optimiser, run)
    device, done = next(model.parameters()).device, len(history) * steps
    bar = tqdm(desc="training", total=epochs * steps, initial=done, disable=not progress)
    with bar, torch.random.fork_rng([device] if device.type == "cuda" else []):
        while len(history) < epochs and not (patience and _epochs_since_best(history) >= patience):
            rng, total = np.random.default_rng([seed, len(history)]), 0.0
            torch.manual_seed(int(rng.integers(2**62)))
            model.train()
            for step, loss in enumerate(losses(rng), len(history) * steps):
                rate = min(1, (step + 1) / max(warmup, 1)) * (1 - step / (epochs * steps))
                optimiser.param_groups[0]["lr"] = learning_rate * rate
                optimiser.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimiser.step()
                total += loss.item()
                bar.update()
            if not math.isfinite(last := (found := measure()).get("validation", total)):
                raise InputError(f"the loss is {last}: try a learning_rate below {learning_rate}")
            history.append({"epoch": len(history) + 1, "training": total / steps} | found)
            bar.set_postfix(found)
            if patience and _epochs_since_best(history) == 0:
                best = _copy(model)
            if resume:
                save_state(resume, model, optimiser, history, best=best, run=run)
    if patience:
        model.load_state_dict(best)
    model.zero_grad()
    model.eval()
    return history


def _epochs_since_best(history: History) -> int:
    return int(np.argmin([epoch["validation"] for epoch in reversed(history)])) if history else 0


def _copy(model: torch.nn.Module) -> Weights:
    return {name: tensor.detach().cpu().clone() for name, tensor in model.state_dict().items()}
