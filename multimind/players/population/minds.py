"""A generated player's mind is a vector. Here it is drawn, and here it chooses, in batches.

The ordinary arena and the fast table that trains our agent both play by these functions.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from multimind.formats import read_json
from multimind.game import Action, Report, Role, View
from multimind.game.statement import ACTION_CODES, POINT_AS
from multimind.paths import MODELS
from multimind.players.mind import COMES_CLEAN_BELOW
from multimind.players.player import pick
from multimind.players.population.cues import CUES, GROUPS, cues
from multimind.players.signs import guilty
from multimind.players.stories import invent, village_cards
from multimind.reasoner import seat_table as feature

FORMAT = 1
FITTED = MODELS / "generated.json"  # weights that fit the votes of real games
FITTED_SHARE = 0.3  # of minds, which start from one of those
LOTS = 7  # random numbers from 0 to 1 that a turn uses
NO_STORY, FIRST_STORY, SPARE_STORY, TRUTH = range(4)
_GROUP = np.array([name for name, members in GROUPS.items() for _ in members])  # of each cue
_GROUP_NUMBER = np.unique(_GROUP, return_inverse=True)[1]


class Minds(NamedTuple):
    """Each field has a row for each mind. Those that are not explained are chances."""

    weights: np.ndarray  # [2, CUES]: while it sides with the village, and with the Werewolves
    heed: np.ndarray  # 0, 1 or 2: how far its listener is moved by opinions and by waiting
    follows_swaps: np.ndarray  # whether it takes its side from its posterior, or from its night
    vote_noise: np.ndarray  # the temperature of its vote
    talk_noise: np.ndarray  # and of its opinions
    prejudice: np.ndarray  # the spread of its likes and dislikes at first sight
    waits: np.ndarray  # [2]: when innocent, and when guilty
    lies: np.ndarray  # [2]
    claims_villager: np.ndarray  # when it lies
    careful: np.ndarray  # whether it avoids a card that others have claimed
    vague: np.ndarray
    comes_clean: np.ndarray
    changes_story: np.ndarray
    rash: np.ndarray  # whether it has opinions of players who have not spoken yet
    accuses: np.ndarray  # [2]: its worst, and its second worst
    supports: np.ndarray  # [2]: its best, and its second best
    says_werewolf: np.ndarray  # as it accuses, and not just that it doubts
    names_card: np.ndarray  # as it supports

    def rows(self, index: np.ndarray) -> "Minds":
        return Minds(*(field[index] for field in self))


def draw_minds(count: int, rng: np.random.Generator) -> Minds:
    """So many minds, of the widest range that still plays the game in earnest."""

    def sometimes(chance: float, *shape: int) -> np.ndarray:
        return rng.random((count, *shape)) < chance

    def scale(spread: float, *shape: int) -> np.ndarray:
        return rng.lognormal(0, spread, (count, *shape))

    def between(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, count)

    heeded = (sometimes(0.65, len(GROUPS)) * scale(0.6, len(GROUPS)))[:, _GROUP_NUMBER]
    heeded[:, _cues_of("my night", "allies")] += 0.3  # nobody forgets their own night
    heeded *= sometimes(0.6, len(CUES)) | _cues_of("allies")
    village = heeded * scale(0.5, len(CUES)) * list(CUES.values())
    village *= np.where(sometimes(0.35, len(CUES)) & _cues_of("manner"), -1, 1)
    # A Werewolf may shield those whom the evidence is against, ignore it, or go along with it.
    is_evidence = _cues_of("reasoning", "my night").copy()
    is_evidence[list(CUES).index("would serve my team dead")] = False
    shields = rng.choice([-1, 0, 0.5], (count, 1), p=[0.5, 0.3, 0.2])
    wolves = village * np.where(is_evidence, shields, scale(0.3, len(CUES)))
    real = _fitted_weights()
    real = real[rng.integers(len(real), size=count)] * scale(0.4, 1, len(CUES)) * scale(0.4, 1, 1)
    is_real = sometimes(FITTED_SHARE)
    return Minds(
        weights=np.where(is_real[:, None, None], real, np.stack([village, wolves], 1)),
        heed=rng.choice(3, count, p=[0.4, 0.4, 0.2]),
        follows_swaps=sometimes(0.5),
        vote_noise=np.where(is_real, 1, 0.5) * scale(0.7),
        talk_noise=0.5 * scale(0.8),
        prejudice=0.3 * scale(0.7),
        waits=np.stack([between(0, 0.5), between(0, 0.6)], 1) * sometimes(0.7, 1),
        lies=np.stack([between(0, 0.3) * sometimes(0.6), between(0.7, 1.1)], 1),
        claims_villager=between(0, 1) * sometimes(0.5),
        careful=sometimes(0.4),
        vague=between(0, 0.7) * sometimes(0.3),
        comes_clean=sometimes(0.5),
        changes_story=between(0, 0.2) * sometimes(0.25),
        rash=sometimes(0.3),
        accuses=np.stack([between(0.3, 1.2), between(0, 0.6) * sometimes(0.5)], 1),
        supports=np.stack([between(0, 1.1), between(0, 0.8) * sometimes(0.4)], 1),
        says_werewolf=between(-0.1, 1.1),
        names_card=between(0, 0.5) * sometimes(0.4),
    )


@cache
def _cues_of(*groups: str) -> np.ndarray:
    """[CUES]: whether each is in one of these groups."""
    return np.isin(_GROUP, groups)


@cache
def _fitted_weights() -> np.ndarray:
    """[corpus, 2, CUES]"""
    corpora = read_json(FITTED, FORMAT, "the fitted weights of generated players")["corpora"]
    return np.array([[[side.get(c, 0) for c in CUES] for side in s] for s in corpora.values()])


def stories_at_dawn(minds: Minds, row: int, view: View, rng: np.random.Generator) -> list[Report]:
    """One mind's first story, and a spare one."""
    if rng.random() >= minds.lies[row, int(guilty(view.night))]:
        stories = [view.night] * 2
    else:
        cards = [card for card in village_cards(view.deck) if card is not view.card] or [view.card]
        stories = [invent(pick(cards, rng), view, rng) for _ in range(2)]
        if Role.VILLAGER in cards and rng.random() < minds.claims_villager[row]:
            stories[0] = Report(Role.VILLAGER)
    return [Report(s.role) for s in stories] if rng.random() < minds.vague[row] else stories


