from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_until
from multimind.fitting import POPULATION, Prober, gather, hybrid_lineups, lineups, train_tomnet
from multimind.fitting.population import Lineup, lineup_examples
from multimind.game import Act, Action, InputError, Report, Role, Rules, Statement, decide
from multimind.planner import Node, Standpoint, Tree, win_chances
from multimind.players import make_player, player
from multimind.players.rules_of_talk import coherent_additions
from multimind.players.agent.second_order import standpoint
from multimind.players.stories import story_acts
from multimind.reasoner import Insider, ToMnet, belief_model
from multimind.reasoner.behaviour import BEHAVIOURS, behaviour
from multimind.reasoner.fast_tomnet import tomnet_tables
from multimind.reasoner.seat_table import FEATURES
from multimind.reasoner.seated import Inference


def seated(checkpoint, mind, view, **inference):
    listener = mind.listener(view)
    me = standpoint(listener, view)
    return belief_model(checkpoint).seated(view, listener, me, Inference(**inference))


def position(n=5, heard=7, kind="multimind-win"):
    game, players, _ = Table([kind] + (["sleuth", "gut"] * 5)[: n - 1], 3).deal(0)
    play_until(game, players, heard)
    return game.view(0), players[0]


@pytest.mark.parametrize("n", [3, 5, 10])
def test_the_tomnet_on_numpy_is_the_one_on_torch(n):
    view, agent = position(n, n, "bayes")
    tables, watched = (
        tomnet_tables(agent.listener(view), view, [view.statements]),
        behaviour(view.statements, n),
    )
    fast = belief_model("tomnet")
    characters = fast.characters(watched, 0)
    with torch.no_grad():
        votes, cards, families = ToMnet.load()(torch.tensor(tables), torch.tensor(watched[None]))
    assert fast.votes(tables, characters) == pytest.approx(votes.numpy(), abs=1e-3)
    assert fast.cards(tables[0], characters) == pytest.approx(cards[0].numpy(), abs=1e-3)
    assert fast.likeness(characters) == pytest.approx(families[0].softmax(-1).numpy(), abs=1e-4)


def test_an_untrained_tomnet_is_its_insider():
    examples = lineup_examples(Prober, Lineup(("gut",) * 4, 0), 2)
    tables, watched = (torch.tensor(column).float() for column in examples[:2])
    votes = ToMnet(Insider.load(), ["gut"])(tables, watched).votes
    assert torch.allclose(votes[2], Insider.load()(tables[..., :FEATURES]), atol=1e-5)


def test_behaviour_by_hand():
    talk = [
        Statement(0, (Act(Action.OPPOSE, 1),), report=Report(Role.SEER, (2,), (Role.VILLAGER,))),
        Statement(1, (Act(Action.POINT_AS_WEREWOLF, 0),)),
    ]
    shown = [
        {m for m, on in zip(BEHAVIOURS, row[0], strict=True) if on} for row in behaviour(talk, 3)
    ]
    first = {"spoke", "first turn"}
    assert shown == [
        first | {"tells a first story", "gives details", "opposes", "attacks a silent one"},
        first | {"was accused", "has told no story", "calls Werewolf", "hits back"},
        set(),
    ]


def test_marking_acts_is_tabulating_them():
    view, agent = position(heard=10)
    acts = (Act(Action.POINT_AS_SEER, 0), Act(Action.OPPOSE, 3), Act(Action.SUPPORT, 1))
    talk = [*view.statements, Statement(0, acts)]
    quick = seated("tomnet", agent, view)._table(talk)
    assert (quick == tomnet_tables(agent.listener(view), view, [talk])[0]).all()


def test_reweighing_meets_the_model_s_odds_and_keeps_what_is_ruled_out():
    view, agent = position(heard=10)
    model = seated("tomnet", agent, view, wary=False)
    before = standpoint(agent.listener(view), view)
    after = model.reweighed(before)
    [table] = tomnet_tables(agent.listener(view), view, [view.statements])
    wanted = 1 / (1 + np.exp(-model.model.cards(table, model.characters)))
    old, new = (abs(me.chances @ me.werewolves - wanted).sum() for me in (before, after))
    assert new < old / 2 and after.chances.sum() == pytest.approx(1)
    assert (after.werewolves == before.werewolves).all()


@pytest.mark.parametrize("rules", list(Rules))
def test_tallies_give_the_exact_chance_at_seven_seats(rules):
    """Each voter has two choices here, so every ballot can be decided by the engine."""
    rng, seat, others = np.random.default_rng(0), 2, [0, 1, 3, 4, 5, 6]
    choices = {v: rng.choice([s for s in range(7) if s != v], 2, replace=False) for v in others}
    beliefs = np.zeros((1, 7, 7, 1))
    for voter, targets in choices.items():
        beliefs[0, voter, targets, 0] = 0.7, 0.3
    cards = [Role.WEREWOLF if s in (1, 5) else Role.VILLAGER for s in range(7)]
    wolves = np.array([[card is Role.WEREWOLF for card in cards]], int)
    me, wanted = Standpoint(seat, wolves, np.zeros(1), np.ones(1), rules, tallied=True), np.zeros(6)
    for ballot in product(*choices.values()):
        for place, own in enumerate(others):
            won = decide(cards, [*ballot[:seat], own, *ballot[seat:]], rules).won(seat)
            wanted[place] += won * beliefs[0, others, ballot, 0].prod()
    assert win_chances(beliefs, me)[0] == pytest.approx(wanted, abs=1e-5) and np.ptp(wanted) > 0.1


