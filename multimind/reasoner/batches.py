"""Game records as padded tensors for training."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from multimind.game import GameRecord
from multimind.reasoner.labels import Example, label_rows, windows
from multimind.reasoner.network import Network
from multimind.reasoner.tokens import ACTION, PAD, SPEAKER, TARGET


class Batch(NamedTuple):
    tokens: torch.Tensor  # [batch, T, 5]
    labels: torch.Tensor  # [batch, T, seats, seats]
    n_players: torch.Tensor  # [batch]


def examples(
    records: Iterable[GameRecord | Example],
    model: Network,
    timing: str = "after",
    skip: float = 0.0,
) -> list[Example]:
    """One example for each window of each game. A statement's label sits on its last token.

    The first `skip` of each game's statements are read, but carry no label. An example that
    has been made in some other way is taken as it is.
    """
    config, found = model.config, []
    for record in records:
        if isinstance(record, Example):
            found.append(record)
            continue
        n = len(model.prior(len(record.players)))
        tokens, ends = model.tokenize(record.statements)
        taught = np.diff(ends, prepend=0) > 0
        taught[: int(skip * len(taught))] = False
        labels = np.zeros((len(tokens), n, n), np.float32)
        labels[ends[taught] - 1] = np.nan_to_num(label_rows(record, config.labels, timing)[taught])
        found += windows(tokens, labels, config.window)
    return found


def batches(
    data: Sequence[Example],
    size: int,
    model: Network,
    rng: np.random.Generator | None = None,
    renumber: bool = True,
) -> Iterator[Batch]:
    """Batches of games of like length, so that little is padding.

    With `rng` the order is shuffled. To `renumber` shuffles each game's seat numbers too: who sits
    where means nothing, and the model need not learn that from data.
    """
    lengths = np.array([len(example.tokens) for example in data])
    order = np.argsort(lengths * (rng.uniform(0.9, 1.1, len(data)) if rng else 1), kind="stable")
    starts = np.arange(0, len(data), size)
    seats = model.config.seats
    for start in rng.permutation(starts) if rng else starts:
        chosen = order[start : start + size]
        tokens = np.zeros((len(chosen), lengths[chosen].max(), 5), np.int64)
        tokens[..., ACTION] = PAD
        labels = np.zeros((*tokens.shape[:2], seats, seats), np.float32)
        sizes = []
        for row, index in enumerate(chosen):
            length, n, _ = data[index].labels.shape
            moved = rng.permutation(n) if rng and renumber else np.arange(n)
            tokens[row, :length] = data[index].tokens
            for column in (SPEAKER, TARGET):
                tokens[row, :, column] = moved[tokens[row, :, column]]
            labels[row][:length, moved[:, None], moved] = data[index].labels
            sizes.append(n)
        yield Batch(*(torch.as_tensor(a, device=model.device) for a in (tokens, labels, sizes)))
