"""A known game, written as each program would write it, is read back whole."""

import csv
import html
import io
import json
import random

import docx
import openpyxl
import pytest

from multimind.corpora import Notes, read_games
from multimind.corpora.files import visible_length

NAMES = """Nora Vance;Omar;Zoé;José María;Page;Day;Will;May;Smith, Jo;O'Neil;Anne-Marie;Ida van Dijk
李明;Оля;Dr. Kim;Hunter;Player 7;@kai;+44 7700 900123;Mary Jane Lee;Þór;lena_99""".replace(
    "\n", ";"
)
SENTENCES = [
    "I'm the Seer, and that one is a werewolf.",
    "Wait, who, what?",
    "10:30 is when I woke.",
    "Remember: they lied before.",
    'She said "no", twice; I heard it.',
    "Vote now | or never!",
    "I say 3 < 4 & <b>nothing</b> else.",
    "Ça m'étonne 🐺🐺.",
    "No.",
    "See https://example.org/rules first, I mean it.",
    "I spoke to Everyone: nobody answered.",
    "Game 2 was better, I think.",
    "speaker, text and so on, I guess.",
    "I trust you - for now.",
    "My votes: none yet.",
]


def known_game(seed):
    rng = random.Random(seed)
    players = rng.sample(NAMES.split(";"), rng.randint(3, 10))
    return [(name, rng.choice(SENTENCES)) for _ in range(rng.randint(2, 3)) for name in players]


def each(form, start="", end="", escape=str):
    def write(talk):
        lines = (
            form.format(name=escape(name), text=escape(text), m=f"{i % 60:02}", i=i + 1)
            for i, (name, text) in enumerate(talk)
        )
        return start + "".join(lines) + end

    return write


def sheet(separator, header, row, **dialect):
    def write(talk):
        rows = [row(i, name, text) for i, (name, text) in enumerate(talk)]
        csv.writer(out := io.StringIO(), delimiter=separator, **dialect).writerows([*header, *rows])
        return out.getvalue()

    return write


def slack(talk):
    said = [
        {"type": "message", "user": f"U{hash(name)}", "text": html.escape(text, quote=False)}
        | {"user_profile": {"real_name": name}}
        for name, text in talk
    ]
    return json.dumps([{"type": "message", "subtype": "channel_join", "text": "joined"}, *said])


def discord(talk):
    said = [{"type": "Default", "author": {"name": name}, "content": text} for name, text in talk]
    return json.dumps({"guild": {}, "messages": said}, ensure_ascii=False)


