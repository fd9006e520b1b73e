"""Games with awkward names and every kind of clutter, written as each program exports them."""

import json
import random
import zipfile
from collections import Counter

import pytest

from multimind.corpora import Notes, read_games
from multimind.corpora.files import SPEAKERS, STATEMENTS, visible_length
from multimind.corpora.transcripts import layouts
from multimind.corpora.transcripts.chats import best_layout
from multimind.corpora.transcripts.turns import NOTICE, PRIVATE, QUOTATION, REACTION
from multimind.game import InputError

NAMES = [
    *"Ann|Ann Lee|Anne|Smith, Jo (she/her)|Kim [Acme]|iPhone (2)|Ida’s iPad|李明|Оля|علي حسن".split(
        "|"
    ),
    *"🐺|Bo 🌈|j.reed@example.org|448213|Thuy An Le|Sam (new to this)|Room 12|Dr. Kim, PhD".split(
        "|"
    ),
    'Jo "JJ" Smith',
    "Tilda | Group B",
    "maria del carmen de la cruz fernandez",
    "Lu (pronouns: they)",
    "Secretly a cat",
]
CAPITALISED = "Ann|Ann Lee|Speaker 1|Speaker 2|李明|Оля|Dr. Kim|Bo|Cy|Zoé".split("|")
LINES = [
    "I'm the Seer, and that one is a werewolf.",
    "Villager",
    "Ann: you lied",
    "say it to Everyone: I did",
    "my list : one, two",
    "here is why:",
    'You said "I am the Seer" lol 😂',
    "👍",
    "+1",
    "10:30 is when I woke",
    "我是预言家。",
    "https://example.org/a?b=c",
    "Game 2",
    "def vote(me):\n\treturn me",
    "I was robbed by Ann",
]
SECRET = "I hold the wolf card"
ZOOM_CLUTTER = [
    (REACTION, 'Reacted to "I\'m the Seer, and th..." with 👍'),
    (REACTION, 'Reacted to "one\ntwo" with ❤️'),
    (REACTION, 'Reacted to I\'m the Seer, and t... with "😂"'),
    (REACTION, 'Removed a 👍 reaction from "Villager"'),
    (REACTION, 'Hat auf "Villager" mit 👍 reagiert'),
    (REACTION, 'A réagi à "She said "no" twice..." avec 🎉'),
    (REACTION, 'Отреагировал на "Villager" с помощью 👍'),
    (REACTION, "对“I'm the Seer, and th...”的反应是👍"),
    (QUOTATION, 'Replying to "I\'m the Seer, and th..."\n\n'),
    (QUOTATION, 'Replying to "She said "no"\nand so..."\n \n'),
    (QUOTATION, 'Replying to "Villager":\n'),
    (QUOTATION, 'Antwort auf "Villager"\n\n'),
    (QUOTATION, 'Đang trả lời "I\'m the Seer, and th..."\n\n'),
]
ANDROID_CLUTTER = [
    (NOTICE, text)
    for text in (
        "<Media omitted>",
        "<Medien ausgeschlossen>",
        "IMG-20260304-WA0001.jpg (file attached)",
        "This message was deleted",
        "Diese Nachricht wurde gelöscht.",
        "location: https://maps.google.com/?q=1,2",
        "POLL:\nWho is it?\nOPTION: Ann (2 votes)\nOPTION: Bo (0 votes)",
    )
]
IPHONE_CLUTTER = [
    (NOTICE, text)
    for text in ("\u200eBild weggelassen", "\u200e<attached: 1.jpg>", "a.pdf • \u200e3 pages")
]
WINDOW_CLUTTER = [(NOTICE, "This message was deleted."), (REACTION, ":+1:\n2")]


def zoom(form, private):
    return form, ZOOM_CLUTTER, private


def android(stamp, colon=":"):
    return stamp + " - {name}" + colon + " {text}\n", ANDROID_CLUTTER, None


