"""Lines as people type them at the table."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from multimind.fitting import Patterns, train_tagger
from multimind.fitting.tagger import MEANING, Network
from multimind.game import Act, Action, GameRecord, Source, Statement
from multimind.paths import HOME
from multimind.perceiver import Reading, perceive, perceive_lines
from multimind.perceiver.tagger import TAGS, Tagger, pieces, shipped_tagger
from multimind.perceiver.typed import understand
from multimind.play.phrases import meaning

PLAYERS = ["Ann", "Bo", "Cy", "Dee", "Eli"]


def heard(text, before="Hmm."):
    said, unsure = [*understand([(3, before), (4, text)], PLAYERS)][-1]
    return sorted(part["label"] for part in meaning(said, PLAYERS)), unsure


@pytest.mark.parametrize(
    "text, means",
    [
        ("I'm not a werewolf", "denies being a Werewolf"),
        ("it wasn't me", "denies being a Werewolf"),
        ("pretty sure its ann", "Ann is Werewolf"),
        ("I believe Dee not Ann", "opposes Ann; supports Dee"),
        ("Bo's fine", "supports Bo"),
        ("troublemaker, ann and bo", "claims Troublemaker: swapped Ann and Bo"),
        ("Ann is the warewolf", "Ann is Werewolf"),
        ("cys story is fake", "opposes Cy"),
        ("villager", "claims Villager"),
        ("Dee is a mason", "supports Dee"),
        ("One of Ann and Bo is lying", "opposes Ann; opposes Bo"),
        ("bo what did u do last night", "asks Bo for their story"),
        ("who do you suspect, cy?", "asks Cy whom they suspect"),
        ("whos the seer?", "asks everyone for their story"),
        ("i trust everyone except ann", "opposes Ann"),
        ("everyone seems fine apart from cy and bo", "opposes Bo; opposes Cy"),
        ("everyone but bo is lying", "supports Bo"),
        ("i dont trust anyone except ann", "supports Ann"),
        ("i trust nobody but ann", "supports Ann"),
        ("i trust everyone but bo is sus", "opposes Bo"),
        ("ann is the wolf? no way", "supports Ann"),
        ("ann is the wolf? no. its bo", "Bo is Werewolf; supports Ann"),
        ("trust bo? never", "opposes Bo"),
        ("cy the seer? yeah right", "opposes Cy"),
        ("am i the wolf? no. im the seer", "claims Seer; denies being a Werewolf"),
        ("Either dee or cy is the wolf", "opposes Cy; opposes Dee"),
        ("its ann or bo", "opposes Ann; opposes Bo"),
        ("ann and bo are the wolves", "Ann is Werewolf; Bo is Werewolf"),
        ("Cy u havent said anything, whats ur role", "asks Cy for their story"),
        ("Why did you accuse me?", "asks Dee why"),
        ("bo why did you accuse me", "asks Bo why"),
        ("ann why do you trust bo", "asks Ann why"),
        ("why should we believe you", "asks Dee why"),
        ("bo why did you change your story", "asks Bo for their story"),
    ],
)
def test_casual_lines(text, means):
    assert heard(text) == (means.split("; "), ())


def test_it_asks_when_a_word_could_be_anyone():
    assert heard("gustavo is the wolf", "I trust Bo.") == ([], ("gustavo",))
    assert heard("he is lying", "Ann and Bo are quiet.") == ([], ("he",))
    assert heard("he is lying", "Bo is quiet.") == (["opposes Bo"], ())
    assert heard("I swapped those two") == (["claims Troublemaker"], ("those",))
    both = heard("I swapped those two", "Ann and Bo are quiet.")
    assert both == (["claims Troublemaker: swapped Ann and Bo"], ())


def test_most_casual_lines_of_new_wording_are_understood():
    lines = map(json.loads, (HOME / "data/casual.jsonl").read_text("utf-8").splitlines())
    assert np.mean([heard(e["text"], e["before"])[0] == e["means"] for e in lines]) > 0.8


def test_a_casual_file_is_read_as_at_the_table_and_careful_prose_by_the_rules():
    def read(*texts, **more):
        talk = tuple(Statement(seat, None, text=text) for seat, text in enumerate(texts))
        record = GameRecord("class", Source.PEOPLE, tuple(PLAYERS), talk, **more)
        return list(perceive(record).statements), list(Reading(record).perceived(None).statements)

    texts = ["troublemaker, dee and bo", "Cy's fine", "ann is the warewolf", "cys story is fake"]
    heard, ruled = read(*texts)
    assert heard == perceive_lines(zip(PLAYERS, texts, strict=False), PLAYERS) != ruled
    assert all(said.acts for said in heard)
    assert not read(*texts, earlier=())[0][0].acts  # a day of Mafia
    assert not read("Troublemaker, Dee and Bo.", "Who is the Seer?")[0][1].asks


def test_a_player_named_after_a_card_is_told_from_the_card():
    [said] = perceive_lines([("Ann", "I think Bo is a werewolf")], ["Ann", "Bo", "Werewolf"])
    assert said.acts == (Act(Action.POINT_AS_WEREWOLF, 1),)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            "ann bo eli i you he them wolf seer robbed swapped saw not is ? , @3 #x é 's".split()
            + "everyone except no or why".split()
        )
    )
)
def test_any_words_give_a_statement_that_can_be_said(words):
    [(said, _)] = understand([(4, " ".join(words))], PLAYERS)
    assert all(seat != 4 for _, seat in said.asks)
    assert all(action.role or seat != 4 for action, seat in said.acts)
    assert 4 not in (said.report and said.report.seats or ())


def test_numpy_tags_as_torch_does():
    tagger, words = shipped_tagger(), "i dont trust @1 , hes the #werewolf zzz".split()
    model = Network(tagger.weights["meanings"]).eval()
    model.load_state_dict({name: torch.tensor(w) for name, w in tagger.weights.items()})
    rows = torch.tensor([[tagger.known.get(word, 0) for word in words]])
    [theirs] = model(torch.tensor([list(map(pieces, words))]), rows).softmax(-1).detach()
    assert tagger.chances(words) == pytest.approx(theirs.numpy(), abs=1e-4)


def test_every_pattern_has_known_tags_and_training_learns_one(tmp_path):
    source = Patterns()
    assert {
        tag for line in source.lines(source.patterns, 1500, {"so": 1}, 0) for _, tag in line
    } == set(TAGS)
    train_tagger(tmp_path / "t", ["i trust [support]"], (["so"], np.zeros((2, MEANING))), 600)
    tags = Tagger(tmp_path / "t").chances(["i", "trust", "@2"]).argmax(1)
    assert [TAGS[number] for number in tags] == ["none", "none", "support"]
