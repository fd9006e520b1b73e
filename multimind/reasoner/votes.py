"""Forecasts of the vote from public talk."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from multimind.game import Act, GameRecord, InputError, Statement, vote_forecast
from multimind.reasoner.checkpoint import checkpoint_path, load_model, read_header, write_tensors
from multimind.reasoner.model import Reasoner
from multimind.reasoner.tally import FEATURES, logit_forecast, pair_features
from multimind.reasoner.tokens import SPEAKER, TARGET, tokenize, window_start


@dataclass(frozen=True, eq=False)
class Forecaster:
    """The geometric mean of a Transformer's forecast, with weight `share`, and the tally's."""

    model: Reasoner
    weights: np.ndarray  # one for each of the tally's FEATURES
    share: float = 0.3

    def __call__(self, statements: Sequence[Statement], players: Sequence[str]) -> np.ndarray:
        """[voter, target], from perceived public talk."""
        tallied = logit_forecast(pair_features(statements, len(players)), self.weights)
        heard = transformer_forecast(self.model, statements, players)
        return vote_forecast(heard**self.share * tallied ** (1 - self.share))

    def save(self, path: str | Path) -> None:
        """A checkpoint like any other, with the tally in its header."""
        tally = dict(zip(FEATURES, self.weights.round(5).tolist(), strict=True))
        header = {"config": asdict(self.model.config), "tally": tally, "share": self.share}
        write_tensors(path, self.model.state_dict(), header)

    @classmethod
    def load(cls, name: str | Path) -> "Forecaster":
        """A checkpoint with no tally forecasts by its Transformer alone."""
        header = read_header(path := checkpoint_path(name))
        tally = header.get("tally", {})
        if unknown := tally.keys() - FEATURES:
            raise InputError(f"{path} uses the feature {min(unknown)!r}: upgrade multimind")
        weights = np.array([tally.get(feature, 0.0) for feature in FEATURES])
        return cls(load_model(path), weights, header.get("share", 1.0))


def first_part(record: GameRecord, share: float) -> tuple[Statement, ...]:
    """The first `share` of a game's statements."""
    return record.statements[: round(share * len(record.statements))]


@torch.inference_mode()
def transformer_forecast(
    model: Reasoner, statements: Sequence[Statement], players: Sequence[str]
) -> np.ndarray:
    """[voter, target] after this talk, whatever order the players are listed in.

    Seats are numbered by who speaks first, and the forecast is the mean over each rotation
    of those numbers, which evens out what the model has wrongly learned about any one seat.
    """
    n = len(players)
    spoke = dict.fromkeys(statement.speaker for statement in statements)
    order = [*spoke, *sorted(set(range(n)) - set(spoke), key=lambda s: players[s].casefold())]
    seat = np.argsort(order)
    tokens, _ = tokenize([_renumber(s, seat) for s in statements], extended=model.config.extended)
    belief = model.prior(n)
    if len(tokens):
        turned = np.tile(tokens[window_start(len(tokens) - 1, model.config.window) :], (n, 1, 1))
        turned[..., [SPEAKER, TARGET]] += np.arange(n)[:, None, None]
        turned[..., [SPEAKER, TARGET]] %= n
        last = model(torch.as_tensor(turned, device=model.device), n)[:, -1, :n, :n].exp().cpu()
        belief = np.mean([np.roll(b, -k, (0, 1)) for k, b in enumerate(last.numpy())], 0)
    return vote_forecast(belief[np.ix_(seat, seat)])


def _renumber(statement: Statement, seat: np.ndarray) -> Statement:
    report, acts = statement.report, statement.acts
    if report and report.seats:
        report = report._replace(seats=tuple(sorted(seat[list(report.seats)])))
    return replace(
        statement,
        speaker=seat[statement.speaker],
        acts=acts and tuple(Act(action, seat[target]) for action, target in acts),
        report=report,
        mentions=tuple(seat[list(statement.mentions)]),
        urges=tuple(seat[list(statement.urges)]),
    )