# How a message is written, what else a message may be, and whom a private one is to.
EXPORTS = {
    "Zoom, cloud": zoom("00:{m}:10\t{name}:\t{text}\n", None),
    "Zoom, cloud, no tabs": zoom("00:{m}:10 {name}: {text}\n", None),
    "Zoom, 2019": zoom("10:{m}:15\t From  {name}{to} : {text}\n", ("", "  to  Bo(Privately)")),
    "Zoom, 2020": zoom(
        "10:{m}:15\t From {name} to {to} : {text}\n",
        ("All panelists and attendees", "All panelists"),
    ),
    "Zoom, 2021": zoom(
        "10:{m}:15 From  {name}  to  {to}:\n\t{indented}\n", ("Everyone", "Bo(Direct Message)")
    ),
    "Zoom, 2025": zoom(
        "2025-03-04 10:{m}:15 From {name} To {to}:\n\t{indented}\n\n",
        ("Everyone", "Everyone Else (direct message)"),
    ),
    "Zoom, German": zoom("10:{m}:15 Von {name} an {to}:\n\t{indented}\n", ("Alle", "Bo(Privat)")),
    "Zoom, French": zoom(
        "10:{m}:15\t De  {name}  à  {to} : {text}\n", ("Tout le monde", "Bo(en privé)")
    ),
    "Zoom, Chinese": zoom("10:{m}:15 从 {name} 到 {to}:\n\t{indented}\n", ("所有人", "Bo(私聊)")),
    "Zoom, pasted": zoom(
        "From {name} to {to}:  10:{m} AM\n{text}\n", ("Everyone", "Me (Direct Message)")
    ),
    "Zoom captions": ("[{name}] 10:{m}:15\n{text}\n\n", [], None),
    "Meet chat": ("00:{m}:02.345,00:{m}:05.345\n{name}: {text}\n\n", [], None),
    "Teams transcript": ("0:{m}:1.0 --> 0:{m}:3.250\n{name}\n{text}\n", [], None),
    "Teams transcript, new": ("\n{name}   1:{m}\n{text}\n", [], None),
    "Teams chat": ("[3/4 10:{m} AM] {name}\n{text}\n\n", WINDOW_CLUTTER, None),
    "Slack": ("{name}\n  10:{m} AM\n{text}\n", WINDOW_CLUTTER, None),
    "Discord": ("{name} — heute um 10:{m} Uhr\n{text}\n", WINDOW_CLUTTER, None),
    "Meet, pasted": ("{name}\n10:{m}\n{text}\n", [], None),
    "Word": ("00:{m}:03 {name}\n{text}\n", [], None),
    "Telegram": ("{name}, [04.03.2026 18:{m}]\n{text}\n\n", [], None),
    "WhatsApp, US": android("3/4/26, 6:{m}\u202fPM"),
    "WhatsApp, Spanish": android("4/3/2026, 6:{m}\xa0p.\xa0m."),
    "WhatsApp, French": android("04/03/2026 à 18:{m}", "\xa0:"),
    "WhatsApp, Brazilian": android("04/03/2026 6:{m} da tarde"),
    "WhatsApp, Finnish": android("4.3.2026 klo 18.{m}"),
    "WhatsApp, Korean": android("2026. 3. 4. 오후 6:{m}"),
    "WhatsApp, Chinese": android("2026/3/4 下午6:{m}"),
    "WhatsApp, Arabic": android("٤\u200f/٣\u200f/٢٠٢٦، ٦:{m} م"),
    "WhatsApp, Bulgarian": android("4.03.26 г., 18:{m} ч."),
    "WhatsApp, iPhone": ("[4/3/26, 6:{m}:11\u202fPM] {name}: {text}\n", IPHONE_CLUTTER, None),
    "WhatsApp, old iPhone": ("04.03.16, 18:{m}:11: {name}: {text}\n", IPHONE_CLUTTER, None),
}


