"""The JSON exports of Slack, Telegram and DiscordChatExporter."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from multimind.corpora.files import Notes, expect, parse_json, read_text, tidy
from multimind.corpora.transcripts.asides import with_notes
from multimind.corpora.transcripts.layouts import TABLE, fits
from multimind.corpora.transcripts.turns import NOTICE, QUOTATION, Transcript, Turn
from multimind.corpora.vocabulary import key
from multimind.game import InputError

SPOKEN_TYPES = {"", "message", "default", "reply", "thread_broadcast", "file_share", "me_message"}


def json_chat(document: Any, path: Path, notes: Notes) -> Transcript | None:
    """The talk, if the document is a chat's export."""
    messages, names = _field(document, "messages") or document, {}
    first = messages[0] if isinstance(messages, list) and messages else None
    if _field(document, "chats.list"):
        raise InputError("this is a whole Telegram account: export the game's chat alone, as JSON")
    if isinstance(document, dict) and "guild" in document:
        program = "Discord"
    elif _field(first, "from_id actor_id from") and _field(first, "date"):
        program = "Telegram"
    elif messages is document and (
        _field(first, "ts") or key(_field(first, "type")).startswith("message")
    ):
        program, users = "Slack", _listed(path.resolve().parent.parent / "users.json", notes)
        names = {str(_field(u, "id")): _field(u, "real_name profile.real_name name") for u in users}
    else:
        return None
    turns = _turns(expect(messages, list, "messages"), program, names, notes)
    return f"{program} export", with_notes(list(turns))


def chat_id(path: Path) -> str:
    """Slack names a file by its day, and the folder by its channel."""
    is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", path.stem)
    is_slack = is_day and (path.resolve().parent.parent / "users.json").is_file()
    return f"{path.resolve().parent.name}/{path.stem}" if is_slack else path.stem


def other_fields(message: dict[str, Any], known: str) -> dict[str, str]:
    """The fields that do not fit this pattern, as the cells of a row. Any may say who heard it."""
    cells = {}
    for name, value in message.items():
        inner = value if isinstance(value, dict) else {"": value}
        for part, cell in inner.items() if not fits(known, name) else ():
            cells[f"{name} {part}".strip()] = tidy(str(cell))
    return cells


def slack_days(folder: Path, notes: Notes) -> list[Path] | None:
    """The file of each day in each public channel, if the folder is a Slack export."""
    if not (folder / "users.json").is_file() or not (folder / "channels.json").is_file():
        return None
    public = [_field(channel, "name") for channel in _listed(folder / "channels.json", notes)]
    days = sorted(folder.glob("*/????-??-??.json"))
    kept = [day for day in days if day.parent.name in public]
    notes.add("days of direct messages and private channels, dropped", len(days) - len(kept))
    return kept


def _turns(messages: list[Any], program: str, names: dict, notes: Notes) -> Iterator[Turn]:
    fields = TABLE["json"][program]
    rows = [[_field(expect(m, dict, "a message"), field) for field in fields] for m in messages]
    names = {str(user): name for user, name, _, _ in rows if name} | names
    first_users: dict[str, Any] = {}  # of each name
    for number, (user, _, pieces, is_notice) in enumerate(rows, 1):
        message, name, text = messages[number - 1], tidy(str(names.get(str(user)) or user)), ""
        for piece in pieces if isinstance(pieces, list) else [pieces]:  # Telegram's formatting
            words = expect(_field(piece, "text") if isinstance(piece, dict) else piece, str, "text")
            is_quoted = _field(piece, "type") == "blockquote" or _field(message, "forwarded_from")
            notes.skip(QUOTATION, words if is_quoted else "")
            text += "" if is_quoted else words
        if program == "Slack":  # `<@U1>` is a mention, and `<URL|words>` a link
            text = re.sub(r"<@(\w+)(?:\|[^<>]*)?>", lambda at: str(names.get(at[1], at[1])), text)
            text = html.unescape(re.sub(r"<(?:[^<>|]*\||!)?([^<>|]*)>", r"\1", text))
        kind = key(_field(message, "subtype type")).rstrip(".")
        if is_notice or not tidy(text) or kind not in SPOKEN_TYPES:
            notes.skip(NOTICE, name, text)
        else:
            speaker = name if first_users.setdefault(key(name), user) == user else f"{name} {user}"
            turn = Turn(number, speaker, tidy(text), name + text, is_marked=True, is_posted=True)
            yield turn._replace(cells=other_fields(message, "chat_field"))


def _listed(path: Path, notes: Notes) -> list[Any]:
    try:
        return expect(parse_json(read_text(path, notes)), list, "it") if path.is_file() else []
    except InputError as error:
        raise InputError(f"Slack's {path.name}: {error}") from None


def _field(value: Any, fields: str) -> Any:
    """The first of these fields that is set, or else "". `a.b` is the `b` inside `a`."""
    for path in fields.split():
        found = value
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        if found:
            return found
    return ""
