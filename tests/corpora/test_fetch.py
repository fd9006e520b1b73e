import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from multimind.corpora import corpus_folder

BODY = json.dumps({"padding": "x" * 2000}).encode()
TREE = {
    "Youtube": ["Youtube/split", "Youtube/videos", "Youtube/vote_outcome_youtube_released"],
    "Youtube/split": ["Youtube/split/train.json"],
    "Youtube/vote_outcome_youtube_released": ["Youtube/vote_outcome_youtube_released/A #1.json"],
    "Ego4D": [],
}
REPOSITORY = [
    "README.md",
    "data/processed/lai2023/accusation_transcripts/acc_targets/Youtube/A#1_Game1.json",
    "data/processed/lai2023/accusation_transcripts/drafts/A#1_Game1.json",
    "logs/a1/game.jsonl",
    "logs/a1/introspection.jsonl",
    "logs/a1/state.jsonl",
    "games/0001/config.json",
    "games/0001/public_daytime_chat.txt",
    "games/0001/public_manager_chat.txt",
    "games/0001/public_nighttime_chat.txt",
]


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        publisher, path = self.server, unquote(self.path)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        publisher.asked.append((path, start))
        body = publisher.body[start:]
        if "/tree/main/" in path:
            body = json.dumps(
                [{"path": p} for p in publisher.tree[path.split("/main/")[1]]]
            ).encode()
        if "/git/trees/" in path:
            listing = {"tree": [{"path": p} for p in REPOSITORY], "truncated": publisher.truncates}
            body = json.dumps(listing).encode()
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if publisher.cuts and publisher.cuts in path else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as publisher:
        publisher.asked, publisher.cuts, publisher.body, publisher.tree = [], None, BODY, dict(TREE)
        publisher.truncates = False
        publisher.url = f"http://127.0.0.1:{publisher.server_port}"
        threading.Thread(target=publisher.serve_forever, args=[0.01], daemon=True).start()
        yield publisher
        publisher.shutdown()


def test_all_corpora_are_fetched_after_their_terms(publisher, run):
    status, out, _ = run("data", "fetch", "--mirror", publisher.url)
    assert status == 0 and "No licence is stated" in out and "Apache-2.0" in out
    assert len(list(corpus_folder("onuw-gpt4").glob("episode_*.json"))) == 120
    found = sorted(path.name for path in corpus_folder("werewolf-among-us").rglob("*.json"))
    assert found == ["A #1.json", "train.json"]
    for name, kept in {"among-us-targets": [1], "mafiascope": [3, 4], "llmafia": [6, 7, 8]}.items():
        folder = corpus_folder(name)
        found = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))
        assert found == [REPOSITORY[k].split("_transcripts/")[-1] for k in kept]


def test_a_listing_that_is_cut_short_is_no_corpus(publisher, run):
    publisher.truncates = True
    status, _, err = run("data", "fetch", "llmafia", "--mirror", publisher.url)
    assert status == 1 and "cut short" in err and not corpus_folder("llmafia").exists()


def test_a_broken_download_goes_on_where_it_was(publisher, run):
    publisher.cuts = "episode_003"
    status, _, err = run("data", "fetch", "onuw-gpt4", "--mirror", publisher.url)
    assert status == 1 and "episode_003" in err and not corpus_folder("onuw-gpt4").exists()
    publisher.cuts, publisher.asked = None, []
    assert run("data", "fetch", "onuw-gpt4", "--mirror", publisher.url)[0] == 0
    assert len(publisher.asked) == 118 and publisher.asked[0][1] == 300
    assert (corpus_folder("onuw-gpt4") / "episode_003.json").read_bytes() == BODY


def test_a_login_page_is_not_taken_for_a_game(publisher, run):
    publisher.body = b"<html>Please sign in</html>"
    status, _, err = run("data", "fetch", "onuw-gpt4", "--mirror", publisher.url)
    assert status == 1 and "not JSON" in err
    status, _, err = run("data", "fetch", "mafiascope", "--mirror", publisher.url)
    assert status == 1 and "a web page" in err


def test_a_listing_cannot_write_outside_the_corpus(publisher, run, tmp_path):
    publisher.tree["Youtube/split"] = ["../../outside.json"]
    status, _, err = run("data", "fetch", "werewolf-among-us", "--mirror", publisher.url)
    assert status == 1 and "outside the corpus" in err and not list(tmp_path.rglob("outside*"))
