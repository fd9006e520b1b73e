"""How each chat or meeting program writes its talk. To read one more, add a row to LAYOUTS."""

import re
from typing import NamedTuple

from multimind.corpora.transcripts.turns import NOTICE, QUOTATION, REACTION


class Layout(NamedTuple):
    """Regular expressions for one kind of export. They ignore case, and `^` is a line's start.

    `header` begins a message, which lasts until the next one. Its group `name` is the speaker, `to`
    is the audience, and `again` marks a further message by the last speaker. A header with neither
    `name` nor `again` begins a notice. `not_said` finds what the program put inside a message.
    """

    name: str
    header: str
    not_said: tuple[tuple[str, str], ...] = ()  # each a reason and a pattern
    is_distinct: bool = False  # whether one header shows that a program wrote the file


CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,7})?(?:z|[+-]\d\d:\d\d)?(?: ?[ap]\.? ?m\b\.?)?"
DATE = r"\d{1,4}[-/.](?:\d{1,2}|[a-z]{3})(?:[-/.]\d{1,4})?\.?"
TIME = rf"[\[(]?(?:{DATE}[,t]? ?)?{CLOCK}(?: ?(?:-{{1,2}}>?|–) ?{CLOCK})?[\])]?"
EVERYONE = (
    r"(?:everyone|everybody|all|all participants|(?:all )?panell?ists and attendees|public|table"
    r"|group|alle[ns]?|alla|tod[oa]s|tout le monde|tous|tutti|iedereen|wszy\w+|kaikki|všichni"
    r"|herkes\w?|mọi người|semua orang|все[мх]?|[ув]сі[мх]?|所有人|全員|全员|皆様|모두|모든 사람)"
    r"(?: \(?in (?:the )?(?:meeting|webinar)\)?)?"
)
WHISPER = re.compile(
    r"\b(?:whisper(?:s|ed|ing)?|privately|secretly)\b"
    r"|\b(?:private|dm|direct message)(?: message| chat)?(?:[)\],]| (?:to|with) )",
    re.I,
)
_GAP, _END = r"[ \t]{1,20}", r"[ \t]{0,20}$"
_NAME = r"(?P<name>[^\s:](?:[^:\t\n]|:(?=[^()\n]{0,30}\))){0,119}?)"
_CAPITALISED = r"(?P<name>(?-i:[^\sa-z:][^\s:]{0,30}(?: [^\sa-z:][^\s:]{0,30}){0,3}))"
_DAY = (
    r"today|yesterday|[a-z]{3,6}day|heute|gestern|aujourd.hui|hier|hoy|ayer|hoje|ontem|oggi|ieri"
    rf"|vandaag|gisteren|сегодня|вчера|{DATE}|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    r"[a-z]{0,6} \d\d?(?:[a-z]{2})?(?:, \d{4})?"
)
_WHEN = rf"(?:(?:{_DAY}),?(?: (?:at|um|à|a las?|às|alle|om|в))?{_GAP})?{CLOCK}(?: uhr)?"
_AGAIN = rf"|(?P<again>\[?{CLOCK}\]?{_END})"
_EMOJI = r"[\u203c\u2049\u20e3\u2190-\u2bff\U0001f000-\U0001faff]"

