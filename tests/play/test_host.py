"""What the page is told, and what it may ask for."""

import gc
import json
import shutil
import tracemalloc
from itertools import count, islice
from threading import Thread

import numpy as np
import pytest
import requests

from multimind.book.serving import site_server
from multimind.cli import main
from multimind.corpora import read_games
from multimind.game import Act, Action, InputError, Role, save_records
from multimind.llm import Client
from multimind.play import Room, Setup, Sitting, Study, withdraw
from multimind.play.conversation import TALKERS
from multimind.play.host import MOST_OPEN, Host
from multimind.play.phrases import meaning
from multimind.play.server import RoomServer
from multimind.play.words import KINDS
from multimind.reasoner import belief_model


def ask(host, **request):
    return json.loads(host.answer(json.dumps(request)))


def move(host, game, **details):
    details = details or {"choice": (game["choices"] or [{"value": 0}])[0]["value"], "text": "Hm."}
    return ask(host, ask="move", game=game["id"], step=game["step"], **details)


def until(host, game, phase):
    while game["phase"] != phase:
        game = move(host, game)["game"]
    return game


def dealt(host, **form):
    return ask(host, ask="deal", form=form)["game"]


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path, opponents=["bayes", "cloned", "multimind-win", "random"])


def test_the_page_is_the_same_whatever_the_hidden_cards_are(tmp_path):
    """Every reply, in games that look the same from the person's seat."""

    def replies(seed):
        sitting = Sitting(Setup(["silent"] * 4, seed=seed, rounds=1, emotions=False, guided=True))
        if sitting.seat or sitting.view.card is not Role.VILLAGER:
            return None
        host, sitting.id, told = Host(tmp_path), "game", []
        game = ask(host, ask="open", game=host.keep(sitting).name)["game"]
        while game["phase"] != "over":
            told += [game, ask(host, ask="lesson", game="game")]
            game = move(host, game)["game"]
        return json.dumps(told), sitting.record().final

    told, cards = zip(*islice(filter(None, map(replies, count())), 3), strict=True)
    assert len(set(told)) == 1 and len(set(cards)) == 3


def test_a_correction_is_what_the_table_hears_and_a_double_click_says_it_once(host):
    game = until(host, dealt(host, seed=5), "day")
    doubt = Act(Action.OPPOSE, host.sitting.view.others[0])
    said = {"text": "I'm the Seer.", "story": None, "added": [doubt], "face": "fear"}
    (shown,) = ask(host, ask="understand", game=game["id"], **said)["meaning"]
    assert shown["act"] == list(doubt)
    assert "error" not in move(host, game, **said)
    assert "another window" in move(host, game, **said)["error"]
    (mine,) = (s for s in host.sitting.view.statements if s.speaker == host.sitting.seat)
    assert (mine.text, mine.acts, mine.report, mine.face) == (said["text"], (doubt,), None, "fear")


@pytest.mark.parametrize(
    "said, cause",
    [
        ({"text": " \n"}, "nothing to say"),
        ({"text": "x" * 20_001}, "past the limit"),
        ({"text": "Hi", "added": [["oppose", 9]]}, "no seat 9"),
        ({"text": "Hi", "suspicion": [1]}, "each seat a weight"),
    ],
)
def test_a_mistake_does_not_spend_the_turn(host, said, cause):
    game = until(host, dealt(host, seed=5), "day")
    assert cause in move(host, game, **said)["error"]
    assert ask(host, ask="open", game=game["id"])["game"] == game
    assert move(host, game, silent=True)["game"]["round"] == 2


@pytest.mark.parametrize(
    "form, cause",
    [
        ({"rounds": "many"}, "rounds must be"),
        ({"seed": "-1"}, "seed must be"),
        ({"name": "Werewolf"}, "would mishear the name"),
        ({"name": " you"}, "would mishear the name"),
        ({"opponents": "bayes"}, "3 to 10 players"),
        ({"opponents": "bayes, nobody"}, "unknown player"),
        ({"opponents": "bayes, react"}, "LLM"),
        ({"card": "tanner", "deck": "werewolf,seer,robber,villager,villager"}, "no Tanner"),
    ],
)
def test_a_wrong_form_is_named_and_saves_nothing(host, form, cause):
    assert cause in ask(host, ask="deal", form=form)["error"]
    assert not list(host.folder.iterdir())


