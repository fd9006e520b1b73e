"""A person asks, denies and accuses. Each sentence in reply is checked against the record."""

import re
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from random import Random

import numpy as np
import pytest

from multimind.game import (
    ACCUSATIONS,
    Act,
    Action,
    Game,
    Phase,
    Report,
    Role,
    Statement,
    Topic,
    from_json,
    recorded_view,
    to_json,
)
from multimind.play import Setup, Sitting
from multimind.play.conversation import TALKERS, decide, vote_of
from multimind.play.evidence import LEAST_SHIFT, Grounds
from multimind.play.heard import accused_in, sides_in, story_of
from multimind.play.reasons import reason
from multimind.play.speech import worded
from multimind.play.words import a_card, last_seen, night_words
from multimind.players import Listener, TalkModel, make_player
from multimind.players.listener.worlds import worlds_seen_from
from multimind.players.signs import guilty
from multimind.players.stories import conflict, story_acts

W = Role.WEREWOLF
LINES = [
    ["{0} what are you? im the seer", "im a villager. {1} is lying", "who is everyone voting for?"],
    [
        "im not a werewolf. {0}, who do you suspect?",
        "Why did you accuse me?",
        "{1} is sus. {0}, why?",
    ],
    [
        "{0} is the wolf. what did you do {1}?",
        "who is everyone voting for?",
        "{0} why do you suspect me",
    ],
]


def played(seed, seats, **setup):
    """The finished game, and what was said aside before its vote."""
    lots, kinds = Random(seed), islice(cycle(sorted(TALKERS)), seed, seed + seats - 1)
    kinds = [kind + ":budget=30" * (kind == "multimind") for kind in kinds]
    sitting = Sitting(Setup(kinds, seed=seed, **setup))
    if sitting.view.phase is Phase.NIGHT:
        sitting.act(sitting.view.options[0])
    names = [sitting.view.players[seat] for seat in sitting.view.others]
    for lines in LINES:
        sitting.say(lots.choice(lines).format(*lots.sample(names, 2)))
    asides = sitting.last_words()
    sitting.vote(sitting.view.others[0])
    return sitting, asides


class Audit:
    """Reads one statement's words back, as an onlooker would who has the record."""

    def __init__(self, said, talk, view, person):
        self.said, self.before, self.talk, self.view = said, talk, [*talk, said], view
        self.me, self.person, self.seats = (
            said.speaker,
            person,
            {n: s for s, n in enumerate(view.players)},
        )
        self.seats |= {"I": self.me, "me": self.me, "my": self.me, "you": person, "your": person}
        self.story, self.worded, self.reasons = story_of(self.me, self.talk), set(), []

    def all(self, names):
        return [self.seats[name] for name in re.split(", | and ", names)]

    def told(self, name, talk=None):
        return [s.report for s in talk or self.talk if s.speaker == self.seats[name] and s.report]

    def claimed(self, name, card):
        return card in [a_card(story.role) for story in self.told(name)]

    def did(self, name, deed, role=None):
        for you in (None, self.person):
            names = [{self.me: "me", you: "you"}.get(s, n) for s, n in enumerate(self.view.players)]
            if any(
                night_words(s, names) == deed and role in (None, a_card(s.role))
                for s in self.told(name)
            ):
                return True
        return False

    def side(self, who, whom, against, talk):
        acts = (act for s in talk if s.speaker == self.seats[who] for act in s.acts)
        return any((a in ACCUSATIONS) == against and t == self.seats[whom] for a, t in acts)

    def clash(self, a, b):
        pairs = ((x, y) for x in self.told(a) for y in self.told(b))
        return any(
            conflict((self.seats[a], x), (self.seats[b], y), self.view.deck) for x, y in pairs
        )

    def silent(self, name):
        return not next(s for s in self.talk if s.speaker == self.seats[name]).report

    def takes(self, names, *actions):
        """The words take a side that the acts take too."""
        self.worded |= set(self.all(names))
        return all(
            any(t == seat and a in actions for a, t in self.said.acts) for seat in self.all(names)
        )

    def copies(self, card):
        return [a_card(role) for role in self.view.deck].count(card)

    def check(self):
        for sentence in re.split(r"(?<=[.:]) ", self.said.text):
            sentence = re.sub(r"^You(?=r?\b)", "you", sentence).rstrip(".")
            assert self.is_true(sentence, SAYINGS) or self.is_reason(sentence), (
                sentence,
                self.said.text,
            )
        told = story_acts(self.said.report, self.me) if self.said.report else []
        assert self.worded >= {act.target for act in self.said.acts if act not in told}, self.said

    def is_reason(self, sentence, counts=True):
        shape = re.sub(f"{NAME}(?:(?:, | and ){NAME})*|{CARD}", "_", sentence.replace("'s", ""))
        self.reasons += [re.sub(r"\d|said (?:they|_)|(?<=_) " + DEED, "", shape)] * counts
        return self.is_true(sentence, REASONS) or any(
            self.is_true(sentence[: join.start()], REASONS | FACTS)
            and self.is_true(sentence[join.end() :], REASONS | FACTS)
            and (
                join[1] == "and"
                or self.clash(sentence.split()[0], sentence[join.end() :].split()[0])
            )
            for join in re.finditer(", (and|but) ", sentence)
        )

    def is_true(self, sentence, checks):
        matches = ((re.fullmatch(pattern, sentence), check) for pattern, check in checks.items())
        return any(match and check(self, *match.groups()) for match, check in matches)