def story_to_tell(
    minds: Minds, tables: np.ndarray, me: int, cards: np.ndarray, lots: np.ndarray
) -> np.ndarray:
    """[game]: NO_STORY, FIRST_STORY, SPARE_STORY or TRUTH. `cards` [game, 2] are its stories'."""
    games, own = np.arange(len(tables)), tables[:, me, me]
    claimed = own[:, feature.LATEST : feature.LATEST + feature.ROLES]
    dealt = own[:, feature.NIGHT : feature.NIGHT + feature.ROLES]
    waits = minds.waits[games, (own[:, feature.GUILTY] > 0.5).astype(int)]
    is_taken = own[games, feature.UNCLAIMED + cards[:, 0]] == 0
    first = np.where(minds.careful & is_taken, SPARE_STORY, FIRST_STORY)
    first[(lots[:, 0] < waits) & (own[:, feature.TURNS_LEFT] > 1)] = NO_STORY

    may_change = ~(claimed * dealt).any(1) & (own[:, feature.CHANGES] == 0)  # only a lie, once
    fickle = (lots[:, 0] < minds.changes_story) & (claimed[games, cards[:, 1]] == 0)
    comes_clean = minds.comes_clean & (own[:, feature.WOLF_TEAM] < COMES_CLEAN_BELOW)
    later = np.where(comes_clean, TRUTH, np.where(fickle, SPARE_STORY, NO_STORY))
    return np.where(claimed.any(1), np.where(may_change, later, NO_STORY), first)


def dislikes(minds: Minds, tables: np.ndarray, me: int, first_sight: np.ndarray) -> np.ndarray:
    """[game, player]: how much it wants each player dead. `first_sight` is standard normal."""
    own = tables[:, me, me]
    side = np.where(minds.follows_swaps, own[:, feature.WOLF_TEAM], own[:, feature.GUILTY]) > 0.5
    weights = minds.weights[np.arange(len(side)), side.astype(int)].astype(np.float32)
    scores = np.einsum("gpc,gc->gp", cues(tables, me), weights)
    return scores + minds.prejudice[:, None] * first_sight


def opinions(
    minds: Minds, tables: np.ndarray, me: int, scores: np.ndarray, lots: np.ndarray
) -> np.ndarray:
    """[game, target, Action]: it accuses those with the highest scores, and backs the lowest."""
    games, n = np.arange(len(tables)), tables.shape[1]
    claims = feature.claimed_cards(tables)
    has_spoken = claims.any(-1) | (tables[..., feature.WAITED].diagonal(0, 1, 2) > 0)
    is_open = (has_spoken | minds.rash[:, None]) & (np.arange(n) != me)
    acts = np.zeros((len(games), n, len(Action)), bool)
    for place in range(2):
        worst = np.where(is_open, scores, -np.inf).argmax(1)
        speaks = is_open[games, worst] & (lots[:, 1 + place] < minds.accuses[:, place])
        is_sure = (lots[:, 5] < minds.says_werewolf) & (place == 0)
        acts[games, worst, np.where(is_sure, _WEREWOLF, _OPPOSE)] |= speaks
        is_open[games, worst] &= ~speaks

        best = np.where(is_open, scores, np.inf).argmin(1)
        speaks = is_open[games, best] & (lots[:, 3 + place] < minds.supports[:, place])
        card = claims[games, best]
        names_card = (lots[:, 6] < minds.names_card) & card.any(1)
        acts[games, best, np.where(names_card, _NAMING[card.argmax(1)], _SUPPORT)] |= speaks
        is_open[games, best] &= ~speaks
    return acts


_WEREWOLF, _OPPOSE, _SUPPORT = (
    ACTION_CODES[action] for action in (Action.POINT_AS_WEREWOLF, Action.OPPOSE, Action.SUPPORT)
)
# For each claimed card, the act that backs the claim.
_NAMING = np.array(
    [
        ACTION_CODES[POINT_AS[r]] if r in POINT_AS and r is not Role.WEREWOLF else _SUPPORT
        for r in Role
    ]
)
