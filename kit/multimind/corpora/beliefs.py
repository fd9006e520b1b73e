"""Whom an LLM player privately took for a Werewolf, from the short result that ends its belief."""

import re
from collections.abc import Sequence

from multimind.game import Thought

_NOT_NOW = re.compile(
    r"\b(?:not|no|neither|formerly|originally|initially|was|were|unlikely)(?: \w+){0,3}? werewol\w+"
    r"|werewol\w+ (?:initially|originally|turned)"
)
_JUST_A_LIST = re.compile(r"\s*(?:,|,? ?(?:and|or)|&|/)\s*")


def named_werewolves(thought: Thought, players: Sequence[str]) -> set[int] | None:
    """The seats for which the result gives Werewolf as a role, or as one of several.

    None if the belief has no result. This reads free text by simple rules, and can err.
    """
    _, marker, result = thought.belief.casefold().rpartition("concise result")
    if not marker:
        return None
    seats = {name.casefold(): seat for seat, name in enumerate(players)}
    seats |= {"i": thought.seat, "myself": thought.seat}
    # Brackets that give reasons often name other players. Those that give a role are short.
    result = re.sub(r"\((?:me|myself|i)\)|\([^()\s]*(?:\s[^()\s]+){3,}\)", "", result)
    names = "|".join(re.escape(name) for name in seats)
    _, *pieces = re.split(rf"(?<!with )(?<!by )\b({names})\b", result)
    named, listed = set(), []
    for name, said in zip(pieces[::2], pieces[1::2], strict=True):
        listed.append(seats[name])
        if not _JUST_A_LIST.fullmatch(said):
            if "werewol" in _NOT_NOW.sub("", said.split(". ")[0]):
                named.update(listed)
            listed = []
    return named
