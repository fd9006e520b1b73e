"""Models on disk, as safetensors. `docs/formats.md` describes the format."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from multimind.formats import read_arrays, write_arrays
from multimind.game import InputError
from multimind.paths import MODELS
from multimind.reasoner.config import Config

if TYPE_CHECKING:
    from torch import Tensor

    from multimind.reasoner.model import Reasoner


def checkpoint_path(name: str | Path) -> Path:
    """The file for a path, or for the name of a shipped model such as `selfplay`."""
    if not isinstance(name, str | Path):
        raise InputError(f"a checkpoint is a name or a path, not a {type(name).__name__}")
    named = MODELS / f"{name}.safetensors"
    path = named if named.parent == MODELS and named.is_file() else Path(name)
    if not path.is_file():
        shipped = sorted(path.stem for path in MODELS.glob("*.safetensors"))
        raise InputError(f"no checkpoint {str(name)!r}: give a path or one of {', '.join(shipped)}")
    return path


def save_model(model: "Reasoner", path: str | Path) -> None:
    """Write a reasoner and its shape, as safetensors."""
    if not isinstance(getattr(model, "config", None), Config):
        raise InputError("save a module of your own with safetensors.torch.save_model")
    write_tensors(path, model.state_dict(), {"config": asdict(model.config)})


def load_model(name: str | Path = "selfplay") -> "Reasoner":
    """A reasoner, by its path or the name of a shipped one."""
    from multimind.reasoner.model import Reasoner

    path = checkpoint_path(name)
    tensors, header = read_tensors(path)
    try:
        model = Reasoner(Config(**header["config"]))
        model.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError):
        raise InputError(f"{path}: these tensors are not those of a reasoner") from None
    return model


def write_tensors(path: str | Path, tensors: "dict[str, Tensor]", header: dict) -> None:
    wide = {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}
    write_arrays(path, {name: t.detach().cpu().numpy() for name, t in wide.items()}, header)


def read_tensors(path: str | Path) -> "tuple[dict[str, Tensor], dict]":
    import torch

    arrays, header = read_arrays(path)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, header
