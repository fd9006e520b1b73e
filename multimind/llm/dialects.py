"""How servers differ: in the settings that they take, and in their errors and replies."""

import json
import re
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
_BAD_KEY = re.compile(r"api[ _]?key|unauthori[sz]ed")
_NO_MODEL = re.compile(r"model_not_found|(?:unknown|invalid) model|model.{0,80}not (?:exist|found)")
_NO_MONEY = re.compile(r"insufficient.(?:quota|credit|balance|fund)|per.?day|hard.limit")
_TOO_LONG = re.compile(r"context.(?:length|size|window)")
_FILTERED = re.compile(r"content.(?:filter|policy|management)")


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


def diagnose(status: int, said: str, wait: float, ways: dict[str, int]) -> str:
    """Gives "retry", "refusal", a setting to send in another way, or why the run must stop."""
    for_now = wait or "retry" in said or "minute" in said
    if status == 402 or (status < 500 and _NO_MONEY.search(said)):
        return "the quota is used up"
    if status == 429:
        return "the quota is used up" if "quota" in said and not for_now else "retry"
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
        return "the key was refused: check {server}_API_KEY"
    if status == 404 or _NO_MODEL.search(said):
        return "no such model, or {server}_BASE_URL is wrong"
    if _TOO_LONG.search(said):
        return "the prompt is longer than the model's context"
    if _FILTERED.search(said):
        return "refusal"
    words = {"temperature": "temperature", "limit": "max_(?:completion_)?tokens"}
    # Any other complaint about the request itself may be about the format, whatever its words.
    words["format"] = "" if status in (400, 422) else "response_format|schema|json_object|grammar"
    for setting, pattern in words.items():
        if WAYS[setting][ways[setting]] and re.search(pattern, said):
            return setting
    return "retry" if status >= 500 or status in (408, 409) else "the request was rejected"


def error_message(body: str) -> str:
    found = re.search(r'"(?:message|detail|error)":\s*"((?:[^"\\]|\\.)*)', body)
    return re.sub(r"\S*\*{4}\S*", "[key]", found[1] if found else body)[:300]


def retry_after(header: str) -> float:
    return min(float(header), 120) if re.fullmatch(r"\d+(\.\d+)?", header) else 0


def read_completion(body: str, messages: Messages, start: float) -> Reply | None:
    """Servers stray from the format, so the body is read with few assumptions."""
    try:
        data = json.loads(body)
        first: Any = next(iter(data["choices"]), {"finish_reason": "content_filter"})
        message, usage = first.get("message") or {}, data.get("usage") or {}
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        text = text.encode(errors="replace").decode()
        refused = message.get("refusal") or "content_filter" in str(first.get("finish_reason"))
        ending = "length" if first.get("finish_reason") == "length" else "stop"
        sent = int(usage.get("prompt_tokens") or len(json.dumps(messages)) // 4)
        # Some leave thinking out of the completion, and have it only in the total.
        got = int(usage.get("completion_tokens") or len(text) // 4)
        got = max(got, int(usage.get("total_tokens") or 0) - sent)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    seconds = round(time.perf_counter() - start, 3)
    return Reply(text, "refusal" if refused else ending, sent, got, seconds)
