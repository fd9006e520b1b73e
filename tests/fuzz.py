"""Fuzz a reader that we wrote: only InputError may come out, and soon.

    pip install atheris
    python tests/fuzz.py text -max_total_time=600 -timeout=10 -len_control=0 -max_len=300

The readers are `text` (typed talk, sheets, chats and captions), `logs` (the authors' logs, Werewolf
Among Us, Slack, Telegram and Discord), `archives` (Word, Excel and zipped chats), `records`, and
`mafia`. A text that is read must have every character accounted for. Keep each find as a test.
"""

import io
import json
import runpy
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris
import openpyxl

with atheris.instrument_imports(include=["multimind"]):
    from multimind.corpora import Notes, read_games
    from multimind.corpora.files import read_text, visible_length
    from multimind.game import InputError

TESTS = Path(__file__).parent
EXPORTS = TESTS / "samples/exports"
ODD = [None, True, -1, 0, 7, 10**30, 1.5, float("inf"), "", " ", "all", "\ud800", [], [[]], {}]
LINES = ["", "Roles", "Night", "Day", "Game 2", "Pia: Seer", "<w:p/>", "<w:tc/>", "<w:del/>"]
LINES += ["## Den", "Pia (aside): (thinks: no) Yes.", "<think>", "</think>", "Host: Night falls."]


def seeds(reader):
    """Each is a folder's files: the one to damage first, and then any that lie beside it."""
    talk = runpy.run_path(str(TESTS / "corpora/test_formats_of_talk.py"))
    written = {form: write(talk["known_game"](1)[:6]) for form, write in talk["TEXTS"].items()}
    if reader == "text":
        texts = [text for form, text in written.items() if "JSON" not in form]
        exports = runpy.run_path(str(TESTS / "corpora/test_exports.py"))
        texts += [exports["export"](name, 0)[0] for name in exports["EXPORTS"]]
        for suffix in ("txt", "csv", "vtt"):
            texts += [path.read_text("utf-8") for path in TESTS.glob(f"samples/*/*.{suffix}")]
        return [{"a.txt": text} for text in texts]
    if reader == "archives":
        return [*map(parts, TESTS.glob("samples/exports/*.docx")), *other_archives()]
    if reader == "records":
        lines = (path.read_text("utf-8").split("\n")[0] for path in TESTS.glob("samples/*/*.jsonl"))
        return [{"a.jsonl": line} for line in lines]
    found = json.loads((TESTS / "samples/fuzz-seeds.json").read_bytes())[reader]
    chats = [{"a.json": text} for form, text in written.items() if "JSON" in form]
    chats += [{"a.json": json.dumps(json.loads((EXPORTS / "telegram.json").read_bytes()))}, slack()]
    return found + (chats if reader == "logs" else [])


def slack():
    folder = EXPORTS / "slack-export"
    found = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json")}
    return {str(name): json.dumps(json.loads(text)) for name, text in found.items()}


def parts(path):
    """An archive's text, with a line for each XML tag."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        names = ["word/document.xml"] if "word/document.xml" in names else names
        return {name: archive.read(name).decode().replace("><", ">\n<") for name in names}


def other_archives():
    book = openpyxl.Workbook()
    for row in [("Speaker", "Text"), ("Nora", "I am the Seer."), ("Omar", "No."), ("Pia", "Yes.")]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return [parts(saved), parts(EXPORTS / "whatsapp.zip"), slack()]


def damaged(value, dice):
    """The same JSON with one part of it replaced, which changing bytes would seldom achieve."""
    if not isinstance(value, dict | list) or not value or not dice.ConsumeIntInRange(0, 7):
        text = dice.ConsumeUnicode(dice.ConsumeIntInRange(0, 20))
        return dice.PickValueInList([*ODD, text, [value], {text: value}])
    place = dice.PickValueInList(list(value if isinstance(value, dict) else range(len(value))))
    value[place] = damaged(value[place], dice)
    return value


def edited(text, dice):
    lines = text.split("\n")
    at = dice.ConsumeIntInRange(0, len(lines) - 1)
    if lines[at][:1] in ("{", "[") and dice.ConsumeIntInRange(0, 9):
        with suppress(ValueError, RecursionError):
            lines[at] = json.dumps(damaged(json.loads(lines[at]), dice))
            return "\n".join(lines)
    if not dice.ConsumeIntInRange(0, 3):
        lines.insert(at, dice.PickValueInList([*lines, *LINES]))
        return "\n".join(lines)
    start = dice.ConsumeIntInRange(0, len(lines[at]))
    new = dice.ConsumeUnicodeNoSurrogates(dice.ConsumeIntInRange(0, 12))
    new *= dice.PickValueInList([1, 1, 1, 1, 50, 1000])
    lines[at] = lines[at][:start] + new + lines[at][start + dice.ConsumeIntInRange(0, 40) :]
    return "\n".join(lines)


def main(reader):
    starts = seeds(reader)

    def one(data):
        dice = atheris.FuzzedDataProvider(data)
        files = dict(dice.PickValueInList(starts))
        for _ in range(dice.ConsumeIntInRange(1, 6)):
            name = dice.PickValueInList(list(files))
            files[name] = edited(files[name], dice)
        players = dice.PickValueInList([(), (), ("Nora", "Omar", "Pia")])
        public = dice.PickValueInList([None, [], ["all"]])
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                if reader == "archives":
                    with zipfile.ZipFile(Path(folder, "whatsapp.zip"), "a") as archive:
                        archive.writestr(name, text)
                else:
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, name).write_text(text, "utf-8")
            try:
                for game in read_games(folder, notes := Notes(), players=players, public=public):
                    with suppress(InputError):
                        game.replay()
                if reader == "text" and notes.found and not notes.errors:
                    text = read_text(Path(folder, "a.txt"), Notes())
                    assert notes.characters.total() == visible_length(text), notes
            except InputError:
                pass
            except Exception:
                print(json.dumps(files))
                raise

    atheris.Setup([sys.argv[0], *sys.argv[2:]], one)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1])
