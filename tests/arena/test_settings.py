"""The paper's settings, whole teams, and what was stored before the planner had an actor."""

import json
import shutil

import pytest

from multimind.arena import Table, play_games, play_teams
from multimind.game import InputError, Report, Role, Team, load_records
from multimind.play import Setup, Sitting, Study
from multimind.players import ACTORS, Agent


@pytest.mark.parametrize(
    "setting, final, seer",
    [
        (
            "hard",
            "werewolf seer insomniac robber troublemaker",
            Report(Role.SEER, (3,), (Role.WEREWOLF,)),
        ),
        (
            "easy",
            "robber werewolf villager troublemaker seer",
            Report(Role.SEER, (3,), (Role.ROBBER,)),
        ),
    ],
)
@pytest.mark.parametrize("rules", ["paper", "official"])
def test_a_fixed_setting_has_one_deal_and_one_night(setting, final, seer, rules):
    games = [Table(["bayes"] * 5, 3, rules, setting=setting).play(n) for n in range(3)]
    assert {game.final for game in games} == {tuple(final.split())}
    assert games[0].replay_night().known[2] == seer and games[0].statements != games[1].statements
    assert len(Table(["bayes"] * 5, setting=setting).deal(0)[0].view(0).deck) == 8


def test_the_shuffled_setting_deals_the_same_five_cards():
    games = [Table(["random"] * 5, setting="hard-shuffled").play(n) for n in range(12)]
    assert {tuple(sorted(g.dealt)) for g in games} == {
        ("insomniac", "robber", "seer", "troublemaker", "werewolf")
    }
    assert len({game.dealt for game in games}) > 8


@pytest.mark.parametrize(
    "table", [{}, {"setting": "hard"}, {"setting": "hard-shuffled"}, {"n_players": 6}]
)
def test_teams_go_by_the_card_at_dawn_and_share_their_nights(table):
    for number in range(8):
        game, other = (
            Table.of_teams(*k, **table).play(number)
            for k in (("silent", "random"), ("cloned", "bayes"))
        )
        assert game.kinds == tuple(
            "random" if c.team is Team.WEREWOLF else "silent" for c in game.final
        )
        assert (game.dealt, game.night) == (other.dealt, other.night)


def test_teams_from_python_and_from_the_command(run):
    rows = play_teams("bayes", "random", 20, setting="easy", seed=2).groupby("team")
    command = "arena --village bayes --werewolves random --setting EASY --seed 2 --games 20 --json"
    status, found, _ = run(*command.split())
    assert status == 0 and {row["team"]: row["seats"] for row in found} == {
        "village": 80,
        "werewolf": 20,
    }
    assert {row["team"]: row["win_rate"] for row in found} == pytest.approx(dict(rows.won.mean()))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--players bayes,bayes,bayes --setting hard", "the setting hard is for 5 players, not 3"),
        ("--village bayes --werewolves bayes --setting tough", "unknown setting 'tough'"),
        (
            "--players bayes,bayes,bayes,bayes,bayes --setting easy "
            "--deck werewolf,seer,robber,villager,villager",
            "the setting easy needs the paper's deck",
        ),
        ("--village bayes", "both --village and --werewolves"),
        ("--village bayes --werewolves bayes --players bayes,bayes,bayes", "give --players"),
        ("", "give --players"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(run, arguments, cause):
    status, _, err = run("arena", *arguments.split())
    assert status == 1 and cause in err


def test_a_released_run_goes_on_only_with_the_literal_actor(samples, tmp_path):
    folder = shutil.copytree(samples / "format-1" / "planner-run", tmp_path / "run")
    before = {file.name: file.read_bytes() for file in folder.glob("*.json*")}

    def resume(kind):
        return list(play_games(Table([kind] + ["bayes"] * 4, rounds=1), 3, out=folder))

    for kind in ("multimind:budget=20", "multimind:budget=20:checkpoint=selfplay", Agent):
        with pytest.raises(InputError, match="actor=literal"):
            resume(kind)
    assert before == {file.name: file.read_bytes() for file in folder.glob("*.json*")}
    old = list(load_records(folder / "games.jsonl"))
    literal = "multimind:actor=literal:checkpoint=selfplay:budget=20:consistent=false"
    games = resume(literal)
    assert [g.statements for g in games[:2]] == [g.statements for g in old]
    assert games == list(load_records(folder / "games.jsonl")) == resume(literal)
    assert all(literal in game.kinds for game in games)


def test_a_released_game_and_study_go_on_with_their_agent(samples, tmp_path):
    first = samples / "format-1"
    for _ in range(2):  # the second time, from the file as today's code has saved it
        sitting = Sitting.resume(
            tmp_path / "planner.game" if _ else shutil.copy(first / "planner.game", tmp_path)
        )
    sitting.say("Hello.")
    sitting.vote(sitting.view.others[0])
    (finished,) = load_records(first / "planner-finished.jsonl")
    assert sitting.record().statements[:5] == finished.statements[:5]
    assert sitting.record().kinds == finished.kinds and not sitting.retired
    planner = sitting.players[sitting.kinds.index("multimind:budget=20")]
    assert (planner.actor, planner.checkpoint) == (ACTORS["literal"], "selfplay")

    shutil.copy(first / "planner-run" / "study.json", tmp_path)
    for study in (Study().claim(tmp_path), Study.load(tmp_path)):
        assert "actor=literal" in study.full_names["multimind"]
    assert "actor=advised" in Study().claim(tmp_path / "new").setup("a1").full_names["multimind"]
    assert json.loads((tmp_path / "new" / "study.json").read_text())["format"] == 3


def deck_with(card):
    return ["werewolf", "werewolf", card, "seer", "robber", "villager"]


@pytest.mark.parametrize("card", ["tanner", "minion"])
@pytest.mark.parametrize("kind", ["cloned", "lifelike", "gut", "sleuth", "partisan", "generated"])
def test_an_opponent_refuses_a_deck_with_a_card_that_it_cannot_play(kind, card, tmp_path):
    table = {"rules": "official", "deck": deck_with(card), "rounds": 1}
    for begin in (
        lambda: Table([kind, "bayes", "bayes"], **table).play(),
        lambda: Sitting(Setup([kind, "bayes"], **table), tmp_path / "games"),
        lambda: Study([kind, "bayes"], **table).claim(tmp_path / "study"),
    ):
        if card == "minion" and kind not in ("cloned", "lifelike"):
            begin()
            continue
        with pytest.raises(InputError, match=f"{kind} cannot play the {card.title()}: .* bayes"):
            begin()
        assert not list(tmp_path.iterdir())
