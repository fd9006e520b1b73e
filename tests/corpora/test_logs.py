import json

import pytest

from multimind.corpora import FOLDS, Notes, read_games, study_games
from multimind.game import ABSTAIN


def read(document, path, notes=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return list(read_games(path, notes))


def test_a_log_gives_its_moves_and_only_public_talk(log, tmp_path):
    (game,) = read(log, tmp_path / "episode_7.json")
    assert game.id == "episode_7" and game.votes == (1, 2, 0, 2, ABSTAIN)
    assert [s.speaker for s in game.statements] == [0, 1, 2, 3, 4]
    assert game.replay().final == game.final and game.replay().winners == ("village",)
    assert game.thoughts[0].tactic == "deceptive_evidence"


def test_a_robber_may_pass_and_a_logs_own_result_is_optional(log, tmp_path):
    log["messages"][3]["content"] = "I decide not to switch my role."
    del log["evaluation"]["winner"], log["evaluation"]["roles_ground_truth"]
    (game,) = read(log, tmp_path / "a.json")
    assert game.winners is None and game.replay().winners == ("werewolf",)


def test_a_double_guess_counts_and_a_troublemaker_may_swap_its_own_card(log, tmp_path):
    log["messages"][6]["guesses"] = {"player2": {"player1": "Werewolf/Robber"}}
    [swap] = [each for each in log["messages"] if "swap roles between" in each["content"]]
    swap["content"] = f"I decide to swap roles between {swap['agent_name']} and player1."
    (game,) = read(log, tmp_path / "a.json")
    assert game.suspicion[0][1] == (1, 0, 0, 0, 0) and game.replay().final[0] == "troublemaker"


def test_multiminds_own_fields(log, tmp_path):
    first, second, third = log["messages"][5:8]
    acts = [["player1", "point_as_villager", "player1"], ["player1", "dance", "player2"], None]
    first |= {"sp_actions": acts, "face": "Happy", "tone": "smug"}
    second |= {"sp_actions": [], "guesses": {"player2": {"player1": "Werewolf"}, "player3": None}}
    third |= {"sp_actions": None, "face": None, "guesses": {}}
    (game,) = read(log, tmp_path / "a.json", notes := Notes())
    assert [s.acts for s in game.statements[:3]] == [(("point_as_villager", 0),), (), None]
    assert (game.statements[0].face, game.statements[0].tone) == ("happy", None)
    assert game.suspicion[0] == (None, (1, 0, 0, 0, 0), None, None, None)
    assert sum(notes.counts.values()) == 3


def test_werewolf_among_us_in_its_original_layout(tmp_path):
    said = [("Narrator", "Sleep."), ("Daniel", "Hi."), ("Danieal", "Ho."), ("Mitch", "Hm.")]
    said += [("Jordan", "Eh."), ("Guest", "Oh.")]
    dialogue = [
        {"Rec_Id": i, "speaker": s, "timestamp": "00:01", "utterance": u, "annotation": ["Defense"]}
        for i, (s, u) in enumerate(said)
    ]
    outcome = {
        "playerNames": ["Daniel", "Mitchell", "Jordan1", "Jordan2"],
        "votingOutcome": [1, "N/A", 2, 7],
        "startRoles": ["Werewolf", "Doppleganger", "Seer", "Center card"],
        "endRoles": ["Werewolf"],
    }
    (votes := tmp_path / "Youtube/vote_outcome_youtube_released").mkdir(parents=True)
    (votes / "Our#Video.json").write_text(json.dumps({"Game1": outcome, "Game2": outcome}))
    split = [{"YT_ID": "x", "video_name": "Our Video", "Game_ID": "Game1", "Dialogue": dialogue}]
    read(split, tmp_path / "Youtube/split/train.json")
    (game,) = read_games(tmp_path, notes := Notes())
    assert game.id == "Our Video/Game1" and [s.speaker for s in game.statements] == [0, 0, 1]
    assert game.votes == (1, None, 2, None) and game.cast_votes() == [(0, 1)]
    assert game.dealt == ("werewolf", None, "seer", None) and game.final is None
    assert notes.counts["lines whose speaker could be either of two players, skipped"] == 1


@pytest.mark.slow
def test_all_93_logs_replay_and_the_official_rules_change_five(corpora):
    games, changes = [game for _, game in study_games("gpt4")], {}
    for game in games:
        paper, official = game.replay("paper"), game.replay("official")
        assert (paper.final, paper.winners) == (game.final, game.winners), game.id
        if (paper.winners, paper.draw) != (official.winners, official.draw):
            changes[game.id[-3:]] = " ".join(official.winners)
    assert len(games) == 93
    assert changes == {"046": "werewolf", "109": "village", "110": "", "111": "", "120": "werewolf"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "part, games, votes", [("gpt4", 93, 455), ("youtube", 109, 475), ("ego4d", 40, 115)]
)
def test_the_folds_keep_deals_and_videos_together(corpora, part, games, votes):
    found = study_games(part)
    assert (len(found), sum(len(game.cast_votes()) for _, game in found)) == (games, votes)
    assert len({(fold, g.group) for fold, g in found}) == len({g.group for _, g in found})
    assert {fold for fold, _ in found} == set(range(FOLDS))
