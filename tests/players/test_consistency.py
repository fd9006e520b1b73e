"""The rules of talk across turns, and the belief models that are made of listeners."""

from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import OracleTable, Table, play_until, true_suspicion
from multimind.game import (
    ACCUSATIONS,
    PAPER_DECK,
    Act,
    Action,
    InputError,
    Phase,
    Report,
    Role,
    Rules,
    Statement,
    View,
    possible_acts,
)
from multimind.planner import Tree
from multimind.players import Draft, Onlooker, make_player, onlooker, player
from multimind.players.rules_of_talk import made_consistent

SEER = Report(Role.SEER)


def says(seat, *acts, report=None):
    return Statement(
        seat, tuple(Act(Action(action), target) for action, target in acts), report=report
    )


def ruled(opening, *talk, story=None):
    view = View(0, tuple("ABCDE"), PAPER_DECK, Rules.PAPER, 3, Phase.DAY, SEER, (), talk)
    return made_consistent(Draft(opening, possible_acts(0, 5), 3), view, story)


def about(seat, draft):
    return {act.action for act in draft.allowed if act.target == seat}


def test_it_never_backs_a_rival_for_its_own_card():
    rival = says(1, report=SEER)
    draft = ruled(says(0, ("support", 1), ("point_as_seer", 1), ("support", 2)), rival, story=SEER)
    assert draft.opening.acts == (Act(Action.SUPPORT, 2),) and about(1, draft) == ACCUSATIONS
    assert about(0, draft) == {Action.POINT_AS_SEER}


@pytest.mark.parametrize(
    "heard, is_reason",
    [
        (says(2, ("oppose", 1)), False),
        (says(2, report=Report(Role.VILLAGER)), False),
        (says(1, report=Report(Role.ROBBER)), False),  # it has said so before
        (says(1, report=SEER), True),
        (says(2, report=Report(Role.TROUBLEMAKER, (1, 3))), True),
        (says(2, report=Report(Role.ROBBER)), True),
    ],
)
def test_an_opinion_changes_sides_only_on_news_and_a_plan_never(heard, is_reason):
    talk = says(1, report=Report(Role.ROBBER)), says(0, ("support", 1)), heard
    draft = ruled(says(0, ("oppose", 1)), *talk)
    assert bool(draft.opening.acts) == is_reason and not about(1, draft) & ACCUSATIONS


@pytest.mark.parametrize("kind", ["multimind", "multimind:actor=literal:checkpoint=selfplay"])
def test_in_whole_games_it_seldom_reverses_itself_or_accuses_three(kind):
    def faults(consistent):
        table, found = Table([f"{kind}:budget=15:consistent={consistent}"] + ["bayes"] * 4), []
        for number in range(30):
            said = table.play(number).statements[number % 5 :: 5]
            acts = {act for each in said for act in each.acts if act.target != number % 5}
            accused = {act.target for act in acts if act.action in ACCUSATIONS}
            found.append(len(accused) > 2 or any(Act(Action.SUPPORT, s) in acts for s in accused))
        return np.mean(found)

    assert faults(True) <= 0.3 < faults(False)


def turn(table, number=0):
    game, players, _ = table.deal(number)
    play_until(game, players, 5)
    return game, players, game.view(0)


@pytest.mark.parametrize("options", ["", ":actor=literal", ":tell=0.3"])
def test_the_oracle_foresees_exactly_what_the_players_will_believe(options):
    others = "bayes:tell=0.3" if "tell" in options else "bayes"
    table = OracleTable(
        [f"multimind:reasoner=oracle:budget=30{options}", *[others] * 3, "bayes:listener=deaf"]
    )
    game, players, view = turn(table)
    tree = players[0].think(view)
    for node, reward in tree.scores.items():
        true = true_suspicion(game, 0, tree.problem.statement(node), players=players)
        assert reward == pytest.approx(-4 * true, abs=1e-5)
    assert np.ptp(list(tree.scores.values())) > 1e-4


def test_the_oracle_leaves_the_minds_that_it_reads_as_they_were():
    def adds_nothing(tree, rng):
        tree.score([tree.problem.stems[0], *(tree.problem.stems[0].then(i) for i in range(3))])
        tree.scores[tree.problem.stems[0]] = 1

    kinds = [
        lambda rng: make_player(player("multimind", reasoner="oracle", search=adds_nothing), rng)
    ]
    read, plain = (
        OracleTable(kinds + ["bayes"] * 4, suspicion=True),
        Table(["bayes"] * 5, suspicion=True),
    )
    assert read.play().suspicion == plain.play().suspicion


def test_only_an_oracle_table_of_minds_seats_the_oracle():
    with pytest.raises(InputError, match="OracleTable"):
        Table(["multimind:reasoner=oracle"] * 3).play()
    with pytest.raises(InputError, match="every player has to keep one"):
        OracleTable(["multimind:reasoner=oracle", "gut", "bayes"])


@pytest.mark.parametrize(
    "model", [Onlooker(), Onlooker(reports=False)], ids=["all", "eight actions"]
)
def test_the_onlookers_cache_gives_its_plain_beliefs(model):
    _, _, view = turn(Table(["bayes"] * 5), 3)
    tree = make_player(
        player("multimind", reasoner=model, budget=20), np.random.default_rng(0)
    ).think(view)
    plain = Tree(replace(tree.problem, cache=None))
    assert plain.score(list(tree.scores)) == pytest.approx(list(tree.scores.values()), abs=1e-5)
    hears_all = np.allclose(
        model.beliefs([view.statements], 5), onlooker(view.statements).suspicion()
    )
    assert hears_all == model.reports


def test_the_onlooker_knows_the_deck_and_nothing_of_the_night():
    deck = ["werewolf", "werewolf", "mason", "mason", "seer", "drunk", "villager"]
    _, players, view = turn(
        Table(["multimind:reasoner=onlooker:budget=5"] + ["bayes"] * 3, deck=deck)
    )
    found = [
        players[0].belief_model(replace(view, night=Report(role))).beliefs([view.statements], 4)
        for role in (Role.WEREWOLF, Role.VILLAGER)
    ]
    assert (found[0] == found[1]).all()
    assert found[0][0, 0] == pytest.approx(onlooker(view.statements, 4, deck=deck).suspicion())
