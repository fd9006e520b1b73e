"""The errors that servers send, and the remedy for each. The first row that fits is used."""

import json
import re
from collections.abc import Container, Iterable
from enum import Enum, auto
from typing import NamedTuple

LONGEST_WAIT = 120  # seconds, whatever a server asks for
SHORTEST_LIMIT = 64  # tokens. With less room for a reply, the prompt counts as too long


class Remedy(Enum):
    RETRY = auto()
    RECONNECT = auto()  # retry, but fewer times: no server answered
    FEWER_AT_ONCE = auto()  # retry, and from now on send fewer requests at a time
    STOP = auto()
    REFUSAL = auto()  # of this one question
    CUT_OFF = auto()  # a reply that ran out of tokens, and was paid for
    BAD_REPLY = auto()  # a reply that the server found not to fit the schema, and was paid for
    SHRINK = auto()  # ask again with a lower limit on the reply
    NEXT_FORM = auto()  # send the setting that `detail` names in its next form


class ServerError(NamedTuple):
    name: str
    statuses: Container[int]
    pattern: str  # sought in the body, in lower case
    remedy: Remedy
    detail: str = ""  # the setting to change, or what to tell the user if the run stops


REQUEST, ANY = range(400, 500), range(400, 600)
TOO_LONG = "the prompt is longer than the model's context: give the server a larger one"
NO_QUOTA, BAD_KEY = "the quota is used up", "the key was refused: check {server}_API_KEY"
NO_MODEL = "no such model, or {server}_BASE_URL is wrong"
SERVER_ERRORS = (
    # These two come first, as Groq quotes the failed reply, which may hold any words.
    ServerError(
        "output ran out",
        REQUEST,
        r"output limit was reached|max completion tokens reached",
        Remedy.CUT_OFF,
    ),
    ServerError(
        "invalid JSON", REQUEST, "json_validate_failed|failed_generation", Remedy.BAD_REPLY
    ),
    ServerError("no credit", {402}, "", Remedy.STOP, NO_QUOTA),
    ServerError(
        "spent quota",
        REQUEST,
        r"insufficient.(?:quota|credit|balance|fund)|per.?day|hard.limit|credit balance",
        Remedy.STOP,
        NO_QUOTA,
    ),
    ServerError("rate limit", {429}, "", Remedy.RETRY),
    ServerError(
        "moderation",
        ANY,
        r"content.(?:filter|policy|management)|invalid_prompt|moderation|flagged|prohibited.content",
        Remedy.REFUSAL,
    ),
    ServerError("no logprobs", ANY, "log.?prob", Remedy.NEXT_FORM, "logprobs"),  # even as a 403
    ServerError("no access", {401, 403}, "", Remedy.STOP, BAD_KEY),
    ServerError("bad key", {400}, r"api[ _]?key|unauthori[sz]ed", Remedy.STOP, BAD_KEY),
    ServerError("no such page", {404}, "", Remedy.STOP, NO_MODEL),
    ServerError(
        "unknown model",
        REQUEST,
        r"model_not_found|(?:unknown|invalid) model|model.{0,80}not (?:exist|found)",
        Remedy.STOP,
        NO_MODEL,
    ),
    ServerError(
        "limit too high",
        REQUEST,
        r"\d in the (?:completion|output)|requested \d+ output|range of max_\w*tokens"
        r"|max_\w*tokens.{0,60}"
        r"(?:too large|greater than|must be (?:<=|less|at most)|exceed|\d > \d)",
        Remedy.SHRINK,
    ),
    # llama.cpp's slots share one context. When it is full they all fail, and would again together.
    ServerError(
        "busy context",
        {500},
        "context size has been exceeded",
        Remedy.FEWER_AT_ONCE,
        "Give the server a larger --ctx-size",
    ),
    ServerError("full context", ANY, r"context.(?:length|size|window)", Remedy.STOP, TOO_LONG),
    ServerError("no temperature", ANY, "temperature", Remedy.NEXT_FORM, "temperature"),
    ServerError("no such limit", ANY, r"max_(?:completion_)?tokens", Remedy.NEXT_FORM, "limit"),
    ServerError(
        "no schema", ANY, "response_format|schema|json_object|grammar", Remedy.NEXT_FORM, "format"
    ),
    # Any other complaint about the request itself may be about the format, whatever its words.
    ServerError("odd request", {400, 422}, "", Remedy.NEXT_FORM, "format"),
    ServerError("odd request", {400, 422}, "", Remedy.NEXT_FORM, "logprobs"),
    ServerError("server fault", {408, 409, *range(500, 600)}, "", Remedy.RETRY),
    ServerError("anything else", range(1000), "", Remedy.STOP, "the request was rejected"),
)


def diagnose(
    status: int, body: str, changeable: Container[str], options: Iterable[str] = ()
) -> ServerError:
    """The row for an error. `changeable` are the settings that have another form left to try.

    A user's own `options` are never given up, so an error that blames one stops the run.
    """
    row = next(
        row
        for row in SERVER_ERRORS
        if status in row.statuses
        and re.search(row.pattern, body.lower())
        and (row.remedy is not Remedy.NEXT_FORM or row.detail in changeable)
    )
    if row.name == "odd request" and any(option in body for option in options):
        return row._replace(remedy=Remedy.STOP, detail="an LLM option was rejected")
    return row


def hidden_status(body: str) -> int | None:
    """The status of an error in the body of a 200, or None. One with no code counts as a 502."""
    try:
        data = json.loads(body)
        first = (data.get("choices") or [{}])[0]
        error = data.get("error") or first.get("error")
        if not error and data.get("choices") != [] and first.get("finish_reason") != "error":
            return None
    except (ValueError, LookupError, AttributeError, TypeError):
        return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if re.fullmatch(r"[45]\d\d", code) else 502


def lower_limit(body: str, limit: int) -> int:
    """The room that the server says is left for a reply, or else half of the limit it refused.

    vLLM stops counting a prompt at one token past the room, and so always claims that one token
    fewer would do. A claim so near the limit is not believed.
    """
    context = re.search(r"context length is (?:only )?(\d{1,9})", body)
    prompt = re.search(r"(\d{1,9}) (?:in the messages|in your prompt|input tokens|of text)", body)
    if context and prompt and (room := int(context[1]) - int(prompt[1])) < 0.9 * limit:
        return room
    return limit // 2


def error_message(body: str) -> str:
    """The message in an error's body, shortened, and with any masked key blanked out."""
    found = re.search(r'"(?:message|detail|error)":\s*"((?:[^"\\]|\\.)*)', body)
    return re.sub(r"\S*\*{4}\S*", "[key]", (found[1] if found else body)[:1000])[:300]


def retry_after(header: str, body: str) -> float:
    """The seconds that the server asks us to wait, in a header or in its message."""
    number = r"(\d+(?:\.\d+)?)"
    found = re.fullmatch(number, header) or re.search(rf"(?:retry|again) in {number}s\b", body)
    return min(float(found[1]), LONGEST_WAIT) if found else 0
