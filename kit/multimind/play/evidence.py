"""Which piece of evidence most moved a speaker's posterior, found by leaving each one out."""

from typing import Any, NamedTuple

import numpy as np

from multimind.game import ACCUSATIONS, Act, Report, Statement, View
from multimind.play.heard import Heard, story_in
from multimind.players import Listener, TalkModel
from multimind.players.listener import new_listener
from multimind.players.listener.worlds import some_worlds, worlds_seen_from
from multimind.players.stories import cards_in, story_acts

LEAST_SHIFT = 0.02  # in the chance of holding a Werewolf card. Less than this is no evidence


class Evidence(NamedTuple):
    """A player's story, one of their acts, or None for their silence. One's own is the night."""

    seat: int
    what: Report | Act | None


class Grounds:
    """For each piece of evidence, its `shifts` [seat] in the chance of holding a Werewolf card.

    An honest speaker weighs it with its own posterior. One that is lying, or is against the
    village, weighs it as a player would whose night was the story that it has told. So its reasons
    give nothing away. A player that keeps no posterior is lent the one that `bayes` would have.
    """

    def __init__(self, player: Any, view: View) -> None:
        self.view, self.part = view, getattr(player, "listener_part", TalkModel())
        self.heard, own = Heard(view), self._weigh(view.night)
        against_village = (
            own.worlds.wolf_team[view.seat] + own.worlds.tanner[view.seat]
        ) @ own.weights
        self.is_villager, story = against_village < 0.5, self.heard.stories.get(view.seat)
        self.is_honest = self.is_villager and story in (None, view.night, Report(view.card))
        if not self.is_honest:
            self._weigh(story if story and story.role in view.deck else None)

    def strongest(self, act: Act) -> Evidence | None:
        """The evidence that does most for this accusation, or for this word of support."""
        side = 1 if act.action in ACCUSATIONS else -1
        pushes = {each: round(side * shift[act.target], 3) for each, shift in self.shifts.items()}
        best = max(pushes, key=pushes.__getitem__, default=None)
        return best if best and pushes[best] >= LEAST_SHIFT else None

    def _weigh(self, night: Report | None) -> Listener:
        """Hear the talk a piece at a time. To leave a piece out is to divide by its likelihood."""
        view, opened, inverses = self.view, list[Statement](), dict[Evidence, np.ndarray]()
        listener = self._listener(night)

        def note(piece: Evidence, before: np.ndarray) -> None:
            after = listener.weights
            inverse = np.divide(before, after, out=np.zeros_like(after), where=after > 0)
            inverses[piece] = inverses.get(piece, 1) * inverse

        for said in (said for said in view.statements if said.speaker != view.seat):
            story, before = story_in(said), listener.weights
            told = story_acts(story, said.speaker) if story else []
            opening = tuple(act for act in said.acts or () if act in told)
            opened.append(Statement(said.speaker, opening, report=story))
            listener = listener.catch_up(opened)
            note(Evidence(said.speaker, story), before)
            for act in (act for act in said.acts or () if act.target != said.speaker):
                if act not in told:
                    before, listener = listener.weights, listener.also_said(said.speaker, [act])
                    note(Evidence(said.speaker, act), before)

        wolf, chances, self.shifts = listener.worlds.wolf, listener.werewolves(), {}
        if night and (seen := list(cards_in((view.seat, night))[0].keys() - {view.seat})):
            without_night = self._listener(None).catch_up(view.statements).werewolves()
            shift = np.zeros(len(chances))
            shift[seen] = (chances - without_night)[seen]
            self.shifts[Evidence(view.seat, night)] = shift
        for piece, inverse in inverses.items():
            without = listener.weights * inverse
            self.shifts[piece] = chances - wolf @ without / without.sum()
        return listener

    def _listener(self, night: Report | None) -> Listener:
        deck, n, seat = self.view.deck, len(self.view.players), self.view.seat
        worlds = worlds_seen_from(deck, n, seat, night) if night else some_worlds(deck, n)
        return new_listener(self.part, worlds, deck, seat)
