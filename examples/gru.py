"""A belief model of your own. `python examples/gru.py` trains it, and sets it against the paper's.

After that, `multimind:reasoner=examples/gru.py:model` is a player.
"""

from pathlib import Path

from safetensors.torch import load_model, save_model
from torch import Tensor, nn

WEIGHTS = Path("runs/gru.safetensors")


class GRU(nn.Module):
    def __init__(self, width: int = 64, seats: int = 5) -> None:
        super().__init__()
        self.seats = seats
        # One table for each of speaker, action, target, face and tone. Row 0 is for "missing".
        self.tables = nn.ModuleList(nn.Embedding(16, width) for _ in range(5))
        self.gru = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, seats * seats)

    def forward(self, tokens: Tensor, n_players: Tensor) -> Tensor:
        """Tokens [batch, T, 5] to scores [batch, T, seats, seats]."""
        x = sum(table(tokens[..., k] + 1) for k, table in enumerate(self.tables))
        states, _ = self.gru(x)
        return self.head(states).unflatten(-1, (self.seats, self.seats))


if __name__ == "__main__":
    from multimind.arena import compare, play_arm, self_play
    from multimind.players import player
    from multimind.reasoner import train

    model, games = GRU(), self_play(2000)
    train(model, games[200:], games[:200], epochs=8)
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_model(model, str(WEIGHTS))
    usual = player("multimind", checkpoint="selfplay", search="climb", budget=100)
    arms = [play_arm(kind, "bayes", 300) for kind in (player(usual, reasoner=model), usual)]
    print("The GRU less the Transformer:", compare(*arms).round(3).to_string(), sep="\n")
elif WEIGHTS.exists():
    model = GRU()
    load_model(model, WEIGHTS)
