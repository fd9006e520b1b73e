"""Bayes' rule over worlds, with a model of how players talk as the likelihood."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from multimind.game import ACCUSATIONS, Act, Report, Role, Statement
from multimind.players.emotions import TELLS, expression_chances
from multimind.players.stories import village_cards
from multimind.players.worlds import CODE, Worlds


class Rate(NamedTuple):
    """A chance, for a speaker who left the night innocent and for one who left it guilty."""

    innocent: float
    guilty: float

    def given(self, guilty: np.ndarray) -> np.ndarray:
        return self.innocent + (self.guilty - self.innocent) * guilty


# None of these is 0, so no legal statement is impossible.
LIES = Rate(0.04, 0.85)  # a first story is false
LIES_AGAIN = Rate(0.3, 0.3)  # a changed story is false
CHANGES_STORY = Rate(0.04, 0.2)
HOLDS_BACK = (Rate(0.12, 0.3), Rate(0.1, 0.2))  # tells no story in the first turn; in the second
# How much likelier than average an act is, if its target is not a Werewolf, and if it is.
ACCUSES = (Rate(0.85, 1.1), Rate(1.45, 0.6))
DEFENDS = (Rate(1.1, 0.95), Rate(0.7, 1.2))
NAMES_ROLE = (Rate(0.92, 1.0), Rate(1.4, 1.0))  # if its target does not have that role; if it does


class Listener:
    """A posterior over worlds, updated by each statement but the listener's own.

    It reads a statement's acts and report, and never its text. It takes a face or a tone to
    betray the speaker with the chance `tell`.
    """

    def __init__(
        self, worlds: Worlds, deck: Sequence[Role], seat: int | None = None, tell: float = 0.0
    ) -> None:
        self.worlds, self.deck, self.seat, self.tell = worlds, tuple(deck), seat, tell
        self.weights = worlds.prior / worlds.prior.sum()
        self.stories: dict[int, list[Report]] = {s: [] for s in range(len(worlds.dealt))}
        self._turns = [0] * len(worlds.dealt)
        self._acts: set[tuple[int, Act]] = set()
        self._heard = 0

    def __copy__(self) -> "Listener":
        """One that can hear something else from here on."""
        twin = Listener.__new__(Listener)
        vars(twin).update(vars(self))
        twin.weights, twin._turns, twin._acts = self.weights.copy(), [*self._turns], {*self._acts}
        twin.stories = {seat: [*told] for seat, told in self.stories.items()}
        return twin

    def catch_up(self, statements: Sequence[Statement]) -> "Listener":
        """Hear the statements, from the start of the day, that have not been heard yet."""
        for statement in statements[self._heard :]:
            self._hear(statement)
        self._heard = len(statements)
        return self

    def werewolves(self) -> np.ndarray:
        """[seat]: the probability of ending with a Werewolf card."""
        return self.worlds.wolf @ self.weights

    def suspicion(self) -> np.ndarray:
        """`werewolves`, normalised: this listener's row of the belief matrix."""
        chances = self.werewolves().tolist()
        total = sum(chances)
        return np.array([chance / total if total else 1 / len(chances) for chance in chances])

    def credence(self, speaker: int) -> float | None:
        """The probability that a speaker's latest story is true, if they have told one."""
        if not self.stories[speaker]:
            return None
        return float(self.weights @ self.worlds.agree(speaker, self.stories[speaker][-1]))

    def story_likelihood(self, speaker: int, story: Report, lies: Rate = LIES) -> np.ndarray:
        """[W]: the chance of this story, told truthfully or made up."""
        lying = self._rate(lies, speaker)
        chance = lying * self._chance_of_bluff(story)
        true = self.worlds.agree(speaker, story).nonzero()[0]
        chance[true] += (1 - lying[true]) * self._chance_of_look(story)
        return chance

    def _rate(self, rate: Rate, speaker: int) -> np.ndarray:
        memo = self.worlds.memo
        if (rate, speaker) not in memo:
            memo[rate, speaker] = rate.given(self.worlds.guilty[speaker])
        return memo[rate, speaker]

    def _hear(self, statement: Statement) -> None:
        speaker, turn = statement.speaker, self._turns[statement.speaker]
        self._turns[speaker] += 1
        stories = [statement.report] if statement.report else []
        factors = []
        for act in statement.acts or ():
            if act.target == speaker:
                if act.action.role:
                    stories.append(Report(act.action.role))
            elif speaker != self.seat and (speaker, act) not in self._acts:
                self._acts.add((speaker, act))  # saying it again is no new evidence
                factors.append(self._act_likelihood(speaker, act))
        for story in stories:
            factors += self._note_story(speaker, story)
        if speaker == self.seat:
            return
        if not self.stories[speaker] and turn < len(HOLDS_BACK):
            factors.append(self._rate(HOLDS_BACK[turn], speaker))
        for emotion in (statement.face, statement.tone):
            if self.tell and emotion in TELLS:
                factors.append(self._rate(Rate(*expression_chances(emotion, self.tell)), speaker))
        for start in range(0, len(factors), 3):  # a few at a time, so that nothing underflows
            for factor in factors[start : start + 3]:
                self.weights *= factor
            self.weights *= 1 / np.einsum("w->", self.weights)  # the sum, twice as fast as `sum`

    def _note_story(self, speaker: int, story: Report) -> list[np.ndarray]:
        """File a story with the speaker's others, and return the likelihoods that it adds."""
        told, bare = self.stories[speaker], Report(story.role)
        if story in told or (story == bare and any(_covers(old, story.role) for old in told)):
            return []
        if told and told[-1] == bare:  # the details of a claim already made
            told[-1] = story
            lies = LIES if len(told) == 1 else LIES_AGAIN
            before = self.story_likelihood(speaker, bare, lies)
            return [self.story_likelihood(speaker, story, lies) / before]
        told.append(story)
        if len(told) == 1:
            return [self.story_likelihood(speaker, story)]
        change = self._rate(CHANGES_STORY, speaker)
        return [change * self.story_likelihood(speaker, story, LIES_AGAIN)]

    def _act_likelihood(self, speaker: int, act: Act) -> np.ndarray:
        worlds, (action, target) = self.worlds, act
        if action.role and action not in ACCUSATIONS:
            no, yes = (self._rate(rate, speaker) for rate in NAMES_ROLE)
            return np.where(worlds.dealt[target] == CODE[action.role], yes, no)
        rates = ACCUSES if action in ACCUSATIONS else DEFENDS
        if (key := (rates, speaker, target)) not in worlds.memo:
            no, yes = (rate.given(worlds.guilty[speaker]) for rate in rates)
            worlds.memo[key] = no + (yes - no) * worlds.wolf[target]
        return worlds.memo[key]

    def _chance_of_look(self, story: Report) -> float:
        """Worlds do not say where the Seer looked, so that choice is counted here."""
        if story.role is not Role.SEER or story.seats is None:
            return 1.0
        if story.seats:
            return 0.5 / (len(self.stories) - 1)
        return 0.5 / 3 if story.seen else 0.03

    def _chance_of_bluff(self, story: Report) -> float:
        """A bluffer borrows a village card of the deck, and draws the details at random."""
        cards = village_cards(self.deck)
        chance = cards.count(story.role) / len(cards) if story.role in cards else 0.02
        if story.seats is not None:
            ways = math.comb(len(self.stories) - 1, len(story.seats))
            chance *= (0.5 if story.role is Role.SEER else 1) / max(ways, 1)
            if not story.seats and not story.seen:
                chance *= 0.1
        for card in story.seen[:2]:
            chance *= max(self.deck.count(card), 0.1) / len(self.deck)
        return chance


def _covers(story: Report, role: Role) -> bool:
    """Whether "I am this role" only repeats the story: a Robber may name the card it took."""
    changes_card = story.role in (Role.ROBBER, Role.INSOMNIAC)
    return role is story.role or (changes_card and role in story.seen)
