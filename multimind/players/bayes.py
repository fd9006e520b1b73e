"""A player that keeps a posterior over the night, and talks and votes on it."""

from collections.abc import Sequence

import numpy as np

from multimind.actor import voice
from multimind.game import (
    ACCUSATIONS,
    POINT_AS,
    Act,
    Action,
    InputError,
    NightMove,
    Report,
    Role,
    Statement,
    View,
)
from multimind.players.emotions import expression
from multimind.players.listener import HOLDS_BACK, LIES, Listener
from multimind.players.player import any_move_but_pass, pick, random_statement
from multimind.players.signs import guilty
from multimind.players.stories import invent, story_acts, village_cards
from multimind.players.worlds import some_worlds, worlds_seen_from

BLUFFS_WEIGHED = 3
COMES_CLEAN_BELOW = 0.35  # the chance of still being on the Werewolves' team


class BayesPlayer:
    """Claims a role, reports or bluffs about the night, and accuses whom it would vote for.

    `noise` is the share of its turns on which it says something random instead. With
    `reports=false` it keeps to the paper's eight actions. `tell` is the chance that its face, or
    its tone, betrays it; it reads the others' as if theirs did the same.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        noise: float = 0.0,
        reports: bool = True,
        tell: float = 0.0,
    ) -> None:
        if not 0 <= tell < 1:
            raise InputError(f"tell is a chance from 0 to below 1, not {tell}")
        if not 0 <= noise <= 1:
            raise InputError(f"noise is a share from 0 to 1, not {noise}")
        # The night comes before any talk, and the vote's lot is drawn now, so a change
        # to the talk alone leaves both as they were.
        self.rng, self.noise, self._lot = rng, noise, rng.random()
        self.reports, self.tell = reports, tell
        self._listener: Listener | None = None
        self.story: Report | None = None

    def listener(self, view: View) -> Listener:
        """This player's posterior, given its night and all the talk so far."""
        if self._listener is None:
            worlds = worlds_seen_from(view.deck, len(view.players), view.seat, view.night)
            self._listener = Listener(worlds, view.deck, view.seat, self.tell)
        return self._listener.catch_up(self.noticed(view))

    def noticed(self, view: View) -> Sequence[Statement]:
        """The talk as this player takes it in."""
        return view.statements

    def suspicion(self, view: View) -> np.ndarray:
        return self.listener(view).suspicion()

    def night(self, view: View) -> NightMove:
        return any_move_but_pass(view, self.rng)

    def speak(self, view: View) -> Statement:
        noisy = self.rng.random() < self.noise
        statement = random_statement(view, self.rng) if noisy else self._compose(view)
        return voice(statement, view.players, self.rng)

    def vote(self, view: View) -> int:
        return best_seat(self._gains(view), self._lot)

    def _gains(self, view: View) -> np.ndarray:
        """[seat]: how much each player's death would serve the team that this player is on.

        The village wants a Werewolf dead. A Werewolf wants a villager dead, and does best
        to join those who already accuse one.
        """
        listener = self.listener(view)
        as_wolf = listener.weights * listener.worlds.wolf_team[view.seat]
        partners = listener.worlds.wolf @ as_wolf
        catches = listener.werewolves() - partners
        frames = listener.weights @ listener.worlds.wolf_team[view.seat] - partners
        heat = [1] * len(view.players)
        for statement in view.statements[-len(view.players) :]:
            for act in statement.acts or ():
                heat[act.target] += act.action in ACCUSATIONS and act.target != statement.speaker
        heat[view.seat] = 0
        gains = catches + frames * np.array(heat) / max(heat)
        gains[view.seat] = -1
        return gains

    def _compose(self, view: View) -> Statement:
        on_wolf_team, turn = self._standing(view)
        report = self.scripted_story(view)
        acts = []
        if report:
            self.story = report
            acts = story_acts(report, view.seat)
        if view.statements:
            named = {act.target for act in acts}
            acts += [a for a in self._opinions(view, on_wolf_team, turn) if a.target not in named]
        face, tone = (expression(guilty(view.night), self.tell, self.rng) for _ in range(2))
        told = report if self.reports else None
        return Statement(view.seat, tuple(acts[:3]), face, tone, report=told)

    def _standing(self, view: View) -> tuple[float, int]:
        """The chance of being on the Werewolves' team, and how many rounds are over."""
        listener = self.listener(view)
        on_wolf_team = float(listener.worlds.wolf_team[view.seat] @ listener.weights)
        return on_wolf_team, len(view.statements) // len(view.players)

    def scripted_story(self, view: View) -> Report | None:
        """The story to tell now, if any."""
        on_wolf_team, turn = self._standing(view)
        if self.story is not None:
            # A Werewolf who has been swapped is a villager now, and the truth serves it.
            comes_clean = self.story != view.night and on_wolf_team < COMES_CLEAN_BELOW
            return view.night if comes_clean else None
        hiding = on_wolf_team > 0.5
        may_wait = turn < min(len(HOLDS_BACK), view.rounds - 1)
        if may_wait and self.rng.random() < HOLDS_BACK[turn][hiding]:
            return None
        return self._bluff(view) if hiding or self.rng.random() < LIES.innocent else view.night

    def _bluff(self, view: View) -> Report:
        """Of a few made-up stories, the one after which an onlooker would suspect it least."""
        worlds = some_worlds(view.deck, len(view.players))
        onlooker = Listener(worlds, view.deck, view.seat).catch_up(view.statements)

        def suspicion_after(story: Report) -> float:
            weights = onlooker.weights * onlooker.story_likelihood(view.seat, story)
            return float(worlds.wolf[view.seat] @ weights / weights.sum())

        cards = village_cards(view.deck) or (Role.VILLAGER,)
        stories = (invent(pick(cards, self.rng), view, self.rng) for _ in range(BLUFFS_WEIGHED))
        return min(stories, key=suspicion_after)

    def _opinions(self, view: View, on_wolf_team: float, turn: int) -> list[Act]:
        """An accusation, a contradiction noticed and a word of support, as far as it has any."""
        listener, rng = self.listener(view), self.rng
        gains = self._gains(view)
        target = best_seat(gains, rng.random())
        acts = []
        sure = rng.random() if on_wolf_team > 0.5 else gains[target]
        if sure > 0.6 or turn == view.rounds - 1:
            acts.append(Act(Action.POINT_AS_WEREWOLF, target))
        elif sure > 0.4:
            acts.append(Act(Action.OPPOSE, target))
        other = pick([seat for seat in view.others if seat != target], rng)
        credence = listener.credence(other)
        if credence is not None and credence < 0.15 and on_wolf_team < 0.5:
            acts.append(Act(Action.OPPOSE, other))
        elif credence is not None and (credence > 0.75 or on_wolf_team > 0.5 > rng.random()):
            role = listener.stories[other][-1].role
            names_role = role in POINT_AS and role is not Role.WEREWOLF and rng.random() < 0.3
            acts.append(Act(POINT_AS[role] if names_role else Action.SUPPORT, other))
        return acts


class SilentPlayer(BayesPlayer):
    """Listens and votes as `bayes` does, and never says a word."""

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng)

    def speak(self, view: View) -> Statement:
        return Statement(view.seat)


def best_seat(gains: np.ndarray, lot: float) -> int:
    """The seat with the most gain. Near ties go by lot, so that rounding does not decide."""
    values = gains.tolist()
    enough = max(values) - 1e-4
    tied = [seat for seat, gain in enumerate(values) if gain >= enough]
    return tied[int(lot * len(tied))]
