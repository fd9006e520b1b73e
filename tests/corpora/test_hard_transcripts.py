"""Files that are easy to misread: each gives its right result, or says which option settles it."""

import json
import zipfile

import pytest

from multimind.corpora import Notes, read_games
from multimind.game import InputError

SIX = [
    "I'm the Seer, and Omar is a werewolf.",
    "That is a lie.",
    "I swapped Nora and Omar.",
    "Then vote for Omar.",
    "I trust Pia.",
    "I suspect Nora.",
]
SHORT, FULL = ["Nora", "Omar", "Pia"], ["Nora Vance", "Omar Diaz", "Pia Lund"]
TALK = "".join(f"{name}: {text}\n" for name, text in zip(SHORT * 2, SIX, strict=True))


@pytest.fixture
def hard(samples):
    return samples / "transcripts"


def heard(path, **options):
    return [
        [(game.players[said.speaker], said.text) for said in game.statements]
        for game in read_games(path, **options)
    ]


def written(tmp_path, text):
    (path := tmp_path / "game.txt").write_text(text, "utf-8")
    return path


@pytest.mark.parametrize(
    "name",
    """line-column.csv words-column.csv player-number.csv whatsapp-ios.txt whatsapp-notice.txt
    header-lines.txt markdown-table.md zoom-direct-message.txt zoom-from.txt final-roles.txt
    two-games.txt discord.txt otter.txt teams.vtt teams-copy.txt zoom-chat-new.txt
    word.docx""".split(),
)
def test_the_same_six_lines(hard, name):
    games = heard(hard / name)
    assert len(games) == (2 if name == "two-games.txt" else 1)
    for talk in games:
        assert talk in (list(zip(names * 2, SIX, strict=True)) for names in (SHORT, FULL))


@pytest.mark.parametrize(
    "name, speaker, text",
    [
        ("whatsapp-phone.txt", "+44 7700 900123", "I am the Robber."),
        ("last-first.txt", "Smith, Jo", "I robbed Pia."),
        ("three-words-once.txt", "Mary Jane Lee", "I am the Robber."),
        ("at-name.txt", "@kai", "I robbed Pia."),
        ("page.txt", "Page", "I robbed Pia."),
        ("first-speaker.txt", "Mary Jane", "I am the Seer."),
        ("clock-eaten.txt", "Omar", "10:30 is when I woke."),
        ("who-what.txt", "Omar", "Wait, who, what?"),
        ("who-what-refused.txt", "Omar", "Wait, who, what?"),
        ("wrapped-colon.txt", "Nora", "I am the Seer. Remember: Omar lied before."),
        ("far-column.xlsx", "Bo", "I trust Cy."),
    ],
)
def test_a_line_that_is_easily_lost(hard, name, speaker, text):
    [talk] = heard(hard / name)
    assert (speaker, text) in talk
    assert len(dict(talk)) == (3 if speaker in (*SHORT, "Bo") else 4)


def test_a_folder_names_its_broken_files_and_reads_the_rest(hard):
    games = list(read_games(hard, notes := Notes()))
    causes = {
        "damaged.xlsx": "damaged",
        "empty-act.jsonl": "statements cannot be read",
        "long-speaker.csv": "limit of 100 characters",
        "textedit.rtf": "RTF: save it as",
    }
    assert len(games) == len(list(hard.iterdir())) - len(causes) + 1
    for error, (name, cause) in zip(notes.errors, causes.items(), strict=True):
        assert name in error and cause in error


def test_a_command_says_what_it_found(hard, run):
    status, _, err = run("predict", hard / "zoom-direct-message.txt")
    assert status == 0 and "private messages, dropped: 1" in err
    assert "read as Zoom chat. Each player's lines: Nora 2, Omar 2, Pia 2" in err


@pytest.mark.parametrize(
    "text",
    [
        "Venue hall: B12\nScribe: J. Reed\n" + TALK,
        TALK + "Teacher: Time to vote, please.\n",
        TALK + "Nora and Omar: We agree.\n",
        TALK + "Unknown Speaker: I am the Robber.\n",
        TALK + "Nora: I say that it was a\nlie: Omar is the wolf.\n",
        TALK + "Nora: I saw the card of the\nSeer: it was in the middle.\n",
    ],
)
def test_a_doubtful_speaker_is_asked_about_and_players_settles_it(tmp_path, text):
    with pytest.raises(InputError, match="line .*--players Nora,Omar,Pia"):
        heard(path := written(tmp_path, text))
    [talk] = heard(path, players=SHORT)
    assert talk[:5] == list(zip(SHORT * 2, SIX, strict=True))[:5]
    assert {speaker for speaker, _ in talk} == set(SHORT)


