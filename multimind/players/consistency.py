"""Talk that a person could get away with: what a speaker may say, given all that it has said."""

from collections.abc import Sequence
from dataclasses import replace

from multimind.game import ACCUSATIONS, Act, Report, Role, View
from multimind.players.actors import Draft
from multimind.players.notes import Notes, claim_in, stances
from multimind.players.stories import conflict, story_acts

MOST_ACCUSED = 2  # players in a game, unless the speaker has heard a reason to accuse another


class History:
    """The sides that one seat has taken, and whom it has heard news of since.

    News of a player is a story that is theirs, that names them, or that cannot be true with theirs.
    """

    def __init__(self, view: View) -> None:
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
            elif claim_in(said) and (story := notes.stories[said.speaker]) != before:
                self.news |= {said.speaker, *(story.seats or ())}
                for other in notes.stories.items():
                    if conflict((said.speaker, story), other, view.deck):
                        self.news.add(other[0])
        self.stories = notes.stories


def made_consistent(draft: Draft, view: View, story: Report | None) -> Draft:
    """A draft without what would contradict the speaker's story, or its earlier turns.

    Neither its opinions nor its plan back a player whose story cannot be true with its own. An
    opinion changes sides on a player, or accuses a third, only after news of that player. A plan
    never does, and names no card but the Werewolf or the one that the player claims.
    """
    past, opening = History(view), draft.opening
    story = opening.report or story
    rivals = {
        seat
        for seat, theirs in past.stories.items()
        if story and seat != view.seat and conflict((view.seat, story), (seat, theirs), view.deck)
    }

    def fits(act: Act, accused: set[int], has_reason: bool) -> bool:
        side = 1 if act.action in ACCUSATIONS else -1
        if act.target == view.seat:
            return story is None or act.action.role is story.role
        if side < 0 and act.target in rivals:
            return False
        is_third = side > 0 and len(accused - {act.target}) >= MOST_ACCUSED
        return has_reason or not (past.sides.get(act.target) == -side or is_third)

    told = story_acts(opening.report, view.seat) if opening.report else []
    acts: list[Act] = []
    for act in opening.acts or ():
        if act in told or fits(
            act, past.accused | _accused(acts, view.seat), act.target in past.news
        ):
            acts.append(act)
    accused = past.accused | _accused(acts, view.seat)
    allowed = tuple(
        act for act in draft.allowed if fits(act, accused, False) and _is_grounded(act, past, view)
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