NAME = r"\b(?:Ann|Bo|Cy|Dee|Eli|Fay|Gus|I|me|my|your|you)\b"
CARD, DEED = r"(?:a|the) [A-Z]\w+", r"(?:looked|robbed|swapped|woke|saw)[^,]*"
N, NS, C, HIS = f"({NAME})", f"({NAME}(?:(?:, | and ){NAME})*)", f"({CARD})", f"({NAME})(?:'s)?"
FRIENDLY, WOLF = set(Action) - ACCUSATIONS, Action.POINT_AS_WEREWOLF
SAYINGS = {
    f"{NS}, I am (?:not a Werewolf|no Werewolf|on the village's side)": lambda a, ns: (
        not (a.story and guilty(a.story))
        and all(a.side(n, "me", True, a.before) for n in re.findall(NAME, ns))
    ),
    f"To answer {NS}:": lambda a, ns: all(
        any(
            s.speaker == seat and a.me in (*accused_in(s), *(q.target for q in s.asks))
            for s in a.before
        )
        for seat in a.all(ns)
    ),
    f"I lied when I claimed to be {C}": lambda a, c: (
        a.claimed("I", c) and c != a_card(a.story.role)
    ),
    "I lied when I told you of my night": lambda a: story_of(a.me, a.before) not in (None, a.story),
    f"I was dealt {C}": lambda a, c: a_card(a.said.report.role) == c,
    f"I was dealt {C}, as I said": lambda a, c: (
        a_card(story_of(a.me, a.before).role) == c == a_card(a.story.role)
    ),
    f"I ({DEED})": lambda a, deed: (
        a.said.report and night_words(a.said.report, a.view.players) == deed
    ),
    f"But {N} said they (robbed me|swapped me with {N}), so I am on the village's side now": (
        lambda a, n, _, other: (
            {a.me, a.seats[other or "me"]} == set(story_of(a.seats[n], a.talk).seats)
        )
    ),
    "But I think that my card was moved in the night": lambda a: guilty(a.story),
    f"{N}, here is why I (accused|backed) {N}": lambda a, _, deed, n: a.side(
        "I", n, deed == "accused", a.before
    ),
    f"{N}, I am not accusing you": lambda a, n: a.seats[n] not in accused_in(a.said),
    f"{N}, I have taken no side yet": lambda a, _: (
        not any(sides_in(s) for s in a.talk if s.speaker == a.me)
    ),
    f"(?:I said I would vote for {N}, but now )?I will vote for {N}(, whom I take for.*)?": (
        lambda a, old, n, wolf: (
            a.said.urges == (a.seats[n],)
            and a.takes(n, *([WOLF] if wolf else ACCUSATIONS))
            and (
                not old
                or (
                    old != n
                    and any(s.urges == (a.seats[old],) for s in a.before if s.speaker == a.me)
                )
            )
        )
    ),
    f"I have changed my mind about {NS}": lambda a, ns: all(
        a.side("I", n, a.seats[n] not in accused_in(a.said), a.before) for n in re.findall(NAME, ns)
    ),
    f"(?:I (?:also think|think|say) )?{N} (?:is|looks like) a Werewolf.*": lambda a, n: a.takes(
        n, WOLF
    ),
    f"I still (?:think|doubt) {N}(?: is a Werewolf)?": lambda a, n: (
        a.takes(n, *ACCUSATIONS) and a.side("I", n, True, a.before)
    ),
    f"I (?:don't trust|am wary of|have my doubts about|doubt) {N}(?: too)?": lambda a, n: a.takes(
        n, Action.OPPOSE
    ),
    f"{N} is lying": lambda a, n: a.takes(n, Action.OPPOSE) and a.clash(n, "I"),
    f"I (?:believe|trust|think) {NS}(?: told the truth)?": lambda a, ns: (
        a.takes(ns, *FRIENDLY) and all(map(a.told, re.findall(NAME, ns)))
    ),
    "I have nothing to add": lambda a: not (a.said.acts or a.said.report),
    "And (.+)": lambda a, fact: a.is_true(fact, FACTS) or a.is_reason(fact, counts=False),
    "Cards can move in the night": lambda a: a.story.seats,
}
GUESS = "It (?:is|was) only a guess|I have no proof|Call it a hunch"
REASONS = {
    GUESS: lambda a: True,  # `check_beliefs` sees that it has no evidence
    "I have my reasons": lambda a: a.view.night.seats,
    f"{N} let a turn pass without claiming a card": Audit.silent,
    f"{N} (?:said they |said you )?({DEED}?)(?: as {C})?": Audit.did,
    f"{N} (?:said they |said you )?({DEED})": Audit.did,
    f"{N} (accused|backed) {N}(?: as well|, as a partner would|, which may.+|, and that .+)": (
        lambda a, who, deed, whom: a.side(who, whom, deed == "accused", a.before)
    ),
    f"(?:If )?{HIS} claim to be {C} (?:did not|rang true|is true, that|made me) .*": Audit.claimed,
    f"{HIS} claim to be {C} rang true, which leaves fewer suspects": Audit.claimed,
    f"{N} and {N} both claimed to be {C}, and there is only one": lambda a, x, y, c: (
        a.claimed(x, c) and a.claimed(y, c) and a.copies(c) == 1
    ),
    rf"{NS} all claimed to be {C}, and the deck has (\d)": lambda a, ns, c, copies: (
        all(a.claimed(n, c) for n in re.findall(NAME, ns))
        and len(a.all(ns)) > a.copies(c) == int(copies)
    ),
    f"{HIS} story and {HIS} story cannot both be true": Audit.clash,
    f"{N} owned up to holding {C}": lambda a, n, c: (
        c in [a_card(last_seen(s)) for s in a.told(n) if guilty(s)]
    ),
    f"{N} claimed to be {C}, and later {C}": lambda a, n, x, y: (
        a_card(a.told(n)[0].role) == x != y and a.claimed(n, y)
    ),
    f"{N} claimed to be {C}, and nobody else had": lambda a, n, c: (
        next(s.speaker for s in a.talk if s.report and a_card(s.report.role) == c) == a.seats[n]
    ),
}
FACTS = {
    f"{N} (?:claimed to be|was dealt) {C}": Audit.claimed,
    f"that counts (?:against|for) {N}": lambda a, n: a.seats[n] != a.me,
}