def export(name, seed):
    """The file's text, its public talk, and the size of what is left out for each reason."""
    (form, clutter, audiences), rng = EXPORTS[name], random.Random(seed)
    names = CAPITALISED if name in ("Meet, pasted", "Word") else NAMES
    players = rng.sample(names, rng.randint(3, 10))
    messages, talk, left_out = [], [], Counter()

    def write(speaker, text, is_private=False):
        to, indented = audiences and audiences[is_private], text.replace("\n", "\n\t")
        minute = f"{len(messages) % 60:02}"
        messages.append(form.format(name=speaker, text=text, indented=indented, to=to, m=minute))

    for speaker in players + rng.choices(players, k=8):
        text = "\n".join(rng.choices(LINES, k=rng.choice([1, 1, 3])))
        reason, other = rng.choice([*clutter, (None, "")])
        left_out[reason] += visible_length(other)
        if reason in (REACTION, NOTICE):
            write("Onlooker", other)
        write(speaker, other + text if reason == QUOTATION else text)
        talk.append((speaker, " ".join(text.split())))
        if audiences and rng.random() < 0.3:
            write(rng.choice(players), f"{SECRET}\n{text}", is_private=True)
            left_out[PRIVATE] += visible_length(messages[-1])
    return "".join(messages), talk, +left_out


def heard(path, notes=None, **options):
    (game,) = read_games(path, notes, **options)
    return [(game.players[said.speaker], said.text) for said in game.statements]


@pytest.mark.parametrize("name", EXPORTS)
def test_every_character_is_talk_or_left_out_for_its_own_reason(tmp_path, name):
    for seed in range(20):
        text, talk, left_out = export(name, seed)
        (path := tmp_path / "chat.txt").write_text(
            text, "utf-8", newline="\r\n" if seed % 2 else ""
        )
        assert heard(path, notes := Notes()) == talk, seed
        assert {reason: notes.characters[reason] for reason in notes.counts} == left_out, seed
        sizes = [sum(map(visible_length, column)) for column in zip(*talk, strict=True)]
        assert [notes.characters[SPEAKERS], notes.characters[STATEMENTS]] == sizes, seed
        assert notes.characters.total() == visible_length(text), seed


def test_every_layout_is_among_those_tested():
    used = {best_layout(export(name, 1)[0].replace("\u202f", " ").lstrip(), 0) for name in EXPORTS}
    assert [layout for layout in layouts.EXPORTS if layout not in used] == []


@pytest.mark.parametrize("cue", ["{name}: {text}", "<v {name}>{text}</v>"])
def test_captions_keep_their_speakers_as_they_are(tmp_path, cue):
    for seed in range(20):
        rng = random.Random(seed)
        players = rng.sample([*NAMES, "2 Ann", "Smith,Jo", "my phone"], rng.randint(3, 10))
        talk = [(name, rng.choice(LINES[:7]) + ".") for name in players]
        cues = (cue.format(name=name, text=text) for name, text in talk)
        text = "WEBVTT\n" + "".join(f"\n00:00:01.000 --> 00:00:02.000\n{cue}\n" for cue in cues)
        (path := tmp_path / "a.vtt").write_text(text, "utf-8")
        assert heard(path, notes := Notes()) == talk, seed
        assert notes.characters.total() == visible_length(text) and not notes.counts, seed


@pytest.mark.parametrize("word", ["Apo", "De"])
def test_zoom_in_an_unknown_language_is_refused_and_the_advice_works(tmp_path, word):
    text, talk, _ = export("Zoom, 2025", 0)
    foreign = text.replace(" From ", f" {word} ").replace(" To Everyone", " pros Olous")
    (path := tmp_path / "chat.txt").write_text(foreign, "utf-8")
    with pytest.raises(InputError, match="unknown language of Zoom.*From NAME to Everyone"):
        heard(path)
    path.write_text(text, "utf-8")
    assert heard(path) == talk


