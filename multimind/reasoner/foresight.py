"""Our extension: a Transformer with a token for each seat, which foresees what each act would do.

It reads the talk as a table of who has said what of whom. No weight belongs to a seat's number,
so one model plays at a table of any size. `foresight_pass.py` has its forward pass.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from multimind.game import Action, InputError
from multimind.reasoner.checkpoint import checkpoint_path, read_tensors, write_tensors
from multimind.reasoner.effects import EffectModel
from multimind.reasoner.fast_foresight import FastForesight
from multimind.reasoner.foresight_pass import HEADS, ForesightPass, layer_shapes
from multimind.reasoner.seat_table import FEATURES, JUST_ACCUSED, LATEST


class SeatBlock(nn.Module):
    """The layers of one round of attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.relation = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mix = nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)


class Foresight(nn.Module, ForesightPass, EffectModel):
    """From the talk so far to B, and to the change that each act of the speaker's would make.

    With `night`, it also reads what one seat saw and believes. It then forecasts the votes in
    place of B, and proposes what that seat should say.
    """

    relu, softmax = staticmethod(torch.relu), staticmethod(torch.softmax)

    def __init__(
        self, width: int = 32, layers: int = 4, *, night: bool = False, seed: int = 0
    ) -> None:
        super().__init__()
        if width < 1 or width % HEADS:
            raise InputError(f"width {width} cannot be split among {HEADS} heads")
        self.shape, self.night = {"width": width, "layers": layers, "night": night}, night
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.read = nn.Linear(FEATURES, 2 * width)
            self.blocks = nn.ModuleList(SeatBlock(width) for _ in range(layers))
            self.norm, self.hidden = nn.LayerNorm(width), nn.Linear(width, width)
            self.of_seats, self.of_pairs = nn.Linear(width, 5 * width), nn.Linear(width, 4 * width)
            self.score, self.effect = nn.Linear(width, 1), nn.Linear(width, 2 * len(Action))
            for name, shape in layer_shapes(width).items():
                self.add_module(name, nn.Linear(*shape))
        # So an untrained head changes nothing, and neither does a card that training never dealt.
        for name in ("effect", "card", "stance", "story"):
            for weights in self.get_submodule(name).parameters():
                nn.init.zeros_(weights)
        nn.init.zeros_(self.read.weight[:, LATEST:JUST_ACCUSED])

    def split(self, x: Tensor, parts: int) -> tuple[Tensor, ...]:
        return x.chunk(parts, -1)

    def eye(self, n: int) -> Tensor:
        return torch.eye(n, device=self.read.weight.device)

    def forward(self, tables: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        """Tables [batch, n, n, FEATURES] and speakers [batch], to what `forecast` returns."""
        return self.suspicion_head(*self.read_tables(tables), speakers)

    @torch.inference_mode()
    def forecast(self, tables: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        device = self.score.weight.device
        scores, effects = self(*(torch.as_tensor(a, device=device) for a in (tables, speakers)))
        return scores.cpu().numpy(), effects.cpu().numpy()

    def on_numpy(self) -> FastForesight:
        """A copy for playing."""
        weights = {name: t.float().cpu().numpy().copy() for name, t in self.state_dict().items()}
        return FastForesight(weights, self.shape)

    def save(self, path: str | Path) -> None:
        write_tensors(path, self.state_dict(), {"foresight": self.shape})

    @classmethod
    def load(cls, name: str | Path = "foresight-tables") -> "Foresight":
        """A model by its path, or by the name of a shipped one."""
        tensors, header = read_tensors(path := checkpoint_path(name))
        try:
            shape = header["foresight"]
            model = cls(shape["width"], shape["layers"], night=shape.get("night", False))
            read = tensors["read.weight"]  # an earlier one has fewer features, and fewer heads
            tensors["read.weight"] = nn.functional.pad(read, (0, FEATURES - read.shape[1]))
            absent = model.load_state_dict(tensors, strict=False).missing_keys
        except (KeyError, TypeError, RuntimeError):
            absent = ["read"]
        if any(key.split(".")[0] not in layer_shapes(1) for key in absent):
            raise InputError(f"{path}: these tensors are not those of a foresight model")
        return model
