"""Models on disk, as safetensors. `docs/formats.md` describes the format."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from multimind.formats import read_arrays, write_arrays
from multimind.game import InputError
from multimind.paths import model_folders
from multimind.reasoner.config import Config

if TYPE_CHECKING:
    from torch import Tensor, nn

    from multimind.reasoner.model import Reasoner

Module = TypeVar("Module", bound="nn.Module")


def checkpoint_path(name: str | Path) -> Path:
    """The file for a path, or for the name of a shipped model or of one in `models/` of --out."""
    if not isinstance(name, str | Path):
        raise InputError(f"a checkpoint is a name or a path, not a {type(name).__name__}")
    for folder in model_folders():
        if (named := folder / f"{name}.safetensors").parent == folder and named.is_file():
            return named
    if Path(name).is_file():
        return Path(name)
    if name == "trained":
        raise InputError("no checkpoint 'trained' in this out folder: run the chapter `training`")
    known = sorted(path.stem for each in model_folders() for path in each.glob("*.safetensors"))
    raise InputError(f"no checkpoint {str(name)!r}: give a path or one of {', '.join(known)}")


def checkpoint_name(path: Path) -> str:
    """The name by which any copy of the book finds this model, or else its path."""
    shipped, trained = model_folders()
    has_name = path.parent == shipped or (
        path.parent == trained
        and path.suffix == ".safetensors"
        and checkpoint_path(path.stem) == path
    )
    return path.stem if has_name else str(path)


def self_play_model(n_players: int) -> str:
    """The name of the shipped model of the paper's recipe, for a table of this size."""
    return "selfplay" if n_players == 5 else "tables"


def save_model(model: "Reasoner", path: str | Path) -> None:
    """Write a reasoner and its shape, as safetensors."""
    if not isinstance(getattr(model, "config", None), Config):
        raise InputError("save a module of your own with safetensors.torch.save_model")
    write_tensors(path, model.state_dict(), {"config": asdict(model.config)})


def load_model(name: str | Path = "selfplay") -> "Reasoner":
    """A reasoner, by its path or the name of a shipped one."""
    from multimind.reasoner.model import Reasoner

    return load_network(name, lambda header: Reasoner(Config(**header["config"])), "a reasoner")


def load_network(name: str | Path, build: Callable[[dict], Module], what: str) -> Module:
    """The torch module that `build` makes from a checkpoint's header, with its weights."""
    tensors, header = read_tensors(path := checkpoint_path(name))
    try:
        model = build(header)
        model.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError):
        raise InputError(f"{path}: these tensors are not those of {what}") from None
    return model


def write_tensors(path: str | Path, tensors: "dict[str, Tensor]", header: dict) -> None:
    wide = {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}
    write_arrays(path, {name: t.detach().cpu().numpy() for name, t in wide.items()}, header)


def read_tensors(path: str | Path) -> "tuple[dict[str, Tensor], dict]":
    import torch

    arrays, header = read_arrays(path)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, header
