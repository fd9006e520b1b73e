"""The kind `generated`: an opponent whose mind is drawn afresh for each game."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from multimind.actor import voice
from multimind.game import Act, Action, Report, Role, Statement, View
from multimind.game.roles import CARDS
from multimind.players.listener import TALK_MODELS, Rate, TalkModel
from multimind.players.mind import Mind
from multimind.players.player import EMOTIONS, pick
from multimind.players.population import minds
from multimind.players.stories import story_acts
from multimind.reasoner.layers import softmax

HEEDED = ("waits_", "accuses_", "defends_")  # the rates of a talk model that a mind may discount


class GeneratedPlayer(Mind):
    """Scores each other player by a weighted sum of cues. It accuses its worst, backs its best,
    and votes by a softmax.

    Its weights and its habits are drawn for each game. With `mind` from 0 up, they are always
    those of that seed.
    """

    cannot_play = frozenset({Role.TANNER})

    def __init__(self, rng: np.random.Generator, *, mind: int = -1) -> None:
        own = rng.spawn(1)[0]
        self.mind = minds.draw_minds(1, own if mind < 0 else np.random.default_rng(mind))
        super().__init__(rng, listener=heeding(int(self.mind.heed[0])))
        self._first_sight = own.normal(size=(1, 10))
        self._stories: list[Report] = []

    def model_file(self, n_players: int) -> Path:
        return minds.FITTED

    def speak(self, view: View) -> Statement:
        mind, me, n = self.mind, view.seat, len(view.players)
        self._stories = self._stories or minds.stories_at_dawn(mind, 0, view, self.rng)
        table, lots = self.seat_table(view)[None], self.rng.random((1, minds.LOTS))
        cards = np.array([[CARDS[story.role] for story in self._stories]])
        [choice] = minds.story_to_tell(mind, table, me, cards, lots)
        story = (None, *self._stories, view.night)[choice]
        self.story = story or self.story

        scores = self._dislikes(view, table) + mind.talk_noise * self.rng.gumbel(size=n)
        chosen = np.argwhere(minds.opinions(mind, table, me, scores, lots)[0]).tolist()
        acts = story_acts(story, me) if story else []
        acts += [Act(list(Action)[action], target) for target, action in chosen]
        face, tone = pick(EMOTIONS, self.rng), pick(EMOTIONS, self.rng)
        said = Statement(me, tuple(dict.fromkeys(acts)), face, tone, report=story)
        return voice(said, view.players, self.rng)

    def vote(self, view: View) -> int:
        chances = self.vote_chances(view)[view.others].cumsum()
        return view.others[int((chances[:-1] < self.vote_lot).sum())]

    def vote_chances(self, view: View) -> np.ndarray:
        [scores] = self._dislikes(view, self.seat_table(view)[None]) / self.mind.vote_noise
        scores[view.seat] = -np.inf
        return softmax(scores)

    def _dislikes(self, view: View, table: np.ndarray) -> np.ndarray:
        first_sight = self._first_sight[:, : len(view.players)]
        return minds.dislikes(self.mind, table, view.seat, first_sight)


@cache
def heeding(heed: int) -> TalkModel:
    """The `lenient` talk model, with the evidence of opinions and of waiting counted so often."""
    lenient = TALK_MODELS["lenient"]
    rates = {name: rate for name, rate in lenient.rates.items() if name.startswith(HEEDED)}
    return replace(lenient, **{k: Rate(a**heed, b**heed) for k, (a, b) in rates.items()})  # type: ignore[arg-type]
