"""Our extension: a Transformer with a token for each seat, which foresees what each act would do.

It reads the public talk as a table of who has said what of whom, and treats all seats alike.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import Action, InputError
from multimind.reasoner.checkpoint import load_network, write_tensors
from multimind.reasoner.effects import EffectModel
from multimind.reasoner.fast_foresight import HEADS
from multimind.reasoner.seat_table import FEATURES, clashes


class SeatBlock(nn.Module):
    """Each seat attends to every seat, and to what the two have said of each other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.relation = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mix = nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor, pairs: Tensor) -> Tensor:
        """Seats [batch, n, width] and pairs [batch, n, n, width] to the seats again."""
        queries, keys, values = self.qkv(self.norm1(x)).chunk(3, -1)
        relation = self.relation(pairs)
        products = (queries[:, :, None] * (keys[:, None] + relation)).unflatten(-1, (HEADS, -1))
        attention = (products.sum(-1, keepdim=True) * products.shape[-1] ** -0.5).softmax(2)
        heard = attention * F.relu(values[:, None] + relation).unflatten(-1, (HEADS, -1))
        x = x + self.mix(heard.sum(2).flatten(-2))
        return x + self.down(F.relu(self.up(self.norm2(x))))


class Foresight(nn.Module, EffectModel):
    """From the talk so far to B, and to the change that each act of the speaker's would make."""

    def __init__(self, width: int = 32, layers: int = 4, seats: int = 5, *, seed: int = 0) -> None:
        super().__init__()
        if width < 1 or width % HEADS:
            raise InputError(f"width {width} cannot be split among {HEADS} heads")
        self.shape, self.seats = {"width": width, "layers": layers, "seats": seats}, seats
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.read = nn.Linear(FEATURES + 4, 2 * width)
            self.blocks = nn.ModuleList(SeatBlock(width) for _ in range(layers))
            self.norm, self.hidden = nn.LayerNorm(width), nn.Linear(width, width)
            self.of_seats, self.of_pairs = nn.Linear(width, 5 * width), nn.Linear(width, 4 * width)
            self.score, self.effect = nn.Linear(width, 1), nn.Linear(width, 2 * len(Action))
        nn.init.zeros_(self.effect.weight)
        nn.init.zeros_(self.effect.bias)

    def forward(self, tables: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        """Tables [batch, n, n, FEATURES] and speakers [batch], to what `forecast` returns."""
        features = torch.cat([tables, torch.stack(clashes(tables), -1)], -1)
        said, heard = self.read(features).chunk(2, -1)
        pairs = F.relu(said + heard.transpose(1, 2))
        x = pairs.diagonal(0, 1, 2).mT + pairs.mean(2)
        for block in self.blocks:
            x = block(x, pairs)
        observer, suspect, speaker, target, listener = self.of_seats(self.norm(x)).chunk(5, -1)
        between, on_target, on_listener, among = self.of_pairs(pairs).chunk(4, -1)
        scores = self.score(F.relu(observer[:, :, None] + suspect[:, None] + between))[..., 0]

        # For each target and listener, an act moves two scores: the target's and the speaker's.
        own = torch.arange(len(tables)), speakers
        targets = speaker[own][:, None] + target + on_target[own]
        triples = targets[:, :, None] + (listener + on_listener[own])[:, None] + among
        moves = self.effect(F.relu(self.hidden(F.relu(triples))))
        of_target, of_speaker = moves.mT[..., None].chunk(2, 2)
        seats = torch.eye(self.seats, device=tables.device)
        effects = of_target * seats[:, None, None] + of_speaker * seats[speakers, None, None, None]
        return scores, effects

    @torch.inference_mode()
    def forecast(self, tables: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        device = self.score.weight.device
        scores, effects = self(*(torch.as_tensor(a, device=device) for a in (tables, speakers)))
        return scores.cpu().numpy(), effects.cpu().numpy()

    def save(self, path: str | Path) -> None:
        write_tensors(path, self.state_dict(), {"foresight": self.shape})

    @classmethod
    def load(cls, name: str | Path = "foresight") -> "Foresight":
        return load_network(name, lambda header: cls(**header["foresight"]), "a foresight model")
