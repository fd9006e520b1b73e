"""What the cloned player notices at the table: the inputs of its fitted habits."""

import numpy as np

from multimind.game import Report, Role, Team, View
from multimind.players.notes import Notes, claim_in

# What a player notices about each other player. Those of the card are noticed twice: of the card
# that the player was dealt, and of the card that it holds now if the swaps that were told are true.
SIGNS_OF_CARD = (
    "I know it for a werewolf",
    "I know it for no werewolf",
    "another saw a werewolf",
    "another saw no werewolf",
    "claims nothing",
    "claims werewolf",
    "claims villager",
    "claims what I know to be false",
    "claims another's card",
    "accused by others",
)


def guilty(night: Report) -> bool:
    """Whether the last card that a player saw as its own was not the village's."""
    changed = night.seen and night.role in (Role.ROBBER, Role.INSOMNIAC)
    return (night.seen[0] if changed else night.role).team is not Team.VILLAGE


def claims(view: View) -> list[Role | None]:
    """The role that each player last claimed to have been dealt."""
    claimed: list[Role | None] = [None] * len(view.players)
    for statement in view.statements:
        claimed[statement.speaker] = claim_in(statement) or claimed[statement.speaker]
    return claimed


def situation(view: View, notes: Notes | None = None) -> str:
    """What a player's habits of claiming depend on."""
    said = Notes.after(view, notes).claims[view.seat]
    turn = min(len(view.statements) // len(view.players), 2) + 1
    past = f"silent at turn {turn}" if not said else "honest" if said is view.card else "has lied"
    return f"{'guilty' if guilty(view.night) else 'innocent'}, {past}"


def signs(view: View, notes: Notes | None = None) -> np.ndarray:
    """[player, sign]: each sign, and then each again if this player is guilty."""
    n, me = len(view.players), view.seat
    notes = Notes.after(view, notes)
    accused, supported = notes.accused, notes.supported
    stories = {seat: story for seat, story in notes.detailed.items() if story.role is not view.card}
    stories[me] = view.night
    heat, favour = ((said.sum(0) - said[me]) * 4 / (n - 1) for said in (accused, supported))
    cards = np.array([*_card_signs(view, stories, [*notes.claims]), heat])  # [sign, player]
    spoke_last = np.arange(n) == (view.statements[-1].speaker if view.statements else -1)
    own = [favour, accused[:, me], accused[me], supported[me], spoke_last]
    plain = np.concatenate([cards, cards[:, holdings(stories, n)], own])
    return np.concatenate([plain, plain * guilty(view.night)]).T.copy()


def _card_signs(view: View, stories: dict[int, Report], claimed: list[Role | None]) -> list:
    n, me = len(view.players), view.seat
    claimed[me], known = view.card, {me: view.card}
    seen = np.zeros((2, 2, n))  # by me or by another; a werewolf or not
    for teller, (role, seats, cards) in stories.items():
        shown = cards[:1] if role in (Role.SEER, Role.ROBBER) else ()
        shown = (Role.WEREWOLF,) * n if role in (Role.WEREWOLF, Role.MINION) else shown
        for seat, card in zip(seats or (), shown, strict=False):
            seen[int(teller != me), int(card is not Role.WEREWOLF), seat] = 1
            if teller == me:
                known[seat] = card
    seen[0, int(view.card is not Role.WEREWOLF), me] = 1
    scarce = [role if role and view.deck.count(role) == 1 else None for role in claimed]
    false = [
        role is not None and (known[s] is not role if s in known else scarce[s] in known.values())
        for s, role in enumerate(claimed)
    ]
    claim = [
        [role is sought for role in claimed] for sought in (None, Role.WEREWOLF, Role.VILLAGER)
    ]
    clash = [role is not None and scarce.count(role) > 1 for role in scarce]
    return [*seen.reshape(4, n), *claim, false, clash]


def holdings(stories: dict[int, Report], n: int) -> list[int]:
    """For each player, whose card it holds after the swaps in these stories."""
    holds = list(range(n))
    for role in (Role.ROBBER, Role.TROUBLEMAKER):
        for teller, story in stories.items():
            pair = (*(story.seats or ()), teller)[:2]
            if story.role is role and len(pair) == 2:
                holds[pair[0]], holds[pair[1]] = holds[pair[1]], holds[pair[0]]
    return holds


def stance_inputs(view: View, notes: Notes | None = None) -> np.ndarray:
    """`signs`, with which turn it is, whether this player is guilty, and who has spoken."""
    n = len(view.players)
    turn = min(len(view.statements) // n, 2)
    notes = Notes.after(view, notes)
    own = [turn == 0, turn == 1, turn == 2, guilty(view.night)]
    rest = [[*own, has_spoken] for has_spoken in notes.spoken.tolist()]
    return np.concatenate([signs(view, notes), rest], 1)
