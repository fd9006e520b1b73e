"""Each row of the table of errors, as the scripted server says it."""

import json

import pytest

from multimind.llm import Asker, Client, LLMError, Model, Unreadable, choice, fields
from multimind.llm.errors import SERVER_ERRORS, Remedy, diagnose, hidden_status

VOTE, BO = fields(vote=choice(["Ann", "Bo"])), '{"vote": "Bo"}'
CUT = {"message": {"content": ""}, "finish_reason": "length"}
VLLM = (
    "This model's maximum context length is {0} tokens. However, you requested {3} tokens "
    "({1} in the messages, {2} in the completion)."
)
SAID = {
    "no credit": (402, "This request requires more credits"),
    "spent quota": (429, "insufficient_quota"),
    "rate limit": (429, "Resource has been exhausted (e.g. check quota)."),
    "moderation": (403, "This model requires moderation. Your input was flagged"),
    "no access": (401, "No auth credentials found"),
    "bad key": (400, "API key not valid"),
    "no such page": (404, "Not Found"),
    "unknown model": (400, "Invalid model name"),
    "output ran out": (400, "Could not finish: max_tokens or model output limit was reached."),
    "limit too high": (400, VLLM.format(4096, 3700, 600, 4300)),
    "invalid JSON": (400, "Failed to generate JSON. See 'failed_generation' for more details."),
    "busy context": (500, "Context size has been exceeded."),
    "full context": (400, "The request exceeds the available context size"),
    "no temperature": (400, "Unsupported value: 'temperature'"),
    "no such limit": (400, "Unsupported parameter: 'max_tokens'"),
    "no schema": (500, "Failed to parse grammar"),
    "odd request": (422, "Extra inputs are not permitted"),
    "server fault": (503, "Overloaded"),
    "anything else": (418, "I am a teapot"),
}


def client(**options):
    return Client("small", waits=[0.001] * 4, **options)


def ask(llm, sample=""):
    return Asker(llm, Model(), sample).ask("Rules.", "Vote.", VOTE)["vote"]


def error(status, message):
    return status, {"error": {"message": message, "code": status}}


def once(answer):
    left = [answer]
    return lambda request: left.pop() if left else BO


ROWS = [row for row in SERVER_ERRORS if row.detail != "logprobs"]  # see test_listener.py for those


@pytest.mark.parametrize("in_a_200", [False, True])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_each_row(server, row, in_a_200):
    status, body = error(*SAID[row.name])
    assert diagnose(status, json.dumps(body), ["temperature", "limit", "format"]) is row
    server.script = once((200 if in_a_200 else status, body))
    if row.remedy is Remedy.STOP:
        with pytest.raises(LLMError, match=row.detail.format(server="OPENAI")):
            ask(client())
        assert len(server.requests) == 1
        return
    assert ask(client()) == "Bo"
    first, second = server.requests
    changed = {name for name in first | second if first.get(name) != second.get(name)}
    setting = {"limit": "max_tokens", "format": "response_format"}.get(row.detail, row.detail)
    match row.remedy:
        case Remedy.RETRY | Remedy.FEWER_AT_ONCE:
            assert not changed
        case Remedy.REFUSAL:
            assert changed == {"messages", "prompt"} and "refusal" in second["prompt"]
        case Remedy.BAD_REPLY:
            assert changed == {"messages", "prompt"} and "not JSON" in second["prompt"]
        case Remedy.CUT_OFF:
            assert second["max_tokens"] == 1800
        case Remedy.SHRINK:
            assert changed == {"max_tokens"} and second["max_tokens"] == 396
        case Remedy.NEXT_FORM:
            assert setting in changed and "prompt" not in changed


def test_an_invalid_prompt_is_a_refusal_and_leaves_the_schema_on(server):
    server.script = once((400, {"error": {"message": "Invalid", "code": "invalid_prompt"}}))
    assert ask(client()) == "Bo" and server.requests[1]["schema"]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "Provider returned error"}},
        {"choices": []},
        {"choices": [{"message": {"content": '{"vote": "Ann"}'}, "finish_reason": "error"}]},
    ],
)
def test_a_failure_in_a_200_is_never_cached(server, tmp_path, body):
    assert hidden_status(json.dumps(body)) == 502
    server.script = lambda request: (200, body)
    with client(cache=tmp_path / "cache") as llm, pytest.raises(LLMError, match="after 5 tries"):
        ask(llm)
    server.script = lambda request: BO
    with client(cache=tmp_path / "cache") as llm:
        assert ask(llm) == "Bo" and "refusal" not in server.requests[-1]["prompt"]


def test_replies_that_run_out_count_against_the_cap(server):
    server.script, llm = lambda request: error(*SAID["output ran out"]), client(max_tokens=2000)
    with pytest.raises(LLMError, match="the cap of 2000"):
        ask(llm)
    assert sum(request["max_tokens"] for request in server.requests) <= llm.ledger.spent[1] <= 2000


def test_under_a_cap_no_request_goes_out_without_a_limit(server):
    server.script = lambda request: error(400, "Unknown: max_tokens, max_completion_tokens")
    with pytest.raises(LLMError, match="cannot be kept"):
        ask(client(max_tokens=10_000))
    assert all({"max_tokens", "max_completion_tokens"} & set(each) for each in server.requests)


def test_a_server_that_ignores_the_limit_is_booked_at_what_it_took(server):
    usage = {"prompt_tokens": 100, "completion_tokens": 4000}
    server.script = lambda _: (200, {"choices": [{"message": {"content": BO}}], "usage": usage})
    llm = client(max_tokens=10_000)
    with pytest.raises(LLMError, match="the cap of"):
        for sample in "abc":
            ask(llm, sample)
    assert llm.ledger.spent == (2, 8200)


@pytest.mark.parametrize("says", [VLLM, "The context window is full"])
def test_a_raised_limit_stays_within_the_context(server, says):
    def vllm(request):
        asked = request["max_tokens"]
        return CUT if asked <= 1000 else error(400, says.format(1100, 100, asked, asked + 100))

    server.script, llm = vllm, client()
    with pytest.raises(Unreadable, match="cut off"):  # a fallback, and the run goes on
        ask(llm)
    server.script = lambda request: BO
    assert ask(llm, "next") == "Bo"


def test_the_limit_that_worked_is_remembered_and_a_rerun_is_free(server, tmp_path):
    server.script = lambda request: BO if request["max_tokens"] >= 2000 else CUT
    for _ in range(2):
        with client(cache=tmp_path / "cache") as llm:
            assert [ask(llm, sample) for sample in "abc"] == ["Bo"] * 3
        assert [each["max_tokens"] for each in server.requests] == [600, 1800, 5400, 5400, 5400]
