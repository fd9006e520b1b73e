"""The listener as a part, its model of talk as data, and labels from whoever sat at the table."""

import copy
import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
import torch

from multimind.arena import (
    Table,
    play_arm,
    play_games,
    play_until,
    promise,
    training_examples,
    true_suspicion,
)
from multimind.fitting import fit_talk_model
from multimind.game import (
    PAPER_DECK,
    Act,
    Action,
    InputError,
    Report,
    Role,
    Statement,
    recorded_view,
)
from multimind.paths import HOME
from multimind.players import (
    Listener,
    Mind,
    Rate,
    TalkModel,
    all_worlds,
    make_player,
    onlooker,
    player,
)
from multimind.reasoner import Reasoner, preset, tokenize, validation_loss
from multimind.reasoner.training import _mean_loss

Sceptic = runpy.run_path(str(HOME / "examples/sceptic.py"))["Sceptic"]
SEERS = [Statement(0, report=Report(Role.SEER)), Statement(1, report=Report(Role.SEER))]
DOUBTFUL = TalkModel(lies=Rate(0.5, 0.9))


def play(table, games, **options):
    return list(play_games(table, games, progress=False, **options))


def test_rates_give_the_posterior_that_bayes_rule_does():
    """Ann has each card in a third of the deals, and a bluff is the Seer half of the time."""
    deck = (Role.WEREWOLF, Role.SEER, Role.VILLAGER)
    every = all_worlds(deck, 3)
    listener = Listener(every, deck, talk_model=DOUBTFUL).catch_up(SEERS[:1])
    wolf, seer, villager = 0.9 / 2, 0.5 + 0.5 / 2, 0.5 / 2
    assert listener.werewolves()[0] == pytest.approx(wolf / (wolf + seer + villager))


def test_a_deaf_onlooker_learns_nothing_and_a_credulous_one_blames_no_liar(games):
    assert onlooker(games[0].statements, listener="deaf").werewolves() == pytest.approx(
        0.25, abs=1e-4
    )
    assert (
        onlooker(SEERS, listener="Credulous").werewolves()[0]
        < 0.25
        < onlooker(SEERS).werewolves()[0]
    )


def test_a_name_a_path_and_an_object_are_one_listener(tmp_path):
    DOUBTFUL.save(path := tmp_path / "doubtful.json")
    (file := tmp_path / "mine.py").write_text(
        "from multimind.players import *\n"
        "class Mine(Listener):\n    talk_model = TalkModel(lies=Rate(0.5, 0.9))\n"
    )
    assert TalkModel.load(path) == DOUBTFUL
    given, *others = (
        play_arm("bayes", player("bayes", listener=each), 12, workers=workers)
        for each, workers in [(DOUBTFUL, 1), (path, 1), (f"{file}:Mine", 2)]
    )
    assert all(given.equals(rows) for rows in others) and not given.equals(
        play_arm("bayes", games=12)
    )


@pytest.mark.parametrize(
    "kind",
    [
        "bayes",
        "silent",
        "lifelike",
        "multimind:budget=5",
        "multimind-win",
    ],
)
def test_every_kind_with_a_posterior_takes_a_listener(kind, games):
    def votes(**options):
        views = (recorded_view(game, 0) for game in games[:20])
        return [
            make_player(player(kind, **options), np.random.default_rng(0)).vote(v) for v in views
        ]

    assert votes(listener="bayes") == votes(listener=TalkModel()) != votes(listener="deaf")


def test_a_kind_with_no_posterior_refuses_a_listener():
    for kind in ("gut", "cloned", "generated"):
        with pytest.raises(InputError, match="listener"):
            Table([f"{kind}:listener=deaf"] * 5)


def test_a_copy_keeps_its_class_and_hears_by_itself():
    first = Sceptic(all_worlds(PAPER_DECK, 5), PAPER_DECK).catch_up(SEERS[:1])
    before, talk = first.werewolves(), [SEERS[0], replace(SEERS[1], acts=(Act(Action.OPPOSE, 0),))]
    second = copy.copy(first).catch_up(talk)
    assert type(second) is Sceptic and (first.werewolves() == before).all() and not first.stories[1]
    assert (first.catch_up(talk).werewolves() == second.werewolves()).all()


def test_a_mind_that_is_asked_about_an_earlier_moment_answers_for_that_one(games):
    mind, early = Mind(np.random.default_rng(0)), recorded_view(games[0], 0, 2)
    first, last = mind.suspicion(early), mind.suspicion(recorded_view(games[0], 0))
    assert (mind.suspicion(early) == first).all() and (first != last).any()


@pytest.mark.parametrize(
    "method, answer",
    [
        ("act_likelihood", lambda n: np.full(n, np.nan)),
        ("act_likelihood", lambda n: np.zeros(n)),
        ("act_likelihood", lambda n: np.linspace(-1, 9, n)),
        ("act_likelihood", lambda n: np.ones(3)),
        ("act_likelihood", lambda n: "likely"),
        ("story_likelihood", lambda n: None),
        ("werewolves", lambda n: np.full(5, 7.0)),
        ("suspicion", lambda n: np.ones(5)),
        ("suspicion", lambda n: 1 / 0),
        ("credence", lambda n: -1),
    ],
)
def test_a_listener_that_returns_nonsense_is_named(method, answer):
    hasty = type("Hasty", (Listener,), {method: lambda self, *_: answer(len(self.worlds))})
    with pytest.raises(InputError, match="the listener Hasty went wrong"):
        Table([player("bayes", listener=hasty)] * 5).play()


