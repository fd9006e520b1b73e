"""Words that change what a whole phrase says: "except", "no way" and "or".

The tagger gives one tag to a name, and so reads "I trust everyone except Ann" as trust in Ann.
"""

import re
from collections.abc import Iterator

from multimind.game import Role
from multimind.perceiver.cue import Cue, is_attack

_NAMES = r"@\d(?: (?:, |and |or )*@\d)*"
_EXCEPTION = re.compile(
    r"\b(?:(?P<none>nobody|no ?one|none of (?:you|u))|(?:every|any) ?(?:one|body)(?: here)?"
    r"|all of (?:you|u|them)|(?:you|u) all|yall)"
    r"(?P<verb>(?: [^\s@.?,]+){0,4}?)(?: ,)? (?:except(?: for)?|but"
    rf"|apart from|other than|besides|bar) (?P<names>{_NAMES})"
)
_STANCE = re.compile(r"\b(?:trust|believe|suspect|doubt|with) $")
_GOES_ON = re.compile(r" (?![.,?]|and |so |lol|tbh|cause|because)")
_NO = (
    r"no way|no chance|not a chance|nah+|nope|never|hardly|yeah right|as if|of course not"
    r"|(?:definitely|absolutely|probably) not|i (?:dont|do not) think so|(?:i )?doubt it|no+"
)
# A question that its asker answers, or a sentence that is taken back at once.
_REFUTED = re.compile(
    rf"(?P<clause>[^.?]+?)(?: \?)+ (?:lol |haha )?(?:{_NO})(?= [,.]| lol|$)"
    r"|(?P<joke>[^.?]+?)(?: \.){2,} not$"
)
_ALTERNATIVES = re.compile(
    r"@\d(?: , @\d)*(?: ,)? or @\d(?: or @\d)*|\b(?:one of|between) @\d(?: , @\d)* and @\d"
)


def reversals(words: list[str], me: int) -> tuple[list[str], set[int]]:
    """The words without their exceptions and retorts, and the seats whose meaning those reverse.

    "I trust everyone except Ann" becomes "I trust Ann", reversed for Ann.
    """
    seats: set[int] = set()

    def without_exception(found: re.Match[str]) -> str:
        before, after = found.string[: found.start()], found.string[found.end() :]
        has_verb = found["verb"] or _STANCE.search(before)
        if has_verb and _GOES_ON.match(after):  # "I trust everyone but Ann is odd" is two clauses
            return found[0]
        if not found["none"]:  # "I trust nobody but Ann" is trust in Ann as it stands
            seats.update(_seats_in(found["names"], me))
        return found["names"] + found["verb"]

    def without_retort(found: re.Match[str]) -> str:
        clause = found["clause"] or found["joke"]
        seats.update(_seats_in(clause, me)[-1:])
        return re.sub(r"^ ?(?:(?:you|u) think |is (?=@))", " ", clause) + " ."

    text = _EXCEPTION.sub(without_exception, _REFUTED.sub(without_retort, " ".join(words)))
    return text.split() or ["."], seats


def reverse(found: list[Cue], seats: set[int]) -> Iterator[Cue]:
    """The cues, with the first that takes a side on each of these seats turned to its opposite."""
    for cue in found:
        is_card, is_stance = cue.kind in ("claim", "role"), is_attack(cue) or cue.kind == "support"
        if not (seats & set(cue.seats) and (is_card or is_stance)):
            yield cue
            continue
        seats = seats - set(cue.seats)
        if is_card:
            yield Cue("denies", cue.seats, cue.role)
        else:
            yield Cue("support" if is_attack(cue) else "oppose", cue.seats)


def either_or(found: list[Cue], words: list[str]) -> list[Cue]:
    """To say that one of some players is the Werewolf is to doubt each, and to name none."""
    choices = {int(s) for m in _ALTERNATIVES.findall(" ".join(words)) for s in re.findall(r"\d", m)}
    return [
        Cue("oppose", cue.seats)
        if (cue.kind, cue.role) == ("role", Role.WEREWOLF) and choices & set(cue.seats)
        else cue
        for cue in found
    ]


def _seats_in(text: str, me: int) -> list[int]:
    """The others who are named, or else the speaker if it speaks of itself."""
    named = [int(seat) for seat in re.findall(r"@(\d)", text)]
    return named or [me] * bool(re.search(r"\b(?:me|i|im)\b", text))
