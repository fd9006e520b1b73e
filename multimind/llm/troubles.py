"""What a server may say instead of answering, and what we do. The first row to fit wins."""

import json
import re
from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

LONGEST_WAIT = 120  # seconds, whatever a server asks for
SHORTEST_LIMIT = 64  # tokens. With less room for a reply, the prompt counts as too long


class Remedy(Enum):
    RETRY = auto()
    STOP = auto()
    REFUSAL = auto()  # of this one question
    CUT_OFF = auto()  # a reply that ran out of tokens, and was paid for
    SHRINK = auto()  # ask again with a lower limit on the reply
    OTHER_WAY = auto()  # send the setting that `detail` names in the next way


class Trouble(NamedTuple):
    name: str
    statuses: Container[int]
    words: str  # a pattern, sought in the body in lower case
    remedy: Remedy
    detail: str = ""  # the setting to change, or why the run stops


REQUEST, ANY = range(400, 500), range(400, 600)
TOO_LONG = "the prompt is longer than the model's context"
TROUBLES = (
    Trouble("no credit", {402}, "", Remedy.STOP, "the quota is used up"),
    Trouble(
        "spent quota",
        REQUEST,
        r"insufficient.(?:quota|credit|balance|fund)|per.?day|hard.limit|credit balance",
        Remedy.STOP,
        "the quota is used up",
    ),
    Trouble("rate limit", {429}, "", Remedy.RETRY),
    Trouble(
        "moderation",
        ANY,
        r"content.(?:filter|policy|management)|invalid_prompt|moderation|flagged|prohibited.content",
        Remedy.REFUSAL,
    ),
    Trouble(
        "no access", {401, 403}, "", Remedy.STOP, "the key was refused: check {server}_API_KEY"
    ),
    Trouble(
        "bad key",
        {400},
        r"api[ _]?key|unauthori[sz]ed",
        Remedy.STOP,
        "the key was refused: check {server}_API_KEY",
    ),
    Trouble("no such page", {404}, "", Remedy.STOP, "no such model, or {server}_BASE_URL is wrong"),
    Trouble(
        "unknown model",
        REQUEST,
        r"model_not_found|(?:unknown|invalid) model|model.{0,80}not (?:exist|found)",
        Remedy.STOP,
        "no such model, or {server}_BASE_URL is wrong",
    ),
    Trouble("output ran out", REQUEST, r"output limit was reached", Remedy.CUT_OFF),
    Trouble(
        "limit too high",
        REQUEST,
        r"\d in the (?:completion|output)|requested \d+ output"
        r"|max_\w*tokens.{0,60}(?:too large|must be (?:<=|less|at most)|exceed|\d > \d)",
        Remedy.SHRINK,
    ),
    Trouble("full context", ANY, r"context.(?:length|size|window)", Remedy.STOP, TOO_LONG),
    Trouble("no temperature", ANY, "temperature", Remedy.OTHER_WAY, "temperature"),
    Trouble("no such limit", ANY, r"max_(?:completion_)?tokens", Remedy.OTHER_WAY, "limit"),
    Trouble(
        "no schema", ANY, "response_format|schema|json_object|grammar", Remedy.OTHER_WAY, "format"
    ),
    # Any other complaint about the request itself may be about the format, whatever its words.
    Trouble("odd request", {400, 422}, "", Remedy.OTHER_WAY, "format"),
    Trouble("server fault", {408, 409, *range(500, 600)}, "", Remedy.RETRY),
    Trouble("anything else", range(1000), "", Remedy.STOP, "the request was rejected"),
)


def diagnose(status: int, said: str, changeable: Container[str]) -> Trouble:
    """`changeable` are the settings that can still be sent in another way."""
    return next(
        row
        for row in TROUBLES
        if status in row.statuses
        and re.search(row.words, said.lower())
        and (row.remedy is not Remedy.OTHER_WAY or row.detail in changeable)
    )


def hidden_status(body: str) -> int | None:
    """Some servers say 200, and put the error in the body. One with no code counts as a 502."""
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


def lower_limit(said: str, limit: int) -> int:
    """The room that the server says is left for a reply, or else half of what was refused."""
    context = re.search(r"context length is (?:only )?(\d{1,9})", said)
    prompt = re.search(r"(\d{1,9}) (?:in the messages|in your prompt|input tokens|of text)", said)
    if context and prompt and (room := int(context[1]) - int(prompt[1])) < limit:
        return room
    return limit // 2


def error_message(body: str) -> str:
    found = re.search(r'"(?:message|detail|error)":\s*"((?:[^"\\]|\\.)*)', body)
    return re.sub(r"\S*\*{4}\S*", "[key]", (found[1] if found else body)[:1000])[:300]


def retry_after(header: str, said: str) -> float:
    """The seconds that the server asks us to wait, in a header or in so many words."""
    number = r"(\d+(?:\.\d+)?)"
    found = re.fullmatch(number, header) or re.search(rf"(?:retry|again) in {number}s\b", said)
    return min(float(found[1]), LONGEST_WAIT) if found else 0
