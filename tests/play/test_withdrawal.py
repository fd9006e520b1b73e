"""After `withdraw`, no byte under the folder holds the participant's words. All else is kept."""

import gzip
import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from multimind.game import InputError, Phase
from multimind.llm import Client, example
from multimind.play import Sitting, Study, withdraw
from multimind.play.sitting import DeletedGame

WORDS = {"P7": "My marmalade cat sleeps at Zoé's café.", "P1": "Our zeppelin is late once again."}


def played(folder, code, llm=None, until=Phase.OVER):
    study = Study(["react" if llm else "bayes", "bayes"], rounds=2).claim(folder)
    sitting = Sitting(study.setup(code), folder, llm)
    while (view := sitting.view).phase is not until:
        if view.phase is Phase.NIGHT:
            sitting.act(view.options[0])
        elif view.phase is Phase.DAY:
            sitting.say(WORDS[code])
        else:
            sitting.vote(view.others[0])
    return sitting


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holding(folder, word):
    return {path.name for path, data in contents(folder).items() if word.encode() in data}


@pytest.fixture
def quoting(server):
    """A model whose private thoughts quote the person, at more than a page's length."""

    def script(request):
        answer = example(request["schema"], random.Random(0))
        heard = [word for word in ("marmalade", "zeppelin") if word in request["prompt"]]
        return json.dumps(answer | {"thought": f"They said {heard}. " * 300})

    server.script = script
    return server


@pytest.mark.parametrize("table", ["running", "closed", "killed"])
def test_an_llms_replies_go_with_the_game_and_other_peoples_stay(quoting, tmp_path, table):
    folder = tmp_path / "study"
    with Client("m", cache=folder / "replies.sqlite") as llm:
        played(folder, "P7", llm)
        other, spent = played(folder, "P1", llm), llm.ledger.spent
        assert "replies.sqlite-wal" in holding(folder, "marmalade")
        if table == "killed":
            folder = shutil.copytree(folder, tmp_path / "as a kill leaves it")
        elif table == "closed":
            llm.ledger.close()
        withdraw(folder, "p7")
        assert holding(folder, "marmalade") == set()
    with Client("m", cache=folder / "replies.sqlite") as llm:
        assert Sitting.resume(folder / other.path.name, llm).record() == other.record()
        assert llm.ledger.spent == spent


def test_a_reply_that_arrives_after_the_withdrawal_is_not_kept(quoting, tmp_path):
    def withdrawing(request, quote=quoting.script):
        withdraw(tmp_path, "p7")
        return quote(request)

    with Client("m", cache=tmp_path / "replies.sqlite") as llm:
        sitting, quoting.script = played(tmp_path, "P7", llm, Phase.VOTE), withdrawing
        with pytest.raises(DeletedGame):
            sitting.vote(sitting.view.others[0])
        assert holding(tmp_path, "marmalade") == set()


def test_a_released_cache_is_emptied_but_not_a_runs_or_another_database(samples, tmp_path):
    def replies(path):
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT * FROM replies").fetchall()

    played(tmp_path, "P7")
    run = shutil.copytree(samples / "llm-run", tmp_path / "run")
    cache = shutil.copy(samples / "format-1/replies.sqlite", tmp_path)
    with closing(sqlite3.connect(cache)) as db, db:
        db.execute("UPDATE replies SET text = 'marmalade'")
    with closing(sqlite3.connect(tmp_path / "survey.sqlite")) as db, db:
        db.execute("CREATE TABLE replies AS SELECT 'yes'")
    kept = [replies(run / "replies.sqlite"), [("yes",)]]
    assert holding(tmp_path, "marmalade") > {"replies.sqlite"} and kept[0]
    withdraw(tmp_path, "p7")
    assert holding(tmp_path, "marmalade") == set()
    assert [replies(run / "replies.sqlite"), replies(tmp_path / "survey.sqlite")] == kept


DAMAGE = {
    "cut short": lambda data: data[: data.index(b"marmalade") + 12],
    "with no beginning": lambda data: data[300:],
    "of a later release": lambda data: data.replace(b'"format": 3', b'"format": 99'),
    "not UTF-8": lambda data: b"\xff" + data,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("suffix", [".game", ".jsonl", ".game.part", ".jsonl.part"])
def test_damaged_and_half_written_files_go_and_other_peoples_stay(tmp_path, damage, suffix):
    def spoil(game):
        whole = game.with_suffix(suffix.removesuffix(".part")).read_bytes()
        game.with_suffix(suffix).write_bytes(damage(whole.replace(b"zeppelin", b"marmalade")))
        game.with_name(f"{game.stem}-3-2.webm").write_bytes(b"a recording")

    spoil(played(tmp_path, "P1").path)
    kept = contents(tmp_path)
    spoil(played(tmp_path, "P7").path)
    withdraw(tmp_path, "p7")
    assert contents(tmp_path) == kept


def test_a_damaged_game_is_found_alone_and_under_another_name(tmp_path):
    game = played(tmp_path, "P7", until=Phase.VOTE).path
    (renamed := game.rename(tmp_path / "monday.game")).write_bytes(renamed.read_bytes()[:-9])
    assert withdraw(tmp_path, "p7") == [renamed]


COPIES = {
    "talk.csv": lambda game: f'Ann,"{WORDS["P7"]}"'.encode("utf-16"),
    "page.html": lambda game: json.dumps(WORDS["P7"]).encode(),
    "games.jsonl.gz": lambda game: gzip.compress(game.read_bytes()),
    "nameless.game": lambda game: b'"text": "Hm, marmalade."}',
    "all.jsonl": lambda game: b'{"statements":[],"group":"P1"}\n' + game.read_bytes()[:60],
}


@pytest.mark.parametrize("name", [*COPIES, "gathered.zip"])
def test_any_other_file_with_their_words_is_named_and_nothing_is_deleted(tmp_path, name):
    game = played(folder := tmp_path / "study", "P7").path
    if name in COPIES:
        (folder / name).write_bytes(COPIES[name](game))
    else:
        shutil.move(shutil.make_archive(tmp_path / "gathered", "zip", folder), folder)
    before = contents(folder)
    with pytest.raises(InputError, match=f"(?s){name}.*Nothing was deleted"):
        withdraw(folder, "p7")
    assert contents(folder) == before


def test_a_damaged_cache_is_named(run, tmp_path):
    played(tmp_path, "P7")
    (tmp_path / "replies.sqlite").write_bytes(b"marmalade" * 100)
    status, _, err = run("withdraw", tmp_path, "p7")
    assert status == 1 and "replies.sqlite cannot be searched" in err


def test_play_closes_its_cache(run, server, tmp_path, monkeypatch):
    clients = []
    monkeypatch.setattr(
        "multimind.commands.running._serve", lambda table, *_, **__: clients.append(table.host.llm)
    )
    run("play", "--players", "react,bayes", "--llm-model", "m", "--out", tmp_path)
    assert clients and [path.name for path in tmp_path.iterdir()] == ["replies.sqlite"]
