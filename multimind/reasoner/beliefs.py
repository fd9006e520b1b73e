"""Any belief model: a checkpoint, a function, an object with a method, or a torch module."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from multimind.formats import read_arrays
from multimind.game import InputError
from multimind.own import load_name, names_own_part
from multimind.reasoner.cache import CachedReasoner
from multimind.reasoner.checkpoint import checkpoint_path, load_model
from multimind.reasoner.config import PRESETS, Config
from multimind.reasoner.fast import FastReasoner, fast_copy
from multimind.reasoner.fast_foresight import FastForesight
from multimind.reasoner.seated import Talks

MOST_TALKS = 256  # in one call to a model of your own


class BeliefModel(Protocol):
    """B [talks, n, n]: how much player i suspects player j at the end of each talk.

    A model may also offer the planner an `attention_cache`, as the shipped ones do. One that
    reads its own seat's night offers `seated(view, agent, standpoint)` in place of `beliefs`.
    """

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray: ...


def belief_model(source: Any = "selfplay", device: str = "auto") -> BeliefModel:
    """A belief model from a shipped model's name, a path, `FILE:NAME`, or an object.

    That is a function `beliefs(talks, n_players)`, an object with that method, or a torch module
    that `train` takes. What it returns is checked.
    """
    if names_own_part(source):
        return _as_belief_model(load_name(*source.rsplit(":", 1)), source)
    if isinstance(source, str | Path):
        path = checkpoint_path(source)
        return _load(path, path.stat().st_mtime_ns, str(device))
    return _as_belief_model(source, getattr(source, "__name__", type(source).__name__))


class Checked:
    """A model of the user's own, whose mistakes are named before they can mislead a search."""

    def __init__(self, ask: Callable[[Talks, int], Any], name: str) -> None:
        self.ask, self.__name__ = ask, name

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        batches = (talks[k : k + MOST_TALKS] for k in range(0, len(talks), MOST_TALKS))
        return np.concatenate([self._checked(batch, n_players) for batch in batches])

    def _checked(self, talks: Talks, n: int) -> np.ndarray:
        answer, fault = self.ask(talks, n), f"the belief model {self.__name__} returned"
        try:
            found = np.array(answer.detach().cpu().numpy() if hasattr(answer, "detach") else answer)
            found = found.astype(float)
        except (TypeError, ValueError):
            raise InputError(
                f"{fault} a {type(answer).__name__}, not an array of numbers"
            ) from None
        if found.shape != (wanted := (len(talks), n, n)):
            raise InputError(f"{fault} the shape {found.shape}, and [talks, n, n] is {wanted}")
        if not np.isfinite(found).all():
            raise InputError(f"{fault} NaN or an infinity")
        if found.min() < 0:
            raise InputError(f"{fault} {found.min():.3g}: rows are probabilities that sum to 1")
        if len(wrong := found.sum(-1)[abs(found.sum(-1) - 1) > 1e-3]):
            raise InputError(f"{fault} a row that sums to {wrong[0]:.3g}: each must sum to 1")
        return found


def _as_belief_model(model: Any, name: str) -> BeliefModel:
    if inspect.isclass(model):
        if not hasattr(model, "beliefs"):
            raise InputError(f"the belief model {name} is a class: name a trained instance of it")
        model = model()
    if isinstance(model, Checked) or hasattr(model, "attention_cache") or reads_night(model):
        return model
    if fast := fast_copy(model):
        return CachedReasoner(fast)
    if hasattr(model, "state_dict") and not hasattr(model, "beliefs"):
        from multimind.reasoner.network import as_network

        model = as_network(model)
    if not callable(ask := getattr(model, "beliefs", model)):
        raise InputError(f"{name} is not a belief model: it needs beliefs(talks, n_players)")
    return Checked(ask, name)


def untrained_like(path: Any, rng: np.random.Generator) -> BeliefModel:
    """A reasoner of this checkpoint's shape, with weights drawn as they are before training."""
    trained, header = read_arrays(path)
    weights = {}
    for name, array in trained.items():
        layer, kind = name.rsplit(".", 1)
        if "norm" in layer:
            weights[name] = np.ones_like(array) if kind == "weight" else np.zeros_like(array)
        elif f"{layer}.bias" in trained:
            limit = trained[f"{layer}.weight"].shape[1] ** -0.5
            weights[name] = (2 * rng.random(array.shape, np.float32) - 1) * limit
        else:  # an embedding
            weights[name] = 0.02 * rng.standard_normal(array.shape, np.float32)
    return CachedReasoner(FastReasoner(Config(**header["config"]), weights))


def reads_night(model: Any) -> bool:
    """Whether a model reads one seat's night, and so has to be `seated` before it has beliefs."""
    return hasattr(model, "seated") and getattr(model, "night", True)


@lru_cache(maxsize=8)
def _load(path: Path, modified: int, device: str) -> Any:
    """On NumPy, unless a GPU is asked for, or is there and the model is large enough to gain."""
    weights, header = read_arrays(path)
    if header.keys() & {"insider", "tomnet"}:
        raise InputError(f"{path} is an insider or a ToMnet: seat it as examples/tomnet.py shows")
    try:
        if "foresight" in header:  # which is too small to gain from a GPU
            return FastForesight(weights, header["foresight"])
        config = Config(**header["config"])
        if device != "cpu" and (device != "auto" or config.width > PRESETS["small"].width):
            from multimind.reasoner.network import choose_device

            if (chosen := choose_device(device)).type != "cpu":
                return _as_belief_model(load_model(path).to(chosen), str(path))
        return CachedReasoner(FastReasoner(config, weights))
    except (KeyError, TypeError):
        raise InputError(f"{path}: these tensors are not those of a reasoner") from None
