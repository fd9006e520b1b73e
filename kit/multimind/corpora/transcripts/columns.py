"""Finds which column of a sheet has the speakers and which the talk, by header and contents."""

import re
from statistics import fmean

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.layouts import TIME
from multimind.corpora.transcripts.turns import Hints
from multimind.corpora.vocabulary import key

from multimind.game import MAX_PLAYERS, InputError

Row = tuple[int, list[str]]  # its line, and its cells
MAX_COLUMNS = 100
HEADERS = {
    "speaker": "speaker,speaker name,speakers,player,player name,name,who,person,student,from,author"
    ",sender,user,username,user name,participant".split(","),
    "text": "text,utterance,statement,message,said,what they said,speech,content,dialogue,transcript"
    ",transcription,talk,says,response,sentence".split(","),
    "perhaps text": ["words", "what", "comment", "quote", "line", "body"],
    "face": ["face"],
    "tone": ["tone"],
    "game": ["game", "game id", "game number", "game no"],
    "to": ["to", "recipient", "visibility", "visible to", "audience"],
    "channel": ["channel", "phase", "type", "private", "whisper"],
}
Columns = tuple[dict[str, int], int, list[str]]  # places by kind, the header's line, and its cells


def find_columns(rows: list[Row], hints: Hints, notes: Notes) -> Columns | None:
    """None if these rows are not talk, and an error if they are but the columns are in doubt."""
    full = [
        (n, cells[:MAX_COLUMNS]) for n, cells in rows if len(list(filter(str.strip, cells))) > 1
    ]
    known = {*HEADERS["speaker"], *HEADERS["text"], *HEADERS["perhaps text"]}
    known |= {header_key(hints.speaker_column), header_key(hints.text_column)} - {""}
    hits = [len(known.intersection(map(header_key, cells))) for _, cells in full]
    top = next((place for place, count in enumerate(hits) if count > 1), 0)
    line, header = full[top]
    # One known word could be a name or a remark, unless its row has no sentence.
    has_header = hits[top] > any(re.search(r"\w \w.{0,80}[.!?]$", cell[-99:]) for cell in header)
    if not has_header and len(full) < max(0.7 * sum(any(cells) for _, cells in rows), 2):
        return None
    body = [cells for _, cells in full[top:] if cells != header or not has_header]
    cells = [[r[i].strip() for r in body if r[i:] and r[i].strip()] for i in range(len(header))]
    words, places = list(map(_mean_words, cells)), range(len(header))
    headed = {
        kind: [i for i in places if has_header and header_key(header[i]) in names]
        for kind, names in HEADERS.items()
    }
    unknown = [i for i in places if words[i] and not any(i in each for each in headed.values())]

    def choose(what: str, choice: str, *guesses: list[int]) -> int | None:
        """The user's choice, or else the one column of the first guess that has any."""
        given = [i for i in places if header_key(choice) in (header_key(header[i]), str(i + 1))]
        found = given[:1] if choice else next(filter(None, guesses), [])
        shown = ", ".join(f"{header[i][:40]!r} (number {i + 1})" for i in found or places)
        if len(found) > 1 or (choice and not found):
            doubt = f"it has no column {choice!r}" if choice else f"two columns could be the {what}"
            raise InputError(f"line {line}: {doubt}. Give --{what}-column one of {shown}")
        return found[0] if found else None

    perhaps = [i for i in headed["perhaps text"] if words[i]]
    fewest = max((words[i] for i in perhaps), default=2.5 if has_header else 1.4)
    longest = sorted(unknown, key=lambda i: sum(map(len, cells[i])))[-1:]
    wordy = [i for i in unknown if words[i] > fewest and (i in longest or words[i] > 4)]
    named = [i for i in headed["text"] if words[i] or not cells[i]]
    text = choose("text", hints.text_column, [i for i in named if cells[i]], named, perhaps + wordy)
    if text is None:
        return None
    named = [i for i in headed["speaker"] if words[i]]
    no_ids = [i for i in named if not all(re.search(r"\d", cell) for cell in cells[i])]
    few = [
        i for i in unknown if words[i] <= 4 and 1 < len({*map(key, cells[i])}) <= 2 * MAX_PLAYERS
    ]
    rest = [i for i in headed["speaker"] + few if i != text]
    speaker = choose("speaker", hints.speaker_column, no_ids, named, rest)
    if speaker is None or speaker == text:
        return None
    # A first row whose "speaker" never speaks again may be a header that we do not know.
    has_header |= cells[speaker].count(header[speaker].strip()) == 1 and bool(
        re.fullmatch(r"\w+", header[text].strip())
        or header_key(header[speaker]).rpartition(" ")[2] in HEADERS["speaker"]
        or any(_mean_words([header[i]]) and len(cells[i]) > 2 and not words[i] for i in places)
    )
    found = f"sheets with speakers in column {speaker + 1} and talk in column {text + 1}"
    notes.add(found, len(header) > 2 or hits[top] < 2)
    at = {kind: each[0] for kind, each in headed.items() if each} | {
        "speaker": speaker,
        "text": text,
    }
    return at, line if has_header else line - 1, header


def header_key(header: str) -> str:
    return key(re.sub(r"\(.*\)|[\W_]", " ", header[:60]))


def _mean_words(cells: list[str]) -> float:
    """The words in a cell, on average, or 0 if most cells are numbers or times."""
    wordy = [c for c in cells if any(map(str.isalpha, c[:200])) and not re.fullmatch(TIME, c, re.I)]
    return fmean(len(cell.split()) for cell in cells) if len(wordy) > len(cells) / 2 else 0
