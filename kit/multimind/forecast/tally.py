"""Running counts of the events, as features of each pair of a voter and a target."""

from collections.abc import Iterable

import numpy as np

from multimind.forecast.events import EVENTS, MENTIONS, OF_ONESELF, Turn
from multimind.forecast.keywords import KEYWORDS, keyword_features

SPANS = {"lately": 100, "overall": 400}  # the words of talk over which an event fades by 1/e
OWN_FADE = 0.4  # what is left of a player's last turns when it takes another
MEMORIES = (*SPANS, "in their last turns")
SOURCES = ("voter {} target", "target {} voter", "others {} target")


def _names(
    memories: Iterable[str], events: Iterable[str], sources: Iterable[str] = SOURCES
) -> list[str]:
    return [
        f"{who.format(event)}, {memory}"
        for memory in memories
        for who in sources
        for event in events
    ]


_PAIRS = _names(MEMORIES, EVENTS)
_SELVES = _names(MEMORIES, OF_ONESELF, ["target {}"])
_TABLE = _names(["overall"], EVENTS, ["share of others who {} target"])
_EARLIER = _names(["on earlier days"], MENTIONS)
_KEYWORDS = _names(["by keywords"], KEYWORDS, [*SOURCES[:2], "anyone {} target"])
FEATURES = (*_PAIRS, *_SELVES, *_TABLE, *_EARLIER, *_KEYWORDS)


class Tally:
    """Each statement costs the same to hear, however long the talk before it."""

    def __init__(self, n_players: int, earlier: Iterable[Turn] = ()) -> None:
        self.pairs = np.zeros((len(MEMORIES), n_players, n_players, len(EVENTS)))
        self.selves = np.zeros((len(MEMORIES), n_players, len(OF_ONESELF)))
        self.earlier = np.zeros((n_players, n_players, len(MENTIONS)))
        self.keywords, self.heard = np.zeros((n_players, n_players, len(KEYWORDS))), 0
        mentions = [EVENTS.index(event) for event in MENTIONS]
        for turn in earlier:
            self.earlier *= np.exp(-1 / (3 * n_players))
            self.earlier[turn.speaker] += turn.events[:, mentions]

    def hear(self, turn: Turn, keywords: np.ndarray) -> None:
        self.heard += 1
        self.keywords *= (1 - 1 / self.heard) ** 2  # they fade as in `keyword_counts`
        self.keywords[turn.speaker] += keywords
        for counts, news in [(self.pairs, turn.events), (self.selves, turn.of_oneself)]:
            for memory, span in enumerate(SPANS.values()):
                counts[memory] *= np.exp(-turn.length / span)
            counts[-1, turn.speaker] *= OWN_FADE
            counts[:, turn.speaker] += news

    def features(self) -> np.ndarray:
        """[voter, target, FEATURES]."""
        n, overall = len(self.earlier), self.pairs[MEMORIES.index("overall")]
        # Each player has one voice here, however much it talks, and shares it among its targets.
        shares = overall / (overall.sum(1, keepdims=True) + 0.3)
        return np.dstack(
            [
                *map(_by_source, self.pairs),
                *(np.sqrt(counts)[None].repeat(n, 0) for counts in self.selves),
                _by_others(shares) / np.sqrt(n),
                _by_source(self.earlier),
                keyword_features(self.keywords),
            ]
        )


def _by_others(pairs: np.ndarray) -> np.ndarray:
    return (pairs.sum(0) - pairs).clip(0)


def _by_source(pairs: np.ndarray) -> np.ndarray:
    return np.sqrt(np.dstack([pairs, pairs.swapaxes(0, 1), _by_others(pairs)]))
