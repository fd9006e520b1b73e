"""What a simple clause says: roles, stances, calls for a vote and night actions.

The rules were written from the deals and videos that `docs/real-games.md` names, and from no
others. `clauses.py` explains the notation that they match.
"""

import re
from collections.abc import Iterator

from multimind.perceiver.clauses import Line
from multimind.perceiver.cue import Cue, people_in, seats_of
from multimind.perceiver.night import deeds, details

BAD = (
    r"lying|liars?|lied|lies?|bluff\w*|suspicious\w*|(?:raise\w*|under|draws?|arouses?)"
    r" suspicions?|sus|suspects?|fishy|shady|sketchy|shifty|dodgy"
    r"|dishonest|decept\w+|decei\w+|mislead\w*|hiding|evil|guilty|bad|fak\w+|false\w*"
    r"|inconsisten\w+"
    r"|contradict\w*|conflict\w*|clash\w*|questionable|dubious|doubtful|untrustworthy|unreliable"
    r"|evasive|deflect\w*|wrong|odd|strange\w*|weird\w*|impossible|nonsense|bullshit|discrepanc\w+"
    r"|ma(?:king|de) (?:\w+ ){0,3}up|(?:feels|seems|is|sounds) off|troubling|lacks \w+|full of"
    r"|covering|untrue|unconvincing|concerning"
    r"|raises? (?:\w+ )?(?:doubts?|concerns?|questions|flags?)|casts? doubt|holes|impost[eo]r"
)
GOOD = (
    r"tell\w* (?:us )?truth|told truth|honest|truthful|innocent|trustworthy|trusted|credible|legit"
    r"|believable|reliable|genuine|sincere|convincing|consistent|(?:is|is not|seems|looks"
    r"|appears|feels|rings) (?:right"
    r"|correct|true|valid|accurate|good|(?:in )?clear|cleared|clean|safe|fine|solid|plausible)"
    r"|makes? sense|checks? out|adds? up"
    r"|holds? up|aligns?|match(?:es)?|on (?:our|village'?s?|good|@\d* 's) (?:side|team)|on team"
    r" village"
    r"|on (?:\w+ )?side of village|one of us|(?:has|have|makes?) (?:\w+ )?point"
)
_JUDGES = re.compile(rf"\b(?:({BAD})|({GOOD}))\b")
_ABOUT = (
    r"(?: 's(?: \S+){1,2}?)?"
    r"(?: (?:about|on|of|up|when|at|for|in|more|here|now|any\w+|either|over|one)\b.*)?$"
)
_STANCES = [
    (
        "support",
        r"\b(?:trust|(?:agree|concur) with|sid\w+ with|vouch for|stand (?:with|by)|is with) @(\d+)",
    ),
    (
        "support",
        r"\b(?:believe|buy|buying|back|backing|support|defend|second)(?: word| what| anything)?"
        rf" @(\d+){_ABOUT}",
    ),
    ("support", r"\b(?:confirm|back up|corroborate|verify) @(\d+) 's (?:\S+ )?(?:story|claim)$"),
    ("support", r"\btake @(\d+) (?:at|'s word)"),
    ("oppose", r"\b(?:distrust|mistrust|disagree with|oppose|blame|eye on|watch out for) @(\d+)"),
    (
        "oppose",
        r"\b(?:suspicious|skeptical|sceptical|wary|doubts?|suspicions?) (?:of|about) @(\d+)",
    ),
    (
        "oppose",
        rf"\b(?:suspect|suspecting|doubt|accuse|accusing|question|challenge) @(\d+){_ABOUT}",
    ),
    ("oppose", r"\b(?:suspect is|suspicions? (?:\w+ ){0,2}?(?:on|towards?)|scrutini[sz]e) @(\d+)"),
    ("oppose", r"\b(?:it (?:is|maybe)|money is on|bet is on) @(\d+)$"),
    ("urge", r"\b(?:get|take|put) @(\d+) out\b"),
    (
        "urge",
        r"\b(?:vot(?:e|es|ing)|kill(?:ing)?|lynch(?:ing)?|eliminat\w+|hang|shoot(?:ing)?|execute"
        r"|get rid of|going for|point(?:ing)? at)(?: (?:for|out|off|against|on|is|will|go|goes"
        r"|going|to))* @(\d+)",
    ),
]
STANCES = [(kind, re.compile(pattern)) for kind, pattern in _STANCES]
_NEGATES = re.compile(r"\b(?:not|no way|doubt|nobody|neither|nothing|no reason|hardly|no)\b")
_DOUBTS = re.compile(
    r"\b(?:not (?:think|find|consider|believe|buy|feel|convinced|suspect)|doubt|no way|neither)\b"
)
_NOT_A_CARD = r"(?!'s| (?:claim|team|side|target|victim|\w+ (?:in|from) centre|in centre))"
ROLES = [
    re.compile(pattern)
    for pattern in (
        r"@(?P<who>\d+) (?:now )?(?P<verb>is claiming|claim|is|maybe|as|became|become|have|has"
        r"|had|holds?|got|drew"
        rf"|(?:woke|wake|ended|awoke)(?: up)? (?:as|with|holding))(?: now)?(?P<no> not)?(?: now)? "
        rf"#(?P<role>\w+)\b{_NOT_A_CARD}",
        r"@(?P<who>\d+) (?P<verb>admitted|confessed|revealed)(?P<no>)(?: themselves|"
        r" \w+self)?(?: is| as| to is)? #(?P<role>werewolf)",
        r"^(?:.*(?:think|believe|that|know|say|sure|bet) |@\d 's )?#(?P<role>\w+) (?:here )?"
        r"(?P<verb>is|maybe)(?P<no> not)? @(?P<who>\d+)(?! 's)",
        r"\b(?:accuse|suspect|suspecting|makes?|leaves|have|peg) @(?P<who>\d+) (?:(?:of|down) )?"
        r"(?P<verb>is |as |)(?P<no>)#(?P<role>\w+)",
        r"@(?P<who>\d+) (?:\S+ ){0,7}?(?P<no>not )?(?P<verb>suggests?|indicates?|points? to|screams"
        r"|hints? at|signs? of|like|typical of) (?:is )?#(?P<role>werewolf)",
    )
]
# A role that is handed on without being named again: "Bo isn't the Seer, I am".
_ECHO = re.compile(r"^@(\d) is$|^(?:but )?that is @(\d)$|\bso is @(\d)$|#mason with @(\d)$")
_REPLY = re.compile(
    r"((?:@\d )?agreed?|that (?:is|sounds) (?:right|true|correct))"
    r"|liar|lies|(?:that|this) is (?:\S+ )?(?:lie|nonsense|bullshit|false)|that is not true"
)