def test_a_saved_game_is_offered_in_words_and_goes_on(host, samples):
    game = until(host, dealt(host, card="Werewolf", rounds=2), "vote")
    (host.folder / "broken.game").write_text("{")
    for old in samples.glob("format-1/**/*.game"):
        shutil.copy(old, host.folder / "released.game")
    again = Host(host.folder)
    offered = {each["id"]: each["about"] for each in ask(again, ask="lobby")["lobby"]["saved"]}
    assert offered[game["id"]] == "As a Werewolf, 5 players, at the vote"
    assert ask(again, ask="open", game=game["id"])["game"] == game
    assert "cut short" in ask(again, ask="open", game="broken")["error"]
    assert "no longer" in ask(again, ask="open", game="../broken")["error"]
    old = until(again, ask(again, ask="open", game="released")["game"], "over")
    assert old["reveal"]["why"] and (host.folder / "released.jsonl").exists()


def test_the_lesson_is_the_records(host):
    game = until(host, dealt(host, seed=3), "over")
    lesson, record = ask(host, ask="lesson", game=game["id"])["lesson"], host.sitting.record()
    second, bayes = 5 + game["seat"], record.kinds.index("bayes")
    for heard in (second, second + 1):
        assert lesson["beliefs"][heard][bayes] == list(record.suspicion[heard - 1][bayes])
    assert lesson["kinds"][record.kinds.index("cloned")]["measure"] == "vote"
    assert "no row below" in lesson["kinds"][record.kinds.index("random")]["about"]
    assert lesson["beliefs"][-1][record.kinds.index("random")] is None
    assert [said["text"] for said in lesson["statements"]] == [s.text for s in record.statements]
    planned = [said["speaker"] for said in lesson["statements"] if said["theory"]]
    assert planned == [record.kinds.index("multimind-win")] * 3
    assert all(
        0 <= said["instead"]["chance"] <= 1 for said in lesson["statements"][game["seat"] :: 5]
    )


def test_the_lesson_has_each_planners_theory_and_a_row_and_a_why_for_every_kind(tmp_path):
    host = Host(tmp_path, opponents=[kind for kind in KINDS if kind in TALKERS - {"script"}])
    game = until(host, dealt(host, seed=3, rounds=1), "over")
    lesson, record = ask(host, ask="lesson", game=game["id"])["lesson"], host.sitting.record()
    for seat in host.sitting.view.others:
        assert all(sum(B[seat]) == pytest.approx(1, abs=0.01) for B in lesson["beliefs"])
        name = "you" if record.votes[seat] == game["seat"] else record.players[record.votes[seat]]
        assert f" {name}" in lesson["votes"][seat]
    assert "It expected you to vote for" in lesson["votes"][record.kinds.index("multimind-win")]
    for kind in ("multimind", "multimind-win"):
        seat = record.kinds.index(kind)
        options = lesson["statements"][seat]["theory"]["options"]
        said = meaning(record.statements[seat], record.players)
        assert options[0]["label"] == "; ".join(part["label"] for part in said)
        assert len({option["label"] for option in options}) == len(options) > 1
    seat, model = record.kinds.index("multimind"), belief_model("foresight-tables")
    theory, talk = lesson["statements"][seat]["theory"], record.statements
    shown = [theory["thought"], theory["options"][0]["expected"]]
    np.testing.assert_allclose(shown, model.beliefs([talk[:seat], talk[: seat + 1]], 10), atol=1e-3)


@pytest.mark.parametrize("seats", [3, 5, 10])
def test_every_card_that_is_offered_can_be_dealt(tmp_path, seats):
    host = Host(tmp_path, opponents=["random"] * (seats - 1))
    for card in Role:
        assert dealt(host, card=card, rounds=0, rules="paper")["card"] == card


@pytest.mark.parametrize("seats", [5, 10])
@pytest.mark.parametrize("card", ["tanner", "minion", "hunter"])
def test_bayes_stands_in_for_a_usual_opponent_that_cannot_play_the_card(tmp_path, card, seats):
    host = Host(tmp_path)
    usual = ask(host, ask="lobby")["lobby"]["form"]["usual"][: seats - 1]
    game = dealt(host, card=card, rounds=0, opponents=", ".join(usual))
    unable = {"tanner": ["cloned", "gut", "sleuth", "partisan"], "minion": ["cloned"], "hunter": []}
    assert host.sitting.setup.opponents == ["bayes" if k in unable[card] else k for k in usual]
    assert game["card"] == card and game["notices"] == [
        f"{kind} cannot play the {card.title()}, so bayes takes its place."
        for kind in unable[card]
        if kind in usual
    ]
    assert ask(host, ask="lobby")["lobby"]["form"]["opponents"] == ", ".join(usual)


