"""The listener's factored posterior, against Bayes' rule worked out world by world."""

import numpy as np
import pytest

from multimind.arena import Table
from multimind.game import ACCUSATIONS, Act, Action, Report, Role, Statement, Team, recorded_view
from multimind.paths import MODELS
from multimind.players import Listener, Rate, TalkModel, onlooker
from multimind.players.emotions import TELLS, expression_chances
from multimind.players.listener import listener_part
from multimind.players.listener.worlds import worlds_seen_from
from multimind.players.stories import is_news

ROLES = list(Role)
TANNER_DECK = "werewolf werewolf minion seer robber troublemaker drunk insomniac tanner villager"


def guilty_seats(worlds):
    seen = worlds.dealt.copy()
    for world, dealt in enumerate(worlds.dealt.T.tolist()):
        for seat, card in enumerate(dealt):
            if ROLES[card] is Role.INSOMNIAC:
                seen[seat, world] = worlds.final[seat, world]
            elif ROLES[card] is Role.ROBBER and worlds.robbed[world]:
                seen[seat, world] = dealt[int(worlds.robbed[world]).bit_length() - 1]
    return np.array([role.team is not Team.VILLAGE for role in ROLES])[seen]


def textbook_posterior(listener, talk):
    worlds, model = listener.worlds, listener.talk_model
    guilty, weights = guilty_seats(worlds), worlds.prior.astype(float)
    told, said, turns = [[] for _ in guilty], set(), [0] * len(guilty)

    def rate(pair):
        return np.where(guilty[speaker], pair[1], pair[0])

    def either(where, yes, no):
        return np.where(where, rate(yes), rate(no))

    def chance_of(story, lies):
        bluff, look = listener._chances_of(story)
        return rate(lies) * bluff + (1 - rate(lies)) * look * worlds.agree(speaker, story)

    for statement in talk:
        if (speaker := statement.speaker) == listener.seat:
            continue
        report, turns[speaker] = statement.report, turns[speaker] + 1
        stories = [report] if report else []
        for action, target in statement.acts:
            is_wolf = worlds.final[target] == ROLES.index(Role.WEREWOLF)
            if target == speaker:
                if not report or report.role is not action.role:
                    stories.append(Report(action.role))
            elif (speaker, action, target) in said:
                continue
            elif action in ACCUSATIONS:
                weights *= either(is_wolf, model.accuses_werewolf, model.accuses_other)
            elif action is Action.SUPPORT:
                weights *= either(is_wolf, model.defends_werewolf, model.defends_other)
            else:
                right = worlds.dealt[target] == ROLES.index(action.role)
                weights *= either(right, model.names_right_role, model.names_wrong_role)
            said.add((speaker, action, target))
        for story in stories:
            if not is_news(story, told[speaker]):
                continue
            bare = told[speaker].pop() if told[speaker][-1:] == [Report(story.role)] else None
            lies = model.lies_again if told[speaker] else model.lies
            weights *= chance_of(story, lies)
            if bare:
                weights /= chance_of(bare, lies)
            elif told[speaker]:
                weights *= rate(model.changes_story)
            told[speaker].append(story)
        if not told[speaker] and turns[speaker] <= 2:
            weights *= rate((model.waits_first_turn, model.waits_second_turn)[turns[speaker] - 1])
        for emotion in (statement.face, statement.tone):
            if emotion in TELLS:
                weights *= rate(expression_chances(emotion, listener.tell))
    return weights / weights.sum()


class WorldByWorld(Listener):
    def story_likelihood(self, speaker, story, lies=None):
        return super().story_likelihood(speaker, story, lies)

    def act_likelihood(self, speaker, act):
        return super().act_likelihood(speaker, act)


@pytest.mark.parametrize("kind", [Listener, WorldByWorld])
@pytest.mark.parametrize("model", ["bayes", "level-1"])
@pytest.mark.parametrize("n, deck", [(5, None), (7, TANNER_DECK.split())])
def test_the_posterior_is_the_textbook_one(kind, model, n, deck):
    table = Table(["bayes:noise=0.4"] * n, rules="official", deck=deck)
    for number in range(3):
        view = recorded_view(table.play(number), number)
        worlds = worlds_seen_from(view.deck, n, view.seat, view.night)
        worlds = worlds.where(np.arange(0, len(worlds), 7))
        listener = kind(worlds, view.deck, view.seat, 0.2, listener_part(model))
        listener.catch_up(view.statements[:4]).catch_up(view.statements)
        expected = textbook_posterior(listener, view.statements)
        assert listener.weights == pytest.approx(expected, rel=1e-4, abs=1e-20)


def test_many_unlikely_statements_at_once_do_not_underflow():
    rare = TalkModel(accuses_other=Rate(1e-9, 1e-9), accuses_werewolf=Rate(2e-9, 2e-9))
    usual = TalkModel(accuses_other=Rate(1, 1), accuses_werewolf=Rate(2, 2))
    talk = [Statement(s, tuple(Act(Action.OPPOSE, t) for t in range(s))) for s in range(5)]
    found, expected = (onlooker(talk, listener=model).werewolves() for model in (rare, usual))
    assert found == pytest.approx(expected, rel=1e-4)


def test_a_shipped_talk_model_loads_by_its_name():
    shipped = TalkModel.load(MODELS / "level-1.json")
    assert TalkModel.load("level-1") == listener_part("level-1") == shipped != TalkModel()
