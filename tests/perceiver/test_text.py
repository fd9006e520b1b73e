import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.display import describe
from multimind.game import Report, Role
from multimind.paths import HOME
from multimind.perceiver import perceive_lines

PLAYERS = ["Ann", "Robert", "Will", "player4"]


def acts(*lines, players=PLAYERS):
    """The acts of the last line. Lines with no speaker are Ann's."""
    pairs = [line.split(": ") if ": " in line else (players[0], line) for line in lines]
    last = perceive_lines(pairs, players)[-1]
    return "; ".join(describe(act, last.speaker, players) for act in last.acts)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("I'm the seer.", "claims Seer"),
        ("I AM A VILLAGER", "claims Villager"),
        ("I think Bob is a wolf.", "Robert is Werewolf"),
        ("Bob's gotta be the robber.", "Robert is Robber"),
        ("Player 4 must be the Insomniac.", "player4 is Insomniac"),
        ("I looked at Will's card and saw a werewolf.", "claims Seer; Will is Werewolf"),
        ("I swapped Robert and player4.", "claims Troublemaker"),
        ("I checked my own card at the end.", "claims Insomniac"),
        ("Robert is lying.", "opposes Robert"),
        ("Let's vote for Will.", "opposes Will"),
        ("I will trust Robert.", "supports Robert"),
        ("I don't trust Robert.", "opposes Robert"),
        ("Robert isn't a werewolf.", "supports Robert"),
        ("Robert is not the Seer.", "opposes Robert"),
        ("I don't think Will is lying.", "supports Will"),
        ("I'm not a werewolf.", ""),
        ("Is Robert the werewolf?", ""),
        ("If Robert is the Seer, then Will is lying.", ""),
        ("Robert said that Will is a werewolf.", ""),
        ("Robert says he robbed Will.", ""),
    ],
)
def test_plain_sentences(text, expected):
    assert acts(text) == expected


def test_you_and_he():
    assert acts("Will: I'm the Seer.", "You're lying.") == "opposes Will"
    assert acts("Will: I'm the Seer.", "Robert, you are a werewolf.") == "Robert is Werewolf"
    assert acts("Will: What about Robert?", "He is the Robber.") == "Robert is Robber"


@pytest.mark.parametrize("name", ["Zoë", "Mary Jane", "O'Neil", "李明", "C++", "Hunter", "a.b*"])
def test_any_name(name):
    assert acts(f"{name} is a werewolf.", players=["Ann", "Bo", name]) == f"{name} is Werewolf"


def test_a_night_report_keeps_what_the_triplets_lose():
    (said,) = perceive_lines([("Ann", "I robbed Bob and got the Seer.")], PLAYERS)
    assert said.report == Report(Role.ROBBER, (1,), (Role.SEER,))


WORDS = "I you he Ann Bob Will not is the wolf seer robbed swapped and if said , . ? \" 's @1 # é 9"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join) | st.text(max_size=40))
def test_any_text_can_be_read_and_later_lines_change_nothing(text):
    first, _ = perceive_lines([("Ann", text), ("Will", "Robert is lying.")], PLAYERS)
    assert [first] == perceive_lines([("Ann", text)], PLAYERS)


def test_the_actors_words_carry_its_acts(games):
    kept = total = 0
    for game in games[:20]:
        lines = [(game.players[s.speaker], s.text) for s in game.statements]
        for meant, heard in zip(game.statements, perceive_lines(lines, game.players), strict=True):
            kept, total = kept + (set(meant.acts) == set(heard.acts)), total + 1
    assert kept / total > 0.95


def test_f1_on_the_model_labelled_sentences():
    hits = sizes = 0
    for item in map(json.loads, (HOME / "data/sentences.jsonl").read_bytes().splitlines()):
        said = perceive_lines([*item["before"], (item["speaker"], item["text"])], item["players"])
        found = {(action, item["players"][target]) for action, target in said[-1].acts}
        hits += len(found & set(map(tuple, item["acts"])))
        sizes += len(found) + len(item["acts"])
    assert 2 * hits / sizes >= 0.85
