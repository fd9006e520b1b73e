"""A stand-in for a client, which calls nobody, so that a run's cost can be counted beforehand."""

import json
import random
from collections.abc import Sequence
from typing import Any

from multimind.llm.choosing import is_one_word
from multimind.llm.client import Client
from multimind.llm.ledger import Reply
from multimind.llm.protocol import Messages, Model
from multimind.llm.replies import Schema, choice

CHARACTERS_A_TOKEN = 3.5
FULLNESS = 0.7  # of the length that a text may have


def example(schema: Schema, rng: random.Random) -> Any:
    """A random answer that fits."""
    match schema["type"]:
        case "object":
            return {name: example(part, rng) for name, part in schema["properties"].items()}
        case "array":
            return [example(schema["items"], rng) for _ in range(rng.randint(1, 2))]
        case "string" if "enum" in schema:
            return rng.choice(schema["enum"])
        case "string":
            length = int(FULLNESS * schema["maxLength"] / 5)
            return " ".join(rng.choices(["well", "then", "here", "goes", "that"], k=length))
    return rng.randint(0, 100) if schema["type"] == "integer" else rng.random() < 0.5


class Rehearsal(Client):
    """Answers every question legally at once. `usage` is [calls, tokens in, tokens out]."""

    def __init__(self) -> None:
        super().__init__()
        self.usage, self.asked = [0, 0, 0], list[Messages]()
        self._known: dict[str, Reply] = {}

    def check(self, model: Model) -> Model:
        return model._replace(name="rehearsal")

    def choose(
        self, model: Model, conversations: Sequence[Messages], options: Sequence[str]
    ) -> list[Reply]:
        return [self.complete(model, messages, choice(options)) for messages in conversations]

    def complete(self, model: Model, messages: Messages, schema: Schema, sample: str = "") -> Reply:
        if (key := json.dumps([model, messages, sample])) not in self._known:
            answer, ending = example(schema, random.Random(key)), "stop"
            if is_one_word(schema):
                answer, ending = [int(each == answer) for each in schema["enum"]], "chances"
            text = json.dumps(answer)
            sizes = sum(len(message["content"]) for message in messages), len(text)
            sent, got = (round(size / CHARACTERS_A_TOKEN) for size in sizes)
            self._known[key] = Reply(text, ending, sent, got)
            self.usage = [a + b for a, b in zip(self.usage, (1, sent, got), strict=True)]
            self.asked.append(messages)
        return self._known[key]
