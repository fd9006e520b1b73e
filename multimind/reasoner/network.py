"""What makes a torch network a belief model: talk goes in as tokens, and B comes out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from multimind.game import MAX_PLAYERS, InputError, Statement
from multimind.reasoner.config import Config
from multimind.reasoner.tokens import last_window, tokens_for, window_start

SIGNATURE = "forward(tokens [batch, T, 5], n_players [batch]) -> scores [batch, T, seats, seats]"


class Network(nn.Module):
    """Its `forward` takes tokens [batch, T, 5] to log B [batch, T, seats, seats]."""

    config: Config

    @property
    def device(self) -> torch.device:
        return next(self.parameters(), torch.empty(0)).device

    @property
    def n_parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())

    def tokenize(self, statements: Sequence[Statement]) -> tuple[np.ndarray, np.ndarray]:
        """The talk in this model's vocabulary."""
        return tokens_for(self.config, statements)

    def prior(self, n_players: int) -> np.ndarray:
        """B [n, n] before anyone has spoken."""
        return self.config.prior(n_players)

    @torch.inference_mode()
    def beliefs(self, statements: Sequence[Any], n_players: int) -> np.ndarray:
        """For a list of talks, B [talks, n, n] at the end of each.

        For the statements of one talk, B [1 + statements, n, n]: before it, and after each.
        """
        if statements and not isinstance(statements[0], Statement):
            talks = [last_window(self.tokenize(talk)[0], self.config.window) for talk in statements]
            return self.after_tokens(talks, n_players)
        tokens, ends = self.tokenize(statements)
        after, done = [self.prior(n_players)[None]], 0
        while done < len(tokens):
            start = window_start(done, self.config.window)
            window = torch.from_numpy(tokens[None, start : start + self.config.window])
            log_belief = self(window.to(self.device), n_players)[0, done - start :]
            after.append(log_belief[:, :n_players, :n_players].exp().cpu().numpy())
            done += len(log_belief)
        return np.concatenate(after)[np.append(0, ends)]

    @torch.inference_mode()
    def after_tokens(self, talks: Sequence[np.ndarray], n_players: int) -> np.ndarray:
        """B after each sequence of tokens. Those of one length make a batch."""
        found = np.tile(self.prior(n_players), (len(talks), 1, 1))
        for length in set(map(len, talks)) - {0}:
            rows = [row for row, talk in enumerate(talks) if len(talk) == length]
            batch = torch.as_tensor(np.stack([talks[row] for row in rows]), device=self.device)
            found[rows] = self(batch, n_players)[:, -1, :n_players, :n_players].exp().cpu().numpy()
        return found


class OwnNetwork(Network):
    """Any module with the SIGNATURE. Empty seats are masked here, and the softmax is taken."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module.eval()
        self.config = Config(seats=self._seats(), extended=getattr(module, "extended", False))

    def forward(self, tokens: Tensor, n_players: Tensor | int) -> Tensor:
        n_players = torch.as_tensor(n_players, device=tokens.device).expand(len(tokens))
        scores = self.module(tokens, n_players).float()
        empty = torch.arange(scores.shape[-1], device=tokens.device) >= n_players.view(-1, 1, 1, 1)
        return scores.masked_fill(empty, -1e4).log_softmax(-1)

    @torch.no_grad()
    def _seats(self) -> int:
        """How many players it serves, from a trial on two talks of seven tokens."""
        tokens = torch.zeros((2, 7, 5), dtype=torch.long, device=self.device)
        wanted = f"{type(self.module).__name__} must have {SIGNATURE}"
        try:
            shape = tuple(self.module(tokens, torch.full((2,), 3, device=self.device)).shape)
        except (TypeError, AttributeError, NotImplementedError) as error:
            raise InputError(f"{wanted}: {error}") from error
        if shape not in [(2, 7, seats, seats) for seats in range(3, MAX_PLAYERS + 1)]:
            raise InputError(f"{wanted}, but for tokens [2, 7, 5] it gave {list(shape)}")
        return shape[-1]


def as_network(module: nn.Module) -> Network:
    return module if isinstance(module, Network) else OwnNetwork(module)


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the GPU if there is one, and else the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"there is no device {name!r} here: try auto or cpu") from None
