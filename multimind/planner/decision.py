"""The decision that faces a speaker, and the plain way to score a statement."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from multimind.game import Act, Emotion, InputError, Statement, possible_acts
from multimind.planner.incremental import Cache, CachedScorer
from multimind.planner.unordered import Key, UnorderedCache, UnorderedScorer

EMOTIONS = (*Emotion, None)  # so that the index -1 shows none
EVERY_EMOTION = tuple(range(len(Emotion)))


class Node(NamedTuple):
    """A statement, as indexes: of two emotions, and into the decision's acts."""

    face: int
    tone: int
    acts: tuple[int, ...] = ()

    def then(self, act: int) -> "Node":
        face, tone, acts = self
        return as_node((face, tone, acts + (act,)))

    @property
    def parent(self) -> "Node":
        return Node(self.face, self.tone, self.acts[:-1])


as_node = partial(tuple.__new__, Node)  # twice as fast as `Node(...)`


class OnDemand:
    """A field that may be given as a function, which is called when the field is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, holder: Any, value: np.ndarray | Callable[[], np.ndarray]) -> None:
        vars(holder)[self.name] = value

    def __get__(self, holder: Any, owner: type) -> np.ndarray:
        if holder is None:  # tells `dataclass` that there is no default
            raise AttributeError(self.name)
        if callable(value := vars(holder)[self.name]):
            value = vars(holder)[self.name] = value()
        return value


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What may be said, how it would be heard, and what is wanted.

    Give `hear`, or else a `cache`, which gives the same beliefs faster.
    """

    speaker: int
    belief: OnDemand = OnDemand()  # B [n, n] before the search adds anything
    reward: Callable[[np.ndarray], np.ndarray]  # B [batch, n, n] to [batch]
    hear: Callable[[Sequence[Statement]], np.ndarray] | None = None  # B after each statement
    cache: Cache | UnorderedCache | None = None
    depth: int = 3  # the most acts to add
    faces: Sequence[int] = EVERY_EMOTION
    tones: Sequence[int] = EVERY_EMOTION
    allowed: tuple[Act, ...] | None = None  # the acts to choose from; by default, all
    opening: Statement | None = None  # what the speaker says in any case
    limits: Sequence[tuple[Collection[Act], int]] = ()  # groups of acts, and how many it may add
    ordered: bool = True  # whether the model minds the order of the acts

    _barred: dict = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.hear is None and self.cache is None:
            raise InputError("a decision needs a way to be heard: give it `hear` or a `cache`")
        if self.acts and not 1 <= self.depth <= len(self.acts):
            raise InputError(f"depth must be 1 to {len(self.acts)}, not {self.depth}")

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        if self.allowed is None:
            return possible_acts(self.speaker, len(self.belief))
        return self.allowed

    @property
    def stems(self) -> list[Node]:
        """The root's children: each face and tone, with no act yet."""
        return list(_stems(tuple(self.faces), tuple(self.tones)))

    @property
    def batch(self) -> int:
        """How many statements to score at once. Fewer, if most will have a reward already."""
        return 128 if self.ordered else 16

    def barred(self, said: tuple[int, ...]) -> Collection[int]:
        """The acts that cannot join these in one statement."""
        if (barred := self._barred.get(said)) is None:
            if not self.limits or not said:
                return said
            barred = self._barred[said] = {said[-1], *self.barred(said[:-1])}
            for group, most in self._limits_on[said[-1]]:
                if most == 1 or len(group.intersection(said)) >= most:
                    barred |= group
        return barred

    @cached_property
    def _limits_on(self) -> list[list[tuple[set[int], int]]]:
        """For each act, the groups that it is in, as indexes."""
        index = {act: i for i, act in enumerate(self.acts)}
        limits_on: list[list[tuple[set[int], int]]] = [[] for _ in self.acts]
        for acts, most in self.limits:
            if len(group := {index[act] for act in acts if act in index}) > most:
                for i in group:
                    limits_on[i].append((group, most))
        return limits_on

    def statement(self, node: Node) -> Statement:
        opening = self.opening or Statement(self.speaker)
        acts = (*(opening.acts or ()), *(self.acts[i] for i in node.acts))
        return replace(opening, acts=acts, face=EMOTIONS[node.face], tone=EMOTIONS[node.tone])

    def scorer(self) -> "Scorer | CachedScorer | UnorderedScorer":
        cache: Any = self.cache
        if cache is None:
            return Scorer(self)
        fast = CachedScorer if hasattr(cache, "extend") else UnorderedScorer
        return fast(cache, self.speaker, self.acts)

    def rewards(self, beliefs: np.ndarray) -> np.ndarray:
        if not np.isfinite(beliefs).all():
            raise InputError("the model returned NaN: its weights are broken")
        rewards = np.asarray(self.reward(beliefs), float)
        if rewards.shape != beliefs.shape[:1] or not np.isfinite(rewards).all():
            raise InputError("an objective must return one finite number for each belief matrix")
        return rewards


@cache
def _stems(faces: tuple[int, ...], tones: tuple[int, ...]) -> tuple[Node, ...]:
    return tuple(Node(face, tone) for face in faces for tone in tones)


class Scorer:
    """The plain way to find B after a statement: have the model hear the whole of it."""

    def __init__(self, problem: Decision) -> None:
        self.problem, self.tokens_read = problem, 0

    def beliefs(self, keys: Sequence[Key]) -> np.ndarray:
        assert self.problem.hear
        nodes = [Node(*key) for key in keys]
        self.tokens_read += sum(len(node.acts) for node in nodes)
        return self.problem.hear([self.problem.statement(node) for node in nodes])
