"""Builds chat requests and reads their responses, allowing for how servers differ."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from multimind.errors import InputError
from multimind.llm.choosing import TOP_TOKENS
from multimind.llm.ledger import Reply
from multimind.llm.replies import Schema, without_bounds

Messages = list[dict[str, str]]
# The forms in which each setting can be sent, the best first. None leaves it out.
FORMS = {
    "temperature": ("temperature", None),
    "limit": ("max_tokens", "max_completion_tokens", None),
    "format": ("json_schema", "plain_schema", "json_object", None),
    "logprobs": ("logprobs", None),  # for a one-word answer, in place of the format
}
# The fields of a request that a user's options cannot set, and what sets them.
RESERVED = {
    "model": "use --llm-model",
    "temperature": "use the seat's option :temperature=",
    **dict.fromkeys(["max_tokens", "max_completion_tokens"], "use the seat's option :max_tokens="),
    **dict.fromkeys(["messages", "response_format", "stream", "n"], "the client sets it"),
    "api_key": "keys are read from the environment",
}
CUT_OFF = ("length", "max_tokens", "model_length", "abort")  # as values of `finish_reason`
# Tokenizers split text at spaces and punctuation first, so each of these is about a token or more.
_CJK, _PUNCTUATION = r"\u3000-\u9fff\uac00-\ud7af", r"!-/:-@\[-`{-~"
_PIECE = re.compile(rf"[{_CJK}]{{1,2}}|[{_PUNCTUATION}]+|[^\s{_PUNCTUATION}{_CJK}]+")
FEWEST_TOKENS_A_PIECE = 0.8
SHORTEST_CUT = 128  # tokens. No context is so small, so a lower count is a placeholder


class Model(NamedTuple):
    """A model and its settings. `server` picks the variables SERVER_BASE_URL and SERVER_API_KEY."""

    name: str = ""
    server: str = "OPENAI"
    temperature: float = 1.0
    max_tokens: int = 600


def parse_options(pairs: Iterable[str]) -> dict[str, Any]:
    """A server's options, from `NAME=VALUE` pairs. A value is JSON, or else plain text."""
    options = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise InputError(f"an LLM option is NAME=VALUE, as in reasoning_effort=low: {pair!r}")
        if value.lower() in ("true", "false"):
            value = value.lower()
        try:
            options[name] = json.loads(value, parse_constant=str)
        except ValueError as error:
            if value.startswith(("{", "[")):
                raise InputError(f"the LLM option {name} is not valid JSON: {error}") from None
            options[name] = value
    return options


def request_fields(model: Model, schema: Schema, forms: Mapping[str, str | None]) -> dict[str, Any]:
    """The temperature, the limit and the schema, each in the form given for it."""
    fields: dict[str, Any] = {}
    if forms["temperature"]:
        fields["temperature"] = model.temperature
    if limit_field := forms["limit"]:
        fields[limit_field] = model.max_tokens
    if forms.get("logprobs"):
        fields |= {"logprobs": True, "top_logprobs": TOP_TOKENS}
    elif forms.get("format") == "json_object":
        fields["response_format"] = {"type": "json_object"}
    elif forms.get("format"):
        sent = schema if forms["format"] == "json_schema" else without_bounds(schema)
        strict = {"name": "reply", "strict": True, "schema": sent}
        fields["response_format"] = {"type": "json_schema", "json_schema": strict}
    return fields


def read_completion(body: str, messages: Messages, limit: int) -> Reply | None:
    """The reply in a response's body, or None. Token counts that are missing are estimated."""
    try:
        data = json.loads(body)
        first: Any = data["choices"][0]
        message, usage = first.get("message") or {}, data.get("usage") or {}
        text = _answer_in(message).encode(errors="replace").decode()
        reason = str(first.get("finish_reason") or "").lower()
        if message.get("refusal") or "content_filter" in reason:
            ending = "refusal"
        elif reason in CUT_OFF or (not reason and usage.get("completion_tokens") == limit):
            ending = "length"
        else:
            ending = "stop"
        sent = int(usage.get("prompt_tokens") or len(json.dumps(messages)) // 4)
        estimate = limit if ending == "length" else len(text) // 4
        got = int(usage.get("completion_tokens") or estimate)
        # Some leave thinking out of the completion, and have it only in the total.
        got = max(got, int(usage.get("total_tokens") or 0) - sent)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return None
    return Reply(text, ending, max(sent, 0), max(got, 0))


def _answer_in(message: dict[str, Any]) -> str:
    """A message's content. Given a schema, LM Studio may file the answer as reasoning."""
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    if content.strip():
        return content
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    try:  # real reasoning is prose, and any JSON inside it is a private draft
        return reasoning if isinstance(json.loads(reasoning), dict) else ""  # type: ignore
    except (ValueError, TypeError, RecursionError):
        return ""


def prompt_was_cut(body: str, messages: Messages) -> bool:
    """Whether a response counts too few tokens for the whole prompt. Ollama gives no other sign."""
    try:
        usage = json.loads(body)["usage"]
        counted = int(usage["prompt_tokens"])
        cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return False
    if cached > counted:  # they should be a part of that count, but this server left them out
        counted += cached
    pieces = sum(len(_PIECE.findall(message["content"])) for message in messages)
    return SHORTEST_CUT <= counted < FEWEST_TOKENS_A_PIECE * pieces
