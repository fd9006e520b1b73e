"""Zip archives: Word documents, Excel workbooks, and the downloads of WhatsApp and Slack."""

import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from multimind.corpora.files import Notes, check_size, parse_json, read_text
from multimind.corpora.transcripts.json_chats import chat_id, json_chat, slack_days
from multimind.corpora.transcripts.office import WORD_TEXT, word_transcript, workbook_turns
from multimind.corpora.transcripts.text import text_transcript
from multimind.corpora.transcripts.turns import Hints, Transcript
from multimind.game import InputError

MAX_PARTS = 2_000


def archive_transcripts(path: Path, hints: Hints, notes: Notes) -> list[tuple[str, Transcript]]:
    """Each transcript in the archive, with its id."""
    try:
        with ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            names = archive.namelist()
            if len(names) > MAX_PARTS:
                raise InputError(f"the archive is past the limit of {MAX_PARTS:,} parts")
            if any(part.compress_type > ZIP_DEFLATED for part in archive.infolist()):
                raise InputError("its compression is unusual: unpack it, and give the folder")
            if WORD_TEXT in names:
                return [(path.stem, word_transcript(archive, hints, notes))]
            if any(name.startswith("xl/") for name in names):
                return [(path.stem, ("a workbook", workbook_turns(path, archive, hints, notes)))]
            return _chats(path, archive, hints, notes)
    except InputError:
        raise
    except Exception:  # the libraries have no one error for a broken file
        raise InputError(
            "not an xlsx workbook, a docx document or a chat's zip, or damaged: save it again"
        ) from None


def _chats(
    path: Path, archive: ZipFile, hints: Hints, notes: Notes
) -> list[tuple[str, Transcript]]:
    """The days of a Slack export, or else the one chat that lies beside its attachments."""
    names = [n for n in archive.namelist() if re.fullmatch(r"(?i)(?!__).*\.(?:txt|json)", n)]
    check_size(sum(archive.getinfo(name).file_size for name in names))
    with TemporaryDirectory() as folder:
        files = [Path(archive.extract(name, folder)) for name in names]
        users = next((file for file in files if file.name == "users.json"), None)
        if users and (days := slack_days(users.parent, notes)):
            chats = {day: json_chat(parse_json(read_text(day, notes)), day, notes) for day in days}
            return [(chat_id(day), chat) for day, chat in chats.items() if chat]
        texts = [file for file in files if re.search(r"(?i)^_chat|whatsapp", file.name)] or files
        if len(texts) != 1 or texts[0].suffix != ".txt":
            raise InputError("this is no zip of WhatsApp or Slack: unpack it, and give the folder")
        notes.add("attached files, skipped", len(archive.namelist()) - 1)
        return [(path.stem, text_transcript(read_text(texts[0], notes), hints, notes))]
