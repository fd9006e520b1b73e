"""The short reason that an agent gives for what it says of another player.

A reason rests on the public talk and on the speaker's own story, taken as true. For an honest
speaker that is what it believes, and for a liar what it claims. So no reason gives away a card.
"""

from collections.abc import Iterator, Sequence

from multimind.game import ACCUSATIONS, Action, Report, Role, Statement, View
from multimind.play.words import a_card
from multimind.players import Listener, all_worlds
from multimind.players.stories import cards_in, conflict


def reasons(view: View) -> list[str]:
    """One for each statement so far. It is empty if the statement takes no side."""
    onlooker = Listener(all_worlds(view.deck, len(view.players)), view.deck)
    found: list[str] = []
    for heard in range(1, len(view.statements) + 1):
        onlooker.catch_up(view.statements[:heard])
        grounds = _grounds(view.statements[:heard], onlooker, view.players)
        fresh = [each for each in grounds if each not in found[-len(view.players) :]]
        found.append((fresh or grounds or [""])[0])
    return found


def _grounds(talk: Sequence[Statement], onlooker: Listener, names: Sequence[str]) -> list[str]:
    """For the last statement's first accusation, or else for its first word of support."""
    speaker = talk[-1].speaker
    sides = [act for act in talk[-1].acts or () if act.target != speaker]
    for action, target in sides:
        if action in ACCUSATIONS:
            found = list(_against(target, speaker, talk, onlooker, names))
            return found or [f"I have no proof against {names[target]}."]
    for action, target in sides:
        if action is Action.SUPPORT:
            found = list(_in_favour(target, speaker, onlooker, names))
            return found or [f"I have no proof that {names[target]} is honest."]
    return []


def _against(
    target: int, speaker: int, talk: Sequence[Statement], onlooker: Listener, names: Sequence[str]
) -> Iterator[str]:
    """The grounds for doubting a player, with the strongest first."""
    name, stories = names[target], _latest_stories(onlooker)
    theirs = stories.get(target)
    if _says_of(target, speaker, stories) is Role.WEREWOLF:
        yield f"I know that {name} was dealt a Werewolf."
    if theirs and Role.WEREWOLF in (theirs.role, *_taken(theirs)):
        yield f"{name} has owned up to a Werewolf card."
    for other in sorted(stories.keys() - {target}, key=lambda seat: seat != speaker):
        if theirs and conflict((target, theirs), (other, stories[other]), onlooker.deck):
            who, whose = ("I", "mine") if other == speaker else (names[other], f"{names[other]}'s")
            if theirs.role is stories[other].role and onlooker.deck.count(theirs.role) == 1:
                yield f"{name} and {who} both claim {a_card(theirs.role)}, and there is only one."
            else:
                yield f"{name}'s story and {whose} cannot both be true."
        if other != speaker and _says_of(target, other, stories) is Role.WEREWOLF:
            yield f"{names[other]} says that {name} was dealt a Werewolf."
    if len({story.role for story in onlooker.stories[target]}) > 1:
        yield f"{name} has claimed two different cards."
    if not theirs and any(said.speaker == target for said in talk):
        yield f"{name} has had a turn, and claimed no card."
    if _ranking(speaker, stories, onlooker)[-1:] == [target]:
        yield f"Put it all together, and {name} is the likeliest Werewolf."
    acts = (act for said in talk if said.speaker == target for act in said.acts or ())
    if any(action in ACCUSATIONS and accused == speaker for action, accused in acts):
        yield f"{name} has been pointing at me."


def _in_favour(
    target: int, speaker: int, onlooker: Listener, names: Sequence[str]
) -> Iterator[str]:
    name, stories = names[target], _latest_stories(onlooker)
    if theirs := stories.get(target):
        if _says_of(target, speaker, stories) is theirs.role:
            yield f"I know that {name} was dealt {a_card(theirs.role)}."
        if speaker in stories and _says_of(speaker, target, stories) is stories[speaker].role:
            yield f"{name} named my card."
        others = (story for story in stories.items() if story[0] != target)
        if not any(conflict((target, theirs), story, onlooker.deck) for story in others):
            yield f"No story so far is at odds with {name}'s."
    if _ranking(speaker, stories, onlooker)[:1] == [target]:
        yield f"Put it all together, and {name} is the least likely Werewolf."


def _latest_stories(onlooker: Listener) -> dict[int, Report]:
    return {seat: told[-1] for seat, told in onlooker.stories.items() if told}


def _says_of(seat: int, teller: int, stories: dict[int, Report]) -> Role | None:
    """The card that one player's story says another was dealt."""
    return cards_in((teller, stories[teller]))[0].get(seat) if teller in stories else None


def _taken(story: Report) -> tuple[Role, ...]:
    return story.seen if story.role in (Role.ROBBER, Role.INSOMNIAC) else ()


def _ranking(speaker: int, stories: dict[int, Report], onlooker: Listener) -> list[int]:
    """The others, from the least to the most likely Werewolf, if the speaker's story is true.

    It is empty where the talk hardly tells them apart.
    """
    weights = onlooker.weights
    if speaker in stories:
        weights = weights * onlooker.worlds.agree(speaker, stories[speaker])
    if not weights.any():
        return []
    chances = (onlooker.worlds.wolf @ weights / weights.sum()).round(2).tolist()
    others = sorted(set(onlooker.stories) - {speaker}, key=chances.__getitem__)
    return others if chances[others[-1]] - chances[others[0]] > 0.1 else []
