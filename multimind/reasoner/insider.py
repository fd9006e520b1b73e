"""Our extension: a model of the others' votes, as seen from inside one seat.

It reads the day as a table with a row for each speaker and a column for each player spoken of,
and it treats all seats alike. So what it learns of one pair of players holds for every pair.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.reasoner.checkpoint import load_network, write_tensors
from multimind.reasoner.seat_table import FEATURES, clashes, vote_chances
from multimind.reasoner.seated import InsiderModel


class Exchange(nn.Module):
    """A round of permutation-equivariant message passing on [batch, n, n, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.own = nn.LayerNorm(width), nn.Linear(width, 2 * width + 16)
        self.players, self.thirds = nn.Linear(3 * width, 2 * width), nn.Linear(8, width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        """`nudge` is what a ToMnet has to add about each speaker."""
        h, width = self.norm(x), x.shape[-1]
        own, mirror, left, right = self.own(h).split([width, width, 8, 8], -1)
        summary = torch.cat([h.diagonal(0, 1, 2).mT, h.mean(1), h.mean(2)], -1)
        row, column = self.players(summary).chunk(2, -1)
        # What one speaker says of both players, such as that it swapped them.
        thirds = self.thirds((left[:, :, :, None] * right[:, :, None]).mean(1))
        heard = own + mirror.transpose(1, 2) + row[:, :, None] + column[:, None] + thirds
        return x + self.out(F.relu(heard + nudge))


class Insider(nn.Module, InsiderModel):
    """Tables [batch, n, n, FEATURES] to vote scores [batch, voter, target, 4].

    The last axis is how the cards lie: 2 if the voter ends a Werewolf, plus 1 if the target does.
    """

    def __init__(self, width: int = 32, layers: int = 4, *, seed: int = 0) -> None:
        super().__init__()
        self.shape = {"width": width, "layers": layers}
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.read, self.match = nn.Linear(FEATURES, width), nn.Linear(4, width)
            self.layers = nn.Sequential(*(Exchange(width) for _ in range(layers)))
            self.head = nn.Linear(width, 4)

    def forward(self, tables: Tensor) -> Tensor:
        x = self.read(tables) + self.match(torch.stack(clashes(tables), -1))
        return self.head(self.layers(x))

    @torch.inference_mode()
    def forecast(self, tables: np.ndarray, werewolves: np.ndarray | None) -> np.ndarray:
        """The chance of each vote [batch, voter, target, K], in K cases of `werewolves` [K, n]."""
        scores = self(torch.as_tensor(tables, device=self.head.weight.device))
        return vote_chances(scores.cpu().numpy(), werewolves)

    def save(self, path: str | Path) -> None:
        write_tensors(path, self.state_dict(), {"insider": self.shape})

    @classmethod
    def load(cls, name: str | Path = "insider") -> "Insider":
        return load_network(name, lambda header: cls(**header["insider"]), "an insider model")


def vote_scores(scores: Tensor, werewolves: Tensor) -> Tensor:
    """From scores [batch, n, n, 4] and the Werewolves [batch, n] to the votes' log chances."""
    case = 2 * werewolves[:, :, None] + werewolves[:, None]
    chosen = scores.gather(-1, case[..., None].long())[..., 0]
    return (chosen - 1e4 * torch.eye(scores.shape[1], device=scores.device)).log_softmax(-1)
