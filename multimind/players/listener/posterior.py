"""Bayes' rule over worlds, with a model of how players talk as the likelihood."""

import math
from collections.abc import Sequence
from copy import copy, deepcopy

import numpy as np

from multimind.game import ACCUSATIONS, Act, InputError, Report, Role, Statement
from multimind.players.emotions import TELLS, expression_chances
from multimind.players.listener.talk_model import Rate, TalkModel, sort_of
from multimind.players.listener.worlds import CODE, Worlds
from multimind.players.stories import is_news, village_cards

_SHARED = set("worlds deck seat tell talk_model stories _turns _acts _heard".split())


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
        self.weights = worlds.prior / worlds.prior.sum()
        self.stories: dict[int, tuple[Report, ...]] = dict.fromkeys(range(len(worlds.dealt)), ())
        self._turns = dict.fromkeys(self.stories, 0)
        self._acts: frozenset[tuple[int, Act]] = frozenset()
        self._heard = 0

    def __deepcopy__(self, memo: dict) -> "Listener":
        """Share the state that is never changed in place, and copy whatever a subclass adds."""
        twin = copy(self)
        for name in vars(self).keys() - _SHARED:
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        return twin

    def catch_up(self, statements: Sequence[Statement]) -> "Listener":
        """Hear the statements, from the start of the day, that have not been heard yet."""
        for statement in statements[self._heard :]:
            self._hear(statement)
        self._heard = len(statements)
        return self

    def also_said(self, speaker: int, acts: Sequence[Act]) -> "Listener":
        """A copy that has heard the last statement go on with these acts about other players."""
        twin, new = copy(self), [act for act in acts if (speaker, act) not in self._acts]
        if new and speaker != self.seat:
            twin._acts |= {(speaker, act) for act in new}
            twin._update([twin.act_likelihood(speaker, act) for act in new])
        return twin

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

    def story_likelihood(self, speaker: int, story: Report, lies: Rate | None = None) -> np.ndarray:
        """For each world, the chance of this story, told truthfully or made up."""
        lying = self.worlds.by_guilt(speaker, lies or self.talk_model.lies)
        chance = lying * self._chance_of_bluff(story)
        true = self.worlds.agree(speaker, story).nonzero()[0]
        chance[true] += (1 - lying[true]) * self._chance_of_look(story)
        return chance

    def act_likelihood(self, speaker: int, act: Act) -> np.ndarray:
        """For each world, how likely the speaker is to say this of another player, in any unit."""
        worlds, model, (action, target) = self.worlds, self.talk_model, act
        if action in ACCUSATIONS:
            return worlds.by_target(speaker, target, model.accuses_other, model.accuses_werewolf)
        if not action.role:
            return worlds.by_target(speaker, target, model.defends_other, model.defends_werewolf)
        right = worlds.by_guilt(speaker, model.names_right_role)
        wrong = worlds.by_guilt(speaker, model.names_wrong_role)
        return np.where(worlds.dealt[target] == CODE[action.role], right, wrong)

    def _hear(self, statement: Statement) -> None:
        speaker, turn = statement.speaker, self._turns[statement.speaker]
        self._turns = self._turns | {speaker: turn + 1}
        report = statement.report
        stories = [report] if report else []
        likelihoods = []
        for act in statement.acts or ():
            if act.target == speaker:
                if (role := act.action.role) and not (report and report.role is role):
                    stories.append(Report(role))
            elif speaker != self.seat and (speaker, act) not in self._acts:
                self._acts |= {(speaker, act)}  # saying it again is no new evidence
                likelihoods.append(self.act_likelihood(speaker, act))
        for story in stories:
            likelihoods += self._note_story(speaker, story)
        if speaker == self.seat:
            return
        waits = (self.talk_model.waits_first_turn, self.talk_model.waits_second_turn)
        if not self.stories[speaker] and turn < len(waits):
            likelihoods.append(self.worlds.by_guilt(speaker, waits[turn]))
        for emotion in (statement.face, statement.tone):
            if self.tell and emotion in TELLS:
                chances = expression_chances(emotion, self.tell)
                likelihoods.append(self.worlds.by_guilt(speaker, chances))
        for start in range(0, len(likelihoods), 3):  # a few at a time, so that nothing underflows
            self._update(likelihoods[start : start + 3])

    def _update(self, likelihoods: Sequence[np.ndarray]) -> None:
        """Bayes' rule."""
        weights = self.weights.copy()
        for likelihood in likelihoods:
            weights *= likelihood
        total = np.einsum("w->", weights)  # the sum, twice as fast as `sum`
        if not 0 < total < math.inf:
            raise InputError(f"its likelihoods give the worlds a total weight of {total:.3g}")
        weights *= 1 / total
        self.weights = weights

    def _note_story(self, speaker: int, story: Report) -> list[np.ndarray]:
        """Add a story to the speaker's others, and return the likelihoods that it brings."""
        told, model = self.stories[speaker], self.talk_model
        if not is_news(story, told):
            return []
        bare = Report(story.role)
        adds_details = told[-1:] == (bare,)
        earlier = told[:-1] if adds_details else told
        self.stories = self.stories | {speaker: (*earlier, story)}
        if speaker == self.seat:
            return []
        lies = model.lies_again if earlier else model.lies
        likelihood = self.story_likelihood(speaker, story, lies)
        if adds_details:
            return [likelihood / self.story_likelihood(speaker, bare, lies)]
        if earlier:
            return [self.worlds.by_guilt(speaker, model.changes_story) * likelihood]
        return [likelihood]

    def _chance_of_look(self, story: Report) -> float:
        """Worlds do not say where the Seer looked, so that choice is counted here."""
        if story.role is not Role.SEER or story.seats is None:
            return 1.0
        if story.seats:
            return 0.5 / (len(self.stories) - 1)
        return 0.5 / 3 if story.seen else 0.03

    def _chance_of_bluff(self, story: Report) -> float:
        """A bluffer borrows a village card of the deck, and draws the details at random.

        The talk model may know of stories that it favours.
        """
        cards = village_cards(self.deck)
        chance = cards.count(story.role) / len(cards) if story.role in cards else 0.02
        ways = max(math.comb(len(self.stories) - 1, len(story.seats or ())), 1)
        if story.seats is not None:
            chance *= (0.5 if story.role is Role.SEER else 1) / ways
            if not story.seats and not story.seen:
                chance *= 0.1
        for card in story.seen[:2]:
            chance *= max(self.deck.count(card), 0.1) / len(self.deck)
        if favoured := self.talk_model.bluffs:
            return (1 - sum(favoured.values())) * chance + favoured.get(sort_of(story), 0) / ways
        return chance
