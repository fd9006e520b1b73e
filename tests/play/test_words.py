"""The phrases to tap, and the account of a game."""

import json
from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table
from multimind.game import (
    Game,
    NightMove,
    Phase,
    Report,
    Role,
)
from multimind.play import Setup, Sitting, guide
from multimind.play.phrases import composed, meaning, menu
from multimind.play.reveal import night_steps, why
from multimind.players import all_worlds
from multimind.players.stories import conflict, every_story

W, SEER = Role.WEREWOLF, Role.SEER


def leaves(entries):
    for entry in entries:
        yield from leaves(entry["more"]) if "more" in entry else [entry]


def test_each_phrase_is_understood_as_its_label_says_and_as_no_more():
    deck = [*Role, W, Role.MASON]
    for setup in (Setup(["silent"] * 4, seed=2), Setup(["silent"] * 9, seed=2, deck=deck)):
        sitting = Sitting(replace(setup, rules="official"))
        if sitting.view.phase is Phase.NIGHT:
            sitting.act(sitting.view.options[0])
        for phrase in json.loads(json.dumps(list(leaves(menu(sitting.view))))):
            if "words" in phrase:
                (heard,) = meaning(
                    composed(sitting, {"text": phrase["words"]}), sitting.view.players
                )
                assert heard["label"].startswith("denies" if "Deny" in phrase["label"] else "asks")
                assert ("suspect" in heard["label"]) == ("suspect" in phrase["label"])
                assert heard["label"].endswith("why") == (phrase["label"] == "ask why")
                draft = json.loads(json.dumps({"text": phrase["words"], "removed": [heard["act"]]}))
                assert not meaning(composed(sitting, draft), sitting.view.players)
                continue
            kind = "story" if "story" in phrase else "act"
            draft = {"story": phrase[kind]} if kind == "story" else {"added": [phrase[kind]]}
            draft |= {"text": phrase["sentence"], "tapped": [phrase["sentence"]]}
            (heard,) = meaning(composed(sitting, draft), sitting.view.players)
            assert json.dumps(heard[kind]) == json.dumps(phrase[kind])


def test_stories_conflict_only_if_no_night_fits_both():
    game = Game(5)
    worlds, rng, found = all_worlds(game.deck, 5), np.random.default_rng(0), []
    stories = [(seat, story) for seat in range(3) for story in every_story(game.view(seat))]
    for first, second in rng.integers(len(stories), size=(400, 2)):
        a, b = stories[first], stories[second]
        if a[0] != b[0] and conflict(a, b, game.deck):
            found.append((worlds.agree(*a) & worlds.agree(*b)).any())
    assert len(found) > 50 and not any(found)


def test_the_night_ends_as_the_record_does():
    deck = [*Role, W, Role.MASON]
    for number in range(12):
        table = Table(["bayes", "random"] * 5, rules="official", deck=deck, rounds=1)
        record = (table if number % 2 else Table(["bayes"] * 5)).play(number)
        steps = night_steps(record)
        assert (*steps[0]["cards"],) == record.dealt and (*steps[-1]["cards"],) == record.final
        assert not any(", ." in step["text"] for step in steps)


@pytest.mark.parametrize(
    "deck, rules, votes, sentence",
    [
        (
            "robber werewolf seer",
            "paper",
            [1, 0, 0],
            "Your card changed and you ended the night as a Werewolf, so you needed every "
            "Werewolf to live, but Ann (Werewolf) died.",
        ),
        ("werewolf villager villager", "paper", [1, 2, 0], "Nobody got more than one vote"),
        ("villager villager seer werewolf villager drunk", "paper", [1, 0, 0], "No player held"),
        ("tanner werewolf villager", "official", [1, 0, 0], "needed to die, and Ann (Tanner) died"),
        ("werewolf tanner villager", "official", [1, 0, 1], "the Tanner to live, but Bo (Tanner)"),
        ("hunter werewolf villager", "official", [1, 0, 0], "and Ann (Hunter) and Bo (Werewolf)"),
        ("villager minion seer werewolf villager drunk", "official", [1, 2, 0], "and nobody died"),
    ],
)
def test_why_you_won_or_lost(deck, rules, votes, sentence):
    game = Game(3, deck=deck.split(), rules=rules, rounds=0, shuffle=False)
    while game.phase is Phase.NIGHT:
        game.act(game.turn, game.view(game.turn).options[0])
    for seat, target in enumerate(votes):
        game.vote(seat, target)
    assert sentence in why(game.record(), 0)


def test_whoever_follows_the_guide_finds_the_werewolf_and_wins():
    sitting = Sitting(guide.first_game("Sam"))
    assert "try Ann" in guide.advice(sitting.view)["text"]
    sitting.act(NightMove((0,)))
    assert sitting.view.night == Report(SEER, (0,), (W,))
    while sitting.view.phase is Phase.DAY:
        sitting.say(guide.advice(sitting.view)["phrase"]["sentence"])
    assert "Ann is the likeliest" in guide.advice(sitting.view)["text"]
    sitting.vote(0)
    assert sitting.record().replay().won(sitting.seat)
