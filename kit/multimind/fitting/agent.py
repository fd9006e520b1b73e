"""Training `multimind-win` by policy gradient, at the fast table, among generated opponents."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from multimind.fitting.fast_table import NO_STORY, FastTable
from multimind.fitting.opponents import COPIES, Opponents, Setting, deal
from multimind.game import Role, View, default_deck
from multimind.game.statement import ACTION_CODES
from multimind.players.agent import policy
from multimind.players.agent.learned import ACTIONS
from multimind.reasoner import seat_table as feature
from multimind.reasoner.foresight import Foresight
from multimind.reasoner.optimising import optimise
from multimind.reasoner.resuming import History

WITH_MINION = (*(card for card in default_deck(5) if card is not Role.INSOMNIAC), Role.MINION)
# How often each table is played.
TABLES = {Setting(n): share for n, share in {3: 2, 4: 6, 5: 45, 6: 8, 7: 28, 8: 2, 9: 1, 10: 1}.items()}
TABLES |= {Setting(5, "official"): 3, Setting(5, "official", WITH_MINION): 4}
import os
DEALS = int(os.environ.get("DEALS", 125))  # in a batch
STEPS = 20  # in an epoch, after which the state is saved
DRAWS = 32  # of the others' votes, over which a reward is averaged
# [STANCES, Action]
_ACTS = np.array([[code in map(ACTION_CODES.get, acts) for code in range(8)] for acts in ACTIONS])
import os

P = lambda k, d: float(os.environ.get(k, d))


def train_agent(
    model: Foresight,
    games: int,
    *,
    tables: Mapping[Setting, float] = TABLES,
    straying: float = P("STRAY", 0.005),
    mixing: float = P("MIX", 0.02),
    forecasting: float = P("FORE", 0.1),
    learning_rate: float = P("LR", 0.003),
    seed: int = 0,
    resume: str | Path | None = None,
    progress: bool = True,
) -> History:
    """Fit a `Foresight(night=True)` in place, on about so many games. Returns a row an epoch.

    `straying` is the price, in chances of winning, of each nat by which its stances diverge from
    the script's prior. `mixing` is the same for its stories: more makes it vary its bluffs more.
    `forecasting` is the weight of the losses on the others' votes and on the cards.
    `resume` is a file from which a stopped run goes on.
    """
    settings, shares = list(tables), np.array(list(tables.values()))
    batches = max(round(games / (DEALS * COPIES)), 1)
    epochs, steps = max(batches // STEPS, 1), min(batches, STEPS)
    seen: dict[str, list[float]] = defaultdict(list)

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        for number in rng.choice(len(settings), steps, p=shares / shares.sum()):
            played = play_batch(model, settings[number], rng)
            for name in ("wins", "vote loss"):
                seen[name].append(played[name].item())
            forecasts = played["vote loss"] + played["card loss"]
            prices = straying * played["straying"] + mixing * played["story straying"]
            yield prices + forecasting * forecasts - played["gain"]

    def measure() -> dict[str, float]:
        return {name: float(np.mean(seen.pop(name))) for name in list(seen)}

    recipe = (model.shape, games, tables, straying, mixing, forecasting, learning_rate, seed)
    run = hashlib.sha256(repr(recipe).encode()).hexdigest()
    options = {"epochs": epochs, "steps": steps, "seed": seed}
    return optimise(
        model, losses, measure, learning_rate=learning_rate, resume=resume, run=run, progress=progress, **options
    )


class Learner:
    """The agent's seat in a batch of games. It draws its choices, and keeps their log chances."""

    def __init__(self, model: Foresight, table: FastTable, view: View, rng: np.random.Generator, greedy=False):
        self.model, self.table, self.rng, self.seat = model, table, rng, view.seat
        self.lies, self.heed = tuple(policy.bluffs(view)), np.ones(len(table.latest))
        self.log_chance = torch.zeros(len(table.latest))
        self.straying = {"story straying": torch.zeros(()), "straying": torch.zeros(())}
        self.greedy = greedy

    def read(self, games: np.ndarray | slice = slice(None)) -> tuple[Tensor, Tensor]:
        return self.model.read_tables(torch.from_numpy(self.table.for_model(games)))

    def speak(self, turn: int) -> None:
        table, me = self.table, self.seat
        gains = table.show(me, self.heed)[..., feature.GAINS].diagonal(0, 1, 2)
        gains = gains.round(4) + 1e-5 * self.rng.random(gains.shape)
        table.tell(me, self._stories(turn))
        allowed, used = table.open_stances(me)
        scores, _ = self.model.speech_head(*self.read(), me)
        room, is_first = policy.MOST_ACTS - used, turn == me == 0
        taken = policy.choose_stances(scores, allowed, room, gains, me, is_first, self._draw)
        table.add(me, taken @ _ACTS)

    def _stories(self, turn: int) -> np.ndarray:
        table, me = self.table, self.seat
        own, told, truth = table.tables[:, me, me], table.latest[:, me], table.nights[:, me]
        wolf_team, saw_guilt = own[:, feature.WOLF_TEAM], own[:, feature.GUILTY] > 0.5
        has_story = told != NO_STORY
        has_lied = has_story & (told != truth)
        prior = policy.story_prior(self.lies, wolf_team, saw_guilt, has_story, has_lied, turn == 0)
        choices, undecided = prior.argmax(1), np.flatnonzero(np.isfinite(prior).sum(1) > 1)
        if len(undecided):
            _, scores = self.model.speech_head(*self.read(undecided), me)
            weights = torch.from_numpy(policy.story_weights(self.lies, me, scores.shape[1]))
            scores = scores.flatten(1) @ weights
            choices[undecided] = self._draw(scores, prior[undecided], undecided, "story straying")
        numbers = [NO_STORY, NO_STORY, *(table.stories.number(me, lie) for lie in self.lies)]
        return np.where(choices == policy.TRUTH, truth, np.take(numbers, choices))

    def _draw(self, scores: Tensor, prior: np.ndarray, games: np.ndarray | None = None, price: str = "straying") -> np.ndarray:
        anchor = torch.from_numpy(prior.clip(-1e4)).float().log_softmax(1)
        log_chances = (scores + anchor).log_softmax(1)
        noise = self.rng.gumbel(size=prior.shape) * (not self.greedy or (self.greedy == 1 and games is not None))
        choices = (log_chances.detach().numpy() + noise).argmax(1)
        rows = torch.arange(len(choices)) if games is None else torch.from_numpy(games)
        chosen = log_chances[range(len(choices)), choices]
        self.log_chance = self.log_chance.index_add(0, rows, chosen)
        divergence = (log_chances.exp() * (log_chances - anchor)).sum() / len(self.log_chance)
        self.straying[price] = self.straying[price] + divergence
        return choices