def check_coherence(said, talk, deck):
    """It backs nobody whom it accuses, who accuses it, or whose story rules out one it believes."""
    friends = {act.target for act in sides_in(said)} - set(accused_in(said))
    assert not {act.target for act in sides_in(said) if act.action not in ACCUSATIONS} - friends
    believed = [(seat, story_of(seat, [*talk, said])) for seat in (said.speaker, *friends)]
    believed = [each for each in believed if each[1]]
    assert not any(conflict(a, b, deck) for a in believed for b in believed if a[0] < b[0])
    assert not Counter(story.role for _, story in believed) - Counter(deck) or not friends
    since = talk[
        max((n for n, s in enumerate(talk) if s.speaker == said.speaker), default=-1) + 1 :
    ]
    assert not friends & {s.speaker for s in since if said.speaker in accused_in(s)}
    old, new = (story_of(said.speaker, each) for each in (talk, [*talk, said]))
    assert ("I lied when" in said.text) == (old not in (None, new, new and Report(new.role)))


def leaving_out(player, view, piece):
    """The chances of each Werewolf, for a listener who is deaf to one story or act."""

    class Deaf(Listener):
        def story_likelihood(self, speaker, story, lies=None):
            chances = super().story_likelihood(speaker, story, lies)
            return np.ones_like(chances) if (speaker, story) == piece else chances

        def act_likelihood(self, speaker, act):
            chances = super().act_likelihood(speaker, act)
            is_told = piece and isinstance(piece.what, Report) and speaker == piece.seat
            is_out = (speaker, act) == piece or (is_told and act in story_acts(piece.what, speaker))
            return np.ones_like(chances) if is_out else chances

    worlds = worlds_seen_from(view.deck, len(view.players), view.seat, view.night)
    model = getattr(player, "listener_part", TalkModel())
    return Deaf(worlds, view.deck, view.seat, 0, model).catch_up(view.statements).werewolves()


