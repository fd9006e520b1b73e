"""The rules of talk: what a speaker may say without contradicting its story or its past."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from multimind.game import ACCUSATIONS, POINT_AS, Act, Action, Report, Role, Statement, View
from multimind.players.notes import Notes, claim_in, stances
from multimind.players.signs import claims
from multimind.players.stories import conflict, story_acts

STANCES = {*ACCUSATIONS, Action.SUPPORT}
MOST_ACCUSED = 2  # players in a game, unless the speaker has heard a reason to accuse another

# Groups of acts, each with how many of them one statement may hold.
Limit = tuple[frozenset[Act], int]
Limits = Sequence[tuple[Collection[Act], int]]


class Draft(NamedTuple):
    """What an actor will say in any case, and the room that it leaves for a plan."""

    opening: Statement
    allowed: tuple[Act, ...]
    depth: int
    limits: Limits = ()
    ordered: bool = True  # whether the model minds the order of the acts


def coherent_additions(
    view: View, opening: Statement, story: Report | None
) -> tuple[tuple[Act, ...], Limits]:
    """The acts that fit this opening and the speaker's story, and the limits among them.

    All are about others, so the speaker never claims a second card.
    """
    claimed, candidates, groups = claims(view), list[Act](), list[Limit]()
    for seat in view.others:
        roles, sides, limits = _acts_about(seat, claimed[seat])
        if not (story and story.seen and seat in (story.seats or ())):  # else it has named the card
            candidates += roles
        candidates += sides
        groups += limits
    in_centre = story.seen if story and story.seats == () else ()
    for role in POINT_AS:  # no card is in more hands than the deck allows
        copies = view.deck.count(role) - in_centre.count(role)
        groups.append((_holders(role, len(view.players)), copies))

    said = {*(opening.acts or ()), *(story_acts(story, view.seat) if story else ())}
    room = [
        (group, most) if said.isdisjoint(group) else (group - said, most - len(group & said))
        for group, most in groups
    ]
    barred = said.union(*(group for group, left in room if left <= 0))
    allowed = tuple(act for act in candidates if act not in barred)
    return allowed, [(group, left) for group, left in room if left > 0]


@cache
def _acts_about(seat: int, claimed: Role | None) -> tuple[list[Act], list[Act], list[Limit]]:
    """The acts that name a player's card, those that take a side, and the limits among them."""
    roles = [Act(action, seat) for action in POINT_AS.values()]
    support, oppose = Act(Action.SUPPORT, seat), Act(Action.OPPOSE, seat)
    accuse = Act(Action.POINT_AS_WEREWOLF, seat)
    groups = [set(roles), {support, oppose}, {support, accuse}]  # one role, one side
    if claimed:  # only a story that has been told can be believed or doubted
        agreeing = {act for act in roles if act.action.role is claimed}
        groups += [{support, *roles} - agreeing, {oppose} | agreeing]
    return roles, [support, oppose] if claimed else [], [(frozenset(each), 1) for each in groups]


@cache
def _holders(role: Role, n_players: int) -> frozenset[Act]:
    return frozenset(Act(POINT_AS[role], seat) for seat in range(n_players))


def stances_after(opening: Statement, view: View, story: Report | None, most: int = 3) -> Draft:
    """This opening, with room for coherent accusations and support, up to `most` acts in all."""
    allowed, limits = coherent_additions(view, opening, opening.report or story)
    room = most - len(opening.acts or ())
    stances = tuple(act for act in allowed if act.action in STANCES and room > 0)
    return Draft(opening, stances, min(max(room, 0), len(stances)), limits)


class History:
    """The sides that one seat has taken, its story, and whom it has heard news of since.

    News of a player is a story that is theirs, that names them, or that cannot be true with theirs.
    """

    def __init__(self, view: View, story: Report | None) -> None:
        self.seat, self.story = view.seat, story
        self.sides: dict[int, int] = {}  # the latest on each player: 1 to accuse, -1 to support
        self.accused: set[int] = set()
        self.news: set[int] = set()  # since its last turn
        notes = Notes(view)
        for said in view.statements:
            before = notes.stories.get(said.speaker)
            notes.hear(said)
            if said.speaker == view.seat:
                self.sides |= stances(said)
                self.accused |= _accused(said.acts or (), view.seat)
                self.news = set()
            elif claim_in(said) and (new := notes.stories[said.speaker]) != before:
                self.news |= {said.speaker, *(new.seats or ())}
                for other in notes.stories.items():
                    if conflict((said.speaker, new), other, view.deck):
                        self.news.add(other[0])
        self.stories = notes.stories
        self.rivals = {
            seat
            for seat, theirs in notes.stories.items()
            if story
            and seat != view.seat
            and conflict((view.seat, story), (seat, theirs), view.deck)
        }

    def fits(self, act: Act, earlier: Sequence[Act], has_reason: bool) -> bool:
        """Whether the seat may make this act, after the `earlier` acts of the same statement."""
        side = 1 if act.action in ACCUSATIONS else -1
        if act.target == self.seat:
            return self.story is None or act.action.role is self.story.role
        if side < 0 and act.target in self.rivals:
            return False
        if has_reason:
            return True
        if self.sides.get(act.target) == -side:
            return False
        if side < 0:
            return True
        return len((self.accused | _accused(earlier, self.seat)) - {act.target}) < MOST_ACCUSED


def made_consistent(draft: Draft, view: View, story: Report | None) -> Draft:
    """A draft without what would contradict the speaker's story, or its earlier turns.

    Neither its opinions nor its plan back a player whose story cannot be true with its own. An
    opinion changes sides on a player, or accuses a third, only after news of that player. A plan
    never does, and names no card but the Werewolf or the one that the player claims.
    """
    opening = draft.opening
    past = History(view, opening.report or story)
    told = story_acts(opening.report, view.seat) if opening.report else []
    acts: list[Act] = []
    for act in opening.acts or ():
        if act in told or past.fits(act, acts, act.target in past.news):
            acts.append(act)
    accused = past.accused | _accused(acts, view.seat)
    allowed = tuple(
        act
        for act in draft.allowed
        if _is_grounded(act, past, view) and past.fits(act, acts, False)
    )
    new = {act for act in allowed if act.action in ACCUSATIONS and act.target not in accused}
    limits = [*draft.limits, (new, max(MOST_ACCUSED - len(accused), 1))]
    return draft._replace(
        opening=replace(opening, acts=tuple(acts)),
        allowed=allowed,
        depth=min(draft.depth, len(allowed)),
        limits=limits,
    )


def _is_grounded(act: Act, past: History, view: View) -> bool:
    claimed = past.stories.get(act.target)
    is_guess = act.action.role not in (None, Role.WEREWOLF, claimed and claimed.role)
    return act.target == view.seat or not is_guess


def _accused(acts: Sequence[Act], speaker: int) -> set[int]:
    return {target for action, target in acts if action in ACCUSATIONS and target != speaker}
