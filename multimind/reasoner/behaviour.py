"""What the ToMnet reads besides the insider's table: how each player talks, and how often."""

from collections.abc import Sequence

import numpy as np

from multimind.game import ACCUSATIONS, Action, Role, Statement

TURNS = 3  # of each player, the latest
BEHAVIOURS = (
    "spoke",
    "first turn",
    "later turn",
    "was accused",
    "tells a first story",
    "repeats its story",
    "changes its story",
    "gives details",
    "has told no story",
    "calls Werewolf",
    "opposes",
    "supports",
    "names a role",
    "hits back",
    "joins an attack",
    "keeps its target",
    "attacks a silent one",
    "supports a silent one",
    "returns support",
)
HISTORY = 4  # features
TIMES_ACCUSED, TIMES_SUPPORTED, TOLD_FIRST, PLACE = range(HISTORY)
COUNTS_AS = dict.fromkeys(ACCUSATIONS, TIMES_ACCUSED) | {Action.SUPPORT: TIMES_SUPPORTED}
ONCE = 0.5  # what one act adds to a count


def behaviour(talk: Sequence[Statement], n_players: int) -> np.ndarray:
    """[player, turn, BEHAVIOURS]: what each player did in its latest turns, and after what."""
    found = np.zeros((n_players, TURNS, len(BEHAVIOURS)), np.float32)
    accused: list[set[int]] = [set() for _ in range(n_players)]  # by each, at its last turn
    supported: list[set[int]] = [set() for _ in range(n_players)]
    stories: dict[int, Role] = {}
    turns = [0] * n_players
    for said in talk:
        i, story = said.speaker, said.report
        acts = [act for act in said.acts or () if act.target != i]
        actions = [act.action for act in acts]
        attacks = {target for action, target in acts if action in ACCUSATIONS}
        backs = {target for action, target in acts if action is Action.SUPPORT}
        found[i, turns[i] % TURNS] = (
            1,
            turns[i] == 0,
            turns[i] >= 2,
            any(i in targets for targets in accused),
            story is not None and i not in stories,
            story is not None and i in stories and story.role is stories[i],
            story is not None and i in stories and story.role is not stories[i],
            story is not None and (story.seats is not None or bool(story.seen)),
            story is None and i not in stories,
            actions.count(Action.POINT_AS_WEREWOLF),
            actions.count(Action.OPPOSE),
            len(backs),
            sum(action not in COUNTS_AS for action in actions),
            any(i in accused[j] for j in attacks),
            any(attacks & targets for j, targets in enumerate(accused) if j != i),
            bool(attacks & accused[i]),
            bool(attacks - stories.keys()),
            bool(backs - stories.keys()),
            any(i in supported[j] for j in backs),
        )
        accused[i], supported[i] = attacks, backs
        turns[i] += 1
        if story:
            stories[i] = story.role
    return found.clip(0, 3)


def history(talk: Sequence[Statement], n_players: int) -> np.ndarray:
    """[speaker, target, HISTORY]: the counts and the order that the insider's table forgets."""
    found, seats = np.zeros((n_players, n_players, HISTORY), np.float32), np.arange(n_players)
    found[seats, seats, PLACE] = seats / n_players
    told: list[int] = []
    for said in talk:
        for action, target in said.acts or ():
            if target != said.speaker and action in COUNTS_AS:
                found[said.speaker, target, COUNTS_AS[action]] += ONCE
        if said.report and said.speaker not in told:
            found[told, said.speaker, TOLD_FIRST] = 1
            told.append(said.speaker)
    return found.clip(0, 3)
