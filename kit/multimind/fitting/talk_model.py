"""A listener's model of how others talk, fitted to games whose nights are known."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from multimind.corpora import read_games
from multimind.game import ACCUSATIONS, Act, GameRecord, InputError, Report, Role, possible_acts
from multimind.perceiver import perceive
from multimind.players import Rate, TalkModel
from multimind.players.listener.talk_model import CHANCES, sort_of
from multimind.players.signs import guilty
from multimind.players.stories import is_news

PRIOR_EVENTS = 2  # made-up events at the default rate, so that few games give no rate of 0
PRIOR_BLUFFS = 5  # made-up lies of no favoured sort

Trial = tuple[str, bool]  # a rate's name, and whether the thing happened


def fit_talk_model(
    games: Iterable[GameRecord] | str | Path, *, kind: str | None = None, bluffs: bool = False
) -> TalkModel:
    """The rates at which these players lied, waited and accused. `games` may be a file or folder.

    Games that lack the deal or the night are left out, since nobody can tell a lie in those.
    With a `kind`, only the seats that bear that name count. With `bluffs`, it also learns which
    stories they tell when they lie.
    """
    lies: Counter[str] = Counter()
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, 2)))  # [guilty, happened]
    for game in read_games(games) if isinstance(games, str | Path) else games:
        try:
            nights = game.replay_night().known
        except InputError:
            continue
        game = perceive(game)
        for seat, night in enumerate(nights):
            if kind and (game.kinds or game.players)[seat] != kind:
                continue
            told = {said.report for said in game.statements if said.speaker == seat}
            lies.update(sort_of(s) for s in told if bluffs and s and not _is_true(s, night))
            for name, happened in (*_stories(game, seat, night), *_acts(game, seat)):
                counts[name][int(guilty(night)), int(happened)] += 1
    if not counts:
        raise InputError("a talk model needs games with talk, and with their deal and night moves")
    rates = {}
    for name, default in TalkModel().rates.items():
        unit = 1.0 if name in CHANCES else _usual_rate(counts, name)
        prior = np.multiply(default, unit)
        events, trials = counts[name][:, 1], counts[name].sum(1)
        fitted = (events + PRIOR_EVENTS) / (trials + PRIOR_EVENTS / prior) / unit
        rates[name] = Rate(*(float(f"{rate:.4g}") for rate in fitted))
    shares = {sort: lies[sort] / (lies.total() + PRIOR_BLUFFS) for sort in sorted(lies)}
    return TalkModel(**rates, bluffs=shares)


def _usual_rate(counts: dict[str, np.ndarray], name: str) -> float:
    """How often an act of this sort is made, whoever says it of whom."""
    sort = name.split("_")[0]
    missed, made = np.sum([counts[n] for n in TalkModel().rates if n.startswith(sort)], (0, 1))
    return (made + 1) / (made + missed + 2)


def _stories(game: GameRecord, seat: int, night: Report) -> Iterator[Trial]:
    """A story's details count as part of it, as they do for a listener."""
    told: list[Report] = []
    turns = [said for said in game.statements if said.speaker == seat]
    for turn, said in enumerate(turns):
        had_story = bool(told)
        claims = [Report(a.role) for a, target in said.acts or () if target == seat and a.role]
        for story in filter(None, [said.report, *claims]):
            if is_news(story, told):
                earlier = told[:-1] if told[-1:] == [Report(story.role)] else told
                told = [*earlier, story]
        if turn < 2 and not had_story:
            yield ("waits_second_turn" if turn else "waits_first_turn"), not told
    for place, story in enumerate(told):
        yield ("lies_again" if place else "lies"), not _is_true(story, night)
    if told:
        yield "changes_story", len(told) > 1


def _is_true(story: Report, night: Report) -> bool:
    same_seats = story.seats is None or set(story.seats) == set(night.seats or ())
    same_cards = all(story.seen.count(card) <= night.seen.count(card) for card in story.seen)
    return story.role is night.role and same_seats and same_cards


def _acts(game: GameRecord, seat: int) -> Iterator[Trial]:
    """A trial for each act that the speaker could have made about another player."""
    made = {act for said in game.statements if said.speaker == seat for act in said.acts or ()}
    night = game.replay_night()
    for act in possible_acts(seat, len(game.players)):
        if act.target != seat:
            yield _rate_of(act, night.dealt[act.target], night.cards[act.target]), act in made


def _rate_of(act: Act, dealt: Role, final: Role) -> str:
    holds = "werewolf" if final is Role.WEREWOLF else "other"
    if act.action in ACCUSATIONS:
        return f"accuses_{holds}"
    if not act.action.role:
        return f"defends_{holds}"
    return "names_right_role" if act.action.role is dealt else "names_wrong_role"
