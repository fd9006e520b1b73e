"""A scripted person asks, denies and accuses, at tables of every kind that talks back."""

from itertools import cycle, islice

import pytest

from multimind.game import Action, Phase, Role, Topic, from_json, to_json
from multimind.play import Setup, Sitting
from multimind.play.conversation import TALKERS, story_of
from multimind.play.screen import screen
from multimind.players.stories import conflict

LINES = [
    "{0} what are you? im the seer",
    "im not a werewolf. {1} is lying. {0}, who do you suspect?",
    "{0} is the wolf. what did you do last night {1}?",
]


def played(seed, **setup):
    """The finished game, and the answers that were given aside before its vote."""
    kinds = list(islice(cycle(sorted(TALKERS)), seed, seed + 4))
    sitting = Sitting(Setup(kinds, seed=seed, **setup))
    if sitting.view.phase is Phase.NIGHT:
        sitting.act(sitting.view.options[0])
    names = [sitting.view.players[seat] for seat in sitting.view.others]
    for turn, line in enumerate(LINES):
        sitting.say(line.format(names[(seed + turn) % 4], names[(seed + turn + 2) % 4]))
    asides = {each["speaker"]: each["text"] for each in screen(sitting)["answers"]}
    sitting.vote(sitting.view.others[0])
    return sitting.record(), asides


def check(seed):
    game, asides = played(seed)
    talk, me, deck = game.statements, game.kinds.index("person"), (*game.dealt, *game.centre)
    assert [len(said.asks) for said in talk[me::5]] == [1, 1, 1]
    assert talk[me + 5].denies == (Role.WEREWOLF,) and from_json(to_json(game)) == game
    for number, said in enumerate(talk):
        replies = {later.speaker: later for later in talk[number + 1 : number + 5]}
        for topic, seat in said.asks:
            reply = replies.get(seat)
            assert f"To answer {game.players[me]}:" in (reply.text if reply else asides[seat])
            if reply and topic is Topic.STORY:
                assert reply.report and reply.report.role.title() in reply.text
            elif reply:
                assert {act.action for act in reply.acts} & {"oppose", "point_as_werewolf"}
        own = story_of(said.speaker, talk[: number + 1])
        for action, seat in said.acts:
            if action in ("oppose", "point_as_werewolf") and seat != me and seat in replies:
                assert game.players[said.speaker] in replies[seat].text
            if said.speaker != me and own and (theirs := story_of(seat, talk[:number])):
                backs = action is Action.SUPPORT or action.role is theirs.role
                is_rival = seat != said.speaker and conflict(
                    (said.speaker, own), (seat, theirs), deck
                )
                assert not (backs and is_rival)


@pytest.mark.parametrize("seed", range(len(TALKERS)))
def test_questions_and_charges_are_answered_and_no_rival_is_backed(seed):
    check(seed)


@pytest.mark.slow
def test_the_same_holds_in_a_hundred_games():
    for seed in range(100, 200):
        check(seed)


def test_a_game_from_before_there_were_replies_has_none():
    game, asides = played(0, replies=False)
    assert not asides and not any("To answer" in said.text for said in game.statements)
