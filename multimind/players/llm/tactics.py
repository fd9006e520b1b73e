"""The RL-instructed agent's policy: discrete conservative Q-learning on sentence embeddings."""

import copy
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from multimind.extras import need
from multimind.game import GameRecord, InputError, Statement
from multimind.reasoner.checkpoint import checkpoint_path, read_tensors, write_tensors

if TYPE_CHECKING:
    from torch import nn

__all__ = ["TACTICS", "encoder", "load_policy", "save_policy", "steps", "train_policy", "values"]

TACTICS = tuple(
    f"{manner}_{aim}"
    for aim in ("evidence", "accusation", "defense")
    for manner in ("honest", "deceptive")
)
ENCODER, SIZE = "sentence-transformers/all-MiniLM-L6-v2", 384
TAIL = 900  # characters: the encoder reads about this many, and the end of a text says most


class Step(NamedTuple):
    """One statement of a logged game. A seat's steps come in order, and the last is rewarded."""

    texts: tuple[str, str]
    tactic: int
    reward: float
    last: bool


def state_texts(
    statements: Sequence[Statement], players: Sequence[str], belief: str
) -> tuple[str, str]:
    """The talk and the belief, with the players called what the logs call them."""
    numbered = {name.casefold(): f"player{seat}" for seat, name in enumerate(players, 1)}
    names = re.compile(rf"\b(?:{'|'.join(map(re.escape, numbered))})\b")
    talk = " ".join(f"{players[s.speaker]}: {s.text}" for s in statements[-20:])
    first, second = (names.sub(lambda m: numbered[m[0]], t.casefold()) for t in (talk, belief))
    return first[-TAIL:], second[-TAIL:]


def steps(record: GameRecord) -> Iterator[Step]:
    """A game's steps. The reward is the result, +1, 0 or -1, less the share of votes received."""
    outcome, n = record.replay(), len(record.players)
    for seat in range(n):
        result = 0 if outcome.draw else 1 if outcome.won(seat) else -1
        reward = result - (record.votes or ()).count(seat) / n
        turns = [t for t in record.thoughts or () if t.seat == seat and t.tactic in TACTICS]
        for turn in turns:
            texts = state_texts(record.statements[: turn.heard], record.players, turn.belief)
            last = turn is turns[-1]
            yield Step(texts, TACTICS.index(str(turn.tactic)), reward if last else 0.0, last)


@cache
def encoder() -> Callable[[Sequence[tuple[str, str]]], np.ndarray]:
    """From pairs of texts to states [pair, 2 * SIZE]. The first use downloads the model."""
    library = need("sentence_transformers", "llm", "rl-instructed")
    try:
        model = library.SentenceTransformer(
            ENCODER, device="cpu", model_kwargs={"use_safetensors": True}
        )
    except OSError as error:
        raise InputError(f"{ENCODER} cannot be downloaded: {error}".splitlines()[0]) from None
    lock = threading.Lock()  # its tokenizer cannot be shared between threads

    def encode(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        with lock:
            texts = [text for pair in pairs for text in pair]
            return np.asarray(model.encode(texts, show_progress_bar=False)).reshape(len(pairs), -1)

    return encode


def train_policy(
    states: np.ndarray,
    logged: Sequence[Step],
    *,
    alpha: float = 4.0,
    discount: float = 0.99,
    updates: int = 2000,
    seed: int = 0,
) -> "nn.Module":
    """Double Q-learning, plus `alpha` times a penalty on valuing tactics that were not played."""
    import torch
    from torch.nn import functional as F

    x = torch.as_tensor(states, dtype=torch.float32)
    _, tactic, reward, last = zip(*logged, strict=True)
    action, rewards = torch.tensor(tactic), torch.tensor(reward).float()
    continues = ~torch.tensor(last)
    policy, rng = _network(x.shape[1], seed), np.random.default_rng(seed)
    target, optimiser = copy.deepcopy(policy), torch.optim.Adam(policy.parameters(), 5e-4)
    for update in range(1, updates + 1):
        batch = torch.as_tensor(rng.integers(len(x), size=32))
        with torch.no_grad():
            after = x[(batch + 1) % len(x)]
            future = target(after).gather(1, policy(after).argmax(1, keepdim=True))[:, 0]
        q = policy(x[batch])
        played = q.gather(1, action[batch, None])[:, 0]
        error = F.smooth_l1_loss(played, rewards[batch] + discount * continues[batch] * future)
        optimiser.zero_grad()
        (error + alpha * (q.logsumexp(1) - played).mean()).backward()
        optimiser.step()
        if update % 100 == 0:
            target.load_state_dict(policy.state_dict())
    return policy


def values(policy: "nn.Module", states: np.ndarray) -> np.ndarray:
    """The value Q of each tactic in each state, as [state, tactic]."""
    import torch

    return policy(torch.as_tensor(states, dtype=torch.float32)).detach().numpy()


def save_policy(policy: "nn.Module", path: str | Path) -> None:
    """Write a policy as a checkpoint."""
    write_tensors(path, policy.state_dict(), {"encoder": ENCODER, "tactics": TACTICS})


def load_policy(name: str | Path = "tactics") -> "nn.Module":
    """A policy, by its path or the name of a shipped one."""
    policy, (tensors, _) = _network(2 * SIZE), read_tensors(checkpoint_path(name))
    try:
        policy.load_state_dict(tensors)
    except RuntimeError:
        raise InputError(f"{name}: these tensors are not those of a policy of tactics") from None
    return policy


def _network(inputs: int, seed: int = 0) -> "nn.Module":
    import torch
    from torch import nn

    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        return nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, len(TACTICS)))
