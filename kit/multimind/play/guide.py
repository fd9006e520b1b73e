"""The guided first game: its deal, and what the guide says at each step."""

from typing import Any

import numpy as np

from multimind.game import Act, Action, Phase, View
from multimind.play.phrases import act_entry, story_entry
from multimind.play.sitting import Setup
from multimind.play.words import a_card
from multimind.players import Mind
from multimind.players.stories import conflict

# The person is the Seer, and the first to speak is a Werewolf, whom the guide has them look at.
SEED = 2056


def first_game(name: str = "") -> Setup:
    return Setup(name=name, seed=SEED, rounds=2, emotions=False, guided=True)


def advice(view: View) -> dict[str, Any]:
    """The guide's `text`, and perhaps a `phrase` to tap. It knows only what the person knows."""
    if view.phase is Phase.NIGHT:
        return {
            "text": f"It is night, and you are {a_card(view.card)}. There are two Werewolf cards, "
            "and you want to know where. Your look is private, so use it: try "
            f"{view.players[view.others[0]]}."
        }
    if view.phase is Phase.OVER:
        return {
            "text": "The cards are up. Replay the night to see who lied, and read on to see what "
            "your words did to each mind. Then play again as a Werewolf, and try lying yourself."
        }
    suspect, why = _suspect(view)
    name = view.players[suspect]
    if view.phase is Phase.VOTE:
        return {
            "text": "All vote at once, and the village wins if a Werewolf gets the most votes. "
            f"{why} From all that you know, {name} is the likeliest to hold a Werewolf card now."
        }
    if len(view.statements) < len(view.players):
        return {
            "text": "It is day, and each player speaks in turn. An honest player usually says what "
            "they saw, so that a liar's story will clash with it. Type that, or tap it below. The "
            "agents hear only what is shown under “Understood as”.",
            "phrase": story_entry("Tell them what I saw", view.night, view),
        }
    return {
        "text": f"Now compare the stories. {why} Cards may have moved after you looked, so mind "
        f"any Robber or Troublemaker. From all that you know, {name} is the likeliest Werewolf.",
        "phrase": act_entry(f"Accuse {name}", Act(Action.POINT_AS_WEREWOLF, suspect), view),
    }


def _suspect(view: View) -> tuple[int, str]:
    """The likeliest Werewolf, by Bayes' rule, and a word on who has surely lied."""
    listener = Mind(np.random.default_rng(0)).listener(view)
    night = (view.seat, view.night)
    liars = [
        view.players[seat]
        for seat in view.others
        if any(conflict(night, (seat, story), view.deck) for story in listener.stories[seat])
    ]
    why = f"What you saw shows that {' and '.join(liars)} lied." if liars else ""
    chances = listener.werewolves()
    return max(view.others, key=lambda seat: chances[seat]), why or "No story clashes with yours."
