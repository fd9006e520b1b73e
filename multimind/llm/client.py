"""One request to a server: cached, capped, retried, and bent to what the server accepts."""

import hashlib
import json
import math
import os
import random
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from multimind.llm.dialects import WAYS, Messages, Model, read_completion, request_options
from multimind.llm.ledger import Ledger, LLMError, Reply
from multimind.llm.replies import Schema
from multimind.llm.troubles import (
    SHORTEST_LIMIT,
    TOO_LONG,
    Remedy,
    diagnose,
    error_message,
    hidden_status,
    lower_limit,
    retry_after,
)

WAITS = (0.5, 1, 2, 4, 8, 16, 32, 60)  # seconds before each retry of a 429 or a 5xx
SILENCES = 2  # the retries of a server that cannot be reached, or does not answer in time


@dataclass
class _Server:
    api: Any
    ways: dict[str, int] = field(default_factory=lambda: dict.fromkeys(WAYS, 0))
    lowest_limit: float = math.inf  # on a reply's tokens, that a seat has asked for
    overrun: int = 0  # the most by which it has passed a limit. That much more is booked


class _Failure(NamedTuple):
    account: str  # for the user
    remedy: Remedy = Remedy.RETRY
    detail: str = ""
    said: str = ""
    wait: float = 0.0
    is_silence: bool = False


