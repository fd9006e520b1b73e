"""Small files of kinds that are easily misread, and secrets that have to stay out of the talk."""

import re
import shlex
import zipfile

import docx
import openpyxl
import pytest

from multimind.corpora import Notes, read_games
from multimind.corpora.files import visible_length
from multimind.game import InputError
from multimind.paths import HOME

TYPED = (HOME / "docs/class.txt").read_text("utf-8").partition("\n\n")[2]
CLASS = [tuple(line.split(": ")) for line in TYPED.splitlines()]
CLUB = [
    ("Orla", "I am the Seer and I looked at Bram."),
    ("Bram", "Then you know that I am a Villager."),
    ("Tilda", "I am the Robber and I took from Orla."),
    ("Orla", "I think Tilda is a Werewolf."),
    ("Bram", "I trust Orla on this one."),
    ("Tilda", "Bram is lying to us."),
]
FULL = {"Orla": "Orla Fenn", "Bram": "Bram Oakes", "Tilda": "Tilda Rook"}
WITH_BAR = [
    ("Orla Fenn", "I am the Seer and I looked at Bram."),
    ("Tilda | Group B", "I am the Werewolf, honestly."),
    ("Bram Oakes", "I am only a Villager."),
    ("Wendel Pike", "I trust Orla on this one."),
    ("Orla Fenn", "I trust Bram on this one."),
    ("Tilda | Group B", "I think Wendel is the Robber."),
    ("Bram Oakes", "Then we vote for Tilda."),
    ("Wendel Pike", "That is fine by me."),
]
RIGHT = {
    "zoom-reactions.txt": [
        ("Orla Fenn", "I am the Seer and I looked at Bram."),
        ("Bram Oakes", "I think Tilda is a Werewolf."),
        ("Tilda Rook", "That cannot be true."),
        ("Orla Fenn", "I trust Bram on this one."),
        ("Bram Oakes", "Then we vote for Tilda."),
        ("Tilda Rook", "You will both be sorry."),
    ],
    "zoom-one-word.txt": [
        ("Orla Fenn", "I am the Seer and I looked at Bram."),
        ("Bram Oakes", "I think we have a liar here."),
        ("Orla Fenn", "I trust Bram on this one."),
        ("Bram Oakes", "Then we are agreed on it."),
        ("Tilda Rook", "Villager"),
    ],
    "name-with-bar.txt": WITH_BAR,
    "name-with-bar.vtt": WITH_BAR,
    "whatsapp-marked.txt": CLUB,
    "whatsapp.zip": CLUB,
    "slack-export": CLUB,
    "whatsapp-french.txt": [(FULL[name], text) for name, text in CLUB],
    "telegram.json": [(FULL[name], text) for name, text in CLUB],
    "block-control.docx": CLASS,
    "inline-control.docx": CLASS,
    "moved.docx": CLASS,
    "two-tables.docx": CLASS,
    "roles-below.csv": CLASS,
    "no-full-stop.txt": [("Ann", CLASS[0][1].rstrip(".")), *CLASS[1:]],
    "long-name.txt": [
        ("Maria del Carmen de la Cruz Fernandez" if name == "Dee" else name, text)
        for name, text in CLASS
    ],
}
REFUSED = {
    "typo.txt": "'Anne' may be the same player as 'Ann'",
    "wide-span.docx": "limit of 100 columns",
    "long-row.xlsx": "limit of 20 MB",
}
CSV = "speaker,text\n" + "".join(f'{name},"{text}"\n' for name, text in CLASS)


def heard(path, notes=None, **options):
    (game,) = read_games(path, notes, **options)
    return [(game.players[said.speaker], said.text) for said in game.statements]


def written(tmp_path, text):
    (path := tmp_path / "game.txt").write_text(text, "utf-8")
    return path


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_right_result(samples, run, name):
    assert heard(samples / "exports" / name) == RIGHT[name]
    assert run("predict", samples / "exports" / name)[0] == 0


