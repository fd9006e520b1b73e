"""The belief model: a causal Transformer from tokens of talk to who suspects whom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import Emotion, InputError, Statement
from multimind.reasoner.tokens import N_EXTENDED, PAD, tokenize, window_start

LABELS = ("private", "stated", "vote")


@dataclass(frozen=True)
class Config:
    """A model's shape. It serves tables of up to `seats` and reads `window` tokens at once."""

    width: int = 64
    layers: int = 3
    heads: int = 4
    seats: int = 5
    window: int = 256
    dropout: float = 0.0
    extended: bool = False  # whether it also reads night reports and mentions
    labels: str = "private"  # what its rows have been trained to mean

    def __post_init__(self) -> None:
        if min(self.width, self.layers, self.heads, self.seats, self.window) < 1:
            raise InputError(f"a model's sizes must be positive: {self}")
        if self.width % self.heads:
            raise InputError(f"width {self.width} cannot be split among {self.heads} heads")
        if self.labels not in LABELS:
            raise InputError(f"unknown labels {self.labels!r}: choose from {', '.join(LABELS)}")


PRESETS = {
    "tiny": Config(width=16, layers=1, heads=2),
    "small": Config(),
    "medium": Config(width=192, layers=4, heads=6),
    "paper": Config(width=512, layers=8, heads=8, dropout=0.1),
}


def preset(name: str, **changes: int | float | str) -> Config:
    """The shape called `tiny`, `small`, `medium` or `paper`, with any changes."""
    if name not in PRESETS:
        raise InputError(f"unknown preset {name!r}: choose from {', '.join(PRESETS)}")
    return replace(PRESETS[name], **changes)  # type: ignore[arg-type]


class Block(nn.Module):
    """A GPT-2 block. `attend` maps queries, keys and values [..., 3 * width] to [..., width]."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.drop = nn.Dropout(config.dropout)

    def forward(self, x: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        x = x + self.drop(self.mix(attend(self.qkv(self.norm1(x)))))
        return x + self.drop(self.down(F.gelu(self.up(self.norm2(x)))))


class Reasoner(nn.Module):
    """After each token, B[i, j]: how much player i suspects player j. Each row sums to 1."""

    def __init__(self, config: Config = PRESETS["small"], *, seed: int = 0) -> None:
        super().__init__()
        self.config = config
        seats, actions = config.seats, N_EXTENDED if config.extended else PAD + 1
        rows = (seats, actions, seats, len(Emotion), len(Emotion))
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.tables = nn.ModuleList(nn.Embedding(n, config.width) for n in rows)
            self.position = nn.Embedding(config.window, config.width)
            self.norm = nn.LayerNorm(config.width)
            self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
            self.head = nn.Linear(config.width, seats * seats)
            for table in (*self.tables, self.position):
                nn.init.normal_(table.get_parameter("weight"), std=0.02)
        self.eval()

    @property
    def device(self) -> torch.device:
        return self.head.weight.device

    @property
    def n_parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())

    def tokenize(self, statements: Sequence[Statement]) -> tuple[np.ndarray, np.ndarray]:
        """The talk in this model's vocabulary."""
        return tokenize(statements, extended=self.config.extended)

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """[..., 5] to [..., width]: the sum of six embeddings. What is missing adds nothing."""
        x = self.position(positions)
        for table, codes in zip(self.tables, tokens.unbind(-1), strict=True):
            x = x + table(codes.clamp(min=0)) * (codes >= 0).unsqueeze(-1)
        return self.norm(x)

    def read_out(self, x: Tensor, n_players: Tensor | int) -> Tensor:
        """[..., width] to log B [..., seats, seats]. Empty seats get no suspicion."""
        seats = torch.arange(self.config.seats, device=x.device)
        barred = seats >= n_players
        if self.config.labels == "vote":
            barred = barred | (seats == seats[:, None])
        logits = self.head(x).float().unflatten(-1, (len(seats), len(seats)))
        return logits.masked_fill(barred, -1e4).log_softmax(-1)

    def forward(self, tokens: Tensor, n_players: Tensor | int) -> Tensor:
        """Tokens [batch, T, 5] to log B [batch, T, seats, seats]."""

        def attend(qkv: Tensor) -> Tensor:
            q, k, v = qkv.unflatten(-1, (3, self.config.heads, -1)).permute(2, 0, 3, 1, 4)
            mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
            return mixed.transpose(1, 2).flatten(-2)

        x = self.embed(tokens, torch.arange(tokens.shape[1], device=tokens.device))
        for block in self.blocks:
            x = block(x, attend)
        if isinstance(n_players, Tensor):
            n_players = n_players.view(-1, 1, 1, 1)
        return self.read_out(x, n_players)

    def prior(self, n_players: int) -> np.ndarray:
        """B [n, n] before anyone has spoken."""
        if n_players > self.config.seats:
            raise InputError(f"this model seats {self.config.seats} players, not {n_players}")
        even = np.ones((n_players, n_players)) - np.eye(n_players) * (self.config.labels == "vote")
        return (even / even.sum(1, keepdims=True)).astype(np.float32)

    @torch.inference_mode()
    def beliefs(self, statements: Sequence[Statement], n_players: int) -> np.ndarray:
        """B [1 + statements, n, n]: before the talk, and after each statement."""
        tokens, ends = self.tokenize(statements)
        after, done = [self.prior(n_players)[None]], 0
        while done < len(tokens):
            start = window_start(done, self.config.window)
            window = torch.from_numpy(tokens[None, start : start + self.config.window])
            log_belief = self(window.to(self.device), n_players)[0, done - start :]
            after.append(log_belief[:, :n_players, :n_players].exp().cpu().numpy())
            done += len(log_belief)
        return np.concatenate(after)[np.append(0, ends)]


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the GPU if there is one, and else the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"there is no device {name!r} here: try auto or cpu") from None
