"""Our extension: a model of the others' votes, as seen from inside one seat.

It reads the day as a table with a row for each speaker and a column for each player spoken of,
and it treats all seats alike. So what it learns of one pair of players holds for every pair.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import ACCUSATIONS, Action, InputError, Report, Role, Statement, View
from multimind.reasoner.checkpoint import checkpoint_path, read_tensors, write_tensors

_ACTIONS = {action: code for code, action in enumerate(Action)}
_CARDS = {role: code for code, role in enumerate(Role)}
# The table's features: the acts, three stories (a role and the cards seen), and single numbers.
ROLES = len(Role)
LATEST, EARLIER, SECRET, _END = range(len(Action), len(Action) + 7 * ROLES, 2 * ROLES)
JUST_ACCUSED, SELF, ME, TURNS_LEFT, WAITED, CHANGES, WOLF, CREDENCE, FEATURES = range(
    _END, _END + 9
)
_SCARCE = torch.tensor([role not in (Role.WEREWOLF, Role.VILLAGER, Role.MASON) for role in Role])


def tabulate(
    view: View, talk: Sequence[Statement], werewolves: np.ndarray, credences: Sequence[float | None]
) -> np.ndarray:
    """[speaker, target, FEATURES]: the talk, this seat's night, and what this seat believes."""
    n = len(view.players)
    table, seats = np.zeros((n, n, FEATURES), np.float32), np.arange(n)
    told: list[list[Report]] = [[] for _ in seats]
    table[seats, seats, SELF], table[view.seat, view.seat, ME] = 1, 1
    table[seats, seats, TURNS_LEFT], table[seats, seats, WOLF] = view.rounds, werewolves
    table[seats, seats, CREDENCE] = [0 if c is None else 2 * c - 1 for c in credences]
    for statement in talk:
        i, story = statement.speaker, statement.report
        table[i, :, JUST_ACCUSED] = 0
        for action, j in statement.acts or ():
            if j != i:
                mark(table, i, _ACTIONS[action], j)
            elif action.role and not story and all(s.role is not action.role for s in told[i]):
                story = Report(action.role)
        told[i] += [story] if story and story not in told[i] else []
        table[i, i, TURNS_LEFT] -= 1
        table[i, i, WAITED] += not told[i]
    for i, stories in enumerate(told):
        for place, story in enumerate(reversed(stories)):
            _write(table, i, story, EARLIER if place else LATEST)
        table[i, i, CHANGES] = max(len(stories) - 1, 0)
    _write(table, view.seat, view.night, SECRET)
    table[..., [TURNS_LEFT, WAITED, CHANGES]] = table[..., [TURNS_LEFT, WAITED, CHANGES]].clip(0, 3)
    return table


def mark(table: np.ndarray, speaker: int, action: int, target: int) -> None:
    """Add an act to a table, in place."""
    table[speaker, target, action] = 1
    table[speaker, target, JUST_ACCUSED] += action in _ACCUSING


_ACCUSING = {_ACTIONS[action] for action in ACCUSATIONS}


def _write(table: np.ndarray, speaker: int, story: Report, block: int) -> None:
    for seat in (speaker, *(story.seats or ())):
        table[speaker, seat, block + _CARDS[story.role]] = 1
    for card in story.seen[:2]:
        table[speaker, (story.seats or (speaker,))[0], block + ROLES + _CARDS[card]] += 1


class Exchange(nn.Module):
    """Each pair hears from its mirror, its two players, its row, its column and third parties."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.own = nn.LayerNorm(width), nn.Linear(width, 2 * width + 16)
        self.players, self.thirds = nn.Linear(3 * width, 2 * width), nn.Linear(8, width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        h, width = self.norm(x), x.shape[-1]
        own, mirror, left, right = self.own(h).split([width, width, 8, 8], -1)
        summary = torch.cat([h.diagonal(0, 1, 2).mT, h.mean(1), h.mean(2)], -1)
        row, column = self.players(summary).chunk(2, -1)
        # What one speaker says of both players, such as that it swapped them.
        thirds = self.thirds((left[:, :, :, None] * right[:, :, None]).mean(1))
        heard = own + mirror.transpose(1, 2) + row[:, :, None] + column[:, None] + thirds
        return x + self.out(F.relu(heard))


class Insider(nn.Module):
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
        claims = tables[..., LATEST : LATEST + ROLES].diagonal(0, 1, 2).mT
        seen = tables[..., LATEST + ROLES : EARLIER]
        scarce = claims * _SCARCE.to(claims.device)
        agrees = (seen * claims[:, None]).sum(-1)
        clashes = [
            scarce @ scarce.mT,  # both claim one card
            seen.diagonal(0, 1, 2).mT @ scarce.mT,  # one saw the other's card elsewhere
            agrees,
            seen.sum(-1) * claims.sum(-1)[:, None] - agrees,
        ]
        return self.head(self.layers(self.read(tables) + self.match(torch.stack(clashes, -1))))

    @torch.inference_mode()
    def forecast(self, tables: np.ndarray, werewolves: np.ndarray | None) -> np.ndarray:
        """The chance of each vote [batch, voter, target, K], in K cases of `werewolves` [K, n]."""
        if werewolves is None:
            raise InputError("an insider model needs the speaker's belief about the cards")
        scores = self(torch.as_tensor(tables, device=self.head.weight.device)).cpu().numpy()
        seats, wolves = np.arange(scores.shape[1]), werewolves.T
        weights = np.exp(scores - scores.max((2, 3), keepdims=True)) + 1e-30
        weights[:, seats, seats] = 0
        weights = weights[:, seats[:, None, None], seats[:, None], 2 * wolves[:, None] + wolves]
        return weights / weights.sum(2, keepdims=True)

    def save(self, path: str | Path) -> None:
        write_tensors(path, self.state_dict(), {"insider": self.shape})

    @classmethod
    def load(cls, name: str | Path = "insider") -> "Insider":
        tensors, header = read_tensors(path := checkpoint_path(name))
        try:
            model = cls(**header["insider"])
            model.load_state_dict(tensors)
        except (KeyError, TypeError, RuntimeError):
            raise InputError(f"{path}: these tensors are not those of an insider model") from None
        return model


def vote_scores(scores: Tensor, werewolves: Tensor) -> Tensor:
    """From scores [batch, n, n, 4] and the Werewolves [batch, n] to the votes' log chances."""
    case = 2 * werewolves[:, :, None] + werewolves[:, None]
    chosen = scores.gather(-1, case[..., None].long())[..., 0]
    return (chosen - 1e4 * torch.eye(scores.shape[1], device=scores.device)).log_softmax(-1)
