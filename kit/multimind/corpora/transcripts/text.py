"""Recognises a text's format from its opening, and has it read by that format's rules alone."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from multimind.corpora.files import Notes, visible_length
from multimind.corpora.transcripts import captions
from multimind.corpora.transcripts.asides import with_notes
from multimind.corpora.transcripts.chats import best_layout, chat_turns
from multimind.corpora.transcripts.columns import Row
from multimind.corpora.transcripts.layouts import pattern
from multimind.corpora.transcripts.sheets import sheet_turns
from multimind.corpora.transcripts.turns import TITLE, Hints, Transcript
from multimind.corpora.transcripts.typed import JOINED, best_style, parse_lines, typed_turns
from multimind.game import InputError

EXPECTED = "expected lines of `Name: what they said`, a sheet, captions or a chat's export"
MAX_LINES = 1_000_000
OPENING = 400  # lines
SEPARATORS = "\t;|,"  # where two fit alike, the one that is rarer in talk
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
_HEAD = re.compile(r"^([^\s:][^:\n]{0,99}):", re.M)
_RULE = re.compile(r"^[ |:]{0,9}--[-: ]{0,999}\|[-|: ]*$", re.M)  # under a Markdown table's header


def text_transcript(text: str, hints: Hints, notes: Notes) -> Transcript:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"it is past the limit of {MAX_LINES:,} lines")
    notes.add_markup("".join(_COLOURS.findall(text)))
    text = _COLOURS.sub("", text).replace("\xa0", " ").replace("\u202f", " ")
    text = re.sub(r" (?<!  ) *$", "", text, flags=re.M)
    text = _without_front_matter(text, notes)
    if captions.START.match(text):
        return "captions", captions.caption_turns(text, hints, notes)
    start = islice(io.StringIO(text[:1_000_000].lstrip()), OPENING)
    opening = "".join(line[:500].rstrip("\n") + "\n" for line in start)
    lines = list(filter(str.strip, opening.split("\n")))
    style, named = best_style(lines)
    if not hints.text_column and (layout := best_layout(opening, named)):
        return layout.name, with_notes(list(chat_turns(layout, text, notes)))
    if pattern("unknown_zoom").match(opening):
        raise InputError("unknown language of Zoom: make each header `TIME From NAME to Everyone:`")
    trials = {each: list(islice(_rows(text[:200_000], each, None), OPENING)) for each in SEPARATORS}
    for separator in sorted(SEPARATORS, key=lambda each: -_evenness(trials[each])):
        rows = [cells for _, cells in trials[separator] if any(cells)]
        is_split = sum(len(cells) > 1 for cells in rows) >= len(rows) / 2
        # A spreadsheet saves a column of typed lines with quotation marks or empty cells.
        is_column = separator in ",;" and all(sum(map(bool, cells)) == 1 for cells in rows)
        is_saved = is_column and (is_split or re.search('^"', opening, re.M))
        is_sheet = is_saved or (is_split and (named < len(lines) / 2 or hints.text_column))
        if is_sheet and sheet_turns(trials[separator], hints, Notes()):
            turns = sheet_turns(_rows(text, separator, notes), hints, notes, separator)
            return f"a sheet with {separator!r} between its columns", turns or ()
    if not named:
        raise InputError(f"{'unknown format' if lines else 'it has no talk'}: {EXPECTED}")
    # What stands between two tags, such as `<think>` and `</think>`, is one line.
    text = pattern("tagged").sub(lambda found: found[0].replace("\n", JOINED), text)
    typed = parse_lines(enumerate(io.StringIO(text), 1), style)
    return "typed text", typed_turns(typed, hints, notes)


def _without_front_matter(text: str, notes: Notes) -> str:
    """Markdown may open with YAML between two rules. So may talk, but its speakers come again."""
    found = pattern("front_matter").match(text)
    if not found or set(_HEAD.findall(found[0])) & set(_HEAD.findall(text, found.end())):
        return text
    notes.skip(TITLE, found[0])
    return "\n" * found[0].count("\n") + text[found.end() :]


def _rows(text: str, separator: str, notes: Notes | None) -> Iterator[Row]:
    """The rows of CSV or of a Markdown table. Without `notes` it is a trial, which cannot fail."""
    table = io.StringIO(text)
    reader = csv.reader(table, delimiter=separator, skipinitialspace=True, strict=bool(notes))
    if separator == "|" and _RULE.search(text[:200_000]):
        reader = csv.reader(table, delimiter="|", escapechar="\\", quoting=csv.QUOTE_NONE)
    line, in_cells = 1, 0
    try:
        for cells in reader:
            yield line, cells
            line, in_cells = reader.line_num + 1, in_cells + visible_length("".join(cells))
    except csv.Error as error:
        if notes:
            cause = "a quotation mark is not closed, or text follows the closing one"
            raise InputError(f"line {line}: {error if 'limit' in str(error) else cause}") from None
    if notes:
        notes.add_markup(text, less=in_cells)


def _evenness(rows: list[Row]) -> float:
    """The share of rows that a separator cuts into the commonest number of cells."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)