# Zoom writes a header in the language of whoever saves the chat: here are its "from" and "to".
_ZOOM_WORDS = (
    "from:to von:an de:à|a|para da:a van:aan|naar från:till fra:til od:do от:кому|до|для від:кому|до"
    " gönderen|kimden:alıcı|kime từ:đến|tới dari:ke|kepada 从|從|发自|來自|来自:到|对|對|至"
    " 開始|送信元:に|終了|宛先 시작|발신자:수신자"
).split()
_ZOOM_STAMP = rf"(?:{_WHEN}{_GAP})"
_BRACKETS = r"\([^()\n]{0,60}\)"
UNKNOWN_ZOOM = rf"(?:{DATE} )?\d+:\d\d:\d\d(?:\t \S+ .* : | (?:\S+ +){{3,}}\S+ ?: ?\n\t)"
# A name may hold a colon, so the header's own is the last of its line if the words stand below.
_ZOOM_COLON = r"(?: ?:(?= *$)|(?: :|:(?!.{0,200} : ))(?=\s)(?!.{0,200}: ?\n\t))"
# A reply or a reaction is in its sender's language, and quotes some 20 characters of a message.
_QUOTED = r"[\"“„«「][\s\S]{0,300}?[\"”“»」]"
_CUT_SHORT = r"[\"“„«「][\s\S]{15,25}(?:\.\.\.|…) ?[\"”“»」]"
_REACTS = r"r[eé]a[cg]|отреаг|реакци|反应|反應|回应|回應|リアクション|반응|tepki"
_REPLIES = r"replying to|antwo|r[eé]s?pon|rispo|odpow|svar|отве|відпов|回复|回覆|返信|회신|답장"
ZOOM = (
    (REACTION, r"\A(?:reacted to [\s\S]{1,300} with|removed an? .{1,24} reaction from) .{1,300}\Z"),
    (REACTION, rf"\A(?:add|remove)d? ?[\"“]?{_EMOJI}\S{{0,12}}\Z"),
    (
        REACTION,
        rf"\A(?=[\s\S]{{0,90}}{_EMOJI})(?=.{{0,90}}(?:{_REACTS})|.{{0,50}}{_CUT_SHORT})"
        rf"(?!.{{0,40}}{_QUOTED}:?\s*\n)[^\"\n]{{0,50}}{_QUOTED}[^\"\n]{{0,30}}\Z",
    ),
    (REACTION, rf"(?<=\n)\t[^:\n]{{1,300}}[^\s:]:{_EMOJI}\S{{0,12}}{_END}"),  # `Ann, Bo:👍`
    (
        QUOTATION,
        rf"\Areplying to {_QUOTED}:?{_END}|\Areplying to (?:{_CUT_SHORT}:?|.{{1,30}}\n\s*\n)",
    ),
    (
        QUOTATION,
        rf"\A(?=.{{0,50}}(?:{_REPLIES})|.{{0,30}}{_CUT_SHORT}.{{0,20}}\n\s*\n)"
        rf"[^\"\n]{{0,30}}{_QUOTED}[^\"\n]{{0,20}}\n",
    ),
)

# WhatsApp's stamps follow the phone's locale: `4.3.2026 klo 18.00`, `2026. 3. 4. 오후 6:00`.
_WA_DATE = r"(?:\d{1,4}\u200f?[-/.] ?\d{1,2}(?:\u200f?[-/.] ?\d{1,4})?|\d\d? \w{3,4}\.? \d{4})"
_WA_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?(?:[^\d\n\[\]:,-]{1,16}?)??"
_WA_STAMP = rf"(?:{_WA_DATE}[^\d\n\[\]:]{{1,14}}{_WA_CLOCK}|{_WA_CLOCK}, {_WA_DATE})"
# A quotation that is still open at the colon is a notice's, as in `Bo created group "Wolf: pack"`.
_WA_NAME = r"(?:~ )?(?P<name>(?:[^:\n\"“„«]|[\"“„«][^:\n\"“„«”»]{0,60}[\"”“»]){1,120}?) ?:(?= |$)"
_WHATSAPP = (
    (NOTICE, r"^<[^<>\n]{1,60}>$|\u200e<[^<>\n]{1,300}>| <(?:[^<>\s]{1,20} ){1,5}[^<>\s]{1,20}>\Z"),
    (NOTICE, r"\A.{1,200}\.\w{2,4} \([^()\n]{4,30}\)$|\A\w{1,20} ?: https://maps\.google\.\S*$"),
    (NOTICE, r"\A(?:null|live location shared|missed \w+ call|waiting for this message)\.?\Z"),
    (NOTICE, r"\A\w{3,12} ?:\n.{1,300}(?:\n\w{3,12} ?: .{1,200} \(\d+ \w+\)){2,12}\Z"),  # a poll
    (
        NOTICE,
        r"\A(?:this message was deleted|you deleted this message|d\w+ (?:hast )?(?:diese )?nachricht"
        r" (?:wurde )?gelöscht|ce message a été supprimé|vous avez supprimé ce message|(?:se eliminó"
        r"|eliminaste) este mensaje|mensagem apagada|questo messaggio è stato eliminato|hai eliminato"
        r" questo messaggio|dit bericht is verwijderd|данное сообщение удалено)\.?\Z",
    ),
)
# An iPhone puts an invisible mark before whatever WhatsApp itself wrote.
_IPHONE = ((NOTICE, r"\A(?:.{1,200} • )?\u200e[\s\S]*|\u200e\w+ omitted\Z"), *_WHATSAPP)
_WINDOW = (
    (
        REACTION,
        rf"^ ?(?::[\w+-]{{1,40}}:(?:\s?\d+)?|{_EMOJI}\S{{0,12}}\n\d+(?: \w+ reactions?.*)?)$",
    ),
    (REACTION, r"^ {0,4}(?:(?:like|heart|laugh|surprised|sad|angry) \d+ {0,4})+$"),
    (REACTION, r"^\d+ \w+ reactions?\b.{0,40}(?:\n\d+)?$"),
    (
        QUOTATION,
        r"^(?:begin reference|replying to [\"“]|\[in reply to ).*|^\[forwarded from [\s\S]*",
    ),
    (NOTICE, r"^\{(?:attachments|reactions|embed|stickers)\}$[\s\S]*|^={10,}$[\s\S]*|\(edited\)$"),
    (
        NOTICE,
        r"^(?:transcribed by https?://\S+|.{1,120} (?:started|stopped) transcription|view thread"
        r"|\d+ repl(?:y|ies)|last reply .{1,40}|joined #\S+.*|pinned a message\.|joined the server\."
        r"|this message (?:was|has been) deleted\.?"
        r"|.{1,120} (?:joined|left) the (?:chat|meeting|conversation)\.?) ?$",
    ),
)


