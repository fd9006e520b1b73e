import csv
import io

import openpyxl
import pytest

from multimind.corpora import Notes, files, read_games
from multimind.game import InputError


def heard(path, notes=None, **options):
    (game,) = read_games(path, notes, **options)
    return [(game.players[s.speaker], s.text) for s in game.statements]


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def lines(talk, form="{name}: {text}\n"):
    return "".join(form.format(name=name, text=text, i=i) for i, (name, text) in enumerate(talk))


LAYOUTS = {
    "plain": lines,
    "crlf and blanks": lambda talk: lines(talk, "\r\n{name}:  {text} \r\n"),
    "old mac": lambda talk: lines(talk, "{name}: {text}\r"),
    "title": lambda talk: "Werewolf in class 4B\nDate: 3 May\n\n" + lines(talk),
    "title with a colon": lambda talk: "Game 1: Friday\n" + lines(talk),
    "stamps": lambda talk: lines(talk, "[00:0{i}:15] {name}: {text}\n"),
    "stamps after names": lambda talk: lines(talk, "{name} (12:0{i}): {text}\n"),
    "chat export": lambda talk: lines(talk, "03/05/2026, 9:0{i} pm - {name}: {text}\n"),
    "markdown": lambda talk: lines(talk, "- **{name}:** {text}\n"),
    "commas": lambda talk: table([("speaker", "text"), *talk]),
    "semicolons": lambda talk: table([("SPEAKER", "Text"), *talk], ";"),
    "tabs, no header": lambda talk: table(talk, "\t"),
    "title and empty rows": lambda talk: table([("Game", ""), ("", ""), ("Name", "Said"), *talk]),
    "other columns": lambda talk: table(
        [("time", "utterance", "player"), *(("0:01", text, name) for name, text in talk)]
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_however_it_is_saved_it_is_the_same_talk(tmp_path, talk, layout, encoding):
    (path := tmp_path / "class.txt").write_bytes(LAYOUTS[layout](talk).encode(encoding))
    assert heard(path) == talk


def test_a_workbook_is_read_and_its_formulas_are_not_run(tmp_path, talk):
    book = openpyxl.Workbook()
    for row in [("Our game",), (), ("Speaker", "Text"), *talk, ("Bo", "=1+1")]:
        book.active.append(row)
    book.create_sheet("Notes").append(["nothing here"])
    book.save(path := tmp_path / "class.xlsx")
    assert heard(path, notes := Notes()) == talk
    assert notes.counts["sheets with no talk, skipped"] == 1


def test_repairs_are_counted(tmp_path):
    text = "Moderator: Wake up.\nAnn: I am\nthe Seer.\nBo: No.\nCy: Hm.\nANN: Yes."
    (path := tmp_path / "class.txt").write_text(text)
    found = heard(path, notes := Notes())
    assert found == [("Ann", "I am the Seer."), ("Bo", "No."), ("Cy", "Hm."), ("Ann", "Yes.")]
    assert sum(notes.counts.values()) == 2


def test_one_name_typed_in_several_ways_is_one_player(tmp_path):
    names = ["Zoé", "Ann", "Bo", "Zoe\u0301", "ＡＮＮ", "Bo."]
    (path := tmp_path / "a.csv").write_text(table((n, "Hello there") for n in names), "utf-8")
    assert [name for name, _ in heard(path)] == ["Zoé", "Ann", "Bo"] * 2


def test_a_player_who_never_speaks_can_be_named(transcript):
    (game,) = read_games(transcript, silent=["Eli", "ann"])
    assert game.players == ("Ann", "Bo", "Zoé", "Dee", "Eli")


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.json", b'{"messages": [{"agent_name": "pla', "cut short"),
        ("a.json", b'{"hello": 1}', "unknown format"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"", "empty"),
        ("a.jsonl", b"", "empty"),
        ("a.txt", b"", "no talk"),
        ("a.txt", b"Once upon a time\nthere was a wolf\n", "unknown format"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "unknown format"),
        ("a.xlsx", b"PK\x03\x04 broken", "not an xlsx"),
        ("a.txt", b"Ann: hi\nBo: hi\n", "3 to 10 players, not 2"),
        ("a.txt", b"".join(b"P%d: hi\n" % i for i in range(11)), "3 to 10 players, not 11"),
        ("a.txt", b"Ann: a\nBo: b\nCy: c\n" * 3400, "limit of 10,000 statements"),
        ("a.txt", b"Ann: a\nBo: b\nCy: " + b"c" * 20_001, "line 3.*limit of 20,000 characters"),
        ("a.csv", b'speaker,text\nAnn,"hi\nBo,ho\n', "line 2: a quotation mark"),
        ("a.csv", b"speaker,text,text\nAnn,a,b\n", "two columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read_games(path))


def test_a_document_past_the_size_limit_is_refused(tmp_path):
    with (path := tmp_path / "big.json").open("wb") as file:
        file.write(b'{"messages": [' + b" " * 5000)
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        list(read_games(path))
