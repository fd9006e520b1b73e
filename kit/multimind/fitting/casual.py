"""Casual lines with a tag on every word, made from the patterns in `data/casual-patterns.txt`.

In a pattern, `(a | b)` is a choice and `$name` is a choice that was defined above. `[tag]` is a
player, `[[tag]]` two players, `{tag}` a card, `{tag:seer}` that card, and `word/tag` that word.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase

from multimind.game import Role
from multimind.paths import HOME
from multimind.perceiver.names import Names
from multimind.perceiver.tagger import split_words

PATTERNS = HOME / "data" / "casual-patterns.txt"
CARDS = 4 * [Role.SEER, Role.ROBBER, Role.TROUBLEMAKER, Role.VILLAGER, Role.INSOMNIAC]
CARDS += [Role.MASON, Role.DRUNK, Role.HUNTER]
STRANGERS = """bob tom sam kate alex jim sue mike zoe raj li max john mary dave emma anna annie ben
    carlos chris dan diana ed elena eric fred george grace hannah harry ian ivan jack jane joe jose
    julia karen kim laura leo lisa lucy luis maria mark nina omar paul pedro rosa ruth sara sofia
    steve ted tim tony vera victor wei yuri ali amy beth carl dean eva hugo ida ken lou
    meg""".split()
OPENERS = """(ok | well | so | honestly | hmm | um | lol | look | guys | wait | yeah | tbh | right
    | listen | oh | but | and | also | no | nah | ngl | anyway | bro | dude | actually | idk man
    | personally | for what it's worth | to be fair | alright | come on | ugh | after all that
    | at this point | given all this | in my opinion | having heard everyone | on reflection)"""
CLOSERS = """(lol | tbh | imo | haha | ngl | honestly | guys | btw | lmao | i guess | though | tho
    | for real | fr | right now | ok | man | obviously | if you ask me | in my opinion | promise
    | as far as i can tell | this round | and that's that | trust me | all game | so far)"""
JOINS = "(. | . | , | and | but | | , so)"
SLANG = {"you": "u", "your": "ur", "are": "r", "probably": "prolly", "definitely": "defo"}
SLANG |= {"please": "pls", "because": "cuz", "what": "wat", "the": "teh", "with": "w"}
INNERMOST = re.compile(r"\(([^()]*)\)")

Tagged = list[tuple[str, str]]


class Patterns:
    """The file's patterns, and the choices that they share."""

    def __init__(self, path: str | Path = PATTERNS) -> None:
        lines = Path(path).read_text("utf-8").splitlines()
        lines = [line for line in lines if line.strip() and not line.startswith("#")]
        defined = [re.fullmatch(r"(\$\w+) = (.*)", line) for line in lines]
        self.choices = {found[1]: f"({found[2]})" for found in defined if found}
        self.patterns = [line for line, found in zip(lines, defined, strict=True) if not found]

    def lines(
        self, patterns: Sequence[str], count: int, known: Mapping[str, int], seed: int
    ) -> Iterator[Tagged]:
        """Each is of one to three patterns, with fillers, stray words and slips of the finger."""
        dice, nobody = Random(seed), Names(["zzyzx"])
        stray = [word for word in list(known)[:6000] if word not in STRANGERS]
        for _ in range(count):
            parts = [f"{OPENERS} (, | )"] * (dice.random() < 0.3) + [dice.choice(patterns)]
            for _ in range(dice.choice([0, 0, 0, 1, 1, 2])):
                parts += [JOINS, dice.choice(patterns)]
            text = self.expand(" ".join([*parts, f"({CLOSERS} | . | . | | | )"]), dice)
            line: Tagged = []
            for word, tag in _slots(text, dice):
                if word[0] in "@#":
                    line.append((word, tag))
                elif word not in ",." or dice.random() < 0.8:
                    words = split_words(_mistyped(word, dice), nobody, known)
                    line += zip(words, [tag, *["none"] * len(words)], strict=False)
                if dice.random() < 0.025:
                    line += [
                        (each, "none") for each in dice.choices(stray, k=dice.choice([1, 1, 3]))
                    ]
            yield line or [(".", "none")]

    def expand(self, pattern: str, dice: Random) -> str:
        while "(" in pattern or "$" in pattern:
            if "(" in pattern:
                pattern = re.sub(
                    r"\(([^()]*)\)", lambda m: dice.choice(m[1].split("|")).strip(), pattern
                )
            else:
                pattern = re.sub(r"\$[a-z]+", lambda m: self.choices[m[0]], pattern)
        return pattern


def _slots(text: str, dice: Random) -> Iterator[tuple[str, str]]:
    for piece in text.split():
        word, _, tag = piece.partition("/")
        if card := re.fullmatch(r"\{(\w+):?(\w*)\}", piece):
            wolves = [Role.WEREWOLF] * 4 * (card[1] in ("seen", "centre", "woke", "none"))
            yield f"#{card[2] or dice.choice(CARDS + wolves)}", card[1]
        elif player := re.fullmatch(r"(\[+)(\w+)\]+", piece):
            yield from _players(player[2], len(player[1]), dice)
        else:
            yield word, tag or "none"


def _players(tag: str, count: int, dice: Random) -> Tagged:
    lot, takes_side = dice.random(), tag in ("werewolf", "oppose", "support", "urge")
    if count == 2 and lot < 0.25:
        first, *rest = dice.choice(["those two", "them", "these two", "you two", "those 2"]).split()
        return [(first, tag), *((word, "none") for word in rest)]
    if count == 2 or (takes_side and lot > 0.94):
        link = dice.choice(["and", "and", "and", "&", ",", "or" if count == 1 else "+"])
        return [*_players(tag, 1, dice), (link, "none"), ("@0", tag)]
    if lot < 0.06:
        made_up = "".join(dice.choices(ascii_lowercase, k=dice.randint(3, 6)))
        return [(dice.choice([made_up, *dice.choices(STRANGERS, k=3)]), tag)]
    if lot < 0.14 and tag not in ("called", "story", "suspect"):
        return [(dice.choice(["he", "she", "him", "her", "you"]), tag)]
    return [("@0", tag)]


def _mistyped(word: str, dice: Random) -> str:
    if word in SLANG and dice.random() < 0.08:
        return SLANG[word]
    if len(word) < 4 or not word.isalpha() or dice.random() > 0.04:
        return word
    at = dice.randrange(1, len(word) - 1)
    a, b = word[at], word[at + 1]
    return word[:at] + dice.choice([b, b + a, a + a + b, dice.choice("aeiou") + b]) + word[at + 2 :]
