"""Finding the players in a line of talk, whatever they are called and however it is typed."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache

# Each row is one name in its usual forms. Short forms that merely begin a name need no row.
NICKNAMES = [
    row.split()
    for row in """
    michael mike mikey mick; robert bob bobby rob robbie; william bill billy will liam
    james jim jimmy jamie; john johnny jack; jonathan jon jonny; joseph joe joey
    richard rick ricky dick rich; thomas tom tommy; anthony tony; andrew andy drew; david dave
    daniel dan danny; edward ed eddie ted; theodore theo ted teddy; charles charlie chuck
    nicholas nick; stephen steven steve; jacob jake; zachary zach zack; henry hank harry
    elizabeth liz lizzie beth betty; katherine catherine kathryn kate katie kathy cathy kat
    margaret maggie meg peggy; rebecca becky becca; susan sue susie; jennifer jen jenny
    jessica jess jessie; victoria vicky tori; abigail abby; deborah debbie deb; amanda mandy
    patricia pat trish; samuel sam sammy; samantha sam sammy; benjamin ben benny
    timothy tim timmy; matthew matt matty; alexander alex xander; alexandra alex lexi
    frederick fred freddie; lawrence larry; nathan nathaniel nate; gabriella gabby
    """.replace("\n", ";").split(";")
]
# Words that are, or begin, someone's name. They count as the name only where a name would stand.
ORDINARY = frozenset(
    """
    will may mark bill pat rob sue drew jack chuck rich hunter mason seer villager robber wolf
    grant chase hope faith grace joy art max ray frank pierce dawn don miles chance rose a i
    so do no he an werewolf troublemaker insomniac minion tanner drunk
    """.split()
)
NEVER_SHORT = frozenset(
    """
    just the and any all are can car cat her his him let man mat not one out she was who why you
    here hunt more play player that them then they this were what with your vill see tan min
    rob add ally ant bet bran bit but did die eve even fin for gen got had has hell how its lie
    mad may new now off our pet red run sad said say set ten too try two via vote way wen will
    win yes yet card mar mean some there team true
    """.split()
)
_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_AFTER_A_NAME = re.compile(
    r"\s*(?:'s\b|,|(?:is|was|has|had|did|does|and|must|might|may|could|seems|looks|sounds|says"
    r"|said|claims|thinks|took|stole|saw|keeps|\w+n't|\w+ed|\w+ly (?:is|has|was))\b)"
)
_BEFORE_A_NAME = re.compile(
    r"(?:\b(?:for|with|from|at|and|of|on|out|against|about|is|to|trust|believe|suspect|doubt|kill|vote"
    r"|accuse|support|it's|robbed|swapped|switched|checked|saw)|,)\s*$"
)
_MORE = (" card", " out", " last", " on ", " about", " at ", " because", " with ")
_NOT_BEFORE_A_NAME = re.compile(
    r"\b(?:a|an|the|i|i'm|am|was|we|you|he|she|they|it|want to|need to|did)\s*$"
)


def plain(text: str) -> str:
    """Lower case, with no accents and with straight quotes, so that typing makes no difference."""
    text = text.translate(_TYPOGRAPHY)
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.upper().casefold())
        text = "".join(c for c in letters if not unicodedata.combining(c))
    return " ".join(text.lower().replace("@", " ").replace("#", " ").split())


_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "`": "'", "´": "'", "“": '"', "”": '"', "—": ", ", "–": ", ", "\n": ". "}
)


class Names:
    """Replaces each mention of a player in `plain` text by @ and their seat."""

    def __init__(self, players: Sequence[str]) -> None:
        full = [plain(name) for name in players]
        forms: dict[str, set[int]] = {}
        certain = set(full)
        for seat, name in enumerate(full):
            for form, sure in _forms(name):
                forms.setdefault(form, set()).add(seat)
                if sure:
                    certain.update([form])
        # A form that fits two players names neither.
        self._seats = {form: min(seats) for form, seats in forms.items() if len(seats) == 1}
        self._seats |= {name: seat for seat, name in enumerate(full) if name}
        self._short = forms.keys() - certain
        self._long = [name for name in full if len(name) > 4 and name.isalpha()]
        longest_first = sorted(self._seats, key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(_whole_word, longest_first), r"\b[a-z]{5,}\b"]))
        self._near = lru_cache(maxsize=None)(self._misspelt)

    def mark(self, text: str) -> str:
        if "players " in text and any(form.startswith("player") for form in self._seats):
            text = _PLAYERS.sub(lambda m: re.sub(r"\d+", r"player\g<0>", m[1]), text)
        return self._pattern.sub(self._replace, text)

    def _replace(self, found: re.Match[str]) -> str:
        word, text = found[0], found.string
        seat = self._seats.get(word)
        doubtful = seat is None or word in ORDINARY or word in self._short
        if seat is None and (seat := self._near(word)) is None:
            return word
        if doubtful:
            before, after = text[max(found.start() - 12, 0) : found.start()], found.end()
            ends = text[after : after + 1] in ".!?" or text.startswith(_MORE, after)
            fits = _AFTER_A_NAME.match(text, after) or (ends and _BEFORE_A_NAME.search(before))
            if not fits and word not in ORDINARY:
                fits = _BEFORE_A_NAME.search(before)
            if not fits or (word in ORDINARY and _NOT_BEFORE_A_NAME.search(before)):
                return word
        return f" @{seat}" if word.isascii() else f" @{seat} "

    def _misspelt(self, word: str) -> int | None:
        alike = [name for name in self._long if name[0] == word[0]]
        close = get_close_matches(word, alike, 2, 0.85) if alike else []
        return self._seats[close[0]] if len(close) == 1 else None


_PLAYERS = re.compile(r"\bplayers (\d+(?:(?:,| and| or|, and| &) \d+){1,9})")


def _whole_word(form: str) -> str:
    # Scripts such as Chinese put no space around a name.
    spaced = unicodedata.east_asian_width(form[0]) != "W"
    return rf"(?<![\w']){re.escape(form)}(?!\w|'t\b)" if spaced else re.escape(form)


def _forms(name: str) -> list[tuple[str, bool]]:
    """The ways to say a name, each with whether it can hardly be anything else."""
    if numbered := re.fullmatch(r"([a-z]+)[ _-]?(\d+)", name):
        stem, number = numbered.groups()
        spoken = [number, *_NUMBERS[int(number) : int(number) + 1]]
        forms = [f"{stem} {n}" for n in spoken] + [stem + number, f"{stem}_{number}"]
        if stem == "player":
            forms.append(f"p{number}")
        return [(form, True) for form in forms]
    parts = [part for part in re.findall(r"\w+", name) if part not in ("mr", "mrs", "ms", "dr")]
    if not parts:
        return []
    first = parts[0]
    found = [(part, part == first) for part in parts if len(part) > 1 and part not in NEVER_SHORT]
    found += [(other, True) for row in NICKNAMES if first in row for other in row]
    return found + [
        (first[:k], False) for k in range(3, len(first)) if first[:k] not in NEVER_SHORT
    ]
