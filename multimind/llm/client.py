"""One request to a server: cached, capped, retried, and bent to what the server accepts."""

import hashlib
import json
import os
import random
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from multimind.llm.dialects import (
    WAYS,
    Messages,
    Model,
    diagnose,
    error_message,
    read_completion,
    request_options,
    retry_after,
)
from multimind.llm.ledger import Ledger, LLMError, Reply
from multimind.llm.replies import Schema

WAITS = (0.5, 1, 2, 4, 8, 16, 32, 60)  # seconds before each retry of a 429 or a 5xx
SILENCES = 2  # the retries of a server that cannot be reached, or does not answer in time


@dataclass
class _Server:
    api: Any
    ways: dict[str, int] = field(default_factory=lambda: dict.fromkeys(WAYS, 0))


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

    def _send(self, key: str, model: Model, messages: Messages, schema: Schema) -> Reply:
        import openai

        server, failures, silences = self._server(model), 0, 0
        # No token is shorter than a byte, and a server may put the schema in the prompt.
        most = len(json.dumps([messages, schema])) + 64 + model.max_tokens
        while not self._stopped.is_set():
            ways, start = dict(server.ways), time.perf_counter()
            reply, cost, wait = None, most, 0.0
            self.ledger.charge(most)
            try:
                options = request_options(model, schema, ways)
                create = server.api.chat.completions.with_raw_response.create
                body = create(model=model.name, messages=messages, **options).http_response.text
                reply = read_completion(_without_secrets(body, model.server), messages, start)
                cost = reply.prompt_tokens + reply.completion_tokens if reply else 0
                trouble = f"the server sent no chat completion: check {model.server}_BASE_URL"
                silences += 1
            except openai.APITimeoutError:
                trouble, silences = f"no answer came in {self.timeout:g} s", silences + 1
            except openai.APIConnectionError as error:
                if "Connect" in type(error.__cause__).__name__:
                    cost = 0
                trouble = f"the server cannot be reached: check {model.server}_BASE_URL"
                silences += 1
            except openai.APIStatusError as error:
                cost, response = 0, error.response
                said = " ".join(_without_secrets(response.text, model.server).split())
                trouble = f"the server said {response.status_code}: {error_message(said)}"
                wait = retry_after(response.headers.get("retry-after", ""))
                match diagnose(response.status_code, said.lower(), wait, ways):
                    case "retry":
                        pass
                    case "refusal":
                        reply = Reply("", "refusal")
                    case setting if setting in WAYS:
                        server.ways[setting] = max(server.ways[setting], ways[setting] + 1)
                        continue
                    case cause:
                        cause = cause.format(server=model.server)
                        raise LLMError(f"{model.name}: {cause} ({trouble})") from None
            finally:
                self.ledger.settle(most - cost, key, reply)
            if reply:
                return reply
            if silences > SILENCES or failures == len(self.waits):
                raise LLMError(f"{model.name}: after {failures + 1} tries, {trouble}")
            self._stopped.wait(max(wait, self.waits[failures] * random.uniform(0.8, 1.2)))
            failures += 1
        raise LLMError(self._why)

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
