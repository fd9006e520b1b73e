import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from multimind.corpora import corpus_folder

BODY = json.dumps({"padding": "x" * 2000}).encode()
DATASET = [
    "Youtube/split/train.json",
    "Youtube/videos/clip.json",
    "Youtube/vote_outcome_youtube_released/A #1.json",
]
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
CHECKSUM = hashlib.sha1(b"blob %d\0" % len(BODY) + BODY).hexdigest()
EPISODES = [f"dataset_process/gpt4_dataset/episode_{n:03}.json" for n in range(1, 121)]


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        publisher, path = self.server, unquote(self.path)
        publisher.asked.append(path)
        status, body = publisher.statuses.pop() if publisher.statuses else 200, publisher.body
        publisher.keys.append(self.headers["Authorization"])
        if "/revision/" in path:  # the last file is kept in Git LFS
            files = [{"rfilename": p, "blobId": CHECKSUM, "size": 2015} for p in publisher.dataset]
            lfs = {"sha256": hashlib.sha256(BODY).hexdigest(), "size": 2015, "pointerSize": 130}
            files[-1] |= {"blobId": "0" * 40, "lfs": lfs}
            commit = publisher.commit if "/main?" in path else "c0ffee"
            body = json.dumps({"id": "a/b", "sha": commit, "siblings": files}).encode()
        elif "/git/trees/" in path:
            tree = [{"path": p, "sha": CHECKSUM, "size": 700_000} for p in REPOSITORY + EPISODES]
            body = json.dumps({"tree": tree, "truncated": publisher.truncates}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if publisher.cuts and publisher.cuts in path else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "data"))
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as publisher:
        publisher.asked, publisher.cuts, publisher.body, publisher.keys = [], None, BODY, []
        publisher.dataset = list(DATASET)
        publisher.truncates, publisher.statuses, publisher.commit = False, [], "c0ffee"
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
    assert len(publisher.asked) == 1 + 118
    assert (corpus_folder("onuw-gpt4") / "episode_003.json").read_bytes() == BODY


def test_a_login_page_is_not_taken_for_a_game(publisher, run):
    publisher.body = b"<html>Please sign in</html>"
    status, _, err = run("data", "fetch", "onuw-gpt4", "--mirror", publisher.url)
    assert status == 1 and "not JSON" in err
    status, _, err = run("data", "fetch", "mafiascope", "--mirror", publisher.url)
    assert status == 1 and "a web page" in err


def test_a_listing_cannot_write_outside_the_corpus(publisher, run, tmp_path):
    publisher.dataset = ["Youtube/split/../../../../outside.json"]
    status, _, err = run("data", "fetch", "werewolf-among-us", "--mirror", publisher.url)
    assert status == 1 and "outside the corpus" in err and not list(tmp_path.rglob("outside*"))


def test_a_busy_host_is_asked_again(publisher, run):
    publisher.statuses = [429, 200, 503, 429]
    assert run("data", "fetch", "llmafia", "--mirror", publisher.url)[0] == 0
    assert len(publisher.asked) == 1 + 3 + 3


@pytest.mark.parametrize("name", ["onuw-gpt4", "werewolf-among-us"])
def test_a_changed_file_is_not_kept(publisher, run, tmp_path, name):
    publisher.body = BODY.replace(b"x", b"y", 1)
    status, _, err = run("data", "fetch", name, "--mirror", publisher.url)
    assert status == 1 and "checksum" in err and not list(tmp_path.rglob("*.json"))


def test_a_download_keeps_to_the_commit_that_it_began_with(publisher, run):
    publisher.cuts = "A #1"
    assert run("data", "fetch", "werewolf-among-us", "--mirror", publisher.url)[0] == 1
    publisher.cuts, publisher.commit, publisher.asked = None, "newer", []
    assert run("data", "fetch", "werewolf-among-us", "--mirror", publisher.url)[0] == 0
    assert len(publisher.asked) == 2 and all("/c0ffee" in path for path in publisher.asked)


def test_a_mirror_with_only_the_files_still_serves(publisher, run):
    publisher.statuses = [404]
    status, _, err = run("data", "fetch", "onuw-gpt4", "--mirror", publisher.url)
    assert status == 0 and "cannot be checked" in err and len(publisher.asked) == 1 + 120


def test_the_size_is_said_and_files_get_the_usual_permissions(publisher, run, tmp_path):
    _, out, err = run("data", "fetch", "mafiascope", "--mirror", publisher.url)
    assert "363 MB" in out and "mafiascope is 1.4 MB, in 2 files" in err
    (plain := tmp_path / "plain").touch()
    assert (corpus_folder("mafiascope") / REPOSITORY[3]).stat().st_mode == plain.stat().st_mode


def test_a_mirror_is_not_sent_the_users_token(publisher, run, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    assert run("data", "fetch", "werewolf-among-us", "--mirror", publisher.url)[0] == 0
    assert publisher.keys == [None] * 3


@pytest.mark.parametrize("name", ["llmafia", "werewolf-among-us"])
def test_a_refusal_or_no_host_is_one_message(publisher, run, name):
    publisher.statuses = [403]
    status, _, err = run("data", "fetch", name, "--mirror", publisher.url)
    assert status == 1 and "403" in err and len(publisher.asked) == 1
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{ours.getsockname()[1]}"
        status, _, err = run("data", "fetch", name, "--mirror", mirror)
    assert status == 1 and err.startswith(f"error: {mirror}") and err.count("\n") == 1