def test_what_is_no_listener_is_refused(tmp_path):
    (path := tmp_path / "rates.json").write_text(json.dumps({"format": 1, "lies": [0, 0.5]}))
    for wrong, cause in [
        ("sceptic", "no listener 'sceptic'"),
        (path, "rates.json: lies must be finite and above 0"),
        (onlooker(), "not an object of Listener"),
        (lambda view: view, "<lambda> cannot be made"),
    ]:
        with pytest.raises(InputError, match=cause):
            onlooker(listener=wrong)
    for rates, cause in [((0.1, 1.5), "at most 1"), (0.3, "innocent, guilty")]:
        with pytest.raises(InputError, match=cause):
            TalkModel(lies=rates)


def test_one_listener_cannot_change_what_another_hears():
    class Careless(Listener):
        def act_likelihood(self, speaker, act):
            shared = super().act_likelihood(speaker, act)
            shared **= 0.5
            return shared

    talk = [Statement(0, (Act(Action.OPPOSE, 1),))]
    before = onlooker(talk).weights
    assert not np.array_equal(onlooker(talk, listener=Careless).weights, before)
    assert np.array_equal(onlooker(talk).weights, before)


def test_other_rates_in_the_same_file_are_another_run(tmp_path):
    def run(model):
        model.save(tmp_path / "talk.json")
        return play(Table([f"bayes:listener={tmp_path}/talk.json"] * 3), 2, out=tmp_path / "run")

    assert run(DOUBTFUL) == run(DOUBTFUL)
    with pytest.raises(InputError, match="another run"):
        run(TalkModel())


def test_fitting_recovers_how_a_family_lies_and_reads_its_games_better(tmp_path):
    games = play(Table(["sleuth:lies=1"] * 5), 300, out=tmp_path)
    fitted = fit_talk_model(tmp_path)
    assert fitted.lies == pytest.approx((0.3, 1), abs=0.05)
    assert max(fitted.waits_first_turn) < 0.01  # a sleuth tells its story at once
    assert fitted.accuses_werewolf.innocent > fitted.accuses_other.innocent

    def loss(listener):
        fresh = play(Table(["sleuth:lies=1"] * 5, seed=1), 60)
        chances = np.array([onlooker(g.statements, listener=listener).werewolves() for g in fresh])
        return -np.log(
            np.where([np.equal(g.final, "werewolf") for g in fresh], chances, 1 - chances)
        ).mean()

    assert loss(fitted) < loss("bayes")
    with pytest.raises(InputError, match="deal and night"):
        fit_talk_model([game.public() for game in games])


@pytest.mark.parametrize("counterfactual", [False, True])
def test_labels_are_those_of_the_players_who_sat_there(counterfactual):
    kinds = [
        player("bayes", listener=Sceptic),
        "bayes:listener=deaf",
        "gut",
        "bayes",
        "multimind:budget=3",
    ]
    table, config = Table(kinds, suspicion=True), preset("tiny", extended=True, turns=True)
    [(tokens, labels)], game = (
        training_examples(table, 1, config, counterfactual=counterfactual),
        table.play(0),
    )
    wanted, ends = tokenize(game.statements, extended=True, turns=True)
    held = [[row or [0] * 5 for row in matrix] for matrix in game.suspicion]
    assert (tokens == wanted).all() and labels[ends - 1] == pytest.approx(np.array(held), abs=1e-3)
    labelled = labels[labels.any((1, 2))]
    assert (len(labelled) > 15) == counterfactual
    assert np.ptp(labelled[:, 1], axis=0).max() < 1e-4  # the deaf one, asked or only imagined


def test_examples_are_the_same_on_two_workers_and_need_somebody_with_beliefs():
    table = Table([player("bayes", listener=Sceptic)] * 5)
    here, there = (training_examples(table, 12, workers=w, counterfactual=True) for w in (1, 2))
    np.testing.assert_equal(here, there)
    with pytest.raises(InputError, match="keeps beliefs"):
        training_examples(Table(["gut"] * 5), 2)


def test_a_player_with_no_beliefs_adds_nothing_to_the_loss_on_changes():
    model, [example] = (
        Reasoner(preset("tiny")),
        training_examples(Table(["bayes"] + ["gut"] * 4), 1),
    )
    exact = model(torch.tensor(example.tokens[None]), 5)[0].exp().detach().numpy()
    perfect = example._replace(labels=exact * example.labels.any(-1, keepdims=True))
    assert _mean_loss(model, [perfect], changes=30) == pytest.approx(0, abs=1e-5)
    assert validation_loss(model, [example]) > 0.01


def test_true_suspicion_is_that_of_the_table():
    def change(kind):
        game, players, _ = Table([kind] * 5).deal(0)
        play_until(game, players, 0)
        confession = Statement(0, report=Report(Role.WEREWOLF))
        return true_suspicion(game, 0, confession, players=players) - true_suspicion(
            game, 0, players=players
        )

    assert change("bayes") > 0.1 and change("bayes:listener=deaf") == pytest.approx(0, abs=1e-5)
    assert promise("multimind:budget=5", 7, opponents="bayes:listener=deaf")[
        "true"
    ] == pytest.approx(0, abs=1e-5)
    with pytest.raises(InputError, match="keeps beliefs"):
        change("gut")
