"""One model on one server: sends a request, books its cost, and learns what the server accepts."""

import json
import math
import os
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from multimind.llm import errors
from multimind.llm.choosing import as_chances, first_tokens, is_one_word
from multimind.llm.errors import Remedy
from multimind.llm.ledger import Ledger, LLMError, Reply
from multimind.llm.protocol import (
    FORMS,
    Messages,
    Model,
    prompt_was_cut,
    read_completion,
    request_fields,
)
from multimind.llm.replies import Schema, without_bounds

PROMPT_CUT = (
    "the server cut the prompt to fit its context, so the model did not see the rules. Restart it "
    "with a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH=16384), and run this again"
)


class Failure(NamedTuple):
    """A request that got no reply, and what to do about it."""

    message: str  # for the user
    remedy: Remedy
    detail: str = ""  # as in `errors.ServerError`
    body: str = ""
    wait: float = 0.0  # seconds, if the server asked for a wait


class Server:
    """`options` are added to every request."""

    def __init__(
        self, model: Model, options: Mapping[str, Any], ledger: Ledger, timeout: float
    ) -> None:
        import openai

        url, key = address_and_key(model.server)
        if not url and model.server != "OPENAI":  # or its key would go to another's server
            raise LLMError(f"{model.server}_BASE_URL is not set")
        if url and not re.fullmatch(r"https?://[^\s/]+\S*", url):
            raise LLMError(f"{model.server}_BASE_URL must start with http:// or https://")
        if not re.fullmatch("[!-~]*", key):
            raise LLMError(f"{model.server}_API_KEY has a space or a stray character in it")
        self.api = openai.OpenAI(
            base_url=url or None,
            api_key=key or "none",
            timeout=openai.Timeout(timeout, connect=5),
            max_retries=0,  # the package's retries would go uncounted, and retry a spent quota
        )
        self.options, self.ledger, self.timeout = dict(options), ledger, timeout
        self.forms: dict[str, str | None] = {setting: FORMS[setting][0] for setting in FORMS}
        self.working_forms: dict[str, str | None] | None = None  # of the last reply's request
        self.lowest_limit = math.inf  # on a reply's tokens, that a seat has asked for
        self.overrun = 0  # the most by which it has passed a limit. That much more is booked
        self.most_at_once, self._in_flight, self._condition = math.inf, 0, threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[float]:
        """Wait until a request may be sent, and give the limit on requests at once that held."""
        with self._condition:
            self._condition.wait_for(lambda: self._in_flight < self.most_at_once)
            self._in_flight += 1
        try:
            yield self.most_at_once
        finally:
            with self._condition:
                self._in_flight -= 1
                self._condition.notify_all()

    def forms_for(self, schema: Schema) -> dict[str, str | None]:
        """The form of each setting that a question of this shape is sent with."""
        unsent = "format" if is_one_word(schema) else "logprobs"
        return {setting: form for setting, form in self.forms.items() if setting != unsent}

    def halve_concurrency(self, failed_at: float) -> None:
        """Allow half of the requests now in flight, unless another that failed has just done so."""
        with self._condition:
            if self.most_at_once == failed_at:
                self.most_at_once = max(min(self._in_flight, failed_at) // 2, 1)

    def send(
        self,
        key: str,
        model: Model,
        messages: Messages,
        schema: Schema,
        forms: dict[str, str | None],
    ) -> Reply | Failure:
        """Send one request, booked at the most that it could cost. A reply is cached as `key`."""
        # No token is shorter than a byte, and a server may put the schema in the prompt.
        expected = len(json.dumps([messages, schema])) + 64 + model.max_tokens
        booked = cost = expected + self.overrun
        self.ledger.charge(booked)
        reply, start = None, time.perf_counter()
        try:
            answer, spent = self._exchange(model, messages, schema, forms, expected)
            cost = booked if spent is None else spent
            if isinstance(answer, Failure):
                return answer
            seconds = round(time.perf_counter() - start, 3)
            reply = answer._replace(seconds=seconds, given_up=self._given_up(model, forms))
            return reply
        finally:
            self.ledger.settle(booked - cost, key, reply)

    def use_next_form(self, failure: Failure, rejected: str | None, schema: Schema) -> None:
        """From now on, send the setting that failed in the form after the `rejected` one."""
        setting = failure.detail
        form = FORMS[setting][FORMS[setting].index(rejected) + 1]
        if form == "plain_schema" and without_bounds(schema) == schema:  # the same request again
            form = "json_object"
        if setting == "limit" and not form and self.ledger.max_tokens is not None:
            raise LLMError(
                "the server takes no limit on a reply's length, so a cap on tokens cannot be "
                f"kept. Cap the calls instead ({failure.message})"
            )
        if self.forms[setting] == rejected:  # another thread may have moved on already
            self.forms[setting] = form

    def _exchange(
        self,
        model: Model,
        messages: Messages,
        schema: Schema,
        forms: dict[str, str | None],
        expected: int,
    ) -> tuple[Reply | Failure, int | None]:
        """What came back, and the tokens that it cost, or None if that cannot be known."""
        import openai

        create: Any = self.api.chat.completions.with_raw_response.create
        fields = request_fields(model, schema, forms) | {"extra_body": self.options}
        check_url = f"check {model.server}_BASE_URL"
        try:
            response = create(model=model.name, messages=messages, **fields).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            return Failure(f"no answer came in {self.timeout:g} s", Remedy.RECONNECT), None
        except openai.APIConnectionError as error:
            cost = 0 if "Connect" in type(error.__cause__).__name__ else None
            return Failure(f"the server cannot be reached: {check_url}", Remedy.RECONNECT), cost

        body = without_key(response.text, model.server)
        status = errors.hidden_status(body) if response.is_success else response.status_code
        reply = read_completion(body, messages, model.max_tokens)
        cost = reply.prompt_tokens + reply.completion_tokens if reply else 0
        self.overrun = max(self.overrun, cost - expected)
        if not status:
            if not reply:
                message = f"the server sent no chat completion: {check_url}"
                return Failure(message, Remedy.RECONNECT), cost
            if prompt_was_cut(body, messages):
                message = f"it read only {reply.prompt_tokens:,} tokens"
                return Failure(message, Remedy.STOP, PROMPT_CUT), cost
            self.working_forms = forms
            if is_one_word(schema):
                reply = as_chances(reply, first_tokens(body), schema["enum"])
            return reply, cost

        body = " ".join(body.split())
        changeable = [setting for setting, form in forms.items() if form]
        known = errors.diagnose(status, body, changeable, self.options)
        if known.remedy is Remedy.REFUSAL:
            return Reply("", "refusal"), cost
        if known.remedy is Remedy.CUT_OFF:
            return Reply("", "length", completion_tokens=model.max_tokens), expected
        if known.remedy is Remedy.BAD_REPLY:
            return Reply("", "invalid"), expected
        message = f"the server said {status}: {errors.error_message(body)}"
        wait = errors.retry_after(response.headers.get("retry-after", ""), body)
        return Failure(message, known.remedy, known.detail, body, wait), cost

    def _given_up(self, model: Model, forms: dict[str, str | None]) -> tuple[str, ...]:
        """The keys of `client.GIVEN_UP` that hold for a request."""
        shape = forms.get("format", "json_schema")
        holds = {
            "temperature": not forms["temperature"],
            "max_tokens": not forms["limit"],
            "full_length": bool(forms["limit"]) and model.max_tokens < self.lowest_limit,
            "bounds": shape == "plain_schema",
            "json_schema": shape in ("json_object", None),
            "json_object": not shape,
        }
        return tuple(name for name in holds if holds[name])


def address_and_key(server: str) -> tuple[str, str]:
    url, key = (os.environ.get(f"{server}_{name}", "").strip() for name in ("BASE_URL", "API_KEY"))
    return url, key


def without_key(text: str, server: str) -> str:
    """The text with the server's key blanked out. A short key is a placeholder, and is left."""
    key = address_and_key(server)[1]
    return text.replace(key, "[key]") if len(key) >= 8 else text
