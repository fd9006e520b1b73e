"""Exports and pastes from chat and meeting programs. In each, a header begins every message."""

import html
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from multimind.corpora.files import Notes, expect
from multimind.corpora.transcripts.turns import CLOCK, DATE, PRIVATE, Turn, check_length, tidy

NOTICES = "notices, reactions and attachments, skipped"


class Chat(NamedTuple):
    """A header has the group `name`, and may have `to`. One with no name goes on with the last."""

    name: str
    header: re.Pattern[str]


def _chat(name: str, header: str) -> Chat:
    return Chat(name, re.compile(rf"^[ \u200e]?(?:{header})", re.I | re.M))


_NAME = r"(?P<name>[^\s:<][^:\t\n]{0,119}?)"
_GAP = r"[ \t]{1,20}"
_END = r"[ \t]{0,20}$"
_MONTH_AND_DAY = r"[a-z]{3,9} \d\d?(?:[a-z]{2})?(?:, \d{4})?"
_DAY = rf"(?:(?:today|yesterday|[a-z]{{3,6}}day|{DATE}|{_MONTH_AND_DAY})(?:,| at)? )?"
_WHEN = rf"{_DAY}{CLOCK}"
_EVERYONE = r"everyone|all|all participants|all panell?ists and attendees|alle|todos|tout le monde"
_PROPER = r"(?P<name>(?-i:[^\sa-z:][^\s:]{0,30}(?: [^\sa-z:][^\s:]{0,30}){0,3}))"
_STAMP = rf"(?:{DATE},? {CLOCK}|{CLOCK}, {DATE})"
_AGAIN = rf"|\[?{CLOCK}\]?{_END}"  # a further message by the same person
# Where two fit equally often, the first is taken.
CHATS = [
    _chat(
        "Zoom chat",
        rf"(?:{DATE} )?{CLOCK}{_GAP}from{_GAP}(?P<name>[^\n]{{1,120}}?)"
        rf"(?:{_GAP}to{_GAP}(?P<to>[^:\n]{{1,120}}?))? ?:(?=\s|$)",
    ),
    _chat(
        "Zoom chat",
        rf"(?:from )?{_NAME} {{1,3}}to {{1,3}}"
        rf"(?P<to>{_EVERYONE}|[^:\n]{{1,120}}?\([a-z ]{{6,16}}\)):?{_GAP}{CLOCK}{_END}",
    ),
    _chat("Zoom captions", rf"\[(?P<name>[^\]\n]{{1,120}})\] {CLOCK}{_END}"),
    _chat("Teams transcript", rf"[\d:.]{{5,13}} --> [\d:.]{{5,13}}{_END}\n{{1,2}}{_NAME}{_END}"),
    _chat("Teams or Discord chat", rf"\[{_WHEN}\] ?{_NAME}(?: \(pinned\))?{_END}{_AGAIN}"),
    _chat(
        "WhatsApp chat",  # a line with no name is one of the group's notices
        rf"(?:\[{_STAMP}\]|{_STAMP} [-–]) (?:{_NAME}:(?= |$)|(?P<notice>))",
    ),
    _chat("Discord chat", rf"{_NAME}(?:\n(?P<bot>app|bot))?\n? [—–-] {_WHEN}(?:{_END}){_AGAIN}"),
    _chat("Otter, Teams or Slack", rf"{_NAME}(?:,? \[|[ \t]{{2,20}}|\t){_WHEN}\]?{_END}{_AGAIN}"),
    # The time is on the next line. A further message's own time is bare, with no indent or `PM`.
    _chat(
        "Teams or Slack chat",
        rf"{_NAME}{_END}\n(?::[\w+-]{{1,40}}:)?(?:{_GAP}|(?=.{{4,40}}[ap]m$)){_WHEN}{_END}{_AGAIN}",
    ),
    _chat("Teams or Slack chat", rf"{_PROPER}(?<![.!?]){_END}\n{_WHEN}{_END}{_AGAIN}"),
    _chat("Otter, Teams or Slack", rf"{_PROPER} {_WHEN}{_END}{_AGAIN}"),
]
# Lines that the program wrote, and no player.
_NOISE = re.compile(
    r"transcribed by https?://\S+|.{1,120} (?:started|stopped) transcription|={10,}"
    r"|exported \d+ message\(s\)|(?:like|heart|laugh|surprised|sad|angry) \d+|:[\w+-]+:(?: ?\d+)?"
    r"|\d+ repl(?:y|ies)|last reply .{1,40}|view thread|replying to [\"“].*[\"”]:?"
    r"|reacted to .* with \S+|removed an? \S+ reaction from .*|joined #\S+.*|pinned a message\."
    r"|<media omitted>|<attached: .*>|\S+ \(file attached\)|null|joined the server\."
    r"|(?:this message (?:was|has been)|you) deleted(?: this message)?\.?"
    r"|.{1,120} (?:has )?(?:joined|left) the (?:chat|meeting|conversation)\.?",
    re.I,
)
_EXTRAS = re.compile(r"^\{(?:attachments|reactions|embed|stickers)\}$", re.I | re.M)
_EDITED = re.compile(r" ?(?:\(edited\)|<this message was edited>)$", re.I)
_GROUP_NOTICE = re.compile(r" (?:changed|created|added|removed|pinned) ", re.I)


