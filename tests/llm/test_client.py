import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from multimind.llm import Asker, Client, LLMError, Model, Unreadable, choice, fields

VOTE = fields(vote=choice(["Ann", "Bo"]))
BO = '{"vote": "Bo"}'


def client(**options):
    return Client("small", waits=[0.001] * 4, **options)


def ask(llm, sample="", **options):
    return Asker(llm, Model(**options), sample).ask("Rules.", "Vote.", VOTE)["vote"]


def error(status, message, **more):
    return status, {"error": {"message": message, **more}}


def in_turn(*answers):
    left = list(answers)
    return lambda request: left.pop(0)


def test_the_cache_pays_once_and_keeps_samples_and_models_apart(server, tmp_path):
    for _ in range(2):
        with client(cache=tmp_path / "replies.sqlite") as llm:
            ask(llm, "a"), ask(llm, "a"), ask(llm, "b"), ask(llm, "a", name="large")
            assert len(server.requests) == 3 and llm.ledger.spent == (3, 330)


def test_busy_servers_are_retried_but_not_for_ever(server):
    per_minute = error(429, "You exceeded your current quota. Please retry in 2s.")
    server.script = in_turn(error(429, "slow down"), per_minute, error(500, "x"), (502, "<p>"), BO)
    assert ask(client()) == "Bo"
    server.script = lambda request: error(503, "overloaded")
    with pytest.raises(LLMError, match="after 5 tries.*overloaded"):
        ask(client())


@pytest.mark.parametrize(
    "answer, cause",
    [
        (error(401, "Incorrect API key provided: sk-test-0123456789"), "OPENAI_API_KEY"),
        (error(400, "API key not valid."), "OPENAI_API_KEY"),
        (error(404, "The model `small` does not exist"), "no such model"),
        (error(400, "Invalid model name"), "no such model"),
        (error(429, "Check your plan.", code="insufficient_quota"), "quota"),
        (error(429, "Quota exceeded: RequestsPerDay. Please retry in 9s"), "quota"),
        (error(402, "Pay up"), "quota"),
        (error(400, "The maximum context length is 512 tokens"), "context"),
    ],
)
def test_a_lasting_fault_stops_everything_after_one_request(server, answer, cause):
    server.script, llm = lambda request: answer, client()
    for sample in "ab":
        with pytest.raises(LLMError, match=cause) as raised:
            ask(llm, sample)
    assert len(server.requests) == 1 and server.key not in str(raised.value)


def test_no_server_a_silent_one_and_the_wrong_one(server, monkeypatch):
    server.script = lambda request: (200, "Welcome to our site")
    with pytest.raises(LLMError, match="no chat completion"):
        ask(client())
    server.delay = 0.3
    with pytest.raises(LLMError, match="after 3 tries, no answer came"):
        ask(client(timeout=0.02))
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(LLMError, match="cannot be reached"):
            ask(client())


def test_settings_that_a_model_rejects_are_dropped_once_and_for_all(server):
    def picky(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if "temperature" in request:
            return error(400, "Unsupported value: 'temperature' does not support 0.5")
        return error(422, "Extra inputs are not permitted") if "response_format" in request else BO

    server.script, llm = picky, client()
    assert ask(llm, "a") == ask(llm, "b") == "Bo" and len(server.requests) == 6
    assert server.requests[-1]["max_completion_tokens"] == 600
    assert '"Ann" | "Bo"' in server.requests[-1]["prompt"]


@pytest.mark.parametrize(
    "answer, problem",
    [
        ({"message": {"content": None, "refusal": "I cannot lie."}}, "refusal"),
        (error(400, "Filtered by the content management policy"), "refusal"),
        ({"message": {"content": '{"vo'}, "finish_reason": "length"}, "cut off"),
        ({"message": {"content": None}}, "empty"),
        ('{"vote": "Zed"}', "vote must be"),
    ],
)
def test_a_useless_reply_is_asked_for_again_a_bounded_number_of_times(server, answer, problem):
    server.script = in_turn(answer, BO, answer, answer, answer)
    assert ask(client()) == "Bo" and problem in server.requests[1]["prompt"]
    assert server.requests[1]["max_tokens"] == (1800 if problem == "cut off" else 600)
    with pytest.raises(Unreadable, match=problem):
        ask(client())
    assert len(server.requests) == 5


@pytest.mark.parametrize("cap", [{"max_calls": 11}, {"max_tokens": 2000}])
def test_a_cap_holds_across_threads_and_restarts(server, tmp_path, cap):
    server.delay = 0.01
    for _ in range(2):
        with client(cache=tmp_path / "replies.sqlite", **cap) as llm:
            with pytest.raises(LLMError, match="the cap of"), ThreadPoolExecutor(8) as pool:
                list(pool.map(lambda sample: ask(llm, str(sample)), range(40)))
            assert llm.ledger.spent == (len(server.requests), 110 * len(server.requests))
    assert 8 <= len(server.requests) <= cap.get("max_calls", 2000 // 110)


def test_a_key_goes_only_to_its_own_server(server, monkeypatch):
    monkeypatch.setenv("LOCAL_BASE_URL", server.url)
    ask(client(), server="local")
    assert server.key not in server.requests[0]["key"]
    monkeypatch.setenv("OTHER_API_KEY", "another-secret")
    with pytest.raises(LLMError, match="OTHER_BASE_URL is not set"):
        ask(client(), server="other")


def test_a_file_that_is_no_cache_is_left_alone(tmp_path):
    (path := tmp_path / "replies.sqlite").write_text("my notes " * 50)
    with pytest.raises(LLMError, match="not a database"):
        client(cache=path)
    assert path.read_text() == "my notes " * 50
