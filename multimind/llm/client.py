"""The client that a run's seats share: it caches replies, retries, and stops at a lasting error."""

import hashlib
import json
import random
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from multimind.errors import InputError
from multimind.llm.errors import SHORTEST_LIMIT, TOO_LONG, Remedy, lower_limit
from multimind.llm.ledger import Ledger, LLMError, Reply
from multimind.llm.local import LOCAL, local_model
from multimind.llm.protocol import RESERVED, Messages, Model
from multimind.llm.replies import Schema, choice
from multimind.llm.server import Server, address_and_key, without_key

WAITS = (0.5, 1, 2, 4, 8, 16, 32, 60)  # seconds before each retry of a 429 or a 5xx
RECONNECTS = 2  # the retries of a server that cannot be reached, or does not answer in time
CROWDED = "the server's context was full, so fewer requests are now sent at once"
# What the client may give up to get a reply: its name in a game's record, and the warning.
GIVEN_UP = {
    "temperature": "the server takes no temperature, so it uses its own",
    "max_tokens": "the server takes no limit on a reply's length, so none is sent",
    "full_length": "the server has no room for a reply of max_tokens, so some get a lower limit",
    "bounds": "the server takes no bounds in a JSON Schema, so only a reply's shape is held",
    "json_schema": "the server takes no JSON Schema, so replies are not held to their shape",
    "json_object": "the server has no JSON mode, so replies may be any text",
}
_LOCAL_TURN = threading.Lock()  # there is one local model, which answers one thread at a time


