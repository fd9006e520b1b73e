"""Models on disk, as safetensors. `docs/formats.md` describes the format."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from multimind.game import InputError
from multimind.paths import MODELS
from multimind.reasoner.model import Config, Reasoner

FORMAT = 1


def checkpoint_path(name: str | Path) -> Path:
    """The file for a path, or for the name of a shipped model such as `selfplay`."""
    named = MODELS / f"{name}.safetensors"
    path = named if named.parent == MODELS and named.is_file() else Path(name)
    if not path.is_file():
        shipped = sorted(path.stem for path in MODELS.glob("*.safetensors"))
        raise InputError(f"no checkpoint {str(name)!r}: give a path or one of {', '.join(shipped)}")
    return path


def save_model(model: Reasoner, path: str | Path) -> None:
    """Write a reasoner and its shape, as safetensors."""
    write_tensors(path, model.state_dict(), {"config": asdict(model.config)})


def load_model(name: str | Path = "selfplay") -> Reasoner:
    """A reasoner, by its path or the name of a shipped one."""
    path = checkpoint_path(name)
    tensors, header = read_tensors(path)
    try:
        model = Reasoner(Config(**header["config"]))
        model.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError):
        raise InputError(f"{path}: these tensors are not those of a reasoner") from None
    return model


def write_tensors(path: str | Path, tensors: dict[str, Tensor], header: dict) -> None:
    """An earlier file is replaced only once the new one is whole."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".part")
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    partial.write_bytes(save(plain, {"multimind": json.dumps({"format": FORMAT} | header)}))
    os.replace(partial, path)


def read_tensors(path: str | Path) -> tuple[dict[str, Tensor], dict]:
    header = read_header(path)
    with safe_open(path, "pt") as file:
        return {name: file.get_tensor(name).clone() for name in file.keys()}, header  # noqa: SIM118


def read_header(path: str | Path) -> dict:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["multimind"])
            version = header["format"]
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path}: not a multimind checkpoint, or cut short") from None
    if version != FORMAT:
        raise InputError(
            f"{path}: the checkpoint has format {version!r}, and this release reads "
            f"format {FORMAT}: upgrade multimind"
        )
    return header
