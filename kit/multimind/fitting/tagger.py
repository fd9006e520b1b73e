"""The tagger's training. Its vectors of meaning are distilled from a pretrained encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.extras import need
from multimind.fitting.casual import Patterns
from multimind.formats import write_arrays
from multimind.perceiver.tagger import BUCKETS, LAYERS, TAGS, pieces

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
MEANING, SPELLING, WIDTH, BATCH = 40, 32, 64, 64


def distil_meanings() -> tuple[list[str], np.ndarray]:
    """The teacher's whole words, commonest first, and the main directions of their embeddings."""
    teacher = need("sentence_transformers", "llm", "Distilling").SentenceTransformer(
        TEACHER, device="cpu"
    )
    numbers = teacher.tokenizer.get_vocab()
    words = [w for w in sorted(numbers, key=numbers.get) if w.isascii() and w.isalpha()]
    vectors = teacher.encode(words, batch_size=512)
    directions = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :MEANING]
    return words, np.vstack([np.zeros(MEANING), directions / directions.std() / 2])


class Network(nn.Module):
    """`Tagger` on torch."""

    meanings: Tensor

    def __init__(self, meanings: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("meanings", torch.tensor(meanings, dtype=torch.float32))
        self.pieces = nn.EmbeddingBag(BUCKETS, SPELLING, mode="sum", padding_idx=0)
        self.pieces.weight.data *= 0.2
        self.gru = nn.GRU(SPELLING + MEANING, WIDTH, LAYERS, batch_first=True, bidirectional=True)
        self.head = nn.Linear(2 * WIDTH, len(TAGS))

    def forward(self, spellings: Tensor, rows: Tensor) -> Tensor:
        """Lines of one length. In training, some known words are left to their meaning alone."""
        spelt = self.pieces(spellings.flatten(0, 1)).unflatten(0, rows.shape)
        if self.training:
            spelt = spelt * ((torch.rand(rows.shape) > 0.12) | (rows == 0))[..., None]
        x = F.dropout(torch.cat([spelt, self.meanings[rows]], -1), 0.1, self.training)
        return self.head(self.gru(x)[0])


def train_tagger(
    path: str | Path,
    patterns: Sequence[str],
    vocabulary: tuple[list[str], np.ndarray],
    lines: int,
    seed: int = 0,
) -> None:
    """Train on so many new lines of these patterns, each seen once, and save the weights."""
    words, meanings = vocabulary
    known = {word: row for row, word in enumerate(words, 1)}
    by_length: dict[int, list[list[tuple[int, int]]]] = {}
    numbers: dict[str, int] = {}
    for line in Patterns().lines(patterns, lines, known, seed):
        coded = [(numbers.setdefault(word, len(numbers)), TAGS.index(tag)) for word, tag in line]
        by_length.setdefault(len(line), []).append(coded)
    spellings = torch.tensor([pieces(word) for word in numbers])
    rows = torch.tensor([known.get(word, 0) for word in numbers])
    batches = [batch for alike in by_length.values() for batch in torch.tensor(alike).split(BATCH)]
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        model = Network(meanings)
        optimiser = torch.optim.AdamW(model.parameters(), fused=True)
        for step, number in enumerate(torch.randperm(len(batches))):
            done = (step + 1) / len(batches)
            optimiser.param_groups[0]["lr"] = 0.008 * min(30 * done, 1.01 - done)
            said, tags = batches[number].unbind(-1)
            loss = F.cross_entropy(model(spellings[said], rows[said]).mT, tags, reduction="sum")
            optimiser.zero_grad()
            (loss / BATCH).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
    arrays = {name: weights.half().numpy() for name, weights in model.state_dict().items()}
    write_arrays(path, arrays, {"tags": TAGS, "words": " ".join(words)})
