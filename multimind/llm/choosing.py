"""A question with a one-word answer, read from the probabilities of the answer's first token."""

import json
import math
import re
from collections.abc import Iterable, Sequence

from multimind.llm.ledger import Reply
from multimind.llm.replies import Schema, without_thinking

TOP_TOKENS = 20  # the most that OpenAI's server gives
LEAST_MASS = 0.05  # on all the options together. With less, the model meant to say something else
MARKUP = " \t\n\"'*_`"


def is_one_word(schema: Schema) -> bool:
    """Whether a question is answered by one of some words, and not by a JSON object."""
    return schema.get("type") == "string"


def as_chances(reply: Reply, tokens: Iterable[tuple[str, float]], options: Sequence[str]) -> Reply:
    """The reply as a chance for each option, if its likeliest first `tokens` allow that.

    A token counts for the option that it spells, or else for the only one that it begins.
    """
    words, chances = [option.casefold() for option in options], [0.0] * len(options)
    for token, chance in tokens:
        start = token.strip(MARKUP).casefold()
        begun = [k for k, word in enumerate(words) if start and word.startswith(start)]
        if len(meant := [k for k in begun if words[k] == start] or begun) == 1:
            chances[meant[0]] += chance
    if not LEAST_MASS <= sum(chances) < 2:
        return reply
    return reply._replace(text=json.dumps([round(each, 5) for each in chances]), ending="chances")


def first_tokens(body: str) -> list[tuple[str, float]]:
    """What a response's first token that is not markup might have been. Some servers do not say."""
    try:
        tokens = json.loads(body)["choices"][0]["logprobs"]["content"]
        first = next(each for each in tokens if each["token"].strip(MARKUP))
        return [(str(each["token"]), math.exp(each["logprob"])) for each in first["top_logprobs"]]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, StopIteration):
        return []


def weights_in(reply: Reply, options: Sequence[str]) -> list[float]:
    """A weight for each option: its chance, or else 1 if it is the only one that was named."""
    if reply.ending == "chances":
        return json.loads(reply.text)
    said = without_thinking(reply.text) if reply.ending == "stop" else ""
    named = [bool(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", said, re.I)) for each in options]
    return [float(is_named and sum(named) == 1) for is_named in named]
