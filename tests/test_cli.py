import json
import shutil
import subprocess
import sys

import pytest

from multimind.corpora import read_games


def test_arena_writes_games_that_every_command_reads(run, tmp_path):
    players = "multimind:budget=10,bayes,bayes,cloned,random"
    command = ("arena", "--players", players, "--games", 3, "--out", tmp_path, "--json")
    status, rows, _ = run(*command)
    keys = ["player", "seats", "wins", "win_rate", "low", "high", "votes_received", "fallbacks"]
    assert status == 0 and list(rows[0]) == keys and [r["seats"] for r in rows] == [3, 6, 3, 3]
    assert run(*command)[1] == rows
    for name, lines in [("replay", 3), ("predict", 3), ("perceive", 45)]:
        status, rows, _ = run(name, tmp_path, "--json")
        assert (status, len(rows)) == (0, lines)


def test_replay_works_from_the_moves_and_warns_of_a_disagreement(run, log, tmp_path):
    log["evaluation"]["winner"] = "Team Werewolf"
    (tmp_path / "game.json").write_text(json.dumps(log))
    status, (row,), err = run("replay", tmp_path / "game.json", "--json")
    assert status == 0 and "the file says werewolf won" in err
    assert row.pop("final_roles")["player3"] == "Werewolf"
    assert row == {"game": "game", "dead": ["player3"], "winners": ["village"], "draw": False}


def test_replay_follows_the_rules_that_a_record_names_unless_asked_for_others(run, tmp_path):
    players = "random,random,random,random,random"
    run("arena", "--players", players, "--games", 60, "--rules", "official", "--out", tmp_path)
    status, rows, err = run("replay", tmp_path, "--json")
    assert (status, err) == (0, "")
    assert [row["winners"] for row in rows] == [list(g.winners) for g in read_games(tmp_path)]
    _, by_the_paper, err = run("replay", tmp_path, "--json", "--rules", "paper")
    assert by_the_paper != rows and "by the paper rules" in err


def test_a_transcript_has_no_result_but_has_a_page(run, transcript, tmp_path):
    status, _, err = run("replay", transcript)
    assert status == 1 and "not every vote is known" in err
    assert run("replay", transcript, "--html", tmp_path / "a.html")[0] == 0
    assert "I agree with Dee." in (tmp_path / "a.html").read_text("utf-8")
    before = transcript.read_bytes()
    assert run("replay", transcript, "--html", transcript)[0] == 1
    assert transcript.read_bytes() == before


def test_a_broken_file_is_named_and_the_rest_is_read(run, transcript, samples, tmp_path):
    shutil.copy(samples / "log.json", tmp_path)
    (tmp_path / "broken.json").write_text('{"messages": [')
    status, rows, err = run("predict", tmp_path, "--json")
    assert status == 1 and "broken.json" in err and [r["game"] for r in rows] == ["class", "log"]
    assert list(rows[0]["votes"]["Ann"]) == ["Bo", "Zoé", "Dee"]
    assert sum(rows[0]["votes"]["Ann"].values()) == pytest.approx(1)


def test_perceive_takes_a_single_line(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("Ann: I am the Seer.")
    status, (row,), _ = run("perceive", path, "--json")
    assert status == 0 and row["acts"] == [{"action": "point_as_seer", "target": "Ann"}]
    assert (row["file"], row["face"], row["identity_declaration"]) == (str(path), None, True)


def test_players_cannot_send_the_terminal_control_codes(run, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "Ann: \x1b[2Jgone\x07\nBo: I am the Seer, and I looked at Ann."
    )
    assert "Ann:  [2Jgone" in run("perceive", path)[1]


def test_plan_lowers_suspicion(run, transcript, samples):
    status, (row,), _ = run("plan", transcript, "--speaker", "bo", "--json")
    before, after = (sum(row[f"suspicion_{when}"].values()) for when in ("before", "after"))
    assert status == 0 and row["acts"] and row["text"] and after < before
    assert row["reward"] == pytest.approx(-after, abs=1e-5)
    for source in (
        [transcript, "--speaker=Bo", "--card=Robber"],
        [samples / "log.json", "--speaker=player2"],
    ):
        (row,) = run("plan", *source, "--objective", "win", "--after", 2, "--json")[1]
        assert 0 <= row["reward_if_silent"] <= row["reward"] <= 1


def test_bench_compares_like_with_like(run):
    rows = {row["case"]: row for row in run("bench", "--budget", 4, "--repeats", 1, "--json")[1]}
    assert list(rows) == ["baseline", "paper", "paper-rollouts", "default"]
    assert {row["evaluations"] for row in rows.values()} == {4}
    assert rows["baseline"]["parameters"] == rows["paper"]["parameters"] == 25_381_913


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("predict nowhere.txt", "nowhere.txt: no such file"),
        ("predict FILE --game other", "no game has the id"),
        ("predict FILE --checkpoint nothing", "no checkpoint"),
        ("plan FILE --speaker Eve", "not one of the players"),
        ("plan FILE --speaker Bo --objective win", "--card"),
        ("plan FILE --speaker Bo --after 99", "past its 6"),
        ("arena --players bayes,bayes", "3 to 10"),
        ("arena --players bayes,bayes,oracle", "unknown player"),
        ("arena --players bayes,bayes,bayes --out FILE", "class.txt"),
        ("book trainig", "unknown chapter"),
        ("book training -p n_game 5", "did you mean n_games"),
        ("book training -p n_games many", "whole number"),
        ("book --profile huge", "unknown profile"),
        ("data fetch imdb", "unknown corpus"),
    ],
)
def test_a_mistake_gets_one_message(run, transcript, arguments, cause):
    status, _, err = run(*(transcript if word == "FILE" else word for word in arguments.split()))
    assert status == 1 and cause in err and len(err.splitlines()) == 1


def test_the_game_and_the_readers_load_no_torch(samples):
    script = "import sys; from multimind.cli import main; main(sys.argv[1:]); "
    script += "assert 'torch' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", script, "replay", samples / "log.json"])
    assert done.returncode == 0
