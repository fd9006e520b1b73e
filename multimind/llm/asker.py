"""One seat's questions to a model: asked again if need be, and accounted for."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import Template
from typing import Any

from multimind.game import Usage
from multimind.llm.choosing import weights_in
from multimind.llm.client import Client
from multimind.llm.ledger import Reply
from multimind.llm.local import LOCAL
from multimind.llm.prompts import load_prompts
from multimind.llm.protocol import Model
from multimind.llm.replies import Schema, Unreadable, choice, read, sketch

PROBLEMS = {
    "length": "it was cut off",
    "refusal": "it was a refusal",
    "invalid": "it was not JSON of that shape",
}
ALWAYS_CUT_OFF = (
    "every reply to a question was cut off. If the model thinks at length, give it an option such "
    "as --llm-option reasoning_effort=low, or raise the seat's :max_tokens="
)
SAMPLED = "an answer came with no probabilities, so it is judged from {samples} samples"


@dataclass
class Asker:
    """Asks one seat's questions. `sample` keeps its draws apart from any other seat's."""

    client: Client
    model: Model = Model()
    sample: str = ""
    tries: int = 3
    prompts: Mapping[str, str] = field(default_factory=load_prompts)
    replies: list[Reply] = field(default_factory=list)  # all that it got, cached or not

    def fill(self, name: str, /, **values: object) -> str:
        """A prompt with its $names filled in. What is filled in is never read as a template."""
        return Template(self.prompts[name]).substitute(values).strip()

    def identity(self, prompts: Iterable[str]) -> str:
        """The model, its options and a hash of these prompts, which a resumed run must share."""
        used = json.dumps({name: self.prompts[name] for name in prompts})
        identity = f"{self.model.name}, prompts {hashlib.sha256(used.encode()).hexdigest()[:16]}"
        options = self.client.options_for(self.model)
        return f"{identity}, options {json.dumps(options)}" if options else identity

    def usage(self) -> Usage:
        """What all of its replies cost."""
        replies = self.replies
        sent, got = sum(r.prompt_tokens for r in replies), sum(r.completion_tokens for r in replies)
        seconds = round(sum(reply.seconds for reply in replies), 3)
        given_up = tuple(sorted({name for reply in replies for name in reply.given_up}))
        return Usage(self.model.name, len(replies), sent, got, seconds, given_up)

    def weigh(
        self, system: str, questions: Sequence[str], options: Sequence[str], samples: int
    ) -> list[list[float]]:
        """For each question, a weight for each option as its one-word answer.

        That is its probability, or if the server gives none, its count in so many `samples`.
        """
        rules = {"role": "system", "content": system}
        conversations = [[rules, {"role": "user", "content": each}] for each in questions]
        firsts, found = self.client.choose(self.model, conversations, options), []
        for messages, first in zip(conversations, firsts, strict=True):
            replies = [first]
            if first.ending != "chances" and self.model.server != LOCAL:
                self.client.warn_once(f"{self.model.name}: {SAMPLED.format(samples=samples)}")
                for draw in map(str, range(1, samples)):
                    replies.append(
                        self.client.complete(self.model, messages, choice(options), draw)
                    )
            if all(reply.ending == "length" for reply in replies):
                self.client.warn_once(f"{self.model.name}: {ALWAYS_CUT_OFF}")
            self.replies += replies
            weights = zip(*(weights_in(reply, options) for reply in replies), strict=True)
            found.append([sum(each) for each in weights])
        return found

    def ask(
        self,
        system: str,
        question: str,
        schema: Schema,
        *,
        optional: Collection[str] = (),
        steady: bool = False,
    ) -> dict[str, Any]:
        """The answer, or Unreadable after `tries`.

        A `steady` question, such as what a line means, is asked at temperature 0, and its answer
        is shared by all who ask it.
        """
        model = self.model._replace(temperature=0.0) if steady else self.model
        question = f"{question}\n\n{self.fill('format', shape=sketch(schema))}"
        problem, cut_off = "", list[Model]()
        for attempt in range(self.tries):
            again = f"\n\n{self.fill('again', problem=problem)}" if attempt else ""
            messages = [{"role": "system", "content": system}]
            messages += [{"role": "user", "content": question + again}]
            sample = f"{attempt}" if steady else f"{self.sample}/{len(self.replies)}"
            self.replies.append(reply := self.client.complete(model, messages, schema, sample))
            if reply.ending == "stop":  # any other reply may end inside a private draft
                try:
                    answer = read(reply.text, schema, optional)
                except Unreadable as error:
                    problem = str(error)
                    continue
                for each in cut_off:
                    self.client.remember(each, model)
                return answer
            problem = PROBLEMS[reply.ending]
            if reply.ending == "length":  # a model that thinks may need far more room
                cut_off.append(model)
                model = model._replace(max_tokens=3 * model.max_tokens)
        if len(cut_off) == self.tries:
            self.client.warn_once(f"{model.name}: {ALWAYS_CUT_OFF}")
        raise Unreadable(problem)
