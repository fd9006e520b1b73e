"""The paper's four baselines. Each adds one step to the one before."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from multimind.errors import one_of
from multimind.game import (
    Emotion,
    GameRecord,
    InputError,
    Lapse,
    NightMove,
    Source,
    Statement,
    Thought,
    Usage,
    View,
)
from multimind.llm import (
    Asker,
    Client,
    Model,
    Rehearsal,
    Schema,
    Unreadable,
    choice,
    fields,
    load_prompts,
    many,
    quote,
    text,
)
from multimind.llm.prompts import quote_name
from multimind.perceiver import perceive
from multimind.players.llm import tactics
from multimind.players.llm.briefing import briefing, name_move, rules
from multimind.players.llm.stages import even_over, read_line
from multimind.players.player import any_move_but_pass, pick
from multimind.reasoner import checkpoint_path

THOUGHT, SPEECH, BELIEF = text(240), text(320), text(480)


@dataclass(eq=False)
class ReactPlayer:
    """One call a move: think, then act. After `tries` useless replies it plays a marked fallback.

    `perceiver` reads the acts in its words, for the record and for simulated listeners: `rules`
    is the offline one, and `llm` costs a call a statement.
    """

    rng: np.random.Generator
    _: KW_ONLY
    model: str = ""
    server: str = "OPENAI"
    temperature: float = 1.0
    max_tokens: int = 600
    tries: int = 3
    prompts: str = ""
    perceiver: str = "rules"

    def __post_init__(self) -> None:
        if min(self.tries, self.max_tokens) < 1 or not 0 <= self.temperature <= 2:
            raise InputError("tries and max_tokens must be at least 1, and temperature 0 to 2")
        one_of(("rules", "llm"), self.perceiver, "perceiver")
        self.thoughts: list[Thought] = []
        self.lapses: list[Lapse] = []
        self._prompts, self._sample = load_prompts(self.prompts), str(self.rng.integers(2**62))
        self._labels: dict[int, dict[str, Any]] = {}

    def connect(self, client: Client) -> None:
        """Take the table's client, and check the settings. Nothing is sent yet."""
        model = client.check(Model(self.model, self.server, self.temperature, self.max_tokens))
        self.asker = Asker(client, model, self._sample, self.tries, self._prompts)

    @property
    def identity(self) -> str:
        return self.asker.identity(filter(self.uses_prompt, self._prompts))

    def uses_prompt(self, name: str) -> bool:
        """Whether `identity` covers a prompt. Only `multimind-llm` is sent `advise`."""
        return name != "advise" and not name.startswith("listener")

    @property
    def usage(self) -> Usage:
        return self.asker.usage()

    def night(self, view: View) -> NightMove:
        moves = {name_move(move, view): move for move in view.options}
        task = [*self.consider(view), self.asker.fill("night")]
        found = self.ask(view, "night", task, thought=THOUGHT, move=choice(moves))
        return moves[found["move"]] if found else any_move_but_pass(view, self.rng)

    def speak(self, view: View) -> Statement:
        turn = {"round": len(view.statements) // len(view.players) + 1, "rounds": view.rounds}
        task = self.asker.fill("speak", name=quote_name(view.players[view.seat]), **turn)
        shape = {"speech": SPEECH, "face": choice(Emotion), "tone": choice(Emotion)}
        notes = self.instruct(view, self.consider(view))
        if not (found := self.ask(view, "speech", [*notes, task], thought=THOUGHT, **shape)):
            return Statement(view.seat)
        face, tone = (found[part] and Emotion(found[part]) for part in ("face", "tone"))
        return self.hear(
            view, [*view.statements, Statement(view.seat, None, face, tone, found["speech"])]
        )

    def vote(self, view: View) -> int:
        names = choice(view.players[seat] for seat in view.others)
        task = [*self.consider(view), self.asker.fill("vote")]
        found = self.ask(view, "vote", task, thought=THOUGHT, vote=names)
        return view.players.index(found["vote"]) if found else pick(view.others, self.rng)

    def suspicion(self, view: View, kind: str = "private") -> tuple[float, ...] | None:
        """Whom it suspects, or None if the reply is unreadable. Later prompts never show it."""
        if (heard := len(view.statements)) not in self._labels:
            names = many(choice(view.players), len(view.players))
            task = [self.asker.fill("suspect")]
            self._labels[heard] = self.ask(view, "labels", task, private=names, stated=names)
        found = self._labels[heard]
        return even_over(found[kind], view.players) if found else None

    def stated(self, view: View) -> tuple[float, ...] | None:
        return self.suspicion(view, "stated")

    def consider(self, view: View) -> list[str]:
        """Notes to itself before any move."""
        return []

    def instruct(self, view: View, notes: list[str]) -> list[str]:
        """Those notes, with any advice on how to speak."""
        return notes

    def hear(self, view: View, talk: list[Statement]) -> Statement:
        """The last statement with its acts read. The offline rules stand in if the LLM fails."""
        acts = None
        if self.perceiver == "llm":
            try:
                acts = read_line(self.asker, talk, view.players).acts if talk[-1].text else ()
            except Unreadable as error:
                self.lapse(view, "perceiver", error)
        # The line before says who "you" is. Reading all the talk again would cost its square.
        statements = (*talk[-2:-1], replace(talk[-1], acts=acts))
        return perceive(GameRecord("", Source.LLM, view.players, statements)).statements[-1]

    def ask(self, view: View, step: str, task: list[str], **shape: Schema) -> dict[str, Any]:
        """The model's answer. If none is usable, a lapse is recorded and the answer is empty."""
        question = "\n".join([briefing(self.asker, view), *task])
        try:
            optional = ("thought", "face", "tone")
            return self.asker.ask(
                rules(self.asker, view), question, fields(**shape), optional=optional
            )
        except Unreadable as error:
            self.lapse(view, step, error)
            return {}

    def lapse(self, view: View, step: str, error: Unreadable) -> None:
        self.lapses.append(Lapse(view.seat, len(view.statements), step, str(error)))


class BeliefPlayer(ReactPlayer):
    """First writes down what it believes of everyone's card, and then acts on that."""

    def consider(self, view: View) -> list[str]:
        found = self.ask(view, "belief", [self.asker.fill("believe")], belief=BELIEF)
        self.thoughts.append(Thought(view.seat, len(view.statements), found.get("belief", "")))
        return [self.asker.fill("belief", belief=quote(found["belief"]))] if found else []


class InstructedPlayer(BeliefPlayer):
    """Before it speaks, the LLM also picks one of six tactics."""

    def instruct(self, view: View, notes: list[str]) -> list[str]:
        if not (tactic := self.tactic(view, notes)):
            return notes
        self.thoughts[-1] = self.thoughts[-1]._replace(tactic=tactic)
        return [*notes, self.asker.fill("tactic", tactic=self.asker.fill(tactic))]

    def tactic(self, view: View, notes: list[str]) -> str | None:
        menu = "\n".join(f"- {name}: {self.asker.fill(name)}" for name in tactics.TACTICS)
        task = [*notes, self.asker.fill("choose_tactic", tactics=menu)]
        return self.ask(view, "tactic", task, tactic=choice(tactics.TACTICS)).get("tactic")


@dataclass(eq=False, kw_only=True)
class RLPlayer(InstructedPlayer):
    """A policy picks the tactic. It was trained on the GPT-4 logs by conservative Q-learning."""

    policy: str = "tactics"

    def connect(self, client: Client) -> None:
        super().connect(client)
        self._policy = tactics.load_policy(self.policy)
        self._encoder = None if isinstance(client, Rehearsal) else tactics.encoder()

    def model_file(self, n_players: int) -> Path:
        return checkpoint_path(self.policy)

    def tactic(self, view: View, notes: list[str]) -> str:
        if self._encoder is None:  # a rehearsal downloads nothing, and a tactic costs no call
            return tactics.TACTICS[0]
        texts = tactics.state_texts(view.statements, view.players, self.thoughts[-1].belief)
        return tactics.TACTICS[tactics.values(self._policy, self._encoder([texts])).argmax()]
