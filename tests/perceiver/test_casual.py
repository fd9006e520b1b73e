"""Night reports as people type them, and the words of Mafia."""

import pytest

from multimind.display import describe
from multimind.game import Report, Role
from multimind.perceiver import perceive_lines

PLAYERS = ["Ann", "Bo", "Cy", "Dee", "Fay"]


def heard(text):
    return perceive_lines([("Ann", text)], PLAYERS)[0]


def report(role, names=None, seen=""):
    seats = None if names is None else tuple(map(PLAYERS.index, names.split()))
    return Report(Role(role), seats, tuple(map(Role, seen.split())))


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "I'm the seer and I saw two center cards: a robber and a werewolf",
            ("seer", "", "robber werewolf"),
        ),
        (
            "seer here, looked in the middle. villager and insomniac",
            ("seer", "", "villager insomniac"),
        ),
        ("i checked the center, both werewolves", ("seer", "", "werewolf werewolf")),
        ("I saw two villagers in the middle", ("seer", "", "villager villager")),
        ("I peeked at the middle and they were robber, drunk", ("seer", "", "robber drunk")),
        ("im seer, the center has a wolf and a villager", ("seer", "", "werewolf villager")),
        ("i checked dee, shes a villager", ("seer", "Dee", "villager")),
        ("looked at bo hes a wolf", ("seer", "Bo", "werewolf")),
        ("I checked Dee and she was the robber", ("seer", "Dee", "robber")),
        ("i checked dee: villager", ("seer", "Dee", "villager")),
        ("I saw Cy's card, its the troublemaker", ("seer", "Cy", "troublemaker")),
        ("i checked dee and theyre a villager", ("seer", "Dee", "villager")),
        ("i switched Dee and Cy so Cy is the wolf now", ("troublemaker", "Cy Dee")),
        ("i swapped bo and fay but bo is still sus", ("troublemaker", "Bo Fay")),
        ("I swapped Bo and Cy because Dee asked", ("troublemaker", "Bo Cy")),
        ("switched bo with dee lol", ("troublemaker", "Bo Dee")),
        ("I robbed Cy and he was a werewolf", ("robber", "Cy", "werewolf")),
        ("stole from dee, she had the seer", ("robber", "Dee", "seer")),
        ("I robbed Bo who was a villager", ("robber", "Bo", "villager")),
        ("I robbed Bo so Bo is the robber now and im the seer", ("robber", "Bo", "seer")),
        ("Cy says he's the seer but I am", ("seer",)),
        ("Bo claims robber, but that's me", ("robber",)),
        ("Dee isn't the seer, I am", ("seer",)),
        ("I'm a mason and Fay is the other mason", ("mason", "Fay")),
        ("me and Fay are the masons", ("mason", "Fay")),
        ("I'm a mason with Bo", ("mason", "Bo")),
        ("im a mason and so is dee", ("mason", "Dee")),
        ("im the insomniac and im still the insomniac", ("insomniac", None, "insomniac")),
    ],
)
def test_a_casual_report_keeps_its_details(text, expected):
    assert heard(text).report == report(*expected)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("I robbed Cy and he was a werewolf", "claims Robber"),
        ("i switched Dee and Cy so Cy is the wolf now", "claims Troublemaker; Cy is Werewolf"),
        ("Cy says he's the seer but I am not", ""),
        ("Cy says he's the seer but I am tired", ""),
        ("Bo is mafia", "Bo is Werewolf"),
        ("I suspect **Cy** might be a Mafia member.", "Cy is Werewolf"),
        ("dee is the killer", "Dee is Werewolf"),
        ("Bo is not the mafia", "supports Bo"),
        ("Bo is the Mafia's target", ""),
        ("I'm just a bystander", "claims Villager"),
        ("I am the Doctor.", "claims Villager"),
        ("im town", "claims Villager"),
        ("I'm the Sheriff. I checked Fay and she is Mafia.", "claims Seer; Fay is Werewolf"),
        ("lets lynch fay", "opposes Fay"),
    ],
)
def test_acts(text, expected):
    assert "; ".join(describe(act, 0, PLAYERS) for act in heard(text).acts) == expected
