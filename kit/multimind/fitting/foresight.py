"""Training Foresight to foresee what a statement does, on labels from copies of the listeners."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from multimind.arena import Table, play_until
from multimind.arena.workers import map_games
from multimind.game import Act, Game, InputError, Phase, Statement, possible_acts
from multimind.players import Mind
from multimind.players.rules_of_talk import STANCES
from multimind.reasoner.effects import plan_table, story_alone
from multimind.reasoner.foresight import Foresight
from multimind.reasoner.optimising import optimise
from multimind.reasoner.resuming import History
from multimind.reasoner.seat_table import TURNS_LEFT, public_table

Examples = Mapping[str, Any]  # `tables`, `speakers`, `plans` and `beliefs`, with a row a position
RANDOM_PLANS = (0, 2, 3, 4, 5, 6, 7)  # no plan, and the six random ones
BATCH = 128


def plan_examples(table: Table, games: int, *, reports: bool = True, workers: int = 1) -> Examples:
    """At every turn of these games: the public talk, eight plans, and B after each.

    The plans are none, the speaker's real opinions, and six random ones. Every player has to keep
    a posterior. Their nights reach only the labels. With `reports=False`, the talk has no stories.
    """
    played = map_games(partial(_game_examples, reports=reports), table, games, workers)
    found = [example for examples in played for example in examples]
    return {name: np.array([example[name] for example in found]) for name in found[0]}


def train_foresight(
    model: Foresight,
    examples: Sequence[Examples],
    *,
    epochs: int = 7,
    learning_rate: float = 0.006,
    differences: float = 300,
    plans: Sequence[int] = RANDOM_PLANS,
    seed: int = 0,
    resume: str | Path | None = None,
    progress: bool = True,
) -> History:
    """Fit `model` in place, on the `plan_examples` of one table size or of several.

    `differences` is the weight of the loss on the differences between the `plans`. The last 2% of
    each set are held out, and each epoch's `correlation` is that of the random plans' forecast
    and true effects there. `resume` is a file from which a stopped run goes on.
    """
    cuts = [_held_out_from(data) for data in examples]
    parts = [max(cut // BATCH, 1) for cut in cuts]

    def losses(rng: np.random.Generator) -> Iterator[torch.Tensor]:
        batches = [
            (data, rows)
            for data, cut, count in zip(examples, cuts, parts, strict=True)
            for rows in np.array_split(rng.permutation(cut), count)
        ]
        for number in rng.permutation(len(batches)):
            data, rows = batches[int(number)]
            yield foresight_loss(model, _batch(data, rows, plans), differences)

    @torch.no_grad()
    def measure() -> dict[str, float]:
        pairs = []
        for data, cut in zip(examples, cuts, strict=True):
            batch = _batch(data, slice(cut, None), RANDOM_PLANS)
            both = _predicted(model, batch).exp(), batch["beliefs"]
            pairs += [torch.stack([_on_speaker(b, batch["speakers"]).flatten() for b in both])]
        return {"correlation": torch.corrcoef(torch.cat(pairs, 1))[0, 1].item()}

    run = hashlib.sha256(
        repr((model.shape, epochs, learning_rate, differences, plans, seed)).encode()
    )
    for data in examples:
        run.update(np.ascontiguousarray(data["beliefs"]).data)
    return optimise(
        model,
        losses,
        measure,
        epochs=epochs,
        steps=sum(parts),
        learning_rate=learning_rate,
        seed=seed,
        resume=resume,
        run=run.hexdigest(),
        progress=progress,
    )


def foresight_loss(model: Foresight, batch: Examples, differences: float) -> torch.Tensor:
    """B's divergence from its label, plus the squared error in what each plan changes."""
    log_belief, truth = _predicted(model, batch), batch["beliefs"]
    divergence = (torch.xlogy(truth, truth) - truth * log_belief).sum(-1).mean()
    error = log_belief.exp() - truth
    on_everyone = (error[:, 1:] - error[:, :1]).square().sum(-1).mean()
    on_speaker = _on_speaker(error, batch["speakers"]).square().mean()
    return divergence + differences * (on_everyone + 4 * on_speaker)


def _predicted(model: Foresight, batch: Examples) -> torch.Tensor:
    """log B after each plan: [example, plan, n, n]."""
    scores, effects = model(batch["tables"].float(), batch["speakers"])
    added = batch["plans"].float().flatten(2) @ effects.flatten(1, 2).flatten(2)
    return (scores[:, None] + added.unflatten(-1, scores.shape[1:])).log_softmax(-1)


def _on_speaker(beliefs: torch.Tensor, speakers: torch.Tensor) -> torch.Tensor:
    """What each plan adds to the others' mean suspicion of the speaker: [example, plan]."""
    examples = torch.arange(len(speakers))
    held = beliefs[examples, :, :, speakers].sum(-1) - beliefs[examples, :, speakers, speakers]
    return (held[:, 1:] - held[:, :1]) / (beliefs.shape[-1] - 1)


def _held_out_from(data: Examples) -> int:
    """The row at which the last 2% of the games begin. A game begins with a table of no talk."""
    turns_left = data["tables"][..., TURNS_LEFT].sum((1, 2))
    starts = np.flatnonzero(turns_left == turns_left[0])
    if len(starts) < 2:
        raise InputError("training needs the examples of two games or more")
    return int(starts[-max(len(starts) // 50, 1)])


def _batch(data: Examples, rows: np.ndarray | slice, plans: Sequence[int]) -> Examples:
    batch = {name: torch.as_tensor(values[rows]) for name, values in data.items()}
    return batch | {name: batch[name][:, list(plans)] for name in ("plans", "beliefs")}


def _game_examples(table: Table, number: int, reports: bool) -> list[Examples]:
    game, players, _ = table.deal(number)
    minds = [player for player in players if isinstance(player, Mind)]
    if len(minds) < len(players):
        raise InputError("the labels are posteriors, so every player has to keep one")
    rng, found = np.random.default_rng([table.seed, number]), []
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        said = players[game.turn].speak(game.view(game.turn))
        found.append(_example(game, minds, said, rng, reports))
        game.say(said)
    return found


def _example(
    game: Game, minds: Sequence[Mind], said: Statement, rng: np.random.Generator, reports: bool
) -> Examples:
    speaker, n, talk = said.speaker, len(minds), (*game.view(0).statements, story_alone(said))
    opinions = [act for act in said.acts or () if act.target != speaker]
    plans = [[], opinions, *_random_plans(speaker, n, rng)]
    heard = [copy(mind.listener(game.view(s))).catch_up(talk) for s, mind in enumerate(minds)]
    beliefs = [[each.also_said(speaker, plan).suspicion() for each in heard] for plan in plans]
    public = talk if reports else [replace(each, report=None) for each in talk]
    return {
        "tables": public_table(public, n).astype(np.int8),
        "speakers": speaker,
        "plans": np.array([plan_table(plan, speaker, n) for plan in plans], np.int8),
        "beliefs": np.array(beliefs, np.float32),
    }


def _random_plans(speaker: int, n_players: int, rng: np.random.Generator) -> list[list[Act]]:
    """Six plans of one to three acts. Stances matter most, so they are drawn most."""
    acts = [act for act in possible_acts(speaker, n_players) if act.target != speaker]
    weights = np.array([4 if act.action in STANCES else 1 for act in acts])
    chances = weights / weights.sum()
    drawn = (rng.choice(len(acts), size, replace=False, p=chances) for size in (1, 1, 1, 2, 2, 3))
    return [[acts[i] for i in plan] for plan in drawn]
