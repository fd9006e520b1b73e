"""The insider and the ToMnet: two belief models that read their own seat's night, on torch.

The insider forecasts the votes from a table with a row for each speaker and a column for each
player spoken of. The ToMnet, after Rabinowitz et al., "Machine Theory of Mind" (2018), also judges
from the talk what kind of player sits in each seat. `load` opens a checkpoint of either.

From Python, with this file beside yours:

    from multimind.arena import Table
    from multimind.players import player
    from tomnet import load

    model = load("mine.safetensors")
    agent = player("multimind-win", checkpoint=model, actor="advised", search="climb", budget=100)
    Table([agent, "bayes", "bayes", "bayes", "bayes"]).play()

From the command line, with the lines `from tomnet import load` and `model = ...` in mine.py:

    multimind arena --games 10 --players \\
        multimind-win:checkpoint=mine.py:model:actor=advised:search=climb:budget=100,bayes,bayes

Without `actor=advised`, it says what `script` would, and the model plans only its vote.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from multimind.game import ACCUSATIONS, Action, InputError, Role, Statement, View
from multimind.planner import Standpoint
from multimind.players import Agent
from multimind.reasoner.checkpoint import read_tensors
from multimind.reasoner.seat_table import CLASHES, ME, NIGHT, ROLES, WOLF, public_table, story_marks

FEATURES, CREDENCE = 82, 81  # Foresight's first features, with a speaker's credence as the last
HISTORY = 4  # further features, which only the ToMnet reads
ACCUSED, SUPPORTED, TOLD_FIRST, PLACE = range(HISTORY)
TURNS, BEHAVIOURS = 3, 19  # it watches each player's latest turns for so many things
COUNTS_AS = dict.fromkeys(ACCUSATIONS, ACCUSED) | {Action.SUPPORT: SUPPORTED}
MOST_CASES = 8  # of who the Werewolves are

Talk = Sequence[Statement]


def load(path: str | Path) -> "Insider | ToMnet":
    """The model in a checkpoint, or in the state of a ToMnet's stopped training."""
    tensors, header = read_tensors(path)
    try:
        if "insider" in header:
            model: Insider | ToMnet = Insider(**header["insider"])
        else:  # a stopped training names no families, and has the optimiser's tensors too
            tensors = {name.removeprefix("now/"): tensor for name, tensor in tensors.items()}
            tensors = {name: tensor for name, tensor in tensors.items() if "/" not in name}
            layers = sum(name.endswith("norm.weight") for name in tensors)
            insider = Insider(len(tensors["insider.read.bias"]), layers)
            families = header.get("tomnet", {}).get("families", [""] * len(tensors["family.bias"]))
            model = ToMnet(insider, families, sum("members." in name for name in tensors) // 2)
        model.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError):
        raise InputError(f"{path}: these tensors are not those of an insider or a ToMnet") from None
    return model.requires_grad_(False)


