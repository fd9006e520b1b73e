"""Our ToMnet: the insider, told by a second network what kind of player sits in each seat.

After Rabinowitz et al., "Machine Theory of Mind" (2018). Their character net watches an agent's
past episodes. A table of strangers has no past, so ours watches the talk of this one game.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import InputError, View
from multimind.planner import Standpoint
from multimind.reasoner.behaviour import BEHAVIOURS, HISTORY, TURNS
from multimind.reasoner.checkpoint import load_network, write_tensors
from multimind.reasoner.fast_tomnet import SURE, FastToMnet, SeatedToMnet
from multimind.reasoner.insider import Insider
from multimind.reasoner.seat_table import FEATURES, ME, WOLF, clashes
from multimind.reasoner.seated import Inference, Posterior

CHARACTER = 16  # the length of a character embedding
HIDDEN = 16  # of each member of the ensemble


class Guesses(NamedTuple):
    votes: Tensor  # [member, batch, voter, target, 4]: scores, as the insider's
    cards: Tensor  # [batch, n]: the log odds that each seat ends as a Werewolf
    families: Tensor  # [batch, n, family]: scores


class ToMnet(nn.Module):
    """Guesses from tables [batch, n, n, FEATURES + HISTORY] and behaviour [batch, n, TURNS, ...].

    It starts as the `insider` that it is given: all that is new adds zero until it is trained.
    """

    coherent_talk = True  # as for `FastToMnet`

    def __init__(
        self, insider: Insider, families: Sequence[str], members: int = 4, *, seed: int = 0
    ) -> None:
        super().__init__()
        self.shape = insider.shape | {"families": list(families), "members": members}
        self.insider, width = insider, insider.shape["width"]
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            self.watch, self.note = nn.Linear(len(BEHAVIOURS), 32), nn.Linear(32, 32)
            self.character = nn.Linear(64, CHARACTER)
            self.family = nn.Linear(CHARACTER, len(families))
            self.history = _at_zero(HISTORY, width)
            self.nudge = _at_zero(CHARACTER, width * len(insider.layers))
            self.cards = _at_zero(width, 2)
            self.hidden = nn.Linear(width, members * HIDDEN)
            self.mood = nn.Linear(CHARACTER, members * HIDDEN)
            self.members = nn.ModuleList(_at_zero(HIDDEN, 4) for _ in range(members))

    def characters(self, behaviour: Tensor, others: Tensor) -> Tensor:
        """[batch, n, CHARACTER], from a seat's own turns and the table's. Ours is left out."""
        turns = F.relu(self.note(F.relu(self.watch(behaviour)))) * behaviour[..., :1]
        each = turns.sum(2) / TURNS * others
        table = each.sum(1, keepdim=True) / others.sum(1, keepdim=True)
        return torch.tanh(self.character(torch.cat([each, table.expand_as(each)], -1))) * others

    def forward(self, tables: Tensor, behaviour: Tensor) -> Guesses:
        insider, (plain, more) = self.insider, tables.split([FEATURES, HISTORY], -1)
        seats = plain.diagonal(0, 1, 2).mT
        characters = self.characters(behaviour, 1 - seats[..., ME, None])
        x = insider.read(plain) + insider.match(torch.stack(clashes(plain), -1))
        x = x + self.history(more)
        nudges = self.nudge(characters).chunk(len(insider.layers), -1)
        for layer, nudge in zip(insider.layers, nudges, strict=True):
            x = layer(x, nudge[:, :, None])
        hidden = F.relu(self.hidden(x) + self.mood(characters)[:, :, None]).split(HIDDEN, -1)
        own = [member(part) for member, part in zip(self.members, hidden, strict=True)]
        # The listener's posterior takes everybody to talk as `bayes` does. This corrects it.
        scale, shift = self.cards(x.diagonal(0, 1, 2).mT).unbind(-1)
        cards = torch.logit(seats[..., WOLF], SURE) * (1 + torch.tanh(scale)) + shift
        return Guesses(insider.head(x) + torch.stack(own), cards, self.family(characters))

    def seated(
        self, view: View, listener: Posterior, me: Standpoint, inference: Inference
    ) -> SeatedToMnet:
        """This model as a belief model for one seat at one moment. It plays on NumPy."""
        if type(self).forward is not ToMnet.forward:
            raise InputError(f"{type(self).__name__} has its own forward, which NumPy cannot run")
        weights = {name: t.float().cpu().numpy() for name, t in self.state_dict().items()}
        return FastToMnet(weights, self.shape).seated(view, listener, me, inference)

    def save(self, path: str | Path) -> None:
        write_tensors(path, self.state_dict(), {"tomnet": self.shape})

    @classmethod
    def load(cls, name: str | Path = "tomnet") -> "ToMnet":
        def build(header: dict) -> "ToMnet":
            shape = header["tomnet"]
            return cls(
                Insider(shape["width"], shape["layers"]), shape["families"], shape["members"]
            )

        return load_network(name, build, "a ToMnet")


def _at_zero(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
