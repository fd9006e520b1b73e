"""Many games at once, as arrays. Each seat sees the very table that `Mind.seat_table` gives it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from multimind.fitting.fast_posterior import Posteriors
from multimind.game import ACCUSATIONS, Action, InputError, Report, Role, Rules, Team, View
from multimind.game.roles import CARDS
from multimind.game.statement import ACTION_CODES, POINT_AS
from multimind.planner import Standpoint
from multimind.planner.objectives import verdicts
from multimind.players.knowledge import count_claims
from multimind.players.rules_of_talk import MOST_ACCUSED
from multimind.players.stories import conflict, story_acts
from multimind.reasoner import seat_table as feature
from multimind.reasoner.seat_table import EARLIER, LATEST, NIGHT, ROLES

NO_STORY = -1
_ACCUSING, _SUPPORT = [ACTION_CODES[a] for a in sorted(ACCUSATIONS)], ACTION_CODES[Action.SUPPORT]
_PRIVATE = [feature.ME, feature.BELIES_NIGHT, feature.WOLF_TEAM, *range(NIGHT, NIGHT + 2 * ROLES)]
_PRIVATE += range(feature.UNCLAIMED, feature.FEATURES)


class Stories:
    """A number for each story that one table has met, and what has been worked out of it."""

    def __init__(self, deck: tuple[Role, ...], n_players: int) -> None:
        if unknown := {Role.TANNER, Role.HUNTER}.intersection(deck):
            raise InputError(f"the fast table has no {min(unknown).title()}")
        self.deck, self.n_players, self.posteriors = deck, n_players, Posteriors(deck, n_players)
        self.told: list[tuple[int, Report]] = []  # each with its teller
        self.marks: list[np.ndarray] = []
        self.acts: list[np.ndarray] = []  # [target, Action]
        self.number, self.conflict = cache(self._add), cache(self._conflict)

    def _add(self, teller: int, story: Report) -> int:
        acts = np.zeros((self.n_players, len(Action)), bool)
        for action, target in story_acts(story, teller):
            acts[target, ACTION_CODES[action]] = True
        self.told.append((teller, story))
        self.marks.append(feature.story_marks(story, teller, self.n_players))
        self.acts.append(acts)
        return len(self.told) - 1

    def _conflict(self, first: int, second: int) -> bool:
        return second != NO_STORY and conflict(self.told[first], self.told[second], self.deck)


stories_of = cache(Stories)


class FastTable:
    """A batch of days. `views` are each deal's at dawn, and `cards` are its cards by then.

    Each deal is played `copies` times, in games that follow each other. A turn is `show`, `tell`
    and then `add`. Stories go by their numbers in `stories`.
    """

    def __init__(
        self, views: Sequence[Sequence[View]], cards: Sequence[Sequence[Role]], copies: int = 1
    ) -> None:
        first, games, n = views[0][0], len(views) * copies, len(cards[0])
        self.stories, self.rules = stories_of(first.deck, n), Rules(first.rules)
        nights = [[self.stories.number(v.seat, v.night) for v in deal] for deal in views]
        self.nights = np.repeat(nights, copies, 0)
        self.latest = np.full((games, n), NO_STORY)
        self.werewolves = np.repeat([[c is Role.WEREWOLF for c in d] for d in cards], copies, 0)
        self._wolf_team = np.repeat(
            [[c.team is Team.WEREWOLF for c in d] for d in cards], copies, 0
        )
        self._night_marks = self._of(self.stories.marks, self.nights)

        # In memory the games come last, so that arithmetic on one feature runs along them.
        self.tables = np.zeros((feature.FEATURES, n, n, games), np.float32).transpose(3, 1, 2, 0)
        self.tables[:] = feature.public_table((), n, first.rounds)
        self._turns_left, self._shown = np.full(n, first.rounds), 0
        self._belies = np.zeros((games, n, n), bool)  # [game, a seat's night, a speaker's story]
        self._sides = np.zeros((games, n, n), np.int8)  # the latest: 1 to accuse, -1 to support
        self._news = np.zeros((games, n, n), bool)  # as `History` has it

        # Games with one deal and the same stories share the weights of their worlds.
        self._branch = np.arange(games) // copies
        self._weights = [self.stories.posteriors.at_dawn()] * len(views)
        self._seen: list[dict[int, np.ndarray]] = [{} for _ in views]

    def show(self, seat: int, heed: np.ndarray) -> np.ndarray:
        """The tables [game, n, n, FEATURES] as this seat has them, until the next one is shown."""
        tables, posteriors, seats = (
            self.tables,
            self.stories.posteriors,
            np.arange(len(self._turns_left)),
        )
        for branch, game in zip(*np.unique(self._branch, return_index=True), strict=True):
            if seat not in self._seen[branch]:
                night = self.stories.told[self.nights[game, seat]]
                self._seen[branch][seat] = posteriors.seen_from(self._weights[branch], *night)
        chances = np.array([self._seen[branch][seat] for branch in self._branch.tolist()])
        self.chances = chances = posteriors.after_opinions(chances, tables, seat, heed)

        cases = posteriors.cases
        facts = np.vstack([cases.wolf, cases.guilty, cases.wolf * cases.wolf_team[seat]])
        werewolves, guilty, partners = np.split(chances @ facts.T, 3, 1)
        wolf_team = chances @ cases.wolf_team[seat]
        heat = (1 + tables[..., feature.JUST_ACCUSED].sum(1)) * (seats != seat)
        frames = (wolf_team[:, None] - partners) * heat / heat.max(1, keepdims=True)
        gains = np.where(seats == seat, -1, werewolves - partners + frames)

        tables[:, self._shown, :, _PRIVATE], self._shown = 0, seat
        tables[:, seat, :, NIGHT : NIGHT + 2 * ROLES] = self._night_marks[:, seat]
        tables[:, seat, :, feature.BELIES_NIGHT] = self._belies[:, seat] & (seats != seat)
        tables[:, seat, seat, feature.ME], tables[:, seat, seat, feature.WOLF_TEAM] = 1, wolf_team
        for index, values in {
            feature.WOLF: werewolves,
            feature.GUILTY: guilty,
            feature.GAINS: gains,
        }.items():
            tables[:, seats, seats, index] = values
        count_claims(tables, seat, self.stories.deck)
        return tables

    def for_model(self, games: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A copy of the tables that were last shown, with the features that only a model reads."""
        tables = self.tables[games].copy()
        tables[..., feature.CLASHES : feature.CLASHES + 4] = feature.clashes(self.tables[games])
        count_claims(tables, self._shown, self.stories.deck)
        return tables

    def tell(self, seat: int, stories: np.ndarray) -> None:
        """Begin a seat's statement, with a new story in each game or NO_STORY."""
        tables, tellers = self.tables, np.flatnonzero(stories != NO_STORY)
        self._turns_left[seat] -= 1
        self._sides_before, self._news_before = (
            self._sides[:, seat].copy(),
            self._news[:, seat].copy(),
        )
        self._news[:, seat] = False
        tables[:, seat, seat, feature.TURNS_LEFT] = min(
            self._turns_left[seat], feature.MOST_COUNTED
        )
        tables[:, seat, :, feature.JUST_ACCUSED] = 0
        self._said = np.zeros((*self.latest.shape, len(Action)), bool)
        if len(tellers):
            self._weigh(seat, stories, tellers)
            self._write(seat, stories[tellers], tellers)
            acts = np.zeros_like(self._said)
            acts[tellers] = self._of(self.stories.acts, stories[tellers])
            self.add(seat, acts)
        waited = tables[:, seat, seat, feature.WAITED]
        waited += (self.latest[:, seat] == NO_STORY) & (waited < feature.MOST_COUNTED)

    def add(self, seat: int, acts: np.ndarray) -> None:
        """Go on with the statement. `acts` are [game, target, Action]."""
        row, acts = self.tables[:, seat], acts & ~self._said
        self._said |= acts
        acts[:, seat] = False
        accusations, support = acts[..., _ACCUSING].sum(-1), acts[..., _SUPPORT]
        np.maximum(row[..., :LATEST], acts, out=row[..., :LATEST])
        row[..., feature.JUST_ACCUSED] += accusations
        for index, more in {
            feature.TIMES_ACCUSED: accusations,
            feature.TIMES_SUPPORTED: support,
        }.items():
            row[..., index] = np.minimum(row[..., index] + more, feature.MOST_COUNTED)
        self._sides[:, seat] = np.select([support, accusations > 0], [-1, 1], self._sides[:, seat])

    def open_stances(self, seat: int) -> tuple[np.ndarray, np.ndarray]:
        """After `tell`: the stances [game, target, STANCES] that the rules of talk allow, as
        `learned.open_stances` has them, and how many acts the story has taken.
        """
        row, claims = self.tables[:, seat], feature.claimed_cards(self.tables)
        is_other, wolf = np.arange(claims.shape[1]) != seat, CARDS[Role.WEREWOLF]
        seen, has_story = row[..., LATEST + ROLES : EARLIER], claims.any(-1)
        pointed = seen * is_other[:, None] * [role in POINT_AS for role in Role]
        in_centre = seen[:, seat, wolf] * (1 - claims[:, seat, CARDS[Role.INSOMNIAC]])
        named = claims[:, seat, wolf] + pointed[..., wolf].sum(1) + in_centre
        wolves_left = self.stories.deck.count(Role.WEREWOLF) > named

        sides, news = self._sides_before, self._news_before
        accused = row[..., feature.TIMES_ACCUSED] > 0
        is_third = accused.sum(1, keepdims=True) - accused >= MOST_ACCUSED
        may_accuse = is_other & (news | ~((sides < 0) | is_third))
        werewolf = may_accuse & wolves_left[:, None] & ~seen.any(-1)
        oppose = may_accuse & has_story & ~(pointed * claims).any(-1)
        support = is_other & has_story & (news | (sides <= 0)) & (row[..., feature.CONFLICT] == 0)
        both = werewolf & oppose & (claims[..., wolf] == 0)
        stances = [werewolf, oppose, both, support & (pointed[..., wolf] == 0)]
        return np.stack(stances, -1), self._said.sum((1, 2))

    def wins(self, seat: int, ballots: np.ndarray) -> np.ndarray:
        """[game, draw, n - 1]: whether a seat wins with each of its votes.

        `ballots` [game, draw, n - 1] are the other seats' votes.
        """
        games, n = self.latest.shape
        truth = Standpoint(
            seat, self.werewolves, self._wolf_team[:, seat], np.ones(games), self.rules
        )
        return truth.stakes[np.arange(games)[:, None, None], verdicts(ballots, n, seat)]

    def _weigh(self, seat: int, stories: np.ndarray, tellers: np.ndarray) -> None:
        """Give each new story of each branch a branch of its own."""
        grown: dict[tuple[int, int], int] = {}
        for game in tellers.tolist():
            if (key := (int(self._branch[game]), int(stories[game]))) not in grown:
                grown[key], again = len(self._weights), self.latest[game, seat] != NO_STORY
                told = self.stories.told[key[1]]
                weights = self.stories.posteriors.after_story(self._weights[key[0]], *told, again)
                self._weights.append(weights)
                self._seen.append({})
            self._branch[game] = grown[key]
        for branch in {branch for branch, _ in grown} - set(self._branch.tolist()):
            self._weights[branch] = np.empty(0)

    def _write(self, seat: int, stories: np.ndarray, games: np.ndarray) -> None:
        row = self.tables[games, seat]
        row[:, seat, feature.CHANGES] += self.latest[games, seat] != NO_STORY
        row[..., EARLIER:NIGHT] += row[..., LATEST:EARLIER]
        row[..., EARLIER : EARLIER + ROLES] = row[..., EARLIER : EARLIER + ROLES] > 0
        row[..., LATEST:EARLIER] = self._of(self.stories.marks, stories)
        self.tables[games, seat], self.latest[games, seat] = row, stories

        conflicts = np.vectorize(self.stories.conflict, [bool])
        rivals = conflicts(stories[:, None], self.latest[games])
        rivals[:, seat] = False
        self.tables[games, seat, :, feature.CONFLICT] = rivals
        self.tables[games, :, seat, feature.CONFLICT] = rivals
        self._belies[games, :, seat] = conflicts(stories[:, None], self.nights[games])
        news = rivals | row[..., LATEST : LATEST + ROLES].any(-1)
        self._news[games] |= news[:, None] & (np.arange(len(news.T)) != seat)[:, None]

    @staticmethod
    def _of(arrays: list[np.ndarray], numbers: np.ndarray) -> np.ndarray:
        found = np.array([arrays[number] for number in numbers.ravel().tolist()])
        return found.reshape(*numbers.shape, *found.shape[1:])