def check_beliefs(audit, player, view, thorough):
    """An honest speaker's reason for its first charge is what most moves its own posterior."""
    said, grounds = audit.said, Grounds(player, replace(view, statements=tuple(audit.talk)))
    told = story_acts(said.report, said.speaker) if said.report else []
    charges = [act for act in sides_in(said) if act.action in ACCUSATIONS and act not in told]
    if not (grounds.is_honest and (said.urges or charges)) or "here is why" in said.text:
        return 0
    act = Act(WOLF, said.urges[0]) if said.urges else charges[0]
    piece, why = grounds.strongest(act), reason(grounds, act)
    assert audit.story in (None, view.night, Report(view.card))
    assert not (why and re.search(GUESS, said.text))
    assert why in " ".join(s.text for s in audit.talk if s.speaker == said.speaker)
    chance = leaving_out(player, grounds.view, None)[act.target]
    if hasattr(player, "suspicion"):
        assert chance == pytest.approx(player.listener(view).werewolves()[act.target], abs=1e-3)

    def is_simple(each):  # a second story is weighed by the first, and silence has no method
        theirs = [s for s in audit.talk if s.speaker == each.seat]
        stories = {s.report for s in theirs if s.report}
        told = {act for story in stories for act in story_acts(story, each.seat)}
        if isinstance(each.what, Act):
            return each.what not in told
        apart = {act for s in theirs if not s.report for act in s.acts}
        return each.seat != view.seat and stories == {each.what} and not told & apart

    for each in filter(is_simple, grounds.shifts if thorough else filter(None, [piece])):
        shift = chance - leaving_out(player, grounds.view, each)[act.target]
        best = grounds.shifts[piece][act.target] if piece else LEAST_SHIFT
        assert shift == pytest.approx(best, abs=2e-3) if each == piece else shift < best + 2e-3
    if piece and "is lying" not in said.text and piece.seat != view.seat:
        assert view.players[piece.seat] in why
    return 1


def check(seed, seats, thorough=False):
    """Returns the shapes of the game's reasons, and how many honest ones were weighed anew."""
    sitting, asides = played(seed, seats)
    game, me, shapes, weighed = sitting.record(), sitting.seat, [], 0
    talk, named = game.statements, {}
    assert from_json(to_json(game)) == game
    for number, said in [*enumerate(talk), *((len(talk), aside) for aside in asides)]:
        if said.speaker == me:
            replies = {s.speaker: s for s in (*asides, *talk[number + 1 : number + seats])}
            for topic, seat in said.asks:
                assert game.players[me] in replies[seat].text or topic is Topic.REASON
                has = {Topic.STORY: replies[seat].report, Topic.SUSPECT: replies[seat].urges}
                assert has.get(topic, re.search(f"{game.players[me]}, |{NAME}", replies[seat].text))
            for seat in accused_in(said):
                assert game.players[me] in replies[seat].text
            continue
        view = recorded_view(game, said.speaker, number)
        (audit := Audit(said, talk[:number], view, me)).check()
        check_coherence(said, talk[:number], view.deck)
        weighed += check_beliefs(audit, sitting.players[said.speaker], view, thorough)
        shapes += audit.reasons
        named |= dict.fromkeys([said.speaker] * len(said.urges), said.urges)
    assert {seat: (game.votes[seat],) for seat in named} == named
    return shapes, weighed


@pytest.mark.parametrize("seed, seats", [(0, 5), (3, 5), (6, 5), (8, 5), (4, 7)])
def test_no_sentence_is_false_and_no_statement_contradicts_itself(seed, seats):
    shapes, weighed = check(seed, seats, thorough=seats == 5)
    assert shapes and weighed


