"""The state of a training run, kept after every epoch so that a stopped run can go on."""

from collections import defaultdict
from pathlib import Path

import torch

from multimind.errors import InputError
from multimind.reasoner.checkpoint import read_tensors, write_tensors

Weights = dict[str, torch.Tensor]
History = list[dict[str, float]]


def save_state(
    path: str | Path,
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    history: History,
    *,
    best: Weights | None = None,
    run: str | None = None,
) -> None:
    """`best` are the weights of the best epoch so far. `run` is a hash of the data and settings."""
    parts = {"now": model.state_dict(), "best": best or {}} | optimiser.state_dict()["state"]
    tensors = {f"{part}/{name}": t for part, state in parts.items() for name, t in state.items()}
    write_tensors(path, tensors, {"run": run, "history": history})


def load_state(
    path: str | Path,
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    run: str | None = None,
) -> tuple[History, Weights]:
    """Put the model and the optimiser back as they were. Returns the history and `best`."""
    tensors, header = read_tensors(path)
    if "history" not in header or header.get("run") != run:
        raise InputError(f"{path} belongs to a run with other games or settings: name another file")
    parts: dict[str, Weights] = defaultdict(dict)
    for key, tensor in tensors.items():
        part, _, name = key.rpartition("/")
        parts[part or "now"][name] = tensor
    model.load_state_dict(parts.pop("now"))
    best = parts.pop("best", {})
    moments = {int(index): state for index, state in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return header["history"], best
