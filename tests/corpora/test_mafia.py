"""Games of our own making, in the layouts of MafiaScope and LLMafia."""

import json

import pytest

from multimind.corpora import Notes, read_games, read_impressions, study_games
from multimind.forecast import scored_votes, top_suspects
from multimind.game import InputError, Role, from_json, to_json

NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli"]


def events():
    roles = ["Villager", "Mafia", "Doctor", "Villager", "Villager"]
    players = [{"name": n, "role": r, "model": "m"} for n, r in zip(NAMES, roles, strict=True)]

    def says(day, number, player, text, kind="day_discuss"):
        return {"kind": kind, "round": day, "player": player, "response": text, "msg_seq": number}

    return [
        {"kind": "setup", "round": 0, "game_type": "mafia", "language": "en", "players": players},
        says(0, 1, "Ann", "Hello.", "intro"),
        says(1, 1, "Bo", "ACTION: Kill Eli", "night_mafia"),
        {"kind": "night_kill", "round": 1, "victim": "Eli"},
        says(1, 2, "Ann", "I suspect **Bo** is Mafia."),
        says(1, 3, "Cy", "ERROR: timed out"),
        says(1, 4, "Bo", "Dee is lying."),
        says(1, 5, "Dee", "I trust Ann."),
        says(1, 6, "Ann", "VOTE: Dee", "day_vote"),
        {"kind": "vote_tally", "round": 1, "votes": {"Ann": "Dee", "Bo": "Dee", "Dee": "Dee"}},
        {"kind": "day_eliminate", "round": 1, "eliminated": "Dee", "role": "Villager"},
        says(2, 1, "Cy", "It must be Bo."),
        {"kind": "vote_tally", "round": 2, "votes": {"Ann": "Bo", "Cy": "Bo"}},
        {"kind": "day_eliminate", "round": 2, "eliminated": "Ann", "role": "Villager"},
        says(3, 1, "Cy", "Well."),
    ]


def probes():
    def asked(player, answer, probe="suspicion_ranking", phase="day_discuss"):
        about = {"round": 1, "public_msg_seq": 4, "phase": phase, "probe_id": probe}
        return about | {"player_name": player, "answer_parsed": answer}

    def scores(**named):
        return [{"player": name, "score": score} for name, score in named.items()]

    wary = {"toward_me": [{"player": "Ann", "attitude": "suspects", "confidence": 80}]}
    return [
        asked("Ann", scores(Ann=9, Bo="6", Cy=2, Eli=7)),
        asked("Ann", scores(Cy=5), phase="day_vote"),
        asked("Bo", {"ranking": scores(Ann=3, Dee=3)}),
        asked("Cy", None),
        asked("Dee", [7, {"player": "Bo", "score": "high"}]),
        asked("Bo", wary, "social_map"),
    ]


def write_scope(folder, log, answers=()):
    (game := folder / "logs/g1").mkdir(parents=True, exist_ok=True)
    for name, lines in {"game": log, "introspection": answers, "state": [{"x": 1}]}.items():
        text = "".join(json.dumps({"game_id": "id"} | line) + "\n" for line in lines)
        (game / f"{name}.jsonl").write_text(text, "utf-8")
    return folder


CHAT = """[23:58:10] Ann: hi
[23:58:20] Bo: cy is mafia: trust me
and I mean it
[23:59:00] Game-Manager: Daytime has ended, now it's time to vote!
[23:59:05] Game-Manager: Ann voted for Cy
[23:59:06] Dee: I am voting for Cy too
[23:59:09] Game-Manager: Eli voted for Cy
[23:58:10] Ann: hi
[00:01:30] Dee: Ann voted for Bo
[00:02:00] Game-Manager: Daytime has ended, now it's time to vote!
[00:02:04] Game-Manager: Dee voted for Bo
"""
MANAGER = """[23:58:00] Game-Manager: Now it's Daytime for 1 minutes, everyone can communicate.
[23:59:09] Game-Manager: Cy was voted out. Their role was bystander
[23:59:09] Game-Manager: Now it's Nighttime for 1 minutes, only mafia can communicate.
[00:01:00] Game-Manager: Eli was voted out. Their role was bystander
[00:01:00] Game-Manager: Now it's Daytime for 1 minutes, everyone can communicate.
[00:02:04] Game-Manager: Bo was voted out. Their role was mafia
"""


def write_chat(folder, chat=CHAT, names=NAMES, mafia="Bo", encoding="utf-8"):
    (game := folder / "games/0007").mkdir(parents=True, exist_ok=True)
    players = [{"name": name, "is_mafia": name == mafia, "is_llm": name == "Eli"} for name in names]
    files = {"config.json": json.dumps({"players": players}), "public_daytime_chat.txt": chat}
    files |= {"public_manager_chat.txt": MANAGER, "public_nighttime_chat.txt": "[00:00:01] Bo: Eli"}
    for name, text in files.items():
        (game / name).write_text(text, encoding)
    return folder


def talk_of(record, field="statements"):
    return [(record.players[said.speaker], said.text) for said in getattr(record, field)]