def test_roles_typed_below_an_export_are_no_part_of_its_last_message(tmp_path):
    text, talk, _ = export("WhatsApp, US", 0)
    (path := tmp_path / "chat.txt").write_text(f"{text}\nFinal roles:\nAnn: Seer\n", "utf-8")
    assert heard(path) == talk


def test_telegram_s_formatting_quotations_and_namesakes(tmp_path):
    def message(user, name, text, **more):
        return {
            "type": "message",
            "date": "2026",
            "from": name,
            "from_id": user,
            "text": text,
        } | more

    messages = [
        {
            "type": "service",
            "date": "2026",
            "actor_id": "user1",
            "action": "create_group",
            "text": "",
        },
        message("user1", "Ann", ["I am the ", {"type": "bold", "text": "Seer"}, "."]),
        message("user2", "Ann", [{"type": "blockquote", "text": "I am the Seer."}, "\nNo."]),
        message("user3", None, "I trust her."),
        message("user4", "Bo", SECRET, forwarded_from="Ann"),
        message("user4", "Bo", "", photo="photos/1.jpg"),
    ]
    (path := tmp_path / "result.json").write_text(json.dumps({"messages": messages}))
    assert heard(path) == [
        ("Ann", "I am the Seer."),
        ("Ann user2", "No."),
        ("user3", "I trust her."),
    ]
    path.write_text(json.dumps({"chats": {"list": [{"messages": messages}]}}))
    with pytest.raises(InputError, match="whole Telegram account"):
        heard(path)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_slack_export_gives_its_public_channels_only(tmp_path, is_zipped):
    def day(*texts, **more):
        return [{"type": "message", "user": f"U{i}", "text": t} | more for i, t in enumerate(texts)]

    files = {
        "users.json": [{"id": f"U{i}", "real_name": n} for i, n in enumerate(["Ann", "Bo", "Cy"])],
        "channels.json": [{"name": "game"}, {"name": "general"}],
        "game/2026-03-04.json": day(
            "<@U1> lies &amp; cheats", "<https://a.org|Rules>", "<!here> no"
        ),
        "general/2026-03-01.json": day("<@U0> has joined", subtype="channel_join"),
        "wolves/2026-03-04.json": day(SECRET, SECRET, SECRET),
        "D0123/2026-03-04.json": day(SECRET, SECRET),
    }
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
        archive.extractall(tmp_path / "export")
    talk = heard(path if is_zipped else tmp_path / "export", notes := Notes())
    assert talk == [("Ann", "Bo lies & cheats"), ("Bo", "Rules"), ("Cy", "here no")]
    assert not notes.errors
    assert notes.counts["days of direct messages and private channels, dropped"] == 2


@pytest.mark.parametrize("inner", ["_chat.txt", "Chat de WhatsApp con Lobos.txt"])
def test_whatsapp_s_zip_is_found_in_a_folder_and_its_attachments_are_not_read(tmp_path, inner):
    text, talk, _ = export("WhatsApp, iPhone", 0)
    with zipfile.ZipFile(tmp_path / "WhatsApp Chat - Pack.zip", "w") as archive:
        for name, content in {inner: text, "roles.txt": f"Ann: {SECRET}", "1.jpg": ""}.items():
            archive.writestr(name, content)
    assert heard(tmp_path, notes := Notes()) == talk
    assert notes.found[0].startswith("WhatsApp Chat - Pack was read as WhatsApp chat")
    assert notes.counts["attached files, skipped"] == 2


@pytest.mark.parametrize(
    "header", ["10:01:15 From {} to Everyone(in Meeting):\n\t", "From {} to Everyone:  10:05 AM\n"]
)
def test_a_zoom_name_may_hold_a_colon(tmp_path, header):
    talk = [(name, "I am the Seer.") for name in ("Ann", "Bo | ACME: Sales", "Cy")] * 2
    text = "".join(f"{header.format(name)}{words}\n" for name, words in talk)
    (path := tmp_path / "chat.txt").write_text(text, "utf-8")
    assert heard(path) == talk
