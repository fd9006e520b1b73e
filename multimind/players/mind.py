"""What a simulated player keeps to itself: its generator, its posterior and its story."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from multimind.game import ACCUSATIONS, InputError, NightMove, Report, Role, Statement, View
from multimind.players.knowledge import seat_table
from multimind.players.listener import Listener, listen, listener_part, new_listener
from multimind.players.listener.talk_model import TalkModel
from multimind.players.listener.worlds import some_worlds, worlds_seen_from
from multimind.players.player import any_move_but_pass, pick
from multimind.players.stories import every_story, invent, village_cards

HABITS = TalkModel()  # how its script talks, whatever its listener expects of the others
BLUFFS_WEIGHED = 3
COMES_CLEAN_BELOW = 0.35  # the chance of still being on the Werewolves' team


class Mind:
    """The base of every player that keeps a posterior. A subclass adds `speak` and `vote`.

    `listener` is `bayes`, `lenient`, `credulous` or `deaf`; a `TalkModel` or the path of one; or
    a subclass of `Listener`, which may be named as `FILE:NAME`. It takes a face or a tone to
    betray a speaker with the chance `tell`.
    """

    def __init__(
        self, rng: np.random.Generator, *, tell: float = 0.0, listener: Any = "bayes"
    ) -> None:
        if not 0 <= tell < 1:
            raise InputError(f"tell is a chance from 0 to below 1, not {tell}")
        # The night comes before any talk, and the vote's lot is drawn now, so a change
        # to the talk alone leaves both as they were.
        self.rng, self.tell, self.vote_lot = rng, tell, rng.random()
        self.story: Report | None = None
        self.listener_part = listener_part(listener)
        self._listener: Listener
        self._listened_to: View | None = None

    def night(self, view: View) -> NightMove:
        return any_move_but_pass(view, self.rng)

    def noticed(self, view: View) -> Sequence[Statement]:
        """The talk as this player takes it in."""
        return view.statements

    def listener(self, view: View) -> Listener:
        """This player's posterior, given its night and all the talk so far."""
        if view is self._listened_to:
            return self._listener
        if self._listened_to is None or not view.continues(self._listened_to):
            worlds = worlds_seen_from(view.deck, len(view.players), view.seat, view.night)
            self._listener = new_listener(
                self.listener_part, worlds, view.deck, view.seat, self.tell
            )
        self._listened_to = view
        return listen(self.listener_part, self._listener, self.noticed(view))

    def suspicion(self, view: View) -> np.ndarray:
        return self.listener(view).suspicion()

    def chance_of_wolf_team(self, view: View) -> float:
        """The chance that this player has ended the night on the Werewolves' team."""
        listener = self.listener(view)
        return float(listener.worlds.wolf_team[view.seat].dot(listener.weights))

    def is_tanner(self, view: View) -> bool:
        """Whether this player has probably ended the night as the Tanner, who wins by dying."""
        if Role.TANNER not in view.deck:
            return False
        listener = self.listener(view)
        return float(listener.worlds.tanner[view.seat] @ listener.weights) > 0.5

    def seat_table(self, view: View, *said: Statement) -> np.ndarray:
        """All that this player would know after these further statements, as a model reads it."""
        talk, listener = [*self.noticed(view), *said], self.listener(view)
        if said:
            listener = listen(self.listener_part, deepcopy(listener), talk)
        return seat_table(view, talk, listener, self.gains_from_deaths(view))

    def gains_from_deaths(self, view: View) -> np.ndarray:
        """[seat]: how much each player's death would serve the team that this player is on.

        The village wants a Werewolf dead. A Werewolf wants a villager dead, and does best
        to join those who already accuse one, unless that is the Tanner. The Tanner wants to have
        the most votes, and so picks on the player who is accused least.
        """
        listener = self.listener(view)
        worlds, on_wolf_team = listener.worlds, self.chance_of_wolf_team(view)
        catches, frames = listener.werewolves(), on_wolf_team
        if on_wolf_team:
            as_wolf = listener.weights * worlds.wolf_team[view.seat]
            partners = worlds.wolf.dot(as_wolf)
            catches, frames = catches - partners, on_wolf_team - partners
            if Role.TANNER in view.deck:
                frames -= worlds.tanner.dot(as_wolf)
        heat = [1] * len(view.players)
        for statement in view.statements[-len(view.players) :]:
            for action, target in statement.acts or ():
                if action in ACCUSATIONS and target != statement.speaker:
                    heat[target] += 1
        heat[view.seat] = 0
        gains = catches + frames * np.divide(heat, max(heat))
        if self.is_tanner(view):
            gains = 1 / np.array([max(each, 1) for each in heat]) / len(heat)
        gains[view.seat] = -1
        return gains

    def scripted_story(self, view: View) -> Report | None:
        """The story to tell now, if any."""
        if self.is_tanner(view):  # it has one lie to tell: the one that is believed least
            return None if self.story not in (None, view.night) else self.worst_bluff(view)
        on_wolf_team = self.chance_of_wolf_team(view)
        if self.story is not None:
            # A Werewolf who has been swapped is a villager now, and the truth serves it.
            comes_clean = self.story != view.night and on_wolf_team < COMES_CLEAN_BELOW
            return view.night if comes_clean else None
        hiding, turn = on_wolf_team > 0.5, len(view.statements) // len(view.players)
        if turn < min(2, view.rounds - 1):
            waits = HABITS.waits_second_turn if turn else HABITS.waits_first_turn
            if self.rng.random() < (waits.guilty if hiding else waits.innocent):
                return None
        if hiding or self.rng.random() < HABITS.lies.innocent:
            cards = village_cards(view.deck) or (Role.VILLAGER,)
            roles = (pick(cards, self.rng) for _ in range(BLUFFS_WEIGHED))
            return self.best_bluff(view, [invent(role, view, self.rng) for role in roles])
        return view.night

    def best_bluff(self, view: View, stories: Sequence[Report]) -> Report:
        """The story after which an onlooker who listens as this player does suspects it least."""
        suspicion = self._suspicion_after(view, stories)
        return stories[int((suspicion <= suspicion.min() + 1e-6).argmax())]  # the first of a tie

    def worst_bluff(self, view: View) -> Report:
        """The story after which that onlooker suspects it most."""
        stories = [Report(Role.WEREWOLF), *every_story(view)]
        return stories[self._suspicion_after(view, stories).round(4).argmax()]

    def _suspicion_after(self, view: View, stories: Sequence[Report]) -> np.ndarray:
        worlds, part = some_worlds(view.deck, len(view.players)), self.listener_part
        onlooker = listen(part, new_listener(part, worlds, view.deck, view.seat), view.statements)
        after = (onlooker.weights * onlooker.story_likelihood(view.seat, s) for s in stories)
        return np.array([worlds.wolf[view.seat] @ weights / weights.sum() for weights in after])