def test_players_joins_two_forms_of_a_name_and_seats_the_silent(tmp_path, run):
    path = written(tmp_path, TALK.replace("Nora:", "Nora Vance:", 1))
    with pytest.raises(InputError, match="may be the same player"):
        heard(path)
    status, _, err = run("predict", path, "--players", "Pia;Omar;Nora;Lee, Jo")
    assert status == 0 and "Pia 2, Omar 2, Nora 2, Lee, Jo 0" in err


@pytest.mark.parametrize(
    "text",
    [
        "Roles:\nNora: Seer\nOmar: Werewolf\nPia: Robber\n" + TALK,
        "Players:\nNora, Omar, Pia\n" + TALK,
        "## Night\nNora: I look at Omar.\nNora: He is a wolf.\n## Day\n" + TALK,
        TALK + "\nVotes\nNora: I vote for Omar.\nOmar: Nora\nPia: Omar\n",
        TALK + "Omar (whispers to Pia): I am the wolf.\n",
        TALK + "\nWinner: the village\nIt was close.\n",
    ],
)
def test_what_is_not_public_talk_stays_out(tmp_path, text):
    assert heard(written(tmp_path, text)) == heard(written(tmp_path, TALK))


@pytest.mark.parametrize(
    "header, option, value",
    [
        ("Speaker,Text,Message", "text-column", "message"),
        ("Speaker,Name,Text", "speaker-column", "2"),
    ],
)
def test_a_doubtful_column_is_asked_about(tmp_path, run, header, option, value):
    rows = [f"{name},{name} Lee,I say {name} did it." for name in SHORT]
    path = written(tmp_path, "\n".join([header, *rows]))
    status, _, err = run("perceive", path)
    assert status == 1 and f"--{option}" in err
    status, rows, _ = run("perceive", path, f"--{option}", value, "--json")
    assert status == 0 and rows[0]["text"] == "I say Nora did it."
    assert rows[0]["speaker"] == ("Nora" if value == "message" else "Nora Lee")


@pytest.mark.parametrize("header", ["{}  10:01 AM", "{}\n  10:01 AM", "{} — Today at 10:01"])
def test_a_further_message_is_by_the_same_player(tmp_path, header):
    text = "".join(f"{header.format(name)}\nHello\n10:02\nI mean it.\n" for name in SHORT)
    [talk] = heard(written(tmp_path, text))
    assert talk == [(name, said) for name in SHORT for said in ("Hello", "I mean it.")]


@pytest.mark.parametrize(
    "heading", ["Game 1", "=== GAME TWO ===", "## Second game", "Game B: Friday"]
)
def test_a_heading_begins_another_game(tmp_path, heading):
    first, second = heard(written(tmp_path, f"Game 1\n{TALK}{heading}\n{TALK}"))
    assert first == second == list(zip(SHORT * 2, SIX, strict=True))


def test_a_sheet_s_private_rows_are_dropped(tmp_path):
    rows = [f"{name},Everyone,Hello there." for name in SHORT] + ["Omar,Pia,I am the wolf."]
    [talk] = heard(written(tmp_path, "\n".join(["From,To,Message", *rows])))
    assert talk == [(name, "Hello there.") for name in SHORT]


@pytest.mark.parametrize(
    "parts, cause",
    [
        ({f"xl/worksheets/sheet{n}.xml": "" for n in range(501)}, "500 sheets"),
        ({f"part{n}": "" for n in range(2001)}, "2,000 parts"),
        ({"word/document.xml": " " * 20_000_001}, "limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_past_a_limit_is_refused_unopened(tmp_path, parts, cause):
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    with pytest.raises(InputError, match=cause):
        heard(path)


def test_captions_that_would_lose_a_cue_or_have_no_speakers_are_refused(tmp_path):
    cue = "00:00:01.000 --> 00:00:02.000\n"
    with pytest.raises(InputError, match="do not say who speaks"):
        heard(written(tmp_path, f"WEBVTT\n\n{cue}I am the Seer.\n"))
    with pytest.raises(InputError, match="only 1 of its 2 cues"):
        heard(written(tmp_path, f"WEBVTT\n\n{cue}Nora: Hi.\n\n0:1 --> 0:2\nPia: No.\n"))


def test_a_blank_name_is_an_error(tmp_path):
    said = [{"type": "message", "user": user, "text": "Hi."} for user in ["Ann", " ", " ", " "]]
    with pytest.raises(InputError, match="line 2: there is text but no speaker"):
        heard(written(tmp_path, json.dumps(said)))