def _zoom_header(from_word: str, to_word: str) -> str:
    to = rf"{_GAP}(?:{to_word}){_GAP}"
    name = rf"(?P<name>\S(?:{_BRACKETS}|(?!{_BRACKETS}).){{0,120}}?)"
    audience = rf"(?P<to>(?:(?! (?:{to_word}) {EVERYONE} ?:).){{1,160}}?)"
    return rf"{_ZOOM_STAMP}(?:{from_word}){_GAP}(?:{name}(?:{to}{audience})?{_ZOOM_COLON}|(?=\S))"


# Where two layouts find equally many messages, the first is taken.
LAYOUTS = [
    *(Layout("Zoom chat", _zoom_header(*words.split(":")), ZOOM, True) for words in _ZOOM_WORDS),
    Layout("Zoom chat", r"\d+:\d\d:\d\d\t(?P<name>[^\t\n]{0,200}):(?: ?\t|$)", ZOOM, True),
    Layout(
        "Zoom chat",  # pasted from the window
        rf"(?:from )?{_NAME} {{1,3}}to {{1,3}}(?P<to>{EVERYONE}|[^:\n]{{1,120}}?)"
        rf":?{_GAP}\(?{_WHEN}\)?{_END}",
        ZOOM,
    ),
    Layout("Zoom captions", rf"\[(?P<name>.{{1,120}})\] {CLOCK}{_END}", (), True),
    Layout("Meet chat", rf"[\d:.]{{7,13}},[\d:.]{{7,13}}{_END}\n(?:{_NAME}:(?=\s))?", (), True),
    Layout("Teams transcript", rf"[\d:.]{{5,13}} --> [\d:.]{{5,13}}{_END}\n\n?{_NAME}{_END}"),
    Layout(
        "Teams or Discord chat",
        rf"\[{_WHEN}\] ?{_NAME}(?:#\d{{4}})?(?: \(pinned\))?{_END}{_AGAIN}",
        _WINDOW,
    ),
    Layout("WhatsApp chat", rf"{_WA_STAMP} [-–] (?:{_WA_NAME})?", _WHATSAPP, True),
    Layout("WhatsApp chat", rf"(?:\[{_WA_STAMP}\]|{_WA_STAMP}:) (?:{_WA_NAME})?", _IPHONE, True),
    Layout("Telegram chat", rf"(?P<name>.{{1,120}}), \[{_WA_STAMP}\]:?{_END}", _WINDOW, True),
    Layout(
        "Discord chat",
        rf"(?:.{{1,120}}\n(?:app|bot)\n?|{_NAME}\n?) [—–-] {_WHEN}{_END}{_AGAIN}",
        _WINDOW,
    ),
    Layout(
        "Otter, Teams or Slack",
        rf"{_NAME}(?:,? \[|[ \t]{{2,20}}|\t){_WHEN}\]?{_END}{_AGAIN}",
        _WINDOW,
    ),
    Layout(
        "Teams or Slack chat",  # the time is on the next line, and Teams previews the message
        r"(?:(?<![^\n]\n).{1,200} by (?P<by>.{1,120})\n(?=(?P=by)\n.*\n\n))?"
        rf"{_NAME}{_END}\n(?::[\w+-]{{1,40}}:)?(?:{_GAP}|(?!{CLOCK}$)|(?=.{{4,9}}[ap]m$))"
        rf"{_WHEN}{_END}{_AGAIN}",
        _WINDOW,
    ),
    Layout(
        "Meet or Slack chat", rf"{_CAPITALISED}(?<![.!?]){_END}\n{_WHEN}{_END}{_AGAIN}", _WINDOW
    ),
    Layout("Otter, Teams or Slack", rf"{_CAPITALISED} {_WHEN}{_END}{_AGAIN}", _WINDOW),
    Layout("a recording's transcript", rf"\d\d:\d\d:\d\d {_CAPITALISED}(?<![.!?]){_END}{_AGAIN}"),
]