CUE = "00:{m}:01.000 --> 00:{m}:02.000\n"
RULE = "=" * 62 + "\n"
TEXTS = {
    "typed": each("{name}: {text}\n"),
    "typed, with a head and a foot": each(
        "{i}. {name}: {text}\n\n", "Our game\nTeacher: Ms Reed\nRoom: 12\n\n", "The village won.\n"
    ),
    "typed, in colour": each("\x1b[1;32m{name}\x1b[0m: {text}\n"),
    "typed, with stamps": each("[00:{m}:15] **{name}:** {text}\n", "# Friday\n## Day\n"),
    "typed, over two lines": each("{name} (00:{m}):\n{text}\n\n"),
    "typed, with dashes": each("{name} - {text}\n"),
    "IRC": each("[10:{m}] <{name}> {text}\n"),
    "CSV": sheet(",", [("Line", "Speaker", "Response", "Words")], lambda i, n, t: (i, n, t, 4)),
    "CSV, all in quotes": sheet(
        ",", [("Text", "Speaker")], lambda i, n, t: (t, n), quoting=csv.QUOTE_ALL
    ),
    "CSV, the text first": sheet(",", [("Text", "Speaker")], lambda i, n, t: (t, n)),
    "CSV from abroad": sheet(";", [("Sprecher", "Text")], lambda i, n, t: (n, t)),
    "TSV with no header": sheet("\t", [], lambda i, n, t: (f"10:{i:02}", n, t)),
    "CSV of typed lines": sheet(",", [], lambda i, n, t: (f"{n}: {t}",)),
    "Discord CSV": sheet(
        ",",
        [("AuthorID", "Author", "Date", "Content", "Attachments", "Reactions")],
        lambda i, n, t: (len(n), n, "2025-03-04T10:01:00.000+00:00", t, "", ""),
    ),
    "Markdown": each(
        "| {name} | {text} |\n",
        "# Game\n\n| Who | Said |\n|:--|---|\n",
        escape=lambda text: text.replace("|", "\\|"),
    ),
    "Teams VTT": each(
        "id/{i}-0\n" + CUE + "<v {name}>{text}</v>\n\n", "WEBVTT\n\n", "", html.escape
    ),
    "Zoom VTT": each(
        "{i}\n" + CUE + "{name}: {text}\n\n", "WEBVTT\n\nNOTE hi\n\n", "", html.escape
    ),
    "SRT": each("{i}\n" + CUE.replace(".", ",") + "{name}: {text}\n\n", escape=html.escape),
    "Otter": each(
        "{name}  {i}:05  \n{text}\n\n",
        "Wolves\nTue, Mar 04, 2025 10:01AM • 5:00\nSUMMARY KEYWORDS\nseer, vote\n\n",
        "Transcribed by https://otter.ai\n",
    ),
    "Zoom chat": each(
        "2025-03-04 10:{m}:15 From {name} to Everyone:\n\t{text}\n"
        "2025-03-04 10:{m}:16 From {name} to Bo (direct message):\n\tI am the wolf.\n"
        '2025-03-04 10:{m}:17 From {name} to Everyone:\n\tReacted to "No." with 👍\n'
    ),
    "Zoom chat, old": each(
        "10:{m}:15\t From  {name} : {text}\n10:{m}:16\t From  {name}  to  Bo(Privately) : Psst.\n"
    ),
    "Zoom paste": each(
        "{name} to Everyone 10:{m} AM\n{text}\n{name} to You (Direct Message) 10:{m} AM\nPsst.\n"
    ),
    "Zoom captions": each("[{name}] 10:{m}:15\n{text}\n\n"),
    "Teams paste": each("[Yesterday 10:{m} AM] {name}\n{text}\nlike 1\n\n"),
    "Teams transcript": each("0:{i}:1.0 --> 0:{i}:3.250\n{name}\n{text}\n"),
    "WhatsApp, Android": each(
        "3/4/25, 10:{m}\u202fPM - {name}: {text} <This message was edited>\n"
        "3/4/25, 10:{m}\u202fPM - {name}: <Media omitted>\n",
        '3/4/25, 9:00\u202fPM - Bo created group "Wolf: pack"\n',
        "3/4/25, 11:00\u202fPM - Bo left\n",
    ),
    "WhatsApp, iPhone": each(
        "[04.03.25, 10:{m}:00] ~\u202f{name}: {text}\r\n"
        "\u200e[04.03.25, 10:{m}:01] {name}: \u200eimage omitted\r\n",
        "[04.03.25, 09:00:00] Pack: \u200eMessages and calls are end-to-end encrypted.\r\n",
    ),
    "WhatsApp paste": each("[10:{m}, 04/03/2025] {name}: {text}\n"),
    "Discord paste": each("{name} — 04/03/2025 10:{m}\n{text} (edited)\n"),
    "Discord export": each(
        "[04-Mar-25 10:{m} AM] {name}#0042\n{text}\n\n{{Reactions}}\n👍\n\n",
        f"{RULE}Guild: School\nChannel: Games / wolves\n{RULE}\n",
        f"{RULE}Exported 9 message(s)\n{RULE}",
    ),
    "Discord JSON": discord,
    "Slack paste": each("{name}\n  10:{m} AM\n{text}\n:+1:\n2\n\n"),
    "Slack paste, old": each("{name} [10:{m} AM]\n{text}\n"),
    "Meet paste": each("{name}\n10:{m}\u202fPM\n{text}\n"),
    "Teams paste, new": each("Some words by {name}\n{name}\nYesterday 10:{m} AM\n\n{text}\n\n"),
    "Google Forms": sheet(
        ",",
        [("Timestamp", "Your name", "What did you say?")],
        lambda i, n, t: (f"3/4/2025 10:{i:02}:00", n, t),
    ),
    "Slack JSON": slack,
}


def heard(path, notes=None):
    (game,) = read_games(path, notes)
    return [(game.players[said.speaker], said.text) for said in game.statements]


@pytest.mark.parametrize("form", TEXTS)
def test_text_is_read_back_whole(tmp_path, form):
    for seed in range(25):
        talk, encoding = (
            known_game(seed),
            ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")[seed % 5],
        )
        if "colour" in form:  # so many control codes do not pass for text in UTF-16 with no mark
            encoding = encoding.removesuffix("-le")
        (path := tmp_path / "game.txt").write_bytes((text := TEXTS[form](talk)).encode(encoding))
        assert heard(path, notes := Notes()) == talk, seed
        assert "JSON" in form or notes.characters.total() == visible_length(text), seed


@pytest.mark.parametrize("form", ["typed", "Otter", "Teams transcript", "table"])
def test_word_is_read_back_whole(tmp_path, form):
    for seed in range(3):
        talk, document = known_game(seed), docx.Document()
        if form == "table":
            document.add_paragraph("Date: 3 May")
            table = document.add_table(len(talk) + 1, 2)
            for row, cells in zip(table.rows, [("Name", "What they said"), *talk], strict=True):
                row.cells[0].text, row.cells[1].text = cells
        else:
            for paragraph in TEXTS[form](talk).split("\n\n"):
                document.add_paragraph(paragraph)
        document.save(path := tmp_path / "game.docx")
        assert heard(path) == talk, seed


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_workbook_is_read_back_whole(tmp_path, is_typed):
    for seed in range(3):
        talk, book = known_game(seed), openpyxl.Workbook()
        rows = [(f"{n}: {t}",) for n, t in talk] if is_typed else [("Player", "Message"), *talk]
        for row in rows:
            book.active.append((None, *row))
        for row in [("Name", "Role"), *((name, "Seer") for name, _ in talk)]:
            (book["Roles"] if "Roles" in book else book.create_sheet("Roles")).append(row)
        book.save(path := tmp_path / "game.xlsx")
        assert heard(path, notes := Notes()) == talk and not notes.errors, seed
