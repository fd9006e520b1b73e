"""From a line of talk to simple clauses, in which people are seats and roles are tags.

"Honestly, I don't think Bo's the real Seer" becomes "@0 not think @1 is #seer". A person is @
and a digit for each seat meant, so @13 is two players, and a bare @ is someone unknown.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from multimind.perceiver.names import Names, plain

LONGEST_CLAUSE = 60  # words; an unbroken run is cut here, which keeps the cost linear
REMEMBERED_LINES = 3  # how long "he" can point back to a name


class Clause(NamedTuple):
    text: str
    mood: str  # "said" if the speaker stands by it, or "asked", "supposed" or "reported"


class Line(NamedTuple):
    speaker: int
    words: str  # the whole line, with names and roles tagged
    clauses: list[Clause]
    named: tuple[int, ...]  # the others whom it mentions by name
    about: int | None  # whom it is most likely about
    answers: int | None  # who spoke before


def _rewrites(*pairs: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


_OWNED = r"(?:claim|stor|card|role|reveal|revelation|action|swap|statement|behavio|account)"
SPELLING = _rewrites(
    (r"\*+", " "),  # an LLM's bold type
    # Mafia's words for ours. The Doctor has no card here, and is on the village's side.
    (r"\b(?:mafia members?|mafias?|mafios[oi]|mobsters?|killers?|murderers?)\b", "werewolf"),
    (r"\b(?:bystander|townie|townsperson|civilian|doctor)s?\b|(?<=[ms] )town\b", "villager"),
    (r"\b(?:sheriff|detective)s?\b", "seer"),
    (r"\b(?:both|two|2) (were |are |)(werewolves|wolves|villagers|masons)\b", r"\1\2 twice"),
    (r"\b(?:were ?-?wol(?:f|ves|fs)|wol(?:f|ves)|ww)\b", "#werewolf"),
    (r"\btrouble ?-?makers?\b", "#troublemaker"),
    (r"\b(villager|seer|robber|insomniac|minion|mason|drunk|tanner|hunter)s?\b", r"#\1"),
    (r"\b(?:revealer|apprentice #seer|witch|doppel?ganger|doppleganger|copy ?cat)\b", "#other"),
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\bain't\b", "is not"),
    (r"\b(do|does|did|is|are|was|were|has|have|would|could|should|must)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"'re\b|(?<=\byou)re\b|(?<=\byou)r(?= (?:the|a) )", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"\blet's\b", "lets"),
    (r"\b(he|she|it|that|there|who|what)'s\b", r"\1 is"),
    (r"(?<=@\d) (?=s?hes\b)", " , "),
    (r"\b(he|she|that|it(?=s (?:a |an |the |not )?[#@]))s\b", r"\1 is"),
    (r"\btheyre\b", "they are"),
    (r"(?<=@\d) and (?=they )", " , "),
    (
        rf"(@\d) ?'s(?= (?:(?:a|an|the|not|no|now|been|got|just|so|too|on|our|one|\w+ly|right|sus"
        r"|innocent|lying|telling|bluffing|hiding|acting|being|gotta|gonna|claiming|saying)\b"
        rf"|#\w+\b(?! {_OWNED}| \w+ (?:is|s))"
        rf"|\w+ ?(?:[.!,]|$)(?<=ous[.!,])))",
        r"\1 is",
    ),
    (r"(#\w+)'s(?= (?:got|not|the|a|\w+ly)| +@\d)", r"\1 is"),
    (r"(@\d) ?'s?(?!\w)", r"\1 's"),
    (r"\bgonna\b", "going to"),
    (r"\bgotta\b", "got to"),
    (r"\b100 ?%|\bhundred percent\b", "surely"),
    (r"\.{2,}| - |--|(?<=\w)-(?= |$)", " , "),
    (r'([.,;:!?()"])', r" \1 "),
    (r"\s+", " "),
)
# Words that change how strongly a thing is said, but not what is said.
FILLERS = frozenset(
    """
    a an the really actually definitely probably certainly surely clearly obviously honestly
    totally absolutely completely literally simply just still also indeed even very quite pretty
    highly strongly rather somewhat slightly fully truly likely most possibly potentially perhaps
    maybe originally initially already always both all fucking freaking damn
    um uh oh well okay ok yeah yes hmm do does did too extremely super increasingly seriously
    personally basically entirely kinda bit little only exactly
    """.split()
)
_KINDS_OF = (
    "real|true|actual|simple|plain|regular|ordinary|humble|mere|normal|lone|solo|sole|other|second"
    "|original|dirty|big|old|two|our|disguised|hidden|silent|secret|remaining|last|potential"
    "|possible|probable|suspected|confirmed|innocent|honest|boring|poor|lowly|sneaky|good|basic"
    "|vanilla|harmless|prime|one|genuine|legit|lonely"
)
SIMPLER = _rewrites(
    (r"\b(?:in fact|for sure|of course|kind of|sort of|last night|(?:in|during|at) night)\b", ""),
    (r"\b(?:right now|at (?:this|our) table|(?:in )?this (?:game|round|time))\b", ""),
    (r" +", " "),
    (rf"\b(?:(?:{_KINDS_OF}) ){{1,3}}(?=#)", ""),
    (r"\bstrikes? @\d as\b", "is"),
    (r"\b(?:no longer|never|no(?= #))\b", "not"),
    (r"\b(?:can|could|must|will) not (?:be|have been)\b", "is not"),
    (r"\b(?:might|may) not be\b", "maybe not"),
    (r"\b(?:might|may|could|can)(?: now)? (?:be|have been|have become)\b", "maybe"),
    (r"(@\d* 's )(?:starting |first |final |original |real |true )?(?:card|role)\b", r"\1card"),
    (
        r"(@\d*) 's card(?= (?:is|was|as|says|said|shows|showed|maybe|must)\b)(?: [as]\w+)?",
        r"\1 is",
    ),
    (r"\bit (?:showed|said|says|shows)\b|^(?:which|who|that) (?:is|was)(?= (?:now )?#)", "it is"),
    (
        r"\b(?:(?:must|has to|have to|(?:has |is )?got to|(?:seem|appear)(?:s|ed)? to|turned out to"
        r"|happens? to|to) be|must have been|(?:has|have) been|(?:seem|look|sound|smell|feel|act"
        r")(?:s|ed)? like(?= #)|(?:start|begin|began)(?:s|ed)?(?: out| off| game| night)? (?:as"
        r"|with)"
        r"|(?:was|were|am|is|got) (?:dealt|given|assigned)|am|are|was|were|being|remain(?:s"
        r"|ed)?)\b",
        "is",
    ),
    (
        r"\bis(?: (?:is|playing as|playing|acting like|one of|among|our|your|another|either))+\b",
        "is",
    ),
    (r"\bis not (?:is|one of|among)\b|\bnot is\b", "is not"),
    (r"\bcard (?:belonging to|of|held by) (@\d+)", r"\1 's card"),
    (r"\b(?:switch|exchang|trad)(?:ed|e|ing)?\b|\bswap(?:ping)?\b", "swapped"),
    (r"\b(?:cent(?:er|re)|middle|role pool|pool)\b", "centre"),
)
_VERB = (
    r"(?:is|am|was|has|had|have|must|might|may|maybe|could|can|will|would|should|not|saw|got|took"
    r"|stole|said|found|woke|became|think|know|believe|trust|suspect|doubt|agree|vote|\w+ed"
    r"|\w+[^s ]s)\b"
)
_JOIN = re.compile(
    rf"(@\d+) (?:'s (?:card )?)?(?:, )?(?:and|or|nor|&) (?:\w+ly )?@(\d)(?! {_VERB}|"
    r" (?!so |but |because |cause |since |then )(?:\w+ ){1,2}@)"
)
_JOIN_PLURAL = re.compile(
    r"(@\d+) (?:, )?(?:and|or|nor|&) @(\d)(?= (?:are|were|have|cards|roles)\b)"
)
_JOIN_SUBJECT = re.compile(r"((?:^|either|neither|think|that) ?@\d+) (?:and|or|nor) @(\d)")
_JOIN_COMMA = re.compile(r"(@\d+) , @(\d\d+)")
_AS_ROLE = re.compile(r"(?:(@\d*) , |^|(?<=, ))(?:speaking )?(?:as|being) (?:[a-z]+ ){0,2}(#\w+) ,")
_BREAK = re.compile(
    rf" (?:[,:()]|but|because|cause|since|so(?= @| now)|therefore|however|though|although|while"
    rf"|whereas|which|then|and(?= (?:@\d* (?:'s |now )?\w|now |it |that |{_VERB}))) "
)
_OPENS_QUESTION = re.compile(
    r"(?:and |but |so )?(?:(?:is|are|was|were|do|does|did|can|could|would|should|will|have|has|am)"
    r"(?: not)? (?:@\d*|we|it|there|any\w+|some\w+)(?!\w)|(?:who|what|why|how|where)\b(?! (?:a"
    r"|i) ))"
)
_SUPPOSES = re.compile(
    r"\b(?:if|unless|suppose|supposing|assuming|assume|imagine|whether|lets say|in case|wish"
    r"|(?:scenario|world|event|situation) (?:where|in which)|hypothetically|pretend|in (?:the"
    r" )?event|provided|as long as)\b|^(?:say|were|had) @"
)
_UNSURE = re.compile(
    r"\b(?:wonder\w*|not (?:sure|know|certain|saying|say|said|claim\w*)|no idea)\b"
    r"|(?<!\bi )\bwould (?!say|vote|bet|guess|trust|agree|like|have to|not trust|suggest)"
)
_REPORTS = re.compile(
    r"(@\d*|\w+one|\w+body|people) (?:is |has |have |keeps? |now )*(?:say(?:s|ing)?|said|claimed"
    r"|claiming|claims?|thinks?|thinking|thought|told|tells?|telling(?! truth)|accus\w+"
    r"|believe[sd]?"
    r"|insist\w*|suspect(?:s|ed)|swears?|swore|stated|states|call(?:s|ed|ing)|argue[sd]|reckons?"
    r"|assert(?:s|ed)|inform(?:s|ed)|describe[sd]|label+(?:s|ed)|contend(?:s|ed)|indicated|remarked"
    r"|testified|allege[sd]|maintained|denie[sd]|expressed|voiced|identified|is like$"
    r"|reported|announced|declared|alleges|maintains|suggest(?:ed|ing)|mentioned|trusts|doubts"
    r"|agrees|wants|suspicious of|saw|call)\b"
    r"|(?:@\d*) (?:heard|hear) |@\d* 's (?:\w+ )?(?:words|theory|story is that|claim is that)\b"
)


def tag_words(names: Names, text: str) -> str:
    """The text in one spelling, with its players and roles tagged and a space around each sign."""
    words = names.mark(plain(text))
    for pattern, replacement in SPELLING:
        words = pattern.sub(replacement, words)
    return words


def split_lines(players: Sequence[str], talk: Sequence[tuple[int, str]]) -> Iterator[Line]:
    """Each (speaker, text) as a Line. Pronouns are resolved from what came before, never after."""
    names = Names(players)
    speakers: list[int] = []  # the last two who spoke, the later one last
    topics: list[tuple[int, int]] = []  # (line, seat) for the last few who were named
    for number, (speaker, text) in enumerate(talk):
        words = tag_words(names, text)
        named = [seat for seat in map(int, re.findall(r"@(\d)", words)) if seat != speaker]
        last = next((seat for seat in reversed(speakers) if seat != speaker), None)
        recent = [s for n, s in topics if number - n <= REMEMBERED_LINES and s != speaker]
        context = _Context(speaker, last, recent[-1] if recent else last)
        clauses = [c for sentence in _sentences(words) for c in _clauses(sentence, context)]
        about = named[-1] if named else context.he if re.search(r"\bs?he\b", words) else last
        yield Line(speaker, words.strip(), clauses, tuple(dict.fromkeys(named)), about, last)
        speakers = [*(seat for seat in speakers if seat != speaker), speaker][-2:]
        topics = [*topics, *((number, seat) for seat in named)][-6:]


class _Context:
    """Who "you", "he" and "they" are, at this point in a line."""

    def __init__(self, speaker: int, you: int | None, he: int | None) -> None:
        self.speaker, self.you, self.he = speaker, you, he
        self.they = ""

    def resolve(self, words: list[str]) -> str:
        resolved = []
        for place, word in enumerate(words):
            seats: object = None
            if re.fullmatch(r"@\d", word) and int(word[1]) != self.speaker:
                paired = place > 1 and words[place - 1] == "and" and words[place - 2][0] == "@"
                self.they = self.they * paired + word[1]
                self.he = int(word[1])
            elif word in ("i", "me", "my", "myself", "mine"):
                seats = self.speaker
            elif word in ("you", "your", "yourself", "u"):
                crowd = words[place + 1 : place + 2] in (["guys"], ["two"], ["all"], ["know"])
                seats = "" if self.you is None or crowd else self.you
            elif word in ("he", "she", "him", "her", "his"):
                seats = "" if self.he is None else self.he
            elif word in ("they", "them", "their"):
                seats = self.they
            owns = word in ("my", "your", "his", "their") or (
                word == "her" and re.match(_OWNED, "".join(words[place + 1 : place + 2]))
            )
            if seats is None:
                resolved.append(word)
            else:
                resolved.append(f"@{seats} 's" if owns else f"@{seats}")
        return " ".join(resolved)


def _sentences(words: str) -> Iterator[list[str]]:
    sentence: list[str] = []
    for word in re.sub(r'"[^"]{0,300}"', _unquote, words).split():
        sentence.append(word)
        if word in ".!?;" or len(sentence) == LONGEST_CLAUSE:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _clauses(words: list[str], context: _Context) -> Iterator[Clause]:
    asks = words[-1] == "?"
    raw = " ".join(word for word in words if word not in ".!?;")
    called = re.search(r"(?:^(?:\w+ ){0,1}?|, )@(\d) (?:,|you)|, @(\d)$|^@(\d)$|\byou @(\d)", raw)
    if called and int(called[called.lastindex or 0]) != context.speaker:
        context.you = context.he = int(called[called.lastindex or 0])
    text = context.resolve(raw.split())
    for pattern in (_JOIN_PLURAL, _JOIN_SUBJECT, _JOIN, _JOIN, _JOIN_COMMA):
        text = pattern.sub(r"\1\2", text)
    me = f"@{context.speaker}"

    def as_role(found: re.Match[str]) -> str:
        """ "As the Seer, I ..." is a claim, and "as the Seer, you ..." is not."""
        holder = found[1] or (me if found.string.startswith(f" {me} ", found.end()) else "")
        return (
            f"{holder} is {found[2]} ," if holder == me or (holder and not asks) else f"{holder} ,"
        )

    text = re.sub(r"(@\d\d+) ,(?= (?:are|may|might|could)\b)", r"\1", _AS_ROLE.sub(as_role, text))
    text = re.sub(r" , (?:right|correct|no|huh|\w+ not @\d*)$", "", text) if asks else text
    parts = [part.strip(" ,") for part in _BREAK.split(f" {text} ")]
    parts = [part for part in parts if part]
    mood, subject = "said", ""
    for place, part in enumerate(parts):
        last = place == len(parts) - 1 or (place == len(parts) - 2 and len(parts[-1]) == 2)
        if (asks and last) or (_OPENS_QUESTION.match(part) and (asks or place == 0)):
            mood = "asked"
        supposes = _SUPPOSES.search(part) or re.match("if|unless", "".join(parts[place + 1 :][:1]))
        part = " ".join(word for word in part.split() if word not in FILLERS)
        for pattern, replacement in SIMPLER:
            part = pattern.sub(replacement, part).strip()
        if re.match(r"(?:swapped|robbed|peeked|looked|checked|stole|woke)\b", part) and not subject:
            subject = me
        part = part.removeprefix("and ")
        if subject and re.match(rf"(?:now )?{_VERB}", part) and not part.startswith(_ADVERBS):
            part = f"{subject} {part}"
        subject = found[0] if (found := re.search(r"@\d*", part)) else subject
        if mood == "said" and supposes:
            mood = "supposed"
        if mood == "said" and part.startswith("according to"):
            mood = "reported"
        reports = next((m for m in _REPORTS.finditer(part) if m[1] != me), None)
        if mood != "said" or _UNSURE.search(part.replace(me, "i")):
            yield Clause(part, "supposed" if mood == "said" else mood)
        elif reports:
            yield Clause(f"{part[: reports.start()]}{reports[1] or ''}", "said")
            yield Clause(part[reports.start() :], "reported")
            if reports.end() == len(part):  # what was said comes after the comma
                mood = "reported"
        else:
            yield Clause(part, "said")


_ADVERBS = (
    "lets",
    "guys",
    "this",
    "as ",
    "thanks",
    "is it",
    "vote",
    "trust",
    "believe",
    "not vote",
)


def _unquote(quoted: re.Match[str]) -> str:
    """Quoted sentences are someone else's words. A quoted word or two is only emphasis."""
    inner = quoted[0].strip('" ')
    whole_line = quoted[0] == quoted.string.strip()
    return (
        inner
        if whole_line or len(inner.split()) < 3
        else "something ."
        if inner[-1] in ".!?"
        else "something"
    )
