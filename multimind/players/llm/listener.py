"""A player who talks as `bayes` does, and whose suspicion is a language model's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from multimind.errors import InputError, one_of
from multimind.game import Lapse, Statement, Thought, Usage, View
from multimind.llm import Asker, Client, Model, load_prompts, quote
from multimind.llm.prompts import quote_name
from multimind.players.llm.briefing import in_words, night_in_words, rules
from multimind.players.population.bayes import BayesPlayer, best_seat

WORDINGS = ("werewolf", "vote")


class LLMListener(BayesPlayer):
    """The model is told its seat's night and the talk, and is asked for one name.

    Its suspicion is the chance of each name as the answer. From a server that gives no chances,
    it is the share of so many `samples`. `wording` chooses the question, and `reads` is whether
    it is shown faces and tones. On the village's team it votes for its top suspect.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        model: str = "",
        server: str = "OPENAI",
        wording: str = "werewolf",
        reads: bool = False,
        samples: int = 8,
        max_tokens: int = 16,
        prompts: str = "",
    ) -> None:
        super().__init__(rng)
        if min(samples, max_tokens) < 1:
            raise InputError(f"samples and max_tokens must be at least 1: {samples}, {max_tokens}")
        self.model = Model(model, server, max_tokens=max_tokens)
        self.wording = one_of(WORDINGS, wording, "wording")
        self.reads, self.samples, self._prompts = reads, samples, load_prompts(prompts)
        self.thoughts: list[Thought] = []
        self.lapses: list[Lapse] = []

    def connect(self, client: Client) -> None:
        self.asker = Asker(client, client.check(self.model), prompts=self._prompts)

    @property
    def identity(self) -> str:
        return self.asker.identity(self._prompts)

    @property
    def usage(self) -> Usage:
        return self.asker.usage()

    def suspicion(self, view: View) -> np.ndarray | None:  # type: ignore[override]
        """Its row of the belief matrix, or None if the model named nobody."""
        return self.suspicions([view])[0]

    def suspicions_if(self, view: View, said: Sequence[Statement]) -> list[np.ndarray | None]:
        """Its row after each of these, as the next statement. What they share is read once."""
        return self.suspicions([replace(view, statements=(*view.statements, s)) for s in said])

    def suspicions(self, views: Sequence[View]) -> list[np.ndarray | None]:
        """The names are offered in an order of its own, which is the same all through a game."""
        view = views[0]
        seats = np.random.default_rng(int(self.vote_lot * 2**32)).permutation(view.others)
        names = [view.players[seat] for seat in seats]
        questions = [self.question(each, names) for each in views]
        rows: list[np.ndarray | None] = []
        for weights in self.asker.weigh(rules(self.asker, view), questions, names, self.samples):
            row = np.bincount(seats, weights, len(view.players))
            rows.append(row / row.sum() if row.any() else None)
        return rows

    def question(self, view: View, names: Sequence[str]) -> str:
        offered = ", ".join(map(quote_name, names))
        return self.asker.fill(
            "listener",
            name=quote_name(view.players[view.seat]),
            night=quote(night_in_words(view)),
            talk="\n".join(self._line(said, view.players) for said in view.statements),
            question=self.asker.fill(f"listener_{self.wording}", names=offered),
        )

    def vote(self, view: View) -> int:
        if self.is_tanner(view) or self.chance_of_wolf_team(view) > 0.5:
            return super().vote(view)
        if (row := self.suspicion(view)) is None:
            self.lapses.append(Lapse(view.seat, len(view.statements), "vote", "it named nobody"))
            return super().vote(view)
        return best_seat(row, self.vote_lot)

    def _line(self, said: Statement, players: Sequence[str]) -> str:
        shown = {"face": said.face, "tone": said.tone} if self.reads else {}
        manner = "".join(f" ({value} {name})" for name, value in shown.items() if value)
        words = quote(said.text or in_words(said, players))
        return f"{quote_name(players[said.speaker])}{manner}: {words}"
