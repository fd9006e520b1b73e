"""The ToMnet's examples: games at many tables of strangers, as one seat saw them."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from multimind.arena.processes import process_pool
from multimind.arena.table import Table
from multimind.fitting.seat_examples import SeatExamples, joined, seat_examples
from multimind.formats import replacing
from multimind.game import Act, Action, InputError, Report, Statement, View
from multimind.players import Kind, Mind, make_player, player
from multimind.players.actors import stances_after
from multimind.players.bayes import bayes_vote
from multimind.players.player import pick
from multimind.players.population import FAMILIES
from multimind.players.population.hybrid import QUIRKS
from multimind.players.script import script_speech, script_story
from multimind.players.stories import every_story, story_acts

# `bayes` comes up more often, since it is the hardest to foresee.
POPULATION = ("bayes", "bayes", "bayes:noise=0.3", "script", "cloned", *FAMILIES)
SIZES = {3: 0.04, 4: 0.06, 5: 0.65, 6: 0.06, 7: 0.16, 8: 0.015, 9: 0.0075, 10: 0.0075}
GAMES = 50  # with each line-up


class Lineup(NamedTuple):
    """The opponents at one table, and its seed."""

    opponents: tuple[str, ...]
    seed: int

    @property
    def families(self) -> list[str]:
        return [kind.split(":")[0] for kind in self.opponents]

    @property
    def name(self) -> str:
        """Other opponents give another name, so that one folder can serve many leagues."""
        return f"{self.seed}-{zlib.crc32(repr(self.opponents).encode()):08x}"

    def draws_on(self, family: str) -> bool:
        """Whether any opponent is of this family, or is a hybrid with a part of it."""
        return any(family in re.split("[:=]", kind) for kind in self.opponents)


def lineups(
    population: Sequence[str], games: int, seed: int, sizes: Mapping[int, float] = SIZES
) -> list[Lineup]:
    """Enough for so many games. Half the tables are of one kind, and the rest of two or three."""
    rng, found = np.random.default_rng(seed), []
    for number in range(-(-games // GAMES)):
        seats = rng.choice(list(sizes), p=list(sizes.values()))
        kinds = rng.choice(population, pick([1, 1, 2, 3], rng))
        found.append(Lineup(tuple(rng.choice(kinds, seats - 1).tolist()), seed * 10**6 + number))
    return found


def hybrid_lineups(population: Sequence[str], games: int, seed: int) -> list[Lineup]:
    """Each table is of a new kind: a hybrid of the population's, with about half of the quirks."""
    rng, found = np.random.default_rng(seed), []
    families = [kind.split(":")[0] for kind in population]
    for number in range(-(-games // GAMES)):
        seats = rng.choice(list(SIZES), p=list(SIZES.values()))
        parts = {part: pick(families, rng) for part in ("stories", "opinions", "votes")}
        quirks = {name: round(rng.uniform(0, 0.8), 2) for name in QUIRKS if rng.random() < 0.5}
        kind = str(player("hybrid", **parts, **quirks))
        found.append(Lineup((kind,) * (seats - 1), seed * 10**6 + number))
    return found


class Prober(Mind):
    """Talks as `script` does, or tries all that the agent may: any story, any coherent stances."""

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng, listener="lenient")
        self.victim: int | None = None

    def speak(self, view: View) -> Statement:
        rng = self.rng
        if rng.random() < 0.4:
            said = script_speech(self, view, script_story(self, view))
            self.story = said.report or self.story
            return said
        story = self.scripted_story(view) if self.story else self._first_story(view)
        self.story = story or self.story
        if self.victim is None or rng.random() < 0.5:
            self.victim = pick([bayes_vote(self, view), pick(view.others, rng)], rng)
        acts = story_acts(story, view.seat) if story else []
        attack = [Act(Action.POINT_AS_WEREWOLF, self.victim), Act(Action.OPPOSE, self.victim)]
        for _ in range(pick([0, 1, 2, 2, 3, 3, 3], rng)):
            draft = stances_after(Statement(view.seat, tuple(acts), report=story), view, self.story)
            aimed = [act for act in attack if act in draft.allowed]
            if draft.depth:
                acts.append(pick(aimed if aimed and rng.random() < 0.6 else draft.allowed, rng))
        return Statement(view.seat, tuple(acts), report=story)

    def vote(self, view: View) -> int:
        return bayes_vote(self, view)

    def _first_story(self, view: View) -> Report | None:
        if self.rng.random() < 0.25:
            return None
        lies = self.rng.random() < (0.85 if self.chance_of_wolf_team(view) > 0.5 else 0.25)
        return pick(every_story(view) or [view.night], self.rng) if lies else view.night


def gather(learner: Kind, tables: Sequence[Lineup], folder: Path, workers: int = 1) -> list[Path]:
    """A file of examples for each line-up. Those already in the folder are not played again."""
    files = [folder / f"{lineup.name}.npz" for lineup in tables]
    todo = [lineup for lineup, file in zip(tables, files, strict=True) if not file.exists()]
    with process_pool(workers) as pool:
        each = pool.map if workers > 1 else map
        written = each(partial(_write, learner, folder), todo)
        for _ in tqdm(written, "playing", len(todo), unit="table"):
            pass
    return files


def read_examples(file: Path) -> SeatExamples:
    with np.load(file) as arrays:
        return SeatExamples(*arrays.values())


def lineup_examples(learner: Kind, lineup: Lineup, games: int = GAMES) -> SeatExamples:
    """The learner's examples from so many games with these opponents."""
    mind = make_player(learner, np.random.default_rng(0))
    if not isinstance(mind, Mind):
        raise InputError("the learner has to keep a posterior: build it on Mind")
    table = Table([learner, *lineup.opponents], lineup.seed)
    return joined(
        [
            seat_examples(table.play(k), k % table.size, mind, lineup.seed * games + k)
            for k in range(games)
        ]
    )


def _write(learner: Kind, folder: Path, lineup: Lineup) -> None:
    with threadpool_limits(1):
        examples = lineup_examples(learner, lineup)
    with replacing(folder / f"{lineup.name}.npz") as path, path.open("wb") as file:
        np.savez_compressed(file, **examples._asdict())
