"""One call that scores a belief model, beside ours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena import arm_table, play_arm, promise
from multimind.corpora import part_folder, study_games
from multimind.display.numbers import bootstrap_interval, mean_interval
from multimind.errors import InputError
from multimind.game import GameRecord
from multimind.perceiver import perceive
from multimind.players import Kind, player
from multimind.players.offers import Suspects, offers
from multimind.reasoner import belief_model, first_part, transformer_forecast
from multimind.reasoner.beliefs import reads_night

__all__ = ["correlation", "score_model"]

OURS = "foresight-tables"
VOTERS = {"GPT-4's": ["gpt4"], "people's": ["youtube", "ego4d"]}
HEARD = 0.8  # of the talk: people's last words often run on into the vote itself
DRAWS = 500

Row = tuple[str, str, float, float, float, int]


def score_model(
    model: Any,
    games: int = 500,
    *,
    positions: int = 500,
    seed: int = 0,
    workers: int = 1,
    opponents: Kind | Sequence[Kind] = "bayes",
    n_players: int = 5,
    rules: str = "paper",
    deck: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Score anything that `belief_model` takes, beside the default Foresight.

    The measures are the `correlation` of its forecasts with the true effects of random plans at so
    many `positions`, its points of `wins over no plan` in so many `games`, and its log loss on the
    real votes of each corpus that is there. One that cannot be taken is left out.

    Each measure has the rows `yours`, `ours` and their paired `difference`. The columns are the
    `mean`, the `low` and `high` of its 95% interval, and the `count` of positions, games or votes.
    """
    if min(games, positions) < 2:
        raise InputError(f"games and positions must be at least 2, not {games} and {positions}")
    models, is_public = {"yours": model, "ours": OURS}, not reads_night(belief_model(model))
    planners = {name: player("multimind", checkpoint=each) for name, each in models.items()}
    table: dict[str, Any] = {"opponents": opponents, "seed": seed, "n_players": n_players}
    table |= {"rules": rules, "deck": deck}
    no_plan = player("multimind", search="none")
    seats = arm_table(no_plan, **table).deal(0)[1]

    rows: list[Row] = []
    if any(offers(each, Suspects) for each in seats[1:]):
        rows += _correlations(planners, positions, table)
    arms = planners | {"no plan": no_plan}
    won = {k: 100 * play_arm(v, games=games, workers=workers, **table).won for k, v in arms.items()}
    rows += _means("wins over no plan", pd.DataFrame(won).sub(won["no plan"], axis=0))
    for voters, parts in VOTERS.items():
        if is_public and (real := _real_games(parts, len(seats))):
            losses = pd.concat(_vote_losses(models, game) for game in real)
            rows += _means(f"loss on {voters} votes", losses, losses.group)
    columns = ["measure", "model", "mean", "low", "high", "count"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:2])


def correlation(pairs: np.ndarray) -> float:
    """Pearson's correlation of two columns, or 0 if either is constant within rounding."""
    return float(np.corrcoef(pairs.T)[0, 1]) if pairs.std(0).min() > 1e-7 else 0.0


def _correlations(planners: Mapping[str, Kind], positions: int, table: dict) -> Iterator[Row]:
    effects = []
    for planner in planners.values():
        random_plan = player(planner, search="random", budget=1)
        found = pd.DataFrame(promise(random_plan, number, **table) for number in range(positions))
        effects.append(found[["plan_predicted", "plan_true"]])
    both = pd.concat(effects, axis=1)
    statistics = {
        "yours": lambda drawn: correlation(drawn[:, :2]),
        "ours": lambda drawn: correlation(drawn[:, 2:]),
        "difference": lambda drawn: correlation(drawn[:, :2]) - correlation(drawn[:, 2:]),
    }
    for name, statistic in statistics.items():
        interval = bootstrap_interval(statistic, both, both.index.to_series(), draws=DRAWS, seed=0)
        yield "correlation", name, *interval, positions


def _means(measure: str, scores: pd.DataFrame, clusters: pd.Series | None = None) -> Iterator[Row]:
    scores = scores.assign(difference=scores.yours - scores.ours)
    for name in ("yours", "ours", "difference"):
        yield measure, name, *mean_interval(scores[name], clusters), len(scores)


def _real_games(parts: Sequence[str], n_players: int) -> list[GameRecord]:
    games = [game for part in parts if part_folder(part).is_dir() for _, game in study_games(part)]
    return [game for game in games if len(game.players) == n_players and game.cast_votes()]


def _vote_losses(models: Mapping[str, Any], game: GameRecord) -> pd.DataFrame:
    """A row for each vote. Games of one deal or one video share a `group`."""
    talk, losses = first_part(perceive(game.public()), HEARD), {}
    for name, model in models.items():
        chances = transformer_forecast(model, talk, game.players)
        losses[name] = [-np.log(max(chances[vote], 1e-6)) for vote in game.cast_votes()]
    return pd.DataFrame(losses).assign(group=game.group or game.id)
