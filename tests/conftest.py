import json
import os
import random
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from multimind.llm import example

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run two at a time

TALK = [
    ("Ann", "I'm the Seer, and I looked at Bo's card and saw a werewolf."),
    ("Bo", "That's a lie; I am a Villager. Zoé is suspicious."),
    ("Zoé", "I trust Ann. I robbed Dee, so I'm a villager now."),
    ("Dee", "Is Ann the Seer? Let's vote for Bo."),
    ("Ann", "I agree with Dee."),
    ("Bo", "Ann is the werewolf!"),
]


def pytest_collection_modifyitems(items):
    """The longest files go first, so that two workers finish together."""
    longest = ("test_site.py", "test_serve.py", "test_paper.py", "test_smoke.py", "test_grading.py")
    items.sort(key=lambda item: (*longest, item.path.name).index(item.path.name))


@pytest.fixture(autouse=True)
def own_out_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_OUT", str(tmp_path / "out"))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):  # no test may spend the user's money
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def talk():
    return list(TALK)


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "class.txt"
    path.write_text("".join(f"{name}: {text}\n" for name, text in TALK), "utf-8")
    return path


@pytest.fixture
def log(samples):
    """A game of our own making, in the layout of the GPT-4 logs."""
    return json.loads((samples / "log.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def games():
    from multimind.arena import self_play

    return self_play(60, seed=99, progress=False)


@pytest.fixture(scope="session")
def corpora():
    from multimind.corpora import CORPORA, corpus_folder

    if not all(corpus_folder(name).is_dir() for name in CORPORA):
        pytest.skip("needs the corpora: run `multimind data fetch`")


@pytest.fixture
def run(capsys):
    """Run a command. Gives its exit status, its output (parsed, with --json) and its stderr."""
    from multimind.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out
        return status, rows, err

    return run


class Scripted(BaseHTTPRequestHandler):
    """An OpenAI-compatible server. Its `script(request)` may give a reply's text, the whole of a
    choice, or (status, body). Otherwise the answer is a legal one, drawn from the request's schema.
    """

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request["prompt"] = "\n".join(message["content"] for message in request["messages"])
        request["schema"] = request.get("response_format", {}).get("json_schema", {}).get("schema")
        request["asks"] = list(request["schema"]["properties"]) if request["schema"] else []
        request["key"] = self.headers["Authorization"]
        server.requests.append(request)
        time.sleep(server.delay)
        if (answer := server.script(request)) is None:
            answer = json.dumps(example(request["schema"], random.Random(request["prompt"])))
        if isinstance(answer, str):
            answer = {"message": {"content": answer}, "finish_reason": "stop"}
        if isinstance(answer, dict):
            usage = {"prompt_tokens": 100, "completion_tokens": 10}
            answer = 200, {"choices": [answer], "usage": usage}
        body = json.dumps(answer[1]).encode()
        self.send_response(answer[0])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *arguments):
        pass  # some tests hang up on purpose


@pytest.fixture
def server(monkeypatch):
    with Server(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.delay, server.script = [], 0, lambda request: None
        server.url, server.key = f"http://127.0.0.1:{server.server_port}/v1", "sk-test-0123456789"
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", server.key)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser_options():
    return {}


@pytest.fixture(scope="module")
def browser(request, browser_options):
    """Chromium, unless a test asks for `firefox`. Playwright drives a stock Firefox over BiDi."""
    from playwright.sync_api import sync_playwright

    name = getattr(request, "param", "chromium")
    programs, options = {
        "chromium": (["chromium", "chromium-browser", "chrome"], browser_options),
        "firefox": (["firefox", "firefox-esr"], {"channel": "moz-firefox"}),
    }[name]
    if not (path := next(filter(None, map(shutil.which, programs)), None)):
        pytest.skip(f"needs {name}")
    with sync_playwright() as playwright:
        yield getattr(playwright, name).launch(executable_path=path, **options)
