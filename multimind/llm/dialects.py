"""How servers differ: in the settings that they take, and in their replies."""

import json
import time
from typing import Any, NamedTuple

from multimind.llm.ledger import Reply
from multimind.llm.replies import Schema

Messages = list[dict[str, str]]
# The ways to send each setting, the best first. A server that rejects one is sent the next.
WAYS = {
    "temperature": ("temperature", None),
    "limit": ("max_tokens", "max_completion_tokens", None),
    "format": ("json_schema", "json_object", None),
}


class Model(NamedTuple):
    """`server` picks the environment's SERVER_BASE_URL and SERVER_API_KEY."""

    name: str = ""
    server: str = "OPENAI"
    temperature: float = 1.0
    max_tokens: int = 600


def request_options(model: Model, schema: Schema, ways: dict[str, int]) -> dict[str, Any]:
    temperature, limit, form = (WAYS[setting][way] for setting, way in ways.items())
    options: dict[Any, Any] = {temperature: model.temperature, limit: model.max_tokens}
    if form:
        strict = {form: {"name": "reply", "strict": True, "schema": schema}}
        options["response_format"] = {"type": form} | (strict if form == "json_schema" else {})
    return {name: value for name, value in options.items() if name}


def read_completion(body: str, messages: Messages, limit: int, start: float) -> Reply | None:
    """Servers stray from the format, so the body is read with few assumptions."""
    try:
        data = json.loads(body)
        first: Any = data["choices"][0]
        message, usage = first.get("message") or {}, data.get("usage") or {}
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        text = text.encode(errors="replace").decode()
        refused = message.get("refusal") or "content_filter" in str(first.get("finish_reason"))
        ending = "length" if first.get("finish_reason") == "length" else "stop"
        sent = int(usage.get("prompt_tokens") or len(json.dumps(messages)) // 4)
        # Some leave thinking out of the completion, and have it only in the total.
        got = int(
            usage.get("completion_tokens") or (limit if ending == "length" else len(text) // 4)
        )
        got = max(got, int(usage.get("total_tokens") or 0) - sent)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return None
    seconds = round(time.perf_counter() - start, 3)
    return Reply(text, "refusal" if refused else ending, max(sent, 0), max(got, 0), seconds)