class Exchange(nn.Module):
    """A round of permutation-equivariant message passing on [batch, n, n, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.own = nn.LayerNorm(width), nn.Linear(width, 2 * width + 16)
        self.players, self.thirds = nn.Linear(3 * width, 2 * width), nn.Linear(8, width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, character_bias: Tensor | float = 0.0) -> Tensor:
        h, width = self.norm(x), x.shape[-1]
        own, mirror, left, right = self.own(h).split([width, width, 8, 8], -1)
        summary = torch.cat([h.diagonal(0, 1, 2).mT, h.mean(1), h.mean(2)], -1)
        row, column = self.players(summary).chunk(2, -1)
        # What one speaker says of both players, such as that it swapped them.
        thirds = self.thirds((left[:, :, :, None] * right[:, :, None]).mean(1))
        heard = own + mirror.transpose(1, 2) + row[:, :, None] + column[:, None] + thirds
        return x + self.out((heard + character_bias).relu())


class Insider(nn.Module):
    """Tables [batch, n, n, FEATURES + 4] to vote scores [batch, voter, target, 4].

    The last axis is how the cards lie: 2 if the voter ends a Werewolf, plus 1 if the target does.
    """

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.read, self.match = nn.Linear(FEATURES, width), nn.Linear(4, width)
        self.layers = nn.Sequential(*(Exchange(width) for _ in range(layers)))
        self.head = nn.Linear(width, 4)

    def embed(self, tables: Tensor) -> Tensor:
        return self.read(tables[..., :FEATURES]) + self.match(tables[..., CLASHES:])

    def forward(self, tables: Tensor) -> Tensor:
        return self.head(self.layers(self.embed(tables)))

    def seated(self, view: View, agent: Agent, standpoint: Standpoint) -> "SeatedInsider":
        return SeatedInsider(self, view, agent, standpoint)


class ToMnet(nn.Module):
    """An insider that is told each player's character. Its layers are named as in checkpoints."""

    def __init__(self, insider: Insider, families: Sequence[str], members: int) -> None:
        super().__init__()
        self.insider, self.families, width = insider, families, insider.head.in_features
        self.watch, self.note = nn.Linear(BEHAVIOURS, 32), nn.Linear(32, 32)
        self.character, self.family = nn.Linear(64, 16), nn.Linear(16, len(families))
        self.history, self.cards = nn.Linear(HISTORY, width), nn.Linear(width, 2)
        self.nudge = nn.Linear(16, width * len(insider.layers))
        self.hidden, self.mood = nn.Linear(width, members * 16), nn.Linear(16, members * 16)
        self.members = nn.ModuleList(nn.Linear(16, 4) for _ in range(members))

    def characters(self, behaviour: Tensor, seat: int) -> Tensor:
        """[n, 16], from each player's own turns and the whole table's. This seat is left out."""
        others = (torch.arange(len(behaviour)) != seat)[:, None]
        turns = self.note(self.watch(behaviour).relu()).relu() * behaviour[..., :1]
        each = turns.mean(1) * others
        table = each.sum(0) / others.sum()
        return self.character(torch.cat([each, table.expand_as(each)], -1)).tanh() * others

    def forward(self, tables: Tensor, history: Tensor, characters: Tensor) -> tuple[Tensor, Tensor]:
        """The insider's vote scores, and [batch, n, 2]: a scale and a shift for a seat's odds."""
        x, layers = self.insider.embed(tables) + self.history(history), self.insider.layers
        for layer, bias in zip(layers, self.nudge(characters).chunk(len(layers), -1), strict=True):
            x = layer(x, bias[:, None])
        hidden = (self.hidden(x) + self.mood(characters)[:, None]).relu().split(16, -1)
        own = torch.stack([member(h) for member, h in zip(self.members, hidden, strict=True)])
        return self.insider.head(x) + own.mean(0), self.cards(x.diagonal(0, 1, 2).mT)

    def seated(self, view: View, agent: Agent, standpoint: Standpoint) -> "SeatedToMnet":
        return SeatedToMnet(self, view, agent, standpoint)


class SeatedInsider:
    """Its beliefs [talks, voter, target, K] are the votes in the K cases of its `standpoint`."""

    def __init__(self, model: Insider, view: View, agent: Agent, standpoint: Standpoint) -> None:
        self.model, self.view, self.agent = model, view, agent
        self.standpoint = standpoint.likeliest(MOST_CASES)

    def beliefs(self, talks: Sequence[Talk], n_players: int) -> np.ndarray:
        return vote_chances(self.model(tabulate(talks, self.view, self.agent)), self.standpoint)


class SeatedToMnet:
    """As `SeatedInsider`. It trusts its training less for players who seem of no known family."""

    def __init__(self, model: ToMnet, view: View, agent: Agent, standpoint: Standpoint) -> None:
        self.model, self.view, self.agent = model, view, agent
        talk, n = view.statements, len(view.players)
        self.characters = model.characters(behaviour(talk, n), view.seat)
        is_unknown = torch.tensor([family == "hybrid" for family in model.families])
        self.novelty = model.family(self.characters).softmax(-1) @ is_unknown.float()

        table = tabulate([talk], view, agent)
        scale, shift = model(table, history([talk], n), self.characters)[1][0].T
        plain, doubt = table[0, ..., WOLF].diagonal().logit(1e-3), self.novelty[view.others].mean()
        log_odds = (1 - doubt) * (plain * (1 + scale.tanh()) + shift) + doubt * plain
        self.standpoint = reweighed(standpoint, log_odds.exp().numpy()).likeliest(MOST_CASES)

    def beliefs(self, talks: Sequence[Talk], n_players: int) -> np.ndarray:
        counts = history(talks, n_players)
        scores, _ = self.model(tabulate(talks, self.view, self.agent), counts, self.characters)
        learned, plain = (vote_chances(s, self.standpoint) for s in (scores, common_sense(counts)))
        doubt = 0.5 * self.novelty[:, None, None].numpy()
        return (1 - doubt) * learned + doubt * plain


def vote_chances(scores: Tensor, me: Standpoint) -> np.ndarray:
    """From scores [batch, n, n, 4] to each vote's chance [batch, n, n, K], in each case."""
    seats, wolves = torch.arange(scores.shape[1]), torch.tensor(me.werewolves).T
    scores[:, seats, seats] = -torch.inf
    case = 2 * wolves[:, None] + wolves
    return scores[:, seats[:, None, None], seats[:, None], case].softmax(2).numpy()


