"""Logs of LLM games: those of Jin et al., and MultiMind's own, which have the same layout."""

import re
from collections.abc import Sequence
from typing import Any

from multimind.corpora.files import Notes, expect
from multimind.corpora.transcripts.asides import with_notes
from multimind.corpora.transcripts.audience import public_talk
from multimind.corpora.transcripts.json_chats import other_fields
from multimind.corpora.transcripts.turns import Turn
from multimind.corpora.vocabulary import BYSTANDERS, ROLES, emotion_of, key, role_of
from multimind.game import (
    ABSTAIN,
    PASS,
    Act,
    Action,
    GameRecord,
    Matrix,
    NightMove,
    Role,
    Rules,
    Source,
    Statement,
    Team,
    Thought,
)

ACTIONS = {action.value: action for action in Action}
WINNERS = {"team village": (Team.VILLAGE,), "team werewolf": (Team.WEREWOLF,), "draw": ()}


def read_chatlog(
    log: dict[str, Any], id: str, notes: Notes, public: Sequence[str] | None = None
) -> GameRecord:
    """Only what players said to all becomes talk. The moderator's lines give the result away."""
    messages = expect(log.get("messages"), list, "messages")
    for number, message in enumerate(messages, 1):
        expect(
            expect(message, dict, f"message {number}").get("agent_name"),
            str,
            f"message {number}: agent_name",
        )
    heard = _public_texts(messages, public, notes)
    numbered = [(n, m) for n, m in enumerate(messages, 1) if key(m["agent_name"]) not in BYSTANDERS]
    messages = [message for _, message in numbered]
    result = _table(log.get("evaluation"))
    listed = [*_table(result.get("roles_assigned")), *_table(result.get("player_backends"))]
    names: dict[str, str] = {}
    # Public speakers come first, since the order of the night's messages would give cards away.
    for name in [*listed, *(m["agent_name"] for m in sorted(messages, key=_is_private))]:
        names.setdefault(key(name), name)
    seats = {name: seat for seat, name in enumerate(names)}

    statements: list[Statement] = []
    thoughts, guesses = [], []
    night: list[NightMove | None] = [None] * len(seats)
    votes: list[int | None] = [None] * len(seats)
    for number, message in numbered:
        seat = seats[key(message["agent_name"])]
        if isinstance(belief := message.get("belief"), str) and belief:
            tactic = str(message["strategy"]) if message.get("strategy") else None
            thoughts.append(Thought(seat, len(statements), belief, tactic))
        if (text := heard.get(number)) is not None:
            notes.add("statements with no words", not text)
            face, tone = (emotion_of(message.get(part), notes) for part in ("face", "tone"))
            statements.append(Statement(seat, _acts(message, seat, seats, notes), face, tone, text))
            guesses.append(message.get("guesses"))
        elif (move := _private_move(key(message.get("content")), seats)) is None:
            notes.add("private messages that are no move or vote, skipped")
        elif isinstance(move, NightMove):
            night[seat] = move
        else:
            votes[seat] = move

    def cards(field: str) -> tuple[Role | None, ...] | None:
        table = {key(name): role for name, role in _table(result.get(field)).items()}
        return tuple(role_of(table.get(name), notes) for name in seats) if table else None

    dealt, pool = cards("roles_assigned"), result.get("role_pool")
    centre = tuple(ROLES.get(key(card)) for card in pool) if isinstance(pool, list) else (None,)
    # The authors ask for guesses before a statement is heard, so each set labels the one before.
    labels = tuple(_suspicion(g, seats) for g in [*guesses[1:], None]) if any(guesses) else None
    return GameRecord(
        id,
        Source.LLM,
        tuple(names.values()),
        tuple(statements),
        rules=Rules.PAPER,
        dealt=dealt,
        centre=None if None in centre else tuple(filter(None, centre)),
        night=tuple(night),
        votes=tuple(votes),
        final=cards("roles_ground_truth"),
        winners=WINNERS.get(key(result.get("winner"))),
        suspicion=labels,
        thoughts=tuple(thoughts) or None,
        group="-".join(map(str, dealt)) if dealt else None,
    )


def _public_texts(
    messages: list[Any], public: Sequence[str] | None, notes: Notes
) -> dict[int, str]:
    """What everyone heard of each message, by its number. Other fields may narrow `visible_to`."""
    turns = []
    for number, message in enumerate(messages, 1):
        if not _is_private(message) and key(message["agent_name"]) not in BYSTANDERS:
            text = expect(message.get("content") or "", str, f"message {number}: content")
            cells = other_fields(message, "log_field")
            turns.append(Turn(number, message["agent_name"], text, text, cells=cells))
    (heard,) = public_talk([with_notes(turns)], public, notes)
    return {turn.line: turn.text for turn in heard}


def _is_private(message: dict[str, Any]) -> bool:
    return key(message.get("visible_to")) not in ("all", "['all']")


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _private_move(text: str, seats: dict[str, int]) -> NightMove | int | None:
    """The night move or the vote that one of the engine's fixed sentences stands for."""
    if re.match(r"i give up (?:my )?vot", text):
        return ABSTAIN
    if re.match(r"i (?:decided?|choose|chose) not to (?:switch|swap|check)", text):
        return PASS
    if re.match(r"i would like to check two roles", text):
        return NightMove(centre=(0, 1))  # the log does not say which two, and a look moves none
    if found := re.fullmatch(r"i am voting for (.+?)\.?", text):
        return seats.get(found[1])
    found = re.fullmatch(
        r"i (?:would like to check|want to switch my role with|decide to swap roles between)"
        r" (.+?)\.?",
        text,
    )
    named = ([found[1]] if found[1] in seats else found[1].split(" and ")) if found else []
    if named and all(name in seats for name in named):
        return NightMove(tuple(seats[name] for name in named))
    return None


def _acts(
    message: dict[str, Any], seat: int, seats: dict[str, int], notes: Notes
) -> tuple[Act, ...] | None:
    triplets = message.get("sp_actions")
    if not isinstance(triplets, list):
        notes.add("sp_actions that are no list, left to the perceiver", triplets is not None)
        return None
    acts = []
    for triplet in triplets:
        whole = isinstance(triplet, list) and len(triplet) == 3
        speaker, action, target = map(key, triplet if whole else ("", "", ""))
        action = action.replace(" ", "_")
        if seats.get(speaker) == seat and action in ACTIONS and target in seats:
            acts.append(Act(ACTIONS[action], seats[target]))
        else:
            notes.add("triplets with another speaker, or an unknown action or target, skipped")
    return tuple(acts)


def _suspicion(guesses: object, seats: dict[str, int]) -> Matrix:
    """A row is even over those whom its player names as Werewolves, or over all if none."""
    rows: list[tuple[float, ...] | None] = [None] * len(seats)
    for observer, roles in _table(guesses).items():
        if key(observer) in seats and _table(roles):
            named = {key(name) for name, role in roles.items() if Role.WEREWOLF in key(role)}
            named = named & seats.keys() or set(seats)
            rows[seats[key(observer)]] = tuple((name in named) / len(named) for name in seats)
    return tuple(rows)