def test_an_opponent_or_a_deck_of_your_own_choice_is_not_changed(host):
    deck = "werewolf, werewolf, tanner, seer, robber, villager"
    for kind, form in {"gut": {"card": "tanner"}, "cloned": {"deck": deck}}.items():
        form |= {"opponents": f"{kind}, bayes", "rules": "official"}
        assert f"{kind} cannot play the Tanner" in ask(host, ask="deal", form=form)["error"]
    assert not list(host.folder.iterdir())


def test_a_games_seed_is_told_at_its_end_and_deals_it_again(host):
    first = until(host, dealt(host, card="tanner", rounds=1), "over")
    again = until(host, dealt(host, **first["reveal"]["deal"]), "over")
    assert again["reveal"] == first["reveal"] and again["id"] != first["id"]


def test_a_claim_that_is_struck_out_leaves_room_for_another(host):
    game, text = until(host, dealt(host, seed=5), "day"), "I'm the Seer."
    for more, heard in [("", []), (" I mean, I am a Villager.", ["claims Villager"])]:
        reply = ask(host, ask="understand", game=game["id"], text=text + more, unclaimed=text)
        assert [part["label"] for part in reply["meaning"]] == heard


def test_a_study_needs_consent_keeps_the_sliders_and_hides_the_kinds(tmp_path):
    host = Host(tmp_path, study=Study(["cloned", "silent"], rounds=1))
    assert "agree" in ask(host, ask="deal", guided=True, form={"code": "p7"})["error"]
    game = until(host, dealt(host, code=" p 7", agrees=True), "vote")
    assert dealt(host, code="P7", agrees=True, returning=True) == game
    end = move(host, game, choice=-1, suspicion=[1, 1, 2])
    told = json.dumps([end, ask(host, ask="lesson", game=game["id"]), ask(host, ask="lobby")])
    assert end["game"]["reveal"]["why"] and "cloned" not in told and "P7" not in told
    (record,) = read_games(tmp_path)
    assert record.group == "P7" and record.suspicion[-1][game["seat"]] == (0.25, 0.25, 0.5)
    assert ask(Host(tmp_path), ask="lobby")["lobby"]["saved"] == []
    with pytest.raises(InputError, match="keeps no recordings"):
        Room(tmp_path, study=host.study, keep_recordings=True)


@pytest.fixture
def study(tmp_path):
    return Host(tmp_path, study=Study(["cloned", "silent"], rounds=2))


@pytest.mark.parametrize("phase", ["day", "vote", "over"])
def test_a_withdrawn_game_is_gone_for_good(study, phase):
    other = until(study, dealt(study, code="p1", agrees=True), "over")
    kept = set(study.folder.iterdir())
    game = until(study, dealt(study, code="p7", agrees=True), phase)
    held = study.sitting
    assert len(withdraw(study.folder, " P7")) == 1 + (phase == "over")
    for reply in (ask(study, ask="open", game=game["id"]), move(study, game)):
        assert reply == {"error": "that game is no longer among the saved ones"}
    with pytest.raises(InputError, match="no longer"):
        held.vote(held.view.others[0]) if phase == "vote" else held.say("Hm.")
    assert set(study.folder.iterdir()) == kept and study.sitting is None
    assert ask(study, ask="open", game=other["id"])["game"] == other
    with pytest.raises(InputError, match="no game with the code P7"):
        withdraw(study.folder, "p7")


def test_a_withdrawal_reaches_copies_and_spares_other_peoples_games(study, tmp_path_factory):
    for code in ("p1", "p7"):
        until(study, dealt(study, code=code, agrees=True), "over")
    gathered = tmp_path_factory.mktemp("gathered")
    for computer in "ab":
        shutil.copytree(study.folder, gathered / computer)
    save_records(read_games(study.folder), gathered / "all.jsonl")
    with pytest.raises(InputError, match="all.jsonl has other people's games"):
        withdraw(gathered, "p7")
    (gathered / "all.jsonl").unlink()
    assert len(withdraw(gathered, "p7")) == 4
    assert not any("P7" in file.read_text("utf-8") for file in gathered.glob("*/*"))
    assert {game.group for game in read_games(gathered)} == {"P1"}


@pytest.mark.parametrize(
    "form, cause",
    [
        ({"code": "p7", "again": "p7"}, "has played here already"),
        ({"code": "p7", "again": "p8", "returning": True}, "two codes differ"),
        ({"code": "p8", "again": ""}, "two codes differ"),
        ({"code": "p8", "again": "P8", "returning": True}, "has not played"),
    ],
)
def test_a_slip_in_a_code_opens_no_game_and_begins_none(study, form, cause):
    dealt(study, code="p7", agrees=True)
    files, reply = set(study.folder.iterdir()), ask(study, ask="deal", form=form | {"agrees": True})
    assert list(reply) == ["error"] and cause in reply["error"]
    assert set(study.folder.iterdir()) == files


