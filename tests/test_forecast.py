"""The pooled forecaster: its features, its fitting and its beliefs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.corpora import read_games, read_meanings, study_games
from multimind.corpora.targets import Meaning
from multimind.fitting import fit_pooled
from multimind.forecast import Pooled, Talk, keyword_counts
from multimind.forecast.pooled import tallies
from multimind.forecast.tally import FEATURES
from multimind.game import GameRecord, InputError, Source, Statement
from multimind.paths import HOME
from multimind.perceiver import Classifier, Reading, fit_classifier
from multimind.predict import load_forecaster, predict, predict_with_beliefs

NAMES = ("Ann", "Bo", "Cy", "Dee")
LINES = ["{} is mafia.", "I trust {}.", "Vote for {}!", "You are lying.", "Hm.", "I'm the Seer."]


def game(talk, **more):
    statements = tuple(Statement(NAMES.index(name), None, text=text) for name, text in talk)
    return GameRecord("x", more.pop("source", Source.PEOPLE), NAMES, statements, **more)


def random_talk(rng, length):
    return [
        (rng.choice(NAMES), str(rng.choice(LINES)).format(rng.choice(NAMES))) for _ in range(length)
    ]


def test_each_feature_is_where_its_name_says():
    pooled = Pooled.load()
    day = game(
        [("Ann", "Vote for Cy."), ("Bo", "Hm.")], earlier=game([("Dee", "Hi Bo")]).statements
    )
    *_, tally = tallies(Talk(day), pooled.classifier, pooled.lexicon)
    named = dict(zip(FEATURES, np.moveaxis(tally.features(), -1, 0), strict=True))

    def pairs(feature):
        return np.argwhere(named[feature]).tolist()

    assert pairs("voter urged a vote on target, lately") == [[0, 2]]
    assert pairs("target urged a vote on voter, overall") == [[2, 0]]
    assert pairs("others urged a vote on target, lately") == [[1, 2], [2, 2], [3, 2]]
    assert pairs("voter named target, on earlier days") == [[3, 1]]
    assert named["target spoke, in their last turns"][2].tolist() == [1, 1, 0, 0]
    assert named["voter named target, lately"][0, 2] ** 2 == pytest.approx(np.exp(-2 / 100))


@given(st.integers(0, 10**6))
def test_its_running_counts_of_keywords_are_the_baseline_s(seed):
    pooled, day = Pooled.load(), game(random_talk(np.random.default_rng(seed), 8))
    for heard, tally in enumerate(tallies(Talk(day), pooled.classifier, pooled.lexicon)):
        counts = keyword_counts(day.statements[:heard], NAMES)
        assert tally.features()[..., -9:] == pytest.approx(counts)


def test_a_forecaster_with_a_lexicon_for_each_setting_forecasts_as_it_did(samples, tmp_path):
    [record] = read_games(HOME / "docs" / "class.txt")
    stored = Pooled.load(samples / "format-3" / "pooled.safetensors")
    stored.save(tmp_path / "again.safetensors")
    for pooled in (stored, Pooled.load(tmp_path / "again.safetensors")):
        votes, beliefs = predict_with_beliefs(record, pooled)
        assert votes[0] == pytest.approx([0, 0.785, 0.065, 0.073, 0.077], abs=1e-3)
        assert beliefs[2, 0] == pytest.approx([0, 0.469, 0.141, 0.183, 0.207], abs=1e-3)


@given(
    st.integers(0, 10**6), st.sampled_from([Source.LLM, Source.PEOPLE]), st.sampled_from([None, ()])
)
def test_a_belief_never_depends_on_later_talk(seed, source, earlier):
    talk, cut = random_talk(np.random.default_rng(seed), 12), seed % 12
    whole, part = (
        predict_with_beliefs(game(lines, source=source, earlier=earlier))[1]
        for lines in (talk, talk[:cut])
    )
    assert whole.shape == (12, 4, 4) and (whole[:cut] == part).all()
    assert whole.sum(-1) == pytest.approx(1) and not whole.diagonal(0, 1, 2).any()


@pytest.mark.parametrize("checkpoint", [[], ["--checkpoint", "people"], ["--checkpoint", "pooled"]])
def test_the_command_adds_beliefs_only_when_asked(run, transcript, talk, checkpoint):
    (plain,), (asked,) = (
        run("predict", transcript, "--json", *checkpoint, *flag)[1] for flag in ([], ["--beliefs"])
    )
    beliefs = asked.pop("beliefs")
    assert asked == plain and len(beliefs) == len(talk)
    assert set(beliefs[0]["Ann"]) == {"Bo", "Zoé", "Dee"} and beliefs[0]["Ann"]["Bo"] > 0.4
    assert "6. Bo" in run("predict", transcript, "--beliefs", *checkpoint)[1]


def test_fitting_learns_what_a_new_word_means_and_survives_a_file(tmp_path):
    """Here everyone votes for the player whom they call a teapot, and not for the kettle."""
    rng, games = np.random.default_rng(0), []
    for number in range(90):
        talk, votes = [], []
        for seat, name in enumerate(NAMES):
            pot, kettle = rng.permutation(np.delete(range(4), seat))[:2].tolist()
            said = rng.permutation([f"{NAMES[pot]} is a teapot.", f"{NAMES[kettle]} is a kettle."])
            talk.append((name, " ".join(said)))
            votes.append(pot)
        record = game(talk, votes=tuple(votes), source=Source.LLM, earlier=())
        games.append((number % 3, record, Talk(record)))
    pooled = fit_pooled(games[:-1], Classifier.load())
    forecast = predict(record, pooled)
    assert forecast.argmax(1).tolist() == votes and forecast.max(1).min() > 0.7
    pooled.save(tmp_path / "mine.safetensors")
    assert predict(record, load_forecaster(tmp_path / "mine.safetensors")) == pytest.approx(
        forecast
    )
    with pytest.raises(InputError, match="two folds"):
        fit_pooled(games[:1], pooled.classifier)


def test_the_perceiver_learns_who_is_meant(tmp_path):
    """At this table, "you" is never the last speaker, but the one before."""
    rng, readings, meanings = np.random.default_rng(0), [], {}
    for number in range(40):
        first, second, third = rng.permutation(4)[:3].tolist()
        talk = [
            (NAMES[first], "Hm."),
            (NAMES[second], "I'm the Seer."),
            (NAMES[third], "You are a wolf."),
        ]
        talk += [(NAMES[first], "Liar."), (NAMES[second], "Was it the Robber?")]
        tags = ((), ("Identity Declaration",), ("Accusation",), ("Accusation",), ())
        readings.append(
            Reading(replace(game(talk, annotations=tags), id=str(number), group=str(number)))
        )
        meanings[str(number)] = [Meaning(), Meaning(claims=("seer",)), Meaning((first,))]
        meanings[str(number)] += [Meaning(liars=(third,)), Meaning()]
    fit_classifier(readings[:-1], meanings).save(tmp_path / "mine.safetensors")
    learned = Classifier.load(tmp_path / "mine.safetensors")
    assert readings[-1].perceived(None).statements[2].acts[0].target == second
    assert readings[-1].perceived(learned).statements[2].acts[0].target == first
    assert learned.judge(readings[0].terms) == pytest.approx(learned.chances(readings[0].counts))
    replace(learned, targets=None).save(tmp_path / "old.safetensors")  # as the first release did
    assert Classifier.load(tmp_path / "old.safetensors").targets is None


@pytest.mark.slow
def test_the_targets_fall_on_lines_that_the_annotators_flagged(corpora):
    games = [record for part in ("youtube", "ego4d") for _, record in study_games(part)]
    meanings = read_meanings(games)
    pairs = [pair for g in games for pair in zip(meanings[g.id], g.annotations or (), strict=False)]
    accusing = ["Accusation" in tags for meant, tags in pairs if meant.werewolves or meant.liars]
    claiming = ["Identity Declaration" in tags for meant, tags in pairs if meant.claims]
    assert min(len(accusing), len(claiming)) > 1000 and np.mean(accusing + claiming) > 0.99