@pytest.mark.parametrize("options", ["", ":cautious=true", ":reports=plan"])
def test_it_never_contradicts_itself(options):
    table = Table([f"multimind-win{options}", "gut", "sleuth", "bayes", "cloned"], 11)
    for number in range(8):
        game, players, _ = table.deal(number)
        seat, stories = number % 5, []
        for heard in range(seat, 15, 5):
            play_until(game, players, heard)
            view = game.view(seat)
            game.say(said := players[seat].speak(view))
            stories += [said.report] if said.report else []
            told = story_acts(said.report, seat) if said.report else []
            assert len(said.acts) <= 3 and list(said.acts[: len(told)]) == told
            for place in range(len(told), len(said.acts) if "cautious" not in options else 0):
                before = replace(said, acts=said.acts[:place])
                assert said.acts[place] in coherent_additions(view, before, players[seat].story)[0]
        assert stories[1:] in ([], [view.night])  # only ever to come clean


def test_it_is_warier_of_a_kind_that_it_has_not_met():
    def novelty(kind, checkpoint):
        game, players, _ = Table(["bayes"] + [kind] * 4).deal(0)
        play_until(game, players, 15)
        return seated(checkpoint, players[0], game.view(0)).novelty[1:].mean()

    assert novelty("cloned", "tomnet-uncloned") > 0.5 > novelty("sleuth", "tomnet-uncloned")


def test_it_tells_a_sleuth_from_a_partisan():
    for kind in ("sleuth", "partisan"):
        game, players, _ = Table(["bayes"] + [kind] * 4).deal(0)
        play_until(game, players, 15)
        likeness = make_player("multimind-win", np.random.default_rng(0)).likeness(game.view(0))
        del likeness["hybrid"]
        assert max(likeness, key=lambda family: likeness[family][1:].mean()) == kind
    with pytest.raises(InputError, match="only a ToMnet"):
        make_player("multimind-win:checkpoint=insider", np.random.default_rng(0)).likeness(
            game.view(0)
        )


def test_a_family_left_out_is_in_no_table_and_no_hybrid():
    tables = lineups(POPULATION, 5000, 0) + hybrid_lineups(POPULATION, 5000, 1)
    kept = [each for each in tables if not each.draws_on("gut")]
    assert "gut" in str(tables) and "gut" not in str(kept) and len(kept) > len(tables) / 2
    assert {len(each.opponents) + 1 for each in tables} == set(range(3, 11))


def test_a_hybrid_has_the_quirks_that_it_is_given():
    def talk(kind):
        return [said for number in range(3) for said in Table([kind] * 5).play(number).statements]

    assert any(said.report and said.report.seats for said in talk("hybrid"))
    assert not any(said.report and said.report.seats for said in talk("hybrid:vague=1"))
    assert not any(said.report or said.acts for said in talk("hybrid:shy=1:terse=1"))
    assert all(said.report for said in talk("hybrid:repeats=1"))


def test_training_learns_and_resumes_where_it_stopped(tmp_path, monkeypatch):
    tables = [Lineup(("gut", "gut"), 0), Lineup(("partisan",) * 3, 1)]
    files = gather(Prober, tables, tmp_path)
    made = [file.stat().st_mtime_ns for file in files]
    assert gather(None, tables, tmp_path) == files
    assert made == [file.stat().st_mtime_ns for file in files]

    def trained(resume=None):
        model = ToMnet(Insider(8, 1), ["gut", "partisan"])
        return train_tomnet(model, files, 4, 2e-2, resume=resume)

    whole, step, steps = trained(), torch.optim.AdamW.step, iter(range(5))
    assert whole[-1]["families"] < whole[0]["families"] and whole[-1]["votes"] < whole[0]["votes"]
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(torch.optim.AdamW, "step", lambda self: (next(steps), step(self)))
        trained(tmp_path / "state")
    assert (tmp_path / "state").exists() and trained(tmp_path / "state") == whole


@pytest.mark.parametrize("kind", ["multimind-win:budget=20", "multimind:budget=20"])
@pytest.mark.parametrize("name, load", [("tomnet", ToMnet.load), ("insider", Insider.load)])
def test_a_model_plays_as_an_object_as_it_does_by_name(kind, name, load):
    """The choices may differ, since torch and NumPy break ties between like seats differently."""
    rewards = []
    for model in (name, load()):
        table = Table(["gut"] * 4 + [player(kind, reasoner=model)], rounds=1)
        game, players, _ = table.deal(0)
        play_until(game, players, 4)
        problem = players[4].problem(game.view(4))
        nodes = [Node(-1, -1, (act,)) for act in range(len(problem.acts))]
        rewards.append(Tree(problem, len(nodes)).score(nodes))
        assert None not in table.play().votes
    assert np.ptp(rewards[0]) > 0.01
    np.testing.assert_allclose(*rewards, atol=1e-4)


def test_with_no_reports_it_tells_no_story_even_when_it_falls_back_on_the_script():
    table = Table(["multimind-win:reports=none:cautious=true:budget=10"] + ["bayes"] * 4)
    said = [s for number in range(0, 20, 5) for s in table.play(number).statements[::5]]
    assert not any(s.report or any(act.target == 0 for act in s.acts) for s in said)
