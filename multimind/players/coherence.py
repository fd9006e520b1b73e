"""What a speaker could add to a statement without contradicting itself."""

from collections.abc import Collection, Sequence

from multimind.game import POINT_AS, Act, Action, Report, Statement, View
from multimind.players.signs import claims
from multimind.players.stories import story_acts

# Groups of acts, each with how many of them one statement may hold.
Limits = Sequence[tuple[Collection[Act], int]]


def coherent_additions(
    view: View, opening: Statement, story: Report | None
) -> tuple[tuple[Act, ...], Limits]:
    """The acts that fit this opening and the speaker's story, and the limits among them.

    All are about others, so the speaker never claims a second card.
    """
    claimed, candidates, groups = claims(view), [], []
    for seat in view.others:
        roles = {Act(action, seat) for action in POINT_AS.values()}
        support, oppose = Act(Action.SUPPORT, seat), Act(Action.OPPOSE, seat)
        accuse = Act(Action.POINT_AS_WEREWOLF, seat)
        groups += [(roles, 1), ({support, oppose}, 1), ({support, accuse}, 1)]  # one role, one side
        if not (story and story.seen and seat in (story.seats or ())):  # else it has named the card
            candidates += [Act(action, seat) for action in POINT_AS.values()]
        if claimed[seat]:  # only a story that has been told can be believed or doubted
            candidates += [support, oppose]
            agreeing = {act for act in roles if act.action.role is claimed[seat]}
            groups += [({support} | roles - agreeing, 1), ({oppose} | agreeing, 1)]
    in_centre = story.seen if story and story.seats == () else ()
    for role, action in POINT_AS.items():  # no card is in more hands than the deck allows
        holders = {Act(action, seat) for seat in range(len(view.players))}
        groups.append((holders, view.deck.count(role) - in_centre.count(role)))

    said = {*(opening.acts or ()), *(story_acts(story, view.seat) if story else ())}
    room = [(group - said, most - len(group & said)) for group, most in groups]
    barred = said.union(*(group for group, left in room if left <= 0))
    allowed = tuple(act for act in candidates if act not in barred)
    return allowed, [(group, left) for group, left in room if left > 0]