def play_batch(model: Foresight, setting: Setting, rng: np.random.Generator, greedy=0) -> dict[str, Tensor]:
    """Play one batch, and return its mean `wins`, the `gain` to climb, and each of the losses."""
    luck, own = rng.spawn(2)
    n = setting.n_players
    me = int(luck.integers(n))
    views, cards = deal(setting, DEALS, me, luck)
    table = FastTable(views, cards, COPIES)
    opponents, learner = Opponents(table, views, luck), Learner(model, table, views[0][me], own, greedy)
    forecasts, pause = [], own.integers(3)
    for turn in range(3):
        for seat in range(n):
            learner.speak(turn) if seat == me else opponents.speak(seat)
            if seat == me and turn == pause:  # so that it can also forecast in mid-game
                games = slice(None, None, COPIES)
                forecasts.append((games, table.chances, learner.read(games)))
    others = [seat for seat in range(n) if seat != me]
    votes = np.stack([opponents.vote_chances(seat) for seat in others], 1)
    gains = table.show(me, learner.heed)[..., feature.GAINS].diagonal(0, 1, 2)
    forecasts.append((slice(None), table.chances, read := learner.read()))

    lots = luck.random((DEALS, DRAWS, n - 1, 1)).repeat(COPIES, 0)
    ballots = (votes[:, None].cumsum(-1)[..., :-1] < lots).sum(-1)
    wins = torch.from_numpy(table.wins(me, ballots).mean(1)).float()  # [game, own vote]
    own_vote = (model.speech_head(*read, me)[0][..., 4] + 5 * torch.from_numpy(gains.copy()))[:, others]
    reward = wins.gather(1, own_vote.argmax(1, keepdim=True))[:, 0] if greedy else (own_vote.detach().softmax(1) * wins).sum(1)
    by_deal = reward.view(DEALS, COPIES)
    advantage = (by_deal - by_deal.mean(1, keepdim=True)).flatten() * COPIES / (COPIES - 1)
    gain = (advantage * learner.log_chance).mean() + (own_vote.softmax(1) * wins).sum(1).mean() + 0.01 * -(own_vote.softmax(1) * own_vote.log_softmax(1)).sum(1).mean()

    vote_loss = card_loss = torch.zeros(())
    cases = torch.from_numpy(table.stories.posteriors.cases.wolf)
    for games, chances, read in forecasts:
        scores, shifts = model.vote_head(*read)
        wolves = torch.from_numpy(table.werewolves[games])
        lie = (2 * wolves[:, :, None] + wolves[:, None])[..., None]
        log_votes = (scores.gather(-1, lie)[..., 0] - 1e4 * torch.eye(n)).log_softmax(-1)[:, others]
        share = len(wolves) / len(reward)
        vote_loss = vote_loss - share * (torch.from_numpy(votes[games]) * log_votes).sum(-1).mean()
        weights = torch.from_numpy(chances[games]) * (shifts @ cases).exp()
        is_true = (2 * wolves.float() - 1) @ (2 * cases - 1) == n
        card_loss = card_loss - share * ((weights * is_true).sum(1) / weights.sum(1) + 1e-4).log().mean()
    out = {"wins": reward.mean(), "gain": gain, "vote loss": vote_loss, "card loss": card_loss}
    if greedy:
        from multimind.planner import Standpoint, win_chances
        from multimind.reasoner.layers import softmax
        out["plain vote"] = wins[range(len(wins)), gains[:, others].argmax(1)].mean()
        if greedy == 1:
          C = table.stories.posteriors.cases
          key = 2 ** np.arange(n + 1) @ np.vstack([C.wolf, C.wolf_team[me]]).astype(int)
          u, inv = np.unique(key, return_inverse=True); flags = u[:, None] // 2 ** np.arange(n + 1) % 2
          for name, w in {"planned": weights.numpy(), "planned nocards": table.chances}.items():
            w = w @ np.eye(len(u))[inv]; r = []
            for g in range(0, len(w), 4):
                sp = Standpoint(me, flags[:, :n], flags[:, n], w[g] / w[g].sum(), table.rules).likeliest(8)
                seats, wv = np.arange(n), sp.werewolves.T
                sc = scores[g:g + 1].numpy().copy(); sc[:, seats, seats] = -np.inf
                b = softmax(sc[:, seats[:, None, None], seats[:, None], 2 * wv[:, None] + wv], 2)
                r.append(wins[g, win_chances(b, sp, 200)[0].argmax()] - reward[g])
            out[name] = reward.mean() + np.mean(r)
    return out | learner.straying
