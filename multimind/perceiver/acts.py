"""From the cues found in a line to the acts and the night report of its statement."""

from collections.abc import Iterator
from dataclasses import replace

from multimind.game import POINT_AS, Act, Action, Report, Role, Statement
from multimind.perceiver.clauses import Line
from multimind.perceiver.cue import Cue

ROLES = {role.value: role for role in Role}
DEEDS = {"robbed": Role.ROBBER, "swapped": Role.TROUBLEMAKER, "looked": Role.SEER}
DEEDS |= {"woke": Role.INSOMNIAC}


def with_cues(
    statement: Statement, line: Line, found: list[Cue], claimed: set[tuple[int, str]]
) -> Statement:
    """The statement, filled in from its cues. Its claims are added to those already `claimed`."""
    report = _report(found)
    acts = tuple(dict.fromkeys(_acts(found, line.speaker, report, claimed)))
    claimed |= {(line.speaker, cue.role) for cue in found if cue.kind == "claim"}
    if report:
        claimed.add((line.speaker, report.role))
    urged = (s for cue in found if cue.kind == "urge" for s in cue.seats if s != line.speaker)
    return replace(
        statement,
        acts=acts if statement.acts is None else statement.acts,
        report=statement.report or report,
        mentions=statement.mentions or line.named,
        urges=statement.urges or tuple(dict.fromkeys(urged)),
    )


def _report(found: list[Cue]) -> Report | None:
    claims = [ROLES[cue.role] for cue in found if cue.kind == "claim" and cue.role in ROLES]
    cards = [ROLES[cue.role] for cue in found if cue.kind == "card" and cue.role in ROLES]
    deed = next((cue for cue in found if cue.kind in DEEDS), None)
    # A lone Werewolf also looks at the centre, so a deed gives way to another role's claim.
    if deed and (DEEDS[deed.kind] in claims or not claims or deed.kind == "robbed"):
        role, seen = DEEDS[deed.kind], []
        if role is Role.ROBBER:
            seen = [*cards, *(claim for claim in claims if claim is not role)][:1]
        elif role is Role.INSOMNIAC:
            return Report(role, None, tuple([*cards, *claims[1:]][:1]))
        elif role is Role.SEER:
            sought = ("role", deed.seats) if deed.seats else ("centre", ())
            seen = [ROLES[c.role] for c in found if c[:2] == sought and c.role in ROLES]
        return Report(role, deed.seats, tuple(seen[: 1 if deed.seats else 2]))
    if not claims:
        return None
    if claims[0] is Role.MASON:
        partners = [s for c in found if (c.kind, c.role) == ("role", "mason") for s in c.seats]
        return Report(Role.MASON, tuple(partners[:1]) or None)
    later = [*cards, *claims[1:]][:1] if claims[0] in (Role.INSOMNIAC, Role.ROBBER) else []
    return Report(claims[0], None, tuple(later))


def _acts(
    found: list[Cue], me: int, report: Report | None, claimed: set[tuple[int, str]]
) -> Iterator[Act]:
    # A night report implies its role, which is news only the first time.
    if report and report.role in POINT_AS and (me, report.role) not in claimed:
        yield Act(POINT_AS[report.role], me)
    for kind, seats, role in found:
        for seat in seats:
            if kind in ("claim", "role") and ROLES.get(role) in POINT_AS:
                yield Act(POINT_AS[ROLES[role]], seat)
            elif seat == me:
                continue
            elif kind in ("oppose", "urge") or (kind == "role" and role in ("minion", "tanner")):
                yield Act(Action.OPPOSE, seat)
            elif kind == "support" or (kind == "denies" and role == "werewolf"):
                yield Act(Action.SUPPORT, seat)
            elif kind == "denies" and role not in ("minion", "tanner"):
                yield Act(Action.OPPOSE, seat)