@pytest.mark.slow
@pytest.mark.parametrize("seats", [5, 7])
def test_the_same_holds_in_two_hundred_games_and_no_reason_is_a_refrain(seats):
    found = [check(seed, seats) for seed in range(100, 300)]
    shapes = Counter(shape for each, _ in found for shape in each)
    print(shapes.total(), sum(weighed for _, weighed in found), shapes.most_common(8))
    assert max(shapes.values()) < shapes.total() / 5


def reply(night, talk, plan=(), story=None, kind="bayes"):
    """What Ann says, with this night and this plan. Eli is the person."""
    view = replace(Game(5).view(0), night=night, phase=Phase.DAY, statements=tuple(talk))
    player = make_player(kind, np.random.default_rng(0))
    said = decide(Statement(0, tuple(plan), report=story), player, view, 4)
    return worded(said, player, view, 4, explains=True)


def test_an_accuser_is_not_backed():
    talk = [Statement(2, (Act(WOLF, 0),), report=Report(Role.VILLAGER))]
    said = reply(Report(Role.VILLAGER), talk, [Act(Action.SUPPORT, 2)])
    assert (said.text, said.acts) == ("Cy, I am no Werewolf.", ())


def test_an_accusation_is_not_its_own_evidence():
    said = reply(Report(Role.VILLAGER), [], [Act(WOLF, 3)])
    assert said.text == "I think Dee is a Werewolf. It is only a guess."


def test_a_swapped_werewolf_explains_its_new_story():
    night, swap = Report(W, (3,)), Report(Role.TROUBLEMAKER, (0, 2))
    talk = [Statement(0, report=Report(Role.VILLAGER)), Statement(1, report=swap)]
    assert reply(night, talk, story=night).text == (
        "I lied when I claimed to be a Villager. I was dealt a Werewolf. I woke with Dee. "
        "But Bo said they swapped me with Cy, so I am on the village's side now."
    )


def test_a_bluffers_reason_is_the_one_that_an_honest_player_with_its_story_gives():
    story, claim = Report(Role.VILLAGER), Report(Role.SEER, (3,), (W,))
    talk, plan = [Statement(2), Statement(1, report=claim)], [Act(WOLF, 3)]
    texts = {
        reply(night, talk, plan, story).text for night in (story, Report(W, (2,)), Report(W, (3,)))
    }
    assert len(texts) == 1 and texts.pop().endswith(
        "Bo said they looked at Dee and saw a Werewolf."
    )


def test_a_claim_to_a_card_that_is_not_in_the_deck_is_called_out():
    night = Report(Role.VILLAGER)
    said = reply(night, [Statement(4, report=Report(Role.HUNTER))], story=night)
    assert said.text.endswith("Eli is lying. Eli claimed to be the Hunter, and the deck has none.")


def test_why_gets_the_reason_that_it_had_then():
    sitting = Sitting(Setup(["silent"] * 4, seed=0))
    why = Statement(4, text="Why did you accuse me?", asks=sitting.understand("Ann, why?").asks)
    talk = [
        Statement(4),
        Statement(0, (Act(WOLF, 4),)),
        Statement(1, report=Report(Role.SEER, (4,), (W,))),
    ]
    assert reply(Report(Role.VILLAGER), [*talk, why]).text == (
        "Eli, here is why I accused you. You let a turn pass without claiming a card."
    )


def test_it_keeps_its_word_until_it_hears_something_new():
    player, old = make_player("bayes", np.random.default_rng(0)), Statement(1, (Act(WOLF, 2),))
    view = replace(Game(5).view(0), night=Report(Role.SEER, (3,), (W,)))
    talk = (old, Statement(0, (Act(Action.OPPOSE, 4),), urges=(4,)), old)
    assert vote_of(player, replace(view, statements=talk)) == 4
    assert vote_of(player, replace(view, statements=(*talk, Statement(2, (Act(WOLF, 1),))))) == 3


def test_a_study_gives_reasons_only_when_asked_and_an_old_game_has_no_replies():
    texts = [said.text for said in played(0, 5, participant="P1")[0].record().statements]
    unasked = " ".join(text for text in texts if "here is why" not in text)
    assert "Werewolf" in unasked and not re.search(
        f"{GUESS}|claim to be|both claimed|let a turn", unasked
    )
    sitting, asides = played(0, 5, replies=False)
    assert not asides and not any("To answer" in said.text for said in sitting.record().statements)
