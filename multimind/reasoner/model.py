"""The belief model: a causal Transformer from tokens of talk to who suspects whom."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import Emotion
from multimind.reasoner.config import PRESETS, Config
from multimind.reasoner.network import Network
from multimind.reasoner.tokens import N_EXTENDED, PAD


class Block(nn.Module):
    """A GPT-2 block: each token attends to those before it, and is then worked on alone."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width, self.heads = config.width, config.heads
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.drop = nn.Dropout(config.dropout)

    def attend(self, x: Tensor) -> Tensor:
        """Masked attention, from [batch, T, width] to the same."""
        # Queries, keys and values are each [batch, head, T, width / heads].
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        heard = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        return self.mix(heard.transpose(1, 2).flatten(-2))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.drop(self.attend(self.norm1(x)))
        return x + self.drop(self.down(F.gelu(self.up(self.norm2(x)))))


class Reasoner(Network):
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
        x = self.embed(tokens, torch.arange(tokens.shape[1], device=tokens.device))
        for block in self.blocks:
            x = block(x)
        if isinstance(n_players, Tensor):
            n_players = n_players.view(-1, 1, 1, 1)
        return self.read_out(x, n_players)
