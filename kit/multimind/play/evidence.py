"""Which piece of evidence most moved a speaker's posterior, found by leaving each one out."""

from typing import Any, NamedTuple

import numpy as np

from multimind.game import ACCUSATIONS, Act, Report, Statement, View
from multimind.play.heard import Heard, story_in
from multimind.players import Listener, TalkModel
from multimind.players.listener import new_listener
from multimind.players.listener.worlds import Worlds, all_worlds, some_worlds, worlds_seen_from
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
        self.heard, deck, n, seat = Heard(view), view.deck, len(view.players), view.seat
        own = self._listener(worlds_seen_from(deck, n, seat, view.night)).catch_up(view.statements)
        against_village = (own.worlds.wolf_team[seat] + own.worlds.tanner[seat]) @ own.weights
        self.is_villager, story = against_village < 0.5, self.heard.stories.get(seat)
        self.is_honest = self.is_villager and story in (None, view.night, Report(view.card))
        night = view.night if self.is_honest else story if story and story.role in deck else None
        worlds = worlds_seen_from(deck, n, seat, night) if night else some_worlds(deck, n)
        chances, self.shifts = self._weigh(self._listener(worlds))
        if night and (seen := cards_in((seat, night))[0].keys() - {seat}):
            without = self._listener(all_worlds(deck, n)).catch_up(view.statements).werewolves()
            self.shifts[Evidence(seat, night)] = (chances - without) * np.isin(range(n), [*seen])

    def strongest(self, act: Act) -> Evidence | None:
        """The evidence that does most for this accusation, or for this word of support."""
        side = 1 if act.action in ACCUSATIONS else -1
        pushes = {each: round(side * shift[act.target], 3) for each, shift in self.shifts.items()}
        best = max(pushes, key=pushes.__getitem__, default=None)
        return best if best and pushes[best] >= LEAST_SHIFT else None

    def _weigh(self, listener: Listener) -> tuple[np.ndarray, dict[Evidence, np.ndarray]]:
        """Hear the talk a piece at a time. To leave a piece out is to divide by its likelihood."""
        view, opened, inverses = self.view, list[Statement](), dict[Evidence, np.ndarray]()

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

        chances, shifts = listener.werewolves(), {}
        for piece, inverse in inverses.items():
            without = listener.weights * inverse
            shifts[piece] = chances - listener.worlds.wolf @ without / without.sum()
        return chances, shifts

    def _listener(self, worlds: Worlds) -> Listener:
        return new_listener(self.part, worlds, self.view.deck, self.view.seat)
