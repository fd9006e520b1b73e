"""Bayes' rule over worlds, with a model of how players talk as the likelihood."""

import math
from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import lru_cache

import numpy as np

from multimind.game import ACCUSATIONS, Act, InputError, Report, Role, Statement
from multimind.players.emotions import TELLS, expression_chances
from multimind.players.listener.cases import by_guilt, by_target
from multimind.players.listener.heard import Heard, nothing_heard
from multimind.players.listener.talk_model import Rate, TalkModel, sort_of
from multimind.players.listener.worlds import Factor, Worlds, gathered
from multimind.players.stories import village_cards

_SHARED = set("worlds deck seat tell talk_model _talk _heard".split())
MOST_AT_ONCE = 16  # factors, before the weights are normalised
SAFE_TOTAL = 1e-15  # of weights, far enough from where single precision underflows
EVERYWHERE = slice(None)


class Listener:
    """A posterior over worlds, updated by each statement but the listener's own.

    It reads a statement's acts and report, and never its text. It takes a face or a tone to
    betray the speaker with the chance `tell`. For a listener of your own, give it another
    `talk_model`, or override `story_likelihood` or `act_likelihood`.
    """

    talk_model = TalkModel()

    def __init__(
        self,
        worlds: Worlds,
        deck: Sequence[Role],
        seat: int | None = None,
        tell: float = 0.0,
        talk_model: TalkModel | None = None,
    ) -> None:
        self.worlds, self.deck, self.seat, self.tell = worlds, tuple(deck), seat, tell
        self.talk_model = talk_model or self.talk_model
        # These are replaced and never changed in place, so a `copy` can hear something else.
        self.weights = worlds.normalised_prior.copy()
        self._talk = nothing_heard(len(worlds.dealt))
        self._heard = 0

    @property
    def stories(self) -> dict[int, tuple[Report, ...]]:
        """The stories that each seat has told, in order."""
        return self._talk.stories

    def __deepcopy__(self, memo: dict) -> "Listener":
        """Share the state that is never changed in place, and copy whatever a subclass adds."""
        twin = copy(self)
        for name in vars(self).keys() - _SHARED:
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        return twin

    def catch_up(self, statements: Sequence[Statement]) -> "Listener":
        """Hear the statements, from the start of the day, that have not been heard yet."""
        factors: list[Factor] = []
        kind = type(self), self.worlds.cases, self.talk_model, self.tell
        for statement in statements[self._heard :]:
            talk = self._talk = self._talk.after(statement)
            if statement.speaker == self.seat:
                continue
            if (found := talk.evidence.get(kind)) is None:
                found = self._evidence(statement, talk)
                if type(self) is Listener:  # the others of its kind will find the same
                    talk.evidence[kind] = found
            factors += found
            if len(factors) > MOST_AT_ONCE:
                self._update(factors)
                factors = []
        if factors:
            self._update(factors)
        self._heard = len(statements)
        return self

    def also_said(self, speaker: int, acts: Sequence[Act]) -> "Listener":
        """A copy that has heard the last statement go on with these acts about other players."""
        twin, new = copy(self), [act for act in acts if (speaker, act) not in self._talk.acts]
        if new and speaker != self.seat:
            said = self._talk.acts | {(speaker, act) for act in new}
            twin._talk = replace(self._talk, acts=said, evidence={}, _next={})
            twin._update([factor for act in new for factor in twin._of_act(speaker, act)])
        return twin

    def werewolves(self) -> np.ndarray:
        """[seat]: the probability of ending with a Werewolf card."""
        return self.worlds.wolf.dot(self.weights)

    def suspicion(self) -> np.ndarray:
        """`werewolves`, normalised: this listener's row of the belief matrix."""
        chances = self.werewolves().tolist()
        total = sum(chances)
        return np.array([chance / total if total else 1 / len(chances) for chance in chances])

    def credence(self, speaker: int) -> float | None:
        """The probability that a speaker's latest story is true, if they have told one."""
        if not (told := self.stories[speaker]):
            return None
        true = self.worlds.where_true(speaker, told[-1])
        return float(np.add.reduce(self.weights[true]))

    def story_likelihood(self, speaker: int, story: Report, lies: Rate | None = None) -> np.ndarray:
        """For each world, the chance of this story, told truthfully or made up."""
        chance = self.worlds.product(self._story_factors(speaker, story, lies))
        chance *= self._chances_of(story)[0]
        return chance

    def act_likelihood(self, speaker: int, act: Act) -> np.ndarray:
        """For each world, how likely the speaker is to say this of another player, in any unit."""
        return self.worlds.product(self._act_factors(speaker, act))

    def _story_factors(self, speaker: int, story: Report, lies: Rate | None) -> list[Factor]:
        """The chance of lying, and how many times likelier the story is where it is true."""
        innocent, guilty = lies = lies or self.talk_model.lies
        bluff, look = self._chances_of(story)
        odds = 1 + (1 / innocent - 1) * look / bluff, 1 + (1 / guilty - 1) * look / bluff
        lying = by_guilt(self.worlds.cases, speaker, lies)
        return [(None, lying), self.worlds.if_true(speaker, story, speaker, odds)]

    def _act_factors(self, speaker: int, act: Act) -> list[Factor]:
        model, (action, target) = self.talk_model, act
        if action in ACCUSATIONS:
            other, werewolf = model.accuses_other, model.accuses_werewolf
        elif not action.role:
            other, werewolf = model.defends_other, model.defends_werewolf
        else:
            wrong, right = model.names_wrong_role, model.names_right_role
            odds = right[0] / wrong[0], right[1] / wrong[1]
            if_right = self.worlds.if_true(target, Report(action.role), speaker, odds)
            return [(None, by_guilt(self.worlds.cases, speaker, wrong)), if_right]
        return [(None, by_target(self.worlds.cases, speaker, target, other, werewolf))]

    def _of_story(self, speaker: int, story: Report, lies: Rate) -> list[Factor]:
        """`story_likelihood` in any unit. Only a subclass's own needs a number for every world."""
        if type(self).story_likelihood is Listener.story_likelihood:
            return self._story_factors(speaker, story, lies)
        return [(EVERYWHERE, self.story_likelihood(speaker, story, lies))]

    def _of_act(self, speaker: int, act: Act) -> list[Factor]:
        if type(self).act_likelihood is Listener.act_likelihood:
            return self._act_factors(speaker, act)
        return [(EVERYWHERE, self.act_likelihood(speaker, act))]

    def _evidence(self, statement: Statement, talk: Heard) -> list[Factor]:
        """The likelihood of what was new in the last statement of the talk."""
        speaker, model, cases = statement.speaker, self.talk_model, self.worlds.cases
        factors = []
        for act in talk.new_acts:
            factors += self._of_act(speaker, act)
        for story, is_change, adds_details in talk.new_stories:
            lies = model.lies_again if is_change else model.lies
            factors += self._of_story(speaker, story, lies)
            if adds_details:  # the bare claim has been counted
                bare = self._of_story(speaker, Report(story.role), lies)
                factors += [(where, 1 / values) for where, values in bare]
            elif is_change:
                factors.append((None, by_guilt(cases, speaker, model.changes_story)))
        if not talk.stories[speaker] and (turn := talk.turns[speaker]) <= 2:
            waits = model.waits_first_turn if turn == 1 else model.waits_second_turn
            factors.append((None, by_guilt(cases, speaker, waits)))
        for emotion in (statement.face, statement.tone) if self.tell else ():
            if emotion in TELLS:
                chances = expression_chances(emotion, self.tell)
                factors.append((None, by_guilt(cases, speaker, chances)))
        return gathered(factors)

    def _update(self, factors: Sequence[Factor]) -> None:
        """Bayes' rule."""
        weights = self.worlds.product(factors)
        weights *= self.weights
        total = float(weights.dot(self.worlds.ones))  # the sum, three times as fast as `sum`
        if not SAFE_TOTAL < total < math.inf and len(factors) > 1:
            half = len(factors) // 2
            self._update(factors[:half])
            self._update(factors[half:])
        elif 0 < total < math.inf:
            weights *= 1 / total
            self.weights = weights
        else:
            raise InputError(f"its likelihoods give the worlds a total weight of {total:.3g}")

    def _chances_of(self, story: Report) -> tuple[float, float]:
        """The chance that a bluff is this story, and that a Seer would have looked where it says.

        The talk model may know of bluffs that are favoured.
        """
        bluff, look, ways = _chances_at_random(story, self.deck, len(self.worlds.dealt))
        if favoured := self.talk_model.bluffs:
            bluff = (1 - sum(favoured.values())) * bluff + favoured.get(sort_of(story), 0) / ways
        return bluff, look


@lru_cache(maxsize=4096)
def _chances_at_random(story: Report, deck: tuple[Role, ...], n: int) -> tuple[float, float, int]:
    """The chance of this bluff and of this look, and the number of ways to choose its seats.

    A bluffer borrows a village card of the deck, and draws the details at random. Worlds do not
    say where the Seer looked, so that choice is counted here.
    """
    cards = village_cards(deck)
    bluff = cards.count(story.role) / len(cards) if story.role in cards else 0.02
    ways = max(math.comb(n - 1, len(story.seats or ())), 1)
    if story.seats is not None:
        bluff *= (0.5 if story.role is Role.SEER else 1) / ways
        if not story.seats and not story.seen:
            bluff *= 0.1
    for card in story.seen[:2]:
        bluff *= max(deck.count(card), 0.1) / len(deck)
    if story.role is not Role.SEER or story.seats is None:
        return bluff, 1.0, ways
    if story.seats:
        return bluff, 0.5 / (n - 1), ways
    return bluff, 0.5 / 3 if story.seen else 0.03, ways