def best_chat(opening: str) -> tuple[Chat, int]:
    """The format that finds most messages in the start of a file, and how many it finds."""

    def found(chat: Chat) -> int:
        messages = _messages(chat, opening)
        return sum(bool(header["name"] and body.strip()) for header, body in messages)

    return max(((chat, found(chat)) for chat in CHATS), key=lambda pair: pair[1])


def chat_turns(chat: Chat, text: str, notes: Notes) -> Iterator[Turn]:
    """All that stands between two headers is one message, whatever it looks like."""
    line, counted, speaker, is_public = 1, 0, "", True
    for header, body in _messages(chat, text):
        if not counted and not speaker:
            notes.add("title lines, skipped", len(text[: header.start()].split("\n")) - 1)
        line, counted = line + text.count("\n", counted, header.start()), header.start()
        parts = header.groupdict()
        check_length(line, len(body.strip()) - 1000)  # with room for what the program added
        if parts["name"]:
            speaker = re.sub(r"^~ ?|#\d{4}$", "", tidy(parts["name"]))
            is_public = bool(re.fullmatch(_EVERYONE, tidy(parts.get("to") or "all"), re.I))
        words = _words(body, notes)
        if _is_notice(parts, body):
            notes.add(NOTICES)
        elif not is_public:
            notes.add(PRIVATE)
        elif words and speaker:
            yield Turn(line, speaker, words)


def _messages(chat: Chat, text: str) -> Iterator[tuple[re.Match[str], str]]:
    for header, after in pairwise(chain(chat.header.finditer(text), [None])):
        assert header
        body = text[header.end() : after.start() if after else None]
        if after and body.rstrip().endswith(f" by {after['name']}"):  # Teams previews the next one
            body = body.rstrip().rpartition("\n")[0] or body
        yield header, body


def _is_notice(parts: dict[str, Any], body: str) -> bool:
    """An iPhone puts an invisible mark before whatever WhatsApp itself wrote."""
    if "notice" not in parts:
        return bool(parts.get("bot"))
    return not parts["name"] or bool(_GROUP_NOTICE.search(parts["name"])) or body[1:2] == "\u200e"


def _words(body: str, notes: Notes) -> str:
    kept, after_reaction = [], False
    for line in filter(None, map(tidy, _EXTRAS.split(body, 1)[0].split("\n"))):
        is_noise = bool(_NOISE.fullmatch(line)) or (after_reaction and line.isdecimal())
        notes.add(NOTICES, is_noise)
        after_reaction = is_noise
        if not is_noise:
            kept.append(_EDITED.sub("", line))
    return " ".join(kept).strip()


def json_chat(document: Any, notes: Notes) -> tuple[str, Iterator[Turn]] | None:
    """The format and the talk, if this is a day of a Slack export or a DiscordChatExporter file."""
    if isinstance(document, dict) and "guild" in document:
        return "Discord export", _discord(expect(document.get("messages"), list, "messages"), notes)
    first = document[0] if isinstance(document, list) and document else None
    if isinstance(first, dict) and first.get("type") == "message":
        return "Slack export", _slack([expect(m, dict, "a message") for m in document], notes)
    return None


def _discord(messages: list[Any], notes: Notes) -> Iterator[Turn]:
    for number, message in enumerate(messages, 1):
        author = expect(expect(message, dict, "a message").get("author"), dict, "its author")
        name = expect(author.get("nickname") or author.get("name"), str, "an author's name")
        text = tidy(expect(message.get("content"), str, "a message's content"))
        if text and message.get("type") in ("Default", "Reply", None) and not author.get("isBot"):
            yield Turn(number, tidy(name), text)
        else:
            notes.add(NOTICES)


def _slack(messages: list[dict[str, Any]], notes: Notes) -> Iterator[Turn]:
    """A user's name comes with some of their messages, and their id stands for it elsewhere."""
    names = {}
    for message in messages:
        profile = expect(message.get("user_profile") or {}, dict, "a user's profile")
        if name := profile.get("real_name") or profile.get("display_name") or profile.get("name"):
            names[str(message.get("user"))] = str(name)
    for number, message in enumerate(messages, 1):
        text, user = expect(message.get("text", ""), str, "a text"), str(message.get("user"))
        text = re.sub(r"<@(\w{1,20})>", lambda found: names.get(found[1], found[1]), text)
        is_said = message.get("subtype") in (None, "thread_broadcast") and "bot_id" not in message
        if is_said and tidy(text):
            yield Turn(number, tidy(names.get(user, user)), tidy(html.unescape(text)))
        else:
            notes.add(NOTICES)