def common_sense(history: Tensor) -> Tensor:
    """Vote scores with no training: players follow the crowd, their own words and their grudges."""
    accused, supported = (2 * history[..., [ACCUSED, SUPPORTED]]).sqrt().unbind(-1)
    crowd = (0.5 * accused - 0.2 * supported).sum(1, keepdim=True)
    own = 0.7 * accused - 0.4 * supported + 0.2 * accused.mT
    return (crowd + own)[..., None] + torch.tensor([0, 0.5, 0, -0.5])


def reweighed(me: Standpoint, odds: np.ndarray) -> Standpoint:
    """The same cases, fitted to each seat's odds of being a Werewolf by iterative scaling."""
    assert me.werewolves is not None and me.chances is not None
    chances = me.chances.copy()
    for _ in range(3):
        for is_wolf, wanted in zip(me.werewolves.T == 1, odds, strict=True):
            yes, no = chances[is_wolf].sum(), chances[~is_wolf].sum()
            if yes and no:
                chances[is_wolf] *= wanted * no / yes
                chances /= chances.sum()
    return replace(me, chances=chances)


def tabulate(talks: Sequence[Talk], view: View, agent: Agent) -> Tensor:
    """[talk, speaker, target, FEATURES + 4]: each talk, this seat's night, and what it believes."""
    n, me, listener = len(view.players), view.seat, agent.listener(view)
    tables = np.stack([public_table(talk, n, view.rounds) for talk in talks])
    tables[:, me, me, ME] = 1
    tables[:, me, :, NIGHT : NIGHT + 2 * ROLES] = story_marks(view.night, me, n)
    tables[:, range(n), range(n), WOLF] = listener.werewolves()
    for seat in view.others:
        if (credence := listener.credence(seat)) is not None:
            tables[:, seat, seat, CREDENCE] = 2 * credence - 1
    return torch.tensor(tables[..., : CLASHES + 4])


def history(talks: Sequence[Talk], n: int) -> Tensor:
    """[talk, speaker, target, HISTORY]: the counts and the order that the table forgets."""
    found = np.zeros((len(talks), n, n, HISTORY), np.float32)
    found[:, range(n), range(n), PLACE] = np.arange(n) / n
    for counts, talk in zip(found, talks, strict=True):
        told: list[int] = []
        for said in talk:
            for action, target in said.acts or ():
                if target != said.speaker and action in COUNTS_AS:
                    counts[said.speaker, target, COUNTS_AS[action]] += 0.5
            if said.report and said.speaker not in told:
                counts[told, said.speaker, TOLD_FIRST] = 1
                told.append(said.speaker)
    return torch.tensor(found.clip(0, 3))


def behaviour(talk: Talk, n: int) -> Tensor:
    """[player, TURNS, BEHAVIOURS]: what each player did in its latest turns, and after what."""
    found, turns = np.zeros((n, TURNS, BEHAVIOURS), np.float32), [0] * n
    accused: list[set[int]] = [set() for _ in range(n)]  # by each, at its last turn
    supported: list[set[int]] = [set() for _ in range(n)]
    claims: dict[int, Role] = {}
    for said in talk:
        i, story = said.speaker, said.report
        acts = [act for act in said.acts or () if act.target != i]
        actions = [act.action for act in acts]
        attacks = {target for action, target in acts if action in ACCUSATIONS}
        backs = {target for action, target in acts if action is Action.SUPPORT}
        found[i, turns[i] % TURNS] = (
            1,
            turns[i] == 0,
            turns[i] >= 2,
            any(i in targets for targets in accused),
            story is not None and i not in claims,
            story is not None and i in claims and story.role is claims[i],
            story is not None and i in claims and story.role is not claims[i],
            story is not None and (story.seats is not None or bool(story.seen)),
            story is None and i not in claims,
            actions.count(Action.POINT_AS_WEREWOLF),
            actions.count(Action.OPPOSE),
            len(backs),
            sum(action not in COUNTS_AS for action in actions),  # names a role
            any(i in accused[j] for j in attacks),  # hits back
            any(attacks & targets for j, targets in enumerate(accused) if j != i),  # joins in
            bool(attacks & accused[i]),
            bool(attacks - claims.keys()),
            bool(backs - claims.keys()),
            any(i in supported[j] for j in backs),
        )
        accused[i], supported[i] = attacks, backs
        turns[i] += 1
        if story:
            claims[i] = story.role
    return torch.tensor(found.clip(0, 3))