def cues(line: Line) -> list[Cue]:
    """All that the speaker asserts in a line, in order. `unsaid` marks what they only raise."""
    found: list[Cue] = []
    topic: tuple[int, ...] = ()
    raised_role = ""  # the last that the line has spoken of
    for text, mood in line.clauses:
        raised_role = [raised_role, *re.findall(r"#(\w+)", text)][-1]
        if mood != "said":
            raised = "#" in text or _JUDGES.search(text) or mood != "supposed"
            if raised:
                found.append(Cue("unsaid", (), mood))
            continue
        if more := details(text, line.speaker, found):
            found += more
            continue
        found += deeds(text, line.speaker, found)
        roles = list(_roles(text, line.speaker, topic, found))
        stances = list(_stances(text, line.speaker))
        stances = stances or list(_judgements(text, line.speaker))
        found += roles + stances
        if line.answers is not None and (reply := _REPLY.fullmatch(text)):
            found.append(Cue("support" if reply[1] else "oppose", (line.answers,)))
        if (echo := _ECHO.search(text)) and raised_role and found:
            seat = int(echo[echo.lastindex or 0])
            found.append(Cue("claim" if seat == line.speaker else "role", (seat,), raised_role))
        if others := [s for s in people_in(text) if s and s != (line.speaker,)]:
            topic = others[0]
    return found


def _roles(text: str, me: int, topic: tuple[int, ...], before: list[Cue]) -> Iterator[Cue]:
    match: re.Match[str] | None
    for pattern in ROLES:
        for match in pattern.finditer(text):
            denied = bool(match["no"]) != bool(_DOUBTS.search(text, 0, match.start("verb")))
            for seat in seats_of(match["who"]):
                if denied:
                    yield Cue("denies", (seat,), match["role"])
                elif seat != me:
                    yield Cue("role", (seat,), match["role"])
                elif match["verb"] == "maybe" or pattern in ROLES[3:]:
                    yield Cue("unsaid", (), "supposed")
                else:
                    told = any(c.kind in ("claim", "robbed") for c in before)
                    received = told and match["verb"] not in (
                        "is",
                        "as",
                        "became",
                        "become",
                        "claim",
                    )
                    yield Cue("card" if received else "claim", (seat,), match["role"])
    if match := re.fullmatch(rf"(?:speaking )?as #(\w+) @{me} .*|#(\w+) here", text):
        yield Cue("claim", (me,), match[1] or match[2])
    elif match := re.fullmatch(r"(?:@\d+ )?(?:(?:suggest|indicat)\w+ |it is |is )?#(\w+)", text):
        night = next((c for c in reversed(before) if c.kind in ("looked", "robbed")), None)
        if night and night.kind == "robbed":
            yield Cue("card", (me,), match[1])
        elif (
            ((night and night.seats) or match[1] == "werewolf")
            and topic
            and not re.match(r"@\d+ is", text)
        ):
            yield Cue("role", topic, match[1])


def _stances(text: str, me: int) -> Iterator[Cue]:
    for kind, pattern in STANCES:
        for match in pattern.finditer(text):
            holders = people_in(text[: match.start()])
            if holders and holders[-1] != (me,) and not (kind == "urge" and "should" in text):
                continue
            negated = _NEGATES.search(text, 0, match.start())
            flipped = "oppose" if kind == "support" else "support"
            yield Cue(flipped if negated else kind, seats_of(match[1]))


def _judgements(text: str, me: int) -> Iterator[Cue]:
    """The first word of praise or blame falls on the other player whom the clause is about."""
    text = re.sub(r"\b(@\d+|^) ?suspects? (?=that |@)", "think ", f" {text}".strip())
    text = text.replace(f"@{me} suspect ", f"@{me} think ")
    if not (match := _JUDGES.search(text)):
        return
    head = text[: match.start()]
    people = [m for m in re.finditer(r"@(\d+)", head) if m[1] != str(me)]
    if people:
        seats, start = seats_of(people[0][1]), people[0].end()
    elif match[1] and not re.search(rf"@{me} (?:is|not|'s|lied|$)", head):
        later = re.match(
            r" (?:\S+ ){0,2}?(?:in|from|of|by|with|on|about) @(\d+)", text[match.end() :]
        )
        seats, start = seats_of(later[1] if later else ""), 0
    else:
        return
    negated = bool(_NEGATES.search(text, start, match.end())) != bool(
        _DOUBTS.search(text, 0, start)
    )
    if seats:
        yield Cue("oppose" if bool(match[1]) != negated else "support", seats)
