"""The rules for night reports. `clauses.py` explains the notation that they match."""

import re

from multimind.perceiver.cue import Cue, people_in, seats_of

_CARDS = r"(?: (?:two |our |@\d 's )?(?:cards?|roles?|places))?"
_LOOKED = (
    r"(?:looked|look|peeked|peek|checked|check|viewed|view|inspected|inspect|saw|verified|examined)"
)


def deeds(text: str, me: int, before: list[Cue]) -> list[Cue]:
    """Whom the speaker says it robbed, swapped or looked at, and what it saw."""
    mine = re.search(
        rf"@{me} (?:now |then |have |had |(?:chose|decided|choose|used (?:\S+ ){{1,4}}?)(?: ?to)"
        r" )?(\w.*)",
        text,
    )
    while mine and (inner := re.search(rf"@{me} ((?:swapped|robbed|{_LOOKED}) .*)", mine[1])):
        mine = inner
    if not mine:
        return []
    deed, found = mine[1], []
    if match := re.match(rf"(?:robbed|rob|stole|steal){_CARDS}(?: #\w+)?(?: from)? @(\d)", deed):
        found = [Cue("robbed", seats_of(match[1]))]
    elif match := re.match(r"took (?:@(\d) 's (?:card|#)|(?:\S+ ){0,2}from @(\d))", deed):
        found = [Cue("robbed", seats_of(match[1] or match[2]))]
    elif deed.startswith("swapped"):
        seats = tuple(dict.fromkeys(s for group in people_in(deed) for s in group if s != me))
        own = re.search(rf"^swapped{_CARDS} with\b|@\d?{me}", deed)
        if own and len(seats) == 1:
            found = [Cue("robbed", seats)]
        elif len(seats) == 2 and not own:
            found = [Cue("swapped", tuple(sorted(seats)))]
    elif re.match(rf"{_LOOKED}(?: at)? @{me} 's (?:own )?card", deed) and not before:
        found = [Cue("woke")]
    elif re.match(rf"{_LOOKED}\b", deed) and "centre" in deed:
        found = [Cue("looked")]
    elif match := re.match(rf"{_LOOKED}(?: at| into| that| card of)* @(\d)(.*)", deed):
        at_card = int(match[1]) != me and re.match(r"$| 's card| (?:is|as|has|had) #", match[2])
        found = [Cue("looked", seats_of(match[1]))] if at_card else []
    last = next((c for c in reversed(before + found) if c.kind in ("looked", "robbed")), None)
    sees = re.match(r"(?:saw|found|see|discovered|looked|checked)\b(?!.*@\d)", deed)
    if last and last.kind == "looked" and sees:
        kind = "role" if last.seats else "centre"
        found += [Cue(kind, last.seats, role) for role in _cards(deed)]
    elif found and found[0].kind == "robbed":
        found += [Cue("card", (me,), role) for role in _cards(deed)]
    return found


def details(text: str, me: int, before: list[Cue]) -> list[Cue]:
    """The cards in a clause that only goes on with a report, as in "I robbed Cy, he was a wolf"."""
    deed = next((cue for cue in reversed(before) if cue.kind in ("looked", "robbed")), None)
    if deed and deed.kind == "robbed":
        # The card that the victim had is now the speaker's.
        had = re.fullmatch(rf"@{deed.seats[0]} (?:is|had|has) #(?!robber)(\w+)", text)
        return [Cue("card", (me,), had[1])] if had else []
    if re.search(r"@\d|\bnot\b", text):
        return []
    in_centre = [Cue("centre", (), role) for role in _cards(text)]
    if deed:
        return [] if deed.seats else in_centre
    if in_centre and "centre" in text and Cue("claim", (me,), "seer") in before:
        return [Cue("looked"), *in_centre]
    return []


def _cards(text: str) -> list[str]:
    return re.findall(r"#(\w+)", re.sub(r"(#\w+) twice", r"\1 \1", text))