class Client:
    """Shared by all the seats of a run, on any number of threads.

    `model` serves the seats that name none. `cache` is the file that keeps every reply, and
    `max_calls` and `max_tokens` cap all that is spent through it. After one LLMError, every
    call raises it.
    """

    def __init__(
        self,
        model: str = "",
        *,
        cache: str | Path | None = None,
        max_calls: int | None = None,
        max_tokens: int | None = None,
        timeout: float = 300,
        waits: Sequence[float] = WAITS,
    ) -> None:
        self.model, self.timeout, self.waits = model, timeout, waits
        self.ledger = Ledger(cache, max_calls, max_tokens)
        self._servers: dict[tuple[str, str], _Server] = {}
        self._lock, self._stopped, self._why = threading.Lock(), threading.Event(), ""
        self._asking: dict[str, threading.Lock] = {}
        self._limits: dict[Model, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for server in self._servers.values():
            server.api.close()
        self.ledger.close()

    def stop(self, why: str = "the run was stopped") -> None:
        """Send nothing more. Requests in flight are still kept when they return."""
        self._why = self._why or why
        self._stopped.set()

    def check(self, model: Model) -> Model:
        """The model with its name filled in, once its settings are known to be there."""
        model = model._replace(name=model.name or self.model, server=model.server.upper())
        if not model.name:
            raise LLMError("no model is named: give --llm-model, or the seat's option :model=NAME")
        if not any(_settings(model.server)):
            raise LLMError(
                f"set {model.server}_API_KEY, or {model.server}_BASE_URL for a local server"
            )
        return model

    def complete(self, model: Model, messages: Messages, schema: Schema, sample: str = "") -> Reply:
        """The same request with the same `sample` is paid for once. Another is a new draw."""
        model = self.check(model)
        key = hashlib.sha256(json.dumps([model, messages, schema, sample]).encode()).hexdigest()
        try:
            with self._asking.setdefault(key, threading.Lock()):
                return self.ledger.find(key) or self._send(key, model, messages, schema)
        except LLMError as error:
            self.stop(_without_secrets(str(error), model.server))
            raise LLMError(self._why) from None
        finally:
            self._asking.pop(key, None)

    def remember(self, asked: Model, worked: Model) -> None:
        """Later requests with the first model's limit on tokens are sent with the second's."""
        key = self._limit_key(self.check(asked))
        self._limits[key] = max(self._limits.get(key, 0), worked.max_tokens)

    def _limit_key(self, model: Model) -> Model:
        return model._replace(temperature=0.0)

    def _send(self, key: str, asked: Model, messages: Messages, schema: Schema) -> Reply:
        """Until there is a reply, by the remedies in `troubles.py`."""
        server, failures, silences = self._server(asked), 0, 0
        limit = self._limits.get(self._limit_key(asked), asked.max_tokens)
        server.lowest_limit = min(server.lowest_limit, asked.max_tokens)
        while not self._stopped.is_set():
            ways, model = dict(server.ways), asked._replace(max_tokens=limit)
            answer = self._request(key, model, messages, schema, ways)
            if isinstance(answer, Reply):
                return answer
            if answer.remedy is Remedy.OTHER_WAY:
                self._send_otherwise(server, answer, ways[answer.detail] + 1, model)
                continue
            # A context may be full only because the limit was raised.
            is_ours = answer.detail == TOO_LONG and limit > server.lowest_limit
            if answer.remedy is Remedy.SHRINK or is_ours:
                if (limit := lower_limit(answer.said, limit)) >= SHORTEST_LIMIT:
                    continue
                raise LLMError(f"{model.name}: {TOO_LONG} ({answer.account})")
            if answer.remedy is Remedy.STOP:
                cause = answer.detail.format(server=model.server)
                raise LLMError(f"{model.name}: {cause} ({answer.account})")
            silences += answer.is_silence
            if silences > SILENCES or failures == len(self.waits):
                raise LLMError(f"{model.name}: after {failures + 1} tries, {answer.account}")
            self._stopped.wait(max(answer.wait, self.waits[failures] * random.uniform(0.8, 1.2)))
            failures += 1
        raise LLMError(self._why)

    def _send_otherwise(self, server: _Server, failure: _Failure, way: int, model: Model) -> None:
        setting = failure.detail
        if setting == "limit" and not WAYS[setting][way] and self.ledger.max_tokens is not None:
            raise LLMError(
                f"{model.name}: the server takes no limit on a reply's length, so a cap on tokens "
                f"cannot be kept. Cap the calls instead ({failure.account})"
            )
        server.ways[setting] = max(server.ways[setting], way)

    def _request(
        self, key: str, model: Model, messages: Messages, schema: Schema, ways: dict[str, int]
    ) -> Reply | _Failure:
        """One request. It is booked at the most that it could cost, and only a reply is kept."""
        import openai

        server, start = self._server(model), time.perf_counter()
        # No token is shorter than a byte, and a server may put the schema in the prompt.
        usual = len(json.dumps([messages, schema])) + 64 + model.max_tokens
        self.ledger.charge(most := usual + server.overrun)
        reply, cost = None, most
        try:
            create = server.api.chat.completions.with_raw_response.create
            try:
                options = request_options(model, schema, ways)
                response = create(model=model.name, messages=messages, **options).http_response
            except openai.APIStatusError as error:
                response = error.response
            except openai.APITimeoutError:
                return _Failure(f"no answer came in {self.timeout:g} s", is_silence=True)
            except openai.APIConnectionError as error:
                cost = 0 if "Connect" in type(error.__cause__).__name__ else most
                trouble = f"the server cannot be reached: check {model.server}_BASE_URL"
                return _Failure(trouble, is_silence=True)
            body = _without_secrets(response.text, model.server)
            status = hidden_status(body) if response.is_success else response.status_code
            found = read_completion(body, messages, model.max_tokens, start)
            cost = found.prompt_tokens + found.completion_tokens if found else 0
            server.overrun = max(server.overrun, cost - usual)
            if not status:
                trouble = f"the server sent no chat completion: check {model.server}_BASE_URL"
                return (reply := found) or _Failure(trouble, is_silence=True)
            said = " ".join(body.split())
            row = diagnose(status, said, [each for each in WAYS if WAYS[each][ways[each]]])
            if row.remedy is Remedy.REFUSAL:
                return (reply := Reply("", "refusal"))
            if row.remedy is Remedy.CUT_OFF:
                cost = usual
                return (reply := Reply("", "length", completion_tokens=model.max_tokens))
            account = f"the server said {status}: {error_message(said)}"
            wait = retry_after(response.headers.get("retry-after", ""), said)
            return _Failure(account, row.remedy, row.detail, said, wait)
        finally:
            self.ledger.settle(most - cost, key, reply)

    def _server(self, model: Model) -> _Server:
        import openai

        with self._lock:
            if (model.server, model.name) not in self._servers:
                url, key = _settings(model.server)
                if not url and model.server != "OPENAI":  # or its key would go to another's server
                    raise LLMError(f"{model.server}_BASE_URL is not set")
                if url and not re.fullmatch(r"https?://[^\s/]+\S*", url):
                    raise LLMError(f"{model.server}_BASE_URL must start with http:// or https://")
                if not re.fullmatch("[!-~]*", key):
                    raise LLMError(f"{model.server}_API_KEY has a space or a stray character in it")
                # The package's own retries would go uncounted, and would retry a spent quota.
                options: dict[str, Any] = {"max_retries": 0, "api_key": key or "none"}
                timeout = openai.Timeout(self.timeout, connect=5)
                api = openai.OpenAI(base_url=url or None, timeout=timeout, **options)
                self._servers[model.server, model.name] = _Server(api)
            return self._servers[model.server, model.name]


def _settings(server: str) -> tuple[str, str]:
    url, key = (os.environ.get(f"{server}_{name}", "").strip() for name in ("BASE_URL", "API_KEY"))
    return url, key


def _without_secrets(text: str, server: str) -> str:
    """Servers quote a wrong key back. A short one is a placeholder, and may be a common word."""
    key = _settings(server)[1]
    return text.replace(key, "[key]") if len(key) >= 8 else text
