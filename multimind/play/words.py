"""What the page says to the person, as HTML. Until the end it is made from their view alone."""

from collections import Counter
from html import escape

from multimind.display import Replay, describe, replay_page
from multimind.game import NightMove, Report, Role, Rules, Statement, View
from multimind.play.sitting import Sitting

POWERS = {
    Role.WEREWOLF: "You wake with any other Werewolf.",
    Role.MINION: "You see the Werewolves, and win with them.",
    Role.MASON: "You wake with the other Mason.",
    Role.SEER: "You may look at a player's card, or at two centre cards.",
    Role.ROBBER: "You may swap cards with a player, and see your new card.",
    Role.TROUBLEMAKER: "You may swap two other players' cards, unseen.",
    Role.DRUNK: "You swap your card with a centre card, unseen.",
    Role.INSOMNIAC: "You see your own card at the end of the night.",
    Role.VILLAGER: "You sleep through the night.",
    Role.TANNER: "You win only if you die.",
    Role.HUNTER: "If you die, so does the player you vote for.",
}
STYLE = """<style>
.multimind { max-width: 52rem; margin: auto; }
.multimind .widget-html-content { line-height: 1.5; font-size: 15px; overflow-wrap: anywhere; }
.multimind .widget-hbox { flex-wrap: wrap; }
.multimind p, .multimind ol { margin: .4rem 0; }
.multimind small { opacity: .8; }
.multimind td, .multimind th { padding: .2rem .7rem .2rem 0; text-align: left; }
.multimind iframe { width: 100%; height: 38rem; border: 0; }
</style>"""


def move_words(move: NightMove, view: View) -> str:
    names = " and ".join(view.players[seat] for seat in move.seats)
    cards = " and ".join(str(place + 1) for place in move.centre)
    verb = {Role.ROBBER: "Rob", Role.TROUBLEMAKER: "Swap", Role.DRUNK: "Take"}.get(
        view.card, "Look at"
    )
    return f"{verb} {names or 'centre card ' + cards}" if names or cards else "Do nothing"


def night_words(night: Report, players: tuple[str, ...]) -> str:
    """What a player did and saw, or says that they did."""
    names = " and ".join(players[seat] for seat in night.seats or ())
    seen = " and ".join(card.title() for card in night.seen)
    deeds = {Role.SEER: "looked at", Role.ROBBER: "robbed", Role.TROUBLEMAKER: "swapped"}
    deeds |= {Role.WEREWOLF: "woke with", Role.MASON: "woke with", Role.MINION: "saw as Werewolves"}
    parts = []
    if night.role in deeds and night.seats is not None:
        centre = night.role is Role.SEER and seen
        parts.append(f"{deeds[night.role]} {names or ('the centre' if centre else 'nobody')}")
    if seen:
        parts.append(f"{'ended as' if night.role is Role.INSOMNIAC else 'saw'} {seen}")
    return " and ".join(parts)


def briefing(view: View) -> str:
    deck = ", ".join(
        f"{n} × {card.title()}" if n > 1 else card.title() for card, n in Counter(view.deck).items()
    )
    night = night_words(view.night, view.players)
    learned = f"<b>You {escape(night)}.</b>" if night else ""
    ties = "All who have the most votes die" + (
        ", if that is two or more" if view.rules is Rules.OFFICIAL else ""
    )
    return (
        f"<h2>You are {escape(view.players[view.seat])}, "
        f"and were dealt the {view.card.title()}</h2>"
        f"<p>{POWERS[view.card]} {learned}</p>"
        f"<p><small>Players: {escape(', '.join(view.players))}. Cards: {deck}. "
        "You are on the team of the card that you end the night with. "
        f"{ties}, and the village wins if a Werewolf does.</small></p>"
    )


def meaning(statement: Statement, players: tuple[str, ...]) -> str:
    """A statement's acts and story, in a few words."""
    parts = [describe(act, statement.speaker, players) for act in statement.acts or ()]
    if (story := statement.report) and (night := night_words(story, players)):
        parts.append(f"as {story.role.title()}, {night}")
    elif story and (claim := f"claims {story.role.title()}") not in parts:
        parts.append(claim)
    return "; ".join(parts) or "no act"


def talk(view: View) -> str:
    lines = []
    for said in view.statements:
        shown = ", ".join(
            f"{kind} {label}" for kind, label in (("face", said.face), ("tone", said.tone)) if label
        )
        aside = f" <small>({shown})</small>" if shown else ""
        if said.speaker == view.seat:
            aside += f"<br><small>Taken as: {escape(meaning(said, view.players))}</small>"
        lines.append(
            f"<li><b>{escape(view.players[said.speaker])}</b> {escape(said.text)}{aside}</li>"
        )
    return f"<ol>{''.join(lines)}</ol>"


def ending(sitting: Sitting) -> str:
    """The result and the replay. A study's participant is not told who was who."""
    from multimind.predict import follow

    record, me = sitting.record(), sitting.seat
    outcome = record.replay()
    result = "It is a draw" if outcome.draw else "You won" if outcome.won(me) else "You lost"
    dead = ", ".join(record.players[seat] for seat in outcome.dead) or "nobody"
    html = f"<h2>{result}</h2><p>You ended as the {outcome.final[me].title()}. "
    html += f"Voted out: {escape(dead)}.</p>"
    if sitting.setup.participant:
        cards = (
            f"{name}: {card.title()}"
            for name, card in zip(record.players, outcome.final, strict=True)
        )
        return f"{html}<p>{escape(', '.join(cards))}.</p>"
    page = replay_page([Replay(*follow(record))])
    replay = f'<iframe title="Replay" srcdoc="{escape(page)}"></iframe>'
    return html + _thoughts(sitting) + replay + _plans(sitting)


def _thoughts(sitting: Sitting) -> str:
    record, n = sitting.record(), len(sitting.kinds)
    rounds = (record.suspicion or ())[n - 1 :: n]
    rows = []
    for seat, (name, kind) in enumerate(zip(record.players, sitting.kinds, strict=True)):
        held = [row[sitting.seat] for matrix in rounds if (row := matrix[seat])]
        if seat != sitting.seat:
            cells = (
                "".join(f"<td>{share:.0%}</td>" for share in held)
                or f"<td colspan={len(rounds)}>keeps no beliefs</td>"
            )
            rows.append(f"<tr><th>{escape(name)}</th><td>{escape(kind)}</td>{cells}</tr>")
    heads = "".join(f"<th>Round {k + 1}</th>" for k in range(len(rounds)))
    return (
        f"<h3>What they thought of you</h3><p>Your share of each player's suspicion. "
        f"An even share is {1 / n:.0%}.</p>"
        f"<table><tr><th>Player</th><th>Kind</th>{heads}</tr>{''.join(rows)}</table>"
    )


def _plans(sitting: Sitting) -> str:
    view, parts = sitting.view, []
    for number, options in sitting.considered.items():
        said = view.statements[number]
        items = "".join(
            f"<li>{escape(each.text)} <small>({reward:z.3f})</small></li>"
            for each, reward in options
        )
        title = f"Statement {number + 1}, {view.players[said.speaker]}: {said.text}"
        parts.append(f"<details><summary>{escape(title)}</summary><ol>{items}</ol></details>")
    note = "<h3>What the planners considered saying</h3>"
    note += "<p>The best few, with the reward that each expected.</p>"
    return note + "".join(parts) if parts else ""
