"""Runs, saved games and studies name their players in full. Never regenerate the samples."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_games
from multimind.game import InputError, Phase, load_records
from multimind.play import Setup, Sitting, Study, withdraw
from multimind.play.heard import story_of
from multimind.play.host import Host
from multimind.play.lesson import lesson
from multimind.play.screen import screen
from multimind.play.server import RoomServer
from multimind.players import KINDS, Agent, BayesPlayer, full_name, make_player
from multimind.players.kinds import defaults
from multimind.reasoner import Config, Reasoner
from multimind.reasoner.checkpoint import read_tensors
from multimind.reasoner.resuming import load_state
from multimind.results import read_results
from multimind.results.parameters import are_recorded
from multimind.upgrades import retired_players, upgrade_setup

RETIRED = ["multimind-win", "hybrid", "multimind:checkpoint=league:budget=10"]  # in the samples


@pytest.fixture
def second(samples, tmp_path):
    return shutil.copytree(samples / "format-2", tmp_path / "stored")


@pytest.fixture
def retired(samples, tmp_path):
    return shutil.copytree(samples / "format-3" / "retired", tmp_path / "retired")


@pytest.fixture
def change_defaults(monkeypatch):
    """As a later release might."""

    def change():
        monkeypatch.setitem(BayesPlayer.__init__.__kwdefaults__, "noise", 0.9)
        monkeypatch.setitem(Agent.__init__.__kwdefaults__, "search", "greedy")
        monkeypatch.setitem(Agent.__init__.__kwdefaults__, "checkpoint", "selfplay")
        defaults.cache_clear()

    yield change
    monkeypatch.undo()
    defaults.cache_clear()


def play(kinds, games, out, **table):
    return list(play_games(Table(kinds, rounds=1, **table), games, out=out, progress=False))


def finish(sitting):
    while (view := sitting.view).phase is not Phase.OVER:
        if view.phase is Phase.NIGHT:
            sitting.act(view.options[-1])
        elif view.phase is Phase.DAY:
            sitting.say("I'm a villager.")
        else:
            sitting.vote(view.others[0])
    return sitting.record()


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_name_has_every_option_and_is_its_own_full_name(kind):
    name = full_name(kind, 7)
    made = make_player(name, np.random.default_rng(0))
    assert all(f":{option}=" in name for option in defaults(type(made)))
    assert full_name(name, 7) == name and "checkpoint=auto" not in name


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.name != ".lock"}


def test_a_run_of_format_2_goes_on_with_the_players_that_remain(second):
    folder = second / "planner-run"
    for file in folder.iterdir():
        file.write_text(file.read_text().replace("multimind-win:budget=20", "silent"))
    run = json.loads((folder / "run.json").read_text())
    del run["models"]["silent"]
    (folder / "run.json").write_text(json.dumps(run))
    old, others = list(load_records(folder / "games.jsonl")), ["silent", "bayes:noise=0.10"]
    planner = "multimind:checkpoint=counterfactual:consistent=false:budget=20"
    with pytest.raises(InputError, match="its gut is gut:lies=-1"):
        play([planner, *others, "gut:lies=1", "cloned"], 3, folder)
    with pytest.raises(InputError, match="its multimind:budget=20 is .*consistent=false"):
        play(["multimind:budget=20", *others, "gut", "cloned"], 3, folder)
    played = play([planner, *others, "gut", "cloned"], 3, folder)
    assert [g.statements for g in played[:2]] == [g.statements for g in old]
    stored = json.loads((folder / "run.json").read_text())
    assert stored["format"] == 3 and "checkpoint=counterfactual" in stored["full_names"][planner]


@pytest.mark.parametrize(
    "sample, reason",
    [
        ("format-2/planner-run", "the earlier multimind-win has been retired"),
        ("format-3/retired/run", "multimind-win .*; hybrid .*; multimind with the model insider"),
    ],
)
def test_a_run_with_a_retired_player_replays_and_is_not_extended(
    samples, tmp_path, run, sample, reason
):
    folder = shutil.copytree(samples / sample, tmp_path / "run")
    before, games = contents(folder), list(load_records(folder / "games.jsonl"))
    assert len(games) == 2 and all(game.replay().winners == game.winners for game in games)
    for kinds in (["multimind-win"] + ["bayes"] * 4, ["random"] * 3):
        with pytest.raises(InputError, match=f"cannot be extended: .*{reason}") as refused:
            play(kinds, 3, folder)
        assert "=" not in str(refused.value)
    players = ",".join(json.loads((folder / "run.json").read_text())["players"])
    status, _, err = run("arena", "--players", players, "--rounds", 1, "--out", folder)
    assert status == 1 and re.search(reason, err) and contents(folder) == before


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "name, successor",
    [
        ("multimind-win:checkpoint=selfplay:voting=bayes", "multimind-win"),
        ("Hybrid:shy=1", "generated"),
        ("multimind:reasoner=league-without-gut-2", "multimind"),
        ("bayes:listener=data/models/catcher-1.json", "bayes"),
        ("multimind:checkpoint={samples}/format-1/insider.safetensors", "multimind"),
        ("multimind:checkpoint=selfplay", None),
        ("multimind:checkpoint=mislaid/league.safetensors", None),
    ],
)
def test_who_is_retired_and_who_succeeds_them(samples, version, name, successor):
    setup = upgrade_setup({"opponents": [name.format(samples=samples), "bayes"]}, version)
    found = [each.successor for each in retired_players(setup["full_names"]).values()]
    assert found == ([successor] if successor else [])


@pytest.mark.parametrize(
    "name, cause",
    [
        ("hybrid", "unknown player 'hybrid': choose from .*generated"),
        ("multimind-win:voting=bayes", "has no option 'voting': it has .*voter"),
        ("multimind:checkpoint=league", "no checkpoint 'league'|model league has been retired"),
    ],
)
def test_a_retired_player_begins_nothing_new(tmp_path, name, cause):
    for begin in (
        lambda: play([name, "bayes", "bayes"], 1, tmp_path),
        lambda: Sitting(Setup([name, "bayes"]), tmp_path),
        lambda: Study([name, "bayes"]).claim(tmp_path),
    ):
        with pytest.raises(InputError, match=cause):
            begin()
    assert not contents(tmp_path)


def test_a_finished_game_with_retired_players_is_read_whole(retired):
    before, (stored,) = contents(retired), load_records(retired / "finished.jsonl")
    sitting = Sitting.resume(retired / "finished.game")
    assert sitting.record() == stored and contents(retired) == before
    shown, taught = screen(sitting), lesson(sitting)
    assert not shown["notices"]
    assert shown["reveal"]["deal"]["opponents"].startswith("multimind-win, generated, ")
    assert {stored.kinds[s["speaker"]] for s in taught["statements"] if s["theory"]} == {
        "multimind:budget=10"
    }
    for seat in map(stored.kinds.index, RETIRED):
        assert re.search(
            "retired, and what it considered was not kept$", taught["kinds"][seat]["about"]
        )
        assert [rows[seat] for rows in taught["beliefs"][1:]] == [m[seat] for m in stored.suspicion]


def test_successors_finish_a_game_and_keep_its_stories(retired):
    (stored,) = load_records(retired / "finished.jsonl")
    sitting = Sitting.resume(retired / "unfinished.game")
    talk, seats = sitting.view.statements, [stored.kinds.index(kind) for kind in RETIRED]
    assert talk == stored.statements[:7]
    for seat in seats[:2]:  # who have both lied
        assert sitting.players[seat].story == story_of(seat, talk) != sitting.game.view(seat).night
    notices = " ".join(screen(sitting)["notices"])
    assert "hybrid has been retired. Today's generated plays on" in notices
    assert "earlier multimind-win has been retired. Today's multimind-win plays on" in notices

    sitting.say(f"{stored.players[seats[1]]}, what are you?")
    assert "To answer" in sitting.view.statements[5 + seats[1]].text
    record = finish(sitting)
    for seat in seats[:2]:
        told = {said.report for said in record.statements[seat::5]}
        assert told <= {None, story_of(seat, talk), sitting.game.view(seat).night}
    for each in (sitting, Sitting.resume(sitting.path)):
        taught = lesson(each)
        turns = (n for n, said in enumerate(taught["statements"]) if said["theory"])
        plans = {(n % 5, n // 5 + 1) for n in turns if n % 5 in seats}
        assert plans == {(seats[0], 3), (seats[2], 2), (seats[2], 3)}
        assert "Today's generated played on" in taught["kinds"][seats[1]]["about"]
        assert each.record() == record and screen(each)["notices"]


def test_a_study_with_retired_players_finishes_its_games_and_begins_none(retired):
    host = Host(folder := retired / "study", study=Study.load(folder))

    def deal(code, returning):
        form = {"code": code, "agrees": True, "returning": returning}
        return host.reply({"ask": "deal", "form": form})

    [notice] = deal("P2", True)["game"]["notices"]
    assert "retired" in notice and not re.search("hybrid|generated|multimind", notice)
    assert finish(host.sitting).group == "P2"
    for refused in (deal("P1", True), deal("P2", True), deal("P3", False)):
        assert re.search("takes no new games: .*hybrid has been retired", refused["error"])
    assert {path.suffix for path in withdraw(folder, "P1")} == {".game", ".jsonl"}
    assert [game.group for path in folder.glob("*.jsonl") for game in load_records(path)] == ["P2"]


@pytest.mark.parametrize(
    "study, options, is_closed",
    [
        ("retired/study", [], True),
        ("retired/study", ["--study", "--players", "multimind-win,hybrid"], True),
        ("tanner", [], False),
    ],
)
def test_the_command_serves_a_stored_study(
    samples, tmp_path, run, monkeypatch, study, options, is_closed
):
    folder = shutil.copytree(samples / "format-3" / study, tmp_path / "study")
    monkeypatch.setattr(RoomServer, "serve_forever", lambda self: None)
    status, _, err = run("play", "--no-browser", "--out", folder, *options)
    assert status == 0 and ("takes no new games" in err) == is_closed


def test_results_that_name_retired_players_open_and_are_not_taken_for_todays(retired):
    rows, about = read_results(retired / "results")
    assert len(rows) == 3 and about["parameters"]["opponents"] == "hybrid"
    about["parameters"]["kind"] = "multimind-win"
    about["full_names"] = {"multimind-win": about["full_names"]["multimind-win:wary=false"]}
    (retired / "results.json").write_text(json.dumps(about | {"format": 1}))
    for each in (about, read_results(retired / "results")[1]):
        assert "voting=plan" in each["full_names"]["multimind-win"]
        assert not are_recorded(about["parameters"], each)


def test_what_is_stored_goes_on_with_a_deck_that_a_new_table_would_refuse(samples, tmp_path):
    folder = shutil.copytree(samples / "format-3" / "tanner", tmp_path / "study")
    for sitting in (
        Sitting.resume(*folder.glob("*.game")),
        Sitting(Study.load(folder).setup("P2")),
    ):
        assert "tanner" in sitting.view.deck and "cloned" in finish(sitting).kinds
    games = list(load_records(folder / "run" / "games.jsonl"))
    assert len(games) == 2 and all(game.replay().winners == game.winners for game in games)


def test_new_games_with_a_tanner_are_not_mixed_with_those_that_played_it_to_lose(tmp_path):
    table = {"rules": "official", "deck": ["werewolf", "tanner", "villager"]}
    play(["bayes"] * 3, 1, tmp_path, **table)
    assert len(play(["bayes"] * 3, 2, tmp_path, **table)) == 2
    stored = json.loads((tmp_path / "run.json").read_text())
    del stored["release"]
    (tmp_path / "run.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match="Tanner was played to lose"):
        play(["bayes"] * 3, 3, tmp_path, **table)


def test_the_advice_for_a_run_of_format_1_extends_it(samples, tmp_path):
    folder = shutil.copytree(samples / "format-1" / "planner-run", tmp_path / "run")
    with pytest.raises(InputError, match="To extend it.* by those full names") as refused:
        play(["multimind:budget=20", *["bayes"] * 4], 3, folder)
    name = re.search(r" is (\S+)\)", str(refused.value))[1]
    assert len(play([name, *["bayes"] * 4], 3, folder)) == 3


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its hash is of Python 3.11's bytecode")
@pytest.mark.parametrize("version, as_then", [(2, ":consistent=false"), (3, "")])
def test_a_run_with_your_own_parts_goes_on(samples, tmp_path, monkeypatch, version, as_then):
    monkeypatch.chdir(shutil.copytree(samples / f"format-{version}" / "own-run", tmp_path / "run"))
    kinds = ["mine.py:Mine:budget=5", "multimind:reasoner=mine.py:even:budget=5"]
    kinds = [*(kind + as_then for kind in kinds), "random"]
    with pytest.raises(
        InputError, match="its mine.py:Mine:budget=5 is .*checkpoint=tables"
    ) as told:
        play(kinds, 2, ".")
    kinds[0] = re.search(r" is (\S+)\)", str(told.value))[1]
    assert len(play(kinds, 2, ".")) == 2
    Path("mine.py").write_text(Path("mine.py").read_text().replace("[0]", "[1]"))
    with pytest.raises(InputError, match="another run"):
        play(kinds, 3, ".")


def test_a_game_and_a_study_of_format_2_keep_their_agents(second, change_defaults):
    change_defaults()
    (finished,) = load_records(second / "planner-finished.jsonl")
    sitting = Sitting.resume(second / "planner.game")
    heard = sitting.view.statements
    assert heard and finish(sitting).statements[: len(heard)] == finished.statements[: len(heard)]
    assert [sitting.kinds[seat] for seat in sitting.retired] == ["multimind-win:budget=20"]
    assert sitting.players[sitting.kinds.index("bayes")].noise == 0
    names = (study := Study().claim(second)).full_names
    assert not study.replies and "multimind-win has been retired" in study.why_closed
    assert "search=mcts" in names["multimind"] and "checkpoint=tomnet" in names["multimind-win"]


def test_what_is_stored_in_format_3_goes_on(samples, tmp_path):
    folder = shutil.copytree(samples / "format-3", tmp_path / "stored")
    (finished,) = load_records(folder / "finished.jsonl")
    record = finish(Sitting.resume(folder / "asked.game"))
    assert (record.statements, record.votes) == (finished.statements, finished.votes)
    assert any(said.asks for said in record.statements) and Study.load(folder).replies
    assert len(play(["script", "bayes", "gut"], 2, folder / "run")) == 2
    rows, about = read_results(folder / "results")
    assert about["format"] == 2 and len(rows) > 1


def test_a_change_of_default_needs_no_upgrade(tmp_path, change_defaults):
    kinds = ["multimind:budget=9", "bayes", "bayes", "bayes", "bayes"]
    setup, whole = Setup(kinds[:4], seed=1, rounds=2), play(kinds, 3, None)
    play(kinds, 2, tmp_path / "run")
    wanted, begun = finish(Sitting(setup)), Sitting(setup, tmp_path / "games")
    Study(kinds[:4]).claim(tmp_path / "study")
    change_defaults()
    assert finish(Sitting(setup)).statements != wanted.statements
    assert finish(Sitting.resume(begun.path)).statements == wanted.statements
    assert Study.load(tmp_path / "study").setup("a").full_names == begun.setup.full_names
    with pytest.raises(InputError, match="its bayes is bayes:noise=0.0"):
        play(kinds, 3, tmp_path / "run")
    names = json.loads((tmp_path / "run" / "run.json").read_text())["full_names"]
    resumed = play([names[kind] for kind in kinds], 3, tmp_path / "run")
    assert [game.statements for game in resumed] == [game.statements for game in whole]
    assert len({kind for game in resumed for kind in game.kinds}) == 2


@pytest.mark.parametrize("text", ['{"lr": 0.1}', '{"format": 1, "lr": 0.1}', "[1]", "notes"])
def test_a_run_json_that_is_not_ours_is_left_alone(tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match="not the settings of a run"):
        play(["random"] * 3, 1, tmp_path)
    assert (tmp_path / "run.json").read_text() == text


def test_a_stopped_training_opens(second):
    model = Reasoner(Config(width=4, layers=1, heads=1, window=32))
    tensors, header = read_tensors(path := second / "reasoner.state")
    optimiser = torch.optim.AdamW(model.parameters())
    assert load_state(path, model, optimiser, header.get("run"))[0][-1]["epoch"] == 1
    for key, weights in model.state_dict().items():
        assert (weights == tensors.get(key, tensors.get(f"now/{key}"))).all()
    assert len(optimiser.state) == len(list(model.parameters()))
