"""The tagger: a small recurrent network that gives each word of a typed line its part in the game.

This is the network on NumPy. `multimind.fitting.train_tagger` trains it.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import numpy as np

from multimind.formats import read_arrays
from multimind.game import InputError, Role
from multimind.paths import MODELS
from multimind.perceiver.names import Names, plain
from multimind.perceiver.scorer import sigmoid

# What a word for a player can be, what a word for a card can be, and what any word can stand for.
OF_PLAYER = "werewolf oppose support urge role robbed swapped looked partner story suspect called"
OF_CARD = "claim seen centre woke of deny"
OF_LINE = "echo same last-oppose last-support last-story last-suspect all-story all-suspect"
TAGS = ("none", *OF_PLAYER.split(), *OF_CARD.split(), *OF_LINE.split())
BUCKETS, PIECES, LAYERS = 4096, 12, 2

CARD_WORDS = {word: role for role in Role for word in (role.value, f"{role}s")}
CARD_WORDS |= dict.fromkeys("wolf wolves werewolves ww mafia killer".split(), Role.WEREWOLF)
CARD_WORDS |= dict.fromkeys("vill villy bystander townie civilian doctor".split(), Role.VILLAGER)
CARD_WORDS |= {"sheriff": Role.SEER, "tm": Role.TROUBLEMAKER, "insom": Role.INSOMNIAC}


def pieces(word: str) -> list[int]:
    """The buckets of a word and of its runs of three letters, padded with 0. Seats are alike."""
    marked = f"<{word}>"
    runs = [] if word[0] in "@#" else [marked[i : i + 3] for i in range(len(word))]
    parts = ["@" if word[0] == "@" else word, *runs][:PIECES]
    buckets = [1 + zlib.crc32(part.encode(errors="replace")) % (BUCKETS - 1) for part in parts]
    return buckets + [0] * (PIECES - len(buckets))


def split_words(text: str, names: Names, known: Mapping[str, int]) -> list[str]:
    """A player becomes `@` and a seat, and a card `#` and its name, even if it is misspelt."""
    text = re.sub(r"\b(were|trouble)[ -](?=wol|mak)", r"\1", names.mark(plain(text)))
    words = []
    for word in re.findall(r"@\d|\w+(?:'\w+)?|[,.?:=&+]", text):
        stem, _, ending = word.partition("'")
        if stem not in CARD_WORDS and stem not in known and len(stem) > 2:
            if stem[-1] == "s" and "@" in (name := names.mark(stem[:-1]).strip()):
                words += [name, "s"]
                continue
            if len(stem) > 3:
                stem = next(iter(get_close_matches(stem[:20], CARD_WORDS, 1, 0.82)), stem)
        if stem in CARD_WORDS:
            words += [f"#{CARD_WORDS[stem]}", *filter(None, [ending])]
        else:
            words.append(stem + ending)
    return words


class Tagger:
    """Two layers of a bidirectional GRU. A word is its pieces, and a vector of its meaning."""

    def __init__(self, path: str | Path = MODELS / "tagger.safetensors") -> None:
        arrays, header = read_arrays(path)
        if header.get("tags") != list(TAGS):
            raise InputError(f"{path}: not the weights of this version's tagger")
        self.weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self.known = {word: row for row, word in enumerate(header["words"].split(), 1)}

    def chances(self, words: Sequence[str]) -> np.ndarray:
        """[word, TAGS]"""
        w = self.weights
        spelling = w["pieces.weight"][np.array([pieces(word) for word in words])].sum(1)
        x = np.hstack([spelling, w["meanings"][[self.known.get(word, 0) for word in words]]])
        for layer in range(LAYERS):
            x = np.hstack(
                [self._gru(x, f"l{layer}"), self._gru(x[::-1], f"l{layer}_reverse")[::-1]]
            )
        scores = x @ w["head.weight"].T + w["head.bias"]
        weights = np.exp(scores - scores.max(1, keepdims=True))
        return weights / weights.sum(1, keepdims=True)

    def _gru(self, x: np.ndarray, name: str) -> np.ndarray:
        inward, onward, bias, own_bias = (
            self.weights[f"gru.{part}_{name}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        states = [np.zeros(onward.shape[1], np.float32)]
        for heard in (x @ inward.T + bias).reshape(len(x), 3, -1):
            kept = (onward @ states[-1] + own_bias).reshape(3, -1)
            reset, update = sigmoid(heard[:2] + kept[:2])
            states.append(update * states[-1] + (1 - update) * np.tanh(heard[2] + reset * kept[2]))
        return np.array(states[1:])


@cache
def shipped_tagger() -> Tagger:
    return Tagger()
