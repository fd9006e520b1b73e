"""One seat's questions to a model: asked again if need be, and accounted for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from string import Template
from typing import Any

from multimind.llm.client import Client
from multimind.llm.ledger import Reply
from multimind.llm.prompts import load_prompts
from multimind.llm.protocol import Model
from multimind.llm.replies import Schema, Unreadable, read, sketch

PROBLEMS = {
    "length": "it was cut off",
    "refusal": "it was a refusal",
    "invalid": "it was not JSON of that shape",
}
ALWAYS_CUT_OFF = (
    "every reply to a question was cut off. If the model thinks at length, give it an option such "
    "as --llm-option reasoning_effort=low, or raise the seat's :max_tokens="
)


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
