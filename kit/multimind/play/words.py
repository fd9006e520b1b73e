"""The rules, a night and a statement, in words for the person at the table."""

from collections.abc import Iterable, Sequence

from multimind.game import NightMove, Report, Role, Rules, Team, View

POWERS = {
    Role.WEREWOLF: "Wakes, and sees who the other Werewolf is, if there is one.",
    Role.MINION: "Sees who the Werewolves are, and plays for them.",
    Role.MASON: "Wakes, and sees who the other Mason is, if there is one.",
    Role.SEER: "May look at one player's card, or at two centre cards.",
    Role.ROBBER: "May swap cards with a player, and then looks at the new card.",
    Role.TROUBLEMAKER: "May swap two other players' cards, without looking.",
    Role.DRUNK: "Swaps cards with the centre, without looking.",
    Role.INSOMNIAC: "Wakes last, and sees whether their own card has changed.",
    Role.VILLAGER: "Sleeps through the night.",
    Role.TANNER: "Sleeps through the night, and wins only by dying.",
    Role.HUNTER: "Sleeps through the night. If the Hunter dies, so does whoever they voted for.",
}
SLEEPERS = (Role.VILLAGER, Role.TANNER, Role.HUNTER)
GOALS = {
    Team.VILLAGE: "You play for the village. Find a Werewolf, and get them voted out.",
    Team.WEREWOLF: "You play for the Werewolves. Keep every Werewolf from being voted out.",
    Team.TANNER: "You play alone. Get yourself voted out.",
}
KINDS = {
    "multimind-win": "this book's best agent, which plans for its team's win",
    "multimind": "the paper's agent, which plans to be suspected least",
    "bayes": "reasons by Bayes' rule, and does not plan",
    "script": "bluffs, accuses one player and backs the rest, with no plan",
    "cloned": "copies the habits of GPT-4",
    "gut": "goes by impressions",
    "sleuth": "goes by logic",
    "partisan": "takes sides",
    "lifelike": "votes as GPT-4 would",
    "generated": "has habits that are drawn afresh for each game",
    "silent": "listens, and says nothing",
    "random": "talks and votes at random",
}


def a_card(role: Role) -> str:
    is_one_of_several = role in (Role.WEREWOLF, Role.VILLAGER, Role.MASON)
    return f"{'a' if is_one_of_several else 'the'} {role.title()}"


def listed(names: Iterable[str]) -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def last_seen(night: Report) -> Role:
    """The last card that a seat saw as its own."""
    looked_again = night.role in (Role.ROBBER, Role.INSOMNIAC) and night.seen
    return night.seen[0] if looked_again else night.role


def goal(night: Report) -> str:
    if night.role is Role.DRUNK:
        return "You play for the team of the card that you take from the centre. Work out which."
    if night.role is Role.INSOMNIAC and night.seen:
        return GOALS[last_seen(night).team]
    return f"{GOALS[last_seen(night).team]} If your card is swapped, your team changes with it."


def how_to_play(view: View) -> list[str]:
    centre = len(view.deck) > len(view.players)
    if view.rules is Rules.PAPER:
        odd = "It is a draw if no player is a Werewolf, or if nobody gets two votes."
    else:
        odd = "Nobody dies of one vote. With no Werewolf, the village wins only if nobody dies."
    return [
        "Each player gets one secret card."
        + (" Three more lie in the centre, so any card may be out of play." if centre else ""),
        "At night some cards look at others, or swap them. You may be swapped and never know.",
        "By day you take turns to speak. Anyone may lie.",
        "Then all vote at once, and whoever has the most votes dies. In a tie, all of those do.",
        "The village wins if a Werewolf dies, and otherwise the Werewolves do. "
        "You are on the team of the card that you hold at the end.",
        odd,
    ]


def move_words(move: NightMove, view: View) -> str:
    verbs = {Role.ROBBER: "Rob", Role.TROUBLEMAKER: "Swap", Role.DRUNK: "Take"}
    verb = verbs.get(view.card, "Look at")
    if move.seats:
        return f"{verb} {' and '.join(view.players[seat] for seat in move.seats)}"
    if move.centre:
        places = " and ".join(str(place + 1) for place in move.centre)
        return f"{verb} centre {'cards' if len(move.centre) > 1 else 'card'} {places}"
    return "Do nothing"


def night_words(night: Report, players: Sequence[str]) -> str:
    """What a player did and saw, or says that they did, as in "robbed Bo and got the Seer"."""
    names = " and ".join(players[seat] for seat in night.seats or ())
    seen = " and ".join(map(a_card, night.seen))
    deeds = {Role.SEER: "looked at", Role.ROBBER: "robbed", Role.TROUBLEMAKER: "swapped"}
    deeds |= {Role.WEREWOLF: "woke with", Role.MASON: "woke with"}
    deeds |= {Role.MINION: "saw that the Werewolves were"}
    parts = []
    if night.seats == () and night.role in (Role.WEREWOLF, Role.MASON, Role.MINION):
        parts.append("saw no Werewolf" if night.role is Role.MINION else "woke alone")
    elif night.role in deeds and night.seats is not None:
        otherwise = "the centre" if night.role is Role.SEER and seen else "nobody"
        parts.append(f"{deeds[night.role]} {names or otherwise}")
    if seen:
        verb = {Role.INSOMNIAC: "woke up as", Role.ROBBER: "got"}.get(night.role, "saw")
        parts.append(f"{verb} {seen}{' in the centre' if night.role is Role.WEREWOLF else ''}")
    return " and ".join(parts)


def story_words(story: Report, players: Sequence[str]) -> str:
    night = night_words(story, players)
    return f"claims {story.role.title()}" + (f": {night}" if night else "")