class Client:
    """Asks language models, for all the seats of a run and on any number of threads.

    `model` serves the seats that name none. `cache` is the file that keeps every reply, and
    `max_calls` and `max_tokens` cap all that is spent through it. `options` are the server's own,
    such as {"reasoning_effort": "low"}; one named "MODEL:NAME" goes to that model alone. After one
    LLMError, every call raises it, until `resume`.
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
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.model, self.timeout, self.waits = model, timeout, waits
        self.options = dict(options or {})
        for option in self.options:
            if (name := option.rpartition(":")[2]) in RESERVED:
                raise InputError(f"{name} cannot be an LLM option: {RESERVED[name]}")
        self.ledger = Ledger(cache, max_calls, max_tokens)
        self._servers: dict[tuple[str, str], Server] = {}
        self._lock, self._stopped, self._why = threading.Lock(), threading.Event(), ""
        self._request_locks: dict[str, threading.Lock] = {}
        self._raised_limits: dict[Model, int] = {}
        self._warnings: set[str] = set()
        self._took: dict[str, float] = {}

    @property
    def seconds(self) -> float:
        """How long the models took over the replies that it has given, cached ones too."""
        return sum(self._took.values())

    def __deepcopy__(self, memo: dict) -> Self:
        return self  # a copy of a player asks through the same cache, and under the same caps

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

    def resume(self) -> None:
        """Send requests again after an error or `stop`. The caps still count all that was spent."""
        self._why = ""
        self._stopped.clear()

    def check(self, model: Model) -> Model:
        """The model with its name filled in, once its settings are known to be there."""
        model = model._replace(name=model.name or self.model, server=model.server.upper())
        if not model.name:
            raise LLMError("no model is named: give --llm-model, or the seat's option :model=NAME")
        if model.server != LOCAL and not any(address_and_key(model.server)):
            raise LLMError(
                f"set {model.server}_API_KEY, or {model.server}_BASE_URL for a local server"
            )
        return model

    def options_for(self, model: Model) -> dict[str, Any]:
        """The options that are sent to a model, in order of name. Its own override the rest."""
        found: dict[str, Any] = {}
        for option, value in self.options.items():
            owner, _, name = option.rpartition(":")
            if owner == model.name or (not owner and name not in found):
                found[name] = value
        return dict(sorted(found.items()))

    def complete(self, model: Model, messages: Messages, schema: Schema, sample: str = "") -> Reply:
        """The reply to a request, which is paid for once. Another `sample` is a new draw."""
        model = self.check(model)
        key = self._key(model, messages, schema, sample)
        try:
            with self._request_locks.setdefault(key, threading.Lock()):
                reply = self.ledger.find(key) or self._send(key, model, messages, schema)
        except LLMError as error:
            self.stop(without_key(f"{model.name}: {error}", model.server))
            raise LLMError(self._why) from None
        finally:
            self._request_locks.pop(key, None)
        self._took[key] = reply.seconds
        for name in reply.given_up:
            self.warn_once(f"{model.name}: {GIVEN_UP.get(name, name)}")
        return reply

    def choose(
        self, model: Model, conversations: Sequence[Messages], options: Sequence[str]
    ) -> list[Reply]:
        """A reply to each one-word question. A local model reads them all at once."""
        model, schema = self.check(model), choice(options)
        if model.server == LOCAL:
            asked = {self._key(model, each, schema, ""): each for each in conversations}
            with _LOCAL_TURN:
                if new := {key: each for key, each in asked.items() if not self.ledger.find(key)}:
                    self._ask_locally(model, new, options)
        return [self.complete(model, messages, schema) for messages in conversations]

    def remember(self, asked: Model, worked: Model) -> None:
        """Later requests with the first model's limit on tokens are sent with the second's."""
        key = self.check(asked)._replace(temperature=0.0)
        self._raised_limits[key] = max(self._raised_limits.get(key, 0), worked.max_tokens)

    def warn_once(self, warning: str) -> None:
        """Print a warning, unless this client has printed it before."""
        with self._lock:
            if warning not in self._warnings:
                self._warnings.add(warning)
                print(f"warning: {warning}", file=sys.stderr)

    def _key(self, model: Model, messages: Messages, schema: Schema, sample: str) -> str:
        request: list[Any] = [model, messages, schema, sample]
        if options := self.options_for(model):
            request.append(options)
        return hashlib.sha256(json.dumps(request).encode()).hexdigest()

    def _ask_locally(
        self, model: Model, conversations: Mapping[str, Messages], options: Sequence[str]
    ) -> None:
        """Put a local model's replies in the cache, under these keys."""
        try:
            if self._stopped.is_set():
                raise LLMError(self._why)
            replies = local_model(model.name).choose(list(conversations.values()), options)
            for key, reply in zip(conversations, replies, strict=True):
                self.ledger.charge(reply.prompt_tokens + reply.completion_tokens)
                self.ledger.settle(0, key, reply)
        except LLMError as error:
            self.stop(f"{model.name}: {error}")
            raise LLMError(self._why) from None

    def _send(self, key: str, asked: Model, messages: Messages, schema: Schema) -> Reply:
        """Send a request until there is a reply, applying the remedies in `errors.py`."""
        server, retries, reconnects = self._server(asked), 0, 0
        limit = self._raised_limits.get(asked._replace(temperature=0.0), asked.max_tokens)
        server.lowest_limit = min(server.lowest_limit, asked.max_tokens)
        while True:
            with server.slot() as at_once:
                if self._stopped.is_set():
                    break
                forms, model = server.forms_for(schema), asked._replace(max_tokens=limit)
                answer = server.send(key, model, messages, schema, forms)
                if isinstance(answer, Reply):
                    return answer
                if answer.remedy is Remedy.FEWER_AT_ONCE:
                    server.halve_concurrency(at_once)
                    self.warn_once(f"{model.name}: {CROWDED}")
            remedy = answer.remedy
            if answer.detail == TOO_LONG and limit > server.lowest_limit:
                remedy = Remedy.SHRINK  # the context may be full only because we raised the limit
            elif remedy is Remedy.NEXT_FORM and forms == server.working_forms:
                # These forms have worked, so one rejection is no reason to give any of them up.
                if answer.detail == "limit":
                    remedy = Remedy.SHRINK
                elif not retries and self.waits:
                    remedy = Remedy.RETRY

            if remedy is Remedy.NEXT_FORM:
                server.use_next_form(answer, forms[answer.detail], schema)
            elif remedy is Remedy.SHRINK:
                if (limit := lower_limit(answer.body, limit)) < SHORTEST_LIMIT:
                    raise LLMError(f"{TOO_LONG} ({answer.message})")
            elif remedy is Remedy.STOP:
                raise LLMError(f"{answer.detail.format(server=asked.server)} ({answer.message})")
            else:
                if remedy is Remedy.RECONNECT:
                    reconnects += 1
                if reconnects > RECONNECTS or retries == len(self.waits):
                    advice = answer.detail if remedy is Remedy.FEWER_AT_ONCE else ""
                    raise LLMError(f"after {retries + 1} tries, {answer.message} {advice}".strip())
                self._stopped.wait(max(answer.wait, self.waits[retries] * random.uniform(0.8, 1.2)))
                retries += 1
        raise LLMError(self._why)

    def _server(self, model: Model) -> Server:
        if model.server == LOCAL:
            raise LLMError(f"server={LOCAL} is only for llm-listener: serve the model to talk")
        with self._lock:
            if (model.server, model.name) not in self._servers:
                server = Server(model, self.options_for(model), self.ledger, self.timeout)
                self._servers[model.server, model.name] = server
            return self._servers[model.server, model.name]