@pytest.mark.parametrize("name", REFUSED)
def test_a_sample_is_refused_with_its_cause(samples, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        heard(samples / "exports" / name)


def test_a_command_says_how_much_it_left_out_and_why(samples, run):
    _, _, err = run("predict", samples / "exports/zoom-reactions.txt")
    assert "125 in statements, 52 in speakers' names, 92 in time stamps and markup, 98 left" in err
    assert "reactions, skipped: 2 (69 characters)" in err
    assert "quotations of other messages, skipped: 1 (29 characters)" in err


@pytest.mark.parametrize(
    "added, if_no_player, if_player",
    [
        ("Anne: I agree.", [*CLASS, ("Ann", "I agree.")], [("Anne", "I agree.")]),
        ("Lee, Ann: Hm.\nLee, Anne: No.", None, [("Lee, Ann", "Hm."), ("Lee, Anne", "No.")]),
        ("Host: Vote now.\nGM: Now!", CLASS, [("Host", "Vote now."), ("GM", "Now!")]),
        ("Ann & Bo: We agree.", CLASS, [("Ann & Bo", "We agree.")]),
        ("the new kid: I agree.", CLASS, [("the new kid", "I agree.")]),
        (
            "Cy: I saw the\nSeer: it was there.",
            [*CLASS, ("Cy", "I saw the Seer: it was there.")],
            [("Cy", "I saw the"), ("Seer", "it was there.")],
        ),
    ],
)
def test_each_option_in_a_question_gives_its_reading(tmp_path, run, added, if_no_player, if_player):
    status, _, err = run("predict", path := written(tmp_path, TYPED + added))
    options = re.search(r"Give (.*) if that is no further player, and otherwise (.*)", err).groups()
    fewer, more = (run("perceive", path, *shlex.split(each), "--json")[1] for each in options)
    expected = if_no_player or [*CLASS, ("Lee, Ann", "Hm."), ("Lee, Ann", "No.")]
    assert status == 1 and [(row["speaker"], row["text"]) for row in fewer] == expected
    assert [(row["speaker"], row["text"]) for row in more] == CLASS + if_player


@pytest.mark.parametrize(
    "text",
    [
        TYPED + "Ann: Seer\nBo: Werewolf\nCy: Troublemaker\n",
        TYPED + "\nWho was who\nAnn - Seer\nBo - Werewolf\nCy - Robber (took Bo)\n",
        TYPED + "Final roles\nAnn was the Seer.\nBo was a Werewolf.\nCy was the Robber.\n",
        TYPED + "\n## Roles\n\nAnn: Seer\n\nBo: Werewolf\n\nAnn: voted Bo\n",
        "Ann: Seer\nBo: Werewolf\nCy: Troublemaker\n\n" + TYPED,
        "Roles:\nAnn: Seer.\nBo: Werewolf who looked at the centre\n" + TYPED,
        "Night\nAnn: I look at Bo.\n\nCy: I swap two.\n\nDay\n" + TYPED,
        TYPED + "Bo: (whispers to Cy) I am the wolf\nand I mean it.\n",
        TYPED + "Bo whispers to Cy and to Dee: I am the wolf.\n",
        TYPED + "Seer: Ann\nWerewolf: Bo\nCy's role: Robber\n",
        TYPED + "Bo whispers: I am the wolf.\n[DM] Cy: So am I.\n",
        TYPED.replace(":", " (to everyone):") + "Bo (to Cy): I am the wolf.\n",
        CSV + "Player,Final role\nAnn,the one who looked\nBo,Werewolf\n",
        CSV + "\nAnn,Seer\nBo,Werewolf\nCy,Robber\n",
        CSV + "\nVotes\nAnn,I vote for Bo.\nBo,Ann\n",
        "Name,Role\nAnn,Seer\nBo,Werewolf\n\n" + CSV,
        CSV.replace("text", "text,visible to") + "Bo,I am the wolf.,Cy\n,And proud.,\n",
        CSV.replace("text", "text,phase") + "Bo,I am the wolf.,Night\n",
    ],
)
def test_secrets_are_left_out_and_counted(tmp_path, text):
    assert heard(written(tmp_path, text), notes := Notes()) == CLASS
    assert notes.characters.total() == visible_length(text)


def test_spaces_at_the_ends_of_lines_and_a_name_s_odd_spellings_change_nothing(tmp_path):
    cue = "1 \n00:00:01,000 --> 00:00:02,000 \n{}: {} \n \n"
    assert heard(written(tmp_path, "".join(cue.format(*said) for said in CLASS))) == CLASS
    for spelling in ("ANN", "Ａｎｎ"):
        assert heard(written(tmp_path, CSV.replace("Ann", spelling, 1))) == CLASS


@pytest.mark.parametrize(
    "added, cause",
    [("\n" * 1_000_001, "1,000,000 lines"), ("a\n" * 50_000, "50,000 lines a game")],
    ids=["file", "game"],
)
def test_too_many_lines_are_refused(tmp_path, added, cause):
    with pytest.raises(InputError, match=cause):
        heard(written(tmp_path, TYPED + added))


def test_talk_that_may_all_be_the_night_s_is_asked_about(tmp_path):
    with pytest.raises(InputError, match="marked 'Night'.*--public"):
        heard(written(tmp_path, "Night\nAnn: I look at Bo.\n" + TYPED))
    assert heard(written(tmp_path, "Night\nAnn: I look at Bo.\nDay\n" + TYPED)) == CLASS


def word(tmp_path, *paragraphs):
    """A document of the class's talk, and then these paragraphs, given as XML."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Bo is it"
    for line in TYPED.splitlines():
        document.add_paragraph(line)
    for xml in paragraphs:
        paragraph = docx.oxml.parse_xml(f"<w:p {docx.oxml.ns.nsdecls('w')}>{xml}</w:p>")
        document.element.body.insert(-1, paragraph)
    document.save(path := tmp_path / "game.docx")
    return path


def test_word_s_tracked_changes_are_accepted_and_what_is_not_shown_is_counted(tmp_path):
    def run(text, style=""):
        return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    path = word(
        tmp_path,
        f"{run('Cy: I ')}<w:del><w:r><w:delText>fear</w:delText></w:r></w:del>"
        f"<w:ins>{run('trust')}</w:ins><w:moveFrom>{run(' now')}</w:moveFrom>"
        f"<w:hyperlink>{run(' Ann')}</w:hyperlink><w:moveTo>{run(' now.')}</w:moveTo>"
        f"{run('lying', '<w:vanish/>')}",
        f"<w:r><w:pict><w:txbxContent><w:p>{run('Bo: Wolf')}</w:p></w:txbxContent></w:pict></w:r>",
    )
    assert heard(path, notes := Notes()) == [*CLASS, ("Cy", "I trust Ann now.")]
    assert {reason: notes.characters[reason] for reason in notes.counts} == {
        "tracked deletions, skipped": len("fearnow"),
        "hidden words, skipped": len("lying"),
        "text boxes and unfilled fields, skipped": len("Bo:Wolf"),
        "comments, footnotes and page headers, skipped": len("Boisit"),
    }


def test_word_s_tables_are_one_game_until_a_heading_and_roles_stay_out(tmp_path):
    document, header = docx.Document(), ("Speaker", "Text")
    roles = [("Name", "Role"), ("Ann", "Seer"), ("Bo", "Werewolf")]
    for title, rows in [
        ("Game 1", [header, *CLASS[:3]]),
        ("", CLASS[3:]),
        ("", roles),
        ("Game 2", [header, *CLASS]),
    ]:
        document.add_paragraph(title)
        for row, cells in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = cells
    document.save(path := tmp_path / "a.docx")
    games = {game.id: [said.text for said in game.statements] for game in read_games(path)}
    assert games == dict.fromkeys(["a/1", "a/2"], [text for _, text in CLASS])


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("<row>" + "<c/>" * 16_385 + "</row>", "16,384 cells"),
        ("<row/>" * 1_000_001, "1,000,000 XML tags"),
        ('<row r="2000000000"><c><v>1</v></c></row>', "1,048,576 rows"),
    ],
    ids=["cells", "tags", "rows"],
)
def test_a_small_workbook_past_a_limit_is_refused(tmp_path, rows, cause):
    openpyxl.Workbook().save(empty := tmp_path / "empty.xlsx")
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():
            xml = re.sub("<sheetData ?/>", "<sheetData></sheetData>", old.read(name).decode())
            new.writestr(name, xml.replace("<sheetData>", f"<sheetData>{rows}"))
    with pytest.raises(InputError, match=cause):
        heard(path)
