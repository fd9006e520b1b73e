"""The end of a game: the night step by step, the votes, and why the person won or lost."""

from typing import Any

from multimind.game import GameRecord, Outcome, Role, Team
from multimind.game.night import Night
from multimind.play.sitting import Sitting
from multimind.play.words import SLEEPERS, a_card, night_words
from multimind.players import kind_name


def reveal(sitting: Sitting) -> dict[str, Any]:
    record, seat = sitting.record(), sitting.seat
    outcome = record.replay()
    return {
        "result": "It is a draw"
        if outcome.draw
        else "You won"
        if outcome.won(seat)
        else "You lost",
        "why": why(record, seat),
        "night": night_steps(record),
        "deal": None if sitting.setup.participant else _deal(sitting),
        "votes": record.votes,
        "dead": outcome.dead,
        "won": [outcome.won(each) for each in range(len(record.players))],
    }


def _deal(sitting: Sitting) -> dict[str, str]:
    """What the lobby's form needs to deal this game again. A seed gives the cards away."""
    setup = sitting.setup
    successors = {sitting.kinds[seat]: each.successor for seat, each in sitting.retired.items()}
    opponents = [kind_name(successors.get(kind, kind)) for kind in setup.opponents]
    lists = {"opponents": opponents, "deck": setup.deck or ()}
    plain = {name: str(getattr(setup, name)) for name in ("seed", "rules", "rounds")}
    return plain | {name: ", ".join(items) for name, items in lists.items()}


def why(record: GameRecord, seat: int) -> str:
    """One sentence."""
    outcome = record.replay()
    if outcome.draw and Role.WEREWOLF not in outcome.final:
        return "No player held a Werewolf card, so there was nobody to catch."
    if outcome.draw:
        return "Nobody got more than one vote, so nobody died."
    card = outcome.final[seat]
    dead = [f"{record.players[each]} ({outcome.final[each].title()})" for each in outcome.dead]
    kept = record.dealt and record.dealt[seat] is card
    start = "You ended the night" if kept else "Your card changed and you ended the night"
    return (
        f"{start} as {a_card(card)}, so you needed {_need(card, outcome)}, "
        f"{'and' if outcome.won(seat) else 'but'} {' and '.join(dead) or 'nobody'} died."
    )


def night_steps(record: GameRecord) -> list[dict[str, Any]]:
    """The deal, and then the table after each player has woken."""
    whole = record.replay_night()
    night = Night(whole.dealt, whole.dealt_centre, record.rules or whole.rules)
    cards = {"cards": [*night.cards], "centre": [*night.centre]}
    steps: list[dict[str, Any]] = [{"text": "The cards are dealt.", "seat": None} | cards]
    for seat in sorted(range(len(whole.dealt)), key=lambda s: list(Role).index(whole.dealt[s])):
        role = whole.dealt[seat]
        if role in SLEEPERS:
            continue
        if night.turn == seat:
            night.play(whole.moves[seat])
        deed = night_words(whole.known[seat], record.players)
        if role is Role.DRUNK:
            deed = f"swapped cards with centre card {whole.moves[seat].centre[0] + 1}"
        steps.append(
            {"text": f"{record.players[seat]}, {a_card(role)}, {deed}.", "seat": seat}
            | {"cards": [*night.cards], "centre": [*night.centre]}
        )
    return steps


def _need(card: Role, outcome: Outcome) -> str:
    if card.team is Team.TANNER:
        return "to die"
    in_play = Role.WEREWOLF in outcome.final
    if card.team is Team.VILLAGE:
        return "a Werewolf to die" if in_play else "everyone to live, with no Werewolf in play"
    need = "every Werewolf to live" if in_play else "another player to die"
    return f"{need} and the Tanner to live" if Role.TANNER in outcome.final else need