def test_a_study_and_ordinary_games_never_share_a_folder(host, tmp_path):
    dealt(host)
    with pytest.raises(InputError, match="games that are of no study"):
        Study().claim(host.folder)
    Study().claim(tmp_path / "study")
    assert "holds a study" in ask(Host(tmp_path / "study"), ask="deal")["error"]


def test_every_saved_game_is_offered(tmp_path):
    host = Host(tmp_path, opponents=["random"] * 2)
    games = {dealt(host)["id"] for _ in range(9)}
    assert {each["id"] for each in ask(host, ask="lobby")["lobby"]["saved"]} == games


def test_an_llm_that_fails_in_its_turn_can_be_asked_again(tmp_path, server):
    host = Host(tmp_path, llm=Client("scripted"), opponents=["react", "bayes"], rounds=1)
    game = until(host, dealt(host, seed=1), "vote")
    server.script = lambda request: (401, {"error": {"message": "no such key"}})
    assert move(host, game)["retry"]
    assert ask(host, ask="open", game=game["id"])["retry"]
    server.script = lambda request: None
    assert ask(host, ask="open", game=game["id"])["game"]["phase"] == "over"


def test_a_room_shows_the_game_that_it_is_given(tmp_path):
    room, sitting = Room(tmp_path, name="Sam"), Sitting(Setup(["bayes"] * 2))
    room.sit(sitting)
    assert room.sitting is sitting and ask(room.host, ask="open", game=room.page.game)["game"]
    room.lobby()
    assert room.page.game == "" and ask(room.host, ask="lobby")["lobby"]["form"]["name"] == "Sam"


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with RoomServer(Host(tmp_path, opponents=["cloned"] * 2)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_server_is_on_loopback_and_needs_its_token(served):
    assert served.server_address[0] == "127.0.0.1" and requests.get(served.address).ok
    bare = served.address.split("?")[0]
    for address in (bare, f"{bare}?token=é", f"{bare}room.js", served.address[:-1]):
        assert requests.get(address).status_code == 403
        assert requests.post(address, '{"ask": "deal"}').status_code == 403
    assert not list(served.host.folder.iterdir())
    with pytest.raises(InputError, match="not free"):
        RoomServer(served.host, served.server_port)


def test_a_folder_keeps_its_port_and_a_second_server_takes_another(tmp_path):
    with site_server(tmp_path) as first, site_server(tmp_path) as second:
        assert first.server_port != second.server_port
    with site_server(tmp_path) as again:
        assert again.address == first.address


def test_the_servers_memory_stays_flat_over_thirty_visits(served):
    def visits(n):
        for _ in range(n):
            requests.get(served.address).raise_for_status()
            assert "game" in requests.post(served.address, '{"ask": "deal"}').json()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = visits(2 * MOST_OPEN), visits(30)
    finally:
        tracemalloc.stop()
    assert after - before < 100_000


@pytest.mark.slow
def test_the_people_chapter_analyses_a_studys_folder(run, tmp_path):
    study = Study(["multimind", "multimind-win", "bayes", "cloned"], rounds=1)
    host = Host(tmp_path / "study", study=study)
    for number, code in enumerate(("p1", "p2", "p3", "p1")):
        until(host, dealt(host, code=code, agrees=True, returning=number == 3), "over")
    until(host, dealt(host, code="p4", agrees=True), "vote")  # and leaves before voting
    until(other := Host(tmp_path / "study" / "mine"), dealt(other, rounds=1), "over")
    shutil.copytree(tmp_path / "study", tmp_path / "study" / "copy")
    chosen = ["people", "-p", "games_folder", tmp_path / "study", "--out", tmp_path / "out"]
    status, _, err = run("book", *chosen)
    assert status == 0, err
    page = (tmp_path / "out/html/people.html").read_text("utf-8")
    assert "for 4 games by 3 people" in page and "are too few to tell" in page


def test_the_command_withdraws_a_participant_once(study, capsys):
    until(study, dealt(study, code="p7", agrees=True), "over")
    assert main(["withdraw", str(study.folder), "p7"]) == 0
    assert {file.name for file in study.folder.iterdir()} == {"study.json", "consent.md"}
    assert main(["withdraw", str(study.folder), "p7"]) == 1
    assert "no game with the code P7" in capsys.readouterr().err