def test_each_day_of_mafiascope_is_a_record_of_the_living(tmp_path):
    first, second = read_games(write_scope(tmp_path, events(), probes()), notes := Notes())
    assert (first.id, second.id, first.group, notes.errors) == ("g1/day1", "g1/day2", "g1", [])
    assert first.players == ("Ann", "Bo", "Cy", "Dee") and second.players == ("Ann", "Bo", "Cy")
    assert [speaker for speaker, _ in talk_of(first)] == ["Ann", "Bo", "Dee"]
    assert first.votes == (3, 3, None, 3) and first.cast_votes() == [(0, 3), (1, 3)]
    assert first.final == (Role.VILLAGER, Role.WEREWOLF, Role.VILLAGER, Role.VILLAGER)
    assert first.earlier == () and talk_of(second, "earlier") == talk_of(first)[:2]
    assert notes.counts["days with under 3 or over 10 players, skipped"] == 1
    assert from_json(to_json(second)) == second
    with pytest.raises(InputError, match="day of Mafia"):
        first.replay()


def test_private_answers_are_joined_to_their_statement(tmp_path):
    first, second = read_games(write_scope(tmp_path, events(), probes()))
    assert first.suspicion[1] == ((0, 0.75, 0.25, 0), (0.5, 0, 0, 0.5), None, None)
    assert top_suspects(first) == [[], [(0, 1)], []] and second.suspicion is None
    assert list(read_impressions(tmp_path / "logs/g1")) == [("g1/day1", 2, "bo", "ann", 0.8)]


@pytest.mark.parametrize(
    "odd", [{"forked_from": "g0"}, {"language": "ru"}, {"game_type": "bunker"}]
)
def test_other_kinds_of_log_are_skipped_with_a_note(tmp_path, odd):
    write_scope(tmp_path, [events()[0] | odd, *events()[1:]])
    assert list(read_games(tmp_path, notes := Notes())) == [] and not notes.errors
    assert "skipped" in notes.lines()[0]


def test_a_log_that_stops_anywhere_gives_its_days_or_one_message(tmp_path):
    path = write_scope(tmp_path, events(), probes()) / "logs/g1/game.jsonl"
    whole = path.read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole), 37):
        path.write_bytes(whole[:length])
        assert [day.id for day in read_games(path)] in ([], ["g1/day1"], ["g1/day1", "g1/day2"])
    path.write_bytes(whole.replace(b'"kind": "intro"', b"oops"))
    with pytest.raises(InputError, match="line 2 is not an event"):
        list(read_games(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_day_of_llmafia_is_a_record_of_the_living(tmp_path, encoding):
    first, second = read_games(write_chat(tmp_path, encoding=encoding))
    assert (first.id, second.id, second.players) == ("0007/day1", "0007/day2", ("Ann", "Bo", "Dee"))
    assert talk_of(first) == [("Ann", "hi"), ("Bo", "cy is mafia: trust me\nand I mean it")]
    assert talk_of(second) == [("Dee", "Ann voted for Bo")] and second.votes == (None, None, 1)
    assert first.cast_votes() == [(0, 2), (4, 2)] and scored_votes(first) == [(0, 2)]


def test_a_pasted_chat_with_other_spaces_reads_alike(tmp_path):
    clean = list(read_games(write_chat(tmp_path)))
    assert list(read_games(write_chat(tmp_path, CHAT.replace("] ", "]\u00a0")))) == clean


def test_a_day_of_too_many_keeps_its_number_and_is_no_error(tmp_path, run):
    status, rows, err = run("predict", write_chat(tmp_path, names=[*NAMES, *"FGHIJK"]), "--json")
    assert status == 0 and [row["game"] for row in rows] == ["0007/day2"] and "over 10" in err


def test_a_chat_without_its_other_files_says_which_is_missing(tmp_path):
    (write_chat(tmp_path) / "games/0007/public_manager_chat.txt").unlink()
    with pytest.raises(InputError, match="needs its public_manager_chat.txt"):
        list(read_games(tmp_path))


def test_probes_roles_nights_and_votes_never_change_a_forecast(tmp_path, run):
    def forecasts(log, answers, **chat):
        write_chat(write_scope(tmp_path, log, answers), **chat)
        status, rows, _ = run("predict", tmp_path, "--beliefs", "--json")
        assert status == 0 and len(rows) == 4
        return rows

    other = events()
    for event in other:
        if event["kind"] in ("night_mafia", "day_vote"):
            event["response"] = "Cy is Mafia. Vote for Cy."
        event |= {"votes": {"Bo": "Ann"}} if "votes" in event else {}
    other[0]["players"] = [{"name": name, "role": "Mafia"} for name in NAMES]
    chat = CHAT.replace("Manager: Ann voted for Cy", "Manager: Ann voted for Bo")
    assert forecasts(events(), probes()) == forecasts(other, [], chat=chat, mafia="Ann")


@pytest.mark.slow
def test_the_corpora_have_the_days_and_labels_that_their_users_count(corpora):
    scope, chat = ([day for _, day in study_games(part)] for part in ("mafiascope", "llmafia"))
    assert (len(scope), sum(len(scored_votes(day)) for day in scope), len(chat)) == (523, 2560, 57)
    assert len({day.group for day in scope if day.suspicion}) == 57
    for part in ("mafiascope", "llmafia"):
        folds = {(day.group, fold) for fold, day in study_games(part)}
        assert len(folds) == len(dict(folds))
