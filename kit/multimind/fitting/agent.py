"""Training `multimind-win` by policy gradient, at the fast table, among generated opponents."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from multimind.fitting.fast_table import FastTable
from multimind.fitting.learner import EVERY_GAME, Learner
from multimind.fitting.opponents import COPIES, Opponents, Setting, deal
from multimind.game import InputError, Role, default_deck
from multimind.reasoner.foresight import Foresight
from multimind.reasoner.optimising import optimise
from multimind.reasoner.resuming import History

WITH_MINION = (*(card for card in default_deck(5) if card is not Role.INSOMNIAC), Role.MINION)
# How often each table is played. Larger ones cost far more, and the model serves them too.
TABLES = {Setting(3): 2, Setting(4): 6, Setting(5): 58, Setting(6): 5, Setting(7): 22}
TABLES |= {Setting(5, "official"): 3, Setting(5, "official", WITH_MINION): 4}
DEALS = 63  # in a batch. A power of two would make the table's arrays collide in the cache
STEPS = 100  # in an epoch, after which the state is saved
DRAWS = 32  # of the others' votes, over which a reward is averaged
OPEN_MIND = 0.01  # the reward for each nat of doubt in its own vote, which steadies the gradient


def train_agent(
    model: Foresight,
    games: int,
    *,
    tables: Mapping[Setting, float] = TABLES,
    straying: float = 0.003,
    mixing: float = 0.02,
    forecasting: float = 0.04,
    learning_rate: float = 0.004,
    seed: int = 0,
    resume: str | Path | None = None,
    progress: bool = True,
) -> History:
    """Fit a `Foresight(night=True)` in place, on about so many games. Returns a row an epoch.

    `straying` is the price, in chances of winning, of each nat by which its choices diverge from
    the script's. `mixing` is the price of each nat by which its bluffs diverge from honest players'
    stories, so more makes it vary them more. `forecasting` is the weight of the losses on the
    others' votes and on the cards. `resume` is a file from which a stopped run goes on.
    """
    if not model.night:
        raise InputError("the agent's model has to read its night: make it with night=True")
    settings, shares = list(tables), np.array(list(tables.values()))
    batches = max(round(games / (DEALS * COPIES)), 1)
    epochs = -(-batches // STEPS)
    steps, seen = batches // epochs, defaultdict(list)

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        for number in rng.choice(len(settings), steps, p=shares / shares.sum()):
            played = play_batch(model, settings[number], rng)
            for name in ("wins", "vote loss"):
                seen[name].append(played[name].item())
            prices = straying * played["straying"] + mixing * played["unmixing"]
            yield (
                prices + forecasting * (played["vote loss"] + played["card loss"]) - played["gain"]
            )

    def measure() -> dict[str, float]:
        return {name: float(np.mean(seen.pop(name))) for name in list(seen)}

    recipe = (model.shape, games, tables, straying, mixing, forecasting, learning_rate, seed)
    return optimise(
        model,
        losses,
        measure,
        epochs=epochs,
        steps=steps,
        learning_rate=learning_rate,
        seed=seed,
        resume=resume,
        run=hashlib.sha256(repr(recipe).encode()).hexdigest(),
        progress=progress,
    )


def play_batch(model: Foresight, setting: Setting, rng: np.random.Generator) -> dict[str, Tensor]:
    """Play one batch. Returns its mean `wins`, the `gain` to climb, and each of the losses."""
    (luck, own), n = rng.spawn(2), setting.n_players
    me = int(luck.integers(n))
    views, cards = deal(setting, DEALS, me, luck)
    table = FastTable(views, cards, COPIES)
    opponents, learner = Opponents(table, views, luck), Learner(model, table, views[0][me], own)
    pause, one_copy = own.integers(3), slice(None, None, COPIES)
    for turn in range(3):
        for seat in range(n):
            if seat != me:
                opponents.speak(seat)
                continue
            learner.speak(turn)
            if turn == pause:  # so that it also learns to forecast in the middle of the day
                early = one_copy, table.chances, learner.read(one_copy)
    votes = np.stack([opponents.vote_chances(seat) for seat in views[0][me].others], 1)
    gains, read = learner.look(), learner.read()

    lots = luck.random((DEALS, DRAWS, n - 1, 1)).repeat(COPIES, 0)
    ballots = (votes[:, None].cumsum(-1)[..., :-1] < lots).sum(-1)
    wins = torch.from_numpy(table.wins(me, ballots).mean(1)).float()  # [game, own vote]
    own_vote = learner.quick_vote(read, gains)
    reward = (own_vote.exp() * wins).sum(1)
    gain = talk_gain(reward.detach(), learner.log_chance) + reward.mean()
    gain = gain - OPEN_MIND * (own_vote.exp() * own_vote).sum(1).mean()

    late = EVERY_GAME, table.chances, read
    forecasts = [_forecast_losses(learner, votes, *moment) for moment in (early, late)]
    vote_loss, card_loss = (forecasts[0] + COPIES * forecasts[1]) / (1 + COPIES)
    losses = {"vote loss": vote_loss, "card loss": card_loss}
    return {"wins": reward.mean(), "gain": gain} | losses | learner.divergence


def talk_gain(reward: Tensor, log_chance: Tensor) -> Tensor:
    """A number whose gradient is the policy gradient. A game's baseline is its other copies."""
    by_deal = reward.view(-1, COPIES)
    baseline = (by_deal.sum(1, keepdim=True) - by_deal) / (COPIES - 1)
    return ((by_deal - baseline).flatten() * log_chance).mean()


def _forecast_losses(
    learner: Learner,
    votes: np.ndarray,
    games: slice,
    chances: np.ndarray,
    read: tuple[Tensor, Tensor],
) -> Tensor:
    """The log losses on the others' votes, given the true cards, and on who the Werewolves are."""
    scores, shifts = learner.model.vote_head(*read)
    wolves, n = torch.from_numpy(learner.table.werewolves[games]), shifts.shape[1]
    case = (2 * wolves[:, :, None] + wolves[:, None])[..., None]
    log_votes = (scores.gather(-1, case)[..., 0] - 1e4 * torch.eye(n)).log_softmax(-1)
    on_votes = (torch.from_numpy(votes[games]) * log_votes[:, learner.view.others]).sum(-1)

    cases = torch.from_numpy(learner.table.stories.posteriors.cases.wolf)
    weights = torch.from_numpy(chances[games]) * (shifts @ cases).exp()
    is_true = (2 * wolves.float() - 1) @ (2 * cases - 1) == n
    on_cards = ((weights * is_true).sum(1) / weights.sum(1) + 1e-4).log()
    return -torch.stack([on_votes.mean(), on_cards.mean()])
